//! What is unsupported, missing, broken or too large is named.

use stoa::AssetErrorKind::{self, Invalid, TooLarge, Unreadable};

use super::reading::packed;
use super::*;

impl Game {
    #[track_caller]
    fn refuses(&mut self, text: impl Into<Vec<u8>>, kind: AssetErrorKind, words: &[&str]) {
        let error = self.load(text).unwrap_err();
        assert!(error.kind() == kind && words.iter().all(|word| error.to_string().contains(word)), "{error:?}");
    }
}

fn small(content: &str) -> String {
    map([2, 1], "", content)
}

#[test]
fn what_is_not_supported_is_named() {
    let mut game = Game::headless();
    for orientation in ["hexagonal", "staggered", "oblique"] {
        game.refuses(small("").replace("orthogonal", orientation), Invalid, &[orientation, "not supported"]);
    }
    game.refuses(small(&packed("lzma", &[0; 8])), Invalid, &["layer `L`", "lzma"]);
    game.refuses(r#"{"type": "map"}"#, Invalid, &["JSON", "not supported"]);
    game.refuses(TILES, Invalid, &["`tileset`", "not a Tiled map"]);

    let map = game.load(small(&[TILES, &layer(r#"name="Shade" mode="multiply""#, "1,77")].concat())).unwrap();
    let [mode, tile] = map.warnings() else { panic!("{:?}", map.warnings()) };
    assert!(mode.contains("`Shade`") && mode.contains("multiply") && tile.contains("tile 76 of tileset `tiles`"));

    assert!(game.load(small(&layer("", "0,5"))).unwrap().warnings()[0].contains("do not exist"));

    let map = game.load(small(&format!("<group>{}</group>", properties(&["solid string true"])))).unwrap();
    assert!(map.warnings()[0].contains("`solid`"));
}

#[test]
fn a_missing_file_is_named_with_the_one_that_wants_it() {
    let mut game = Game::headless();
    game.refuses(small(r#"<tileset firstgid="1" source="gone.tsx"/>"#), Unreadable, &["map1.tmx", "gone.tsx"]);
    game.file("set.tsx", TILES.replace("tiles.png", "gone.png"));
    game.refuses(
        small(r#"<tileset firstgid="1" source="set.tsx"/>"#),
        Unreadable,
        &["map2.tmx", "set.tsx", "gone.png"],
    );
    game.refuses(
        small(r#"<objectgroup><object id="4" template="gone.tx"/></objectgroup>"#),
        Unreadable,
        &["object 4", "gone.tx"],
    );
}

#[test]
fn broken_files_say_where() {
    let mut game = Game::headless();
    game.refuses(small(&layer(r#"name="L""#, "0")), Invalid, &["layer `L`", "has 1 cells", "needs 2"]);
    game.refuses(small(&layer("", "0,x")), Invalid, &["CSV"]);
    game.file("odd.tsx", TILES.replace("name=", r#"fillmode="odd" name="#));
    game.refuses(small(r#"<tileset firstgid="1" source="odd.tsx"/>"#), Invalid, &["odd.tsx", "fillmode"]);
    game.refuses(small("\n\n<layer opacity=\"NaN\"/>"), Invalid, &["line 3", "opacity"]);
    game.refuses(small(&properties(&["lives int many"])), Invalid, &["`lives`", "many"]);
    game.refuses(small(&TILES.replace(r#"tilewidth="2""#, r#"tilewidth="0""#)), Invalid, &["tilewidth"]);

    let whole = small(&[TILES, &layer("", "1,2")].concat());
    for length in (1..whole.len()).step_by(17) {
        game.refuses(&whole[..length], Invalid, &[]);
    }
}

#[test]
fn templates_cannot_go_round_in_circles() {
    let mut game = Game::headless();
    let instance = |file| format!(r#"<objectgroup><object template="{file}"/></objectgroup>"#);
    game.file("own.tx", r#"<template><object template="own.tx"/></template>"#);
    game.refuses(small(&instance("own.tx")), Invalid, &["own.tx", "refers to itself"]);

    game.file("tile.tx", r#"<template><tileset firstgid="1" source="set.tsx"/><object gid="1"/></template>"#);
    game.file(
        "set.tsx",
        TILES.replace("</tileset>", &format!(r#"<tile id="0">{}</tile></tileset>"#, instance("tile.tx"))),
    );
    game.refuses(small(&instance("tile.tx")), Invalid, &["set.tsx", "tile.tx refers to itself"]);
}

#[test]
fn limits_come_before_memory() {
    let mut game = Game::headless();
    game.refuses(map([100_000, 100_000], "", &layer("", "0")), TooLarge, &["33554432 cells"]);
    game.refuses(map([u32::MAX, 1], "", ""), TooLarge, &["16777216 pixels"]);
    let far = layer("", r#"<chunk x="2147483647" y="0" width="16" height="16"/>"#);
    game.refuses(map([1, 1], r#"infinite="1""#, &far), TooLarge, &["16777216 pixels"]);
    game.refuses(small(&"<group>".repeat(100_000)), TooLarge, &["nested"]);

    game.refuses(small(&"<group/>".repeat(5000)), TooLarge, &["4096 layers"]);
    let sparse = r#"<tileset firstgid="1"><tile id="4000000000"><image source="tiles.png"/></tile></tileset>"#;
    game.refuses(small(sparse), TooLarge, &["1048576 tiles"]);
    for compression in ["gzip", "zlib", "zstd"] {
        game.refuses(small(&packed(compression, &[0; 1 << 20])), Invalid, &["more than the 2 cells"]);
    }

    let mut huge = image(&["R"], ImageFormat::Bmp);
    huge[18..26].copy_from_slice(&[20_000_u32; 2].map(u32::to_le_bytes).concat());
    game.file("huge.bmp", huge).refuses(
        small(&TILES.replace("tiles.png", "huge.bmp")),
        TooLarge,
        &["huge.bmp", "20000x20000"],
    );

    game.file("long.tx", format!(r#"<template><object name="{}"/></template>"#, "x".repeat(1 << 18)));
    let instances = format!("<objectgroup>{}</objectgroup>", r#"<object template="long.tx"/>"#.repeat(2000));
    game.refuses(small(&instances), TooLarge, &["inherit"]);
}
