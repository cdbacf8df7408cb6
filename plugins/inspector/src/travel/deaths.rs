//! Finds which of some entities have lately been despawned, and what did it.

use stoa::DynamicQuery;
use stoa::prelude::*;

use super::history::{History, Walk};
use super::moment::Moment;
use super::playback::{begin, judge, trace};
use crate::cause::Cause;

/// How far back it looks.
const TICKS: u64 = 600;

pub type EntityFilter = Box<dyn Fn(&World, Entity) -> bool + Send>;

/// The despawns that have one cause.
pub struct Toll {
    pub cause: Cause,
    pub count: usize,
    /// The latest of them, with the last moment at which it was alive.
    pub entity: Entity,
    pub moment: Moment,
}

pub struct Deaths {
    pub tolls: Vec<Toll>,
    pub until: u64,
    /// How far back it has looked.
    pub searched_from: u64,
    /// Stretches that do not replay, and so are left out.
    pub unseen: usize,
    filter: EntityFilter,
    walk: Walk,
}

impl Deaths {
    pub fn search_for(filter: EntityFilter, until: u64) -> Self {
        Self { tolls: Vec::new(), until, searched_from: until, unseen: 0, filter, walk: Walk::START }
    }

    pub fn is_searching(&self) -> bool {
        !self.walk.is_over()
    }

    /// Searches one more stretch, and leaves the world anywhere.
    pub fn search(&mut self, app: &mut App, history: &mut History) {
        let until = self.until;
        let next = self.walk.next(history, |it| it.script.start < until && it.script.end() + TICKS > until);
        let Some(position) = next else { return };
        let stretch = &history.present.stretches[position];
        self.searched_from = stretch.script.start;

        begin(app, stretch);
        let mut found = Vec::new();
        for tick in stretch.script.start..stretch.script.end() {
            let world = app.world();
            let all = DynamicQuery::new().include_hidden().iter(world).filter(|entity| !entity.is_cosmetic());
            let mut alive = Vec::from_iter(all.filter(|&entity| tick < until && (self.filter)(world, entity)));
            let mut before = Moment::after(tick);
            trace(app, &stretch.script, |world, moment, blame| {
                for entity in alive.extract_if(.., |entity| !world.contains(*entity)) {
                    found.push(Toll { cause: blame.cause(Some(entity)), count: 1, entity, moment: before });
                }
                if moment.tick == tick {
                    before = moment;
                }
            });
            stretch.script.edit(app.world_mut());
        }
        if judge(history, position, app.world()) {
            found.into_iter().rev().for_each(|death| self.add(death));
        } else {
            self.unseen += 1;
        }
    }

    /// Later ones must come first.
    fn add(&mut self, death: Toll) {
        let is_alike = |toll: &&mut Toll| match (&toll.cause, &death.cause) {
            (Cause::Ancestor(system, _), Cause::Ancestor(other, _)) => system == other,
            (cause, other) => cause == other,
        };
        match self.tolls.iter_mut().find(is_alike) {
            Some(toll) => toll.count += 1,
            None => self.tolls.push(death),
        }
    }
}
