use std::sync::{Arc, Mutex};

use stoa::prelude::*;
use stoa::{Add, Despawn, Hook, Remove};

use crate::support::{Ledger, Marker, Number, assert_panics, on_a_small_stack, panic_of};
use crate::{Log, Ping, Poke, heard, says, world};

#[derive(Event)]
struct Pong;

fn serve(_: On<Ping>, mut commands: Commands) {
    commands.trigger(Pong);
}

fn answer(_: On<Pong>, mut commands: Commands) {
    commands.trigger(Ping);
}

#[test]
fn a_panic_names_the_observer_and_waits_for_the_operation() {
    fn fragile(_: On<Remove<Number>>, mut commands: Commands) {
        commands.spawn(Marker);
        panic!("snap");
    }

    let mut world = world();
    world.add_observer(fragile);
    world.add_observer(says::<Remove<Number>>("next"));
    for markers in 1..3 {
        let entity = world.spawn(Number(1));
        assert_panics("fragile`: snap", || world.despawn(entity));
        assert_eq!((heard(&mut world), world.contains(entity), world.len()), ("next".into(), false, markers));
        world.check_invariants();
    }
}

#[test]
fn a_panic_in_the_destructor_of_an_observer_waits_too() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("bang");
        }
    }

    let (mut world, ledger) = (world(), Ledger::default());
    let (entity, bomb, receipt) = (world.spawn(()), Bomb, ledger.issue());
    world.observe(entity, move |_: On<Poke>| _ = &bomb).unwrap();
    world.observe(entity, move |_: On<Poke>| _ = &receipt).unwrap();
    assert_panics("bang", || world.despawn(entity));
    assert!(world.is_empty() && ledger.alive() == 0);
}

#[test]
fn an_error_goes_to_the_app_or_else_is_a_panic() {
    fn refuse(_: On<Ping>) -> Result<(), &'static str> {
        Err("no")
    }

    let mut world = world();
    world.add_observer(refuse);
    assert_panics("refuse` failed: no", || world.trigger(Ping));

    let mut app = App::from(world);
    app.on_error(|world, error| world.resource_mut::<Log>().0.push(error.error.to_string()));
    app.add_systems(FixedUpdate, |mut commands: Commands| commands.trigger(Ping)).tick();
    assert_eq!(heard(app.world_mut()), "no");
}

#[test]
fn a_runaway_chain_is_stopped_and_named() {
    on_a_small_stack(|| {
        let mut world = world();
        let start = world.spawn(());
        world.add_observer(|_: On<Poke>, mut commands: Commands| commands.trigger(Ping));
        world.add_observer(serve);
        let answer = world.add_observer(answer);
        let message = panic_of(|| world.trigger(Poke(start))).unwrap();
        assert!(message.ends_with("commands: `answer` on `Pong` -> `serve` on `Ping`"), "{message}");

        world.remove_observer(answer);
        world.add_observer(says::<Pong>("pong"));
        world.trigger(Ping);
        assert_eq!(heard(&mut world), "pong");
    });
}

#[test]
fn a_runaway_chain_through_a_hook_is_an_error_of_the_app() {
    #[derive(Component)]
    #[component(on_add = |mut hook: Hook| hook.commands().trigger(Ping))]
    struct Echo;

    let mut app = App::from(world());
    app.on_error(|world, error| world.resource_mut::<Log>().0.push(error.to_string()));
    app.add_observer(|_: On<Ping>, mut commands: Commands| _ = commands.spawn(Echo));
    app.add_systems(FixedUpdate, |mut commands: Commands| commands.trigger(Ping)).tick();
    assert_eq!(heard(app.world_mut()).matches("a runaway chain of observers").count(), 1);
    app.world_mut().check_invariants();
}

#[test]
fn a_chain_that_fans_out_is_stopped_before_it_fills_the_memory() {
    fn breed(_: On<Ping>, mut commands: Commands) {
        (0..30).for_each(|_| commands.trigger(Ping));
    }

    let mut world = world();
    world.add_observer(breed);
    assert_panics("`breed` on `Ping`", || world.trigger(Ping));
}

#[test]
fn a_long_chain_that_ends_is_no_runaway() {
    on_a_small_stack(|| {
        let mut world = world();
        let root = world.spawn(Number(0));
        (1..15_000).fold(root, |parent, number| world.spawn((Number(number), ChildOf(parent))));
        world.add_observer(|_: On<Despawn<Number>>, mut commands: Commands| _ = commands.spawn(Marker));
        world.despawn(root).unwrap();
        assert_eq!(world.query::<&Marker>().count(), 15_000);
    });
}

#[test]
fn observers_stay_with_their_world_when_a_command_swaps_it() {
    let other = Arc::new(Mutex::new(world()));
    other.lock().unwrap().add_observer(says::<Ping>("second"));
    let (mut world, shelf) = (world(), other.clone());
    world.add_observer(says::<Ping>("first"));
    world.add_observer(move |_: On<Add<Number>>, mut commands: Commands| {
        let shelf = shelf.clone();
        commands.queue(move |world| std::mem::swap(world, &mut shelf.lock().unwrap()));
        commands.spawn(Marker);
        commands.trigger(Ping);
    });
    world.spawn(Number(1));
    assert!(world.is_empty());

    let mut first = std::mem::take(&mut *other.lock().unwrap());
    for (world, expected) in [(&mut world, "second"), (&mut first, "first")] {
        world.trigger(Ping);
        assert_eq!(heard(world), expected);
        world.check_invariants();
    }
}
