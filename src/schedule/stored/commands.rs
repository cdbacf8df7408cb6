//! The commands that trigger events, run one-shot systems, and add or remove either kind of stored system.

use std::any::type_name;

use super::{IntoObserver, ObserverId, RunSystemError, StoredId, StoredSystems, SystemId};
use crate::schedule::system::{In, SystemFunction, SystemOutput};
use crate::storage::Entity;
use crate::world::{BlockCommands, Commands, Event, World};

impl Commands<'_> {
    /// Queues [`World::add_observer`]. The id is good for other commands at once.
    pub fn add_observer<M>(&mut self, observer: impl IntoObserver<M>) -> ObserverId {
        let id = ObserverId(StoredId::unique());
        self.queue(move |world| observer.into_observer().add(world, id, None));
        id
    }

    /// Queues [`World::observe`]. The id is good for other commands at once.
    pub fn observe<M>(&mut self, entity: Entity, observer: impl IntoObserver<M>) -> ObserverId {
        let id = ObserverId(StoredId::unique());
        self.queue_skippable(move |world| observer.into_observer().add_to_entity(world, id, entity));
        id
    }

    /// Queues the removal of an observer, if the world has it by then.
    pub fn remove_observer(&mut self, observer: ObserverId) {
        self.queue(move |world| _ = world.remove_observer(observer));
    }

    /// Queues [`World::register_system`]. The id is good for other commands at once.
    pub fn register_system<I: 'static, O: 'static, M>(
        &mut self,
        system: impl SystemFunction<I, O, M>,
    ) -> SystemId<I, O> {
        let id = SystemId::unique();
        self.queue(move |world| world.store_system(id, system.into_typed(), false));
        id
    }

    /// Queues the end of a registered system, if the world has it by then.
    pub fn unregister_system<I: 'static, O: 'static>(&mut self, system: SystemId<I, O>) {
        self.queue(move |world| _ = world.unregister_system(system));
    }

    /// Queues [`World::run_system`]. An error, its own or the system's, goes to [`App::on_error`](crate::App::on_error).
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::SystemId;
    /// # #[derive(Component)] struct Guard;
    /// #[derive(Component)]
    /// struct Alarm(SystemId);
    ///
    /// fn sound(alarms: Query<&Alarm>, mut commands: Commands) {
    ///     alarms.iter().for_each(|alarm| commands.run_system(alarm.0));
    /// }
    ///
    /// let mut app = App::new();
    /// let call_guard = app.world_mut().register_system(|mut commands: Commands| _ = commands.spawn(Guard));
    /// app.world_mut().spawn(Alarm(call_guard));
    /// app.add_systems(FixedUpdate, sound).tick();
    /// assert_eq!(app.world_mut().query::<&Guard>().count(), 1);
    /// ```
    pub fn run_system<O: SystemOutput>(&mut self, system: SystemId<(), O>) {
        self.queue(move |world| world.run_by_command(system, ()));
    }

    /// [`run_system`](Self::run_system), for one that takes an [`In`].
    pub fn run_system_with<T: Send + 'static, O: SystemOutput>(&mut self, system: SystemId<In<T>, O>, input: T) {
        self.queue(move |world| world.run_by_command(system, In(input)));
    }

    /// Queues [`World::run_system_cached`]. Errors go where those of [`run_system`](Self::run_system) do.
    pub fn run_system_cached<O: SystemOutput, M, S: SystemFunction<(), O, M>>(&mut self, system: S) {
        self.queue_run::<S, O>(move |world| world.run_cached(system, ()));
    }

    /// [`run_system_cached`](Self::run_system_cached), for one that takes an [`In`].
    pub fn run_system_cached_with<T: Send + 'static, O: SystemOutput, M, S: SystemFunction<In<T>, O, M>>(
        &mut self,
        system: S,
        input: T,
    ) {
        self.queue_run::<S, O>(move |world| world.run_cached(system, In(input)));
    }

    /// Queues [`World::run_system_once`]. Errors go where those of [`run_system`](Self::run_system) do.
    pub fn run_system_once<O: SystemOutput, M, S: SystemFunction<(), O, M>>(&mut self, system: S) {
        self.queue_run::<S, O>(move |world| world.run_once(system, ()));
    }

    /// [`run_system_once`](Self::run_system_once), for one that takes an [`In`].
    pub fn run_system_once_with<T: Send + 'static, O: SystemOutput, M, S: SystemFunction<In<T>, O, M>>(
        &mut self,
        system: S,
        input: T,
    ) {
        self.queue_run::<S, O>(move |world| world.run_once(system, In(input)));
    }

    fn queue_run<S, O: SystemOutput>(
        &mut self,
        run: impl FnOnce(&mut World) -> Result<O, RunSystemError> + Send + 'static,
    ) {
        self.queue(|world| {
            let output = run(world);
            world.report_output(type_name::<S>(), output);
        });
    }
}

macro_rules! trigger {
    ($($commands:ident),*) => {$(
        impl $commands<'_> {
            /// Queues [`World::trigger`].
            #[inline]
            pub fn trigger<E: Event>(&mut self, event: E) {
                self.queue(move |world| world.trigger(event));
            }
        }
    )*};
}
trigger!(Commands, BlockCommands);

impl World {
    fn run_by_command<I: 'static, O: SystemOutput>(&mut self, id: SystemId<I, O>, input: I) {
        // Beforehand, since it may unregister itself.
        let name = StoredSystems::with_or_new(self, |systems, _, _| {
            systems.live.get(&id.0).and_then(|&slot| Some(systems.slots[slot].as_ref()?.name))
        });
        let output = self.run_stored(id, input);
        self.report_output(name.unwrap_or(type_name::<SystemId<I, O>>()), output);
    }

    fn report_output<O: SystemOutput>(&mut self, name: &'static str, output: Result<O, RunSystemError>) {
        if let Err(error) = output.map_err(Into::into).and_then(O::into_outcome) {
            StoredSystems::with_or_new(self, |systems, world, _| systems.failures.report(world, name, error));
        }
    }
}
