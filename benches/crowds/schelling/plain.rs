//! By hand: a byte for each cell with a margin round them, loops of a fixed length, and lists of the empty cells and of
//! the unhappy. It counts the neighbours a word at a time if `BY_WORDS`, which is faster, or else cell by cell.

use stoa::Random;

use super::{Outcome, Schelling, play};

/// A 1 in each byte.
const ONES: u64 = u64::MAX / 0xFF;

struct Agent {
    cell: u32,
    group: u8,
    happy: bool,
}

pub fn run<const BY_WORDS: bool>(model: Schelling, seed: u64) -> Outcome {
    match model.radius {
        1 => run_with::<3, BY_WORDS>(model, seed),
        2 => run_with::<5, BY_WORDS>(model, seed),
        radius => panic!("no size of the model has a radius of {radius}"),
    }
}

fn run_with<const WINDOW: usize, const BY_WORDS: bool>(model: Schelling, seed: u64) -> Outcome {
    let (margin, side) = (WINDOW / 2, model.side as usize);
    let width = side + 2 * margin;
    let (mut rng, mut groups) = (Random::new(seed).rng(), vec![0_u8; width * width + 8]);
    let mut empty =
        Vec::from_iter((0..side * side).map(|at| ((at / side + margin) * width + at % side + margin) as u32));
    let mut agents = Vec::from_iter((0..model.agents).map(|number| {
        let (cell, group) = (empty.swap_remove(rng.range(0..empty.len())), 1 + (number % 2) as u8);
        groups[cell as usize] = group;
        Agent { cell, group, happy: false }
    }));
    let mut unhappy = Vec::from_iter(0..agents.len() as u32);

    play(|| {
        unhappy.retain(|&id| {
            let agent = &mut agents[id as usize];
            let corner = agent.cell as usize - margin * (width + 1);
            let alike: usize = if BY_WORDS {
                // Each group is one bit, and a product adds up the bytes.
                let word = |row| u64::from_le_bytes(*groups[corner + row * width..].first_chunk().unwrap());
                let columns: u64 = (0..WINDOW).map(|row| word(row) >> (agent.group - 1) & ONES).sum();
                usize::from((columns.wrapping_mul(ONES) >> (8 * (WINDOW - 1))) as u8)
            } else {
                let rows = (0..WINDOW).map(|row| &groups[corner + row * width..][..WINDOW]);
                rows.map(|row| row.iter().filter(|&&group| group == agent.group).count()).sum()
            };
            // It has counted itself.
            agent.happy = alike > model.minimum_to_be_happy;
            if !agent.happy {
                groups[agent.cell as usize] = 0;
                let place = rng.range(0..empty.len());
                std::mem::swap(&mut agent.cell, &mut empty[place]);
                groups[agent.cell as usize] = agent.group;
            }
            !agent.happy
        });
        unhappy.len()
    })
}
