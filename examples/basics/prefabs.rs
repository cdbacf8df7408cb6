//! A prefab is a template that no system sees. Its instances copy its components and children, or share its components.

use stoa::prelude::*;
use stoa::{Inherited, IsA, Prefab, Up};

#[derive(Component, Clone)]
struct Distance(u32);

/// There is one for all instances, unless one has its own.
#[derive(Component)]
#[component(shared)]
struct Speed(u32);

#[derive(Component, Clone)]
struct Odometer(u32);

fn drive(distance: &mut Distance, speed: Inherited<Speed>) {
    distance.0 += speed.0;
}

fn show(odometer: &mut Odometer, distance: Up<Distance>) {
    odometer.0 = distance.0;
}

pub fn main() -> Result<(), EntityError> {
    let mut app = App::new();
    let world = app.add_systems(FixedUpdate, (drive, show)).world_mut();
    let car = world.spawn((Prefab, Distance(0), Speed(10)));
    world.spawn((ChildOf(car), Odometer(0)));
    let racer = world.spawn((Prefab, IsA(car), Speed(30)));

    world.instantiate(car, ())?;
    world.instantiate(racer, Distance(100))?;
    world.instantiate(racer, Speed(1))?;
    app.tick();

    let readings = Vec::from_iter(app.world_mut().query::<&Odometer>().iter().map(|odometer| odometer.0));
    println!("the odometers read {readings:?}");
    assert_eq!(readings, [10, 130, 1]);
    Ok(())
}
