use std::collections::BTreeSet;

use stoa::prelude::*;
use stoa::{CameIntoView, OutOfView};

use crate::scene::*;

#[derive(Component, Clone)]
struct Marked;

#[derive(Resource, Default)]
struct Arrivals(Vec<Entity>);

fn culling() -> Culling {
    Culling::at_xy(field!(Ball, x), field!(Ball, y)).radius(field!(Ball, size))
}

fn app_culled_by(culling: Culling) -> App {
    let note = |mut events: EventReader<CameIntoView>, mut arrivals: ResMut<Arrivals>| {
        arrivals.0 = events.read().map(|event| event.entity).collect();
    };
    let mut app = app_with(balls().filter::<InView>());
    app.insert_resource(Arrivals::default()).add_systems(Update, (culling.system(), note));
    app
}

fn those<F: stoa::QueryFilter + 'static>(app: &mut App) -> BTreeSet<Entity> {
    app.world_mut().query_filtered::<Entity, F>().iter().collect()
}

#[test]
fn a_circle_is_in_view_if_it_touches_the_view_and_its_margin() {
    let mut app = app_culled_by(culling().margin(10.0));
    let cases = [
        (ball(100.0, 50.0, 0.0, 0.0), true),
        (ball(-29.0, 50.0, 20.0, 0.0), true),
        (ball(-31.0, 50.0, 20.0, 0.0), false),
        (ball(100.0, 129.0, 20.0, 0.0), true),
        (ball(100.0, 131.0, 20.0, 0.0), false),
        // Off a corner, where a box about the circle would touch in both cases.
        (ball(224.0, 124.0, 20.0, 0.0), true),
        (ball(225.0, 125.0, 20.0, 0.0), false),
        (ball(f32::NAN, 50.0, 20.0, 0.0), false),
    ];
    let entities = app.world_mut().spawn_batch(cases.map(|(ball, _)| ball)).to_vec();
    draw(&mut app);
    for (entity, (ball, expected)) in entities.into_iter().zip(cases) {
        let world = app.world_mut();
        assert_eq!(world.query_filtered::<(), InView>().contains(entity), expected, "{}, {}", ball.x, ball.y);
        assert_ne!(world.query_filtered::<(), OutOfView>().contains(entity), expected);
    }
}

#[test]
fn coming_into_view_is_told_once_and_moves_no_row() {
    #[derive(Component)]
    struct Spot(Vec2);

    let mut app = app_culled_by(Culling::at(field!(Spot, 0)).fixed_radius(5.0).filter::<Without<Disabled>>());
    let [far, near] = [1000.0, 50.0].map(|x| app.world_mut().spawn(Spot(Vec2::new(x, 50.0))));
    for (origin, arrivals) in [(0.0, &[near][..]), (1.0, &[]), (796.0, &[far]), (797.0, &[]), (0.0, &[near])] {
        camera(&mut app).origin.x = origin;
        draw(&mut app);
        assert_eq!(app.world().resource::<Arrivals>().0, arrivals);
        assert_eq!(Vec::from_iter(app.world_mut().query::<Entity>()), [far, near]);
    }
}

#[test]
fn a_verdict_stays_with_its_entity_as_rows_move() {
    let mut app = app_culled_by(culling());
    for round in 0..30 {
        let mut rng = Random::new(3).keyed(round);
        let born = |rng: &mut stoa::Rng| ball(rng.range(-200.0..400.0), 50.0, 0.0, rng.range(0.0..360.0));
        app.world_mut().spawn_batch((0..[3, 70, 1100][round as usize % 3]).map(|_| born(&mut rng)));
        draw(&mut app);
        let mut seen = those::<InView>(&mut app);
        assert!(!seen.is_empty() || round == 0);

        for entity in those::<()>(&mut app) {
            match rng.range(0..6) {
                0 => _ = (app.world_mut().despawn(entity), seen.remove(&entity)),
                1 => app.world_mut().insert(entity, Marked).unwrap(),
                2 if rng.chance(0.1) => _ = app.world_mut().spawn(born(&mut rng)),
                _ => {}
            }
        }
        match round % 5 {
            0 => app.world_mut().insert_all::<With<Ball>>(Marked).unwrap(),
            1 => app.world_mut().remove_all::<Marked, ()>(),
            2 => app.world_mut().sort_by_key::<&Ball, _>(|ball| ball.hue as i32),
            3 => {
                seen = &seen - &those::<With<Marked>>(&mut app);
                app.world_mut().despawn_all::<With<Marked>>();
                app.world_mut().spawn((born(&mut rng), Marked));
            }
            _ => app.world_mut().shrink_to_fit(),
        }
        app.world_mut().check_invariants();
        assert_eq!(those::<InView>(&mut app), seen, "round {round}");
        assert_eq!(those::<OutOfView>(&mut app), &those::<()>(&mut app) - &seen);
        assert_eq!(those::<Or<(InView, With<Marked>)>>(&mut app), &seen | &those::<With<Marked>>(&mut app));
    }
}

#[test]
fn a_culled_layer_looks_the_same_and_sends_only_what_is_in_view() {
    let (mut culled, mut whole) = (app_culled_by(culling().margin(1.0)), app_with(balls()));
    for app in [&mut culled, &mut whole] {
        app.world_mut().spawn_batch((0..10_000).map(|index| {
            let mut rng = Random::new(1).keyed(index);
            ball(rng.range(0.0..2000.0), rng.range(0.0..1000.0), 6.0, rng.range(0.0..360.0))
        }));
    }
    for origin in [[300.0, 300.0], [-900.0, 0.0], [1200.0, 700.0]] {
        [&mut culled, &mut whole].map(camera).into_iter().for_each(|camera| camera.origin = origin.into());
        let (bytes, in_view) = (draw(&mut culled).upload_bytes, those::<InView>(&mut culled).len());
        assert!(in_view < 200 && (in_view == 0) == (origin[0] < 0.0));
        assert_eq!(bytes, (in_view * size_of::<Ball>()) as u64);
        assert_eq!(draw(&mut culled).upload_bytes, 0);
        assert!(Picture::of(&mut whole).0 == Picture::of(&mut culled).0);
    }
}
