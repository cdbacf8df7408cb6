//! Random changes to edges of every kind, made to a world and to plain lists, which must agree after each.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::prelude::*;
use stoa::{Edge, EdgesMut};

trait Sample: Edge {
    const KIND: usize;

    fn new(value: u32) -> Self;

    fn value(&self) -> u32;
}

macro_rules! samples {
    ($($kind:literal $name:ident($($options:tt)*);)*) => {
        $(
            #[derive(Edge, Clone)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
            #[edge($($options)*)]
            struct $name(Box<u32>);

            impl Sample for $name {
                const KIND: usize = $kind;

                fn new(value: u32) -> Self {
                    Self(Box::new(value))
                }

                fn value(&self) -> u32 {
                    *self.0
                }
            }
        )*

        macro_rules! with_kind {
            ($chosen:expr, |$E:ident| $body:expr) => {
                match $chosen {
                    $($kind => {
                        type $E = $name;
                        $body
                    })*
                    _ => unreachable!(),
                }
            };
        }
    };
}

samples! {
    0 Likes(on_source_despawn = keep);
    1 Knows(symmetric);
    2 Aims(exclusive);
    3 Weds(symmetric, exclusive);
    4 Needs(on_target_despawn = despawn);
    5 Holds(on_source_despawn = despawn_if_last);
    6 Leans(symmetric, on_source_despawn = despawn_if_last, on_target_despawn = despawn_if_last);
}

const KINDS: usize = 7;

fn is_symmetric(kind: usize) -> bool {
    [Knows::KIND, Weds::KIND, Leans::KIND].contains(&kind)
}

fn is_exclusive(kind: usize) -> bool {
    [Aims::KIND, Weds::KIND].contains(&kind)
}

type List = Vec<(Entity, Entity, u32)>;

#[derive(Clone, Default)]
struct Model {
    alive: BTreeSet<Entity>,
    edges: [List; KINDS],
}

impl Model {
    /// The other end of an edge that leaves `entity`, or with `incoming` that reaches it.
    fn across(
        kind: usize,
        (source, target, _): (Entity, Entity, u32),
        entity: Entity,
        incoming: bool,
    ) -> Option<Entity> {
        let forwards = (source == entity && (!incoming || is_symmetric(kind))).then_some(target);
        forwards.or((target == entity && (incoming || is_symmetric(kind))).then_some(source))
    }

    fn in_order(&self, kind: usize) -> List {
        let mut edges = self.edges[kind].clone();
        edges.sort_by_key(|(source, ..)| source.is_cosmetic());
        edges
    }

    fn neighbours(&self, kind: usize, entity: Entity, incoming: bool) -> Vec<(Entity, u32)> {
        let across = |edge| Some((Self::across(kind, edge, entity, incoming)?, edge.2));
        self.in_order(kind).into_iter().filter_map(across).collect()
    }

    fn position(&self, kind: usize, source: Entity, target: Entity) -> Option<usize> {
        self.edges[kind].iter().position(|&edge| Self::across(kind, edge, source, false) == Some(target))
    }

    fn insert(&mut self, kind: usize, source: Entity, target: Entity, value: u32) -> Result<(), EntityError> {
        if let Some(dead) = [source, target].into_iter().find(|entity| !self.alive.contains(entity)) {
            return Err(EntityError::Dead(dead));
        }
        if source.is_cosmetic() != target.is_cosmetic() && (target.is_cosmetic() || is_symmetric(kind)) {
            return Err(EntityError::CosmeticTarget(if target.is_cosmetic() { target } else { source }));
        }
        if let Some(position) = self.position(kind, source, target) {
            self.edges[kind][position].2 = value;
            return Ok(());
        }
        for end in [source, target].into_iter().take(usize::from(is_exclusive(kind)) << u8::from(is_symmetric(kind))) {
            self.edges[kind].retain(|&edge| Self::across(kind, edge, end, false).is_none());
        }
        self.edges[kind].push((source, target, value));
        Ok(())
    }

    fn despawn(&mut self, mut doomed: Vec<Entity>) {
        while let Some(dead) = doomed.pop() {
            self.alive.remove(&dead);
            let [needy, held, leaning] = [(Needs::KIND, true), (Holds::KIND, false), (Leans::KIND, false)]
                .map(|(kind, incoming)| self.neighbours(kind, dead, incoming).into_iter().map(|(other, _)| other));
            self.edges.iter_mut().for_each(|edges| edges.retain(|edge| edge.0 != dead && edge.1 != dead));
            let is_alone = |kind, entity: Entity| {
                self.neighbours(kind, entity, true).iter().all(|(other, _)| other.is_cosmetic() != entity.is_cosmetic())
            };
            let ended = held.filter(|&entity| is_alone(Holds::KIND, entity));
            let ended = ended.chain(leaning.filter(|&entity| is_alone(Leans::KIND, entity))).chain(needy);
            doomed.extend(ended.filter(|entity| entity.is_cosmetic() || !dead.is_cosmetic()));
        }
    }

    fn restore(&mut self, saved: &Self) {
        let lost = Vec::from_iter(
            self.alive.iter().copied().filter(|entity| !entity.is_cosmetic() && !saved.alive.contains(entity)),
        );
        self.alive.retain(|entity| entity.is_cosmetic());
        self.alive.extend(saved.alive.iter().filter(|entity| !entity.is_cosmetic()));
        for (edges, saved) in self.edges.iter_mut().zip(&saved.edges) {
            edges.retain(|edge| edge.0.is_cosmetic());
            edges.extend(saved.iter().filter(|edge| !edge.0.is_cosmetic()));
        }
        self.despawn(lost);
    }
}

/// An entity is picked by a number, from the living and one that is dead.
#[derive(Clone, Debug)]
enum Step {
    Spawn {
        cosmetic: bool,
    },
    Insert {
        kind: usize,
        pairs: Vec<(usize, usize)>,
        deferred: bool,
    },
    /// Edges from one entity to all, which makes its list long enough to be hashed.
    Star(usize, usize),
    Remove {
        kind: usize,
        pair: (usize, usize),
        deferred: bool,
    },
    /// Removes all edges but each so-manyth, which leaves gaps to close.
    Thin(usize, usize),
    Despawn(usize),
    DespawnBatch(Vec<usize>),
    Write {
        kind: usize,
        route: u8,
        pair: (usize, usize),
    },
    Clone(usize),
    Snapshot,
    Restore,
    ShrinkToFit,
    ThroughFiles,
}

fn step() -> impl Strategy<Value = Step> {
    let (kind, pick) = (|| prop_oneof![0..2_usize, 0..KINDS], || 0..1000_usize);
    prop_oneof![
        4 => prop::bool::weighted(0.25).prop_map(|cosmetic| Step::Spawn { cosmetic }),
        10 => (kind(), vec((pick(), pick()), 1..8), any::<bool>())
            .prop_map(|(kind, pairs, deferred)| Step::Insert { kind, pairs, deferred }),
        8 => (kind(), pick()).prop_map(|(kind, hub)| Step::Star(kind, hub)),
        4 => (kind(), (pick(), pick()), any::<bool>())
            .prop_map(|(kind, pair, deferred)| Step::Remove { kind, pair, deferred }),
        3 => (kind(), 2..40_usize).prop_map(|(kind, period)| Step::Thin(kind, period)),
        2 => pick().prop_map(Step::Despawn),
        1 => vec(pick(), 0..3).prop_map(Step::DespawnBatch),
        4 => (kind(), 0..4_u8, (pick(), pick())).prop_map(|(kind, route, pair)| Step::Write { kind, route, pair }),
        1 => pick().prop_map(Step::Clone),
        2 => Just(Step::Snapshot),
        2 => Just(Step::Restore),
        1 => Just(Step::ShrinkToFit),
        1 => Just(Step::ThroughFiles),
    ]
}

type Job = Box<dyn FnOnce(&mut Commands) + Send + Sync>;

#[derive(Resource, Default)]
#[resource(transient)]
struct Jobs(Vec<Job>);

fn new_app() -> App {
    let mut app = App::new();
    app.threads(1).insert_resource(Jobs::default());
    app.add_systems(FixedUpdate, |mut jobs: ResMut<Jobs>, mut commands: Commands| {
        jobs.0.drain(..).for_each(|job| job(&mut commands));
    });
    #[cfg(feature = "serde")]
    for (kind, name) in ["a", "b", "c", "d", "e", "f", "g"].into_iter().enumerate() {
        with_kind!(kind, |E| _ = app.saved_types().edge::<E>(name));
    }
    app
}

struct Trial {
    app: App,
    model: Model,
    dead: Entity,
    next_value: u32,
    snapshot: Snapshot,
    saved: Option<Model>,
}

impl Trial {
    fn entity(&self, pick: usize) -> Entity {
        self.model.alive.iter().nth(pick % (self.model.alive.len() + 1)).copied().unwrap_or(self.dead)
    }

    fn queue(&mut self, job: impl FnOnce(&mut Commands) + Send + Sync + 'static) {
        self.app.world_mut().resource_mut::<Jobs>().0.push(Box::new(job));
        self.app.tick();
    }

    fn insert<E: Sample>(&mut self, source: Entity, target: Entity, deferred: bool) {
        self.next_value += 1;
        let (edge, expected) = (E::new(self.next_value), self.model.insert(E::KIND, source, target, self.next_value));
        if deferred {
            let skipped = self.app.world().skipped_commands().count;
            self.queue(move |commands| commands.insert_edge(source, target, edge));
            assert_eq!(self.app.world().skipped_commands().count, skipped + u64::from(expected.is_err()));
        } else {
            assert_eq!(self.app.world_mut().insert_edge(source, target, edge), expected);
        }
    }

    fn remove<E: Sample>(&mut self, source: Entity, target: Entity, deferred: bool) {
        let position = self.model.position(E::KIND, source, target);
        let expected = position.map(|position| self.model.edges[E::KIND].remove(position).2);
        if deferred {
            self.queue(move |commands| commands.remove_edge::<E>(source, target));
        } else {
            assert_eq!(self.app.world_mut().remove_edge::<E>(source, target).map(|edge| edge.value()), expected);
        }
    }

    fn write<E: Sample>(&mut self, route: u8, source: Entity, target: Entity) {
        let bump = |edge: &mut E| *edge = E::new(edge.value() + 1);
        let mut edges: EdgesMut<E> = self.app.world_mut().edges_mut();
        match route {
            0 => edges.get_mut(source, target).into_iter().for_each(bump),
            1 => Vec::from_iter(edges.targets_mut(source)).into_iter().for_each(|(_, edge)| bump(edge)),
            2 => edges.sources_mut(source).for_each(|(_, edge)| bump(edge)),
            _ => edges.iter_mut().for_each(|(.., edge)| bump(edge)),
        }
        for edge in &mut self.model.edges[E::KIND] {
            let across = Model::across(E::KIND, *edge, source, route == 2);
            edge.2 += u32::from([across == Some(target), across.is_some(), across.is_some(), true][usize::from(route)]);
        }
    }

    fn clone_entity(&mut self, original: Entity) {
        let Ok(copy) = self.app.world_mut().clone_entity(original) else { return assert_eq!(original, self.dead) };
        self.model.alive.insert(copy);
        let copy_of = |entity| if entity == original { copy } else { entity };
        for kind in 0..KINDS {
            for edge @ (source, target, value) in self.model.edges[kind].clone() {
                if Model::across(kind, edge, original, false).is_some() && (kind != Weds::KIND || source == target) {
                    self.model.insert(kind, copy_of(source), copy_of(target), value).unwrap();
                }
            }
        }
    }

    fn perform(&mut self, step: Step) {
        match step {
            Step::Spawn { cosmetic } => {
                let world = self.app.world_mut();
                self.model.alive.insert(if cosmetic { world.spawn(Cosmetic) } else { world.spawn(()) });
            }
            Step::Insert { kind, pairs, deferred } => {
                for (source, target) in pairs {
                    with_kind!(kind, |E| self.insert::<E>(self.entity(source), self.entity(target), deferred));
                }
            }
            Step::Star(kind, hub) => {
                for target in self.model.alive.clone() {
                    with_kind!(kind, |E| self.insert::<E>(self.entity(hub), target, false));
                }
            }
            Step::Remove { kind, pair: (source, target), deferred } => {
                with_kind!(kind, |E| self.remove::<E>(self.entity(source), self.entity(target), deferred));
            }
            Step::Thin(kind, period) => {
                for (number, (source, target, _)) in self.model.edges[kind].clone().into_iter().enumerate() {
                    if number % period != 1 {
                        with_kind!(kind, |E| self.remove::<E>(source, target, false));
                    }
                }
            }
            Step::Despawn(pick) => {
                let entity = self.entity(pick);
                assert_eq!(self.app.world_mut().despawn(entity).is_ok(), entity != self.dead);
                self.model.despawn(vec![entity]);
            }
            Step::DespawnBatch(picks) => {
                let entities = Vec::from_iter(picks.into_iter().map(|pick| self.entity(pick)));
                self.app.world_mut().despawn_batch(entities.clone());
                self.model.despawn(entities);
            }
            Step::Write { kind, route, pair: (source, target) } => {
                with_kind!(kind, |E| self.write::<E>(route, self.entity(source), self.entity(target)));
            }
            Step::Clone(pick) => self.clone_entity(self.entity(pick)),
            Step::Snapshot => {
                self.app.snapshot_into(&mut self.snapshot).unwrap();
                assert_eq!(self.snapshot.checksum(), self.app.world().checksum());
                self.saved = Some(self.model.clone());
            }
            Step::Restore => {
                let Some(saved) = &self.saved else { return };
                self.app.restore(&self.snapshot).unwrap();
                self.model.restore(saved);
                assert_eq!(self.snapshot.checksum(), self.app.world().checksum());
            }
            Step::ShrinkToFit => self.app.world_mut().shrink_to_fit(),
            Step::ThroughFiles => {
                #[cfg(feature = "serde")]
                self.through_files();
            }
        }
    }

    #[cfg(feature = "serde")]
    fn through_files(&mut self) {
        let simulation = |kind: usize| self.model.edges[kind].iter().copied().filter(|edge| !edge.0.is_cosmetic());
        let mut other = new_app();
        other.resume(&self.app.checkpoint().unwrap()).unwrap();
        assert_eq!(other.world().checksum(), self.app.world().checksum());
        (0..KINDS).for_each(|kind| assert!(simulation(kind).eq(with_kind!(kind, |E| listed::<E>(other.world())))));

        let old = Vec::from_iter(&self.app.world_mut().query_filtered::<Entity, Without<Cosmetic>>());
        for game in [SavedGame::binary(self.app.world()), SavedGame::text(self.app.world())] {
            other.load(&game.unwrap()).unwrap();
            other.world_mut().check_invariants();
            let new = Vec::from_iter(&other.world_mut().query::<Entity>());
            let moved = |entity| new[old.iter().position(|&old| old == entity).unwrap()];
            for kind in 0..KINDS {
                let expected = simulation(kind).map(|(source, target, value)| (moved(source), moved(target), value));
                assert!(expected.eq(with_kind!(kind, |E| listed::<E>(other.world()))));
            }
        }
    }

    fn compare<E: Sample>(&self) {
        let edges = self.app.world().edges::<E>();
        assert_eq!(listed::<E>(self.app.world()), self.model.in_order(E::KIND));
        assert_eq!(edges.len(), self.model.edges[E::KIND].len());
        for &entity in self.model.alive.iter().chain([&self.dead]) {
            let plain = |(other, edge): (Entity, &E)| (other, edge.value());
            let [targets, sources] = [false, true].map(|incoming| self.model.neighbours(E::KIND, entity, incoming));
            assert_eq!([edges.targets(entity).len(), edges.sources(entity).len()], [targets.len(), sources.len()]);
            assert!(targets.iter().all(|&(target, value)| edges.get(entity, target).map(E::value) == Some(value)));
            assert!(edges.targets(entity).map(plain).eq(targets) && edges.sources(entity).map(plain).eq(sources));
            assert!(!edges.contains(entity, self.dead));
        }
    }
}

fn listed<E: Sample>(world: &World) -> List {
    world.edges::<E>().iter().map(|(source, target, edge)| (source, target, edge.value())).collect()
}

fn config() -> Config {
    let config = Config { rng_seed: RngSeed::Fixed(0xED6E), failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { Config { cases: 40, ..config } }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn edges_agree_with_the_model(entities in 2..30_usize, steps in vec(step(), 0..80)) {
        let mut app = new_app();
        // Its slot is used again, by the first of the living.
        let dead = app.world_mut().spawn(());
        app.world_mut().despawn(dead).unwrap();
        let (model, snapshot) = Default::default();
        let mut trial = Trial { app, model, dead, next_value: 0, snapshot, saved: None };
        for step in std::iter::repeat_n(Step::Spawn { cosmetic: false }, entities).chain(steps) {
            trial.perform(step);
            trial.app.world_mut().check_invariants();
            assert_eq!(BTreeSet::from_iter(&trial.app.world_mut().query::<Entity>()), trial.model.alive);
            (0..KINDS).for_each(|kind| with_kind!(kind, |E| trial.compare::<E>()));
        }
    }
}
