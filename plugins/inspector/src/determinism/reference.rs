//! The checksums of one run, step by step, and following them in another.
//!
//! Two runs need not take the same steps: one app may have systems that only draw, or a condition that reads the window.
//! A step that one of them lacks counts only if it changes the simulation.

use std::ops::ControlFlow::{self, Break, Continue};

use stoa::prelude::*;
use stoa::{LoopOrder, TickStep};
use web_time::Instant;

use crate::cause::{Blame, Cause};
use crate::script::Script;

pub struct Reference {
    pub began: Instant,
    first_checksum: u64,
    steps: Vec<Step>,
}

struct Step {
    name: StepName,
    checksum: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum StepName {
    Begin,
    System(&'static str),
    Flush,
    Transition(&'static str),
    End,
}

impl StepName {
    fn of(step: TickStep<'_>) -> Self {
        match step {
            TickStep::Begin => Self::Begin,
            TickStep::System { name, .. } => Self::System(name),
            TickStep::Flush => Self::Flush,
            TickStep::Transition { to: state, .. } => Self::Transition(state),
            _ => Self::End,
        }
    }
}

/// Where a run was stopped.
pub struct Parting {
    pub tick: u64,
    /// How many steps of the reference it had passed.
    pub place: usize,
    /// A step that changed the reference's world, and that this run left out.
    missed: Option<StepName>,
    blame: Blame,
}

impl Parting {
    pub fn cause(&self, entity: Option<Entity>) -> Cause {
        match self.missed {
            Some(StepName::System(name)) => Cause::System(name),
            Some(StepName::Transition(state)) => Cause::Transition(state),
            Some(_) => Cause::Flush(Vec::new()),
            None => self.blame.cause(entity),
        }
    }
}

impl Reference {
    pub fn new(world: &World) -> Self {
        Self { began: Instant::now(), first_checksum: world.checksum(), steps: Vec::new() }
    }

    /// The visitor for the next tick of the run.
    pub fn add_tick(&mut self) -> impl FnMut(&World, TickStep<'_>) -> ControlFlow<()> {
        |world, step| {
            self.steps.push(Step { name: StepName::of(step), checksum: world.checksum() });
            Continue(())
        }
    }

    /// Runs the script, and stops where it disagrees with the reference or has passed `limit` steps of it.
    pub fn follow(&self, app: &mut App, script: &Script, order: LoopOrder, limit: Option<usize>) -> Option<Parting> {
        let (mut place, mut missed, mut blame) = (0, None, Blame::default());
        for tick in script.start + 1..=script.end() {
            let mut has_parted = false;
            script.edit(app.world_mut());
            script.trace(app, tick, order, |world, step| {
                blame.follow(world, step);
                let checksum = world.checksum();
                (place, missed) = self.pass(place, StepName::of(step), checksum);
                has_parted = checksum != self.checksum_at(place) || limit.is_some_and(|limit| place >= limit);
                if has_parted { Break(()) } else { Continue(()) }
            });
            if has_parted {
                return Some(Parting { tick, place, missed, blame });
            }
        }
        None
    }

    /// The place after a run's next step, and the first step on the way there that changed the world.
    fn pass(&self, place: usize, name: StepName, checksum: u64) -> (usize, Option<StepName>) {
        let rest = &self.steps[place..];
        let rest_of_tick = &rest[..rest.iter().position(|step| step.name == StepName::End).map_or(0, |end| end + 1)];
        let Some(skipped) = rest_of_tick.iter().position(|step| step.name == name) else { return (place, None) };
        let before = self.checksum_at(place);
        let changing = rest[..=skipped].iter().position(|step| step.checksum != before);
        // Flushes and closures share their names, so one that changes nothing may be a step that the reference lacks.
        if changing.is_some() && skipped > 0 && checksum == before && name != StepName::End {
            return (place, None);
        }
        (place + skipped + 1, changing.filter(|&step| step < skipped).map(|step| rest[step].name))
    }

    /// After so many steps.
    fn checksum_at(&self, place: usize) -> u64 {
        place.checked_sub(1).map_or(self.first_checksum, |last| self.steps[last].checksum)
    }
}
