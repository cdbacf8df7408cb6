use stoa::glam::IVec2;
use stoa::prelude::*;

use crate::scene::{BLACK, BLUE, GREEN, Picture, RED, SIZE, app_on, app_with, camera, draw};

const GREY: Color = Color::rgb(60, 60, 60);
const COLORS: [Color; 4] = [GREY, RED, GREEN, BLUE];

fn tiles() -> Tiles {
    Tiles::new().background(GREY).colors([RED, GREEN, BLUE])
}

fn app_with_map(layer: Tiles, map: TileMap) -> App {
    let mut app = app_with(layer);
    app.insert_resource(map);
    app
}

fn map(app: &mut App) -> &mut TileMap {
    app.world_mut().resource_mut()
}

/// For a map whose cells are one pixel each.
#[track_caller]
fn assert_shows_map(app: &mut App) {
    let picture = Picture::of(app);
    let origin = app.world().resource::<Camera>().origin;
    let map = app.world().resource::<TileMap>();
    for (x, y) in (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| (x, y))) {
        let tile = map.get(map.cell_at(origin + Vec2::new(x as f32, y as f32)));
        picture.expect(x, y, tile.map_or(BLACK, |tile| COLORS[usize::from(tile)]));
    }
}

#[test]
fn cells_have_their_colours_and_unpainted_ones_the_background() {
    let mut app = app_with_map(tiles(), TileMap::new([4, 3], 20.0).with_origin([10.0, 10.0]));
    for (cell, tile) in [([0, 0], 1), ([1, 0], 2), ([3, 2], 3), ([0, 2], 60_000)] {
        map(&mut app).set(cell, tile);
    }
    let picture = Picture::of(&mut app);
    picture.expect(9, 10, BLACK).expect(10, 10, RED).expect(29, 29, RED).expect(30, 29, GREEN).expect(29, 30, GREY);
    picture.expect(89, 69, BLUE).expect(90, 69, BLACK).expect(89, 70, BLACK).expect(15, 60, Color::WHITE);
    assert_eq!(draw(&mut app).draw_calls, 1);

    let camera = app.world_mut().resource_mut::<Camera>();
    (camera.origin, camera.zoom) = (Vec2::new(20.0, 20.0), 2.0);
    Picture::of(&mut app).expect(19, 19, RED).expect(20, 19, GREEN).expect(19, 20, GREY);
}

#[test]
fn of_millions_of_cells_only_the_changed_ones_are_uploaded() {
    let mut app = app_with_map(tiles(), TileMap::new([8191, 500], 1.0));
    app.world_mut().resource_mut::<Camera>().origin = Vec2::new(8000.0, 410.0);
    draw(&mut app);
    assert_eq!(draw(&mut app).upload_bytes, 0);

    for i in 0..150 {
        map(&mut app).set([8190 - i, 499 - i * 7 % 80], i as u16 % 3 + 1);
    }
    assert_eq!(draw(&mut app).upload_bytes, 150 * 8);
    assert_shows_map(&mut app);

    map(&mut app).set([5, 5], 1);
    map(&mut app).set([5, 5], TileMap::UNPAINTED);
    assert_eq!(draw(&mut app).upload_bytes, 0, "a change that was undone is none");
}

#[test]
fn no_change_costs_more_than_the_whole_map() {
    let mut app = app_with_map(tiles(), TileMap::new([101, 51], 1.0));
    draw(&mut app);
    map(&mut app).fill([1, 1], [90, 40], 2);
    assert_eq!(draw(&mut app).upload_bytes, 101 * 51 * 2);
    map(&mut app).set([100, 50], 1);
    assert_shows_map(&mut app);
}

#[test]
fn an_older_clone_is_shown_even_when_it_reaches_the_same_revision() {
    let mut app = app_with_map(tiles(), TileMap::new([150, 80], 1.0));
    map(&mut app).fill([0, 0], [9, 9], 3);
    let snapshot = map(&mut app).clone();
    map(&mut app).set([20, 20], 1);
    draw(&mut app);

    app.insert_resource(snapshot);
    map(&mut app).set([21, 20], 1);
    assert_eq!(draw(&mut app).upload_bytes, 2 * 8);
    assert_shows_map(&mut app);

    app.insert_resource(TileMap::new([80, 150], 1.0));
    assert_shows_map(&mut app);
}

#[test]
fn the_revision_rises_once_for_each_batch_that_changes_something() {
    let mut map = TileMap::new([10, 10], 1.0);
    assert!(map.set([1, 1], 1) && !map.set([1, 1], 1));
    assert_eq!(map.revision(), 1);
    map.batch(|map| {
        map.set([2, 2], 2);
        map.fill([0, 0], [2, 2], 2);
    });
    assert_eq!(map.revision(), 2);
    map.batch(|map| map.fill([0, 0], [2, 2], 2));
    assert_eq!(map.revision(), 2);
    assert_eq!([0, 1, 2, 9].map(|tile| map.count(tile)), [95, 0, 5, 0]);
}

#[test]
fn cells_off_the_map_are_left_alone() {
    let mut map = TileMap::new([4, 3], 10.0).with_origin([100.0, 0.0]);
    assert_eq!((map.cell_at([99.9, 29.9]), map.center_of([3, 0])), (IVec2::new(-1, 2), Vec2::new(135.0, 5.0)));
    for cell in [[-1, 0], [4, 0], [0, 3], [i32::MIN, i32::MAX]] {
        assert!(map.get(cell).is_none() && !map.set(cell, 1));
    }
    map.fill([-5, 2], [u32::MAX, u32::MAX], 1);
    assert_eq!(map.cells(), [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1]);
}

#[test]
#[should_panic = "cannot have 8193x1 cells"]
fn a_map_over_the_limit_is_refused() {
    TileMap::new([TileMap::MAX_SIDE + 1, 1], 1.0);
}

#[test]
fn the_minimap_is_redrawn_only_for_a_new_revision() {
    let mut app = app_with_map(tiles().views(Views::WorldAndMinimap), TileMap::new([80, 80], 10.0));
    app.insert_resource(Minimap::new(
        Rect::from_min_size([150.0, 50.0], [40.0, 40.0]),
        Rect::from_min_size([0.0, 0.0], [800.0, 800.0]),
    ));
    draw(&mut app);
    app.world_mut().resource_mut::<Camera>().origin.x += 5.0;
    map(&mut app).set([0, 0], TileMap::UNPAINTED);
    assert!(!draw(&mut app).minimap_redrawn);

    map(&mut app).fill([40, 40], [21, 20], 1);
    assert!(draw(&mut app).minimap_redrawn);
    assert!(!draw(&mut app).minimap_redrawn);
    let half_red = Color::rgb(191, 41, 41);
    Picture::of(&mut app).expect(169, 70, GREY).expect(170, 70, RED).expect(180, 70, half_red).expect(100, 70, GREY);
}

#[test]
fn a_tileset_gives_each_tile_a_tinted_picture() {
    const TILESET: &[u8] = br#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">
        <rect width="1" height="2" fill="lime"/><rect x="2" width="2" height="1" fill="white"/></svg>"#;
    let mut app = app_with_map(Tiles::new().background(GREY), TileMap::new([3, 1], 20.0));
    draw(&mut app);
    let image = app.world().resource::<Assets>().load_bytes("tileset", TILESET);
    app.world().resource::<Assets>().wait();
    app.add_layer(Tiles::new().tileset(image, [2, 1]).colors([Color::WHITE, BLUE]));
    map(&mut app).set([0, 0], 1);
    map(&mut app).set([1, 0], 2);

    // The first layer shows through, with its painted cells in white.
    let picture = Picture::of(&mut app);
    picture.expect(0, 19, GREEN).expect(9, 0, GREEN).expect(10, 0, Color::WHITE).expect(19, 0, Color::WHITE);
    picture.expect(20, 0, BLUE).expect(39, 9, BLUE).expect(39, 10, Color::WHITE).expect(45, 5, GREY);
}

#[test]
fn grid_lines_are_one_pixel_wide_and_go_when_cells_are_small() {
    let mut app = app_with_map(tiles().grid_lines(BLUE), TileMap::new([100, 100], 16.0));
    Picture::of(&mut app).expect(15, 5, GREY).expect(16, 5, BLUE).expect(17, 5, GREY).expect(5, 32, BLUE);
    app.world_mut().resource_mut::<Camera>().zoom = 0.25;
    Picture::of(&mut app).expect(16, 5, GREY);
}

#[test]
fn a_map_in_a_resource_of_ones_own_frees_its_textures_when_it_goes() {
    #[derive(Resource)]
    struct Level(TileMap);

    impl AsRef<TileMap> for Level {
        fn as_ref(&self) -> &TileMap {
            &self.0
        }
    }

    let mut app = app_with(Tiles::of::<Level>().background(GREY));
    assert_eq!(draw(&mut app).draw_calls, 0);
    let before = app.world().resource::<Renderer>().memory();
    let mut map = TileMap::new([50, 50], 1.0);
    map.set([1, 1], 1);
    Picture::of(app.insert_resource(Level(map))).expect(0, 0, GREY).expect(1, 1, Color::WHITE);

    app.world_mut().remove_resource::<Level>();
    Picture::of(&mut app).expect(0, 0, BLACK);
    assert_eq!(app.world().resource::<Renderer>().memory(), before);
}

#[test]
fn a_map_larger_than_a_texture_is_split() {
    let mut app = app_on(RenderPlugin::offscreen_within(SIZE, 1 << 20, 8, 256));
    app.add_layer(tiles()).insert_resource(TileMap::new([600, 300], 1.0));
    assert_eq!(draw(&mut app).draw_calls, 6);

    // The first round is sent as a list, and the second whole.
    for (round, cells) in [(0, 5000), (1, 200_000)] {
        let mut rng = Random::new(1).keyed(round);
        for _ in 0..cells {
            map(&mut app).set([600, 300].map(|side| rng.range(0..side)), rng.range(0..4));
        }
        for origin in [[150.0, 220.0], [450.0, 220.0]] {
            camera(&mut app).origin = origin.into();
            assert_shows_map(&mut app);
        }
    }
}

#[test]
fn a_shader_colours_each_point_from_the_tiles_around_it() {
    let right_halves_look_right = "
        fn shade(at: vec2f, cell_pixels: f32) -> vec4f {
            return tile_color(tile_at(vec2i(at + vec2f(10.0 / cell_pixels, 0.0))));
        }
    ";
    let mut app = app_with_map(tiles().shader(right_halves_look_right), TileMap::new([3, 1], 20.0));
    map(&mut app).set([1, 0], 1);
    map(&mut app).set([2, 0], 2);
    let picture = Picture::of(&mut app);
    picture.expect(9, 5, GREY).expect(10, 5, RED).expect(30, 5, GREEN).expect(59, 5, GREEN).expect(60, 5, BLACK);
}

#[test]
fn a_circle_paints_the_cells_whose_middles_it_covers() {
    for (center, radius, cells) in [
        ([125.0, 25.0], 10.0, 5),
        ([100.0, 0.0], 16.0, 3),
        ([0.0, 0.0], f32::INFINITY, 25),
        ([125.0, 25.0], -10.0, 0),
        ([f32::NAN, 25.0], 10.0, 0),
    ] {
        let mut map = TileMap::new([5, 5], 10.0).with_origin([100.0, 0.0]);
        map.fill_circle(center, radius, 1);
        assert_eq!((map.count(1), map.revision()), (cells, u64::from(cells > 0)), "{radius} around {center:?}");
    }
}

#[test]
fn a_shader_counts_cells_from_the_maps_corner_on_every_page() {
    // Its names are ones that the map's own shader might have taken.
    let right_of_300 = "
        const map = 300.0;

        fn palette(tile: u32) -> vec4f {
            return tile_color(tile);
        }

        fn shade(at: vec2f, cell_pixels: f32) -> vec4f {
            return palette(select(0u, tile_at(vec2i(at)), at.x > map));
        }
    ";
    let mut app = app_on(RenderPlugin::offscreen_within(SIZE, 1 << 20, 8, 256));
    app.add_layer(tiles().shader(right_of_300)).insert_resource(TileMap::new([600, 10], 1.0));
    map(&mut app).fill([290, 0], [20, 10], 1);
    camera(&mut app).origin = Vec2::X * 280.0;
    Picture::of(&mut app).expect(19, 5, GREY).expect(20, 5, RED).expect(29, 5, RED).expect(30, 5, GREY);
}
