//! The corners of serde's data model.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;
use std::net::IpAddr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stoa::prelude::*;

use crate::both_formats;

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Holder<T>(T);

trait Value: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Value for T {}

fn holding<T: Value>(value: T) -> World {
    let mut world = World::new();
    world.saved_types().resource::<Holder<T>>("Holder");
    world.insert_resource(Holder(value));
    world
}

/// By `Debug`, which takes NaN for itself and tells the zeroes apart.
fn assert_survives<T: Value>(value: T) {
    let mut world = holding(value.clone());
    for save in both_formats(&world) {
        world.remove_resource::<Holder<T>>();
        world.load(&save).unwrap();
        assert_eq!(format!("{:?}", world.resource::<Holder<T>>().0), format!("{value:?}"));
    }
}

#[test]
fn numbers_come_back_exactly() {
    assert_survives([f32::NAN, f32::NEG_INFINITY, -0.0, f32::MAX, f32::from_bits(1), 0.1, 16_777_216.0, 7.038531e-26]);
    assert_survives([f64::NAN, f64::MIN, f64::from_bits(1), 0.1 + 0.2]);
    assert_survives((i8::MIN, -1, 0, 15, 16, i64::MIN, u64::MAX));
    assert_survives([i128::from(i64::MIN) - 1, -(1 << 64), -(1 << 64) - 1, 1 << 64, i128::MAX]);
}

#[test]
fn text_bytes_and_containers_come_back() {
    assert_survives((String::from("\"a\"\r\n\\ \0\u{FEFF}日本 // )"), '\'', CString::from(c"\xFF\n")));
    assert_survives([None, Some(None), Some(Some(()))]);
    assert_survives((Vec::<u8>::new(), vec![vec![1_u8; 3000]], BTreeMap::from([(Some([1, 2]), true)])));
}

#[test]
fn bytes_which_the_fixture_lacks_are_written_as_the_manual_says() {
    let save = SavedGame::binary(&holding(CString::from(c"ab"))).unwrap();
    assert!(save.as_bytes().windows(4).any(|bytes| bytes == b"\x40\x02ab"));
}

#[test]
fn serde_attributes_work() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Internal {
        Leaf,
        Branch { weight: i32 },
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u32),
        Pair { left: u8, right: u8 },
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rare: Option<u8>,
        address: IpAddr,
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Flat {
        id: u8,
        #[serde(flatten)]
        rest: Sparse,
    }

    let sparse = |rare| Sparse { rare, address: [10, 0, 0, 1].into() };
    assert_survives([Internal::Leaf, Internal::Branch { weight: -1 }]);
    assert_survives([Untagged::Number(1), Untagged::Pair { left: 1, right: 2 }]);
    assert_survives([sparse(None), sparse(Some(1))]);
    assert_survives(Flat { id: 1, rest: sparse(Some(2)) });
}

#[test]
fn text_that_would_not_load_is_not_saved() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Choice {
        Nothing {},
    }

    let mut world = holding(Choice::Nothing {});
    assert!(SavedGame::text(&world).unwrap_err().to_string().starts_with("the text would not load"));
    world.load(&SavedGame::binary(&world).unwrap()).unwrap();
}

#[test]
fn a_value_that_serde_cannot_read_back_is_not_saved() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Purse<T> {
        gold: T,
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Flat<T> {
        #[serde(flatten)]
        purse: Purse<T>,
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Internal {
        Loot { gold: u128 },
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Gold(u128),
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct NoDefault {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        items: Vec<u8>,
    }

    let worlds = [
        holding(Flat { purse: Purse { gold: 1_u128 } }),
        holding(Flat { purse: Purse { gold: u128::MAX } }),
        holding(Flat { purse: Purse { gold: -1_i128 } }),
        holding(Internal::Loot { gold: 1 }),
        holding(Untagged::Gold(1)),
        holding(NoDefault { items: Vec::new() }),
    ];
    for world in worlds {
        let error = SavedGame::binary(&world).unwrap_err().to_string();
        assert!(error.starts_with("the saved game would not load: `Holder`: "), "{error}");
        assert!(SavedGame::text(&world).is_err());
    }
    assert_survives((
        Flat { purse: Purse { gold: u64::MAX } },
        Purse { gold: u128::MAX },
        NoDefault { items: vec![1] },
    ));
}

#[test]
fn whatever_is_not_too_deep_to_save_loads() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    enum Tree {
        Leaf,
        Newtype(Box<Tree>),
        Tuple(u8, Box<Tree>),
        Fields { child: Option<Box<Tree>> },
        List(Vec<Tree>),
    }

    let growers: [fn(Tree) -> Tree; 4] = [
        |tree| Tree::Newtype(tree.into()),
        |tree| Tree::Tuple(0, tree.into()),
        |tree| Tree::Fields { child: Some(tree.into()) },
        |tree| Tree::List(vec![tree]),
    ];
    for (grow, save) in
        growers.into_iter().flat_map(|grow| [SavedGame::binary, SavedGame::text].map(|save| (grow, save)))
    {
        let trees = std::iter::successors(Some(Tree::Leaf), |tree| Some(grow(tree.clone())));
        let worlds = Vec::from_iter(trees.take(300).map(holding));
        let too_deep = worlds.partition_point(|world| save(world).is_ok());
        assert!(too_deep > 30, "{too_deep}");
        let error = save(&worlds[299]).unwrap_err().to_string();
        assert!(error.starts_with("`Holder`: "), "{error}");
        holding(Tree::Leaf).load(&save(&worlds[too_deep - 1]).unwrap()).unwrap();
    }
}

#[test]
fn outside_a_saved_game_an_entity_is_its_bits() {
    let mut world = World::new();
    let entity = world.spawn(());
    world.load(&SavedGame::binary(&world).unwrap()).unwrap();
    let json = serde_json::to_string(&entity).unwrap();
    assert_eq!((json.parse(), serde_json::from_str(&json).ok()), (Ok(entity.to_bits()), Some(entity)));
    assert!(serde_json::from_str::<Entity>("0").is_err());
}
