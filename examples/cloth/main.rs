//! A sheet of cloth. Drag it with the left button, and it tears if you pull too far. The right button cuts it, and R
//! hangs a new one. A thread turns from blue to red as it stretches.

#[path = "../common/mod.rs"]
mod common;
mod model;

use std::process::ExitCode;

use clap::Parser;
use model::{BREAKING_STRAIN, Cloth, Hand, Knot, Thread};
use stoa::prelude::*;

/// Cloth that the left button drags and tears, and the right button cuts. R hangs a new sheet.
#[derive(Parser)]
#[command(name = "cloth")]
struct Options {
    #[command(flatten)]
    common: common::Options,
}

/// How a thread is drawn.
#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Stroke {
    middle: Vec2,
    size: Vec2,
    angle: f32,
    hue: f32,
}

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let picture = Vec2::from_array(options.common.size.map(|side| side as f32));
    let (columns, rows) = (45, 26);
    let spacing = (picture * 0.6 / Vec2::new(columns as f32, rows as f32)).min_element();
    let top_left = Vec2::new((picture.x - spacing * (columns - 1) as f32) / 2.0, picture.y * 0.05);

    let strokes = Rectangles::at(field!(Stroke, middle)).size(field!(Stroke, size)).rotation(field!(Stroke, angle));
    let restart = model::weave.run_if(|keys: Res<Keyboard>| keys.just_pressed(KeyCode::KeyR));
    let mut app = App::new();
    app.add_plugin(Cloth { top_left, columns, rows, spacing, floor: picture.y * 0.98 })
        .add_systems(FixedUpdate, (restart, follow_mouse).before(model::grab))
        .add_systems(Update, (add_strokes, place_strokes).chain())
        .add_layer(strokes.hue(field!(Stroke, hue)));
    options.common.run(&mut app, "Cloth", &common::Checkpoints::default())
}

fn follow_mouse(mouse: Res<Mouse>, camera: Res<Camera>, mut hand: ResMut<Hand>) {
    *hand = match mouse.position().map(|pointer| camera.screen_to_world(pointer)) {
        Some(at) if mouse.pressed(MouseButton::Left) => Hand::Holding(at),
        Some(at) if mouse.pressed(MouseButton::Right) => Hand::Cutting(at),
        _ => Hand::Open,
    };
}

fn add_strokes(threads: Query<Entity, (With<Thread>, Without<Stroke>)>, mut commands: Commands) {
    for thread in &threads {
        commands.insert(thread, Stroke::default());
    }
}

fn place_strokes(mut threads: Query<(&Thread, &mut Stroke)>, knots: Query<&Knot>) {
    threads.for_each(|(thread, mut stroke)| {
        let [from, to] = thread.span(&knots);
        let hue = 200.0 * (1.0 - thread.strain([from, to]) / BREAKING_STRAIN).clamp(0.0, 1.0);
        let size = Vec2::new(from.distance(to), 2.0);
        *stroke = Stroke { middle: from.midpoint(to), size, angle: (to - from).to_angle(), hue };
    });
}
