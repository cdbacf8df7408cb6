//! A system can visit only the components that were added or changed since it last ran, and hear of removals.

use stoa::prelude::*;

/// `Added` and `Changed` need `track`, so other components pay nothing for them.
#[derive(Component, PartialEq)]
#[component(track)]
struct Price(u32);

#[derive(Resource, Default)]
struct Relabelled(Vec<Entity>);

fn relabel(goods: Query<(Entity, &Price), Changed<Price>>, mut relabelled: ResMut<Relabelled>) {
    relabelled.0.clear();
    for (item, price) in &goods {
        println!("{item} now costs {}", price.0);
        relabelled.0.push(item);
    }
}

fn take_down(mut removed: RemovedComponents<Price>) {
    removed.read().for_each(|item| println!("{item} is no longer for sale"));
}

pub fn main() -> Result<(), EntityError> {
    let mut app = App::new();
    let [bread, milk, jam] = [3, 2, 5].map(|price| app.world_mut().spawn(Price(price)));

    // A new component counts as changed.
    app.init_resource::<Relabelled>().add_systems(FixedUpdate, (relabel, take_down)).tick();
    assert_eq!(app.world().resource::<Relabelled>().0, [bread, milk, jam]);

    // Any write counts, even of the same value. `set_if_neq` compares first.
    let world = app.world_mut();
    world.get_mut::<Price>(bread).unwrap().0 += 1;
    Mut::set_if_neq(&mut world.get_mut::<Price>(milk).unwrap(), Price(2));
    world.despawn(jam)?;
    app.tick();
    assert_eq!(app.world().resource::<Relabelled>().0, [bread]);
    Ok(())
}
