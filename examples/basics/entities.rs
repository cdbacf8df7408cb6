//! An entity is an id, and its components are its data. A world needs no app.

use stoa::prelude::*;

#[derive(Component)]
struct Health(u32);

#[derive(Component)]
struct Shield(u32);

/// A component with no fields is a tag, and takes no memory.
#[derive(Component)]
struct Hostile;

pub fn main() -> Result<(), EntityError> {
    let mut world = World::new();
    let knight = world.spawn(Health(20));
    let goblin = world.spawn((Health(6), Hostile));
    println!("spawned the knight {knight} and the goblin {goblin}");

    // Components come and go while the entity lives.
    world.insert(knight, Shield(5))?;
    let Shield(blocked) = world.remove::<Shield>(knight)?;
    world.get_mut::<Health>(knight).unwrap().0 -= 8 - blocked;

    let health = world.get::<Health>(knight).unwrap().0;
    println!("the shield broke, and the knight has {health} health");
    assert_eq!(health, 17);
    assert!(!world.has::<Shield>(knight));

    // An id that outlives its entity is refused, even once another entity has taken its slot.
    world.despawn(goblin)?;
    let troll = world.spawn((Health(40), Hostile));
    let error = world.insert(goblin, Shield(1)).unwrap_err();
    println!("the troll is {troll}, and {error}");
    assert_eq!(world.len(), 2);
    Ok(())
}
