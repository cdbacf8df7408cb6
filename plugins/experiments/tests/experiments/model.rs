//! A small model, and ways to look at a sweep's folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use stoa::Reflect;
use stoa::prelude::*;
use stoa_experiments::{Dataset, Sweep};

#[derive(Resource, Reflect, Clone, Copy)]
pub struct Walk {
    pub walkers: u8,
    pub stride: f32,
    pub start: Vec2,
}

pub const WALK: Walk = Walk { walkers: 1, stride: 1.0, start: Vec2::ZERO };

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Walker {
    pub at: Vec2,
}

impl Plugin for Walk {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).add_systems(Startup, set_out).add_systems(FixedUpdate, wander);
    }
}

fn set_out(walk: Res<Walk>, mut commands: Commands) {
    (0..walk.walkers).for_each(|_| _ = commands.spawn(Walker { at: walk.start }));
}

fn wander(mut walkers: Query<&mut Walker>, walk: Res<Walk>, random: Res<Random>) {
    let mut rng = random.rng();
    walkers.iter_mut().for_each(|mut walker| walker.at += rng.direction() * walk.stride);
}

pub fn walkers() -> Dataset {
    Dataset::agents::<Walker>().component::<Walker>()
}

pub const RUNS: u64 = 24;

/// Its first runs have no agents. `each_tick` lets a test delay a run or make it panic.
pub fn sweep_with(each_tick: impl Fn(&mut World) + Send + Sync + 'static) -> Sweep {
    Sweep::new(WALK, 5)
        .vary("walkers", [0, 2, 3])
        .vary("stride", [0.5, 2.0])
        .seeds(10..14)
        .record("walkers", walkers().every(2))
        .record("totals", Dataset::model().column("count", |world| world.query::<&Walker>().count()))
        .until(move |world| {
            each_tick(world);
            false
        })
}

pub fn sweep() -> Sweep {
    sweep_with(|_| {})
}

pub fn tick(world: &World) -> u64 {
    world.resource::<Time>().fixed().steps()
}

/// The lines of a CSV file, which must begin with a byte order mark.
pub fn lines(path: impl AsRef<Path>) -> Vec<String> {
    fs::read_to_string(path).unwrap().strip_prefix('\u{feff}').unwrap().lines().map(String::from).collect()
}

/// Every file in a folder, at any depth.
pub fn files(folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(files(entry.path()).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// What [`sweep`] leaves when it runs straight through on one thread.
pub fn undisturbed() -> BTreeMap<PathBuf, Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    sweep().threads(1).run(&folder).unwrap();
    files(&folder)
}

pub fn only_csv(mut files: BTreeMap<PathBuf, Vec<u8>>) -> BTreeMap<PathBuf, Vec<u8>> {
    files.retain(|name, _| name.extension().is_some_and(|extension| extension == "csv"));
    files
}
