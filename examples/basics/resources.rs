//! A resource is a value that belongs to no entity. A `Local` is one that belongs to a single system.

use stoa::prelude::*;

#[derive(Resource)]
struct Wage(u32);

#[derive(Resource, Default)]
struct Purse(u32);

#[derive(Resource)]
struct Bonus(u32);

/// A missing resource is a panic, unless the system takes it as an `Option`.
fn pay(wage: Res<Wage>, bonus: Option<Res<Bonus>>, mut purse: ResMut<Purse>, mut day: Local<u32>) {
    *day += 1;
    purse.0 += wage.0 + bonus.map_or(0, |bonus| bonus.0);
    println!("day {}: {} coins", *day, purse.0);
}

pub fn main() {
    let mut app = App::new();
    app.insert_resource(Wage(10)).init_resource::<Purse>().add_systems(FixedUpdate, pay);
    app.tick();

    // Outside a system, the world lends them.
    app.world_mut().resource_mut::<Wage>().0 = 20;
    app.insert_resource(Bonus(3)).tick();
    assert_eq!(app.world().resource::<Purse>().0, 33);
}
