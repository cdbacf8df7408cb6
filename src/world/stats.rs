use std::fmt;

use super::{World, short_name};

/// How full one table is, and how much it churns.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// let mut world = World::new();
/// world.spawn_batch((0..100).map(Health));
/// let table = world.table_stats().next().unwrap();
/// assert_eq!((table.len, table.bytes), (100, 1200));
/// println!("{table}");
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableStats {
    /// The type names of its components.
    pub components: Vec<&'static str>,
    /// The entities in it.
    pub len: usize,
    /// The entities that it has room for.
    pub capacity: usize,
    /// The memory of that room.
    pub bytes: usize,
    /// The entities that have left it, by despawn or for another table.
    pub removes: u64,
    /// Those of them whose row was filled by moving the last one.
    pub swap_removes: u64,
}

impl TableStats {
    /// The share of its room that is in use, from 0 to 1. A table with no room wastes none.
    pub fn utilization(&self) -> f32 {
        if self.capacity == 0 { 1.0 } else { self.len as f32 / self.capacity as f32 }
    }
}

impl fmt::Display for TableStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { len, capacity, bytes, removes, swap_removes, .. } = self;
        let names: Vec<_> = self.components.iter().map(|name| short_name(name)).collect();
        write!(f, "({}): {len} of {capacity} rows ({:.0}%), ", names.join(", "), self.utilization() * 100.0)?;
        write!(f, "{bytes} bytes, {removes} removes, {swap_removes} swap-removes")
    }
}

impl World {
    /// Describes every table, in the order that queries visit them.
    pub fn table_stats(&self) -> impl Iterator<Item = TableStats> {
        self.tables.placed_ids().iter().map(|&id| &self.tables[id]).map(|table| TableStats {
            components: table.columns().iter().map(|column| column.kind.name).collect(),
            len: table.len(),
            capacity: table.capacity(),
            bytes: table.bytes(),
            removes: table.removes,
            swap_removes: table.swap_removes,
        })
    }
}
