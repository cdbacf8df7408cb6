//! Run conditions.

use std::time::Duration;

use stoa::prelude::*;

use crate::support::{Log, TICK, app, log_of, log_of_ticks, say, take_log};

#[derive(Resource, PartialEq)]
struct Level(u32);

#[derive(Event)]
struct Knock;

/// A condition that logs `?` whenever it is asked.
fn answer<const HOLDS: bool>(mut log: ResMut<Log>) -> bool {
    log.0.push('?');
    HOLDS
}

#[test]
fn a_condition_gates_only_its_own_systems() {
    assert_eq!(log_of(|| (say::<'a'>.run_if(|| false), say::<'b'>.run_if(|| true), say::<'c'>).chain()), "bc");
    assert_eq!(log_of(|| (say::<'a'>.run_unless(|| false), say::<'b'>.run_unless(|| true))), "a");
}

#[test]
fn a_group_asks_once_just_before_its_first_system() {
    assert_eq!(log_of(|| (say::<'a'>, (say::<'b'>, say::<'c'>).run_if(answer::<true>))), "a?bc");
    assert_eq!(log_of(|| ((say::<'a'>, say::<'b'>).run_if(answer::<false>), say::<'c'>)), "?c");
    assert_eq!(log_of(|| (say::<'a'>.run_if(answer::<true>).after(say::<'b'>), say::<'b'>)), "b?a");
}

#[test]
fn a_groups_answer_outlasts_a_flush_and_its_own_members() {
    let nothing_said = |log: Res<Log>| log.0.is_empty();
    assert_eq!(log_of(|| (say::<'a'>, |_: Commands| (), say::<'b'>).chain().run_if(nothing_said)), "ab");
}

#[test]
fn every_condition_is_asked_and_all_must_hold() {
    assert_eq!(log_of(|| say::<'a'>.run_if(answer::<false>).run_if(answer::<true>)), "??");
    assert_eq!(log_of(|| (say::<'a'>.run_if(answer::<true>), say::<'b'>).run_if(answer::<false>)), "??");
    assert_eq!(log_of(|| (say::<'a'>.run_if(answer::<false>), say::<'b'>).run_if(answer::<true>)), "??b");
}

#[test]
fn conditions_and_what_they_gate_may_be_exclusive() {
    let shout = |world: &mut World| world.resource_mut::<Log>().0.push('!');
    let is_empty = |world: &mut World| world.is_empty();
    assert_eq!(log_of(|| (say::<'a'>.run_if(is_empty), shout.run_unless(is_empty), shout.run_if(|| true))), "a!");
}

#[test]
fn every_keeps_to_its_period_without_drift() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, say::<'a'>.run_if(every(TICK * 5 / 2)));
    assert_eq!(log_of_ticks(&mut app, 10), "  a  a   a  a");
    assert_eq!(log_of_ticks(&mut app, 1000).matches('a').count(), 400);
}

#[test]
fn every_holds_once_for_a_step_of_several_periods() {
    let mut app = app(1);
    app.add_systems(Update, (say::<'a'>.run_if(every(TICK)), say::<'0'>.run_if(every(Duration::ZERO))));
    app.step(TICK * 10);
    app.step(TICK / 2);
    assert_eq!(take_log(&mut app), "a00");
}

#[test]
fn on_event_holds_once_and_leaves_the_events_to_the_system() {
    let count = |mut knocks: EventReader<Knock>, mut log: ResMut<Log>| log.0 += &knocks.read().len().to_string();
    let mut app = app(4);
    app.add_systems(FixedUpdate, count.run_if(on_event::<Knock>));
    assert_eq!(log_of_ticks(&mut app, 1), "");
    (0..2).for_each(|_| app.world_mut().send_event(Knock));
    assert_eq!(log_of_ticks(&mut app, 3), "2  ");
}

#[test]
fn resource_conditions_follow_the_resource() {
    let exists = say::<'e'>.run_if(resource_exists::<Level>);
    let changed = say::<'c'>.run_if(resource_changed::<Level>);
    let mut app = app(4);
    app.add_systems(FixedUpdate, (exists, changed, say::<'2'>.run_if(resource_equals(Level(2)))));

    assert_eq!(log_of_ticks(&mut app, 1), "");
    assert_eq!(log_of_ticks(app.insert_resource(Level(1)), 2), "ec e");
    app.world_mut().resource_mut::<Level>().0 = 2;
    assert_eq!(log_of_ticks(&mut app, 2), "ec2 e2");
    app.world_mut().remove_resource::<Level>();
    assert_eq!(log_of_ticks(&mut app, 1), "");
}
