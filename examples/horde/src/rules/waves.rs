//! Which monsters come when.

use super::Kind::*;
use super::*;

const WAVE_LENGTH: u32 = 30 * SECOND;
/// Just beyond the corners of the screen.
const DISTANCE: f32 = 380.0;

/// For each wave: the monsters a second, the kinds that they are drawn from, and a ring that closes in as it begins.
/// The last comes with the Reaper, and does not end.
const WAVES: [(f32, &[Kind], (u32, Kind)); 9] = [
    (1.8, &[Slime, Slime, Bat], (0, Slime)),
    (3.5, &[Slime, Bat, Bat, Skeleton], (30, Bat)),
    (6.0, &[Slime, Skeleton, Bat], (70, Slime)),
    (9.0, &[Skeleton, Skeleton, Bat, Slime], (4, Pumpkin)),
    (13.0, &[Ghost, Skeleton, Bat, Slime], (140, Bat)),
    (17.0, &[Ghost, Skeleton, Skeleton, Slime], (16, Pumpkin)),
    (22.0, &[Ghost, Ghost, Skeleton, Bat, Bat, Slime, Slime, Slime, Pumpkin], (160, Skeleton)),
    (28.0, &[Ghost, Ghost, Skeleton, Skeleton, Bat, Bat, Slime, Pumpkin], (160, Ghost)),
    (24.0, &[Ghost, Skeleton, Bat, Bat, Slime], (30, Pumpkin)),
];

pub(super) fn summon(Battle { run, random, sheets, mut commands, mut effects, .. }: Battle) {
    let (mut dice, wave) = (random.stream("summon").rng(), (run.ticks / WAVE_LENGTH) as usize);
    let (rate, kinds, (ring_size, ring_kind)) = WAVES[wave.min(WAVES.len() - 1)];
    let (toughness, first) = (1.0 + wave as f32 / 4.0, dice.range(0.0..TAU));
    let places = |count| around(count, first).map(|heading| run.witch.at + heading * DISTANCE);

    for at in places(dice.poisson(f64::from(rate / SECOND as f32)) as u32) {
        let kind = kinds[dice.range(0..kinds.len())];
        commands.spawn(kind.monster(at, toughness, &sheets, &mut dice));
    }
    if run.ticks.is_multiple_of(WAVE_LENGTH) {
        for at in places(ring_size) {
            commands.spawn(ring_kind.monster(at, toughness, &sheets, &mut dice));
        }
        for at in places((wave == WAVES.len() - 1).into()) {
            commands.spawn((Boss, Reaper.monster(at, 1.0, &sheets, &mut dice)));
            effects.send(Effect(Cue::Roar, run.witch.at));
        }
    }
}
