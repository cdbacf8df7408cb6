//! A query visits the entities that have certain components. A filter narrows them down.

use stoa::prelude::*;

#[derive(Component)]
struct Water(u32);

#[derive(Component)]
struct Indoors;

#[derive(Component)]
struct Fruit(u32);

pub fn main() -> Result<(), QueryError> {
    let mut world = World::new();
    let fern = world.spawn((Name::new("fern"), Water(1), Indoors));
    let oak = world.spawn((Name::new("oak"), Water(1)));
    world.spawn((Name::new("plum"), Water(2), Fruit(30)));

    // The first type says what is read or written, and the second which entities take part.
    world.query_filtered::<&mut Water, Without<Indoors>>().for_each(|mut water| water.0 += 10);

    // `Option` and `Has` match an entity with or without the component.
    for (name, water, fruit, indoors) in &world.query::<(&Name, &Water, Option<&Fruit>, Has<Indoors>)>() {
        let fruit = fruit.map_or(0, |fruit| fruit.0);
        println!("{}: water {}, fruit {fruit}, indoors {indoors}", name.as_str(), water.0);
    }

    // A query also finds one entity: by its id, or because it is the only match.
    let plants = world.query::<&Water>();
    assert_eq!((plants.get(fern)?.0, plants.get(oak)?.0), (1, 11));
    assert_eq!(world.query_filtered::<&Water, With<Fruit>>().single()?.0, 12);
    Ok(())
}
