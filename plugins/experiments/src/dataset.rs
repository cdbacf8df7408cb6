//! What to record, and how often.

use std::any::type_name;
use std::fmt;

use stoa::{Component, ComponentType, DynamicQuery, Entity, Reflect, Reflected, Resource, Time, World};

use crate::error::{Result, invalid};
use crate::row::{Row, plain_type_name};

type ReadModel = Box<dyn Fn(&mut World, &str, &mut Row) -> Result<()> + Send + Sync>;
type ReadAgent = Box<dyn Fn(&World, Entity, &str, &mut Row) -> Result<()> + Send + Sync>;
type AgentFilter = Box<dyn Fn(&World, Entity) -> bool + Send + Sync>;

/// The columns of one CSV file, and how often it gets rows. Give it to a [`Recorder`](crate::Recorder) or a
/// [`Sweep`](crate::Sweep).
///
/// A row has the `tick` and the columns of the model. In a dataset of agents, the `entity` and its columns follow.
/// A value that is a struct gets a column for each field, such as `at.x` and `at.y`.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa_experiments::Dataset;
///
/// #[derive(Component)]
/// struct Sheep { at: Vec2, energy: f32 }
///
/// let totals = Dataset::model().column("sheep", |world| world.query::<&Sheep>().count());
/// let flock = Dataset::agents::<Sheep>().every(10).component::<Sheep>();
/// ```
#[must_use]
pub struct Dataset {
    period: u64,
    columns: Vec<(String, ReadModel)>,
    agents: Option<Agents>,
}

struct Agents {
    query: DynamicQuery,
    filters: Vec<AgentFilter>,
    columns: Vec<(String, ReadAgent)>,
}

impl Dataset {
    /// One row for each recorded tick.
    pub fn model() -> Self {
        Self { period: 1, columns: Vec::new(), agents: None }
    }

    /// One row for each recorded tick and each entity that has a `C`, in the order of a query.
    pub fn agents<C: Component>() -> Self {
        let query = DynamicQuery::new().with(ComponentType::of::<C>());
        Self { agents: Some(Agents { query, filters: Vec::new(), columns: Vec::new() }), ..Self::model() }
    }

    /// Records only the ticks that are multiples of `ticks`, and in a sweep the last of each run.
    ///
    /// # Panics
    /// If `ticks` is 0.
    #[track_caller]
    pub fn every(self, ticks: u64) -> Self {
        assert!(ticks > 0, "a dataset cannot be recorded every 0 ticks");
        Self { period: ticks, ..self }
    }

    /// Adds a value of the model. `read` has the world mutably so that it can make queries, and should change nothing.
    pub fn column<T: Reflect>(mut self, name: &str, read: impl Fn(&mut World) -> T + Send + Sync + 'static) -> Self {
        self.columns.push((name.into(), Box::new(move |world, name, row| row.push(name, Reflected::of(&read(world))))));
        self
    }

    /// Adds every field of a resource, as `Type.field`. It is an error to record while the resource is absent.
    pub fn resource<R: Resource>(mut self) -> Self {
        let read: ReadModel = Box::new(|world, name, row| match world.reflect_resource(type_name::<R>()) {
            Ok(resource) => row.push(name, resource),
            Err(error) => Err(invalid!("cannot record `{name}` at tick {}: {error}", tick_of(world)?)),
        });
        self.columns.push((plain_type_name::<R>().into(), read));
        self
    }

    /// Adds a value of each agent.
    ///
    /// # Panics
    /// Unless this is a dataset of [agents](Self::agents).
    #[track_caller]
    pub fn agent_column<T: Reflect>(
        mut self,
        name: &str,
        read: impl Fn(&World, Entity) -> T + Send + Sync + 'static,
    ) -> Self {
        let read: ReadAgent =
            Box::new(move |world, agent, name, row| row.push(name, Reflected::of(&read(world, agent))));
        self.agents_for("agent_column").columns.push((name.into(), read));
        self
    }

    /// Adds every field of a component, as `Type.field`. As in a query, an agent that lacks it has no row.
    ///
    /// # Panics
    /// Unless this is a dataset of [agents](Self::agents).
    #[track_caller]
    pub fn component<C: Component>(mut self) -> Self {
        let read: ReadAgent = Box::new(|world, agent, name, row| {
            row.push(name, world.reflect(agent, ComponentType::of::<C>()).expect("the query asks for it"))
        });
        let agents = self.agents_for("component");
        agents.query = std::mem::take(&mut agents.query).with(ComponentType::of::<C>());
        agents.columns.push((plain_type_name::<C>().into(), read));
        self
    }

    /// Records only the agents for which `keep` is true.
    ///
    /// # Panics
    /// Unless this is a dataset of [agents](Self::agents).
    #[track_caller]
    pub fn filter(mut self, keep: impl Fn(&World, Entity) -> bool + Send + Sync + 'static) -> Self {
        self.agents_for("filter").filters.push(Box::new(keep));
        self
    }

    #[track_caller]
    fn agents_for(&mut self, method: &str) -> &mut Agents {
        let Some(agents) = &mut self.agents else { panic!("`{method}` needs `Dataset::agents`, not `Dataset::model`") };
        agents
    }

    pub(crate) fn is_due(&self, tick: u64) -> bool {
        tick.is_multiple_of(self.period)
    }

    /// The names of the columns as they were given. Only a value can tell whether one has fields.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let of_model = self.columns.iter().map(|(name, _)| name.as_str());
        let of_agents = (self.agents.iter())
            .flat_map(|agents| ["entity"].into_iter().chain(agents.columns.iter().map(|(name, _)| name.as_str())));
        ["tick"].into_iter().chain(of_model).chain(of_agents)
    }

    /// Gives `emit` each row of the present tick. All begin with what `row` holds, and it is left holding that.
    pub(crate) fn sample(
        &self,
        world: &mut World,
        row: &mut Row,
        emit: &mut dyn FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        let given = row.len();
        row.push("tick", Reflected::of(&tick_of(world)?))?;
        self.columns.iter().try_for_each(|(name, read)| read(world, name, row))?;
        if let Some(Agents { query, filters, columns }) = &self.agents {
            let shared = row.len();
            for agent in query.iter(world).filter(|&agent| filters.iter().all(|keep| keep(world, agent))) {
                row.push("entity", Reflected::of(&agent))?;
                columns.iter().try_for_each(|(name, read)| read(world, agent, name, row))?;
                emit(row)?;
                row.truncate(shared);
            }
        } else {
            emit(row)?;
        }
        row.truncate(given);
        Ok(())
    }

    /// A sweep's folder keeps this, and refuses a sweep for which it differs.
    pub(crate) fn describe(&self) -> String {
        format!("{:?} every {}", Vec::from_iter(self.names()), self.period)
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Dataset({})", self.describe())
    }
}

pub fn tick_of(world: &World) -> Result<u64> {
    let time = world.get_resource::<Time>();
    Ok(time.ok_or_else(|| invalid!("only the world of an `App` has ticks to record"))?.fixed().steps())
}
