//! What a game's scenes leave behind on the GPU.

use stoa::prelude::*;

use crate::scene::{BLACK, GREEN, Picture, RED, app_with, ball, balls};

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Scene {
    Menu,
    Level,
}

#[derive(Resource)]
struct LevelArt(Atlas);

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Bat {
    at: Vec2,
    depth: f32,
}

const GREEN_SQUARE: &[u8] =
    br##"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><rect width="1" height="1" fill="#0f0"/></svg>"##;

fn open_menu(mut commands: Commands) {
    commands.spawn_batch((0..1500).map(|_| (ball(50.0, 50.0, 3.0, 0.0), DespawnOnExit(Scene::Menu))));
}

/// Each level has an image of its own.
fn open_level(assets: Res<Assets>, mut level: Local<u32>, mut commands: Commands) {
    *level += 1;
    let image = assets.load_svg_bytes(format!("{}.svg", *level), GREEN_SQUARE, [8, 8]);
    assets.wait();
    commands.insert_scoped_resource(Scene::Level, LevelArt(image.into()));
    let bat = |n| Bat { at: Vec2::new(150.0, 50.0), depth: n as f32 };
    commands.spawn_batch((0..300).map(move |n| (bat(n), DespawnOnExit(Scene::Level))));
}

#[test]
fn a_hundred_scene_changes_leak_no_buffers_or_textures() {
    let mut app = app_with(balls());
    let bats = Sprites::at(field!(Bat, at)).sort_by(field!(Bat, depth)).interpolate(10.0);
    app.add_layer(bats.atlas_in(|art: &LevelArt| &art.0)).insert_state(Scene::Menu);
    app.add_systems(OnEnter(Scene::Menu), open_menu).add_systems(OnEnter(Scene::Level), open_level);

    let mut visit = |scene, entities, left, right| {
        app.world_mut().resource_mut::<NextState<Scene>>().set(scene);
        app.tick();
        Picture::of(&mut app).expect(50, 50, left).expect(150, 50, right);
        assert_eq!(app.world().len(), entities);
        app.world().resource::<Renderer>().memory()
    };
    let mut round_trip = || [visit(Scene::Level, 300, BLACK, GREEN), visit(Scene::Menu, 1500, RED, BLACK)];

    round_trip();
    let [in_level, in_menu] = round_trip();
    assert!(in_menu.buffers > 0 && in_level.textures > in_menu.textures, "{in_level:?} and {in_menu:?}");
    for _ in 0..50 {
        assert_eq!(round_trip(), [in_level, in_menu]);
    }
}
