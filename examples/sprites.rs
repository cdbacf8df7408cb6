//! Hens in a wood far larger than the window, in one depth order with the trees. The camera follows a fox, whose bark
//! makes them flash, and a minimap shows them all.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Animation, AnimationFinished, Clip, Flash, Follow, Sprite, SpriteBatch, SpriteLayer, SpriteSheet};

const WOOD: Vec2 = Vec2::new(4000.0, 3000.0);

/// Four frames side by side: two of walking and two of pecking.
const HEN: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="32" stroke-linecap="round">
    <defs>
        <path id="body" d="M4 9q6 6 12 5t8 5q-1 7-10 7T4 9" fill="#fff"/>
        <g id="head"><circle cy="-5" r="3" fill="#e33"/><circle r="5" fill="#fff"/>
            <path d="m4-2 4 2-4 2" fill="#fb2"/><circle cx="1" cy="-1" r="1"/></g>
    </defs>
    <path d="m13 25-3 6m6-6 3 6m27-6v6m31-6v6m3-6v6m29-6v6m3-6v6" stroke="#fb2" stroke-width="1.5"/>
    <use href="#body"/><use href="#body" x="32" y="-1"/><use href="#body" x="64"/><use href="#body" x="96"/>
    <use href="#head" x="22" y="11"/><use href="#head" x="55" y="10"/>
    <use href="#head" transform="translate(87 17) rotate(30)"/><use href="#head" transform="translate(119 24) rotate(60)"/>
</svg>"##;

/// Two frames of running.
const FOX: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="40" stroke-linecap="round">
    <path d="m24 27-7 11m25-11 7 11m39-11 3 11m15-11-3 11" stroke="#421" stroke-width="3.5"/>
    <g id="fox" fill="#e72"><path d="M22 20Q8 26 1 10q14-3 21 10"/><path d="M1 10q5-1 8 1l-3 7" fill="#fff"/>
        <ellipse cx="33" cy="23" rx="15" ry="8"/><path d="m43 22 1-18 6 6 4-5 1 8 8 6z"/>
        <circle cx="52" cy="14" r="1.3" fill="#000"/></g>
    <use href="#fox" x="64" y="-2"/>
</svg>"##;

const TREE: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="80" height="128">
    <path d="M34 96h12v32H34z" fill="#642"/><path d="M40 28 80 104H0z" fill="#164"/><path d="M40 0 68 64H12z" fill="#285"/>
</svg>"##;

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Component)]
struct Fox;

fn populate(assets: Res<Assets>, random: Res<Random>, mut commands: Commands) {
    let millis = Duration::from_millis;
    let hen = SpriteSheet::grid(assets.load_bytes("hen.svg", HEN.as_bytes()), [4, 1])
        .pivot(Anchor::BOTTOM)
        .clip("walk", Clip::new([0, 1], millis(160)))
        .clip("peck", Clip::timed([(2, millis(200)), (3, millis(90))]).ping_pong().times(6));
    let fox = SpriteSheet::grid(assets.load_bytes("fox.svg", FOX.as_bytes()), [2, 1])
        .pivot(Anchor::BOTTOM)
        .clip("walk", Clip::new([0, 1], millis(120)));
    let (hen, fox) = (Sprite::new(assets.add("hen", hen)), Sprite::new(assets.add("fox", fox)));
    let tree = Sprite::new(assets.load_bytes("tree.svg", TREE.as_bytes())).pivot(Anchor::BOTTOM);
    let shadow = |width: f32| Sprite::circle(1.0).custom_size([width, width / 3.0]).color(Color::rgba(0, 20, 0, 130));

    let mut rng = random.rng();
    let places = Vec::from_iter((0..400).map(|_| WOOD * Vec2::new(rng.fraction(), rng.fraction())));
    let trees = places.into_iter().flat_map(|at| [(at, tree.clone()), (at, shadow(72.0).z(-1.0))]);
    commands.spawn(SpriteBatch::from_iter(trees));

    let at = Transform::from_translation(WOOD / 2.0);
    let mut walkers = vec![commands.spawn((Fox, fox, at, Animation::new("walk"), Velocity(Vec2::new(130.0, 50.0))))];
    walkers.extend((0..2000).map(|_| {
        let at = Transform::from_translation(WOOD * Vec2::new(rng.fraction(), rng.fraction()));
        let plumage = Color::rgb(230, rng.range(150..220), rng.range(90..150));
        let animation = Animation::new("walk").speed(rng.range(0.8..1.2));
        commands.spawn((hen.clone().color(plumage), at, animation, Velocity(rng.direction() * 30.0)))
    }));
    for walker in walkers {
        commands.spawn((shadow(26.0).z(-1.0), ChildOf(walker)));
    }
}

fn walk(mut walkers: Query<(&mut Transform, &mut Sprite, &Animation, &Velocity)>, time: Res<Time>) {
    walkers.for_each(|(mut at, mut sprite, animation, velocity)| {
        if animation.clip() == "walk" {
            at.translation = (at.translation + velocity.0 * time.delta_secs()).rem_euclid(WOOD);
            sprite.flip_x = velocity.0.x < 0.0;
        }
    });
}

fn peck(
    mut hens: Query<(Entity, &mut Animation), Without<Fox>>,
    mut finished: EventReader<AnimationFinished>,
    random: Res<Random>,
) {
    hens.for_each(|(hen, mut animation)| {
        if random.of(hen).chance(0.004) {
            animation.play("peck");
        }
    });
    for event in finished.read() {
        if let Ok((_, mut animation)) = hens.get_mut(event.entity) {
            animation.play("walk");
        }
    }
}

fn bark(fox: Single<&Transform, With<Fox>>, all: Query<(Entity, &Transform), With<Velocity>>, mut commands: Commands) {
    for (hearer, _) in all.iter().filter(|(_, at)| at.translation.distance(fox.translation) < 200.0) {
        commands.insert(hearer, Flash::new(Duration::from_millis(400)));
    }
}

fn watch(fox: Single<&Transform, With<Fox>>, time: Res<Time>, mut camera: ResMut<Camera>) {
    camera.follow(fox.translation, Follow::new(4.0), time.delta_secs());
}

fn main() -> Result<AppExit, RunError> {
    let mut app = App::new();
    app.add_plugin(WindowPlugin::new("Sprites"));
    let wood = Rect::from_min_size(Vec2::ZERO, WOOD);
    let camera = app.world_mut().resource_mut::<Camera>();
    (camera.bounds, camera.background) = (Some(wood), Color::rgb(96, 148, 72));

    let dots = || Circles::at(field!(Transform, translation)).views(Views::Minimap);
    app.insert_resource(Minimap::new(Rect::from_min_size([16.0, 16.0], [240.0, 180.0]), wood).outline(Color::WHITE))
        .add_systems(Startup, populate)
        .add_systems(FixedUpdate, (peck, walk, bark.run_if(every(Duration::from_secs(2))), propagate_transforms))
        .add_systems(Update, watch)
        .add_layer(SpriteLayer::new().interpolate(100.0))
        .add_layer(dots().fixed_radius(10.0).filter::<With<Velocity>>())
        .add_layer(dots().fixed_radius(70.0).fixed_color(Color::rgb(238, 119, 34)).filter::<With<Fox>>())
        .run()
}
