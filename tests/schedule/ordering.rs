//! The serial order, and stages.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use stoa::Draw;
use stoa::prelude::*;

use crate::support::{Late, TICK, app, assert_panics, log_of, log_of_ticks, say, take_log};

#[test]
fn systems_run_in_the_order_they_were_added() {
    assert_eq!(log_of(|| (say::<'c'>, (say::<'a'>, say::<'c'>), say::<'b'>)), "cacb");
}

#[test]
fn the_earliest_system_whose_constraints_are_met_goes_next() {
    assert_eq!(log_of(|| (say::<'a'>.after(say::<'c'>), say::<'b'>, say::<'c'>, say::<'d'>)), "bcad");
    assert_eq!(log_of(|| (say::<'a'>, say::<'b'>, say::<'c'>.before(say::<'a'>), say::<'d'>)), "bcad");
}

#[test]
fn a_chain_holds_back_all_that_follow_a_delayed_member() {
    assert_eq!(log_of(|| ((say::<'a'>.after(say::<'c'>), say::<'b'>), say::<'c'>)), "bca");
    assert_eq!(log_of(|| ((say::<'a'>.after(say::<'c'>), say::<'b'>).chain(), say::<'c'>)), "cab");
    assert_eq!(log_of(|| ((say::<'a'>.after(say::<'c'>), (), say::<'b'>).chain(), say::<'c'>)), "cab");
}

#[test]
fn a_chain_orders_its_groups_but_not_their_members() {
    let systems = || (((say::<'a'>.after(say::<'d'>), say::<'b'>), say::<'c'>).chain(), say::<'d'>);
    assert_eq!(log_of(systems), "bdac");
}

#[test]
fn ordering_applies_to_every_member_and_every_use() {
    let systems = || ((say::<'a'>, say::<'b'>).after((say::<'c'>, say::<'d'>)), say::<'c'>, say::<'d'>, say::<'c'>);
    assert_eq!(log_of(systems), "cdcab");
}

#[test]
fn ordering_against_an_absent_system_is_ignored() {
    assert_eq!(log_of(|| (say::<'a'>.after(say::<'z'>), say::<'b'>.before(say::<'z'>))), "ab");
}

#[test]
fn ordering_holds_on_the_pool_between_systems_that_share_nothing() {
    static DONE: AtomicBool = AtomicBool::new(false);
    fn slow() {
        std::thread::sleep(Duration::from_millis(20));
        DONE.store(true, SeqCst);
    }
    let follower = || assert!(DONE.load(SeqCst));
    app(4).add_systems(FixedUpdate, (follower.after(slow), slow, || ())).tick();
}

#[test]
fn a_cycle_is_refused_by_the_names_in_it() {
    let cycle = (say::<'a'>.after(say::<'c'>), say::<'b'>, say::<'c'>).chain();
    let mut app = app(1);
    app.add_systems(Update, (say::<'z'>.after(say::<'a'>), cycle));
    let [a, b, c] = ['a', 'b', 'c'].map(|letter| format!("`schedule::support::say<{letter:?}>`"));
    assert_panics(|| app.step(TICK), &[&format!("cycle: {a} -> {b} -> {c} -> {a};"), "remove a `before`"]);
}

#[test]
fn a_system_cannot_follow_itself() {
    assert_panics(|| log_of(|| say::<'a'>.after(say::<'a'>)), &["cycle", "say<'a'>"]);
}

#[test]
fn stages_run_in_their_own_order() {
    #[derive(Stage)]
    enum Own {
        Input,
        Camera,
        Overlay,
    }
    let mut app = app(4);
    app.add_stage_before(FixedUpdate, Own::Input).add_frame_stage(Own::Camera).add_frame_stage(Own::Overlay);
    app.add_systems(Draw, say::<'D'>).add_systems(Own::Overlay, say::<'O'>).add_systems(Own::Camera, say::<'C'>);
    app.add_systems(Update, say::<'U'>).add_systems(Late, say::<'l'>).add_systems(FixedUpdate, say::<'f'>);
    app.add_systems(Own::Input, say::<'i'>).add_systems(Startup, say::<'S'>);

    app.step(2 * TICK);
    assert_eq!(take_log(&mut app), "SifliflUCOD");
    app.step(Duration::ZERO);
    assert_eq!(take_log(&mut app), "UCOD");
    assert_eq!(log_of_ticks(&mut app, 1), "ifl");
}

#[test]
fn ordering_against_the_stages_is_refused() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, say::<'a'>).add_systems(Late, say::<'b'>.before(say::<'a'>));
    assert_panics(|| app.tick(), &["say<'a'>", "say<'b'>", "`Late` comes after `FixedUpdate`", "move one"]);
}

#[test]
fn a_system_in_several_stages_is_meant_in_the_nearest() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, (say::<'b'>.after(say::<'a'>), say::<'a'>)).add_systems(Late, say::<'a'>);
    assert_eq!(log_of_ticks(&mut app, 1), "aba");
}

#[test]
fn a_stage_must_be_added_exactly_once() {
    assert_panics(|| _ = App::new().add_systems(Late, || ()), &["`Late` is unknown", "add_fixed_stage"]);
    assert_panics(|| _ = app(1).add_frame_stage(Late), &["`Late` has been added already"]);
}

#[test]
fn systems_can_be_added_between_ticks() {
    let mut app = app(4);
    app.add_systems(Startup, say::<'S'>).add_systems(FixedUpdate, say::<'a'>);
    assert_eq!(log_of_ticks(&mut app, 2), "Sa a");
    app.add_systems(Startup, say::<'T'>).add_systems(FixedUpdate, say::<'b'>.before(say::<'a'>));
    assert_eq!(log_of_ticks(&mut app, 2), "Tba ba");
}
