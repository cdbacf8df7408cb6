//! Turns WGSL into a render pipeline.

use crate::gpu::Gpu;

/// The camera, and the functions that every shader may call.
pub const PRELUDE: &str = include_str!("prelude.wgsl");

/// A vertex stage whose four vertices cover the viewport. The fragment stage takes its `stoa_Varyings`.
pub const FULL_SCREEN: &str = include_str!("full_screen.wgsl");

/// Builds the pipelines of one target.
#[derive(Clone)]
pub struct Pipelines {
    pub gpu: Gpu,
    pub camera_layout: wgpu::BindGroupLayout,
    format: wgpu::TextureFormat,
}

/// What differs between pipelines. Each draws triangle strips, with the camera as bind group 0.
pub struct PipelineDescriptor<'a> {
    pub name: &'a str,
    /// It has one `@vertex` and one `@fragment` function, and can use all of `prelude.wgsl`.
    pub wgsl: &'a str,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// The layout of bind group 1.
    pub group: Option<&'a wgpu::BindGroupLayout>,
    /// The fragments are in linear light.
    pub blend: wgpu::BlendState,
}

/// What few pipelines need.
#[derive(Default)]
pub struct PipelineOptions<'a> {
    /// Rather than strips.
    pub is_triangle_list: bool,
    /// The layout of the bind group that follows the descriptor's last.
    pub inputs: Option<&'a wgpu::BindGroupLayout>,
}

impl Pipelines {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        Self { camera_layout: gpu.group_layout("camera", &[Gpu::UNIFORM]), gpu, format }
    }

    /// For drawing on a texture of another format.
    pub fn for_format(&self, format: wgpu::TextureFormat) -> Self {
        Self { format, ..self.clone() }
    }

    /// # Errors
    /// What is wrong with the descriptor, in words.
    pub fn build(&self, descriptor: PipelineDescriptor<'_>) -> Result<wgpu::RenderPipeline, String> {
        self.build_with(descriptor, PipelineOptions::default())
    }

    pub fn build_with(
        &self,
        descriptor: PipelineDescriptor<'_>,
        options: PipelineOptions<'_>,
    ) -> Result<wgpu::RenderPipeline, String> {
        use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
        let topology = if options.is_triangle_list { TriangleList } else { TriangleStrip };
        let (gpu, name) = (&self.gpu, descriptor.name);
        // WebGPU answers only once the page has returned to the browser. Its errors reach `Gpu::check` instead.
        let answers_at_once = gpu.adapter.get_info().backend != wgpu::Backend::BrowserWebGpu;
        let errors = answers_at_once.then(|| gpu.device.push_error_scope(wgpu::ErrorFilter::Validation));
        let groups = [Some(&self.camera_layout), descriptor.group, options.inputs];
        let layout = gpu.pipeline_layout(&Vec::from_iter(groups.into_iter().filter(Option::is_some)));
        // The prelude comes last, so that the line numbers in an error are the user's.
        let module = &gpu.shader(name, &[descriptor.wgsl, PRELUDE].join("\n"));
        let target = wgpu::ColorTargetState { blend: Some(descriptor.blend), ..self.format.into() };
        let pipeline = gpu.render_pipeline(name, module, Some(&layout), descriptor.buffers, topology, target);
        let Some(error) = errors.and_then(|errors| pollster::block_on(errors.pop())) else { return Ok(pipeline) };

        // For a mistake in the shader, only the module has the details.
        let mut messages = pollster::block_on(module.get_compilation_info()).messages.into_iter();
        let mistake = messages.find(|message| message.message_type == wgpu::CompilationMessageType::Error);
        Err(mistake.map_or_else(|| error.to_string(), |mistake| mistake.message.trim().to_owned()))
    }
}
