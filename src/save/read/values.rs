//! The third pass, which makes values of the game's types.

use std::borrow::Cow;
use std::fmt;
use std::mem::replace;

use ron::value::RawValue;
use serde::de::{DeserializeSeed, Error, MapAccess};
use serde::{Deserialize, Deserializer};

use super::{EncodedDocument, EntryVisitor, MapSeed, skip};
use crate::file::FileError;
use crate::save::SavedTypes;
use crate::save::contents::{ComponentSlot, Contents, ValueInput};
use crate::save::references::{EntityNumbers, no_such_entity};
use crate::save::types::{Registry, SingletonType};
use crate::storage::Entity;

/// Far beyond any game, and far from overflowing.
const MAX_TICK: u64 = 1 << 53;

pub(super) fn read(
    source: &EncodedDocument<'_>,
    types: &SavedTypes,
    numbers: &EntityNumbers,
    contents: &mut Contents,
) -> Result<(), FileError> {
    source.read(MapSeed(SectionEntries {
        reader: &mut ValueReader { source, types, numbers, contents },
        seen: Vec::new(),
    }))
}

#[derive(Deserialize)]
#[serde(transparent)]
struct TypeName<'a>(#[serde(borrow)] Cow<'a, str>);

fn twice<E: Error>(what: impl fmt::Display) -> E {
    E::custom(format_args!("{what} appears twice"))
}

struct ValueReader<'a> {
    source: &'a EncodedDocument<'a>,
    types: &'a SavedTypes,
    numbers: &'a EntityNumbers,
    contents: &'a mut Contents,
}

#[derive(Deserialize, Clone, Copy, Debug, PartialEq)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Section {
    Version,
    Tick,
    States,
    Resources,
    Absent,
    Components,
    Entities,
    Without,
    Order,
    Edges,
}

struct SectionEntries<'a, 'b> {
    reader: &'a mut ValueReader<'b>,
    seen: Vec<Section>,
}

impl<'de> EntryVisitor<'de> for SectionEntries<'_, '_> {
    type Key = Section;
    const IS_DOCUMENT: bool = true;

    fn entry<M: MapAccess<'de>>(&mut self, section: Section, map: &mut M) -> Result<(), M::Error> {
        if self.seen.contains(&section) {
            return Err(twice(format!("`{section:?}`").to_lowercase()));
        }
        self.seen.push(section);
        let ValueReader { source, types, numbers, contents } = self.reader;
        match section {
            Section::Version => skip(map),
            Section::Tick => match *contents.tick.insert(map.next_value()?) {
                ..=MAX_TICK => Ok(()),
                tick => Err(Error::custom(format_args!("no game reaches tick {tick}"))),
            },
            Section::States => map.next_value_seed(MapSeed(SingletonEntries {
                source,
                types: &types.states,
                values: &mut contents.states,
            })),
            Section::Resources => map.next_value_seed(MapSeed(SingletonEntries {
                source,
                types: &types.resources,
                values: &mut contents.resources,
            })),
            Section::Absent => map.next_value().map(|names: Vec<TypeName<'_>>| {
                // One that the game no longer knows is absent already.
                let known = names.iter().filter_map(|name| types.resources.position(&name.0));
                known.for_each(|position| contents.absent[position] = true);
            }),
            Section::Components => map.next_value().map(|names: Vec<TypeName<'_>>| {
                let known = names.iter().filter_map(|name| types.components.position(&name.0));
                known.for_each(|position| contents.complete[position] = true);
            }),
            Section::Entities => {
                map.next_value_seed(MapSeed(EntityEntries { seen: vec![false; numbers.0.len()], reader: self.reader }))
            }
            Section::Without => {
                let seen = vec![false; types.components.entries.len()];
                map.next_value_seed(MapSeed(WithoutEntries { reader: self.reader, seen }))
            }
            Section::Order => map.next_value_seed(MapSeed(OrderEntries(self.reader))),
            Section::Edges => map.next_value_seed(MapSeed(SingletonEntries {
                source,
                types: &types.edges,
                values: &mut contents.edges,
            })),
        }
    }
}

struct SingletonEntries<'a, L: ?Sized> {
    source: &'a EncodedDocument<'a>,
    types: &'a Registry<SingletonType<L>>,
    values: &'a mut [Option<Box<L>>],
}

impl<'de, L: ?Sized> EntryVisitor<'de> for SingletonEntries<'_, L> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let position = self.types.look_up(&name)?;
        let subject = format_args!("`{name}`");
        if self.values[position].is_some() {
            return Err(twice(subject));
        }
        let read = &mut { self.types.entries[position].methods.read };
        self.values[position] = Some(map.next_value_seed(ValueSeed { source: self.source, subject, read })?);
        Ok(())
    }
}

struct EntityEntries<'a, 'b> {
    reader: &'a mut ValueReader<'b>,
    seen: Vec<bool>,
}

impl<'de> EntryVisitor<'de> for EntityEntries<'_, '_> {
    type Key = u32;

    fn entry<M: MapAccess<'de>>(&mut self, number: u32, map: &mut M) -> Result<(), M::Error> {
        let position = self.reader.numbers.position(number).ok_or_else(|| no_such_entity(number.into()))?;
        if replace(&mut self.seen[position], true) {
            return Err(twice(format_args!("entity {number}")));
        }
        let first_cell = self.reader.contents.cells.len();
        map.next_value_seed(MapSeed(ComponentEntries {
            reader: self.reader,
            number,
            entity: position as u32,
            first_cell,
        }))
    }
}

struct ComponentEntries<'a, 'b> {
    reader: &'a mut ValueReader<'b>,
    number: u32,
    entity: u32,
    first_cell: usize,
}

impl<'de> EntryVisitor<'de> for ComponentEntries<'_, '_> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let (ValueReader { source, types, contents, .. }, number) = (&mut *self.reader, self.number);
        let column = types.components.look_up(&name)?;
        let subject = format_args!("`{name}` of entity {number}");
        if contents.cells[self.first_cell..].iter().any(|cell| cell.column as usize == column) {
            return Err(twice(subject));
        }
        let row = map.next_value_seed(ValueSeed {
            source,
            subject,
            read: &mut |input| contents.columns[column].read(input),
        })?;
        contents.cells.push(ComponentSlot { entity: self.entity, column: column as u32, row });
        Ok(())
    }
}

struct WithoutEntries<'a, 'b> {
    reader: &'a mut ValueReader<'b>,
    seen: Vec<bool>,
}

impl<'de> EntryVisitor<'de> for WithoutEntries<'_, '_> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let ValueReader { types, numbers, contents, .. } = self.reader;
        // A component that the game no longer knows, or an entity that has been deleted by hand, is passed over.
        let listed = map.next_value::<Vec<u32>>()?.into_iter().filter_map(|number| numbers.position(number));
        let Some(column) = types.components.position(&name) else { return Ok(()) };
        if replace(&mut self.seen[column], true) {
            return Err(twice(format_args!("the list of entities without `{name}`")));
        }
        contents.without.extend(listed.map(|entity| (entity as u32, column as u32)));
        Ok(())
    }
}

struct OrderEntries<'a, 'b>(&'a mut ValueReader<'b>);

impl<'de> EntryVisitor<'de> for OrderEntries<'_, '_> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let ValueReader { types, numbers, contents, .. } = self.0;
        let column = types.components.look_up(&name)?;
        // Those that have been deleted by hand are passed over.
        let listed = map.next_value::<Vec<u32>>()?.into_iter().filter_map(|number| numbers.position(number));
        let members: Vec<Entity> = listed.map(|position| contents.entities[position]).collect();
        match contents.orders[column].replace((types.components.entries[column].methods.index, members)) {
            None => Ok(()),
            Some(_) => Err(twice(format_args!("the order of `{name}`"))),
        }
    }
}

/// Reads a value of one of the game's types, and puts its place in front of an error.
struct ValueSeed<'a, T> {
    source: &'a EncodedDocument<'a>,
    subject: fmt::Arguments<'a>,
    read: &'a mut dyn FnMut(ValueInput<'_, '_>) -> Result<T, String>,
}

impl<'de, T> DeserializeSeed<'de> for ValueSeed<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        let Self { source, subject, read } = self;
        let value = match source {
            EncodedDocument::Binary(_) => read(ValueInput::Binary(&mut <dyn erased_serde::Deserializer>::erase(from))),
            EncodedDocument::Text(text) => {
                text.read_value(<&RawValue>::deserialize(from)?, |parser| read(ValueInput::Text(parser)))
            }
        };
        value.map_err(|error| Error::custom(format_args!("{subject}: {error}")))
    }
}
