//! A value of each of the library's own types that can be saved, and the fixtures that were written from those.
//!
//! The fixtures never change. A type that gains a saved form later needs new ones.

use std::fmt::Debug;
use std::time::Duration;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use stoa::prelude::*;
use stoa::{Animation, AnimationFinished, Blend, Clip, Flash, Sprite, SpriteBatch, SpritePlugin, SpriteSheet};
use stoa::{Cells, Checkpoint, Coordinates, FieldRef, Follow, IsA, Prefab, Value};
use stoa::{Located, NeighborGrid, NeighborSpace};

use crate::model_game::{self, Knows, Owes, Stunned, Values};
use crate::{both_formats, named};

const SAVE: &[u8] = include_bytes!("fixtures/version_2_catalogue.save");
const TEXT: &[u8] = include_bytes!("fixtures/version_2_catalogue.ron");
const CHECKPOINT: &[u8] = include_bytes!("fixtures/version_1_catalogue.checkpoint");

const MOMENT: Duration = Duration::from_millis(10);
const TINT: Color = Color::rgba(1, 2, 3, 4);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Boid {
    at: Vec2,
}

impl Located for Boid {
    type Position = Vec2;
    const POSITION: FieldRef<Self, Vec2> = field!(Boid, at);
}

type Spaces = model_game::Spaces<[NeighborSpace<Boid>; 2]>;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Finished(Vec<AnimationFinished>);

fn note_finished(mut events: EventReader<AnimationFinished>, mut finished: ResMut<Finished>) {
    finished.0.extend(events.read().cloned());
}

fn new() -> App {
    let mut app = App::new();
    app.threads(1).add_plugin(SpritePlugin).init_resource::<Finished>().add_systems(FixedUpdate, note_finished);
    app.register_asset_loader(&["sheet"], |context| {
        let page = context.add("page", Image::new([2, 1], [TINT; 2]));
        Ok(SpriteSheet::grid(page, [2, 1]).clip("fall", Clip::new(0..2, MOMENT).once()))
    });
    app.add_plugin(model_game::plugin);
    let types = app.saved_types().component::<Boid>("Boid").component::<Text>("Text");
    types.resource::<Spaces>("Spaces").resource::<Finished>("Finished");
    app.world_mut().resource_mut::<Assets>().embed([
        ("art/dot.svg", &br#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="1"/></svg>"#[..]),
        ("art/hero.sheet", b"-"),
        ("emoji.ttf", include_bytes!("../render/fonts/emoji-colr0.ttf")),
    ]);
    app
}

fn values(hero: Entity) -> Values {
    let mut timers = [Timer::once(MOMENT), Timer::repeating(2 * MOMENT)];
    timers.iter_mut().for_each(|timer| _ = timer.tick(5 * MOMENT));
    let eases = [Ease::Linear, Ease::In, Ease::Out, Ease::InOut, Ease::Back, Ease::Elastic];
    let random = Random::new(7).stream("loot");
    let transform = Transform { translation: Vec2::new(1.0, 2.0), rotation: 0.5, scale: Vec2::new(3.0, 4.0) };
    let sheared = GlobalTransform::IDENTITY.mul_transform(transform).mul_transform(transform);
    let scalars = vec![true.into(), i128::MIN.into(), 0.1_f32.into(), 0.1_f64.into(), "é".into(), hero.into()];
    let fields = || [("inner", Value::Opaque)];
    Values {
        timers,
        tweens: eases.map(|ease| Tween::new(1.0, 2.0, MOMENT).ease(ease)),
        follow: Follow::new(3.0).snap_within(0.5),
        random: (random, random.keyed(2)),
        rect: Rect::from_min_size([1.0, 2.0], [3.0, 5.0]),
        transforms: (transform, sheared),
        reflected: vec![Value::List(scalars), Value::from_fields(fields()), Value::from_variant("Wrap", fields())],
    }
}

/// The values of the components that are defined at run time.
fn defined(hero: Entity) -> [(&'static str, Value); 2] {
    let pet = Value::from_fields([
        ("tame", true.into()),
        ("age", (-3).into()),
        ("weight", 0.1.into()),
        ("call", "woof".into()),
        ("owner", Value::of(&Some(hero))),
        ("path", Value::of(&vec![Vec2::X, Vec2::Y])),
        ("gait", Value::of(&Ease::Back)),
        ("fur", Value::of(&TINT)),
        ("pen", Value::of(&values(hero).rect)),
        ("nap", Value::of(&MOMENT)),
    ]);
    [("Pet", pet), ("Wet", Value::from_fields([("drops", 9.into())]))]
}

fn spaces(world: &mut World) -> Spaces {
    let mut tiles = TileMap::new([3, 2], 16.0).with_origin([1.0, 2.0]);
    tiles.fill([1, 0], [2, 2], 7);

    let (mut hashed, mut flat) = (SpatialGrid::new(2.0), NeighborGrid::periodic(Vec2::new(8.0, 6.0), 2.0));
    let mut deep = NeighborGrid::bounded(DVec3::NEG_ONE, DVec3::splat(9.0), 2.5);
    let entry = |boid: &Boid| (boid.at, boid.at.x as u8);
    hashed.rebuild(&mut world.query::<&Boid>(), entry);
    flat.rebuild(&mut world.query::<&Boid>(), entry);
    deep.rebuild(&mut world.query::<&Boid>(), |boid| (boid.at.as_dvec2().extend(0.1), 5));
    // One drifts within its cell, and one strays twice.
    for (index, x) in [(0, 1.25), (1, 7.0), (1, 0.5)] {
        flat.set(index, Vec2::new(x, 1.0), 9);
    }

    let mut cells = [Cells::bounded([2, 3]), Cells::periodic([3, 2])];
    for (name, payload) in [("hero", 1), ("orc", 2), ("dog", 3)] {
        cells.iter_mut().for_each(|cells| cells.insert(named(world, name), [1, 0], payload));
    }
    // From now on it keeps a list of its empty cells.
    cells[1].move_to_empty(named(world, "orc"), &mut Random::new(1).rng()).unwrap();

    let for_kernels = [NeighborSpace::bounded(Vec2::NEG_ONE, Vec2::ONE, 0.5), NeighborSpace::periodic(Vec2::ONE, 0.25)];
    Spaces { tiles, hashed, flat, deep, cells, for_kernels }
}

/// All that a user can see of them, with the order in which searches and draws find things.
fn seen_in(Spaces { tiles, hashed, flat, deep, cells, for_kernels }: Spaces) -> [String; 6] {
    fn entries<V: Coordinates + Debug>(grid: &NeighborGrid<V, u8>, radius: V::Scalar) -> String {
        let found = grid.within_radius(grid.get(0).0, radius).map(|found| (found.index, found.position, found.payload));
        format!("{grid:?} {:?}", Vec::from_iter(found))
    }
    let cells = cells.map(|mut cells| {
        let mut rng = Random::new(2).rng();
        let draws: [_; 8] = std::array::from_fn(|_| cells.random_empty_cell(&mut rng));
        format!("{cells:?} {:?} {draws:?}", Vec::from_iter(cells.iter()))
    });
    [
        format!("{:?} {:?} {:?}", tiles.size(), tiles.bounds(), tiles.cells()),
        format!("{hashed:?} {:?}", Vec::from_iter(hashed.within_radius(Vec2::ZERO, 20.0))),
        entries(&flat, 2.9),
        entries(&deep, 20.0),
        cells.concat(),
        format!("{for_kernels:?}"),
    ]
}

/// Every source of a sprite, and every kind of handle: plain, sized and a part of a file.
fn looks(assets: &Assets) -> (Sprite, SpriteBatch, Text, Animation, Flash) {
    let sheet = assets.load_as::<SpriteSheet>("art/hero.sheet");
    let page = sheet.wait().unwrap().frames()[0].image().clone();
    let images = [assets.load("art/dot.svg"), assets.load_svg("art/dot.svg", [32, 16]), page].map(Sprite::new);
    let batch = images.into_iter().chain([Sprite::circle(2.0), Sprite::rectangle([3.0, 4.0])]);

    let sprite = Sprite::new(sheet).frame(1).color(TINT).custom_size([5.0, 6.0]).pivot(Anchor::BOTTOM).nearest();
    let mut sprite = sprite.blend(Blend::Additive).z(2.0).y_offset(3.0).order(-4);
    (sprite.flash, sprite.flip_x, sprite.flip_y, sprite.flip_diagonal) = (0.5, true, true, true);
    let text = Text::new("Go!").font(assets.load_as("emoji.ttf")).size(9.0).wrap(80.0).anchor(Anchor::RIGHT);
    let text = text.color(TINT).shadow(Color::rgb(5, 6, 7)).background(Color::rgb(8, 9, 10));
    let mut animation = Animation::new("fall").speed(0.5).despawn_when_finished();
    animation.elapsed = MOMENT;
    (sprite, batch.map(|sprite| (Vec2::Y, sprite)).collect(), text, animation, Flash::new(MOMENT))
}

fn swap<T: Clone + Default + Send + 'static>(In(new): In<T>, mut kept: Local<T>) -> T {
    std::mem::replace(&mut *kept, new)
}

/// Gives a value to a `Local` of each type that needs no name, and says of each whether it had that value already.
fn set_locals(world: &mut World) -> Vec<bool> {
    let hero = named(world, "hero");
    macro_rules! set {
        ($($value:expr),*) => { vec![$(world.run_system_cached_with(swap, $value).unwrap() == $value),*] };
    }
    let unsigned = set!(1_u8, 2_u16, 3_u32, 4_u64, u128::MAX, 5_usize, true);
    let signed = set!(-1_i8, -2_i16, -3_i32, -4_i64, i128::MIN, -5_isize, 0.1_f32, 0.1_f64);
    let others = set!(String::from("é"), MOMENT, Vec2::Y, Some(Timer::once(MOMENT)), Some(hero), vec![hero]);
    [unsigned, signed, others].concat()
}

const BOIDS: [(&str, Vec2); 3] =
    [("hero", Vec2::new(1.0, 1.0)), ("orc", Vec2::new(4.0, 3.0)), ("dog", Vec2::new(2.5, 1.5))];

fn in_progress() -> App {
    let mut app = new();
    let world = app.world_mut();
    // So that the ids are not those that a load gives.
    let ghost = world.spawn(());
    world.despawn(ghost).unwrap();
    let sheet = world.resource::<Assets>().load_as::<SpriteSheet>("art/hero.sheet");
    world.spawn((Name::new("fallen"), Sprite::new(sheet), Animation::new("fall")));
    (0..8).for_each(|_| app.step(2 * MOMENT));

    let world = app.world_mut();
    let [hero, orc, dog] = BOIDS.map(|(name, at)| world.spawn((Name::new(name), Boid { at })));
    world.insert(orc, Stunned(3)).unwrap();
    for (name, value) in defined(hero) {
        world.insert_value(dog, world.component_type(name).unwrap(), &value).unwrap();
    }
    world.insert_edge(orc, hero, Owes(dog)).unwrap();
    world.insert_edge(hero, orc, Owes(hero)).unwrap();
    world.insert_edge(dog, hero, Knows).unwrap();
    let prefab = world.spawn((Prefab, Stunned(7)));
    world.spawn((Name::new("instance"), IsA(prefab)));
    world.spawn((Name::new("dressed"), looks(world.resource())));
    let spaces = spaces(world);
    world.insert_resource(spaces);
    world.insert_resource(values(hero));
    assert!(!set_locals(world).contains(&true));
    app
}

fn assert_is_the_catalogue(world: &mut World) {
    world.check_invariants();
    let [hero, orc, dog, instance, dressed, fallen] =
        ["hero", "orc", "dog", "instance", "dressed", "fallen"].map(|name| named(world, name));
    assert_eq!(world.resource::<Values>(), &values(hero));
    assert_eq!([hero, orc, dog].map(|boid| world.get::<Boid>(boid).unwrap().at), BOIDS.map(|(_, at)| at));
    assert_eq!([hero, orc, dog].map(|boid| world.get::<Stunned>(boid)), [None, Some(&Stunned(3)), None]);
    for (name, value) in defined(hero) {
        let ty = world.component_type(name).unwrap();
        assert_eq!(world.reflect(dog, ty).unwrap().to_value(), value);
        assert!(world.reflect(hero, ty).is_err());
    }

    assert_eq!(Vec::from_iter(world.edges::<Owes>().iter()), [(orc, hero, &Owes(dog)), (hero, orc, &Owes(hero))]);
    assert!([(hero, dog), (dog, hero)].iter().all(|&(from, to)| world.edges::<Knows>().contains(from, to)));
    assert!(world.has::<Prefab>(world.get::<IsA>(instance).unwrap().0));
    assert_eq!(world.get_inherited::<Stunned>(instance), Some(&Stunned(7)));
    assert_eq!(seen_in(world.resource::<Spaces>().clone()), seen_in(spaces(world)));

    let (sprite, batch, text, animation, flash) = looks(world.resource());
    let expected = (&sprite, &batch, &text, &animation, &flash);
    assert_eq!(world.query::<(&Sprite, &SpriteBatch, &Text, &Animation, &Flash)>().get(dressed), Ok(expected));
    let fall = world.get::<Animation>(fallen).unwrap();
    assert_eq!((fall.is_finished(), fall.elapsed), (true, 2 * MOMENT));
    let finished = world.resource::<Finished>().0.iter().map(|event| (event.entity, &*event.clip));
    assert_eq!(Vec::from_iter(finished), [(fallen, "fall")]);
}

#[test]
fn the_saved_games_open() {
    let fixtures = [SAVE, TEXT].map(SavedGame::from_bytes);
    for game in fixtures.iter().chain(&both_formats(in_progress().world())) {
        let mut app = new();
        app.load(game).unwrap();
        assert_is_the_catalogue(app.world_mut());
    }
}

#[test]
fn the_checkpoint_opens() {
    for checkpoint in [Checkpoint::from_bytes(CHECKPOINT), in_progress().checkpoint().unwrap()] {
        let mut app = new();
        app.resume(&checkpoint).unwrap();
        let world = app.world_mut();
        assert_is_the_catalogue(world);

        // What only a checkpoint keeps.
        assert_eq!(set_locals(world), [true; 21]);
        let (saved, mut payloads) = (world.resource::<Spaces>().clone(), Vec::new());
        assert_eq!(saved.tiles.revision(), spaces(world).tiles.revision());
        saved.flat.write_back(&mut world.query::<&Boid>(), |_, _, payload| payloads.push(payload));
        assert_eq!(payloads, [9, 9, 2]);
    }
}

#[test]
fn a_clip_may_end_just_before_a_checkpoint() {
    let mut app = new();
    let sheet = app.world().resource::<Assets>().load_as::<SpriteSheet>("art/hero.sheet");
    app.world_mut().spawn((Sprite::new(sheet), Animation::new("fall")));
    let mut heard = Vec::new();
    for _ in 0..4 {
        app.tick();
        let mut resumed = new();
        resumed.resume(&app.checkpoint().unwrap()).unwrap();
        resumed.tick();
        heard.push(resumed.world().resource::<Finished>().0.len());
    }
    assert_eq!(heard, [0, 1, 1, 1]);
}
