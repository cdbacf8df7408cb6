//! Folds the subtotals that a kernel's rows have left in a lane into a total for each block, and brings those back.

use super::kernel::Subtotals;
use crate::gpu::Counted;
use crate::kernel::device::{Chunk, Recorder, Unavailable};
use crate::kernel::ops::{self, Precision};
use crate::storage::BLOCK_ROWS;

/// A block is one invocation, since its rows are folded in order. Small groups spread those few over the device.
const GROUP_BLOCKS: usize = 32;

/// What one `Reduce` parameter has on the device.
pub struct BlockTotals {
    subtotals: Subtotals,
    pipeline: wgpu::ComputePipeline,
    /// The one that the shader writes, and the one that the CPU reads.
    buffers: [Counted<wgpu::Buffer>; 2],
    fetched: Vec<u8>,
}

impl BlockTotals {
    pub fn new(recorder: &mut Recorder, subtotals: &Subtotals, precision: Precision) -> Result<Self, Unavailable> {
        let pipeline = recorder.compile("block totals", &ops::link(&shader(subtotals), precision))?;
        let buffers = buffers(recorder, subtotals.bytes(1))?;
        Ok(Self { subtotals: subtotals.clone(), pipeline, buffers, fetched: Vec::new() })
    }

    pub fn reserve(&mut self, recorder: &mut Recorder, blocks: usize) -> Result<(), Unavailable> {
        if self.buffers[0].size() < self.subtotals.bytes(blocks) {
            self.buffers = buffers(recorder, self.subtotals.bytes(blocks.next_power_of_two()))?;
        }
        Ok(())
    }

    /// Folds the rows of `chunks`, as the dispatches so far leave them, and waits for the bytes of each block's total.
    pub fn fetch<'a>(
        &mut self,
        recorder: &mut Recorder,
        chunks: impl Iterator<Item = &'a Chunk>,
    ) -> Result<&[u8], Unavailable> {
        let ([totals, readable], mut count) = (&self.buffers, 0);
        for chunk in chunks {
            let (lane, blocks) = (chunk.offset(self.subtotals.lane) / 4, chunk.rows.len().div_ceil(BLOCK_ROWS));
            let uniform = recorder.uniform(&[0, chunk.rows.len() as u32, lane as u32, count as u32]);
            let resources = [uniform.binding(), chunk.buffer.as_entire_binding(), totals.as_entire_binding()];
            recorder.dispatch(&self.pipeline, resources, blocks.div_ceil(GROUP_BLOCKS) as u32);
            count += blocks;
        }
        self.fetched.clear();
        if count > 0 {
            let (encoder, bytes) = (recorder.encoder(), self.subtotals.bytes(count));
            encoder.copy_buffer_to_buffer(totals, 0, readable, 0, bytes);
            // A failure to map shows when the range is asked for.
            encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, ..bytes, drop);
            recorder.wait()?;
            let failed = |error: wgpu::MapRangeError| Unavailable::Failed(error.to_string());
            self.fetched.extend_from_slice(&readable.get_mapped_range(..bytes).map_err(failed)?);
            readable.unmap();
        }
        Ok(&self.fetched)
    }
}

fn buffers(recorder: &mut Recorder, bytes: u64) -> Result<[Counted<wgpu::Buffer>; 2], Unavailable> {
    use wgpu::BufferUsages as Usage;
    Ok([
        recorder.buffer("block totals", bytes, Usage::STORAGE | Usage::COPY_SRC)?,
        recorder.buffer("block totals", bytes, Usage::MAP_READ)?,
    ])
}

fn shader(Subtotals { value, fold, identity, .. }: &Subtotals) -> String {
    let (ty, words) = (value.wgsl(), value.words());
    let bits = Vec::from_iter((0..words).map(|word| format!("lanes[at + {word}u]"))).join(", ");
    let (load, store) = match words {
        1 => (bits, "totals[at] = bitcast<u32>(total);".to_owned()),
        _ => (
            format!("vec{words}({bits})"),
            (0..words).map(|word| format!("totals[at + {word}u] = bitcast<u32>(total[{word}]);")).collect(),
        ),
    };
    format!(
        "const BLOCK_ROWS = {BLOCK_ROWS}u;
        const GROUP_BLOCKS = {GROUP_BLOCKS}u;
        const WORDS = {words}u;
        fn identity() -> {ty} {{ return {}; }}
        fn combine(total: {ty}, next: {ty}) -> {ty} {{ return {}; }}
        fn load_subtotal(at: u32) -> {ty} {{ return bitcast<{ty}>({load}); }}
        fn store_total(at: u32, total: {ty}) {{ {store} }}
        {}",
        value.literal(identity),
        fold.wgsl(*value, "total", "next"),
        include_str!("totals.wgsl"),
    )
}
