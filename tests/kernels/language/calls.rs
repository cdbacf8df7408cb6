//! Helpers, methods, operators of the user's, and references.

use std::mem;
use std::ops::{Add, AddAssign, Mul, Neg};

use stoa::math::simd::{self, sin as sine};
use stoa::prelude::*;

use super::{Input, Output, compare};

mod reflect {
    use stoa::prelude::*;

    /// It has the name of its module.
    #[kernel]
    pub fn reflect(position: &mut f32, velocity: &mut f32, limit: &f32) -> bool {
        if position.abs() <= *limit {
            return false;
        }
        (*position, *velocity) = (super::first_multiple(*limit, 3), -*velocity);
        true
    }
}

#[kernel]
fn first_multiple(step: f32, of: u32) -> f32 {
    for count in 1..20 {
        if count % of == 0 {
            return step * count as f32;
        }
    }
    0.0
}

#[test]
fn helpers_are_found_by_any_path_and_take_references() {
    use reflect::{reflect, reflect as bounce};

    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let mut at = Vec2::new(input.x, input.y);
        for turn in 1..4 {
            let hit = reflect(&mut at.x, &mut out.x, &1.0) ^ bounce(&mut at.y, &mut 0.0, &input.x);
            out.trace(u32::from(hit) + self::first_multiple(1.0, turn) as u32);
        }
        mem::swap(&mut at.x, &mut at.y);
        out.y = sine(at.x) + simd::length(at);
        out.i = std::cmp::max(input.i, 2);
    }
    compare(kernel);
    assert_eq!(first_multiple(0.5, 4), 2.0);
}

#[kernel]
#[derive(Clone, Copy)]
struct Complex {
    re: f32,
    im: f32,
}

#[kernel]
impl Complex {
    const I: Self = Self { re: 0.0, im: 1.0 };

    fn new(re: f32, im: f32) -> Self {
        Self { re, im }
    }

    fn length(&self) -> f32 {
        Vec2::new(self.re, self.im).length()
    }

    fn turn(&mut self) {
        *self = *self * Self::I;
    }

    fn turned(mut self) -> Self {
        self.turn();
        Self::turn(&mut self);
        self
    }
}

#[kernel]
impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Self::new(self.re + other.re, self.im + other.im)
    }
}

#[kernel]
impl AddAssign<f32> for Complex {
    fn add_assign(&mut self, real: f32) {
        self.re += real;
    }
}

#[kernel]
impl Mul for Complex {
    type Output = Self;

    fn mul(self, Self { re, im }: Self) -> Self {
        Self::new(self.re * re - self.im * im, self.re * im + self.im * re)
    }
}

#[kernel]
impl Mul<Complex> for f32 {
    type Output = Complex;

    fn mul(self, other: Complex) -> Complex {
        Complex::new(self, 0.0) * other
    }
}

#[kernel]
impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        self.turned()
    }
}

#[kernel]
impl PartialEq for Complex {
    fn eq(&self, other: &Self) -> bool {
        (self.length() - other.length()).abs() < 1.0
    }
}

#[kernel]
impl From<Vec2> for Complex {
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

trait Squared {
    fn squared(self) -> Self;
}

#[kernel]
impl Squared for f32 {
    fn squared(self) -> Self {
        self * self
    }
}

#[test]
fn methods_and_operators_may_be_the_users() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let c: Complex = Vec2::new(input.x, input.y).into();
        let mut z = c.turned();
        z.turn();
        z = -(z * z) + 0.5 * c;
        z += input.x.squared();
        (out.x, out.y) = (z.re, z.length());
        out.u = u32::from(z != c);
    }
    compare(kernel);
}

#[test]
fn references_alias_their_targets() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let (a, b) = (Complex::new(input.x, 1.0), Complex::new(input.y, 2.0));
        let (mut near, mut far) = (&a, &b);
        if near.length() > far.length() {
            (near, far) = (far, near);
        }
        let whole = &mut *out;
        let part: &mut f32 = &mut whole.x;
        *part = near.im - far.re;
        whole.y = *if input.i > 0 { &input.x } else { &input.y };
    }
    compare(kernel);
}

#[test]
fn choosing_between_shared_references_to_mutable_ones_writes_nothing() {
    #[kernel]
    fn height_of_rightmost(a: &mut Vec2, b: &mut Vec2) -> f32 {
        let rightmost = if a.x > b.x { &a } else { &b };
        rightmost.y
    }

    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let (mut a, mut b) = (Vec2::new(input.x, 1.0), Vec2::new(input.y, 2.0));
        out.x = height_of_rightmost(&mut a, &mut b);
        out.y = a.y;
    }
    compare(kernel);
}

#[test]
fn what_was_borrowed_through_a_reference_stays_when_that_is_assigned() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let pairs = [(input.x, [input.u, 1]), (input.y, [2, 3])];
        let mut pair = &pairs[0];
        let (first, _) = pair;
        for step in pair.1.iter() {
            pair = &pairs[1];
            out.trace(*step);
        }
        (out.x, out.y) = (*first, pair.0);
    }
    compare(kernel);
}
