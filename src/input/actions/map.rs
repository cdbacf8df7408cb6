use std::any::{TypeId, type_name};

use glam::Vec2;
use stoa_derive::Resource;

use super::presses::Press;
use super::{Action, ActionState, Actions, Binding};
use crate::world::World;

/// The bindings of every action, and which contexts are enabled. A change applies from the next tick or frame.
///
/// A context is an [`Action`] enum. It is added, and enabled, when a method first changes it. A press goes to one
/// context and stays there until it is released: to the one with the longest matching chord, and among equals
/// to the one enabled last.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// #[derive(Action, Clone, Copy)]
/// enum Play { Jump }
///
/// #[derive(Action, Clone, Copy)]
/// enum Menu { Resume }
///
/// fn resume(menu: Res<Actions<Menu>>, mut map: ResMut<ActionMap>) {
///     if menu.just_pressed(Menu::Resume) {
///         map.switch_to::<Play>();
///     }
/// }
///
/// let mut app = App::new();
/// app.bind(Play::Jump, KeyCode::Space).bind(Menu::Resume, KeyCode::Space).add_systems(FixedUpdate, resume);
/// app.send_input(InputEvent::KeyPressed(KeyCode::Space));
/// app.tick();
/// app.tick();
/// assert!(!app.world().resource::<Actions<Play>>().pressed(Play::Jump), "the menu has consumed that press");
/// ```
///
/// # Panics
/// The methods that add a context panic if another has the same name, since a file could not tell them apart.
#[derive(Resource, Clone, Debug, Default)]
#[resource(transient)]
pub struct ActionMap {
    pub(in crate::input) contexts: Vec<ActionContext>,
    /// The one enabled last comes last.
    enabled: Vec<TypeId>,
    /// Each with its context, until the router takes them.
    pub(in crate::input) presses: Vec<(TypeId, Press)>,
}

#[derive(Clone, Debug)]
pub struct ActionContext {
    pub id: TypeId,
    pub name: &'static str,
    pub action_names: &'static [&'static str],
    /// For each action.
    pub bindings: Vec<Vec<Binding>>,
    defaults: Vec<Vec<Binding>>,
    /// Finds the states in the context's [`Actions`].
    pub output: fn(&mut World) -> &mut [ActionState],
}

impl ActionMap {
    /// Adds a context with no bindings, unless it is there already.
    #[track_caller]
    pub fn add<A: Action>(&mut self) -> &mut Self {
        self.context_mut::<A>();
        self
    }

    /// Gives an action one more binding, unless it has the very same.
    #[track_caller]
    pub fn bind<A: Action>(&mut self, action: A, binding: impl Into<Binding>) -> &mut Self {
        let (bindings, binding) = (self.bindings_mut(action), binding.into());
        if !bindings.contains(&binding) {
            bindings.push(binding);
        }
        self
    }

    /// Removes all of an action's bindings.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Action, Clone, Copy)] enum Play { Jump }
    /// let mut map = ActionMap::default();
    /// map.bind(Play::Jump, KeyCode::Space);
    /// map.unbind(Play::Jump).bind(Play::Jump, KeyCode::KeyJ);
    /// assert_eq!(map.bindings(Play::Jump), [KeyCode::KeyJ.into()]);
    /// ```
    #[track_caller]
    pub fn unbind<A: Action>(&mut self, action: A) -> &mut Self {
        self.bindings_mut(action).clear();
        self
    }

    /// An action's bindings.
    pub fn bindings<A: Action>(&self, action: A) -> &[Binding] {
        self.context(TypeId::of::<A>()).map_or(&[], |context| &context.bindings[A::index_of(action)])
    }

    /// An action's bindings, for replacing or removing single ones.
    #[track_caller]
    pub fn bindings_mut<A: Action>(&mut self, action: A) -> &mut Vec<Binding> {
        &mut self.context_mut::<A>().bindings[A::index_of(action)]
    }

    /// The bindings that [`App::bind`](crate::App::bind) gave an action, whatever has become of them since.
    pub fn default_bindings<A: Action>(&self, action: A) -> &[Binding] {
        self.context(TypeId::of::<A>()).map_or(&[], |context| &context.defaults[A::index_of(action)])
    }

    /// Presses an action for one tick and one frame. This is how a menu reaches the simulation, since the press is
    /// recorded, replayed and [taken](crate::App::take_actions) as a device's is.
    ///
    /// It waits for the next tick however long the game is paused, and needs no binding and no enabled context.
    /// A second press of the same action goes to the tick after. Up to 1,024 wait in each context. Past that the
    /// oldest is dropped, with a warning the first time that a tick misses one.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Action, Clone, Copy)]
    /// enum Shop { Buy }
    ///
    /// let mut app = App::new();
    /// app.add_actions::<Shop>().world_mut().resource_mut::<ActionMap>().press(Shop::Buy);
    /// app.tick();
    /// assert!(app.world().resource::<Actions<Shop>>().just_pressed(Shop::Buy));
    /// ```
    #[track_caller]
    pub fn press<A: Action>(&mut self, action: A) -> &mut Self {
        self.queue::<A>(Press { action: A::index_of(action), value: Vec2::X, replaces: false })
    }

    /// As [`press`](Self::press), with a value from -1 to 1 on each axis, such as a slider's. It takes the place of
    /// any press of the action that is still waiting. Even a value of 0 is `just_pressed`.
    #[track_caller]
    pub fn press_with<A: Action>(&mut self, action: A, value: impl Into<Vec2>) -> &mut Self {
        self.queue::<A>(Press { action: A::index_of(action), value: value.into(), replaces: true })
    }

    /// Enables a context, ahead of all others.
    ///
    /// What is held meanwhile presses none of its buttons. Its axes do follow, unless another context has the press.
    #[track_caller]
    pub fn enable<A: Action>(&mut self) -> &mut Self {
        self.disable::<A>().enabled.push(TypeId::of::<A>());
        self
    }

    /// Disables a context, which releases its actions.
    #[track_caller]
    pub fn disable<A: Action>(&mut self) -> &mut Self {
        self.add::<A>().enabled.retain(|id| *id != TypeId::of::<A>());
        self
    }

    /// Enables a context and disables all others.
    #[track_caller]
    pub fn switch_to<A: Action>(&mut self) -> &mut Self {
        self.enabled.clear();
        self.enable::<A>()
    }

    /// Whether a context is enabled.
    pub fn is_enabled<A: Action>(&self) -> bool {
        self.enabled.contains(&TypeId::of::<A>())
    }

    #[track_caller]
    pub(super) fn bind_by_default<A: Action>(&mut self, action: A, binding: Binding) {
        let defaults = &mut self.bind(action, binding).context_mut::<A>().defaults[A::index_of(action)];
        if !defaults.contains(&binding) {
            defaults.push(binding);
        }
    }

    #[track_caller]
    fn queue<A: Action>(&mut self, press: Press) -> &mut Self {
        self.add::<A>().presses.push((TypeId::of::<A>(), press));
        self
    }

    /// The enabled contexts, the one enabled last first.
    pub(super) fn by_priority(&self) -> impl Iterator<Item = &ActionContext> {
        self.enabled.iter().rev().filter_map(|&id| self.context(id))
    }

    fn context(&self, id: TypeId) -> Option<&ActionContext> {
        self.contexts.iter().find(|context| context.id == id)
    }

    #[track_caller]
    fn context_mut<A: Action>(&mut self) -> &mut ActionContext {
        let id = TypeId::of::<A>();
        if let Some(index) = self.contexts.iter().position(|context| context.id == id) {
            return &mut self.contexts[index];
        }
        assert!(
            self.contexts.iter().all(|context| context.name != A::CONTEXT),
            "two contexts of actions are named `{}`: rename `{}`",
            A::CONTEXT,
            type_name::<A>(),
        );
        self.enabled.push(id);
        self.contexts.push_mut(ActionContext {
            id,
            name: A::CONTEXT,
            action_names: A::NAMES,
            bindings: vec![Vec::new(); A::ALL.len()],
            defaults: vec![Vec::new(); A::ALL.len()],
            output: |world| world.init_resource::<Actions<A>>().states_mut(),
        })
    }
}
