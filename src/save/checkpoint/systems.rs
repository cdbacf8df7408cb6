//! What systems keep from run to run: when each last ran, its `Local`s, the events it has read, and its demand for ids.
//!
//! A system is known by its stage and its name without module paths. Those that share both are matched in order.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stream::{Input, Output};
use super::types::CheckpointTypes;
use super::{Result, unnamed};
use crate::app::{App, Snapshot};
use crate::schedule::{SavedValue, StatePart, SystemState};
use crate::storage::{HashMap, LeaseId};
use crate::world::{World, short_name};

#[derive(Clone, Copy)]
pub struct LocalCodec {
    write: fn(&dyn Any, &mut Output) -> Result,
    read: fn(&mut Input<'_, '_>) -> Result<SavedValue>,
}

impl LocalCodec {
    pub fn of<T: Serialize + DeserializeOwned + Send + 'static>() -> Self {
        Self {
            write: |local, output| output.value(local.downcast_ref::<T>().expect("a codec is filed under its type")),
            read: |input| Ok(Box::new(input.value::<T>()?)),
        }
    }
}

/// In place of the name of a `Local`'s type, for a reader's position among events.
const CURSOR: &str = "";

/// The position of the fixed stages' schedule among an app's.
const FIXED: usize = 0;

fn key_of(system: &SystemState<'_>) -> (&'static str, String) {
    (system.stage().name, short_name(system.name()))
}

pub fn write(app: &mut App, types: &CheckpointTypes, output: &mut Output) -> Result {
    let (world, schedules) = app.world_and_schedules();
    let systems = schedules
        .enumerate()
        .flat_map(|(position, schedule)| schedule.system_states().map(move |(_, system)| (position == FIXED, system)));
    output.list(systems, |output, (is_fixed, mut system)| {
        let (stage, name) = key_of(&system);
        let peaks = Vec::from_iter(system.leases().iter().map(|&lease| world.lease_peak(lease)));
        let (mut parts, mut has_locals) = (0, false);
        system.inspect(|part| (parts, has_locals) = (parts + 1, has_locals || matches!(part, StatePart::Local { .. })));
        // What only draws may be left out of the next run, and our own systems may come and go with a release.
        let is_needed =
            (is_fixed || has_locals || peaks.iter().any(|&peak| peak > 0)) && !system.name().starts_with("stoa::");
        output.value(&(stage, &name, is_needed, system.last_run().0, peaks))?;

        output.count(parts);
        let mut outcome = Ok(());
        system.inspect(|part| {
            let written = write_part(part, &name, world, types, output);
            outcome = std::mem::replace(&mut outcome, Ok(())).and(written);
        });
        outcome
    })
}

pub fn write_part(
    part: StatePart<'_>,
    system: &str,
    world: &World,
    types: &CheckpointTypes,
    output: &mut Output,
) -> Result {
    match part {
        StatePart::Cursor { seen, .. } => output.value(&CURSOR).and_then(|()| output.value(&seen(world))),
        StatePart::Local { value, type_name } => match types.locals.of_type(value.type_id()) {
            Some(entry) => output.value(entry.name).and_then(|()| (entry.methods.write)(value, output)),
            None => Err(unnamed(type_name, &format!("the `Local` of `{system}` of type"), "local")),
        },
    }
}

/// Where a system of this app is, and what it keeps.
struct KnownSystem {
    schedule: usize,
    position: usize,
    leases: Vec<LeaseId>,
    /// The type of each `Local`, and `None` for a cursor.
    parts: Vec<Option<TypeId>>,
}

pub fn read(app: &mut App, snapshot: &mut Snapshot, types: &CheckpointTypes, input: &mut Input<'_, '_>) -> Result {
    let mut known = known_systems(app);
    for _ in 0..input.count("systems")? {
        let (stage, name, is_needed, last_run, peaks): (String, String, bool, u64, Vec<usize>) = input.value()?;
        let in_system = |error| format!("system `{name}` in `{stage}`: {error}");
        let parts = input.list("values", |input| read_part(types, input)).map_err(in_system)?;
        let Some(system) = known.get_mut(&(stage.clone(), name.clone())).and_then(VecDeque::pop_front) else {
            if is_needed {
                return Err(
                    format!("the checkpoint needs the system `{name}` in `{stage}`, which this program lacks").into()
                );
            }
            continue;
        };

        let (part_types, values): (Vec<_>, _) = parts.into_iter().unzip();
        // Those that it has gained at the end start afresh.
        if system.parts.starts_with(&part_types) && peaks.len() <= system.leases.len() {
            system.leases.iter().zip(peaks).for_each(|(&lease, peak)| snapshot.world.set_lease_peak(lease, peak));
            snapshot.schedule_mut(system.schedule).set(system.position, input.check_tick(last_run)?, values);
        } else if is_needed {
            return Err(in_system(
                String::from("its `Local`s, readers or `Commands` are not those that it had").into(),
            )
            .into());
        }
    }
    Ok(())
}

pub fn read_part(types: &CheckpointTypes, input: &mut Input<'_, '_>) -> Result<(Option<TypeId>, SavedValue)> {
    match input.value()? {
        CURSOR => Ok((None, Box::new(input.value::<u64>()?))),
        name => types.locals.get(name).and_then(|entry| Ok((Some(entry.type_id), (entry.methods.read)(input)?))),
    }
}

fn known_systems(app: &mut App) -> HashMap<(String, String), VecDeque<KnownSystem>> {
    let mut known = HashMap::<_, VecDeque<_>>::default();
    for (schedule, systems) in app.world_and_schedules().1.enumerate() {
        for (position, mut system) in systems.system_states() {
            let ((stage, name), mut parts) = (key_of(&system), Vec::new());
            system.inspect(|part| {
                parts.push(if let StatePart::Local { value, .. } = part { Some(value.type_id()) } else { None })
            });
            known.entry((stage.into(), name)).or_default().push_back(KnownSystem {
                schedule,
                position,
                leases: system.leases().to_vec(),
                parts,
            });
        }
    }
    known
}
