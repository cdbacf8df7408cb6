//! Saves and restores the parts of a parameter's state that belong to the simulation.

use std::any::Any;

use crate::world::{QueueName, World};

/// A copy of one such part: a `Local`, or a reader's position among events.
pub type SavedValue = Box<dyn Any + Send>;

/// Is shown each value of one system that belongs to the simulation, and saves or restores it.
pub struct StateVisitor<'a>(VisitMode<'a>);

enum VisitMode<'a> {
    Save {
        values: &'a mut Vec<SavedValue>,
        next: usize,
    },
    Restore(std::slice::Iter<'a, SavedValue>),
    #[cfg(feature = "serde")]
    Inspect(&'a mut dyn FnMut(StatePart<'_>)),
}

/// One such part, for a checkpoint.
#[cfg(feature = "serde")]
pub enum StatePart<'a> {
    Local {
        value: &'a dyn Any,
        type_name: &'static str,
    },
    /// How many of the pending events a reader has seen. Its saved value is that number, as a `u64`.
    Cursor {
        seen: &'a dyn Fn(&World) -> usize,
        queue: QueueName<'a>,
    },
}

impl<'a> StateVisitor<'a> {
    /// Overwrites `values`, which must be empty or from the same system, and reuses their memory.
    pub(in crate::schedule) fn saving(values: &'a mut Vec<SavedValue>) -> Self {
        Self(VisitMode::Save { values, next: 0 })
    }

    /// A value that is not among `values` goes back to its default.
    pub(in crate::schedule) fn restoring(values: &'a [SavedValue]) -> Self {
        Self(VisitMode::Restore(values.iter()))
    }

    #[cfg(feature = "serde")]
    pub(in crate::schedule) fn inspecting(each: &'a mut dyn FnMut(StatePart<'_>)) -> Self {
        Self(VisitMode::Inspect(each))
    }

    /// Visits a reader's cursor, which `seen` turns into a count of pending events.
    #[cfg_attr(not(feature = "serde"), expect(unused_variables, reason = "only checkpoints count"))]
    pub(super) fn visit_cursor(&mut self, cursor: &mut u64, queue: QueueName<'_>, seen: fn(&World, u64) -> usize) {
        match &mut self.0 {
            #[cfg(feature = "serde")]
            VisitMode::Inspect(each) => each(StatePart::Cursor { seen: &|world| seen(world, *cursor), queue }),
            _ => self.visit(cursor),
        }
    }

    pub(super) fn visit<T: Default + Clone + Send + 'static>(&mut self, value: &mut T) {
        const SAME: &str = "a system shows the same values each time";
        match &mut self.0 {
            VisitMode::Save { values, next } => {
                match values.get_mut(*next) {
                    Some(saved) => saved.downcast_mut::<T>().expect(SAME).clone_from(value),
                    None => values.push(Box::new(value.clone())),
                }
                *next += 1;
            }
            VisitMode::Restore(values) => match values.next() {
                Some(saved) => value.clone_from(saved.downcast_ref().expect(SAME)),
                None => *value = T::default(),
            },
            #[cfg(feature = "serde")]
            VisitMode::Inspect(each) => each(StatePart::Local { value, type_name: std::any::type_name::<T>() }),
        }
    }
}
