//! What observers and one-shot systems keep from run to run.
//!
//! One is known by its kind, its entity and its name without module paths. Those that share all three are matched in
//! order.

use std::collections::VecDeque;

use super::Result;
use super::stream::{Input, Output};
use super::systems::{read_part, write_part};
use super::types::CheckpointTypes;
use crate::schedule::{InheritedState, SavedSystems, StatePart, StoredKind, StoredState};
use crate::storage::{Entity, HashMap};
use crate::world::{World, short_name};

const CACHED: &str = "cached system";

fn key_of(system: &StoredState<'_>) -> (&'static str, Option<Entity>, String) {
    let (kind, entity) = match system.kind() {
        StoredKind::Observer(entity) => ("observer", entity),
        StoredKind::Registered => ("one-shot system", None),
        StoredKind::Cached => (CACHED, None),
    };
    (kind, entity, short_name(system.name()))
}

pub fn write(world: &mut World, types: &CheckpointTypes, output: &mut Output) -> Result {
    world.with_stored_states(|world, mut systems, inherited, ended| {
        let cached = systems.iter().filter(|system| system.kind() == StoredKind::Cached);
        let cached = Vec::from_iter(cached.map(|system| short_name(system.name())));
        let unclaimed = Vec::from_iter(inherited.iter().filter(|state| !cached.contains(&state.name)));
        output.count(systems.len() + unclaimed.len());

        for system in &mut systems {
            let ((kind, entity, name), parts) = (key_of(system), system.part_types().len());
            if system.is_from_simulation() {
                return Err(format!(
                    "cannot write a checkpoint, because the {kind} `{name}` was added by a tick or a change of state, \
                     so no other process would have it: add it while the app is set up"
                )
                .into());
            }
            if kind == CACHED && parts > 0 && cached.iter().filter(|other| **other == name).count() > 1 {
                return Err(format!(
                    "cannot write a checkpoint, because two cached systems are called `{name}`: give each a name of its own"
                )
                .into());
            }
            output.value(&(kind, entity, &name, system.last_run().0))?;
            output.count(parts);
            let mut outcome = Ok(());
            system.inspect(|part| outcome = std::mem::replace(&mut outcome, Ok(())).and(write_part(part, &name, world, types, output)));
            outcome?;
            if kind == CACHED {
                output.value(&system.queues())?;
            }
        }

        for InheritedState { name, last_run, part_types, values, queues } in unclaimed {
            let mut names = queues.iter().map(|(of_removals, name)| (*of_removals, name.as_str()));
            output.value(&(CACHED, None::<Entity>, name, last_run.0))?;
            output.list(part_types.iter().zip(values), |output, (is_local, value)| {
                if is_local.is_some() {
                    return write_part(StatePart::Local { value: &**value, type_name: "" }, name, world, types, output);
                }
                let (queue, cursor) = (names.next().unwrap_or_default(), value.downcast_ref().copied().unwrap_or(0));
                let seen = &|world: &World| world.seen_in(queue, cursor);
                write_part(StatePart::Cursor { seen, queue }, name, world, types, output)
            })?;
            output.value(queues)?;
        }
        output.value(&Vec::from_iter(ended.into_iter().map(short_name)))
    })
}

pub fn read(world: &mut World, saved: &mut SavedSystems, types: &CheckpointTypes, input: &mut Input<'_, '_>) -> Result {
    world.with_stored_states(|_, systems, _, _| {
        let (mut known, mut inherited) = (HashMap::<_, VecDeque<_>>::default(), Vec::new());
        for system in systems.into_iter().filter(|system| !system.is_from_simulation()) {
            let (kind, entity, name) = key_of(&system);
            known.entry((String::from(kind), entity, name)).or_default().push_back(system);
        }

        for _ in 0..input.count("observers and one-shot systems")? {
            let (kind, entity, name, last_run): (String, Option<Entity>, String, u64) = input.value()?;
            let which =
                format!("the {kind} `{name}`{}", entity.map_or(String::new(), |entity| format!(" of entity {entity}")));
            let parts =
                input.list("values", |input| read_part(types, input)).map_err(|error| format!("{which}: {error}"))?;
            let ((part_types, values), last_run): ((Vec<_>, _), _) =
                (parts.into_iter().unzip(), input.check_tick(last_run)?);
            if kind == CACHED {
                inherited.push(InheritedState { name, last_run, part_types, values, queues: input.value()? });
            } else if let Some(mut system) = known.get_mut(&(kind, entity, name)).and_then(VecDeque::pop_front) {
                if !system.part_types().starts_with(&part_types) {
                    return Err(format!("{which}: its `Local`s or readers are not those that it had").into());
                }
                system.keep_in(saved, last_run, values);
            } else if entity.is_some() || part_types.iter().any(Option::is_some) {
                return Err(format!("the checkpoint needs {which}, which this app lacks").into());
            }
        }

        let ended: Vec<String> = input.value()?;
        let spare = known.iter().filter(|((kind, _, name), _)| kind != CACHED && ended.contains(name));
        spare.flat_map(|(_, systems)| systems).for_each(|system| system.end_in(saved));
        saved.inherit(inherited);
        Ok(())
    })
}
