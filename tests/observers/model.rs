//! Random changes, observers and rollbacks, in an app and in a simple model of one. Both must hear the same.

use stoa::prelude::*;
use stoa::{Add, Despawn, Discard, EventPattern, Insert, ObserverId, Remove, Rng};

#[derive(Component, Clone, Copy)]
#[component(sparse)]
struct Sparse(u32);

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Split {
    value: u32,
}

#[derive(Component, Clone, Copy)]
#[component(relation)]
struct Boss(Entity);

#[derive(EntityEvent)]
#[entity_event(propagate = Boss, auto_propagate)]
struct Memo(Entity);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Moment {
    Add,
    Insert,
    Discard,
    Remove,
    Despawn,
    Memo,
}

/// An entity's `Sparse` and `Split`.
type Values = [Option<u32>; 2];

/// Which of the two are meant.
type Mask = [bool; 2];

/// Entities and observers are given by their numbers, in order of creation.
#[derive(Clone, Copy, Debug)]
enum Step {
    Spawn(Values),
    Insert(usize, Values),
    Remove(usize, usize),
    Despawn(usize),
    Relate(usize, usize),
    Trigger(usize),
    Observe { tag: u32, target: Option<usize>, moment: Moment, mask: Mask },
    Unobserve(u32),
}

/// An observer's tag, how often it has run, the entity, and what that had.
#[derive(Resource, Default)]
#[resource(transient)]
struct Heard(Vec<(u32, u32, Entity, Values)>);

#[derive(Resource, Clone, Default)]
struct Cast(Vec<Entity>);

#[derive(Resource, Default)]
#[resource(transient)]
struct Script {
    steps: Vec<Step>,
    observers: Vec<(u32, ObserverId)>,
}

type Seen<'w> = (Query<'w, (Option<&'static Sparse>, Option<&'static Split>)>, Local<'w, u32>, ResMut<'w, Heard>);

fn add_observer<E: EventPattern>(
    commands: &mut Commands,
    tag: u32,
    target: Option<Entity>,
    entity_of: fn(&E) -> Entity,
) -> ObserverId {
    let observer = move |on: On<E>, (values, mut runs, mut heard): Seen| {
        let entity = entity_of(&on);
        let values =
            values.get(entity).map(|(sparse, split)| [sparse.map(|sparse| sparse.0), split.map(|split| split.value)]);
        *runs += 1;
        heard.0.push((tag, *runs, entity, values.unwrap_or_default()));
    };
    match target {
        Some(entity) => commands.observe(entity, observer),
        None => commands.add_observer(observer),
    }
}

fn queue_script(mut commands: Commands, mut script: ResMut<Script>, mut cast: ResMut<Cast>) {
    macro_rules! with_bundle {
        ($values:expr, |$bundle:ident| $call:expr) => {
            match ($values[0].map(Sparse), $values[1].map(|value| Split { value })) {
                (Some(sparse), Some(split)) => with_bundle!(@ $bundle = (sparse, split), $call),
                (Some($bundle), None) => $call,
                (None, Some($bundle)) => $call,
                (None, None) => with_bundle!(@ $bundle = (), $call),
            }
        };
        (@ $bundle:ident = $value:expr, $call:expr) => {{
            let $bundle = $value;
            $call
        }};
    }
    for step in std::mem::take(&mut script.steps) {
        match step {
            Step::Spawn(values) => cast.0.push(with_bundle!(values, |bundle| commands.spawn(bundle))),
            Step::Insert(entity, values) => with_bundle!(values, |bundle| commands.insert(cast.0[entity], bundle)),
            Step::Remove(entity, 0) => commands.remove::<Sparse>(cast.0[entity]),
            Step::Remove(entity, _) => commands.remove::<Split>(cast.0[entity]),
            Step::Despawn(entity) => commands.despawn(cast.0[entity]),
            Step::Relate(entity, boss) => commands.insert(cast.0[entity], Boss(cast.0[boss])),
            Step::Trigger(entity) => commands.trigger(Memo(cast.0[entity])),
            Step::Observe { tag, target, moment, mask } => {
                let (commands, target) = (&mut commands, target.map(|entity| cast.0[entity]));
                macro_rules! of_moments {
                    ($($moment:ident),*) => {
                        match (moment, mask) {
                            (Moment::Memo, _) => add_observer::<Memo>(commands, tag, target, |memo| memo.0),
                            $(
                                (Moment::$moment, [true, true]) => add_observer::<$moment<(Sparse, Split)>>(commands, tag, target, |on| on.entity),
                                (Moment::$moment, [true, _]) => add_observer::<$moment<Sparse>>(commands, tag, target, |on| on.entity),
                                (Moment::$moment, _) => add_observer::<$moment<Split>>(commands, tag, target, |on| on.entity),
                            )*
                        }
                    };
                }
                script.observers.push((tag, of_moments!(Add, Insert, Discard, Remove, Despawn)));
            }
            Step::Unobserve(tag) => {
                script
                    .observers
                    .iter()
                    .filter(|known| known.0 == tag)
                    .for_each(|known| commands.remove_observer(known.1));
            }
        }
    }
}

#[derive(Clone)]
struct ModelObserver {
    tag: u32,
    target: Option<usize>,
    moment: Moment,
    mask: Mask,
    runs: u32,
}

#[derive(Clone, Default)]
struct State {
    /// The values and the boss of each living entity.
    entities: Vec<Option<(Values, Option<usize>)>>,
    observers: Vec<ModelObserver>,
}

#[derive(Default)]
struct Model {
    state: State,
    /// The tags of the global observers that no tick has added or removed, and of those among them that have ended.
    of_program: Vec<u32>,
    gone: Vec<u32>,
    heard: Vec<(u32, u32, usize, Values)>,
}

impl Model {
    fn tell(&mut self, moment: Moment, entity: usize, mask: Mask) {
        let values = self.state.entities[entity].map(|(values, _)| values).unwrap_or_default();
        for observer in &mut self.state.observers {
            let overlaps = (0..2).any(|component| mask[component] && observer.mask[component]);
            if observer.moment == moment && overlaps && observer.target.is_none_or(|target| target == entity) {
                observer.runs += 1;
                self.heard.push((observer.tag, observer.runs, entity, values));
            }
        }
    }

    fn perform(&mut self, step: Step, in_tick: bool) {
        let values_of = |model: &Self, entity: usize| model.state.entities[entity].map(|(values, _)| values);
        match step {
            Step::Spawn(values) => {
                self.state.entities.push(Some(Default::default()));
                self.perform(Step::Insert(self.state.entities.len() - 1, values), in_tick);
            }
            Step::Insert(entity, new) => {
                let Some(old) = values_of(self, entity) else { return };
                self.tell(Moment::Discard, entity, [0, 1].map(|at| new[at].is_some() && old[at].is_some()));
                self.state.entities[entity].as_mut().unwrap().0 = [0, 1].map(|at| new[at].or(old[at]));
                self.tell(Moment::Add, entity, [0, 1].map(|at| new[at].is_some() && old[at].is_none()));
                self.tell(Moment::Insert, entity, new.map(|value| value.is_some()));
            }
            Step::Remove(entity, component) => {
                let Some(old) = values_of(self, entity) else { return };
                for moment in [Moment::Discard, Moment::Remove] {
                    self.tell(moment, entity, [0, 1].map(|at| at == component && old[at].is_some()));
                }
                self.state.entities[entity].as_mut().unwrap().0[component] = None;
            }
            Step::Despawn(entity) => {
                let Some(old) = values_of(self, entity) else { return };
                for moment in [Moment::Despawn, Moment::Discard, Moment::Remove] {
                    self.tell(moment, entity, old.map(|value| value.is_some()));
                }
                self.state.entities[entity] = None;
                self.state.entities.iter_mut().flatten().for_each(|(_, boss)| _ = boss.take_if(|boss| *boss == entity));
                self.state.observers.retain(|observer| observer.target != Some(entity));
            }
            Step::Relate(entity, boss) => {
                if let (Some(_), Some((_, own))) = (values_of(self, boss), &mut self.state.entities[entity]) {
                    *own = Some(boss);
                }
            }
            Step::Trigger(entity) => {
                let (mut visited, mut next) = (Vec::new(), Some(entity));
                while let Some(entity) = next.filter(|entity| !visited.contains(entity)) {
                    self.tell(Moment::Memo, entity, [true; 2]);
                    visited.push(entity);
                    next = self.state.entities[entity].and_then(|(_, boss)| boss);
                }
            }
            Step::Observe { tag, target, moment, mask } => {
                if target.is_none_or(|entity| values_of(self, entity).is_some()) {
                    self.state.observers.push(ModelObserver { tag, target, moment, mask, runs: 0 });
                    self.of_program.extend((target.is_none() && !in_tick).then_some(tag));
                }
            }
            Step::Unobserve(tag) => {
                self.state.observers.retain(|observer| observer.tag != tag);
                self.gone.extend((self.of_program.contains(&tag) && !in_tick).then_some(tag));
                self.of_program.retain(|&known| known != tag);
            }
        }
    }

    fn restore(&mut self, saved: &State) {
        let later = std::mem::replace(&mut self.state, saved.clone()).observers;
        let stays = |observer: &ModelObserver| {
            self.of_program.contains(&observer.tag) && saved.observers.iter().all(|old| old.tag != observer.tag)
        };
        self.state.observers.extend(later.into_iter().filter(stays).map(|new| ModelObserver { runs: 0, ..new }));
        self.state.observers.retain(|observer| !self.gone.contains(&observer.tag));
        self.state.observers.sort_by_key(|observer| observer.tag);
    }
}

fn random_step(rng: &mut Rng, state: &State, tag: u32) -> Step {
    let mut below = |limit: usize| rng.bits() as usize % limit.max(1);
    // Mostly recent entities, so that several commands of one flush meet.
    let [entity, other] = [(); 2].map(|()| state.entities.len().saturating_sub(1 + below(5)));
    let values = [(); 2].map(|()| (below(3) > 0).then_some(tag));
    match if state.entities.is_empty() { 0 } else { below(20) } {
        0..2 => Step::Spawn(values),
        2..7 => Step::Insert(entity, values),
        7..10 => Step::Remove(entity, below(2)),
        10 => Step::Despawn(entity),
        11..13 => Step::Relate(entity, other),
        13..15 => Step::Trigger(entity),
        15..18 => {
            let moments = [Moment::Add, Moment::Insert, Moment::Discard, Moment::Remove, Moment::Despawn, Moment::Memo];
            let mask = [[true, false], [false, true], [true, true]][below(3)];
            Step::Observe { tag, target: (below(2) == 0).then_some(entity), moment: moments[below(6)], mask }
        }
        _ => Step::Unobserve(state.observers.get(below(state.observers.len())).map_or(0, |observer| observer.tag)),
    }
}

#[test]
fn observers_hear_what_the_model_does() {
    let mut total = 0;
    for seed in 0..60 {
        let (mut app, mut model, mut rng, mut tags) = (App::new(), Model::default(), Random::new(seed).rng(), 1..);
        app.threads(1 + seed as usize % 3).init_resource::<Heard>().init_resource::<Cast>().init_resource::<Script>();
        app.add_systems(FixedUpdate, queue_script);
        let mut saved = Vec::from_iter((0..3).map(|_| (app.snapshot().unwrap(), State::default())));
        for _ in 0..60 {
            let (snapshot, state) = &mut saved[rng.bits() as usize % 3];
            match rng.bits() % 10 {
                0 | 1 => (_, *state) = (app.snapshot_into(snapshot).unwrap(), model.state.clone()),
                2 => _ = (app.restore(snapshot).unwrap(), model.restore(state)),
                choice => {
                    let in_tick = choice % 2 == 0;
                    for tag in tags.by_ref().take(1 + rng.bits() as usize % 12) {
                        let step = random_step(&mut rng, &model.state, tag);
                        model.perform(step, in_tick);
                        app.world_mut().resource_mut::<Script>().steps.push(step);
                    }
                    if in_tick { app.tick() } else { app.world_mut().run_system_cached(queue_script).unwrap() }
                }
            }
            let world = app.world_mut();
            let (heard, cast) = (std::mem::take(&mut world.resource_mut::<Heard>().0), &world.resource::<Cast>().0);
            let expected = model.heard.drain(..).map(|(tag, runs, entity, values)| (tag, runs, cast[entity], values));
            assert_eq!(heard, Vec::from_iter(expected), "with seed {seed}");
            total += heard.len();
            world.check_invariants();
        }
    }
    assert!(total > 5000, "only {total} runs were compared");
}
