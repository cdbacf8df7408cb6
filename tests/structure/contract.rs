//! The core of the API, spelled out with its types. A change that this file has to follow breaks users' programs.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

use stoa::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa, track)]
struct Split {
    x: f32,
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Whole<T>(T);

#[derive(Bundle)]
struct Both<T: Clone + Send + Sync + 'static> {
    split: Split,
    whole: Whole<T>,
}

#[derive(Resource, Clone, Debug, PartialEq)]
struct Total(u32);

#[derive(Event, Clone)]
struct Scored(u32);

#[derive(Stage)]
struct Late;

fn is_id<T: Copy + Eq + Ord + Hash + Debug>() {}

fn is_shared<T: Send + Sync + Debug>() {}

fn is_sent<T: Send + Debug>() {}

fn ok<T>(result: Result<T, impl Error + Send + Sync + 'static>) -> T {
    result.unwrap()
}

#[test]
fn entities_are_small_and_worlds_cross_threads() {
    is_id::<Entity>();
    is_shared::<World>();
    is_sent::<App>();
    is_sent::<Snapshot>();
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>()), (8, 8));
}

#[test]
fn the_world() {
    let mut world = World::new();
    let parent: Entity = world.spawn(Both { split: Split { x: 1.0 }, whole: Whole(1_u8) });
    let child = world.spawn(((Whole(2_u8),), Whole('c')));
    world.spawn_batch([Whole(3_u8)]);
    assert_ne!(parent.to_bits(), child.to_bits());

    ok(world.insert(child, Split { x: 2.0 }));
    world.get_mut::<Split>(child).unwrap().x += 1.0;
    assert_eq!(world.get::<Split>(child).unwrap().x, 3.0);
    assert_eq!(world.get::<Whole<u8>>(child), Some(&Whole(2)));
    assert_eq!(ok(world.remove::<Whole<char>>(child)), Whole('c'));

    ok(world.set_parent(child, parent));
    ok(world.despawn(parent));
    assert_eq!((world.contains(child), world.len()), (false, 1));

    assert_eq!(world.get_resource::<Total>(), None);
    world.insert_resource(Total(1));
    world.resource_mut::<Total>().0 += 1;
    assert_eq!(world.resource::<Total>(), &Total(2));
}

#[test]
fn queries() {
    let mut world = World::new();
    let entity = world.spawn((Split { x: 0.0 }, Whole(7_u8)));

    let mut query = world.query::<&mut Split>();
    query.for_each(|mut split: Mut<Split>| split.x += 1.0);
    query.par_for_each(|mut split| split.x += 1.0);
    query.iter_mut().for_each(|mut split| split.x += 1.0);
    ok(query.get_mut(entity)).x += 1.0;
    ok(query.single_mut()).x += 1.0;
    for mut split in &mut query {
        split.x += 1.0;
    }
    let query = &query;
    assert!(query.iter().chain(query).chain([ok(query.get(entity)), ok(query.single())]).all(|split| split.x == 6.0));

    type Data = (Entity, &'static Whole<u8>, Option<&'static Whole<char>>, Has<Split>);
    type Filter = (With<Split>, Without<Whole<char>>, Or<(Added<Split>, Changed<Split>)>);
    assert_eq!(ok(world.query_filtered::<Data, Filter>().single()), (entity, &Whole(7), None, true));
}

#[test]
fn the_app() {
    fn set_up(mut commands: Commands) {
        let [kept, gone]: [Entity; 2] = [commands.spawn(Whole(1_u8)), commands.spawn(Whole(2_u8))];
        let () = commands.insert(kept, Split { x: 0.0 });
        let () = commands.remove::<Whole<u8>>(kept);
        let () = commands.despawn(gone);
    }
    fn play(mut runs: Local<u32>, _: Query<&Split>, mut goals: EventWriter<Scored>) {
        *runs += 1;
        goals.send(Scored(*runs));
    }
    fn tally(mut goals: EventReader<Scored>, mut total: ResMut<Total>) {
        total.0 += goals.read().map(|goal| goal.0).sum::<u32>();
    }
    fn has_scored(total: Res<Total>) -> bool {
        total.0 > 0
    }
    fn check(world: &mut World) {
        assert_eq!(world.len(), 1);
    }

    let mut app = App::new();
    app.threads(2).insert_resource(Total(0)).add_event::<Scored>().add_fixed_stage(Late);
    app.add_systems(Startup, set_up).add_systems(Late, check).add_systems(Update, check.run_if(has_scored));
    app.add_systems(FixedUpdate, ((play, tally).chain(), (|| ()).after(play).before(tally))).tick();

    let snapshot = ok(app.snapshot());
    app.step(Duration::from_millis(17));
    assert_eq!(app.world().resource::<Total>(), &Total(3));
    ok(app.restore(&snapshot));
    assert_eq!(app.world_mut().resource::<Total>(), &Total(1));
    ok(app.add_plugin(HeadlessPlugin::frames(1)).run());
}
