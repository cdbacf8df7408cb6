//! After a restore the renderer shows the restored state, whatever it has uploaded since.

use std::time::Duration;

use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use crate::scene::*;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Component, Clone)]
struct Tag<const N: u8>;

fn roll(ball: &mut Ball) {
    ball.x += 20.0;
}

#[test]
fn every_way_of_uploading_catches_up() {
    let sorted = || balls().sort_by(field!(Ball, y));
    for layer in [balls(), sorted(), balls().splat(true), balls().interpolate(500.0), sorted().interpolate(500.0)] {
        let mut app = app_with(layer);
        app.add_systems(FixedUpdate, roll);
        let dots = (0..2 * BLOCK_ROWS).map(|i| ball((i % 64 * 3) as f32, (i / 64 * 3) as f32, 1.0, 240.0));
        let first = app.world_mut().spawn_batch(dots)[0];
        let (early, early_picture) = (app.snapshot().unwrap(), Picture::of(&mut app));

        app.world_mut().spawn((ball(50.0, 50.0, 20.0, 0.0), Tag::<0>));
        app.world_mut().spawn((ball(60.0, 50.0, 20.0, 120.0), Tag::<1>));
        let (late, late_picture) = (app.snapshot().unwrap(), Picture::of(&mut app));
        assert!(early_picture.0.pixels() != late_picture.0.pixels());

        for (snapshot, expected) in [(&early, &early_picture), (&late, &late_picture), (&early, &early_picture)] {
            // On the early branch, this makes the tables in the other order.
            app.world_mut().spawn((ball(9.0, 9.0, 9.0, 60.0), Tag::<1>));
            app.world_mut().insert(first, Tag::<0>).unwrap();
            app.step(TICK * 3 / 2);
            app.restore(snapshot).unwrap();
            assert!(Picture::of(&mut app).0.pixels() == expected.0.pixels());
        }
    }
}

#[test]
fn tiles_and_text_catch_up_and_the_camera_stays() {
    let mut app = app_with(Tiles::new().colors([RED, GREEN]));
    app.add_layer(Texts::new()).insert_resource(TileMap::new([4, 3], 20.0));
    app.world_mut().resource_mut::<TileMap>().set([0, 0], 1);
    let label = app.world_mut().spawn((Text::new("before"), Transform::from_xy(100.0, 40.0)));
    let snapshot = app.snapshot().unwrap();
    camera(&mut app).origin.x = -10.0;
    let before = Picture::of(&mut app);

    app.world_mut().resource_mut::<TileMap>().set([0, 0], 2);
    app.world_mut().insert(label, Text::new("after")).unwrap();
    Picture::of(&mut app).expect(25, 5, GREEN);
    app.restore(&snapshot).unwrap();
    assert!(Picture::of(&mut app).expect(25, 5, RED).0.pixels() == before.0.pixels());
    assert_eq!(app.world().uncovered_by_checksum(), [""; 0]);
}

#[test]
fn a_restore_uploads_only_what_it_changed() {
    let mut app = app_with(balls());
    let first = app.world_mut().spawn_batch((0..20 * BLOCK_ROWS).map(|_| ball(-9.0, -9.0, 1.0, 0.0)))[0];
    let snapshot = app.snapshot().unwrap();
    draw(&mut app);
    app.world_mut().get_mut::<Ball>(first).unwrap().x = 1.0;
    draw(&mut app);
    app.restore(&snapshot).unwrap();
    assert_eq!(draw(&mut app).upload_bytes, (BLOCK_ROWS * size_of::<f32>()) as u64);
}

#[test]
fn a_rollback_between_the_frames_of_run_is_shown() {
    let mut app = app_with(balls());
    app.add_systems(FixedUpdate, roll).world_mut().spawn(ball(10.0, 50.0, 5.0, 0.0));
    let mut snapshot = Snapshot::default();
    app.between_frames(move |app| match app.world().resource::<Time>().real().steps() {
        1 => app.snapshot_into(&mut snapshot),
        7 => app.restore(&snapshot).map(|()| {
            app.tick();
            app.world_mut().resource_mut::<Time>().set_paused(true);
        }),
        _ => Ok(()),
    });
    app.add_plugin(HeadlessPlugin::frames(8)).run().unwrap();
    Picture(app.world().resource::<Renderer>().capture().unwrap()).expect(50, 50, RED).expect(150, 50, BLACK);
}

#[test]
fn being_in_view_stays_with_the_entity_when_its_row_moves_back() {
    let mut app = app_with(balls().filter::<InView>());
    app.add_systems(Update, Culling::at_xy(field!(Ball, x), field!(Ball, y)).system());
    let [hidden, seen] = [-900.0, 50.0].map(|x| app.world_mut().spawn(ball(x, 50.0, 5.0, 0.0)));
    let snapshot = app.snapshot().unwrap();
    app.world_mut().despawn(hidden).unwrap();
    app.world_mut().spawn_batch([ball(100.0, 50.0, 5.0, 0.0); 2]);
    draw(&mut app);

    app.restore(&snapshot).unwrap();
    app.world_mut().check_invariants();
    assert_eq!(Vec::from_iter(&app.world_mut().query_filtered::<Entity, InView>()), [seen]);
    Picture::of(&mut app).expect(50, 50, RED).expect(100, 50, BLACK);
}
