//! Row systems that queue commands and send events.

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, BlockCommands, BlockEvents, Systems};

use crate::support::{Meeting, app, assert_panics, on_a_worker};

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Fuse(u32);

#[derive(Component)]
struct Damp;

#[derive(Event)]
struct Bang(Entity);

#[derive(Resource, Default)]
struct Heard(Vec<Entity>);

fn burn(bomb: Entity, fuse: &mut Fuse, random: Res<Random>, mut commands: BlockCommands, mut bangs: BlockEvents<Bang>) {
    fuse.0 += 1;
    if random.of(bomb).chance(0.1) {
        commands.despawn(bomb);
        commands.spawn(Fuse(fuse.0 * 3));
        bangs.send(Bang(bomb));
    } else if fuse.0.is_multiple_of(7) {
        commands.insert(bomb, Damp);
    }
}

fn burn_in_a_loop(mut bombs: Query<(Entity, &mut Fuse)>, random: Res<Random>, mut out: (Commands, EventWriter<Bang>)) {
    for (bomb, mut fuse) in &mut bombs {
        fuse.0 += 1;
        if random.of(bomb).chance(0.1) {
            let next = Fuse(fuse.0 * 3);
            out.0.despawn(bomb);
            // It takes its id at the flush, as that of a block does.
            out.0.queue(move |world| _ = world.spawn(next));
            out.1.send(Bang(bomb));
        } else if fuse.0 % 7 == 0 {
            out.0.insert(bomb, Damp);
        }
    }
}

fn outcome(threads: usize, burn: Systems) -> (Vec<(Entity, u32, bool)>, Vec<Entity>) {
    let dry = |fuse: &mut Fuse, _: With<Damp>| fuse.0 /= 2;
    let listen =
        |mut bangs: EventReader<Bang>, mut heard: ResMut<Heard>| heard.0.extend(bangs.read().map(|bang| bang.0));
    let mut app = app(threads);
    app.init_resource::<Heard>().add_systems(FixedUpdate, (dry, burn, dry, listen));
    app.world_mut().spawn_batch((0..5000).map(Fuse));
    (0..4).for_each(|_| app.tick());
    let world = app.world_mut();
    world.check_invariants();
    let rows =
        world.query::<(Entity, &Fuse, Has<Damp>)>().iter().map(|(bomb, fuse, damp)| (bomb, fuse.0, damp)).collect();
    (rows, world.remove_resource::<Heard>().unwrap().0)
}

#[test]
fn they_give_what_a_plain_loop_gives_at_any_thread_count() {
    let expected = outcome(1, burn_in_a_loop.into_systems());
    assert!(expected.1.len() > 1000);
    for threads in [1, 2, 8] {
        assert!(outcome(threads, burn.into_systems()) == expected, "they differ on {threads} threads");
    }
}

#[test]
fn they_spread_over_the_threads() {
    fn meet(fuse: &Fuse, meeting: Res<Meeting>, _: BlockCommands) {
        assert!(on_a_worker());
        if fuse.0 == 0 {
            meeting.attend();
        }
    }
    let mut app = app(2);
    app.world_mut().spawn_batch((0..2 * BLOCK_ROWS).map(|row| Fuse((row % BLOCK_ROWS) as u32)));
    app.init_resource::<Meeting>().add_systems(FixedUpdate, meet).tick();
    assert_eq!(app.world().resource::<Meeting>().times_held(), 1);
}

#[test]
fn a_system_that_is_ordered_after_one_gets_a_flush() {
    let clear = |bomb: Entity, _: With<Fuse>, mut commands: BlockCommands| commands.despawn(bomb);
    let mut app = app(1);
    app.world_mut().spawn(Fuse(0));
    app.add_systems(FixedUpdate, (clear, |fuse: &Fuse| assert_eq!(fuse.0, 1, "it has gone")).chain()).tick();
    assert!(app.world().is_empty());
}

#[test]
fn two_writers_of_one_event_conflict() {
    let twice = |_: &Fuse, _: BlockEvents<Bang>, _: BlockEvents<Bang>| ();
    assert_panics(|| app(1).add_systems(FixedUpdate, twice).tick(), &["conflict", "Bang"]);
}

#[test]
fn a_sink_can_be_moved_into_catch_unwind() {
    let mut app = App::new();
    app.world_mut().spawn(Name::new("doomed"));
    app.add_systems(FixedUpdate, |entity: Entity, _: &Name, mut commands: BlockCommands| {
        std::panic::catch_unwind(move || commands.despawn(entity)).unwrap();
    });
    app.tick();
    assert!(app.world().is_empty());
}
