//! Follows the tutorial, and writes the files that a reader ends with into `OUT_DIR`. `scripts/package` runs it too.
//!
//! A block of Rust or XML replaces the file that the text named last, and a diff changes that file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs, io};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

fn main() -> io::Result<()> {
    let (mut files, mut current) = (BTreeMap::<&str, String>::new(), None);
    for pair in TUTORIAL.split("```").collect::<Vec<_>>().chunks_exact(2) {
        let (text, (language, block)) = (pair[0], pair[1].split_once('\n').expect("a block has lines"));
        let is_path = |quoted: &&str| quoted.starts_with("src/") || quoted.starts_with("assets/");
        current = text.split('`').rfind(is_path).or(current);
        if matches!(language, "sh" | "toml") {
            continue;
        }
        let path = current.expect("the text names a file before its first block");
        let file = files.entry(path).or_default();
        *file = if language == "diff" { patch(path, file, block) } else { block.to_owned() };
    }

    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("`OUT_DIR` is set"));
    for (path, content) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().expect("it is in a folder"))?;
        fs::write(path, content)?;
    }
    Ok(())
}

fn patch(path: &str, file: &str, diff: &str) -> String {
    let without = |sign| -> String {
        diff.split_inclusive('\n').filter(|line| !line.starts_with(sign)).map(|line| &line[1..]).collect()
    };
    let (old, new) = (without('+'), without('-'));
    let places = file.matches(&old).count();
    assert!(places == 1, "this diff of the tutorial fits {places} places in {path}:\n{diff}");
    file.replace(&old, &new)
}
