//! Derived query data forward every member of `QueryData` to a tuple. The compiler would not miss one with a default.

use std::collections::BTreeSet;

/// The names of the functions, constants and types from `start` to the next closing brace in the first column.
fn members<'a>(code: &'a str, start: &str) -> BTreeSet<&'a str> {
    let body = code.split_once(start).unwrap().1.split_once("\n}").unwrap().0;
    let items = body.lines().map(|line| line.trim_start().trim_start_matches("unsafe "));
    let names = items.filter_map(|item| ["fn ", "const ", "type "].iter().find_map(|word| item.strip_prefix(word)));
    names.filter_map(|name| name.split(['<', '(', ':', ';', ' ']).next()).collect()
}

#[test]
fn derived_query_data_forward_every_member() {
    let declared = members(include_str!("../../src/query/terms/data.rs"), "pub unsafe trait QueryData");
    let forwarded = members(include_str!("../../src/query/terms/named.rs"), "macro_rules! __forward_query_data");
    assert!(declared.contains("visit_written"));
    assert_eq!(forwarded, declared);
}
