use std::time::Duration;

use stoa::{BLOCK_ROWS, SpriteLayer};

use super::*;
use crate::scene::{BLACK, Picture, camera, draw};

const QUAD_BYTES: u64 = 44;

#[test]
fn a_still_scene_uploads_nothing_and_a_change_only_its_block() {
    let mut app = sprite_app();
    app.add_layer(SpriteLayer::new().interpolate(50.0));
    app.add_systems(FixedUpdate, |mut all: Query<&mut Transform>| all.for_each(|mut at| at.translation += Vec2::ZERO));
    let sprite = Sprite::new(assets(&app).add("sheet", four_frames(&app)));
    let all =
        Vec::from_iter((0..3000).map(|index| put(&mut app, sprite.clone(), (index % 200) as f32, (index % 97) as f32)));
    draw(&mut app);
    for _ in 0..4 {
        camera(&mut app).origin.x += 3.0;
        app.step(Duration::from_millis(11));
        assert_eq!(app.world().resource::<Renderer>().stats().upload_bytes, 0);
    }
    edit(&mut app, all[0]).frame = 2;
    assert_eq!(draw(&mut app).upload_bytes, BLOCK_ROWS as u64 * QUAD_BYTES);
}

#[test]
fn sprites_out_of_view_are_not_sent_and_show_when_the_camera_comes() {
    let mut app = sprite_app();
    draw(&mut app);
    let dot = Sprite::circle(5.0).color(RED);
    let far = Vec::from_iter((0..3000).map(|index| put(&mut app, dot.clone(), 50.0 + 1000.0 * index as f32, 50.0)));
    assert_eq!(draw(&mut app).upload_bytes, QUAD_BYTES);
    move_to(&mut app, far[5], 5050.0, 20.0);
    assert_eq!(draw(&mut app).upload_bytes, 0);

    camera(&mut app).origin.x = 2_500_010.0;
    Picture::of(&mut app).expect(40, 50, RED).expect(50, 50, BLACK);
    // Its position is far out of view, and only its turning brings it in.
    let beam = Sprite::rectangle([4.0, 2000.0]).pivot(Anchor::TOP).color(GREEN);
    app.world_mut()
        .spawn((beam, Transform { rotation: std::f32::consts::FRAC_PI_2, ..Transform::from_xy(2_502_000.0, 80.0) }));
    Picture::of(&mut app).expect(100, 80, GREEN);
    camera(&mut app).origin.y = 1000.0;
    assert_eq!(Picture::of(&mut app).red_area(), 0.0);
}
