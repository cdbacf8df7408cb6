//! Changes to all the entities that match a query.

use std::marker::PhantomData;

use super::terms::Resolve;
use super::{QueryData, QueryFilter, With};
use crate::storage::{Entity, FirstPanic, TableId};
use crate::world::{Bundle, Commands, Component, EntityError, World, assert_no_repeats};

impl World {
    /// Gives a clone of `bundle` to every entity that passes `F`, moving whole tables where it can.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Enemy;
    /// #[derive(Component, Clone)]
    /// struct Frozen;
    ///
    /// let mut world = World::new();
    /// world.spawn_batch((0..1000).map(|_| Enemy));
    /// world.insert_all::<With<Enemy>>(Frozen)?;
    /// assert_eq!(world.query::<&Frozen>().count(), 1000);
    ///
    /// world.remove_all::<Frozen, ()>();
    /// assert_eq!(world.despawn_all::<Without<Frozen>>(), 1000);
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// # Errors
    /// The first that [`insert`](Self::insert) gives. The other entities still get the bundle.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    pub fn insert_all<F: QueryFilter + 'static>(&mut self, bundle: impl Bundle + Clone) -> Result<(), EntityError> {
        self.insert_clones::<F, _>(&bundle)
    }

    fn insert_clones<F: QueryFilter + 'static, B: Bundle + Clone>(&mut self, bundle: &B) -> Result<(), EntityError> {
        assert_no_repeats::<B>();
        let mut outcome = Ok(());
        self.for_each_target::<Inserting<B>, F>(|world, target| {
            outcome = outcome.and(match target {
                BulkTarget::Table(table, len) => world.insert_into_table(table, len, bundle),
                BulkTarget::Entity(entity) => world.insert(entity, bundle.clone()),
            });
        });
        outcome
    }

    /// Drops the `T` of every entity that has one and passes `F`, moving whole tables where it can.
    pub fn remove_all<T: Component, F: QueryFilter + 'static>(&mut self) {
        self.for_each_target::<Removing, (With<T>, F)>(|world, target| match target {
            BulkTarget::Table(table, _) => world.remove_from_table::<T>(table),
            BulkTarget::Entity(entity) => _ = world.remove::<T>(entity),
        });
    }

    /// [`despawn_batch`](Self::despawn_batch) on every entity that passes `F`.
    pub fn despawn_all<F: QueryFilter + 'static>(&mut self) -> usize {
        self.despawn_where::<(), F>(|()| true)
    }

    /// [`despawn_batch`](Self::despawn_batch) on every entity that matches and that `predicate` picks.
    /// The survivors keep their order.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Age(u32);
    /// let mut world = World::new();
    /// world.spawn_batch([3, 99, 1, 2].map(Age));
    /// world.despawn_where::<&Age, ()>(|age| age.0 > 90);
    /// assert!(world.query::<&Age>().iter().map(|age| age.0).eq([3, 1, 2]));
    ///
    /// world.sort_by_key::<&Age, _>(|age| age.0);
    /// assert!(world.query::<&Age>().iter().map(|age| age.0).eq([1, 2, 3]));
    /// ```
    pub fn despawn_where<D: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
        mut predicate: impl FnMut(D::Item<'_>) -> bool,
    ) -> usize {
        self.with_entity_list(|world, list| {
            let rows = world.query_as::<Despawning, (Entity, D), F>().into_iter();
            rows.for_each(|(entity, item)| list.extend(predicate(item).then_some(entity)));
            world.despawn_batch(list.drain(..))
        })
    }

    /// Sorts the rows of each table that matches `D`. Rows with equal keys keep their order.
    ///
    /// Queries then visit each table in that order, until a row is added or removed. Rows that lack a sparse component
    /// or an ancestor which `D` needs go last.
    pub fn sort_by_key<D: QueryData + 'static, K: Ord>(
        &mut self,
        mut key: impl FnMut(<D::ReadOnly as QueryData>::Item<'_>) -> K,
    ) {
        let mut position = 0;
        loop {
            let query = self.query::<D>();
            let Some(&id) = query.state.matches.tables().get(position) else { return };
            if position == 0 {
                query.fetch_resident();
            }
            let columns = query.state.data.resolve(&query.cell.tables()[id]).expect("the table matches");
            self.sort_table(id, |world, a, b| {
                let (table, ancestry) = (&world.tables()[id], world.cell().ancestry());
                // SAFETY: no lane moves until all rows have been compared, and nothing can write a shared world.
                let lacks = [a, b].map(|row| !unsafe { D::Ids::yields_row(&columns, table, row, ancestry) });
                if lacks.contains(&true) {
                    return lacks[0].cmp(&lacks[1]);
                }
                let [a, b] = [a, b].map(|row| {
                    // SAFETY: no lane moves until all rows have been compared. This one has the data and is only read,
                    // and nothing can write a shared world.
                    key(unsafe {
                        D::ReadOnly::item(&D::ReadOnly::fetch(&columns, table, row, world.now(), ancestry), 0)
                    })
                });
                a.cmp(&b)
            });
            position += 1;
        }
    }

    /// Decides what passes `F` before `change` is called on any of it.
    fn for_each_target<Purpose: 'static, F: QueryFilter + 'static>(
        &mut self,
        mut change: impl FnMut(&mut Self, BulkTarget),
    ) {
        self.with_table_list(|world, targets| {
            world.with_entity_list(|world, entities| {
                if F::PER_ROW {
                    entities.extend(&world.query_as::<Purpose, Entity, F>());
                } else {
                    targets.extend(world.matching_tables::<F>().filter(|&(_, len)| len > 0));
                }
                world.holding_reactions(|world| {
                    let tables = targets.drain(..).map(|(table, len)| BulkTarget::Table(table, len));
                    let mut panics = FirstPanic::default();
                    for target in tables.chain(entities.iter().copied().map(BulkTarget::Entity)) {
                        panics.catch(|| change(world, target));
                    }
                    panics.resume();
                });
            })
        });
    }
}

impl Commands<'_> {
    /// Queues [`World::despawn_all`]. The filter is tried at the flush.
    pub fn despawn_all<F: QueryFilter + 'static>(&mut self) {
        self.queue(|world| _ = world.despawn_all::<F>());
    }

    /// Queues [`World::despawn_where`]. The query runs at the flush.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Age(u32);
    /// # #[derive(Component)] struct Spark;
    /// # #[derive(Resource)] struct Feast;
    /// fn winter(mut commands: Commands) {
    ///     commands.despawn_where::<&Age, ()>(|age| age.0 > 90);
    ///     commands.despawn_all::<With<Spark>>();
    ///     commands.remove_resource::<Feast>();
    /// }
    ///
    /// let mut app = App::new();
    /// let [young, ..] = [3, 99].map(|age| app.world_mut().spawn(Age(age)));
    /// app.insert_resource(Feast).world_mut().spawn(Spark);
    /// app.add_systems(FixedUpdate, winter).tick();
    /// assert!(app.world_mut().query::<Entity>().iter().eq([young]) && app.world().get_resource::<Feast>().is_none());
    /// ```
    pub fn despawn_where<D: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
        predicate: impl FnMut(D::Item<'_>) -> bool + Send + 'static,
    ) {
        self.queue(|world| _ = world.despawn_where::<D, F>(predicate));
    }
}

// The purposes that keep each kind of change's query apart from the user's.
struct Inserting<B>(PhantomData<B>);
struct Removing;
struct Despawning;

/// What a bulk change is applied to.
enum BulkTarget {
    /// The first so many rows. Any after them have arrived during this change.
    Table(TableId, usize),
    Entity(Entity),
}
