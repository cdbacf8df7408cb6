//! Plain values that components and resources are made of: colours, rectangles, portable mathematics, random numbers,
//! timers and tweens. None of them needs an app, and each gives the same bits on every platform.

#![forbid(unsafe_code)]

mod color;
mod draws;
pub mod math;
mod motion;
mod random;
mod rect;
mod timer;

pub use color::Color;
pub use motion::{Ease, Follow, Lerp, Tween};
pub(crate) use random::finalize_hash;
pub use random::{Random, Rng};
pub use rect::Rect;
pub use timer::Timer;
