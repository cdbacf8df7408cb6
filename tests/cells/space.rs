//! `Cells`: draws, despawns, the checksum, allocation and bad use.

use stoa::glam::IVec2;
use stoa::prelude::*;
use stoa::{Cells, Digest};

use crate::meter::Meter;
use crate::{assert_uniform, panic_of, rng};

#[test]
fn random_cells_are_uniform_even_when_few_are_empty() {
    let (mut world, mut rng, mut board) = (World::new(), rng(1), Cells::bounded([7, 4]));
    assert_uniform(28, || board.index(board.random_cell(&mut rng)));

    let mut town = Cells::bounded([100, 100]);
    for index in 0..9990 {
        town.insert(world.spawn(()), [index % 100, index / 100], ());
    }
    assert_uniform(10, || town.random_empty_cell(&mut rng).unwrap().x as usize - 90);
    board.insert(world.spawn(()), [0, 0], ());
    assert_uniform(27, || board.random_empty_cell(&mut rng).map(|cell| board.index(cell)).unwrap() - 1);
}

#[test]
fn a_random_step_is_uniform_at_edges_and_on_narrow_spaces() {
    let mut rng = rng(1);
    for size in [[4, 3], [2, 5], [1, 3]] {
        for board in [Cells::<()>::bounded(size), Cells::periodic(size)] {
            for (center, radius) in [([0, 0], 1), ([0, 1], 1), ([size[0] as i32 / 2, 1], 1), ([0, 1], 2)] {
                let near = board.moore(center, radius);
                for near in [near, near.with_center()] {
                    let cells = Vec::from_iter(near.cells());
                    let bin = |step| cells.iter().position(|&cell| Some(cell) == step).unwrap();
                    assert_uniform(cells.len(), || bin(near.random_cell(&mut rng)));
                }
            }
        }
    }
}

#[test]
fn turns_do_what_calls_by_entity_would() {
    // The largest has enough occupants to be prefetched.
    for (side, periodic, sharing) in [(6, false, 0.0), (7, true, 0.0), (7, true, 0.5), (220, false, 0.0)] {
        let (mut world, mut draws) = (World::new(), rng(1));
        let mut town = if periodic { Cells::periodic([side; 2]) } else { Cells::bounded([side; 2]) };
        let mut waiting = world.spawn_batch((0..side * side * 3 / 4).map(|_| ())).to_vec();
        // The first is no occupant, and the last comes twice.
        for &agent in &waiting[1..] {
            let home = town.random_empty_cell(&mut draws).unwrap();
            town.insert(agent, home, draws.chance(0.5));
        }
        waiting.extend_from_within(waiting.len() - 1..);

        let (mut twin, mut expected, mut same_draws) = (town.clone(), waiting.clone(), draws.clone());
        town.take_turns(&mut waiting, |mut agent| {
            let alike = agent.moore(2).count(agent.payload()) + agent.von_neumann(1).occupants().count();
            if draws.chance(sharing) {
                agent.move_to(agent.moore(1).random_cell(&mut draws).unwrap());
            } else if alike % 2 == 0 {
                assert_eq!(agent.move_to_empty(&mut draws), Some(agent.cell()));
            }
            assert_eq!(agent.cells().get(agent.entity()), Some((agent.cell(), agent.payload())));
            alike % 3 == 0
        });
        expected.retain(|&agent| {
            let Some((home, group)) = twin.get(agent) else { return false };
            let alike = twin.moore(home, 2).count(group) + twin.von_neumann(home, 1).occupants().count();
            if same_draws.chance(sharing) {
                twin.move_to(agent, twin.moore(home, 1).random_cell(&mut same_draws).unwrap());
            } else if alike % 2 == 0 {
                twin.move_to_empty(agent, &mut same_draws);
            }
            alike % 3 == 0
        });
        assert!(!waiting.is_empty() && waiting == expected && Digest::of(&town) == Digest::of(&twin));
    }
}

#[test]
fn a_large_world_despawns_by_commands_as_it_would_at_once() {
    let ends = [false, true].map(|is_queued| {
        let mut app = App::new();
        let all = app.world_mut().spawn_batch((0..20_000).map(|_| ())).to_vec();
        // Some come twice.
        let (mut rng, cosmetic) = (rng(1), app.world_mut().spawn(Cosmetic));
        let doomed = Vec::from_iter((0..999).map(|_| all[rng.range(0..all.len())]).chain([cosmetic]));
        if is_queued {
            app.add_systems(FixedUpdate, move |mut commands: Commands| {
                doomed.iter().for_each(|&it| commands.despawn(it))
            });
        } else {
            doomed.iter().for_each(|&it| _ = app.world_mut().despawn(it));
        }
        app.tick();
        Vec::from_iter(&app.world_mut().query::<Entity>())
    });
    assert!(ends[0].len() < 19_100 && ends[0] == ends[1]);
}

#[test]
fn an_occupant_leaves_with_its_parent_and_that_counts_as_a_change() {
    let mut app = App::new();
    let world = app.world_mut();
    let [cart, stranger] = [world.spawn(()), world.spawn(())];
    let (rider, mut board) = (world.spawn(ChildOf(cart)), Cells::bounded([2, 2]));
    board.insert(rider, [1, 1], ());
    app.insert_resource(board).add_systems(FixedUpdate, |board: Res<Cells>, mut seen: Local<Vec<_>>| {
        seen.push((board.len(), board.is_changed()));
        assert!([(1, true), (1, false), (0, true)].starts_with(&seen), "{:?}", *seen);
    });
    app.tick();
    for entity in [stranger, cart] {
        app.world_mut().despawn(entity).unwrap();
        app.tick();
    }
}

#[test]
fn an_entity_whose_spawn_is_refused_leaves_no_ghost() {
    let mut app = App::new();
    let dead = app.world_mut().spawn(());
    app.world_mut().despawn(dead).unwrap();
    app.insert_resource(Cells::<()>::bounded([2, 2])).world_mut().set_entity_limit(Some(1));
    app.add_systems(FixedUpdate, move |mut board: ResMut<Cells>, mut commands: Commands| {
        board.insert(commands.spawn(ChildOf(dead)), [0, 0], ());
        board.insert(commands.spawn(()), [0, 1], ());
        board.insert(commands.spawn(()), [1, 1], ());
    });
    app.tick();
    assert!(app.world().resource::<Cells>().iter().map(|(_, cell, ())| cell).eq([IVec2::Y]));
}

#[test]
fn the_checksum_covers_all_that_can_show() {
    let mut world = World::new();
    let [first, second] = [world.spawn(()), world.spawn(())];
    let mut board = Cells::bounded([3, 2]);
    board.insert(first, [0, 0], 1_u8);
    board.insert(second, [0, 0], 2);
    type Change<'a> = &'a dyn Fn(&mut Cells<u8>);
    let changes: [Change<'_>; 7] = [
        &|_| {},
        &|board| board.move_to(first, [0, 0]),
        &|board| board.move_to(second, [1, 0]),
        &|board| board.insert(second, [0, 0], 3),
        &|board| _ = board.remove(first),
        &|board| _ = board.random_empty_cell(&mut rng(0)),
        &|board| {
            board.random_empty_cell(&mut rng(0));
            board.move_to(second, [1, 0]);
            board.move_to(second, [0, 0]);
        },
    ];
    let checksums = changes.map(|change| {
        world.insert_resource(board.clone());
        change(world.resource_mut());
        world.checksum()
    });
    assert_eq!(std::collections::BTreeSet::from(checksums).len(), 7);
    assert_ne!(Digest::of(&Cells::<()>::bounded([3, 2])), Digest::of(&Cells::<()>::periodic([3, 2])));
    assert!(world.uncovered_by_checksum().is_empty());
}

/// Each agent moves or is replaced by a new one.
pub fn churn(agents: Query<Entity>, mut board: ResMut<Cells<u8>>, random: Res<Random>, mut commands: Commands) {
    let mut rng = random.rng();
    for (turn, agent) in agents.iter().shuffled(&mut rng).enumerate() {
        let near = board.moore(board.cell_of(agent).unwrap(), 1);
        let (crowd, step) = (near.occupants().count() as u8, near.random_cell(&mut rng).unwrap());
        board.move_to(agent, step);
        if turn % 4 == 0 {
            let cell = board.random_empty_cell(&mut rng).unwrap();
            commands.despawn(agent);
            board.insert(commands.spawn(()), cell, crowd);
        }
    }
}

pub fn crowd() -> App {
    let (mut app, mut board) = (App::new(), Cells::periodic([20, 15]));
    for number in 0..200 {
        board.insert(app.world_mut().spawn(()), [number, number], 0_u8);
    }
    app.threads(1).insert_resource(board).add_systems(FixedUpdate, churn);
    app
}

#[test]
fn warm_ticks_and_rollbacks_allocate_nothing() {
    let mut app = crowd();
    let mut snapshot = app.snapshot().unwrap();
    let mut play = || {
        for _ in 0..10 {
            app.snapshot_into(&mut snapshot).unwrap();
            app.tick();
            let checksum = Digest::of(app.world().resource::<Cells<u8>>());
            app.restore(&snapshot).unwrap();
            app.tick();
            assert_eq!(Digest::of(app.world().resource::<Cells<u8>>()), checksum);
            // A frame lets the `Restored` event go.
            app.step(std::time::Duration::ZERO);
        }
    };
    play();
    assert_eq!(Meter::start().allocations_in(|| (0..5).for_each(|_| play())), 0);
}

#[test]
fn the_longest_sides_work() {
    let (entity, mut line) = (World::new().spawn(()), Cells::periodic([65_536, 1]));
    line.insert(entity, [-1, i32::MIN], ());
    assert_eq!(line.cell_of(entity), Some(IVec2::new(65_535, 0)));
    assert_eq!(line.von_neumann([0, 0], u32::MAX).cells().count(), 65_535);
}

#[test]
fn bad_use_is_named() {
    let (mut world, mut board) = (World::new(), Cells::bounded([4, 3]));
    for size in [[0, 5], [65_537, 1], [65_536, 65_536], [8193, 8192]] {
        assert!(panic_of(|| Cells::<()>::bounded(size)).ends_with(&format!("not {}x{}", size[0], size[1])));
    }
    let old = world.spawn(());
    assert!(panic_of(|| board.move_to(old, [0, 0])).contains("is in no cell"));
    assert!(panic_of(|| board.move_to_empty(old, &mut rng(0))).contains("is in no cell"));
    assert!(panic_of(|| board.insert(old, [4, 0], ())).contains("[4, 0] is outside these bounded `Cells` of 4x3"));
    assert!(panic_of(|| board.moore([0, -1], 1).cells().count()).contains("[0, -1] is outside"));
    assert!(panic_of(|| board.insert(world.spawn(Cosmetic), [0, 0], ())).contains("cosmetic"));
    assert!(board.is_empty() && board.wrap([4, 0]).is_none());

    // These are no resource, so they hear nothing of the despawn.
    board.insert(old, [0, 0], ());
    world.despawn(old).unwrap();
    let heir = world.spawn(());
    board.insert(heir, [1, 1], ());
    assert!(panic_of(|| board.insert(old, [0, 0], ())).contains("is not alive"));
    assert!(board.remove(old).is_none() && board.iter().eq([(heir, IVec2::ONE, ())]));
}
