//! Where a row system puts its commands, its events and what it reduces.

use crate::query::{Sink, SinkParts};
use crate::schedule::param::{EventWriter, SystemParam};
use crate::tasks::Forks;
use crate::world::{CommandQueue, Commands, Event};

/// A parameter that the system takes on behalf of its rows, and shares out among its blocks.
pub trait RowSink: SystemParam + 'static {
    const IS_USED: bool = true;

    type Parts: SinkParts;

    fn lend(parameter: &mut Self::Item<'_>) -> impl Sink<Parts = Self::Parts>;

    /// What stands for it in a loop that runs off the CPU.
    #[cfg(feature = "kernels")]
    fn argument<'a>(_: &'a mut Self::Item<'_>) -> Option<super::Argument<'a>> {
        None
    }
}

/// What one block gets of a sink.
pub type PartOf<'a, S> = <<S as RowSink>::Parts as SinkParts>::Part<'a>;

impl RowSink for () {
    const IS_USED: bool = false;

    type Parts = ();

    fn lend((): &mut Self::Item<'_>) -> impl Sink<Parts = ()> {}
}

impl RowSink for Commands<'static> {
    type Parts = Forks<CommandQueue>;

    fn lend(commands: &mut Self::Item<'_>) -> impl Sink<Parts = Self::Parts> {
        commands
    }
}

impl<E: Event> RowSink for EventWriter<'static, E> {
    type Parts = Forks<Vec<E>>;

    fn lend(events: &mut Self::Item<'_>) -> impl Sink<Parts = Self::Parts> {
        events
    }
}
