//! The pipelines of an effect's passes.

use std::fmt::Write;

use super::effect::{PostEffect, PostPass};
use crate::gpu::Gpu;
use crate::render::layers::InputBinding;
use crate::render::view::{FULL_SCREEN, PipelineDescriptor, PipelineOptions, Pipelines};

/// The binding of the first picture that a pass reads. See `pass.wgsl`.
const FIRST_READ: usize = 3;

#[derive(Clone)]
pub struct PassShader {
    pub pipeline: wgpu::RenderPipeline,
    pub layout: wgpu::BindGroupLayout,
    /// The earlier passes that it reads.
    pub reads: Vec<usize>,
}

/// One for each pass. All but the last draw in the format of `earlier`.
pub fn build(
    effect: &PostEffect,
    wgsl: &str,
    inputs: &InputBinding,
    [earlier, last]: [&Pipelines; 2],
) -> Result<Vec<PassShader>, String> {
    let mut shaders = Vec::<PassShader>::new();
    for (index, pass) in effect.passes().enumerate() {
        let (before, is_last) = (&effect.earlier[..index], index == effect.earlier.len());
        let reads = find_reads(pass, before)?;
        let is_alike = |other: &PostPass| other.function == pass.function && other.reads.len() == reads.len();
        shaders.push(match before.iter().position(is_alike).filter(|_| !is_last) {
            Some(alike) => PassShader { reads, ..shaders[alike].clone() },
            None => PassShader::new(&pass.function, reads, wgsl, inputs, if is_last { last } else { earlier })?,
        });
    }
    Ok(shaders)
}

/// The format of the pictures between an effect's passes, if the device can draw it.
pub fn float_format(gpu: &Gpu) -> Option<wgpu::TextureFormat> {
    use wgpu::TextureFormatFeatureFlags as Flags;
    let format = wgpu::TextureFormat::Rgba16Float;
    let features = gpu.adapter.get_texture_format_features(format);
    let can_draw = features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
    (can_draw && features.flags.contains(Flags::FILTERABLE | Flags::BLENDABLE)).then_some(format)
}

fn find_reads(pass: &PostPass, before: &[PostPass]) -> Result<Vec<usize>, String> {
    let find = |name: &String| {
        let found = before.iter().rposition(|earlier| earlier.name == *name);
        found.ok_or_else(|| format!("`{}` reads `{name}`, and no earlier pass has that name", pass.name))
    };
    pass.reads.iter().map(find).collect()
}

impl PassShader {
    fn new(
        function: &str,
        reads: Vec<usize>,
        wgsl: &str,
        inputs: &InputBinding,
        pipelines: &Pipelines,
    ) -> Result<Self, String> {
        let mut types = vec![Gpu::TEXTURE; FIRST_READ + reads.len()];
        types[0] = Gpu::SAMPLER;
        let layout = pipelines.gpu.group_layout("post effect", &types);
        let fragment = fragment_stage(function, reads.len());
        // The effect's own text comes first, so that the line numbers in an error are the user's.
        let wgsl = &[wgsl, include_str!("pass.wgsl"), &inputs.wgsl(2), FULL_SCREEN, &fragment].join("\n");
        let blend = wgpu::BlendState::REPLACE;
        let pipeline = pipelines.build_with(
            PipelineDescriptor { name: function, wgsl, buffers: &[], group: Some(&layout), blend },
            PipelineOptions { inputs: Some(inputs.layout()), ..Default::default() },
        )?;
        Ok(Self { pipeline, layout, reads })
    }
}

fn fragment_stage(function: &str, reads: usize) -> String {
    let (mut wgsl, mut arguments) = (String::new(), String::from("in.uv"));
    for binding in FIRST_READ..FIRST_READ + reads {
        _ = writeln!(wgsl, "@group(1) @binding({binding}) var stoa_picture_{binding}: texture_2d<f32>;");
        _ = write!(arguments, ", stoa_picture_{binding}");
    }
    format!(
        "{wgsl}@fragment fn stoa_fragment(in: stoa_Varyings) -> @location(0) vec4f {{\n    \
         return {function}({arguments}); // It must take `uv`, and a picture for each `reads`.\n}}"
    )
}
