//! Handles of users' types in checksums and saved games.

#![cfg(feature = "serde")]

use serde::{Deserialize, Serialize};
use stoa::prelude::*;

use crate::assets;
use crate::sketch::{Project, Sketch, dot, words};

/// The part comes first, so it is read before its file is asked for.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Scene {
    part: Handle<Image>,
    whole: Option<Handle<Sketch>>,
}

fn project(map: &str) -> Project {
    let mut project = Project::new(&[("C#/map", map)]);
    project.app.saved_types().component::<Scene>("Scene");
    project
}

fn played(keeps_whole: bool) -> Project {
    let mut project = project("say hello\ngrey 5");
    let whole = project.load("C#/map");
    let part = whole.get().unwrap().images[0].clone();
    project.app.world_mut().spawn(Scene { part, whole: keeps_whole.then_some(whole) });
    project
}

fn scene(project: &mut Project) -> Scene {
    project.app.world_mut().query::<&Scene>().single().unwrap().clone()
}

#[test]
fn a_file_and_its_part_load_again_from_a_save_or_a_checkpoint() {
    let mut first = played(true);
    let [mut binary, mut text, mut resumed] = [(); 3].map(|()| project("say hello\ngrey 5"));
    binary.app.load(&SavedGame::binary(first.app.world()).unwrap()).unwrap();
    text.app.load(&SavedGame::text(first.app.world()).unwrap()).unwrap();
    resumed.app.resume(&first.app.checkpoint().unwrap()).unwrap();
    assert_eq!(resumed.app.world().checksum(), first.app.world().checksum());

    for mut second in [binary, text, resumed] {
        let Scene { part, whole } = scene(&mut second);
        assert_eq!((&*part.wait().unwrap(), part.path()), (&dot(5), "C#/map#grey".as_ref()));
        assert_eq!(words(whole.as_ref().unwrap()), "hello");
        assert_eq!(whole.unwrap().get().unwrap().images, [part]);
    }
}

#[test]
fn a_part_that_nothing_supplies_fails_until_something_does() {
    for (keeps_whole, map) in [(false, "grey 5"), (true, "say nothing"), (true, "broken")] {
        let mut second = project(map);
        second.app.load(&SavedGame::binary(played(keeps_whole).app.world()).unwrap()).unwrap();
        assets(&second.app).wait();
        let part = scene(&mut second).part;
        assert!(part.error().unwrap().to_string().contains("C#/map#grey: it is a part of a file"));
        second.load("C#/map");
        assert_eq!(part.is_loaded(), !keeps_whole);
    }
}

#[test]
fn a_checksum_goes_by_the_path_and_not_the_value() {
    #[derive(Component, Clone)]
    struct Shows(Handle<Sketch>);

    let checksum = |path, text| {
        let mut project = Project::new(&[(path, text)]);
        let shows = Shows(project.load(path));
        assert!(shows.0.is_loaded());
        project.app.world_mut().spawn(shows);
        project.app.world().checksum()
    };
    assert_eq!(checksum("a", "say 1"), checksum("a", "say 2"));
    assert_ne!(checksum("a", "say 1"), checksum("b", "say 1"));
}
