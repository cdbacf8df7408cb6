//! A process has one logger, so each of these tests starts a process of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;

use stoa::prelude::*;

use crate::support::{Scene, app, fail, go_to, say};

/// Runs the calling test again, alone in a process, and gives it the path for a log.
fn in_own_process(test: impl FnOnce(&Path)) {
    if let Some(path) = std::env::var_os("STOA_TEST_LOG") {
        return test(path.as_ref());
    }
    let (folder, thread) = (tempfile::tempdir().unwrap(), std::thread::current());
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", thread.name().unwrap()]).env("STOA_TEST_LOG", folder.path().join("game.log"));
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}

fn logging_app(path: &Path) -> App {
    let (mut app, _) = app();
    app.add_plugin(HeadlessPlugin::frames(1)).configure(|settings| settings.log_file = Some(path.into()));
    app
}

/// The level and the text of each line.
fn messages(path: &Path) -> Vec<String> {
    let message = |line: &str| format!("{} {}", line.split(' ').nth(1).unwrap(), line.split_once(": ").unwrap().1);
    std::fs::read_to_string(path).unwrap().lines().map(message).collect()
}

#[test]
fn the_log_has_phases_states_errors_and_the_games_own_messages() {
    in_own_process(|path| {
        let mut app = logging_app(path);
        app.insert_state(Scene::Title).on_error(|_, _| ()).world_mut().add_cleanup(|_| log::info!("bye"));
        app.add_systems(
            FixedUpdate,
            (|| log::warn!("low on {}", "fuel"), || log::debug!("noise"), go_to(Scene::Match)),
        );
        app.add_systems(Update, fail).run().unwrap();
        drop(app);
        log::error!("too late");

        let messages = messages(path);
        assert!(messages[0].contains("tick_rate: 60"), "{messages:?}");
        let expected = [
            "INFO Phase::NotStarted -> Phase::Bootstrapping",
            "INFO starting in Scene::Title",
            "INFO Phase::Bootstrapping -> Phase::Active",
            "WARN low on fuel",
            "INFO Scene::Title -> Scene::Match",
            "ERROR system `app::support::fail` failed: no such level",
            "INFO Phase::Active -> Phase::Terminating",
            "INFO exit with code 0",
            "INFO bye",
        ];
        assert_eq!(messages[1..], expected);
    });
}

#[test]
fn whatever_ends_a_run_is_appended() {
    in_own_process(|path| {
        logging_app(path).add_systems(Startup, fail).run().unwrap_err();
        logging_app(path).configure(|settings| settings.tick_rate = 0).run().unwrap_err();
        catch_unwind(AssertUnwindSafe(|| logging_app(path).add_systems(Update, || panic!("boom")).run())).unwrap_err();

        let errors: Vec<_> = messages(path).into_iter().filter(|message| message.starts_with("ERROR")).collect();
        assert_eq!(errors.len(), 3, "{errors:?}");
        assert!(errors.iter().zip(["no such level", "not 0", "boom"]).all(|(error, end)| error.ends_with(end)));
    });
}

#[test]
fn another_logger_is_a_boot_error_rather_than_an_empty_file() {
    struct Mute;

    impl log::Log for Mute {
        fn enabled(&self, _: &log::Metadata) -> bool {
            false
        }
        fn log(&self, _: &log::Record) {}
        fn flush(&self) {}
    }
    in_own_process(|path| {
        log::set_logger(&Mute).unwrap();
        assert!(logging_app(path).run().unwrap_err().to_string().contains("another logger"));
    });
}

#[test]
fn a_file_that_cannot_be_opened_is_a_boot_error() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("missing/game.log"), folder.path().into()] {
        let (mut app, diary) = app();
        app.add_systems(Startup, (say("startup"), fail)).configure(|settings| settings.log_file = Some(path.clone()));
        let error = app.run().unwrap_err();
        assert!(error.to_string().starts_with(&format!("cannot log to {}: ", path.display())), "{error}");
        assert_eq!(diary.take(), "");
    }
}
