//! Systems with their ordering and conditions, as the user writes them.

use super::{Expression, IntoSystem, Label, SetLabel, System, SystemCondition, SystemOutput, SystemSet, not};

/// One system or a group of them, with ordering and run conditions. [`IntoSystems`] makes it.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Systems;
/// # #[derive(Resource)] struct Number(u32);
/// fn add_one(mut number: ResMut<Number>) { number.0 += 1 }
/// fn double(mut number: ResMut<Number>) { number.0 *= 2 }
///
/// fn arithmetic() -> Systems {
///     (add_one, double).chain()
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Number(5)).add_systems(FixedUpdate, arithmetic()).tick();
/// assert_eq!(app.world().resource::<Number>().0, 12);
/// ```
#[must_use = "systems do nothing until they are given to `App::add_systems`"]
pub struct Systems {
    pub(in crate::schedule) members: SystemTree,
    pub(in crate::schedule) chained: bool,
    pub(in crate::schedule) before: Vec<Label>,
    pub(in crate::schedule) after: Vec<Label>,
    pub(in crate::schedule) conditions: Vec<Expression<System>>,
    pub(in crate::schedule) sets: Vec<SetLabel>,
}

opaque_debug!(Systems);

pub(in crate::schedule) enum SystemTree {
    One(System),
    Set(SetLabel),
    Group(Vec<Systems>),
}

/// A system or a [`SystemSet`], or a tuple of up to 12 of these or a `Vec` of them, nested at will.
///
/// Without any ordering, systems act as if they ran in the order that they were added. Ordering does
/// two more things: it holds even between systems that share no data, and it puts a flush after a
/// system with [`Commands`](crate::Commands), so that the next sees what it spawned.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource, PartialEq)] enum Mode { Playing }
/// # #[derive(Resource)] struct Log(Vec<&'static str>);
/// # fn steer(mut log: ResMut<Log>) { log.0.push("steer") }
/// # fn fall(mut log: ResMut<Log>) { log.0.push("fall") }
/// # fn advance(mut log: ResMut<Log>) { log.0.push("advance") }
/// # fn bounce(mut log: ResMut<Log>) { log.0.push("bounce") }
/// let mut app = App::new();
/// app.add_systems(FixedUpdate, (fall, advance, bounce).chain().run_if(resource_equals(Mode::Playing)));
/// app.add_systems(FixedUpdate, steer.before(advance));
///
/// // Each of these systems writes its name to the log.
/// app.insert_resource(Mode::Playing).insert_resource(Log(Vec::new())).tick();
/// assert_eq!(app.world().resource::<Log>().0, ["fall", "steer", "advance", "bounce"]);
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
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Seed;
    /// # #[derive(Resource)] struct Seeds(usize);
    /// fn sow(mut commands: Commands) { commands.spawn(Seed); }
    /// fn count(seeds: Query<&Seed>, mut total: ResMut<Seeds>) { total.0 = seeds.count() }
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Seeds(0)).add_systems(FixedUpdate, (sow, count).chain()).tick();
    /// assert_eq!(app.world().resource::<Seeds>().0, 1); // Without `chain`, the seed would not be there yet.
    /// ```
    fn chain(self) -> Systems {
        Systems { chained: true, ..self.into_systems() }
    }

    /// Runs these before every use of `others`, which are systems or sets, if there is one.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Number(u32);
    /// fn add_one(mut number: ResMut<Number>) { number.0 += 1 }
    /// fn double(mut number: ResMut<Number>) { number.0 *= 2 }
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Number(5)).add_systems(FixedUpdate, (add_one, double.before(add_one))).tick();
    /// assert_eq!(app.world().resource::<Number>().0, 5 * 2 + 1);
    /// ```
    fn before<M>(self, others: impl IntoSystems<M>) -> Systems {
        let mut systems = self.into_systems();
        others.into_systems().collect_labels(Label::SetStart, &mut systems.before);
        systems
    }

    /// Runs these after every use of `others`, which are systems or sets, if there is one.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Number(u32);
    /// fn add_one(mut number: ResMut<Number>) { number.0 += 1 }
    /// fn double(mut number: ResMut<Number>) { number.0 *= 2 }
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Number(5)).add_systems(FixedUpdate, (double.after(add_one), add_one)).tick();
    /// assert_eq!(app.world().resource::<Number>().0, (5 + 1) * 2);
    /// ```
    fn after<M>(self, others: impl IntoSystems<M>) -> Systems {
        let mut systems = self.into_systems();
        others.into_systems().collect_labels(Label::SetEnd, &mut systems.after);
        systems
    }

    /// Puts these in `set`, whose ordering and conditions in the same stage then apply to them.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Number(u32);
    /// fn add_one(mut number: ResMut<Number>) { number.0 += 1 }
    /// fn double(mut number: ResMut<Number>) { number.0 *= 2 }
    ///
    /// #[derive(SystemSet)]
    /// struct Sums;
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Number(5)).add_systems(FixedUpdate, (double.after(Sums), add_one.in_set(Sums))).tick();
    /// assert_eq!(app.world().resource::<Number>().0, (5 + 1) * 2);
    /// ```
    fn in_set(self, set: impl SystemSet) -> Systems {
        let mut systems = self.into_systems();
        systems.sets.push(SetLabel::of(set));
        systems
    }

    /// Skips these unless `condition` returns true. It runs once, just before the first of them,
    /// whatever their other conditions say.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Number(u32);
    /// fn double(mut number: ResMut<Number>) { number.0 *= 2 }
    /// fn is_small(number: Res<Number>) -> bool { number.0 < 10 }
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Number(1)).add_systems(FixedUpdate, double.run_if(is_small));
    /// (0..20).for_each(|_| app.tick());
    /// assert_eq!(app.world().resource::<Number>().0, 16);
    /// ```
    fn run_if<M>(self, condition: impl SystemCondition<M>) -> Systems {
        let mut systems = self.into_systems();
        systems.conditions.push(condition.into_expression());
        systems
    }

    /// [`run_if`](Self::run_if), with the answer reversed.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Number(u32);
    /// fn double(mut number: ResMut<Number>) { number.0 *= 2 }
    /// fn is_large(number: Res<Number>) -> bool { number.0 >= 10 }
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Number(1)).add_systems(FixedUpdate, double.run_unless(is_large));
    /// (0..20).for_each(|_| app.tick());
    /// assert_eq!(app.world().resource::<Number>().0, 16);
    /// ```
    fn run_unless<M>(self, condition: impl SystemCondition<M>) -> Systems {
        self.run_if(not(condition))
    }
}

impl IntoSystems<()> for Systems {
    fn into_systems(self) -> Self {
        self
    }
}

pub struct SystemMarker;

impl<S: IntoSystem<Output, M>, Output: SystemOutput, M> IntoSystems<(SystemMarker, Output, M)> for S {
    fn into_systems(self) -> Systems {
        Systems::new(SystemTree::One(self.into_system(Output::into_outcome)))
    }
}

pub struct TupleMarker;

macro_rules! tuple_systems {
    ($($member:ident $i:tt $marker:ident),*) => {
        impl<$($member: IntoSystems<$marker>, $marker),*> IntoSystems<(TupleMarker, ($($marker,)*))> for ($($member,)*) {
            fn into_systems(self) -> Systems {
                Systems::new(SystemTree::Group(vec![$(self.$i.into_systems()),*]))
            }
        }
    };
}
for_each_tuple!(tuple_systems, paired);

pub struct VecMarker;

#[diagnostic::do_not_recommend]
impl<S: IntoSystems<M>, M> IntoSystems<(VecMarker, M)> for Vec<S> {
    fn into_systems(self) -> Systems {
        Systems::new(SystemTree::Group(self.into_iter().map(S::into_systems).collect()))
    }
}

impl Systems {
    pub(super) fn new(members: SystemTree) -> Self {
        let (before, after, conditions, sets) = Default::default();
        Self { members, chained: false, before, after, conditions, sets }
    }

    /// The name of the first member that is a system.
    pub(crate) fn first_system(&self) -> Option<&'static str> {
        match &self.members {
            SystemTree::One(system) => Some(system.name),
            SystemTree::Set(_) => None,
            SystemTree::Group(group) => group.iter().find_map(Self::first_system),
        }
    }

    /// The name of the first member that is a set.
    pub(crate) fn first_set(&self) -> Option<&'static str> {
        match &self.members {
            SystemTree::One(_) => None,
            SystemTree::Set(set) => Some(set.name),
            SystemTree::Group(group) => group.iter().find_map(Self::first_set),
        }
    }

    /// `joint` says which side of a set is meant.
    fn collect_labels(&self, joint: fn(SetLabel) -> Label, labels: &mut Vec<Label>) {
        match &self.members {
            SystemTree::One(system) => labels.push(Label::System(system.label)),
            SystemTree::Set(set) => labels.push(joint(*set)),
            SystemTree::Group(group) => group.iter().for_each(|member| member.collect_labels(joint, labels)),
        }
    }
}
