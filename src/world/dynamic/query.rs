use std::convert::Infallible;
use std::ops::Range;

use smallvec::SmallVec;

use crate::storage::{ComponentId, Entity, Table, TableId, Tick};
use crate::world::{ComponentType, Components, ReflectError, World};

/// A query that is put together at run time, of Rust components and [defined](World::define_component) ones alike.
///
/// It finds entities, in the order that a [`Query`](crate::Query) would. Read each with [`World::reflect`], which also
/// serves for an optional component, and write it with [`World::set_field`]. A system that runs one takes `&mut World`.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{DynamicQuery, Reflect};
///
/// #[derive(Component, Reflect)]
/// struct Health(u32);
///
/// #[derive(Component)]
/// struct Undead;
///
/// let mut world = World::new();
/// let (knight, ghoul) = (world.spawn(Health(1)), world.spawn((Health(1), Undead)));
///
/// let (health, undead) = (world.component_type("Health")?, world.component_type("Undead")?);
/// let mut living = DynamicQuery::new().with(health).without(undead);
/// living.try_for_each(&mut world, |world, entity| world.set_field(entity, health, "0", 10))?;
/// assert_eq!([knight, ghoul].map(|entity| world.get::<Health>(entity).unwrap().0), [10, 1]);
/// # Ok::<(), stoa::ReflectError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DynamicQuery {
    terms: Vec<(Option<ComponentType>, Term)>,
    includes_hidden: bool,
    last_run: Option<Tick>,
}

#[derive(Clone, Copy, Debug)]
struct Term {
    test: Test,
    /// Whether the next term will do instead.
    has_alternative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Test {
    With,
    Without,
    Added,
    Changed,
}

impl DynamicQuery {
    /// One that finds every entity which is neither [`Disabled`](crate::Disabled) nor a [`Prefab`](crate::Prefab).
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for a component.
    pub fn with(self, ty: ComponentType) -> Self {
        self.and(Some(ty), Test::With, false)
    }

    /// Asks for its absence.
    pub fn without(self, ty: ComponentType) -> Self {
        self.and(Some(ty), Test::Without, false)
    }

    /// Asks for at least one of several.
    pub fn any_of(self, types: impl IntoIterator<Item = ComponentType>) -> Self {
        types.into_iter().fold(self, |query, ty| query.and(Some(ty), Test::With, true)).and(None, Test::With, false)
    }

    /// Asks for a component that has been [`Added`](crate::Added), as [`changed`](Self::changed) reckons time.
    ///
    /// # Errors
    /// If it is not tracked.
    pub fn added(self, ty: ComponentType) -> Result<Self, ReflectError> {
        self.and_tracked(ty, Test::Added)
    }

    /// Asks for a component that has [`Changed`](crate::Changed).
    ///
    /// In an exclusive system it looks back to that system's last run, which snapshots and checkpoints hold. Elsewhere
    /// it looks back to the end of this query's last [`for_each`](Self::for_each), which must have been on the same world.
    ///
    /// # Errors
    /// If it is not tracked.
    pub fn changed(self, ty: ComponentType) -> Result<Self, ReflectError> {
        self.and_tracked(ty, Test::Changed)
    }

    /// Finds disabled entities and prefabs too. Naming `Disabled` or `Prefab` in a term does that for one of them.
    pub fn include_hidden(self) -> Self {
        Self { includes_hidden: true, ..self }
    }

    /// The entities that it finds. This uses up no changes.
    pub fn iter<'w>(&self, world: &'w World) -> impl Iterator<Item = Entity> + use<'w> {
        let filter = self.resolve(world);
        let mut tables = world.tables.listed();
        let mut current: Option<(TableId, Range<usize>, bool)> = None;
        std::iter::from_fn(move || {
            loop {
                if let Some((table, rows, all_pass)) = &mut current
                    && let Some(row) = rows.find(|&row| *all_pass || filter.passes_row(world, *table, row))
                {
                    return Some(world.tables[*table].entities()[row]);
                }
                let (id, table) = tables.next()?;
                let verdict = filter.verdict_on(table);
                current = (verdict != Some(false)).then_some((id, 0..table.len(), verdict == Some(true)));
            }
        })
    }

    /// Calls `f` for each entity that it finds at the start, unless that has ceased to match by its turn. `f` may do
    /// anything to the world.
    pub fn for_each(&mut self, world: &mut World, mut f: impl FnMut(&mut World, Entity)) {
        let Ok(()) = self.try_for_each(world, |world, entity| {
            f(world, entity);
            Ok::<(), Infallible>(())
        });
    }

    /// [`for_each`](Self::for_each), until `f` fails.
    ///
    /// # Errors
    /// That of `f`. The changes that the query looked for are then not used up.
    pub fn try_for_each<E>(
        &mut self,
        world: &mut World,
        mut f: impl FnMut(&mut World, Entity) -> Result<(), E>,
    ) -> Result<(), E> {
        world.tables.unlist_empty();
        world.with_entity_list(|world, found| {
            found.extend(self.iter(world));
            let known_types = |world: &World| (world.id, world.components.infos().len());
            let (mut filter, mut known) = (self.resolve(world), known_types(world));
            found.iter().try_for_each(|&entity| {
                if known != known_types(world) {
                    (filter, known) = (self.resolve(world), known_types(world));
                }
                let passes = world.locate(entity).is_ok_and(|at| filter.passes_row(world, at.table, at.row()));
                if passes { f(world, entity) } else { Ok(()) }
            })
        })?;
        let reads_ticks = self.terms.iter().any(|(_, term)| matches!(term.test, Test::Added | Test::Changed));
        if reads_ticks && !world.exclusive.running.is_held() {
            self.last_run = Some(world.now.tick);
            world.advance_tick(1);
        }
        Ok(())
    }

    fn and(mut self, ty: Option<ComponentType>, test: Test, has_alternative: bool) -> Self {
        self.terms.push((ty, Term { test, has_alternative }));
        self
    }

    fn and_tracked(self, ty: ComponentType, test: Test) -> Result<Self, ReflectError> {
        if ty.is_tracked() { Ok(self.and(Some(ty), test, false)) } else { Err(ReflectError::Untracked(ty.name())) }
    }

    fn resolve(&self, world: &World) -> ResolvedTerms {
        let resolve = |&(ty, term): &(Option<_>, Term)| (ty.and_then(|ty| world.components.find(ty)), term);
        let mut terms: SmallVec<_> = self.terms.iter().map(resolve).collect();
        for hidden in [Components::DISABLED, Components::PREFAB] {
            if !self.includes_hidden && terms.iter().all(|&(component, _)| component != Some(hidden)) {
                terms.push((Some(hidden), Term { test: Test::Without, has_alternative: false }));
            }
        }
        let since = if world.exclusive.running.is_held() { Some(world.exclusive.since) } else { self.last_run };
        ResolvedTerms { terms, since: since.unwrap_or(Tick::NEVER) }
    }
}

/// A query's terms in one world. A component that it has not met is `None`, and no entity has it.
struct ResolvedTerms {
    terms: SmallVec<[(Option<ComponentId>, Term); 16]>,
    since: Tick,
}

impl ResolvedTerms {
    /// An entity must pass one term of each.
    fn clauses(&self) -> impl Iterator<Item = &[(Option<ComponentId>, Term)]> {
        self.terms.split_inclusive(|(_, term)| !term.has_alternative)
    }

    /// Whether all rows pass or none does. `None` if each must be tested.
    fn verdict_on(&self, table: &Table) -> Option<bool> {
        let verdict = |&(component, Term { test, .. }): &(Option<ComponentId>, Term)| match component
            .filter(|&id| table.find_any(id).is_some())
        {
            None => Some(test == Test::Without),
            Some(id) if table.has(id) && matches!(test, Test::With | Test::Without) => Some(test == Test::With),
            Some(_) => None,
        };
        if self.clauses().any(|clause| clause.iter().all(|term| verdict(term) == Some(false))) {
            return Some(false);
        }
        self.clauses().all(|clause| clause.iter().any(|term| verdict(term) == Some(true))).then_some(true)
    }

    fn passes_row(&self, world: &World, table: TableId, row: usize) -> bool {
        let table = &world.tables[table];
        assert!(row < table.len());
        let passes = |&(component, Term { test, .. }): &(Option<ComponentId>, Term)| {
            let Some((holder, column)) = component.and_then(|id| table.find_at(id, row)) else {
                return test == Test::Without;
            };
            let ticks = match test {
                Test::With | Test::Without => return test == Test::With,
                Test::Added => &holder.ticks(column).added,
                Test::Changed => &holder.ticks(column).changed,
            };
            // SAFETY: a row that has a tracked component has its ticks, which are written only through `&mut World`.
            self.since < unsafe { ticks.rows_from(row).read() }
        };
        self.clauses().all(|clause| clause.iter().any(passes))
    }
}
