//! Builds an example and runs it in a folder of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Mutex;

use serde_json::Value;
use tempfile::TempDir;

pub struct Example {
    binary: PathBuf,
    folder: TempDir,
}

impl Example {
    pub fn new(name: &'static str) -> Self {
        static BUILT: Mutex<BTreeMap<&str, PathBuf>> = Mutex::new(BTreeMap::new());
        let binary = BUILT.lock().unwrap().entry(name).or_insert_with(|| build(name)).clone();
        Self { binary, folder: tempfile::tempdir().unwrap() }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env_remove("STOA_SIMD").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs to the end, which must be a success.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> &Self {
        succeed(&mut self.command(arguments));
        self
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// Of a simulation, only the example's own crate is optimised. Its query loops are compiled there, so they
/// really run on SIMD, and the dependencies need no second build.
fn build(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["rustc", "--message-format=json", "--example", name]);
    // With the features of this test, the library is built already.
    cargo.args(cfg!(feature = "serde").then_some("--features=serde"));
    if ["boids", "bouncing_balls"].contains(&name) {
        cargo.args(["--", "-Copt-level=3", "-Cdebug-assertions=off"]);
    }
    let output = succeed(&mut cargo);
    let messages =
        output.stdout.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let built = messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).next_back().unwrap();

    // Cargo puts a build with other flags at the same path.
    let kept = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(built.file_name().unwrap());
    std::fs::copy(built, &kept).unwrap();
    kept
}
