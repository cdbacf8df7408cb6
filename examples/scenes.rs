//! States, phases, a timer, a tween and the log.
//!
//! Space starts a round of five seconds, P pauses, F toggles fullscreen and Esc quits. The game also
//! stops while it lacks the focus. Name a file on the command line to get the log.

use std::time::Duration;

use stoa::prelude::*;
use stoa::raw_window_handle::{HandleError, HasWindowHandle};
use stoa::{Phase, Settings};

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Scene {
    Title,
    Round,
}

/// A type of its own, so that a pause does not end the round.
#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Pause {
    Off,
    On,
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Disc {
    at: Vec2,
    radius: f32,
}

#[derive(Component, Clone)]
struct Growth(Tween<f32>);

#[derive(Resource, Clone)]
struct RoundTimer(Timer);

fn main() -> Result<AppExit, RunError> {
    App::new()
        .add_plugin(WindowPlugin::new("Scenes").size([640, 480]))
        .configure(|settings| {
            settings.pause_when_unfocused = true;
            settings.log_file = std::env::args_os().nth(1).map(Into::into);
        })
        .insert_state(Scene::Title)
        .insert_state(Pause::Off)
        .add_systems(Startup, log_window)
        .add_systems(OnEnter(Scene::Title), show_title)
        .add_systems(OnEnter(Scene::Round), start_round)
        .add_systems(OnEnter(Pause::On), pause)
        .add_systems(OnExit(Pause::On), |mut time: ResMut<Time>| time.set_paused(false))
        .add_systems(OnEnter(Phase::Terminating), |time: Res<Time>| log::info!("played {} ticks", time.fixed().steps()))
        .add_systems(FixedUpdate, (grow, wait_for_space.run_if(in_state(Scene::Title))))
        .add_systems(FixedUpdate, count_down.run_if(in_state(Scene::Round)))
        .add_systems(Update, (toggle_pause, control_window))
        .add_layer(Circles::at(field!(Disc, at)).radius(field!(Disc, radius)).fixed_color(Color::rgb(77, 171, 247)))
        .add_layer(Texts::new())
        .run()
}

fn log_window(world: &mut World) -> Result<(), HandleError> {
    log::info!("the native window is {:?}", world.resource::<Window>().window_handle()?.as_raw());
    Ok(())
}

fn disc(at: Vec2, radius: f32) -> (Disc, Growth) {
    (Disc { at, radius: 0.0 }, Growth(Tween::new(0.0, radius, Duration::from_secs(1)).ease(Ease::Elastic)))
}

fn caption<S: States>(words: &str, y: f32, state: S) -> impl Bundle + use<S> {
    (Text::new(words).size(24.0).anchor(Anchor::CENTER), Transform::from_xy(320.0, y), DespawnOnExit(state))
}

fn show_title(mut commands: Commands) {
    commands.spawn(caption("Space starts a round", 420.0, Scene::Title));
    commands.spawn((disc(Vec2::new(320.0, 240.0), 120.0), DespawnOnExit(Scene::Title)));
}

fn pause(mut time: ResMut<Time>, mut commands: Commands) {
    time.set_paused(true);
    commands.spawn(caption("Paused", 60.0, Pause::On));
}

fn start_round(mut commands: Commands) {
    commands.spawn(caption("P pauses", 420.0, Scene::Round));
    commands.insert_scoped_resource(Scene::Round, RoundTimer(Timer::once(Duration::from_secs(5))));
    commands.spawn_batch((1..8).map(|n| (disc(Vec2::new(80.0 * n as f32, 240.0), 25.0), DespawnOnExit(Scene::Round))));
}

fn grow(mut discs: Query<(&mut Disc, &mut Growth)>, time: Res<Time>) {
    discs.for_each(|(mut disc, mut growth)| disc.radius = growth.0.tick(time.delta()));
}

fn wait_for_space(keys: Res<Keyboard>, mut scene: ResMut<NextState<Scene>>) {
    if keys.just_pressed(KeyCode::Space) {
        scene.set(Scene::Round);
    }
}

fn count_down(mut timer: ResMut<RoundTimer>, time: Res<Time>, mut scene: ResMut<NextState<Scene>>) {
    if timer.0.tick(time.delta()) {
        scene.set(Scene::Title);
    }
}

fn toggle_pause(keys: Res<Keyboard>, pause: Res<State<Pause>>, mut next: ResMut<NextState<Pause>>) {
    if keys.just_pressed(KeyCode::KeyP) {
        next.set(if pause.get() == Pause::On { Pause::Off } else { Pause::On });
    }
}

fn control_window(
    keys: Res<Keyboard>,
    time: Res<Time>,
    phase: Res<State<Phase>>,
    mut settings: ResMut<Settings>,
    mut exit: EventWriter<AppExit>,
) {
    settings.title = format!("Scenes: {:?}, tick {}, frame {}", phase.get(), time.fixed().steps(), time.real().steps());
    settings.fullscreen ^= keys.just_pressed(KeyCode::KeyF);
    if keys.just_pressed(KeyCode::Escape) {
        exit.send(AppExit::SUCCESS);
    }
}
