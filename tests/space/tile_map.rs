//! Painting a tile map, against testing every cell.

use stoa::prelude::*;

#[test]
fn a_circle_paints_the_cells_whose_middles_it_covers() {
    let mut map = TileMap::new([13, 9], 2.0).with_origin([-7.0, 3.0]);
    let mut rng = Random::new(1).rng();
    for _ in 0..500 {
        let center = Vec2::new(rng.range(-20.0..30.0), rng.range(-10.0..35.0));
        let (radius, tile) = (rng.range(-1.0..9.0), rng.range(0..3));
        let (before, mut expected) = (map.clone(), map.cells().to_vec());
        for (cell, index) in expected.iter_mut().zip(0..) {
            if map.center_of([index % 13, index / 13]).distance(center) <= radius {
                *cell = tile;
            }
        }

        map.fill_circle(center, radius, tile);
        assert_eq!(map.cells(), expected);
        assert_eq!(map.count(tile), expected.iter().filter(|&&cell| cell == tile).count());
        assert_eq!(map.revision(), before.revision() + u64::from(before.cells() != expected));
    }
}

#[test]
fn extending_paints_as_a_batch_of_sets_does() {
    let (mut map, mut rng) = (TileMap::new([5, 4], 1.0), Random::new(1).rng());
    for count in 0..100 {
        let cells = Vec::from_iter((0..count).map(|_| ([rng.range(-1..6), rng.range(-1..5)], rng.range(0..4))));
        let mut expected = map.clone();
        expected.batch(|map| cells.iter().for_each(|&(cell, tile)| _ = map.set(cell, tile)));
        map.extend(cells);
        assert_eq!(map.cells(), expected.cells());
        assert_eq!((map.revision(), map.count(1)), (expected.revision(), expected.count(1)));
    }
}
