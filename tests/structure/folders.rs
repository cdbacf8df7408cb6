//! The rules of `docs/architecture.md` for the folders of `src`.

use std::fs;
use std::path::{Path, PathBuf};

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The folders, in the order that `lib.rs` declares them.
fn folders() -> Vec<String> {
    let lib = fs::read_to_string(src().join("lib.rs")).unwrap();
    let modules = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    modules.filter(|name| src().join(name).is_dir()).map(String::from).collect()
}

/// Each Rust file below `folder` with its lines that are not comments. Unit tests may use the whole library.
fn code_in(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("tests") {
            files.extend(code_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let lines: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            files.push((path, lines.join("\n")));
        }
    }
    files
}

/// What each path from the crate's root names first, in a file that is `depth` modules below the root.
///
/// It is empty for a glob or a group. `$crate` is left out, since a macro expands in the caller's code.
fn roots_named(code: &str, depth: usize) -> Vec<String> {
    let code = code.replace("$crate::", "");
    let ways_up = ["crate::".into(), "super::".repeat(depth)];
    let paths = ways_up.iter().flat_map(|way_up| code.split(way_up.as_str()).skip(1));
    paths.map(|path| path.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect()).collect()
}

#[test]
fn every_way_to_the_root_is_found() {
    let code = "use crate::app::App; use super::Sibling; use super::super::render; use crate::*; $crate::Exported";
    assert_eq!(roots_named(code, 2), ["app", "", "render"]);
}

#[test]
fn every_folder_is_listed() {
    let on_disk = fs::read_dir(src()).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders().len(), on_disk.count());
}

#[test]
fn a_folder_imports_only_from_those_before_it() {
    let folders = folders();
    for (position, folder) in folders.iter().enumerate() {
        for (path, code) in code_in(&src().join(folder)) {
            let depth = path.strip_prefix(src()).unwrap().iter().count() - usize::from(path.ends_with("mod.rs"));
            // An exported macro lives at the root, wherever it is written.
            for name in roots_named(&code, depth).into_iter().filter(|name| name != "field") {
                let allowed = &folders[..=position];
                assert!(allowed.contains(&name), "{} names `{name}`, but may name only {allowed:?}", path.display());
            }
        }
    }
}

#[test]
fn unsafe_is_forbidden_from_app_down() {
    let folders = folders();
    let app = folders.iter().position(|folder| folder == "app").unwrap();
    for folder in &folders[app..] {
        let root = fs::read_to_string(src().join(folder).join("mod.rs")).unwrap();
        assert!(root.lines().any(|line| line == "#![forbid(unsafe_code)]"), "`{folder}` allows `unsafe`");
    }
}

#[test]
fn wgpu_and_winit_stay_in_their_folders() {
    for (library, homes) in [("wgpu::", &["render", "window"][..]), ("winit::", &["window"])] {
        for folder in folders().iter().filter(|folder| !homes.contains(&folder.as_str())) {
            for (path, code) in code_in(&src().join(folder)) {
                assert!(!code.contains(library), "{} names `{library}`", path.display());
            }
        }
    }
}
