//! Turns a layer into a render pipeline.

use std::fmt::Write;

use super::{Gpu, Layer};

/// The first vertex buffer of every layer says which instances are gaps. The bindings follow.
const GAP_FORMAT: wgpu::VertexFormat = wgpu::VertexFormat::Uint32;

/// # Errors
/// What is wrong with the layer, in words.
pub fn build(
    gpu: &Gpu,
    layer: &Layer,
    layout: &wgpu::PipelineLayout,
    format: wgpu::TextureFormat,
) -> Result<wgpu::RenderPipeline, String> {
    let limits = gpu.device.limits();
    let most = limits.max_vertex_buffers.min(limits.max_vertex_attributes) as usize - 1;
    if !(1..=most).contains(&layer.bindings.len()) {
        return Err(format!("it binds {} fields, and this device takes from 1 to {most}", layer.bindings.len()));
    }

    let attributes: Vec<_> = (0..)
        .zip(layer.vertex_formats())
        .map(|(shader_location, format)| [wgpu::VertexAttribute { format, offset: 0, shader_location }])
        .collect();
    let buffers = attributes.iter().map(|attributes| {
        Some(wgpu::VertexBufferLayout {
            array_stride: attributes[0].format.size(),
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        })
    });

    let errors = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let label = Some(layer.name.as_str());
    let source = wgpu::ShaderSource::Wgsl(complete_shader(layer).into());
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("stoa_vertex"),
            compilation_options: Default::default(),
            buffers: &buffers.collect::<Vec<_>>(),
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("stoa_fragment"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..format.into() })],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let Some(error) = pollster::block_on(errors.pop()) else { return Ok(pipeline) };

    // For a mistake in the shader, only the module has the details.
    let mut messages = pollster::block_on(module.get_compilation_info()).messages.into_iter();
    let mistake = messages.find(|message| message.message_type == wgpu::CompilationMessageType::Error);
    Err(mistake.map_or_else(|| error.to_string(), |mistake| mistake.message.trim().to_owned()))
}

impl Layer {
    pub(super) fn vertex_formats(&self) -> impl Iterator<Item = wgpu::VertexFormat> {
        std::iter::once(GAP_FORMAT).chain(self.bindings.iter().map(|binding| binding.format.vertex))
    }
}

/// The layer's own text comes first, so that the line numbers in an error are the user's.
fn complete_shader(layer: &Layer) -> String {
    let mut shader = format!("{}\n{}\nstruct Instance {{\n", layer.wgsl, include_str!("layer.wgsl"));
    for (location, binding) in (1..).zip(&layer.bindings) {
        _ = writeln!(shader, "    @location({location}) {}: {},", binding.name, binding.format.wgsl);
    }
    shader + "}\n"
}
