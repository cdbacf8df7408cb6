//! States as a game sees them. [`transitions`](super::transitions) moves from one to the next.

use std::any::type_name;
use std::fmt::Debug;

use stoa_derive::Component;

use crate::schedule::{Res, Stage};
use crate::world::{Checksum, Digest, Form, Resource, Shape, SnapshotInfo, Value};

/// The scenes or modes of a game, of which it is in exactly one. Derive it for a fieldless enum.
///
/// Each such type is independent of the others, so a pause need not end the level. When one changes:
///
/// 1. The old state's [`OnExit`] stage runs.
/// 2. Its [`DespawnOnExit`] entities are despawned.
/// 3. Its [resources](crate::World::insert_scoped_resource) and [clean-ups](crate::World::add_scoped_cleanup) go,
///    last first.
/// 4. [`State`] changes, and the new state's [`OnEnter`] stage runs.
///
/// A state is part of a snapshot, unless its type has `#[states(transient)]`.
///
/// ```
/// use stoa::prelude::*;
///
/// #[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
/// enum Scene { Title, Match }
///
/// fn show_title(mut commands: Commands) {
///     commands.spawn((Name::new("logo"), DespawnOnExit(Scene::Title)));
/// }
///
/// fn start_match(mut next: ResMut<NextState<Scene>>) {
///     next.set(Scene::Match);
/// }
///
/// let mut app = App::new();
/// app.insert_state(Scene::Title).add_systems(OnEnter(Scene::Title), show_title);
/// app.add_systems(FixedUpdate, start_match.run_if(in_state(Scene::Title))).tick();
/// assert_eq!(app.world().resource::<State<Scene>>().get(), Scene::Match);
/// assert!(app.world().is_empty());
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a state", note = "add `#[derive(States)]` to `{Self}`")]
pub trait States: Copy + Eq + Debug + Send + Sync + 'static {
    #[doc(hidden)]
    const TRANSIENT: bool;

    /// Tells the values of one type apart.
    #[doc(hidden)]
    fn name_of(value: &Self) -> &'static str;
}

/// The resource that says which of the [`States`] `S` the app is in. It counts as changed after each transition.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
/// let mut app = App::new();
/// app.insert_state(Scene::Title).tick();
/// let scene = app.world().resource::<State<Scene>>();
/// assert_eq!((scene.get(), scene.previous()), (Scene::Title, None));
/// ```
#[derive(Clone, Debug)]
pub struct State<S: States> {
    pub(super) current: S,
    pub(super) previous: Option<S>,
    /// False until the first state's `OnEnter` has run.
    pub(super) entered: bool,
}

impl<S: States> Resource for State<S> {
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::cloned("State", S::TRANSIENT, |state, digest| {
        (S::name_of(&state.current), state.previous.as_ref().map(S::name_of)).feed(digest);
    });

    /// It reads as the name of the current state.
    const REFLECTED_SHAPE: &'static Shape = &Shape {
        form: Form::Scalar(|state| {
            state.downcast_ref::<Self>().map_or(Value::Opaque, |it| S::name_of(&it.current).into())
        }),
        ..Shape::opaque::<Self>()
    };
}

impl<S: States> State<S> {
    pub(super) fn new(first: S) -> Self {
        Self { current: first, previous: None, entered: false }
    }

    /// The current state.
    pub fn get(&self) -> S {
        self.current
    }

    /// The state before the last transition, if there has been one.
    pub fn previous(&self) -> Option<S> {
        self.previous
    }
}

/// The resource by which systems ask for another of the [`States`] `S`.
///
/// A request from a fixed stage takes effect right after its tick, so the next tick is in the new state
/// at any frame rate. Any other takes effect at the start of the next frame, even while time is paused.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
/// fn start_match(mut next: ResMut<NextState<Scene>>) {
///     next.set(Scene::Match);
/// }
///
/// let mut app = App::new();
/// app.insert_state(Scene::Title).add_systems(FixedUpdate, start_match).tick();
/// assert_eq!(app.world().resource::<State<Scene>>().get(), Scene::Match);
/// ```
#[derive(Clone, Debug)]
pub struct NextState<S: States>(pub(super) Option<S>);

impl<S: States> Resource for NextState<S> {
    const SNAPSHOT_INFO: SnapshotInfo<Self> =
        SnapshotInfo::cloned("NextState", S::TRANSIENT, |next, digest| next.0.as_ref().map(S::name_of).feed(digest));
}

impl<S: States> NextState<S> {
    /// Asks for `state`, in place of any earlier request. Asking for the current state restarts it.
    pub fn set(&mut self, state: S) {
        self.0 = Some(state);
    }

    /// The request that has yet to take effect.
    pub fn get(&self) -> Option<S> {
        self.0
    }
}

/// The stage that runs as a state begins. [`Time`](super::Time) reads the fixed clock in it.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
/// fn kick_off(mut commands: Commands) {
///     commands.spawn(Name::new("ball"));
/// }
///
/// let mut app = App::new();
/// app.insert_state(Scene::Match).add_systems(OnEnter(Scene::Match), kick_off).tick();
/// assert!(app.world().find(&Name::new("ball")).is_some());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OnEnter<S: States>(pub S);

/// The stage that runs as a state ends, while all that is scoped to it is still there.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
/// # #[derive(Resource)] struct Played(u32);
/// let mut app = App::new();
/// app.insert_state(Scene::Match).insert_resource(Played(0));
/// app.add_systems(OnExit(Scene::Match), |mut played: ResMut<Played>| played.0 += 1);
/// app.world_mut().resource_mut::<NextState<Scene>>().set(Scene::Title);
/// app.tick();
/// assert_eq!(app.world().resource::<Played>().0, 1);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OnExit<S: States>(pub S);

impl<S: States> Stage for OnEnter<S> {
    const IS_TRANSITION: bool = true;

    fn name_of(Self(state): &Self) -> &'static str {
        S::name_of(state)
    }
}

impl<S: States> Stage for OnExit<S> {
    const IS_TRANSITION: bool = true;

    fn name_of(Self(state): &Self) -> &'static str {
        S::name_of(state)
    }
}

/// Despawns the entity and its descendants when this state next ends, even if it is [`Disabled`](crate::Disabled).
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
/// let mut app = App::new();
/// let logo = app.insert_state(Scene::Title).world_mut().spawn(DespawnOnExit(Scene::Title));
/// app.world_mut().resource_mut::<NextState<Scene>>().set(Scene::Match);
/// app.tick();
/// assert!(!app.world().contains(logo));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct DespawnOnExit<S: States>(pub S);

impl<S: States> Checksum for DespawnOnExit<S> {
    fn feed(&self, digest: &mut Digest) {
        S::name_of(&self.0).feed(digest);
    }
}

/// Makes a run condition: the app is in `state`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
/// fn throw_confetti(mut commands: Commands) {
///     commands.spawn(Name::new("confetti"));
/// }
///
/// let mut app = App::new();
/// app.insert_state(Scene::Title).add_systems(FixedUpdate, throw_confetti.run_if(in_state(Scene::Match))).tick();
/// assert!(app.world().is_empty());
/// ```
///
/// # Panics
/// The condition does, if the state's type was never given to [`App::insert_state`](super::App::insert_state).
pub fn in_state<S: States>(state: S) -> impl FnMut(Option<Res<'_, State<S>>>) -> bool + Copy {
    move |current| match current {
        Some(current) => current.get() == state,
        None => panic!("the app has no state of type `{}`: add one with `App::insert_state`", type_name::<S>()),
    }
}
