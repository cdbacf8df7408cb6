//! Without `Cells`: wolves find the sheep of a cell by a key, or in a `SpatialGrid` that is rebuilt in each tick.

use stoa::Lookup;
use stoa::prelude::*;

use super::model::{Grass, grow};
use super::plain::{Animal, populate};
use super::{Outcome, Wolves, play_app};

#[derive(Component)]
struct Sheep(Animal);

#[derive(Component)]
struct Wolf(Animal);

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
#[component(key)]
struct Cell([i32; 2]);

pub fn by_key(model: Wolves, seed: u64) -> Outcome {
    fn hunt(mut hunt: Hunt, sheep: Lookup<Cell>) {
        let side = hunt.model.side as i32;
        hunt.run(|wolf, flock| wolf.search(side, |cell| sheep.find_all(&Cell(cell)).find(|&sheep| eat(flock, sheep))));
    }
    let mut app = set_up::<true>(model, seed);
    play_app::<Sheep, Wolf>(app.add_systems(FixedUpdate, (graze::<true>, hunt, grow).chain()))
}

pub fn by_grid(model: Wolves, seed: u64) -> Outcome {
    fn index(mut grid: ResMut<SpatialGrid<Entity>>, mut flock: Query<(Entity, &Sheep)>) {
        grid.rebuild(&mut flock, |(entity, sheep)| (middle(sheep.0.at), entity));
    }
    fn hunt(mut hunt: Hunt, grid: Res<SpatialGrid<Entity>>) {
        hunt.run(|wolf, flock| {
            let around = Rect::from_corners(middle(wolf.at), middle(wolf.at)).grown(1.0);
            grid.within_rect(around).map(|(_, sheep)| sheep).find(|&sheep| eat(flock, sheep))
        });
    }
    let mut app = set_up::<false>(model, seed);
    app.insert_resource(SpatialGrid::<Entity>::new(1.0));
    play_app::<Sheep, Wolf>(app.add_systems(FixedUpdate, (graze::<false>, index, hunt, grow).chain()))
}

fn middle(cell: [i32; 2]) -> [f32; 2] {
    cell.map(|at| at as f32 + 0.5)
}

fn set_up<const KEYED: bool>(model: Wolves, seed: u64) -> App {
    let (mut app, random) = (crate::one_thread(), Random::new(seed));
    let (flock, pack, grass) = populate(model, &mut random.stream("populate").rng());
    let world = app.insert_resource(model).insert_resource(random).insert_resource(Grass(grass)).world_mut();
    for sheep in flock {
        _ = if KEYED { world.spawn((Sheep(sheep), Cell(sheep.at))) } else { world.spawn(Sheep(sheep)) };
    }
    world.spawn_batch(pack.into_iter().map(Wolf));
    app
}

fn graze<const KEYED: bool>(
    mut flock: Query<(Entity, &mut Sheep)>,
    (mut grass, model, random): (ResMut<Grass>, Res<Wolves>, Res<Random>),
    mut commands: Commands,
) {
    let mut rng = random.stream("graze").rng();
    for (entity, mut sheep) in flock.iter_mut().shuffled(&mut rng) {
        let sheep = &mut sheep.0;
        sheep.walk(model.side as i32, &mut rng);
        sheep.graze(&model, &mut grass.0);
        if sheep.energy < 1.0 {
            commands.despawn(entity);
            continue;
        }
        if KEYED {
            commands.insert(entity, Cell(sheep.at));
        }
        if let Some(lamb) = sheep.breed(&mut rng) {
            _ = if KEYED { commands.spawn((Sheep(lamb), Cell(lamb.at))) } else { commands.spawn(Sheep(lamb)) };
        }
    }
}

/// Whether the sheep was still there to be eaten. One that was not stays in the index until the flush.
fn eat(flock: &mut Query<&mut Sheep>, sheep: Entity) -> bool {
    std::mem::take(&mut flock.get_mut(sheep).unwrap().0.energy) > 0.0
}

#[derive(SystemParam)]
struct Hunt<'w> {
    pack: Query<'w, (Entity, &'static mut Wolf)>,
    flock: Query<'w, &'static mut Sheep>,
    model: Res<'w, Wolves>,
    random: Res<'w, Random>,
    commands: Commands<'w>,
}

impl Hunt<'_> {
    fn run(&mut self, catch: impl Fn(&Animal, &mut Query<&'static mut Sheep>) -> Option<Entity>) {
        let (mut rng, side) = (self.random.stream("hunt").rng(), self.model.side as i32);
        for (entity, mut wolf) in self.pack.iter_mut().shuffled(&mut rng) {
            let wolf = &mut wolf.0;
            wolf.walk(side, &mut rng);
            if let Some(prey) = catch(wolf, &mut self.flock) {
                self.commands.despawn(prey);
                wolf.energy += wolf.meal;
            }
            if wolf.energy < 0.0 {
                self.commands.despawn(entity);
            } else if let Some(cub) = wolf.breed(&mut rng) {
                self.commands.spawn(Wolf(cub));
            }
        }
    }
}
