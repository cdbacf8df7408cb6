//! One sort for all code that seldom runs. std compiles a sort anew for each use, which adds up in a clean build.

use std::cmp::Ordering;

/// As `sort_by_key`, but slower, and it allocates for two items or more.
pub fn cold_sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.len() < 2 {
        return;
    }
    let mut sources = sorted_positions(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    for start in 0..items.len() {
        // Follows a cycle of the permutation, and marks each position as settled.
        let mut position = start;
        while sources[position] != start {
            let source = std::mem::replace(&mut sources[position], position);
            items.swap(position, source);
            position = source;
        }
        sources[position] = position;
    }
}

fn sorted_positions(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..len);
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_agrees_with_the_stable_sort(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0 % 16);
            super::cold_sort_by_key(&mut items, |item| item.0 % 16);
            prop_assert_eq!(items, expected);
        }
    }
}
