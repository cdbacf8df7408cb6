//! Finds the path by which the crate that is being compiled can reach the library.
//!
//! A derive has no `$crate`, so this reads the package's manifest. `proc-macro-crate` would give the wrong answer for
//! a build dependency, and cannot tell the name `stoa-ecs`, which stands for `stoa`, from a renaming to `stoa_ecs`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

const PACKAGE: &str = "stoa-ecs";

/// The library also has this as a hidden name for itself, in its root and in its prelude. So a glob import of either
/// brings it into scope, even by way of a crate that re-exports them.
const LIBRARY: &str = "stoa";

pub fn library_path() -> String {
    thread_local! {
        /// With the package's folder, since an editor expands the derives of many in one process.
        static LAST: RefCell<Option<(PathBuf, String)>> = const { RefCell::new(None) };
    }
    let Some(folder) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) else { return absolute(LIBRARY) };
    LAST.with_borrow_mut(|last| {
        last.take_if(|(known, _)| *known != folder);
        let read = |folder: &Path| fs::read_to_string(folder.join("Cargo.toml")).ok();
        last.get_or_insert_with(|| (folder.clone(), path_in(&folder, read))).1.clone()
    })
}

/// The path for the package in `folder`. `read` gives the text of a folder's manifest.
fn path_in(folder: &Path, read: impl Fn(&Path) -> Option<String>) -> String {
    let text = read(folder);
    // A build system other than Cargo may have no manifest.
    let Some(manifest) = text.as_deref().and_then(parse) else { return absolute(LIBRARY) };
    if let Some(module) = string(&manifest, &["package", "metadata", "stoa", "path"]) {
        return format!("{}::{LIBRARY}", absolute(module.trim_start_matches("::")));
    }

    let dependencies = dependencies(&manifest);
    let is_stoa = |dependency: &DeValue<'_>| string(dependency, &["package"]) == Some(PACKAGE);
    let inherited = || {
        let is_workspace = |text: &String| parse(text).is_some_and(|manifest| manifest.get("workspace").is_some());
        let text = match string(&manifest, &["package", "workspace"]) {
            Some(root) => read(&folder.join(root)),
            None => folder.ancestors().filter_map(&read).find(is_workspace),
        }?;
        let workspace = parse(&text)?;
        dependencies.iter().find(|(name, dependency)| {
            dependency.get("workspace").is_some()
                && get(&workspace, &["workspace", "dependencies", name]).is_some_and(is_stoa)
        })
    };
    if let Some((new_name, _)) = dependencies.iter().find(|(_, dependency)| is_stoa(dependency)).or_else(inherited) {
        return absolute(new_name);
    }

    let names = dependencies.iter().map(|&(name, _)| name);
    let mut names = names.chain(["package", "lib"].into_iter().filter_map(|table| string(&manifest, &[table, "name"])));
    if names.any(|name| name == PACKAGE || name == LIBRARY) { absolute(LIBRARY) } else { LIBRARY.into() }
}

fn parse(manifest: &str) -> Option<DeValue<'_>> {
    Some(DeValue::Table(DeTable::parse(manifest).ok()?.into_inner()))
}

fn absolute(name: &str) -> String {
    format!("::{}", name.replace('-', "_"))
}

/// The package's dependencies of every kind and target, by name, in the order that they are written.
fn dependencies<'a>(manifest: &'a DeValue<'a>) -> Vec<(&'a str, &'a DeValue<'a>)> {
    let entries = |value: &'a DeValue<'a>| value.as_table().into_iter().flatten();
    let targets = get(manifest, &["target"]).into_iter().flat_map(entries).map(|(_, target)| target.get_ref());
    let tables = targets.chain([manifest]).flat_map(entries).filter(|(key, _)| key.get_ref().ends_with("dependencies"));
    let mut found = Vec::from_iter(tables.flat_map(|(_, table)| entries(table.get_ref())));
    found.sort_by_key(|(name, _)| name.span().start);
    found.into_iter().map(|(name, dependency)| (&**name.get_ref(), dependency.get_ref())).collect()
}

fn get<'a>(table: &'a DeValue<'a>, keys: &[&str]) -> Option<&'a DeValue<'a>> {
    keys.iter().try_fold(table, |table, key| Some(table.get(*key)?.get_ref()))
}

fn string<'a>(table: &'a DeValue<'a>, keys: &[&str]) -> Option<&'a str> {
    get(table, keys)?.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORKSPACE: &str = "[workspace.dependencies]\nshared = { package = 'stoa-ecs' }\nother = '1'";

    fn path(member: &str) -> String {
        let manifests = [("root/game", member), ("root", WORKSPACE), ("root/game/../far", "workspace.members = []")];
        let text = |folder: &Path| manifests.iter().find(|(path, _)| folder == Path::new(path)).map(|found| found.1);
        path_in(Path::new("root/game"), |folder| text(folder).map(String::from))
    }

    #[test]
    fn a_new_name_is_found_however_it_is_written() {
        for manifest in [
            "[dependencies]\nmy-ecs = { path = 'C:\\stoa\\', features = ['serde'], package = \"stoa-ecs\" }",
            "[dependencies]\nmy_ecs = {\n  features = [\n 'serde', # ]\n],\n  package = 'stoa-ecs',\n}",
            "\u{feff}[dependencies.my-ecs]\r\nversion = \"0.1\"\r\npackage=\"stoa-ecs\"\r\n",
            "[[bin]]\nname = 'a'\n[dev-dependencies]\n\"my-ecs\" . package = 'stoa-ecs'",
            "[target.\"cfg(target_os = \\\"linux\\\")\".dependencies]\nmy-ecs = { package = 'stoa-ecs' }",
            "x = [{ y = 1.5 }, [2]]\ndependencies = { log = { version = '1' }, my-ecs = { package = 'stoa-ecs' } }",
        ] {
            assert_eq!(path(manifest), "::my_ecs", "{manifest}");
        }
    }

    #[test]
    fn any_new_name_counts_and_the_first_wins() {
        assert_eq!(path("[dependencies]\nstoa_ecs = { package = 'stoa-ecs' }"), "::stoa_ecs");
        assert_eq!(path("[build-dependencies]\necs = { package = 'stoa-ecs' }"), "::ecs");
        assert_eq!(path("[dependencies]\nz = { package = 'stoa-ecs' }\na = { package = 'stoa-ecs' }"), "::z");
    }

    #[test]
    fn a_name_is_inherited_from_the_workspace() {
        assert_eq!(path("[dependencies]\nother.workspace = true\nshared = { workspace = true }"), "::shared");
        assert_eq!(path("[package]\nworkspace = '../far'\n[dependencies]\nshared.workspace = true"), LIBRARY);
    }

    #[test]
    fn the_library_has_its_own_name_unless_it_is_given_another() {
        for manifest in [
            "[dependencies]\nstoa-ecs = '0.1'\nother.workspace = true",
            "[dependencies]\nstoa = { package = 'my-engine' }",
            "[package]\nname = 'a-fork'\n[lib]\nname = 'stoa'",
            "]}= 'unfinished",
        ] {
            assert_eq!(path(manifest), "::stoa", "{manifest}");
        }
        assert_eq!(path_in(Path::new("nowhere"), |_| None), "::stoa");
    }

    #[test]
    fn without_the_dependency_the_alias_is_used() {
        for manifest in [
            "",
            "[dependencies]\n# old = { package = 'stoa-ecs' }\nlogs = { package = 'log' }",
            "[package]\ndescription = '''\n[dependencies]\nit's = { package = 'stoa-ecs' }\n'''",
            "[patch.crates-io]\nfork = { package = 'stoa-ecs' }",
            "[package.metadata.dependencies]\nnote = { package = 'stoa-ecs' }",
            WORKSPACE,
        ] {
            assert_eq!(path(manifest), LIBRARY, "{manifest}");
        }
    }

    #[test]
    fn a_path_in_the_metadata_comes_first() {
        let manifest = "package.metadata.stoa.path = 'my_engine::prelude'\ndev-dependencies.stoa-ecs = '0.1'";
        assert_eq!(path(manifest), "::my_engine::prelude::stoa");
    }
}
