//! Resources that are not `Send`.

use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use stoa::prelude::*;

use crate::support::{Meeting, app, assert_panics, attend, on_a_worker};

type Counter = Rc<Cell<u32>>;

fn bump(counter: NonSend<Counter>) {
    assert!(!on_a_worker());
    counter.set(counter.get() + 1);
}

#[test]
fn their_systems_run_on_the_caller_while_others_still_share_the_pool() {
    let in_a_set = |mut set: ParamSet<(NonSend<Counter>, NonSendMut<Counter>)>| bump(set.p0());
    let is_counting = |counter: Option<NonSend<Counter>>| counter.is_some() && !on_a_worker();
    let (mut app, counter) = (app(4), Counter::default());
    app.init_resource::<Meeting>().insert_non_send(Rc::clone(&counter));
    app.add_systems(FixedUpdate, (bump, attend, attend, in_a_set, attend, attend, bump.run_if(is_counting)));
    (0..3).for_each(|_| app.tick());
    assert_eq!((counter.get(), app.world().resource::<Meeting>().times_held()), (9, 6));
}

#[test]
fn their_commands_wait_for_the_usual_flush() {
    let spawn = |_: NonSendMut<Counter>, mut commands: Commands| _ = commands.spawn(());
    let expect = |count| move |all: Query<()>| assert_eq!(all.count(), count);
    let mut app = app(2);
    app.insert_non_send(Counter::default()).add_systems(FixedUpdate, (spawn, expect(0), expect(1).after(spawn))).tick();
    assert_eq!(app.world().len(), 1);
}

#[test]
fn each_value_is_dropped_once() {
    let (mut world, counter) = (World::new(), Counter::default());
    assert!(world.remove_non_send::<Counter>().is_none() && world.get_non_send::<Counter>().is_none());
    (0..2).for_each(|_| world.insert_non_send(Rc::clone(&counter)));
    assert_eq!(Rc::strong_count(&counter), 2);
    assert!(Rc::ptr_eq(&world.remove_non_send().unwrap(), &counter));
    assert!(world.get_non_send_mut::<Counter>().is_none());
    world.insert_non_send(Rc::clone(&counter));
    drop(world);
    assert_eq!(Rc::strong_count(&counter), 1);
}

#[test]
fn snapshots_and_checksums_leave_them_out() {
    let mut app = App::new();
    let before = app.snapshot().unwrap();
    app.insert_non_send(Counter::default());
    assert_eq!(app.snapshot().unwrap().checksum(), before.checksum());
    app.add_systems(FixedUpdate, bump).tick();
    app.restore(&before).unwrap();
    assert_eq!(app.world().non_send::<Counter>().get(), 1);
}

#[test]
fn another_thread_cannot_reach_one() {
    let mut app = app(1);
    app.insert_non_send(Counter::default()).add_systems(FixedUpdate, bump);
    let refusal = ["Cell<u32>>` is not `Send`, and belongs to another thread"];
    thread::scope(|scope| {
        scope.spawn(|| {
            assert_panics(|| app.tick(), &refusal);
            assert_panics(|| _ = app.world().non_send::<Counter>(), &refusal);
            assert_panics(|| _ = app.world_mut().non_send_mut::<Counter>(), &refusal);
            assert_panics(|| app.world_mut().insert_non_send(Counter::default()), &refusal);
            assert_panics(|| app.world_mut().remove_non_send::<Counter>(), &refusal);
        });
    });
    app.tick();
    assert_eq!(app.world().non_send::<Counter>().get(), 1);
}

#[test]
fn another_thread_does_not_drop_one() {
    struct Bomb;

    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("it was dropped");
        }
    }

    let [mut armed, mut plain] = [World::new(), World::new()];
    armed.insert_non_send(Bomb);
    plain.insert_non_send(std::ptr::null::<u8>());
    let elsewhere = thread::spawn(|| {
        drop(plain);
        assert_panics(|| drop(armed), &["Bomb` is not `Send`, and was leaked", "remove_non_send"]);
    });
    elsewhere.join().unwrap();
}

#[test]
fn misuse_names_the_system_and_the_cure() {
    assert_panics(|| app(1).add_systems(FixedUpdate, bump).tick(), &["bump`", "Cell<u32>", "insert_non_send"]);
    let both = |_: NonSend<Counter>, _: NonSendMut<Counter>| ();
    assert_panics(|| app(1).add_systems(FixedUpdate, both).tick(), &["NonSendMut<", "conflict"]);
}
