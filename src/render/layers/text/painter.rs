//! A layer of text on the GPU.

use std::mem::{replace, swap, take};

use glam::Vec2;

use super::Texts;
use super::atlas::{AtlasFull, GlyphAtlas};
use super::cached::{CachedText, Quad};
use super::component::Text;
use crate::app::Time;
use crate::gpu::{Gpu, per_instance};
use crate::render::layers::kind::{Painter, PrepareContext};
use crate::render::layers::streams::Streams;
use crate::render::view::{PipelineDescriptor, Pipelines, View};
use crate::storage::{Entity, HashMap};
use crate::world::World;

const FIRST_ATLAS_SIDE: u32 = 512;
const MAX_ATLAS_SIDE: u32 = 4096;

/// Quads are compared with the last frame's, and uploaded, so many at a time.
const PIECE_QUADS: usize = 32;

pub struct TextPainter {
    layer: Texts,
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    atlas: GlyphAtlas,
    entries: HashMap<Option<Entity>, TextEntry>,
    quads: Vec<Quad>,
    stream: Streams,
    /// What `stream` holds.
    uploaded: Vec<Quad>,
}

struct TextEntry {
    cached: CachedText,
    /// Where it was when the latest tick began.
    before: Option<Vec2>,
    seen: bool,
}

impl TextEntry {
    fn new(text: &Text) -> Self {
        Self { cached: CachedText::new(text), before: None, seen: false }
    }
}

impl TextPainter {
    pub fn new(layer: Texts, pipelines: &Pipelines) -> Result<Self, String> {
        let gpu = &pipelines.gpu;
        let layout = gpu.group_layout("glyphs", &[Gpu::TEXTURE, Gpu::SAMPLER]);
        let pipeline = pipelines.build(PipelineDescriptor {
            name: "text",
            wgsl: include_str!("text.wgsl"),
            buffers: &[Some(per_instance::<Quad>(&Quad::ATTRIBUTES))],
            group: Some(&layout),
            blend: wgpu::BlendState::ALPHA_BLENDING,
        })?;
        let atlas = GlyphAtlas::new(gpu, &layout, FIRST_ATLAS_SIDE.min(gpu.longest_side()));
        let stream = Streams::new(vec![size_of::<Quad>()], wgpu::BufferUsages::VERTEX);
        let (entries, quads, uploaded) = Default::default();
        Ok(Self { layer, pipeline, layout, atlas, entries, quads, stream, uploaded })
    }

    /// Fills `quads` with those of every text that the atlas has room for.
    fn gather(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<(), AtlasFull> {
        let (zoom, overstep) = (context.zoom, world.resource::<Time>().overstep());
        let mut outcome = Ok(());
        self.quads.clear();
        (self.layer.visit)(world, &mut |entity, text, at| {
            let entry = self.entries.entry(entity).or_insert_with(|| TextEntry::new(text));
            entry.seen = true;
            let lag = match entry.before.zip(self.layer.snap_distance) {
                Some((before, snap_distance)) if before.distance(at.translation) <= snap_distance => {
                    (before - at.translation) * (1.0 - overstep)
                }
                _ => Vec2::ZERO,
            };
            let density = context.scale_factor * round_up_to_step(zoom * at.scale.abs().max_element());
            match entry.cached.update(text, density, &mut self.atlas, &mut context.uploader) {
                Ok(()) => self.quads.extend(entry.cached.quads(at, lag)),
                Err(full) => outcome = Err(full),
            }
        });
        self.entries.retain(|_, entry| take(&mut entry.seen));
        outcome
    }

    /// When the atlas is full, tries again with an empty one, which is larger if it can be.
    fn gather_or_grow_atlas(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<(), String> {
        let largest = MAX_ATLAS_SIDE.min(context.gpu.longest_side());
        let mut tried_largest = false;
        while let Err(AtlasFull) = self.gather(world, context) {
            let side = (self.atlas.side() * 2).min(largest);
            if replace(&mut tried_largest, side == largest) {
                return Err(format!("its glyphs do not fit in {side}x{side} pixels: use fewer sizes, or more layers"));
            }
            self.atlas = GlyphAtlas::new(context.gpu, &self.layout, side);
            self.entries.values_mut().for_each(|entry| entry.cached.forget_atlas());
        }
        Ok(())
    }

    fn upload(&mut self, context: &mut PrepareContext<'_>) {
        let end = self.quads.len();
        if self.stream.fit(end, "text", context.gpu) {
            self.uploaded.clear();
        }
        let differs = |&start: &usize| {
            let piece = start..end.min(start + PIECE_QUADS);
            let bytes = bytemuck::cast_slice::<Quad, u8>;
            self.uploaded.get(piece.clone()).map(bytes) != Some(bytes(&self.quads[piece]))
        };
        let mut starts = (0..end).step_by(PIECE_QUADS);
        while let Some(start) = starts.find(differs) {
            let stop = starts.find(|start| !differs(start)).unwrap_or(end);
            self.stream.write(0, start, bytemuck::cast_slice(&self.quads[start..stop]), &mut context.uploader);
        }
        swap(&mut self.quads, &mut self.uploaded);
    }

    fn check_lengths(&self) -> Result<(), String> {
        match self.entries.values().map(|entry| entry.cached.bytes()).max() {
            Some(bytes) if bytes > Text::MAX_BYTES => {
                Err(format!("a text has {bytes} bytes, and the limit is {}", Text::MAX_BYTES))
            }
            _ => Ok(()),
        }
    }
}

/// Four steps to each doubling, so that a smooth zoom does not make new glyphs in every frame.
fn round_up_to_step(zoom: f32) -> f32 {
    ((zoom.log2() * 4.0 - 0.01).ceil() / 4.0).exp2()
}

impl Painter for TextPainter {
    fn before_tick(&mut self, world: &mut World) {
        if self.layer.snap_distance.is_some() {
            self.entries.values_mut().for_each(|entry| entry.before = None);
            (self.layer.visit)(world, &mut |entity, text, at| {
                self.entries.entry(entity).or_insert_with(|| TextEntry::new(text)).before = Some(at.translation);
            });
        }
    }

    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let before = (context.uploader.bytes, self.uploaded.len());
        let gathered = self.gather_or_grow_atlas(world, context);
        self.upload(context);
        gathered.and(self.check_lengths())?;
        Ok(before != (context.uploader.bytes, self.uploaded.len()))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: View) -> u32 {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.atlas.group, &[]);
        self.stream.draw(pass, 0..self.uploaded.len())
    }
}
