//! A system cannot spawn or despawn while others are reading the world. It queues commands, which a flush applies.

use stoa::prelude::*;

#[derive(Component)]
struct Egg;

#[derive(Component)]
struct Chick;

fn lay(mut commands: Commands) {
    // The id is known at once, though the entity is not yet in the world.
    let egg = commands.spawn(Egg);
    println!("laid {egg}");
}

fn look_too_early(eggs: Query<&Egg>) {
    assert_eq!(eggs.count(), 0);
}

fn hatch(eggs: Query<Entity, With<Egg>>, mut commands: Commands) {
    for egg in &eggs {
        println!("hatching {egg}");
        commands.remove::<Egg>(egg);
        commands.insert(egg, Chick);
    }
}

pub fn main() {
    let mut app = App::new();
    // There is a flush before `hatch`, because it asks to be after `lay`, and another at the end of the stage.
    app.add_systems(FixedUpdate, (lay, look_too_early, hatch.after(lay))).tick();

    assert_eq!(app.world_mut().query::<&Chick>().count(), 1);
    assert_eq!(app.world_mut().query::<&Egg>().count(), 0);
}
