//! Rewrites the two kinds of bidirectional text on which the shaper panics.

use std::borrow::Cow;

/// Each embedding raises the bidi level by up to two, and the shaper cannot reorder a line at level 126.
const MAX_EMBEDDINGS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Embedding,
    Isolate,
}

/// What a character does to the structure of a text, by Unicode's bidirectional algorithm (UAX #9).
enum Role {
    /// The shaper starts a line only at CR and LF, and requires all the paragraphs of a line to have one direction.
    EndsParagraph,
    Opens(Scope),
    Closes(Scope),
}

fn role(character: char) -> Option<Role> {
    Some(match character {
        '\u{1C}'..='\u{1E}' | '\u{85}' | '\u{2029}' => Role::EndsParagraph,
        '\u{202A}' | '\u{202B}' | '\u{202D}' | '\u{202E}' => Role::Opens(Scope::Embedding),
        '\u{2066}'..='\u{2068}' => Role::Opens(Scope::Isolate),
        '\u{202C}' => Role::Closes(Scope::Embedding),
        '\u{2069}' => Role::Closes(Scope::Isolate),
        _ => return None,
    })
}

/// Turns each separator of paragraphs into a line break, and drops the embeddings that are nested too deeply.
pub fn normalize(string: &str) -> Cow<'_, str> {
    if string.chars().all(|character| role(character).is_none()) {
        return string.into();
    }
    let mut normal = String::with_capacity(string.len());
    let mut scopes = Vec::new();
    for character in string.chars() {
        match role(character) {
            Some(Role::EndsParagraph) => {
                scopes.clear();
                normal.push('\n');
                continue;
            }
            Some(Role::Opens(_)) if scopes.len() == MAX_EMBEDDINGS => continue,
            Some(Role::Opens(scope)) => scopes.push(scope),
            Some(Role::Closes(Scope::Embedding)) => _ = scopes.pop_if(|scope| *scope == Scope::Embedding),
            Some(Role::Closes(Scope::Isolate)) => {
                scopes.truncate(scopes.iter().rposition(|&scope| scope == Scope::Isolate).unwrap_or(scopes.len()));
            }
            None if matches!(character, '\n' | '\r') => scopes.clear(),
            None => {}
        }
        normal.push(character);
    }
    normal.into()
}
