//! The keyboard, the mouse and the title bar.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Kernels, Settings};

use super::balls::Body;
use super::bombs::Bomb;
use super::population::{self, MAX_BALLS};

pub const TITLE: &str = "Bouncing balls";

/// In pixels of the screen a second.
const PAN_SPEED: f32 = 600.0;
const ZOOM_PER_NOTCH: f32 = 1.15;

pub fn drop_bomb(mouse: Res<Mouse>, camera: Res<Camera>, mut commands: Commands) {
    if let Some(pointer) = mouse.position().filter(|_| mouse.just_pressed(MouseButton::Left)) {
        commands.spawn(Bomb::new(camera.screen_to_world(pointer)));
    }
}

pub fn change_population(
    keys: Res<Keyboard>,
    balls: Query<&Body>,
    kernels: Option<Res<Kernels>>,
    mut awaited: Scratch<Option<usize>>,
    mut commands: Commands,
) {
    let mut resize = |count: usize| commands.queue(move |world| population::resize(world, count.clamp(1, MAX_BALLS)));
    if let Some(count) = awaited.take() {
        return resize(count);
    }
    let count = if keys.just_pressed(KeyCode::Equal) || keys.just_pressed(KeyCode::NumpadAdd) {
        balls.count() * 2
    } else if keys.just_pressed(KeyCode::Minus) || keys.just_pressed(KeyCode::NumpadSubtract) {
        balls.count() / 2
    } else {
        return;
    };
    match kernels {
        // A page can move the balls' rows only once they are back from the GPU, which is in the next tick.
        Some(kernels) if cfg!(target_family = "wasm") => {
            kernels.fetch_all();
            *awaited = Some(count);
        }
        _ => resize(count),
    }
}

/// Runs per frame, since there are no ticks during a pause.
pub fn pause_or_quit(keys: Res<Keyboard>, mut time: ResMut<Time>, mut exit: EventWriter<AppExit>) {
    if keys.just_pressed(KeyCode::Space) {
        let paused = time.is_paused();
        time.set_paused(!paused);
    }
    if keys.just_pressed(KeyCode::Escape) {
        exit.send(AppExit::SUCCESS);
    }
}

pub fn move_camera(
    keys: Res<Keyboard>,
    mouse: Res<Mouse>,
    time: Res<Time>,
    settings: Res<Settings>,
    mut camera: ResMut<Camera>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let held = |letter, arrow| f32::from(keys.pressed(letter) || keys.pressed(arrow));
    let direction =
        Vec2::new(held(KeyD, ArrowRight) - held(KeyA, ArrowLeft), held(KeyS, ArrowDown) - held(KeyW, ArrowUp));
    // The real clock, so that the camera moves during a pause.
    let distance = PAN_SPEED * time.real().delta().min(settings.max_delta).as_secs_f32() / camera.zoom;
    camera.origin += direction * distance;

    if mouse.wheel().y != 0.0 {
        let pivot = mouse.position().unwrap_or(camera.viewport() / 2.0);
        let zoom = (camera.zoom * ZOOM_PER_NOTCH.powf(mouse.wheel().y)).clamp(0.05, 200.0);
        camera.zoom_at(pivot, zoom);
    }
}

pub fn show_status(
    balls: Query<&Body>,
    time: Res<Time>,
    mut settings: ResMut<Settings>,
    mut since: Scratch<(Duration, u64)>,
) {
    let (elapsed, frames) = (time.real().elapsed() - since.0, time.real().steps() - since.1);
    if elapsed >= Duration::from_millis(500) {
        let paused = if time.is_paused() { ", paused" } else { "" };
        settings.title =
            format!("{TITLE}: {} balls, {:.0} fps{paused}", balls.count(), frames as f32 / elapsed.as_secs_f32());
        *since = (time.real().elapsed(), time.real().steps());
    }
}
