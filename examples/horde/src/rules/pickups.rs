//! What monsters leave behind.

use super::*;

#[derive(Checksum, Reflect, Clone, Copy, Serialize, Deserialize)]
enum Gift {
    Experience(u32),
    Health,
    /// Draws in every other pickup.
    Magnet,
}

#[derive(Component, Reflect, Clone, Serialize, Deserialize)]
pub struct Pickup {
    gift: Gift,
    /// How fast it flies to the witch, once it has been drawn to her.
    speed: Option<f32>,
}

pub(super) fn leave(battle: &mut Battle, kind: Kind, at: Vec2, dice: &mut Rng) {
    let (gift, clip) = match (kind, dice.range(0..600)) {
        (Kind::Pumpkin, _) => (Gift::Experience(8), "jewel"),
        (_, 0..3) => (Gift::Health, "heart"),
        (_, 3..5) => (Gift::Magnet, "magnet"),
        (_, 5..305) => (Gift::Experience(2), "gem"),
        _ => return,
    };
    battle.spawn_item(Pickup { gift, speed: None }, clip, at.clamp(FIELD.min, FIELD.max));
}

pub(super) fn collect(battle: Battle, mut pickups: Query<(Entity, &mut Pickup, &mut Transform)>) {
    let Battle { mut run, mut commands, mut effects, .. } = battle;
    let (at, reach, mut is_magnetic) = (run.witch.at, 36.0 * run.boost(Upgrade::Magnet, 0.5), false);
    pickups.for_each(|(entity, mut pickup, mut transform)| {
        let way = at - transform.translation;
        // It starts backwards, which reads as a hop.
        let Some(speed) = pickup.speed.or((way.length() < reach).then_some(-1.5)) else { return };
        pickup.speed = Some(speed + 0.2);
        transform.translation += way.normalize_or_zero() * speed.min(way.length());
        if way.length() < 6.0 {
            match pickup.gift {
                Gift::Experience(points) => run.experience += points,
                Gift::Health => run.witch.health = (run.witch.health + 25.0).min(run.max_health()),
                Gift::Magnet => is_magnetic = true,
            }
            effects.send(Effect(if matches!(pickup.gift, Gift::Experience(_)) { Cue::Gem } else { Cue::Treat }, at));
            commands.despawn(entity);
        }
    });
    if is_magnetic {
        pickups.for_each(|(_, mut pickup, _)| pickup.speed = pickup.speed.or(Some(0.0)));
    }
}
