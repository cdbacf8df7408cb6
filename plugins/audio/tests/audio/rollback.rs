//! Ticks that are run again.

use stoa::prelude::*;
use stoa_audio::{Audio, AudioPlugin, Playback, Sound};

use crate::rig::{FRAME, Rig, assert_near, level, peak, residue};

/// Which tick plays what. It stands for input, so a restore leaves it alone.
#[derive(Resource, Default)]
#[resource(transient)]
struct Cues(Vec<(u64, Playback)>);

fn game() -> (Rig, [Handle<Sound>; 3]) {
    let mut rig = Rig::new();
    rig.app.init_resource::<Cues>().add_systems(FixedUpdate, |audio: Audio, cues: Res<Cues>, time: Res<Time>| {
        let due = cues.0.iter().filter(|(tick, _)| *tick == time.fixed().steps());
        due.for_each(|(_, playback)| audio.play(playback.clone()));
    });
    // Whole periods fit into a frame, so a second start would add up in phase.
    let tones = [300.0, 600.0, 900.0].map(|hertz| rig.tone(hertz, 0.2, 2.0));
    (rig, tones)
}

impl Rig {
    fn cue(&mut self, cues: impl IntoIterator<Item = (u64, impl Into<Playback>)>) {
        self.app.insert_resource(Cues(cues.into_iter().map(|(tick, playback)| (tick, playback.into())).collect()));
    }

    fn roll_back(&mut self, snapshot: &Snapshot) {
        let now = self.app.world().resource::<Time>().fixed().steps();
        self.app.restore(snapshot).unwrap();
        (snapshot.tick()..now).for_each(|_| self.app.tick());
    }

    #[track_caller]
    fn assert_levels(&mut self, expected: [f32; 3]) {
        let heard = self.settled().left;
        for (hertz, expected) in [300.0, 600.0, 900.0].into_iter().zip(expected) {
            assert_near(level(&heard, hertz), expected);
        }
    }
}

#[test]
fn rolling_back_in_every_frame_gives_the_same_samples() {
    let [straight, rolled] = [false, true].map(|rolls_back| {
        let (mut rig, tones) = game();
        rig.cue([(2, &tones[0]), (5, &tones[1]), (5, &tones[1]), (9, &tones[0])]);
        let mut past = Vec::new();
        for frame in 0..20_usize {
            past.push(rig.app.snapshot().unwrap());
            if rolls_back {
                rig.roll_back(&past[frame.saturating_sub(7)]);
                rig.roll_back(&past[frame.saturating_sub(3)]);
            }
            rig.app.step(FRAME);
        }
        rig.record(0).left
    });
    assert_near(level(&straight[9600..14400], 600.0), 0.4);
    assert!(straight == rolled);
}

#[test]
fn a_correction_keeps_what_is_repeated_starts_what_is_new_and_fades_the_rest() {
    let (mut rig, [kept, abandoned, new]) = game();
    let start = rig.app.snapshot().unwrap();
    rig.cue([(2, Playback::new(&kept).at([0.0, 0.0])), (3, Playback::new(&abandoned))]);
    rig.assert_levels([0.2, 0.2, 0.0]);

    rig.cue([(2, Playback::new(&kept).at([0.0, 5.0])), (3, Playback::new(&new))]);
    rig.roll_back(&start);
    assert!(level(&rig.record(1).left, 600.0) > 0.15, "it should fade, and not be cut");
    rig.assert_levels([0.2, 0.0, 0.2]);

    rig.cue([(2, &kept), (3, &abandoned)]);
    rig.roll_back(&start);
    rig.assert_levels([0.2, 0.2, 0.0]);
}

#[test]
fn a_restart_plays_the_same_ticks_again_however_soon() {
    let (mut rig, [early, late, _]) = game();
    let short = rig.tone(900.0, 0.2, 0.02);
    rig.cue([(1, &early), (2, &short), (4, &late)]);
    rig.record(1);
    let start = rig.app.snapshot().unwrap();
    rig.assert_levels([0.2, 0.2, 0.0]);

    rig.app.restore(&start).unwrap();
    assert!(level(&rig.record(1).left, 900.0) > 0.15);
    rig.assert_levels([0.2, 0.2, 0.0]);
    assert_eq!(rig.mixer().voices(), 2);
}

#[test]
fn ticks_that_no_frame_shows_are_not_heard() {
    let (mut rig, [foreseen, skipped, _]) = game();
    let start = rig.app.snapshot().unwrap();
    rig.cue([(3, &foreseen)]);
    (0..5).for_each(|_| rig.app.tick());
    rig.app.restore(&start).unwrap();
    rig.cue([(9, &skipped)]);
    (0..200).for_each(|_| rig.app.tick());
    assert_eq!(peak(&rig.record(5).left), 0.0);
}

#[test]
fn a_loop_on_an_entity_plays_through_a_rollback_and_comes_back_with_it() {
    let (mut rig, [tone, ..]) = game();
    rig.app.add_systems(FixedUpdate, move |audio: Audio, bees: Query<Entity, With<Transform>>| {
        bees.iter().for_each(|bee| audio.keep_playing(Playback::new(&tone).pitch(1.1).follow(bee)));
    });
    let bee = rig.app.world_mut().spawn(Transform::default());
    let alive = rig.app.snapshot().unwrap();
    rig.record(3);
    for _ in 0..12 {
        rig.roll_back(&alive);
        rig.app.step(FRAME);
        rig.app.step(FRAME / 2);
    }
    let heard = &rig.record(0).left[..14_400];
    assert!(level(heard, 330.0) > 0.19 && peak(&residue(heard, 330.0)) < 0.005);

    rig.app.world_mut().despawn(bee).unwrap();
    assert_eq!(peak(&rig.settled().left), 0.0);
    rig.app.restore(&alive).unwrap();
    assert_near(level(&rig.settled().left, 330.0), 0.2);
}

#[test]
fn sound_changes_neither_the_checksum_nor_the_ids() {
    let run = |plugin: Option<AudioPlugin>| {
        let mut app = App::new();
        let sound = app.add_plugin(AssetPlugin).world().resource::<Assets>().add("click", Sound::mono(8000, [0.5; 80]));
        let spawn = |mut commands: Commands| _ = commands.spawn(Transform::default());
        if let Some(plugin) = plugin {
            let noisy = move |audio: Audio, mut commands: Commands| {
                audio.play(&sound);
                commands.spawn(Transform::default());
            };
            app.add_plugin(plugin).add_systems(FixedUpdate, (noisy.clone(), noisy));
        } else {
            app.add_systems(FixedUpdate, (spawn, spawn));
        }
        app.add_plugin(HeadlessPlugin::frames(10)).run().unwrap();
        app.world().checksum()
    };
    assert_eq!([run(Some(AudioPlugin::offline())), run(Some(AudioPlugin::silent()))], [run(None); 2]);
}

#[test]
fn a_load_fades_what_came_after_the_save_and_plays_it_again_in_its_time() {
    let (mut rig, [before, after, _]) = game();
    rig.cue([(1, &before), (20, &after)]);
    rig.record(2);
    let saved = stoa::SavedGame::binary(rig.app.world_mut()).unwrap();
    rig.record(20);
    rig.assert_levels([0.2, 0.2, 0.0]);

    rig.app.load(&saved).unwrap();
    rig.assert_levels([0.2, 0.0, 0.0]);
    rig.record(8);
    rig.assert_levels([0.2, 0.2, 0.0]);
}
