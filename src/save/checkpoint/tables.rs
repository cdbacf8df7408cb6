//! The tables, in the order that queries visit them: each with its components, its ids, and then column by column.
//!
//! A sparse component is listed only if some row has it, after the others and a mark. Its column starts with those rows.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stream::{Input, Output};
use super::types::CheckpointTypes;
use super::{FORMAT, Result, ids, unnamed};
use crate::save::defined::SavedFields;
use crate::save::types::Registration;
use crate::storage::{ComponentId, Entity, HashMap, TableId, Tick};
use crate::world::{Component, ComponentType, IndexHooks, TableBuilder, TablesBuilder, World};

const MAX_TABLES: usize = 1 << 20;

/// In a list of components, those after this are sparse.
const SPARSE_MARK: &str = "stoa::sparse";

/// What a checkpoint needs to know of a component's type.
#[derive(Clone, Copy)]
pub struct ColumnCodec {
    pub ty: ComponentType,
    pub index: Option<IndexHooks>,
    /// `None` if it is transient, and so has no values here.
    values: Option<(WriteColumn, ReadColumn)>,
}

type WriteColumn = fn(&World, TableId, ComponentType, &mut Output) -> Result;

/// If the component is a relation, it adds the target of each row to the list.
type ReadColumn = fn(&mut TableBuilder<'_>, ComponentType, &mut Input<'_, '_>, &mut Vec<(Entity, bool)>) -> Result;

/// For each source of one relation, its target and whether it cascades.
pub type Targets = HashMap<Entity, (Entity, bool)>;

impl ColumnCodec {
    pub fn of<T: Component + Serialize + DeserializeOwned>() -> Self {
        let write: WriteColumn =
            |world, table, _, output| world.try_for_each_in(table, |value: &T| output.value(value));
        let read: ReadColumn = |table, _, input, targets| {
            table.fill(|| {
                let value: T = input.value()?;
                targets.extend(T::HOOKS.index.and_then(|index| (index.target)(&value as &dyn Any)));
                Ok(value)
            })
        };
        Self { values: T::SNAPSHOT_INFO.fresh.is_none().then_some((write, read)), ..Self::without_values::<T>() }
    }

    pub fn without_values<T: Component>() -> Self {
        Self { ty: ComponentType::of::<T>(), index: T::HOOKS.index, values: None }
    }

    pub fn of_defined(ty: ComponentType) -> Self {
        let write: WriteColumn = |world, table, ty, output| {
            let mut values =
                world.tables()[table].entities().iter().filter_map(|&entity| world.reflect(entity, ty).ok());
            values.try_for_each(|value| output.value(&SavedFields::of(value)))
        };
        let read: ReadColumn =
            |table, ty, input, _| table.fill_defined(ty, || input.value().map(SavedFields::into_value));
        Self { ty, index: None, values: Some((write, read)) }
    }
}

/// About as many bytes as plain data takes, so that the file need not be moved as it grows.
pub fn expected_len(world: &World) -> usize {
    world.simulation_tables().map(|table| table.len() * table.row_bytes() * 5 / 4).sum()
}

/// The named components that the world knows, by id.
pub fn named<'t>(world: &World, types: &'t CheckpointTypes) -> HashMap<ComponentId, &'t Registration<ColumnCodec>> {
    types
        .components
        .entries
        .iter()
        .filter_map(|entry| Some((world.components().find(entry.methods.ty)?, entry)))
        .collect()
}

pub fn unnamed_component(world: &World, component: ComponentId) -> crate::save::binary::CodecError {
    let info = &world.components()[component];
    unnamed(info.column.name, "the component", if info.methods.is_transient() { "transient" } else { "component" })
}

pub fn write(world: &World, types: &CheckpointTypes, output: &mut Output) -> Result {
    let named = named(world, types);
    FORMAT.check_count(world.placed_simulation_tables().count(), MAX_TABLES, "tables")?;
    #[cfg(feature = "kernels")]
    world.fetch_simulation();
    output.list(world.placed_simulation_tables(), |output, id| {
        let table = &world.tables()[id];
        let entry = |component| {
            named.get(&component).map(|&entry| (component, entry)).ok_or_else(|| unnamed_component(world, component))
        };
        let mut columns = table.occupied_columns().map(|column| entry(column.component)).collect::<Result<Vec<_>>>()?;
        columns.sort_unstable_by_key(|&(component, entry)| (!table.has(component), entry.name));
        let mut names = Vec::from_iter(columns.iter().map(|(_, entry)| entry.name));
        if names.len() > table.columns().len() {
            names.insert(table.columns().len(), SPARSE_MARK);
        }
        output.count(names.len());
        names.into_iter().for_each(|name| output.string(name));
        ids::write(table.entities(), output);

        for (component, Registration { name, methods, .. }) in columns.into_iter().filter(|_| !table.is_empty()) {
            if let Some(column) = table.find_sparse(component) {
                write_rows(table.rows_with(column, 0..table.len()), output);
            }
            output.value(&methods.values.is_some())?;
            if let Some((write, _)) = methods.values {
                write(world, id, methods.ty, output).map_err(|error| format!("`{name}`: {error}"))?;
            }
            let is_tracked = world.components()[component].column.tracked;
            write_ticks(is_tracked.then(|| world.ticks_in(id, component)).into_iter().flatten(), output);
        }
        Ok(())
    })
}

/// Returns the targets of each relation.
pub fn read(
    builder: &mut TablesBuilder<'_>,
    types: &CheckpointTypes,
    input: &mut Input<'_, '_>,
) -> Result<HashMap<ComponentId, Targets>> {
    let (count, mut relations) = (input.count("tables")?, HashMap::<_, Targets>::default());
    FORMAT.check_count(count, MAX_TABLES, "tables")?;
    for _ in 0..count {
        let mut names = input.list("components", |input| input.string())?;
        let mark = names.iter().position(|&name| name == SPARSE_MARK);
        let first_sparse = mark.inspect(|&mark| _ = names.remove(mark)).unwrap_or(names.len());
        let entries = names.into_iter().map(|name| types.components.get(name)).collect::<Result<Vec<_>>>()?;
        let set = Vec::from_iter(entries.iter().map(|entry| builder.register(entry.methods.ty)));
        let entities = ids::read(input)?;
        let has_index = entries.iter().any(|entry| entry.methods.index.is_some());
        let sources = if has_index { entities.clone() } else { Vec::new() };
        builder.add(set[..first_sparse].to_vec(), entities, |table| {
            for (position, (Registration { name, methods, .. }, &component)) in entries.iter().zip(&set).enumerate() {
                let sparse_rows = (position >= first_sparse).then(|| read_rows(input)).transpose()?;
                if let Some(rows) = &sparse_rows {
                    table.add_sparse(component, rows.clone())?;
                }
                let mut targets = Vec::new();
                match (input.value()?, methods.values) {
                    (true, Some((_, read))) => {
                        read(table, methods.ty, input, &mut targets).map_err(|error| format!("`{name}`: {error}"))?
                    }
                    (false, None) => {}
                    _ => {
                        return Err(
                            format!("`{name}` is transient in only one of the checkpoint and the program").into()
                        );
                    }
                }
                if !targets.is_empty() {
                    let rows = sparse_rows.unwrap_or_else(|| Vec::from_iter(0..sources.len()));
                    relations
                        .entry(component)
                        .or_default()
                        .extend(rows.into_iter().map(|row| sources[row]).zip(targets));
                }
                read_ticks(table, component, input)?;
            }
            Result::<()>::Ok(())
        })?;
    }
    Ok(relations)
}

/// As how many rows are passed over before each.
fn write_rows(rows: impl Iterator<Item = usize> + Clone, output: &mut Output) {
    output.count(rows.clone().count());
    let mut next = 0;
    rows.for_each(|row| output.count(row - std::mem::replace(&mut next, row + 1)));
}

/// They rise, but may be past the table's end.
fn read_rows(input: &mut Input<'_, '_>) -> Result<Vec<usize>> {
    let mut next = 0_usize;
    input.list("rows", |input| {
        let passed = usize::try_from(input.number()?).ok();
        let after = passed.and_then(|passed| next.checked_add(passed)?.checked_add(1));
        next = after.ok_or_else(|| String::from("the number of a row is too large"))?;
        Ok(next - 1)
    })
}

/// As runs of rows that have the same two, and then a 0.
fn write_ticks(ticks: impl Iterator<Item = [Tick; 2]>, output: &mut Output) {
    let mut ticks = ticks.peekable();
    while let Some(first) = ticks.next() {
        output.count(1 + std::iter::from_fn(|| ticks.next_if_eq(&first)).count());
        first.iter().for_each(|tick| output.number(tick.0));
    }
    output.count(0);
}

/// Rows that have none, because the component was not tracked then, count as added when the world began.
fn read_ticks(table: &mut TableBuilder<'_>, component: ComponentId, input: &mut Input<'_, '_>) -> Result {
    const FIRST: Tick = Tick(1);
    let mut row = 0;
    while let len @ 1.. = input.number()? {
        let ticks = [input.tick()?, input.tick()?];
        if len > (table.len() - row) as u64 || ticks.contains(&Tick::NEVER) {
            return Err(String::from("the change ticks do not fit their rows").into());
        }
        table.set_ticks(component, row..row + len as usize, ticks);
        row += len as usize;
    }
    table.set_ticks(component, row..table.len(), [FIRST; 2]);
    Ok(())
}
