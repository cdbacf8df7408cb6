use std::time::Duration;

use stoa::prelude::*;

use crate::support::{Diary, Pause, Scene, TICK, app, fail, go_to, request, say, state, time};

/// An app at the title, which notes each scene that it enters and exits.
fn watched_app() -> (App, Diary) {
    let (mut app, diary) = app();
    for scene in [Scene::Title, Scene::Match, Scene::Result] {
        app.add_systems(OnEnter(scene), say(format!("+{scene:?}")))
            .add_systems(OnExit(scene), say(format!("-{scene:?}")));
    }
    app.insert_state(Scene::Title);
    (app, diary)
}

fn say_scene(scene: Res<State<Scene>>, diary: Res<Diary>) {
    diary.write(format!("{:?}", scene.get()));
}

#[test]
fn a_transition_falls_between_two_ticks_of_one_frame() {
    let (mut app, diary) = watched_app();
    app.add_systems(FixedUpdate, (go_to(Scene::Match).run_if(in_state(Scene::Title)), say_scene)).step(3 * TICK);
    assert_eq!(diary.take(), "+Title Title -Title +Match Match Match");
}

#[test]
fn the_frame_sees_what_its_last_tick_asked_for() {
    let (mut app, diary) = watched_app();
    app.add_systems(FixedUpdate, go_to(Scene::Match)).add_systems(Update, say_scene).step(TICK);
    assert_eq!(diary.take(), "+Title -Title +Match Match");
}

#[test]
fn exit_sees_the_old_state_and_enter_the_new() {
    let (mut app, diary) = app();
    app.insert_state(Scene::Title).add_systems(OnExit(Scene::Title), say_scene);
    request(&mut app, Scene::Match).add_systems(OnEnter(Scene::Match), say_scene).tick();
    assert_eq!(diary.take(), "Title Match");
    assert_eq!(app.world().resource::<State<Scene>>().previous(), Some(Scene::Title));
    assert_eq!(app.world().resource::<NextState<Scene>>().get(), None);
}

#[test]
fn the_last_request_wins_and_the_current_state_restarts() {
    let (mut app, diary) = watched_app();
    app.add_systems(FixedUpdate, (go_to(Scene::Result), go_to(Scene::Title))).tick();
    assert_eq!(diary.take(), "+Title -Title +Title");
}

#[test]
fn a_pause_leaves_the_level_alone_and_can_be_ended_while_no_tick_runs() {
    let (mut app, diary) = watched_app();
    let hero = app.world_mut().spawn(DespawnOnExit(Scene::Title));
    app.insert_state(Pause::Off)
        .add_systems(OnEnter(Pause::On), |mut time: ResMut<Time>, mut commands: Commands| {
            time.set_paused(true);
            commands.spawn(DespawnOnExit(Pause::On));
        })
        .add_systems(OnExit(Pause::On), |mut time: ResMut<Time>| time.set_paused(false))
        .add_systems(FixedUpdate, (say("tick"), go_to(Pause::On).run_if(every(TICK * 2))))
        .add_systems(Update, go_to(Pause::Off).run_if(in_state(Pause::On)));

    app.step(5 * TICK);
    assert_eq!((diary.take().as_str(), state(&app), app.world().len()), ("+Title tick tick", Pause::On, 2));
    app.step(Duration::ZERO);
    assert_eq!((diary.take().as_str(), state(&app), app.world().len()), ("", Pause::Off, 1));
    assert!(app.world().contains(hero) && !time(&mut app).is_paused());
}

#[test]
fn types_change_in_the_order_that_they_were_added() {
    let (mut app, diary) = watched_app();
    app.insert_state(Pause::Off).add_systems(OnEnter(Pause::On), say("+On"));
    app.add_systems(FixedUpdate, (go_to(Pause::On), go_to(Scene::Match))).tick();
    assert_eq!(diary.take(), "+Title -Title +Match +On");
}

#[test]
fn a_transition_can_ask_for_the_next() {
    let (mut app, diary) = watched_app();
    app.add_systems(OnEnter(Scene::Title), go_to(Scene::Match))
        .add_systems(OnEnter(Scene::Match), go_to(Scene::Result));
    app.add_systems(FixedUpdate, say_scene).tick();
    assert_eq!(diary.take(), "+Title -Title +Match -Match +Result Result");
}

#[test]
fn transitions_that_never_end_are_an_error() {
    let (mut app, _) = watched_app();
    let error = app.add_systems(OnEnter(Scene::Title), go_to(Scene::Title)).run().unwrap_err();
    assert!(matches!(error, RunError::EndlessTransitions("Scene::Title")), "{error}");
}

#[test]
fn an_error_on_exit_leaves_no_transition_half_done() {
    let (mut app, diary) = watched_app();
    app.add_systems(OnExit(Scene::Title), fail).add_systems(FixedUpdate, go_to(Scene::Match));
    assert!(matches!(app.add_plugin(HeadlessPlugin::default()).run(), Err(RunError::System(_))));
    assert_eq!(diary.take(), "+Title -Title +Match");
}

#[test]
fn inserting_a_state_again_replaces_the_first_or_sets_the_next() {
    let (mut app, diary) = watched_app();
    app.insert_state(Scene::Match).tick();
    app.insert_state(Scene::Result).tick();
    assert_eq!(diary.take(), "+Match -Match +Result");
}

#[test]
fn the_state_counts_as_changed_only_after_a_transition() {
    let (mut app, diary) = app();
    app.insert_state(Scene::Title).add_systems(FixedUpdate, say_scene.run_if(resource_changed::<State<Scene>>));
    app.step(3 * TICK);
    request(&mut app, Scene::Match).step(3 * TICK);
    assert_eq!(diary.take(), "Title Match");
}

#[test]
fn transition_stages_have_ordering_flushes_and_stages_before_them() {
    #[derive(Stage)]
    struct Load;

    fn spawn(mut commands: Commands) {
        commands.spawn(());
    }
    let count = |everyone: Query<()>, diary: Res<Diary>| diary.write(everyone.count());
    let (mut app, diary) = app();
    app.insert_state(Scene::Title).add_systems(OnEnter(Scene::Title), (count.after(spawn), spawn));
    app.add_stage_before(OnEnter(Scene::Title), Load).add_systems(Load, spawn).tick();
    assert_eq!(diary.take(), "2");
}

#[test]
#[should_panic(expected = "add one with `App::insert_state`")]
fn a_condition_on_a_forgotten_state_says_so() {
    App::new().add_systems(FixedUpdate, (|| ()).run_if(in_state(Scene::Title))).tick();
}

/// Plays 120 ticks of scenes of random length, and returns all that the simulation saw.
fn play(frame: Duration, threads: usize) -> String {
    #[derive(Event)]
    struct Ticked(u64);

    fn enter(
        scene: Res<State<Scene>>,
        clock: (Res<Time>, Res<Random>),
        mut io: (Commands, EventReader<Ticked>, Res<Diary>),
    ) {
        let ((time, random), (commands, ticks, diary)) = (clock, &mut io);
        let ids: Vec<_> =
            (0..random.keyed(1).range(0..5)).map(|_| commands.spawn(DespawnOnExit(scene.get()))).collect();
        let ticks: Vec<_> = ticks.read().map(|tick| tick.0).collect();
        diary.write(format!("{:?} {:?} {:?} {ids:?} {ticks:?}\n", scene.get(), time.elapsed(), time.delta()));
    }
    fn wander(
        time: Res<Time>,
        random: Res<Random>,
        mut next: ResMut<NextState<Scene>>,
        mut ticks: EventWriter<Ticked>,
    ) {
        ticks.send(Ticked(time.fixed().steps()));
        let scenes = [Scene::Title, Scene::Match, Scene::Result];
        if let (Some(&scene), ..=120) = (scenes.get(random.rng().range(0..6)), time.fixed().steps()) {
            next.set(scene);
        }
    }
    fn sparkle(scene: Res<State<Scene>>, mut commands: Commands) {
        commands.spawn((Cosmetic, DespawnOnExit(scene.get())));
    }

    let (mut app, diary) = app();
    app.threads(threads).insert_state(Scene::Title).add_systems(FixedUpdate, wander).add_systems(Update, sparkle);
    for scene in [Scene::Title, Scene::Match, Scene::Result] {
        app.add_systems(OnEnter(scene), enter);
    }
    while time(&mut app).fixed().steps() < 120 {
        app.step(frame);
    }
    diary.take()
}

#[test]
fn states_change_alike_at_any_frame_rate_and_thread_count() {
    let expected = play(TICK, 1);
    assert!(expected.lines().count() > 30);
    for (frames_per_second, threads) in [(7, 1), (24, 3), (144, 1), (1000, 2)] {
        assert_eq!(play(Duration::from_secs(1) / frames_per_second, threads), expected, "at {frames_per_second} fps");
    }
}
