use stoa::SpriteBatch;

use super::*;
use crate::scene::{BLACK, Picture, draw};

#[derive(Component)]
struct Marked;

#[test]
fn sheets_images_and_shapes_share_one_order_and_one_call() {
    let mut app = sprite_app();
    let sheet = Sprite::new(assets(&app).add("sheet", four_frames(&app))).frame(1).custom_size([40.0, 40.0]);
    let blue = Sprite::new(plain(&app, [40, 40], BLUE));
    let hero = put(&mut app, sheet, 100.0, 52.0);
    put(&mut app, Sprite::circle(20.0).color(RED), 85.0, 50.0);
    put(&mut app, blue, 115.0, 54.0);
    Picture::of(&mut app).expect(90, 50, GREEN).expect(100, 50, BLUE).expect(70, 50, RED);
    assert_eq!(draw(&mut app).draw_calls, 1);

    move_to(&mut app, hero, 100.0, 48.0);
    Picture::of(&mut app).expect(90, 50, RED).expect(110, 50, BLUE);
    edit(&mut app, hero).y_offset = 7.0;
    Picture::of(&mut app).expect(90, 50, GREEN).expect(110, 50, GREEN);
    edit(&mut app, hero).z = -0.5;
    Picture::of(&mut app).expect(90, 50, RED).expect(110, 50, BLUE).expect(100, 29, GREEN);
}

#[test]
fn a_hero_walks_between_the_sprites_of_a_batch() {
    let mut app = sprite_app();
    let tree = |y, color| (Vec2::new(0.0, y), Sprite::rectangle([20.0, 30.0]).pivot(Anchor::BOTTOM).color(color));
    let wood = app
        .world_mut()
        .spawn((SpriteBatch::from_iter([tree(20.0, GREEN), tree(0.0, BLUE)]), Transform::from_xy(100.0, 50.0)));
    put(&mut app, Sprite::rectangle([10.0, 30.0]).pivot(Anchor::BOTTOM).color(RED), 100.0, 60.0);
    Picture::of(&mut app).expect(100, 25, BLUE).expect(100, 35, RED).expect(100, 45, GREEN);

    app.world_mut().get_mut::<SpriteBatch>(wood).unwrap().sprites_mut()[0].1.color = WHITE;
    Picture::of(&mut app).expect(100, 45, WHITE);
    for (x, expected) in [(3000.0, BLACK), (2000.0, BLACK), (30.0, WHITE)] {
        move_to(&mut app, wood, x, 50.0);
        Picture::of(&mut app).expect(30, 45, expected).expect(100, 45, RED);
    }
    app.world_mut().despawn(wood).unwrap();
    Picture::of(&mut app).expect(30, 45, BLACK);
}

/// Enough of them for the radix sort and for several threads, in tables and rows that keep changing.
#[test]
fn a_crowd_with_many_ties_is_in_the_order_of_a_plain_sort() {
    const COLUMNS: u64 = 200;
    let mut app = sprite_app();
    let sprite = |index: u64| {
        let mut rng = Random::new(1).keyed(index);
        let mut pick = |keys: &[f32]| keys[rng.range(0..keys.len())];
        let (z, y) = (pick(&[-3.0, -0.0, 0.0, 0.1]), pick(&[-1e9, -51.3, -50.0, 0.001, 0.002, 7.0]));
        let color = Color::rgb((index / COLUMNS) as u8 * 2, 255, 0);
        let sprite = Sprite::rectangle([1.0, 2.0]).color(color).z(z).y_offset(y).order(pick(&[-1.0, 0.0]) as i32);
        (sprite, Transform::from_xy((index % COLUMNS) as f32 + 0.5, 50.0))
    };
    let mut crowd = Vec::from_iter((0..COLUMNS * 90).map(sprite).map(|it| (it.0.clone(), app.world_mut().spawn(it))));
    let mut columns = vec![Vec::new(); COLUMNS as usize];
    crowd.drain(..).enumerate().for_each(|(index, member)| columns[index % COLUMNS as usize].push(member));
    let depth = |(sprite, entity): &(Sprite, Entity)| (sprite.z, sprite.y_offset, sprite.order, *entity);
    columns.iter_mut().for_each(|column| column.sort_by(|a, b| depth(a).partial_cmp(&depth(b)).unwrap()));

    for round in 0..3 {
        let picture = Picture::of(&mut app);
        for (x, column) in (0..).zip(&mut columns) {
            let (top, _) = column.last().unwrap();
            assert_eq!(picture.at(x, 50).red.div_ceil(2), top.color.red / 2, "column {x} in round {round}");
            for (_, entity) in column.split_off(column.len() - 25) {
                app.world_mut().despawn(entity).unwrap();
            }
            app.world_mut().insert(column.last().unwrap().1, Marked).unwrap();
        }
    }
}
