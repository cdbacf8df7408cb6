//! Users' own types of asset, and their own loaders.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, mpsc};

use stoa::AssetErrorKind::{self, Invalid, TooLarge, Unreadable};
use stoa::prelude::*;
use stoa::{Asset, AssetError, AssetFile, LoadContext, LoadError, Preload};

use crate::sketch::{Project, Sketch, dot, words};
use crate::stderr::stderr_of;
use crate::{FLAG_SVG, assets, new_app};

#[track_caller]
fn assert_error(error: Option<&AssetError>, kind: AssetErrorKind, phrases: &[&str]) {
    let error = error.expect("it should have failed");
    assert!(error.kind() == kind && phrases.iter().all(|phrase| error.to_string().contains(phrase)), "{error:?}");
}

#[test]
fn each_file_finds_others_from_its_own_folder_on_disk_and_embedded() {
    let files = [
        ("levels/one/map", "include ..\\..\\tile sets\\grass\nshow ../../art/./flag.svg"),
        ("tile sets/grass", "say grass\nquote notes/é.txt"),
        ("tile sets/notes/é.txt", "green"),
        ("art/flag.svg", FLAG_SVG),
    ];
    let mut embedded = Project::new(&[("tile sets/grass", "say hidden")]);
    let listed = files.map(|(path, text)| (format!("./{}", path.replace('/', "\\")), text.as_bytes()));
    embedded.app.world_mut().resource_mut::<Assets>().embed(listed);

    for project in [Project::new(&files), embedded] {
        let map = project.load("levels/one/map");
        assert_eq!(words(&map), "grass green");
        let flag = &map.get().unwrap().images[0];
        assert_eq!((flag, flag.path()), (&assets(&project.app).load("art/flag.svg"), "art/flag.svg".as_ref()));
        assert_eq!(flag.get().unwrap().size(), [4, 2]);
        assert_eq!(map, project.load("./levels/one/map"));
    }
}

#[cfg(unix)]
#[test]
fn above_a_linked_folder_a_file_is_found_beside_the_link_or_beside_its_target() {
    let project = Project::new(&[("far/levels/map", "quote ../near\nquote ../away"), ("near", "a"), ("far/away", "b")]);
    std::os::unix::fs::symlink("far/levels", project.folder.path().join("levels")).unwrap();
    assert_eq!(words(&project.load("levels/map")), "a b");
}

#[test]
fn a_missing_file_is_named_with_those_that_need_it() {
    let project = Project::new(&[("a/map", "include set"), ("a/set", "quote ../lost.txt"), ("menu", "show lost.png")]);
    let map = project.load("a/map");
    assert_error(map.error(), Unreadable, &["cannot load a/map: it needs a/set: it needs lost.txt: "]);
    assert!(!map.error().unwrap().to_string().contains("set_root"));

    let menu = project.load("menu").get().unwrap();
    assert_error(menu.images[0].error(), Unreadable, &["cannot load lost.png", "needed by menu"]);
}

#[test]
fn whatever_stops_a_loader_names_the_file() {
    for (text, kind, phrase) in [
        ("word", Invalid, "a line has no argument"),
        ("grey 256", Invalid, "number too large"),
        ("refuse it has 9 layers", TooLarge, "it has 9 layers"),
        ("jump high", Invalid, "its loader panicked: no verb `jump`"),
        ("include bad", Invalid, "one includes itself"),
        ("wait bad", Invalid, "cannot wait for a handle"),
        ("draw <svg", Invalid, "it needs bad#drawing: it is not well-formed"),
        ("", Invalid, "it is empty"),
    ] {
        let project = Project::new(&[("bad", text), ("good", "say yes")]);
        assert_error(project.load("bad").wait().err().as_ref(), kind, &["cannot load bad: ", phrase]);
        assert_eq!(words(&project.load("good")), "yes");
    }
}

#[test]
fn text_is_the_same_however_it_was_saved() {
    let project = Project::new(&[]);
    let marked = "\u{FEFF}say é\r\nsay 😀\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for (name, bytes) in [("8", marked.into()), ("le", utf16(u16::to_le_bytes)), ("be", utf16(u16::to_be_bytes))] {
        project.write(name, bytes);
        assert_eq!(words(&project.load(name)), "é 😀");
    }
    project.write("latin", b"say a\nsay \xE9");
    assert_error(project.load("latin").error(), Invalid, &["line 2 is not UTF-8"]);
}

#[test]
fn a_warning_names_the_file_that_it_is_about() {
    let stderr = stderr_of(|| drop(Project::new(&[("map", "include set\nwarn b"), ("set", "warn a")]).load("map")));
    assert_eq!(stderr, "warning: in set, a\nwarning: in map, b\n");
}

#[test]
fn a_registered_loader_is_picked_by_type_and_extension() {
    struct Formless;
    impl Asset for Formless {}

    let mut app = new_app();
    app.register_asset_loader(&["big.dot"], |_| Ok(dot(1)));
    app.register_asset_loader(&["dot", "spot"], |_| Ok(dot(2))).register_asset_loader(&[".SPOT"], |_| Ok(dot(3)));
    let load = |name| assets(&app).load_bytes(name, FLAG_SVG.as_bytes()).wait().unwrap();
    assert_eq!(["a.big.dot", "a.DOT", "a.spot"].map(|name| Image::clone(&load(name))), [1, 2, 3].map(dot));
    assert_eq!(load("adot").size(), [4, 2]);

    let formless = assets(&app).load_bytes_as::<Formless>("a.dot", b"x");
    assert_error(formless.wait().err().as_ref(), Invalid, &["a.dot", "Formless", "register_asset_loader"]);
}

#[test]
fn a_stream_may_be_over_the_limit() {
    struct Music(AssetFile);
    impl Asset for Music {
        fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
            context.file().open()?;
            Ok(Self(context.file().clone()))
        }
    }

    let mut project = Project::new(&[("long", "OggS")]);
    let length = Assets::MAX_FILE_SIZE as u64 + 1;
    File::options().write(true).open(project.folder.path().join("long")).unwrap().set_len(length).unwrap();
    project.app.world_mut().resource_mut::<Assets>().embed([("short", b"OggS!")]);
    let load = |name| assets(&project.app).load_as::<Music>(name).wait();

    for (name, length) in [("long", length), ("short", 5)] {
        let (mut stream, mut start) = (load(name).unwrap().0.open().unwrap(), [0; 4]);
        stream.read_exact(&mut start).unwrap();
        assert_eq!((&start, stream.seek(SeekFrom::End(0)).unwrap()), (b"OggS", length));
    }
    assert_error(load("long").unwrap().0.bytes().err().as_ref(), TooLarge, &["long"]);
    assert_error(load("lost").err().as_ref(), Unreadable, &["lost"]);
}

#[test]
fn a_preload_waits_for_what_its_assets_ask_for_even_round_a_cycle() {
    let mut project = Project::new(&[("a", "link b"), ("b", "link a\nshow c.slow")]);
    let (open, gate) = mpsc::channel();
    let gate = Mutex::new(gate);
    project.app.register_asset_loader(&["slow"], move |_| Ok(dot(gate.lock().unwrap().recv()?)));

    let a = assets(&project.app).load_as::<Sketch>("a");
    let preload = Preload::default().with(a.clone());
    let slow = a.wait().unwrap().links[0].wait().unwrap().images[0].clone();
    assert_eq!(preload.progress().pending, 1);
    open.send(7).unwrap();
    assert_eq!(*slow.wait().unwrap(), dot(7));
    assert_eq!(preload.progress().loaded, 1);
}

#[test]
fn what_only_a_freed_asset_held_is_freed_too() {
    let mut project = Project::new(&[("a", "link b"), ("b", "grey 1\nshow flag"), ("flag", FLAG_SVG)]);
    let a = project.load("a");
    project.app.tick();
    assert_eq!(assets(&project.app).progress().loaded, 4);
    drop(a);
    // A loader's thread may hold an asset for a moment after it has loaded.
    crate::step_until(&mut project.app, |app| assets(app).progress().total() == 0);
}

#[test]
fn a_handle_that_outlives_its_app_still_loads() {
    let (open, gate) = mpsc::channel();
    let (mut app, gate) = (new_app(), Mutex::new(gate));
    app.register_asset_loader(&["slow"], move |_| Ok(dot(gate.lock().unwrap().recv()?)));
    // More than there are threads, so that some have not begun.
    let handles = Vec::from_iter((0..32).map(|number| assets(&app).load(format!("{number}.slow"))));
    drop(app);
    handles.iter().for_each(|_| open.send(7).unwrap());
    crate::step_until(&mut App::new(), |_| handles.iter().all(Handle::is_loaded));
}
