//! Propagation against a model that walks up from each entity.

use std::f32::consts::FRAC_PI_2;

use proptest::collection::vec;
use proptest::prelude::*;
use stoa::glam::Affine2;
use stoa::prelude::*;

use crate::seeded;

const ENTITIES: usize = 16;

fn propagating_app() -> App {
    let mut app = App::new();
    app.add_systems(FixedUpdate, propagate_transforms);
    app
}

fn global(world: &World, entity: Entity) -> Option<GlobalTransform> {
    world.get::<GlobalTransform>(entity).map(|global| *global)
}

/// What the entity's `GlobalTransform` should be after the next propagation.
fn model(world: &World, entity: Entity) -> Option<GlobalTransform> {
    let old = global(world, entity)?;
    let Some(local) = world.get::<Transform>(entity).filter(|_| !world.has::<Disabled>(entity)) else {
        return Some(old);
    };
    let above = world.parent(entity).and_then(|parent| model(world, parent));
    Some(above.unwrap_or_default().mul_transform(*local))
}

#[derive(Clone, Debug)]
enum Change {
    Place(Transform),
    Attach(usize),
    Detach,
    RemoveLocal,
    RemoveGlobal,
    Disable,
    Enable,
    Replace,
}

impl Change {
    fn apply(self, world: &mut World, entities: &mut [Entity], subject: usize) {
        let entity = entities[subject];
        // A cycle, or a component that is not there, is refused and changes nothing.
        _ = match self {
            Self::Place(transform) => world.insert(entity, transform),
            Self::Attach(parent) => world.set_parent(entity, entities[parent]),
            Self::Detach => world.remove::<ChildOf>(entity).map(drop),
            Self::RemoveLocal => world.remove::<Transform>(entity).map(drop),
            Self::RemoveGlobal => world.remove::<GlobalTransform>(entity).map(drop),
            Self::Disable => world.insert(entity, Disabled),
            Self::Enable => world.set_enabled(entity, true),
            Self::Replace => world.despawn(entity),
        };
        for entity in entities {
            if !world.contains(*entity) {
                *entity = world.spawn(Transform::from_xy(1.0, 2.0));
            }
        }
    }
}

/// Scaled evenly, and perhaps mirrored.
fn transform() -> impl Strategy<Value = Transform> {
    let sign = || prop_oneof![Just(1.0), Just(-1.0)];
    (-9.0_f32..9.0, -9.0_f32..9.0, -4.0_f32..4.0, 0.5_f32..2.0, sign(), sign()).prop_map(
        |(x, y, rotation, size, x_sign, y_sign)| Transform {
            translation: Vec2::new(x, y),
            rotation,
            scale: Vec2::new(x_sign, y_sign) * size,
        },
    )
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        6 => transform().prop_map(Change::Place),
        10 => (0..ENTITIES).prop_map(Change::Attach),
        1 => Just(Change::Detach),
        1 => Just(Change::RemoveLocal),
        1 => Just(Change::RemoveGlobal),
        1 => Just(Change::Disable),
        1 => Just(Change::Enable),
        1 => Just(Change::Replace),
    ]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn propagation_follows_the_model_as_the_trees_change(
        start in vec(transform(), ENTITIES),
        ticks in vec(vec((0..ENTITIES, change()), 0..8), 1..20),
    ) {
        let mut app = propagating_app();
        let mut entities: Vec<_> = start.into_iter().map(|transform| app.world_mut().spawn(transform)).collect();
        for changes in ticks {
            for (subject, change) in changes {
                change.apply(app.world_mut(), &mut entities, subject);
            }
            let expected: Vec<_> = entities.iter().map(|&entity| model(app.world(), entity)).collect();
            app.tick();
            let actual: Vec<_> = entities.iter().map(|&entity| global(app.world(), entity)).collect();
            prop_assert_eq!(actual, expected);
        }
    }

    #[test]
    fn transforms_compose_as_matrices_do(links in vec((transform(), prop_oneof![Just(1.0), 0.0_f32..2.0]), 1..5)) {
        let stretched = |(link, by): (Transform, f32)| Transform { scale: link.scale * Vec2::new(by, 1.0), ..link };
        let chain = Vec::from_iter(links.into_iter().map(stretched));
        let matrix = |t: &Transform| Affine2::from_scale_angle_translation(t.scale, t.rotation, t.translation);
        let expected: Affine2 = chain.iter().map(matrix).fold(Affine2::IDENTITY, |above, link| above * link);
        let actual = chain.iter().fold(GlobalTransform::IDENTITY, |above, &link| above.mul_transform(link));
        for point in [Vec2::ZERO, Vec2::X, Vec2::Y] {
            prop_assert!(actual.transform_point(point).abs_diff_eq(expected.transform_point2(point), 1e-3));
        }
    }
}

#[test]
fn an_uneven_scale_applies_before_the_rotation_and_causes_no_shear() {
    let parent = Transform { translation: Vec2::new(10.0, 0.0), rotation: FRAC_PI_2, scale: Vec2::new(2.0, 3.0) };
    let child =
        GlobalTransform::from(parent).mul_transform(Transform { rotation: 1.0, ..Transform::from_xy(1.0, 1.0) });
    assert!(child.translation.abs_diff_eq(Vec2::new(7.0, 2.0), 1e-5));
    assert_eq!((child.rotation, child.scale), (FRAC_PI_2 + 1.0, parent.scale));
}

#[test]
fn a_parent_without_a_transform_cuts_the_chain() {
    let mut app = propagating_app();
    let root = app.world_mut().spawn(Transform::from_xy(100.0, 0.0));
    let folder = app.world_mut().spawn(ChildOf(root));
    let leaf = app.world_mut().spawn((Transform::from_translation([1.0, 0.0]), ChildOf(folder)));
    app.tick();
    assert_eq!(global(app.world(), leaf).unwrap().translation.x, 1.0);
}

#[test]
fn a_disabled_parent_holds_its_children_where_it_last_was() {
    let mut app = propagating_app();
    let parent = app.world_mut().spawn(Transform::from_xy(100.0, 0.0));
    let child = app.world_mut().spawn((Transform::from_xy(1.0, 0.0), ChildOf(parent)));
    app.tick();
    app.world_mut().insert(parent, (Disabled, Transform::from_xy(500.0, 0.0))).unwrap();
    app.world_mut().insert(child, Transform::from_xy(2.0, 0.0)).unwrap();
    app.tick();
    assert_eq!(global(app.world(), child).unwrap().translation.x, 102.0);
}

#[test]
fn a_chain_a_million_deep_propagates() {
    let (mut app, step) = (propagating_app(), Transform::from_xy(1.0, 0.0));
    let world = app.world_mut();
    let root = world.spawn(step);
    let tip = (1..1_000_000).fold(root, |parent, _| world.spawn((step, ChildOf(parent))));
    app.tick();
    assert_eq!(global(app.world(), tip).unwrap().translation, Vec2::new(1e6, 0.0));
}

#[test]
fn a_grandchild_of_an_unevenly_scaled_parent_is_in_the_right_place() {
    let mut app = propagating_app();
    let world = app.world_mut();
    let body = world.spawn(Transform { scale: Vec2::new(3.0, 1.0), ..Transform::IDENTITY });
    let arm = world.spawn((Transform { rotation: FRAC_PI_2, ..Transform::IDENTITY }, ChildOf(body)));
    let hand = world.spawn((Transform::from_xy(10.0, 0.0), ChildOf(arm)));
    app.tick();
    let [arm, hand] = [arm, hand].map(|entity| global(app.world(), entity).unwrap());
    assert!(hand.translation.abs_diff_eq(Vec2::new(0.0, 10.0), 1e-4), "{hand:?}");
    assert_eq!(arm.transform_point([10.0, 0.0]), hand.translation);
}
