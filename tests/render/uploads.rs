use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use crate::scene::*;

const LANE_BLOCK: u64 = (BLOCK_ROWS * size_of::<f32>()) as u64;

#[derive(Component, Clone)]
struct Marked;

/// Four whole blocks of balls, already on the GPU.
fn crowd() -> (App, Vec<Entity>) {
    let mut app = app_with(balls());
    draw(&mut app);
    let crowd = app.world_mut().spawn_batch((0..4 * BLOCK_ROWS).map(|_| ball(-50.0, 0.0, 1.0, 0.0))).to_vec();
    assert!(draw(&mut app).upload_bytes >= 16 * LANE_BLOCK);
    (app, crowd)
}

#[test]
fn only_the_lanes_and_blocks_that_changed_are_uploaded() {
    let (mut app, crowd) = crowd();
    assert_eq!(draw(&mut app).upload_bytes, 0);

    app.world_mut().query::<&mut Ball>().for_each(|mut ball| ball.size = 1.0);
    assert_eq!(draw(&mut app).upload_bytes, 0, "writing the same value changes nothing");

    app.world_mut().query::<&mut Ball>().for_each(|mut ball| ball.y += 1.0);
    assert_eq!(draw(&mut app).upload_bytes, 4 * LANE_BLOCK);

    app.world_mut().get_mut::<Ball>(crowd[0]).unwrap().hue = 9.0;
    app.world_mut().get_mut::<Ball>(crowd[2 * BLOCK_ROWS]).unwrap().hue = 9.0;
    assert_eq!(draw(&mut app).upload_bytes, 2 * LANE_BLOCK);
}

#[test]
fn a_paused_frame_uploads_nothing_even_as_the_camera_moves() {
    let (mut app, _) = crowd();
    app.add_systems(FixedUpdate, |mut balls: Query<&mut Ball>| balls.for_each(|mut ball| ball.x -= 1.0));
    for (paused, bytes) in [(false, 4 * LANE_BLOCK), (true, 0), (false, 4 * LANE_BLOCK)] {
        app.world_mut().resource_mut::<Time>().set_paused(paused);
        app.world_mut().resource_mut::<Camera>().origin.x += 1.0;
        app.step(std::time::Duration::from_millis(17));
        assert_eq!(app.world().resource::<Renderer>().stats().upload_bytes, bytes);
    }
}

#[test]
fn one_spawn_shifts_no_other_table() {
    let (mut app, _) = crowd();
    app.world_mut().spawn_batch((0..4 * BLOCK_ROWS).map(|_| (ball(-50.0, 0.0, 1.0, 0.0), Marked)));
    draw(&mut app);
    app.world_mut().spawn(ball(50.0, 50.0, 9.0, 0.0));
    assert_eq!(draw(&mut app).upload_bytes, size_of::<Ball>() as u64);
    Picture::of(&mut app).expect(50, 50, RED);
}

#[test]
fn a_picture_kept_up_through_churn_equals_one_uploaded_afresh() {
    let (mut kept, mut fresh) = (app_with(balls()), app_with(balls()));
    for round in 0..40 {
        churn(kept.world_mut(), round);
        churn(fresh.world_mut(), round);
        draw(&mut kept);
        if round % 8 == 7 {
            fresh.add_plugin(RenderPlugin::offscreen(SIZE).unwrap());
            let picture = Picture::of(&mut kept);
            assert!(picture.red_area() > 0.0 && picture.0 == Picture::of(&mut fresh).0, "round {round}");
        }
    }
}

#[test]
fn a_large_upload_on_many_threads_puts_every_row_in_its_place() {
    /// Unsplit, so that each thread picks it out into scratch memory.
    #[derive(Component)]
    struct Tint(Color);

    // Each pixel of the picture has a ball of its own, spread evenly among many that have no radius.
    const SPACING: u32 = 5;
    let tint = |pixel: u32, round: u8| Color::rgb(pixel as u8, (pixel / 256) as u8, round * 100);
    for buffer_bytes in [1 << 28, 100_000] {
        let mut app = app_on(RenderPlugin::offscreen_within(SIZE, buffer_bytes, 8, 256));
        app.threads(4).add_layer(balls().color(field!(Tint, 0)));
        app.world_mut().spawn_batch((0..SIZE[0] * SIZE[1] * SPACING).map(|row| {
            let (pixel, radius) = (row / SPACING, if row % SPACING == 0 { 0.5 } else { 0.0 });
            (ball((pixel % SIZE[0]) as f32 + 0.5, (pixel / SIZE[0]) as f32 + 0.5, radius, 0.0), Tint(WHITE))
        }));
        for round in 0..2 {
            (0..).zip(app.world_mut().query::<&mut Tint>()).for_each(|(row, mut it)| it.0 = tint(row / SPACING, round));
            let picture = Picture::of(&mut app);
            for pixel in 0..SIZE[0] * SIZE[1] {
                picture.expect(pixel % SIZE[0], pixel / SIZE[0], tint(pixel, round));
            }
        }
    }
}

fn churn(world: &mut World, round: u64) {
    let mut rng = Random::new(7).keyed(round);
    for _ in 0..[5, 40, 1500][rng.range(0..3)] {
        world.spawn(ball(rng.range(0.0..200.0), rng.range(0.0..100.0), 1.5, rng.range(0.0..360.0)));
    }
    let (all, death_rate) = (Vec::from_iter(world.query::<Entity>()), [0.002, 0.05, 0.8][rng.range(0..3)]);
    for entity in all.into_iter().skip(3) {
        match rng.range(0..400) {
            _ if rng.chance(death_rate) => world.despawn(entity).unwrap(),
            0 => world.insert(entity, Marked).unwrap(),
            1 => world.get_mut::<Ball>(entity).unwrap().x += 3.0,
            _ => {}
        }
    }
    match rng.range(0..8) {
        0 => world.insert_all::<With<Ball>>(Marked).unwrap(),
        1 => world.remove_all::<Marked, ()>(),
        2 => world.sort_by_key::<&Ball, _>(|ball| ball.y as i32),
        3 => world.shrink_to_fit(),
        _ => {}
    }
}
