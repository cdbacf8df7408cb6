//! The rules of `docs/architecture.md` for the folders of `src`.

use std::fs;

use crate::source::{Module, outward_paths};

/// The only folders in which `unsafe` may stand.
const CORE: [&str; 4] = ["storage", "world", "query", "schedule"];

const ROOT: Module = Module(Vec::new());

/// The root, and every folder at any depth.
fn folders() -> impl Iterator<Item = Module> {
    ROOT.tree().into_iter().filter(|module| module.folder().is_dir())
}

#[test]
fn every_folder_is_a_module_that_says_what_it_is() {
    for folder in folders() {
        let on_disk = fs::read_dir(folder.folder()).unwrap().map(|entry| entry.unwrap().path());
        let modules = on_disk.filter(|path| path.join("mod.rs").exists() && !path.ends_with("tests"));
        assert_eq!(folder.subfolders().len(), modules.count(), "in {}", folder.folder().display());
        let has_introduction = fs::read_to_string(folder.file()).unwrap().starts_with("//!");
        assert!(has_introduction, "{} does not say what its folder is", folder.file().display());
    }
}

#[test]
fn a_folder_imports_only_from_those_declared_before_it() {
    let mut faults = Vec::new();
    for siblings in folders().map(|parent| parent.subfolders()) {
        for (position, folder) in siblings.iter().enumerate() {
            for module in folder.tree() {
                for path in outward_paths(module.code()) {
                    let home = module.resolve(&path);
                    if let Some(later) = siblings[position + 1..].iter().find(|later| home.0.starts_with(&later.0)) {
                        faults.push(format!("{}: `{path}` is in `{}`", module.file().display(), later.0.join("/")));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "these name a folder that is declared after their own:\n{}", faults.join("\n"));
}

#[test]
fn unsafe_is_forbidden_outside_the_core() {
    for folder in ROOT.subfolders().iter().filter(|folder| !CORE.contains(&folder.0[0].as_str())) {
        let is_forbidden = folder.code().lines().any(|line| line == "#![forbid(unsafe_code)]");
        assert!(is_forbidden, "{} allows `unsafe`", folder.file().display());
    }
}

#[test]
fn wgpu_and_winit_stay_in_their_folders() {
    for (library, homes) in [("wgpu::", &["gpu", "kernel", "render", "window"][..]), ("winit::", &["window"])] {
        for folder in ROOT.children().iter().filter(|folder| !homes.contains(&folder.0[0].as_str())) {
            for module in folder.tree() {
                assert!(!module.code().contains(library), "{} names `{library}`", module.file().display());
            }
        }
    }
}
