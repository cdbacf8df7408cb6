//! Reads the modules of `src` as text, and finds where the paths in them lead.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A module, by its path from the crate's root.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Module(pub Vec<String>);

struct Source {
    code: String,
    children: Vec<Module>,
    imports: Vec<(String, String)>,
}

static SOURCES: LazyLock<BTreeMap<Module, Source>> = LazyLock::new(|| {
    let (mut sources, mut unread) = (BTreeMap::new(), vec![Module::default()]);
    while let Some(module) = unread.pop() {
        let source = Source::of(&module);
        unread.extend_from_slice(&source.children);
        sources.insert(module, source);
    }
    sources
});

impl Source {
    fn of(module: &Module) -> Self {
        let text = fs::read_to_string(module.file()).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n");

        let declared = code.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
        let by_path = code.split("path = \"").skip(1).filter_map(|rest| Some(rest.split_once(".rs")?.0));
        let names = declared.chain(by_path).filter(|&name| name != "tests");
        let children = names.map(|name| module.child(name)).filter(|child| child.file().exists()).collect();
        // In an inline module, `super` is this one.
        Self { imports: imports(&code.replace("    use super::", "    use ")), children, code }
    }
}

impl Module {
    pub fn child(&self, name: &str) -> Self {
        Self([&self.0[..], &[name.into()]].concat())
    }

    pub fn folder(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(self.0.join("/"))
    }

    pub fn file(&self) -> PathBuf {
        match self.folder() {
            root if self.0.is_empty() => root.join("lib.rs"),
            folder if folder.is_dir() => folder.join("mod.rs"),
            file => file.with_extension("rs"),
        }
    }

    /// Its lines that are neither comments nor unit tests, which may use the whole library.
    pub fn code(&self) -> &'static str {
        &SOURCES[self].code
    }

    /// The modules that it declares in files of their own, in that order.
    pub fn children(&self) -> &'static [Self] {
        &SOURCES[self].children
    }

    pub fn subfolders(&self) -> Vec<Self> {
        self.children().iter().filter(|child| child.folder().is_dir()).cloned().collect()
    }

    /// This module and all below it.
    pub fn tree(&self) -> Vec<Self> {
        std::iter::once(self.clone()).chain(self.children().iter().flat_map(Self::tree)).collect()
    }

    /// The module that defines what `path` names here. It follows re-exports.
    pub fn resolve(&self, path: &str) -> Self {
        let mut module = self.clone();
        for name in path.split("::") {
            match name {
                "crate" => module = Self::default(),
                "super" => _ = module.0.pop(),
                "self" => {}
                "*" => panic!("{} imports `{path}`: name each item", self.file().display()),
                _ if module.children().contains(&module.child(name)) => module = module.child(name),
                // An exported macro lives at the root, wherever it is written.
                "field" | "__kernel_mark" if module.0.is_empty() => break,
                _ if module.0.is_empty() => panic!("{} names `{path}`: go by way of its folder", self.file().display()),
                _ => {
                    let import = SOURCES[&module].imports.iter().find(|(_, alias)| alias == name);
                    return import
                        .filter(|(source, _)| source != name)
                        .map_or(module.clone(), |(source, _)| module.resolve(source));
                }
            }
        }
        module
    }
}

/// Each path that the `use` items of `code` name, with the name that it gets.
fn imports(code: &str) -> Vec<(String, String)> {
    let items = code.match_indices("use ").map(|(start, _)| code[start + 4..].split(';').next().unwrap());
    let with_alias = |path: String| match path.split_once(" as ") {
        Some((path, alias)) => (path.into(), alias.into()),
        None => (path.clone(), path.rsplit("::").next().unwrap().into()),
    };
    items.flat_map(flatten).map(with_alias).collect()
}

/// The paths of a `use` tree, such as `a::{b, c::{d, e}}`.
fn flatten(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes) = (Vec::new(), vec![String::new()]);
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let name = piece.trim_end_matches(['{', '}', ',']).trim();
        let path = prefixes.last().cloned().unwrap_or_default() + name;
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !name.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// Each path in `code` that leads out of its module. `$crate` is left out, since a macro expands in the caller's code.
pub fn outward_paths(code: &str) -> Vec<String> {
    let code = code.replace("$crate::", "");
    let words = code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let paths = words.filter(|word| !word.ends_with("::")).map(String::from);
    let paths = paths.chain(imports(&code).into_iter().map(|(path, _)| path));
    paths.filter(|path| path.starts_with("crate::") || path.starts_with("super::")).collect()
}

#[test]
fn paths_are_found_in_imports_and_in_code() {
    let code = "use crate::{a::{B, C as D}, e};\nuse std::mem;\nfn f() { super::G::new(); $crate::Exported }";
    assert_eq!(outward_paths(code), ["super::G::new", "crate::a::B", "crate::a::C", "crate::e"]);
}

#[test]
fn a_path_is_followed_through_re_exports() {
    let query = Module::default().child("query");
    assert_eq!(query.resolve("crate::storage::Entity").0, ["storage", "entity"]);
    assert_eq!(query.resolve("super::storage::Table::len").0, ["storage", "table"]);
}
