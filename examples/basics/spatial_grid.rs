//! A spatial grid finds what is near a point, without looking at every entity.

use stoa::prelude::*;

#[derive(Component)]
struct Tree(Vec2);

#[derive(Component)]
struct Burning;

const SPARK_RANGE: f32 = 12.0;

/// The grid holds a copy of each position, with a payload of your choice. Here that is the entity.
fn index(mut grid: ResMut<SpatialGrid<Entity>>, mut trees: Query<(Entity, &Tree), Without<Burning>>) {
    grid.rebuild(&mut trees, |(entity, tree)| (tree.0, entity));
}

fn spread(grid: Res<SpatialGrid<Entity>>, fires: Query<&Tree, With<Burning>>, mut commands: Commands) {
    for fire in &fires {
        for (position, neighbour) in grid.within_radius(fire.0, SPARK_RANGE) {
            println!("the fire spreads to {position}");
            commands.insert(neighbour, Burning);
        }
    }
}

pub fn main() {
    let mut app = App::new();
    app.world_mut().spawn((Tree(Vec2::ZERO), Burning));
    let trees = [10.0, 20.0, 40.0].map(|x| app.world_mut().spawn(Tree(Vec2::new(x, 0.0))));

    // The usual search radius makes a good size for the cells.
    app.insert_resource(SpatialGrid::<Entity>::new(SPARK_RANGE)).add_systems(FixedUpdate, (index, spread));
    (0..5).for_each(|_| app.tick());
    assert_eq!(trees.map(|tree| app.world().has::<Burning>(tree)), [true, true, false]);
}
