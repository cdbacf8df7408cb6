//! Which of several requirements gives a component its default.

use stoa::prelude::*;

#[derive(Component, Clone, Copy, Default)]
struct Mask(u8);

#[derive(Component, Default)]
#[require(Mask)]
struct Hitbox;

#[derive(Component, Default)]
#[require(Mask = Mask(7), Hitbox)]
struct Ghost;

#[derive(Component, Default)]
#[require(Ghost, Hitbox)]
struct Wraith;

#[derive(Component)]
#[require(Wraith, Hitbox)]
struct Lich;

/// The mask that a bundle gets, which must be the same from a spawn and from an insertion.
fn mask_of<B: Bundle>(bundle: fn() -> B) -> u8 {
    let mut world = World::new();
    let (spawned, older) = (world.spawn(bundle()), world.spawn(()));
    world.insert(older, bundle()).unwrap();
    let [spawned, older] = [spawned, older].map(|entity| world.get::<Mask>(entity).unwrap().0);
    assert_eq!(spawned, older);
    spawned
}

#[test]
fn a_default_is_inherited_through_any_number_of_levels() {
    assert_eq!([mask_of(|| Ghost), mask_of(|| Wraith), mask_of(|| Lich)], [7, 7, 7]);
}

#[test]
fn a_direct_requirement_wins_and_then_the_first_listed() {
    #[derive(Component)]
    #[require(Ghost, Mask = Mask(1))]
    struct Direct;

    #[derive(Component)]
    #[require(Hitbox, Ghost)]
    struct Solid;

    assert_eq!([mask_of(|| Direct), mask_of(|| Solid)], [1, 0]);
    assert_eq!([mask_of(|| (Lich, Hitbox)), mask_of(|| (Hitbox, Lich)), mask_of(|| (Lich, Mask(2)))], [7, 0, 2]);
}

#[test]
fn a_default_is_found_beyond_a_cycle() {
    #[derive(Component, Default)]
    #[require(Egg, Ghost)]
    struct Hen;

    #[derive(Component, Default)]
    #[require(Hen)]
    struct Egg;

    assert_eq!([mask_of(|| Hen), mask_of(|| Egg)], [7, 7]);
}
