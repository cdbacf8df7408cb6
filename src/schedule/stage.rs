use std::any::TypeId;

/// Names a group of systems that runs at one point of the frame. Derive it for a unit struct or a
/// fieldless enum, and place it with [`App::add_fixed_stage`](crate::App::add_fixed_stage) or its kin.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Stage)]
/// enum Tick { Think, Act }
///
/// # fn plan() {}
/// # fn walk() {}
/// let mut app = App::new();
/// app.add_fixed_stage(Tick::Think).add_fixed_stage(Tick::Act);
/// app.add_systems(Tick::Think, plan).add_systems(Tick::Act, walk);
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
