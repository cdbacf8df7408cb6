//! Recording which rows have changed, for the components that ask for it.

use super::Component;
use crate::storage::{Tick, TickLane};

/// A component with `#[component(track)]`, which [`Added`](crate::Added) and
/// [`Changed`](crate::Changed) need.
///
/// ```
/// # use stoa::prelude::*;
/// fn count_changed<T: stoa::Tracked>(world: &mut World) -> usize {
///     world.query_filtered::<(), Changed<T>>().count()
/// }
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Score(u32);
///
/// let mut world = World::new();
/// world.spawn(Score(0));
/// assert_eq!(count_changed::<Score>(&mut world), 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "changes to `{Self}` are not tracked",
    note = "add `#[component(track)]` to `{Self}`"
)]
pub trait Tracked: Component<Tracking = TrackingOn> {}

/// Decides at compile time whether a `Mut` carries a [`ChangeMarker`].
pub trait Tracking {
    const ON: bool;

    type ChangeMarker<'a>: Send + Sync;

    fn marker<'a>(make: impl FnOnce() -> ChangeMarker<'a>) -> Self::ChangeMarker<'a>;

    fn mark(marker: &mut Self::ChangeMarker<'_>);
}

#[doc(hidden)]
pub struct TrackingOff;

impl Tracking for TrackingOff {
    const ON: bool = false;

    type ChangeMarker<'a> = ();

    #[inline(always)]
    fn marker<'a>(_: impl FnOnce() -> ChangeMarker<'a>) {}

    #[inline(always)]
    fn mark((): &mut ()) {}
}

#[doc(hidden)]
pub struct TrackingOn;

impl Tracking for TrackingOn {
    const ON: bool = true;

    type ChangeMarker<'a> = ChangeMarker<'a>;

    #[inline(always)]
    fn marker<'a>(make: impl FnOnce() -> ChangeMarker<'a>) -> ChangeMarker<'a> {
        make()
    }

    #[inline(always)]
    fn mark(marker: &mut ChangeMarker<'_>) {
        *marker.tick = marker.now;
        match &mut marker.summaries {
            // SAFETY: a marker comes from a `ColumnWriter`, whose tick is the latest of any that has written the
            // column.
            SummaryUpdate::AtOnce(ticks, row) => unsafe { ticks.announce(*row, marker.now) },
            SummaryUpdate::AfterLoop(wanted) => **wanted = true,
        }
    }
}

/// Marks one row as changed.
pub struct ChangeMarker<'a> {
    pub tick: &'a mut Tick,
    pub now: Tick,
    pub summaries: SummaryUpdate<'a>,
}

/// When the summaries above a row's tick learn of a change.
pub enum SummaryUpdate<'a> {
    AtOnce(&'a TickLane, usize),
    /// The loop is told, and updates them at its end. An atomic store in a loop would keep it off SIMD.
    AfterLoop(&'a mut bool),
}
