//! A hook's command can swap the world for another in the middle of a load, when its ids are reserved.

use std::mem::{replace, swap, take};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use stoa::Hook;
use stoa::prelude::*;

/// Queues a command as it leaves.
#[derive(Component)]
#[component(on_remove = spring)]
struct Trap(fn(&mut World));

fn spring(mut hook: Hook) {
    let command = hook.world().get::<Trap>(hook.entity()).unwrap().0;
    hook.commands().queue(command);
}

#[track_caller]
fn assert_load_panics(world: &mut World, trap: Trap, phrase: &str) {
    let mut source = World::new();
    source.spawn(Name::new("saved"));
    world.spawn(trap);
    let panic = catch_unwind(AssertUnwindSafe(|| world.load(&SavedGame::binary(&source).unwrap()))).unwrap_err();
    assert!(panic.downcast_ref::<&str>().unwrap().contains(phrase));
    world.check_invariants();
}

#[test]
fn a_world_that_a_hook_swaps_in_does_not_get_the_other_ones_ids() {
    assert_load_panics(&mut World::new(), Trap(|world| *world = World::new()), "`World` was replaced");
}

#[test]
fn a_restore_from_inside_a_load_is_refused() {
    static HOME: Mutex<Option<(App, Snapshot)>> = Mutex::new(None);

    fn go_home(world: &mut World) {
        let mut stand_in = World::new();
        stand_in.spawn(Trap(restore_and_come_back));
        *HOME.lock().unwrap().as_mut().unwrap().0.world_mut() = replace(world, stand_in);
    }
    // By now only the stand-in is in a hook's command.
    fn restore_and_come_back(world: &mut World) {
        let (mut app, start) = HOME.lock().unwrap().take().unwrap();
        app.restore(&start).unwrap();
        swap(world, app.world_mut());
    }

    let mut app = App::new();
    let start = app.snapshot().unwrap();
    let mut world = take(app.world_mut());
    *HOME.lock().unwrap() = Some((app, start));
    assert_load_panics(&mut world, Trap(go_home), "inside a command or a load");
}
