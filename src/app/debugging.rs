//! What a debugger does with an app: looking inside a tick, and moving through time unseen.

use std::ops::ControlFlow;

use stoa_derive::Resource;

use super::App;
use super::snapshot::announce_restore;
use crate::schedule::{TickStep, Trace};
use crate::storage::FirstPanic;
use crate::tasks::LoopOrder;
use crate::world::World;

/// A resource that is there while a debugger runs ticks or a state's stages again: during [`App::jump`] and
/// [`App::with_input`]. A system that acts outside the simulation, say by writing a file, should not run then.
///
/// ```
/// # use stoa::prelude::*;
/// fn award_medal() {
///     panic!("again?");
/// }
///
/// let mut app = App::new();
/// app.add_systems(FixedUpdate, award_medal.run_unless(resource_exists::<stoa::Rerun>)).jump(App::tick);
/// ```
#[derive(Resource, Debug)]
#[resource(transient)]
#[non_exhaustive]
pub struct Rerun;

impl App {
    /// Runs one [`tick`](Self::tick) with its systems one by one, and shows `visit` the world after each step.
    ///
    /// The result is that of any other tick, unless `visit` breaks. Then the rest of the tick never runs, its commands
    /// are dropped, and no state changes until the next tick. Frames can show that world, and a
    /// [restore](Self::restore) leaves it. From the first [`Transition`](TickStep::Transition) on, a break ends only the visits.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use std::ops::ControlFlow;
    /// use stoa::{LoopOrder, TickStep};
    ///
    /// #[derive(Resource)]
    /// struct Gold(i32);
    ///
    /// fn earn(mut gold: ResMut<Gold>) { gold.0 += 3; }
    /// fn spend(mut gold: ResMut<Gold>) { gold.0 -= 5; }
    ///
    /// let (mut app, mut spender) = (App::new(), "");
    /// app.insert_resource(Gold(0)).add_systems(FixedUpdate, (earn, spend, earn));
    /// app.trace_tick(LoopOrder::Parallel, |world, step| match step {
    ///     TickStep::System { name, .. } if world.resource::<Gold>().0 < 0 => ControlFlow::Break(spender = name),
    ///     _ => ControlFlow::Continue(()),
    /// });
    /// assert!(spender.ends_with("spend"));
    /// assert_eq!(app.world().resource::<Gold>().0, -2);
    /// ```
    ///
    /// # Panics
    /// As `tick` does, and if `visit` does.
    pub fn trace_tick(&mut self, order: LoopOrder, mut visit: impl FnMut(&World, TickStep<'_>) -> ControlFlow<()>) {
        let mut trace = Trace::new(&mut visit);
        self.world.set_loop_order(order);
        self.try_finally(|app| app.run_tick(&mut trace), |world| world.set_loop_order(LoopOrder::Parallel));
        self.is_cut_short = trace.is_stopped();
        trace.show(&self.world, TickStep::End);
    }

    /// Lets `travel` restore snapshots and run ticks, all of which frames then take for one restore: they miss every
    /// event that is pending afterwards, and get a [`Restored`](super::Restored).
    ///
    /// Without it, a game would show at once every explosion of the ticks that were passed over. A restore in it also
    /// leaves and enters the states that it changes, so that their stages take down and put up what is only for show.
    /// Whatever those do to the simulation is undone, and their errors are only warnings.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Event)] struct Bang;
    /// let mut app = App::new();
    /// app.add_systems(FixedUpdate, |mut bangs: EventWriter<Bang>| bangs.send(Bang));
    /// app.add_systems(Update, |mut bangs: EventReader<Bang>| assert_eq!(bangs.read().len(), 0));
    /// app.jump(|app| (0..30).for_each(|_| app.tick()));
    /// app.step(std::time::Duration::ZERO);
    /// ```
    pub fn jump<R>(&mut self, travel: impl FnOnce(&mut Self) -> R) -> R {
        let _jumping = self.jumping.hold();
        let result = self.rerun(travel);
        self.world.hide_events_from_frames();
        announce_restore(&mut self.world, &self.restore_hooks);
        result
    }

    /// Calls `run` with a [`Rerun`] in the world.
    pub(crate) fn rerun<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        if self.world.get_resource::<Rerun>().is_some() {
            return run(self);
        }
        self.insert_resource(Rerun).try_finally(run, |world| _ = world.remove_resource::<Rerun>())
    }

    /// Calls `run`, and then `finally` even if that has panicked.
    pub(crate) fn try_finally<R>(&mut self, run: impl FnOnce(&mut Self) -> R, finally: impl FnOnce(&mut World)) -> R {
        let mut panics = FirstPanic::default();
        let result = panics.attempt(|| run(self));
        finally(&mut self.world);
        panics.resume();
        result.expect("a panic has been resumed")
    }
}
