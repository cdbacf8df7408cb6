use stoa::prelude::*;
use stoa::{InputEvent, Settings};
use stoa_inspector::InspectorPlugin;
use stoa_ui::UiTesting;

use crate::rig::{FRAME, Rig, Score, game, inspected};

#[test]
fn every_moment_of_the_timeline_is_the_one_that_was_played() {
    let mut app = inspected();
    let played = app.play(200);
    app.open();
    let mut visited = Vec::new();
    for share in [0.5, 0.1, 0.93, 0.31, 0.32, 1.0, 0.7] {
        for button in ["< Tick", "Tick >"] {
            if button == "< Tick" { app.scrub(share) } else { &mut app }.click(button);
            assert_eq!(app.world().checksum(), played[app.now() as usize - 1], "at {}", app.now());
        }
        visited.push(app.now());
    }
    assert!(visited[1] < 30 && visited[5] == 200, "{visited:?}");

    app.click("Replay");
    for _ in 0..100 {
        app.step(FRAME);
        assert_eq!(app.world().checksum(), played[app.now() as usize - 1]);
    }
    assert_eq!(app.now(), 200);
}

#[test]
fn a_tick_is_stepped_through_one_system_at_a_time() {
    let played = game().play(70);
    let mut app = inspected();
    app.play(69);
    let before = app.hero();
    app.open().click("System >").shows("In tick 70, after `walk`");
    assert!(app.hero().at.x > before.at.x && app.hero().health == before.health);
    app.click("System >").click("System >").shows("In tick 70, after `poison`");
    assert_eq!(app.hero().health, before.health - 1.0);
    app.click("< System").shows("In tick 70, after `heal`");
    assert_eq!(app.hero().health, before.health);
    app.click("0v1 hero")
        .enter("Body.health", "3")
        .shows("Finish the tick first: an edit cannot be made between two systems.");
    app.click("System >").click("System >").shows("Tick 70");
    assert_eq!(app.world().checksum(), played[69]);
    app.click("< System").shows("In tick 70, after `poison`");
}

#[test]
fn an_edit_in_the_past_starts_a_branch_and_both_replay() {
    let mut app = inspected();
    let first = app.play(150);
    app.open().scrub(0.3).click("Resources").enter("Score.bonus", "2");
    let fork = app.now();
    app.click("Resume");
    let second = app.play(100);
    assert_eq!(u64::from(app.world().resource::<Score>().steps), fork + 300);

    app.scrub(0.6);
    assert_eq!(app.world().checksum(), second[(app.now() - fork) as usize - 1]);
    app.click("why Score.bonus").shows(&format!("Tick {fork}: changed from 0 to 2 by your edit"));
    app.click("Branch 1");
    assert_eq!((app.now(), app.world().checksum()), (150, first[149]));
    app.scrub(0.6);
    assert_eq!(app.world().checksum(), first[app.now() as usize - 1]);
    app.click("Branch 2");
    assert_eq!(app.world().checksum(), second[99]);
}

#[test]
fn a_stretch_that_misses_its_checksum_offers_only_its_snapshots_and_check_says_why() {
    let (mut app, mut runs) = (game(), 0);
    app.add_plugin(InspectorPlugin::default()).add_systems(
        FixedUpdate,
        move |time: Res<Time>, mut score: ResMut<Score>| {
            runs += 1;
            if time.fixed().steps() == 90 {
                score.steps = runs;
            }
        },
    );
    let played = app.play(180);
    app.open().scrub(0.45);
    assert_eq!((app.now(), app.world().checksum()), (60, played[59]));
    app.shows(
        "Replaying from tick 60 to 120 misses the recorded checksum, so only the snapshots at its ends are offered. \
         Check looks for the cause.",
    );
    app.click("Tick >");
    assert_eq!((app.now(), app.world().checksum()), (120, played[119]));
    app.click("Tick >");
    assert_eq!((app.now(), app.world().checksum()), (121, played[120]));

    app.scrub(1.0).check();
    assert_eq!((app.now(), app.world().checksum()), (180, played[179]));
    let message = crate::rig::labels(&mut app);
    assert!(
        message.contains("Tick 90 went another way after a restore") && message.contains("Score.steps"),
        "{message}"
    );
}

#[test]
fn check_tries_a_second_app_from_the_constructor() {
    let mut app = game();
    app.add_plugin(InspectorPlugin::default().constructor(game)).play(150);
    app.open().check().shows("Ticks 121 to 150 came out the same in every run.");

    let mut app = game();
    let other = || std::mem::take(game().insert_resource(Score { steps: 0, bonus: 1 }));
    app.add_plugin(InspectorPlugin::default().constructor(other)).play(150);
    let message = crate::rig::labels(app.open().check());
    assert!(message.contains("The set-up went another way in a second app: Score.bonus is 0"), "{message}");
}

#[test]
fn the_oldest_past_makes_room_within_the_budget() {
    #[derive(Resource, Clone)]
    struct Heat(Vec<f32>);

    let with_budget = |bytes| {
        let mut app = game();
        app.insert_resource(Heat(vec![0.0; 1 << 18])).add_plugin(InspectorPlugin::default().memory_budget(bytes));
        app
    };
    // Five snapshots of a little over 1 MiB.
    let mut app = with_budget(6 << 20);
    let played = app.play(600);
    app.open().scrub(0.0);
    assert_eq!((app.now(), app.world().checksum()), (360, played[359]));

    with_budget(2 << 20)
        .open()
        .shows("Cannot record: a snapshot takes 1.0 MiB, and 2 do not fit the budget of 2.0 MiB.");
}

#[test]
fn it_follows_a_game_that_rewinds_itself() {
    let mut app = inspected();
    let mut played = app.play(80);
    let saved = app.snapshot().unwrap();
    app.play(100);
    app.restore(&saved).unwrap();
    app.send_input(InputEvent::KeyPressed(KeyCode::KeyH));
    played.extend(app.play(70));
    app.open();
    for share in [0.2, 0.6, 0.9] {
        app.scrub(share);
        assert!(!app.now().is_multiple_of(60));
        assert_eq!(app.world().checksum(), played[app.now() as usize - 1]);
    }
}

#[test]
fn frames_hear_nothing_of_the_ticks_that_are_passed_over() {
    #[derive(Event, Clone)]
    #[event(transient)]
    struct Step;

    #[derive(Resource, Default)]
    #[resource(transient)]
    struct Heard(usize);

    let mut app = inspected();
    app.init_resource::<Heard>().add_systems(FixedUpdate, |mut steps: EventWriter<Step>| steps.send(Step));
    app.add_systems(Update, |mut steps: EventReader<Step>, mut heard: ResMut<Heard>| heard.0 += steps.read().len());
    app.play(100);
    app.open().scrub(0.3);
    assert_eq!(app.world().resource::<Heard>().0, 100);
    app.click("Tick >");
    assert_eq!(app.world().resource::<Heard>().0, 101);
}

#[test]
fn a_game_that_runs_its_own_ticks_is_told_why_it_cannot_be_paused() {
    let mut app = inspected();
    app.configure(|settings| settings.manual_ticks = true).open().click("Pause");
    app.shows("The game runs its own ticks, with `manual_ticks`, so it cannot be paused.");
    assert!(app.world().resource::<Settings>().manual_ticks);
}

#[test]
fn what_a_state_puts_up_for_show_follows_the_timeline() {
    #[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
    enum Scene {
        Title,
        Match,
    }

    #[derive(Component)]
    struct Banner(Scene);

    let mut app = inspected();
    for scene in [Scene::Title, Scene::Match] {
        app.add_systems(OnEnter(scene), move |mut commands: Commands, mut score: ResMut<Score>| {
            commands.spawn((Cosmetic, Banner(scene), DespawnOnExit(scene)));
            score.bonus += 1;
        });
    }
    app.insert_state(Scene::Title).add_systems(FixedUpdate, |time: Res<Time>, mut next: ResMut<NextState<Scene>>| {
        if time.fixed().steps() == 100 {
            next.set(Scene::Match);
        }
    });
    app.add_systems(Update, |banner: Single<&Banner>, scene: Res<State<Scene>>| assert_eq!(banner.0, scene.get()));
    let played = app.play(200);
    app.open().click("0v1 hero").click("why Body.at.y").click("Dismiss");
    for share in [0.2, 0.9, 0.45, 0.55, 0.4] {
        app.scrub(share).check();
        assert_eq!(app.world().checksum(), played[app.now() as usize - 1]);
    }
}

#[test]
fn asking_repeats_nothing_outside_the_simulation() {
    #[derive(Resource, stoa::Reflect, Default)]
    #[resource(transient)]
    struct Options {
        volume: u32,
        medals: u32,
    }

    fn slow_motion(mut time: ResMut<Time>) {
        match time.fixed().steps() {
            100 => time.set_scale(1.5),
            130 => time.set_scale(1.0),
            _ => {}
        }
    }

    let mut app = inspected();
    let award = (|mut options: ResMut<Options>| options.medals += 1).run_unless(resource_exists::<stoa::Rerun>);
    app.init_resource::<Options>().add_systems(FixedUpdate, (slow_motion, award)).open().click("Resources");
    app.enter("Search", "volume");
    for volume in ["1", "2"] {
        (0..70).for_each(|_| app.step(FRAME));
        app.enter("Options.volume", volume);
    }
    let medals = app.now() as u32;
    app.click("why Options.volume").shows("Options.volume is cosmetic or transient, and so has no recording.");
    app.scrub(0.7).enter("Options.volume", "3").click("Tick >").check();
    assert!(app.find_widget("Branch 1").is_none());
    let options = app.world().resource::<Options>();
    assert_eq!((options.volume, options.medals, app.world().resource::<Time>().scale()), (3, medals, 1.0));
}

#[test]
fn a_game_that_meddles_with_the_past_loses_none_of_the_recording() {
    let mut app = inspected();
    let start = app.snapshot().unwrap();
    let played = app.play(100);
    app.open().scrub(0.2).world_mut().resource_mut::<Score>().steps = 0;
    app.click("Tick >");
    assert_eq!(app.world().checksum(), played[app.now() as usize - 1]);

    app.restore(&start).unwrap();
    app.shows("Tick 0").click("Branch 1");
    assert_eq!(app.world().checksum(), played[99]);
}
