//! What a test case is made of.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use stoa::prelude::*;

use super::samples::{Kind, Shape, Token};

/// An entity, alive or not, out of those that exist by then.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    /// One of the newest, so that several changes often meet on one entity.
    Recent(usize),
    Any(usize),
}

/// A change to one entity, which can be made directly or as a command. A last pick is a relation's target.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Spawn(Shape, Pick),
    Insert(Pick, Shape, Pick),
    Remove(Pick, Kind),
    Despawn(Pick),
    SetEnabled(Pick, bool),
    /// Inserts an edge, or with `false` removes it.
    Edge(Pick, Pick, bool),
}

/// A [`Change`] whose entities and value have been settled.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Spawn(Shape, u64),
    Insert(Entity, Shape, u64),
    Remove(Entity, Kind),
    Despawn(Entity),
    SetEnabled(Entity, bool),
    Edge(Entity, Entity, Option<u64>),
}

/// A way to write components in place. A number `n` picks the values that are multiples of `n`.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    GetMut(Pick),
    EntityMut(Pick),
    GetManyMut(Pick, Pick),
    ForEach(u64),
    ParForEach(u64),
    IterMut(u64),
    Staggered(u32),
}

#[derive(Clone, Debug)]
pub enum Step {
    Direct(Change),
    ThroughHandle(Change),
    /// Through a builder, or by a `ComponentType`.
    Dynamic(Change),
    RemoveBundle {
        entity: Pick,
        shape: Shape,
        takes: bool,
    },
    /// Writes the low byte of a `WatchedSplit` by reflection.
    SetField(Pick, u8),
    /// The commands of two systems.
    Commands([Vec<Change>; 2]),
    /// Commands and events from a parallel loop, for the `Plain` values that are multiples of this.
    Sweep(u64),
    Batch {
        shape: Shape,
        count: usize,
        deferred: bool,
    },
    /// Tries three spawns with room for fewer.
    HitLimit {
        room: usize,
        deferred: bool,
    },
    CloneEntity(Pick),
    CloneTree {
        root: Pick,
        deferred: bool,
    },
    Write(Kind, Route),
    WriteLanes,
    WriteResource,
    InsertAll(Shape, Pick),
    RemoveAll(Kind),
    DespawnWhere(u64),
    Sort(u64),
    Reserve(Shape, usize),
    ShrinkToFit,
    /// Looks for changes from outside of a system.
    Look,
}

/// Settles picks and values.
#[derive(Resource)]
#[resource(transient)]
pub struct Cast {
    /// The living entities and a few dead ones, oldest first. It is never empty.
    pub handles: Vec<Entity>,
    pub token: Token,
    pub next_value: u64,
}

impl Cast {
    pub fn entity(&self, pick: Pick) -> Entity {
        let count = self.handles.len();
        match pick {
            Pick::Recent(age) => self.handles[count - 1 - age % count],
            Pick::Any(index) => self.handles[index % count],
        }
    }

    /// The first of `count` values that have not been used.
    pub fn fresh_values(&mut self, count: usize) -> u64 {
        self.next_value += count as u64;
        self.next_value - count as u64
    }

    pub fn value_for(&mut self, shape: Shape, target: Pick) -> u64 {
        if shape.relation().is_some() { self.entity(target).to_bits() } else { self.fresh_values(1) }
    }

    pub fn settle(&mut self, change: Change) -> Action {
        match change {
            Change::Spawn(shape, target) => Action::Spawn(shape, self.value_for(shape, target)),
            Change::Insert(pick, shape, target) => {
                Action::Insert(self.entity(pick), shape, self.value_for(shape, target))
            }
            Change::Remove(pick, kind) => Action::Remove(self.entity(pick), kind),
            Change::Despawn(pick) => Action::Despawn(self.entity(pick)),
            Change::SetEnabled(pick, enabled) => Action::SetEnabled(self.entity(pick), enabled),
            Change::Edge(source, target, inserts) => {
                Action::Edge(self.entity(source), self.entity(target), inserts.then(|| self.fresh_values(1)))
            }
        }
    }
}

fn pick() -> impl Strategy<Value = Pick> {
    prop_oneof![(0..3_usize).prop_map(Pick::Recent), (0..10_000_usize).prop_map(Pick::Any)]
}

fn kind() -> impl Strategy<Value = Kind> {
    select(Kind::ALL)
}

fn batch_shape() -> impl Strategy<Value = Shape> {
    select(&[Shape::Light, Shape::Heavy, Shape::Heavy, Shape::Spark, Shape::Mixed])
}

fn shape() -> impl Strategy<Value = Shape> {
    let related = select(&[Shape::Child, Shape::One(Kind::ChildOf), Shape::One(Kind::Owner)]);
    prop_oneof![2 => kind().prop_map(Shape::One), 1 => batch_shape(), 1 => related]
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        4 => (shape(), pick()).prop_map(|(shape, target)| Change::Spawn(shape, target)),
        10 => (pick(), shape(), pick()).prop_map(|(pick, shape, target)| Change::Insert(pick, shape, target)),
        7 => (pick(), kind()).prop_map(|(pick, kind)| Change::Remove(pick, kind)),
        2 => pick().prop_map(Change::Despawn),
        1 => (pick(), any::<bool>()).prop_map(|(pick, enabled)| Change::SetEnabled(pick, enabled)),
        4 => (pick(), pick(), prop::bool::weighted(0.75))
            .prop_map(|(source, target, inserts)| Change::Edge(source, target, inserts)),
    ]
}

fn write() -> impl Strategy<Value = Step> {
    let route = prop_oneof![
        pick().prop_map(Route::GetMut),
        pick().prop_map(Route::EntityMut),
        (pick(), pick()).prop_map(|(first, second)| Route::GetManyMut(first, second)),
        (1..40_u64).prop_map(Route::ForEach),
        (1..40_u64).prop_map(Route::ParForEach),
        (1..40_u64).prop_map(Route::IterMut),
        (1..5_u32).prop_map(Route::Staggered),
    ];
    let kind =
        select(&[Kind::Split, Kind::Counted, Kind::Watched, Kind::WatchedSplit, Kind::Fleeting, Kind::FleetingSplit]);
    prop_oneof![
        10 => (kind, route).prop_map(|(kind, route)| Step::Write(kind, route)),
        1 => Just(Step::WriteLanes),
        2 => Just(Step::WriteResource),
    ]
}

fn bulk() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (shape(), pick()).prop_map(|(shape, target)| Step::InsertAll(shape, target)),
        2 => kind().prop_map(Step::RemoveAll),
        1 => (1..9_u64).prop_map(Step::DespawnWhere),
        1 => (2..9_u64).prop_map(Step::Sort),
        1 => (shape(), 0..1500_usize).prop_map(|(shape, count)| Step::Reserve(shape, count)),
        1 => Just(Step::ShrinkToFit),
    ]
}

pub fn batch(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Step> {
    (batch_shape(), sizes, any::<bool>()).prop_map(|(shape, count, deferred)| Step::Batch { shape, count, deferred })
}

pub fn commands() -> impl Strategy<Value = Step> {
    [vec(change(), 0..8), vec(change(), 0..8)].prop_map(Step::Commands)
}

pub fn step() -> impl Strategy<Value = Step> {
    let clone = prop_oneof![
        pick().prop_map(Step::CloneEntity),
        (pick(), any::<bool>()).prop_map(|(root, deferred)| Step::CloneTree { root, deferred }),
    ];
    prop_oneof![
        10 => change().prop_map(Step::Direct),
        2 => change().prop_map(Step::ThroughHandle),
        3 => change().prop_map(Step::Dynamic),
        3 => (pick(), shape(), any::<bool>()).prop_map(|(entity, shape, takes)| Step::RemoveBundle { entity, shape, takes }),
        1 => (pick(), any::<u8>()).prop_map(|(pick, low)| Step::SetField(pick, low)),
        6 => commands(),
        1 => (5..30_u64).prop_map(Step::Sweep),
        2 => batch(0..40),
        1 => (0..3_usize, any::<bool>()).prop_map(|(room, deferred)| Step::HitLimit { room, deferred }),
        2 => clone,
        6 => write(),
        6 => bulk(),
        2 => Just(Step::Look),
    ]
}
