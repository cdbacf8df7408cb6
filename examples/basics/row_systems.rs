//! A system may be a function of one entity. The scheduler writes the loop, spreads it over the threads, and
//! takes neighbouring systems through the rows in one pass.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Boat {
    position: f32,
    speed: f32,
}

#[derive(Component)]
struct Sail;

#[derive(Resource, Clone, Copy)]
struct Wind(f32);

/// The arguments are the entity's components, filters, and resources that all rows share.
fn catch_wind(boat: &mut Boat, _: With<Sail>, wind: Res<Wind>) {
    boat.speed += wind.0;
}

fn advance(boat: &mut Boat) {
    boat.position += boat.speed;
}

pub fn main() {
    let mut app = App::new();
    let canoe = app.world_mut().spawn(Boat { position: 0.0, speed: 1.0 });
    let yacht = app.world_mut().spawn((Boat { position: 0.0, speed: 1.0 }, Sail));
    app.insert_resource(Wind(2.0)).add_systems(FixedUpdate, (catch_wind, advance));

    app.tick();
    app.tick();
    let positions = [canoe, yacht].map(|boat| app.world().get::<Boat>(boat).unwrap().position);
    println!("the canoe and the yacht are at {positions:?}");
    assert_eq!(positions, [2.0, 8.0]);
}
