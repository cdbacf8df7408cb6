//! How the user hears of a load that fails, and how to find the files from any folder.

use std::path::Path;

use stoa::prelude::*;

use crate::stderr::{stderr_of, stderr_with};
use crate::{assets, new_app};

#[test]
fn without_a_logger_a_mistyped_path_is_printed_once_in_full_with_the_cure() {
    let stderr = stderr_of(|| {
        let mut app = new_app();
        let _hero = assets(&app).load("art/heor.png");
        app.add_plugin(HeadlessPlugin::frames(3)).run().unwrap();
    });
    let tried = std::path::absolute("art/heor.png").unwrap();
    assert!(stderr.starts_with("error: cannot load art/heor.png") && stderr.lines().count() == 1, "{stderr}");
    assert!(stderr.contains(tried.to_str().unwrap()) && stderr.contains("Assets::set_root"), "{stderr}");
}

#[test]
fn a_failure_that_no_frame_follows_is_printed_too() {
    let stderr = stderr_of(|| {
        let app = new_app();
        let _logo = assets(&app).load_bytes("logo.png", b"");
        assets(&app).wait();
    });
    assert_eq!(stderr, "error: cannot load logo.png: it is empty\n");
}

#[test]
fn a_log_file_takes_the_place_of_stderr_while_its_app_lives() {
    let stderr = stderr_of(|| {
        let log = tempfile::NamedTempFile::new().unwrap();
        for (name, log_file) in [("logged.png", Some(log.path().into())), ("printed.png", None)] {
            let mut app = new_app();
            let _image = assets(&app).load_bytes(name, b"");
            app.configure(|settings| settings.log_file = log_file).add_plugin(HeadlessPlugin::frames(1)).run().unwrap();
        }
        assert!(std::fs::read_to_string(&log).unwrap().contains("logged.png"));
    });
    assert_eq!(stderr, "error: cannot load printed.png: it is empty\n");
}

fn load_beside_program() {
    let mut app = new_app();
    app.world_mut().resource_mut::<Assets>().set_root_beside_program("art").unwrap();
    let _hero = assets(&app).load("hero.png");
    assets(&app).wait();
}

#[test]
fn the_root_can_be_beside_the_program() {
    let set_up = |command: &mut std::process::Command| _ = command.env_remove("CARGO_MANIFEST_DIR");
    let stderr = stderr_with(set_up, load_beside_program);
    let tried = std::env::current_exe().unwrap().with_file_name("art").join("hero.png");
    assert!(stderr.contains(tried.to_str().unwrap()), "{stderr}");
}

#[test]
fn under_cargo_that_root_is_beside_the_manifest_from_any_folder() {
    let stderr = stderr_with(|command| _ = command.current_dir(std::env::temp_dir()), load_beside_program);
    let tried = Path::new(env!("CARGO_MANIFEST_DIR")).join("art").join("hero.png");
    assert!(stderr.contains(tried.to_str().unwrap()), "{stderr}");
}
