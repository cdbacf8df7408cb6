use std::path::Path;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{InputEvent, PlayerFiles, Replay};
use stoa_audio::{AudioPlugin, Recording};
use stoa_ui::UiTesting;

use crate::rules::{Boss, FIELD, Kind, Monster, Play, Run, SECOND, Scene, Sheets, Turn, Upgrade, around};
use crate::view::Profile;
use crate::{bot, game, headless, view};

/// The whole game but for its window, with the player's files in `folder`.
fn launch(folder: &Path, records: bool) -> App {
    let mut app = game(7);
    if records {
        app.record();
    }
    app.add_plugin(AudioPlugin::silent()).insert_resource(PlayerFiles::in_folder(folder)).add_plugin(view::plugin);
    app
}

/// Runs frames of a tenth of a second.
fn wait(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.step(Duration::from_millis(100)));
}

fn turn(app: &App) -> Turn {
    app.world().resource::<State<Turn>>().get()
}

fn run(app: &App) -> &Run {
    app.world().resource()
}

fn places(app: &mut App) -> Vec<Vec2> {
    app.world_mut().query_filtered::<&Transform, With<Monster>>().iter().map(|monster| monster.translation).collect()
}

/// The rules alone, a tick into a run.
fn started() -> App {
    let mut app = game(7);
    app.world_mut().resource_mut::<ActionMap>().press(crate::rules::Flow::Start);
    (0..2).for_each(|_| app.tick());
    app
}

fn summon(app: &mut App, kind: Kind, offset: Vec2) -> Entity {
    let mut dice = Random::new(0).rng();
    let monster = kind.monster(FIELD.center() + offset, 1.0, app.world().resource::<Sheets>(), &mut dice);
    app.world_mut().spawn(monster)
}

#[test]
fn a_run_through_the_menus_replays_headless_to_the_same_checksum() {
    let folder = tempfile::tempdir().unwrap();
    let mut live = launch(folder.path(), true);
    wait(&mut live, 3);
    live.click("New run").send_input(InputEvent::KeyPressed(KeyCode::KeyD));
    wait(&mut live, 5);
    live.press_key(KeyCode::Space).press_key(KeyCode::Escape).click("Settings").click("Screen shake").click("Back");
    wait(&mut live, 5);
    live.click("Resume").send_input(InputEvent::KeyReleased(KeyCode::KeyD));

    // The bot only presses actions, so the replay needs none. The upgrade is chosen in the menu.
    live.add_systems(FixedUpdate, bot::steer.run_if(in_state(Turn::Fight)));
    while turn(&live) == Turn::Fight {
        wait(&mut live, 1);
    }
    wait(&mut live, 5);
    let upgrade = run(&live).offer[1];
    let label = format!("{} {}\n{}", upgrade.name(), run(&live).rank(upgrade) + 1, upgrade.description());
    live.click(&label);
    wait(&mut live, 20);
    assert_eq!(run(&live).ranks.iter().sum::<u32>(), 2);

    let file = live.world().recording().unwrap().with("checksum", live.world().checksum()).to_bytes().unwrap();
    let mut again = game(7);
    headless::replay(again.threads(1), Replay::from_bytes(&file).unwrap()).unwrap();
    assert_eq!(places(&mut again), places(&mut live));
    assert!(headless::replay(&mut game(8), Replay::from_bytes(&file).unwrap()).is_err());
    assert!(live.world().uncovered_by_checksum().is_empty(), "{:?}", live.world().uncovered_by_checksum());
}

#[test]
fn a_run_settings_and_a_named_score_outlive_a_game_that_never_exits() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = launch(folder.path(), false);
    first.click("Settings").click("Screen shake").click("Space").press_key(KeyCode::KeyJ).click("Back");
    first.click("New run");
    wait(&mut first, 55);

    let mut second = launch(folder.path(), false);
    assert!(!second.world().resource::<Profile>().shakes);
    assert_eq!(second.world().resource::<ActionMap>().bindings(Play::Dash)[0].to_string(), "J");
    second.click("Continue");
    wait(&mut second, 2);
    assert!((4 * SECOND..=5 * SECOND).contains(&run(&second).ticks));
    assert!(!places(&mut second).is_empty());

    second.click("Resume").world_mut().resource_mut::<Run>().witch.health = 1.0;
    summon(&mut second, Kind::Pumpkin, Vec2::X);
    wait(&mut second, 3);
    second.click("Name").type_text("Ada");

    let mut third = launch(folder.path(), false);
    assert_eq!(third.world().resource::<Profile>().scores, [("Ada".to_owned(), run(&second).score())]);
    assert!(third.find_widget("New run").is_some() && third.find_widget("Continue").is_none());
}

#[test]
fn damaged_files_are_named_and_the_game_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["run.save", "profile.ron", "bindings.toml"] {
        std::fs::write(folder.path().join(name), "nonsense").unwrap();
    }
    let mut app = launch(folder.path(), false);
    app.click("Continue");
    wait(&mut app, 2);
    assert!(app.world().resource::<view::Disk>().error.as_ref().is_some_and(|error| error.contains("run.save")));
    assert_eq!(app.world().resource::<State<Scene>>().get(), Scene::Title);
    app.click("New run").tick();
    assert_eq!(turn(&app), Turn::Fight);
}

#[test]
fn the_fixture_of_a_run_opens() {
    let mut app = game(7);
    app.load(&SavedGame::from_bytes(include_str!("../fixtures/run.ron"))).unwrap();
    assert_eq!((turn(&app), run(&app).kills), (Turn::Choose, 17));
    assert_eq!(places(&mut app), [Vec2::new(1100.0, 900.0)]);
}

#[test]
fn the_fixture_of_a_profile_opens_and_a_newer_one_is_refused() {
    let (folder, fixture) = (tempfile::tempdir().unwrap(), include_str!("../fixtures/profile.ron"));
    std::fs::write(folder.path().join("profile.ron"), fixture).unwrap();
    let app = launch(folder.path(), false);
    let profile = app.world().resource::<Profile>();
    assert_eq!((profile.scores[0].1, profile.music, profile.shakes), (4200, 40, false));

    std::fs::write(folder.path().join("profile.ron"), fixture.replace("version: 1", "version: 2")).unwrap();
    let app = launch(folder.path(), false);
    let error = app.world().resource::<view::Disk>().error.as_ref().unwrap();
    assert!(error.contains("profile.ron") && error.contains("version 2"), "{error}");
    assert!(std::fs::read_to_string(folder.path().join("profile.old")).unwrap().contains("version: 2"));
}

#[test]
fn music_and_effects_follow_their_volumes_and_do_not_clip() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = launch(folder.path(), false);
    app.add_plugin(AudioPlugin::offline()).click("New run").tick();
    around(40, 0.0).for_each(|heading| _ = summon(&mut app, Kind::Pumpkin, heading * 130.0));
    for (music, effects, expected) in [(100, 0, 0.2..1.0), (0, 100, 0.05..1.0), (0, 0, 0.0..1e-4)] {
        let profile = app.world_mut().resource_mut::<Profile>();
        (profile.music, profile.effects) = (music, effects);
        wait(&mut app, 3);
        app.world_mut().resource_mut::<Recording>().take();
        wait(&mut app, 8);
        let samples = app.world_mut().resource_mut::<Recording>().take();
        let peak = samples.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert!(expected.contains(&peak), "the peak is {peak} with music at {music} and effects at {effects}");
    }
}

#[test]
fn monsters_push_each_other_apart() {
    let mut app = started();
    around(30, 0.0).for_each(|offset| _ = summon(&mut app, Kind::Ghost, Vec2::X * 300.0 + offset));
    (0..SECOND).for_each(|_| app.tick());
    let places = places(&mut app);
    let gaps = places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)));
    let least = gaps.fold(f32::INFINITY, f32::min);
    assert!(least > 8.0, "two are {least} apart");
}

#[test]
fn each_weapon_wounds_by_itself() {
    for weapon in [None, Some(Upgrade::Wand), Some(Upgrade::Moons), Some(Upgrade::Storm)] {
        let mut app = started();
        app.world_mut().resource_mut::<Run>().ranks = std::array::from_fn(|n| (Some(Upgrade::ALL[n]) == weapon).into());
        let pumpkin = summon(&mut app, Kind::Pumpkin, Vec2::X * 70.0);
        (0..2 * SECOND).for_each(|_| app.tick());
        let health = app.world().get::<Monster>(pumpkin).unwrap().health;
        assert_eq!(health < Kind::Pumpkin.stats().health, weapon.is_some());
    }
}

#[test]
fn the_reaper_comes_after_four_minutes_and_his_death_wins() {
    let mut app = started();
    app.world_mut().resource_mut::<Run>().ticks = 4 * 60 * SECOND - 1;
    app.tick();
    let mut bosses = app.world_mut().query_filtered::<(&mut Monster, &mut Transform), With<Boss>>();
    assert_eq!(bosses.count(), 1);
    bosses.for_each(|(mut boss, mut transform)| (boss.health, transform.translation) = (1.0, FIELD.center() + 60.0));
    (0..2 * SECOND).for_each(|_| app.tick());
    assert!(run(&app).is_won && turn(&app) == Turn::Over);
}

#[test]
fn the_rules_are_deterministic() {
    stoa_inspector::check_determinism(|| std::mem::take(crate::game(1).add_plugin(crate::bot::plugin)), 300).unwrap();
}
