//! A mistake in a system's parameters is printed once, with the system's name.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::Once;

use stoa::prelude::*;

#[derive(Component)]
struct Player;

#[derive(Resource)]
struct Score;

thread_local! {
    static PRINTED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

#[track_caller]
fn assert_printed_once<M>(system: impl IntoSystems<M>, phrase: &str) {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        let print = take_hook();
        set_hook(Box::new(move |panic| {
            PRINTED.with_borrow_mut(|printed| printed.push(panic.to_string()));
            print(panic);
        }));
    });
    let mut app = App::new();
    app.threads(1).add_systems(FixedUpdate, system);
    assert!(catch_unwind(AssertUnwindSafe(|| app.tick())).is_err());
    let printed = PRINTED.take();
    assert!(matches!(&printed[..], [only] if only.contains("in system") && only.contains(phrase)), "{printed:#?}");
}

#[test]
fn each_mistake_is_printed_once() {
    assert_printed_once(|_: Query<&mut Player>, _: Query<&Player>| {}, "conflict");
    assert_printed_once(|_: Query<(&mut Player, &Player)>| {}, "twice");
    assert_printed_once(|_: Single<&Player>| {}, "matches none");
    assert_printed_once(|_: Res<Score>| {}, "does not exist");
}
