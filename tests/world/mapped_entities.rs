//! Fields that are marked `#[entities]`.

use std::collections::{BTreeMap, HashSet};

use stoa::MapEntities;
use stoa::prelude::*;

#[derive(MapEntities, Clone, Debug, PartialEq)]
enum Order<T> {
    Rest,
    Escort {
        #[entities]
        whom: T,
        memory: Entity,
    },
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Squad {
    #[entities]
    members: HashSet<Entity>,
    #[entities]
    grudges: BTreeMap<Entity, u8>,
    #[entities]
    orders: Vec<Order<[Entity; 1]>>,
    original: Entity,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa, sparse)]
struct Aim(#[entities] Entity, Entity);

#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(key)]
struct Home(#[entities] Entity);

#[test]
fn marked_fields_point_at_the_copies() {
    let mut world = World::new();
    let [outsider, root] = [(); 2].map(|()| world.spawn(()));
    let child = world.spawn((ChildOf(root), Aim(root, root), Home(root)));
    let squad = |root, member| Squad {
        members: [root, member, outsider].into(),
        grudges: [(member, 3)].into(),
        orders: vec![Order::Rest, Order::Escort { whom: [member], memory: child }],
        original: child,
    };
    world.insert(root, squad(root, child)).unwrap();

    let copy = world.clone_tree(root).unwrap();
    let copied_child = world.children(copy).next().unwrap();
    assert_eq!(world.get::<Squad>(copy), Some(&squad(copy, copied_child)));
    assert_eq!(world.get::<Squad>(root), Some(&squad(root, child)));
    assert_eq!(*world.get::<Aim>(copied_child).unwrap(), Aim(copy, root));
    assert_eq!(world.find(&Home(copy)), Some(copied_child));

    // Without its children, only its references to itself have a copy to go to.
    let lone = world.clone_entity(root).unwrap();
    assert_eq!(world.get::<Squad>(lone), Some(&squad(lone, child)));
    world.check_invariants();
}

#[test]
fn an_instance_of_a_prefab_points_at_its_own_parts() {
    let mut world = World::new();
    let prefab = world.spawn(stoa::Prefab);
    let part = world.spawn(ChildOf(prefab));
    world.insert(prefab, Aim(part, part)).unwrap();
    let instance = world.instantiate(prefab, ()).unwrap();
    assert_eq!(*world.get::<Aim>(instance).unwrap(), Aim(world.children(instance).next().unwrap(), part));
}
