//! A target that refused its seeds would fuzz only the first check of its loader.

use std::fs;
use std::path::Path;

#[track_caller]
fn assert_accepts(target: fn(&[u8]) -> bool, paths: &[&str]) {
    for path in paths {
        let file = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
        assert!(target(&file), "{path}");
        assert!(!target(&file[..file.len() / 2]), "half of {path}");
    }
}

#[test]
fn each_target_accepts_its_seeds_and_refuses_them_cut_short() {
    assert_accepts(crate::tiled, &["seeds/tiled/finite.tmx", "seeds/tiled/infinite.tmx"]);
    assert_accepts(crate::tiled, &["seeds/tiled/tileset.tsx", "seeds/tiled/template.tx"]);
    assert_accepts(crate::aseprite, &["seeds/aseprite/indexed.aseprite", "seeds/aseprite/rgba.aseprite"]);
    assert_accepts(crate::aseprite_json, &["seeds/aseprite/array.json", "seeds/aseprite/hash.json"]);
    for name in ["mono-8.wav", "mono-16.flac", "mono-ffmpeg.mp3", "stereo-oggenc.ogg"] {
        assert_accepts(crate::sound, &[&format!("../../plugins/audio/tests/audio/fixtures/{name}")]);
    }
}
