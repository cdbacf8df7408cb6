//! What is refused, and how.

use serde_json::json;
use stoa::prelude::*;
use stoa::{AssetErrorKind, SpriteSheet};
use stoa_levels::Slices;

use super::sheets::{json_app, json_array};
use super::writer::*;
use super::{RED, app, load};

#[track_caller]
fn assert_refused(file: &File, kind: AssetErrorKind, words: &str) {
    let error = load::<SpriteSheet>(file).unwrap_err();
    let message = error.to_string();
    assert!(error.kind() == kind && message.contains("test.aseprite") && message.contains(words), "{error:?}");
}

#[test]
fn what_is_unsupported_or_corrupt_is_named() {
    let dot = || File::new([1, 1]);
    for (file, words) in [
        (dot().with(|file| file.bits = 24), "24 bits"),
        (dot().layer(Layer { blend_mode: 19, ..LAYER }), "`ink` has an unknown blend mode"),
        (dot().layer(Layer { kind: 3, ..LAYER }), "`ink` is of type 3"),
        (dot().layer(LAYER).any_cel(on(0), 4, Vec::new()), "unknown kind of cel"),
        (dot().tileset([1, 1], 1, None).layer(TILE_LAYER).tiles(on(0), [1, 1], &[0]), "external file"),
        (dot().tag("spin", [0, 0], 4, 0), "`spin` has an unknown direction"),
        (dot().layer(TILE_LAYER).tiles(on(0), [1, 1], &[0]), "no tileset"),
        (dot().layer(Layer { depth: 1, ..LAYER }), "group that does not exist"),
        (dot().layer(LAYER).link(on(0), 0), "a link in frame 1"),
        (dot().cel(on(0), [1, 1], &RED), "the layer of a cel"),
        (dot().with(|file| file.bits = 8), "no palette"),
        (dot().layer(LAYER).cel(on(0), [2, 1], &RED), "a cel of layer `ink`"),
        (dot().layer(LAYER).raw_cel(on(0), [2, 1], &RED), "a cel of layer `ink`"),
        (dot().layer(LAYER).cel(on(0), [1, 1], &vec![0; 1 << 20]), "more than its size allows"),
    ] {
        assert_refused(&file, AssetErrorKind::Invalid, words);
    }
}

#[test]
fn sizes_are_checked_before_anything_is_inflated() {
    let linked = File::new([1, 1]).layer(LAYER).cel(on(0), [8192, 8192], &[]);
    let nested = (0..34).fold(File::new([1, 1]), |file, depth| file.layer(Layer { depth, ..GROUP }));
    for (file, words) in [
        (File::new([8193, 1]), "8193 pixels on a side"),
        (File::new([8192, 8192]).frame(1), "pixels in all its frames"),
        (File::new([1, 1]).layer(LAYER).cel(on(0), [u16::MAX; 2], &[]), "pixels in all its cels"),
        ((0..8).fold(linked, |file, _| file.frame(1).link(on(0), 0)), "pixels in all its cels"),
        (File::new([1, 1]).tileset([u16::MAX; 2], u32::MAX, Some(&[])), "pixels in its tilesets"),
        (nested, "groups one inside another"),
    ] {
        assert_refused(&file, AssetErrorKind::TooLarge, words);
    }
}

/// Set `STOA_MUTATIONS` for a longer run.
#[test]
fn no_cut_or_mutation_makes_the_loader_panic() {
    let original = (File::new([4, 4]).with(|file| (file.bits, file.flags) = (8, 3)))
        .palette(2, &[RED; 2])
        .tileset([2, 2], 2, Some(&[1; 8]))
        .layer(GROUP)
        .layer(Layer { depth: 1, ..LAYER })
        .layer(TILE_LAYER)
        .tag("walk", [0, 1], 2, 3)
        .slice("box", 3, &[&[0, 1, 1, 2, 2, 0, 0, 1, 1, 1, 1]])
        .user_text("text")
        .raw_cel(on(1), [2, 2], &[1; 4])
        .tiles(on(2), [2, 1], &[1, 1 << 29 | 1])
        .frame(50)
        .link(on(1), 0)
        .cel(on(2), [1, 2], &[1; 2])
        .bytes();
    let app = app();
    let assets = app.world().resource::<Assets>();
    let mut names = (0..).map(|number| format!("{number}.ase"));
    let mut refusal = |bytes: Vec<u8>| {
        let name = names.next().unwrap();
        let sheet = assets.load_bytes_as::<SpriteSheet>(&name, bytes.clone()).wait();
        sheet.and_then(|_| assets.load_bytes_as::<Slices>(&name, bytes).wait()).err().map(|error| error.to_string())
    };
    assert_eq!(refusal(original.clone()), None);
    for length in (128..original.len()).step_by(37) {
        assert!(refusal(original[..length].to_vec()).unwrap().contains("cut short"));
    }
    let mut rng = Random::new(7).rng();
    for _ in 0..std::env::var("STOA_MUTATIONS").map_or(300, |count| count.parse().unwrap()) {
        let mut bytes = original.clone();
        for _ in 0..rng.range(1..4) {
            let (value, at) = ([0, 1, 127, 128, 255, rng.bits() as u8][rng.range(0..6)], rng.range(0..bytes.len()));
            bytes[at..].iter_mut().take(rng.range(1..5)).for_each(|byte| *byte = value);
        }
        // A huge canvas is valid, and only slow.
        (bytes[9], bytes[11]) = (0, 0);
        let message = refusal(bytes).unwrap_or_default();
        assert!(!message.contains("panicked"), "{message}");
    }
}

#[test]
fn a_bad_json_sheet_says_why() {
    for (pointer, value, words) in [
        ("", json!([1]), "not a JSON sheet"),
        ("/frames", json!([]), "no frames"),
        ("/frames/1/frame/x", json!(3), "frame 1 lies outside the image"),
        ("/frames/0/frame/w", json!(-1), "line 1"),
        ("/frames/0/sourceSize/w", json!(3), "frame 0 does not fit"),
        ("/meta/image", json!("lost.png"), "lost.png"),
        ("/meta/size/w", json!(8), "an image of 8x3"),
        ("/meta/frameTags/0/direction", json!("sideways"), "`sideways`"),
        ("/meta/frameTags/0/repeat", json!("often"), "often"),
    ] {
        let mut sheet = json_array();
        *sheet.pointer_mut(pointer).unwrap() = value;
        let app = json_app(sheet.to_string().into());
        let error = app.world().resource::<Assets>().load_as::<SpriteSheet>("art/sheet.json").wait().unwrap_err();
        assert!(error.to_string().contains("sheet.json") && error.to_string().contains(words), "{error}");
    }
}
