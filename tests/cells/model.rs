//! Seeded runs of `Cells` in an app, against a plain list of who is where.

use stoa::glam::{IVec2, UVec2};
use stoa::prelude::*;
use stoa::{Cells, Digest, Neighborhood, Rng};

use crate::rng;

type Board = Cells<u8>;

#[derive(Clone)]
struct Model {
    size: IVec2,
    periodic: bool,
    /// The latest arrival first.
    occupants: Vec<(Entity, IVec2, u8)>,
    alive: Vec<Entity>,
}

impl Model {
    fn cells(&self) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = (Entity, u8)> {
        self.occupants.iter().filter(move |it| it.1 == cell).map(|&(entity, _, payload)| (entity, payload))
    }

    fn remove(&mut self, entity: Entity) -> Option<u8> {
        Some(self.occupants.remove(self.occupants.iter().position(|it| it.0 == entity)?).2)
    }

    fn offset(&self, from: IVec2, to: IVec2) -> IVec2 {
        let shortest = |by: i32, side: i32| [by - side, by, by + side].into_iter().min_by_key(|by| (by.abs(), -by));
        let by = to - from;
        if self.periodic { [0, 1].map(|axis| shortest(by[axis], self.size[axis]).unwrap()).into() } else { by }
    }

    /// On a torus, coordinates that are any number of turns away.
    fn disguise(&self, cell: IVec2, rng: &mut Rng) -> IVec2 {
        cell + self.size * IVec2::new(rng.range(-2..3), rng.range(-2..3)) * i32::from(self.periodic)
    }

    fn compare_near(&self, near: Neighborhood<'_, u8>, center: IVec2, holds: impl Fn(IVec2) -> bool, rng: &Rng) {
        let mut cells = Vec::from_iter(self.cells().filter(|&cell| holds(self.offset(center, cell).abs())));
        cells.sort_by_key(|&cell| (self.offset(center, cell).y, self.offset(center, cell).x));
        assert_eq!(Vec::from_iter(near.cells()), cells);
        assert!(near.random_cell(&mut rng.clone()).map_or(cells.is_empty(), |cell| cells.contains(&cell)));

        let expected = Vec::from_iter(cells.iter().flat_map(|&cell| self.in_cell(cell)));
        assert_eq!(Vec::from_iter(near.occupants()), expected);
        (0..3)
            .for_each(|payload| assert_eq!(near.count(payload), expected.iter().filter(|it| it.1 == payload).count()));
    }

    fn compare(&self, board: &Board, rng: &mut Rng) {
        let mut sorted = self.occupants.clone();
        sorted.sort_by_key(|it| (it.1.y, it.1.x));
        assert_eq!((Vec::from_iter(board.iter()), board.len()), (sorted, self.occupants.len()));
        for &entity in &self.alive {
            let expected = self.occupants.iter().find(|it| it.0 == entity).map(|it| (it.1, it.2));
            assert_eq!((board.get(entity), board.cell_of(entity)), (expected, expected.map(|it| it.0)));
        }

        let center = rng.choose(self.cells()).unwrap();
        let (named, radius) = (self.disguise(center, rng), rng.choose([0, 1, 1, 2, 2, 3, 4, 5, u32::MAX]).unwrap());
        assert!(board.occupants(named).eq(self.in_cell(center)));
        let square = |by: IVec2| by.max_element() as u32 <= radius;
        let diamond = |by: IVec2| by.element_sum() as u32 <= radius;
        let shapes: [(_, &dyn Fn(IVec2) -> bool); 2] =
            [(board.moore(named, radius), &square), (board.von_neumann(named, radius), &diamond)];
        for (near, holds) in shapes {
            self.compare_near(near, center, |by| by != IVec2::ZERO && holds(by), rng);
            self.compare_near(near.with_center(), center, holds, rng);
        }
    }

    fn step(&mut self, world: &mut World, shares: bool, rng: &mut Rng) {
        let cell = if shares {
            rng.choose(self.cells())
        } else {
            let cell = world.resource_mut::<Board>().random_empty_cell(rng);
            let empty = Vec::from_iter(self.cells().filter(|&cell| self.in_cell(cell).next().is_none()));
            assert!(cell.map_or(empty.is_empty(), |cell| empty.contains(&cell)));
            cell
        };
        if self.alive.is_empty() || rng.chance(0.3) {
            // Now and then the ids leap, so that whole pages of them are missing.
            world.spawn_batch((0..300 * u32::from(rng.chance(0.05))).map(|_| ()));
            self.alive.push(world.spawn(()));
        }
        let (entity, payload) = (*rng.choose(&self.alive).unwrap(), rng.range(0..3));
        let board = world.resource_mut::<Board>();
        match (rng.range(0..12), cell) {
            (0, _) => assert_eq!(board.remove(entity), self.remove(entity)),
            (1 | 2, _) => {
                match rng.range(0..3) {
                    0 => world.despawn(entity).unwrap(),
                    1 => assert_eq!(world.despawn_batch([entity]), 1),
                    _ => world.resource_scope(|world, _: &mut Board| world.despawn(entity).unwrap()),
                }
                self.remove(entity);
                self.alive.retain(|&other| other != entity);
            }
            (3 | 4, _) if board.get(entity).is_some() => {
                let (mut twin, mut same_draws) = (board.clone(), rng.clone());
                let cell = twin.random_empty_cell(&mut same_draws).inspect(|&cell| twin.move_to(entity, cell));
                assert_eq!((board.move_to_empty(entity, rng), &*rng), (cell, &same_draws));
                assert_eq!(Digest::of(board), Digest::of(&twin));
                if let Some(cell) = cell {
                    let payload = self.remove(entity).unwrap();
                    self.occupants.insert(0, (entity, cell, payload));
                }
            }
            (choice, Some(cell)) => {
                let (named, kept) = (self.disguise(cell, rng), self.remove(entity).filter(|_| choice > 5));
                if kept.is_some() {
                    board.move_to(entity, named)
                } else {
                    board.insert(entity, named, payload)
                }
                self.occupants.insert(0, (entity, cell, kept.unwrap_or(payload)));
            }
            (_, None) => {}
        }
    }
}

#[test]
fn cells_agree_with_a_list_through_moves_despawns_and_restores() {
    for seed in 0..60 {
        let (mut app, rng) = (App::new(), &mut rng(seed));
        let (size, periodic) = (UVec2::new(rng.range(1..10), rng.range(1..10)), seed % 2 == 0);
        app.insert_resource(if periodic { Board::periodic(size) } else { Board::bounded(size) });
        let mut model = Model { size: size.as_ivec2(), periodic, occupants: Vec::new(), alive: Vec::new() };
        let (mut snapshot, mut past) = (app.snapshot().unwrap(), model.clone());
        let sharing = [0.0, 0.2, 1.0][seed as usize % 3];
        for _ in 0..250 {
            model.step(app.world_mut(), rng.chance(sharing), rng);
            if rng.chance(0.1) {
                app.snapshot_into(&mut snapshot).unwrap();
                past = model.clone();
            } else if rng.chance(0.03) {
                app.restore(&snapshot).unwrap();
                model = past.clone();
                assert_eq!(app.world().checksum(), snapshot.checksum());
            }
            model.compare(app.world().resource(), rng);
        }
    }
}
