//! Levels, places, buses and the limit on voices.

use std::f32::consts::SQRT_2;
use std::time::Duration;

use stoa::prelude::*;
use stoa_audio::{AudioPlugin, Bus, Listener, Playback};

use crate::rig::{RATE, Rig, assert_near, level, peak};

#[test]
fn a_loop_takes_on_the_volume_pitch_and_pan_of_each_call() {
    let mut rig = Rig::new();
    let tone = rig.tone(400.0, 0.5, 0.1);
    assert_near(level(&rig.keep(&tone).settled().left, 400.0), 0.5);
    assert_near(level(&rig.keep(Playback::new(&tone).volume(0.2)).settled().right, 400.0), 0.1);
    assert_near(level(&rig.keep(Playback::new(&tone).pitch(1.5)).settled().left, 600.0), 0.5);

    let heard = rig.keep(Playback::new(&tone).pan(1.0)).settled();
    assert_near(peak(&heard.left), 0.0);
    assert_near(level(&heard.right, 400.0), 0.5 * SQRT_2);

    let nonsense = Playback::new(&tone).volume(f32::NAN).pitch(f32::NAN).pan(f32::NAN).at(Vec2::NAN);
    assert!(rig.keep(nonsense).settled().left.iter().all(|&sample| sample == 0.0));
    assert_eq!(rig.mixer().voices(), 1);
}

#[test]
fn a_cross_fade_has_no_hole() {
    let (mut rig, fade) = (Rig::new(), Duration::from_secs(1));
    let [old, new] = [400.0, 700.0].map(|hertz| rig.tone(hertz, 0.4, 0.1));
    rig.keep(Playback::new(&old).fade_out(fade)).settled();
    let heard = rig.keep(Playback::new(&new).fade_in(fade)).record(66).left;
    let levels: Vec<_> = heard.chunks_exact(4800).map(|part| [400.0, 700.0].map(|hertz| level(part, hertz))).collect();
    assert!(levels[0][0] > 0.39 && levels[0][1] < 0.01 && levels[10][0] < 0.001 && levels[10][1] > 0.39, "{levels:?}");
    assert!(levels.iter().all(|[old, new]| (0.33..0.42).contains(&old.hypot(*new))), "{levels:?}");
}

#[test]
fn a_sound_that_is_kept_once_is_not_repeated() {
    let mut rig = Rig::new();
    let tone = rig.tone(400.0, 0.5, 0.05);
    assert_near(peak(&rig.keep(Playback::new(&tone).once()).record(5).left), 0.5);
    assert_eq!(peak(&rig.record(20).left), 0.0);
}

#[test]
fn a_sound_follows_its_entity_and_outlives_it() {
    #[derive(Component)]
    struct Body(Vec2);

    let mut rig = Rig::with(AudioPlugin::offline().positions(|body: &Body| body.0));
    let tone = rig.tone(400.0, 0.4, 2.0);
    let bee = rig.app.world_mut().spawn(Transform::from_xy(-640.0, 0.0));
    let heard = rig.play(Playback::new(&tone).follow(bee)).settled();
    assert_near(peak(&heard.right) / peak(&heard.left), 1.0 / 3.0);

    rig.app.world_mut().insert(bee, Body(Vec2::new(0.0, 1280.0))).unwrap();
    assert_near(peak(&rig.settled().left), 0.1);
    rig.app.world_mut().despawn(bee).unwrap();
    assert_near(peak(&rig.settled().left), 0.1);
    rig.app.world_mut().resource_mut::<Listener>().center.y = -640.0;
    assert_eq!(peak(&rig.settled().left), 0.0);
}

#[cfg(feature = "camera")]
#[test]
fn the_listener_follows_the_camera() {
    let mut rig = Rig::new();
    rig.app.add_plugin(stoa::RenderPlugin::offscreen([200, 100]).unwrap());
    rig.record(2);
    rig.app.world_mut().resource_mut::<stoa::Camera>().center_on([5000.0, 0.0]);
    let tone = rig.tone(400.0, 0.4, 1.0);
    let heard = rig.play(Playback::new(&tone).at([5100.0, 0.0])).settled();
    assert_near(peak(&heard.left) / peak(&heard.right), 1.0 / 3.0);
}

#[test]
fn buses_scale_their_own_sounds_and_pause_with_the_game() {
    let mut rig = Rig::new();
    let [effect, music] = [400.0, 700.0].map(|hertz| rig.tone(hertz, 0.4, 0.6));
    let levels = |rig: &mut Rig, expected: [f32; 2]| {
        let heard = rig.settled().left;
        assert_near(level(&heard, 400.0), expected[0]);
        assert_near(level(&heard, 700.0), expected[1]);
    };
    rig.mixer().set_volume(Bus::MUSIC, 0.5);
    levels(rig.play(&effect).keep(Playback::new(&music).bus(Bus::MUSIC)), [0.4, 0.2]);

    rig.app.world_mut().resource_mut::<Time>().set_paused(true);
    rig.record(60);
    levels(&mut rig, [0.0, 0.2]);
    rig.mixer().set_paused(Bus::MUSIC, true);
    levels(&mut rig, [0.0, 0.0]);

    rig.app.world_mut().resource_mut::<Time>().set_paused(false);
    rig.mixer().set_paused(Bus::MUSIC, false);
    rig.mixer().set_volume(Bus::MASTER, 0.5);
    levels(&mut rig, [0.2, 0.1]);
}

#[test]
fn a_thousand_hits_in_each_frame_neither_clip_nor_silence_what_matters() {
    let mut rig = Rig::with(AudioPlugin::offline().max_voices(16));
    let hits: Vec<_> = (0..10).map(|n| rig.tone(1000.0 + 100.0 * n as f32, 1.0, 0.3)).collect();
    let alarm = rig.tone(300.0, 1.0, 0.5);
    rig.play(Playback::new(&alarm).priority(1));
    let mut heard = Vec::new();
    for _ in 0..12 {
        rig.script().once.extend(hits.iter().cycle().take(1000).map(Playback::new));
        heard.extend(rig.record(1).left);
        assert_eq!(rig.mixer().voices(), 16);
    }
    // kira cuts samples off at 1, so a lower peak shows that none was cut.
    assert!((0.9..0.999).contains(&peak(&heard)), "{}", peak(&heard));
    assert!(level(&heard[4800..], 300.0) > 10.0 * level(&heard[4800..], 200.0));

    rig.record(90);
    assert_near(peak(&rig.play(Playback::new(&alarm).volume(0.5)).settled().left), 0.5);
}

#[test]
fn of_many_loops_the_nearest_are_heard() {
    let mut rig = Rig::new();
    let tone = rig.tone(400.0, 0.1, 0.1);
    for distance in (0..500).rev() {
        let torch = rig.app.world_mut().spawn(Transform::from_xy(0.0, 570.0 + distance as f32 * 10.0));
        rig.script().kept.push(Playback::new(&tone).follow(torch));
    }
    let heard = rig.settled().left;
    assert_near(level(&heard, 400.0), 0.8);
    assert_eq!(rig.mixer().voices(), 8);
}

#[test]
fn a_sound_starts_in_the_frame_that_asks_for_it() {
    let mut rig = Rig::new();
    let tone = rig.tone(400.0, 0.5, 0.1);
    let start = rig.play(&tone).record(1).left.iter().position(|&sample| sample != 0.0).unwrap();
    assert!((start as f32) < 0.002 * RATE);
}

#[test]
fn a_sound_goes_on_after_the_app_has_hibernated() {
    let mut rig = Rig::new();
    let tone = rig.tone(400.0, 0.5, 1.0);
    rig.play(&tone).record(2);
    rig.app.set_minimized(true);
    assert!(rig.record(5).left.is_empty());
    rig.app.set_minimized(false);
    assert_near(level(&rig.settled().left, 400.0), 0.5);
}
