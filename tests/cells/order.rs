//! Visiting a query in random order.

use stoa::prelude::*;

use crate::meter::Meter;
use crate::rng;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Turn {
    now: u32,
    sum: u32,
}

#[derive(Component, Clone, Copy)]
struct Odd;

fn take_turns(mut agents: Query<&mut Turn>, random: Res<Random>) {
    for (now, mut turn) in (0..).zip(agents.iter_mut().shuffled(&mut random.rng())) {
        *turn = Turn { now, sum: turn.sum + now };
    }
}

fn crowd(threads: usize) -> App {
    let mut app = App::new();
    let world = app.threads(threads).add_systems(FixedUpdate, take_turns).world_mut();
    world.spawn_batch([Turn { now: 0, sum: 0 }; 1500]);
    world.spawn_batch([(Turn { now: 0, sum: 0 }, Odd); 700]);
    app
}

#[test]
fn the_order_is_that_of_a_shuffle_over_all_tables() {
    let mut app = crowd(1);
    let agents = app.world_mut().query::<Entity>();
    let mut expected = Vec::from_iter(&agents);
    rng(1).shuffle(&mut expected);
    assert_eq!(agents.iter().shuffled(&mut rng(1)).len(), 2200);
    assert!(agents.iter().shuffled(&mut rng(1)).eq(expected.into_iter().rev()));
}

#[test]
fn the_order_is_new_in_each_tick_and_the_same_on_any_threads_and_after_a_restore() {
    let turns = |app: &mut App| {
        app.tick();
        Vec::from_iter(app.world_mut().query::<&Turn>().iter().map(|turn| turn.now))
    };
    let mut app = crowd(1);
    let start = app.snapshot().unwrap();
    let [first, second] = [turns(&mut app), turns(&mut app)];
    assert!(first != second && first.iter().sum::<u32>() == 2199 * 1100);
    app.restore(&start).unwrap();
    for mut app in [app, crowd(2), crowd(8)] {
        assert!(turns(&mut app) == first && turns(&mut app) == second);
    }
}

#[test]
fn a_warm_shuffle_allocates_nothing() {
    let mut app = crowd(1);
    (0..2).for_each(|_| app.tick());
    assert_eq!(Meter::start().allocations_in(|| app.tick()), 0);
}
