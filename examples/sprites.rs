//! Fish in a sea far larger than the window. The camera follows one, and a minimap shows them all.

use stoa::Follow;
use stoa::prelude::*;

const SEA: Vec2 = Vec2::new(6000.0, 4000.0);

/// Two frames side by side: the tail up and the tail down.
const FISH: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="32" fill="#fff">
    <g id="body"><ellipse cx="38" cy="16" rx="23" ry="13"/><circle cx="50" cy="12" r="3" fill="#123"/></g>
    <use href="#body" x="64"/>
    <path d="M20 16 3 2 6 22zM84 16 70 10 67 30z" fill="#bbb"/>
</svg>"##;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Fish {
    at: Vec2,
    velocity: Vec2,
    scale: f32,
    hue: f32,
    frame: u32,
    westward: bool,
}

#[derive(Component)]
struct Followed;

fn stock(random: Res<Random>, mut commands: Commands) {
    let fish = |index| {
        let mut rng = random.keyed(index);
        let (at, scale) = (SEA * Vec2::new(rng.fraction(), rng.fraction()), rng.range(0.4..1.4));
        let velocity = rng.direction() * Vec2::new(160.0, 40.0) * scale;
        Fish { at, velocity, scale, hue: rng.range(0.0..60.0), frame: 0, westward: false }
    };
    commands.spawn((Fish { at: SEA / 2.0, scale: 2.0, hue: 180.0, ..fish(0) }, Followed));
    for index in 1..2000 {
        commands.spawn(fish(index));
    }
}

fn swim(mut school: Query<&mut Fish>, time: Res<Time>) {
    let delta = time.delta_secs();
    school.for_each(|mut fish| {
        fish.at = (fish.at + fish.velocity * delta).rem_euclid(SEA);
        fish.frame = (fish.at.x / 20.0) as u32 % 2;
        fish.westward = fish.velocity.x < 0.0;
    });
}

fn watch(followed: Query<&Fish, With<Followed>>, time: Res<Time>, mut camera: ResMut<Camera>) {
    for fish in &followed {
        camera.follow(fish.at, Follow::new(4.0), time.delta_secs());
    }
}

fn main() -> Result<AppExit, RunError> {
    let mut app = App::new();
    app.add_plugin(WindowPlugin::new("Sprites"));
    let image = app.world().resource::<Assets>().load_svg_bytes("fish.svg", FISH.as_bytes(), [512, 128]);
    let sea = Rect::from_min_size(Vec2::ZERO, SEA);
    let camera = app.world_mut().resource_mut::<Camera>();
    (camera.bounds, camera.background) = (Some(sea), Color::rgb(8, 48, 84));

    let (at, scale, hue) = (field!(Fish, at), field!(Fish, scale), field!(Fish, hue));
    let fish = Sprites::at(at)
        .atlas(Atlas::new(image).grid([2, 1]))
        .fixed_size([64.0, 32.0])
        .frame(field!(Fish, frame))
        .facing_left(field!(Fish, westward))
        .scale(scale)
        .hue(hue)
        .sort_by(scale)
        .interpolate(100.0)
        .filter::<InView>();

    app.insert_resource(Minimap::new(Rect::from_min_size([16.0, 16.0], [240.0, 160.0]), sea).outline(Color::WHITE))
        .add_systems(Startup, stock)
        .add_systems(FixedUpdate, swim)
        .add_systems(Update, (watch, Culling::at(at).fixed_radius(80.0).system()))
        .add_layer(fish)
        .add_layer(Circles::at(at).hue(hue).fixed_radius(15.0).views(Views::Minimap))
        .add_layer(Circles::at(at).hue(hue).fixed_radius(100.0).filter::<With<Followed>>().views(Views::Minimap))
        .run()
}
