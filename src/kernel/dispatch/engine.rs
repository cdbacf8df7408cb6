//! An open device, with the lanes that are on it and the kernels that are waiting for it.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use super::kernel::Kernel;
use super::queue::{Call, Queues};
use super::search::SearchGrid;
use super::totals::BlockTotals;
use crate::kernel::device::{Chunk, Download, LaneKey, Recorder, Store, StoredRows, Unavailable};
use crate::kernel::grid::{Grid, GridSpace};
use crate::kernel::ops::Precision;
use crate::query::DeviceAccess;
use crate::schedule::{Argument, RowCall};
use crate::storage::{BLOCK_ROWS, HashMap, LaneRows, TableId};
use crate::warning::report;
use crate::world::{World, short_name};

pub struct Engine {
    pub(super) recorder: Recorder,
    pub(super) store: Store,
    queues: Queues,
    /// By the id of their kernel.
    grids: HashMap<u16, Vec<SearchGrid>>,
    /// By the id of their kernel, and the position of their parameter.
    totals: HashMap<(u16, usize), BlockTotals>,
    pub precision: Precision,
    pub(super) state: EngineState,
}

/// Unless it is running, the engine is only waiting for the CPU to take its lanes back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EngineState {
    Running,
    /// Another device or precision is wanted, or none.
    Outdated,
    GivenUp,
}

pub fn report_fallback(cause: &Unavailable) {
    report!(Warn, "kernels run on the CPU, because {cause}");
}

fn unsupported(kernel: &Kernel, what_it_does: &str) -> Unavailable {
    Unavailable::Unsupported(format!("`{}`, which {what_it_does}", short_name(kernel.name)))
}

impl Engine {
    pub(super) fn new(recorder: Recorder, precision: Precision) -> Self {
        Self {
            recorder,
            store: Store::default(),
            queues: Queues::new(precision),
            grids: HashMap::default(),
            totals: HashMap::default(),
            precision,
            state: EngineState::Running,
        }
    }

    /// Brings some lanes of a table up to date on the device. It may submit.
    pub fn mirror(&mut self, access: &DeviceAccess<'_>, table: TableId, keys: &[LaneKey]) -> Result<(), Unavailable> {
        if keys.is_empty() {
            return Ok(());
        }
        let Self { recorder, store, queues, .. } = self;
        let len = access.table(table).len();
        if store.len(table) != len {
            queues.dispatch(table, store, recorder);
        }
        store.fit(recorder, access, table, len, keys)?;
        for &key in keys {
            let write = |rows: Range<usize>, words: &[u32]| {
                if queues.awaits(table, key) {
                    queues.dispatch(table, store, recorder);
                }
                store.write(recorder, table, key, rows, words);
            };
            match key.in_table(table) {
                Some(lane) => access.upload(lane, write),
                None if key == LaneKey::Entities => access.upload_entities(table, write),
                None => 0,
            };
        }
        Ok(())
    }

    /// Those of a table that has been [mirrored](Self::mirror). They are good until that is done again.
    pub fn chunks(&self, table: TableId) -> impl Iterator<Item = &Chunk> {
        self.store.chunks(table)
    }

    /// What is recorded here comes after every kernel that has run.
    pub fn recorder(&mut self) -> &mut Recorder {
        self.queues.dispatch_all(&self.store, &mut self.recorder);
        &mut self.recorder
    }

    pub fn submit(&mut self) {
        self.recorder().submit();
    }

    /// Leaves all later kernels to the CPU, and says so.
    pub fn give_up(&mut self, cause: &Unavailable) {
        if std::mem::replace(&mut self.state, EngineState::GivenUp) != EngineState::GivenUp {
            report_fallback(cause);
        }
    }

    /// Compiles a kernel, given a table with rows in which its lanes have been mirrored.
    fn admit(&mut self, kernel: &Kernel, table: TableId) -> Result<(), Unavailable> {
        let chunk = self.store.chunks(table).next().expect("the table has rows");
        self.queues.admit(kernel, chunk, &mut self.recorder)
    }

    /// Compiles the shaders that sort what a kernel searches, unless that has been done.
    fn admit_grids(&mut self, kernel: &Kernel) -> Result<(), Unavailable> {
        if kernel.searches.is_empty() || self.grids.contains_key(&kernel.id) {
            return Ok(());
        }
        // The lanes and the faults take one each.
        let buffers = 2 + kernel.searches.len() as u32 * Grid::SEARCH_BUFFERS;
        if buffers > self.recorder.limits.max_storage_buffers_per_shader_stage {
            return Err(unsupported(kernel, "searches more grids than the device can bind"));
        }
        let grids = kernel.searches.iter().map(|search| SearchGrid::new(&mut self.recorder, search));
        self.grids.insert(kernel.id, grids.collect::<Result<_, _>>()?);
        Ok(())
    }

    /// Sorts what a kernel searches, as the kernels so far have left it.
    fn build_grids(&mut self, kernel: &Kernel, arguments: &[Argument<'_>]) -> Result<(), Unavailable> {
        self.admit_grids(kernel)?;
        let searched = arguments.iter().filter_map(|argument| match argument {
            Argument::Neighbors(entities, layout) => Some((entities.as_ref(), *layout)),
            _ => None,
        });
        for (position, (search, (entities, layout))) in kernel.searches.iter().zip(searched).enumerate() {
            let entities = entities.ok_or_else(|| unsupported(kernel, "searches for a sparse component"))?;
            entities.tables().try_for_each(|(table, _)| self.mirror(entities, table, &search.lanes))?;
            self.queues.dispatch_all(&self.store, &mut self.recorder);

            let grid = &mut self.grids.get_mut(&kernel.id).expect("they have been admitted")[position];
            let space = GridSpace::new(layout, entities.tables().map(|(_, table)| table.len()).sum());
            grid.build(&mut self.recorder, &self.store, space, entities.tables().map(|(table, _)| table))?;
        }
        Ok(())
    }

    /// Fails if the CPU needs something of each run of a kernel, and cannot wait for it.
    pub(super) fn require_waiting_for(&self, kernel: &Kernel) -> Result<(), Unavailable> {
        if self.recorder.can_wait || !kernel.must_be_waited_for() {
            return Ok(());
        }
        Err(unsupported(kernel, "must be waited for, as a web page cannot"))
    }

    /// Makes room for the total of each block, in each of a kernel's reductions.
    fn reserve_totals(&mut self, kernel: &Kernel, rows: &DeviceAccess<'_>) -> Result<(), Unavailable> {
        for subtotals in &kernel.subtotals {
            let totals = match self.totals.entry((kernel.id, subtotals.param)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(BlockTotals::new(&mut self.recorder, subtotals, self.precision)?),
            };
            let blocks = rows.tables().map(|(_, table)| table.len().div_ceil(BLOCK_ROWS)).sum();
            totals.reserve(&mut self.recorder, blocks)?;
        }
        Ok(())
    }

    /// Has a kernel run on all its rows. If this fails, it has run on none.
    pub(super) fn run(&mut self, kernel: &Arc<Kernel>, call: RowCall<'_, '_>) -> Result<(), Unavailable> {
        let RowCall { mut rows, arguments } = call;
        self.recorder.check()?;
        self.require_waiting_for(kernel)?;
        rows.tables().try_for_each(|(table, _)| self.mirror(&rows, table, &kernel.lanes))?;
        self.build_grids(kernel, arguments)?;
        self.reserve_totals(kernel, &rows)?;
        rows.tables().next().map_or(Ok(()), |(table, _)| self.admit(kernel, table))?;

        let start = self.queues.shared.len();
        for (param, argument) in arguments.iter().enumerate() {
            match *argument {
                Argument::Nothing | Argument::Neighbors(..) | Argument::Reduction(_) => {}
                Argument::Value(value) => kernel.program.push_shared(param, value, &mut self.queues.shared),
            }
        }
        let call = Call { kernel: Arc::clone(kernel), tick: rows.tick(), shared: start..self.queues.shared.len() };
        for (id, table) in rows.tables() {
            kernel.written_lanes().filter_map(|key| key.in_table(id)).for_each(|lane| rows.mark_written(lane));
            kernel.lent_mutably.iter().for_each(|&component| rows.mark_changed(id, component, 0..table.len()));
            rows.count_rows(table.len());
            match self.grids.get(&kernel.id) {
                Some(grids) => self.queues.dispatch_alone(id, &call, grids, &self.store, &mut self.recorder),
                None => self.queues.push(id, call.clone()),
            }
        }
        if let Err(cause) = self.collect_changes(kernel, &mut rows) {
            self.recorder.fail(cause);
        }
        if let Err(cause) = self.finish_reductions(kernel, &rows, arguments) {
            self.recorder.fail(cause.clone());
            // The rows have run, so the CPU cannot take over, and the last result must not pass for this one.
            panic!("cannot read what `{}` has reduced, because {cause}", short_name(kernel.name));
        }
        // A profiled system runs by itself, so that the time is its own. A failure is kept for the next check.
        if rows.is_profiled() {
            _ = self.recorder().wait();
        }
        Ok(())
    }

    /// Change ticks live on the CPU, so a kernel that changes only some rows of a tracked component is waited for.
    fn collect_changes(&mut self, kernel: &Kernel, access: &mut DeviceAccess<'_>) -> Result<(), Unavailable> {
        for component in kernel.change_lanes() {
            let key = LaneKey::Changes(component);
            let wanted = access.tables().map(|(id, table)| StoredRows { table: id, key, rows: 0..table.len() });
            self.download(wanted, &mut |StoredRows { table, mut rows, .. }, marks| {
                for run in marks.chunk_by(u32::eq) {
                    if run[0] != 0 {
                        access.mark_changed(table, component, rows.start..rows.start + run.len());
                    }
                    rows.start += run.len();
                }
            })?;
        }
        Ok(())
    }

    /// Waits for the results of a kernel's reductions, and gives them to their resources.
    fn finish_reductions(
        &mut self,
        kernel: &Kernel,
        rows: &DeviceAccess<'_>,
        arguments: &mut [Argument<'_>],
    ) -> Result<(), Unavailable> {
        for (param, argument) in arguments.iter_mut().enumerate() {
            let Argument::Reduction(reduction) = argument else { continue };
            self.queues.dispatch_all(&self.store, &mut self.recorder);
            let totals = self.totals.get_mut(&(kernel.id, param)).expect("the totals have been reserved");
            let chunks = rows.tables().flat_map(|(table, _)| self.store.chunks(table));
            reduction.finish(totals.fetch(&mut self.recorder, chunks)?);
        }
        Ok(())
    }

    /// Waits for some rows, as the kernels so far have left them.
    pub(super) fn download(
        &mut self,
        wanted: impl Iterator<Item = StoredRows>,
        deliver: &mut dyn FnMut(StoredRows, &[u32]),
    ) -> Result<(), Unavailable> {
        self.recorder().require_waiting()?;
        for parcel in self.store.parcels(&self.recorder, wanted) {
            let download = parcel.send(&mut self.recorder);
            self.recorder.wait()?;
            download.open(deliver)?;
        }
        Ok(())
    }

    /// Starts to copy some rows, as the kernels so far have left them.
    pub(super) fn send_for(&mut self, wanted: &[LaneRows]) -> Vec<Download> {
        self.queues.dispatch_all(&self.store, &mut self.recorder);
        let parcels = self.store.parcels(&self.recorder, wanted.iter().map(Into::into));
        let downloads = parcels.into_iter().map(|parcel| parcel.send(&mut self.recorder)).collect();
        self.recorder.submit();
        downloads
    }

    /// Compiles `kernels` and uploads what they will need, with each table laid out once for them all.
    pub(super) fn warm_up(&mut self, kernels: &[Arc<Kernel>], world: &World) -> Result<(), Unavailable> {
        kernels.iter().try_for_each(|kernel| self.admit_grids(kernel))?;
        let access = world.device_access();
        for (id, table) in access.tables() {
            let mut matching = kernels.iter().filter(|kernel| kernel.rows.matches(table));
            let lanes = Vec::from_iter(matching.clone().flat_map(|kernel| kernel.lanes.iter().copied()));
            self.mirror(&access, id, &lanes)?;
            matching.try_for_each(|kernel| self.admit(kernel, id))?;
        }
        Ok(())
    }

    /// Submits what a schedule has left, and hears what the device has finished.
    pub(super) fn end_schedule(&mut self, world: &World) {
        self.queues.dispatch_all(&self.store, &mut self.recorder);
        self.store.shrink_empty(&mut self.recorder, |table| world.tables()[table].is_empty());
        self.recorder.submit();
        // A failure is kept for the next check.
        _ = self.recorder.poll();
    }
}
