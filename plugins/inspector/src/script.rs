//! What a run of ticks was given, noted as they first run, so that they can be run again.

use std::ops::ControlFlow;

use stoa::prelude::*;
use stoa::{LoopOrder, Pace, Rerun, TickInput, TickStep, Value};

use crate::field::Field;

/// How many ticks have begun.
pub fn now(world: &World) -> u64 {
    world.resource::<Time>().fixed().steps()
}

/// Whether a pass is a tick that has not run before.
pub fn is_new_tick(world: &World, pace: Pace) -> bool {
    pace == Pace::Fixed && world.get_resource::<Rerun>().is_none()
}

/// Notes the input of each new tick, until that is taken.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct InputLog {
    pub is_on: bool,
    /// Each with the number of its tick.
    pub inputs: Vec<(u64, TickInput)>,
    latest: TickInput,
}

impl InputLog {
    /// It must come after the `InputPlugin`, if the app is to have one.
    pub fn plugin(app: &mut App) {
        app.init_resource::<Self>().on_pass(|world, pace| {
            if is_new_tick(world, pace) && world.resource::<Self>().is_on {
                let mut input = std::mem::take(&mut world.resource_mut::<Self>().latest);
                input.update(world);
                let (tick, log) = (now(world), world.resource_mut::<Self>());
                log.inputs.push((tick, input.clone()));
                log.latest = input;
            }
        });
    }
}

/// A write that the user made after a tick.
#[derive(Clone)]
pub struct Edit {
    pub tick: u64,
    pub field: Field,
    pub value: Value,
}

#[derive(Clone, Default)]
pub struct Script {
    /// How many ticks had run before its first.
    pub start: u64,
    pub inputs: Vec<TickInput>,
    /// In order. Those of tick `start` come before its first.
    pub edits: Vec<Edit>,
}

impl Script {
    pub fn starting_after(start: u64) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn end(&self) -> u64 {
        self.start + self.inputs.len() as u64
    }

    /// Makes the edits that followed the present tick.
    pub fn edit(&self, world: &mut World) {
        let tick = now(world);
        let earlier = self.edits.partition_point(|edit| edit.tick < tick);
        for Edit { field, value, .. } in self.edits[earlier..].iter().take_while(|edit| edit.tick == tick) {
            // It was accepted the first time. If it is not now, the run has gone another way, which the checksum shows.
            _ = field.write(world, value.clone());
        }
    }

    /// Runs the tick with this number, and none of its edits.
    pub fn trace(
        &self,
        app: &mut App,
        tick: u64,
        order: LoopOrder,
        visit: impl FnMut(&World, TickStep<'_>) -> ControlFlow<()>,
    ) {
        self.rerun(app, tick, |app| app.trace_tick(order, visit));
    }

    /// Calls `run` with the input of the tick that has this number.
    pub fn rerun(&self, app: &mut App, tick: u64, run: impl FnOnce(&mut App)) {
        app.with_input(&self.inputs[(tick - self.start - 1) as usize], run);
    }
}
