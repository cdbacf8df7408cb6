//! Moves a value toward another: in a set time, or by following it. The bits are the same on every platform.

use std::time::Duration;

use glam::{Vec2, Vec3, Vec4};

use super::{Color, Timer};
use crate::world::Field;

/// A value that a [`Tween`] or a [`Follow`] can move.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Lerp;
/// # use std::time::Duration;
/// #[derive(Clone, Copy)]
/// struct Volume(f32);
///
/// impl Lerp for Volume {
///     fn lerp(self, other: Self, fraction: f32) -> Self {
///         Self(self.0 + (other.0 - self.0) * fraction)
///     }
///
///     fn distance(self, other: Self) -> f32 {
///         (other.0 - self.0).abs()
///     }
/// }
///
/// let mut fade = Tween::new(Volume(1.0), Volume(0.0), Duration::from_secs(4));
/// assert_eq!(fade.tick(Duration::from_secs(1)).0, 0.75);
/// ```
pub trait Lerp: Copy {
    /// The value that is `fraction` of the way to `other`. The fraction may be below 0 or above 1.
    fn lerp(self, other: Self, fraction: f32) -> Self;

    /// How far it is to `other`.
    fn distance(self, other: Self) -> f32;
}

macro_rules! lerp {
    ($($value:ty: $length:expr),*) => {$(
        impl Lerp for $value {
            #[inline]
            fn lerp(self, other: Self, fraction: f32) -> Self {
                self + (other - self) * fraction
            }

            #[inline]
            fn distance(self, other: Self) -> f32 {
                $length(other - self)
            }
        }
    )*};
}
lerp!(f32: f32::abs, Vec2: Vec2::length, Vec3: Vec3::length, Vec4: super::math::length4);

/// As in CSS, it goes by the sRGB values, and each end's colour counts as much as its alpha. So a fade to
/// [`Color::TRANSPARENT`] does not darken. A distance is the greatest difference of a channel, from 0 to 255.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// let mut fade = Tween::new(Color::rgb(255, 160, 0), Color::TRANSPARENT, Duration::from_secs(2));
/// assert_eq!(fade.tick(Duration::from_secs(1)), Color::rgba(255, 160, 0, 128));
/// ```
impl Lerp for Color {
    #[inline]
    fn lerp(self, other: Self, fraction: f32) -> Self {
        let between = |from: u8, to: u8, fraction| Lerp::lerp(f32::from(from), f32::from(to), fraction);
        let alpha = between(self.alpha, other.alpha, fraction);
        let weight = if alpha > 0.0 { fraction * f32::from(other.alpha) / alpha } else { fraction };
        let channel = |from, to| (between(from, to, weight) + 0.5) as u8;
        let (red, green) = (channel(self.red, other.red), channel(self.green, other.green));
        Self { red, green, blue: channel(self.blue, other.blue), alpha: (alpha + 0.5) as u8 }
    }

    #[inline]
    fn distance(self, other: Self) -> f32 {
        let (from, to): ([u8; 4], [u8; 4]) = (bytemuck::cast(self), bytemuck::cast(other));
        from.into_iter().zip(to).map(|(from, to)| from.abs_diff(to)).fold(0, u8::max).into()
    }
}

/// How a [`Tween`]'s speed varies.
///
/// ```
/// # use stoa::prelude::*;
/// assert_eq!([Ease::In, Ease::Linear, Ease::Out].map(|ease| ease.at(0.5)), [0.125, 0.5, 0.875]);
/// ```
#[derive(stoa_derive::Field, stoa_derive::Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Ease {
    /// It is steady.
    #[default]
    Linear,
    /// It starts slowly, along a cubic.
    In,
    /// It ends slowly, along a cubic.
    Out,
    /// It starts and ends slowly.
    InOut,
    /// It goes a tenth too far and comes back.
    Back,
    /// It swings about the end like a spring.
    Elastic,
}

impl Ease {
    /// How much of the way is covered once `fraction` of the time has passed. From 0 down that is
    /// exactly 0, and from 1 up exactly 1.
    pub fn at(self, fraction: f32) -> f32 {
        const OVERSHOOT: f32 = 1.70158;
        let (done, left) = (fraction, 1.0 - fraction);
        match self {
            _ if fraction >= 1.0 => 1.0,
            _ if fraction <= 0.0 || fraction.is_nan() => 0.0,
            Self::Linear => done,
            Self::In => done * done * done,
            Self::Out => 1.0 - left * left * left,
            Self::InOut => done * done * (3.0 - 2.0 * done),
            Self::Back => 1.0 - left * left * ((OVERSHOOT + 1.0) * left - OVERSHOOT),
            Self::Elastic => 1.0 - libm::exp2f(-10.0 * done) * libm::cosf(done * std::f32::consts::TAU / 0.3),
        }
    }
}

/// Takes a value from one end to the other in a set time. It is plain data, for a component or a resource.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// let mut radius = Tween::new(10.0, 90.0, Duration::from_secs(2)).ease(Ease::In);
/// assert_eq!(radius.tick(Duration::from_secs(1)), 20.0);
/// assert_eq!(radius.tick(Duration::from_secs(5)), 90.0);
/// assert!(radius.is_finished());
/// ```
#[derive(stoa_derive::Checksum, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(read_only)]
pub struct Tween<T> {
    from: T,
    to: T,
    ease: Ease,
    timer: Timer,
}

/// Not derived, because a tween of any other type must keep its `Checksum`.
impl<T: Field> Field for Tween<T> {
    #[inline(always)]
    fn difference(self, other: Self) -> u32 {
        let ends = self.from.difference(other.from) | self.to.difference(other.to);
        ends | self.ease.difference(other.ease) | self.timer.difference(other.timer)
    }
}

impl<T: Lerp> Tween<T> {
    /// A tween at a steady speed.
    pub const fn new(from: T, to: T, duration: Duration) -> Self {
        Self { from, to, ease: Ease::Linear, timer: Timer::once(duration) }
    }

    /// Sets how its speed varies.
    #[must_use]
    pub const fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Lets `delta` pass, and returns the new value.
    pub fn tick(&mut self, delta: Duration) -> T {
        self.timer.tick(delta);
        self.value()
    }

    /// The current value. Once the time is up, it is exactly the end.
    pub fn value(&self) -> T {
        let fraction = self.timer.fraction();
        if fraction < 1.0 { self.from.lerp(self.to, self.ease.at(fraction)) } else { self.to }
    }

    /// Whether the time is up.
    pub fn is_finished(&self) -> bool {
        self.timer.is_finished()
    }
}

/// Eases a value toward a target that may move, along the same path at any frame rate.
///
/// It never overshoots, and once it is within the snap distance it is exactly on the target.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Follow;
/// # #[derive(Component)] struct Drawn(Vec2);
/// # #[derive(Component)] struct Target(Vec2);
/// const GLIDE: Follow = Follow::new(12.0).snap_within(0.1);
///
/// fn glide(mut players: Query<(&mut Drawn, &Target)>, time: Res<Time>) {
///     players.for_each(|(mut drawn, target)| drawn.0 = GLIDE.step(drawn.0, target.0, time.delta_secs()));
/// }
/// # App::new().add_systems(Update, glide).tick();
/// assert_eq!(GLIDE.step(0.0, 100.0, 1.0), 100.0);
/// ```
#[derive(stoa_derive::Field, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(read_only)]
pub struct Follow {
    rate: f32,
    snap_distance: f32,
}

impl Follow {
    /// Closes the gap at a speed of `rate` times its size, so that 63% of it is gone in `1 / rate` seconds.
    pub const fn new(rate: f32) -> Self {
        Self { rate, snap_distance: 0.0 }
    }

    /// Sets the distance from which it jumps onto the target.
    ///
    /// With one above 0 it always arrives: a step that rounding would swallow is lengthened until it shows.
    #[must_use]
    pub const fn snap_within(self, distance: f32) -> Self {
        Self { snap_distance: distance, ..self }
    }

    /// Where `current` is after so many seconds. Unless both they and the rate are above 0, it stays put.
    #[inline]
    #[must_use]
    pub fn step<T: Lerp>(self, current: T, target: T, delta_secs: f32) -> T {
        if self.rate > 0.0 && delta_secs > 0.0 {
            let mut fraction = -libm::expm1f(-self.rate * delta_secs);
            let mut next = current.lerp(target, fraction);
            if self.snap_distance > 0.0 {
                let gap = current.distance(target);
                let least_progress = 0.5 * fraction * gap;
                while gap > self.snap_distance && gap - next.distance(target) <= least_progress && fraction < 1.0 {
                    fraction = (2.0 * fraction).clamp(f32::MIN_POSITIVE, 1.0);
                    next = current.lerp(target, fraction);
                }
            }
            if fraction == 1.0 || next.distance(target) <= self.snap_distance { target } else { next }
        } else {
            current
        }
    }
}
