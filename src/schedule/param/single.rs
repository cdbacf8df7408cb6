//! A parameter that lends the components of one entity.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::{Registrar, SystemParam};
use crate::query::{Query, QueryData, QueryFilter, StateOf};
use crate::storage::fail_system;
use crate::world::WorldCell;

/// The item of the only entity that a query matches, such as the player or the playing field.
///
/// The system panics if there is none or several, unless it takes an `Option` of this.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Player;
/// # #[derive(Component)] struct Health(u32);
/// fn heal(mut health: Single<&mut Health, With<Player>>) {
///     health.0 += 1;
/// }
///
/// let mut app = App::new();
/// let player = app.world_mut().spawn((Player, Health(5)));
/// app.add_systems(FixedUpdate, heal).tick();
/// assert_eq!(app.world().get::<Health>(player).unwrap().0, 6);
/// ```
pub struct Single<'w, D: QueryData, F: QueryFilter = ()> {
    item: D::Item<'w>,
    filter: PhantomData<fn() -> F>,
}

impl<'w, D: QueryData<Item<'w>: fmt::Debug>, F: QueryFilter> fmt::Debug for Single<'w, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.item.fmt(f)
    }
}

impl<'w, D: QueryData, F: QueryFilter> Single<'w, D, F> {
    #[inline(always)]
    pub(in crate::schedule) fn new(item: D::Item<'w>) -> Self {
        Self { item, filter: PhantomData }
    }

    /// The item, to take apart.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Vigor(u32);
    /// fn heal(player: Single<(&mut Health, &Vigor)>) {
    ///     let (mut health, vigor) = player.into_inner();
    ///     health.0 += vigor.0;
    /// }
    /// # let mut app = App::new();
    /// # let player = app.world_mut().spawn((Health(1), Vigor(2)));
    /// # app.add_systems(FixedUpdate, heal).tick();
    /// # assert_eq!(app.world().get::<Health>(player).unwrap().0, 3);
    /// ```
    pub fn into_inner(self) -> D::Item<'w> {
        self.item
    }
}

impl<'w, D: QueryData, F: QueryFilter> Deref for Single<'w, D, F> {
    type Target = D::Item<'w>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.item
    }
}

impl<D: QueryData, F: QueryFilter> DerefMut for Single<'_, D, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.item
    }
}

// SAFETY: it declares and uses what its query does.
unsafe impl<D: QueryData, F: QueryFilter> SystemParam for Single<'_, D, F> {
    type Item<'w> = Single<'w, D, F>;
    type State = StateOf<D, F>;

    fn register(registrar: &mut Registrar<'_>) -> Self::State {
        registrar.declare_query::<Self, D, F>()
    }

    unsafe fn fetch<'w>(state: &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w> {
        // SAFETY: `register` made the same state and declared the same access as that of the query does.
        let item = unsafe { Query::<D, F>::fetch(state, cell) }.into_single();
        Single::new(
            item.unwrap_or_else(|error| fail_system(format!("{error}: take an `Option<Single>` if that can happen"))),
        )
    }
}

// SAFETY: it declares and uses what its query does.
unsafe impl<D: QueryData, F: QueryFilter> SystemParam for Option<Single<'_, D, F>> {
    type Item<'w> = Option<Single<'w, D, F>>;
    type State = StateOf<D, F>;

    fn register(registrar: &mut Registrar<'_>) -> Self::State {
        registrar.declare_query::<Self, D, F>()
    }

    unsafe fn fetch<'w>(state: &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w> {
        // SAFETY: `register` made the same state and declared the same access as that of the query does.
        unsafe { Query::<D, F>::fetch(state, cell) }.into_single().ok().map(Single::new)
    }
}
