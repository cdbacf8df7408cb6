//! The rules of `docs/architecture.md` for the crates in `plugins`.

use std::fs;
use std::path::Path;

#[test]
fn plugins_are_safe_members_on_which_the_library_does_not_depend() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    let manifest = read("Cargo.toml");
    let (workspace, package) = manifest.split_once("\n[package]").unwrap();
    for entry in fs::read_dir(root.join("plugins")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let folder = format!("plugins/{name}");
        assert!(workspace.contains(&format!("\"{folder}\"")), "{folder} is not in the workspace");
        assert!(!package.contains(&folder), "the root package depends on {folder}");
        assert!(read("scripts/package").contains(&format!("stoa-{name}")), "scripts/package leaves out {folder}");
        let library = read(&format!("{folder}/src/lib.rs"));
        assert!(library.lines().any(|line| line == "#![forbid(unsafe_code)]"), "{folder} allows `unsafe`");
        let manifest = read(&format!("{folder}/Cargo.toml"));
        let dependency = manifest.lines().find(|line| line.starts_with("stoa-ecs")).unwrap();
        assert!(dependency.contains("default-features = false"), "{folder} turns on the default features");
    }
}
