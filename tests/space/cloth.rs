//! The model of the `cloth` example.

#[path = "../../examples/cloth/model.rs"]
mod model;

use model::{Cloth, Hand, Hold, Knot, Thread};
use stoa::prelude::*;

const CLOTH: Cloth = Cloth { top_left: Vec2::ZERO, columns: 5, rows: 5, spacing: 25.0, floor: 300.0 };
const THREADS: usize = 40;
const HEM: Vec2 = Vec2::new(50.0, 110.0);

fn hung() -> App {
    let mut app = App::new();
    app.threads(1).add_plugin(CLOTH).tick();
    app
}

fn after(app: &mut App, hand: Hand, ticks: usize) -> Vec<Knot> {
    app.insert_resource(hand);
    (0..ticks).for_each(|_| app.tick());
    app.world_mut().query::<&Knot>().iter().copied().collect()
}

fn strains(app: &mut App) -> Vec<f32> {
    let threads = Vec::from_iter(app.world_mut().query::<&Thread>().iter().copied());
    let knots = app.world_mut().query::<&Knot>();
    threads.iter().map(|thread| thread.strain(thread.span(&knots))).collect()
}

#[test]
fn it_hangs_still_from_its_pins_and_hardly_stretches() {
    let mut app = hung();
    let knots = after(&mut app, Hand::Open, 600);
    assert!(knots.iter().filter(|knot| knot.hold == Hold::Pinned).map(|pin| pin.at).eq([Vec2::ZERO, Vec2::X * 100.0]));
    assert!(knots[2].at.y > 1.0, "it should sag between the pins");
    assert!(knots.iter().all(|knot| knot.velocity.length() < 0.02));
    let strains = strains(&mut app);
    assert!(strains.len() == THREADS && strains.iter().all(|&strain| strain < 0.03));
}

#[test]
fn a_thread_stretches_by_its_load_times_its_compliance() {
    let mut app = App::new();
    app.add_plugin(Cloth { columns: 1, rows: 2, ..CLOTH });
    let stretch = after(&mut app, Hand::Open, 50)[1].at.y - CLOTH.spacing;
    assert!((stretch - 0.2 * 0.02).abs() < 1e-4, "it stretches by {stretch}");
}

#[test]
fn the_hand_drags_it_and_lets_go() {
    let (mut app, pull) = (hung(), Vec2::new(40.0, -40.0));
    let taken = after(&mut app, Hand::Holding(HEM), 1);
    let dragged = after(&mut app, Hand::Holding(HEM + pull), 30);
    let held = Vec::from_iter(taken.iter().zip(&dragged).filter(|(_, knot)| matches!(knot.hold, Hold::Held(_))));
    assert_eq!(held.len(), 3);
    assert!(held.iter().all(|(from, to)| to.at.distance(from.at + pull) < 0.01));

    let fallen = after(&mut app, Hand::Open, 300);
    assert!(fallen[22].at.distance(HEM) < 15.0, "the hem is at {}", fallen[22].at);
    assert_eq!(strains(&mut app).len(), THREADS);
}

#[test]
fn a_long_pull_tears_it() {
    let mut app = hung();
    after(&mut app, Hand::Holding(HEM), 1);
    after(&mut app, Hand::Holding(HEM + Vec2::X * 400.0), 60);
    let strains = strains(&mut app);
    assert!((THREADS / 2..THREADS).contains(&strains.len()), "{} threads are left", strains.len());
    assert!(strains.iter().all(|&strain| strain < 0.1), "the tear should relieve the rest");
}

#[test]
fn a_swift_cut_drops_all_below_it_to_the_floor() {
    let mut app = hung();
    after(&mut app, Hand::Cutting(Vec2::new(-20.0, 60.0)), 1);
    after(&mut app, Hand::Cutting(Vec2::new(120.0, 60.0)), 1);
    let knots = after(&mut app, Hand::Open, 150);
    assert_eq!(strains(&mut app).len(), THREADS - CLOTH.columns);
    let (hanging, fallen) = knots.split_at(3 * CLOTH.columns);
    assert!(hanging.iter().all(|knot| knot.at.y < 70.0));
    assert!(fallen.iter().all(|knot| (knot.at.y - CLOTH.floor).abs() < 0.1));
}
