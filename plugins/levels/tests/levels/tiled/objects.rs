//! Objects become entities with the game's components.

use std::path::PathBuf;

use serde::Deserialize;
use stoa::{Sprite, Transform};
use stoa_levels::{InLevel, LevelError, LevelObject, ObjectShape};

use super::*;

#[derive(Component, Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
struct Chest {
    gold: u32,
    weight: f32,
    label: String,
    locked: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
enum Facing {
    Left,
    Right,
}

#[derive(Component, Clone, Debug, Deserialize, PartialEq)]
struct Door {
    to: Entity,
    key: Option<Entity>,
    facing: Facing,
    glow: Color,
    sound: PathBuf,
    push: Vec2,
    steps: Vec<u8>,
}

#[derive(Component, Clone, Debug, Deserialize, PartialEq)]
struct Health(u32);

#[derive(Component, Clone, Deserialize)]
struct Boss;

fn game() -> Game {
    let mut game = Game::new(LevelPlugin::new().class::<Chest>("Chest").class::<Door>("Door"));
    game.app.add_plugin(LevelPlugin::new().property::<Health>("health").property::<Boss>("boss").class::<Boss>("Boss"));
    game
}

fn objects(content: &str) -> String {
    map([1, 1], "", &format!(r#"<objectgroup name="Things" offsetx="10">{content}</objectgroup>"#))
}

#[test]
fn an_object_inherits_from_its_template_and_that_from_its_tile() {
    let mut game = game();
    let tile = format!(
        r#"<tile id="1" type="Chest">{}</tile>"#,
        properties(&["gold int 1", "weight int 1", "label string tile"])
    );
    game.file("things/set.tsx", tileset(r#"tilewidth="2" tileheight="2""#, "../tiles.png", &tile));
    let object = format!(
        r#"<object name="box" gid="6" rotation="90">{}</object>"#,
        properties(&["gold int 2", "weight float 2.5"])
    );
    game.file("things/chest.tx", format!(r#"<template><tileset firstgid="5" source="set.tsx"/>{object}</template>"#));
    let level = game.spawn(&objects(&format!(
        r#"<object id="7" template="things/chest.tx" x="1" y="2">{}</object>"#,
        properties(&["gold int 3"])
    )));

    let (chest, world) = (game.named("box"), game.world());
    assert_eq!(
        *world.get::<Chest>(chest).unwrap(),
        Chest { gold: 3, weight: 2.5, label: "tile".into(), locked: false }
    );
    assert_eq!(
        *world.get::<Transform>(chest).unwrap(),
        Transform { rotation: 90_f32.to_radians(), ..Transform::from_xy(11.0, 2.0) }
    );
    assert_eq!((world.get::<LevelObject>(chest).unwrap().id, world.get::<Sprite>(chest).unwrap().frame), (7, 1));
    assert_eq!(*world.get::<InLevel>(chest).unwrap(), InLevel(level));
    world.despawn(level).unwrap();
    assert!(world.is_empty());
}

#[test]
fn each_type_of_property_reaches_its_field() {
    let mut game = game();
    let plain = properties(&[
        "to object 2",
        "key object 0",
        "facing string Right",
        "glow color #80ff0000",
        "sound file a/../b.ogg",
    ]);
    let plain = plain.trim_end_matches("</properties>");
    let nested = format!(
        r#"<property name="push" type="class" propertytype="Vec2">{}</property>
        <property name="steps" type="list"><item type="int" value="4"/></property>
        <property name="loot" type="class" propertytype="Chest">{}</property></properties>"#,
        properties(&["y float 2"]),
        properties(&["locked bool true"]),
    );
    game.spawn(&objects(&format!(
        r#"<object id="1" name="door" class="Door">{plain}{nested}</object>
        <object id="2" name="ogre">{}</object><object name="rat">{}</object><object name="king" type="Boss"/>"#,
        properties(&["health int 9", "boss bool true"]),
        properties(&["boss bool false"]),
    )));

    let ([door, ogre, rat, king], world) = (["door", "ogre", "rat", "king"].map(|name| game.named(name)), game.world());
    let (glow, push) = (Color::rgba(255, 0, 0, 128), Vec2::new(0.0, 2.0));
    let expected =
        Door { to: ogre, key: None, facing: Facing::Right, glow, sound: "b.ogg".into(), push, steps: vec![4] };
    assert_eq!(*world.get::<Door>(door).unwrap(), expected);
    assert!(world.get::<Chest>(door).unwrap().locked);
    assert_eq!(*world.get::<Health>(ogre).unwrap(), Health(9));
    assert_eq!([ogre, rat, king].map(|entity| world.has::<Boss>(entity)), [true, false, true]);
}

#[test]
fn a_mistyped_property_is_named_and_leaves_nothing() {
    let mut game = game();
    for (class, property, words) in [
        ("Chest", "gold string lots", ["`gold`", "\"lots\"", "u32"]),
        ("Chest", "gold int -1", ["`gold`", "-1", "u32"]),
        ("Chest", "wieght float 1", ["`wieght`", "`weight`", "Chest"]),
        ("Chest", "Gold int 1", ["`Gold`", "`gold`", "Chest"]),
        ("Door", "facing string Up", ["`facing`", "`Up`", "`Left`"]),
        ("Door", "to object 99", ["`to`", "object 99", "Door"]),
        ("Door", "facing int 0", ["no property `to`", "serde(default)", "Door"]),
        ("", "health float 1.5", ["`health`", "1.5", "Health"]),
    ] {
        let text = objects(&format!(
            r#"<object/><object id="8" name="it" type="{class}">{}</object>"#,
            properties(&[property])
        ));
        let error = game.level(text).spawn(game.world()).unwrap_err().to_string();
        assert!(
            words.iter().chain(&[".tmx", "object 8 (`it`)", "`Things`"]).all(|word| error.contains(word)),
            "{error}"
        );
        assert!(game.world().is_empty());
    }
    let error = game.level(objects("")).solid("Walls").spawn(game.world()).unwrap_err().to_string();
    assert!(error.contains("\"Walls\"") && error.contains("\"Things\""), "{error}");
    assert!(matches!(game.level("<map").spawn(game.world()), Err(LevelError::Load(_))));
}

#[test]
fn shapes_and_texts_are_data() {
    let content = r#"<objectgroup><object x="2" width="2" height="4"/><object><text halign="right">a &lt; b</text></object></objectgroup>"#;
    let map = Game::headless().load(isometric([2, 2], "", content)).unwrap();
    let [area, text] = map.objects() else { panic!() };
    assert_eq!(area.to_world([2.0, 4.0]), map.cell_to_world([2.0, 2.0]));
    assert_eq!(area.bounds(), Rect::from_corners([2.0, 1.0], [8.0, 4.0]));
    assert!(matches!(text.shape(), ObjectShape::Text { text, anchor: Anchor::TOP_RIGHT, .. } if &**text == "a < b"));
}
