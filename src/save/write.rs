//! A world as a document.

use serde::ser::{Error as _, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::references::{Numbering, SAVING, within};
use super::types::{ComponentType, Entry, Named, Singleton};
use super::{FORMAT, SavedGame, SavedTypes, binary, text};
use crate::app::Time;
use crate::file::FileError;
use crate::storage::{Entity, HashMap, Table};
use crate::world::World;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Binary,
    Text,
}

#[derive(Serialize)]
struct Document<'w> {
    version: u32,
    tick: u64,
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    states: Pairs<Single<'w>>,
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    resources: Pairs<Single<'w>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    absent: Vec<&'static str>,
    entities: Entities<'w>,
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    order: Pairs<Vec<i64>>,
}

pub fn document(world: &World, style: Style) -> Result<Vec<u8>, FileError> {
    let types = SavedTypes::of(world);
    let tables = world.simulation_tables().map(|table| SavedTable::new(world, &types, table));
    let entities = Entities { world, style, tables: tables.collect::<Result<_, _>>()? };
    FORMAT.check_count(entities.iter().count(), SavedGame::MAX_ENTITIES, "entities")?;
    let numbering = Numbering::new(entities.iter().map(|(entity, _)| entity));

    let is_absent =
        |resource: &&Entry<Singleton<_>>| resource.methods.remove.is_some() && (resource.methods.get)(world).is_none();
    let orders = types.components.entries.iter().map(|kind| (kind.name, entities.order_of(kind, &numbering)));
    let document = Document {
        version: FORMAT.version,
        tick: world.get_resource::<Time>().map_or(0, |time| time.fixed().steps()),
        states: present(world, &types.states),
        resources: present(world, &types.resources),
        absent: types.resources.entries.iter().filter(is_absent).map(|resource| resource.name).collect(),
        order: Pairs(orders.filter(|(_, order)| !order.is_empty()).collect()),
        entities,
    };
    let encode = || match style {
        Style::Binary => binary::encode(&document),
        Style::Text => text::encode(&document),
    };
    #[cfg(feature = "assets")]
    let encode = || super::handles::with_assets_of(world, encode);
    within(&SAVING, Some(numbering), encode)
}

fn present<'w, L: ?Sized>(world: &'w World, types: &Named<Singleton<L>>) -> Pairs<Single<'w>> {
    let single = |entry: &Entry<Singleton<L>>| Some((entry.name, Single(entry.name, (entry.methods.get)(world)?)));
    Pairs(types.entries.iter().filter_map(single).collect())
}

/// A map that keeps its order.
struct Pairs<T>(Vec<(&'static str, T)>);

impl<T> Pairs<T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for Pairs<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A resource or a state, with its name.
struct Single<'w>(&'static str, Box<dyn erased_serde::Serialize + 'w>);

impl Serialize for Single<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.1.serialize(serializer).map_err(|error| S::Error::custom(format_args!("`{}`: {error}", self.0)))
    }
}

type Kind = Entry<ComponentType>;

struct SavedTable<'w> {
    entities: &'w [Entity],
    /// In the order of registration, since that of the columns differs from run to run.
    kinds: Vec<&'w Kind>,
}

impl<'w> SavedTable<'w> {
    fn new(world: &World, types: &'w SavedTypes, table: &'w Table) -> Result<Self, FileError> {
        let skipped = Vec::from_iter(types.skipped.iter().filter_map(|find| find(world)));
        let kinds = types.components.entries.iter().filter_map(|kind| Some(((kind.methods.find)(world)?, kind)));
        let (saved, kinds): (Vec<_>, _) = kinds.filter(|(id, _)| table.has(*id) && !skipped.contains(id)).unzip();

        let others = table.components().filter(|id| !saved.contains(id) && !skipped.contains(id));
        let lost = others.map(|id| &world.components()[id]).filter(|info| !info.methods.is_transient());
        match lost.map(|info| info.column.name).min() {
            None => Ok(Self { entities: table.entities(), kinds }),
            Some(name) => Err(FileError::invalid(format!(
                "cannot save `{name}` of entity {}: give it a name with `SavedTypes::component`, or leave it out with \
                 `SavedTypes::skip`",
                table.entities()[0]
            ))),
        }
    }
}

struct Entities<'w> {
    world: &'w World,
    style: Style,
    tables: Vec<SavedTable<'w>>,
}

impl Entities<'_> {
    fn iter(&self) -> impl Iterator<Item = (Entity, &[&Kind])> {
        self.tables.iter().flat_map(|table| table.entities.iter().map(|&entity| (entity, &table.kinds[..])))
    }

    /// The groups of siblings, or of entities with one key, that are not in the order of their numbers.
    fn order_of(&self, kind: &Kind, numbering: &Numbering) -> Vec<i64> {
        let Some(index) = kind.methods.index else { return Vec::new() };
        let tables = self.tables.iter().filter(|table| table.kinds.iter().any(|other| other.name == kind.name));
        let members = || tables.clone().flat_map(|table| table.entities.iter().copied());
        // Cosmetic members have no number.
        let later = |member| index.later_members(self.world, member).filter(|member| !member.is_cosmetic());
        let followers: HashMap<_, _> = members().filter_map(|member| Some((later(member).next()?, ()))).collect();

        let mut order = Vec::new();
        for first in members().filter(|member| !followers.contains_key(member)) {
            let start = order.len();
            order.extend([first].into_iter().chain(later(first)).filter_map(|member| numbering.get(member)));
            if order[start..].is_sorted() {
                order.truncate(start);
            }
        }
        order
    }
}

impl Serialize for Entities<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map((0_u32..).zip(self.iter().map(|(entity, kinds)| Row { of: self, entity, kinds })))
    }
}

struct Row<'a> {
    of: &'a Entities<'a>,
    entity: Entity,
    kinds: &'a [&'a Kind],
}

impl Serialize for Row<'_> {
    /// As a struct, its names take no room in a binary file. But RON has rules for the names of fields.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cells = self.kinds.iter().map(|kind| Cell { row: self, kind });
        if self.of.style == Style::Binary {
            let mut record = serializer.serialize_struct("Entity", cells.len())?;
            cells.try_for_each(|cell| record.serialize_field(cell.kind.name, &cell)).and_then(|()| record.end())
        } else {
            let mut map = serializer.serialize_map(Some(cells.len()))?;
            cells.try_for_each(|cell| map.serialize_entry(cell.kind.name, &cell)).and_then(|()| map.end())
        }
    }
}

struct Cell<'a> {
    row: &'a Row<'a>,
    kind: &'a Kind,
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Row { of, entity, .. }, Kind { name, methods, .. }) = (self.row, self.kind);
        let (mut serializer, mut outcome) = (Some(serializer), None);
        (methods.show)(of.world, entity, &mut |value| outcome = serializer.take().map(|to| value.serialize(to)));
        let outcome = outcome.expect("the entity's table has the component");
        outcome.map_err(|error| S::Error::custom(format_args!("`{name}` of entity {entity}: {error}")))
    }
}
