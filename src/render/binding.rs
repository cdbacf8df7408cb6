//! A bound field, with its types erased.

use std::ops::Range;
use std::sync::Arc;

use super::attribute::{Attribute, Format};
use super::upload::Uploader;
use crate::storage::{BLOCK_ROWS, TableId, Version};
use crate::world::{Component, FieldRef, World};

#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub format: Format,
    pub source: Arc<dyn Source>,
}

impl Binding {
    pub fn new<T: Component, V: Attribute>(name: &str, field: FieldRef<T, V>) -> Self {
        Self { name: name.to_owned(), format: V::FORMAT, source: Arc::new(field) }
    }
}

/// Where one table's rows are in a field's buffer, and how old they are.
pub struct Destination<'a> {
    pub buffer: &'a wgpu::Buffer,
    pub first_instance: usize,
    pub uploaded: Version,
}

pub trait Source: Send + Sync {
    fn is_in(&self, world: &World, table: TableId) -> bool;

    /// Uploads the blocks that are newer than the destination's.
    fn upload(&self, world: &World, table: TableId, to: Destination<'_>, uploader: &mut Uploader<'_>);
}

impl<T: Component, V: Attribute> Source for FieldRef<T, V> {
    fn is_in(&self, world: &World, table: TableId) -> bool {
        self.in_table(world, table).is_some()
    }

    fn upload(&self, world: &World, table: TableId, to: Destination<'_>, uploader: &mut Uploader<'_>) {
        let Some(column) = self.in_table(world, table) else { return };
        let lane = column.as_slice().and_then(V::unconverted);
        for rows in runs_of_blocks(world.tables[table].len(), |row| column.version(row) > to.uploaded) {
            let first = to.first_instance + rows.start;
            match lane {
                Some(lane) => uploader.copy(to.buffer, first, &lane[rows]),
                None => uploader.pack(to.buffer, first..first + rows.len(), column.values(rows).map(V::OnGpu::from)),
            }
        }
    }
}

/// The rows of each run of neighbouring blocks that `wanted` picks by their first row.
fn runs_of_blocks(len: usize, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut blocks = (0..len).step_by(BLOCK_ROWS);
    std::iter::from_fn(move || {
        let start = blocks.find(|&row| wanted(row))?;
        Some(start..blocks.find(|&row| !wanted(row)).unwrap_or(len))
    })
}
