//! Visiting a share of the entities on each step.

use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::Entity;

/// One of `period` turns in which to visit a share of the entities. [`Time::stagger`](crate::Time::stagger) makes it.
///
/// An entity's turn follows from its id, so it comes exactly once in `period` steps however rows
/// move, and each step gets about as many entities.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Hunger(f32);
/// fn grow_hungry(mut herd: Query<&mut Hunger>, time: Res<Time>) {
///     let turn = time.stagger(6);
///     for mut hunger in herd.iter_staggered(turn) {
///         hunger.0 += turn.delta_secs();
///     }
/// }
///
/// let mut app = App::new();
/// let cow = app.add_systems(FixedUpdate, grow_hungry).world_mut().spawn(Hunger(0.0));
/// (0..60).for_each(|_| app.tick());
/// assert!((app.world().get::<Hunger>(cow).unwrap().0 - 1.0).abs() < 1e-5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stagger {
    period: u32,
    turn: u32,
    delta_secs: f32,
}

impl Stagger {
    #[track_caller]
    pub(crate) fn new(period: u32, step: u64, step_secs: f32) -> Self {
        assert!(period > 0, "a stagger's period must be at least 1");
        Self { period, turn: (step % u64::from(period)) as u32, delta_secs: step_secs * period as f32 }
    }

    /// The time between two turns of one entity: `period` times the delta.
    pub fn delta_secs(self) -> f32 {
        self.delta_secs
    }

    /// Whether this is the entity's turn.
    #[inline]
    pub fn includes(self, entity: Entity) -> bool {
        // Multiples of the golden ratio spread evenly even if only every nth slot is in the query.
        let fraction = entity.slot().wrapping_mul(0x9E37_79B9);
        (u64::from(fraction) * u64::from(self.period)) >> 32 == u64::from(self.turn)
    }
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Iterates over the entities whose turn it is. The others' components are not touched.
    pub fn iter_staggered(&mut self, turn: Stagger) -> impl Iterator<Item = D::Item<'_>> {
        let now = self.cell.now();
        // SAFETY: the query stays borrowed exclusively, and yields a row only once its span has come out.
        unsafe { self.spans::<D>() }.flat_map(move |span| {
            // SAFETY: the query has the right to write what `D` writes, at its own time.
            let fetch = unsafe { span.fetch(now) };
            let entities = span.table.entities()[span.start..][..span.len].iter().enumerate();
            entities.filter(move |(_, entity)| turn.includes(**entity)).map(move |(index, _)| {
                // SAFETY: the fetch covers the span, each row comes once, and the query stays borrowed exclusively.
                unsafe { D::item(&fetch, index) }
            })
        })
    }
}
