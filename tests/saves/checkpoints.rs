//! Checkpoints. The random games that pass through one are with the tests of rollback.

use serde::{Deserialize, Serialize};
use stoa::prelude::*;
use stoa::{Checkpoint, FileErrorKind};

use crate::checkpoint_game::{self, Census};
use crate::game::{self, BossFight, Ledger, Scene};

const FIXTURE: &[u8] = include_bytes!("fixtures/version_1.checkpoint");

/// Plays on through a change of state, and returns all that came of it.
fn future(app: &mut App) -> (u64, Census, bool) {
    (0..5).for_each(|_| app.tick());
    app.insert_state(Scene::Title).tick();
    app.world_mut().spawn_batch((0..3000).map(|_| ()));
    app.world_mut().check_invariants();
    let world = app.world();
    (world.checksum(), world.resource::<Census>().clone(), world.get_resource::<BossFight>().is_some())
}

#[track_caller]
fn assert_refused(mut app: App, file: &[u8], phrase: &str) -> FileErrorKind {
    app.tick();
    let before = app.snapshot().unwrap();
    let error = app.resume(&Checkpoint::from_bytes(file)).unwrap_err();
    assert!(error.to_string().contains(phrase), "{error}");
    assert_eq!(app.snapshot().unwrap().diff(&before), None);
    error.kind()
}

#[track_caller]
fn assert_not_written(set_up: impl FnOnce(&mut App), phrases: &[&str]) {
    let mut app = App::new();
    set_up(&mut app);
    let error = app.checkpoint().unwrap_err().to_string();
    assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{error}");
}

#[test]
fn a_file_goes_on_as_the_app_that_wrote_it() {
    let (folder, mut first) = (tempfile::tempdir().unwrap(), checkpoint_game::in_progress());
    let path = folder.path().join("run/hour 1.checkpoint");
    first.checkpoint().unwrap().write(&path).unwrap();

    let mut second = checkpoint_game::new();
    second.threads(3).resume(&Checkpoint::read(&path).unwrap()).unwrap();
    assert!(second.world().get_resource::<BossFight>().is_some());
    let expected = future(&mut first);
    assert!(!expected.1.lost.is_empty() && !expected.1.near.is_empty() && !expected.2);
    assert_eq!(future(&mut second), expected);
}

#[test]
fn the_fixture_opens_whole() {
    let (mut app, mut original) = (checkpoint_game::new(), checkpoint_game::in_progress());
    app.resume(&Checkpoint::from_bytes(FIXTURE)).unwrap();
    assert_eq!(crate::text_of(app.world()), crate::text_of(original.world()));
    assert_eq!(app.world().resource::<Ledger>().gold, u128::MAX);
    assert_eq!(future(&mut app), future(&mut original));
}

#[test]
fn the_stages_of_states_put_up_what_is_for_show_and_leave_the_simulation_alone() {
    let mut app = checkpoint_game::new();
    for scene in [Scene::Title, Scene::Level] {
        app.add_systems(OnEnter(scene), move |mut commands: Commands| {
            commands.spawn((Cosmetic, DespawnOnExit(scene)));
            commands.spawn(Name::new("intruder"));
        });
    }
    let mut original = checkpoint_game::in_progress();
    app.resume(&original.checkpoint().unwrap()).unwrap();
    assert_eq!(app.world().checksum(), original.world().checksum());
    let shown = app.world_mut().query_filtered::<&DespawnOnExit<Scene>, With<Cosmetic>>();
    assert!(shown.iter().map(|scope| scope.0).eq([Scene::Level]));
}

#[test]
fn a_file_that_is_cut_damaged_too_new_or_of_another_kind_is_refused() {
    for len in [0, 7, 19, 20, FIXTURE.len() / 2, FIXTURE.len() - 1] {
        assert_refused(checkpoint_game::new(), &FIXTURE[..len], "cut short");
    }
    let mut file = FIXTURE.to_vec();
    file[100] ^= 1;
    assert_refused(checkpoint_game::new(), &file, "damaged");
    file[8] = 2;
    assert_eq!(assert_refused(checkpoint_game::new(), &file, "version 2"), FileErrorKind::NewerVersion);
    assert_refused(checkpoint_game::new(), crate::BINARY_FIXTURE, "not a checkpoint");
}

#[test]
fn no_change_to_one_byte_breaks_the_world() {
    let mut app = checkpoint_game::new();
    app.tick();
    // Most of the file is the free ids, each much like the next.
    let is_varied = |position: &usize| FIXTURE[position - 4..*position].iter().any(|&byte| byte != FIXTURE[*position]);
    let changes =
        (16..FIXTURE.len() - 4).filter(is_varied).map(|position| (position, [1, 2, 0x80, 0xFF][position % 4]));
    assert_survives_damage(&mut app, FIXTURE, changes);
}

/// Adds each step to its byte in turn, with the CRC mended, and resumes from that. A refusal must change nothing.
pub fn assert_survives_damage(app: &mut App, whole: &[u8], changes: impl Iterator<Item = (usize, u8)>) {
    let mut accepted = 0;
    for (position, step) in changes {
        let mut file = whole[..whole.len() - 4].to_vec();
        file[position] = file[position].wrapping_add(step);
        file.extend(crc32fast::hash(&file).to_le_bytes());
        let before = app.world().checksum();
        match app.resume(&Checkpoint::from_bytes(file)) {
            Ok(()) => accepted += 1,
            Err(_) => assert_eq!(app.world().checksum(), before),
        }
        app.world_mut().check_invariants();
    }
    assert!(accepted > 0);
}

#[test]
fn what_the_program_lacks_is_named() {
    assert_refused(game::new(), FIXTURE, "unknown component `Glow`");

    fn mint(_: Local<u32>) {}
    let mut full = App::new();
    let file = full.add_systems(FixedUpdate, mint).checkpoint().unwrap();
    assert_refused(App::new(), file.as_bytes(), "the system `mint` in `FixedUpdate`");

    let mut changed = App::new();
    {
        fn mint(_: Local<String>) {}
        changed.add_systems(FixedUpdate, mint);
    }
    assert_refused(changed, file.as_bytes(), "`Local`s, readers or `Commands`");
}

#[test]
fn a_system_that_only_draws_may_be_missing() {
    let mut drawn = App::new();
    drawn.add_systems(Update, (|_: Query<&Name>| {}).run_if(every(std::time::Duration::from_secs(1))));
    let hero = drawn.world_mut().spawn(Name::new("hero"));
    let mut headless = App::new();
    headless.resume(&drawn.checkpoint().unwrap()).unwrap();
    assert_eq!(crate::named(headless.world(), "hero"), hero);
}

#[test]
fn what_has_no_name_or_is_a_callback_is_not_dropped() {
    #[derive(Component, Resource, Event, Clone, Default, Serialize, Deserialize)]
    struct Stranger;

    #[derive(Component, Serialize, Deserialize)]
    struct Unique;

    assert_not_written(|app| _ = app.world_mut().spawn(Stranger), &["Stranger", "SavedTypes::component"]);
    assert_not_written(|app| _ = app.world_mut().spawn(checkpoint_game::Glow), &["Glow", "SavedTypes::transient"]);
    assert_not_written(|app| _ = app.insert_resource(Stranger), &["Stranger", "SavedTypes::resource"]);
    assert_not_written(|app| _ = app.insert_state(Scene::Title), &["Scene", "SavedTypes::state"]);
    assert_not_written(|app| app.world_mut().send_event(Stranger), &["Stranger", "SavedTypes::event"]);
    assert_not_written(|app| _ = app.add_systems(Update, |_: Local<Stranger>| {}), &["Stranger", "SavedTypes::local"]);
    assert_not_written(|app| app.world_mut().add_cleanup(|_| {}), &["callback", "when the app is dropped"]);
    let skipped = |app: &mut App| {
        app.saved_types().skip::<Stranger>();
        app.world_mut().spawn(Stranger);
    };
    assert_not_written(skipped, &["Stranger"]);
    let unique = |app: &mut App| {
        app.saved_types().component::<Unique>("Unique");
        app.world_mut().spawn(Unique);
    };
    assert_not_written(unique, &["Unique", "not `Clone`"]);
}

#[test]
fn a_value_that_would_not_be_read_back_is_refused() {
    #[derive(Resource, Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Debt {
        Large { amount: u128 },
    }
    let set_up = |app: &mut App| {
        _ = app.insert_resource(Debt::Large { amount: u128::MAX }).saved_types().resource::<Debt>("Debt")
    };
    assert_not_written(set_up, &["would not open", "Debt"]);
}

#[test]
fn a_tile_map_keeps_its_revision_wherever_it_is() {
    #[derive(Resource, Clone, serde::Serialize, serde::Deserialize)]
    struct Floors(Vec<TileMap>);

    let [mut app, mut heir] = [(); 2].map(|()| App::new());
    let mut map = TileMap::new([4, 4], 1.0);
    (1..6).for_each(|tile| _ = map.set([0, 0], tile));
    app.insert_resource(Floors(vec![map])).saved_types().resource::<Floors>("Floors");
    heir.saved_types().resource::<Floors>("Floors");
    heir.resume(&app.checkpoint().unwrap()).unwrap();
    assert_eq!(heir.world().resource::<Floors>().0[0].revision(), 5);
}
