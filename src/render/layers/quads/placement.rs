//! Where each of a layer's tables lies in its buffers.
//!
//! The tables lie in order, each with some slack after it that is drawn as empty instances. So a
//! spawn or a despawn shifts no other table, until one outgrows its region or uses too little of it.

use crate::storage::TableId;

pub struct Region {
    pub table: TableId,
    pub start: usize,
    pub size: usize,
    /// The rows that the GPU holds here, or `None` if it holds nothing of use.
    pub uploaded_len: Option<usize>,
}

#[derive(Default)]
pub struct Placement {
    pub regions: Vec<Region>,
}

impl Placement {
    pub fn add(&mut self, table: TableId) {
        self.regions.push(Region { table, start: self.end(), size: 0, uploaded_len: None });
    }

    /// The instances that the buffers must have room for.
    pub fn end(&self) -> usize {
        self.regions.last().map_or(0, |region| region.start + region.size)
    }

    /// The instances that must be drawn.
    pub fn drawn(&self) -> std::ops::Range<usize> {
        let mut in_use = self
            .regions
            .iter()
            .filter_map(|region| Some(region.start..region.start + region.uploaded_len?))
            .filter(|rows| !rows.is_empty());
        in_use.next().map_or(0..0, |first| first.start..in_use.next_back().unwrap_or(first).end)
    }

    /// Lays the regions out afresh, from the first that no longer suits its table.
    pub fn fit(&mut self, len_of: impl Fn(TableId) -> usize) {
        // Part of the slack is shared out evenly, so that a small table seldom shifts a large one.
        let total: usize = self.regions.iter().map(|region| len_of(region.table)).sum();
        let even_share = 16 + total / 32 / self.regions.len().max(1);
        let wanted = |region: &Region| len_of(region.table) + len_of(region.table) / 16 + even_share;

        let unsuited = |region: &Region| {
            region.size == 0 || region.size < len_of(region.table) || region.size > wanted(region) * 3 / 2
        };
        let Some(first) = self.regions.iter().position(unsuited) else { return };
        let mut start = self.regions[first].start;
        for region in &mut self.regions[first..] {
            *region = Region { table: region.table, start, size: wanted(region), uploaded_len: None };
            start += region.size;
        }
    }

    pub fn forget_uploads(&mut self) {
        self.regions.iter_mut().for_each(|region| region.uploaded_len = None);
    }
}
