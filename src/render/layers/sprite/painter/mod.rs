//! A [`SpriteLayer`] on the GPU.
//!
//! `sheets` keeps every frame in use on the `pages` of one array texture. The sprites of each block of rows, and of
//! each batch, are a `chunk`, whose quads are made again only when it has changed or come into view. `order` sorts the
//! quads of all chunks, and `instances` uploads those that differ from the last frame's.

mod batches;
mod bindings;
mod blocks;
mod chunk;
mod cutting;
mod instances;
mod order;
mod pages;
mod poses;
mod quad;
mod sheets;

use super::SpriteLayer;
use crate::gpu::per_instance;
use crate::render::layers::kind::{Painter, PrepareContext};
use crate::render::view::{PipelineDescriptor, Pipelines, View};
use crate::storage::{BLOCK_ROWS, HashMap};
use crate::values::Rect;
use crate::world::World;
use batches::Batches;
use blocks::Blocks;
use chunk::Chunk;
use instances::Instances;
use order::DepthOrder;
use quad::Quad;
use sheets::Sheets;

/// One thread gets through about this many quads in the time that it takes to wake the others.
const QUADS_WORTH_SHARING: usize = 16_000;

pub struct SpritePainter {
    layer: SpriteLayer,
    pipeline: wgpu::RenderPipeline,
    sheets: Sheets,
    blocks: Blocks,
    batches: Batches,
    /// The sprites that touch this have quads. It is larger than the view, so that it seldom has to move.
    area: Rect,
    order: DepthOrder,
    instances: Instances,
}

impl SpritePainter {
    pub fn new(layer: SpriteLayer, world: &mut World, pipelines: &Pipelines) -> Result<Self, String> {
        let sheets = Sheets::new(&pipelines.gpu);
        let pipeline = pipelines.build(PipelineDescriptor {
            name: "sprites",
            wgsl: include_str!("sprite.wgsl"),
            buffers: &[Some(per_instance::<Quad>(&Quad::ATTRIBUTES))],
            group: Some(sheets.layout()),
            blend: wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        })?;
        let [with_sprite, with_batch] = (layer.select)(world);
        Ok(Self {
            blocks: Blocks::new(with_sprite, layer.snap_distance),
            batches: Batches::new(with_batch),
            layer,
            pipeline,
            sheets,
            area: Rect::default(),
            order: DepthOrder::default(),
            instances: Instances::new(),
        })
    }

    fn chunks_mut(&mut self) -> impl Iterator<Item = &mut Chunk> {
        self.blocks.chunks_mut().chain(self.batches.chunks_mut())
    }

    /// Moves the area once the view has come to its edge, or has become much the smaller.
    fn follow_view(&mut self, view: Rect) {
        let margin = view.size().max_element() / 8.0;
        // The soft edge of a shape reaches a little beyond its bounds.
        let needed = view.grown(margin / 8.0);
        let is_covered = self.area.contains(needed.min) && self.area.contains(needed.max);
        if !is_covered || self.area.size().max_element() > 2.0 * view.size().max_element() {
            let area = view.grown(margin);
            self.area = area;
            self.chunks_mut().for_each(|chunk| chunk.is_stale |= chunk.matters_in(area));
        }
    }

    fn update(&mut self, world: &World, context: &mut PrepareContext<'_>) {
        let quads_changed = self.refresh_chunks(world, context);
        let chunks = self.blocks.chunks().chain(self.batches.chunks()).filter(|chunk| !chunk.quads.is_empty());
        let chunks = Vec::from_iter(chunks);
        let len = chunks.iter().map(|chunk| chunk.quads.len()).sum();
        if quads_changed || len != self.instances.len() {
            self.order.sort(&chunks, len, world);
            self.instances.upload(&self.order, &chunks, world, context);
            self.instances.cut_into_calls(self.sheets.has_textures_of_their_own());
        }
    }

    /// Makes the quads of the stale chunks, and packs the sheets that they turn out to need.
    ///
    /// Returns whether any quad may have changed.
    fn refresh_chunks(&mut self, world: &World, context: &mut PrepareContext<'_>) -> bool {
        let mut sheets_changed = self.sheets.forget_stale(context);
        let mut quads_changed = false;
        loop {
            self.chunks_mut().for_each(|chunk| chunk.is_stale |= sheets_changed);
            self.blocks.refresh(world, &self.sheets, self.area);
            self.batches.refresh(world, &self.sheets, self.area);

            let mut unpacked = HashMap::default();
            for chunk in self.chunks_mut() {
                quads_changed |= std::mem::take(&mut chunk.has_changed);
                unpacked.extend(chunk.unpacked.drain());
            }
            if unpacked.is_empty() {
                return quads_changed;
            }
            self.sheets.pack(unpacked, context);
            sheets_changed = true;
        }
    }
}

impl Painter for SpritePainter {
    fn before_tick(&mut self, world: &mut World) {
        self.blocks.before_tick(world);
    }

    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let (bytes_before, len_before) = (context.uploader.bytes, self.instances.len());
        if self.layer.is_replaced(world) {
            self.instances = Instances::new();
            return Ok(len_before > 0);
        }
        self.follow_view(context.visible);
        self.blocks.find_changes(world, context.version);
        self.batches.find_changes(world, self.area);

        let stale_chunks = self.chunks_mut().filter(|chunk| chunk.is_stale).count();
        let is_busy = stale_chunks > 0 && len_before.max(stale_chunks * BLOCK_ROWS) >= QUADS_WORTH_SHARING;
        let (world, workers) = (&*world, world.workers());
        if is_busy && workers.count() > 1 {
            // Or the threads would fall asleep between its steps.
            workers.enter(|| self.update(world, context));
        } else {
            self.update(world, context);
        }
        let shows_camera = self.instances.textures().any(|texture| self.sheets.is_drawn_on(texture));
        Ok(shows_camera || context.uploader.bytes > bytes_before || self.instances.len() != len_before)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: View) -> u32 {
        pass.set_pipeline(&self.pipeline);
        self.instances.draw(pass, &self.sheets)
    }
}

/// Does jobs that have so many `quads` in all, on every thread if that pays.
fn share<J>(world: &World, quads: usize, jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
    if quads < QUADS_WORTH_SHARING { jobs.for_each(work) } else { world.workers().share(jobs, work) }
}
