//! Compiles small programs against the library.
//!
//! A test looks for a phrase in the errors, not for their whole text, which changes with the compiler,
//! with whether its sources are installed, and with every new type that implements one of the traits.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;

/// Makes a test of each line. In a program, `«refused|accepted»` marks where the twins differ.
macro_rules! twins {
    ($($name:ident: $program:literal => $($phrase:literal),+;)*) => {$(
        #[test]
        fn $name() {
            crate::rustc::check_twins($program, &[$($phrase),+]);
        }
    )*};
}

#[track_caller]
pub fn check_twins(program: &str, phrases: &[&str]) {
    let (before, rest) = program.split_once('«').expect("a place where the twins differ");
    let (difference, after) = rest.split_once('»').expect("the end of that place");
    let (refused, accepted) = difference.rsplit_once('|').expect("two versions of that place");
    let build = |middle| {
        let program = [include_str!("programs/preamble.rs"), before, middle, after].concat();
        // Some checks run only when code is generated.
        compile(&program, &["--crate-type=lib", "--emit=obj", "-Awarnings", &REWRITE], |_| ())
    };

    build(accepted).unwrap_or_else(|errors| panic!("the twin does not compile:\n{errors}"));
    let errors = build(refused).expect_err("the program compiles");
    phrases.iter().for_each(|phrase| assert!(errors.contains(phrase), "{phrase:?} is missing from:\n{errors}"));
}

#[track_caller]
pub fn run(program: &str) {
    compile(program, &[], execute).unwrap_or_else(|errors| panic!("{errors}"));
}

/// Runs the program of a package with this manifest, whose one dependency is `my_engine`. Only that has the library.
pub fn run_on_engine(engine: &str, manifest: &str, program: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let rlib = folder.path().join("libmy_engine.rlib");
    compile(engine, &["--crate-type=lib"], |built| _ = fs::copy(built, &rlib).unwrap())?;
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    let mut rustc = rustc("game", "my_engine", &rlib);
    compile_with(rustc.env("CARGO_MANIFEST_DIR", folder.path()), program, execute)
}

fn execute(executable: &Path) {
    assert!(Command::new(executable).status().unwrap().success());
}

/// Shows `inspect` the output file, or returns the compiler's errors.
fn compile(program: &str, flags: &[&str], inspect: impl FnOnce(&Path)) -> Result<(), String> {
    compile_with(rustc("program", "stoa", &LIBRARY).args(flags), program, inspect)
}

/// The command for a crate with one dependency, whose source comes from the standard input.
fn rustc(crate_name: &str, dependency: &str, rlib: &Path) -> Command {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["-", "--edition=2024", "--crate-name", crate_name, "--color=never"]);
    rustc.arg(format!("--extern={dependency}={}", rlib.display()));
    rustc.arg(format!("-Ldependency={}", LIBRARY.parent().unwrap().display()));
    rustc
}

fn compile_with(rustc: &mut Command, program: &str, inspect: impl FnOnce(&Path)) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let product = folder.path().join("program").with_extension(env::consts::EXE_EXTENSION);
    let mut rustc = rustc.arg("-o").arg(&product).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    rustc.stdin.take().unwrap().write_all(program.as_bytes()).unwrap();
    let output = rustc.wait_with_output().unwrap();
    output.status.success().then(|| inspect(&product)).ok_or_else(|| String::from_utf8_lossy(&output.stderr).into())
}

/// The flag that lets a program use the macro `rewrite::to`.
static REWRITE: LazyLock<String> = LazyLock::new(|| {
    let name = format!("{}rewrite{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let keep = |built: &Path| _ = fs::copy(built, &library).unwrap();
    compile(include_str!("programs/rewrite.rs"), &["--crate-type=proc-macro", "-Cmetadata=rewrite"], keep).unwrap();
    format!("--extern=rewrite={}", library.display())
});

/// Checks the library's own source with one more module at its root.
pub fn check_library_with(module: &str) -> Result<(), String> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut rustc = rustc("stoa", "stoa_derive", &ARTIFACTS["stoa_derive"]);
    rustc.args(
        ARTIFACTS
            .iter()
            .filter(|(name, _)| !name.starts_with("stoa"))
            .map(|(name, file)| format!("--extern={name}={}", file.display())),
    );
    let source = fs::read_to_string(src.join("lib.rs")).unwrap() + module;
    compile_with(rustc.args(["--crate-type=lib", "--emit=metadata", "-Awarnings"]).current_dir(src), &source, |_| ())
}

/// The library's rlib, beside its dependencies.
static LIBRARY: LazyLock<&Path> = LazyLock::new(|| &ARTIFACTS["stoa"]);

/// The file of each crate. Only Cargo knows which of those in the folder is the current one.
static ARTIFACTS: LazyLock<BTreeMap<String, PathBuf>> = LazyLock::new(|| {
    let build = Command::new(env!("CARGO"))
        .args(["test", "--no-run", "--test=compile", "--no-default-features", "--message-format=json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter::<Value>().map(Result::unwrap);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let libraries = messages
        .filter(|message| message["reason"] == "compiler-artifact" && message["target"]["crate_types"][0] != "bin");
    libraries.map(|library| (text(&library["target"]["name"]), text(&library["filenames"][0]).into())).collect()
});
