//! Every name at the root of the crate is in exactly one topic.

use std::collections::BTreeMap;

const LIB: &str = include_str!("../../src/lib.rs");
const TOPICS: &str = include_str!("../../src/topics.rs");

/// The last segment of each path that `code` re-exports. For a glob, it is the segment before the `*`.
fn re_exported(code: &str) -> Vec<&str> {
    let statements = code.split("pub use ").skip(1).map(|rest| rest.split_once(';').unwrap().0);
    let paths = statements.flat_map(|statement| statement.split(','));
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
    paths.filter_map(|path| path.rsplit(is_separator).find(|segment| !segment.is_empty())).collect()
}

/// The name and the body of each topic.
fn topics() -> impl Iterator<Item = (&'static str, &'static str)> {
    TOPICS.split("\npub mod ").skip(1).map(|module| module.split_once(" {").unwrap())
}

#[test]
fn every_form_of_re_export_is_read() {
    assert_eq!(re_exported("pub use a::B; use c::D; pub use e::{\n F, g::*,\n};"), ["B", "F", "g"]);
}

#[test]
fn the_root_re_exports_every_topic_and_no_item_of_its_own() {
    let (root, _) = LIB.split_once("pub mod prelude").unwrap();
    let crates_and_modules = ["bytemuck", "glam", "math", "raw_window_handle"];
    let mut expected: Vec<_> = topics().map(|(name, _)| name).chain(crates_and_modules).collect();
    let mut found = re_exported(root);
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn no_name_is_in_two_topics() {
    let mut homes = BTreeMap::new();
    for (topic, body) in topics() {
        let has_glob = body.lines().any(|line| !line.contains("//") && line.contains('*'));
        assert!(!has_glob, "`{topic}` has a glob, which could make a helper public");
        // `FieldRef` was released under `render`, and that path must go on working.
        for name in re_exported(body).into_iter().filter(|&name| (topic, name) != ("render", "FieldRef")) {
            // A trait and its derive share a name.
            assert_eq!(*homes.entry(name).or_insert(topic), topic, "`{name}` is in two topics");
        }
    }
    assert_eq!(homes["Query"], "query");
}
