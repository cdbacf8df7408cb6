//! An observer runs as soon as an event is triggered or a component comes or goes. A one-shot system runs on demand.

use stoa::Remove;
use stoa::prelude::*;

#[derive(Component)]
struct Coins(u32);

#[derive(Resource, Default)]
struct Floor(u32);

/// It goes on to the parent of its target, unless an observer stops it.
#[derive(EntityEvent)]
#[entity_event(auto_propagate)]
struct Kicked(Entity);

fn shatter(mut kicked: On<Kicked>, mut commands: Commands) {
    println!("{} shatters, from a kick to {}", kicked.0, kicked.original_event_target());
    commands.despawn(kicked.0);
    kicked.propagate(false);
}

/// It runs just before the component goes, so the value can still be read.
fn spill(lost: On<Remove<Coins>>, coins: Query<&Coins>, mut floor: ResMut<Floor>) -> Result<(), QueryError> {
    floor.0 += coins.get(lost.entity)?.0;
    Ok(())
}

fn pick_up(In(most): In<u32>, mut floor: ResMut<Floor>) -> u32 {
    let taken = floor.0.min(most);
    floor.0 -= taken;
    taken
}

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.init_resource::<Floor>();
    world.add_observer(spill);

    let vase = world.spawn(Coins(12));
    let handle = world.spawn(ChildOf(vase));
    world.observe(vase, shatter)?;
    world.trigger(Kicked(handle));
    assert!(world.is_empty());

    assert_eq!(world.run_system_cached_with(pick_up, 10)?, 10);
    assert_eq!(world.run_system_cached_with(pick_up, 10)?, 2);
    Ok(())
}
