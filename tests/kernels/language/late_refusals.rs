//! What the compiler cannot see is refused when the kernel is translated. Each has a twin that runs.

use std::ops::{Deref, Index, Shl, Sub};

use stoa::prelude::*;

use super::{Gain, Input, Output, failure};

/// Makes a test of two kernels, which have the parameters in brackets. The error must point into this file.
macro_rules! twins {
    ($($name:ident: [$($params:tt)*] $refused:block $accepted:block => $phrase:literal;)*) => {$(
        #[test]
        fn $name() {
            #[kernel]
            fn refused($($params)*) $refused

            #[kernel]
            fn accepted($($params)*) $accepted

            assert_eq!(failure(accepted, 1, 1), None);
            let message = failure(refused, 1, 1).expect("it should be refused");
            assert!(message.contains("late_refusals.rs:") && message.contains("kernel `refused` cannot"), "{message}");
            assert!(message.contains($phrase), "{message}");
        }
    )*};
}

#[kernel]
fn is_even(number: u32) -> bool {
    number == 0 || is_odd(number - 1)
}

#[kernel]
fn is_odd(number: u32) -> bool {
    number != 0 && is_even(number - 1)
}

#[kernel]
#[derive(Clone, Copy)]
struct Metres(Vec2);

impl Sub for Metres {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

#[kernel]
impl Metres {
    /// The operator of this name does not call it.
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl From<f32> for Metres {
    fn from(side: f32) -> Self {
        Self(Vec2::splat(side))
    }
}

impl Deref for Metres {
    type Target = Vec2;

    fn deref(&self) -> &Vec2 {
        &self.0
    }
}

#[kernel]
fn across(vector: &Vec2) -> f32 {
    vector.x
}

#[kernel]
#[derive(Clone, Copy)]
enum Team {
    Red,
    Blue,
}

impl PartialEq for Team {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Index<Team> for [f32; 2] {
    type Output = f32;

    fn index(&self, team: Team) -> &f32 {
        &self[1 - team as usize]
    }
}

impl Shl<Team> for u32 {
    type Output = Self;

    fn shl(self, team: Team) -> Self {
        self << (8 * team as Self)
    }
}

#[derive(Component, Clone, Copy)]
struct Mixed(f32, f64);

impl Mixed {
    const BOTH: Self = Self(1.0, 2.0);
}

type Amplifier<'a> = Res<'a, Gain>;

#[kernel]
fn amplified(gain: Res<Gain>) -> f32 {
    gain.0
}

twins! {
    recursion: [input: &Input, out: &mut Output]
        { out.u = is_even(input.u).into() } { out.u = input.u.is_multiple_of(2).into() }
        => "call `is_even` from within itself";
    a_choice_of_mutable_references: [input: &Input, out: &mut Output]
        { *if input.i > 0 { &mut out.x } else { &mut out.y } = 1.0 }
        { if input.i > 0 { out.x = 1.0 } else { out.y = 1.0 } }
        => "choose between `&mut` references";
    an_operator_without_the_attribute: [out: &mut Output]
        { out.x = (Metres(Vec2::X) - Metres(Vec2::Y)).0.x } { out.x = Metres::sub(Metres(Vec2::X), Metres(Vec2::Y)).0.x }
        => "the operator `sub`";
    an_operator_of_a_number_and_an_enum: [out: &mut Output]
        { out.u = 1_u32 << Team::Blue } { out.u = 1_u32 << Team::Blue as u32 }
        => "the operator `shl`";
    an_index_of_the_users_own: [out: &mut Output]
        { out.x = [out.x, out.y][Team::Red] } { out.x = [out.x, out.y][Team::Red as usize] }
        => "cast it to `usize`";
    an_equality_of_the_users_own: [out: &mut Output]
        { out.u = (Team::Red == Team::Blue).into() } { out.u = matches!(Team::Red, Team::Blue).into() }
        => "the operator `eq`";
    a_field_behind_deref: [out: &mut Output]
        { out.x = Metres(Vec2::X).x } { out.x = Metres(Vec2::X).0.x }
        => "by `Deref`";
    an_argument_behind_deref: [out: &mut Output]
        { let way = Metres(Vec2::X); out.x = across(&way) } { out.x = across(&Metres(Vec2::X).0) }
        => "by `Deref`";
    a_loop_with_no_exit: [out: &mut Output]
        { loop { if out.u > 3 { continue } out.u += 1 } } { loop { out.u += 1; if out.u > 3 { break } } }
        => "no way out";
    an_alias_of_a_resource: [out: &mut Output, _alias: Amplifier, _gain: Res<Gain>]
        { out.x = _alias.0 } { out.x = _gain.0 }
        => "write the parameter's type out";
    a_resource_that_is_passed_on: [out: &mut Output, gain: Res<Gain>]
        { out.x = amplified(gain) } { out.x = gain.0 }
        => "let the helper take a reference";
    a_method_of_other_types: [input: &Input, out: &mut Output]
        { out.u = u64::from(input.u).pow(2) as u32 } { out.u = input.u.pow(2) }
        => "call `u64::pow";
    a_conversion_without_the_attribute: [out: &mut Output]
        { out.x = Metres::from(2.0).0.x } { out.x = Metres(Vec2::splat(2.0)).0.x }
        => "put `#[kernel]` on it";
    a_numbered_field_of_another_type: [out: &mut Output]
        { let mixed = Mixed::BOTH; out.x = mixed.1 as f32 }
        { let mixed = Mixed::BOTH; out.x = mixed.0 }
        => "use `f64`";
}
