//! Actions: named inputs, such as "jump", that a game reads in place of keys and buttons.
//!
//! The [`ActionMap`] holds each action's [`Binding`]s. The router applies them to the levels of the controls, and
//! writes the result to each context's [`Actions`].

mod binding;
mod map;
mod presses;
mod router;
mod state;

pub use binding::Binding;
#[cfg(feature = "bindings")]
pub(super) use binding::BindingShape;
pub use map::ActionMap;
pub(super) use router::{Pulse, Router};
pub use state::{ActionState, Actions};

use super::InputPlugin;
use crate::app::App;

/// The actions of one context, such as play or a menu. Derive it for a fieldless enum.
///
/// The enum's name and its variants' names are what a bindings file calls them.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// #[derive(Action, Clone, Copy)]
/// enum Play { Move, Jump }
///
/// let mut app = App::new();
/// app.bind(Play::Move, Binding::WASD).bind(Play::Move, Stick::Left).bind(Play::Jump, KeyCode::Space);
/// app.send_input(InputEvent::KeyPressed(KeyCode::KeyD));
/// app.tick();
///
/// let actions = app.world().resource::<Actions<Play>>();
/// assert_eq!(actions.axis2(Play::Move), Vec2::X);
/// assert!(!actions.pressed(Play::Jump));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of actions",
    note = "add `#[derive(Action, Clone, Copy)]` to `{Self}`"
)]
pub trait Action: Copy + Send + Sync + 'static {
    /// Every action of the context, in the order of declaration.
    const ALL: &'static [Self];

    #[doc(hidden)]
    const CONTEXT: &'static str;

    #[doc(hidden)]
    const NAMES: &'static [&'static str];

    /// An array with a state for each action.
    #[doc(hidden)]
    type States: Copy + Send + Sync + AsRef<[ActionState]> + AsMut<[ActionState]>;

    #[doc(hidden)]
    const IDLE: Self::States;

    #[doc(hidden)]
    fn index_of(action: Self) -> usize;

    /// The name of the variant.
    fn name(&self) -> &'static str {
        Self::NAMES[Self::index_of(*self)]
    }
}

impl App {
    /// Adds a context with no bindings to the [`ActionMap`], and its [`Actions`] to the world.
    ///
    /// # Panics
    /// If another context has the same name.
    #[track_caller]
    pub fn add_actions<A: Action>(&mut self) -> &mut Self {
        let world = self.add_plugin(InputPlugin).world_mut();
        world.resource_mut::<ActionMap>().add::<A>();
        world.init_resource::<Actions<A>>();
        self
    }

    /// Gives an action one more binding, after [adding its context](Self::add_actions) if that is new.
    ///
    /// These are the action's [default bindings](ActionMap::default_bindings).
    ///
    /// # Panics
    /// If another context has the same name.
    #[track_caller]
    pub fn bind<A: Action>(&mut self, action: A, binding: impl Into<Binding>) -> &mut Self {
        self.add_actions::<A>().world_mut().resource_mut::<ActionMap>().bind_by_default(action, binding.into());
        self
    }

    /// Makes the next tick see these actions, whatever the devices do. Frames go on seeing the devices.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Action, Clone, Copy)] enum Play { Jump }
    /// let mut recorded = Actions::default();
    /// recorded.set(Play::Jump, Vec2::X);
    ///
    /// let mut app = App::new();
    /// app.feed_actions(recorded).tick();
    /// assert!(app.world().resource::<Actions<Play>>().just_pressed(Play::Jump));
    /// ```
    ///
    /// # Panics
    /// If another context has the same name.
    #[track_caller]
    pub fn feed_actions<A: Action>(&mut self, actions: Actions<A>) -> &mut Self {
        let world = self.add_actions::<A>().world_mut();
        world.resource_scope(|world, router: &mut Router| router.feed(world.resource(), actions));
        self
    }

    /// Takes what the devices have for the next tick, without running one.
    ///
    /// Netcode sends this to its peers and [feeds](Self::feed_actions) it to a later tick. Fed ticks then
    /// leave new presses for the next call, however many of them a rollback runs.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::InputEvent;
    /// # #[derive(Action, Clone, Copy)] enum Play { Jump }
    /// let mut app = App::new();
    /// app.bind(Play::Jump, KeyCode::Space).send_input(InputEvent::KeyPressed(KeyCode::Space));
    /// assert!(app.take_actions::<Play>().just_pressed(Play::Jump));
    /// assert!(!app.take_actions::<Play>().just_pressed(Play::Jump));
    /// ```
    ///
    /// # Panics
    /// If another context has the same name.
    #[track_caller]
    pub fn take_actions<A: Action>(&mut self) -> Actions<A> {
        let world = self.add_actions::<A>().world_mut();
        super::provider::poll(world);
        world.resource_scope(|world, router: &mut Router| router.take(world))
    }
}
