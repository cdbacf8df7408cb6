//! A component can require others, and have hooks that run when it is added or removed.

use stoa::Hook;
use stoa::prelude::*;

#[derive(Component)]
#[require(Luggage, Nights = Nights(1))]
#[component(on_add = check_in, on_remove = check_out)]
struct Guest;

#[derive(Component, Default)]
struct Luggage(u32);

#[derive(Component)]
struct Nights(u32);

#[derive(Resource, Default)]
struct Hotel {
    guests: u32,
    takings: u32,
}

fn check_in(mut hook: Hook) {
    println!("{} checks in", hook.entity());
    hook.resource_mut::<Hotel>().guests += 1;
}

/// It runs just before the component goes, so the entity can still be read.
fn check_out(mut hook: Hook) {
    let nights = hook.world().get::<Nights>(hook.entity()).unwrap().0;
    println!("{} checks out after {nights} nights", hook.entity());
    let hotel = hook.resource_mut::<Hotel>();
    hotel.guests -= 1;
    hotel.takings += 80 * nights;
}

pub fn main() -> Result<(), EntityError> {
    let mut world = World::new();
    world.init_resource::<Hotel>();

    // What a spawn leaves out gets the required value, or else the type's default.
    let pilot = world.spawn(Guest);
    let tourist = world.spawn((Guest, Nights(7)));
    assert_eq!((world.get::<Nights>(pilot).unwrap().0, world.get::<Luggage>(pilot).unwrap().0), (1, 0));

    world.despawn(tourist)?;
    let hotel = world.resource::<Hotel>();
    assert_eq!((hotel.guests, hotel.takings), (1, 560));
    Ok(())
}
