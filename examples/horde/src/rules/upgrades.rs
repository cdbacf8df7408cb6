//! Levels, and the choice that each brings.

use super::*;

/// Each is an action too, which the menu presses to choose it.
#[derive(Action, Checksum, Reflect, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Upgrade {
    Wand,
    Moons,
    Storm,
    Might,
    Haste,
    Boots,
    Magnet,
    Heart,
}

impl Upgrade {
    pub const MAX_RANK: u32 = 5;

    pub fn description(self) -> &'static str {
        match self {
            Self::Wand => "One more bolt, which leaps from foe to foe",
            Self::Moons => "More blades circle you, further out",
            Self::Storm => "Lightning strikes the crowd more often",
            Self::Might => "+20% damage",
            Self::Haste => "Weapons strike 15% faster",
            Self::Boots => "+10% speed",
            Self::Magnet => "+50% reach for gems",
            Self::Heart => "+20 health, and heals you fully",
        }
    }
}

impl Run {
    pub fn rank(&self, upgrade: Upgrade) -> u32 {
        self.ranks[upgrade as usize]
    }

    /// The factor from an upgrade that adds `step` with each rank.
    pub fn boost(&self, upgrade: Upgrade, step: f32) -> f32 {
        1.0 + step * self.rank(upgrade) as f32
    }

    pub fn max_health(&self) -> f32 {
        100.0 + 20.0 * self.rank(Upgrade::Heart) as f32
    }

    /// The experience that the next level takes.
    pub fn goal(&self) -> u32 {
        4 + 2 * self.level + self.level * self.level * 2 / 3
    }
}

pub(super) fn level_up(Battle { mut run, mut turn, mut effects, random, .. }: Battle) {
    if run.experience >= run.goal() {
        (run.experience, run.level) = (run.experience - run.goal(), run.level + 1);
        run.offer = Upgrade::ALL.iter().copied().filter(|&upgrade| run.rank(upgrade) < Upgrade::MAX_RANK).collect();
        random.stream("offer").rng().shuffle(&mut run.offer);
        run.offer.truncate(3);
        run.offer_wait = SECOND / 3;
        effects.send(Effect(Cue::Level, run.witch.at));
        if !run.offer.is_empty() {
            turn.set(Turn::Choose);
        }
    }
}

pub(super) fn choose(Battle { mut run, mut turn, .. }: Battle, actions: Res<Actions<Upgrade>>) {
    run.offer_wait = run.offer_wait.saturating_sub(1);
    if let Some(&upgrade) = run.offer.iter().find(|&&upgrade| run.offer_wait == 0 && actions.just_pressed(upgrade)) {
        run.ranks[upgrade as usize] += 1;
        if upgrade == Upgrade::Heart {
            run.witch.health = run.max_health();
        }
        turn.set(Turn::Fight);
    }
}
