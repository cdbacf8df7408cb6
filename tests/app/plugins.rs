use stoa::prelude::*;

use crate::support::{app, say, time};

struct Greeting(&'static str);

impl Plugin for Greeting {
    fn build(&self, app: &mut App) {
        app.add_systems(FixedUpdate, say(self.0));
    }
}

fn hen(app: &mut App) {
    app.add_systems(FixedUpdate, say("hen")).add_plugin(egg);
}

fn egg(app: &mut App) {
    app.add_systems(FixedUpdate, say("egg")).add_plugin(hen);
}

#[test]
fn the_first_plugin_of_a_type_is_the_only_one_built() {
    let (mut app, diary) = app();
    app.add_plugin(Greeting("hello")).add_plugin(Greeting("again")).tick();
    assert_eq!(diary.take(), "hello");
}

#[test]
fn plugins_that_add_each_other_are_built_once() {
    let (mut app, diary) = app();
    app.add_plugin(hen).add_plugin(egg).add_plugin(hen).tick();
    assert_eq!(diary.take(), "hen egg");
}

#[test]
fn different_functions_of_one_type_are_all_built() {
    let (mut app, diary) = app();
    let pointers: [fn(&mut App); 2] = [|app| Greeting("a").build(app), |app| Greeting("b").build(app)];
    for (pointer, word) in pointers.into_iter().zip(["c", "d"]) {
        app.add_plugin(pointer).add_plugin(|app: &mut App| Greeting(word).build(app));
    }
    app.tick();
    assert_eq!(diary.take(), "a c b d");
}

#[test]
fn the_last_headless_plugin_sets_the_frames() {
    let (mut app, _) = app();
    app.add_plugin(HeadlessPlugin::frames(2)).add_plugin(HeadlessPlugin::frames(3)).run().unwrap();
    assert_eq!(time(&mut app).real().steps(), 3);
}

#[test]
#[cfg(feature = "window")]
fn a_window_plugin_sets_only_what_it_is_given() {
    let (mut app, _) = app();
    app.configure(|settings| settings.size = [3, 4]).add_plugin(WindowPlugin::new("Game"));
    let settings = app.add_plugin(WindowPlugin::default()).world().resource::<stoa::Settings>();
    assert_eq!((settings.title.as_str(), settings.size), ("Game", [3, 4]));
}
