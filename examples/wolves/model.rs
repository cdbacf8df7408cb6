//! Wolves, sheep and grass, to the rules of JuliaDynamics' ABMFrameworksComparison.
//!
//! In each tick the sheep and then the wolves, in random order, take a step, eat if they can, and starve or may breed.

use stoa::glam::IVec2;
use stoa::prelude::*;
use stoa::{Cells, Rng};

#[derive(Resource, Clone, Copy)]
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

#[derive(Checksum, Clone, Copy)]
pub struct Animal {
    pub at: IVec2,
    energy: f64,
    fertility: f64,
    /// The energy of one meal.
    meal: f64,
}

#[derive(Component, Clone, Copy)]
pub struct Sheep(pub Animal);

#[derive(Component, Clone, Copy)]
pub struct Wolf(pub Animal);

/// Where the sheep are. Nobody looks for a wolf.
pub type Pasture = Cells;

/// For each cell, the ticks until its grass is fully grown.
#[derive(Resource, Clone)]
pub struct Grass(pub Vec<u8>);

impl Plugin for Wolves {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).add_systems(Startup, populate).add_systems(FixedUpdate, (graze, hunt, grow));
    }
}

fn populate(model: Res<Wolves>, random: Res<Random>, mut commands: Commands) {
    let (mut pasture, mut rng) = (Pasture::bounded([model.side; 2]), random.stream("populate").rng());
    let mut animal = |pasture: &Pasture, fertility, meal| Animal {
        at: pasture.random_cell(&mut rng),
        energy: rng.range_f64(1.0..2.0 * meal),
        fertility,
        meal,
    };
    for _ in 0..model.sheep {
        let sheep = animal(&pasture, model.sheep_fertility, 5.0);
        pasture.insert(commands.spawn(Sheep(sheep)), sheep.at, ());
    }
    for _ in 0..model.wolves {
        commands.spawn(Wolf(animal(&pasture, model.wolf_fertility, 13.0)));
    }
    let grass = (0..model.side.pow(2)).map(|_| if rng.chance(0.5) { 0 } else { 1 + rng.range(0..model.regrowth) });
    commands.insert_resource(Grass(grass.collect()));
    commands.insert_resource(pasture);
}

impl Animal {
    #[inline(always)]
    fn walk(&mut self, pasture: &Pasture, rng: &mut Rng) {
        self.at = pasture.moore(self.at, 1).random_cell(rng).unwrap_or(self.at);
        self.energy -= 1.0;
    }

    fn breed(&mut self, rng: &mut Rng) -> Option<Self> {
        (rng.fraction_f64() < self.fertility).then(|| {
            self.energy /= 2.0;
            *self
        })
    }
}

fn graze(
    mut flock: Query<(Entity, &mut Sheep)>,
    (mut pasture, mut grass): (ResMut<Pasture>, ResMut<Grass>),
    (model, random): (Res<Wolves>, Res<Random>),
    mut commands: Commands,
) {
    let mut rng = random.stream("graze").rng();
    for (entity, mut sheep) in flock.iter_mut().shuffled(&mut rng) {
        let sheep = &mut sheep.0;
        sheep.walk(&pasture, &mut rng);
        pasture.move_to(entity, sheep.at);
        let countdown = &mut grass.0[pasture.index(sheep.at)];
        if *countdown == 0 {
            (sheep.energy, *countdown) = (sheep.energy + sheep.meal, model.regrowth);
        }
        if sheep.energy < 1.0 {
            // The despawn waits for the flush, and meanwhile no wolf may find this sheep.
            pasture.remove(entity);
            commands.despawn(entity);
        } else if let Some(lamb) = sheep.breed(&mut rng) {
            pasture.insert(commands.spawn(Sheep(lamb)), lamb.at, ());
        }
    }
}

pub fn hunt(
    mut pack: Query<(Entity, &mut Wolf)>,
    mut pasture: ResMut<Pasture>,
    (model, random): (Res<Wolves>, Res<Random>),
    mut commands: Commands,
) {
    let mut rng = random.stream("hunt").rng();
    for (entity, mut wolf) in pack.iter_mut().shuffled(&mut rng) {
        let wolf = &mut wolf.0;
        wolf.walk(&pasture, &mut rng);
        let prey = pasture.moore(wolf.at, model.reach).with_center().occupants().next();
        if let Some((sheep, ())) = prey {
            pasture.remove(sheep);
            commands.despawn(sheep);
            wolf.energy += wolf.meal;
        }
        if wolf.energy < 0.0 {
            commands.despawn(entity);
        } else if let Some(cub) = wolf.breed(&mut rng) {
            commands.spawn(Wolf(cub));
        }
    }
}

pub fn grow(mut grass: ResMut<Grass>) {
    grass.0.iter_mut().for_each(|countdown| *countdown = countdown.saturating_sub(1));
}
