//! Taps, swipes and pinches, made from the fingers that do not hold the joystick.

use std::time::Duration;

use glam::Vec2;
use smallvec::SmallVec;
use stoa_derive::Resource;

use super::latch::{InputLatch, InputPass};
use super::{Direction, Touch, TouchPhase, Touches};

/// Something that fingers did. Positions are in logical pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gesture {
    /// A finger landed and soon left, having hardly moved.
    #[non_exhaustive]
    Tap {
        /// Where it left.
        position: Vec2,
    },
    /// A finger moved far and fast, and left.
    #[non_exhaustive]
    Swipe {
        /// Along the axis on which it moved most.
        direction: Direction,
        /// Where it landed.
        from: Vec2,
        /// Where it left.
        to: Vec2,
    },
    /// Two fingers moved apart or together.
    #[non_exhaustive]
    Pinch {
        /// The point between them.
        center: Vec2,
        /// Their distance over what it was at the last report, so a zoom can be multiplied by it.
        scale: f32,
    },
}

/// What counts as a gesture. Distances are in logical pixels, and times are on [`Time::real`](crate::Time::real).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{GestureSettings, InputEvent};
/// let mut app = App::new();
/// app.add_plugin(InputPlugin).world_mut().resource_mut::<GestureSettings>().mouse_as_finger = true;
/// app.send_input(InputEvent::MouseMoved(Some(Vec2::ZERO)));
/// app.send_input(InputEvent::MousePressed(MouseButton::Left));
/// app.send_input(InputEvent::MouseReleased(MouseButton::Left)).tick();
/// assert!(matches!(app.world().resource::<Gestures>().iter().next(), Some(Gesture::Tap { .. })));
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
#[non_exhaustive]
pub struct GestureSettings {
    /// A tap stays nearer than this to where it landed. It starts at 10.
    pub tap_distance: f32,
    /// A tap is shorter than this. It starts at 0.2 s.
    pub tap_time: Duration,
    /// A swipe ends farther than this from where it landed. It starts at 50.
    pub swipe_distance: f32,
    /// A swipe takes no longer than this. It starts at 0.5 s.
    pub swipe_time: Duration,
    /// A pinch begins once the distance between two fingers has changed by this. It starts at 10.
    pub pinch_distance: f32,
    /// Whether the mouse is also a finger while its left button is down. It starts off.
    pub mouse_as_finger: bool,
}

impl Default for GestureSettings {
    fn default() -> Self {
        Self {
            tap_distance: 10.0,
            tap_time: Duration::from_millis(200),
            swipe_distance: 50.0,
            swipe_time: Duration::from_millis(500),
            pinch_distance: 10.0,
            mouse_as_finger: false,
        }
    }
}

/// The gestures that were just made. "Just" means what it does for [`Keyboard`](crate::Keyboard).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{InputEvent, TouchPhase};
/// # use std::time::Duration;
/// let (mut app, position) = (App::new(), Vec2::new(40.0, 30.0));
/// app.send_input(InputEvent::Touch(0, TouchPhase::Started, position));
/// app.step(Duration::from_millis(100));
/// app.send_input(InputEvent::Touch(0, TouchPhase::Ended, position));
/// app.step(Duration::from_millis(16));
/// let gesture = app.world().resource::<Gestures>().iter().next();
/// assert!(matches!(gesture, Some(Gesture::Tap { position: at, .. }) if at == position));
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[resource(transient)]
pub struct Gestures {
    /// Oldest first. The first two can pinch.
    strokes: SmallVec<[Stroke; Touches::MAX]>,
    /// The distance between the first two, when they landed or a pinch was last reported.
    spread: f32,
    made: InputLatch<SmallVec<[Gesture; Self::MAX]>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stroke {
    touch: Touch,
    began: Duration,
    /// The farthest that it has been from where it landed.
    max_distance: f32,
    pinched: bool,
}

/// Fingers nearer than this count as this far apart, so that a scale is never 0 or infinite.
const MIN_SPREAD: f32 = 1.0;

impl Gestures {
    /// The most that one tick or frame sees. Further ones are dropped.
    pub const MAX: usize = 16;

    /// Each gesture, oldest first. Steps of a pinch that follow one another are joined.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Gesture> {
        self.made.current.iter().copied()
    }

    /// Follows a finger, and returns the gesture that it made.
    pub(super) fn update(
        &mut self,
        touch: Touch,
        phase: TouchPhase,
        now: Duration,
        settings: &GestureSettings,
    ) -> Option<Gesture> {
        if phase == TouchPhase::Started {
            self.strokes.push(Stroke { touch, began: now, max_distance: 0.0, pinched: false });
        }
        let index = self.strokes.iter().position(|stroke| stroke.touch.id == touch.id)?;
        let stroke = &mut self.strokes[index];
        stroke.touch = touch;
        stroke.max_distance = stroke.max_distance.max(touch.start.distance(touch.position));

        let gesture = match phase {
            TouchPhase::Started => None,
            TouchPhase::Moved => self.pinch(settings),
            TouchPhase::Ended => self.strokes.remove(index).finish(now, settings),
            TouchPhase::Cancelled => {
                self.strokes.remove(index);
                None
            }
        };
        if phase != TouchPhase::Moved && index < 2 {
            self.spread = self.pair().map_or(MIN_SPREAD, |(_, spread)| spread);
        }
        gesture.inspect(|&gesture| self.record(gesture))
    }

    pub(super) fn latch(&mut self, pass: InputPass) {
        self.made.latch(pass);
    }

    /// The centre and the spread of the first two fingers.
    fn pair(&self) -> Option<(Vec2, f32)> {
        let [first, second] = self.strokes.first_chunk()?.map(|stroke| stroke.touch.position);
        Some((first.midpoint(second), first.distance(second).max(MIN_SPREAD)))
    }

    fn pinch(&mut self, settings: &GestureSettings) -> Option<Gesture> {
        let (center, spread) = self.pair()?;
        let (pair, change) = (&mut self.strokes[..2], (spread - self.spread).abs());
        let begun = pair.iter().all(|stroke| stroke.pinched) || change >= settings.pinch_distance;
        (begun && change > 0.0).then(|| {
            pair.iter_mut().for_each(|stroke| stroke.pinched = true);
            Gesture::Pinch { center, scale: spread / std::mem::replace(&mut self.spread, spread) }
        })
    }

    fn record(&mut self, gesture: Gesture) {
        self.made.record(|made| {
            if let (Some(Gesture::Pinch { center, scale }), Gesture::Pinch { center: latest, scale: step }) =
                (made.last_mut(), gesture)
            {
                (*center, *scale) = (latest, *scale * step);
            } else if made.len() < Self::MAX {
                made.push(gesture);
            }
        });
    }
}

impl Stroke {
    fn finish(self, now: Duration, settings: &GestureSettings) -> Option<Gesture> {
        let (Touch { start: from, position: to, .. }, lasted) = (self.touch, now.saturating_sub(self.began));
        if self.pinched {
            None
        } else if self.max_distance < settings.tap_distance && lasted < settings.tap_time {
            Some(Gesture::Tap { position: to })
        } else if from.distance(to) > settings.swipe_distance && lasted <= settings.swipe_time {
            Some(Gesture::Swipe { direction: Direction::dominant(to - from), from, to })
        } else {
            None
        }
    }
}
