//! A key is a component that the world keeps an index of, so that entities are found by its value with no search.

use stoa::Lookup;
use stoa::prelude::*;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(key)]
struct Floor(u8);

#[derive(Component)]
struct Lit(bool);

fn light_second_floor(floors: Lookup<Floor>, mut rooms: Query<(&Name, &mut Lit)>) -> Result<(), QueryError> {
    for room in floors.find_all(&Floor(2)) {
        let (name, mut lit) = rooms.get_mut(room)?;
        println!("lighting the {}", name.as_str());
        lit.0 = true;
    }
    Ok(())
}

pub fn main() {
    let mut app = App::new();
    for (name, floor) in [("kitchen", 1), ("study", 2), ("bedroom", 2)] {
        app.world_mut().spawn((Name::new(name), Floor(floor), Lit(false)));
    }
    app.add_systems(FixedUpdate, light_second_floor).tick();

    // `Name` is a key too.
    let world = app.world();
    let is_lit = |name| world.get::<Lit>(world.find(&Name::new(name)).unwrap()).unwrap().0;
    assert_eq!(["kitchen", "study", "bedroom"].map(is_lit), [false, true, true]);
}
