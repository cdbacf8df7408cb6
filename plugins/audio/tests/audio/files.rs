//! Each format, whole and streamed, and the files that cannot be played.

use std::fs;
use std::time::Duration;

use stoa::AssetErrorKind;
use stoa::prelude::*;
use stoa_audio::{Music, Playback, Sound};

use crate::rig::{Rig, fixture, level, peak, residue};

const PLAYABLE: [&str; 12] = [
    "stereo-16.wav",
    "mono-8.wav",
    "mono-24.wav",
    "mono-float.wav",
    "mono-mulaw.wav",
    "mono-piped.wav",
    "stereo-oggenc.ogg",
    "mono-ffmpeg.ogg",
    "stereo-lame.mp3",
    "mono-ffmpeg.mp3",
    "mono-16.flac",
    "stereo-24.flac",
];

#[test]
fn each_format_loops_as_one_steady_tone_whole_and_streamed() {
    for name in PLAYABLE {
        let mut rig = Rig::new();
        let (sound, music) =
            (rig.assets().load_as::<Sound>(fixture(name)), rig.assets().load_as::<Music>(fixture(name)));
        let lengths = [sound.wait().unwrap().duration(), music.wait().unwrap().duration()];
        assert_eq!(lengths, [Duration::from_millis(250); 2], "{name}");

        for playback in [Playback::new(&sound), Playback::new(&music)] {
            rig.keep(playback).record(5);
            // Three loop points. A gap of one sample at each would shift the phase by more than this allows.
            let heard = rig.record(48);
            let right = if name.starts_with("stereo") { 660.0 } else { 440.0 };
            for (samples, hertz) in [(&heard.left, 440.0), (&heard.right, right)] {
                let (level, error) = (level(samples, hertz), peak(&residue(samples, hertz)));
                assert!((level - 0.5).abs() < 0.03 && error < 0.02, "{name}: level {level}, error {error}");
            }
        }
    }
}

#[test]
fn a_stream_gives_the_samples_of_the_whole_file_and_ends() {
    for name in ["stereo-lame.mp3", "stereo-oggenc.ogg", "bare.mp3"] {
        let (mut whole, mut streamed) = (Rig::new(), Rig::new());
        let sound = whole.assets().load_as::<Sound>(fixture(name));
        let music = streamed.assets().load_bytes_as::<Music>(name, fs::read(fixture(name)).unwrap());
        assert!(sound.wait().unwrap().duration() >= Duration::from_millis(250) && music.wait().is_ok());

        let (one, other) = (whole.play(&sound).record(24).left, streamed.play(&music).record(24).left);
        let difference: Vec<_> = one.iter().zip(&other).map(|(one, other)| one - other).collect();
        assert!(peak(&one) > 0.45 && peak(&difference) < 1e-4, "{name}: {}", peak(&difference));
        assert_eq!([whole.mixer().voices(), streamed.mixer().voices()], [0, 0]);
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_plays_nothing() {
    let read = |name| fs::read(fixture(name)).unwrap();
    let half = |name| read(name)[..read(name).len() * 2 / 3].to_vec();
    let mut rig = Rig::new();
    for (name, bytes, cause) in [
        ("opus.ogg", read("opus.ogg"), "Opus"),
        ("surround.wav", read("surround.wav"), "6 channels"),
        ("adpcm.wav", read("adpcm.wav"), "ADPCM"),
        ("aac.m4a", read("aac.m4a"), "M4A"),
        ("chain.ogg", [read("mono-ffmpeg.ogg"), read("stereo-oggenc.ogg")].concat(), "chain"),
        ("empty.wav", Vec::new(), "empty"),
        ("page.mp3", b"<html>Not found</html>".repeat(9), "not WAV, Ogg Vorbis, MP3 or FLAC"),
        ("cut.wav", half("stereo-16.wav"), "cut short"),
        ("cut.flac", half("mono-16.flac"), "cut short"),
        ("cut.mp3", half("mono-ffmpeg.mp3"), "cut short"),
        ("cut.ogg", half("stereo-oggenc.ogg"), "cut short"),
    ] {
        let sound = rig.assets().load_bytes_as::<Sound>(name, bytes.clone());
        let music = rig.assets().load_bytes_as::<Music>(name, bytes);
        for message in [sound.wait().expect_err(name).to_string(), music.wait().expect_err(name).to_string()] {
            assert!(message.contains(name) && message.contains(cause), "{message}");
        }
        assert_eq!(peak(&rig.play(&sound).keep(&music).record(2).left), 0.0);
    }
}

#[test]
fn a_header_that_states_too_many_samples_is_refused() {
    let mut bytes = fs::read(fixture("mono-16.flac")).unwrap();
    // The low 32 bits of the number of samples.
    bytes[22..26].copy_from_slice(&(Sound::MAX_LENGTH as u32 + 1).to_be_bytes());
    let error = Rig::new().assets().load_bytes_as::<Sound>("long.flac", bytes).wait().unwrap_err();
    assert_eq!(error.kind(), AssetErrorKind::TooLarge, "{error}");
}

#[test]
fn music_whose_file_is_lost_stops_and_the_game_goes_on() {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::new());
    let path = folder.path().join("theme.wav");
    fs::copy(fixture("mono-8.wav"), &path).unwrap();
    let music: Handle<Music> = rig.assets().load_as(&path);
    music.wait().unwrap();
    fs::remove_file(&path).unwrap();
    assert_eq!(peak(&rig.keep(&music).record(30).left), 0.0);
    assert_eq!(rig.mixer().voices(), 0);
}

#[test]
fn a_wav_whose_header_has_a_placeholder_for_its_size_loads() {
    let mut bytes = fs::read(fixture("mono-piped.wav")).unwrap();
    let size = bytes.windows(4).position(|id| id == b"data").unwrap() + 4;
    bytes[4..8].copy_from_slice(&(0x7FFF_F000 + size as u32 - 4).to_le_bytes());
    bytes[size..size + 4].copy_from_slice(&0x7FFF_F000_u32.to_le_bytes());
    let sound = Rig::new().assets().load_bytes_as::<Sound>("piped.wav", bytes).wait().unwrap();
    assert_eq!(sound.duration(), Duration::from_millis(250));
}
