//! Schelling's model of segregation: how mixed does a town stay, if each agent wants some neighbours like itself?

use std::process::ExitCode;

use stoa::prelude::*;
use stoa::{Cells, Reflect};
use stoa_experiments::{Dataset, Sweep};

/// The parameters.
#[derive(Resource, Reflect, Clone, Copy)]
struct Segregation {
    side: u32,
    /// The share of cells that are lived in.
    density: f64,
    /// The share of its neighbours that an agent wants in its own group.
    wanted: f64,
}

#[derive(Component, Clone, Copy)]
struct Resident {
    group: u8,
    moves: u32,
}

/// Each cell knows its occupant's group.
type Town = Cells<u8>;

impl Plugin for Segregation {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).add_systems(Startup, settle).add_systems(FixedUpdate, move_house);
    }
}

fn settle(model: Res<Segregation>, random: Res<Random>, mut commands: Commands) {
    let (mut town, mut rng) = (Town::periodic([model.side; 2]), random.stream("settle").rng());
    let residents = (model.density * f64::from(model.side * model.side)) as usize;
    for group in [0, 1].into_iter().cycle().take(residents) {
        let home = town.random_empty_cell(&mut rng).expect("the town is full");
        town.insert(commands.spawn(Resident { group, moves: 0 }), home, group);
    }
    commands.insert_resource(town);
}

fn move_house(
    mut residents: Query<(Entity, &mut Resident)>,
    mut town: ResMut<Town>,
    model: Res<Segregation>,
    random: Res<Random>,
) {
    let mut rng = random.rng();
    for (entity, mut resident) in residents.iter_mut().shuffled(&mut rng) {
        if alike(&town, entity).is_some_and(|share| share < model.wanted)
            && let Some(home) = town.random_empty_cell(&mut rng)
        {
            town.move_to(entity, home);
            resident.moves += 1;
        }
    }
}

/// The share of an agent's neighbours that are in its group, if it has any.
fn alike(town: &Town, entity: Entity) -> Option<f64> {
    let (home, own) = town.get(entity)?;
    let neighbours = town.moore(home, 1).occupants();
    let (same, all) = neighbours.fold((0, 0), |(same, all), (_, group)| (same + u32::from(group == own), all + 1));
    (all > 0).then(|| f64::from(same) / f64::from(all))
}

fn mean_alike(world: &mut World) -> f64 {
    let town = world.resource::<Town>();
    let shares = Vec::from_iter(town.iter().filter_map(|(entity, ..)| alike(town, entity)));
    shares.iter().sum::<f64>() / shares.len() as f64
}

fn main() -> ExitCode {
    let residents = Dataset::agents::<Resident>()
        .every(40)
        .component::<Resident>()
        .agent_column("home", |world, agent| world.resource::<Town>().cell_of(agent).unwrap());

    Sweep::new(Segregation { side: 30, density: 0.9, wanted: 0.5 }, 40)
        .vary("density", [0.7, 0.9])
        .vary("wanted", (0..=10).map(|tenths| f64::from(tenths) / 10.0))
        .seeds(0..8)
        .record("town", Dataset::model().every(2).column("alike", mean_alike))
        .record("residents", residents)
        .main()
}
