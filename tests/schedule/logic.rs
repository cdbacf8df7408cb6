//! `and`, `or` and `not` of run conditions.

use stoa::prelude::*;

use crate::support::{Log, app, dawdle, log_of, log_of_ticks, say};

/// A condition that logs its name whenever it is asked.
fn ask(name: char, answer: bool) -> impl FnMut(ResMut<Log>) -> bool {
    move |mut log| {
        log.0.push(name);
        answer
    }
}

/// Checks a condition against the same expression in Rust, for every choice of answers.
macro_rules! assert_same {
    (|$a:ident, $b:ident, $c:ident| $condition:expr, $rust:expr) => {
        for answers in 0..8 {
            let answer = |name: char| answers >> (name as u8 - b'a') & 1 == 1;
            let expected = std::cell::RefCell::new(String::new());
            let [$a, $b, $c] = ['a', 'b', 'c'].map(|name| {
                let expected = &expected;
                move || {
                    expected.borrow_mut().push(name);
                    answer(name)
                }
            });
            let holds = $rust;
            let log = log_of(|| {
                let [$a, $b, $c] = ['a', 'b', 'c'].map(|name| ask(name, answer(name)));
                say::<'!'>.run_if($condition)
            });
            assert_eq!(log, expected.take() + if holds { "!" } else { "" });
        }
    };
}

#[test]
fn they_answer_and_short_circuit_as_rust_does() {
    assert_same!(|a, b, c| a.and(b).and(c), a() && b() && c());
    assert_same!(|a, b, c| a.or(b).or(c), a() || b() || c());
    assert_same!(|a, b, c| a.and(b.or(c)), a() && (b() || c()));
    assert_same!(|a, b, c| a.and(b).or(not(c)), a() && b() || !c());
    assert_same!(|a, b, c| not(a.or(not(b.and(c)))), !(a() || !(b() && c())));
}

#[derive(Resource, Clone, PartialEq)]
struct Open(bool);

#[derive(Resource, Clone)]
struct Level(u32);

#[test]
fn the_old_answer_of_a_skipped_operand_counts_for_nothing() {
    for threads in [1, 4] {
        let mut app = app(threads);
        let condition = resource_equals(Open(true)).and(|| true).or(|| false);
        app.add_systems(FixedUpdate, (dawdle, dawdle, say::<'a'>.run_if(condition)));
        let logs = [true, false, true].map(|open| log_of_ticks(app.insert_resource(Open(open)), 1));
        assert_eq!(logs, ["a", "", "a"]);
    }
}

#[test]
fn a_skipped_operand_sees_the_change_later_and_again_after_a_restore() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, say::<'a'>.run_if(resource_equals(Open(true)).and(resource_changed::<Level>)));
    assert_eq!(log_of_ticks(app.insert_resource(Open(true)).insert_resource(Level(0)), 2), "a ");
    app.insert_resource(Open(false)).world_mut().resource_mut::<Level>().0 += 1;
    assert_eq!(log_of_ticks(&mut app, 2), " ");

    let log = app.insert_resource(Open(true)).world_mut().remove_resource::<Log>().unwrap();
    let snapshot = app.snapshot().unwrap();
    assert_eq!(log_of_ticks(app.insert_resource(log), 2), "a ");
    app.world_mut().remove_resource::<Log>();
    app.restore(&snapshot).unwrap();
    assert_eq!(log_of_ticks(app.init_resource::<Log>(), 2), "a ");
}

#[test]
fn operands_may_be_exclusive() {
    let is_empty = |world: &mut World| world.is_empty();
    assert_eq!(log_of(|| say::<'!'>.run_if(ask('a', true).and(is_empty).and(ask('b', true)))), "ab!");
    assert_eq!(log_of(|| say::<'!'>.run_unless(is_empty.or(|_: &mut World| -> bool { panic!("skipped") }))), "");
}
