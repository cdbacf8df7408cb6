//! Finds what the crate that is being compiled calls the library.
//!
//! A derive has no `$crate`, so this looks for a renamed dependency in the manifest.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::manifest::Manifest;

const PACKAGE: &str = "stoa-ecs";
const LIBRARY: &str = "stoa";

pub fn library_name() -> String {
    thread_local! {
        /// With the package's folder, since an editor expands the derives of many in one process.
        static LAST: RefCell<Option<(PathBuf, String)>> = const { RefCell::new(None) };
    }
    let Some(folder) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) else { return LIBRARY.into() };
    LAST.with_borrow_mut(|last| {
        last.take_if(|(known, _)| *known != folder);
        let read = |folder: &Path| Manifest::parse(&fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default());
        last.get_or_insert_with(|| (folder.clone(), name_in(&folder, read))).1.clone()
    })
}

fn name_in(folder: &Path, read: impl Fn(&Path) -> Manifest) -> String {
    let manifest = read(folder);
    let workspace = || match manifest.get(&["package", "workspace"]) {
        Some(root) => Some(read(&folder.join(root))),
        None => folder.ancestors().map(&read).find(|manifest| manifest.has_table("workspace")),
    };
    let inherited = || {
        let names = Vec::from_iter(manifest.dependencies_with("workspace", "true"));
        let workspace = if names.is_empty() { None } else { workspace() }?;
        names.into_iter().find(|name| workspace.get(&["workspace", "dependencies", name, "package"]) == Some(PACKAGE))
    };
    manifest.dependencies_with("package", PACKAGE).next().or_else(inherited).unwrap_or(LIBRARY).replace('-', "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORKSPACE: &str = "[workspace.dependencies]\nshared = { package = 'stoa-ecs' }\nother = '1'";

    fn name(member: &str) -> String {
        let manifests = [("root/game", member), ("root", WORKSPACE), ("root/game/../far", "workspace.members = []")];
        let text = |folder: &Path| manifests.iter().find(|(path, _)| folder == Path::new(path)).map(|found| found.1);
        name_in(Path::new("root/game"), |folder| Manifest::parse(text(folder).unwrap_or_default()))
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
            assert_eq!(name(manifest), "my_ecs", "{manifest}");
        }
    }

    #[test]
    fn a_name_is_inherited_from_the_workspace() {
        assert_eq!(name("[dependencies]\nother.workspace = true\nshared = { workspace = true }"), "shared");
        assert_eq!(name("[package]\nworkspace = '../far'\n[dependencies]\nshared.workspace = true"), "stoa");
    }

    #[test]
    fn nothing_else_counts_as_a_new_name() {
        for manifest in [
            "",
            "[dependencies]\nstoa-ecs = '0.1'\nother.workspace = true",
            "[dependencies]\n# old = { package = 'stoa-ecs' }\nlogs = { package = 'log' }",
            "[package]\ndescription = '''\n[dependencies]\nit's = { package = 'stoa-ecs' }\n'''",
            "[patch.crates-io]\nfork = { package = 'stoa-ecs' }",
            "[package.metadata.dependencies]\nnote = { package = 'stoa-ecs' }",
            WORKSPACE,
            "]}= 'unfinished",
        ] {
            assert_eq!(name(manifest), "stoa", "{manifest}");
        }
    }
}
