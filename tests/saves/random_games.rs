//! A saved game goes on in the same way whichever app it is loaded into.
//!
//! The game's state is all named, and it picks entities by their rows, never by their ids. Whatever its systems notice
//! goes into a saved [`Journal`], so two apps agree as long as they save the same bytes.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::prelude::*;
use stoa::{Digest, Hook, Rng};

use crate::{both_formats, text_of};

#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Scene {
    Camp,
    Cave,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Journal(u64);

impl Journal {
    fn note(&mut self, news: impl Checksum) {
        self.0 = Digest::of(&(self.0, news));
    }
}

/// It comes, goes and changes its scope in the middle of a scene.
#[derive(Resource, Clone, Serialize, Deserialize)]
struct Boss(Entity);

/// The cave's `OnEnter` scopes it.
#[derive(Resource, Clone, Serialize, Deserialize)]
struct Torch(u32);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(track)]
struct Health(i32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(on_add = put_on, on_remove = take_off)]
struct Amulet;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(on_add = arrive, on_remove = fall)]
struct Enemy;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Shield(u8);

#[derive(Component, Clone, Serialize, Deserialize)]
#[require(Shield = Shield(7), Health = Health(1))]
struct Ghost;

#[derive(Event, Clone)]
struct News(u8);

fn put_on(mut hook: Hook) {
    if let Some(mut health) = hook.get_mut::<Health>(hook.entity()) {
        health.0 += 10;
    }
}

fn take_off(mut hook: Hook) {
    hook.resource_mut::<Journal>().note("an amulet is lost");
}

fn arrive(mut hook: Hook) {
    let enemy = hook.entity();
    hook.send_event(News(1));
    hook.commands().insert(enemy, (Shield(1), Name::new("enemy")));
    hook.commands().remove::<Amulet>(enemy);
}

fn fall(mut hook: Hook) {
    hook.send_event(News(2));
}

/// It runs before `act`, so each save and each load finds events that it has yet to read.
fn listen(mut news: EventReader<News>, mut unshielded: RemovedComponents<Shield>, mut journal: ResMut<Journal>) {
    news.read().for_each(|news| journal.note(news.0));
    journal.note(unshielded.read().len());
}

fn survey(changed: Query<&Health, Changed<Health>>, boss: Option<Res<Boss>>, mut journal: ResMut<Journal>) {
    changed.iter().for_each(|health| journal.note(health.0));
    journal.note(boss.map(|boss| (boss.is_added(), boss.is_changed())));
}

fn act(world: &mut World) {
    let rng = &mut world.resource::<Random>().rng();
    for _ in 0..3 {
        let all = Vec::from_iter(world.query::<(Entity, Has<Disabled>)>().iter().map(|(entity, _)| entity));
        let [Some(entity), Some(other)] = [(); 2].map(|()| all.get(rng.range(0..all.len() + 1)).copied()) else {
            world.spawn(());
            continue;
        };
        let scene = [Scene::Camp, Scene::Cave][rng.range(0..2_usize)];
        // A parent that would make a cycle is refused.
        _ = match rng.range(0..24) {
            0 | 1 => world.try_spawn((Enemy, Health(rng.range(0..99)))).map(drop),
            2 => world.try_spawn((Ghost, DespawnOnExit(scene))).map(drop),
            3 | 4 => world.despawn(entity),
            5 | 6 => world.insert(entity, Amulet),
            7 => world.insert(entity, Ghost),
            8 => world.insert(entity, Health(rng.range(0..99))),
            9 | 10 => world.remove::<Shield>(entity).map(drop),
            11 => world.remove::<Health>(entity).map(drop),
            12 | 13 => world.set_parent(entity, other),
            14 => world.insert(entity, Name::new(["enemy", "friend"][rng.range(0..2_usize)])),
            15 => world.set_enabled(entity, rng.chance(0.5)),
            action => {
                act_on_world(world, action, entity, scene);
                Ok(())
            }
        };
    }
}

fn act_on_world(world: &mut World, action: i32, entity: Entity, scene: Scene) {
    match action {
        16 => world.resource_mut::<NextState<Scene>>().set(scene),
        17 | 18 => world.insert_scoped_resource(scene, Boss(entity)),
        19 | 20 => world.insert_resource(Boss(entity)),
        21 => drop(world.remove_resource::<Boss>()),
        22 => world.insert_scoped_resource(scene, Torch(0)),
        _ => world.send_event(News(3)),
    }
}

fn enter_cave(mut commands: Commands, mut news: EventWriter<News>) {
    commands.spawn((Enemy, DespawnOnExit(Scene::Cave)));
    commands.insert_scoped_resource(Scene::Cave, Torch(100));
    news.send(News(4));
}

fn new_game(seed: u64) -> App {
    let mut app = App::new();
    let types = app.threads(1).insert_state(Scene::Camp).saved_types().state::<Scene>("Scene");
    types.resource::<Journal>("Journal").resource::<Boss>("Boss").resource::<Torch>("Torch");
    types.component::<Health>("Health").component::<Amulet>("Amulet").component::<Enemy>("Enemy");
    types.component::<Shield>("Shield").component::<Ghost>("Ghost");

    let chime = |mut journal: ResMut<Journal>| journal.note("chime");
    app.insert_resource(Random::new(seed)).init_resource::<Journal>();
    app.add_systems(FixedUpdate, (listen, survey, chime.run_if(every(Duration::from_millis(70))), act).chain());
    app.add_systems(OnEnter(Scene::Cave), enter_cave);
    app.add_systems(OnExit(Scene::Cave), |mut journal: ResMut<Journal>| journal.note("daylight"));
    app
}

fn frame(rng: &mut Rng) -> Duration {
    Duration::from_micros(rng.range(0..40_000))
}

fn played(seed: u64, frames: u32) -> App {
    let (mut app, mut rng) = (new_game(seed), Random::new(seed).rng());
    (0..=frames).for_each(|_| app.step(frame(&mut rng)));
    app
}

#[track_caller]
fn assert_agree(a: &App, b: &App, seed: u64) {
    let [a_bytes, b_bytes] = [a, b].map(|app| SavedGame::binary(app.world()).unwrap().as_bytes().to_vec());
    assert!(a_bytes == b_bytes, "seed {seed}:\n{}\n{}", text_of(a.world()), text_of(b.world()));
}

#[test]
fn a_fresh_app_and_a_used_one_play_a_saved_game_alike() {
    for seed in 0..100 {
        let rng = &mut Random::new(seed).stream("test").rng();
        let original = played(seed, rng.range(0..60));
        let mut used = played(rng.bits(), rng.range(20..80));
        for save in both_formats(original.world()) {
            let mut fresh = new_game(0);
            fresh.load(&save).unwrap();
            if rng.chance(0.7) { used.load(&save) } else { used.world_mut().load(&save) }.unwrap();
            assert_agree(&original, &fresh, seed);
            assert_agree(&original, &used, seed);

            for _ in 0..20 {
                let delta = frame(rng);
                fresh.step(delta);
                used.step(delta);
                assert_agree(&fresh, &used, seed);
            }
            used.world_mut().check_invariants();
        }
    }
}
