//! The runs of kernels that have not been dispatched yet, by table.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use smallvec::SmallVec;

use super::kernel::Kernel;
use super::search::SearchGrid;
use super::shader::{FusedShader, MAX_SHARED_WORDS};
use crate::kernel::device::{Chunk, GROUP_ROWS, LaneKey, Recorder, Store, Unavailable};
use crate::kernel::ops::Precision;
use crate::storage::{HashMap, TableId, Tick};
use crate::world::short_name;

/// The most kernels in one shader. More would run out of registers, and take long to compile.
const MAX_FUSED: usize = 16;

/// One run of a kernel.
#[derive(Clone)]
pub struct Call {
    pub kernel: Arc<Kernel>,
    pub tick: Tick,
    /// Its shared values, in [`Queues::shared`].
    pub shared: Range<usize>,
}

pub struct Queues {
    pub shared: Vec<u32>,
    /// By the table's index.
    calls: Vec<Vec<Call>>,
    /// Those that have any.
    tables: Vec<TableId>,
    pipelines: Pipelines,
}

struct Pipelines {
    precision: Precision,
    /// By the ids of their kernels.
    compiled: HashMap<Vec<u16>, Result<Pipeline, Unavailable>>,
    uniform: Vec<u32>,
}

type Pipeline = Arc<(FusedShader, wgpu::ComputePipeline)>;

impl Queues {
    pub fn new(precision: Precision) -> Self {
        let (shared, calls, tables, compiled, uniform) = Default::default();
        Self { shared, calls, tables, pipelines: Pipelines { precision, compiled, uniform } }
    }

    /// Compiles a kernel by itself, unless that has been done. After this a call of it cannot fail.
    pub fn admit(&mut self, kernel: &Kernel, chunk: &Chunk, recorder: &mut Recorder) -> Result<(), Unavailable> {
        self.pipelines.get(&[kernel], chunk, recorder).map(drop)
    }

    /// The kernel must have been [admitted](Self::admit).
    pub fn push(&mut self, table: TableId, call: Call) {
        self.calls.resize_with(self.calls.len().max(table.index() + 1), Vec::new);
        if self.calls[table.index()].is_empty() {
            self.tables.push(table);
        }
        self.calls[table.index()].push(call);
    }

    /// Whether a call is waiting that needs a lane as it is now.
    pub fn awaits(&self, table: TableId, lane: LaneKey) -> bool {
        self.calls.get(table.index()).is_some_and(|calls| calls.iter().any(|call| call.kernel.lanes.contains(&lane)))
    }

    /// Records the dispatches of one table.
    pub fn dispatch(&mut self, table: TableId, store: &Store, recorder: &mut Recorder) {
        let Some(calls) = self.calls.get_mut(table.index()) else { return };
        // Kernels that share nothing arrive in any order, and each order would be a shader of its own.
        calls.sort_by_key(|call| call.tick);
        let mut rest = &calls[..];
        while !rest.is_empty() {
            let fused;
            (fused, rest) = rest.split_at(fusable(rest));
            for chunk in store.chunks(table) {
                self.pipelines.dispatch(fused, &self.shared, &[], table, chunk, recorder);
            }
        }
        calls.clear();
    }

    /// Records the dispatches of a call that searches `grids`. No other may be waiting.
    pub fn dispatch_alone(
        &mut self,
        table: TableId,
        call: &Call,
        grids: &[SearchGrid],
        store: &Store,
        recorder: &mut Recorder,
    ) {
        for chunk in store.chunks(table) {
            self.pipelines.dispatch(slice::from_ref(call), &self.shared, grids, table, chunk, recorder);
        }
    }

    /// Records all the dispatches.
    pub fn dispatch_all(&mut self, store: &Store, recorder: &mut Recorder) {
        while let Some(table) = self.tables.pop() {
            self.dispatch(table, store, recorder);
        }
        self.shared.clear();
    }
}

/// How many of the first calls fit one shader.
fn fusable(calls: &[Call]) -> usize {
    let mut words = 0;
    let fits = |call: &&Call| {
        words += call.shared.len();
        words <= MAX_SHARED_WORDS
    };
    calls.iter().take(MAX_FUSED).take_while(fits).count()
}

impl Pipelines {
    fn get(&mut self, kernels: &[&Kernel], chunk: &Chunk, recorder: &mut Recorder) -> Result<Pipeline, Unavailable> {
        let ids = SmallVec::<[_; MAX_FUSED]>::from_iter(kernels.iter().map(|kernel| kernel.id));
        if let Some(compiled) = self.compiled.get(&ids[..]) {
            return compiled.clone();
        }
        let label = Vec::from_iter(kernels.iter().map(|kernel| short_name(kernel.name))).join(", ");
        let shader = FusedShader::new(kernels, chunk, self.precision, recorder.gpu.adapter.get_info().device_type);
        let compiled = recorder.compile(&label, &shader.wgsl).map(|pipeline| Arc::new((shader, pipeline)));
        self.compiled.entry(ids.to_vec()).or_insert(compiled).clone()
    }

    fn dispatch(
        &mut self,
        calls: &[Call],
        shared: &[u32],
        grids: &[SearchGrid],
        table: TableId,
        chunk: &Chunk,
        recorder: &mut Recorder,
    ) {
        let kernels = SmallVec::<[_; MAX_FUSED]>::from_iter(calls.iter().map(|call| &*call.kernel));
        let Ok(compiled) = self.get(&kernels, chunk, recorder) else {
            assert!(calls.len() > 1, "each kernel has been admitted");
            return calls.chunks(1).for_each(|call| self.dispatch(call, shared, grids, table, chunk, recorder));
        };
        let (shader, pipeline) = &*compiled;

        self.uniform.clear();
        self.uniform.extend(shader.header(chunk));
        self.uniform.extend(calls.iter().flat_map(|call| &shared[call.shared.clone()]));
        let (uniform, faults) = (recorder.uniform(&self.uniform), shader.can_fault.then(|| recorder.faults()));

        let (mut spaces, mut leader) = (SmallVec::<[_; 2]>::new(), None);
        for grid in grids {
            let visit = grid.visit(table, chunk, leader.is_none(), &recorder.limits);
            leader = leader.or(visit.is_in_cell_order.then_some(grid));
            spaces.push(recorder.uniform(&grid.space.uniform(visit)));
        }
        let invocations = leader.map_or(chunk.rows.len() as u32, |grid| grid.space.entries());

        let searches = grids.iter().zip(&spaces).flat_map(|(grid, space)| grid.grid.search_bindings(space.binding()));
        let resources = [uniform.binding(), chunk.buffer.as_entire_binding()].into_iter().chain(searches);
        let faults = faults.as_ref().map(wgpu::Buffer::as_entire_binding);
        recorder.dispatch(pipeline, resources.chain(faults), invocations.div_ceil(GROUP_ROWS));
    }
}
