use std::fs;
use std::time::Duration;

use image::ImageFormat;
use stoa::Preload;
use stoa::prelude::*;
use tempfile::TempDir;

use crate::{BLUE, FLAG_SVG, RED, assets, encode, flag, new_app};

/// An app whose root holds `flag.png`, of 2 by 1 pixels, and `flag.svg`.
fn app_with_files() -> (App, TempDir) {
    let (mut app, folder) = (new_app(), TempDir::new().unwrap());
    fs::write(folder.path().join("flag.png"), encode(flag(2, 1), ImageFormat::Png)).unwrap();
    fs::write(folder.path().join("flag.svg"), FLAG_SVG).unwrap();
    app.world_mut().resource_mut::<Assets>().set_root(folder.path());
    (app, folder)
}

#[test]
fn a_file_is_loaded_once_however_it_is_spelled() {
    let (app, folder) = app_with_files();
    let assets = assets(&app);
    let first = assets.load("flag.png");
    assets.wait();
    fs::remove_file(folder.path().join("flag.png")).unwrap();

    for again in [assets.load("./flag.png"), assets.load(folder.path().join("flag.png"))] {
        assert_eq!((&again, again.path()), (&first, "flag.png".as_ref()));
        assert_eq!(assets.get(&again).pixels(), [RED, BLUE]);
    }
}

#[test]
fn threads_that_ask_at_once_share_one_load() {
    let (app, _folder) = app_with_files();
    let assets = assets(&app);
    let handles = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| assets.load("flag.svg"))).map(|thread| thread.join().unwrap())
    });
    assert!(handles.iter().all(|handle| *handle == handles[0]));
    assert_eq!(assets.progress().total(), 1);
}

#[test]
fn each_size_of_an_svg_is_an_asset() {
    let (app, _folder) = app_with_files();
    let handles = [[8, 4], [16, 8], [8, 4]].map(|size| assets(&app).load_svg("flag.svg", size));
    assets(&app).wait();
    assert_eq!(handles.each_ref().map(|handle| assets(&app).get(handle).size()), [[8, 4], [16, 8], [8, 4]]);
    assert_eq!(assets(&app).progress().loaded, 2);
}

#[test]
fn an_asset_is_freed_with_its_last_handle_and_then_read_anew() {
    #[derive(Component)]
    struct Skin(Handle<Image>);

    let (mut app, folder) = app_with_files();
    let handle = assets(&app).load("flag.png");
    let wearer = app.world_mut().spawn(Skin(handle));
    assets(&app).wait();
    app.step(Duration::ZERO);
    assert_eq!(assets(&app).progress().loaded, 1);

    app.world_mut().despawn(wearer).unwrap();
    app.step(Duration::ZERO);
    assert_eq!(assets(&app).progress().total(), 0);

    fs::write(folder.path().join("flag.png"), encode(flag(6, 6), ImageFormat::Png)).unwrap();
    let handle = assets(&app).load("flag.png");
    assets(&app).wait();
    assert_eq!(assets(&app).get(&handle).size(), [6, 6]);
}

#[test]
fn a_preload_counts_and_keeps_its_own_assets() {
    let (mut app, _folder) = app_with_files();
    let _other = assets(&app).load("flag.svg");
    let preload = assets(&app).preload(["flag.png", "missing.png"]).with(assets(&app).load_svg("flag.svg", [2, 2]));
    assets(&app).wait();
    app.tick();
    let progress = preload.progress();
    assert_eq!((progress.loaded, progress.failed, progress.fraction()), (2, 1, 1.0));
    assert_eq!(assets(&app).progress().total(), 4);

    drop(preload);
    app.tick();
    assert_eq!(assets(&app).progress().total(), 1);
}

#[test]
fn the_first_tick_waits_for_what_startup_preloads() {
    let (mut app, _folder) = app_with_files();
    app.add_systems(Startup, |assets: Res<Assets>, mut commands: Commands| {
        commands
            .insert_resource(assets.preload(["flag.png", "missing.png"]).with(assets.load_svg("flag.svg", [2048; 2])));
    });
    app.tick();
    let progress = app.world().resource::<Preload>().progress();
    assert_eq!((progress.pending, progress.loaded, progress.failed), (0, 2, 1));
}
