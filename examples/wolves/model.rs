//! Wolves, sheep and grass, to the rules of JuliaDynamics' ABMFrameworksComparison.
//!
//! In each tick the sheep and then the wolves, in random order, take a step, eat if they can, and starve or may breed.

use stoa::glam::IVec2;
use stoa::prelude::*;
use stoa::{Cells, Reflect};

#[derive(Resource, Reflect, Clone, Copy)]
pub struct Wolves {
    pub side: u32,
    pub sheep: usize,
    pub wolves: usize,
    pub sheep_fertility: f64,
    pub wolf_fertility: f64,
    pub regrowth: u8,
    /// How far from its own cell a wolf can catch a sheep.
    pub reach: u32,
}

impl Wolves {
    pub const SMALL: Self =
        Self { side: 25, sheep: 60, wolves: 40, sheep_fertility: 0.2, wolf_fertility: 0.1, regrowth: 20, reach: 1 };
    pub const LARGE: Self =
        Self { side: 100, sheep: 1000, wolves: 500, sheep_fertility: 0.4, wolf_fertility: 0.2, regrowth: 10, reach: 1 };
}

#[derive(Component, Clone, Copy)]
pub struct Animal<const IS_SHEEP: bool> {
    pub at: IVec2,
    energy: f64,
    pub fertility: f64,
    /// The energy of one meal.
    meal: f64,
}

pub type Sheep = Animal<true>;
pub type Wolf = Animal<false>;

/// Where the sheep are. Nobody looks for a wolf.
pub type Pasture = Cells;

/// For each cell, the ticks until its grass is fully grown.
#[derive(Resource, Clone)]
pub struct Grass(pub Vec<u8>);

impl Plugin for Wolves {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).insert_resource(Pasture::bounded([self.side; 2]));
        app.add_systems(Startup, populate).add_systems(FixedUpdate, (live::<true>, live::<false>, grow));
    }
}

fn populate(model: Res<Wolves>, mut pasture: ResMut<Pasture>, random: Res<Random>, mut commands: Commands) {
    let mut rng = random.stream("populate").rng();
    for _ in 0..model.sheep {
        let (at, energy) = (pasture.random_cell(&mut rng), rng.range_f64(1.0..10.0));
        pasture.insert(commands.spawn(Sheep { at, energy, fertility: model.sheep_fertility, meal: 5.0 }), at, ());
    }
    for _ in 0..model.wolves {
        let (at, energy) = (pasture.random_cell(&mut rng), rng.range_f64(1.0..26.0));
        commands.spawn(Wolf { at, energy, fertility: model.wolf_fertility, meal: 13.0 });
    }
    let grass = (0..model.side.pow(2)).map(|_| if rng.chance(0.5) { 0 } else { 1 + rng.range(0..model.regrowth) });
    commands.insert_resource(Grass(grass.collect()));
}

fn live<const IS_SHEEP: bool>(
    mut animals: Query<(Entity, &mut Animal<IS_SHEEP>)>,
    (mut pasture, mut grass): (ResMut<Pasture>, ResMut<Grass>),
    (model, random): (Res<Wolves>, Res<Random>),
    mut commands: Commands,
) {
    let (pasture, model, mut rng) = (&mut *pasture, *model, random.keyed(IS_SHEEP.into()));
    for (entity, mut animal) in animals.iter_mut().shuffled(&mut rng) {
        let at = pasture.moore(animal.at, 1).random_cell(&mut rng).unwrap_or(animal.at);
        (animal.at, animal.energy) = (at, animal.energy - 1.0);
        if IS_SHEEP {
            let countdown = &mut grass.0[pasture.index(at)];
            if *countdown == 0 {
                (animal.energy, *countdown) = (animal.energy + animal.meal, model.regrowth);
            }
        } else {
            let prey = pasture.moore(at, model.reach).with_center().occupants().next();
            if let Some((sheep, ())) = prey {
                // A despawn waits for the flush, and meanwhile no wolf may find this sheep.
                pasture.remove(sheep);
                commands.despawn(sheep);
                animal.energy += animal.meal;
            }
        }
        if animal.energy < if IS_SHEEP { 1.0 } else { 0.0 } {
            if IS_SHEEP {
                pasture.remove(entity);
            }
            commands.despawn(entity);
            continue;
        }
        if IS_SHEEP {
            pasture.move_to(entity, at);
        }
        if rng.fraction_f64() < animal.fertility {
            animal.energy /= 2.0;
            let young = commands.spawn(*animal);
            if IS_SHEEP {
                pasture.insert(young, at, ());
            }
        }
    }
}

pub fn grow(mut grass: ResMut<Grass>) {
    grass.0.iter_mut().for_each(|countdown| *countdown = countdown.saturating_sub(1));
}
