//! The WGSL of every operation, and the linker that gives a shader the part that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::builtin::Builtin;
use super::fault::Fault;
use super::template;

/// What the name of each definition begins with in a shader.
pub const PREFIX: &str = "op_";

/// Whether float operations give the CPU's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    Exact,
    /// Plain WGSL, which the driver may fuse, reorder and approximate.
    Fast,
}

type Definitions = BTreeMap<String, String>;

pub static EXACT: LazyLock<Definitions> = LazyLock::new(|| {
    let faults = Fault::ALL.map(|(fault, name)| format!("const {name} = {}u;\n", fault.code())).concat();
    by_name(&[
        &faults,
        include_str!("wgsl/arithmetic.wgsl"),
        include_str!("wgsl/float.wgsl"),
        include_str!("wgsl/integer.wgsl"),
        include_str!("wgsl/scalar.wgsl"),
        include_str!("wgsl/wide.wgsl"),
        include_str!("wgsl/vector.wgsl"),
        include_str!("wgsl/float_vector.wgsl"),
        include_str!("wgsl/math.wgsl"),
        include_str!("wgsl/random.wgsl"),
    ])
});

static FAST: LazyLock<Definitions> = LazyLock::new(|| by_name(&[include_str!("wgsl/fast.wgsl")]));

/// A definition replaces an earlier one of the same name.
fn by_name(files: &[&str]) -> Definitions {
    let named = |text: String| {
        let name = tokens(text.trim_start_matches("pub ")).nth(2).expect("a name follows the keyword");
        (name.to_owned(), text)
    };
    files.iter().flat_map(|file| template::definitions(file)).map(named).collect()
}

/// Words, and the runs of other characters between them.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    std::iter::from_fn(move || {
        let is_word = is_in_word(text.chars().next()?);
        let token;
        (token, text) = text.split_at(text.find(|next| is_in_word(next) != is_word).unwrap_or(text.len()));
        Some(token)
    })
}

/// The shader, followed by the definitions that it reaches. It must define these itself:
///
/// - `fn opaque_zero() -> u32`, a 0 that the driver cannot know. It must come from a buffer and also depend on the
///   invocation, since lavapipe compiles a shader again with its uniforms as constants.
/// - `fn raise(fault: u32)`, which records the code of a [`Fault`].
pub fn link(shader: &str, precision: Precision) -> String {
    let definition = |name| {
        let fast = (precision == Precision::Fast).then(|| FAST.get(name)).flatten();
        fast.or_else(|| EXACT.get(name))
    };
    let mut linked = shader.to_owned();
    let mut wanted = Vec::from_iter(tokens(shader).filter_map(|token| token.strip_prefix(PREFIX)));
    let mut seen = BTreeSet::new();
    while let Some(name) = wanted.pop() {
        let Some(text) = definition(name).filter(|_| seen.insert(name)) else { continue };
        linked.push('\n');
        for token in tokens(text.trim_start_matches("pub ")) {
            if EXACT.contains_key(token) {
                wanted.push(token);
                linked.push_str(PREFIX);
            }
            linked.push_str(Builtin::named(token).map_or(token, |builtin| builtin.wgsl()));
        }
    }
    linked
}
