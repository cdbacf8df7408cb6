//! Tells a mistyped name from another one.

/// Whether two names differ only in case and separators or, unless they are short, by one slip of the hand.
pub fn is_misspelling(typed: &str, meant: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let (typed, meant) = (letters(typed), letters(meant));
    let is_numbered =
        |name: &str| name.ends_with(|last: char| last.is_ascii_digit() || matches!(last, 'x' | 'y' | 'z'));
    let may_slip =
        meant.len() > 4 && typed.len().abs_diff(meant.len()) <= 1 && !(is_numbered(&typed) && is_numbered(&meant));
    typed == meant || may_slip && strsim::osa_distance(&typed, &meant) == 1
}
