//! The reading that makes values of the game's types.

use std::borrow::Cow;
use std::fmt;
use std::mem::replace;

use ron::value::RawValue;
use serde::de::{DeserializeSeed, Error, MapAccess};
use serde::{Deserialize, Deserializer};

use super::{Each, Entries, Source, skip};
use crate::file::FileError;
use crate::save::SavedTypes;
use crate::save::contents::{Cell, Contents, Input};
use crate::save::references::{Numbers, no_such_entity};
use crate::save::types::{Named, Singleton};
use crate::storage::Entity;

/// Far beyond any game, and far from overflowing.
const MAX_TICK: u64 = 1 << 53;

pub(super) fn read(
    source: &Source<'_>,
    types: &SavedTypes,
    numbers: &Numbers,
    contents: &mut Contents,
) -> Result<(), FileError> {
    source.read(Each(Sections { loader: &mut Loader { source, types, numbers, contents }, seen: Vec::new() }))
}

#[derive(Deserialize)]
#[serde(transparent)]
struct TypeName<'a>(#[serde(borrow)] Cow<'a, str>);

fn twice<E: Error>(what: impl fmt::Display) -> E {
    E::custom(format_args!("{what} appears twice"))
}

struct Loader<'a> {
    source: &'a Source<'a>,
    types: &'a SavedTypes,
    numbers: &'a Numbers,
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
    Entities,
    Order,
}

struct Sections<'a, 'b> {
    loader: &'a mut Loader<'b>,
    seen: Vec<Section>,
}

impl<'de> Entries<'de> for Sections<'_, '_> {
    type Key = Section;
    const IS_DOCUMENT: bool = true;

    fn entry<M: MapAccess<'de>>(&mut self, section: Section, map: &mut M) -> Result<(), M::Error> {
        if self.seen.contains(&section) {
            return Err(twice(format!("`{section:?}`").to_lowercase()));
        }
        self.seen.push(section);
        let Loader { source, types, numbers, contents } = self.loader;
        match section {
            Section::Version => skip(map),
            Section::Tick => match *contents.tick.insert(map.next_value()?) {
                ..=MAX_TICK => Ok(()),
                tick => Err(Error::custom(format_args!("no game reaches tick {tick}"))),
            },
            Section::States => {
                map.next_value_seed(Each(Singletons { source, types: &types.states, values: &mut contents.states }))
            }
            Section::Resources => map.next_value_seed(Each(Singletons {
                source,
                types: &types.resources,
                values: &mut contents.resources,
            })),
            Section::Absent => map.next_value().map(|names: Vec<TypeName<'_>>| {
                // One that the game no longer knows is absent already.
                let known = names.iter().filter_map(|name| types.resources.position(&name.0));
                contents.removals.extend(known.filter_map(|position| types.resources.entries[position].methods.remove));
            }),
            Section::Entities => {
                map.next_value_seed(Each(Rows { seen: vec![false; numbers.0.len()], of: self.loader }))
            }
            Section::Order => map.next_value_seed(Each(Orders(self.loader))),
        }
    }
}

struct Singletons<'a, L: ?Sized> {
    source: &'a Source<'a>,
    types: &'a Named<Singleton<L>>,
    values: &'a mut [Option<Box<L>>],
}

impl<'de, L: ?Sized> Entries<'de> for Singletons<'_, L> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let position = self.types.look_up(&name)?;
        let place = format_args!("`{name}`");
        if self.values[position].is_some() {
            return Err(twice(place));
        }
        let read = &mut { self.types.entries[position].methods.read };
        self.values[position] = Some(map.next_value_seed(Value { source: self.source, place, read })?);
        Ok(())
    }
}

struct Rows<'a, 'b> {
    of: &'a mut Loader<'b>,
    seen: Vec<bool>,
}

impl<'de> Entries<'de> for Rows<'_, '_> {
    type Key = u32;

    fn entry<M: MapAccess<'de>>(&mut self, number: u32, map: &mut M) -> Result<(), M::Error> {
        let position = self.of.numbers.position(number).ok_or_else(|| no_such_entity(number.into()))?;
        if replace(&mut self.seen[position], true) {
            return Err(twice(format_args!("entity {number}")));
        }
        let first_cell = self.of.contents.cells.len();
        map.next_value_seed(Each(Cells { of: self.of, number, entity: position as u32, first_cell }))
    }
}

struct Cells<'a, 'b> {
    of: &'a mut Loader<'b>,
    number: u32,
    entity: u32,
    first_cell: usize,
}

impl<'de> Entries<'de> for Cells<'_, '_> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let (Loader { source, types, contents, .. }, number) = (&mut *self.of, self.number);
        let column = types.components.look_up(&name)?;
        let place = format_args!("`{name}` of entity {number}");
        if contents.cells[self.first_cell..].iter().any(|cell| cell.column as usize == column) {
            return Err(twice(place));
        }
        let row =
            map.next_value_seed(Value { source, place, read: &mut |input| contents.columns[column].read(input) })?;
        contents.cells.push(Cell { entity: self.entity, column: column as u32, row });
        Ok(())
    }
}

struct Orders<'a, 'b>(&'a mut Loader<'b>);

impl<'de> Entries<'de> for Orders<'_, '_> {
    type Key = TypeName<'de>;

    fn entry<M: MapAccess<'de>>(&mut self, TypeName(name): Self::Key, map: &mut M) -> Result<(), M::Error> {
        let Loader { types, numbers, contents, .. } = self.0;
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
struct Value<'a, T> {
    source: &'a Source<'a>,
    place: fmt::Arguments<'a>,
    read: &'a mut dyn FnMut(Input<'_, '_>) -> Result<T, String>,
}

impl<'de, T> DeserializeSeed<'de> for Value<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        let Self { source, place, read } = self;
        let value = match source {
            Source::Binary(_) => read(Input::Binary(&mut <dyn erased_serde::Deserializer>::erase(from))),
            Source::Text(text) => text.read_value(<&RawValue>::deserialize(from)?, |parser| read(Input::Text(parser))),
        };
        value.map_err(|error| Error::custom(format_args!("{place}: {error}")))
    }
}
