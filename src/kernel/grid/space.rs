//! The uniform that `space.wgsl` reads.

use std::any::Any;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::space::{Coordinates, GridLayout, Real};

/// A space that has been divided into cells for so many entries.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct GridSpace {
    min: [f32; 4],
    period: [f32; 4],
    cells_per_unit: [f32; 4],
    last_cell: [f32; 4],
    search_start: [f32; 4],
    search_end: [f32; 4],
    counts: [u32; 3],
    cells: u32,
    entries: u32,
    is_periodic: u32,
    rounding: f32,
    slack: f32,
}

/// The rows of one dispatch, as a grid sees them.
#[derive(Clone, Copy, Default)]
pub struct Visit {
    /// That of the first row's entry.
    pub first_index: u32,
    pub rows: u32,
    /// Whether there is an invocation for each entry of the grid, which takes that row if it is one of these.
    pub is_in_cell_order: bool,
}

impl Visit {
    /// Rows that are not in the grid are given indices from here up. No entry has one, since no buffer holds so many.
    pub const OUTSIDERS: u32 = 1 << 31;
}

impl GridSpace {
    /// `layout` is the `GridLayout` of a `Vec2` or a `Vec3`.
    pub fn new(layout: &dyn Any, entries: usize) -> Self {
        match layout.downcast_ref() {
            Some(layout) => Self::of::<Vec2>(layout, entries),
            None => Self::of::<Vec3>(layout.downcast_ref().expect("a position has two axes or three"), entries),
        }
    }

    fn of<V: Coordinates<Scalar = f32>>(layout: &GridLayout<V>, entries: usize) -> Self {
        let layout = layout.fitted(entries);
        let padded = |vector: V| std::array::from_fn(|axis| if axis < V::AXES { vector[axis] } else { 0.0 });
        Self {
            min: padded(layout.min),
            period: padded(layout.period),
            cells_per_unit: padded(layout.cells_per_unit),
            last_cell: padded(layout.last_cell),
            search_start: padded(layout.search_start),
            search_end: padded(layout.search_end),
            counts: layout.counts,
            cells: layout.cells(),
            entries: entries.try_into().unwrap_or(u32::MAX),
            is_periodic: layout.is_periodic.into(),
            rounding: f32::ROUNDING,
            slack: layout.padded(0.0),
        }
    }

    pub fn entries(&self) -> u32 {
        self.entries
    }

    pub(super) fn cells(&self) -> u32 {
        self.cells
    }

    pub fn uniform(&self, Visit { first_index, rows, is_in_cell_order }: Visit) -> [u32; 36] {
        let mut words = [0; 36];
        let (space, visit) = words.split_at_mut(size_of::<Self>() / 4);
        space.copy_from_slice(bytemuck::cast_ref::<Self, [u32; 32]>(self));
        visit.copy_from_slice(&[first_index, rows, is_in_cell_order.into(), 0]);
        words
    }
}
