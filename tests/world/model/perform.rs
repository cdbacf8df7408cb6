//! Takes a step in the world and in the oracle, and checks what the world answers.

use std::mem::take;

use stoa::prelude::*;

use super::Trial;
use super::samples::*;
use super::steps::{Action, Cast, Change, Pick, Route, Step};
use super::systems::{EitherChanged, Job, Reports, Score, Script, queue, sweep_action};
use crate::support::{rows, sorted};

impl Trial {
    pub fn perform(&mut self, step: Step) {
        match step {
            Step::Direct(change) => self.change(change, act),
            Step::ThroughHandle(change) => self.change(change, act_through_handle),
            Step::Dynamic(change) => self.change(change, super::dynamic::act_dynamically),
            Step::RemoveBundle { entity, shape, takes } => self.remove_bundle(entity, shape, takes),
            Step::SetField(pick, low) => self.set_field(pick, low),
            Step::Commands(changes) => self.tick(changes.map(|changes| Some(job_of(changes))), Vec::new()),
            Step::Sweep(divisor) => self.sweep(divisor),
            Step::Batch { shape, count, deferred } => self.batch(shape, count, deferred),
            Step::HitLimit { room, deferred } => self.hit_limit(room, deferred),
            Step::CloneEntity(pick) => self.clone_entity(pick),
            Step::CloneTree { root, deferred } => self.clone_tree(root, deferred),
            Step::Write(Kind::Split, route) => self.write::<Split>(route),
            Step::Write(Kind::Counted, route) => self.write::<Counted>(route),
            Step::Write(Kind::Watched, route) => self.write::<Watched>(route),
            Step::Write(Kind::Fleeting, route) => self.write::<Fleeting>(route),
            Step::Write(Kind::FleetingSplit, route) => self.write::<FleetingSplit>(route),
            Step::Write(_, route) => self.write::<WatchedSplit>(route),
            Step::WriteLanes => self.write_lanes(),
            Step::WriteResource => {
                *self.world().resource_mut() = Score;
                self.score_written = self.oracle.now();
            }
            Step::InsertAll(shape, target) => self.insert_all(shape, target),
            Step::RemoveAll(kind) => self.remove_all(kind),
            Step::DespawnWhere(divisor) => self.despawn_where(divisor),
            Step::Sort(modulus) => self.sort(modulus),
            Step::Reserve(shape, count) => {
                with_shape!(shape, |B| self.world().reserve::<B>(count));
                assert!(self.world().table_stats().any(|table| table.capacity - table.len >= count));
            }
            Step::ShrinkToFit => {
                self.world().shrink_to_fit();
                assert!(self.world().table_stats().all(|table| table.capacity == table.len));
            }
            Step::Look => {
                let found = sorted(self.world().query_filtered::<Entity, EitherChanged>());
                assert_eq!(found, self.news_for(2).either_changed);
            }
        }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn cast(&mut self) -> &mut Cast {
        self.world().resource_mut()
    }

    fn change(&mut self, change: Change, route: fn(&mut World, Action, &Token) -> Outcome) {
        let (action, token) = (self.cast().settle(change), self.cast().token.clone());
        let outcome = route(self.world(), action, &token);
        assert_eq!(outcome.map(drop), self.oracle.apply(action, outcome.ok().flatten()));
    }

    /// Runs a tick. `swept` is what its sweep should queue, and for which entities.
    fn tick(&mut self, jobs: [Option<Job>; 2], swept: Vec<(Entity, Action)>) {
        self.world().resource_mut::<Script>().jobs = jobs;
        self.app.tick();
        for (action, spawned) in take(&mut self.world().resource_mut::<Script>().queued) {
            self.oracle.apply_command(action, spawned);
        }
        swept.iter().for_each(|&(_, action)| self.oracle.apply_command(action, None));
        assert!(self.world().resource::<Reports>().swept.iter().eq(swept.iter().map(|(entity, _)| entity)));
    }

    /// Runs a tick with commands that the caller tells the oracle about.
    fn tick_with(&mut self, queue: impl FnOnce(&mut Commands, &mut Cast) + Send + Sync + 'static) {
        let job: Job = Box::new(|commands, cast| {
            queue(commands, cast);
            Vec::new()
        });
        self.tick([Some(job), None], Vec::new());
    }

    fn sweep(&mut self, divisor: u64) {
        let rows = self.world().query::<(Entity, &Plain)>().into_iter();
        let swept =
            rows.filter_map(|(entity, plain)| Some((entity, sweep_action(entity, plain.0, divisor)?))).collect();
        self.world().resource_mut::<Script>().sweep = Some(divisor);
        self.tick([None, None], swept);
    }

    fn batch(&mut self, shape: Shape, count: usize, deferred: bool) {
        let (first, token) = (self.cast().fresh_values(count), self.cast().token.clone());
        let values = first..first + count as u64;
        let mut ids = Vec::new();
        with_shape!(shape, |B| {
            let bundles = values.clone().map(move |value| B::make(value, &token));
            if deferred {
                self.tick_with(|commands, _| commands.spawn_batch(bundles));
            } else {
                ids.extend(self.world().spawn_batch(bundles));
                assert_eq!(ids.len(), count);
            }
        });
        let mut ids = ids.into_iter();
        values.for_each(|value| self.oracle.spawn(ids.next(), shape, value).unwrap());
    }

    fn hit_limit(&mut self, room: usize, deferred: bool) {
        const TRIES: usize = 3;
        let limit = room + self.oracle.entities.values().filter(|record| !record.has(Kind::Cosmetic)).count();
        let (value, token) = (self.cast().fresh_values(1), self.cast().token.clone());
        self.world().set_entity_limit(Some(limit));
        if deferred {
            self.tick_with(move |commands, _| {
                commands.spawn(Heavy::make(value, &token));
                commands.spawn_batch(vec![Heavy::make(value, &token); TRIES - 1]);
            });
            self.oracle.skipped += (TRIES - room) as u64;
        } else {
            for attempt in 0..TRIES {
                let error = self.world().try_spawn(Heavy::make(value, &token)).err();
                assert_eq!(error, (attempt >= room).then_some(EntityError::Limit(limit)));
            }
        }
        self.world().set_entity_limit(None);
        (0..room).for_each(|_| self.oracle.spawn(None, Shape::Heavy, value).unwrap());
    }

    fn clone_entity(&mut self, pick: Pick) {
        let original = self.cast().entity(pick);
        let copy = self.world().clone_entity(original);
        assert_eq!(copy.err(), self.oracle.record(original).err());
        copy.into_iter().for_each(|copy| self.oracle.copy(&[original], &[copy]));
    }

    fn clone_tree(&mut self, root: Pick, deferred: bool) {
        let root = self.cast().entity(root);
        let copy = if deferred {
            self.tick_with(move |commands, cast| cast.handles.push(commands.clone_tree(root)));
            let copy = self.cast().handles.pop().unwrap();
            self.oracle.skipped += u64::from(self.oracle.record(root).is_err());
            if self.world().contains(copy) { Ok(copy) } else { Err(self.world().skipped_commands().latest.unwrap()) }
        } else {
            self.world().clone_tree(root)
        };
        assert_eq!(copy.err(), self.oracle.record(root).err());
        if let Ok(copy) = copy {
            let copies: Vec<_> =
                [copy].into_iter().chain(self.world().related::<ChildOf>().descendants(copy)).collect();
            self.oracle.copy(&self.oracle.subtrees(vec![root]), &copies);
        }
    }

    /// Adds one to some values of `T`.
    fn write<T: Sample>(&mut self, route: Route) {
        let token = self.cast().token.clone();
        let bump = |mut item: Mut<T>| *item = T::make(item.value() + 1, &token);
        let bump_multiples = |item: Mut<T>, divisor| {
            if item.value().is_multiple_of(divisor) {
                bump(item);
            }
        };
        let (world, oracle) = (self.app.world_mut(), &self.oracle);
        let has = |entity: &Entity| oracle.record(*entity).is_ok_and(|record| record.has(T::KIND));
        let visible = |keep: &dyn Fn(Entity, u64) -> bool| -> Vec<Entity> {
            oracle.enabled_with(T::KIND).filter(|(entity, cell)| keep(*entity, cell.value)).map(|row| row.0).collect()
        };
        let multiples = |divisor| visible(&|_, value| value.is_multiple_of(divisor));

        let written = match route {
            Route::GetMut(pick) => {
                let entity = world.resource::<Cast>().entity(pick);
                world.get_mut(entity).into_iter().for_each(bump);
                [entity].into_iter().filter(has).collect()
            }
            Route::EntityMut(pick) => {
                let entity = world.resource::<Cast>().entity(pick);
                if let Ok(mut handle) = world.entity_mut(entity) {
                    handle.get::<&mut T>().into_iter().for_each(bump);
                }
                [entity].into_iter().filter(has).collect()
            }
            Route::GetManyMut(first, second) => {
                let pair = [first, second].map(|pick| world.resource::<Cast>().entity(pick));
                world.query::<&mut T>().get_many_mut(pair).into_iter().flatten().for_each(bump);
                Some(visible(&|entity, _| pair.contains(&entity))).filter(|found| found.len() == 2).unwrap_or_default()
            }
            Route::ForEach(divisor) => {
                world.query::<&mut T>().for_each(|item| bump_multiples(item, divisor));
                multiples(divisor)
            }
            Route::ParForEach(divisor) => {
                world.query::<&mut T>().par_for_each(|item| bump_multiples(item, divisor));
                multiples(divisor)
            }
            Route::IterMut(divisor) => {
                let items: Vec<_> = world.query::<&mut T>().into_iter().collect();
                items.into_iter().rev().for_each(|item| bump_multiples(item, divisor));
                multiples(divisor)
            }
            Route::Staggered(period) => {
                let turn = world.resource::<Time>().stagger(period);
                world.query::<&mut T>().iter_staggered(turn).for_each(bump);
                visible(&|entity, _| turn.includes(entity))
            }
        };
        self.record_writes(T::KIND, written, |value| value + 1);
    }

    fn write_lanes(&mut self) {
        self.world().query::<&mut WatchedSplit>().for_each_lanes(|lanes| lanes.low.fill(0));
        let written = self.oracle.enabled_with(Kind::WatchedSplit).map(|(entity, _)| entity).collect();
        self.record_writes(Kind::WatchedSplit, written, |value| value & !0xFF);
    }

    fn record_writes(&mut self, kind: Kind, written: Vec<Entity>, change: fn(u64) -> u64) {
        for entity in written {
            let value = self.oracle.entities[&entity].value(kind).unwrap();
            self.oracle.insert(entity, Shape::One(kind), change(value)).unwrap();
        }
    }

    fn insert_all(&mut self, shape: Shape, target: Pick) {
        let (value, token) = (self.cast().value_for(shape, target), self.cast().token.clone());
        let tagged: Vec<_> = self.world().query_filtered::<Entity, With<Tag>>().into_iter().collect();
        assert!(sorted(tagged.clone()).into_iter().eq(self.oracle.enabled_with(Kind::Tag).map(|row| row.0)));
        let outcome = with_shape!(shape, |B| self.world().insert_all::<With<Tag>>(B::make(value, &token)));
        let outcomes = tagged.into_iter().map(|entity| self.oracle.insert(entity, shape, value));
        assert_eq!(outcome, outcomes.fold(Ok(()), Result::and));
    }

    fn remove_all(&mut self, kind: Kind) {
        with_kind!(kind, |T| self.world().remove_all::<T, Without<Id>>());
        for (entity, record) in self.oracle.entities.clone() {
            if !record.has(Kind::Id) && (kind == Kind::Disabled || !record.has(Kind::Disabled)) {
                _ = self.oracle.remove(entity, kind);
            }
        }
    }

    fn despawn_where(&mut self, divisor: u64) {
        // Losing an owner is a move like any other, so only the tables without one keep their order.
        let mut unowned = rows(self.world());
        unowned.retain(|entity| !self.oracle.entities[entity].has(Kind::Owner));

        let count = self.world().despawn_where::<&Plain, ()>(|plain| plain.0.is_multiple_of(divisor));
        let doomed = self.oracle.enabled_with(Kind::Plain).filter(|(_, cell)| cell.value.is_multiple_of(divisor));
        assert_eq!(count, self.oracle.despawn(doomed.map(|(entity, _)| entity).collect()));

        unowned.retain(|entity| self.oracle.entities.contains_key(entity));
        let (survivors, mut after) = (sorted(unowned.clone()), rows(self.world()));
        after.retain(|entity| survivors.binary_search(entity).is_ok());
        assert_eq!(after, unowned);
    }

    fn sort(&mut self, modulus: u64) {
        let (mut expected, records) = (rows(self.app.world_mut()), &self.oracle.entities);
        for table in expected.chunk_by_mut(|a, b| records[a].archetype() == records[b].archetype()) {
            if !records[&table[0]].has(Kind::Disabled) {
                table.sort_by_cached_key(|entity| records[entity].value(Kind::Plain).map(|value| value % modulus));
            }
        }
        self.world().sort_by_key::<&Plain, _>(|plain| plain.0 % modulus);
        assert_eq!(rows(self.world()), expected);
    }
}

/// The id of a spawn, or why an action was refused.
pub type Outcome = Result<Option<Entity>, EntityError>;

pub fn act(world: &mut World, action: Action, token: &Token) -> Outcome {
    match action {
        Action::Spawn(shape, value) => return with_shape!(shape, |B| world.try_spawn(B::make(value, token))).map(Some),
        Action::Insert(entity, shape, value) => with_shape!(shape, |B| world.insert(entity, B::make(value, token))),
        Action::Remove(entity, kind) => with_kind!(kind, |T| {
            let held = world.get::<T>(entity).map(|held| held.value());
            world.remove::<T>(entity).map(|taken| assert_eq!(Some(taken.value()), held))
        }),
        Action::Despawn(entity) => world.despawn(entity),
        Action::SetEnabled(entity, enabled) => world.set_enabled(entity, enabled),
        Action::Edge(source, target, Some(value)) => world.insert_edge(source, target, Weight(value)),
        Action::Edge(source, target, None) => Ok(_ = world.remove_edge::<Weight>(source, target)),
    }
    .map(|()| None)
}

fn act_through_handle(world: &mut World, action: Action, token: &Token) -> Outcome {
    match action {
        Action::Insert(entity, shape, value) => {
            with_shape!(shape, |B| _ = world.entity_mut(entity)?.insert(B::make(value, token))?);
        }
        Action::Remove(entity, kind) => with_kind!(kind, |T| _ = world.entity_mut(entity)?.remove::<T>()?),
        Action::Despawn(entity) => world.entity_mut(entity)?.despawn(),
        Action::Spawn(..) | Action::SetEnabled(..) | Action::Edge(..) => return act(world, action, token),
    }
    Ok(None)
}

fn job_of(changes: Vec<Change>) -> Job {
    Box::new(|commands, cast| {
        let queue_one = |change| {
            let action = cast.settle(change);
            let spawned = queue(commands, action, &cast.token);
            cast.handles.extend(spawned);
            (action, spawned)
        };
        changes.into_iter().map(queue_one).collect()
    })
}
