//! Ordered keys, against a list that is sorted afresh for each question.

use std::ops::{Bound, RangeBounds};

use stoa::Rng;
use stoa::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(key(ordered))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Price(u32);

/// Tells an entity from the others after a load.
#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(key)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Serial(u32);

/// Serial numbers with their prices, in the order that they got those.
type Model = Vec<(u32, Price)>;

fn new_app() -> App {
    let app = App::new();
    #[cfg(feature = "serde")]
    let app = {
        let mut app = app;
        app.saved_types().component::<Price>("Price").component::<Serial>("Serial");
        app
    };
    app
}

/// Gives, changes or takes some prices. `keep` is the chance that an entity has one afterwards.
fn churn(world: &mut World, model: &mut Model, rng: &mut Rng, prices: u32, keep: f32) {
    for _ in 0..400 {
        let (serial, price) = (rng.range(0..1200), Price(rng.range(0..prices)));
        let entity = world.find(&Serial(serial)).unwrap_or_else(|| world.spawn(Serial(serial)));
        model.retain(|&(other, _)| other != serial);
        if rng.chance(keep) {
            world.insert(entity, price).unwrap();
            model.push((serial, price));
        } else if rng.chance(0.5) {
            world.despawn(entity).unwrap();
        } else {
            _ = world.remove::<Price>(entity);
        }
    }
}

fn compare(world: &mut World, model: &Model, rng: &mut Rng, prices: u32) {
    world.check_invariants();
    let (index, mut sorted) = (world.lookup::<Price>(), model.clone());
    sorted.sort_by_key(|&(_, price)| price);
    let named = |(entity, &price): (Entity, &Price)| (world.get::<Serial>(entity).unwrap().0, price);
    assert_eq!(index.least().map(named), sorted.first().copied());
    assert_eq!(index.greatest().map(named), sorted.chunk_by(|a, b| a.1 == b.1).next_back().map(|ties| ties[0]));

    for _ in 0..12 {
        let [start, end] = [(); 2].map(|()| match (rng.range(0..5), Price(rng.range(0..prices + 1))) {
            (0, _) => Bound::Unbounded,
            (1 | 2, price) => Bound::Included(price),
            (_, price) => Bound::Excluded(price),
        });
        let expected = Vec::from_iter(sorted.iter().copied().filter(|(_, price)| (start, end).contains(price)));
        assert_eq!(Vec::from_iter(index.range((start, end)).map(named)), expected);
        assert!(index.range((start, end)).rev().map(named).eq(expected.into_iter().rev()));
    }
}

#[test]
fn an_ordered_key_agrees_with_a_sorted_list() {
    for prices in [5, 600, 1_000_000] {
        let (mut app, mut model, mut rng) = (new_app(), Model::new(), Random::new(prices.into()).rng());
        let mut saved = (app.snapshot().unwrap(), model.clone());
        for round in 0..40 {
            // It swells and empties, so that chunks split and merge.
            churn(app.world_mut(), &mut model, &mut rng, prices, if round % 20 < 8 { 0.95 } else { 0.02 });
            compare(app.world_mut(), &model, &mut rng, prices);
            match rng.range(0..12) {
                0 | 1 => {
                    app.snapshot_into(&mut saved.0).unwrap();
                    saved.1.clone_from(&model);
                }
                2 => {
                    app.restore(&saved.0).unwrap();
                    model.clone_from(&saved.1);
                }
                #[cfg(feature = "serde")]
                3 | 4 => app.load(&SavedGame::binary(app.world()).unwrap()).unwrap(),
                #[cfg(feature = "serde")]
                5 | 6 => {
                    let checkpoint = std::mem::replace(&mut app, new_app()).checkpoint().unwrap();
                    saved = (app.snapshot().unwrap(), Model::new());
                    app.resume(&checkpoint).unwrap();
                }
                7 => app.world_mut().shrink_to_fit(),
                _ => continue,
            }
            compare(app.world_mut(), &model, &mut rng, prices);
        }
    }
}

#[test]
fn cosmetic_entities_are_found_last_and_outlast_a_restore() {
    let mut app = App::new();
    assert_eq!((app.world().lookup::<Price>().least(), app.world().lookup::<Price>().range(..).count()), (None, 0));
    let empty = app.snapshot().unwrap();
    let world = app.world_mut();
    let [low, high] = [1, 9].map(|price| world.spawn((Cosmetic, Price(price))));
    let real = world.spawn(Price(5));
    let prices = world.lookup::<Price>();
    assert_eq!([prices.least(), prices.greatest()], [Some((real, &Price(5))); 2]);

    app.restore(&empty).unwrap();
    let prices = app.world().lookup::<Price>();
    assert!(prices.range(..).map(|(entity, _)| entity).eq([low, high]));
    assert_eq!(prices.greatest(), Some((high, &Price(9))));
}
