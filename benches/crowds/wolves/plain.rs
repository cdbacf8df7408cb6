//! By hand: a `Vec` of each kind, shuffled in place, and lists of the sheep by cell that are made anew in each tick.

use stoa::{Random, Rng};

use super::{Outcome, Wolves, play};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Animal {
    pub at: [i32; 2],
    pub energy: f64,
    fertility: f64,
    pub meal: f64,
}

impl Animal {
    #[inline]
    pub fn walk(&mut self, side: i32, rng: &mut Rng) {
        const STEPS: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
        self.energy -= 1.0;
        self.at = loop {
            let [x, y] = STEPS[(rng.bits() >> 61) as usize];
            let to = [self.at[0] + x, self.at[1] + y];
            if to.iter().all(|&at| (at as u32) < side as u32) {
                break to;
            }
        };
    }

    #[inline]
    pub fn graze(&mut self, model: &Wolves, grass: &mut [u8]) {
        let countdown = &mut grass[(self.at[1] * model.side as i32 + self.at[0]) as usize];
        if *countdown == 0 {
            (self.energy, *countdown) = (self.energy + self.meal, model.regrowth);
        }
    }

    /// The first thing that `look` finds in the nine cells round the animal.
    #[inline]
    pub fn search<T>(&self, side: i32, mut look: impl FnMut([i32; 2]) -> Option<T>) -> Option<T> {
        let [columns, mut rows] = self.at.map(|at| (at - 1).max(0)..(at + 2).min(side));
        rows.find_map(|y| columns.clone().find_map(|x| look([x, y])))
    }

    #[inline]
    pub fn breed(&mut self, rng: &mut Rng) -> Option<Self> {
        (rng.fraction_f64() < self.fertility).then(|| {
            self.energy /= 2.0;
            *self
        })
    }
}

/// The sheep, the wolves and the grass.
pub fn populate(model: Wolves, rng: &mut Rng) -> (Vec<Animal>, Vec<Animal>, Vec<u8>) {
    let mut animals = |count, fertility, meal| {
        Vec::from_iter((0..count).map(|_| {
            let at = [(); 2].map(|()| rng.range(0..model.side as i32));
            Animal { at, energy: rng.range_f64(1.0..2.0 * meal), fertility, meal }
        }))
    };
    let (flock, pack) =
        (animals(model.sheep, model.sheep_fertility, 5.0), animals(model.wolves, model.wolf_fertility, 13.0));
    let grass = (0..model.side.pow(2)).map(|_| if rng.chance(0.5) { 0 } else { 1 + rng.range(0..model.regrowth) });
    (flock, pack, grass.collect())
}

/// The first cell round this one that has a sheep, found with no branch on any of them.
#[inline]
fn first_of_nine(heads: &[u32], middle: usize, width: usize) -> Option<usize> {
    let (corner, mut bits) = (middle - width - 1, 0_u32);
    for y in 0..3 {
        for (x, &head) in heads[corner + y * width..][..3].iter().enumerate() {
            bits |= u32::from(head != NONE) << (4 * y + x);
        }
    }
    let first = bits.trailing_zeros() as usize;
    (bits != 0).then(|| corner + first / 4 * width + first % 4)
}

/// A wolf looks at its nine cells at once if `BY_BITS`, which is faster, or else one by one as it must by a key.
pub fn run<const BY_BITS: bool>(model: Wolves, seed: u64) -> Outcome {
    let (mut rng, side) = (Random::new(seed).rng(), model.side as i32);
    let (flock, pack, mut grass) = populate(model, &mut rng);
    // The rules give each animal an id.
    let mut ids = 0_u64..;
    let mut animals = [flock, pack].map(|animals| Vec::from_iter(animals.into_iter().zip(&mut ids)));
    let (mut born, mut heads, mut next) = (Vec::new(), vec![NONE; (side as usize + 2).pow(2)], Vec::new());
    // There is a margin of one cell.
    let index = |[x, y]: [i32; 2]| ((y + 1) * (side + 2) + x + 1) as usize;

    let tick = |[flock, pack]: &mut [Vec<(Animal, u64)>; 2]| {
        rng.shuffle(flock);
        flock.retain_mut(|(sheep, _)| {
            sheep.walk(side, &mut rng);
            sheep.graze(&model, &mut grass);
            let lives = sheep.energy >= 1.0;
            if lives && let Some(lamb) = sheep.breed(&mut rng) {
                born.extend(ids.next().map(|id| (lamb, id)));
            }
            lives
        });
        flock.append(&mut born);

        heads.fill(NONE);
        next.clear();
        next.extend(
            flock.iter().zip(0..).map(|((sheep, _), place)| std::mem::replace(&mut heads[index(sheep.at)], place)),
        );
        rng.shuffle(pack);
        pack.retain_mut(|(wolf, _)| {
            wolf.walk(side, &mut rng);
            let found = if BY_BITS {
                first_of_nine(&heads, index(wolf.at), side as usize + 2)
            } else {
                wolf.search(side, |cell| Some(index(cell)).filter(|&cell| heads[cell] != NONE))
            };
            if let Some(cell) = found {
                let prey = heads[cell] as usize;
                (heads[cell], flock[prey].0.energy) = (next[prey], 0.0);
                wolf.energy += wolf.meal;
            }
            let lives = wolf.energy >= 0.0;
            if lives && let Some(cub) = wolf.breed(&mut rng) {
                born.extend(ids.next().map(|id| (cub, id)));
            }
            lives
        });
        pack.append(&mut born);
        flock.retain(|(sheep, _)| sheep.energy > 0.0);

        grass.iter_mut().for_each(|countdown| *countdown = countdown.saturating_sub(1));
    };
    play(&mut animals, tick, |animals| animals.each_ref().map(Vec::len))
}
