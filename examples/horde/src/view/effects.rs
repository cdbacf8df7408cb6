//! Sounds, particles, shakes and damage numbers.

use std::f32::consts::FRAC_PI_2;

use stoa::{Animation, Emitter, Particles};

use super::*;

const FROST: Color = Color::rgb(80, 200, 255);
const FIRE: Color = Color::rgb(255, 150, 50);
const HEX: Color = Color::rgb(232, 56, 180);
const BLOOD: Color = Color::rgb(255, 50, 60);
/// From a thing's feet to its middle.
const UP: Vec2 = Vec2::new(0.0, -8.0);
/// More would hide the fight.
const MAX_NUMBERS: usize = 60;

/// A damage number, with its age in seconds.
#[derive(Component)]
struct Number(f32);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (burst, spawn_marks, float_numbers, kindle, trail.run_if(in_state(Turn::Fight))));
}

fn sparks(color: Color) -> Emitter {
    Emitter::new().colors([Color::WHITE, color, color]).sizes([2.5, 0.0]).lifetime(0.2..0.5).blend(Blend::Additive)
}

fn burst(
    mut effects: EventReader<Effect>,
    (assets, profile, random): (Res<Assets>, Res<Profile>, Res<Random>),
    (audio, particles, mut camera): (Audio, Particles, ResMut<Camera>),
) {
    let mut dice = random.stream("pitch").rng();
    for &Effect(cue, at) in effects.read() {
        let (sound, detune, color, count, speed, shake) = match cue {
            Cue::Bolt => ("bolt", 0.1, FROST, 2, 60.0, 0.0),
            Cue::Hit(_) => ("hit", 0.2, FIRE, 3, 110.0, 0.0),
            Cue::Kill => ("kill", 0.2, HEX, 5, 90.0, 0.0),
            Cue::Thunder => ("thunder", 0.2, FROST, 30, 190.0, 1.5),
            Cue::Dash => ("dash", 0.1, FIRE, 12, 80.0, 0.0),
            Cue::Hurt => ("hurt", 0.1, BLOOD, 24, 140.0, 5.0),
            Cue::Gem => ("gem", 0.06, Color::rgb(60, 240, 140), 3, 70.0, 0.0),
            Cue::Treat => ("treat", 0.0, BLOOD, 40, 160.0, 0.0),
            Cue::Level => ("level", 0.0, FIRE, 120, 420.0, 0.0),
            Cue::Curse => ("curse", 0.1, HEX, 40, 200.0, 2.0),
            Cue::Roar => ("roar", 0.0, HEX, 0, 0.0, 10.0),
            Cue::Won => ("won", 0.0, HEX, 900, 900.0, 12.0),
            Cue::Lost => ("lost", 0.0, BLOOD, 300, 400.0, 9.0),
        };
        let sound = assets.load_as::<Sound>(format!("sounds/{sound}.ogg"));
        audio.play(Playback::new(&sound).at(at).pitch(1.0 + detune * dice.range(-1.0..1.0)));
        particles.burst(&sparks(color).speed(speed / 3.0..speed).drag(4.0), at + UP, count);
        if shake > 0.0 && profile.shakes {
            camera.shake(shake, 0.15 + shake / 20.0);
        }
    }
}

fn spawn_marks(
    (mut effects, numbers): (EventReader<Effect>, Query<&Number>),
    (art, sheets): (Res<Art>, Res<Sheets>),
    mut commands: Commands,
) {
    let mut room = numbers.count()..MAX_NUMBERS;
    for &Effect(cue, at) in effects.read() {
        let (sheet, clip) = match cue {
            Cue::Kill => (&sheets.items, "puff"),
            Cue::Thunder => (&art.lightning, "strike"),
            Cue::Hit(damage) if room.next().is_some() => {
                let scatter = UP * 1.5 + Vec2::from_angle(damage + room.start as f32) * 6.0;
                let color = if damage < 35.0 { Color::rgb(205, 205, 205) } else { Color::rgb(255, 210, 87) };
                let text = Text::new(damage.to_string()).font(art.font.clone()).size(10.0).anchor(Anchor::BOTTOM);
                let text = text.color(color).shadow(Color::BLACK);
                commands.spawn((Cosmetic, Number(0.0), text, Transform::from_translation(at + scatter)));
                continue;
            }
            _ => continue,
        };
        let animation = Animation::new(clip).despawn_when_finished();
        commands.spawn((Cosmetic, Sprite::new(sheet.clone()), animation, Transform::from_translation(at)));
    }
}

fn float_numbers(mut numbers: Query<(Entity, &mut Number, &mut Transform)>, time: Res<Time>, mut commands: Commands) {
    numbers.for_each(|(entity, mut number, mut transform)| {
        number.0 += time.delta_secs();
        transform.translation.y -= 120.0 * (0.5 - number.0).max(0.0) * time.delta_secs();
        if number.0 > 0.5 {
            commands.despawn(entity);
        }
    });
}

fn kindle(braziers: Query<&Transform, With<Brazier>>, particles: Particles) {
    let embers = sparks(FIRE).direction(-FRAC_PI_2).spread(0.9).speed(10.0..26.0).lifetime(0.8..1.6).radius(3.0);
    braziers.iter().for_each(|brazier| particles.stream(&embers, brazier.translation + UP * 3.0, 5.0));
}

fn trail(bolts: Query<&Transform, With<Bolt>>, run: Res<Run>, particles: Particles) {
    let [frost, fire] = [FROST, FIRE].map(|color| sparks(color).speed(0.0..14.0).radius(3.0));
    bolts.iter().for_each(|bolt| particles.stream(&frost, bolt.translation + UP, 70.0));
    if run.witch.is_dashing() {
        particles.stream(&fire, run.witch.at + UP, 400.0);
    }
}
