//! What a library supplies, and the parts of the workloads that are the same for all of them.

use std::any::Any;

use glam::Vec3;

use crate::workloads::EDGES;
use crate::{COUNTERS, Contender, Phases, Task};

pub trait Library: 'static {
    const NAME: &'static str;

    type World: Default + 'static;
    type Id: Copy + 'static;

    /// One for each API that may be the fastest, and none if the library has no such feature.
    fn contenders(task: Task) -> Vec<Contender>;

    /// Spawns `entity(index)`.
    fn spawn(world: &mut Self::World, index: usize) -> Self::Id;

    /// Spawns `entity(index)` for each index below `count`.
    fn spawn_batch(world: &mut Self::World, count: usize);

    fn despawn(world: &mut Self::World, id: Self::Id);

    /// Gives an entity the `counter`th counter type.
    fn add_counter(world: &mut Self::World, id: Self::Id, counter: usize);

    /// The entities that have a `Position`, oldest first if they were spawned together.
    fn ids(world: &mut Self::World) -> Vec<Self::Id>;

    /// The checksum of their `entity_values`.
    fn checksum(world: &mut Self::World) -> u64;
}

/// A [`Library`], with its types erased.
#[derive(Clone, Copy)]
pub struct Entrant {
    pub name: &'static str,
    pub populated: fn(usize) -> Box<dyn Any>,
    contenders: fn(Task) -> Vec<Contender>,
}

impl Entrant {
    pub const fn of<L: Library>() -> Self {
        Self { name: L::NAME, populated: |count| Box::new(populated::<L>(count)), contenders: L::contenders }
    }

    pub fn contenders(&self, task: Task) -> Vec<Contender> {
        (self.contenders)(task).into_iter().map(|contender| contender.of(self.name)).collect()
    }
}

pub fn populated<L: Library>(count: usize) -> L::World {
    let mut world = L::World::default();
    L::spawn_batch(&mut world, count);
    world
}

pub fn fragmented<L: Library>(tables: usize, rows: usize) -> L::World {
    let mut world = populated::<L>(tables * rows);
    let ids = L::ids(&mut world);
    fragment::<L>(&mut world, &ids, rows);
    world
}

/// Spreads entities over tables of `rows`. The bits of a table's number say which counters it has.
pub fn fragment<L: Library>(world: &mut L::World, ids: &[L::Id], rows: usize) {
    for (index, &id) in ids.iter().enumerate() {
        let counters = (0..COUNTERS).filter(|bit| (index / rows) >> bit & 1 != 0);
        counters.for_each(|counter| L::add_counter(world, id, counter));
    }
}

pub fn on<L: Library>(world: L::World) -> Phases<L::World> {
    Phases::new(world, L::checksum)
}

pub fn spawn<L: Library>(spawn: impl FnMut(&mut L::World) + 'static) -> Phases<L::World> {
    let clear = |world: &mut L::World| L::ids(world).into_iter().for_each(|id| L::despawn(world, id));
    on::<L>(L::World::default()).untimed(clear).timed(spawn)
}

pub fn spawn_single<L: Library>(count: usize) -> Phases<L::World> {
    spawn::<L>(move |world| (0..count).for_each(|index| _ = L::spawn(world, index)))
}

/// A world, and the entities to work on.
type Listed<L> = (<L as Library>::World, Vec<<L as Library>::Id>);

pub fn despawn_single<L: Library>(count: usize) -> Phases<Listed<L>> {
    Phases::new((L::World::default(), Vec::new()), |(world, _)| L::checksum(world))
        .untimed(move |(world, ids)| {
            L::spawn_batch(world, count);
            *ids = L::ids(world);
        })
        .timed(|(world, ids)| ids.iter().for_each(|&id| L::despawn(world, id)))
}

pub fn add_remove<L: Library>(
    mut world: L::World,
    mut add: impl FnMut(&mut L::World, &[L::Id]) + 'static,
    mut remove: impl FnMut(&mut L::World, &[L::Id]) + 'static,
) -> Phases<Listed<L>> {
    let ids = L::ids(&mut world);
    Phases::new((world, ids), |(world, _)| L::checksum(world))
        .timed(move |(world, ids)| add(world, ids))
        .timed(move |(world, ids)| remove(world, ids))
}

/// A world in which `give` has been called for a random `percent` of the entities, oldest first.
pub fn sprinkled<L: Library>(mut world: L::World, percent: usize, give: impl Fn(&mut L::World, L::Id)) -> L::World {
    sprinkle(L::ids(&mut world), percent).for_each(|id| give(&mut world, id));
    world
}

/// A random `percent` of the items, at the same places every time.
pub fn sprinkle<T>(items: impl IntoIterator<Item = T>, percent: usize) -> impl Iterator<Item = T> {
    let mut rng = fastrand::Rng::with_seed(4);
    items.into_iter().filter(move |_| rng.usize(..100) < percent)
}

/// `trigger` is called with each entity, and the damage of its hit.
pub fn trigger<L: Library>(
    mut world: L::World,
    mut trigger: impl FnMut(&mut L::World, L::Id, u32) + 'static,
    mut checksum: impl FnMut(&mut L::World) -> u64 + 'static,
) -> Phases<Listed<L>> {
    let ids = L::ids(&mut world);
    Phases::new((world, ids), move |(world, _)| checksum(world))
        .timed(move |(world, ids)| (0..).zip(&*ids).for_each(|(index, &id)| trigger(world, id, index % 8)))
}

/// How a library does each part of the workloads on edges.
pub struct EdgeApi<Add, Remove, Walk> {
    /// Takes the source, the target and the weight.
    pub add: Add,
    pub remove: Remove,
    /// Returns the sum of the weights of the edges from these entities.
    pub walk: Walk,
}

/// `task` is one of the two on edges.
pub fn edges<L: Library>(
    task: Task,
    mut world: L::World,
    api: EdgeApi<
        impl Fn(&mut L::World, L::Id, L::Id, u32) + 'static,
        impl Fn(&mut L::World, L::Id, L::Id) + 'static,
        impl Fn(&mut L::World, &[L::Id]) -> u64 + 'static,
    >,
) -> Phases<(L::World, u64)> {
    let (Task::AddRemoveEdges { hubs, .. } | Task::WalkEdges { hubs, .. }) = task else { panic!("no task on edges") };
    let (EdgeApi { add, remove, walk }, ids, mut rng) = (api, L::ids(&mut world), fastrand::Rng::with_seed(5));
    let mut edges = Vec::new();
    for &source in &ids {
        let targets = rng.choose_multiple(&ids[..hubs], EDGES);
        edges.extend(targets.into_iter().map(|&target| (source, target, rng.u32(1..100))));
    }
    let added = edges.clone();
    let add_all = move |world: &mut _| added.iter().for_each(|&(from, to, weight)| add(world, from, to, weight));
    if matches!(task, Task::WalkEdges { .. }) {
        add_all(&mut world);
        return Phases::new((world, 0), |(_, sum)| *sum).timed(move |(world, sum)| *sum = walk(world, &ids));
    }
    Phases::new((world, 0), move |(world, _)| walk(world, &ids))
        .timed(move |(world, _)| add_all(world))
        .timed(move |(world, _)| edges.iter().for_each(|&(from, to, _)| remove(world, from, to)))
}

/// `read` returns the sum of the bits of each position's x.
pub fn random_get<L: Library>(
    mut world: L::World,
    mut read: impl FnMut(&mut L::World, &[L::Id]) -> u64 + 'static,
) -> Phases<u64> {
    let mut ids = L::ids(&mut world);
    fastrand::Rng::with_seed(2).shuffle(&mut ids);
    Phases::new(0, |sum| *sum).timed(move |sum| *sum = read(&mut world, &ids))
}

/// A world of `Goal`s, the number of the round, and the sum of all the news so far.
type Watched<W> = (W, f32, u64);

/// `write` sets the goal of one of `ids`, and `read` returns the sum of the `news` of a round.
pub fn changed<W: 'static, Id: Copy + 'static>(
    (world, ids): (W, Vec<Id>),
    scattered: bool,
    mut write: impl FnMut(&mut W, Id, Vec3) + 'static,
    mut read: impl FnMut(&mut W, f32) -> u64 + 'static,
) -> Phases<Watched<W>> {
    let (mut rng, changes) = (fastrand::Rng::with_seed(3), ids.len() / 100);
    let mut order: Vec<_> = (0..ids.len()).collect();
    if scattered {
        rng.shuffle(&mut order);
    }
    Phases::new((world, 0.0, 0), |&mut (_, _, sum)| sum)
        .untimed(move |(world, round, _)| {
            *round += 1.0;
            for &index in &order[rng.usize(..ids.len() - changes)..][..changes] {
                write(world, ids[index], Vec3::new(*round, index as f32, 0.0));
            }
        })
        .timed(move |(world, round, sum)| *sum += read(world, *round))
}
