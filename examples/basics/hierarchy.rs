//! `ChildOf` makes a tree of entities. Children move with their parent, and are despawned with it.

use stoa::Related;
use stoa::prelude::*;

fn drive(mut vehicles: Query<&mut Transform, Without<ChildOf>>) {
    vehicles.for_each(|mut vehicle| vehicle.translation.x += 10.0);
}

fn list_parts(parts: Query<(Entity, &Name, &GlobalTransform)>, tree: Related<ChildOf>) {
    for (part, name, global) in &parts {
        let depth = tree.ancestors(part).count();
        println!("{}{} at {}", "  ".repeat(depth), name.as_str(), global.translation);
    }
}

pub fn main() -> Result<(), EntityError> {
    let mut app = App::new();
    let world = app.world_mut();

    // A `Transform` is relative to the parent. It brings a `GlobalTransform`, which is relative to the world.
    let truck = world.spawn((Name::new("truck"), Transform::from_xy(100.0, 0.0)));
    let crane = world.spawn((Name::new("crane"), Transform::from_xy(-5.0, -2.0), ChildOf(truck)));
    let load = world.spawn((Name::new("load"), Transform::from_xy(-3.0, 0.0), ChildOf(crane)));
    assert!(world.children(truck).eq([crane]));

    app.add_systems(FixedUpdate, (drive, propagate_transforms, list_parts)).tick();
    assert_eq!(app.world().get::<GlobalTransform>(load).unwrap().translation, Vec2::new(102.0, -2.0));

    app.world_mut().despawn(truck)?;
    assert!(app.world().is_empty());
    Ok(())
}
