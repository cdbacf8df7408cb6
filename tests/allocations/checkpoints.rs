//! A checkpoint needs less than twice the world's memory again, to write or to resume.

use std::sync::atomic::Ordering::Relaxed;

use stoa::prelude::*;

use crate::meter::Meter;

#[derive(Component, Clone, Copy, serde::Serialize, serde::Deserialize)]
#[component(soa)]
struct Body {
    at: Vec2,
    velocity: Vec2,
    size: [f32; 4],
}

#[test]
fn the_peak_is_under_three_times_the_world() {
    const ENTITIES: usize = 100_000;
    let [mut first, mut second] = [(); 2].map(|()| {
        let mut app = App::new();
        app.threads(1).saved_types().component::<Body>("Body");
        app
    });
    let writing = Meter::start();
    first.world_mut().spawn_batch((0..ENTITIES).map(|_| Body { at: Vec2::X, velocity: Vec2::Y, size: [1.0; 4] }));
    let world = writing.bytes_in_use.load(Relaxed);
    let checkpoint = first.checkpoint().unwrap();

    let reading = Meter::start();
    second.resume(&checkpoint.clone()).unwrap();
    assert_eq!(second.world().len(), ENTITIES);
    for (meter, what) in [(writing, "writing"), (reading, "reading")] {
        let ratio = meter.peak.load(Relaxed) as f64 / world as f64;
        assert!((1.0..3.0).contains(&ratio), "{what} took {ratio} times the world's memory");
    }
}
