//! A snapshot is a copy of the simulation. Netcode goes back to one when an input arrives late, and plays again.

use stoa::SnapshotError;
use stoa::prelude::*;

/// A type takes part in snapshots by being `Clone`.
#[derive(Component, Clone, Copy)]
struct Position(i32);

#[derive(Resource, Clone, Copy)]
struct Steering(i32);

fn steer(position: &mut Position, steering: Res<Steering>) {
    position.0 += steering.0;
}

fn game() -> App {
    let mut app = App::new();
    app.insert_resource(Steering(0)).add_systems(FixedUpdate, steer).world_mut().spawn(Position(0));
    app
}

fn play(app: &mut App, inputs: &[i32]) {
    for &input in inputs {
        app.insert_resource(Steering(input)).tick();
    }
    app.world_mut().query::<&Position>().for_each(|position| println!("{inputs:?} leads to {}", position.0));
}

pub fn main() -> Result<(), SnapshotError> {
    let (mut here, mut there) = (game(), game());
    play(&mut there, &[1, 1, -1, -1]);

    // Only two of those inputs have arrived here, so the others are guessed.
    play(&mut here, &[1, 1]);
    let confirmed = here.snapshot()?;
    play(&mut here, &[1, 1]);
    assert_ne!(here.world().checksum(), there.world().checksum());

    // The rest arrive, and show that the guess was wrong.
    here.restore(&confirmed)?;
    play(&mut here, &[-1, -1]);
    assert_eq!(here.world().checksum(), there.world().checksum());
    Ok(())
}
