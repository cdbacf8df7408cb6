//! What is only for show never changes what the simulation finds, and can follow it through a rollback.

use std::time::Duration;

use stoa::companions;
use stoa::prelude::*;

use super::{Health, Score};

#[derive(Component)]
struct Bar(u32);

#[test]
fn a_key_finds_the_simulations_entity_before_and_after_a_restore() {
    let (mut app, name) = (App::new(), Name::new("boss"));
    let world = app.world_mut();
    let banner = world.spawn((Cosmetic, name.clone()));
    let boss = world.spawn(name.clone());
    world.spawn((Cosmetic, name.clone()));
    let heir = world.spawn(name.clone());
    assert_eq!(world.find(&name), Some(boss));

    let before = app.snapshot().unwrap();
    for (dies, then_found) in [(boss, heir), (heir, banner)] {
        app.world_mut().despawn(dies).unwrap();
        assert_eq!(app.world().find(&name), Some(then_found));
    }
    app.restore(&before).unwrap();
    assert_eq!(app.world().find(&name), Some(boss));
    app.world_mut().check_invariants();
}

#[test]
fn removals_can_be_counted_without_the_cosmetic_ones() {
    let mut app = App::new();
    app.insert_resource(Score(0));
    app.add_systems(FixedUpdate, |mut lost: RemovedComponents<Health>, mut score: ResMut<Score>| {
        lost.read_without_cosmetic().for_each(|_| score.0 += 1);
    });
    app.tick();
    let world = app.world_mut();
    let both = [world.spawn(Health(1)), world.spawn((Cosmetic, Health(1)))];
    assert_eq!(world.despawn_batch(both), 2);
    app.tick();
    assert_eq!(app.world().resource::<Score>().0, 1);
}

#[test]
fn each_owner_has_one_companion_whatever_happens_to_it() {
    fn bars_after_two_frames(app: &mut App) -> Vec<(Entity, u32)> {
        (0..2).for_each(|_| app.step(Duration::ZERO));
        let bars = app.world_mut().query::<(&ChildOf, &Bar, Has<Disabled>)>();
        bars.iter().map(|(parent, bar, _)| (parent.0, bar.0)).collect()
    }
    let mut app = App::new();
    app.add_systems(Update, companions(|health: &Health| Bar(health.0)));
    let empty = app.snapshot().unwrap();
    let hero = app.world_mut().spawn(Health(7));
    let (alive, checksum) = (app.snapshot().unwrap(), app.world().checksum());
    assert_eq!(bars_after_two_frames(&mut app), [(hero, 7)]);
    assert_eq!(app.world().checksum(), checksum);

    app.world_mut().set_enabled(hero, false).unwrap();
    assert_eq!(bars_after_two_frames(&mut app), [(hero, 7)]);
    app.world_mut().despawn(hero).unwrap();
    assert_eq!(bars_after_two_frames(&mut app), []);
    app.restore(&alive).unwrap();
    assert_eq!(bars_after_two_frames(&mut app), [(hero, 7)]);
    app.world_mut().remove::<Health>(hero).unwrap();
    assert_eq!(bars_after_two_frames(&mut app), []);
    app.restore(&alive).unwrap();
    assert_eq!(bars_after_two_frames(&mut app), [(hero, 7)]);
    app.restore(&empty).unwrap();
    assert_eq!(bars_after_two_frames(&mut app), []);
}
