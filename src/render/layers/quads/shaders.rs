//! A [`Layer`]'s pipelines, which depend on the form that its instances have on the GPU.

use std::fmt::Write;

use super::atlas::AtlasBinding;
use super::layer::Layer;
use crate::render::fields::FieldBinding;
use crate::render::layers::blend::Blend;
use crate::render::layers::inputs::InputBinding;
use crate::render::layers::splat::Splat;
use crate::render::layers::streams::Streams;
use crate::render::view::{PipelineDescriptor, PipelineOptions, Pipelines};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// One stream of records.
    Packed,
    /// A stream for each binding, and one that flags the gaps between tables.
    Mirrored,
    /// A stream for each binding.
    #[cfg(feature = "kernels")]
    Resident,
}

pub struct Shaders {
    pub quads: wgpu::RenderPipeline,
    pub splat: Option<Splat>,
    /// The bytes of an item, for each stream.
    strides: Vec<usize>,
}

impl Shaders {
    pub fn new(
        layer: &Layer,
        form: Form,
        atlas: Option<&AtlasBinding>,
        inputs: Option<&InputBinding>,
        pipelines: &Pipelines,
    ) -> Result<Self, String> {
        let attributes = attributes(layer, form);
        let per_stream = if form == Form::Packed { attributes.len() } else { 1 };
        let buffers = Vec::from_iter(attributes.chunks(per_stream).map(|attributes| {
            let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
            Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes })
        }));
        let declarations = inputs.map(|inputs| inputs.wgsl(layer.input_group())).unwrap_or_default();
        let wgsl = &[complete(layer, form), declarations].join("\n");
        let descriptor = PipelineDescriptor {
            name: &layer.name,
            wgsl,
            buffers: &buffers,
            group: atlas.map(AtlasBinding::layout),
            blend: layer.blend.state(),
        };
        let options = PipelineOptions { inputs: inputs.map(InputBinding::layout), ..Default::default() };
        let quads = pipelines.build_with(descriptor, options)?;
        let splats = layer.splat && layer.blend == Blend::Alpha;
        let splat = splats.then(|| Splat::new(&layer.bindings, wgsl, &buffers, pipelines)).flatten();
        Ok(Self { quads, splat, strides: buffers.iter().flatten().map(|it| it.array_stride as usize).collect() })
    }

    /// Empty streams of the form that these read.
    pub fn streams(&self) -> Streams {
        let mut usage = wgpu::BufferUsages::VERTEX;
        usage.set(wgpu::BufferUsages::STORAGE, self.splat.is_some());
        Streams::new(self.strides.clone(), usage)
    }
}

impl Layer {
    /// The bind group of its uniforms and textures, which follows the camera's and the atlas's.
    pub(super) fn input_group(&self) -> u32 {
        1 + u32::from(self.atlas.is_some())
    }
}

fn attributes(layer: &Layer, form: Form) -> Vec<wgpu::VertexAttribute> {
    let gaps = (form == Form::Mirrored).then_some(wgpu::VertexFormat::Uint32);
    let formats = layer.bindings.iter().map(|binding| binding.format.vertex).chain(gaps);
    let mut next_offset = 0;
    Vec::from_iter((0..).zip(formats).map(|(shader_location, format)| {
        let offset = next_offset;
        next_offset += if form == Form::Packed { format.size() } else { 0 };
        wgpu::VertexAttribute { format, offset, shader_location }
    }))
}

/// The layer's own text comes first, so that the line numbers in an error are the user's.
fn complete(layer: &Layer, form: Form) -> String {
    let atlas = if layer.atlas.is_some() { include_str!("atlas.wgsl") } else { "" };
    let mut shader = [&layer.wgsl, include_str!("layer.wgsl"), atlas, "struct Instance {"].join("\n");
    for (location, FieldBinding { name, format, .. }) in layer.bindings.iter().enumerate() {
        _ = write!(shader, "\n    @location({location}) {name}: {},", format.wgsl);
    }
    let is_gap = if form == Form::Mirrored {
        _ = write!(shader, "\n    @location({}) stoa_gap: u32,", layer.bindings.len());
        "instance.stoa_gap != 0u"
    } else {
        "false"
    };
    format!("{shader}\n}}\nfn stoa_is_gap(instance: Instance) -> bool {{ return {is_gap}; }}")
}
