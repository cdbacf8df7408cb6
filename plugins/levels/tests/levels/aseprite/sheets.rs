//! Clips, slices and JSON sheets, and how they are drawn.

use std::time::Duration;

use serde_json::{Value, json};
use stoa::prelude::*;
use stoa::{Sprite, SpriteSheet};
use stoa_levels::Slices;

use super::writer::*;
use super::{BLUE, CLEAR, GREEN, Pixel, RED, WHITE, app, channels, load};

fn play(sheet: &SpriteSheet, clip: &str, milliseconds: impl IntoIterator<Item = u64>) -> Vec<u32> {
    let clip = sheet.find_clip(clip).unwrap();
    milliseconds.into_iter().map(|time| clip.frame_at(Duration::from_millis(time))).collect()
}

/// Draws a sprite with its pivot at `at`, on a clear picture of 4 by 3.
fn draw(app: &mut App, sprite: Sprite, [x, y]: [f32; 2]) -> Vec<Pixel> {
    if app.world().get_resource::<Renderer>().is_none() {
        app.add_plugin(RenderPlugin::offscreen([4, 3]).unwrap());
        app.world_mut().resource_mut::<Camera>().background = Color::TRANSPARENT;
    }
    app.world().resource::<Assets>().wait();
    let entity = app.world_mut().spawn((sprite, Transform::from_xy(x, y)));
    app.step(Duration::ZERO);
    let pixels = channels(app.world().resource::<Renderer>().capture().unwrap().pixels());
    _ = app.world_mut().despawn(entity);
    pixels
}

fn picture(rows: [&str; 3]) -> Vec<Pixel> {
    let color = |letter| "rgbw".find(letter).map_or(CLEAR, |index| [RED, GREEN, BLUE, WHITE][index]);
    rows.concat().chars().map(color).collect()
}

#[test]
fn tags_are_clips_with_their_directions_repeats_and_durations() {
    let file = (File::new([1, 1]).tag("on", [1, 3], 0, 0).tag("back", [1, 3], 1, 1))
        .tag("to and fro", [1, 3], 2, 0)
        .tag("fro and to", [1, 3], 3, 2)
        .tag("on", [0, 0], 0, 0)
        .tag("too long", [4, 9], 0, 1)
        .tag("gone", [7, 9], 0, 0);
    let sheet = load::<SpriteSheet>(&file.frame(10).frame(10).frame(10).frame(0)).unwrap();
    let steps = || (0..7).map(|step| step * 10);
    assert_eq!(play(&sheet, "on", steps()), [1, 2, 3, 1, 2, 3, 1]);
    assert_eq!(play(&sheet, "back", steps()), [3, 2, 1, 1, 1, 1, 1]);
    assert_eq!(play(&sheet, "to and fro", steps()), [1, 2, 3, 2, 1, 2, 3]);
    assert_eq!(play(&sheet, "fro and to", steps()), [3, 2, 1, 2, 3, 3, 3]);
    // The last frame has the header's 70 ms.
    assert_eq!(play(&sheet, "all", [99, 100, 199, 200]), [0, 1, 4, 0]);
    assert_eq!(sheet.find_clip("too long").unwrap().duration(), Some(Duration::from_millis(70)));
    assert_eq!(sheet.find_clip("gone"), None);
}

#[test]
fn slices_have_keys_centres_pivots_and_text() {
    let keys: [&[i32]; 2] = [&[1, -2, 3, 10, 8, 1, 2, 4, 3, 5, 8], &[3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]];
    let file = File::new([9, 9]).slice("panel", 3, &keys).user_text("wood").slice("plain", 0, &[&[0, 1, 1, 2, 2]]);
    let slices = load::<Slices>(&file.frame(1).frame(1).frame(1)).unwrap();
    let panel = slices.find("panel").unwrap();
    assert_eq!([0, 1, 2, 3].map(|frame| panel.key(frame).is_some()), [false, true, true, false]);
    let key = panel.key(2).unwrap();
    assert_eq!(key.bounds, Rect::from_min_size([-2.0, 3.0], [10.0, 8.0]));
    assert_eq!(key.center, Some(Rect::from_min_size([-1.0, 5.0], [4.0, 3.0])));
    assert_eq!(key.pivot, Some(Vec2::new(3.0, 11.0)));
    assert_eq!(slices.iter().map(|slice| slice.text()).collect::<Vec<_>>(), ["wood", ""]);
}

#[test]
fn frames_and_slices_are_drawn_about_their_pivots() {
    let file = (File::new([5, 5]).layer(LAYER))
        .cel(Cel { at: [2, 1], ..on(0) }, [2, 2], &[RED, GREEN, BLUE, WHITE].concat())
        .slice("right", 2, &[&[0, 3, 0, 9, 3, 0, 1]])
        .frame(100);
    let mut app = app();
    let assets = app.world().resource::<Assets>();
    let sheet = assets.load_bytes_as::<SpriteSheet>("a.ase", file.bytes());
    let slices = assets.load_bytes_as::<Slices>("a.ase", file.bytes()).wait().unwrap();
    assert_eq!(draw(&mut app, Sprite::new(sheet.clone()), [2.0, 1.0]), picture(["....", ".rg.", ".bw."]));
    assert_eq!(draw(&mut app, Sprite::new(sheet).frame(1), [2.0, 1.0]), [CLEAR; 12]);
    assert_eq!(draw(&mut app, Sprite::new(slices.sheet().clone()), [0.0, 0.0]), picture(["g...", "w...", "...."]));
}

fn bounds([x, y, w, h]: [i32; 4]) -> Value {
    json!({ "x": x, "y": y, "w": w, "h": h })
}

/// Three frames of 4 by 3, in which the image's pixels are upright, rotated and padded.
fn json_frames() -> [Value; 3] {
    let frame = |packed, rotated, trimmed, duration| {
        json!({
            "frame": bounds(packed), "rotated": rotated, "trimmed": true, "spriteSourceSize": bounds(trimmed),
            "sourceSize": { "w": 4, "h": 3 }, "duration": duration,
        })
    };
    [
        frame([1, 0, 2, 3], false, [2, 0, 2, 3], 10),
        frame([1, 0, 3, 2], true, [0, 1, 3, 2], 20),
        frame([0, 0, 4, 3], false, [1, 2, 2, 1], 30),
    ]
}

fn json_meta() -> Value {
    json!({
        "image": "C:\\art\\sheet.png", "size": { "w": 4, "h": 3 },
        "frameTags": [{ "name": "hit", "from": 1, "to": 2, "direction": "pingpong_reverse", "repeat": "2" }],
        "slices": [{ "name": "foot", "data": "left", "keys": [{ "frame": 1, "bounds": bounds([1, 2, 2, 1]) }] }],
    })
}

/// An app that has `sheet.json` with these bytes, beside its image.
pub(super) fn json_app(json: Vec<u8>) -> App {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 4, 3);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&picture(["wrgw", "wbww", "wgrw"]).concat()).unwrap();
    let mut app = app();
    app.world_mut().resource_mut::<Assets>().embed([("art/sheet.json", json), ("art/sheet.png", png)]);
    app
}

pub(super) fn json_array() -> Value {
    json!({ "frames": json_frames(), "meta": json_meta() })
}

#[test]
fn json_frames_are_trimmed_rotated_and_padded() {
    let mut app = json_app(json_array().to_string().into());
    let assets = app.world().resource::<Assets>();
    let sheet = assets.load_as::<SpriteSheet>("art/sheet.json");
    let slices = assets.load_as::<Slices>("art/sheet.json").wait().unwrap();
    assert_eq!(play(&sheet.wait().unwrap(), "hit", [0, 29, 30, 49, 50, 999]), [2, 2, 1, 1, 2, 2]);
    assert_eq!(slices.find("foot").unwrap().text(), "left");
    let mut frame = |index| draw(&mut app, Sprite::new(sheet.clone()).frame(index), [2.0, 1.5]);
    assert_eq!(frame(0), picture(["..rg", "..bw", "..gr"]));
    assert_eq!(frame(1), picture(["....", "gwr.", "rbg."]));
    assert_eq!(frame(2), picture(["....", "....", ".bw."]));
    assert_eq!(draw(&mut app, Sprite::new(slices.sheet().clone()), [1.0, 0.5]), picture(["bg..", "....", "...."]));
}

#[test]
fn a_json_hash_keeps_its_order_in_any_encoding() {
    let [a, b, c] = json_frames();
    let text = format!("\u{FEFF}{{ \"frames\": {{ \"z 9\": {a},\r\n\"z 10\": {b}, \"a\": {c} }}, \"meta\": {{}} }}");
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        let app = json_app(bytes);
        let sheet = app.world().resource::<Assets>().load_as::<SpriteSheet>("art/sheet.json").wait().unwrap();
        assert_eq!(["z 9", "z 10", "a"].map(|name| sheet.find_frame(name)), [Some(0), Some(1), Some(2)]);
        assert_eq!(play(&sheet, "all", [9, 10, 30, 60]), [0, 1, 2, 0]);
    }
}

#[test]
fn a_saved_file_shows_in_the_running_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.aseprite");
    let save = |color: Pixel| std::fs::write(&path, File::new([1, 1]).layer(LAYER).cel(on(0), [1, 1], &color).bytes());
    save(RED).unwrap();
    let mut app = app();
    let sheet = app.add_plugin(stoa::ReloadPlugin).world().resource::<Assets>().load_as::<SpriteSheet>(&path);
    assert_eq!(draw(&mut app, Sprite::new(sheet.clone()), [0.5, 0.5])[0], RED);
    save(GREEN).unwrap();
    for _ in 0..2000 {
        if sheet.version() == 1 {
            std::thread::sleep(Duration::from_millis(10));
            app.step(Duration::ZERO);
        }
    }
    assert_eq!(draw(&mut app, Sprite::new(sheet), [0.5, 0.5])[0], GREEN);
}
