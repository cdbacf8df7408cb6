//! Files that are saved while the game runs.

#![cfg(feature = "reload")]

use std::collections::VecDeque;
use std::fs;
use std::sync::Arc;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{AssetError, AssetReloaded, ReloadPlugin};

use crate::sketch::{Project, Sketch, dot, words};
use crate::{FLAG_SVG, assets, step_until};

#[derive(Resource, Default)]
struct Heard {
    reloads: VecDeque<AssetReloaded>,
    errors: VecDeque<AssetError>,
}

fn listen(mut reloads: EventReader<AssetReloaded>, mut errors: EventReader<AssetError>, mut heard: ResMut<Heard>) {
    heard.reloads.extend(reloads.read().cloned());
    heard.errors.extend(errors.read().cloned());
}

/// The watcher also looks at the disk after each load. Once that is over, only a notification can reveal a save.
fn let_watcher_rest() {
    std::thread::sleep(Duration::from_millis(150));
}

impl Project {
    fn watched(files: &[(&str, &str)]) -> Self {
        let mut project = Self::new(files);
        project.app.add_plugin(ReloadPlugin).insert_resource(Heard::default()).add_systems(Update, listen);
        project
    }

    /// Runs frames until there is an event for the asset and `is_new` holds. A save may be seen in several steps.
    #[track_caller]
    fn reloads<A>(&mut self, handle: &Handle<A>, is_new: impl Fn() -> bool) {
        step_until(&mut self.app, |app| {
            let heard = app.world_mut().resource_mut::<Heard>();
            heard.reloads.pop_front().is_some_and(|event| event.is(handle) && event.path() == handle.path() && is_new())
        });
        let_watcher_rest();
    }

    #[track_caller]
    fn comes_to_say(&mut self, handle: &Handle<Sketch>, expected: &str) {
        self.reloads(handle, || words(handle) == expected);
    }

    #[track_caller]
    fn complains(&mut self, phrases: &[&str]) {
        step_until(&mut self.app, |app| {
            let error = app.world_mut().resource_mut::<Heard>().errors.pop_front();
            error.is_some_and(|error| phrases.iter().all(|phrase| error.to_string().contains(phrase)))
        });
        let_watcher_rest();
    }

    fn open(&self, path: &str) -> Handle<Sketch> {
        let handle = self.load(path);
        let_watcher_rest();
        handle
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.folder.path().join(from), self.folder.path().join(to)).unwrap();
    }
}

#[test]
fn each_way_of_saving_is_seen_and_old_values_are_freed() {
    let mut project = Project::watched(&[("map", "say 0"), ("other", "say still")]);
    let (map, other) = (project.open("map"), project.open("other"));
    let path = project.folder.path().join("map");
    let first = Arc::downgrade(&map.get().unwrap());

    project.write("map", "say 1");
    project.comes_to_say(&map, "1");
    assert_eq!(first.strong_count(), 0);

    project.write("map.tmp", "say 2");
    project.rename("map.tmp", "map");
    project.comes_to_say(&map, "2");

    project.rename("map", "map~");
    project.write("map", "say 3");
    project.comes_to_say(&map, "3");

    fs::remove_file(&path).unwrap();
    project.write("map", "say 4");
    project.comes_to_say(&map, "4");

    project.rename("map~", "map");
    project.comes_to_say(&map, "2");
    assert_eq!(other.version(), 1);
}

#[test]
fn a_broken_file_keeps_the_old_value_and_says_why() {
    let mut project = Project::watched(&[("map", "say old\ngrey 1")]);
    let map = project.open("map");
    let grey = map.get().unwrap().images[0].clone();
    for (text, why) in
        [("", "it is empty"), ("grey 2\nsa", "no argument"), ("jump high", "panicked"), ("quote b", "needs b")]
    {
        project.write("map", text);
        project.complains(&["cannot load map", why, "The old version is kept"]);
        assert_eq!((words(&map).as_str(), map.version(), map.error()), ("old", 1, None));
        assert_eq!(*grey.get().unwrap(), dot(1));
    }
    project.write("b", "new");
    project.comes_to_say(&map, "new");
}

#[test]
fn a_file_may_appear_later_in_a_folder_that_does_too() {
    let mut project = Project::watched(&[]);
    let map = project.open("levels/one/map");
    project.complains(&["levels/one/map"]);
    project.write("levels/one/map", "oops");
    project.complains(&["no argument"]);
    assert!(map.error().unwrap().to_string().contains("no argument"));
    project.write("levels/one/map", "say here");
    project.comes_to_say(&map, "here");
    assert_eq!((map.error(), map.version()), (None, 1));
}

#[test]
fn any_file_that_was_read_reloads_the_whole_and_a_shared_asset_only_itself() {
    let files =
        [("a/map", "include ../b/set\nshow flag"), ("b/set", "quote word"), ("b/word", "1"), ("a/flag", FLAG_SVG)];
    let mut project = Project::watched(&files);
    let map = project.open("a/map");
    let flag = map.get().unwrap().images[0].clone();

    project.write("a/flag", FLAG_SVG.replace(r#"width="4""#, r#"width="6""#));
    project.reloads(&flag, || flag.get().unwrap().size() == [6, 2]);
    assert_eq!((map.version(), assets(&project.app).get(&flag).size()), (1, [6, 2]));

    project.write("b/word", "2");
    project.comes_to_say(&map, "2");
    project.write("c/word", "3");
    project.write("b/set", "quote ../c/word");
    project.comes_to_say(&map, "3");
    project.write("c/word", "4");
    project.comes_to_say(&map, "4");
}

#[test]
fn a_part_keeps_its_handle_and_changes_in_the_same_frame_as_the_whole() {
    let mut project = Project::watched(&[("map", "say 1\ngrey 1")]);
    let map = project.open("map");
    let grey = map.get().unwrap().images[0].clone();
    project.write("map", "say 2\ngrey 2");
    step_until(&mut project.app, |_| {
        assert_eq!(*grey.get().unwrap(), dot(words(&map).parse().unwrap()));
        map.version() > 1
    });
    assert_eq!((words(&map).as_str(), &map.get().unwrap().images[0]), ("2", &grey));
}

#[test]
fn a_folder_may_be_swapped_or_made_anew() {
    let mut project = Project::watched(&[("art/a/map", "say 1"), ("next/a/map", "say 2")]);
    let map = project.open("art/a/map");
    project.rename("art", "last");
    project.rename("next", "art");
    project.comes_to_say(&map, "2");
    project.write("art/a/map", "say 3");
    project.comes_to_say(&map, "3");

    fs::remove_dir_all(project.folder.path().join("art")).unwrap();
    project.write("art/a/map", "say 4");
    project.comes_to_say(&map, "4");
    project.write("art/a/map", "say 5");
    project.comes_to_say(&map, "5");
}

#[cfg(unix)]
#[test]
fn links_to_folders_and_files_are_followed_and_may_be_turned() {
    use std::os::unix::fs::symlink;

    let mut project = Project::watched(&[]);
    let far = Project::new(&[("one/map", "say 1"), ("two/keep", "-"), ("three/real", "say 3")]);
    let (near_path, far_path) = (project.folder.path().to_owned(), far.folder.path());
    symlink(far_path.join("one"), near_path.join("levels")).unwrap();
    symlink("../three/real", far_path.join("two/map")).unwrap();
    symlink("loop", near_path.join("loop")).unwrap();
    let (map, _endless) = (project.open("levels/map"), project.open("loop/map"));

    far.write("one/map", "say 2");
    project.comes_to_say(&map, "2");
    symlink(far_path.join("two"), near_path.join("turned")).unwrap();
    project.rename("turned", "levels");
    project.comes_to_say(&map, "3");
    far.write("three/real", "say 4");
    project.comes_to_say(&map, "4");
}

#[test]
fn what_was_saved_before_the_plugin_was_added_is_caught_up_with() {
    let mut project = Project::new(&[("map", "say old")]);
    let map = project.open("map");
    project.write("map", "say newer");
    project.app.add_plugin(ReloadPlugin);
    step_until(&mut project.app, |_| words(&map) == "newer");
}

/// Needs a graphics adapter.
#[cfg(feature = "text")]
#[test]
fn a_text_is_drawn_in_its_new_font() {
    let picture_with = |project: &mut Project, font: &[u8]| {
        project.write("font", font);
        let font = assets(&project.app).load_font("font");
        project.app.add_plugin(RenderPlugin::offscreen([64, 32]).unwrap());
        project.app.add_layer(Texts::new().views(Views::Screen));
        project.app.world_mut().spawn((Text::new("一二三").font(font.clone()), Transform::from_xy(4.0, 4.0)));
        project.app.step(Duration::ZERO);
        (font, project.app.world().resource::<Renderer>().capture().unwrap())
    };
    let cjk = include_bytes!("../render/fonts/NotoSansCJK-subset.otf");
    let (_, expected) = picture_with(&mut Project::new(&[]), cjk);

    let mut project = Project::watched(&[]);
    let (font, before) = picture_with(&mut project, include_bytes!("../render/fonts/emoji-colr0.ttf"));
    project.write("font", cjk);
    project.reloads(&font, || true);
    assert!(before != expected && project.app.world().resource::<Renderer>().capture().unwrap() == expected);
}
