use std::fmt;

use super::World;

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

/// A type name without its module paths. A closure keeps the name of the function that it is in.
///
/// ```
/// assert_eq!(stoa::short_name("game::Wrap<alloc::string::String>"), "Wrap<String>");
/// ```
pub fn short_name(name: &str) -> String {
    let paths = name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ' ', '&', ';']);
    let shorten = |path: &'_ str| {
        let named = path.find("::{{").unwrap_or(path.len());
        let start = if path.starts_with("::") { 0 } else { path[..named].rfind("::").map_or(0, |colons| colons + 2) };
        path[start..].to_owned()
    };
    paths.map(shorten).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_lose_their_paths() {
        assert_eq!(super::short_name("a::b::Wrap<(c::D, &e::F)>"), "Wrap<(D, &F)>");
        assert_eq!(super::short_name("game::setup::{{closure}}"), "setup::{{closure}}");
        assert_eq!(super::short_name("game::every<u8>::{{closure}}"), "every<u8>::{{closure}}");
    }
}
