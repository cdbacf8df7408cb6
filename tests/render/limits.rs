//! A device with tiny limits draws what a large one does.

use stoa::Layer;
use stoa::prelude::*;

use crate::scene::*;

#[derive(Component)]
struct Marked;

/// Checks that both devices agree through spawns, writes and despawns. Returns the small one's draw calls.
fn calls_within(buffer_bytes: u64, vertex_buffers: u32, layer: impl Fn() -> Circles) -> u32 {
    let small = RenderPlugin::offscreen_within(SIZE, buffer_bytes, vertex_buffers, 256);
    let [mut small, mut large] = [small, RenderPlugin::offscreen(SIZE)].map(app_on);
    for app in [&mut small, &mut large] {
        app.add_layer(layer());
    }
    for round in 0..4 {
        for world in [&mut small, &mut large].map(App::world_mut) {
            let mut rng = Random::new(5).keyed(round);
            for entity in Vec::from_iter(world.query::<Entity>()) {
                match rng.range(0..4) {
                    0 => world.despawn(entity).unwrap(),
                    1 => world.insert(entity, Marked).unwrap(),
                    _ => world.get_mut::<Ball>(entity).unwrap().x += 1.0,
                }
            }
            world.spawn_batch(
                (0..1500).map(|_| ball(rng.range(0.0..200.0), rng.range(0.0..100.0), 1.0, rng.range(0.0..360.0))),
            );
        }
        let picture = Picture::of(&mut small);
        assert!(picture.red_area() > 0.0 && picture.0 == Picture::of(&mut large).0, "round {round}");
    }
    draw(&mut small).draw_calls
}

#[test]
fn more_instances_than_a_buffer_holds_are_split() {
    assert!(calls_within(4096, 8, balls) > 1);
    assert!(calls_within(4096, 8, || balls().sort_by(field!(Ball, y))) > 1);
}

#[test]
fn more_glyphs_than_a_buffer_holds_are_split() {
    let [mut small, mut large] = [4096, 1 << 20].map(|buffer_bytes| {
        let mut app = app_on(RenderPlugin::offscreen_within(SIZE, buffer_bytes, 8, 256));
        app.add_layer(Texts::new()).world_mut().spawn(Text::new("0123456789".repeat(30)).size(8.0).wrap(200.0));
        app
    });
    let picture = Picture::of(&mut small);
    assert!(picture.red_area() > 0.0 && picture.0 == Picture::of(&mut large).0);
    assert!(draw(&mut small).draw_calls > 1);
}

#[test]
fn more_fields_than_vertex_buffers_share_one() {
    assert_eq!(calls_within(1 << 20, 2, balls), 1);
    assert_eq!(calls_within(1 << 20, 4, balls), 1);
}

#[test]
fn an_image_or_a_minimap_larger_than_a_texture_is_shrunk() {
    let mut app = app_on(RenderPlugin::offscreen_within(SIZE, 1 << 20, 8, 256));
    let image = painted(&app, "wide", [1600, 60], |x, _| [RED, GREEN][x as usize / 800]);
    let sprites = || Sprites::at_xy(field!(Ball, x), field!(Ball, y)).atlas(image.clone());
    app.add_layer(sprites()).add_layer(sprites().views(Views::Minimap));
    app.world_mut().spawn(ball(100.0, 30.0, 0.0, 0.0));
    app.insert_resource(Minimap::new(
        Rect::from_min_size([0.0, 80.0], [1000.0, 20.0]),
        Rect::from_min_size([50.0, 20.0], [1000.0, 20.0]),
    ));
    let picture = Picture::of(&mut app);
    picture.expect(80, 30, RED).expect(120, 59, GREEN).expect(120, 60, BLACK).expect(30, 90, RED).expect(70, 90, GREEN);
}

#[test]
fn a_layer_with_no_fields_or_too_many_is_refused() {
    for count in [0, 100] {
        let bind = |layer: Layer, index| layer.bind(&format!("x{index}"), field!(Ball, x));
        let mut app = app_with((0..count).fold(Layer::new("odd", ""), bind));
        let error = stoa::render(app.world_mut()).unwrap_err().to_string();
        assert!(error.contains("`odd`") && error.contains(&format!("binds {count} fields")), "{error}");
    }
}

#[test]
fn buffers_shrink_after_a_crowd_has_gone() {
    let mut app = app_with(balls());
    app.add_layer(balls().sort_by(field!(Ball, y)));
    let mut memory_with = |count| {
        app.world_mut().despawn_all::<With<Ball>>();
        app.world_mut().spawn_batch((0..count).map(|_| ball(-50.0, 0.0, 1.0, 0.0)));
        draw(&mut app);
        app.world().resource::<Renderer>().memory()
    };
    let [before, crowded, after] = [1, 20_000, 1].map(&mut memory_with);
    assert!(crowded.bytes > before.bytes + 20_000 * 32);
    assert_eq!(after, before);
}

#[test]
fn a_preferred_backend_that_has_no_device_gives_way() {
    let mut app = App::new();
    app.configure(|settings| settings.backend = Some(stoa::Backend::WebGpu));
    app.add_plugin(RenderPlugin::offscreen(SIZE).unwrap()).add_layer(balls());
    app.world_mut().spawn(ball(50.0, 50.0, 9.0, 0.0));
    Picture::of(&mut app).expect(50, 50, RED);
}
