//! Run conditions that are made of others.
//!
//! Each operand stays a system of its own, with its own parameters and last run. The plan skips those that cannot
//! change the answer.

use super::{IntoSystem, System};

/// A run condition: a function of system parameters or of `&mut World` that returns a `bool`, or one that is made of
/// others with [`and`](Self::and), [`or`](Self::or) and [`not`].
///
/// `Marker` is always inferred. A function that returns a combination says `-> impl SystemCondition<()>`. This trait
/// cannot be implemented outside of Stoa.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Runs(u32);
/// # fn flee(mut runs: ResMut<Runs>) { runs.0 += 1 }
/// #[derive(Resource)]
/// struct Boss { health: u32 }
///
/// fn is_strong(boss: Res<Boss>) -> bool { boss.health > 50 }
///
/// let mut app = App::new();
/// app.insert_resource(Runs(0)).add_systems(FixedUpdate, flee.run_if(resource_exists::<Boss>.and(is_strong)));
/// app.tick(); // `is_strong` would panic, but is not asked.
/// app.insert_resource(Boss { health: 80 }).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a run condition",
    note = "a condition is a function of system parameters, or of `&mut World` alone, that returns a `bool`"
)]
pub trait SystemCondition<Marker>: Sized {
    #[doc(hidden)]
    fn into_expression(self) -> Expression<System>;

    /// Holds if both do. `other` runs only if this one holds.
    fn and<M>(self, other: impl SystemCondition<M>) -> impl SystemCondition<()> {
        Expression::And(Box::new([self.into_expression(), other.into_expression()]))
    }

    /// Holds if either does. `other` runs only if this one does not hold.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Runs(u32);
    /// # fn lay_out(mut runs: ResMut<Runs>) { runs.0 += 1 }
    /// # #[derive(Event)] struct Resized;
    /// # #[derive(Resource)] struct Theme;
    /// let mut app = App::new();
    /// app.add_systems(FixedUpdate, lay_out.run_if(on_event::<Resized>.or(resource_changed::<Theme>)));
    /// app.insert_resource(Runs(0)).insert_resource(Theme).tick();
    /// app.tick();
    /// assert_eq!(app.world().resource::<Runs>().0, 1);
    /// ```
    fn or<M>(self, other: impl SystemCondition<M>) -> impl SystemCondition<()> {
        Expression::Or(Box::new([self.into_expression(), other.into_expression()]))
    }
}

/// Makes a run condition: `condition` does not hold.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Runs(u32);
/// # fn wander(mut runs: ResMut<Runs>) { runs.0 += 1 }
/// # #[derive(Resource)] struct Boss;
/// let mut app = App::new();
/// app.insert_resource(Runs(0)).add_systems(FixedUpdate, wander.run_if(not(resource_exists::<Boss>))).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// ```
pub fn not<M>(condition: impl SystemCondition<M>) -> impl SystemCondition<()> {
    Expression::Not(Box::new(condition.into_expression()))
}

impl<S: IntoSystem<bool, M>, M> SystemCondition<M> for S {
    fn into_expression(self) -> Expression<System> {
        Expression::Operand(self.into_system(Ok))
    }
}

impl SystemCondition<()> for Expression<System> {
    fn into_expression(self) -> Self {
        self
    }
}

/// A Boolean expression: over systems as the user writes it, and over their nodes in a schedule.
#[derive(Clone, PartialEq)]
pub enum Expression<T> {
    Operand(T),
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
}

impl<T> Expression<T> {
    /// Converts the operands, from left to right.
    pub fn map<U>(self, convert: &mut impl FnMut(T) -> U) -> Expression<U> {
        match self {
            Self::Operand(operand) => Expression::Operand(convert(operand)),
            Self::Not(inner) => Expression::Not(Box::new(inner.map(convert))),
            Self::And(sides) => Expression::And(Box::new(sides.map(|side| side.map(convert)))),
            Self::Or(sides) => Expression::Or(Box::new(sides.map(|side| side.map(convert)))),
        }
    }

    pub fn for_each_operand(&self, each: &mut impl FnMut(&T)) {
        match self {
            Self::Operand(operand) => each(operand),
            Self::Not(inner) => inner.for_each_operand(each),
            Self::And(sides) | Self::Or(sides) => sides.iter().for_each(|side| side.for_each_operand(each)),
        }
    }

    /// It short-circuits, and so never asks for the answer of an operand that was skipped.
    #[inline]
    pub fn holds(&self, answer: &impl Fn(&T) -> bool) -> bool {
        match self {
            Self::Operand(operand) => answer(operand),
            compound => compound.compound_holds(answer),
        }
    }

    #[inline(never)]
    fn compound_holds(&self, answer: &impl Fn(&T) -> bool) -> bool {
        match self {
            Self::Operand(operand) => answer(operand),
            Self::Not(inner) => !inner.holds(answer),
            Self::And(sides) => sides.iter().all(|side| side.holds(answer)),
            Self::Or(sides) => sides.iter().any(|side| side.holds(answer)),
        }
    }
}
