//! The built-in stages, and where a game's own go.

use stoa_derive::Stage;

use super::App;
use crate::schedule::{Schedule, Stage, StageLabel};
use crate::world::{Pace, WorldId};

/// Runs once, before the first frame or tick. A system added later runs before the next.
///
/// ```
/// # use stoa::prelude::*;
/// fn set_up(mut commands: Commands) {
///     commands.spawn(Name::new("player"));
/// }
///
/// let mut app = App::new();
/// app.add_systems(Startup, set_up).tick();
/// app.tick();
/// assert_eq!(app.world().len(), 1);
/// ```
#[derive(Stage, Clone, Copy, Debug)]
pub struct Startup;

/// Runs after [`Startup`], again and again until no system [says](super::WarmUpStatus) that it is pending.
///
/// Work that would make the first frame late belongs here. How many rounds there are depends on the
/// machine, so these systems must leave the simulation alone. One added later runs before the next frame.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{WarmUp, WarmUpStatus};
/// # #[derive(Resource)] struct ChunksLeft(u32);
/// fn build_chunk(mut left: ResMut<ChunksLeft>, mut status: ResMut<WarmUpStatus>) {
///     left.0 -= 1;
///     if left.0 > 0 {
///         status.set_pending();
///     }
/// }
///
/// let mut app = App::new();
/// app.insert_resource(ChunksLeft(3)).add_systems(WarmUp, build_chunk).tick();
/// assert_eq!(app.world().resource::<ChunksLeft>().0, 0);
/// ```
#[derive(Stage, Clone, Copy, Debug)]
pub struct WarmUp;

/// Runs once for each fixed tick, 60 times a second by default. The simulation belongs here.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// # #[derive(Resource)] struct Runs(u32);
/// fn count(mut runs: ResMut<Runs>) {
///     runs.0 += 1;
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Runs(0)).add_systems(FixedUpdate, count).step(Duration::from_millis(50));
/// assert_eq!(app.world().resource::<Runs>().0, 3);
/// ```
#[derive(Stage, Clone, Copy, Debug)]
pub struct FixedUpdate;

/// Runs once a frame, after the frame's ticks.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// # #[derive(Resource)] struct Runs(u32);
/// fn count(mut runs: ResMut<Runs>) {
///     runs.0 += 1;
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Runs(0)).add_systems(Update, count).step(Duration::from_millis(50));
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// ```
#[derive(Stage, Clone, Copy, Debug)]
pub struct Update;

/// The last stage of a frame, in which the renderer runs.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Draw;
/// # use std::time::Duration;
/// # #[derive(Resource, Default)] struct Order(Vec<&'static str>);
/// let mut app = App::new();
/// app.init_resource::<Order>().add_systems(Draw, |mut order: ResMut<Order>| order.0.push("draw"));
/// app.add_systems(Update, |mut order: ResMut<Order>| order.0.push("update")).step(Duration::ZERO);
/// assert_eq!(app.world().resource::<Order>().0, ["update", "draw"]);
/// ```
#[derive(Stage, Clone, Copy, Debug)]
pub struct Draw;

pub(super) fn startup(world: WorldId) -> Schedule {
    Schedule::new(Pace::Frame, vec![StageLabel::of(Startup)], world)
}

pub(super) fn warm_up(world: WorldId) -> Schedule {
    Schedule::new(Pace::Frame, vec![StageLabel::of(WarmUp)], world)
}

pub(super) fn fixed(world: WorldId) -> Schedule {
    Schedule::new(Pace::Fixed, vec![StageLabel::of(FixedUpdate)], world)
}

pub(super) fn per_frame(world: WorldId) -> Schedule {
    Schedule::new(Pace::Frame, vec![StageLabel::of(Update), StageLabel::of(Draw)], world)
}

impl App {
    /// Adds a stage that runs each tick, after all the fixed stages so far.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Stage)]
    /// struct Sweep;
    ///
    /// let mut app = App::new();
    /// app.add_fixed_stage(Sweep).add_systems(Sweep, |litter: Query<&Name>| assert_eq!(litter.count(), 1));
    /// app.add_systems(FixedUpdate, |mut commands: Commands| _ = commands.spawn(Name::new("wrapper"))).tick();
    /// ```
    ///
    /// # Panics
    /// If the stage has been added already.
    #[track_caller]
    pub fn add_fixed_stage(&mut self, stage: impl Stage) -> &mut Self {
        let stage = self.new_stage(stage);
        self.fixed.insert_stage(self.fixed.stage_count(), stage);
        self
    }

    /// Adds a stage that runs each frame, after all the per-frame stages so far but [`Draw`].
    ///
    /// # Panics
    /// If the stage has been added already.
    #[track_caller]
    pub fn add_frame_stage(&mut self, stage: impl Stage) -> &mut Self {
        self.add_stage_before(Draw, stage)
    }

    /// Adds a stage that runs just before `next`, and as often.
    ///
    /// # Panics
    /// If the stage has been added already, or `next` has not.
    #[track_caller]
    pub fn add_stage_before(&mut self, next: impl Stage, stage: impl Stage) -> &mut Self {
        let stage = self.new_stage(stage);
        let (schedule, position) = self.schedule_of(StageLabel::of(next));
        schedule.insert_stage(position, stage);
        self
    }

    #[track_caller]
    pub(super) fn schedule_of(&mut self, stage: StageLabel) -> (&mut Schedule, usize) {
        let Some(found) = self.find_stage(stage) else {
            panic!("the stage `{}` is unknown: add it first, with `add_fixed_stage` or `add_frame_stage`", stage.name);
        };
        found
    }

    #[track_caller]
    fn new_stage(&mut self, stage: impl Stage) -> StageLabel {
        let stage = StageLabel::of(stage);
        assert!(self.find_stage(stage).is_none(), "the stage `{}` has been added already", stage.name);
        stage
    }

    /// Every transition counts as a stage that the app has, and gets its schedule when it is first named.
    fn find_stage(&mut self, stage: StageLabel) -> Option<(&mut Schedule, usize)> {
        if stage.is_transition && self.transitions.iter().all(|schedule| schedule.position_of(stage).is_none()) {
            self.transitions.push(Schedule::new(Pace::Fixed, vec![stage], self.world.id()));
        }
        let built_in = [&mut self.startup, &mut self.warm_up, &mut self.fixed, &mut self.frame];
        let mut schedules = built_in.into_iter().chain(&mut self.transitions);
        schedules.find_map(|schedule| schedule.position_of(stage).map(|position| (schedule, position)))
    }
}
