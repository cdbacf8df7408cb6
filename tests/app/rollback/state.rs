//! Each kind of state comes back.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Hook, Restored};

use super::{Health, Score, Tag, go_back, new_app, rows};
use crate::support::{Scene, TICK, app, request, say, state, time};

#[test]
fn values_come_back_bit_for_bit() {
    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    struct Split(f32, u8);

    #[derive(Component, Clone)]
    #[repr(align(256))]
    struct Owned(String);

    let (mut app, odd_nan) = (new_app(), f32::from_bits(0xFFC0_1234));
    let bundles = (0..3 * BLOCK_ROWS).map(|_| (Split(odd_nan, 1), Health(2), Owned("three".into())));
    let last = *app.world_mut().spawn_batch(bundles).last().unwrap();
    let snapshot = app.snapshot().unwrap();
    app.world_mut().insert(last, (Split(0.0, 0), Health(0), Owned(String::new()))).unwrap();

    go_back(&mut app, &snapshot);
    let mut all = app.world_mut().query::<(&Split, &Health, &Owned)>();
    all.for_each(|(split, health, owned)| {
        assert_eq!((split.0.to_bits(), split.1, health.0, &*owned.0), (0xFFC0_1234, 1, 2, "three"));
    });
    assert_eq!(all.iter().count(), 3 * BLOCK_ROWS);
}

#[test]
fn the_same_ids_are_handed_out_again() {
    let mut app = new_app();
    let old = app.world_mut().spawn_batch((0..3 * BLOCK_ROWS).map(|_| ())).to_vec();
    app.world_mut().despawn_batch(old.iter().copied().rev().skip(1));
    let snapshot = app.snapshot().unwrap();
    let spawn_many = |app: &mut App| app.world_mut().spawn_batch((0..5 * BLOCK_ROWS).map(|_| ())).to_vec();
    let new = spawn_many(&mut app);
    app.world_mut().despawn_all::<()>();
    app.world_mut().shrink_to_fit();

    go_back(&mut app, &snapshot);
    assert_eq!(rows(&mut app), old[old.len() - 1..]);
    assert!(!new.iter().any(|&entity| app.world().contains(entity)));
    assert_eq!(spawn_many(&mut app), new);
}

#[test]
fn rows_come_back_in_their_order() {
    let mut app = new_app();
    let spawned = app.world_mut().spawn_batch((0..10).map(Health)).to_vec();
    let snapshot = app.snapshot().unwrap();
    app.world_mut().sort_by_key::<&Health, _>(|health| !health.0);
    app.world_mut().insert(spawned[4], Tag::<0>).unwrap();

    go_back(&mut app, &snapshot);
    assert_eq!(rows(&mut app), spawned);
}

#[test]
fn tables_of_the_abandoned_branch_do_not_keep_their_place() {
    let mut app = new_app();
    let snapshot = app.snapshot().unwrap();
    app.world_mut().spawn(Tag::<0>);
    app.world_mut().spawn(Tag::<1>);
    assert_eq!(rows(&mut app).len(), 2);

    go_back(&mut app, &snapshot);
    let spawned = [app.world_mut().spawn(Tag::<1>), app.world_mut().spawn(Tag::<0>)];
    assert_eq!(rows(&mut app), spawned);

    app.world_mut().despawn_all::<()>();
    let slot = |entity: Entity| entity.to_string().split('v').next().unwrap().to_owned();
    assert_eq!(slot(app.world_mut().spawn(())), slot(spawned[1]), "ids are freed in that order too");
}

#[test]
fn a_long_free_list_is_kept_up_to_date_in_a_ring() {
    let spawn = |mut commands: Commands| (0..700).for_each(|_| _ = commands.spawn(Health(0)));
    let set_up = || {
        let mut app = new_app();
        app.world_mut().reserve::<Health>(20 * BLOCK_ROWS);
        // Each system takes its ids from another part of the list.
        app.add_systems(FixedUpdate, (spawn, spawn, spawn));
        app
    };
    let (mut app, mut straight, mut ring) = (set_up(), set_up(), <[Snapshot; 3]>::default());
    for turn in 0..8 {
        app.snapshot_into(&mut ring[turn % 3]).unwrap();
        app.tick();
        app.world_mut().despawn_where::<Entity, ()>(|entity| entity.to_bits().is_multiple_of(3));
        app.snapshot_into(&mut ring[(turn + 2) % 3]).unwrap();
        go_back(&mut app, &ring[turn % 3]);
        [&mut app, &mut straight].into_iter().for_each(App::tick);
        assert_eq!(rows(&mut app), rows(&mut straight));
    }
}

#[test]
fn siblings_and_namesakes_come_back_in_their_order() {
    let mut app = new_app();
    let world = app.world_mut();
    let [parent, a, b] = [(); 3].map(|()| world.spawn(()));
    [b, a].into_iter().for_each(|child| world.insert(child, (ChildOf(parent), Name::new("twin"))).unwrap());
    let snapshot = app.snapshot().unwrap();
    app.world_mut().despawn(parent).unwrap();

    go_back(&mut app, &snapshot);
    assert_eq!(Vec::from_iter(app.world().children(parent)), [b, a]);
    assert_eq!(app.world().find(&Name::new("twin")), Some(b));
}

#[test]
fn resources_come_and_go() {
    let mut app = new_app();
    let without = app.snapshot().unwrap();
    let with = app.insert_resource(Score(1)).snapshot().unwrap();
    app.world_mut().resource_mut::<Score>().0 = 2;
    for (snapshot, score) in [(&with, Some(&Score(1))), (&without, None), (&with, Some(&Score(1)))] {
        go_back(&mut app, snapshot);
        assert_eq!(app.world().get_resource(), score);
    }
}

#[test]
fn a_state_comes_back_with_its_request_and_its_clean_ups_but_runs_no_stage() {
    let (mut app, diary) = app();
    app.insert_state(Scene::Title).add_systems(OnEnter(Scene::Title), say("enter")).tick();
    app.world_mut().insert_scoped_resource(Scene::Title, Score(1));
    let snapshot = request(&mut app, Scene::Match).snapshot().unwrap();
    app.tick();
    assert_eq!((state(&app), diary.take()), (Scene::Match, "enter".into()));

    go_back(&mut app, &snapshot);
    assert_eq!((state(&app), app.world().get_resource()), (Scene::Title, Some(&Score(1))));
    app.tick();
    assert_eq!((state(&app), app.world().get_resource::<Score>()), (Scene::Match, None));
    assert_eq!(diary.take(), "");
}

#[test]
fn locals_come_back_and_scratch_does_not() {
    let (mut app, diary) = app();
    let writer = diary.clone();
    let count = move |mut local: Local<u32>, mut scratch: Scratch<u32>| {
        (*local, *scratch) = (*local + 1, *scratch + 1);
        writer.write(format!("{}/{}", *local, *scratch));
    };
    app.add_systems(FixedUpdate, count.clone()).tick();
    let snapshot = app.snapshot().unwrap();
    app.add_systems(FixedUpdate, count).tick();
    go_back(&mut app, &snapshot);
    app.tick();
    assert_eq!(diary.take(), "1/1 2/2 1/1 2/3 1/2", "a system that is newer than the snapshot starts afresh");
}

#[test]
fn pending_events_are_read_again_and_abandoned_ones_never() {
    #[derive(Event, Clone)]
    struct Word(&'static str);

    let (mut app, diary) = app();
    let writer = diary.clone();
    app.add_systems(FixedUpdate, move |mut words: EventReader<Word>| {
        words.read().for_each(|word| writer.write(word.0))
    });
    app.world_mut().send_event(Word("read"));
    app.tick();
    app.world_mut().send_event(Word("pending"));
    let snapshot = app.snapshot().unwrap();
    app.tick();
    app.world_mut().send_event(Word("abandoned"));

    go_back(&mut app, &snapshot);
    (0..2).for_each(|_| app.tick());
    assert_eq!(diary.take(), "read pending pending");
}

#[test]
fn game_time_goes_back_and_real_time_does_not() {
    let mut app = new_app();
    app.step(TICK * 5 / 2);
    let (snapshot, then) = (app.snapshot().unwrap(), *time(&mut app));
    time(&mut app).set_scale(2.0);
    app.step(TICK * 3);

    go_back(&mut app, &snapshot);
    let now = time(&mut app);
    assert_eq!((snapshot.tick(), now.fixed(), now.overstep(), now.scale()), (2, then.fixed(), then.overstep(), 1.0));
    assert_eq!(now.real().elapsed(), TICK * 5 / 2 + TICK * 3);
}

#[test]
fn changed_reports_what_it_did_the_first_time() {
    let (mut app, diary) = app();
    let [of_rows, of_single] = [diary.clone(), diary.clone()];
    app.add_systems(FixedUpdate, move |health: &Health, _: Changed<Health>| of_rows.write(health.0));
    app.add_systems(FixedUpdate, move |only: Option<Single<&Health, Changed<Health>>>| {
        only.into_iter().for_each(|health| of_single.write(format!("only-{}", health.0)));
    });
    let [seen, pending, abandoned] = [1, 2, 3].map(|health| app.world_mut().spawn(Health(health)));
    app.tick();
    app.world_mut().get_mut::<Health>(pending).unwrap().0 = 20;
    let snapshot = app.snapshot().unwrap();
    app.world_mut().get_mut::<Health>(abandoned).unwrap().0 = 30;
    app.world_mut().despawn(seen).unwrap();
    app.tick();
    assert_eq!(diary.take(), "1 2 3 30 20");

    go_back(&mut app, &snapshot);
    (0..2).for_each(|_| app.tick());
    assert_eq!(diary.take(), "20 only-20");
}

#[test]
fn no_hook_runs() {
    #[derive(Component, Clone)]
    #[component(on_add = complain, on_remove = complain)]
    struct Noisy;

    fn complain(mut hook: Hook) {
        hook.resource_mut::<crate::support::Diary>().write("hook");
    }
    let (mut app, diary) = app();
    let without = app.snapshot().unwrap();
    app.world_mut().spawn(Noisy);
    let with = app.snapshot().unwrap();
    [without, with].iter().for_each(|snapshot| go_back(&mut app, snapshot));
    assert_eq!(diary.take(), "hook");
}

#[test]
fn a_game_can_roll_back_between_the_frames_of_run() {
    let (mut app, diary) = app();
    let writer = diary.clone();
    app.insert_resource(Score(0)).add_systems(FixedUpdate, |mut score: ResMut<Score>| score.0 += 1);
    app.add_systems(Update, move |score: Res<Score>, mut jumps: EventReader<Restored>| {
        jumps.read().for_each(|jump| writer.write(format!("from-{}", jump.tick)));
        writer.write(score.0);
    });
    let mut snapshot = Snapshot::default();
    app.between_frames(move |app| match time(app).real().steps() {
        1 => app.snapshot_into(&mut snapshot),
        4 => app.restore(&snapshot).map(|()| app.tick()),
        _ => Ok(()),
    });
    app.add_plugin(HeadlessPlugin::frames(6)).run().unwrap();
    assert_eq!(diary.take(), "1 2 3 4 from-1 3 4");
}

#[test]
fn an_error_between_frames_ends_the_run() {
    let mut app = new_app();
    app.between_frames(|app| app.restore(&Snapshot::default()));
    let error = app.add_plugin(HeadlessPlugin::frames(6)).run().unwrap_err();
    assert!(error.to_string().contains("not taken of this app"), "{error}");
    assert_eq!(time(&mut app).real().elapsed(), Duration::ZERO);
}
