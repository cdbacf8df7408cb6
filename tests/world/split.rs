//! Splitting a component changes where its fields are, and nothing else.

use std::fmt::Debug;
use std::time::Duration;

use stoa::glam::*;
use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Field};

use crate::support::{Marker, assert_panics};

/// Declares a ball, and a function that moves many of them by every route and returns their bits.
macro_rules! simulation {
    ($module:ident, $(#[$layout:meta])? |$lanes:ident| $shift:expr) => {
        mod $module {
            use super::*;

            #[derive(Component, Clone, Copy)]
            $(#[$layout])?
            #[repr(C)]
            pub struct Ball {
                bounces: u8,
                y: f64,
                falling: bool,
                speed: f32,
            }

            impl Ball {
                fn fall(&mut self) {
                    self.speed = (self.speed + 0.7).min(20.0);
                    self.y += f64::from(self.speed);
                    if self.y > 500.0 {
                        (self.y, self.speed, self.bounces) = (500.0, -self.speed, self.bounces + 1);
                    }
                    self.falling = self.speed > 0.0;
                }
            }

            pub fn run() -> Vec<(Entity, u8, u64, bool, u32)> {
                let mut world = World::new();
                let ball = |n: usize| Ball { bounces: 0, y: n as f64 / 3.0, falling: false, speed: (n % 37) as f32 };
                let balls = world.spawn_batch((0..2 * BLOCK_ROWS + 13).map(ball)).to_vec();
                balls.iter().step_by(50).for_each(|&ball| world.insert(ball, Marker).unwrap());

                let mut query = world.query::<&mut Ball>();
                query.for_each(|mut ball| ball.fall());
                query.par_for_each(|mut ball| ball.fall());
                query.iter_mut().for_each(|mut ball| ball.fall());
                for mut ball in &mut query {
                    ball.fall();
                }
                balls.iter().step_by(3).for_each(|&ball| query.get_mut(ball).unwrap().fall());
                query.for_each_lanes(|$lanes| $shift);
                balls.iter().step_by(7).for_each(|&ball| world.get_mut::<Ball>(ball).unwrap().fall());
                world.query::<Option<&mut Ball>>().for_each(|ball| ball.unwrap().fall());

                let rows = world.query::<(Entity, &Ball)>().into_iter();
                rows.map(|(id, ball)| (id, ball.bounces, ball.y.to_bits(), ball.falling, ball.speed.to_bits())).collect()
            }
        }
    };
}

simulation!(whole, |balls| balls.iter_mut().for_each(|ball| ball.y -= f64::from(ball.speed)));
simulation!(
    split,
    #[component(soa)]
    |balls| balls.y.iter_mut().zip(balls.speed).for_each(|(y, speed)| *y -= f64::from(*speed))
);

#[test]
fn split_and_unsplit_give_the_same_bits() {
    assert_eq!(split::run(), whole::run());
}

/// A field between two bytes, so that most types leave padding on both sides.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
#[repr(C)]
struct Between<F>(u8, F, u8);

/// Checks that a field can be stored, moved and written, and that its two values are told apart.
#[track_caller]
fn round_trip<F: Field + PartialEq + Debug>(old: F, new: F) {
    assert!(old.difference(old) == 0 && old.difference(new) != 0);

    let mut world = World::new();
    let [moved, looped, looked_up] = [1, 2, 3].map(|mark| world.spawn(Between(mark, old, !mark)));
    world.insert(moved, Marker).unwrap();
    world.query::<&mut Between<F>>().for_each(|mut row| row.1 = if row.0 == 2 { new } else { row.1 });
    world.get_mut::<Between<F>>(looked_up).unwrap().1 = new;

    let mut lane = Vec::new();
    world.query::<&Between<F>>().for_each_lanes(|lanes| lane.extend_from_slice(lanes.1));
    assert_eq!(lane, [new, new, old]);
    assert_eq!(world.remove(moved), Ok(Between(1, old, !1)));
    assert_eq!(*world.get::<Between<F>>(looped).unwrap(), Between(2, new, !2));
}

#[test]
fn every_type_of_field_works() {
    #[derive(Field, Clone, Copy, Debug, PartialEq)]
    enum Team {
        Red,
        Blue = 1000,
    }

    #[derive(Field, Clone, Copy, Debug, PartialEq)]
    struct Padded(u8, u64);

    // Only the highest bit differs, which a careless narrowing would lose.
    macro_rules! integers {
        ($($type:ty),*) => { $(round_trip::<$type>(0, 1 << (<$type>::BITS - 1));)* };
    }
    integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

    macro_rules! glam {
        ($old:ident, $new:ident: $($type:ty),*) => { $(round_trip(<$type>::$old, <$type>::$new);)* };
    }
    glam!(ZERO, Y: Vec2, DVec2, IVec2, UVec2);
    glam!(ZERO, Z: Vec3, Vec3A, DVec3, IVec3, UVec3);
    glam!(ZERO, W: Vec4, DVec4, IVec4, UVec4);
    glam!(ZERO, IDENTITY: Mat2, Mat3, Mat4, Affine2);
    round_trip(Quat::IDENTITY, -Quat::IDENTITY);
    round_trip(DQuat::IDENTITY, -DQuat::IDENTITY);

    let [first, second] = [1, 2].map(|generation| Entity::from_bits(generation << 32).unwrap());
    round_trip(first, second);
    round_trip(None, Some(first));
    round_trip(0.0_f32, -0.0);
    round_trip(0.0_f64, -0.0);
    round_trip(false, true);
    round_trip(Duration::new(1, 1), Duration::new(1, 2));
    round_trip(Duration::new(1, 1), Duration::new(1 << 40 | 1, 1));
    round_trip('a', '𝄞');
    round_trip([[0_u16; 3]; 2], [[0; 3], [0, 0, 1]]);
    let [second, longer] = [0, 1].map(|nanos| std::time::Duration::new(1, nanos));
    round_trip(Timer::once(second), Timer::once(longer));
    round_trip(Tween::new(0.0, 1.0, second), Tween::new(0.0, 2.0, second));
    round_trip(stoa::Follow::new(1.0), stoa::Follow::new(2.0));
    round_trip(Team::Red, Team::Blue);
    round_trip(Padded(1, 2), Padded(1, 3));
}

#[test]
fn a_component_may_have_more_lanes_than_the_loop_has_parameters() {
    #[derive(Component, Clone, Copy, Default)]
    #[component(soa, track)]
    struct Many(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8);

    let mut world = World::new();
    world.spawn_batch([(Many::default(), Between(1, 0.0_f32, 2)); 100]);
    world.query::<(&mut Many, &mut Between<f32>)>().for_each(|(mut many, mut between)| {
        (many.0, many.11, many.13, between.1) = (between.0, between.2, 3, 4.0);
    });
    let rows = world.query::<(&Many, &Between<f32>)>();
    let written = rows.iter().filter(|(many, between)| (many.0, many.11, many.13, between.1) == (1, 2, 3, 4.0));
    assert_eq!(written.count(), 100);
}

#[test]
fn a_panic_or_a_forgotten_mut_loses_only_that_write() {
    let mut world = World::new();
    let entities = [0, 1, 2].map(|mark| world.spawn(Between(mark, 0_u32, 0)));
    assert_panics("midway", || {
        world.query::<&mut Between<u32>>().for_each(|mut row| {
            row.1 = 1;
            assert!(row.0 != 1, "midway");
        });
    });
    let mut forgotten = world.get_mut::<Between<u32>>(entities[2]).unwrap();
    forgotten.1 = 2;
    std::mem::forget(forgotten);

    assert_eq!(entities.map(|entity| world.get::<Between<u32>>(entity).unwrap().1), [1, 0, 0]);
}
