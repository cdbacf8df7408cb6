//! Schelling's model of segregation, to the rules of JuliaDynamics' ABMFrameworksComparison.
//!
//! An agent with enough neighbours of its own group is happy for good. Any other moves to a random empty cell.

use stoa::Cells;
use stoa::prelude::*;

#[derive(Resource, Clone, Copy)]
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

#[derive(Checksum, Clone, Copy, PartialEq)]
pub enum Group {
    Coral,
    Sky,
}

/// The town has its position and its group.
#[derive(Component, Clone, Copy)]
pub struct Agent {
    pub happy: bool,
}

/// Only these have anything to do.
#[derive(Resource, Clone)]
pub struct Unhappy(pub Vec<Entity>);

pub type Town = Cells<Group>;

impl Plugin for Schelling {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).add_systems(Startup, settle).add_systems(FixedUpdate, step);
    }
}

pub fn settle(model: Res<Schelling>, random: Res<Random>, mut commands: Commands) {
    let (mut town, mut rng, mut unhappy) = (Town::bounded([model.side; 2]), random.stream("settle").rng(), Vec::new());
    for group in [Group::Coral, Group::Sky].into_iter().cycle().take(model.agents) {
        let agent = commands.spawn(Agent { happy: false });
        let home = town.random_empty_cell(&mut rng).expect("there are more agents than cells");
        town.insert(agent, home, group);
        unhappy.push(agent);
    }
    commands.insert_resource(town);
    commands.insert_resource(Unhappy(unhappy));
}

fn step(
    mut agents: Query<&mut Agent>,
    mut unhappy: ResMut<Unhappy>,
    mut town: ResMut<Town>,
    model: Res<Schelling>,
    random: Res<Random>,
) {
    let mut rng = random.rng();
    rng.shuffle(&mut unhappy.0);
    unhappy.0.retain(|&entity| {
        let Some((home, group)) = town.cell_of(entity).zip(town.get(entity)) else { return false };
        let happy = town.moore(home, model.radius).count(group) >= model.minimum_to_be_happy;
        if happy {
            agents.get_mut(entity).expect("each occupant is an agent").happy = true;
        } else if let Some(new_home) = town.random_empty_cell(&mut rng) {
            town.move_to(entity, new_home);
        }
        !happy
    });
}
