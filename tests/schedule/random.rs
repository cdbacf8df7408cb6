//! Random numbers and staggered turns, both of which follow from the entity and the tick.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use stoa::prelude::*;

use crate::support::{app, assert_panics};

#[test]
fn a_draw_depends_on_the_seed_the_tick_the_stream_and_the_entity() {
    let draws = || {
        let mut draws = Vec::new();
        for seed in 0..4 {
            let mut app = app(1);
            let entities = app.insert_resource(Random::new(seed)).world_mut().spawn_batch([(); 4]).to_vec();
            for _ in 0..4 {
                app.tick();
                let root = *app.world().resource::<Random>();
                for random in [root, root.stream(""), root.stream("ab"), root.stream("a").stream("b")] {
                    draws.extend(entities.iter().map(|&entity| random.of(entity).bits()));
                }
            }
        }
        draws
    };
    assert_eq!(draws(), draws());
    assert_eq!(HashSet::<u64>::from_iter(draws()).len(), 4 * 4 * 4 * 4);
}

#[test]
fn first_draws_of_neighbouring_keys_are_evenly_spread() {
    let shapes: [fn(stoa::Rng) -> usize; 4] = [
        |mut rng| rng.range(0..4),
        |mut rng| rng.range(-2.0..2.0).floor().rem_euclid(4.0) as usize,
        |mut rng| rng.direction().cmplt(Vec2::ZERO).bitmask() as usize,
        |mut rng| usize::from(rng.chance(0.5)) * 2 + usize::from(rng.chance(0.5)),
    ];
    for bucket_of in shapes {
        let mut buckets = [0; 4];
        (0..8000).for_each(|key| buckets[bucket_of(Random::new(7).keyed(key))] += 1);
        assert!(buckets.iter().all(|count| (1850..2150).contains(count)), "{buckets:?}");
    }
}

#[test]
fn draws_keep_within_their_bounds() {
    let mut rng = Random::new(0).rng();
    for _ in 0..1000 {
        assert_eq!([rng.range(1.0..1.0_f32.next_up()), rng.range(3.0..3.0)], [1.0, 3.0]);
        assert_eq!([rng.range(0..0), rng.range(0..1)], [0, 0]);
        assert_eq!([rng.range(Range { start: 5, end: -5 }), rng.range(i64::MIN..i64::MIN + 1)], [5, i64::MIN]);
        assert_ne!(rng.range(i8::MIN..i8::MAX), i8::MAX);
        assert_eq!(rng.clone().range(3..1000_usize), rng.range(3..1000_i16) as usize);
        assert_eq!([rng.chance(0.0), rng.chance(f32::NAN), rng.chance(1.0)], [false, false, true]);
        assert!(rng.direction().is_normalized());
    }
}

#[test]
fn an_app_keeps_the_seed_of_the_world_that_it_is_made_from() {
    let mut used = App::new();
    used.insert_resource(Random::new(42)).tick();
    assert_eq!(*App::from(std::mem::take(used.world_mut())).world().resource::<Random>(), Random::new(42));
}

const PERIOD: u64 = 6;

#[derive(Component)]
struct Born(u64);

/// The ticks at which each entity had its turn.
#[derive(Resource, Default)]
struct Turns(HashMap<Entity, Vec<u64>>);

fn take_turns(mut herd: Query<Entity, With<Born>>, time: Res<Time>, mut turns: ResMut<Turns>) {
    for entity in herd.iter_staggered(time.stagger(PERIOD as u32)) {
        turns.0.entry(entity).or_default().push(time.fixed().steps());
    }
}

#[test]
fn each_entity_has_one_turn_a_period_however_rows_move() {
    #[derive(Component)]
    struct Moved;

    fn churn(herd: Query<Entity>, random: Res<Random>, time: Res<Time>, mut commands: Commands) {
        for entity in &herd {
            match random.of(entity).range(0..20) {
                0 => commands.despawn(entity),
                1..5 => commands.insert(entity, Moved),
                5..9 => commands.remove::<Moved>(entity),
                _ => {}
            }
        }
        (0..20).for_each(|_| _ = commands.spawn(Born(time.fixed().steps())));
    }
    let mut app = app(1);
    app.insert_resource(Turns::default()).add_systems(FixedUpdate, (take_turns, churn));
    (0..60).for_each(|_| app.tick());

    let Turns(turns) = app.world_mut().remove_resource().unwrap();
    let survivors = app.world_mut().query::<(Entity, &Born)>();
    assert!(survivors.count() > 200);
    for (entity, &Born(born)) in &survivors {
        let turns = turns.get(&entity).map_or(&[][..], Vec::as_slice);
        let lived: Vec<_> = (born + 1..=60).collect();
        let has_one_turn = |period: &[u64]| turns.iter().filter(|turn| period.contains(turn)).count() == 1;
        assert!(lived.windows(PERIOD as usize).all(has_one_turn), "{entity}, born at {born}: {turns:?}");
    }
}

#[test]
fn turns_are_evenly_spread_even_if_only_every_nth_entity_takes_them() {
    for stride in 1..=12 {
        let mut app = app(1);
        for _ in 0..600 {
            app.world_mut().spawn(Born(0));
            app.world_mut().spawn_batch((1..stride).map(drop));
        }
        app.insert_resource(Turns::default()).add_systems(FixedUpdate, take_turns);
        (0..PERIOD).for_each(|_| app.tick());

        let mut load = [0; PERIOD as usize];
        app.world().resource::<Turns>().0.values().flatten().for_each(|tick| load[*tick as usize - 1] += 1);
        assert!(load.iter().all(|count| (90..=110).contains(count)), "stride {stride}: {load:?}");
    }
}

#[test]
fn a_period_of_zero_is_refused() {
    assert_panics(|| App::new().world().resource::<Time>().stagger(0), &["at least 1"]);
}
