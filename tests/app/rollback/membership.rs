//! What takes part in a snapshot, and what stays outside.

use stoa::SnapshotError;
use stoa::prelude::*;

use super::{Health, Score, Tag, go_back, new_app};
use crate::support::{request, state};

#[track_caller]
fn assert_refused(app: &mut App, name: &str) {
    let error = app.snapshot().unwrap_err();
    assert!(matches!(error, SnapshotError::NotClone(_)) && error.to_string().contains(&format!("{name}`")), "{error}");
}

#[test]
fn what_is_not_clone_is_refused_by_name_while_it_is_in_the_simulation() {
    #[derive(Component, Resource, Event)]
    struct Socket;

    let mut app = new_app();
    app.add_event::<Socket>().world_mut().spawn((Cosmetic, Socket));
    let mut old = app.snapshot().unwrap();

    app.world_mut().spawn((Health(1), Socket));
    assert_refused(&mut app, "Socket");
    assert!(app.snapshot_into(&mut old).is_err());
    go_back(&mut app, &old);
    assert_refused(app.insert_resource(Socket), "Socket");
    go_back(&mut app, &old);
    app.world_mut().send_event(Socket);
    assert_refused(&mut app, "Socket");
    go_back(&mut app, &old);
    assert_eq!(app.snapshot().unwrap().diff(&old), None);
}

#[test]
fn a_generic_type_needs_a_bound_or_the_attribute() {
    #[derive(Component, Resource, Clone)]
    struct Bounded<T: Clone>(T);

    #[derive(Component, Clone)]
    #[component(clone)]
    struct Marked<T>(T);

    #[derive(Component, Clone)]
    struct Bare<T>(T);

    let mut app = new_app();
    let entity = app.insert_resource(Bounded(1)).world_mut().spawn((Bounded("two"), Marked(vec![3])));
    let snapshot = app.snapshot().unwrap();
    app.insert_resource(Bounded(0)).world_mut().insert(entity, (Bounded(""), Marked(vec![0]), Bare(0_u8))).unwrap();
    assert_refused(&mut app, "Bare<u8>");

    go_back(&mut app, &snapshot);
    let world = app.world();
    let (bounded, marked) =
        (world.get::<Bounded<&str>>(entity).unwrap(), world.get::<Marked<Vec<i32>>>(entity).unwrap());
    assert_eq!((world.resource::<Bounded<i32>>().0, bounded.0, marked.0[0]), (1, "two", 3));
}

#[test]
fn a_transient_component_keeps_its_value_or_starts_afresh() {
    #[derive(Component, Default)]
    #[component(transient)]
    struct Voice(String);

    let mut app = new_app();
    let [kept, moved, revived] = [(); 3].map(|()| app.world_mut().spawn(Voice("old".into())));
    let snapshot = app.snapshot().unwrap();
    app.world_mut().insert(kept, Voice("kept".into())).unwrap();
    assert_eq!(app.world().checksum(), snapshot.checksum());
    app.world_mut().insert(moved, (Voice("moved".into()), Tag::<0>)).unwrap();
    app.world_mut().despawn(revived).unwrap();

    go_back(&mut app, &snapshot);
    assert_eq!([kept, moved, revived].map(|id| &*app.world().get::<Voice>(id).unwrap().0), ["kept", "moved", ""]);
}

#[test]
fn transient_resources_events_and_states_are_left_alone() {
    #[derive(Resource)]
    #[resource(transient)]
    struct Volume(u32);

    #[derive(Event)]
    #[event(transient)]
    struct Click;

    #[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
    #[states(transient)]
    enum Menu {
        Closed,
        Open,
    }

    let mut app = new_app();
    app.insert_resource(Volume(0)).insert_state(Menu::Closed);
    app.add_systems(FixedUpdate, |mut clicks: EventReader<Click>, mut volume: ResMut<Volume>| {
        volume.0 += clicks.read().len() as u32;
    });
    app.world_mut().send_event(Click);
    let snapshot = app.snapshot().unwrap();
    request(&mut app, Menu::Open).tick();
    (0..2).for_each(|_| app.world_mut().send_event(Click));

    go_back(&mut app, &snapshot);
    app.tick();
    assert_eq!((app.world().resource::<Volume>().0, state(&app)), (3, Menu::Open));
}

#[test]
fn cosmetic_entities_stay_unless_their_parent_goes() {
    let mut app = new_app();
    let old_parent = app.world_mut().spawn(());
    let [hud, gone] = [1, 2].map(|health| app.world_mut().spawn((Cosmetic, Health(health))));
    let snapshot = app.snapshot().unwrap();
    let world = app.world_mut();
    world.insert(hud, Health(9)).unwrap();
    world.despawn(gone).unwrap();
    let new_parent = world.spawn(());
    let [halo, orphan] = [old_parent, new_parent].map(|parent| world.spawn((Cosmetic, ChildOf(parent))));

    go_back(&mut app, &snapshot);
    let world = app.world();
    assert_eq!(world.get::<Health>(hud), Some(&Health(9)));
    assert_eq!(Vec::from_iter(world.children(old_parent)), [halo]);
    assert!(!world.contains(gone) && !world.contains(orphan));
}

#[test]
fn another_apps_snapshot_is_refused_but_can_be_taken_over() {
    let [mut mine, mut theirs] = [1, 2].map(|number| {
        let mut app = new_app();
        app.insert_resource(Score(number)).world_mut().spawn(Health(number));
        app
    });
    let (mut snapshot, before) = (theirs.snapshot().unwrap(), mine.snapshot().unwrap());
    for foreign in [&snapshot, &Snapshot::default()] {
        assert!(matches!(mine.restore(foreign), Err(SnapshotError::Foreign)));
        assert_eq!(mine.world().checksum(), before.checksum());
    }

    mine.snapshot_into(&mut snapshot).unwrap();
    assert_eq!(snapshot.diff(&before), None);
    assert!(matches!(theirs.restore(&snapshot), Err(SnapshotError::Foreign)));
}

#[test]
fn a_recording_follows_restores_and_leaves_the_checksum_alone() {
    #[derive(Action, Clone, Copy)]
    enum Play {
        Fire,
    }

    let game = || {
        let mut app = new_app();
        app.bind(Play::Fire, KeyCode::Space).insert_resource(Score(0));
        app.add_systems(FixedUpdate, |actions: Res<Actions<Play>>, mut score: ResMut<Score>| {
            score.0 = 2 * score.0 + u32::from(actions.pressed(Play::Fire));
        });
        app
    };
    let play = |app: &mut App, values: &[f32]| {
        for &value in values {
            let mut actions = Actions::default();
            actions.set(Play::Fire, [value, 0.0]);
            app.feed_actions(actions).tick();
        }
    };
    let (mut live, mut plain, mut replayed) = (game(), game(), game());
    play(live.record(), &[1.0, 0.0]);
    let snapshot = live.snapshot().unwrap();
    play(&mut live, &[1.0, 1.0, 1.0]);
    go_back(&mut live, &snapshot);
    play(&mut live, &[0.0, 1.0]);

    play(&mut plain, &[1.0, 0.0, 0.0, 1.0]);
    replayed.replay(live.world().recording().unwrap()).unwrap();
    (0..4).for_each(|_| replayed.tick());
    assert_eq!(replayed.world().resource::<Score>().0, 0b1001);
    assert_eq!([&plain, &replayed].map(|app| app.world().checksum()), [live.world().checksum(); 2]);
}
