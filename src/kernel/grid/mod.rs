//! The grid of a `Neighbors` parameter on the GPU. It has the cells of the CPU's, and the same order within each.
//!
//! A counting sort builds it, with nothing read back: `insert.wgsl` counts the rows of each cell, `scan.wgsl` sums the
//! counts, `insert.wgsl` scatters the entries, and `rank.wgsl` orders each cell by index. A kernel then calls
//! `search.wgsl`. The [`format`] of an entry fills in those shaders, and the [`space`] is their uniform.

mod format;
mod space;

pub use format::{EntryFormat, EntryScalar};
pub use space::{GridSpace, Visit};

use crate::gpu::Counted;
use crate::kernel::device::{Chunk, GROUP_ROWS, Recorder, Unavailable};

/// The most workgroups that sum the counts. Each adds up the totals of those before it.
const MAX_SPANS: u32 = 1024;

/// How many entries a search may read past the last.
const OVERSHOOT: u64 = 3;

pub struct Grid {
    format: EntryFormat,
    count: wgpu::ComputePipeline,
    total: wgpu::ComputePipeline,
    spread: wgpu::ComputePipeline,
    scatter: wgpu::ComputePipeline,
    rank: wgpu::ComputePipeline,
    /// Cell `c` has the slots from `bounds[c]` up to `bounds[c + 1]`. Positions that are not finite come last.
    bounds: Storage,
    span_totals: Storage,
    unranked: Storage,
    entries: Storage,
}

impl Grid {
    /// The storage buffers that a search adds to a kernel's. The build binds one more.
    pub const SEARCH_BUFFERS: u32 = 2;

    pub fn new(recorder: &mut Recorder, format: EntryFormat) -> Result<Self, Unavailable> {
        let mut compile = |pass: &str, wgsl: String| recorder.compile(pass, &wgsl.replace("$PASS", pass));
        let (insert, scan) = (format.build_shader(include_str!("insert.wgsl")), include_str!("scan.wgsl"));
        Ok(Self {
            count: compile("count", insert.clone())?,
            total: compile("total", scan.into())?,
            spread: compile("spread", scan.into())?,
            scatter: compile("scatter", insert)?,
            rank: compile("rank", format.build_shader(include_str!("rank.wgsl")))?,
            format,
            bounds: Storage::default(),
            span_totals: Storage::default(),
            unranked: Storage::default(),
            entries: Storage::default(),
        })
    }

    /// Sorts the rows of `chunks`, which `space` has been fitted to. An entry's index is its place among those.
    pub fn build(&mut self, recorder: &mut Recorder, space: &GridSpace, chunks: &[Chunk]) -> Result<(), Unavailable> {
        let bound_quads = (space.cells() + 2).div_ceil(4);
        let entry_bytes = (u64::from(space.entries()) + OVERSHOOT) * 16 * self.format.quads() as u64;
        self.bounds.fit(recorder, 16 * u64::from(bound_quads))?;
        self.span_totals.fit(recorder, 4 * u64::from(MAX_SPANS))?;
        self.unranked.fit(recorder, entry_bytes)?;
        self.entries.fit(recorder, entry_bytes)?;

        recorder.encoder().clear_buffer(self.bounds.buffer(), 0, Some(16 * u64::from(bound_quads)));
        self.insert(recorder, &self.count, space, chunks);
        self.scan(recorder, bound_quads);
        self.insert(recorder, &self.scatter, space, chunks);

        let uniform = recorder.uniform(&space.uniform(Visit::default()));
        let resources = [uniform.binding(), self.bounds.binding(), self.unranked.binding(), self.entries.binding()];
        let groups = space.entries().div_ceil(GROUP_ROWS).min(recorder.limits.max_compute_workgroups_per_dimension);
        recorder.dispatch(&self.rank, resources, groups);
        Ok(())
    }

    fn insert(&self, recorder: &mut Recorder, pass: &wgpu::ComputePipeline, space: &GridSpace, chunks: &[Chunk]) {
        let mut first_index = 0;
        for chunk in chunks {
            let rows = chunk.rows.len() as u32;
            let uniform = recorder.uniform(&space.uniform(Visit { first_index, rows, is_in_cell_order: false }));
            let scalars = recorder.uniform(&self.format.places_in(chunk));
            let resources =
                [uniform.binding(), scalars.binding(), chunk.buffer.as_entire_binding(), self.bounds.binding()];
            let unranked = (*pass == self.scatter).then(|| self.unranked.binding());
            recorder.dispatch(pass, resources.into_iter().chain(unranked), rows.div_ceil(GROUP_ROWS));
            first_index += rows;
        }
    }

    fn scan(&self, recorder: &mut Recorder, quads: u32) {
        let tiles = quads.div_ceil(GROUP_ROWS);
        let tiles_each = tiles.div_ceil(MAX_SPANS.min(recorder.limits.max_compute_workgroups_per_dimension));
        let spans = recorder.uniform(&[quads, tiles_each]);
        for pass in [&self.total, &self.spread] {
            let resources = [spans.binding(), self.bounds.binding(), self.span_totals.binding()];
            recorder.dispatch(pass, resources, tiles.div_ceil(tiles_each));
        }
    }

    /// What a [search](EntryFormat::search_shader) binds, given the uniform of its space.
    pub fn search_bindings<'a>(&'a self, space: wgpu::BindingResource<'a>) -> [wgpu::BindingResource<'a>; 3] {
        [space, self.bounds.binding(), self.entries.binding()]
    }
}

/// A buffer that is written anew by each build.
#[derive(Default)]
struct Storage(Option<Counted<wgpu::Buffer>>);

impl Storage {
    /// Makes room for so many bytes, and not for far more.
    fn fit(&mut self, recorder: &mut Recorder, bytes: u64) -> Result<(), Unavailable> {
        if self.0.as_ref().is_some_and(|buffer| (bytes..=4 * bytes + (1 << 16)).contains(&buffer.size())) {
            return Ok(());
        }
        // Shaders count bytes in 32 bits.
        let most = recorder.limits.max_storage_buffer_binding_size.min(i32::MAX as u64) / 16 * 16;
        if bytes > most {
            return Err(Unavailable::Unsupported(format!(
                "a grid of neighbours that takes {bytes} bytes in one buffer"
            )));
        }
        self.0 = None;
        let roomy = (bytes + bytes / 8).next_multiple_of(16).min(most);
        self.0 = Some(recorder.buffer("neighbours", roomy, wgpu::BufferUsages::STORAGE)?);
        Ok(())
    }

    fn buffer(&self) -> &wgpu::Buffer {
        self.0.as_ref().expect("the grid has been built")
    }

    fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer().as_entire_binding()
    }
}
