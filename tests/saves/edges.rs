//! Edges in saved games and checkpoints. Random ones go through both in the model test of `tests/world/edges`.

use serde::{Deserialize, Serialize};
use stoa::prelude::*;
use stoa::{Edge, Hook};

use crate::{both_formats, named};

#[derive(Edge, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Owes {
    guarantor: Entity,
}

#[derive(Edge, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[edge(exclusive)]
struct Follows(u32);

fn new_world() -> World {
    let mut world = World::new();
    world.saved_types().edge::<Owes>("Owes").edge::<Follows>("Follows");
    world
}

#[test]
fn each_merge_has_edges_of_its_own_with_their_references() {
    let mut world = new_world();
    let [ann, bob, cat] = [(); 3].map(|()| world.spawn(()));
    world.insert_edge(bob, ann, Owes { guarantor: cat }).unwrap();
    for game in both_formats(&world) {
        let [ann, bob, cat] = world.merge(&game).unwrap()[..] else { panic!() };
        assert!(world.edges::<Owes>().targets(bob).eq([(ann, &Owes { guarantor: cat })]));
    }
    assert_eq!(world.edges::<Owes>().len(), 3);
}

#[test]
fn what_hooks_do_to_saved_edges_is_undone() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = enlist)]
    struct Recruit;

    fn enlist(mut hook: Hook) {
        let (recruit, captain) = (hook.entity(), named(hook.world(), "captain"));
        hook.commands().insert_edge(recruit, captain, Follows(0));
    }

    let mut world = new_world();
    world.saved_types().component::<Recruit>("Recruit");
    let captain = world.spawn(Name::new("captain"));
    let [veteran, deserter] = [(); 2].map(|()| world.spawn(Recruit));
    world.insert_edge(veteran, captain, Follows(9)).unwrap();
    world.remove_edge::<Follows>(deserter, captain).unwrap();
    for game in both_formats(&world) {
        world.load(&game).unwrap();
        assert!(world.edges::<Follows>().iter().map(|(.., follows)| follows.0).eq([9]));
    }
}

#[test]
fn a_type_with_no_name_is_refused_once_the_simulation_has_an_edge_of_it() {
    let mut app = App::new();
    let (hero, spark) = (app.world_mut().spawn(()), app.world_mut().spawn(Cosmetic));
    app.world_mut().insert_edge(spark, hero, Follows(0)).unwrap();
    assert!(app.checkpoint().is_ok() && SavedGame::binary(app.world()).is_ok());

    app.world_mut().insert_edge(hero, hero, Follows(0)).unwrap();
    for error in [app.checkpoint().unwrap_err(), SavedGame::binary(app.world()).unwrap_err()] {
        assert!(error.to_string().ends_with("Follows`: give it a name with `SavedTypes::edge`"), "{error}");
    }
}

#[test]
fn bad_edges_are_refused_and_leave_the_world_alone() {
    let cases = [
        (r#""Hates": []"#, "unknown edge `Hates`"),
        (r#""Follows": [], "Follows": []"#, "`Follows` appears twice"),
        (r#""Follows": [(0, 2, (1))]"#, "has no entity 2"),
        (r#""Follows": [(0, -1, (1))]"#, "edge 0 joins an entity that is not in the file"),
        (r#""Follows": [(0, 1, (1)), (0, 0, (1))]"#, "edge 1 gives an entity a second target"),
        (r#""Owes": [(0, 1, (guarantor: -1)), (0, 1, (guarantor: 0))]"#, "edge 1 appears twice"),
    ];
    let mut world = new_world();
    let hero = world.spawn(());
    for (edges, cause) in cases {
        let text = format!("(version: 2, entities: {{0: {{}}, 1: {{}}}}, edges: {{{edges}}})");
        let error = world.load(&SavedGame::from_bytes(text)).unwrap_err().to_string();
        assert!(error.contains(cause) && world.contains(hero), "{error}");
    }
}
