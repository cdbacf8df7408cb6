//! Schelling's model of segregation, to the rules of JuliaDynamics' ABMFrameworksComparison.
//!
//! An agent with enough neighbours of its own group is happy for good. Any other moves to a random empty cell.
//! The rules leave the order of turns free. That of the spawns is the fastest, as it walks memory from end to end.

use stoa::prelude::*;
use stoa::{Cells, Reflect};

#[derive(Resource, Reflect, Clone, Copy)]
pub struct Schelling {
    pub side: u32,
    pub agents: usize,
    pub radius: u32,
    pub minimum_to_be_happy: usize,
}

impl Schelling {
    pub const SMALL: Self = Self { side: 40, agents: 1000, radius: 1, minimum_to_be_happy: 3 };
    pub const LARGE: Self = Self { side: 100, agents: 8000, radius: 2, minimum_to_be_happy: 8 };
}

/// Each agent's cell, and which of the two groups it is in.
pub type Town = Cells<bool>;

#[derive(Component, Clone, Copy)]
pub struct Happy(pub bool);

/// Only these have anything to do.
#[derive(Resource, Clone)]
pub struct Unhappy(pub Vec<Entity>);

impl Plugin for Schelling {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).insert_resource(Town::bounded([self.side; 2]));
        app.add_systems(Startup, settle).add_systems(FixedUpdate, step);
    }
}

pub fn settle(model: Res<Schelling>, mut town: ResMut<Town>, random: Res<Random>, mut commands: Commands) {
    let mut rng = random.stream("settle").rng();
    let agents = Vec::from_iter((0..model.agents).map(|_| commands.spawn(Happy(false))));
    for (number, &agent) in agents.iter().enumerate() {
        let home = town.random_empty_cell(&mut rng).expect("there are more agents than cells");
        town.insert(agent, home, number % 2 == 0);
    }
    commands.insert_resource(Unhappy(agents));
}

fn step(
    (mut moods, mut unhappy, mut town): (Query<&mut Happy>, ResMut<Unhappy>, ResMut<Town>),
    (model, random): (Res<Schelling>, Res<Random>),
) {
    let (model, mut rng) = (*model, random.rng());
    town.take_turns(&mut unhappy.0, |mut agent| {
        if agent.moore(model.radius).count(agent.payload()) < model.minimum_to_be_happy {
            // It is still unhappy. If no cell is empty, no later turn could change that.
            return agent.move_to_empty(&mut rng).is_some();
        }
        moods.get_mut(agent.entity()).expect("each occupant is an agent").0 = true;
        false
    });
}
