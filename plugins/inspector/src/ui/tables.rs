//! The tables, largest first.

use std::cmp::Reverse;

use stoa::prelude::*;
use stoa::{TableStats, short_name};
use stoa_ui::egui::Ui;

use super::rows;
use crate::values::memory;

pub fn show(ui: &mut Ui, world: &World) {
    let mut tables = Vec::from_iter(world.table_stats());
    tables.sort_by_key(|table| Reverse(table.bytes));
    let bytes = memory(tables.iter().map(|table| table.bytes).sum());
    ui.label(format!("{} entities in {} tables, {bytes}", world.len(), tables.len()));
    ui.weak(format!("{:>8} {:>8} {:>10}  components", "rows", "room", "memory"));
    rows(ui, tables.len(), f32::INFINITY, |ui, index| {
        let TableStats { components, len, capacity, bytes, .. } = &tables[index];
        ui.label(format!("{len:>8} {capacity:>8} {:>10}", memory(*bytes)));
        ui.label(Vec::from_iter(components.iter().map(|name| short_name(name))).join(", "));
    });
}
