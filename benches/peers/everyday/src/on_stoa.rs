//! The same code twice, with and without `#[component(soa)]`.

macro_rules! rows {
    ($storage:ident $(, #[$attribute:meta])?) => {
        pub mod $storage {
            use race::{Contender, Phases, checksum};
            use stoa::prelude::{Entity, World};

            use crate::components::{DELTA, declare_components, declare_steer, populate};
            use crate::rows::Row;

            type State = crate::components::State<World, Entity>;

            declare_components!($(#[$attribute])?);
            declare_steer!();

            pub fn contender(row: Row) -> Contender {
                let mut world = World::new();
                let ids = populate!(world);
                let phases = Phases::new(State { world, ids, sum: 0 }, |State { world, sum, .. }| {
                    let rows = world.query::<(&Position, &Velocity, &Stats)>().into_iter();
                    *sum ^ checksum(rows.map(|(position, velocity, stats)| values(&position, &velocity, &stats)))
                });
                let step = match row {
                    Row::Get => get,
                    Row::GetMut => get_mut,
                    Row::ForMove => for_move,
                    Row::ForTwoOfTen => for_two_of_ten,
                    Row::EachTwoOfTen => each_two_of_ten,
                    Row::EachHelper => each_helper,
                };
                phases.timed(step).by(stringify!($storage))
            }

            fn get(State { world, ids, sum }: &mut State) {
                let positions = world.query::<&Position>();
                let mut total = 0;
                for &id in ids.iter() {
                    let position = positions.get(id).unwrap();
                    total += u64::from((position.0.x + position.0.y).to_bits());
                }
                *sum = total;
            }

            fn get_mut(State { world, ids, .. }: &mut State) {
                let mut stats = world.query::<&mut Stats>();
                for &id in ids.iter() {
                    stats.get_mut(id).unwrap().health -= 1.0;
                }
            }

            fn for_move(State { world, .. }: &mut State) {
                for (mut position, velocity) in world.query::<(&mut Position, &Velocity)>() {
                    position.0 += velocity.0 * DELTA;
                }
            }

            fn for_two_of_ten(State { world, .. }: &mut State) {
                for mut stats in world.query::<&mut Stats>() {
                    stats.mana += stats.mana_gain;
                }
            }

            fn each_two_of_ten(State { world, .. }: &mut State) {
                world.query::<&mut Stats>().for_each(|mut stats| stats.mana += stats.mana_gain);
            }

            fn each_helper(State { world, .. }: &mut State) {
                let mut movers = world.query::<(&Position, &mut Velocity)>();
                movers.for_each(|(position, mut velocity)| steer(&position, &mut velocity));
            }
        }
    };
}

rows!(unsplit);
rows!(split, #[component(soa)]);
