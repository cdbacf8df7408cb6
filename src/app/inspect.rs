//! Seeing what the scheduler does.

use super::App;
use crate::schedule::SystemStats;

impl App {
    /// Turns on, or off, the timing of each system and the counting of its rows.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Age(u32);
    /// fn age(mut ages: Query<&mut Age>) {
    ///     ages.for_each(|mut age| age.0 += 1);
    /// }
    ///
    /// let mut app = App::new();
    /// app.world_mut().spawn_batch((0..500).map(Age));
    /// app.set_profiling(true).add_systems(FixedUpdate, age).tick();
    /// for system in app.system_stats() {
    ///     println!("{system}");
    ///     assert_eq!(system.rows, 500);
    /// }
    /// ```
    pub fn set_profiling(&mut self, on: bool) -> &mut Self {
        self.profiling = on;
        self
    }

    /// What each fixed and per-frame system did in its last run. See [`set_profiling`](Self::set_profiling).
    pub fn system_stats(&self) -> impl Iterator<Item = SystemStats> {
        self.fixed.stats().chain(self.frame.stats())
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
