//! Disposes of resources and runs callbacks, last first, when a state ends and when the app is dropped.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::{App, OnExit, States};
use crate::schedule::StageLabel;
use crate::storage::FirstPanic;
use crate::world::{Commands, Resource, ResourceId, SnapshotInfo, World};

/// What is yet to be disposed of, oldest first.
#[derive(Default)]
pub(super) struct Cleanups(Vec<Cleanup>);

/// Not derived, so that a snapshot reuses its memory.
impl Clone for Cleanups {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// It is left out of the checksum, since two peers in a match may have different things to clean up.
impl Resource for Cleanups {
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::UNCHECKED;
}

#[derive(Clone)]
struct Cleanup {
    /// The exit of the state that it is scoped to, if any.
    scope: Option<StageLabel>,
    /// How many resources had been inserted when it was added. As the app is dropped, later ones go before it runs.
    insertions: u64,
    action: CleanupAction,
}

#[derive(Clone)]
enum CleanupAction {
    Remove(ScopedResource),
    /// `Fn` and shared, so that a copy of the list can run it again.
    Call(Arc<dyn Fn(&mut World) + Send + Sync>),
}

#[derive(Clone)]
struct ScopedResource {
    id: ResourceId,
    type_id: TypeId,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a saved game asks for it"))]
    state: Arc<dyn Any + Send + Sync>,
}

impl Cleanup {
    fn resource(&self) -> Option<&ScopedResource> {
        match &self.action {
            CleanupAction::Remove(resource) => Some(resource),
            CleanupAction::Call(_) => None,
        }
    }

    fn removes(&self, resource: TypeId) -> bool {
        self.resource().is_some_and(|scoped| scoped.type_id == resource)
    }
}

impl World {
    /// Stores a resource, replacing the one of its type, and removes it when `state` next ends.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum Scene { Title, Match }
    /// #[derive(Resource)]
    /// struct Score(u32);
    ///
    /// fn kick_off(mut commands: Commands) {
    ///     commands.insert_scoped_resource(Scene::Match, Score(0));
    ///     commands.add_scoped_cleanup(Scene::Match, |world| println!("{} goals", world.resource::<Score>().0));
    /// }
    ///
    /// let mut app = App::new();
    /// app.insert_state(Scene::Match).add_systems(OnEnter(Scene::Match), kick_off).tick();
    /// app.world_mut().resource_mut::<NextState<Scene>>().set(Scene::Title);
    /// app.tick();
    /// assert!(app.world().get_resource::<Score>().is_none());
    /// ```
    pub fn insert_scoped_resource<R: Resource>(&mut self, state: impl States, resource: R) {
        let (id, type_id) = (self.register_resource::<R>(), TypeId::of::<R>());
        self.clear_scope(type_id);
        // A replacement would keep the old one's place in the order.
        self.remove_resource::<R>();
        self.insert_resource(resource);
        let resource = ScopedResource { id, type_id, state: Arc::new(state) };
        self.push_cleanup(Some(scope_of(state)), CleanupAction::Remove(resource));
    }

    /// Calls `cleanup` once: when `state` next ends, or else when the app is dropped.
    pub fn add_scoped_cleanup(&mut self, state: impl States, cleanup: impl Fn(&mut Self) + Send + Sync + 'static) {
        self.push_cleanup(Some(scope_of(state)), CleanupAction::Call(Arc::new(cleanup)));
    }

    /// Calls `cleanup` once, when the app that owns this world is dropped.
    ///
    /// Resources and clean-ups go in the reverse of the order that they came in, so each clean-up
    /// still finds the resources that were there when it was added.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Resource)]
    /// struct Best(u32);
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Best(7));
    /// app.world_mut().add_cleanup(|world| println!("the best score was {}", world.resource::<Best>().0));
    /// ```
    pub fn add_cleanup(&mut self, cleanup: impl Fn(&mut Self) + Send + Sync + 'static) {
        self.push_cleanup(None, CleanupAction::Call(Arc::new(cleanup)));
    }

    /// Disposes of the resources and callbacks that are scoped to `state`.
    pub(super) fn clean_up_after(&mut self, state: impl States) {
        let (scope, mut panics) = (Some(scope_of(state)), FirstPanic::default());
        if let Some(Cleanups(all)) = self.get_resource_mut() {
            // Moves them to the end of the list, where removing one shifts no others.
            all.sort_by_key(|cleanup| cleanup.scope == scope);
        }
        while let Some(cleanup) = self.pop_cleanup(|cleanup| cleanup.scope == scope) {
            panics.catch(|| cleanup.action.run(self));
        }
        panics.resume();
    }

    /// The types of the resources that are scoped to some `S`, oldest first. One that has been removed still counts.
    #[cfg(feature = "serde")]
    pub(crate) fn scoped_resources<S: States>(&self) -> impl Iterator<Item = (TypeId, S)> {
        let all = self.get_resource::<Cleanups>().into_iter().flat_map(|all| &all.0).filter_map(Cleanup::resource);
        all.filter_map(|resource| Some((resource.type_id, *resource.state.downcast_ref()?)))
    }

    /// Gives these resources these scopes, oldest first.
    ///
    /// One that has its scope already is never moved behind a callback, which may need to find it.
    #[cfg(feature = "serde")]
    pub(crate) fn set_scopes<S: States>(&mut self, scopes: &[(ResourceId, TypeId, S)]) {
        let latest = self.resources().insertions();
        let Cleanups(all) = self.init_resource();
        let mut next = all.len();
        for &(id, type_id, state) in scopes.iter().rev() {
            let scope = Some(scope_of(state));
            if let Some(old) = all.iter().position(|cleanup| cleanup.removes(type_id)) {
                if old < next && all[old].scope == scope {
                    next = old;
                    continue;
                }
                all.remove(old);
                next -= usize::from(old < next);
            }
            let insertions = all.get(next).map_or(latest, |next| next.insertions);
            let action = CleanupAction::Remove(ScopedResource { id, type_id, state: Arc::new(state) });
            all.insert(next, Cleanup { scope, insertions, action });
        }
    }

    pub(crate) fn clear_scope(&mut self, resource: TypeId) {
        self.init_resource::<Cleanups>().0.retain(|cleanup| !cleanup.removes(resource));
    }

    fn push_cleanup(&mut self, scope: Option<StageLabel>, action: CleanupAction) {
        let insertions = self.resources().insertions();
        self.init_resource::<Cleanups>().0.push(Cleanup { scope, insertions, action });
    }

    fn pop_cleanup(&mut self, wanted: impl Fn(&Cleanup) -> bool) -> Option<Cleanup> {
        let position = self.get_resource::<Cleanups>()?.0.iter().rposition(wanted)?;
        Some(self.resource_mut::<Cleanups>().0.remove(position))
    }
}

#[cfg(feature = "serde")]
impl World {
    /// The names of the scoped resources that snapshots hold.
    ///
    /// # Errors
    /// If a clean-up is a callback. It says when that runs.
    pub(crate) fn simulation_scopes(&self) -> Result<Vec<&'static str>, String> {
        let mut names = Vec::new();
        for cleanup in self.get_resource::<Cleanups>().into_iter().flat_map(|all| &all.0) {
            let Some(resource) = cleanup.resource() else {
                return Err(cleanup
                    .scope
                    .map_or("when the app is dropped".into(), |scope| format!("after {}", scope.name)));
            };
            names.extend(self.name_in_simulation(resource.id));
        }
        Ok(names)
    }

    /// Lets every resource that snapshots hold outlast its state.
    pub(crate) fn clear_simulation_scopes(&mut self) {
        let mut all = std::mem::take(&mut self.init_resource::<Cleanups>().0);
        all.retain(|cleanup| cleanup.resource().is_none_or(|resource| self.name_in_simulation(resource.id).is_none()));
        self.resource_mut::<Cleanups>().0 = all;
    }
}

impl Commands<'_> {
    /// Queues [`World::insert_scoped_resource`].
    pub fn insert_scoped_resource<R: Resource>(&mut self, state: impl States, resource: R) {
        self.queue(move |world| world.insert_scoped_resource(state, resource));
    }

    /// Queues [`World::add_scoped_cleanup`].
    pub fn add_scoped_cleanup(&mut self, state: impl States, cleanup: impl Fn(&mut World) + Send + Sync + 'static) {
        self.queue(move |world| world.add_scoped_cleanup(state, cleanup));
    }

    /// Queues [`World::add_cleanup`].
    pub fn add_cleanup(&mut self, cleanup: impl Fn(&mut World) + Send + Sync + 'static) {
        self.queue(|world| world.add_cleanup(cleanup));
    }
}

impl CleanupAction {
    fn run(self, world: &mut World) {
        match self {
            Self::Remove(resource) => world.remove_resource_by_id(resource.id),
            Self::Call(callback) => callback(world),
        }
    }
}

/// Clean-ups run here and not at the end of `run`, because the caller of `run` may want to look at the world,
/// or run it again.
impl Drop for App {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        while let Some(cleanup) = self.world.pop_cleanup(|_| true) {
            self.world.drop_resources_since(cleanup.insertions, &mut panics);
            panics.catch(|| cleanup.action.run(&mut self.world));
        }
        panics.resume_unless_unwinding();
    }
}

fn scope_of(state: impl States) -> StageLabel {
    StageLabel::of(OnExit(state))
}
