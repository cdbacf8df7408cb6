use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use crate::scene::*;

#[derive(Component, Clone, Copy)]
struct Depth(f32);

#[derive(Component)]
struct Marked;

#[test]
fn the_greatest_key_is_on_top_across_tables() {
    let mut app = app_with(balls().sort_by(field!(Depth, 0)));
    let world = app.world_mut();
    let red = world.spawn((ball(50.0, 50.0, 20.0, 0.0), Depth(3.0)));
    world.spawn((ball(70.0, 50.0, 20.0, 120.0), Depth(-1.0), Marked));
    world.spawn((ball(90.0, 50.0, 20.0, 240.0), Depth(-2.0)));
    assert_eq!(draw(&mut app).draw_calls, 1);
    Picture::of(&mut app).expect(60, 50, RED).expect(80, 50, GREEN).expect(100, 50, BLUE);

    app.world_mut().get_mut::<Depth>(red).unwrap().0 = f32::NEG_INFINITY;
    Picture::of(&mut app).expect(60, 50, GREEN);
}

#[test]
fn sorting_by_y_puts_the_lower_in_front() {
    let mut app = app_with(balls().sort_by(field!(Ball, y)));
    let red = app.world_mut().spawn(ball(50.0, 60.0, 20.0, 0.0));
    app.world_mut().spawn(ball(50.0, 50.0, 20.0, 120.0));
    Picture::of(&mut app).expect(50, 50, RED);
    app.world_mut().get_mut::<Ball>(red).unwrap().y = 40.0;
    Picture::of(&mut app).expect(50, 50, GREEN);
}

#[test]
fn equals_keep_their_order_as_rows_move() {
    let mut app = app_with(balls().sort_by(field!(Depth, 0)));
    let [bystander, under, over] = [(-50.0, 0.0, 0.0), (50.0, 0.0, 0.0), (70.0, 120.0, -0.0)]
        .map(|(x, hue, depth)| app.world_mut().spawn((ball(x, 50.0, 20.0, hue), Depth(depth))));
    Picture::of(&mut app).expect(60, 50, GREEN);
    app.world_mut().despawn(bystander).unwrap();
    Picture::of(&mut app).expect(60, 50, GREEN);
    app.world_mut().insert(under, Marked).unwrap();
    Picture::of(&mut app).expect(60, 50, GREEN);
    app.world_mut().despawn(over).unwrap();
    Picture::of(&mut app).expect(60, 50, RED).expect(80, 50, BLACK);
}

#[test]
fn a_sorted_layer_uploads_only_what_differs() {
    let mut app = app_with(balls().sort_by(field!(Depth, 0)));
    let crowd = (0..4 * BLOCK_ROWS).map(|place| (ball(-50.0, 0.0, 1.0, 0.0), Depth(-(place as f32))));
    let first = app.world_mut().spawn_batch(crowd)[0];
    draw(&mut app);
    app.world_mut().query::<&mut Depth>().for_each(|mut depth| depth.0 *= 2.0);
    assert_eq!(draw(&mut app).upload_bytes, 0);

    *app.world_mut().get_mut::<Ball>(first).unwrap() = ball(50.0, 50.0, 9.0, 0.0);
    assert_eq!(draw(&mut app).upload_bytes, (BLOCK_ROWS * size_of::<Ball>()) as u64);
    Picture::of(&mut app).expect(50, 50, RED);
}
