//! The player's character.

use super::*;

#[derive(Checksum, Reflect, Clone, Default, Serialize, Deserialize)]
pub struct Witch {
    pub at: Vec2,
    pub health: f32,
    /// Ticks until she can dash again.
    pub dash_wait: u32,
    /// Ticks until she can be hurt again.
    shield: u32,
    heading: Vec2,
}

impl Witch {
    pub const DASH_PERIOD: u32 = 120;
    const DASH_LENGTH: u32 = 12;

    /// Where a step would take her.
    pub fn after(&self, step: Vec2, level: &Level) -> Vec2 {
        level.colliders().move_and_slide(Body::circle(5.0), self.at, step).position.clamp(FIELD.min, FIELD.max)
    }

    pub fn is_dashing(&self) -> bool {
        self.dash_wait > Self::DASH_PERIOD - Self::DASH_LENGTH
    }
}

/// Marks her sprite.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Figure;

pub(super) fn begin(Battle { mut run, mut commands, sheets, .. }: Battle) {
    let witch = Witch { at: FIELD.center(), health: 100.0, heading: Vec2::X, ..Witch::default() };
    *run = Run { witch, level: 1, ..Run::default() };
    run.ranks[Upgrade::Wand as usize] = 1;
    commands.spawn((Figure, actor(&sheets.witch, "idle", run.witch.at)));
}

pub(super) fn walk(
    Battle { mut run, mut effects, .. }: Battle,
    mut figures: Query<(&mut Transform, &mut Sprite, &mut Animation), With<Figure>>,
    actions: Res<Actions<Play>>,
    level: Single<&Level>,
) {
    let (wish, speed) = (actions.axis2(Play::Move).clamp_length_max(1.0), 1.3 * run.boost(Upgrade::Boots, 0.1));
    let witch = &mut run.witch;
    witch.heading = wish.normalize_or(witch.heading);
    (witch.dash_wait, witch.shield) = (witch.dash_wait.saturating_sub(1), witch.shield.saturating_sub(1));
    if actions.just_pressed(Play::Dash) && witch.dash_wait == 0 {
        (witch.dash_wait, witch.shield) = (Witch::DASH_PERIOD, witch.shield.max(2 * Witch::DASH_LENGTH));
        effects.send(Effect(Cue::Dash, witch.at));
    }
    let step = if witch.is_dashing() { witch.heading * 5.5 } else { wish * speed };
    witch.at = witch.after(step, &level);
    figures.for_each(|(mut transform, mut sprite, mut animation)| {
        transform.translation = witch.at;
        sprite.flip_x = if step.x == 0.0 { sprite.flip_x } else { step.x < 0.0 };
        animation.play(if step == Vec2::ZERO { "idle" } else { "run" });
    });
}

/// Hurts her by the worst of what touches her.
pub(super) fn suffer(
    mut battle: Battle,
    crowd: Res<Crowd>,
    curses: Query<&Transform, With<Curse>>,
    figure: Single<Entity, With<Figure>>,
) {
    let Witch { at, health, shield, .. } = battle.run.witch;
    let bites = crowd.touching(at, 4.0).map(|contact| contact.kind.stats().bite);
    let burns = curses.iter().filter(|curse| curse.translation.distance(at) < 8.0).map(|_| 15.0);
    let Some(damage) = bites.chain(burns).reduce(f32::max).filter(|_| shield == 0) else { return };
    (battle.run.witch.health, battle.run.witch.shield) = (health - damage, SECOND / 2);
    battle.commands.insert(*figure, Flash::new(Duration::from_millis(300)));
    battle.show(Cue::Hurt, at);
    if damage >= health {
        battle.show(Cue::Lost, at);
        battle.turn.set(Turn::Over);
    }
}
