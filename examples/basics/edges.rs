//! An edge joins two entities and holds a value. An entity can have any number, and none outlives either end.

use stoa::prelude::*;
use stoa::{Edge, Edges, EdgesMut};

#[derive(Edge, Clone)]
struct Supplies {
    flow: u32,
}

#[derive(Component)]
struct Water(u32);

fn pump(mut towns: Query<(Entity, &mut Water)>, pipes: Edges<Supplies>) {
    towns.for_each(|(town, mut water)| water.0 += pipes.sources(town).map(|(_, pipe)| pipe.flow).sum::<u32>());
}

fn rust(mut pipes: EdgesMut<Supplies>, mut commands: Commands) {
    for (well, town, pipe) in pipes.iter_mut() {
        pipe.flow -= 1;
        if pipe.flow == 0 {
            println!("the pipe from {well} to {town} has rusted through");
            commands.remove_edge::<Supplies>(well, town);
        }
    }
}

pub fn main() -> Result<(), EntityError> {
    let mut app = App::new();
    let world = app.add_systems(FixedUpdate, (pump, rust)).world_mut();
    let [spring, well] = [(); 2].map(|()| world.spawn(()));
    let [upton, downton] = [0, 0].map(|water| world.spawn(Water(water)));
    for (source, town, flow) in [(spring, upton, 5), (spring, downton, 1), (well, downton, 3)] {
        world.insert_edge(source, town, Supplies { flow })?;
    }

    app.tick();
    assert_eq!([upton, downton].map(|town| app.world().get::<Water>(town).unwrap().0), [5, 4]);
    app.world_mut().despawn(well)?;
    assert!(app.world().edges::<Supplies>().iter().map(|(source, town, _)| (source, town)).eq([(spring, upton)]));
    Ok(())
}
