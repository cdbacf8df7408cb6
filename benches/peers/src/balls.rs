//! The whole tick of the bouncing balls example, on one thread: fall, advance, bounce, change colour.

use crate::race::{Contender, checksum};

/// Declares the components and the rules once for each library, under its own attributes.
macro_rules! balls {
    (data: [$(#[$data:meta])*], tags: [$(#[$tag:meta])*]) => {
        $(#[$data])* #[derive(Clone, Copy)] struct Body { x: f32, y: f32, size: f32 }
        $(#[$data])* #[derive(Clone, Copy)] struct Move { vx: f32, vy: f32 }
        $(#[$data])* #[derive(Clone, Copy)] struct Render { hue: f32 }
        $(#[$tag])* #[derive(Clone, Copy)] struct Field { width: f32, height: f32 }
        $(#[$tag])* struct Gravity;
        $(#[$tag])* struct ColorChange;

        const FIELD: Field = Field { width: 1280.0, height: 720.0 };

        /// Each ball with whether it has `Gravity` and `ColorChange`.
        fn balls(count: usize) -> impl Iterator<Item = ((Body, Move, Render), bool, bool)> {
            (0..count as u64).map(|index| {
                let mut rng = stoa::Random::new(1).keyed(index);
                let (x, y) = (rng.range(40.0..FIELD.width - 40.0), rng.range(40.0..FIELD.height - 40.0));
                let body = Body { x, y, size: (10 + rng.below(50)) as f32 };
                let motion = Move { vx: rng.range(-5.0..5.0), vy: rng.range(-5.0..5.0) };
                ((body, motion, Render { hue: rng.below(360) as f32 }), rng.chance(0.5), rng.chance(0.5))
            })
        }

        #[inline]
        fn fall(motion: &mut Move) {
            motion.vy = (motion.vy + 0.1).min(20.0);
        }

        #[inline]
        fn advance(body: &mut Body, motion: &Move) {
            body.x += motion.vx;
            body.y += motion.vy;
        }

        #[inline]
        fn bounce(body: &mut Body, motion: &mut Move, field: Field) {
            super::bounce_axis(&mut body.x, &mut motion.vx, body.size, field.width);
            super::bounce_axis(&mut body.y, &mut motion.vy, body.size, field.height);
        }

        #[inline]
        fn change_colour(render: &mut Render) {
            render.hue += 1.0;
            if render.hue >= 360.0 {
                render.hue -= 360.0;
            }
        }

        fn values(body: &Body, motion: &Move, render: &Render) -> [f32; 6] {
            [body.x, body.y, body.size, motion.vx, motion.vy, render.hue]
        }

        macro_rules! populate {
            ($world:expr, $count:expr) => {
                $world.spawn((FIELD,));
                for ((body, motion, render), gravity, color_change) in balls($count) {
                    match (gravity, color_change) {
                        (false, false) => _ = $world.spawn((body, motion, render)),
                        (true, false) => _ = $world.spawn((body, motion, render, Gravity)),
                        (false, true) => _ = $world.spawn((body, motion, render, ColorChange)),
                        (true, true) => _ = $world.spawn((body, motion, render, Gravity, ColorChange)),
                    }
                }
            };
        }
    };
}

#[inline]
fn bounce_axis(position: &mut f32, velocity: &mut f32, size: f32, extent: f32) {
    if *position < size {
        (*position, *velocity) = (size, velocity.abs());
    } else if *position > extent - size {
        (*position, *velocity) = (extent - size, -velocity.abs());
    }
}

pub fn contenders(count: usize) -> Vec<Contender> {
    vec![on_stoa::contender(count), on_hecs::contender(count), on_bevy::for_each(count), on_bevy::contiguous(count)]
}

mod on_stoa {
    use stoa::prelude::{App, Component, FixedUpdate, IntoSystems, Query, With};

    use super::{Contender, checksum};

    balls!(data: [#[derive(Component)] #[component(soa)]], tags: [#[derive(Component)]]);

    /// The only one of the three that pays for a scheduler.
    pub fn contender(count: usize) -> Contender {
        let systems = (
            |mut balls: Query<&mut Move, With<Gravity>>| balls.for_each(|mut motion| fall(&mut motion)),
            |mut balls: Query<(&mut Body, &Move)>| balls.for_each(|(mut body, motion)| advance(&mut body, &motion)),
            |mut balls: Query<(&mut Body, &mut Move)>, field: Query<&Field>| {
                let field = *field.single().unwrap();
                balls.for_each(move |(mut body, mut motion)| bounce(&mut body, &mut motion, field));
            },
            |mut balls: Query<&mut Render, With<ColorChange>>| balls.for_each(|mut render| change_colour(&mut render)),
        );
        let mut app = App::new();
        app.threads(1).add_systems(FixedUpdate, systems.chain());
        populate!(app.world_mut(), count);
        Contender::new(["stoa", "systems, for_each"], app, App::tick, |app| {
            let balls = app.world_mut().query::<(&Body, &Move, &Render)>().into_iter();
            checksum(balls.map(|(body, motion, render)| values(&body, &motion, &render)))
        })
    }
}

mod on_hecs {
    use hecs::{With, World};

    use super::{Contender, checksum};

    balls!(data: [], tags: []);

    fn tick(world: &mut World) {
        for motion in world.query_mut::<With<&mut Move, &Gravity>>() {
            fall(motion);
        }
        for (body, motion) in world.query_mut::<(&mut Body, &Move)>() {
            advance(body, motion);
        }
        let field = *world.query_mut::<&Field>().into_iter().next().unwrap();
        for (body, motion) in world.query_mut::<(&mut Body, &mut Move)>() {
            bounce(body, motion, field);
        }
        for render in world.query_mut::<With<&mut Render, &ColorChange>>() {
            change_colour(render);
        }
    }

    pub fn contender(count: usize) -> Contender {
        let mut world = World::new();
        populate!(world, count);
        Contender::new(["hecs", "for"], world, tick, |world| {
            let balls = world.query_mut::<(&Body, &Move, &Render)>().into_iter();
            checksum(balls.map(|(body, motion, render)| values(body, motion, render)))
        })
    }
}

mod on_bevy {
    use bevy_ecs::prelude::*;

    use super::{Contender, checksum};

    balls!(data: [#[derive(Component)]], tags: [#[derive(Component)]]);

    struct Queries {
        falling: QueryState<&'static mut Move, With<Gravity>>,
        advancing: QueryState<(&'static mut Body, &'static Move)>,
        field: QueryState<&'static Field>,
        bouncing: QueryState<(&'static mut Body, &'static mut Move)>,
        changing: QueryState<&'static mut Render, With<ColorChange>>,
    }

    fn contender(api: &'static str, count: usize, tick: fn(&mut World, &mut Queries)) -> Contender {
        let mut world = World::new();
        populate!(world, count);
        let queries = Queries {
            falling: world.query_filtered(),
            advancing: world.query(),
            field: world.query(),
            bouncing: world.query(),
            changing: world.query_filtered(),
        };
        Contender::new(
            ["bevy_ecs", api],
            (world, queries),
            move |(world, queries)| tick(world, queries),
            |(world, _)| {
                let mut balls = world.query::<(&Body, &Move, &Render)>();
                checksum(balls.iter(world).map(|(body, motion, render)| values(body, motion, render)))
            },
        )
    }

    pub fn for_each(count: usize) -> Contender {
        contender("for_each", count, |world, queries| {
            queries.falling.iter_mut(world).for_each(|mut motion| fall(&mut motion));
            queries.advancing.iter_mut(world).for_each(|(mut body, motion)| advance(&mut body, motion));
            let field = *queries.field.single(world).unwrap();
            queries.bouncing.iter_mut(world).for_each(|(mut body, mut motion)| bounce(&mut body, &mut motion, field));
            queries.changing.iter_mut(world).for_each(|mut render| change_colour(&mut render));
        })
    }

    /// Bevy at its fastest: plain slices, with change detection bypassed.
    pub fn contiguous(count: usize) -> Contender {
        contender("contiguous_iter", count, |world, queries| {
            for mut motions in queries.falling.contiguous_iter_mut(world).unwrap() {
                motions.bypass_change_detection().iter_mut().for_each(fall);
            }
            for (mut bodies, motions) in queries.advancing.contiguous_iter_mut(world).unwrap() {
                let balls = bodies.bypass_change_detection().iter_mut().zip(motions);
                balls.for_each(|(body, motion)| advance(body, motion));
            }
            let field = *queries.field.single(world).unwrap();
            for (mut bodies, mut motions) in queries.bouncing.contiguous_iter_mut(world).unwrap() {
                let balls = bodies.bypass_change_detection().iter_mut().zip(motions.bypass_change_detection());
                balls.for_each(|(body, motion)| bounce(body, motion, field));
            }
            for mut renders in queries.changing.contiguous_iter_mut(world).unwrap() {
                renders.bypass_change_detection().iter_mut().for_each(change_colour);
            }
        })
    }
}
