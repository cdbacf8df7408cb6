//! Adds a velocity to a position, on entities that also carry a matrix and a rotation.

use stoa::glam::{Mat4, Quat, Vec3};

use crate::race::{Contender, checksum};

macro_rules! components {
    ($(#[$attribute:meta])*) => {
        $(#[$attribute])* struct Matrix(#[expect(dead_code, reason = "ballast")] super::Mat4);
        $(#[$attribute])* struct Rotation(#[expect(dead_code, reason = "ballast")] super::Quat);
        $(#[$attribute])* struct Position(super::Vec3);
        $(#[$attribute])* struct Velocity(super::Vec3);

        fn entities(count: usize) -> impl Iterator<Item = (Matrix, Position, Rotation, Velocity)> {
            use super::{Mat4, Quat, Vec3};
            (0..count).map(|index| {
                let velocity = Velocity(Vec3::new(1.0, 0.5, (index % 100) as f32));
                (Matrix(Mat4::IDENTITY), Position(Vec3::ZERO), Rotation(Quat::IDENTITY), velocity)
            })
        }
    };
}

pub fn contenders(count: usize) -> Vec<Contender> {
    vec![on_stoa::contender(count), on_hecs::contender(count), on_bevy::contender(count)]
}

mod on_stoa {
    use stoa::prelude::*;

    use super::{Contender, checksum};

    components!(#[derive(Component)]);

    pub fn contender(count: usize) -> Contender {
        let mut world = World::new();
        world.spawn_batch(entities(count));
        let step = |world: &mut World| {
            world.query::<(&mut Position, &Velocity)>().for_each(|(mut position, velocity)| position.0 += velocity.0);
        };
        Contender::new(["stoa", "for_each, unsplit"], world, step, |world| {
            checksum(world.query::<&Position>().iter().map(|position| position.0.to_array()))
        })
    }
}

mod on_hecs {
    use hecs::World;

    use super::{Contender, checksum};

    components!();

    pub fn contender(count: usize) -> Contender {
        let mut world = World::new();
        world.spawn_batch(entities(count));
        let step = |world: &mut World| {
            for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
                position.0 += velocity.0;
            }
        };
        Contender::new(["hecs", "for"], world, step, |world| {
            checksum(world.query_mut::<&Position>().into_iter().map(|position| position.0.to_array()))
        })
    }
}

mod on_bevy {
    use bevy_ecs::prelude::*;

    use super::{Contender, checksum};

    components!(#[derive(Component)]);

    pub fn contender(count: usize) -> Contender {
        let mut world = World::new();
        world.spawn_batch(entities(count));
        let mut query = world.query::<(&mut Position, &Velocity)>();
        let step = move |world: &mut World| {
            for (mut positions, velocities) in query.contiguous_iter_mut(world).unwrap() {
                let rows = positions.bypass_change_detection().iter_mut().zip(velocities);
                rows.for_each(|(position, velocity)| position.0 += velocity.0);
            }
        };
        Contender::new(["bevy_ecs", "contiguous_iter"], world, step, |world| {
            checksum(world.query::<&Position>().iter(world).map(|position| position.0.to_array()))
        })
    }
}
