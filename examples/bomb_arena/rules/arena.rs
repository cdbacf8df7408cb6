//! The map: setting it up, and painting it.

use stoa::Rng;
use stoa::glam::IVec2;
use stoa::prelude::*;

use super::Rules;
use super::bombs::Exploded;
use super::bots::Bot;
use super::hurricanes::{Hurricane, Stripped};
use super::players::{self, Body, Moved, You};
use super::team::Team;

/// The side of a cell, in world units.
pub const CELL: f32 = 48.0;

/// The map grows with the players, so that each has as many neighbours however many there are.
const CELLS_PER_PLAYER: u32 = 64;
const CELLS_PER_HURRICANE: u32 = 512;
const MIN_SIDE: u32 = 64;

/// The map is new, and so is everything on it.
#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ArenaBuilt;

pub fn build(world: &mut World) {
    world.despawn_all::<Or<(With<Body>, With<Hurricane>)>>();
    let (rules, random) = (*world.resource::<Rules>(), world.resource::<Random>().stream("arena"));
    let side = ((rules.bots + 1) * CELLS_PER_PLAYER).isqrt().max(MIN_SIDE);
    let mut map = TileMap::new([side, side], CELL);
    let floor = floor(&map);

    let you = (players::bundle(floor.center(), Team::YOURS), You);
    map.set(map.cell_at(floor.center()), Team::YOURS.tile());
    if rules.autopilot {
        world.spawn((you, Bot::default()));
    } else {
        world.spawn(you);
    }

    world.spawn_batch((0..rules.bots).map(|index| {
        let mut rng = random.keyed(index.into());
        let (at, team) = (somewhere_in(floor, &mut rng), Team::ALL[(index as usize + 1) % Team::ALL.len()]);
        map.set(map.cell_at(at), team.tile());
        (players::bundle(at, team), Bot::new(index, at, team, &map, &mut rng))
    }));

    world.spawn_batch((0..side * side / CELLS_PER_HURRICANE).map(|index| {
        let mut rng = random.stream("hurricanes").keyed(index.into());
        Hurricane::new(somewhere_in(floor, &mut rng), &mut rng)
    }));

    world.insert_resource(map);
    world.send_event(ArenaBuilt);
}

/// Where the middle of a player can be.
pub fn floor(map: &TileMap) -> Rect {
    map.bounds().grown(-CELL / 2.0)
}

/// What `TileMap::cell_at` gives. A system that read the map for it would have to wait for those that paint.
pub fn cell_at(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

fn somewhere_in(area: Rect, rng: &mut Rng) -> Vec2 {
    area.min + area.size() * Vec2::new(rng.fraction(), rng.fraction())
}

pub fn strip_paint(mut stripped: EventReader<Stripped>, mut map: ResMut<TileMap>) {
    map.extend(stripped.read().map(|&Stripped(cell)| (cell, TileMap::UNPAINTED)));
}

pub fn paint_trails(mut moves: EventReader<Moved>, mut map: ResMut<TileMap>) {
    map.extend(moves.read().map(|moved| (moved.to, moved.team.tile())));
}

pub fn paint_blasts(mut blasts: EventReader<Exploded>, mut map: ResMut<TileMap>) {
    for blast in blasts.read() {
        map.fill_circle(blast.at, blast.radius, blast.team.tile());
    }
}
