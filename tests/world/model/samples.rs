//! A component of every sort, and the means to pick one at run time.
//!
//! Each is made from one number and gives it back, so the oracle needs to know nothing but numbers.

use std::any::type_name;
use std::sync::Arc;

use stoa::Hook;
use stoa::prelude::*;

/// Every [`Counted`] and [`Fleeting`] holds a share, so the share count is the number that have not been dropped.
pub type Token = Arc<()>;

/// So few that entities often share one.
pub const KEYS: u64 = 3;

pub const REQUIRED_PLAIN: u64 = 7;

#[derive(Component, Clone)]
pub struct Plain(pub u64);

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Split {
    low: u8,
    pub high: u64,
}

#[derive(Component, Clone, Default)]
pub struct Tag;

#[derive(Component, Clone)]
pub struct Counted(u64, Token);

#[derive(Component, Clone)]
#[component(track)]
pub struct Watched(pub u64);

#[derive(Component, stoa::Reflect, Clone, Copy)]
#[component(soa, track)]
pub struct WatchedSplit {
    pub low: u8,
    pub high: u64,
}

#[derive(Component, Clone)]
#[component(sparse, track)]
pub struct Fleeting(u64, Token);

#[derive(Component, Clone, Copy)]
#[component(sparse, soa)]
pub struct FleetingSplit {
    low: u8,
    high: u64,
}

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(key)]
pub struct Id(pub u64);

#[derive(Component, Clone, Copy)]
#[component(relation)]
pub struct Owner(Entity);

#[derive(Component, Clone)]
#[require(Tag, Plain = Plain(REQUIRED_PLAIN))]
pub struct Demanding;

/// Gives its entity a [`Watched`] when it comes, and spawns a [`Plain`] when it goes.
#[derive(Component, Clone)]
#[component(on_add = watch, on_remove = leave_remains)]
pub struct Hooked(u64);

fn watch(mut hook: Hook) {
    let entity = hook.entity();
    let value = hook.world().get::<Hooked>(entity).unwrap().0;
    hook.commands().insert(entity, Watched(value));
}

fn leave_remains(mut hook: Hook) {
    let value = hook.world().get::<Hooked>(hook.entity()).unwrap().0;
    hook.commands().spawn(Plain(value));
}

pub fn entity_of(bits: u64) -> Entity {
    Entity::from_bits(bits).unwrap()
}

/// A bundle that can be made from a number.
pub trait Make: Bundle + Clone {
    fn make(value: u64, token: &Token) -> Self;
}

pub trait Sample: Component + Make {
    const KIND: Kind;

    fn value(&self) -> u64;
}

macro_rules! samples {
    ($($name:ident: |$value:pat_param, $token:pat_param| $make:expr, |$this:pat_param| $read:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($name),* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$name => type_name::<$name>()),* }
            }
        }

        $(
            impl Make for $name {
                fn make($value: u64, $token: &Token) -> Self { $make }
            }

            impl Sample for $name {
                const KIND: Kind = Kind::$name;

                fn value(&self) -> u64 {
                    let $this = self;
                    $read
                }
            }
        )*

        /// Evaluates `$body` with `$type` naming the component of a [`Kind`].
        macro_rules! with_kind {
            ($kind:expr, |$type:ident| $body:expr) => {
                match $kind { $(Kind::$name => { type $type = $name; $body })* }
            };
        }
    };
}

samples! {
    Plain: |value, _| Plain(value), |this| this.0;
    Split: |value, _| Split { low: value as u8, high: value >> 8 }, |this| this.high << 8 | u64::from(this.low);
    Tag: |_, _| Tag, |_| 0;
    Counted: |value, token| Counted(value, token.clone()), |this| this.0;
    Watched: |value, _| Watched(value), |this| this.0;
    WatchedSplit: |value, _| WatchedSplit { low: value as u8, high: value >> 8 }, |this| this.high << 8 | u64::from(this.low);
    Id: |value, _| Id(value % KEYS), |this| this.0;
    ChildOf: |value, _| ChildOf(entity_of(value)), |this| this.0.to_bits();
    Owner: |value, _| Owner(entity_of(value)), |this| this.0.to_bits();
    Disabled: |_, _| Disabled, |_| 0;
    Cosmetic: |_, _| Cosmetic, |_| 0;
    Demanding: |_, _| Demanding, |_| 0;
    Hooked: |value, _| Hooked(value), |this| this.0;
    Fleeting: |value, token| Fleeting(value, token.clone()), |this| this.0;
    FleetingSplit: |value, _| FleetingSplit { low: value as u8, high: value >> 8 }, |this| this.high << 8 | u64::from(this.low);
}

impl Kind {
    pub fn is_relation(self) -> bool {
        matches!(self, Self::ChildOf | Self::Owner)
    }

    pub fn is_sparse(self) -> bool {
        matches!(self, Self::Fleeting | Self::FleetingSplit)
    }

    /// What a component that was made from `value` gives back.
    pub fn keeps(self, value: u64) -> u64 {
        match self {
            Self::Tag | Self::Disabled | Self::Cosmetic | Self::Demanding => 0,
            Self::Id => value % KEYS,
            _ => value,
        }
    }
}

impl<A: Make, B: Make> Make for (A, B) {
    fn make(value: u64, token: &Token) -> Self {
        (A::make(value, token), B::make(value, token))
    }
}

pub type Light = (Plain, (Split, Tag));
pub type Heavy = ((Plain, Counted), (Watched, WatchedSplit));
pub type Spark = (Cosmetic, (Tag, Watched));
pub type Child = (ChildOf, Counted);
pub type Mixed = ((Fleeting, FleetingSplit), (Plain, Tag));

/// A bundle type.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    One(Kind),
    Light,
    Heavy,
    Spark,
    Child,
    Mixed,
}

impl Shape {
    pub fn kinds(&self) -> &[Kind] {
        match self {
            Self::One(kind) => std::slice::from_ref(kind),
            Self::Light => &[Kind::Plain, Kind::Split, Kind::Tag],
            Self::Heavy => &[Kind::Plain, Kind::Counted, Kind::Watched, Kind::WatchedSplit],
            Self::Spark => &[Kind::Cosmetic, Kind::Tag, Kind::Watched],
            Self::Child => &[Kind::ChildOf, Kind::Counted],
            Self::Mixed => &[Kind::Fleeting, Kind::FleetingSplit, Kind::Plain, Kind::Tag],
        }
    }

    pub fn relation(self) -> Option<Kind> {
        self.kinds().iter().copied().find(|kind| kind.is_relation())
    }
}

/// Evaluates `$body` with `$type` naming the bundle of a [`Shape`].
macro_rules! with_shape {
    ($shape:expr, |$type:ident| $body:expr) => {
        with_shape!(@each $shape, $type, $body, Light, Heavy, Spark, Child, Mixed)
    };
    (@each $shape:expr, $type:ident, $body:expr, $($name:ident),*) => {
        match $shape {
            Shape::One(kind) => with_kind!(kind, |$type| $body),
            $(Shape::$name => { type $type = $name; $body })*
        }
    };
}

#[derive(stoa::Edge, Clone)]
pub struct Weight(pub u64);
