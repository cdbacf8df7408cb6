//! Traced ticks, given input and jumps.

use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{InputEvent, LoopOrder, Restored, TickInput, TickStep, short_name};

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Age(u32);

#[derive(Component, Clone, Copy)]
#[component(sparse)]
struct Marked(u32);

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Era {
    Old,
    New,
}

fn age(age: &mut Age) {
    age.0 += 1;
}

fn breed(mut ages: Query<(Entity, &Age)>, mut commands: Commands) {
    ages.par_for_each_with(&mut commands, |commands, (entity, age)| match age.0 % 11 {
        0 => commands.spawn(Age(age.0 / 2)),
        3 => commands.insert(entity, Marked(age.0)),
        7 => commands.despawn(entity),
        _ => {}
    });
}

fn favour(mut marked: Query<(&mut Age, &Marked)>) {
    marked.par_for_each(|(mut age, mark)| age.0 += mark.0 % 3);
}

fn reform(mut next: ResMut<NextState<Era>>) {
    next.set(Era::New);
}

fn world_of(count: u32) -> App {
    let mut app = App::new();
    app.world_mut().spawn_batch((0..count).map(Age));
    app.insert_state(Era::Old).add_systems(OnEnter(Era::New), age);
    app.add_systems(FixedUpdate, (age, breed, favour, age.run_if(in_state(Era::New)), reform));
    app
}

#[test]
fn a_traced_tick_ends_as_any_other_in_every_order() {
    for count in [0, 1, 7, 100, 5000] {
        let mut plain = world_of(count);
        (0..12).for_each(|_| plain.tick());
        for order in [LoopOrder::Parallel, LoopOrder::Forward, LoopOrder::Backward] {
            let mut traced = world_of(count);
            (0..12).for_each(|_| traced.trace_tick(order, |_, _| Continue(())));
            traced.world_mut().check_invariants();
            assert_eq!(traced.world().checksum(), plain.world().checksum(), "{count} entities, {order:?}");
        }
    }
}

#[test]
fn the_steps_are_the_systems_that_ran_their_flush_and_the_transitions() {
    let mut steps = Vec::new();
    world_of(7).trace_tick(LoopOrder::Forward, |_, step| {
        steps.push(match step {
            TickStep::System { name, commands: 0, .. } => short_name(name),
            TickStep::System { name, commands, targets, despawns, .. } => {
                format!("{} {commands} {targets:?} {despawns:?}", short_name(name))
            }
            TickStep::Transition { to, has_left, .. } => format!("{to} {has_left}"),
            other => format!("{other:?}"),
        });
        Continue(())
    });
    let systems = ["Begin", "age", "breed 2 [2v1] [6v1]", "favour", "reform", "Flush"];
    assert_eq!(steps, [&systems[..], &["Era::New false", "Era::New true", "age", "End"]].concat());
}

#[test]
fn a_backward_loop_is_cut_however_few_its_rows_and_only_while_traced() {
    #[derive(Resource, Default)]
    struct Visited(Mutex<Vec<u32>>);

    let mut app = App::new();
    app.world_mut().spawn_batch((0..4).map(Age));
    app.init_resource::<Visited>()
        .add_systems(FixedUpdate, |age: &Age, seen: Res<Visited>| seen.0.lock().unwrap().push(age.0));
    app.trace_tick(LoopOrder::Backward, |_, _| Continue(()));
    app.tick();
    assert_eq!(*app.world().resource::<Visited>().0.lock().unwrap(), [3, 2, 1, 0, 0, 1, 2, 3]);
}

#[test]
fn a_tick_that_is_stopped_or_whose_visitor_panics_at_any_step_is_undone_by_a_restore() {
    let mut app = world_of(300);
    let start = app.snapshot().unwrap();
    app.tick();
    let expected = app.world().checksum();
    for (last, panics) in (1..=10).flat_map(|last| [(last, false), (last, true)]) {
        app.restore(&start).unwrap();
        let (mut steps, mut seen) = (0, 0);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            app.trace_tick(LoopOrder::Parallel, |world, _| {
                (steps, seen) = (steps + 1, world.checksum());
                assert!(!(panics && steps == last));
                if steps == last { Break(()) } else { Continue(()) }
            });
        }));
        assert_eq!((steps, outcome.is_err()), (last, panics));
        app.step(Duration::ZERO);
        app.world_mut().check_invariants();
        // The seventh step is the transition.
        assert!(panics || app.world().checksum() == if last < 7 { seen } else { expected }, "stopped at step {last}");

        app.restore(&start).unwrap();
        app.tick();
        assert_eq!(app.world().checksum(), expected);
    }
}

#[test]
fn given_input_reaches_the_tick_and_leaves_a_waiting_press_alone() {
    #[derive(Action, Clone, Copy)]
    enum Play {
        Jump,
    }

    #[derive(Resource, Default)]
    struct Seen(Vec<(bool, bool, Option<Vec2>)>);

    fn look(actions: Res<Actions<Play>>, keys: Res<Keyboard>, mouse: Res<Mouse>, mut seen: ResMut<Seen>) {
        seen.0.push((actions.just_pressed(Play::Jump), keys.just_pressed(KeyCode::KeyQ), mouse.position()));
    }

    let (mut app, mut input) = (App::new(), TickInput::default());
    app.bind(Play::Jump, KeyCode::Space).init_resource::<Seen>().add_systems(FixedUpdate, look);
    app.send_input(InputEvent::KeyPressed(KeyCode::Space)).send_input(InputEvent::MouseMoved(Some(Vec2::X))).tick();
    input.update(app.world_mut());
    app.send_input(InputEvent::KeyPressed(KeyCode::KeyQ)).send_input(InputEvent::MouseMoved(Some(Vec2::Y)));
    app.with_input(&input, |app| (0..2).for_each(|_| app.tick()));
    app.tick();
    let first = (true, false, Some(Vec2::X));
    assert_eq!(app.world().resource::<Seen>().0, [first, first, first, (false, true, Some(Vec2::Y))]);

    let (alone, copy) = (input.memory_bytes(), input.clone());
    assert!(copy.memory_bytes() < alone * 2 / 3);
}

#[test]
fn a_jump_hides_events_from_frames_and_not_from_ticks() {
    #[derive(Event, Clone)]
    struct Bang;

    #[derive(Resource, Default)]
    struct Heard([usize; 3]);

    let mut app = App::new();
    app.init_resource::<Heard>();
    app.add_systems(FixedUpdate, |mut bangs: EventReader<Bang>, mut heard: ResMut<Heard>| {
        heard.0[0] += bangs.read().len()
    });
    app.add_systems(FixedUpdate, |mut bangs: EventWriter<Bang>| bangs.send(Bang));
    app.add_systems(Update, |mut bangs: EventReader<Bang>, mut heard: ResMut<Heard>| heard.0[1] += bangs.read().len());
    app.add_systems(Update, |mut cuts: EventReader<Restored>, mut heard: ResMut<Heard>| {
        heard.0[2] += cuts.read().len()
    });
    app.jump(|app| (0..5).for_each(|_| app.tick()));
    app.step(Duration::from_millis(17));
    assert_eq!(app.world().resource::<Heard>().0, [5, 1, 1]);
}
