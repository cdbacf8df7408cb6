//! Takes the real window through its phases. There is no window manager, so the tests play its part.

use std::time::Duration;

use crate::example::Example;
use crate::xvfb::{Desktop, eventually};

struct Game {
    desktop: Desktop,
    example: Example,
}

impl Game {
    fn launch() -> Self {
        let example = Example::new("scenes");
        let desktop = Desktop::launch(&mut example.command("game.log"), "Scenes");
        desktop.wait_for_title("Active");
        Self { desktop, example }
    }

    /// The ticks and the frames so far, from the title.
    fn counts(&self) -> (u64, u64) {
        let title = self.desktop.xdotool("getwindowname WINDOW");
        let mut numbers = title.split([' ', ',', '\n']).filter_map(|word| word.parse().ok());
        (numbers.next().unwrap(), numbers.next().unwrap())
    }

    #[track_caller]
    fn wait_for_log(&self, line: &str) {
        eventually(&format!("the log has `{line}`"), || self.example.read("game.log").contains(line).then_some(()));
    }

    #[track_caller]
    fn assert_ticks_run(&self, expected: bool) {
        let (ticks, frames) = self.counts();
        eventually("frames run", || (self.counts().1 > frames + 10).then_some(()));
        match expected {
            true => eventually("ticks run", || (self.counts().0 > ticks).then_some(())),
            false => assert_eq!(self.counts().0, ticks),
        }
    }

    /// The CPU time of the process, and how often its main thread has gone to sleep.
    fn activity(&self) -> [String; 3] {
        let read = |file| std::fs::read_to_string(format!("/proc/{}/{file}", self.desktop.program.0.id())).unwrap();
        let (stat, status) = (read("stat"), read("status"));
        let [user, system] = [13, 14].map(|field| stat.split(' ').nth(field).unwrap());
        [user, system, status.lines().find(|line| line.starts_with("voluntary")).unwrap()].map(String::from)
    }

    fn give_focus_away(&self) {
        let root = self.desktop.xdotool("search --maxdepth 0 --name ^");
        self.desktop.xdotool(&format!("windowfocus {root}"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn a_game_pauses_loses_focus_and_ends() {
    let mut game = Game::launch();
    game.wait_for_log(&format!("window: {},", game.desktop.xdotool("getwindowfocus -f").trim()));
    game.assert_ticks_run(true);

    game.desktop.xdotool("key space");
    game.wait_for_log("Scene::Title -> Scene::Round");
    game.desktop.xdotool("key p");
    game.desktop.wait_for_title("Inactive");
    game.assert_ticks_run(false);
    game.desktop.xdotool("key p");
    game.desktop.wait_for_title("Active");

    game.give_focus_away();
    game.desktop.wait_for_title("Inactive");
    game.assert_ticks_run(false);
    game.desktop.xdotool("windowfocus --sync WINDOW");
    game.assert_ticks_run(true);

    game.desktop.xdotool("key Escape");
    assert!(game.desktop.wait_for_exit().success());
    let log = game.example.read("game.log");
    assert!(log.contains("scenes: played ") && log.ends_with("exit with code 0\n"), "{log}");
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn a_key_that_is_down_as_the_focus_returns_is_no_press() {
    let game = Game::launch();
    game.give_focus_away();
    game.desktop.wait_for_title("Inactive");
    game.desktop.xdotool("keydown space windowfocus --sync WINDOW");

    // Long enough for the key to have begun to repeat.
    let (ticks, _) = game.counts();
    eventually("ticks run", || (game.counts().0 > ticks + 90).then_some(()));
    assert!(!game.example.read("game.log").contains("Scene::Round"));

    game.desktop.xdotool("keyup space key space");
    game.wait_for_log("Scene::Title -> Scene::Round");
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn an_unmapped_window_uses_no_cpu_and_wakes_again() {
    for focused in [true, false] {
        let game = Game::launch();
        if !focused {
            game.give_focus_away();
            game.desktop.wait_for_title("Inactive");
        }
        game.desktop.xdotool("windowunmap --sync WINDOW");
        game.wait_for_log("-> Phase::Hibernating");
        eventually("a whole second passes in which it does not stir", || {
            let before = game.activity();
            std::thread::sleep(Duration::from_secs(1));
            (game.activity() == before).then_some(())
        });

        game.desktop.xdotool("windowmap --sync WINDOW");
        game.wait_for_log("Phase::Hibernating -> Phase::Inactive");
        game.desktop.xdotool("windowfocus --sync WINDOW");
        game.assert_ticks_run(true);
    }
}

/// The resizing is a window manager's job. What shows without one is the move to the display's corner.
#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn fullscreen_is_asked_for_and_left() {
    let game = Game::launch();
    game.desktop.xdotool("windowmove --sync WINDOW 50 70");
    for position in ["Position: 0,0", "Position: 50,70"] {
        game.desktop.xdotool("key f");
        eventually(position, || game.desktop.xdotool("getwindowgeometry WINDOW").contains(position).then_some(()));
        game.assert_ticks_run(true);
    }
}
