//! The three weapons, which fire by themselves, and what their hits do.

use super::*;

/// A shot of the wand, which leaps from one monster to the next.
#[derive(Component, Reflect, Clone, Serialize, Deserialize)]
pub struct Bolt {
    heading: Vec2,
    ticks_left: u32,
    leaps_left: u32,
    last_hit: Option<Entity>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Moon;

#[derive(Event, Clone)]
pub struct Hit {
    monster: Entity,
    damage: f32,
}

/// Whether a weapon that fires once in `period` ticks, before haste, does so now.
fn is_due(run: &Run, period: f32) -> bool {
    run.ticks.is_multiple_of((period / run.boost(Upgrade::Haste, 0.15)) as u32)
}

pub(super) fn cast_bolts(mut battle: Battle, crowd: Res<Crowd>) {
    let (at, rank) = (battle.run.witch.at, battle.run.rank(Upgrade::Wand));
    if is_due(&battle.run, 40.0) {
        for heading in crowd.0.nearest(at, rank as usize, 140.0, |_| true).map(|foe| foe.offset.normalize_or(Vec2::X)) {
            battle.spawn_item(Bolt { heading, ticks_left: 50, leaps_left: 1 + rank / 2, last_hit: None }, "bolt", at);
            battle.show(Cue::Bolt, at);
        }
    }
}

pub fn fly_bolts(
    mut bolts: Query<(Entity, &mut Bolt, &mut Transform)>,
    crowd: Res<Crowd>,
    mut commands: Commands,
    mut hits: EventWriter<Hit>,
) {
    bolts.for_each(|(entity, mut bolt, mut transform)| {
        let at = transform.translation + bolt.heading * 4.5;
        (transform.translation, bolt.ticks_left) = (at, bolt.ticks_left - 1);
        if let Some(monster) = crowd.touching(at, 5.0).map(|foe| foe.monster).find(|&foe| Some(foe) != bolt.last_hit) {
            hits.send(Hit { monster, damage: 14.0 });
            bolt.ticks_left = 0;
            let next = crowd.0.nearest(at, 1, 70.0, |other| other.payload.monster != monster).next();
            if let Some((next, leaps_left)) = next.zip(bolt.leaps_left.checked_sub(1)) {
                let heading = next.offset.normalize_or(Vec2::X);
                *bolt = Bolt { heading, ticks_left: 25, leaps_left, last_hit: Some(monster) };
            }
        }
        if bolt.ticks_left == 0 {
            commands.despawn(entity);
        }
    });
}

pub(super) fn turn_moons(
    mut battle: Battle,
    mut moons: Query<&mut Transform, With<Moon>>,
    crowd: Res<Crowd>,
    mut hits: EventWriter<Hit>,
) {
    let (center, rank) = (battle.run.witch.at, battle.run.rank(Upgrade::Moons));
    let (count, radius, damage) = (rank + rank.min(1), 36.0 + 3.0 * rank as f32, 9.0 + rank as f32);
    let mut places = around(count, battle.run.ticks as f32 * 0.07).map(|heading| center + heading * radius);
    for (mut moon, at) in moons.iter_mut().zip(&mut places) {
        moon.translation = at;
        if is_due(&battle.run, 9.0) {
            crowd.touching(at, 9.0).for_each(|foe| hits.send(Hit { monster: foe.monster, damage }));
        }
    }
    places.for_each(|at| battle.spawn_item(Moon, "moon", at));
}

pub(super) fn call_storm(mut battle: Battle, crowd: Res<Crowd>, mut hits: EventWriter<Hit>) {
    let rank = battle.run.rank(Upgrade::Storm);
    if rank > 0 && is_due(&battle.run, 110.0 / rank as f32) {
        let targets = Vec::from_iter(crowd.0.within_radius(battle.run.witch.at, 160.0).map(|foe| foe.position));
        if let Some(at) = battle.random.stream("storm").rng().choose(targets) {
            crowd.touching(at, 28.0).for_each(|foe| hits.send(Hit { monster: foe.monster, damage: 30.0 }));
            battle.show(Cue::Thunder, at);
        }
    }
}

pub(super) fn wound(mut battle: Battle, mut hits: EventReader<Hit>, mut monsters: Query<(&mut Monster, &Transform)>) {
    let mut dice = battle.random.stream("wound").rng();
    for hit in hits.read() {
        let victim = monsters.get_mut(hit.monster).ok().filter(|(monster, _)| monster.health > 0.0);
        let Some((mut monster, at)) = victim.map(|(monster, place)| (monster, place.translation)) else { continue };
        let damage = (hit.damage * battle.run.boost(Upgrade::Might, 0.2) * dice.range(0.85..1.15)).round();
        let mass = monster.kind.stats().radius * monster.kind.stats().radius;
        monster.health -= damage;
        monster.recoil = (at - battle.run.witch.at).normalize_or_zero() * 90.0 / mass;
        battle.show(Cue::Hit(damage), at);
        if monster.health > 0.0 {
            continue;
        }
        battle.run.kills += 1;
        battle.commands.despawn(hit.monster);
        battle.show(Cue::Kill, at);
        pickups::leave(&mut battle, monster.kind, at, &mut dice);
        if monster.kind == Kind::Reaper {
            battle.run.is_won = true;
            battle.show(Cue::Won, at);
            battle.turn.set(Turn::Over);
        }
    }
}
