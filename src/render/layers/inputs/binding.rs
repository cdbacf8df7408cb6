//! The uniforms and textures of a user's shader, on the GPU.
//!
//! Their WGSL is written here from the Rust types, so the two cannot disagree about the layout.

use std::fmt::Write;

use super::sampled::{PixelEncoding, SampledTexture};
use super::sources::ShaderInputs;
use crate::gpu::{Counted, Gpu};
use crate::render::layers::kind::PrepareContext;
use crate::world::World;

/// [`ShaderInputs`] on the GPU, as one bind group: the uniforms, and then each texture with its sampler.
pub struct InputBinding {
    inputs: ShaderInputs,
    layout: wgpu::BindGroupLayout,
    buffer: Counted<wgpu::Buffer>,
    /// What the buffer holds.
    bytes: Vec<u8>,
    has_uniforms: bool,
    textures: Vec<Option<SampledTexture>>,
    group: Option<wgpu::BindGroup>,
}

impl InputBinding {
    pub fn new(inputs: &ShaderInputs, gpu: &Gpu) -> Result<Self, String> {
        let size = inputs.layout().last().map_or(0, |last| last.end).next_multiple_of(16) + 16;
        inputs.check(size, &gpu.device.limits())?;
        let textures = inputs.textures.iter().flat_map(|_| [Gpu::TEXTURE, Gpu::SAMPLER]);
        Ok(Self {
            inputs: inputs.clone(),
            layout: gpu.group_layout("inputs", &Vec::from_iter([Gpu::UNIFORM].into_iter().chain(textures))),
            buffer: gpu.buffer("uniforms", size as u64, wgpu::BufferUsages::UNIFORM),
            bytes: vec![0; size],
            has_uniforms: false,
            textures: inputs.textures.iter().map(|_| None).collect(),
            group: None,
        })
    }

    /// The declarations, for the bind group of that number.
    pub fn wgsl(&self, group: u32) -> String {
        let mut wgsl = String::from("struct stoa_Uniforms {\n");
        for (name, format, _) in &self.inputs.uniforms {
            _ = writeln!(wgsl, "    {name}: {},", format.wgsl());
        }
        // WebGL2 wants a multiple of 16 bytes, and WGSL at least one member.
        _ = writeln!(
            wgsl,
            "    stoa_end: vec4f,\n}}\n@group({group}) @binding(0) var<uniform> uniforms: stoa_Uniforms;"
        );
        for ((name, _), binding) in self.inputs.textures.iter().zip((1..).step_by(2)) {
            let declared = include_str!("texture.wgsl")
                .replace("GROUP", &group.to_string())
                .replace("TEXTURE_BINDING", &binding.to_string())
                .replace("SAMPLER_BINDING", &(binding + 1).to_string());
            wgsl += &declared.replace("NAME", name);
        }
        wgsl
    }

    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// `None` while a resource is missing or an image is loading.
    pub fn group(&self) -> Option<&wgpu::BindGroup> {
        self.group.as_ref().filter(|_| self.has_uniforms)
    }

    /// Uploads what has changed, and returns whether anything has.
    pub fn update(&mut self, world: &World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let (group_before, bytes_before) = (self.group().cloned(), context.uploader.bytes);
        self.update_uniforms(world, context);
        self.update_textures(world, context)?;
        Ok(self.group() != group_before.as_ref() || context.uploader.bytes > bytes_before)
    }

    fn update_uniforms(&mut self, world: &World, context: &mut PrepareContext<'_>) {
        let mut bytes = self.bytes.clone();
        let mut placed = self.inputs.uniforms.iter().zip(self.inputs.layout());
        self.has_uniforms = placed.all(|((.., read), place)| read(world, &mut bytes[place]).is_some());
        if bytes != self.bytes {
            context.uploader.copy(&self.buffer, 0, &bytes);
            self.bytes = bytes;
        }
    }

    fn update_textures(&mut self, world: &World, context: &mut PrepareContext<'_>) -> Result<(), String> {
        for ((_, find), sampled) in self.inputs.textures.iter().zip(&mut self.textures) {
            let wanted = find(world);
            if wanted.as_ref() != sampled.as_ref().map(|sampled| &sampled.texture) {
                *sampled = wanted.map(|texture| SampledTexture::new(texture, PixelEncoding::Straight, context.gpu));
                self.group = None;
            }
            if let Some(sampled) = sampled
                && sampled.update(context)?
            {
                self.group = None;
            }
        }
        if self.group.is_none() {
            self.group = self.bind(context.gpu);
        }
        Ok(())
    }

    fn bind(&self, gpu: &Gpu) -> Option<wgpu::BindGroup> {
        let textures = self.textures.iter().map(|sampled| sampled.as_ref()?.view_and_sampler());
        let textures = textures.collect::<Option<Vec<_>>>()?;
        let textures = textures.iter().flat_map(|(view, sampler)| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        Some(gpu.group(&self.layout, [self.buffer.as_entire_binding()].into_iter().chain(textures)))
    }
}
