use std::f32::consts::FRAC_PI_2;

use stoa::SpriteFrame;

use super::*;
use crate::scene::{BLACK, Picture, camera, draw};
use crate::stderr::stderr_of;

#[test]
fn a_frame_is_any_rectangle_with_a_pivot_and_may_be_trimmed_or_rotated() {
    let mut app = sprite_app();
    let frame = SpriteFrame::new(quartered(&app, [40, 20])).rect([10, 4], [16, 10]);
    let trimmed = frame.clone().trimmed([2, 4], [30, 20]).pivot(Anchor::TOP_LEFT);
    let frames = [frame.clone(), frame.clone().pivot(Anchor::BOTTOM), frame.rotated().named("turned"), trimmed];
    let sheet = SpriteSheet::new(frames);
    assert_eq!((sheet.find_frame("turned"), sheet.frames()[2].size()), (Some(2), Some([10, 16])));
    let sheet = Sprite::new(assets(&app).add("sheet", sheet));
    (0..4).for_each(|frame| _ = put(&mut app, sheet.clone().frame(frame), 20.0 + 40.0 * frame as f32, 30.0));
    let flipped = put(&mut app, sheet.clone().frame(3), 60.0, 60.0);
    edit(&mut app, flipped).flip_x = true;
    put(&mut app, sheet.frame(3).custom_size([60.0, 20.0]).nearest(), 100.0, 60.0);

    Picture::of(&mut app)
        .expect_box([12, 25], [16, 10], QUARTERS)
        .expect_box([52, 20], [16, 10], QUARTERS)
        .expect_box([95, 22], [10, 16], [GREEN, WHITE, RED, BLUE])
        .expect_box([142, 34], [16, 10], QUARTERS)
        .expect_box([42, 64], [16, 10], [GREEN, RED, WHITE, BLUE])
        .expect_box([104, 64], [32, 10], QUARTERS);
}

#[test]
fn the_eight_flips_of_a_tile_stay_in_its_box() {
    let mut app = sprite_app();
    let tile = Sprite::new(quartered(&app, [16, 8])).pivot(Anchor::TOP_LEFT);
    for flips in 0..8 {
        let mut tile = tile.clone();
        [tile.flip_x, tile.flip_y, tile.flip_diagonal] = [1, 2, 4].map(|bit| flips & bit != 0);
        put(&mut app, tile, 10.0 + 22.0 * flips as f32, 40.0);
    }
    let picture = Picture::of(&mut app);
    for flips in 0..8 {
        let (size, corners) = if flips < 4 { ([16, 8], QUARTERS) } else { ([8, 16], [RED, BLUE, GREEN, WHITE]) };
        let corners = [0, 1, 2, 3].map(|corner| corners[corner ^ (flips % 4)]);
        picture.expect_box([10 + 22 * flips as u32, 40], size, corners);
    }
}

#[test]
fn transforms_turn_scale_and_nest_even_far_from_the_origin() {
    for origin in [Vec2::ZERO, Vec2::splat(16e6)] {
        let mut app = sprite_app();
        camera(app.add_systems(Update, propagate_transforms)).origin = origin;
        let sprite = Sprite::new(quartered(&app, [8, 6])).nearest();
        let at = Transform::from_translation(origin + 50.0);
        let parent =
            app.world_mut().spawn((sprite.clone(), Transform { rotation: FRAC_PI_2, scale: Vec2::splat(2.0), ..at }));
        let child = Transform { scale: Vec2::new(-1.0, 1.0), ..Transform::from_xy(0.0, -20.0) };
        app.world_mut().spawn((sprite, child, ChildOf(parent)));
        Picture::of(&mut app).expect_box([44, 42], [12, 16], [BLUE, RED, WHITE, GREEN]).expect_box(
            [84, 42],
            [12, 16],
            [WHITE, GREEN, BLUE, RED],
        );
    }
}

#[test]
fn neighbouring_frames_never_bleed_at_any_scale() {
    for is_nearest in [false, true] {
        let mut app = sprite_app();
        let stripes = image([39, 13], |x, _| if (13..26).contains(&x) { RED } else { GREEN });
        let sheet = SpriteSheet::grid(assets(&app).add("stripes", stripes), [3, 1]);
        let sheet = assets(&app).add("sheet", if is_nearest { sheet.nearest() } else { sheet });
        for (index, scale) in [0.1, 0.23, 0.4, 0.7, 1.0, 1.3, 2.9].into_iter().enumerate() {
            for (y, rotation) in [(25.2, 0.0), (70.6, 0.4)] {
                let at = Transform {
                    rotation,
                    scale: Vec2::splat(scale),
                    ..Transform::from_xy(10.3 + 26.0 * index as f32, y)
                };
                app.world_mut().spawn((Sprite::new(sheet.clone()).frame(1), at));
            }
        }
        let picture = Picture::of(&mut app);
        assert!(picture.0.pixels().iter().all(|pixel| [RED, BLACK].contains(pixel)) && picture.red_area() > 3000.0);
    }
}

#[test]
fn smooth_sprites_blend_and_have_mipmaps_and_nearest_ones_keep_every_pixel() {
    let mut app = sprite_app();
    let checks = Sprite::new(assets(&app).add("checks", image([63, 63], |x, y| [RED, BLACK][((x + y) % 2) as usize])));
    // Its odd size puts the middle of each pixel on the line between two texels.
    put(&mut app, checks.clone().nearest(), 40.0, 50.0);
    put(&mut app, checks.clone(), 110.0, 50.0);
    put(&mut app, checks.custom_size([13.0, 13.0]), 170.3, 50.0);

    let (picture, half_red) = (Picture::of(&mut app), Color::rgb(188, 0, 0));
    for (x, y) in (0..63).flat_map(|y| (0..63).map(move |x| (x, y))) {
        picture.expect(8 + x, 18 + y, [RED, BLACK][((x + y) % 2) as usize]);
    }
    (-4..4).for_each(|step: i32| {
        _ = picture.expect((110 + step) as u32, 50, half_red).expect((170 + step) as u32, 50, half_red)
    });
}

#[test]
fn a_frame_that_is_missing_or_outside_its_image_is_reported_once_and_the_rest_are_drawn() {
    let log = stderr_of(|| {
        let mut app = sprite_app();
        let frame = SpriteFrame::new(plain(&app, [8, 8], RED));
        let frames = [frame.clone(), frame.clone().rect([4, u32::MAX], [4, 4]), frame.rect([0, 0], [0, 0])];
        let sheet = Sprite::new(assets(&app).add("hero", SpriteSheet::new(frames)));
        (0..4).for_each(|frame| _ = put(&mut app, sheet.clone().frame(frame), 20.0 + 40.0 * frame as f32, 30.0));
        let lost = Sprite::new(assets(&app).load("no/such.png"));
        put(&mut app, lost, 50.0, 80.0);
        draw(&mut app);
        put(&mut app, sheet, f32::NAN, 0.0);
        assert_eq!(Picture::of(&mut app).red_area(), 64.0);
    });
    assert_eq!(log.matches("the sprite sheet hero has no frame 3: it has 3").count(), 1, "{log}");
    assert!(log.contains("frame 1 of the sprite sheet hero is not drawn") && log.contains("such.png"), "{log}");
}
