//! What a system can take as an argument.
//!
//! A [`SystemParam`] is registered once, when it declares its [`access`] and makes its state. Before each run it is
//! fetched from that state and a [`WorldCell`]. The executor relies on the declarations to keep conflicts apart.

mod access;
mod before_rows;
mod edges;
mod events;
mod local;
mod non_send;
mod resource;
mod set;
mod single;
mod visitor;
mod world;

use std::any::type_name;

pub use access::{Access, DataId, SystemAccess};
pub use before_rows::BeforeRows;
#[cfg(feature = "kernels")]
pub use before_rows::QueryBeforeRows;
pub use events::{BlockEvents, EventReader, EventWriter, RemovedComponents};
pub use local::{Local, Scratch};
pub use non_send::{NonSend, NonSendMut};
pub use resource::{Res, ResMut};
pub use set::ParamSet;
pub use single::Single;
#[cfg(feature = "serde")]
pub use visitor::StatePart;
pub use visitor::{SavedValue, StateVisitor};

use crate::world::{Pace, World, WorldCell};

/// Something that a system can take as an argument.
///
/// | Parameter | Gives |
/// |---|---|
/// | [`Query`](crate::Query) | entities and their components |
/// | [`Single`], and an `Option` of it | the components of one entity |
/// | [`Res`], [`ResMut`], and `Option`s of them | a resource |
/// | [`NonSend`], [`NonSendMut`], and `Option`s of them | a value that is tied to the app's thread |
/// | [`Local`], [`Scratch`] | a value of the system's own |
/// | [`Commands`](crate::Commands) | deferred changes |
/// | [`EventReader`], [`EventWriter`], [`RemovedComponents`] | messages |
/// | [`Related`](crate::Related), [`Lookup`](crate::Lookup) | entities by relation or by key |
/// | [`Edges`](crate::Edges), [`EdgesMut`](crate::EdgesMut) | the edges of one type |
/// | [`ParamSet`] | parameters that conflict, one at a time |
/// | a tuple, or a struct with `#[derive(SystemParam)]` | each of its members |
///
/// A function of `&mut World` alone is an exclusive system, beside which nothing else runs.
/// A function of one entity's components is a [row system](crate::RowParam).
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Fuel(f32);
/// #[derive(SystemParam)]
/// struct Engines<'w> {
///     tanks: Query<'w, &'static mut Fuel>,
///     time: Res<'w, Time>,
/// }
///
/// fn burn(mut engines: Engines) {
///     let used = engines.time.delta_secs();
///     engines.tanks.for_each(|mut fuel| fuel.0 -= used);
/// }
///
/// let mut app = App::new();
/// let rocket = app.world_mut().spawn(Fuel(1.0));
/// app.add_systems(FixedUpdate, burn).tick();
/// assert!(app.world().get::<Fuel>(rocket).unwrap().0 < 1.0);
/// ```
///
/// # Safety
/// Derive this. `register` must declare all that the result of `fetch` can reach.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    note = "use `Query`, `Res`, `ResMut`, `Local`, `Commands`, `EventReader` or `EventWriter`, or add `#[derive(SystemParam)]`"
)]
pub unsafe trait SystemParam {
    /// The same type, borrowing for `'w`.
    type Item<'w>;

    #[doc(hidden)]
    type State: Send + 'static;

    #[doc(hidden)]
    fn register(registrar: &mut Registrar<'_>) -> Self::State;

    /// Does ahead of time what the next `fetch` would. `state` is for this world.
    #[doc(hidden)]
    fn warm_up(_state: &mut Self::State, _world: &World) {}

    /// Shows a snapshot the parts of `state` that belong to the simulation.
    #[doc(hidden)]
    fn visit_state(_state: &mut Self::State, _visitor: &mut StateVisitor<'_>) {}

    /// # Safety
    /// - `cell` must come from an exclusive borrow of the world that `state` was registered and warmed up with.
    /// - During `'w`, nothing else may use what `register` declared in a way that conflicts.
    /// - The command queues that `register` added must be open, and be closed before the world next changes.
    #[doc(hidden)]
    unsafe fn fetch<'w>(state: &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w>;
}

/// Collects the access of one system's parameters.
pub struct Registrar<'a> {
    pub(in crate::schedule) world: &'a mut World,
    pub(in crate::schedule) access: SystemAccess,
    pub(in crate::schedule) pace: Pace,
}

impl Registrar<'_> {
    fn declare<Parameter>(&mut self, access: Access) {
        self.access.declare(type_name::<Parameter>(), access, self.world);
    }
}

macro_rules! tuple_param {
    ($($member:ident $i:tt),*) => {
        // SAFETY: each member declares for itself, and the registrar refuses conflicts among them.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($member: SystemParam),*> SystemParam for ($($member,)*) {
            type Item<'w> = ($($member::Item<'w>,)*);
            type State = ($($member::State,)*);

            fn register(registrar: &mut Registrar<'_>) -> Self::State {
                ($($member::register(registrar),)*)
            }

            fn warm_up(state: &mut Self::State, world: &World) {
                $($member::warm_up(&mut state.$i, world);)*
            }

            fn visit_state(state: &mut Self::State, visitor: &mut StateVisitor<'_>) {
                $($member::visit_state(&mut state.$i, visitor);)*
            }

            // Or each tuple is built field by field and then copied whole, which stalls.
            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn fetch<'w>(state: &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w> {
                // SAFETY: each member gets the state that it registered, and its access and queues are part of the
                // tuple's. The registrar has checked that no two members conflict.
                unsafe { ($($member::fetch(&mut state.$i, cell),)*) }
            }
        }
    };
}
for_each_tuple!(tuple_param);
