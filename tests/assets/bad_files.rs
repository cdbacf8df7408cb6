use std::time::Duration;

use image::ImageFormat;
use stoa::AssetError;
use stoa::AssetErrorKind::{self, Invalid, TooLarge, Unreadable};
use stoa::prelude::*;

use crate::{FLAG_SVG, WHITE, assets, decode, encode, flag, new_app, outcome};

#[track_caller]
fn assert_fails(outcome: Result<Image, AssetError>, kind: AssetErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    let message = error.to_string();
    assert!(error.kind() == kind && message.contains("thing") && message.contains(words), "{error:?}");
}

#[test]
fn a_missing_file_is_reported_once_and_the_game_goes_on() {
    #[derive(Resource)]
    struct Heard(Vec<AssetError>);

    let mut app = new_app();
    app.insert_resource(Heard(Vec::new()));
    app.add_systems(Update, |mut errors: EventReader<AssetError>, mut heard: ResMut<Heard>| {
        heard.0.extend(errors.read().cloned());
    });
    let handles = [assets(&app).load("art/thing.png"), assets(&app).load("art/thing.png")];
    assets(&app).wait();
    (0..3).for_each(|_| app.step(Duration::from_millis(20)));

    let [error] = &app.world().resource::<Heard>().0[..] else { panic!("there should be one event") };
    assert_eq!((handles[0].error(), error.path()), (Some(error), "art/thing.png".as_ref()));
    assert_fails(Err(error.clone()), Unreadable, "cannot load art/thing.png");
    assert_eq!(assets(&app).get(&handles[1]).pixels(), [WHITE]);
    assert!(!handles[0].is_loaded());
}

#[test]
fn a_folder_is_not_an_image() {
    let folder = tempfile::Builder::new().prefix("thing").tempdir().unwrap();
    assert_fails(outcome(|assets| assets.load(folder.path())), Unreadable, "not a file");
}

#[test]
fn other_content_is_told_apart() {
    assert_fails(decode(""), Invalid, "empty");
    assert_fails(decode("version https://git-lfs"), Invalid, "not PNG, JPEG or SVG");
    assert_fails(decode("GIF89a......"), Invalid, "gif");
    assert_fails(decode("<html></html>"), Invalid, "<html>");
    assert_fails(decode(FLAG_SVG.replace("fill=\"blue\"", "fill=blue")), Invalid, " 4:");
    let png = encode(flag(2, 2), ImageFormat::Png);
    assert_fails(outcome(|assets| assets.load_svg_bytes("thing", png, [4, 4])), Invalid, "not SVG");
}

#[test]
fn an_image_that_is_cut_short_is_refused() {
    let png = encode(flag(32, 32), ImageFormat::Png);
    let jpeg = encode(flag(32, 32).into_rgb8().into(), ImageFormat::Jpeg);
    // A PNG has all its pixels before its checksums and its closing chunk.
    for whole in [&png[..png.len() - 24], &jpeg, FLAG_SVG.as_bytes()] {
        for length in (1..whole.len()).rev().step_by(7) {
            assert_fails(decode(&whole[..length]), Invalid, "it is");
        }
    }
}

#[test]
fn what_svg_would_leave_out_is_refused_with_its_line() {
    let with = |element| decode(FLAG_SVG.replace("</svg>", &format!("{element}</svg>")));
    assert_fails(with("<text><tspan>Hi</tspan></text>"), Invalid, "<text> on line 5");
    assert_fails(with("<image href='other.png'/>"), Invalid, "<image> on line 5");
}

#[test]
fn svg_that_is_nested_without_end_is_refused() {
    let nest = format!("{}{}</svg>", "<g>".repeat(200_000), "</g>".repeat(200_000));
    assert_eq!(decode(FLAG_SVG.replace("</svg>", &nest)).unwrap_err().kind(), Invalid);
}

#[test]
fn a_side_can_reach_the_limit_and_not_pass_it() {
    let png = |width, height| decode(encode(flag(width, height), ImageFormat::Png));
    assert_eq!(png(Image::MAX_SIDE, 1).unwrap().size(), [8192, 1]);
    assert_fails(png(1, Image::MAX_SIDE + 1), TooLarge, "1x8193 pixels, and each side must be from 1 to 8192");
    assert_fails(decode(FLAG_SVG.replace("\"4\"", "\"1e9\"")), TooLarge, "8192");

    let svg = |size| outcome(|assets| assets.load_svg_bytes("thing", FLAG_SVG.as_bytes(), size));
    assert_fails(svg([u32::MAX; 2]), TooLarge, "8192");
    assert_fails(svg([0, 4]), Invalid, "0x4");
}

#[test]
fn an_oversized_file_is_refused() {
    let file = tempfile::Builder::new().prefix("thing").tempfile().unwrap();
    file.as_file().set_len(Assets::MAX_FILE_SIZE as u64 + 1).unwrap();
    assert_fails(outcome(|assets| assets.load(file.path())), TooLarge, "64 MiB");
}
