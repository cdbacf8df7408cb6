//! Shortens the names of types and systems. Checkpoints know systems by these, so no result may change.

/// A type name without its module paths. A closure keeps the name of the function that it is in.
///
/// ```
/// assert_eq!(stoa::short_name("game::Wrap<alloc::string::String>"), "Wrap<String>");
/// ```
pub fn short_name(name: &str) -> String {
    let paths = name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ' ', '&', ';']);
    let shorten = |path: &'_ str| {
        let named = path.find("::{{").unwrap_or(path.len());
        let start = if path.starts_with("::") { 0 } else { path[..named].rfind("::").map_or(0, |colons| colons + 2) };
        path[start..].to_owned()
    };
    paths.map(shorten).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_lose_their_paths() {
        assert_eq!(super::short_name("a::b::Wrap<(c::D, &e::F)>"), "Wrap<(D, &F)>");
        assert_eq!(super::short_name("game::setup::{{closure}}"), "setup::{{closure}}");
        assert_eq!(super::short_name("game::every<u8>::{{closure}}"), "every<u8>::{{closure}}");
    }
}
