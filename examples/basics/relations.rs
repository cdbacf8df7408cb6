//! A relation is a component that points at another entity. It can be followed both ways, and never dangles.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
#[component(relation)]
struct DockedAt(Entity);

/// With `cascade`, the source is despawned with its target.
#[derive(Component, Clone, Copy)]
#[component(relation(cascade))]
struct BoltedTo(Entity);

pub fn main() -> Result<(), EntityError> {
    let mut world = World::new();
    let [north, south] = ["north", "south"].map(|name| world.spawn(Name::new(name)));
    let [ferry, tug] = [DockedAt(north); 2].map(|docked| world.spawn(docked));
    let antenna = world.spawn(BoltedTo(north));
    assert!(world.related::<DockedAt>().sources(north).eq([ferry, tug]));

    // A relation is changed by inserting another, which keeps the index true.
    world.insert(tug, DockedAt(south))?;
    for station in [north, south] {
        let ships: Vec<_> = world.related::<DockedAt>().sources(station).collect();
        println!("docked at {}: {ships:?}", world.get::<Name>(station).unwrap().as_str());
    }

    world.despawn(north)?;
    assert!(world.contains(ferry) && !world.has::<DockedAt>(ferry));
    assert!(!world.contains(antenna));
    assert_eq!(world.related::<DockedAt>().target(tug), Some(south));
    Ok(())
}
