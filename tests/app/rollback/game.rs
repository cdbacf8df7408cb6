//! A game that has every kind of state, and that writes down all it can observe without help from the checksum.

use std::fmt::Debug;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Hook, Rng};

use super::{Health, Score, Tag};
use crate::support::Scene;

/// What happens to a game from outside. Each number decides all the details.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Tick { input: u64 },
    Frame { input: u64, millis: u64 },
    Meddle(u64),
}

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Input(pub u64);

/// One line for each observation.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Trace(pub Vec<String>);

#[derive(Component, Clone, Copy, Debug)]
#[component(soa)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Body {
    x: f32,
    speed: f32,
    awake: bool,
}

#[derive(Component, Clone, Debug)]
#[component(track, on_remove = mourn)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Bag(Vec<u32>);

#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(key)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Team(u32);

#[derive(Component, Clone, Copy)]
#[component(relation)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Follows(Entity);

#[derive(Component, Default)]
#[component(transient)]
struct Glow(Box<u8>);

#[derive(Resource, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Weather(String);

#[derive(Event, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Died(Entity);

pub fn new(threads: usize) -> App {
    let mut app = App::new();
    app.threads(threads).insert_resource(Input(0)).insert_resource(Trace::default()).insert_resource(Score(0));
    app.insert_state(Scene::Title).add_systems(OnEnter(Scene::Match), enter_match);
    app.add_systems(FixedUpdate, (advance, wound, spawn(1), spawn(2), rearrange, score));
    app.add_systems(FixedUpdate, (watch, watch.run_if(every(Duration::from_millis(70))), watch_world));
    app.add_systems(Update, (watch, sparkle));
    #[cfg(feature = "serde")]
    name_types(app.saved_types());
    app
}

#[cfg(feature = "serde")]
fn name_types(types: &mut stoa::SavedTypes) {
    types.component::<Body>("Body").component::<Bag>("Bag").component::<Team>("Team").component::<Follows>("Follows");
    types.component::<Tag<0>>("Tag0").component::<Tag<1>>("Tag1").component::<Tag<2>>("Tag2");
    types.component::<Health>("Health").transient::<Glow>("Glow").event::<Died>("Died");
    types.resource::<Score>("Score").resource::<Weather>("Weather").state::<Scene>("Scene");
}

impl Step {
    pub fn apply(self, app: &mut App) {
        match self {
            Self::Tick { input } => app.insert_resource(Input(input)).tick(),
            Self::Frame { input, millis } => app.insert_resource(Input(input)).step(Duration::from_millis(millis)),
            Self::Meddle(seed) => meddle(app.world_mut(), &mut Random::new(seed).rng()),
        }
    }
}

impl Trace {
    pub fn note<T: Debug>(&mut self, what: &str, items: impl IntoIterator<Item = T>) {
        // The first few, and a hash of the rest.
        let items = Vec::from_iter(items);
        let (head, tail) = items.split_at(items.len().min(8));
        self.0.push(format!("{what}: {head:?} {:x}", crc32fast::hash(format!("{tail:?}").as_bytes())));
    }
}

pub fn pick(entities: &[Entity], rng: &mut Rng) -> Option<Entity> {
    (!entities.is_empty()).then(|| entities[rng.range(0..entities.len())])
}

fn body(rng: &mut Rng) -> Body {
    Body { x: rng.fraction(), speed: rng.fraction(), awake: rng.chance(0.5) }
}

fn mourn(mut hook: Hook) {
    hook.send_event(Died(hook.entity()));
}

fn enter_match(mut matches: Local<u32>, mut commands: Commands) {
    *matches += 1;
    commands.spawn((Health(*matches), DespawnOnExit(Scene::Match)));
    commands.insert_scoped_resource(Scene::Match, Weather(format!("match {}", *matches)));
}

fn advance(body: &mut Body, _: Without<Tag<0>>) {
    if body.awake {
        body.x += body.speed;
    }
}

fn wound(mut health: Mut<Health>, entity: Entity, random: Res<Random>, input: Res<Input>) {
    if (random.of(entity).bits() ^ input.0).is_multiple_of(7) {
        health.0 += 1;
    }
}

fn spawn(stream: u64) -> impl FnMut(Res<Input>, Res<Random>, Commands) {
    move |input, random, mut commands| {
        let rng = &mut random.keyed(input.0 ^ stream);
        for _ in 0..rng.range(0..5) {
            _ = match rng.range(0..3) {
                0 => commands.spawn((body(rng), Health(0))),
                1 => commands.spawn((Bag(vec![rng.range(0..9)]), Team(rng.range(0..3)))),
                _ => commands.spawn((body(rng), Glow::default())),
            };
        }
    }
}

fn rearrange(all: Query<Entity, Without<Cosmetic>>, input: Res<Input>, random: Res<Random>, mut commands: Commands) {
    let (all, rng) = (Vec::from_iter(&all), &mut random.keyed(input.0));
    for _ in 0..4 {
        let Some((entity, other)) = pick(&all, rng).zip(pick(&all, rng)) else { return };
        match rng.range(0..9) {
            0 => commands.despawn(entity),
            1 => commands.set_parent(entity, other),
            2 => commands.insert(entity, Follows(other)),
            3 => commands.insert(entity, Team(rng.range(0..3))),
            4 => commands.insert(entity, Tag::<0>),
            5 => commands.insert(entity, (Tag::<1>, Health(5))),
            6 => commands.remove::<Health>(entity),
            7 => commands.remove::<Bag>(entity),
            _ => _ = commands.clone_tree(entity),
        }
    }
}

fn score(input: Res<Input>, mut bags: Query<&mut Bag>, mut score: ResMut<Score>, mut next: ResMut<NextState<Scene>>) {
    match input.0 % 8 {
        0 => next.set(Scene::Match),
        1 => next.set(Scene::Result),
        2 | 3 => score.0 += 1,
        _ => bags.iter_mut().take(2).for_each(|mut bag| bag.0.push(score.0)),
    }
}

type AnyChange = Or<(Changed<Health>, Changed<Bag>)>;

#[derive(SystemParam)]
struct News<'w> {
    changed: Query<'w, Entity, AnyChange>,
    added: Query<'w, Entity, Added<Health>>,
    removed: RemovedComponents<'w, Health>,
    deaths: EventReader<'w, Died>,
    runs: Local<'w, u32>,
}

fn watch(mut news: News, score: Res<Score>, weather: Option<Res<Weather>>, time: Res<Time>, mut trace: ResMut<Trace>) {
    *news.runs += 1;
    trace.note("changed", &news.changed);
    trace.note("added", &news.added);
    trace.note("removed", news.removed.read());
    trace.note("deaths", news.deaths.read());
    trace.note("score", [(score.0, score.is_changed())]);
    trace.note("weather", weather.map(|weather| (weather.0.clone(), weather.is_added(), weather.is_changed())));
    trace.note("time", [(*news.runs, time.fixed().steps(), time.elapsed(), time.overstep())]);
}

/// Writes down every value, and every order.
pub fn watch_world(world: &mut World) {
    world.resource_scope(|world, trace: &mut Trace| {
        let all = everyone(world);
        trace.note("rows", all.iter().map(|entity| entity.to_bits()));
        trace.note("bodies", world.query::<&Body>().iter().map(|body| body.x.to_bits()));
        trace.note("healths", world.query::<&Health>().iter().map(|health| health.0));
        trace.note("bags", world.query::<&Bag>().iter());
        trace.note("news", world.query_filtered::<Entity, Changed<Bag>>().iter());
        let children = all.iter().flat_map(|&parent| world.children(parent));
        trace.note("children", children.filter(|child| !child.is_cosmetic()));
        trace.note("followers", all.iter().flat_map(|&leader| world.related::<Follows>().sources(leader)));
        trace.note("teams", (0..3).flat_map(|team| world.lookup().find_all(&Team(team))));
        trace.note("scene", [world.resource::<State<Scene>>()]);
        trace.note("skipped", [world.skipped_commands().count]);
    });
}

/// Cosmetic entities pile up through restores, and must make no difference.
fn sparkle(hosts: Query<Entity, With<Bag>>, mut commands: Commands) {
    commands.spawn((Cosmetic, Tag::<1>));
    hosts.iter().take(1).for_each(|host| _ = commands.spawn((Cosmetic, ChildOf(host))));
}

pub fn everyone(world: &mut World) -> Vec<Entity> {
    let all = world.query_filtered::<(Entity, Has<Disabled>), Without<Cosmetic>>();
    all.iter().map(|(entity, _)| entity).collect()
}

fn meddle(world: &mut World, rng: &mut Rng) {
    let target = pick(&everyone(world), rng);
    match (rng.range(0..14), target) {
        (0 | 1, _) => _ = world.spawn_batch((0..rng.range(0..2 * BLOCK_ROWS)).map(|_| (body(rng), Health(0)))),
        (2, _) => _ = world.despawn_all::<With<Body>>(),
        (3, _) => _ = world.despawn_where::<&Health, ()>(|health| health.0 % 2 == 1),
        (4, _) => world.sort_by_key::<&Body, _>(|body| body.x.to_bits()),
        (5, _) => world.insert_all::<With<Body>>(Tag::<0>).unwrap(),
        (6, _) => world.remove_all::<Tag<0>, ()>(),
        (7, _) => world.shrink_to_fit(),
        (8, _) => world.insert_resource(Weather("meddled".into())),
        (9, _) => _ = world.remove_resource::<Weather>(),
        (10, Some(target)) => world.set_enabled(target, rng.chance(0.3)).unwrap(),
        (11, Some(target)) => world.insert(target, (Tag::<2>, Bag(Vec::new()))).unwrap(),
        (12, Some(target)) => world.get_mut::<Health>(target).into_iter().for_each(|mut health| health.0 += 2),
        _ => {
            let changed = Vec::from_iter(world.query_filtered::<Entity, Changed<Health>>().iter());
            world.resource_mut::<Trace>().note("changed outside", changed);
        }
    }
}
