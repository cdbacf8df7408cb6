//! Builds an example and runs it in a folder of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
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

fn build(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["build", "--message-format=json", "--example", name]);
    // The features that `scripts/test` has built with. Any others would build wgpu again.
    cargo.arg("--workspace").args(cfg!(feature = "serde").then_some("--features=serde"));
    let output = succeed(&mut cargo);
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    let artifacts = Vec::from_iter(messages.filter(|message| message["reason"] == "compiler-artifact"));
    if ["boids", "bouncing_balls"].contains(&name) {
        build_optimised(name, &artifacts)
    } else {
        text(&artifact(name, &artifacts)["executable"]).into()
    }
}

/// Optimises only the example's own crate. Its query loops are compiled there, so they really run on SIMD, and the
/// dependencies need no second build. `cargo rustc` cannot do this, as it takes no `--workspace`.
fn build_optimised(name: &str, artifacts: &[Value]) -> PathBuf {
    let (example, binary) = (artifact(name, artifacts), Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let library = |name| Path::new(text(&artifact(name, artifacts)["filenames"][0]));
    let features = example["features"].as_array().unwrap().iter();
    let dependencies = ["clap", "serde", "serde_json", "stoa", "web_time"].into_iter();
    let dependencies = dependencies.filter(|&name| name != "serde" || cfg!(feature = "serde"));
    succeed(
        Command::new("rustc")
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .arg(text(&example["target"]["src_path"]))
            .args(["--edition=2024", "-Copt-level=3", "--crate-name", name, "-o"])
            .arg(&binary)
            .args(features.map(|feature| format!("--cfg=feature={feature}")))
            .args(dependencies.map(|name| format!("--extern={name}={}", library(name).display())))
            .arg(format!("-Ldependency={}", library("clap").parent().unwrap().display())),
    );
    binary
}

fn artifact<'a>(name: &str, artifacts: &'a [Value]) -> &'a Value {
    let found = artifacts.iter().find(|artifact| artifact["target"]["name"] == name);
    found.unwrap_or_else(|| panic!("Cargo built no `{name}`"))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
