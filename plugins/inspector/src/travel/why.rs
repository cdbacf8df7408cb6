//! Finds what last changed a field, or ended an entity, by replaying the past one stretch at a time, latest first.

use std::fmt;

use stoa::Value;
use stoa::prelude::*;

use super::history::{History, Walk};
use super::moment::Moment;
use super::playback::{judge, restore, trace};
use crate::cause::Cause;
use crate::field::Field;
use crate::values::{brief_or_nothing, differ};

#[derive(Clone, PartialEq)]
pub enum Subject {
    Field(Field),
    /// Whether the entity is alive.
    Life(Entity),
}

impl Subject {
    pub fn entity(&self) -> Option<Entity> {
        match self {
            Self::Field(field) => field.entity(),
            &Self::Life(entity) => Some(entity),
        }
    }

    pub fn is_simulated(&self, world: &World) -> bool {
        match self {
            Self::Field(field) => field.is_simulated(world),
            Self::Life(entity) => !entity.is_cosmetic(),
        }
    }

    fn read(&self, world: &World) -> Option<Value> {
        match self {
            Self::Field(field) => field.read(world),
            &Self::Life(entity) => world.contains(entity).then_some(Value::Bool(true)),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(field) => field.fmt(f),
            Self::Life(entity) => write!(f, "Entity {entity}"),
        }
    }
}

pub struct Change {
    /// The first that shows it.
    pub moment: Moment,
    by: Author,
    from: Option<Value>,
    to: Option<Value>,
}

enum Author {
    Tick(Cause),
    User,
    /// Something in a stretch that does not replay, and that starts after this tick.
    Unknown(u64),
}

pub struct Why {
    pub subject: Subject,
    /// Those of the last tick that had any, in order.
    pub changes: Vec<Change>,
    /// Changes after this moment do not count.
    until: Moment,
    /// How far back it has looked.
    searched_from: u64,
    walk: Walk,
    /// Stretches that do not replay, and have the same value at both ends.
    unseen: usize,
}

impl Why {
    pub fn search_for(subject: Subject, until: Moment) -> Self {
        Self { subject, changes: Vec::new(), until, searched_from: until.tick, walk: Walk::START, unseen: 0 }
    }

    pub fn is_searching(&self) -> bool {
        !self.walk.is_over()
    }

    /// Searches one more stretch, and leaves the world anywhere.
    pub fn search(&mut self, app: &mut App, history: &mut History) {
        let Some(position) = self.walk.next(history, |it| it.script.start <= self.until.tick) else { return };
        let script = &history.present.stretches[position].script;
        let (start, end) = (script.start, script.end());

        let first_value = self.replay(app, history, position);
        if !judge(history, position, app.world()) && end <= self.until.tick {
            restore(app, &history.present.stretches[position + 1].start.snapshot);
            let (from, to) = (first_value, self.subject.read(app.world()));
            self.changes.clear();
            match differ(from.as_ref(), to.as_ref()) {
                true => self.changes.push(Change { moment: Moment::after(end), by: Author::Unknown(start), from, to }),
                false => self.unseen += 1,
            }
        }
        self.searched_from = start;
        if !self.changes.is_empty() {
            self.walk = Walk::OVER;
        }
    }

    /// Notes the changes in a stretch, and returns the value at its start.
    fn replay(&mut self, app: &mut App, history: &History, position: usize) -> Option<Value> {
        let stretch = &history.present.stretches[position];
        restore(app, &stretch.start.snapshot);
        let first_value = self.subject.read(app.world());
        let (mut value, entity) = (first_value.clone(), self.subject.entity());
        for tick in stretch.script.start..=stretch.script.end() {
            if tick > stretch.script.start {
                trace(app, &stretch.script, |world, moment, blame| {
                    self.compare(&mut value, world, moment, || Author::Tick(blame.cause(entity)));
                });
            }
            stretch.script.edit(app.world_mut());
            self.compare(&mut value, app.world(), Moment::after(tick), || Author::User);
        }
        first_value
    }

    fn compare(&mut self, value: &mut Option<Value>, world: &World, moment: Moment, by: impl FnOnce() -> Author) {
        if moment > self.until {
            return;
        }
        let to = self.subject.read(world);
        if differ(value.as_ref(), to.as_ref()) {
            self.changes.retain(|change| change.moment.ticks_begun() == moment.ticks_begun());
            self.changes.push(Change { moment, by: by(), from: std::mem::replace(value, to.clone()), to });
        }
    }

    pub fn describe(&self, Change { moment, by, from, to }: &Change) -> String {
        let what = match (&self.subject, to) {
            (Subject::Life(_), Some(_)) => "spawned".to_owned(),
            (Subject::Life(_), None) => "despawned".to_owned(),
            _ => format!("changed from {} to {}", brief_or_nothing(from.as_ref()), brief_or_nothing(to.as_ref())),
        };
        let tick = moment.ticks_begun();
        match by {
            Author::Tick(cause) => format!("Tick {tick}: {what} by {cause}"),
            Author::User => format!("Tick {tick}: {what} by your edit"),
            Author::Unknown(start) => {
                format!("Ticks {start} to {tick}: {what}. These ticks do not replay, so the system is unknown")
            }
        }
    }

    /// What there is to say besides the changes.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let from = self.searched_from;
        let progress = match self.is_searching() {
            true => Some(format!("Searching: back to tick {from}")),
            false if self.changes.is_empty() => Some(format!(
                "No tick has changed it since tick {from}, where the recording starts. Frames are not recorded, and a \
                 part that is not `Reflect` is not compared."
            )),
            false => None,
        };
        let unseen = format!("{} stretches do not replay, and were compared only at their ends.", self.unseen);
        progress.into_iter().chain((self.unseen > 0).then_some(unseen))
    }
}
