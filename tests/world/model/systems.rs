//! The systems that make a step's changes from inside an app, and those that watch.

use stoa::prelude::*;

use super::samples::*;
use super::steps::{Action, Cast};
use crate::support::sorted;

pub type Job = Box<dyn FnOnce(&mut Commands, &mut Cast) -> Vec<Queued> + Send + Sync>;

/// A command, and the id that it returned.
pub type Queued = (Action, Option<Entity>);

/// What the next tick is to do, and what it did.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Script {
    pub jobs: [Option<Job>; 2],
    pub sweep: Option<u64>,
    pub queued: Vec<Queued>,
}

#[derive(Resource, Clone)]
pub struct Score;

#[derive(Event, Clone)]
struct Swept(Entity);

/// What one reader found to be new.
#[derive(Debug, PartialEq)]
pub struct News {
    pub added: Vec<Entity>,
    pub changed: Vec<Entity>,
    pub added_split: Vec<Entity>,
    pub added_sparse: Vec<Entity>,
    pub changed_sparse: Vec<Entity>,
    pub either_changed: Vec<Entity>,
    pub score_changed: bool,
}

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Reports {
    /// Of a reader that runs in every tick, and one that runs in every third.
    pub news: [Option<News>; 2],
    pub removals: Vec<Entity>,
    pub swept: Vec<Entity>,
}

pub type EitherChanged = Or<(Changed<Watched>, Changed<WatchedSplit>)>;

pub fn install(app: &mut App) {
    app.insert_resource(Script::default()).insert_resource(Reports::default()).insert_resource(Score);
    let every_third = |time: Res<Time>| time.fixed().steps().is_multiple_of(3);
    let readers = (read_news::<0>, read_news::<1>.run_if(every_third), read_logs);
    app.add_systems(FixedUpdate, ((run_job::<0>, run_job::<1>, sweep), readers).chain());
}

pub fn queue(commands: &mut Commands, action: Action, token: &Token) -> Option<Entity> {
    match action {
        Action::Spawn(shape, value) => return Some(with_shape!(shape, |B| commands.spawn(B::make(value, token)))),
        Action::Insert(entity, shape, value) => with_shape!(shape, |B| commands.insert(entity, B::make(value, token))),
        Action::Remove(entity, kind) => with_kind!(kind, |T| commands.remove::<T>(entity)),
        Action::Despawn(entity) => commands.despawn(entity),
        Action::SetEnabled(entity, enabled) => commands.set_enabled(entity, enabled),
        Action::Edge(source, target, Some(value)) => commands.insert_edge(source, target, Weight(value)),
        Action::Edge(source, target, None) => commands.remove_edge::<Weight>(source, target),
    }
    None
}

/// What a sweep does about one entity.
pub fn sweep_action(entity: Entity, value: u64, divisor: u64) -> Option<Action> {
    value.is_multiple_of(divisor).then(|| match value / divisor % 4 {
        0 => Action::Spawn(Shape::Light, value),
        1 => Action::Insert(entity, Shape::Heavy, value),
        2 => Action::Remove(entity, Kind::Counted),
        _ => Action::Despawn(entity),
    })
}

pub fn run_job<const N: usize>(mut commands: Commands, mut script: ResMut<Script>, mut cast: ResMut<Cast>) {
    if let Some(job) = script.jobs[N].take() {
        script.queued.extend(job(&mut commands, &mut cast));
    }
}

fn sweep(
    mut rows: Query<(Entity, &Plain)>,
    mut commands: Commands,
    mut events: EventWriter<Swept>,
    mut script: ResMut<Script>,
    cast: Res<Cast>,
) {
    let Some(divisor) = script.sweep.take() else { return };
    rows.par_for_each_with((&mut commands, &mut events), |(commands, events), (entity, plain)| {
        match sweep_action(entity, plain.0, divisor) {
            None => return,
            Some(Action::Spawn(_, value)) => commands.spawn(Light::make(value, &cast.token)),
            Some(Action::Insert(_, _, value)) => commands.insert(entity, Heavy::make(value, &cast.token)),
            Some(Action::Remove(..)) => commands.remove::<Counted>(entity),
            Some(_) => commands.despawn(entity),
        }
        events.send(Swept(entity));
    });
}

fn read_news<const N: usize>(
    added: Query<Entity, Added<Watched>>,
    changed: Query<Entity, Changed<Watched>>,
    added_split: Query<Entity, Added<WatchedSplit>>,
    (added_sparse, changed_sparse): (Query<Entity, Added<Fleeting>>, Query<Entity, Changed<Fleeting>>),
    either_changed: Query<Entity, EitherChanged>,
    score: Res<Score>,
    mut reports: ResMut<Reports>,
) {
    reports.news[N] = Some(News {
        added: sorted(&added),
        changed: sorted(&changed),
        added_split: sorted(&added_split),
        added_sparse: sorted(&added_sparse),
        changed_sparse: sorted(&changed_sparse),
        either_changed: sorted(&either_changed),
        score_changed: score.is_changed(),
    });
}

fn read_logs(mut removals: RemovedComponents<Counted>, mut swept: EventReader<Swept>, mut reports: ResMut<Reports>) {
    reports.removals = sorted(removals.read());
    reports.swept = swept.read().map(|event| event.0).collect();
}
