//! Systems run stage by stage, in the order that they were added, unless they ask for another.

use std::time::Duration;

use stoa::prelude::*;

#[derive(Resource, Default)]
struct Diary(Vec<&'static str>);

fn wake(mut diary: ResMut<Diary>) {
    diary.0.push("wake");
}

fn cook(mut diary: ResMut<Diary>) {
    diary.0.push("cook");
}

fn eat(mut diary: ResMut<Diary>) {
    diary.0.push("eat");
}

fn wash_up(mut diary: ResMut<Diary>) {
    diary.0.push("wash up");
}

fn sleep(mut diary: ResMut<Diary>) {
    diary.0.push("sleep");
}

/// A run condition is a system that returns a `bool`.
fn has_eaten_twice(diary: Res<Diary>) -> bool {
    diary.0.iter().filter(|&&entry| entry == "eat").count() == 2
}

pub fn main() {
    let mut app = App::new();
    app.init_resource::<Diary>()
        .add_systems(Startup, wake)
        .add_systems(FixedUpdate, wash_up.after(eat).run_if(has_eaten_twice))
        .add_systems(FixedUpdate, (cook, eat).chain())
        .add_systems(Update, sleep);

    // At 60 ticks a second, this frame holds two ticks. `Update` runs once, after them.
    app.step(Duration::from_millis(34));

    let diary = &app.world().resource::<Diary>().0;
    println!("{}", diary.join(", "));
    assert_eq!(diary, &["wake", "cook", "eat", "cook", "eat", "wash up", "sleep"]);
}
