//! What a program could write before reflection, conditions and pipes, in the places where those now add names.

#![deny(warnings)]
#![allow(dead_code)]

use stoa::prelude::*;

/// Its variants have the names of the trait's associated types.
#[derive(Component, Clone)]
enum Turret {
    Idle,
    Tracking { target: Entity },
    Layout(u8),
}

#[derive(Component, Default)]
#[component(transient)]
enum Aim {
    #[default]
    Tracking,
}

#[derive(Component)]
enum Never {}

#[derive(Resource)]
#[resource(transient)]
enum Old {
    #[deprecated]
    Gone(std::convert::Infallible),
    Here {
        #[deprecated]
        r#type: u8,
    },
}

#[derive(Component)]
struct Borrowed<'a, T: ?Sized, I: Iterator>(&'a str, Box<T>, Option<I::Item>, for<'b> fn(&'b Self) -> &'b u8);

#[derive(Component, Clone, Copy)]
#[repr(C, packed(2))]
struct Packed(u8, u64);

trait Fluent: Sized {
    fn pipe<R>(self, next: impl FnOnce(Self) -> R) -> R {
        next(self)
    }

    fn and(self, _: u8) -> Self {
        self
    }

    fn or(self, _: u8) -> Self {
        self
    }

    fn in_set(self, _: u8) -> Self {
        self
    }
}

impl<T> Fluent for T {}

fn generic<T>(value: T) -> T {
    value.and(1).or(2).in_set(3).pipe(|value| value)
}

enum Switch {
    On,
    Off,
}
use Switch::*;

fn main() {
    let not = generic(3_u8).and(1).or(2).in_set(3).pipe(|number| number + 1);
    assert!(matches!(String::new().and(not).or(2).in_set(3).pipe(|_| On), On | Off));
    World::new().spawn((Turret::Idle, Aim::Tracking));
}
