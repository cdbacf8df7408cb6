//! Running with no device, and with ALSA's file device. ALSA reads its configuration once, so those run in a child process.

use stoa_audio::AudioPlugin;

use crate::rig::{FRAME, Rig};

#[test]
fn a_later_silent_plugin_holds_and_keeps_no_asset_alive() {
    let mut rig = Rig::with(AudioPlugin::default());
    rig.app.add_plugin(AudioPlugin::silent());
    let tone = rig.tone(400.0, 0.5, 0.1);
    let samples = std::sync::Arc::downgrade(&tone.get().unwrap());
    rig.play(&tone).app.step(FRAME);
    drop(tone);
    rig.app.step(FRAME);
    assert!(!rig.mixer().has_output() && rig.mixer().voices() == 0 && samples.upgrade().is_none());
}

#[cfg(target_os = "linux")]
mod alsa {
    use std::path::Path;
    use std::process::Command;
    use std::time::{Duration, Instant};
    use std::{env, fs, thread};

    use super::*;
    use crate::rig::level;

    /// Runs the calling test again with this as ALSA's only device, and returns what it printed to stderr.
    fn run_child(folder: &Path, device: &str) -> String {
        let config = folder.join("alsa.conf");
        fs::write(&config, device).unwrap();
        let output = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
            .envs([("ALSA_CONFIG_PATH", &*config), ("STOA_AUDIO_CHILD", folder)])
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{printed}");
        printed
    }

    fn step_until(rig: &mut Rig, mut is_done: impl FnMut(&mut Rig) -> bool) {
        let start = Instant::now();
        while !is_done(rig) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            rig.app.step(FRAME);
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn humming() -> Rig {
        let mut rig = Rig::with(AudioPlugin::default());
        let tone = rig.tone(400.0, 0.5, 0.1);
        rig.keep(&tone);
        rig
    }

    fn file_device(path: &Path) -> String {
        format!("pcm.default {{ type file; slave.pcm {{ type null }}; format raw; file \"{}\" }}", path.display())
    }

    #[test]
    fn the_file_device_gets_the_tone() {
        if env::var_os("STOA_AUDIO_CHILD").is_none() {
            let folder = tempfile::tempdir().unwrap();
            return assert_eq!(run_child(folder.path(), &file_device(&folder.path().join("out.raw"))), "");
        }
        let path = Path::new(&env::var_os("STOA_AUDIO_CHILD").unwrap()).join("out.raw");
        let (mut rig, length) = (humming(), || fs::metadata(&path).map_or(0, |file| file.len()));
        step_until(&mut rig, |rig| rig.mixer().voices() == 1);
        let enough = length() + 200_000;
        step_until(&mut rig, |_| length() > enough);
        drop(rig);

        // cpal picks stereo floats at 48 kHz from a device that takes anything.
        let bytes = fs::read(&path).unwrap();
        let frames = &bytes.as_chunks::<8>().0[enough as usize / 8 - 4800..][..4800];
        let left: Vec<_> = frames.iter().map(|frame| f32::from_ne_bytes(*frame.first_chunk().unwrap())).collect();
        crate::rig::assert_near(level(&left, 400.0), 0.5);
    }

    #[test]
    fn with_no_device_the_game_goes_on_and_says_so_once() {
        if env::var_os("STOA_AUDIO_CHILD").is_none() {
            let printed = run_child(tempfile::tempdir().unwrap().path(), "");
            return assert!(printed.lines().count() == 1 && printed.contains("without sound"), "{printed}");
        }
        // Long enough for a second try.
        let (mut rig, start) = (humming(), Instant::now());
        step_until(&mut rig, |_| start.elapsed() > Duration::from_millis(2500));
        assert!(!rig.mixer().has_output() && rig.mixer().voices() == 0);
    }

    /// The device writes to a pipe, and fails when the reader goes, as one that is unplugged does.
    #[test]
    fn a_device_that_is_lost_is_reported_once_and_opened_again() {
        if env::var_os("STOA_AUDIO_CHILD").is_none() {
            let folder = tempfile::tempdir().unwrap();
            let pipe = folder.path().join("pipe");
            assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
            let printed = run_child(folder.path(), &file_device(&pipe));
            return assert_eq!(printed.matches("without sound").count(), 1, "{printed}");
        }
        let (pipe, mut rig) = (Path::new(&env::var_os("STOA_AUDIO_CHILD").unwrap()).join("pipe"), humming());
        for _ in 0..2 {
            let mut plugged = Command::new("cat").arg(&pipe).stdout(std::process::Stdio::null()).spawn().unwrap();
            step_until(&mut rig, |rig| rig.mixer().has_output() && rig.mixer().voices() == 1);
            thread::sleep(Duration::from_millis(300));
            plugged.kill().and_then(|()| plugged.wait()).unwrap();
            step_until(&mut rig, |rig| !rig.mixer().has_output() && rig.mixer().voices() == 0);
        }
    }
}
