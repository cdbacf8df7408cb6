//! The place for the player's files.

#![cfg(feature = "player-files")]

use stoa::{FileErrorKind, PlayerFiles};

#[test]
fn a_file_is_written_read_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let files = PlayerFiles::in_folder(folder.path().join("not yet"));
    assert_eq!(files.read("slots/Zoë 1").unwrap_err().kind(), FileErrorKind::NotFound);
    for content in [&b"first"[..], b"\0\xFF", b""] {
        files.write("slots/Zoë 1", content).unwrap();
        assert!(files.exists("slots/Zoë 1") && files.read("slots/Zoë 1").unwrap() == content);
    }
    (0..2).for_each(|_| files.remove("slots/Zoë 1").unwrap());
    assert!(!files.exists("slots/Zoë 1") && !files.exists("slots"));
    assert_eq!(folder.path().join("not yet/slots").read_dir().unwrap().count(), 0);
}

#[test]
fn a_name_stays_inside_the_folder_and_suits_every_platform() {
    let folder = tempfile::tempdir().unwrap();
    let files = PlayerFiles::in_folder(folder.path());
    for name in ["", "..", "../a", "/a", "a//b", "a/", "a\\b", "C:a", "why?", "a\nb"] {
        let error = files.path(name).unwrap_err();
        assert!(error.kind() == FileErrorKind::Invalid && error.to_string().contains(&format!("{name:?}")), "{error}");
    }
    assert!(PlayerFiles::new("Acme", "").is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn the_usual_folder_is_the_one_that_the_desktop_names() {
    let home = tempfile::tempdir().unwrap();
    crate::stderr::stderr_with(
        |command| _ = command.env("XDG_DATA_HOME", home.path()),
        || PlayerFiles::new("Acme", "Moon Miner").unwrap().write("best", "42").unwrap(),
    );
    assert_eq!(std::fs::read(home.path().join("moonminer/best")).unwrap(), b"42");
}

#[cfg(feature = "serde")]
#[test]
fn settings_may_be_edited_by_hand() {
    #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
    struct Options {
        name: String,
    }

    let folder = tempfile::tempdir().unwrap();
    let (files, options) = (PlayerFiles::in_folder(folder.path()), Options { name: "Zoë".into() });
    files.save("options.ron", &options).unwrap();
    let saved = String::from_utf8(files.read("options.ron").unwrap()).unwrap();
    let edited = format!("\u{FEFF}{}", saved.replace('\n', "\r\n"));
    let utf16 = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.into_bytes(), edited.into_bytes(), utf16] {
        files.write("options.ron", bytes).unwrap();
        assert_eq!(files.load::<Options>("options.ron").unwrap(), options);
    }
    files.write("options.ron", "(\n  name: 3,\n)").unwrap();
    let error = files.load::<Options>("options.ron").unwrap_err();
    assert!(error.to_string().contains("options.ron, line 2"), "{error}");
}

#[cfg(all(feature = "serde", feature = "bindings"))]
#[test]
fn each_of_the_librarys_files_goes_through_it() -> Result<(), stoa::FileError> {
    use stoa::prelude::*;
    use stoa::{Checkpoint, Replay};

    #[derive(Action, Clone, Copy)]
    enum Play {
        Jump,
    }

    let folder = tempfile::tempdir().unwrap();
    let (files, mut app) = (PlayerFiles::in_folder(folder.path().join("game")), App::new());
    app.insert_resource(files.clone()).tick();

    SavedGame::binary(app.world())?.write(files.path("run.save")?)?;
    app.load(&SavedGame::read(files.path("run.save")?)?)?;
    app.checkpoint()?.write(files.path("run.checkpoint")?)?;
    app.resume(&Checkpoint::read(files.path("run.checkpoint")?)?)?;

    let mut recorded = App::new();
    recorded.record().tick();
    recorded.world().recording().unwrap().save(files.path("run.replay")?)?;
    assert_eq!(Replay::load(files.path("run.replay")?)?.ticks(), 1);

    let mut map = ActionMap::default();
    map.bind(Play::Jump, KeyCode::Space).save(files.path("bindings.toml")?)?;
    map.unbind(Play::Jump).load(files.path("bindings.toml")?)?;
    assert_eq!(map.bindings(Play::Jump), [KeyCode::Space.into()]);
    Ok(())
}
