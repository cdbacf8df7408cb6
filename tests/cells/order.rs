//! Visiting a query in random order.

use stoa::prelude::*;

use crate::meter::Meter;
use crate::{assert_uniform, rng};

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
fn each_item_of_all_tables_comes_once_even_while_other_lists_are_out() {
    let mut app = crowd(1);
    let agents = app.world_mut().query::<Entity>();
    let mut all = Vec::from_iter(&agents);
    all.sort();
    let expected = Vec::from_iter(agents.iter().shuffled(&mut rng(1)));
    assert!(expected != all && agents.iter().sort_by_key(|&agent| agent).eq(all.iter().copied()));

    let outer = agents.iter().shuffled(&mut rng(1));
    let mut inner = Vec::from_iter(agents.iter().shuffled(&mut rng(1)));
    assert!(outer.len() == 2200 && outer.eq(expected.iter().copied()) && inner == expected);
    inner.sort();
    assert_eq!(inner, all);
}

#[test]
fn every_order_is_as_likely() {
    let (mut world, mut rng) = (World::new(), rng(1));
    world.spawn_batch((0..4).map(|now| Turn { now, sum: 0 }));
    let (turns, mut orders) = (world.query::<&Turn>(), Vec::new());
    assert_uniform(24, || {
        let order = Vec::from_iter(turns.iter().shuffled(&mut rng).map(|turn| turn.now));
        orders.iter().position(|known| *known == order).unwrap_or_else(|| {
            orders.push(order);
            orders.len() - 1
        })
    });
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
