//! Compiles programs against the library that these tests were built with.

use std::cmp::Reverse;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;

/// An error or a warning.
#[derive(Debug)]
pub struct Diagnostic {
    pub line: usize,
    /// The source that it points at.
    pub subject: String,
    pub text: String,
}

/// Asking Cargo for it would take this run's list of features, or build wgpu again. Cargo has just brought this
/// run's library up to date, so the newest that has kernels is of the present source.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = env::current_exe().unwrap().parent().unwrap().to_owned();
    let is_library = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libstoa-") && name.ends_with(".rlib")
    };
    let mut libraries =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(is_library));
    libraries.sort_by_key(|path| Reverse(path.metadata().unwrap().modified().unwrap()));
    let has_kernels = |library: &PathBuf| check_against(library, "#[stoa::kernel] pub fn f() {}").is_empty();
    libraries.into_iter().find(has_kernels).expect("the library is beside this test, and a kernel compiles")
});

/// All that the compiler has to say of a library with this source.
pub fn check(program: &str) -> Vec<Diagnostic> {
    check_against(&LIBRARY, program)
}

fn check_against(library: &Path, program: &str) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["-", "--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=json", "--out-dir"])
        .arg(folder.path())
        .arg(format!("--extern=stoa={}", library.display()))
        .arg(format!("-Ldependency={}", library.parent().unwrap().display()))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    rustc.stdin.take().unwrap().write_all(program.as_bytes()).unwrap();
    let output = rustc.wait_with_output().unwrap();

    let messages = serde_json::Deserializer::from_slice(&output.stderr).into_iter::<Value>().map(Result::unwrap);
    let diagnostics = Vec::from_iter(messages.filter_map(|message| {
        let span = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        let number = |name: &str| span[name].as_u64().unwrap() as usize;
        let subject = program.get(number("byte_start")..number("byte_end")).unwrap_or_default().into();
        Some(Diagnostic { line: number("line_start"), subject, text: message["rendered"].as_str()?.into() })
    }));
    assert!(output.status.success() || !diagnostics.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    diagnostics
}
