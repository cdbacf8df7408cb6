//! Encodings, formats and older files.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use stoa_levels::{ObjectShape, Property};

use super::*;

pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => packed = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => packed = bytes.to_vec(),
    }
    let text = BASE64_STANDARD.encode(packed);
    format!("<layer name=\"L\"><data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data></layer>")
}

/// The ids in the first three cells of the layer `L`.
fn ids(map: &TiledMap) -> [Option<u32>; 3] {
    [0.5, 1.5, 2.5].map(|x| map.tile_at("L", map.cell_to_world([x, 0.5])).map(|tile| tile.id))
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let bytes = [4_u32, 0, 1 << 31 | 2].map(u32::to_le_bytes).concat();
    let mut layers = ["", "gzip", "zlib", "zstd"].map(|compression| packed(compression, &bytes)).to_vec();
    layers.push(layer(r#"name="L""#, "\r\n4, 0,\r\n2147483650\r\n"));
    layers.push(r#"<layer name="L"><data><tile gid="4"/><tile/><tile gid="2147483650"/></data></layer>"#.into());
    let mut game = Game::headless();
    for layer in layers {
        assert_eq!(
            ids(&game.load(map([3, 1], "", &[TILES, &layer].concat())).unwrap()),
            [Some(3), None, Some(1)],
            "{layer}"
        );
    }
}

#[test]
fn old_files_and_those_of_windows_load() {
    let mut game = Game::headless();
    game.file("sets/my set.tsx", "\u{feff}".to_owned() + &TILES.replace("tiles.png", r"..\tiles.png"));
    let content = [
        r#"<tileset firstgid="3" source="sets\my set.tsx"/>"#,
        &layer(r#"name="L""#, "3,0,6"),
        r#"<objectgroup><object type="a&amp;b"/><object id="1" class="c"/><object id="1"/></objectgroup>"#,
    ];
    let text = format!(
        "\u{feff}<?xml version=\"1.0\"?>\r\n<!DOCTYPE map SYSTEM \"map.dtd\">\r\n{}",
        map([3, 1], "", &content.concat())
    );
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        let map = game.load(bytes).unwrap();
        assert_eq!(ids(&map), [Some(0), None, Some(3)]);
        assert!(map.objects().iter().map(|object| (object.id(), object.class())).eq([(2, "a&b"), (1, "c"), (3, "")]));
    }
}

#[test]
fn what_tiled_leaves_out_is_supplied() {
    let mut game = Game::headless();
    game.file(
        "art/fence.tx",
        format!(r#"<template><object type="Fence">{}</object></template>"#, properties(&["sound file a.ogg"])),
    );
    let embedded = BASE64_STANDARD.encode(png(&["RGB"]));
    let content = [
        &properties(&["glow color "]),
        &format!(
            r#"<tileset firstgid="1"><tile id="0"><image><data encoding="base64">{embedded}</data></image></tile></tileset>"#
        ),
        &layer(r#"name="L" x="1""#, "1,0,0"),
        r#"<imagelayer><image source=""/></imagelayer><layer><data encoding="csv"/></layer>"#,
        r#"<objectgroup><object template="art/fence.tx" class="Gate"><polyline points=" 0,0  3,1.5"/></object></objectgroup>"#,
    ];
    for attributes in ["", r#"infinite="1""#] {
        let map = game.load(map([3, 1], attributes, &content.concat())).unwrap();
        assert_eq!(ids(&map), [None, Some(0), None]);
        assert_eq!(map.properties().get("glow"), Some(&Property::Color(Color::TRANSPARENT)));
        let gate = &map.objects()[0];
        assert_eq!((gate.class(), gate.properties().get("sound")), ("Gate", Some(&Property::File("art/a.ogg".into()))));
        assert_eq!(*gate.shape(), ObjectShape::Polyline([Vec2::ZERO, Vec2::new(3.0, 1.5)].into()));
    }
}

#[test]
fn the_bounds_of_an_infinite_isometric_map_hold_every_tile() {
    let mut game = Game::headless();
    let mut bounds = |x: u32, y: u32| {
        let layer = layer("", &format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">2</chunk>"#));
        game.load(isometric([1, 1], r#"infinite="1""#, &[TILES, &layer].concat())).unwrap().bounds()
    };
    assert_eq!(bounds(5, 0), Rect::from_min_size([0.0, 0.0], [64.0, 32.0]));
    assert_eq!(bounds(0, 5), Rect::from_min_size([-30.0, 0.0], [64.0, 32.0]));
}

#[test]
fn chunks_that_are_far_apart_cost_nothing_between() {
    let chunk = |at: i32| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">2</chunk>"#);
    let layer = layer(r#"name="L""#, &(chunk(-4_000_000) + &chunk(4_000_000)));
    let map = Game::headless().load(map([1, 1], r#"infinite="1""#, &[TILES, &layer].concat())).unwrap();
    assert_eq!(map.tile_at("L", [-8e6, -8e6]).unwrap().id, 1);
    assert_eq!(map.bounds().size(), Vec2::splat(16_000_032.0));
}
