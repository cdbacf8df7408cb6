//! A private X server, and the means to act as a user on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::example::succeed;

/// A process that is killed if the test ends first.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A program's window on a display of its own.
pub struct Desktop {
    pub program: Process,
    pub display: String,
    window: String,
    _server: Process,
}

impl Desktop {
    /// Starts the program, waits for a window with this title and focuses it.
    pub fn launch(program: &mut Command, title: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24"])
            .stdout(Stdio::piped());
        let mut server = Process(xvfb.spawn().expect("Xvfb should be installed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb should start").unwrap();
        let display = format!(":{number}");

        let program = Process(program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
        let mut desktop = Self { program, display, window: String::new(), _server: server };
        desktop.window = eventually("the window opens", || {
            let found = desktop.tool("xdotool").args(["search", "--onlyvisible", "--name", title]).output();
            String::from_utf8(found.expect("xdotool should be installed").stdout)
                .unwrap()
                .lines()
                .next()
                .map(String::from)
        });
        desktop.xdotool("windowfocus --sync WINDOW");
        desktop
    }

    /// Runs xdotool, with `WINDOW` standing for the window, and returns what it printed.
    #[track_caller]
    pub fn xdotool(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        String::from_utf8(succeed(self.tool("xdotool").args(arguments.split_whitespace())).stdout).unwrap()
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        eventually(&format!("the title has `{part}`"), || {
            self.xdotool("getwindowname WINDOW").contains(part).then_some(())
        });
    }

    /// What the X server shows in the window.
    pub fn picture(&self) -> RgbImage {
        let pipeline = format!("xwd -silent -id {} | xwdtopnm -quiet | pamdepth 255 | pnmtopng -force", self.window);
        image::load_from_memory(&succeed(self.tool("sh").args(["-c", &pipeline])).stdout).unwrap().into_rgb8()
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> std::process::ExitStatus {
        eventually("the program exits", || self.program.0.try_wait().unwrap())
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env("DISPLAY", &self.display);
        command
    }
}

/// Polls for something that must happen. The limit is there to end a hang, not to measure.
#[track_caller]
pub fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}
