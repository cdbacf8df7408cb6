//! A parameter that holds others which conflict.

use super::{Registrar, StateVisitor, SystemParam};
use crate::world::{World, WorldCell};

/// Holds up to four parameters that conflict, and lends them one at a time.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Height(f32);
/// # #[derive(Component)] struct Balloon;
/// fn float(mut heights: ParamSet<(Query<&Height>, Query<&mut Height, With<Balloon>>)>) {
///     let top = heights.p0().iter().map(|height| height.0).fold(0.0, f32::max);
///     heights.p1().for_each(|mut height| height.0 = top);
/// }
///
/// let mut app = App::new();
/// app.world_mut().spawn(Height(30.0));
/// let balloon = app.world_mut().spawn((Height(0.0), Balloon));
/// app.add_systems(FixedUpdate, float).tick();
/// assert_eq!(app.world().get::<Height>(balloon).unwrap().0, 30.0);
/// ```
pub struct ParamSet<'w, P: SystemParam> {
    states: &'w mut P::State,
    cell: WorldCell<'w>,
}

opaque_debug!(ParamSet<'_, P> where P: SystemParam);

macro_rules! param_set {
    ($($member:ident $i:tt $method:ident),*) => {
        // SAFETY: it declares all that its members do. Each is checked against the system's other
        // parameters, and the methods never lend two at once.
        unsafe impl<$($member: SystemParam),*> SystemParam for ParamSet<'_, ($($member,)*)> {
            type Item<'w> = ParamSet<'w, ($($member,)*)>;
            type State = ($($member::State,)*);

            fn register(registrar: &mut Registrar<'_>) -> Self::State {
                let base = registrar.access.clone();
                ($({
                    let mut alone = Registrar { world: registrar.world, access: base.clone(), pace: registrar.pace };
                    let state = $member::register(&mut alone);
                    registrar.access.add_new_since(&base, alone.access);
                    state
                },)*)
            }

            fn warm_up(states: &mut Self::State, world: &World) {
                <($($member,)*)>::warm_up(states, world);
            }

            fn visit_state(states: &mut Self::State, visitor: &mut StateVisitor<'_>) {
                <($($member,)*)>::visit_state(states, visitor);
            }

            #[inline]
            unsafe fn fetch<'w>(states: &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w> {
                ParamSet { states, cell }
            }
        }

        impl<$($member: SystemParam),*> ParamSet<'_, ($($member,)*)> {$(
            #[doc = concat!("Lends parameter ", $i, ".")]
            #[inline]
            pub fn $method(&mut self) -> $member::Item<'_> {
                // SAFETY: the set was fetched with this state and cell, and its access and queues include the member's.
                // It stays borrowed exclusively while the item lives, so no other member is in use.
                unsafe { $member::fetch(&mut self.states.$i, self.cell) }
            }
        )*}
    };
}
param_set!(A 0 p0, B 1 p1);
param_set!(A 0 p0, B 1 p1, C 2 p2);
param_set!(A 0 p0, B 1 p1, C 2 p2, D 3 p3);
