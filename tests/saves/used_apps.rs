//! What a load leaves of the game that it abandons.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::Hook;
use stoa::prelude::*;

use crate::game::{self, BossFight, Health, Player, Scene};
use crate::{both_formats, text_of};

#[derive(Event, Clone)]
struct Died;

#[derive(Event)]
#[event(transient)]
struct Chat;

#[derive(Component, Serialize, Deserialize)]
#[component(on_add = announce, on_remove = announce)]
struct Enemy;

fn announce(mut hook: Hook) {
    hook.send_event(Died);
}

/// How many deaths, removals and chats the readers of a stage have had.
#[derive(Resource, Default)]
#[resource(transient)]
struct Heard<const STAGE: char>([usize; 3]);

fn listen<const STAGE: char>(
    mut deaths: EventReader<Died>,
    mut removals: RemovedComponents<Enemy>,
    mut chats: EventReader<Chat>,
    mut heard: ResMut<Heard<STAGE>>,
) {
    let news = [deaths.read().len(), removals.read().len(), chats.read().len()];
    heard.0.iter_mut().zip(news).for_each(|(total, new)| *total += new);
}

const FRAME: Duration = Duration::from_millis(17);

const LOADS: [fn(&mut App, &SavedGame); 2] =
    [|app, save| app.load(save).unwrap(), |app, save| app.world_mut().load(save).unwrap()];

#[test]
fn only_transient_events_cross_a_load_into_the_fixed_stages() {
    for load in LOADS {
        let mut app = game::new();
        app.saved_types().component::<Enemy>("Enemy");
        app.init_resource::<Heard<'f'>>().add_systems(FixedUpdate, listen::<'f'>);
        app.init_resource::<Heard<'u'>>().add_systems(Update, listen::<'u'>);
        app.init_resource::<Heard<'e'>>().add_systems(OnEnter(Scene::Title), listen::<'e'>).step(FRAME);
        let victim = app.world_mut().spawn_batch((0..50).map(|_| Enemy))[0];
        let save = SavedGame::binary(app.world()).unwrap();
        app.step(FRAME);
        app.insert_resource(Heard::<'f'>::default()).insert_resource(Heard::<'u'>::default());

        app.world_mut().despawn(victim).unwrap();
        app.world_mut().send_event(Chat);
        load(&mut app, &save);
        (0..3).for_each(|_| app.step(FRAME));
        assert_eq!(app.world().resource::<Heard<'f'>>().0, [0, 0, 1]);
        assert_eq!(app.world().resource::<Heard<'e'>>().0[..2], [0, 0]);
        assert_eq!(app.world().resource::<Heard<'u'>>().0, [100, 50, 1]);

        app.world_mut().despawn_where::<&Enemy, ()>(|_| true);
        app.step(FRAME);
        assert_eq!(app.world().resource::<Heard<'f'>>().0, [50, 50, 1]);
    }
}

#[test]
fn rows_and_tables_have_the_saved_order() {
    let mut saved = game::new();
    let world = saved.world_mut();
    world.spawn((Health(0), Player));
    let bare = world.spawn_batch([(); 5]).to_vec();
    world.spawn(game::Orders(bare.into_iter().map(game::Order::Attack).collect()));
    world.spawn_batch([1, 2].map(Health));

    for save in both_formats(world) {
        let mut used = game::new();
        used.world_mut().spawn((Health(8), Name::new("early")));
        used.world_mut().spawn(Health(9));
        let before = used.snapshot().unwrap();
        used.load(&save).unwrap();
        assert_eq!(text_of(used.world()), text_of(world));

        // A table that only the abandoned game has used comes last, as in a new app.
        used.world_mut().spawn((Health(3), Name::new("late")));
        assert!(used.world_mut().query::<&Health>().iter().map(|health| health.0).eq(0..4));

        used.restore(&before).unwrap();
        assert!(used.world_mut().query::<&Health>().iter().map(|health| health.0).eq(8..10));
    }
}

#[test]
fn every_keeps_the_saved_games_beat() {
    let after = |ticks| {
        let mut app = game::new();
        let spawn = |mut commands: Commands, time: Res<Time>| _ = commands.spawn(Health(time.fixed().steps() as i32));
        app.add_systems(FixedUpdate, spawn.run_if(every(Duration::from_millis(100))));
        (0..ticks).for_each(|_| app.tick());
        app
    };
    for (saved_at, loaded_at) in [(8, 0), (8, 30), (11, 0), (11, 12), (12, 3)] {
        let mut app = after(loaded_at);
        app.load(&SavedGame::binary(after(saved_at).world()).unwrap()).unwrap();
        (saved_at..20).for_each(|_| app.tick());
        assert!(app.world_mut().query::<&Health>().iter().map(|health| health.0).eq([6, 12, 18]));
    }
}

#[test]
fn the_abandoned_games_unspent_time_is_dropped() {
    let mut app = game::new();
    let save = SavedGame::binary(app.world()).unwrap();
    app.step(Duration::from_millis(16));
    app.load(&save).unwrap();
    app.step(Duration::from_millis(16));
    assert_eq!(app.world().resource::<Time>().fixed().steps(), 0);
}

#[test]
fn a_loaded_resource_counts_as_added_and_a_local_is_left_alone() {
    #[derive(Resource, Default)]
    struct Log(Vec<(u32, bool)>);

    let mut app = game::new();
    app.add_systems(FixedUpdate, |fight: Res<BossFight>, mut runs: Local<u32>, mut log: ResMut<Log>| {
        *runs += 1;
        log.0.push((*runs, fight.is_added()));
    });
    app.init_resource::<Log>().insert_resource(BossFight);
    let save = SavedGame::binary(app.world()).unwrap();
    (0..2).for_each(|_| app.tick());
    app.load(&save).unwrap();
    (0..2).for_each(|_| app.tick());
    assert_eq!(app.world().resource::<Log>().0, [(1, true), (2, false), (3, true), (4, false)]);
}
