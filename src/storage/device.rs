//! The device that resident columns are shared with, and the round trips that fetch their rows from it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{ColumnType, ComponentId, Plain, RowFormat, Table, TableId, Tables};

/// One lane of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LaneId {
    pub table: TableId,
    pub component: ComponentId,
    /// Which of the component's lanes it is.
    pub field: usize,
}

/// Some rows of a lane, from the start of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneRows {
    pub lane: LaneId,
    pub rows: Range<usize>,
}

/// Something that holds copies of lanes, and may have newer ones than the CPU.
pub trait Device: Send + Sync + 'static {
    /// Shows `deliver` all the wanted rows in their [`RowFormat`], in one round trip. It may cut them between blocks.
    ///
    /// Calls come from any thread, one at a time. An error is the cause, for a user to read.
    fn download(&self, wanted: &[LaneRows], deliver: &mut dyn FnMut(LaneRows, &[u32])) -> Result<(), String>;
}

/// What a world's tables share of its device.
pub struct DeviceLink {
    device: Arc<dyn Device>,
    /// Whoever holds this may store what the device delivers. The list is kept for its memory.
    fetching: Mutex<Vec<LaneRows>>,
    pub(super) staging: Mutex<Vec<u32>>,
    /// How often the device has written a lane.
    pub(super) writes: AtomicU64,
    pub(super) downloaded_bytes: AtomicU64,
}

/// A world's device, and the components that are resident on it.
#[derive(Default)]
pub(super) struct Residents {
    link: Option<Arc<DeviceLink>>,
    components: Vec<(ComponentId, Vec<Option<Arc<RowFormat>>>)>,
}

impl Residents {
    pub fn admit(&self, id: TableId, table: &mut Table) {
        let Some(link) = &self.link else { return };
        self.components.iter().for_each(|(component, formats)| table.make_resident(id, *component, formats, link));
    }
}

/// Collects rows that the CPU is about to use, so that they take one round trip.
#[derive(Default)]
pub struct Fetch<'t>(Option<(&'t DeviceLink, MutexGuard<'t, Vec<LaneRows>>)>);

impl<'t> Fetch<'t> {
    /// The list to add to. Asking for it waits until other threads' fetches are over.
    pub(super) fn wanted(&mut self, link: &'t DeviceLink) -> &mut Vec<LaneRows> {
        &mut self
            .0
            .get_or_insert_with(|| {
                let mut wanted = link.fetching.lock().unwrap_or_else(PoisonError::into_inner);
                wanted.clear();
                (link, wanted)
            })
            .1
    }

    /// Makes the round trip, if any row is missing, and returns how many bytes came. `table_of` must give the tables
    /// that were added.
    pub(super) fn try_finish(self, table_of: &dyn Fn(TableId) -> &'t Table) -> Result<u64, String> {
        let Some((link, mut wanted)) = self.0.filter(|(_, wanted)| !wanted.is_empty()) else { return Ok(0) };
        merge(&mut wanted);
        let (mut outcome, mut bytes) = (Ok(()), 0);
        let served = link.device.download(&wanted, &mut |LaneRows { lane, rows }, words| {
            bytes += size_of_val(words) as u64;
            // SAFETY: this holds the link's lock.
            let stored = unsafe { table_of(lane.table).store_delivered(link, lane, rows, words) };
            outcome = std::mem::replace(&mut outcome, Ok(())).and(stored);
        });
        link.downloaded_bytes.fetch_add(bytes, Relaxed);
        let cause = served.and(outcome).err();
        match wanted.iter().find(|wanted| table_of(wanted.lane.table).lacks(wanted)) {
            None => Ok(bytes),
            Some(LaneRows { lane, .. }) => Err(format!(
                "the newest `{}` is on the GPU, and cannot be fetched: {}",
                table_of(lane.table).name_of(lane.component),
                cause.as_deref().unwrap_or("the device left out some rows")
            )),
        }
    }

    /// # Panics
    /// If the device cannot serve it.
    pub(super) fn finish(self, table_of: &dyn Fn(TableId) -> &'t Table) -> u64 {
        self.try_finish(table_of).unwrap_or_else(|message| panic!("{message}"))
    }
}

/// Sorts the rows by lane, and joins those that touch.
fn merge(wanted: &mut Vec<LaneRows>) {
    wanted.sort_unstable_by_key(|LaneRows { lane, rows }| (lane.table.index(), lane.component, lane.field, rows.start));
    wanted.dedup_by(|next, run| {
        let joins = next.lane == run.lane && next.rows.start <= run.rows.end;
        run.rows.end = if joins { run.rows.end.max(next.rows.end) } else { run.rows.end };
        joins
    });
}

/// A fetch whose rows are delivered later.
pub struct FetchPlan {
    wanted: Vec<LaneRows>,
    link: Option<Arc<DeviceLink>>,
    /// The link's count of writes when the plan was made.
    writes: u64,
}

impl FetchPlan {
    pub fn wanted(&self) -> &[LaneRows] {
        &self.wanted
    }
}

impl Tables {
    /// # Panics
    /// If they have a device already.
    pub fn attach_device(&mut self, device: Arc<dyn Device>) {
        assert!(self.residents.link.is_none(), "a world has one device");
        let (fetching, staging, writes, downloaded_bytes) = Default::default();
        self.residents.link = Some(Arc::new(DeviceLink { device, fetching, staging, writes, downloaded_bytes }));
    }

    /// Lets the device hold those lanes of a component that have scalars, in every table. Returns whether that is news.
    ///
    /// # Safety
    /// `kind` must be the component's, and `plain` of its type.
    pub unsafe fn make_resident(&mut self, component: ComponentId, kind: &ColumnType, plain: Option<&Plain>) -> bool {
        assert!(self.residents.link.is_some(), "the world has no device");
        assert!(!kind.sparse && kind.drop.is_none());
        let known = self.residents.components.iter().position(|(id, _)| *id == component).unwrap_or_else(|| {
            self.residents.components.push((component, vec![None; kind.fields.len()]));
            self.residents.components.len() - 1
        });
        let mut is_news = false;
        for (format, field) in self.residents.components[known].1.iter_mut().zip(kind.fields) {
            if format.is_none() {
                *format = RowFormat::new(field, plain).map(Arc::new);
                is_news |= format.is_some();
            }
        }
        if is_news {
            self.ids().zip(&mut self.tables).for_each(|(id, table)| self.residents.admit(id, table));
            // Queries must learn that they have to fetch.
            self.epoch.raise(None);
        }
        is_news
    }

    pub fn is_resident(&self, component: ComponentId) -> bool {
        self.residents.components.iter().any(|(id, formats)| *id == component && formats.iter().any(Option::is_some))
    }

    /// That of one lane of a component, in any table. `None` unless the device may hold it.
    pub fn row_format(&self, component: ComponentId, field: usize) -> Option<&RowFormat> {
        self.residents.components.iter().find(|(id, _)| *id == component)?.1[field].as_deref()
    }

    pub fn has_device(&self) -> bool {
        self.residents.link.is_some()
    }

    pub fn downloaded_bytes(&self) -> u64 {
        self.residents.link.as_ref().map_or(0, |link| link.downloaded_bytes.load(Relaxed))
    }

    /// Fetches what `add` asks for of these tables in one round trip, and returns how many bytes that was.
    pub fn try_fetch<'t>(&'t self, add: impl FnOnce(&mut Fetch<'t>)) -> Result<u64, String> {
        let mut fetch = Fetch::default();
        add(&mut fetch);
        fetch.try_finish(&|id| &self[id])
    }

    /// # Panics
    /// If the device cannot serve it.
    pub fn fetch<'t>(&'t self, add: impl FnOnce(&mut Fetch<'t>)) -> u64 {
        self.try_fetch(add).unwrap_or_else(|message| panic!("{message}"))
    }

    /// Fetches what goes along when all the rows of `source` move to `target`.
    ///
    /// # Panics
    /// If the device cannot serve it.
    #[inline]
    pub fn fetch_for_move(&self, source: TableId, target: TableId) {
        if self[source].is_resident() {
            self.fetch(|fetch| fetch.add_columns(&self[source], |component| self[target].has(component)));
        }
    }

    /// Lists what `add` asks for, and leaves the round trip to the caller.
    pub fn plan_fetch<'t>(&'t self, add: impl FnOnce(&mut Fetch<'t>)) -> FetchPlan {
        let mut fetch = Fetch::default();
        add(&mut fetch);
        let mut wanted = fetch.0.map_or_else(Vec::new, |(_, wanted)| wanted.clone());
        merge(&mut wanted);
        let link = self.residents.link.clone();
        FetchPlan { wanted, writes: link.as_ref().map_or(0, |link| link.writes.load(Relaxed)), link }
    }

    /// Stores rows that were copied when `plan` was made, unless the device has written their lane since. Returns
    /// whether it did.
    pub fn deliver(&self, plan: &FetchPlan, LaneRows { lane, rows }: LaneRows, words: &[u32]) -> Result<bool, String> {
        let links = self.residents.link.as_ref().zip(plan.link.as_ref());
        let (link, _) = links.filter(|(own, its)| Arc::ptr_eq(own, its)).ok_or("the fetch is of another world")?;
        link.downloaded_bytes.fetch_add(size_of_val(words) as u64, Relaxed);
        let _turn = link.fetching.lock().unwrap_or_else(PoisonError::into_inner);
        if self[lane.table].last_device_write(lane) > plan.writes {
            return Ok(false);
        }
        // SAFETY: this holds the link's lock.
        unsafe { self[lane.table].store_delivered(link, lane, rows, words) }.map(|()| true)
    }
}
