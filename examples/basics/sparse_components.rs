//! A sparse component comes and goes without moving its entity to another table.

use stoa::prelude::*;

#[derive(Component)]
struct Distance(u32);

/// The ticks that it has left.
#[derive(Component)]
#[component(sparse)]
struct Stunned(u32);

fn run(distance: &mut Distance, _: Without<Stunned>) {
    distance.0 += 1;
}

fn recover(mut stunned: Query<(Entity, &mut Stunned)>, mut commands: Commands) {
    for (runner, mut stun) in &mut stunned {
        stun.0 -= 1;
        if stun.0 == 0 {
            println!("{runner} is back on its feet");
            commands.remove::<Stunned>(runner);
        }
    }
}

pub fn main() -> Result<(), EntityError> {
    let mut app = App::new();
    app.add_systems(FixedUpdate, (run, recover).chain());
    let runners = app.world_mut().spawn_batch([0; 3].map(Distance)).to_vec();

    app.world_mut().insert(runners[0], Stunned(2))?;
    (0..5).for_each(|_| app.tick());

    // The first runner has lost two ticks, but not its place in the table.
    assert!(app.world_mut().query::<&Distance>().iter().map(|distance| distance.0).eq([3, 5, 5]));
    assert_eq!(app.world().table_stats().count(), 1);
    Ok(())
}
