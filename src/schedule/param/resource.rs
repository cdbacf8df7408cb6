//! Parameters that lend a resource.

use std::any::type_name;
use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Access, Registrar, SystemParam};
use crate::storage::{Tick, fail_system};
use crate::world::{Resource, ResourceId, WorldCell, absent_resource, set_if_neq};

/// Read access to a resource. The system panics if it is absent, unless it takes an `Option` of this.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Speed(f32);
/// #[derive(Resource)]
/// struct Wind(f32);
///
/// fn blow(wind: Res<Wind>, mut speeds: Query<&mut Speed>) {
///     speeds.for_each(|mut speed| speed.0 += wind.0);
/// }
///
/// let mut app = App::new();
/// let leaf = app.world_mut().spawn(Speed(1.0));
/// app.insert_resource(Wind(2.0)).add_systems(FixedUpdate, blow).tick();
/// assert_eq!(app.world().get::<Speed>(leaf).unwrap().0, 3.0);
/// ```
pub struct Res<'w, R: Resource> {
    pub(super) value: &'w R,
    added: bool,
    changed: bool,
}

/// Write access to a resource. The system panics if it is absent, unless it takes an `Option` of this.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Resource, PartialEq)]
/// struct Alive(usize);
///
/// fn count(everyone: Query<()>, mut alive: ResMut<Alive>) {
///     alive.set_if_neq(Alive(everyone.count()));
/// }
///
/// fn announce(alive: Option<Res<Alive>>) {
///     if let Some(alive) = alive.filter(Res::is_changed) {
///         println!("{} are left", alive.0);
///     }
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Alive(1)).add_systems(FixedUpdate, (count, announce)).tick();
/// assert_eq!(app.world().resource::<Alive>().0, 0);
/// ```
pub struct ResMut<'w, R: Resource> {
    pub(super) value: &'w mut R,
    added: bool,
    changed: &'w mut Tick,
    since: Tick,
    now: Tick,
}

impl<R: Resource> Res<'_, R> {
    /// The same, with `value` standing in for the resource.
    #[inline(always)]
    pub(in crate::schedule) fn with_value<'a>(this: &Self, value: &'a R) -> Res<'a, R> {
        Res { value, added: this.added, changed: this.changed }
    }

    /// Whether it was inserted since this system last ran, other than in place of another.
    pub fn is_added(&self) -> bool {
        self.added
    }

    /// Whether it was inserted or mutably dereferenced since this system last ran.
    pub fn is_changed(&self) -> bool {
        self.changed
    }
}

impl<R: Resource> ResMut<'_, R> {
    /// Whether it was inserted since this system last ran, other than in place of another.
    pub fn is_added(&self) -> bool {
        self.added
    }

    /// Whether it was inserted or mutably dereferenced since this system last ran.
    pub fn is_changed(&self) -> bool {
        *self.changed > self.since
    }

    /// Stores `value` unless it equals the current one, and returns whether it did.
    pub fn set_if_neq(&mut self, value: R) -> bool
    where
        R: PartialEq,
    {
        set_if_neq(self, value)
    }
}

impl<R: Resource> Deref for Res<'_, R> {
    type Target = R;

    #[inline]
    fn deref(&self) -> &R {
        self.value
    }
}

impl<R: Resource> Deref for ResMut<'_, R> {
    type Target = R;

    #[inline]
    fn deref(&self) -> &R {
        self.value
    }
}

impl<R: Resource> DerefMut for ResMut<'_, R> {
    #[inline]
    fn deref_mut(&mut self) -> &mut R {
        *self.changed = self.now;
        self.value
    }
}

impl<R: Resource + fmt::Debug> fmt::Debug for Res<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<R: Resource + fmt::Debug> fmt::Debug for ResMut<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl Registrar<'_> {
    pub(super) fn declare_resource<Parameter, R: Resource>(&mut self, writes: bool) -> ResourceId {
        let id = self.world.register_resource::<R>();
        self.declare::<Parameter>(Access::Resource { id, writes });
        id
    }
}

// SAFETY: it declares a read of the one resource that `fetch` reads.
unsafe impl<R: Resource> SystemParam for Option<Res<'_, R>> {
    type Item<'w> = Option<Res<'w, R>>;
    type State = ResourceId;

    fn register(registrar: &mut Registrar<'_>) -> ResourceId {
        registrar.declare_resource::<Self, R>(false)
    }

    #[inline]
    unsafe fn fetch<'w>(id: &'w mut ResourceId, cell: WorldCell<'w>) -> Option<Res<'w, R>> {
        // SAFETY: `register` declared a read of this resource, so nothing writes it during `'w`.
        let stored = unsafe { cell.resource(*id) }?;
        Some(Res {
            value: stored.value.downcast_ref()?,
            added: stored.added > cell.since(),
            changed: stored.changed > cell.since(),
        })
    }
}

// SAFETY: it declares a write of the one resource that `fetch` reaches.
unsafe impl<R: Resource> SystemParam for Option<ResMut<'_, R>> {
    type Item<'w> = Option<ResMut<'w, R>>;
    type State = ResourceId;

    fn register(registrar: &mut Registrar<'_>) -> ResourceId {
        registrar.declare_resource::<Self, R>(true)
    }

    #[inline]
    unsafe fn fetch<'w>(id: &'w mut ResourceId, cell: WorldCell<'w>) -> Option<ResMut<'w, R>> {
        // SAFETY: `register` declared a write of this resource, so nothing else uses it during `'w`, and the cell comes
        // from an exclusive borrow.
        let stored = unsafe { cell.resource_mut(*id) }?;
        let (added, since, now) = (stored.added > cell.since(), cell.since(), cell.now().tick);
        Some(ResMut { value: stored.value.downcast_mut()?, added, changed: &mut stored.changed, since, now })
    }
}

macro_rules! required_resource {
    ($parameter:ident, writes: $writes:literal) => {
        // SAFETY: it declares and does what its `Option` does.
        unsafe impl<R: Resource> SystemParam for $parameter<'_, R> {
            type Item<'w> = $parameter<'w, R>;
            type State = ResourceId;

            fn register(registrar: &mut Registrar<'_>) -> ResourceId {
                registrar.declare_resource::<Self, R>($writes)
            }

            #[inline]
            unsafe fn fetch<'w>(id: &'w mut ResourceId, cell: WorldCell<'w>) -> $parameter<'w, R> {
                // SAFETY: `register` made the same state and declared the same access as that of the `Option` does.
                unsafe { Option::<Self>::fetch(id, cell) }
                    .unwrap_or_else(|| fail_system(absent_resource(type_name::<R>())))
            }
        }
    };
}
required_resource!(Res, writes: false);
required_resource!(ResMut, writes: true);
