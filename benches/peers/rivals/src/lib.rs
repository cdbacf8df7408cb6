//! The workloads on each peer, and written by hand.

mod floor;
mod on_bevy;
mod on_flecs;
mod on_hecs;
mod on_legion;
mod on_shipyard;

use race::{Entrant, THREADS};

mod components {
    race::components!(
        all: #[derive(bevy_ecs::prelude::Component, flecs_ecs::macros::Component, shipyard::Component)],
        balls: [],
        tracked: [#[track(Modification)]]
    );

    pub type Columns = (Vec<Matrix>, Vec<Position>, Vec<Rotation>, Vec<Velocity>);

    pub fn columns(count: usize) -> Columns {
        (0..count).map(entity).collect()
    }
}

/// Also starts the peers' threads, so call it once.
pub fn entrants() -> [Entrant; 6] {
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build_global().expect("rayon has not started yet");
    // Bevy's calling thread works too, but with a pool of one its parallel loops stay serial.
    bevy_tasks::ComputeTaskPool::get_or_init(|| bevy_tasks::TaskPoolBuilder::new().num_threads(THREADS).build());
    [
        Entrant::of::<on_bevy::Bevy>(),
        Entrant::of::<on_flecs::Flecs>(),
        Entrant::of::<on_hecs::Hecs>(),
        Entrant::of::<on_legion::Legion>(),
        Entrant::of::<on_shipyard::Shipyard>(),
        Entrant::of::<floor::Floor>(),
    ]
}
