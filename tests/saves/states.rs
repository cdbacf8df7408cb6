//! Loading into an app whose states have stages.

use serde::{Deserialize, Serialize};
use stoa::prelude::*;

use crate::game::{self, Health, Scene};
use crate::named;

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Score(u32);

#[derive(Resource, Clone, Default)]
struct Log(Vec<String>);

fn staged_game() -> App {
    fn start_up(mut commands: Commands) {
        commands.spawn(Name::new("sky"));
    }

    fn show_title(mut commands: Commands) {
        commands.spawn((Cosmetic, Name::new("logo"), DespawnOnExit(Scene::Title)));
    }

    fn begin_level(mut commands: Commands, score: Option<Res<Score>>, mut log: ResMut<Log>) {
        log.0.push(format!("enter with {:?}", score.map(|score| score.0)));
        commands.spawn((Cosmetic, Name::new("hud"), DespawnOnExit(Scene::Level)));
        commands.spawn((Name::new("hero"), Health(10), DespawnOnExit(Scene::Level)));
        commands.insert_scoped_resource(Scene::Level, Score(0));
    }

    fn end_level(score: Res<Score>, mut log: ResMut<Log>) {
        log.0.push(format!("exit with {}", score.0));
    }

    let mut app = game::new();
    app.insert_resource(Log::default()).saved_types().resource::<Score>("Score");
    app.add_systems(Startup, start_up).add_systems(OnEnter(Scene::Title), show_title);
    app.add_systems(OnEnter(Scene::Level), begin_level).add_systems(OnExit(Scene::Level), end_level);
    app
}

fn mid_level() -> App {
    let mut app = staged_game();
    app.insert_state(Scene::Level).tick();
    let hero = named(app.world(), "hero");
    app.insert_resource(Score(50)).world_mut().insert(hero, Health(3)).unwrap();
    app
}

fn names(app: &mut App) -> Vec<String> {
    let mut names = Vec::from_iter(app.world_mut().query::<&Name>().iter().map(Name::to_string));
    names.sort();
    names
}

#[test]
fn loading_from_the_title_puts_up_the_level_once() {
    let mut app = staged_game();
    app.load(&SavedGame::binary(mid_level().world()).unwrap()).unwrap();
    app.tick();
    assert_eq!(names(&mut app), ["hero", "hud", "sky"]);
    assert_eq!(app.world().get::<Health>(named(app.world(), "hero")), Some(&Health(3)));
    assert_eq!(app.world().resource::<Score>().0, 50);

    app.insert_state(Scene::Title).tick();
    assert_eq!(names(&mut app), ["logo", "sky"]);
    assert!(app.world().get_resource::<Score>().is_none());
    assert_eq!(app.world().resource::<Log>().0, ["enter with Some(50)", "exit with 50"]);
}

#[test]
fn a_quick_load_restarts_the_state_while_the_app_runs() {
    let mut app = mid_level();
    let mut save = SavedGame::text(app.world()).ok();
    app.insert_resource(Score(70)).between_frames(move |app| save.take().map_or(Ok(()), |save| app.load(&save)));
    app.add_plugin(HeadlessPlugin::frames(2)).run().unwrap();
    assert_eq!(names(&mut app), ["hero", "hud", "sky"]);
    assert_eq!(app.world().resource::<Log>().0, ["enter with None", "exit with 70", "enter with Some(50)"]);
}

/// Whether the score is still there once the level has ended.
fn score_outlasts_the_level(app: &mut App) -> bool {
    app.insert_state(Scene::Title).tick();
    app.world().get_resource::<Score>().is_some()
}

#[test]
fn a_resource_has_the_scope_that_it_was_saved_with() {
    let played = |scope: Option<Scene>| {
        let mut app = game::new();
        app.insert_state(Scene::Level).insert_resource(Score(1)).saved_types().resource::<Score>("Score");
        scope.into_iter().for_each(|scope| app.world_mut().insert_scoped_resource(scope, Score(2)));
        app.tick();
        app
    };
    let scopes = [None, Some(Scene::Level), Some(Scene::Title)];
    for saved in scopes {
        for save in crate::both_formats(played(saved).world()) {
            for before in scopes {
                let [mut staged, mut plain] = [played(before), played(before)];
                staged.load(&save).unwrap();
                plain.world_mut().load(&save).unwrap();
                for app in [&mut staged, &mut plain] {
                    assert_eq!(score_outlasts_the_level(app), saved != Some(Scene::Level), "{saved:?} over {before:?}");
                    app.insert_state(Scene::Level).tick();
                    assert_eq!(app.world().get_resource::<Score>().is_some(), saved.is_none());
                }
            }
        }
    }
}

#[test]
fn a_file_of_version_1_leaves_the_scope_that_on_enter_gives() {
    let mut app = staged_game();
    let text = r#"(version: 1, states: {"Scene": (current: Level)}, resources: {"Score": (5)}, entities: {})"#;
    app.load(&SavedGame::from_bytes(text)).unwrap();
    assert!(!score_outlasts_the_level(&mut app));
}

#[test]
fn a_clean_up_of_on_enter_still_finds_its_resource() {
    let mut app = staged_game();
    app.add_systems(OnEnter(Scene::Level), |mut commands: Commands| {
        commands.add_scoped_cleanup(Scene::Level, |world| {
            let line = format!("clean up {}", world.resource::<Score>().0);
            world.resource_mut::<Log>().0.push(line);
        });
    });
    app.load(&SavedGame::binary(mid_level().world()).unwrap()).unwrap();
    assert!(!score_outlasts_the_level(&mut app));
    assert_eq!(app.world().resource::<Log>().0.last().unwrap(), "clean up 50");
}

#[test]
fn a_pending_change_of_state_is_saved() {
    let mut app = staged_game();
    app.load(&SavedGame::binary(mid_level().insert_state(Scene::Title).world()).unwrap()).unwrap();
    assert_eq!(app.world().resource::<State<Scene>>().get(), Scene::Level);
    app.tick();
    assert_eq!(app.world().resource::<State<Scene>>().get(), Scene::Title);
}

#[test]
fn a_refused_save_leaves_no_state() {
    let mut app = mid_level();
    app.load(&SavedGame::from_bytes(r#"(version: 1, states: {"Scene": (current: Title)}, entities: {0: {"?": ()}})"#))
        .unwrap_err();
    assert_eq!(app.world().resource::<Log>().0, ["enter with None"]);
}

#[test]
fn a_save_cannot_take_away_what_an_app_needs() {
    let mut app = game::new();
    app.load(&SavedGame::from_bytes(r#"(version: 1, absent: ["stoa::Random", "Retired"], entities: {})"#)).unwrap();
    app.tick();
    assert!(app.world().get_resource::<Random>().is_some());

    let scoped = r#"(
        version: 2, entities: {}, resources: {"stoa::Random": (key: 1)},
        states: {"Scene": (current: Level, scoped: [("stoa::Random", Level), ("Retired", Level)])},
    )"#;
    app.load(&SavedGame::from_bytes(scoped)).unwrap();
    app.insert_state(Scene::Title).tick();
    assert!(app.world().get_resource::<Random>().is_some());
}
