//! Whole loads and merges.

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use stoa::Hook;
use stoa::prelude::*;

use crate::game::{self, Body, BossFight, Health, Ledger, Motion, Order, Orders, Owner, Player, Scene};
use crate::{BINARY_FIXTURE, TEXT_FIXTURE, both_formats, named, text_of};

fn assert_is_the_game_in_progress(world: &mut World) {
    world.check_invariants();
    let [hero, orc, sword, shield] = ["hero", "orc", "sword", "shield"].map(|name| named(world, name));
    assert_eq!(world.len(), 5);
    let body = Body { position: Vec2::new(0.1, -2.5), mass: f32::INFINITY, target: Some(orc) };
    assert_eq!(*world.get::<Body>(hero).unwrap(), body);
    assert_eq!(world.get::<Health>(hero), Some(&Health(-300)));
    assert_eq!(*world.get::<Transform>(hero).unwrap(), Transform::from_xy(4.0, 5.0));
    assert!(world.has::<Player>(hero) && world.has::<Disabled>(orc));
    assert_eq!(world.get::<DespawnOnExit<Scene>>(orc), Some(&DespawnOnExit(Scene::Level)));
    assert_eq!(world.get::<Motion>(orc), Some(&game::motion()));

    let orders = &world.get::<Orders>(orc).unwrap().0;
    let Order::Attack(ghost) = orders[1] else { panic!("{orders:?}") };
    assert!(!world.contains(ghost));
    assert_eq!(
        orders[..],
        [Order::Wait, Order::Attack(ghost), Order::Walk(-1, 1), Order::Guard { ward: hero, radius: 1e-300 }]
    );
    assert!(world.children(hero).eq([shield, sword]));
    assert!(world.related::<Owner>().sources(orc).eq([sword, shield]));

    assert_eq!(*world.resource::<Ledger>(), game::ledger(sword));
    assert!(world.get_resource::<BossFight>().is_none());
    let state = world.resource::<State<Scene>>();
    assert_eq!((state.get(), state.previous()), (Scene::Level, Some(Scene::Title)));
    assert_eq!(world.resource::<Time>().fixed(), game::in_progress().world().resource::<Time>().fixed());
    assert_eq!(world.resource::<Random>(), game::in_progress().world().resource::<Random>());
}

fn assert_restores_the_game(save: &SavedGame) {
    let mut app = game::new();
    let stale = app.insert_resource(BossFight).world_mut().spawn((Health(1), Disabled));
    app.load(save).unwrap();
    assert!(!app.world().contains(stale));
    assert_is_the_game_in_progress(app.world_mut());
}

#[test]
fn a_game_comes_back_from_a_file_of_either_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slots/one");
    for save in both_formats(game::in_progress().world()) {
        save.write(&path).unwrap();
        assert_restores_the_game(&SavedGame::read(&path).unwrap());
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn the_fixtures_of_version_1_open() {
    assert_restores_the_game(&SavedGame::from_bytes(BINARY_FIXTURE));
    assert_restores_the_game(&SavedGame::from_bytes(TEXT_FIXTURE));
}

/// They hold the same game, but the hero has lost a required component and the ledger is scoped to the level.
#[test]
fn the_fixtures_of_version_2_open() {
    for file in [&include_bytes!("fixtures/version_2.save")[..], include_bytes!("fixtures/version_2.ron")] {
        let mut app = game::new();
        app.load(&SavedGame::from_bytes(file)).unwrap();
        assert_is_the_game_in_progress(app.world_mut());
        assert!(!app.world().has::<GlobalTransform>(named(app.world(), "hero")));
        app.insert_state(Scene::Title).tick();
        assert!(app.world().get_resource::<Ledger>().is_none());
    }
}

#[test]
fn a_merge_points_its_references_at_its_own_entities_and_leaves_the_rest() {
    for save in both_formats(game::in_progress().world()) {
        let mut app = game::in_progress();
        app.insert_resource(BossFight).tick();
        let world = app.world_mut();
        let (ledger, old_hero) = (world.resource::<Ledger>().clone(), named(world, "hero"));
        for round in 2..4 {
            let new = world.merge(&save).unwrap();
            let find = |name| world.lookup().find_all(&Name::new(name)).find(|entity| new.contains(entity)).unwrap();
            let [hero, orc, sword, shield] = ["hero", "orc", "sword", "shield"].map(find);
            assert_eq!((new.len(), world.len()), (5, 5 * round));
            assert_eq!(world.get::<Body>(hero).unwrap().target, Some(orc));
            assert!(world.children(hero).eq([shield, sword]));
            assert!(world.related::<Owner>().sources(orc).eq([sword, shield]));
        }
        world.check_invariants();
        assert_eq!((world.children(old_hero).len(), world.resource::<Ledger>()), (2, &ledger));
        assert!(world.get_resource::<BossFight>().is_some());
        assert_eq!(world.resource::<Time>().fixed().steps(), 4);
    }
}

#[test]
fn a_load_can_be_rolled_back() {
    let mut app = game::in_progress();
    let before = app.snapshot().unwrap();
    app.load(&SavedGame::from_bytes(BINARY_FIXTURE)).unwrap();
    let loaded = app.world().checksum();
    app.restore(&before).unwrap();
    assert_eq!(app.world().checksum(), before.checksum());
    app.load(&SavedGame::from_bytes(TEXT_FIXTURE)).unwrap();
    assert_eq!(app.world().checksum(), loaded);
}

#[test]
fn cosmetic_entities_are_neither_saved_nor_replaced() {
    let mut app = game::new();
    let world = app.world_mut();
    let hud = world.spawn((Cosmetic, Name::new("hud")));
    let hero = world.spawn((Name::new("hero"), Orders(vec![Order::Attack(hud)])));
    let bar = world.spawn((Cosmetic, ChildOf(hero)));
    world.load(&SavedGame::binary(world).unwrap()).unwrap();

    assert!(world.len() == 2 && world.contains(hud) && !world.contains(bar));
    let orders = world.get::<Orders>(named(world, "hero")).unwrap();
    assert!(matches!(orders.0[0], Order::Attack(outsider) if !world.contains(outsider)));
}

#[test]
fn a_component_is_never_lost_unless_that_is_asked_for() {
    #[derive(Component)]
    struct Socket;

    #[derive(Component, Default)]
    #[component(transient)]
    struct Cache;

    let mut world = World::new();
    world.spawn((Name::new("peer"), Socket, Cache));
    let error = SavedGame::binary(&world).unwrap_err().to_string();
    assert!(error.contains("Socket` of entity 0v1") && error.contains("SavedTypes::skip"), "{error}");

    world.saved_types().skip::<Socket>();
    world.load(&SavedGame::binary(&world).unwrap()).unwrap();
    let peer = named(&world, "peer");
    assert!(!world.has::<Socket>(peer) && !world.has::<Cache>(peer));
}

#[test]
#[should_panic(expected = "Player` cannot be saved as `Health`, because `saves::game::Health` is saved as `Health`")]
fn two_types_cannot_share_a_name() {
    World::new()
        .saved_types()
        .component::<Health>("Health")
        .component::<Health>("Health")
        .component::<Player>("Health");
}

#[test]
fn what_hooks_do_is_not_added_to_what_was_saved() {
    #[derive(Resource, Clone, Serialize, Deserialize)]
    struct Laid(u32);

    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = lay, on_remove = explode)]
    struct Mine;

    fn lay(mut hook: Hook) {
        hook.resource_mut::<Laid>().0 += 1;
        let mine = hook.entity();
        hook.commands().spawn((Cosmetic, ChildOf(mine)));
    }

    fn explode(mut hook: Hook) {
        hook.commands().spawn(Name::new("explosion"));
    }

    let mut world = World::new();
    world.saved_types().component::<Mine>("Mine").resource::<Laid>("Laid");
    world.insert_resource(Laid(0));
    world.spawn(Mine);
    let save = SavedGame::binary(&world).unwrap();
    world.remove_resource::<Laid>();
    world.load(&save).unwrap();
    assert_eq!((world.resource::<Laid>().0, world.len()), (1, 2));
    assert_eq!(world.query::<(&Cosmetic, &ChildOf)>().count(), 1);
}

#[test]
fn a_deep_tree_with_its_leaf_first_loads() {
    let mut world = World::new();
    let chain = world.spawn_batch((0..20_000).map(|_| ())).to_vec();
    chain.array_windows().for_each(|&[child, parent]| world.set_parent(child, parent).unwrap());
    let mut copy = World::new();
    let root = copy.merge(&SavedGame::binary(&world).unwrap()).unwrap()[0];
    assert_eq!(copy.related::<ChildOf>().descendants(root).count(), 19_999);
}

#[test]
fn a_binary_row_takes_little_more_than_its_values() {
    let mut app = game::new();
    app.world_mut().spawn_batch((0..1000).map(|_| (Body { position: Vec2::ONE, mass: 1.0, target: None }, Player)));
    assert!(SavedGame::binary(app.world()).unwrap().as_bytes().len() < 1000 * 23);
}

/// Each entity's components, and the order of all that has one, with entities known by their health.
fn describe(world: &mut World) -> Vec<String> {
    let entities = Vec::from_iter(world.query::<(Entity, &Health)>().iter().map(|(entity, _)| entity));
    let label = |entity| world.get::<Health>(entity).map(|health| health.0);
    let describe = |&entity: &Entity| {
        let children = Vec::from_iter(world.children(entity).map(label));
        let owned = Vec::from_iter(world.related::<Owner>().sources(entity).map(label));
        let namesakes = world.get::<Name>(entity).map(|name| Vec::from_iter(world.lookup().find_all(name).map(label)));
        let target = world.get::<Body>(entity).map(|body| body.target.map(label));
        format!("{:?}: {children:?} {owned:?} {namesakes:?} {target:?}", label(entity))
    };
    entities.iter().map(describe).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_random_world_keeps_its_references_and_its_order(steps in prop::collection::vec((0..9, 0..16_usize, 0..16_usize), 0..80)) {
        let mut app = game::new();
        let world = app.world_mut();
        let entities = world.spawn_batch((0..16).map(Health)).to_vec();
        for (step, a, b) in steps {
            let (entity, other) = (entities[a], entities[b % 6]);
            _ = match step {
                0 => world.despawn(entity),
                1..4 => world.set_parent(entity, other),
                4..6 => world.insert(entity, Owner(other)),
                6..8 => world.insert(entity, Name::new(format!("{}", b % 3))),
                _ => world.insert(entity, Body { position: Vec2::ZERO, mass: 0.0, target: Some(other) }),
            };
        }
        for save in both_formats(world) {
            let mut copy = game::new();
            copy.world_mut().load(&save).unwrap();
            copy.world_mut().check_invariants();
            prop_assert_eq!(describe(copy.world_mut()), describe(world));
            prop_assert_eq!(text_of(copy.world()), text_of(world));
        }
    }
}
