//! What is measured, and what Stoa aims for.

use Aim::{Floor, Ratio};

/// For the workloads that have threads on.
pub const THREADS: usize = 2;

pub const COUNTERS: usize = 10;
pub const SYSTEMS_PER_COUNTER: usize = 10;

pub const EDGES: usize = 4;

/// The work of one step. Outside of `Balls`, an entity is a `Matrix`, a `Position`, a `Rotation` and a `Velocity`.
#[derive(Clone, Copy)]
pub enum Task {
    /// The four rules of the bouncing balls on so many balls, on one thread.
    Balls(usize),
    /// Adds each velocity to its position.
    Iterate { tables: usize, rows: usize },
    /// Spawns so many entities at once, into a world that has held as many before.
    SpawnBatch(usize),
    /// The same, one by one.
    SpawnSingle(usize),
    /// Despawns so many entities one by one, oldest first.
    Despawn(usize),
    /// Gives a `Health` to each of so many entities, and then takes it from each.
    AddRemove(usize),
    /// The same through a command buffer, which is applied after each half.
    AddRemoveDeferred(usize),
    /// `AddRemove`, with a `Health` that Stoa keeps sparse.
    AddRemoveSparse(usize),
    /// Adds each `Health` to its position. Of so many entities a random `percent` have one, which Stoa keeps sparse.
    QuerySparse { count: usize, percent: usize },
    /// Triggers so many `Hit`s. An observer adds each to the position of its own entity if `aimed`, or else to one sum.
    Trigger { count: usize, aimed: bool },
    /// Gives each of so many entities [`EDGES`] weighted edges, to some of the first `hubs`, and then removes them all.
    ///
    /// Few hubs suit flecs, which has a table for each set of targets. With many, most entities have a set of their own.
    AddRemoveEdges { count: usize, hubs: usize },
    /// Reads the weight of each of those edges, in any order.
    WalkEdges { count: usize, hubs: usize },
    /// Tags all that have a `Position`, and then untags them.
    TagByQuery(usize),
    /// Reads the position of each of so many entities by its id, in a random order.
    RandomGet(usize),
    /// Finds and reads the 1% of so many `Goal`s that have been written. The writing is not timed.
    Changed { count: usize, scattered: bool },
    /// Runs a schedule in which each system increments the counter of one entity.
    Schedule,
    /// Inverts the matrix of each of so many entities several times, on [`THREADS`] threads.
    ParallelHeavy(usize),
}

/// Each contender gets `rounds` turns of `steps` steps.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rounds: usize,
    pub steps: usize,
}

#[derive(Clone, Copy)]
pub enum Aim {
    /// The least that the best peer's time divided by Stoa's should be.
    Ratio(f64),
    /// No library can be much faster than hand-written code, and Stoa should be within 5% of that.
    Floor,
}

pub struct Workload {
    pub name: &'static str,
    pub task: Task,
    pub aim: Aim,
    pub pace: Pace,
}

impl Workload {
    /// Sparse sets buy cheap insertion with slower queries, so on these they are shown but not the mark to beat.
    pub fn is_against_tables_only(&self) -> bool {
        matches!(self.task, Task::AddRemove(_) | Task::AddRemoveDeferred(_))
    }
}

const fn workload(name: &'static str, task: Task, aim: Aim, rounds: usize, steps: usize) -> Workload {
    Workload { name, task, aim, pace: Pace { rounds, steps } }
}

const MILLION: usize = 1_000_000;

#[rustfmt::skip]
pub static WORKLOADS: [Workload; 26] = [
    //        name                   task                                                aim          rounds steps
    workload("balls_10k",           Task::Balls(10_000),                                 Ratio(3.5),  31,  100),
    workload("balls_1m",            Task::Balls(MILLION),                                Floor,       21,    2),
    workload("iterate_10k",         Task::Iterate { tables: 1, rows: 10_000 },           Ratio(2.0),  31,  200),
    workload("iterate_1m",          Task::Iterate { tables: 1, rows: MILLION },          Ratio(1.0),  31,    3),
    workload("fragmented_26x20",    Task::Iterate { tables: 26, rows: 20 },              Ratio(1.5),  31, 2000),
    workload("fragmented_1024x100", Task::Iterate { tables: 1024, rows: 100 },           Ratio(1.5),  31,   10),
    workload("spawn_batch",         Task::SpawnBatch(10_000),                            Ratio(2.0),  31,    4),
    workload("spawn_single",        Task::SpawnSingle(10_000),                           Ratio(2.0),  31,    2),
    workload("despawn",             Task::Despawn(10_000),                               Ratio(1.3),  31,    4),
    workload("add_remove",          Task::AddRemove(10_000),                             Ratio(2.0),  31,    2),
    workload("add_remove_deferred", Task::AddRemoveDeferred(10_000),                     Ratio(3.0),  31,    2),
    workload("add_remove_sparse",   Task::AddRemoveSparse(10_000),                       Ratio(1.0),  31,    2),
    workload("query_sparse_1",      Task::QuerySparse { count: 100_000, percent: 1 },    Ratio(1.0),  31,   50),
    workload("query_sparse_50",     Task::QuerySparse { count: 100_000, percent: 50 },   Ratio(1.0),  31,    5),
    workload("trigger_global",      Task::Trigger { count: 10_000, aimed: false },       Ratio(1.5),  21,    2),
    workload("trigger_aimed",       Task::Trigger { count: 10_000, aimed: true },        Ratio(1.5),  21,    2),
    workload("add_remove_edges_8",  Task::AddRemoveEdges { count: 10_000, hubs: 8 },     Ratio(1.5),  11,    1),
    workload("add_remove_edges_99", Task::AddRemoveEdges { count: 10_000, hubs: 99 },    Ratio(1.5),  11,    1),
    workload("walk_edges_8",        Task::WalkEdges { count: 10_000, hubs: 8 },          Ratio(1.5),  21,    4),
    workload("walk_edges_99",       Task::WalkEdges { count: 10_000, hubs: 99 },         Ratio(1.5),  21,    2),
    workload("tag_by_query",        Task::TagByQuery(100_000),                           Ratio(10.0), 11,    1),
    workload("random_get",          Task::RandomGet(MILLION),                            Ratio(0.95), 11,    1),
    workload("changed_clustered",   Task::Changed { count: MILLION, scattered: false },  Ratio(20.0), 31,    3),
    workload("changed_scattered",   Task::Changed { count: MILLION, scattered: true },   Ratio(3.0),  31,    3),
    workload("schedule_100",        Task::Schedule,                                      Ratio(1.5),  31,  100),
    workload("parallel_heavy",      Task::ParallelHeavy(20_000),                         Floor,       31,    2),
];
