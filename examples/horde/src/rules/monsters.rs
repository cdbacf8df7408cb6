//! The monsters, how they crowd each other, and the Reaper's curses.

use super::*;

#[derive(Checksum, Reflect, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Bat,
    Slime,
    Skeleton,
    Ghost,
    Pumpkin,
    Reaper,
}

#[derive(Clone, Copy)]
pub struct Stats {
    pub sheet: &'static str,
    pub health: f32,
    pub bite: f32,
    pub radius: f32,
    speed: f32,
    /// It passes through trees and graves.
    flies: bool,
}

pub const STATS: [Stats; 6] = [
    Stats { sheet: "bat", health: 6.0, bite: 5.0, radius: 5.0, speed: 0.85, flies: true },
    Stats { sheet: "slime", health: 12.0, bite: 8.0, radius: 6.0, speed: 0.45, flies: false },
    Stats { sheet: "skeleton", health: 26.0, bite: 10.0, radius: 6.0, speed: 0.62, flies: false },
    Stats { sheet: "ghost", health: 34.0, bite: 12.0, radius: 6.0, speed: 0.8, flies: true },
    Stats { sheet: "pumpkin", health: 170.0, bite: 20.0, radius: 10.0, speed: 0.52, flies: false },
    Stats { sheet: "reaper", health: 7000.0, bite: 25.0, radius: 16.0, speed: 0.85, flies: true },
];

impl Kind {
    pub const COMMON: [Self; 5] = [Self::Bat, Self::Slime, Self::Skeleton, Self::Ghost, Self::Pumpkin];

    pub fn stats(self) -> &'static Stats {
        &STATS[self as usize]
    }

    /// A monster of this kind, whose health is multiplied by `toughness`.
    pub fn monster(self, at: Vec2, toughness: f32, sheets: &Sheets, dice: &mut Rng) -> impl Bundle + use<> {
        let (health, speed) = (self.stats().health * toughness, self.stats().speed * dice.range(0.9..1.1));
        let monster = Monster { kind: self, health, speed, push: Vec2::ZERO, pressure: 0.0, recoil: Vec2::ZERO };
        (monster, actor(&sheets.monsters[self as usize], "walk", at))
    }
}

#[derive(Component, Reflect, Clone, Copy, Serialize, Deserialize)]
pub struct Monster {
    pub kind: Kind,
    pub health: f32,
    /// The velocity that blows have given it.
    pub recoil: Vec2,
    speed: f32,
    /// How far its neighbours move it in this tick.
    push: Vec2,
    /// How far it overlaps them, in all.
    pressure: f32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Boss;

/// One of the Reaper's shots.
#[derive(Component, Reflect, Clone, Serialize, Deserialize)]
pub struct Curse {
    pub velocity: Vec2,
}

#[derive(Clone, Copy)]
pub struct Contact {
    pub monster: Entity,
    pub kind: Kind,
    pub radius: f32,
    push: Vec2,
    pressure: f32,
}

/// Where the monsters are. It is rebuilt in each tick before the rules read it, so it need not be saved.
#[derive(Resource)]
#[resource(transient)]
pub struct Crowd(pub NeighborGrid<Vec2, Contact>);

impl Default for Crowd {
    fn default() -> Self {
        Self(NeighborGrid::bounded(Vec2::ZERO, Vec2::splat(2048.0), 20.0))
    }
}

impl Crowd {
    /// The monsters that overlap a circle.
    pub fn touching(&self, at: Vec2, radius: f32) -> impl Iterator<Item = Contact> {
        let near = self.0.within_radius(at, radius + Kind::Reaper.stats().radius);
        near.filter(move |near| near.offset.length() < radius + near.payload.radius).map(|near| near.payload)
    }
}

/// Pushes overlapping monsters apart. The smaller of two gives way more.
pub fn jostle(mut crowd: ResMut<Crowd>, mut monsters: Query<(Entity, &mut Monster, &Transform)>) {
    crowd.0.rebuild(&mut monsters, |(entity, monster, transform)| {
        let (kind, radius) = (monster.kind, monster.kind.stats().radius);
        (transform.translation, Contact { monster: entity, kind, radius, push: Vec2::ZERO, pressure: 0.0 })
    });
    let separate = |a: &mut Contact, b: &mut Contact, offset: Vec2| {
        let (overlap, away) = (a.radius + b.radius - offset.length(), offset.normalize_or(Vec2::X));
        let share = b.radius * b.radius / (a.radius * a.radius + b.radius * b.radius);
        let (by_a, by_b) = (overlap * share, overlap * (1.0 - share));
        (a.push, a.pressure) = (a.push - away * by_a, a.pressure + by_a);
        (b.push, b.pressure) = (b.push + away * by_b, b.pressure + by_b);
    };
    crowd.0.par_for_each_pair(&monsters, |contact| contact.radius, separate);
    crowd.0.write_back(&mut monsters, |(_, mut monster, _), _, contact| {
        (monster.push, monster.pressure) = ((contact.push * 0.5).clamp_length_max(2.0), contact.pressure);
    });
}

pub fn chase(mut monsters: Query<(&mut Monster, &mut Transform, &mut Sprite)>, run: Res<Run>, level: Single<&Level>) {
    let (goal, obstacles) = (run.witch.at, level.colliders());
    monsters.par_for_each(|(mut monster, mut transform, mut sprite)| {
        let (at, stats) = (transform.translation, monster.kind.stats());
        // One that is squeezed stops pressing on, or a deep crowd would crush its own middle.
        let pace = monster.speed * (1.0 - monster.pressure / stats.radius).max(0.0);
        let step = (goal - at).normalize_or_zero() * pace + monster.push + monster.recoil;
        let slide = || obstacles.move_and_slide(Body::circle(stats.radius), at, step).position;
        transform.translation = if stats.flies { at + step } else { slide() };
        monster.recoil = if monster.recoil.length_squared() < 0.01 { Vec2::ZERO } else { monster.recoil * 0.8 };
        // The flash of a hit follows the recoil, so a large monster under steady fire is not plain white.
        (sprite.flip_x, sprite.flash) = (goal.x < at.x, monster.recoil.length() / 4.0);
    });
}

/// The Reaper casts rings of curses, and twice as often once he is half dead.
pub(super) fn cast_curses(mut battle: Battle, bosses: Query<(&Monster, &Transform), With<Boss>>) {
    for (boss, transform) in &bosses {
        let (ticks, is_angry) = (battle.run.ticks, boss.health < boss.kind.stats().health / 2.0);
        if ticks.is_multiple_of(if is_angry { 3 * SECOND / 2 } else { 3 * SECOND }) {
            for heading in around(16, ticks as f32) {
                battle.spawn_item(Curse { velocity: heading * 1.4 }, "curse", transform.translation);
            }
            battle.show(Cue::Curse, transform.translation);
        }
    }
}

pub fn fly_curse(entity: Entity, curse: &Curse, transform: &mut Transform, run: Res<Run>, mut commands: BlockCommands) {
    transform.translation += curse.velocity;
    if transform.translation.distance(run.witch.at) > 500.0 {
        commands.despawn(entity);
    }
}
