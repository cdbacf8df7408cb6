use stoa::SpriteFrame;

use super::*;
use crate::scene::{BLACK, Picture, draw};

fn gpu_bytes(app: &mut App) -> u64 {
    (0..2).for_each(|_| _ = draw(app));
    app.world().resource::<Renderer>().memory().bytes
}

#[test]
fn sheets_that_come_one_by_one_fill_many_pages_and_take_one_call() {
    for plugin in [RenderPlugin::offscreen_within(SIZE, 1 << 20, 8, 256), RenderPlugin::offscreen_as_webgl2(SIZE)] {
        let mut app = sprite_app_on(plugin);
        let color = |index: u32| Color::rgb(index as u8 * 5, 255 - index as u8 * 5, 99);
        for index in 0..50 {
            let image = plain(&app, [30 + index, 80 - index], color(index));
            put(&mut app, Sprite::new(image).custom_size([3.0, 20.0]), 2.5 + 4.0 * index as f32, 50.0);
            if index % 7 == 0 {
                assert_eq!(draw(&mut app).draw_calls, 1);
            }
        }
        let picture = Picture::of(&mut app);
        (0..50).for_each(|index| _ = picture.expect_box([1 + 4 * index, 40], [3, 20], [color(index); 4]));
    }
}

#[test]
fn a_frame_larger_than_a_page_or_than_the_device_keeps_its_place_in_the_order() {
    let mut app = sprite_app_on(RenderPlugin::offscreen_within(SIZE, 1 << 20, 8, 256));
    let (large, huge) = (Sprite::new(quartered(&app, [160, 40])), Sprite::new(quartered(&app, [600, 40])));
    let small = Sprite::new(plain(&app, [10, 80], Color::rgb(255, 255, 0)));
    put(&mut app, large, 100.0, 25.0);
    put(&mut app, small, 60.0, 50.0);
    put(&mut app, huge.custom_size([180.0, 20.0]), 100.0, 75.0);
    let picture = Picture::of(&mut app);
    picture.expect_box([20, 5], [160, 40], QUARTERS).expect_box([10, 65], [180, 20], QUARTERS);
    picture.expect(60, 20, Color::rgb(255, 255, 0)).expect(60, 70, RED);
    assert_eq!(draw(&mut app).draw_calls, 2);
}

#[test]
fn a_sheet_stays_packed_while_it_has_a_handle_and_is_freed_with_the_last() {
    let mut app = sprite_app();
    let dot = Sprite::new(plain(&app, [4, 4], RED));
    put(&mut app, dot, 10.0, 10.0);
    let at_first = gpu_bytes(&mut app);

    let frames = [[200, 200], [1100, 8]].map(|size| SpriteFrame::new(plain(&app, size, GREEN)));
    let sheet = assets(&app).add("boss", SpriteSheet::new(frames).nearest());
    for is_first in [true, false] {
        let boss = put(&mut app, Sprite::new(sheet.clone()), 150.0, 50.0);
        assert_eq!(draw(&mut app).upload_bytes > 1000, is_first);
        app.world_mut().despawn(boss).unwrap();
        assert!(gpu_bytes(&mut app) > at_first + 160_000);
    }
    drop(sheet);
    assert_eq!(gpu_bytes(&mut app), at_first);
    Picture::of(&mut app).expect(10, 10, RED).expect(150, 50, BLACK);
}

#[test]
fn a_new_value_of_an_image_or_a_sheet_shows_in_every_kind_of_layer() {
    #[derive(Component)]
    struct Old(Vec2);

    let mut app = sprite_app();
    let (picture, other) = (plain(&app, [10, 10], RED), plain(&app, [20, 10], BLUE));
    let sheet = assets(&app).add("sheet", SpriteSheet::grid(picture.clone(), [1, 1]));
    put(&mut app, Sprite::new(picture.clone()), 20.0, 50.0);
    put(&mut app, Sprite::new(sheet.clone()), 60.0, 50.0);
    app.add_layer(Sprites::at(field!(Old, 0)).atlas(picture.clone())).world_mut().spawn(Old(Vec2::new(100.0, 50.0)));
    let mut map = TileMap::new([1, 1], 12.0).with_origin([134.0, 44.0]);
    map.set([0, 0], 1);
    app.insert_resource(map).add_layer(Tiles::new().tileset(picture.clone(), [1, 1]));
    Picture::of(&mut app).expect(20, 50, RED).expect(60, 50, RED).expect(100, 50, RED).expect(140, 50, RED);

    assets(&app).replace(&picture, image([12, 12], |_, _| GREEN));
    let shown = Picture::of(&mut app);
    [14, 54, 94, 134].into_iter().for_each(|left| _ = shown.expect_box([left, 44], [12, 12], [GREEN; 4]));
    assets(&app).replace(&sheet, SpriteSheet::grid(other, [1, 1]));
    Picture::of(&mut app).expect_box([50, 45], [20, 10], [BLUE; 4]);
}
