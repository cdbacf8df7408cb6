//! Whoever has a `&mut World` can swap it for another, even in the middle of an operation on it.

use std::mem::{swap, take};
use std::sync::{Arc, Mutex, OnceLock};

use stoa::Hook;
use stoa::prelude::*;

use crate::support::{Number, assert_panics, numbers, sorted};

type Errand = Arc<dyn Fn(&mut Commands) + Send + Sync>;

/// Queues commands as it arrives.
#[derive(Component, Clone)]
#[component(on_add = run_errand)]
struct Trigger(Errand);

fn run_errand(mut hook: Hook) {
    hook.world().get::<Trigger>(hook.entity()).unwrap().0.clone()(&mut hook.commands());
}

fn trigger(errand: impl Fn(&mut Commands) + Send + Sync + 'static) -> Trigger {
    Trigger(Arc::new(errand))
}

/// Where a stolen world is kept.
#[derive(Clone, Default)]
struct Hideout(Arc<Mutex<World>>);

impl Hideout {
    fn thief(&self) -> impl Fn(&mut World) + Clone + Send + Sync + use<> {
        let hideout = self.clone();
        move |world| swap(world, &mut hideout.0.lock().unwrap())
    }

    fn recover(&self) -> World {
        take(&mut self.0.lock().unwrap())
    }
}

/// Has a system steal the app's world in the first tick, just after `before`.
fn steal_in_a_tick<M>(app: &mut App, before: impl IntoSystems<M>) -> World {
    let hideout = Hideout::default();
    let mut first = true;
    app.add_systems(FixedUpdate, (before, hideout.thief()).run_if(move || take(&mut first)));
    assert_panics("`World` was replaced", || app.tick());
    hideout.recover()
}

/// No id may be handed out twice, or two rows would answer to one entity.
#[track_caller]
fn assert_ids_are_fresh(world: &mut World) {
    world.check_invariants();
    world.spawn_batch((1..=3).map(Number));
    world.check_invariants();
    assert_eq!(sorted(numbers(world)), [1, 2, 3]);
}

#[test]
fn a_world_that_a_hooks_command_swaps_out_goes_on_reacting() {
    let (mut world, hideout) = (World::new(), Hideout::default());
    let thief = hideout.thief();
    world.spawn(trigger(move |commands| commands.queue(thief.clone())));
    for mut world in [hideout.recover(), world] {
        let parent = world.spawn(());
        let child = world.spawn(ChildOf(parent));
        world.despawn(parent).unwrap();
        assert!(!world.contains(child));
    }
}

#[test]
fn a_world_that_an_exclusive_system_swaps_out_forgets_that_system() {
    #[derive(Component)]
    #[component(track)]
    struct Watched;

    let mut world = steal_in_a_tick(&mut App::new(), ());
    world.spawn(Watched);
    assert_eq!([(); 2].map(|()| world.query_filtered::<(), Added<Watched>>().count()), [1, 0]);
}

#[test]
fn a_restore_drops_the_spawns_that_missed_their_flush() {
    let mut app = App::new();
    let start = app.snapshot().unwrap();
    *app.world_mut() = steal_in_a_tick(&mut app, |mut commands: Commands| _ = commands.spawn(Number(0)));

    app.restore(&start).unwrap();
    app.add_systems(Update, |_: Commands| ()).step(std::time::Duration::ZERO);
    assert_ids_are_fresh(app.world_mut());
}

#[test]
fn a_restore_drops_the_spawns_that_a_hook_left_behind() {
    let (mut app, hideout) = (App::new(), Hideout::default());
    let (start, thief) = (app.snapshot().unwrap(), hideout.thief());
    app.world_mut().spawn(trigger(move |commands| {
        commands.spawn(trigger(|commands| _ = commands.spawn(Number(0))));
        commands.queue(thief.clone());
    }));
    *app.world_mut() = hideout.recover();

    app.restore(&start).unwrap();
    assert_ids_are_fresh(app.world_mut());
}

/// A command that takes its world home to `app`, and tries to restore it there.
fn refused_restore(app: App, snapshot: Snapshot) -> impl Fn(&mut World) + Clone + Send + Sync {
    let home = Arc::new(Mutex::new((app, snapshot)));
    move |world| {
        let (app, snapshot) = &mut *home.lock().unwrap();
        swap(world, app.world_mut());
        assert_panics("inside a command", || app.restore(snapshot));
        swap(world, app.world_mut());
    }
}

#[test]
fn a_restore_from_inside_a_hooks_command_is_refused() {
    let mut app = App::new();
    let start = app.snapshot().unwrap();
    let mut world = take(app.world_mut());
    let restore = refused_restore(app, start);
    world.spawn(trigger(move |commands| {
        commands.queue(restore.clone());
        commands.spawn(());
    }));
    assert_eq!(world.len(), 2);
    assert_ids_are_fresh(&mut world);
}

#[test]
fn a_restore_from_inside_another_apps_flush_is_refused() {
    let (mut app, hideout) = (App::new(), Hideout::default());
    let (start, errand) = (app.snapshot().unwrap(), Arc::new(OnceLock::<Box<dyn Fn(&mut World) + Send + Sync>>::new()));
    // Weak, because the errand will own the app, and so this system.
    let later = Arc::downgrade(&errand);
    *hideout.0.lock().unwrap() = steal_in_a_tick(&mut app, move |mut commands: Commands| {
        let later = later.upgrade().unwrap();
        commands.queue(move |world| later.get().unwrap()(world));
        commands.spawn(());
    });
    _ = errand.set(Box::new(refused_restore(app, start)));

    let mut other = App::new();
    assert_panics("`World` was replaced", || {
        other.add_systems(FixedUpdate, (|_: Commands| (), hideout.thief())).tick()
    });
    assert_eq!(other.world().len(), 1);
    assert_ids_are_fresh(other.world_mut());
}
