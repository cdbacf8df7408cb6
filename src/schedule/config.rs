//! Systems with their ordering and conditions, as the user writes them.

use std::any::TypeId;

use super::system::{IntoSystem, System, SystemOutput};

/// One system or a group of them, with ordering and run conditions. [`IntoSystems`] makes it.
#[must_use = "systems do nothing until they are given to `App::add_systems`"]
pub struct Systems {
    pub(super) members: Members,
    pub(super) chained: bool,
    pub(super) before: Vec<TypeId>,
    pub(super) after: Vec<TypeId>,
    pub(super) conditions: Vec<System>,
}

opaque_debug!(Systems);

pub(super) enum Members {
    One(System),
    Group(Vec<Systems>),
}

/// A system, or a tuple of up to 12 of these or a `Vec` of them, nested at will.
///
/// Without any ordering, systems act as if they ran in the order that they were added. Ordering does
/// two more things: it holds even between systems that share no data, and it puts a flush after a
/// system with [`Commands`](crate::Commands), so that the next sees what it spawned.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource, PartialEq)] enum Mode { Playing }
/// # fn steer() {}
/// # fn fall() {}
/// # fn advance() {}
/// # fn bounce() {}
/// let mut app = App::new();
/// app.add_systems(FixedUpdate, (fall, advance, bounce).chain().run_if(resource_equals(Mode::Playing)));
/// app.add_systems(FixedUpdate, steer.before(advance));
/// # app.tick();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system or a tuple of systems",
    note = "every argument must be a system parameter, unless the only one is `&mut World`",
    note = "a function of one row starts with `&T` or `&mut T`, may also take filters, `Res` and `Single<&T>`, and returns nothing",
    note = "a query takes `&T` or `&mut T`, never a bare `T`, and `T` needs `#[derive(Component)]`",
    note = "a closure's captures must be `Send + 'static`"
)]
pub trait IntoSystems<Marker>: Sized {
    /// Erases the types, so that systems can be stored or returned.
    fn into_systems(self) -> Systems;

    /// Runs each member of the tuple or `Vec` after the one before it.
    fn chain(self) -> Systems {
        Systems { chained: true, ..self.into_systems() }
    }

    /// Runs these before every use of `others`, if there is one.
    fn before<M>(self, others: impl IntoSystems<M>) -> Systems {
        let mut systems = self.into_systems();
        others.into_systems().collect_labels(&mut systems.before);
        systems
    }

    /// Runs these after every use of `others`, if there is one.
    fn after<M>(self, others: impl IntoSystems<M>) -> Systems {
        let mut systems = self.into_systems();
        others.into_systems().collect_labels(&mut systems.after);
        systems
    }

    /// Skips these unless `condition` returns true. It runs once, just before the first of them,
    /// whatever their other conditions say.
    fn run_if<M>(self, condition: impl IntoSystem<bool, M>) -> Systems {
        self.into_systems().gated(condition.into_system(Ok))
    }

    /// [`run_if`](Self::run_if), with the answer reversed.
    fn run_unless<M>(self, condition: impl IntoSystem<bool, M>) -> Systems {
        self.into_systems().gated(condition.into_system(|holds| Ok(!holds)))
    }
}

impl IntoSystems<()> for Systems {
    fn into_systems(self) -> Self {
        self
    }
}

pub struct One;

#[diagnostic::do_not_recommend]
impl<S: IntoSystem<Output, M>, Output: SystemOutput, M> IntoSystems<(One, Output, M)> for S {
    fn into_systems(self) -> Systems {
        Systems::new(Members::One(self.into_system(Output::into_outcome)))
    }
}

pub struct Group;

macro_rules! tuple_systems {
    ($($member:ident $i:tt $marker:ident),*) => {
        impl<$($member: IntoSystems<$marker>, $marker),*> IntoSystems<(Group, ($($marker,)*))> for ($($member,)*) {
            fn into_systems(self) -> Systems {
                Systems::new(Members::Group(vec![$(self.$i.into_systems()),*]))
            }
        }
    };
}
for_each_tuple!(tuple_systems, paired);

pub struct List;

#[diagnostic::do_not_recommend]
impl<S: IntoSystems<M>, M> IntoSystems<(List, M)> for Vec<S> {
    fn into_systems(self) -> Systems {
        Systems::new(Members::Group(self.into_iter().map(S::into_systems).collect()))
    }
}

impl Systems {
    fn new(members: Members) -> Self {
        Self { members, chained: false, before: Vec::new(), after: Vec::new(), conditions: Vec::new() }
    }

    fn gated(mut self, condition: System) -> Self {
        self.conditions.push(condition);
        self
    }

    fn collect_labels(&self, labels: &mut Vec<TypeId>) {
        match &self.members {
            Members::One(system) => labels.push(system.label),
            Members::Group(group) => group.iter().for_each(|member| member.collect_labels(labels)),
        }
    }
}
