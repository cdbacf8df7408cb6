//! Times checkpoints of plain data against copying and checksumming as many bytes. An argument sets the entities.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use stoa::prelude::*;

const ENTITIES: usize = 1_000_000;

/// It holds for [`ENTITIES`].
const LIMIT: f64 = 5.0;

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(soa)]
struct Body {
    x: f32,
    y: f32,
    size: f32,
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Motion {
    velocity: Vec2,
    spin: f32,
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Stats {
    health: u32,
    hue: f32,
}

fn new_app() -> App {
    let mut app = App::new();
    app.saved_types().component::<Body>("Body").component::<Motion>("Motion").component::<Stats>("Stats");
    app.threads(1).tick();
    app
}

/// The time leaves out dropping the result.
fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

fn main() {
    let entities = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(ENTITIES);
    let (mut app, mut rng) = (new_app(), Random::new(1).rng());
    app.world_mut().spawn_batch((0..entities).map(|_: usize| {
        let [x, y, size, spin, hue] = [(); 5].map(|()| rng.fraction());
        (Body { x, y, size }, Motion { velocity: rng.direction(), spin }, Stats { health: rng.range(0..1000), hue })
    }));
    let checkpoint = app.checkpoint().unwrap();
    let (bytes, mut warm) = (checkpoint.as_bytes(), checkpoint.as_bytes().to_vec());

    let rounds = Vec::from_iter((0..7).map(|_| {
        let mut heir = new_app();
        let times = [
            time(|| {
                let copy = bytes.to_vec();
                (crc32fast::hash(&copy), copy)
            }),
            time(|| {
                warm.copy_from_slice(bytes);
                crc32fast::hash(black_box(&warm))
            }),
            time(|| app.checkpoint().unwrap()),
            time(|| heir.resume(&checkpoint).unwrap()),
        ];
        assert_eq!(heir.world().len(), entities);
        times
    }));
    let [copy, warm_copy, write, resume] = std::array::from_fn(|column| {
        let mut times = Vec::from_iter(rounds.iter().map(|round| round[column]));
        times.sort_unstable();
        times[times.len() / 2]
    });

    println!("{entities} entities with 32 bytes of components take {:.1} MB.", bytes.len() as f64 / 1e6);
    println!("Copying and checksumming that takes {copy:.1?} into new memory, and {warm_copy:.1?} into used.\n");
    println!("| | Time | ÷ into new memory | Limit | ÷ into used |\n|---|--:|--:|--:|--:|");
    for (name, time) in [("Write", write), ("Resume", resume)] {
        let [ratio, to_warm] = [copy, warm_copy].map(|baseline| time.div_duration_f64(baseline));
        println!("| {name} | {time:.1?} | {ratio:.2} | {LIMIT} | {to_warm:.1} |");
        assert!(ratio <= LIMIT || entities != ENTITIES, "over the limit");
    }
}
