//! A kernel's `Neighbors` parameters: what each copies into its grid, and which rows a dispatch then visits.

use std::any::TypeId;

use super::kernel::{LanePlace, make_resident, refuse_row_filter};
use crate::kernel::device::{Chunk, GROUP_ROWS, LaneKey, Recorder, Store, Unavailable};
use crate::kernel::grid::{EntryFormat, EntryScalar, Grid, GridSpace, Visit};
use crate::kernel::language::{Searched, Shape};
use crate::storage::{Entity, TableId};
use crate::world::World;

/// One parameter.
pub struct Search {
    pub format: EntryFormat,
    /// All that its entries are copied from.
    pub lanes: Vec<LaneKey>,
}

impl Search {
    /// Makes its components resident. `read` numbers the scalars of the payload that the kernel reads.
    pub fn new(searched: &Searched, read: &[usize], world: &mut World) -> Result<Self, String> {
        refuse_row_filter(searched.row_filter)?;
        if read.len() > EntryFormat::MAX_PAYLOAD_SCALARS {
            let (most, count) = (EntryFormat::MAX_PAYLOAD_SCALARS, read.len());
            return Err(format!("a kernel can read {most} numbers of a neighbour, and this one reads {count}"));
        }
        let members = members(&searched.payload, world);
        let all = members.iter().flat_map(|&member| member.scalars().into_iter().map(move |bytes| (member, bytes)));
        let all = Vec::from_iter(all);

        let mut scalar = |(member, (offset, size)): (&Shape, (usize, usize))| {
            if size > 4 {
                return Err("a kernel cannot use a `usize` in a component: make it a `u32`".to_owned());
            } else if member.id() == TypeId::of::<Entity>() {
                return Ok(EntryScalar { lane: LaneKey::Entities, offset, size });
            }
            let (lane, offset) = LanePlace::in_lanes(make_resident(member, world)?, offset, size, world)?;
            Ok(EntryScalar { lane, offset, size })
        };
        let axes = (0..searched.position.words()).map(|axis| (members[0], (searched.position_offset + 4 * axis, 4)));
        let position = axes.map(&mut scalar).collect::<Result<_, _>>()?;
        let payload = read.iter().map(|&number| Ok((number, scalar(all[number])?))).collect::<Result<_, String>>()?;

        let format = EntryFormat { position, payload };
        let mut lanes = Vec::from_iter(format.scalars().map(|scalar| scalar.lane));
        lanes.dedup();
        Ok(Self { format, lanes })
    }
}

/// The components of a payload, and any `Entity`. The first has the position.
fn members<'a>(payload: &'a Shape, world: &World) -> Vec<&'a Shape> {
    if payload.id() == TypeId::of::<Entity>() || world.components().id_of(payload.id()).is_some() {
        return vec![payload];
    }
    payload.members().iter().flat_map(|(_, member)| members(member, world)).collect()
}

/// The grid of one parameter, and the tables that it was last built from.
pub struct SearchGrid {
    pub grid: Grid,
    pub space: GridSpace,
    /// Each with the index of its first row.
    first_indices: Vec<(TableId, u32)>,
    chunks: Vec<Chunk>,
}

impl SearchGrid {
    pub fn new(recorder: &mut Recorder, search: &Search) -> Result<Self, Unavailable> {
        let (space, first_indices, chunks) = Default::default();
        Ok(Self { grid: Grid::new(recorder, search.format.clone())?, space, first_indices, chunks })
    }

    /// The tables must have been mirrored, and the space fitted to their rows.
    pub fn build(
        &mut self,
        recorder: &mut Recorder,
        store: &Store,
        space: GridSpace,
        tables: impl Iterator<Item = TableId>,
    ) -> Result<(), Unavailable> {
        self.space = space;
        self.first_indices.clear();
        let mut index = 0;
        for table in tables {
            self.first_indices.push((table, index as u32));
            self.chunks.extend(store.chunks(table).cloned());
            index += store.len(table);
        }
        let built = self.grid.build(recorder, &space, &self.chunks);
        self.chunks.clear();
        built
    }

    /// How a dispatch over `chunk` of `table` uses this grid.
    ///
    /// If it `may_lead`, the rows go in this grid's order, so that threads which run together read the same cells. That
    /// takes a thread for each entry, and so pays only if most of those are the chunk's.
    pub fn visit(&self, table: TableId, chunk: &Chunk, may_lead: bool, limits: &wgpu::Limits) -> Visit {
        let (rows, entries) = (chunk.rows.len() as u32, self.space.entries());
        let Some(&(_, first)) = self.first_indices.iter().find(|&&(known, _)| known == table) else {
            return Visit { first_index: Visit::OUTSIDERS, rows, is_in_cell_order: false };
        };
        let fits = entries.div_ceil(GROUP_ROWS) <= limits.max_compute_workgroups_per_dimension;
        let is_in_cell_order = may_lead && fits && rows > entries / 2;
        Visit { first_index: first + chunk.rows.start as u32, rows, is_in_cell_order }
    }
}
