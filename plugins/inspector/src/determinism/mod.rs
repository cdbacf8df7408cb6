//! Finds nondeterminism: runs the same ticks in ways that must make no difference, and names the first that there is.
//!
//! A [`reference`] run notes the checksum after each step. Each *trial* is stopped at the first step that disagrees.
//! The reference's values are gone by then, so a further run, the *witness*, is stopped at the same step to compare with.

mod reference;
mod report;

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Difference, LoopOrder, SnapshotError};
use web_time::Instant;

pub use report::{CheckError, Nondeterminism, Trial};

use crate::cause::Cause;
use crate::field::{Field, Owner};
use crate::script::{InputLog, Script};
use reference::{Parting, Reference};
use report::Finding;

/// Runs a simulation several times, and names the first system, entity and field on which two runs differ.
///
/// `make_app` sets up the app as for a run with no window. Its first `ticks` are compared, after every system, with the
/// same ticks in each [`Trial`]. Input from providers is recorded in the first run, and given to the others. To
/// pass takes at least a second, so that the clock has moved.
///
/// It compares what [`World::checksum`] covers, so also check that [`World::uncovered_by_checksum`] is empty.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Resource, Clone)]
/// struct Ticket(u32);
///
/// fn game() -> App {
///     // A restore does not take this back. It should be a `Local`.
///     let mut next = 0;
///     let mut app = App::new();
///     app.insert_resource(Ticket(0)).add_systems(FixedUpdate, move |mut ticket: ResMut<Ticket>| {
///         next += 1;
///         ticket.0 = next;
///     });
///     app
/// }
///
/// let error = stoa_inspector::check_determinism(game, 10).unwrap_err();
/// assert!(error.to_string().contains("Ticket.0 is 1 in one run and 11 in the other"));
/// ```
///
/// # Errors
/// If two runs differ, or the app cannot boot or has a type that cannot be snapshotted.
///
/// # Panics
/// As [`App::tick`] does.
pub fn check_determinism(mut make_app: impl FnMut() -> App, ticks: u64) -> Result<(), CheckError> {
    let mut app = make_app();
    app.add_plugin(InputLog::plugin).world_mut().resource_mut::<InputLog>().is_on = true;
    let start = app.snapshot()?;
    let mut reference = Reference::new(app.world());
    (0..ticks).for_each(|_| app.trace_tick(LoopOrder::Forward, reference.add_tick()));

    let mut script = Script::starting_after(start.tick());
    script.inputs.extend(app.world_mut().resource_mut::<InputLog>().inputs.drain(..).map(|(_, input)| input));
    Check { app: &mut app, start: &start, script: &script, make_app: Some(&mut make_app) }.compare_with(&reference)
}

/// The ticks to check, and the apps to run them in.
pub struct Check<'a> {
    pub app: &'a mut App,
    pub start: &'a Snapshot,
    pub script: &'a Script,
    /// Makes another app, whose state should be that of `start`.
    pub make_app: Option<&'a mut dyn FnMut() -> App>,
}

/// Between two runs, so that a system which reads the clock in milliseconds cannot get the same in both.
const PAUSE: Duration = Duration::from_millis(2);

/// Some run starts this long after the first, for one that reads it in seconds.
const COARSEST_CLOCK: Duration = Duration::from_secs(1);

/// Before each witness. One may happen to go the way that the trial went, as a small `HashMap` can.
const WITNESS_PAUSES: [Duration; 4] = [PAUSE, PAUSE, PAUSE, COARSEST_CLOCK];

impl Check<'_> {
    /// For ticks that have run already, with no reference taken.
    #[cfg(feature = "ui")]
    pub fn run(self) -> Result<(), CheckError> {
        self.app.restore(self.start)?;
        let mut reference = Reference::new(self.app.world());
        for tick in self.script.start + 1..=self.script.end() {
            self.script.edit(self.app.world_mut());
            self.script.trace(self.app, tick, LoopOrder::Forward, reference.add_tick());
        }
        self.compare_with(&reference)
    }

    fn compare_with(mut self, reference: &Reference) -> Result<(), CheckError> {
        let was_quick = reference.began.elapsed() < COARSEST_CLOCK;
        self.try_restored(Trial::Restored, LoopOrder::Forward, reference)?;
        self.try_restored(Trial::Reordered, LoopOrder::Backward, reference)?;
        self.try_second_app(reference)?;
        if was_quick {
            wait(COARSEST_CLOCK.saturating_sub(reference.began.elapsed()));
            self.try_restored(Trial::Restored, LoopOrder::Forward, reference)?;
        }
        Ok(())
    }

    fn try_restored(&mut self, trial: Trial, order: LoopOrder, reference: &Reference) -> Result<(), CheckError> {
        wait(PAUSE);
        self.app.restore(self.start)?;
        match reference.follow(self.app, self.script, order, None) {
            Some(parting) => Err(self.explain(trial, reference, &parting, None)?.into()),
            None => Ok(()),
        }
    }

    fn try_second_app(&mut self, reference: &Reference) -> Result<(), CheckError> {
        let Some(mut second) = self.second_app() else { return Ok(()) };
        let second_start = second.snapshot()?;
        if second_start.checksum() != self.start.checksum() {
            let finding = find(&mut [self.app, &mut second], [self.start, &second_start]);
            return Err(Nondeterminism::new(Trial::SecondApp, self.script.start, Cause::Startup, finding).into());
        }
        match reference.follow(&mut second, self.script, LoopOrder::Forward, None) {
            Some(parting) => Err(self.explain(Trial::SecondApp, reference, &parting, Some(second))?.into()),
            None => Ok(()),
        }
    }

    /// The trial has been stopped where it parted, in `second` or else in the first app.
    fn explain(
        &mut self,
        trial: Trial,
        reference: &Reference,
        parting: &Parting,
        mut second: Option<App>,
    ) -> Result<Nondeterminism, SnapshotError> {
        let tried = second.as_mut().unwrap_or(self.app).snapshot()?;
        let mut finding = None;
        for pause in WITNESS_PAUSES {
            wait(pause);
            // If a restore does not bring the reference back, a new app may.
            let mut fresh = if trial == Trial::Restored { self.second_app() } else { None };
            match &mut fresh {
                // This boots it.
                Some(fresh) => drop(fresh.snapshot()?),
                None => self.app.restore(self.start)?,
            }
            let witness = fresh.as_mut().unwrap_or(self.app);
            let stop = reference.follow(witness, self.script, LoopOrder::Forward, Some(parting.place));
            let seen = witness.snapshot()?;
            if stop.is_some_and(|stop| stop.place == parting.place) && seen.checksum() != tried.checksum() {
                let mut apps = Vec::from_iter(fresh.iter_mut().chain(&mut second).chain([&mut *self.app]));
                finding = find(&mut apps, [&seen, &tried]);
                break;
            }
        }
        let cause = parting.cause(finding.as_ref().and_then(Finding::entity));
        Ok(Nondeterminism::new(trial, parting.tick, cause, finding))
    }

    fn second_app(&mut self) -> Option<App> {
        self.make_app.as_mut().map(|make_app| make_app())
    }
}

fn wait(duration: Duration) {
    if cfg!(target_family = "wasm") {
        // A web page cannot sleep.
        let start = Instant::now();
        while start.elapsed() < duration {}
    } else {
        std::thread::sleep(duration);
    }
}

/// The first difference between two snapshots, each of which is of one of the apps.
fn find(apps: &mut [&mut App], snapshots: [&Snapshot; 2]) -> Option<Finding> {
    let difference = snapshots[0].diff(snapshots[1])?;
    let [one, other] = snapshots.map(|snapshot| {
        let world = apps.iter_mut().find_map(|app| app.restore(snapshot).ok().map(|()| app.world()))?;
        let field = Field::whole(match difference {
            Difference::Component(entity, name) => Owner::Component(entity, world.component_type(name).ok()?),
            Difference::Resource(name) => Owner::Resource(name),
            _ => return None,
        });
        field.read(world).map(|value| (field, value))
    });
    Some(Finding::new(difference, one, other))
}
