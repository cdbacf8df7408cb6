//! Change detection where a narrower or a signed tick would wrap.

use crate::prelude::*;

#[derive(Component)]
#[component(track)]
struct Health(u32);

fn changed(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, Changed<Health>>().iter().collect()
}

#[test]
fn no_change_is_missed_or_invented_however_late_it_is() {
    let mut world = World::new();
    let [idle, busy] = [0, 0].map(|points| world.spawn(Health(points)));
    assert_eq!(changed(&mut world), [idle, busy]);

    for boundary in [1 << 31, 1 << 32, 1 << 63] {
        world.advance_tick((boundary - 3 - world.now().tick.0) as usize);
        for _ in 0..4 {
            world.get_mut::<Health>(busy).unwrap().0 += 1;
            assert_eq!(changed(&mut world), [busy]);
            assert_eq!(changed(&mut world), []);
        }
    }
    assert_eq!(world.query_filtered::<Entity, Added<Health>>().count(), 2, "a first look goes back to the start");
    world.check_invariants();
}
