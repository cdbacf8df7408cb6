//! Where each of a layer's tables lies in its buffers.
//!
//! The tables lie in order, each with some slack after it that is drawn as empty instances. So a
//! spawn or a despawn shifts no other table, until one outgrows its room or uses too little of it.

use crate::storage::TableId;

pub struct Room {
    pub table: TableId,
    pub start: usize,
    pub size: usize,
    /// The rows that the GPU holds here, or `None` if it holds nothing of use.
    pub uploaded_len: Option<usize>,
}

#[derive(Default)]
pub struct Placement {
    pub rooms: Vec<Room>,
}

impl Placement {
    pub fn add(&mut self, table: TableId) {
        self.rooms.push(Room { table, start: self.end(), size: 0, uploaded_len: None });
    }

    /// The instances that the buffers must have room for.
    pub fn end(&self) -> usize {
        self.rooms.last().map_or(0, |room| room.start + room.size)
    }

    /// The instances that must be drawn.
    pub fn drawn(&self) -> std::ops::Range<usize> {
        let mut in_use = self
            .rooms
            .iter()
            .filter_map(|room| Some(room.start..room.start + room.uploaded_len?))
            .filter(|rows| !rows.is_empty());
        in_use.next().map_or(0..0, |first| first.start..in_use.next_back().unwrap_or(first).end)
    }

    /// Lays the rooms out afresh, from the first that no longer suits its table.
    pub fn fit(&mut self, len_of: impl Fn(TableId) -> usize) {
        // Part of the slack is shared out evenly, so that a small table seldom shifts a large one.
        let total: usize = self.rooms.iter().map(|room| len_of(room.table)).sum();
        let even_share = 16 + total / 32 / self.rooms.len().max(1);
        let wanted = |room: &Room| len_of(room.table) + len_of(room.table) / 16 + even_share;

        let unsuited =
            |room: &Room| room.size == 0 || room.size < len_of(room.table) || room.size > wanted(room) * 3 / 2;
        let Some(first) = self.rooms.iter().position(unsuited) else { return };
        let mut start = self.rooms[first].start;
        for room in &mut self.rooms[first..] {
            *room = Room { table: room.table, start, size: wanted(room), uploaded_len: None };
            start += room.size;
        }
    }

    pub fn forget_uploads(&mut self) {
        self.rooms.iter_mut().for_each(|room| room.uploaded_len = None);
    }
}
