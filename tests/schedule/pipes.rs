//! Piping the output of one system into the next.

use std::num::ParseIntError;

use stoa::Profiler;
use stoa::prelude::*;

use crate::support::{Log, TICK, app, assert_panics, dawdle, log_of, log_of_ticks, say};

fn count(mut runs: Local<u32>) -> u32 {
    *runs += 1;
    *runs
}

fn double(In(number): In<u32>) -> u32 {
    2 * number
}

fn show(In(number): In<u32>, mut log: ResMut<Log>) {
    log.0 += &number.to_string();
}

#[test]
fn each_output_is_the_next_input_on_any_thread() {
    let slowly = |In(number): In<u32>| {
        dawdle();
        number
    };
    for threads in [1, 4] {
        let mut app = app(threads);
        app.add_systems(FixedUpdate, (count.pipe(slowly).pipe(double).pipe(show), count.pipe(slowly).pipe(show)));
        assert_eq!(log_of_ticks(&mut app, 3), "21 42 63");
    }
}

#[test]
fn any_part_may_be_exclusive_and_the_first_may_be_a_row_system() {
    let populate = |world: &mut World| world.spawn(Name::new("one"));
    let show_len = |In(entity): In<Entity>, world: &mut World| world.len() as u32 + u32::from(world.contains(entity));
    assert_eq!(log_of(|| populate.pipe(show_len).pipe(show)), "2");
    assert_eq!(log_of(|| (|_: &Name| ()).pipe(|In(())| 7).pipe(show)), "7");
}

#[test]
fn a_pipe_is_gated_and_ordered_as_one_and_is_known_by_its_first_system() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, count.pipe(show).run_if(every(TICK * 2)));
    assert_eq!(log_of_ticks(&mut app, 4), " 1  2");

    let then = |In(()), log: ResMut<Log>| say::<'b'>(log);
    assert_eq!(log_of(|| (say::<'x'>.after(say::<'a'>), say::<'a'>.pipe(then), say::<'y'>.before(say::<'a'>))), "yabx");
}

#[test]
fn commands_are_flushed_after_a_pipe_and_not_within_it() {
    let spawn = |mut commands: Commands| commands.spawn(());
    let is_there = |In(entity), all: Query<()>| u32::from(all.contains(entity));
    let population = |all: Query<()>| all.count() as u32;
    assert_eq!(log_of(|| (spawn.pipe(is_there).pipe(show), population.pipe(show)).chain()), "01");
}

#[test]
fn a_pipe_may_be_a_condition_or_an_operand() {
    let is_even = || count.pipe(|In(number): In<u32>| number % 2 == 0);
    let mut app = app(1);
    app.add_systems(FixedUpdate, (say::<'a'>.run_if(is_even()), say::<'b'>.run_if(is_even().and(is_even()))));
    assert_eq!(log_of_ticks(&mut app, 4), " a  ab");
}

#[test]
fn an_error_is_handled_by_the_next_part_or_else_by_the_app() {
    fn parse() -> Result<u32, ParseIntError> {
        "many".parse()
    }
    fn check(In(parsed): In<Result<u32, ParseIntError>>) -> Result<(), ParseIntError> {
        parsed.map(drop)
    }
    assert_eq!(log_of(|| parse.pipe(|In(parsed): In<Result<_, _>>| parsed.unwrap_or(9)).pipe(show)), "9");
    assert_panics(|| log_of(|| parse.pipe(check)), &["::check` failed", "invalid digit"]);
}

#[test]
fn a_panic_names_its_part_and_stops_the_rest() {
    fn object(mut runs: Local<u32>) -> u32 {
        *runs += 1;
        assert!(*runs != 2, "not twice");
        *runs
    }
    for threads in [1, 4] {
        let mut app = app(threads);
        app.add_systems(FixedUpdate, (dawdle, dawdle, object.pipe(show))).tick();
        assert_panics(|| app.tick(), &["::object`", "not twice"]);
        assert_eq!(log_of_ticks(&mut app, 1), "13");
    }
}

#[test]
fn each_part_is_restored_and_profiled() {
    #[derive(Resource, Clone, Default)]
    struct Total(u32);

    let add = |In(number): In<u32>, mut sum: Local<u32>, mut total: ResMut<Total>| {
        *sum += number;
        total.0 = *sum;
    };
    let mut app = App::new();
    app.init_resource::<Total>().set_profiling(true).add_systems(FixedUpdate, count.pipe(add)).tick();
    let snapshot = app.snapshot().unwrap();
    for _ in 0..2 {
        app.restore(&snapshot).unwrap();
        app.tick();
        assert_eq!(app.world().resource::<Total>().0, 1 + 2);
    }
    assert_eq!(app.world().resource::<Profiler>().systems().len(), 2);
}
