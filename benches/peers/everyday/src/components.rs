//! The data and the rules. They are macros so that each contender has a copy of its own, as a program that uses one
//! library would: a function with several callers is less likely to be inlined.

pub const ENTITIES: usize = 10_000;
pub const DELTA: f32 = 1.0 / 60.0;

/// Declares the components. The attributes go on those that hold data.
macro_rules! declare_components {
    ($(#[$storage:meta])*) => {
        use stoa::prelude::{Component, Vec2};

        #[derive(Component, Clone, Copy)] $(#[$storage])* pub struct Position(Vec2);
        #[derive(Component, Clone, Copy)] $(#[$storage])* pub struct Velocity(Vec2);
        #[derive(Component, Clone, Copy)] pub struct Friendly;
        #[derive(Component, Clone, Copy)] pub struct Flying;

        #[derive(Component, Clone, Copy)]
        $(#[$storage])*
        pub struct Stats {
            health: f32, armour: f32, mana: f32, mana_gain: f32, strength: f32,
            agility: f32, range: f32, sight: f32, weight: f32, luck: f32,
        }

        fn entity(index: usize) -> (Position, Velocity, Stats) {
            let n = index as f32;
            let stats = Stats {
                health: 1e6 + n, armour: 1.0, mana: n, mana_gain: 0.5 + n % 3.0, strength: 2.0,
                agility: 3.0, range: 4.0, sight: 5.0, weight: 6.0, luck: 7.0,
            };
            (Position(Vec2::new(n % 100.0, n / 100.0)), Velocity(Vec2::new(1.0 + n % 7.0, n % 5.0 - 2.0)), stats)
        }

        /// What the checksum sees of an entity.
        fn values(&Position(at): &Position, &Velocity(velocity): &Velocity, stats: &Stats) -> [f32; 14] {
            let Stats { health, armour, mana, mana_gain, strength, agility, range, sight, weight, luck } = *stats;
            let ([x, y], [vx, vy]) = (at.to_array(), velocity.to_array());
            [x, y, vx, vy, health, armour, mana, mana_gain, strength, agility, range, sight, weight, luck]
        }
    };
}

/// Declares `steer`, which turns a velocity towards a point and keeps its speed.
macro_rules! declare_steer {
    () => {
        fn steer(position: &Position, velocity: &mut Velocity) {
            let pull = (Vec2::new(640.0, 360.0) - position.0).normalize_or_zero();
            let speed = velocity.0.length();
            velocity.0 = (velocity.0 + pull * 0.1).normalize_or_zero() * speed;
        }
    };
}

/// Spawns the entities into four tables, and gives their ids in a random order.
macro_rules! populate {
    ($world:ident) => {{
        let spawn = |index| {
            let (position, velocity, stats) = entity(index);
            match index % 4 {
                0 => $world.spawn((position, velocity, stats)),
                1 => $world.spawn((position, velocity, stats, Friendly)),
                2 => $world.spawn((position, velocity, stats, Flying)),
                _ => $world.spawn((position, velocity, stats, Friendly, Flying)),
            }
        };
        let mut ids: Vec<_> = (0..$crate::components::ENTITIES).map(spawn).collect();
        fastrand::Rng::with_seed(2).shuffle(&mut ids);
        ids
    }};
}

pub(crate) use {declare_components, declare_steer, populate};

/// A world, its ids in a random order, and what the `get` row has added up.
pub struct State<World, Id> {
    pub world: World,
    pub ids: Vec<Id>,
    pub sum: u64,
}
