//! Seeing what the scheduler does.

use stoa_derive::Resource;

use super::App;
use crate::schedule::{ScheduledSystem, SystemStats};

/// Lets systems switch profiling and read its figures, say for an overlay. Every app has one.
///
/// The figures come from the wall clock, so they must not reach the simulation.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Profiler;
/// fn blame(mut profiler: ResMut<Profiler>) {
///     profiler.set_enabled(true);
///     if let Some(slowest) = profiler.systems().iter().max_by_key(|system| system.duration) {
///         println!("{slowest}");
///     }
/// }
/// # App::new().add_systems(Update, blame).add_plugin(HeadlessPlugin::frames(3)).run().unwrap();
/// ```
#[derive(Resource, Debug, Default)]
#[resource(transient)]
pub struct Profiler {
    enabled: bool,
    systems: Vec<SystemStats>,
    /// The renderer sets these in each frame.
    pub(crate) layers: Vec<SystemStats>,
}

impl Profiler {
    /// Whether systems are being timed.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Turns on, or off, the timing of each system and the counting of its rows, from the next tick or frame.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    /// The fixed and then the per-frame systems, as of the last whole tick and frame that were profiled.
    ///
    /// After them comes each layer that made components come back from the GPU, as a sorted one does. Its time and its
    /// bytes are also in those of the system that renders.
    pub fn systems(&self) -> &[SystemStats] {
        &self.systems
    }
}

impl App {
    /// Turns on, or off, the timing of each system and the counting of its rows. The [`Profiler`] has the figures.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::Profiler;
    /// # #[derive(Component)] struct Age(u32);
    /// fn age(mut ages: Query<&mut Age>) {
    ///     ages.for_each(|mut age| age.0 += 1);
    /// }
    ///
    /// let mut app = App::new();
    /// app.world_mut().spawn_batch((0..500).map(Age));
    /// app.set_profiling(true).add_systems(FixedUpdate, age).tick();
    /// for system in app.world().resource::<Profiler>().systems() {
    ///     println!("{system}");
    ///     assert_eq!(system.rows, 500);
    /// }
    /// ```
    pub fn set_profiling(&mut self, on: bool) -> &mut Self {
        self.world.resource_mut::<Profiler>().set_enabled(on);
        self
    }

    pub(super) fn publish_stats(&mut self) {
        let Profiler { systems, layers, .. } = self.world.resource_mut();
        systems.clear();
        systems.extend(self.fixed.stats().chain(self.frame.stats()).chain(layers.iter().copied()));
    }

    /// The fixed and then the per-frame systems, in the order of [`Profiler::systems`], which is the serial one.
    ///
    /// It compares every two systems, so keep the result.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// fn heal(_: Query<&mut Health>) {}
    /// fn show(_: Query<&Health>) {}
    ///
    /// let systems = App::new().add_systems(Update, (heal, show)).scheduled_systems();
    /// assert_eq!(systems[1].conflicts, [(0, std::any::type_name::<Health>())]);
    /// ```
    ///
    /// # Panics
    /// On conflicting parameters, or a cycle in the ordering.
    pub fn scheduled_systems(&mut self) -> Vec<ScheduledSystem> {
        self.prepare_schedules();
        let mut list = Vec::new();
        [&self.fixed, &self.frame].into_iter().for_each(|schedule| schedule.list_systems(&self.world, &mut list));
        list
    }

    /// The fixed and per-frame schedules as a Mermaid flowchart.
    ///
    /// An arrow means that one system waits for another. It is labelled with the component or resource
    /// that keeps them apart, or with `order` or `if`. Systems with no path between them can overlap.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// fn heal(_: Query<&mut Health>) {}
    /// fn show(_: Query<&Health>) {}
    ///
    /// let graph = App::new().add_systems(Update, (heal, show)).schedule_graph();
    /// assert!(graph.contains(r#"frame0 -->|"Health"| frame1"#));
    /// ```
    ///
    /// # Panics
    /// On conflicting parameters, or a cycle in the ordering.
    pub fn schedule_graph(&mut self) -> String {
        let mut graph = String::from("flowchart TD\n");
        for (title, schedule) in [("tick", &mut self.fixed), ("frame", &mut self.frame)] {
            schedule.prepare(&mut self.world);
            schedule.write_mermaid(title, &mut graph).expect("writing to a string cannot fail");
        }
        graph
    }
}
