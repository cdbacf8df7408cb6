//! A [`ParticleLayer`](super::ParticleLayer) on the GPU.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::burst::{Appearance, Burst};
use super::pool::{ParticleBatch, ParticlePool};
use crate::gpu::per_instance;
use crate::render::layers::inputs::{PixelEncoding, Texture, TextureGroups};
use crate::render::layers::kind::{Painter, PrepareContext};
use crate::render::layers::streams::Streams;
use crate::render::view::{PipelineDescriptor, Pipelines, View};
use crate::world::World;

/// How long a texture outlasts its last particle, so that the next burst need not upload it again.
const TEXTURE_GRACE_FRAMES: u32 = 600;

pub struct ParticlePainter {
    pipeline: wgpu::RenderPipeline,
    textures: TextureGroups,
    instances: Vec<ParticleInstance>,
    /// What `streams` hold.
    uploaded: Vec<ParticleInstance>,
    streams: Streams,
    draws: Vec<(wgpu::BindGroup, Range<usize>)>,
}

/// The shader's `Instance`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct ParticleInstance {
    position: Vec2,
    width: f32,
    /// Its height over its width, or 0 for a dot.
    aspect: f32,
    color: [f32; 4],
}

impl ParticlePainter {
    pub fn new(pipelines: &Pipelines) -> Result<Self, String> {
        let textures = TextureGroups::new(PixelEncoding::Straight, &pipelines.gpu);
        let attributes = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32, 2 => Float32, 3 => Float32x4];
        let pipeline = pipelines.build(PipelineDescriptor {
            name: "particles",
            wgsl: include_str!("particles.wgsl"),
            buffers: &[Some(per_instance::<ParticleInstance>(&attributes))],
            group: Some(&textures.layout),
            blend: wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        })?;
        let streams = Streams::new(vec![size_of::<ParticleInstance>()], wgpu::BufferUsages::VERTEX);
        Ok(Self { pipeline, textures, instances: Vec::new(), uploaded: Vec::new(), streams, draws: Vec::new() })
    }

    fn add(&mut self, batch: &ParticleBatch, context: &mut PrepareContext<'_>) -> Result<(), String> {
        let Some(group) = self.textures.get(batch.texture.as_ref(), context)? else { return Ok(()) };
        let image_size = batch.texture.as_ref().and_then(Texture::size);
        let aspect = image_size.map_or(0.0, |[width, height]| height as f32 / width as f32);
        let first = self.instances.len();
        for Appearance { position, size, color } in batch.bursts.iter().flat_map(Burst::appearances) {
            self.instances.push(ParticleInstance { position, width: size.max(0.0), aspect, color: color.into() });
        }
        self.draws.push((group, first..self.instances.len()));
        Ok(())
    }
}

impl Painter for ParticlePainter {
    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        self.instances.clear();
        self.draws.clear();
        let batches = world.get_resource_mut().map_or(&[][..], ParticlePool::show);
        let outcome = batches.iter().try_for_each(|batch| self.add(batch, context));
        self.textures.end_frame(TEXTURE_GRACE_FRAMES);

        let changed = self.instances != self.uploaded;
        if changed {
            std::mem::swap(&mut self.instances, &mut self.uploaded);
            self.streams.fit(self.uploaded.len(), "particles", context.gpu);
            self.streams.write(0, 0, bytemuck::cast_slice(&self.uploaded), &mut context.uploader);
        }
        outcome.map(|()| changed)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: View) -> u32 {
        pass.set_pipeline(&self.pipeline);
        let draw = |(texture, instances): &(wgpu::BindGroup, Range<usize>)| {
            pass.set_bind_group(1, texture, &[]);
            self.streams.draw(pass, instances.clone())
        };
        self.draws.iter().map(draw).sum()
    }
}
