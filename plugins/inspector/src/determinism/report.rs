//! What a check of determinism has found.

use std::fmt;

use stoa::prelude::*;
use stoa::{Difference, Reflected, SnapshotError, Value};

use crate::cause::Cause;
use crate::field::Field;
use crate::values::{brief, brief_or_nothing, first_difference};

/// Why [`check_determinism`](crate::check_determinism) failed.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// Two runs differ.
    #[error(transparent)]
    Nondeterminism(Box<Nondeterminism>),

    /// The app cannot boot, or cannot be snapshotted.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

impl From<Nondeterminism> for CheckError {
    fn from(found: Nondeterminism) -> Self {
        Self::Nondeterminism(Box::new(found))
    }
}

/// Reads as `Display` does, because this is what a test that fails prints.
impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A way of running the same ticks again that must change nothing. They are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trial {
    /// After a restore. It finds state that is outside snapshots, and the wall clock.
    Restored,
    /// With each parallel loop cut into parts that run [backward](stoa::LoopOrder::Backward). It finds what the rows of
    /// a loop share.
    Reordered,
    /// In a second app. It finds the order of a `HashMap`, addresses and seeds from the system.
    SecondApp,
}

/// The first place where two runs differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nondeterminism {
    /// The run that differs from the first.
    pub trial: Trial,
    /// The tick, counted from 1. For a difference in the set-up it is the number before the first.
    pub tick: u64,
    /// The full name of the system, unless the cause is none or one of several.
    pub system: Option<&'static str>,
    /// The entity, if the difference is in one.
    pub entity: Option<Entity>,
    /// The component or resource with the path of the part, such as `Body.velocity.x`. An opaque part has no path.
    pub field: Option<String>,
    cause: Cause,
    description: String,
}

impl Nondeterminism {
    pub(super) fn new(trial: Trial, tick: u64, cause: Cause, finding: Option<Finding>) -> Self {
        let entity = finding.as_ref().and_then(Finding::entity);
        let (field, description) = match finding {
            Some(Finding { field, description, .. }) => (field, description),
            None => (None, "the checksum differs, though no later run could show where".to_owned()),
        };
        Self { trial, tick, system: cause.system(), entity, field, cause, description }
    }
}

impl fmt::Display for Nondeterminism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (how, suspects) = match self.trial {
            Trial::Restored => ("after a restore", "the wall clock, a static, or a value that a closure captures"),
            Trial::Reordered => ("with its parallel loops in another order", "an atomic or a lock that rows share"),
            Trial::SecondApp => {
                ("in a second app", "the order of a `HashMap` or a `HashSet`, or an unseeded generator")
            }
        };
        let Self { tick, cause, description, .. } = self;
        match cause {
            Cause::Startup => write!(f, "The set-up went another way {how}: {description}.")?,
            _ => write!(f, "Tick {tick} went another way {how}, first in {cause}: {description}.")?,
        }
        write!(f, " Look for {suspects}.")
    }
}

impl std::error::Error for Nondeterminism {}

/// What differs between two worlds.
pub struct Finding {
    difference: Difference,
    field: Option<String>,
    description: String,
}

impl Finding {
    /// Each side has the component or resource that `difference` names, if its world has it.
    pub fn new(difference: Difference, one: Option<(Field, Value)>, other: Option<(Field, Value)>) -> Self {
        let (field, description) = match (one, other) {
            (Some((whole, one)), Some((_, other))) => match first_difference(&one, &other) {
                Some(path) => {
                    let field = whole.part(&path);
                    let [one, other] = [one, other]
                        .map(|value| Reflected::of(&value).get(&path).map_or_else(|_| brief_or_nothing(None), brief));
                    (Some(field.name()), format!("{field} is {one} in one run and {other} in the other"))
                }
                None => (Some(whole.name()), format!("{whole} differs in a part that is not `Reflect`")),
            },
            (Some((whole, _)), None) | (None, Some((whole, _))) => {
                (Some(whole.name()), format!("{whole} is there in only one run"))
            }
            (None, None) => (None, difference.to_string()),
        };
        Self { difference, field, description }
    }

    pub fn entity(&self) -> Option<Entity> {
        match self.difference {
            Difference::Entity(entity)
            | Difference::Component(entity, _)
            | Difference::Order(entity)
            | Difference::Edge(entity, ..) => Some(entity),
            _ => None,
        }
    }
}
