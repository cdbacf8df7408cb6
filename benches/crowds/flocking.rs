//! The flocking example, for 100 steps from each of a few seeds.

#[path = "../../examples/flocking/model.rs"]
mod model;

use std::time::Duration;

use model::{Bird, Flocking};
use stoa::glam::DVec2;
use stoa::prelude::*;
use stoa::{NeighborGrid, Rng};

use crate::{compare, median, one_thread, print_each, sort_by_cell, timed};

const STEPS: usize = 100;
const SEEDS: u64 = 8;

type Sky = NeighborGrid<DVec2, DVec2>;

/// What a bird has seen of its neighbours.
#[derive(Default)]
struct Sums {
    seen: i32,
    cohere: DVec2,
    separate: DVec2,
    align: DVec2,
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, bird: &Bird, offset: DVec2, heading: DVec2) {
        self.seen += 1;
        self.cohere += offset;
        self.align += heading;
        if offset.length_squared() < bird.separation * bird.separation {
            self.separate -= offset;
        }
    }

    #[inline(always)]
    fn heading(&self, bird: &Bird) -> DVec2 {
        let steering = self.cohere * bird.cohere + self.separate * bird.separate + self.align * bird.align;
        let heading = bird.heading + steering / f64::from(self.seen.max(1));
        heading * heading.length_squared().sqrt().recip()
    }
}

#[inline(always)]
fn wrap(at: DVec2, side: f64) -> DVec2 {
    at.map(|x| {
        if x < 0.0 {
            x + side
        } else if x >= side {
            x - side
        } else {
            x
        }
    })
}

/// Sorted once a step, into cells as wide as a bird sees and flies, so that no move changes the grid.
struct ByHand {
    side: f64,
    columns: usize,
    birds: Vec<Bird>,
    rng: Rng,
    turns: Vec<u32>,
    is_shuffled: bool,
    cells: Vec<u32>,
    bounds: Vec<u32>,
    /// By slot.
    indices: Vec<u32>,
    positions: Vec<DVec2>,
    headings: Vec<DVec2>,
    found: Vec<(DVec2, usize)>,
}

impl ByHand {
    fn new(model: Flocking, birds: Vec<Bird>, seed: u64) -> Self {
        let (columns, count) = ((model.side / (model.vision + 1.0)) as usize, birds.len());
        Self {
            side: model.side,
            columns,
            birds,
            rng: Random::new(seed).rng(),
            turns: (0..count as u32).collect(),
            is_shuffled: true,
            cells: vec![0; count],
            bounds: vec![0; columns * columns + 1],
            indices: vec![0; count],
            positions: vec![DVec2::ZERO; count],
            headings: vec![DVec2::ZERO; count],
            found: vec![(DVec2::ZERO, 0); count + 1],
        }
    }

    #[inline(always)]
    fn cell(side: f64, columns: usize, at: DVec2) -> [usize; 2] {
        (at * (columns as f64 / side)).to_array().map(|x| (x as i32 as usize).min(columns - 1))
    }

    fn sort(&mut self) {
        for (cell, bird) in self.cells.iter_mut().zip(&self.birds) {
            let [x, y] = Self::cell(self.side, self.columns, bird.at);
            *cell = (y * self.columns + x) as u32;
        }
        sort_by_cell(&mut self.cells, &mut self.indices, &mut self.bounds);
        for ((index, slot), bird) in (0..).zip(self.cells.iter().map(|&slot| slot as usize)).zip(&self.birds) {
            (self.indices[slot], self.positions[slot], self.headings[slot]) = (index, bird.at, bird.heading);
        }
        if self.is_shuffled {
            self.rng.shuffle(&mut self.turns);
        }
    }

    /// Calls `run` with the slots of the nine cells round a position, and that position as they see it.
    #[inline(always)]
    fn around(side: f64, columns: usize, bounds: &[u32], at: DVec2, mut run: impl FnMut(usize, usize, DVec2)) {
        let ([x, y], last) = (Self::cell(side, columns, at), columns - 1);
        let above = if y == 0 { (last, side) } else { (y - 1, 0.0) };
        let below = if y == last { (0, -side) } else { (y + 1, 0.0) };
        for (row, shift) in [above, (y, 0.0), below] {
            let bound = |column: usize| bounds[row * columns + column] as usize;
            run(bound(x.saturating_sub(1)), bound(columns.min(x + 2)), at + DVec2::new(0.0, shift));
            if x == 0 || x == last {
                let (column, across) = if x == 0 { (last, side) } else { (0, -side) };
                run(bound(column), bound(column + 1), at + DVec2::new(across, shift));
            }
        }
    }

    /// Reads sorted copies, and lists the neighbours without a branch. This is the faster where there are few.
    fn step_by_lists(&mut self) {
        self.sort();
        let (positions, headings, found) = (&mut self.positions[..], &mut self.headings[..], &mut self.found[..]);
        for me in self.turns.iter().map(|&slot| slot as usize) {
            let bird = &mut self.birds[self.indices[me] as usize];
            let (mut count, limit) = (0, bird.vision * bird.vision);
            Self::around(self.side, self.columns, &self.bounds, bird.at, |start, end, here| {
                for (other, &there) in (start..).zip(&positions[start..end]) {
                    found[count] = (there - here, other);
                    count += usize::from((there.distance_squared(here) <= limit) & (other != me));
                }
            });
            let mut sums = Sums::default();
            found[..count].iter().for_each(|&(offset, other)| sums.add(bird, offset, headings[other]));
            bird.heading = sums.heading(bird);
            // The copy is not wrapped, so it stays beside its cell.
            (positions[me], headings[me]) = (bird.at + bird.heading * bird.speed, bird.heading);
            bird.at = wrap(positions[me], self.side);
        }
    }

    /// The same with a bit for each neighbour, which is the faster where there are many.
    fn step_by_masks(&mut self) {
        self.sort();
        let (positions, headings) = (&mut self.positions[..], &mut self.headings[..]);
        for me in self.turns.iter().map(|&slot| slot as usize) {
            let bird = &mut self.birds[self.indices[me] as usize];
            let (mut sums, limit) =
                (Sums { seen: -1, align: -bird.heading, ..Sums::default() }, bird.vision * bird.vision);
            Self::around(
                self.side,
                self.columns,
                &self.bounds,
                bird.at,
                #[inline(always)]
                |start, end, here| {
                    for (first, run) in (start..).step_by(64).zip(positions[start..end].chunks(64)) {
                        let is_seen = |there: &DVec2| u64::from(there.distance_squared(here) <= limit);
                        let mut seen = run.iter().rev().fold(0, |seen, there| 2 * seen + is_seen(there));
                        while seen != 0 {
                            let other = first + seen.trailing_zeros() as usize;
                            seen &= seen - 1;
                            sums.add(bird, positions[other] - here, headings[other]);
                        }
                    }
                },
            );
            bird.heading = sums.heading(bird);
            // The copy is not wrapped, so it stays beside its cell.
            (positions[me], headings[me]) = (bird.at + bird.heading * bird.speed, bird.heading);
            bird.at = wrap(positions[me], self.side);
        }
    }

    /// The algorithm of [`fly_by_lookup`]: the grid gives those that were near, and each is looked up.
    fn step_by_lookup(&mut self) {
        self.sort();
        for me in self.turns.iter().map(|&index| index as usize) {
            let (bird @ Bird { at, .. }, mut sums) = (self.birds[me], Sums::default());
            Self::around(
                self.side,
                self.columns,
                &self.bounds,
                at,
                #[inline(always)]
                |start, end, here| {
                    for (&other, &there) in self.indices[start..end].iter().zip(&self.positions[start..end]) {
                        if there.distance_squared(here) <= (bird.vision + bird.speed).powi(2) && other as usize != me {
                            let other = &self.birds[other as usize];
                            look(&mut sums, &bird, other.at - at, other.heading, self.side);
                        }
                    }
                },
            );
            let heading = sums.heading(&bird);
            self.birds[me] = Bird { at: wrap(at + heading * bird.speed, self.side), heading, ..bird };
        }
    }
}

#[inline(always)]
fn look(sums: &mut Sums, bird: &Bird, direct: DVec2, heading: DVec2, side: f64) {
    let offset = direct.map(|x| if x.abs() > side / 2.0 { x - side.copysign(x) } else { x });
    if offset.length_squared() <= bird.vision * bird.vision {
        sums.add(bird, offset, heading);
    }
}

/// The model without a `NeighborGrid`: a search for each image on the torus, and a `get` for each neighbour.
fn fly_by_lookup(
    mut birds: Query<(Entity, &mut Bird)>,
    mut grid: ResMut<SpatialGrid<Entity>>,
    (model, random): (Res<Flocking>, Res<Random>),
    mut turns: Scratch<Vec<Entity>>,
) {
    grid.rebuild(&mut birds, |(entity, bird)| (bird.at.as_vec2(), entity));
    turns.clear();
    turns.extend(birds.iter().map(|(entity, _)| entity));
    random.rng().shuffle(&mut turns);
    let side = model.side;
    for &me in turns.iter() {
        let bird @ Bird { at, .. } = *birds.get(me).unwrap().1;
        let (mut sums, reach) = (Sums::default(), bird.vision + bird.speed);
        let images = |x: f64| ([x, if x < reach { x + side } else { x - side }], x < reach || x > side - reach);
        let ((xs, crosses_x), (ys, crosses_y)) = (images(at.x), images(at.y));
        for &y in &ys[..1 + usize::from(crosses_y)] {
            for &x in &xs[..1 + usize::from(crosses_x)] {
                for (_, other) in grid.within_radius([x as f32, y as f32], reach as f32) {
                    if other != me {
                        let (_, other) = birds.get(other).unwrap();
                        look(&mut sums, &bird, other.at - at, other.heading, side);
                    }
                }
            }
        }
        let (_, mut flown) = birds.get_mut(me).unwrap();
        flown.heading = sums.heading(&bird);
        flown.at = wrap(at + flown.heading * bird.speed, side);
    }
}

fn example(model: Flocking, app: &mut App) {
    app.add_plugin(model);
}

fn by_lookup(model: Flocking, app: &mut App) {
    app.insert_resource(model).insert_resource(SpatialGrid::<Entity>::new(model.vision as f32 + 1.0));
    app.add_systems(Startup, model::hatch).add_systems(FixedUpdate, fly_by_lookup);
}

/// After one step, which also spawns the birds.
fn started(model: Flocking, seed: u64, build: fn(Flocking, &mut App)) -> App {
    let mut app = one_thread();
    build(model, app.insert_resource(Random::new(seed)));
    app.tick();
    app
}

fn birds_of(app: &mut App) -> Vec<Bird> {
    app.world_mut().query::<&Bird>().iter().copied().collect()
}

/// The mean number of neighbours, which is what a step's cost follows.
fn company(birds: &[Bird], side: f64) -> f64 {
    let mut sums = Sums::default();
    for bird in birds {
        birds.iter().for_each(|other| look(&mut sums, bird, other.at - bird.at, DVec2::ZERO, side));
    }
    f64::from(sums.seen) / birds.len() as f64 - 1.0
}

pub fn run() {
    type Form = (&'static str, f64, &'static [fn(&mut ByHand)], fn(Flocking, &mut App));
    let forms: [Form; 2] = [
        ("", 0.83, &[ByHand::step_by_lists, ByHand::step_by_masks], example),
        (", each neighbour a Query::get", 1.0 / 1.6, &[ByHand::step_by_lookup], by_lookup),
    ];
    for (form, least, steps, build) in forms {
        for (size, model) in [("small", Flocking::SMALL), ("large", Flocking::LARGE)] {
            let (mut theirs, mut ours) = ([0.0; SEEDS as usize], [0.0; SEEDS as usize]);
            let mean = |run: &mut dyn FnMut(u64) -> Duration| (0..SEEDS).map(run).sum::<Duration>() / SEEDS as u32;
            let mut by_hand = |seed, step: fn(&mut ByHand)| {
                let mut flock = ByHand::new(model, birds_of(&mut started(model, seed, example)), seed);
                let time = timed(|| (0..STEPS).for_each(|_| step(&mut flock)));
                theirs[seed as usize] = company(&flock.birds, model.side);
                time
            };
            let mut on_stoa = |seed| {
                let mut app = started(model, seed, build);
                let time = timed(|| (0..STEPS).for_each(|_| app.tick()));
                ours[seed as usize] = company(&birds_of(&mut app), model.side);
                time
            };
            let fastest = || steps.iter().map(|&step| mean(&mut |seed| by_hand(seed, step))).min().unwrap();
            compare(&format!("flocking, {size}{form}"), least, fastest, || mean(&mut on_stoa));
            let [theirs, ours] = [theirs, ours].map(|company| company.iter().sum::<f64>() / SEEDS as f64);
            assert!((ours / theirs - 1.0).abs() < 0.2, "a bird has {ours} neighbours, and by hand {theirs}");
        }
    }
}

/// All at once and in cell order, which is not the model, but shows what its random order costs.
fn in_cell_order(model: Flocking, app: &mut App) {
    let fly = |mut birds: Query<&mut Bird>, mut sky: ResMut<Sky>| {
        let rules = *birds.iter().next().expect("there are birds");
        sky.rebuild(&mut birds, |bird| (bird.at, bird.heading));
        sky.par_update(&birds, |me, sky| {
            let mut sums = Sums { seen: -1, align: -me.payload, ..Sums::default() };
            sky.within_radius(me.position, rules.vision)
                .for_each(|other| sums.add(&rules, other.offset, other.payload));
            sums.heading(&Bird { heading: me.payload, ..rules })
        });
        sky.write_back(&mut birds, |mut bird, at, heading| {
            (bird.at, bird.heading) = (sky.wrap(at + heading * bird.speed), heading);
        });
    };
    app.insert_resource(model).insert_resource(Sky::periodic(DVec2::splat(model.side), model.vision + 1.0));
    app.add_systems(Startup, model::hatch).add_systems(FixedUpdate, fly);
}

/// The density of the small model at each size. Birds gather, so each row says how many one sees at the end.
pub fn scaling() {
    for is_shuffled in [true, false] {
        for birds in [2000, 20_000, 200_000] {
            let model = Flocking { side: (birds as f64 * 50.0).sqrt(), birds, ..Flocking::SMALL };
            let mut app = started(model, 0, if is_shuffled { example } else { in_cell_order });
            let mut flock = ByHand { is_shuffled, ..ByHand::new(model, birds_of(&mut app), 0) };
            let ours = median((0..15).map(|_| timed(|| app.tick())).collect());
            let by_hand = median((0..15).map(|_| timed(|| flock.step_by_lists())).collect());

            let sky = app.world().resource::<Sky>();
            let seen: usize = (0..birds).map(|bird| sky.within_radius(sky.get(bird).0, model.vision).count() - 1).sum();
            let (seen, order) = (seen as f64 / birds as f64, if is_shuffled { "" } else { ", by cell" });
            print_each(&format!("{birds} birds seeing {seen:.1}{order}"), birds, by_hand, ours);
        }
    }
}
