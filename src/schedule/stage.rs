//! The names of stages.

use std::any::TypeId;

/// Names a group of systems that runs at one point of the frame. Derive it for a unit struct or a
/// fieldless enum, and place it with [`App::add_fixed_stage`](crate::App::add_fixed_stage) or a similar method.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Log(Vec<&'static str>);
/// #[derive(Stage)]
/// enum Tick { Think, Act }
///
/// let mut app = App::new();
/// app.add_fixed_stage(Tick::Think).add_fixed_stage(Tick::Act);
/// app.add_systems(Tick::Act, |mut log: ResMut<Log>| log.0.push("walk"));
/// app.add_systems(Tick::Think, |mut log: ResMut<Log>| log.0.push("plan"));
/// app.insert_resource(Log(Vec::new())).tick();
/// assert_eq!(app.world().resource::<Log>().0, ["plan", "walk"]);
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a stage", note = "add `#[derive(Stage)]` to `{Self}`")]
pub trait Stage: 'static {
    /// Whether it runs as a state changes, and so needs no place in the frame.
    #[doc(hidden)]
    const IS_TRANSITION: bool = false;

    /// Tells the values of one type apart.
    #[doc(hidden)]
    fn name_of(value: &Self) -> &'static str;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StageLabel {
    type_id: TypeId,
    pub name: &'static str,
    pub is_transition: bool,
}

impl StageLabel {
    pub fn of<S: Stage>(stage: S) -> Self {
        Self { type_id: TypeId::of::<S>(), name: S::name_of(&stage), is_transition: S::IS_TRANSITION }
    }
}
