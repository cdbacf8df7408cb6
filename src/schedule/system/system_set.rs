//! Names for groups of systems.

use std::any::TypeId;

use super::config::{IntoSystems, SystemTree, Systems};

/// Names a group of systems, so that they can be ordered and given conditions together, wherever each was added.
/// Derive it for a unit struct or a fieldless enum.
///
/// A system joins with [`in_set`](IntoSystems::in_set), and may be in any number of sets.
/// [`App::configure_sets`](crate::App::configure_sets) orders sets, nests them and gives them conditions. `before` and
/// `after` take a set as they take a system.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Log(Vec<&'static str>);
/// # fn steer(mut log: ResMut<Log>) { log.0.push("steer") }
/// # fn fall(mut log: ResMut<Log>) { log.0.push("fall") }
/// # fn follow(mut log: ResMut<Log>) { log.0.push("follow") }
/// #[derive(SystemSet)]
/// enum Step { Input, Physics }
///
/// let mut app = App::new();
/// app.configure_sets(FixedUpdate, (Step::Input, Step::Physics).chain());
/// app.add_systems(FixedUpdate, (follow.after(Step::Physics), fall.in_set(Step::Physics), steer.in_set(Step::Input)));
/// app.insert_resource(Log(Vec::new())).tick();
/// assert_eq!(app.world().resource::<Log>().0, ["steer", "fall", "follow"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system set",
    note = "add `#[derive(SystemSet)]` to `{Self}`"
)]
pub trait SystemSet: IntoSystems<SetMarker> + 'static {
    /// Tells the values of one type apart.
    #[doc(hidden)]
    fn name_of(value: &Self) -> &'static str;
}

/// The derive implements `IntoSystems` with this. A second blanket impl would keep the compiler from saying what is
/// wrong with a function that is not a system.
pub struct SetMarker;

impl SetMarker {
    /// The set, as a group of one.
    pub fn systems_of(set: impl SystemSet) -> Systems {
        Systems::new(SystemTree::Set(SetLabel::of(set)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SetLabel {
    type_id: TypeId,
    pub name: &'static str,
}

impl SetLabel {
    pub fn of<S: SystemSet>(set: S) -> Self {
        Self { type_id: TypeId::of::<S>(), name: S::name_of(&set) }
    }
}

/// What `before` and `after` refer to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    System(TypeId),
    /// What comes before all the members of a set.
    SetStart(SetLabel),
    /// What comes after them all.
    SetEnd(SetLabel),
}
