//! A bomb's life: it is placed and armed, its fuse burns, and it explodes.

use std::ops::Range;
use std::time::Duration;

use stoa::glam::IVec2;
use stoa::prelude::*;

use super::arena::{self, CELL};
use super::players::{Body, Condition, Crowd, Intent};
use super::scene::Scene;
use super::team::Team;

pub const RADIUS: Range<f32> = 2.2 * CELL..3.2 * CELL;
pub const FUSE: Duration = Duration::from_secs(2);
const WARNING: Duration = Duration::from_millis(500);
/// What a blast leaves of another bomb's fuse, so that a chain ripples outwards.
const CHAIN_DELAY: Duration = Duration::from_millis(100);
/// The speed at which a blast throws a player.
const THROW: f32 = 12.0 * CELL;

/// This is what is drawn. The fuse is apart from it, so that burning uploads nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Bomb {
    pub at: Vec2,
    pub radius: f32,
    pub team: Team,
    pub color: Color,
    pub about_to_blow: bool,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fuse(Timer);

/// The cell that a bomb lies in, which has room for only one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(key)]
pub struct Site(IVec2);

/// Word of a new bomb. As over a network, it may come more than once.
#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Placed {
    pub cell: IVec2,
    pub radius: f32,
    pub team: Team,
}

#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Exploded {
    pub at: Vec2,
    pub radius: f32,
    pub team: Team,
}

#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KnockedOut {
    pub at: Vec2,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mine {
    bomb: Entity,
    pub radius: f32,
    pub about_to_blow: bool,
}

/// The bombs that there were as the tick began.
pub type Minefield = SpatialGrid<Mine>;

pub fn index(mut bombs: Query<(Entity, &Bomb)>, mut minefield: ResMut<Minefield>) {
    minefield
        .rebuild(&mut bombs, |(bomb, it)| (it.at, Mine { bomb, radius: it.radius, about_to_blow: it.about_to_blow }));
}

pub fn place(
    mut players: Query<(Entity, &Intent, &mut Condition, &Body, &Team)>,
    random: Res<Random>,
    mut placed: EventWriter<Placed>,
) {
    let random = random.stream("bombs");
    players.par_for_each_with(&mut placed, |placed, (player, intent, mut condition, body, &team)| {
        if intent.bomb && condition.try_take_bomb() {
            placed.send(Placed { cell: arena::cell_at(body.at), radius: random.of(player).range(RADIUS), team });
        }
    });
}

pub fn receive(mut placed: EventReader<Placed>, map: Res<TileMap>, mut commands: Commands) {
    for &Placed { cell, radius, team } in placed.read() {
        let bomb = Bomb { at: map.center_of(cell), radius, team, color: team.color(), about_to_blow: false };
        // Looked up at the flush, to see the bombs of this very tick too.
        commands.queue(move |world| {
            if world.find(&Site(cell)).is_none() {
                world.spawn((bomb, Site(cell), Fuse(Timer::once(FUSE)), DespawnOnExit(Scene::Match)));
            }
        });
    }
}

pub fn burn(
    mut bombs: Query<(Entity, &mut Bomb, &mut Fuse)>,
    time: Res<Time>,
    mut blasts: EventWriter<Exploded>,
    mut commands: Commands,
) {
    bombs.for_each(|(entity, mut bomb, mut fuse)| {
        if fuse.0.tick(time.delta()) {
            blasts.send(Exploded { at: bomb.at, radius: bomb.radius, team: bomb.team });
            commands.despawn(entity);
        }
        bomb.about_to_blow = fuse.0.remaining() <= WARNING;
    });
}

pub fn set_off(mut blasts: EventReader<Exploded>, minefield: Res<Minefield>, mut fuses: Query<&mut Fuse>) {
    for (_, mine) in blasts.read().flat_map(|blast| minefield.within_radius(blast.at, blast.radius)) {
        if let Ok(mut fuse) = fuses.get_mut(mine.bomb)
            && fuse.0.remaining() > CHAIN_DELAY
        {
            fuse.0 = Timer::once(CHAIN_DELAY);
        }
    }
}

pub fn knock_out(
    mut blasts: EventReader<Exploded>,
    crowd: Res<Crowd>,
    mut players: Query<(&mut Condition, &mut Body)>,
    mut knockouts: EventWriter<KnockedOut>,
) -> Result<(), QueryError> {
    for blast in blasts.read() {
        for (at, (player, _)) in crowd.within_radius(blast.at, blast.radius) {
            let (mut condition, mut body) = players.get_mut(player)?;
            if condition.try_knock_out() {
                body.velocity = (at - blast.at).normalize_or_zero() * THROW;
                knockouts.send(KnockedOut { at });
            }
        }
    }
    Ok(())
}
