//! Picks the requests that matter out of many.

use std::cmp::Ordering;

use crate::{Listener, Playback};

/// Up to `limit` playbacks of each asset, the most important first, and only one of any that are duplicates.
pub fn loudest(
    playbacks: impl Iterator<Item = Playback>,
    limit: usize,
    listener: &Listener,
    is_duplicate: fn(&Playback, &Playback) -> bool,
) -> Vec<Playback> {
    let mut groups = Vec::<Vec<(Importance, Playback)>>::new();
    for playback in playbacks {
        let importance = Importance::of(&playback, listener);
        let Some(group) = groups.iter_mut().find(|group| group[0].1.source == playback.source) else {
            groups.push(vec![(importance, playback)]);
            continue;
        };
        if group.get(limit - 1).is_some_and(|(least, _)| *least >= importance) {
            continue;
        }
        let position = group.partition_point(|(other, _)| *other >= importance);
        match group.iter().position(|(_, other)| is_duplicate(other, &playback)) {
            Some(duplicate) if duplicate < position => continue,
            Some(duplicate) => drop(group.remove(duplicate)),
            None => {}
        }
        group.insert(position, (importance, playback));
        group.truncate(limit);
    }
    let mut chosen: Vec<_> = groups.into_iter().flatten().collect();
    chosen.sort_by(|(one, _), (other, _)| other.partial_cmp(one).unwrap_or(Ordering::Equal));
    chosen.into_iter().map(|(_, playback)| playback).collect()
}

/// Threads make their requests in any order, so the later fields break ties. None is NaN.
#[derive(PartialEq, PartialOrd)]
struct Importance {
    priority: i8,
    loudness: f32,
    pan: f32,
    pitch: f32,
    entity: Option<stoa::Entity>,
}

impl Importance {
    fn of(playback: &Playback, listener: &Listener) -> Self {
        let (loudness, pan) = listener.hear(playback);
        // Of a crowd that is all in range, those in the middle speak for it best.
        Self { priority: playback.priority, loudness, pan: -pan.abs(), pitch: playback.pitch, entity: playback.entity }
    }
}
