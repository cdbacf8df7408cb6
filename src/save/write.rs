//! Writes a world as a document, binary or RON.

use std::ops::Range;

use serde::ser::{Error as _, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::references::{EntityNumbering, SAVING, with_context};
use super::types::{ComponentCodec, Registration, Registry, SingletonType};
use super::{FORMAT, SavedGame, SavedTypes, binary, read, text, with_assets_of};
use crate::app::Time;
use crate::file::FileError;
use crate::storage::{Entity, Table};
use crate::world::World;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Binary,
    Text,
}

pub struct Encoded {
    pub bytes: Vec<u8>,
    /// Whether only reading it back can tell that it loads.
    pub may_not_load: bool,
}

#[derive(Serialize)]
struct Document<'w> {
    version: u32,
    tick: u64,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    states: OrderedMap<NamedValue<'w>>,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    resources: OrderedMap<NamedValue<'w>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    absent: Vec<&'static str>,
    components: Vec<&'static str>,
    entities: SerializeEntities<'w>,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    without: OrderedMap<Vec<u32>>,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    order: OrderedMap<Vec<i64>>,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    edges: OrderedMap<NamedValue<'w>>,
}

pub fn document(world: &World, encoding: Encoding) -> Result<Vec<u8>, FileError> {
    let types = SavedTypes::of(world);
    super::edges::check_named(world, &types.edges)?;
    #[cfg(feature = "kernels")]
    world.fetch_simulation();
    let tables = world.simulation_tables().flat_map(|table| alike_rows(table).map(move |rows| (table, rows)));
    let tables = tables.map(|(table, rows)| SavedTable::new(world, &types, table, rows));
    let entities = SerializeEntities { world, encoding, tables: tables.collect::<Result<_, _>>()? };
    FORMAT.check_count(entities.iter().count(), SavedGame::MAX_ENTITIES, "entities")?;
    let numbering = EntityNumbering::new(entities.iter().map(|(entity, _)| entity));

    let is_absent = |resource: &&Registration<SingletonType<_>>| {
        resource.methods.removable.is_some() && (resource.methods.get)(world).is_none()
    };
    let kinds = &types.components.entries;
    let orders = kinds.iter().map(|kind| (kind.name, entities.order_of(kind, &numbering)));
    let without = kinds.iter().map(|kind| (kind.name, entities.without(kind)));
    let document = Document {
        version: FORMAT.version,
        tick: world.get_resource::<Time>().map_or(0, |time| time.fixed().steps()),
        states: present(world, &types.states),
        resources: present(world, &types.resources),
        absent: types.resources.entries.iter().filter(is_absent).map(|resource| resource.name).collect(),
        components: kinds.iter().filter(|kind| !types.skips(kind)).map(|kind| kind.name).collect(),
        without: OrderedMap(without.filter(|(_, numbers)| !numbers.is_empty()).collect()),
        order: OrderedMap(orders.filter(|(_, order)| !order.is_empty()).collect()),
        edges: present(world, &types.edges),
        entities,
    };
    let encode = || match encoding {
        Encoding::Binary => binary::encode(&document),
        // RON cannot read every untagged enum and flattened field that it writes.
        Encoding::Text => text::encode(&document).map(|bytes| Encoded { bytes, may_not_load: true }),
    };
    let Encoded { bytes, may_not_load } = with_context(&SAVING, Some(numbering), || with_assets_of(world, encode))?;
    if may_not_load && let Err(error) = read::contents(&bytes, world, 0) {
        let noun = if encoding == Encoding::Text { "text" } else { FORMAT.noun };
        return Err(FileError::invalid(format!("the {noun} would not load: {error}")).abridged());
    }
    Ok(bytes)
}

fn present<'w, L: ?Sized>(world: &'w World, types: &Registry<SingletonType<L>>) -> OrderedMap<NamedValue<'w>> {
    let named = |entry: &Registration<SingletonType<L>>| {
        Some((entry.name, NamedValue(entry.name, (entry.methods.get)(world)?)))
    };
    OrderedMap(types.entries.iter().filter_map(named).collect())
}

/// A map that keeps its order.
struct OrderedMap<T>(Vec<(&'static str, T)>);

impl<T> OrderedMap<T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for OrderedMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A resource, a state or the edges of one type, with its name.
struct NamedValue<'w>(&'static str, Box<dyn erased_serde::Serialize + 'w>);

impl Serialize for NamedValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.1.serialize(serializer).map_err(|error| S::Error::custom(format_args!("`{}`: {error}", self.0)))
    }
}

type RegisteredComponent = Registration<ComponentCodec>;

/// Cuts a table into runs of rows that have the same sparse components.
fn alike_rows(table: &Table) -> impl Iterator<Item = Range<usize>> {
    let (has_sparse, mut start) = (table.occupied_columns().count() > table.columns().len(), 0);
    let is_first = move |&row: &usize| !table.components_at(row).eq(table.components_at(row - 1));
    let ends = (1..if has_sparse { table.len() } else { 0 }).filter(is_first).chain([table.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end)..end)
}

/// Neighbouring rows that have the same components.
struct SavedTable<'w> {
    entities: &'w [Entity],
    /// In the order of registration, since that of the columns differs from run to run.
    kinds: Vec<&'w RegisteredComponent>,
    /// The names of the components that its own require, and that it lacks.
    without: Vec<&'static str>,
}

impl<'w> SavedTable<'w> {
    fn new(world: &World, types: &'w SavedTypes, table: &'w Table, rows: Range<usize>) -> Result<Self, FileError> {
        let (row, entities) = (rows.start, &table.entities()[rows]);
        let skipped = types.skipped_in(world);
        let kinds =
            types.components.entries.iter().filter_map(|kind| Some((world.components().find(kind.methods.ty)?, kind)));
        let mut required = Vec::from_iter(table.components_at(row));
        world.components().add_required(&mut required);
        let lacking = kinds.clone().filter(|(id, _)| required.contains(id) && !table.has_at(*id, row));
        let without = lacking.map(|(_, kind)| kind.name).collect();
        let (saved, kinds): (Vec<_>, _) =
            kinds.filter(|(id, _)| table.has_at(*id, row) && !skipped.contains(id)).unzip();

        let others = table.components_at(row).filter(|id| !saved.contains(id) && !skipped.contains(id));
        let lost = others.map(|id| &world.components()[id]).filter(|info| !info.methods.is_transient());
        match lost.map(|info| info.column.name).min() {
            None => Ok(Self { entities, kinds, without }),
            Some(name) => Err(FileError::invalid(format!(
                "cannot save `{name}` of entity {}: give it a name with `SavedTypes::component`, or leave it out with \
                 `SavedTypes::skip`",
                entities[0]
            ))),
        }
    }
}

struct SerializeEntities<'w> {
    world: &'w World,
    encoding: Encoding,
    tables: Vec<SavedTable<'w>>,
}

impl SerializeEntities<'_> {
    fn iter(&self) -> impl Iterator<Item = (Entity, &[&RegisteredComponent])> {
        self.tables.iter().flat_map(|table| table.entities.iter().map(|&entity| (entity, &table.kinds[..])))
    }

    /// The numbers of the entities that have lost this component, though another of theirs requires it.
    fn without(&self, kind: &RegisteredComponent) -> Vec<u32> {
        let (mut numbers, mut first) = (Vec::new(), 0);
        for table in &self.tables {
            let end = first + table.entities.len() as u32;
            if table.without.contains(&kind.name) {
                numbers.extend(first..end);
            }
            first = end;
        }
        numbers
    }

    /// The groups of siblings, or of entities with one key, that are not in the order of their numbers.
    fn order_of(&self, kind: &RegisteredComponent, numbering: &EntityNumbering) -> Vec<i64> {
        let Some(index) = kind.methods.index else { return Vec::new() };
        let tables = self.tables.iter().filter(|table| table.kinds.iter().any(|other| other.name == kind.name));
        let mut order = Vec::new();
        for group in index.groups(self.world, tables.flat_map(|table| table.entities.iter().copied())) {
            let start = order.len();
            order.extend(group.filter_map(|member| numbering.get(member)));
            if order[start..].is_sorted() {
                order.truncate(start);
            }
        }
        order
    }
}

impl Serialize for SerializeEntities<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map((0_u32..).zip(self.iter().map(|(entity, kinds)| SerializeEntity {
            entities: self,
            entity,
            kinds,
        })))
    }
}

struct SerializeEntity<'a> {
    entities: &'a SerializeEntities<'a>,
    entity: Entity,
    kinds: &'a [&'a RegisteredComponent],
}

impl Serialize for SerializeEntity<'_> {
    /// As a struct, its names take no room in a binary file. But RON has rules for the names of fields.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut components = self.kinds.iter().map(|kind| SerializeComponent { row: self, kind });
        if self.entities.encoding == Encoding::Binary {
            let mut record = serializer.serialize_struct("Entity", components.len())?;
            components
                .try_for_each(|component| record.serialize_field(component.kind.name, &component))
                .and_then(|()| record.end())
        } else {
            let mut map = serializer.serialize_map(Some(components.len()))?;
            components
                .try_for_each(|component| map.serialize_entry(component.kind.name, &component))
                .and_then(|()| map.end())
        }
    }
}

struct SerializeComponent<'a> {
    row: &'a SerializeEntity<'a>,
    kind: &'a RegisteredComponent,
}

impl Serialize for SerializeComponent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&SerializeEntity { entities, entity, .. }, RegisteredComponent { name, methods, .. }) =
            (self.row, self.kind);
        let (mut serializer, mut outcome) = (Some(serializer), None);
        (methods.with_value)(entities.world, entity, methods.ty, &mut |value| {
            outcome = serializer.take().map(|to| value.serialize(to))
        });
        let outcome = outcome.expect("the entity's table has the component");
        outcome.map_err(|error| S::Error::custom(format_args!("`{name}` of entity {entity}: {error}")))
    }
}
