//! The sorted quads on the GPU, and the calls that draw them.

use std::ops::Range;

use bytemuck::{Zeroable, bytes_of, cast_slice};

use super::chunk::Chunk;
use super::order::DepthOrder;
use super::quad::Quad;
use super::share;
use super::sheets::Sheets;
use crate::gpu::pieces;
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::streams::Streams;
use crate::storage::{BLOCK_ROWS, runs_of_blocks};
use crate::world::World;

/// The quads that a thread copies to mapped memory at a time.
const JOB_QUADS: usize = 8 * BLOCK_ROWS;

pub struct Instances {
    stream: Streams,
    /// What `stream` holds.
    quads: Vec<Quad>,
    calls: Vec<Call>,
}

/// Neighbouring quads that need at most one texture besides the pages.
struct Call {
    quads: Range<usize>,
    texture: Option<u16>,
}

impl Instances {
    pub fn new() -> Self {
        let stream = Streams::new(vec![size_of::<Quad>()], wgpu::BufferUsages::VERTEX);
        Self { stream, quads: Vec::new(), calls: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.quads.len()
    }

    /// The textures that are shown, besides the pages.
    pub fn textures(&self) -> impl Iterator<Item = u16> {
        self.calls.iter().filter_map(|call| call.texture)
    }

    /// Puts the quads in `order`, and sends the blocks of them that differ from what the GPU has.
    pub fn upload(&mut self, order: &DepthOrder, chunks: &[&Chunk], world: &World, context: &mut PrepareContext<'_>) {
        let len = order.len();
        let sent = if self.stream.fit(len, "sprites", context.gpu) { 0 } else { self.quads.len() };
        self.quads.resize(len, Quad::zeroed());
        let mut differs = Vec::from_iter(pieces(0..len, BLOCK_ROWS).map(|block| block.end > sent));
        let blocks = self.quads.chunks_mut(BLOCK_ROWS).zip(&mut differs).enumerate();
        share(world, len, blocks, |(index, (quads, differs))| {
            let (mut any_differs, mut slots) = (*differs, quads.iter_mut());
            _ = order.places_from(index * BLOCK_ROWS).try_for_each(|place| {
                let (old, new) = (slots.next()?, &chunks[place.chunk as usize].quads[place.quad as usize]);
                any_differs = any_differs || bytes_of(old) != bytes_of(new);
                *old = *new;
                Some(())
            });
            *differs = any_differs;
        });

        let mut staged = Vec::new();
        for job in runs_of_blocks(len, |first| differs[first / BLOCK_ROWS]).flat_map(|run| pieces(run, JOB_QUADS)) {
            let mut rest = &self.quads[job.clone()];
            self.stream.stage(0, job, &mut context.uploader, |len, staging| {
                staged.push((rest.split_off(..len).expect("the pieces add up to the job"), staging));
            });
        }
        let staged_quads = staged.iter().map(|(quads, _)| quads.len()).sum();
        let jobs = staged.iter_mut().map(|(quads, staging)| (*quads, staging.slice(..)));
        share(world, staged_quads, jobs, |(quads, mut staging)| staging.copy_from_slice(cast_slice(quads)));
    }

    pub fn cut_into_calls(&mut self, may_have_textures: bool) {
        self.calls.clear();
        let mut call = Call { quads: 0..self.quads.len(), texture: None };
        let searched = if may_have_textures { &self.quads[..] } else { &[] };
        for (index, texture) in
            searched.iter().enumerate().filter_map(|(index, quad)| Some((index, quad.own_texture()?)))
        {
            if let Some(last) = call.texture.replace(texture).filter(|&last| last != texture) {
                self.calls
                    .push(Call { quads: std::mem::replace(&mut call.quads.start, index)..index, texture: Some(last) });
            }
        }
        self.calls.extend((!call.quads.is_empty()).then_some(call));
    }

    /// Returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, sheets: &Sheets) -> u32 {
        let draw = |call: &Call| {
            pass.set_bind_group(1, sheets.group(call.texture), &[]);
            self.stream.draw(pass, call.quads.clone())
        };
        self.calls.iter().map(draw).sum()
    }
}
