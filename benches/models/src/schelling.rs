//! The town is the write buffer of a grid that is never swapped, so that the next agent sees a move.

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::dense_number_grid_2d::DenseNumberGrid2D;
use krabmaga::engine::location::Int2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::{Rng, SeedableRng};
use krabmaga::rand_pcg::Pcg64Mcg;

pub fn run() {
    for (size, side, agents, radius, minimum_to_be_happy) in [("small", 40, 1000, 1, 3), ("large", 100, 8000, 2, 8)] {
        let new = |seed| {
            let (groups, rng) = (DenseNumberGrid2D::new(side, side), Pcg64Mcg::seed_from_u64(seed));
            Town { groups, unhappy: agents, radius, minimum_to_be_happy, rng }
        };
        let (time, [unhappy, _]) = crate::play(20, new, |town| [f64::from(town.unhappy), 0.0]);
        println!("schelling, {size}: {time:.3?} a run; mean unhappy {unhappy:.1}");
    }
}

struct Town {
    groups: DenseNumberGrid2D<u8>,
    unhappy: u32,
    radius: i32,
    minimum_to_be_happy: u32,
    rng: Pcg64Mcg,
}

impl Town {
    /// The grid's own `get_random_empty_bag` lists all cells at each call.
    fn move_in(&mut self, group: u8) -> Int2D {
        loop {
            let [x, y] = [(); 2].map(|()| self.rng.random_range(0..self.groups.width));
            if self.groups.get_value_unbuffered(&Int2D { x, y }).is_none() {
                self.groups.set_value_location(group, &Int2D { x, y });
                return Int2D { x, y };
            }
        }
    }
}

impl State for Town {
    crate::state_methods!();

    fn init(&mut self, schedule: &mut Schedule) {
        for group in [0, 1].into_iter().cycle().take(self.unhappy as usize) {
            schedule.schedule_repeating(Box::new(Resident { home: self.move_in(group), group, happy: false }), 0.0, 0);
        }
    }

    fn update(&mut self, _: u64) {}
}

#[derive(Clone)]
struct Resident {
    home: Int2D,
    group: u8,
    happy: bool,
}

impl Agent for Resident {
    fn step(&mut self, state: &mut dyn State) {
        let town: &mut Town = crate::model(state);
        let around = |at: i32| (at - town.radius).max(0)..(at + town.radius + 1).min(town.groups.width);
        let mut alike = 0;
        for x in around(self.home.x) {
            for y in around(self.home.y) {
                alike += u32::from(town.groups.get_value_unbuffered(&Int2D { x, y }) == Some(self.group));
            }
        }
        // It has counted itself.
        self.happy = alike > town.minimum_to_be_happy;
        if self.happy {
            town.unhappy -= 1;
        } else {
            let old_home = std::mem::replace(&mut self.home, town.move_in(self.group));
            town.groups.remove_value_location(&old_home);
        }
    }

    fn is_stopped(&mut self, _: &mut dyn State) -> bool {
        self.happy
    }
}
