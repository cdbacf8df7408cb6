//! Taps, swipes, pinches and the on-screen joystick. The mouse stands in for one finger.

use stoa::prelude::*;
use stoa::{Follow, GestureSettings};

const HELP: &str = "Tap to place the puck, swipe to throw it, pinch to resize it, or steer it with the stick";

#[derive(Action, Clone, Copy)]
enum Play {
    Steer,
}

#[derive(Component)]
struct Puck {
    at: Vec2,
    velocity: Vec2,
    radius: f32,
}

fn set_up(camera: Res<Camera>, mut settings: ResMut<GestureSettings>, mut commands: Commands) {
    settings.mouse_as_finger = true;
    commands.spawn(Puck { at: camera.view().center(), velocity: Vec2::ZERO, radius: 40.0 });
    commands.spawn((Text::new(HELP).size(18.0), Transform::from_xy(24.0, 20.0)));
}

fn obey_gestures(mut pucks: Query<&mut Puck>, gestures: Res<Gestures>) {
    for gesture in gestures.iter() {
        pucks.for_each(|mut puck| match gesture {
            Gesture::Tap { position, .. } => (puck.at, puck.velocity) = (position, Vec2::ZERO),
            Gesture::Swipe { direction, .. } => puck.velocity = direction.to_vec2() * 1200.0,
            Gesture::Pinch { scale, .. } => puck.radius = (puck.radius * scale).clamp(10.0, 300.0),
            _ => {}
        });
    }
}

fn glide(mut pucks: Query<&mut Puck>, actions: Res<Actions<Play>>, camera: Res<Camera>, time: Res<Time>) {
    let (wanted, delta) = (actions.axis2(Play::Steer) * 500.0, time.delta_secs());
    pucks.for_each(|mut puck| {
        puck.velocity = Follow::new(4.0).step(puck.velocity, wanted, delta);
        puck.at = (puck.at + puck.velocity * delta).rem_euclid(camera.viewport());
    });
}

fn main() -> Result<AppExit, RunError> {
    let pucks = Circles::at(field!(Puck, at)).radius(field!(Puck, radius)).fixed_color(Color::rgb(255, 170, 40));
    App::new()
        .add_plugin(WindowPlugin::new("Gestures"))
        .add_plugin(JoystickPlugin::at(Anchor::BOTTOM_LEFT))
        .bind(Play::Steer, Stick::Touch)
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (obey_gestures, glide).chain())
        .add_layer(pucks.interpolate(50.0))
        .add_layer(Texts::new())
        .run()
}
