//! The simulation advances in ticks of one length, however long the frames are.

use std::time::Duration;

use stoa::prelude::*;

#[derive(Resource)]
struct Bell(Timer);

/// In a fixed stage, `delta` is the length of a tick.
fn ring(mut bell: ResMut<Bell>, time: Res<Time>) {
    if bell.0.tick(time.delta()) {
        println!("the bell rings in tick {}", time.fixed().steps());
    }
}

/// Plays for two seconds in frames of one length, and returns the number of ticks and of rings.
fn play(frame_millis: u64, paused: bool) -> (u64, u64) {
    println!("frames of {frame_millis} ms, paused: {paused}");
    let mut app = App::new();
    app.insert_resource(Bell(Timer::repeating(Duration::from_secs(1)))).add_systems(FixedUpdate, ring);
    app.world_mut().resource_mut::<Time>().set_paused(paused);

    // A window would make these calls, with the real length of each frame.
    (0..2000 / frame_millis).for_each(|_| app.step(Duration::from_millis(frame_millis)));
    (app.world().resource::<Time>().fixed().steps(), app.world().resource::<Bell>().0.times_finished())
}

pub fn main() {
    assert_eq!(play(5, false), (120, 2));
    assert_eq!(play(100, false), (120, 2));
    assert_eq!(play(100, true), (0, 0));
}
