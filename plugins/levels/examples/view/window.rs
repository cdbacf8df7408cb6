//! The window, and its controls.

use std::path::Path;

use stoa::prelude::*;
use stoa::{Animation, ReloadPlugin, Settings};

use super::Outcome;
use super::subject::Subject;

pub fn show(file: &Path, background: Option<Color>) -> Outcome {
    let mut app = App::new();
    app.add_plugin(WindowPlugin::new(file.display().to_string())).add_plugin(ReloadPlugin);
    let (subject, entity) = Subject::spawn(&mut app, file, false)?;
    let own_background = match &subject {
        Subject::Map(map) => map.get().and_then(|map| map.background()),
        Subject::Sheet(_) => {
            app.world_mut().insert(entity, Animation::new("all"))?;
            None
        }
    };
    app.world_mut().resource_mut::<Camera>().background =
        background.or(own_background).unwrap_or(Color::rgb(72, 74, 82));
    // The next save may mend whatever is wrong.
    app.on_error(|_, error| eprintln!("error: {error}"));
    _ = app.insert_resource(subject).add_systems(Update, (fit, pan_and_zoom, play_clips, quit)).run()?;
    Ok(())
}

fn fit(subject: Res<Subject>, keyboard: Res<Keyboard>, mut camera: ResMut<Camera>, mut has_fitted: Local<bool>) {
    if (!*has_fitted || keyboard.just_pressed(KeyCode::KeyF)) && camera.viewport().min_element() > 0.0 {
        let bounds = subject.bounds();
        let zoom = (camera.viewport() * 0.95 / bounds.size().max(Vec2::ONE)).min_element();
        camera.zoom = if zoom > 1.0 { zoom.floor() } else { zoom };
        camera.center_on(bounds.center());
        *has_fitted = true;
    }
}

fn pan_and_zoom(mouse: Res<Mouse>, mut camera: ResMut<Camera>, mut grabbed: Local<Option<Vec2>>) {
    let Some(pointer) = mouse.position() else { return };
    if mouse.wheel().y != 0.0 {
        let zoom = camera.zoom * 2_f32.powf(mouse.wheel().y / 4.0);
        camera.zoom_at(pointer, zoom.clamp(0.001, 1024.0));
    }
    let under_pointer = camera.screen_to_world(pointer);
    let is_dragging = mouse.pressed(MouseButton::Left) || mouse.pressed(MouseButton::Middle);
    *grabbed = is_dragging.then(|| grabbed.unwrap_or(under_pointer));
    camera.origin += grabbed.map_or(Vec2::ZERO, |grabbed| grabbed - under_pointer);
}

fn play_clips(
    subject: Res<Subject>,
    keyboard: Res<Keyboard>,
    mut animations: Query<&mut Animation>,
    mut settings: ResMut<Settings>,
) {
    let Subject::Sheet(handle) = &*subject else { return };
    let (Some(sheet), Ok(mut animation)) = (handle.get(), animations.single_mut()) else { return };
    let names: Vec<&str> = sheet.clips().map(|(name, _)| name).collect();
    let current = names.iter().position(|&name| name == animation.clip()).unwrap_or(0);
    let [back, on] = [KeyCode::ArrowLeft, KeyCode::ArrowRight].map(|key| usize::from(keyboard.just_pressed(key)));
    let chosen = (current + names.len() + on - back) % names.len();
    animation.play(names[chosen].to_owned());
    if animation.is_finished() {
        animation.restart();
    }
    settings.title = format!("{}: {} ({} of {})", handle.path().display(), names[chosen], chosen + 1, names.len());
}

fn quit(keyboard: Res<Keyboard>, mut exit: EventWriter<AppExit>) {
    if keyboard.just_pressed(KeyCode::Escape) {
        exit.send(AppExit::SUCCESS);
    }
}
