//! Splits the files of `wgsl` into definitions, and writes out the generic ones for each type.
//!
//! The files are WGSL with Rust's names for types, and with these additions:
//!
//! | Written | Meaning |
//! |---|---|
//! | `pub fn Vec2_mul__f32` | An operation, here `Vec2::mul`. What follows `__` only tells overloads apart |
//! | `#[Vec2 IVec3]` | What follows, up to the next such line, is defined for each of these types |
//! | `Self`, `Lane` | That type and the type of its lanes, even as part of a name |
//! | `BVecN`, `as_ivecN` and so on | The one with as many lanes as `Self` |
//! | `Family3` and so on | The vector with lanes of the same type, and so many of them |
//! | `each(f(a.lane))` | `f(a.x), f(a.y)` and so on |
//! | `fold(f)` | `f(f(a.x, a.y), a.z)` and so on |

use super::builtin::Builtin;

/// The text of each function, constant and struct, without comments.
pub fn definitions(file: &str) -> Vec<String> {
    let mut sections = file.split("\n#[");
    let mut definitions = split(sections.next().unwrap_or_default());
    for section in sections {
        let (types, text) = section.split_once(']').expect("a list of types ends");
        let generic = split(text);
        for name in types.split(' ') {
            let this = Builtin::named(name).unwrap_or_else(|| panic!("`{name}` is not a type"));
            definitions.extend(generic.iter().map(|definition| instantiate(definition, this)));
        }
    }
    definitions
}

fn split(text: &str) -> Vec<String> {
    let mut definitions = Vec::<String>::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with("//")) {
        match definitions.last_mut() {
            Some(open) if line.starts_with([' ', '}']) => open.extend(["\n", line]),
            _ => definitions.push(line.to_owned()),
        }
    }
    definitions
}

fn instantiate(generic: &str, this: Builtin) -> String {
    let lanes = &[".x", ".y", ".z", ".w"][..this.words()];
    let text = generic
        .replace("Self", this.name())
        .replace("Lane", Builtin::Scalar(this.lane()).name())
        .replace("Family", this.name().trim_end_matches(char::is_numeric))
        .replace("ecN", &format!("ec{}", lanes.len()));
    let text =
        expand(text, "each(", |item| Vec::from_iter(lanes.iter().map(|lane| item.replace(".lane", lane))).join(", "));
    expand(text, "fold(", |step| {
        lanes[1..].iter().fold("a.x".to_owned(), |left, lane| format!("{step}({left}, a{lane})"))
    })
}

/// Replaces each call that begins with `opening` by what `expansion` makes of its argument.
fn expand(mut text: String, opening: &str, expansion: impl Fn(&str) -> String) -> String {
    while let Some(start) = text.find(opening) {
        let (rest, mut depth) = (&text[start + opening.len()..], 1);
        let closes = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0
        };
        let end = rest.find(closes).expect("parentheses are balanced");
        text = [&text[..start], &expansion(&rest[..end]), &rest[end + 1..]].concat();
    }
    text
}
