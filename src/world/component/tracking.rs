use super::Component;
use crate::storage::{Tick, TickLane};

/// A component with `#[component(track)]`, which [`Added`](crate::Added) and
/// [`Changed`](crate::Changed) need.
#[diagnostic::on_unimplemented(
    message = "changes to `{Self}` are not tracked",
    note = "add `#[component(track)]` to `{Self}`"
)]
pub trait Tracked: Component<Tracking = TrackingOn> {}

/// Decides at compile time whether a `Mut` carries a [`Marker`].
pub trait Tracking {
    const ON: bool;

    type Marker<'a>: Send + Sync;

    fn marker<'a>(make: impl FnOnce() -> Marker<'a>) -> Self::Marker<'a>;

    fn mark(marker: &mut Self::Marker<'_>);
}

#[doc(hidden)]
pub struct TrackingOff;

impl Tracking for TrackingOff {
    const ON: bool = false;

    type Marker<'a> = ();

    #[inline(always)]
    fn marker<'a>(_: impl FnOnce() -> Marker<'a>) {}

    #[inline(always)]
    fn mark((): &mut ()) {}
}

#[doc(hidden)]
pub struct TrackingOn;

impl Tracking for TrackingOn {
    const ON: bool = true;

    type Marker<'a> = Marker<'a>;

    #[inline(always)]
    fn marker<'a>(make: impl FnOnce() -> Marker<'a>) -> Marker<'a> {
        make()
    }

    #[inline(always)]
    fn mark(marker: &mut Marker<'_>) {
        *marker.tick = marker.now;
        match &mut marker.announcement {
            // SAFETY: a marker comes from a `Writer`, whose tick is the latest of any that has written the column.
            Announcement::AtOnce(ticks, row) => unsafe { ticks.announce(*row, marker.now) },
            Announcement::AfterLoop(wanted) => **wanted = true,
        }
    }
}

/// Marks one row as changed.
pub struct Marker<'a> {
    pub tick: &'a mut Tick,
    pub now: Tick,
    pub announcement: Announcement<'a>,
}

pub enum Announcement<'a> {
    AtOnce(&'a TickLane, usize),
    /// An atomic store in a loop would keep it off SIMD.
    AfterLoop(&'a mut bool),
}
