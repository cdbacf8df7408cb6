//! Handles, which are saved as paths.

use std::path::Path;

use serde::{Deserialize, Serialize};
use stoa::prelude::*;

use crate::{both_formats, text_of};

const DOT: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="1"/></svg>"#;

#[derive(Component, Serialize, Deserialize)]
struct Look(Handle<Image>);

/// An app with a folder of assets of its own.
fn installed() -> (App, tempfile::TempDir) {
    let (mut app, root) = (App::new(), tempfile::tempdir().unwrap());
    std::fs::create_dir(root.path().join("art")).unwrap();
    std::fs::write(root.path().join("art/dot.svg"), DOT).unwrap();
    app.add_plugin(AssetPlugin).saved_types().component::<Look>("Look");
    app.world_mut().resource_mut::<Assets>().set_root(root.path());
    (app, root)
}

#[test]
fn handles_load_again_wherever_the_game_is_installed() {
    let (mut app, root) = installed();
    let assets = app.world().resource::<Assets>();
    let looks = [assets.load(root.path().join("art/dot.svg")), assets.load_svg("./art/dot.svg", [32, 16])];
    app.world_mut().spawn_batch(looks.map(Look));
    assert!(text_of(app.world()).contains(r#""Look": ((path: "art/dot.svg")),"#));
    assert!(text_of(app.world()).contains(r#""Look": ((path: "art/dot.svg", size: Some((32, 16)))),"#));

    for save in both_formats(app.world()) {
        let (mut elsewhere, _root) = installed();
        let entities = elsewhere.world_mut().merge(&save).unwrap();
        let (world, assets) = (elsewhere.world(), elsewhere.world().resource::<Assets>());
        let [plain, sized] = [0, 1].map(|position| &world.get::<Look>(entities[position]).unwrap().0);
        assets.wait();
        assert_eq!([plain, sized].map(|handle| assets.get(handle).size()), [[8, 8], [32, 16]]);
        assert_eq!((plain.path(), plain), (Path::new("art/dot.svg"), &assets.load("art/dot.svg")));
    }
}

#[test]
fn a_path_outside_the_root_is_neither_saved_nor_opened() {
    let (mut app, root) = installed();
    app.world_mut().resource_mut::<Assets>().set_root(root.path().join("art"));
    for path in ["../dot.svg", root.path().join("dot.svg").to_str().unwrap()] {
        let text = format!(r#"(version: 1, entities: {{0: {{"Look": ((path: {path:?}))}}}})"#);
        assert!(app.load(&SavedGame::from_bytes(text)).unwrap_err().to_string().contains("is not inside"));
    }

    let outside = app.world().resource::<Assets>().load("../dot.svg");
    app.world_mut().spawn(Look(outside));
    assert!(SavedGame::binary(app.world()).unwrap_err().to_string().contains("`Look` of entity 0v1: the asset"));
}

#[test]
fn a_world_without_assets_says_so() {
    let mut world = World::new();
    world.saved_types().component::<Look>("Look");
    let save = SavedGame::from_bytes(r#"(version: 1, entities: {0: {"Look": ((path: "dot.svg"))}})"#);
    assert!(world.load(&save).unwrap_err().to_string().contains("`AssetPlugin`"));
}
