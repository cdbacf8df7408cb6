//! The world for code that learns its types at run time, such as an inspector or a scripting language: reading and
//! writing components and resources by name, defining components, and querying.

mod components;
mod query;
mod resources;

pub use query::DynamicQuery;

use super::{ReflectError, short_name};

/// The one candidate that has this name in full, or else the one that has it without the start of its paths.
fn by_name<T>(name: &str, candidates: impl Iterator<Item = (&'static str, T)>) -> Result<T, ReflectError> {
    let is_short_for = |full: &str| {
        full.strip_suffix(name).is_some_and(|path| path.ends_with("::"))
            || name.ends_with('>') && short_name(full) == name
    };
    // The last candidate of each kind of match, and how many there are.
    let [mut exact, mut short] = [(None, 0), (None, 0)];
    for (full, candidate) in candidates.filter(|&(full, _)| full == name || is_short_for(full)) {
        let found = if full == name { &mut exact } else { &mut short };
        *found = (Some(candidate), found.1 + 1);
    }
    match if exact.1 > 0 { exact } else { short } {
        (None, _) => Err(ReflectError::UnknownType(name.into())),
        (Some(only), 1) => Ok(only),
        _ => Err(ReflectError::AmbiguousType(name.into())),
    }
}
