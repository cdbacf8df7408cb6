use glam::Vec2;
use smallvec::SmallVec;
use stoa_derive::Resource;

use super::latch::{InputLatch, InputPass};

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TouchPhase {
    /// It landed.
    Started,
    /// It moved.
    Moved,
    /// It was lifted.
    Ended,
    /// The system took it away, so it makes no gesture.
    Cancelled,
}

/// A finger on the screen. Positions are in logical pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Its number, which may be used again once it has left.
    pub id: u64,
    /// Where it landed.
    pub start: Vec2,
    /// Where it is.
    pub position: Vec2,
}

type Fingers = SmallVec<[Touch; Touches::MAX]>;

/// The fingers on the screen. "Just" means what it does for [`Keyboard`](crate::Keyboard).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{InputEvent, TouchPhase};
/// let mut app = App::new();
/// app.send_input(InputEvent::Touch(7, TouchPhase::Started, Vec2::new(10.0, 10.0)));
/// app.send_input(InputEvent::Touch(7, TouchPhase::Moved, Vec2::new(40.0, 10.0)));
///
/// let finger = app.world().resource::<Touches>().get(7).unwrap();
/// assert_eq!(finger.position - finger.start, Vec2::new(30.0, 0.0));
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[resource(transient)]
pub struct Touches {
    down: Fingers,
    started: InputLatch<Fingers>,
    ended: InputLatch<Fingers>,
}

impl Touches {
    /// The most fingers that are followed at once. Further ones are ignored.
    pub const MAX: usize = 16;

    /// The fingers that are down, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Touch> {
        self.down.iter()
    }

    /// The finger with this number, if it is down.
    pub fn get(&self, id: u64) -> Option<&Touch> {
        self.iter().find(|touch| touch.id == id)
    }

    /// The fingers that just landed, even if they have left again.
    pub fn just_started(&self) -> impl ExactSizeIterator<Item = &Touch> {
        self.started.current.iter()
    }

    /// The fingers that were just lifted. Cancelled ones are not among them.
    pub fn just_ended(&self) -> impl ExactSizeIterator<Item = &Touch> {
        self.ended.current.iter()
    }

    /// Returns the finger, unless it is not one that is followed.
    pub(super) fn update(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> Option<Touch> {
        if phase == TouchPhase::Started {
            push_if_room(&mut self.down, Touch { id, start: position, position });
        }
        let index = self.down.iter().position(|touch| touch.id == id)?;
        self.down[index].position = position;
        let touch = self.down[index];
        match phase {
            TouchPhase::Started => self.started.record(|started| push_if_room(started, touch)),
            TouchPhase::Ended => self.ended.record(|ended| push_if_room(ended, touch)),
            TouchPhase::Moved | TouchPhase::Cancelled => {}
        }
        if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
            self.down.remove(index);
        }
        Some(touch)
    }

    pub(super) fn latch(&mut self, pass: InputPass) {
        self.started.latch(pass);
        self.ended.latch(pass);
    }
}

fn push_if_room(fingers: &mut Fingers, touch: Touch) {
    if fingers.len() < Touches::MAX {
        fingers.push(touch);
    }
}
