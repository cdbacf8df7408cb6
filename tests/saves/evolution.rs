//! Saves from an earlier version of a game.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stoa::prelude::*;

use crate::both_formats;

fn assert_becomes<New: Component + Serialize + DeserializeOwned + PartialEq + Debug>(
    old: impl Component + Serialize + DeserializeOwned,
    new: New,
) {
    for save in saved(old) {
        let mut world = World::new();
        world.saved_types().component::<New>("Thing");
        let entity = world.merge(&save).unwrap()[0];
        assert_eq!(*world.get::<New>(entity).unwrap(), new);
    }
}

fn saved<T: Component + Serialize + DeserializeOwned>(value: T) -> [SavedGame; 2] {
    let mut world = World::new();
    world.saved_types().component::<T>("Thing");
    world.spawn(value);
    both_formats(&world)
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Whole {
    x: f32,
    lives: u8,
}

const WHOLE: Whole = Whole { x: 0.5, lives: 3 };

#[test]
fn a_component_switches_between_split_and_unsplit() {
    #[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[component(soa)]
    struct Split {
        x: f32,
        lives: u8,
    }

    let split = Split { x: 0.5, lives: 3 };
    assert_becomes(WHOLE, split);
    assert_becomes(split, WHOLE);
    assert_eq!(saved(split)[0].as_bytes(), saved(WHOLE)[0].as_bytes());
}

#[test]
fn fields_come_go_move_and_widen() {
    #[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[component(soa)]
    struct Later {
        lives: i64,
        #[serde(default)]
        armour: u32,
        x: f32,
    }

    assert_becomes(WHOLE, Later { lives: 3, armour: 0, x: 0.5 });
    assert_becomes(Later { lives: 3, armour: 9, x: 0.5 }, WHOLE);
}

#[test]
fn a_tag_and_a_newtype_gain_a_field() {
    #[derive(Component, Serialize, Deserialize)]
    struct Tag;

    #[derive(Component, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    struct Fields {
        level: u8,
    }

    #[derive(Component, Serialize, Deserialize)]
    struct One(Vec2);

    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    struct Two(#[serde(default)] Vec2, #[serde(default)] f32);

    assert_becomes(Tag, Fields { level: 0 });
    assert_becomes(Tag, Two(Vec2::ZERO, 0.0));
    assert_becomes(One(Vec2::X), Two(Vec2::X, 0.0));
}

#[test]
fn an_enum_gains_and_reorders_variants() {
    #[derive(Component, Serialize, Deserialize)]
    enum Before {
        Idle,
        Walk { speed: u8 },
    }

    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    enum After {
        Fly,
        Walk { speed: u8, goal: Option<u8> },
        Idle,
    }

    assert_becomes(Before::Idle, After::Idle);
    assert_becomes(Before::Walk { speed: 2 }, After::Walk { speed: 2, goal: None });
}

#[test]
fn a_new_requirement_is_met_and_a_new_resource_stays() {
    #[derive(Component, Serialize, Deserialize)]
    #[require(Transform)]
    struct Placed {}

    #[derive(Resource, Clone, Serialize, Deserialize)]
    struct Difficulty;

    for save in saved(WHOLE) {
        let mut world = World::new();
        world.saved_types().component::<Placed>("Thing").resource::<Difficulty>("Difficulty");
        world.insert_resource(Difficulty);
        world.load(&save).unwrap();
        assert_eq!(world.query::<(&Placed, &Transform, &GlobalTransform)>().count(), 1);
        assert!(world.get_resource::<Difficulty>().is_some());
    }
}

#[test]
fn a_removed_requirement_stays_away_and_a_newer_one_is_met() {
    #[derive(Component, Default, Serialize, Deserialize)]
    #[require(Transform)]
    struct Hitbox;

    #[derive(Component, Default, Serialize, Deserialize)]
    struct Glow;

    #[derive(Component, Serialize, Deserialize)]
    #[require(Hitbox)]
    struct Ghost;

    #[derive(Component, Serialize, Deserialize)]
    #[require(Hitbox, Glow)]
    struct LaterGhost;

    let mut old = World::new();
    old.saved_types().component::<Ghost>("Ghost").component::<Hitbox>("Hitbox").component::<Glow>("Glow");
    let [_, harmless, nowhere] = [(); 3].map(|()| old.spawn(Ghost));
    [harmless, nowhere].into_iter().for_each(|ghost| _ = old.remove::<Hitbox>(ghost).unwrap());
    old.remove::<Transform>(nowhere).unwrap();

    for save in both_formats(&old) {
        let mut world = World::new();
        world.saved_types().component::<LaterGhost>("Ghost").component::<Hitbox>("Hitbox").component::<Glow>("Glow");
        let ghosts = world.merge(&save).unwrap().into_iter();
        let parts =
            ghosts.map(|ghost| [world.has::<Hitbox>(ghost), world.has::<Transform>(ghost), world.has::<Glow>(ghost)]);
        assert_eq!(Vec::from_iter(parts), [[true, true, true], [false, true, true], [false, false, true]]);
    }
}

#[test]
fn a_retired_component_loads_and_is_not_saved_again() {
    let mut world = World::new();
    world.saved_types().component::<Whole>("Thing").skip::<Whole>();
    world.load(&saved(WHOLE)[0]).unwrap();
    assert_eq!(world.query::<&Whole>().count(), 1);
    assert_eq!(World::new().merge(&SavedGame::binary(&world).unwrap()).unwrap().len(), 1);
}

#[test]
fn an_unknown_component_and_a_missing_field_are_named() {
    #[derive(Component, Serialize, Deserialize)]
    struct Strict {
        mana: u8,
    }

    for save in saved(WHOLE) {
        let mut world = World::new();
        let error = world.load(&save).unwrap_err().to_string();
        assert!(error.contains("unknown component `Thing`"), "{error}");

        world.saved_types().component::<Strict>("Thing");
        let error = world.load(&save).unwrap_err().to_string();
        assert!(error.contains("`Thing` of entity 0: ") && error.contains("`mana`"), "{error}");
    }
}

#[test]
#[should_panic(expected = "`stoa::Velocity` is reserved")]
fn names_that_a_later_release_may_need_are_refused() {
    #[derive(Component, Serialize, Deserialize)]
    struct Velocity;

    App::new().saved_types().component::<Velocity>("stoa::Velocity");
}
