//! The sheep are in the write buffer of a grid that is never swapped, so that the next wolf sees that one is gone.

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::dense_object_grid_2d::DenseGrid2D;
use krabmaga::engine::location::Int2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::{Rng, SeedableRng};
use krabmaga::rand_pcg::Pcg64Mcg;

const TICKS: u32 = 100;

pub fn run() {
    for (size, side, counts, fertilities, regrowth) in
        [("small", 25, [60, 40], [0.2, 0.1], 20), ("large", 100, [1000, 500], [0.4, 0.2], 10)]
    {
        let new = |seed| Pasture::new(side, counts, fertilities, regrowth, Pcg64Mcg::seed_from_u64(seed));
        let (time, [sheep, wolves]) = crate::play(TICKS, new, |pasture| [pasture.sheep, pasture.wolves].map(f64::from));
        let each = time.as_nanos() as f64 / f64::from(TICKS) / (sheep + wolves);
        println!("wolves, {size}: {time:.3?} a run, {each:.1} ns a step; mean sheep {sheep:.1}, wolves {wolves:.1}");
    }
}

struct Pasture {
    /// The id of each sheep.
    flock: DenseGrid2D<usize>,
    /// Of each sheep, by its id.
    is_dead: Vec<bool>,
    /// The ticks until each cell's grass is fully grown.
    grass: Vec<u8>,
    regrowth: u8,
    sheep: u32,
    wolves: u32,
    /// Those to be scheduled, each with an ordering that is negative for a sheep.
    born: Vec<(Box<dyn Agent>, i32)>,
    rng: Pcg64Mcg,
}

impl Pasture {
    fn new(side: i32, counts: [u32; 2], fertilities: [f64; 2], regrowth: u8, mut rng: Pcg64Mcg) -> Self {
        let grass = (0..side * side).map(|_| if rng.random() { 0 } else { rng.random_range(1..=regrowth) }).collect();
        let [flock, pack] = [(0, 5.0), (1, 13.0)].map(|(kind, meal)| {
            Vec::from_iter((0..counts[kind]).map(|_| {
                let at = Int2D { x: rng.random_range(0..side), y: rng.random_range(0..side) };
                Animal { at, energy: rng.random_range(1.0..2.0 * meal), fertility: fertilities[kind], meal }
            }))
        });
        let grid = DenseGrid2D::new(side, side);
        let mut new = Self { flock: grid, is_dead: vec![], grass, regrowth, sheep: 0, wolves: 0, born: vec![], rng };
        flock.into_iter().for_each(|sheep| new.add_sheep(sheep));
        pack.into_iter().for_each(|wolf| new.add_wolf(wolf));
        new
    }

    fn add_sheep(&mut self, animal: Animal) {
        let id = self.is_dead.len();
        self.flock.set_object_location(id, &animal.at);
        self.is_dead.push(false);
        self.born.push((Box::new(Sheep(id, animal)), -1));
        self.sheep += 1;
    }

    fn add_wolf(&mut self, animal: Animal) {
        self.born.push((Box::new(Wolf(animal)), 0));
        self.wolves += 1;
    }

    fn kill_sheep(&mut self, id: usize, at: Int2D) {
        self.flock.remove_object_location(id, &at);
        self.is_dead[id] = true;
        self.sheep -= 1;
    }

    fn schedule_born(&mut self, schedule: &mut Schedule, time: f32) {
        self.born.drain(..).for_each(|(agent, ordering)| _ = schedule.schedule_repeating(agent, time, ordering));
    }
}

impl State for Pasture {
    crate::state_methods!();

    fn init(&mut self, schedule: &mut Schedule) {
        self.schedule_born(schedule, 0.0);
    }

    fn before_step(&mut self, schedule: &mut Schedule) {
        crate::shuffle(schedule, &mut self.rng);
    }

    fn after_step(&mut self, schedule: &mut Schedule) {
        self.schedule_born(schedule, schedule.time + 1.0);
        self.grass.iter_mut().for_each(|countdown| *countdown = countdown.saturating_sub(1));
    }

    fn update(&mut self, _: u64) {}
}

#[derive(Clone, Copy)]
struct Animal {
    at: Int2D,
    energy: f64,
    fertility: f64,
    meal: f64,
}

impl Animal {
    fn walk(&mut self, pasture: &mut Pasture) {
        const STEPS: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
        let inside = 0..pasture.flock.width;
        self.energy -= 1.0;
        self.at = loop {
            let [x, y] = STEPS[pasture.rng.random_range(0..STEPS.len())];
            let to = Int2D { x: self.at.x + x, y: self.at.y + y };
            if inside.contains(&to.x) && inside.contains(&to.y) {
                break to;
            }
        };
    }

    fn breed(&mut self, rng: &mut Pcg64Mcg) -> Option<Self> {
        (rng.random::<f64>() < self.fertility).then(|| {
            self.energy /= 2.0;
            *self
        })
    }
}

#[derive(Clone)]
struct Sheep(usize, Animal);

impl Agent for Sheep {
    fn step(&mut self, state: &mut dyn State) {
        let (Self(id, sheep), pasture) = (self, crate::model::<Pasture>(state));
        if pasture.is_dead[*id] {
            return;
        }
        pasture.flock.remove_object_location(*id, &sheep.at);
        sheep.walk(pasture);
        pasture.flock.set_object_location(*id, &sheep.at);
        let countdown = &mut pasture.grass[(sheep.at.y * pasture.flock.width + sheep.at.x) as usize];
        if *countdown == 0 {
            (sheep.energy, *countdown) = (sheep.energy + sheep.meal, pasture.regrowth);
        }
        if sheep.energy < 1.0 {
            pasture.kill_sheep(*id, sheep.at);
        } else if let Some(lamb) = sheep.breed(&mut pasture.rng) {
            pasture.add_sheep(lamb);
        }
    }

    fn is_stopped(&mut self, state: &mut dyn State) -> bool {
        crate::model::<Pasture>(state).is_dead[self.0]
    }
}

#[derive(Clone)]
struct Wolf(Animal);

impl Agent for Wolf {
    fn step(&mut self, state: &mut dyn State) {
        let (Self(wolf), pasture) = (self, crate::model::<Pasture>(state));
        wolf.walk(pasture);
        let around = |at: i32| (at - 1).max(0)..(at + 2).min(pasture.flock.width);
        let mut cells = around(wolf.at.y).flat_map(|y| around(wolf.at.x).map(move |x| Int2D { x, y }));
        if let Some((id, at)) = cells.find_map(|at| Some((pasture.flock.get_objects_unbuffered(&at)?.pop()?, at))) {
            pasture.kill_sheep(id, at);
            wolf.energy += wolf.meal;
        }
        if wolf.energy < 0.0 {
            pasture.wolves -= 1;
        } else if let Some(cub) = wolf.breed(&mut pasture.rng) {
            pasture.add_wolf(cub);
        }
    }

    fn is_stopped(&mut self, _: &mut dyn State) -> bool {
        self.0.energy < 0.0
    }
}
