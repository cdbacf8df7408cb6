//! How much of a tick no number of threads could share, worked out from a run on one thread.
//!
//! The profiler times each system, and the schedule's graph says which systems each must wait for. The *critical path*
//! is the slowest chain through that graph, plus all the time outside the systems, such as flushes. It leaves out what
//! threads themselves cost: waking them, and moving data between their caches.

use std::collections::HashMap;

use stoa::{BLOCK_ROWS, SystemStats};

/// The least rows that a thread takes of a loop whose rows are slow.
const PIECE_ROWS: usize = 64;

/// The systems that consist of one parallel loop, with the least rows that a thread takes of it.
///
/// A grid of so many players is rebuilt by parallel loops if there are 16 threads or more.
const PARALLEL_LOOPS: [(&str, usize); 8] = [
    ("players::index", BLOCK_ROWS),
    ("hurricanes::wander", PIECE_ROWS),
    ("hurricanes::blow", PIECE_ROWS),
    ("hurricanes::scour", PIECE_ROWS),
    ("players::recover", PIECE_ROWS),
    ("bots::think", PIECE_ROWS),
    ("players::walk", PIECE_ROWS),
    ("bombs::place", PIECE_ROWS),
];

/// No piece is made shorter than this, in microseconds.
const MIN_PIECE_TIME: f64 = 5.0;

/// The systems, run conditions and flushes of a tick, in serial order.
pub struct Graph(Vec<Node>);

struct Node {
    is_system: bool,
    predecessors: Vec<usize>,
}

impl Graph {
    /// Reads the tick out of the flowchart that `App::schedule_graph` gives.
    pub fn parse(flowchart: &str) -> Self {
        let lines = flowchart.lines().map(str::trim).skip_while(|line| *line != "subgraph tick").skip(1);
        let (edges, nodes): (Vec<_>, Vec<_>) = lines
            .take_while(|line| *line != "end")
            .partition(|line| line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with(['-', '='])));
        let ids = nodes.iter().map(|node| node.split(['[', '{', '(']).next().expect("a split has a first part"));
        let positions: HashMap<_, _> = ids.zip(0..).collect();

        let node = |line: &&str| Node { is_system: line.ends_with("\"]"), predecessors: Vec::new() };
        let mut nodes: Vec<_> = nodes.iter().map(node).collect();
        for edge in edges {
            let ends = [edge.split(' ').next(), edge.split(' ').next_back()];
            let [from, to] = ends.map(|id| positions[id.expect("an edge has two ends")]);
            nodes[to].predecessors.push(from);
        }
        Self(nodes)
    }

    /// The slowest chain, where each of `systems` takes what `cost` says.
    pub fn longest_chain(&self, systems: &[SystemStats], cost: fn(&SystemStats) -> f64) -> f64 {
        let mut costs = systems.iter().map(cost);
        let mut finishes = Vec::<f64>::new();
        for node in &self.0 {
            let start = node.predecessors.iter().map(|&earlier| finishes[earlier]).fold(0.0, f64::max);
            finishes.push(start + if node.is_system { costs.next().expect("each system is profiled") } else { 0.0 });
        }
        finishes.into_iter().fold(0.0, f64::max)
    }
}

/// A system's time in microseconds.
pub fn whole(system: &SystemStats) -> f64 {
    system.duration.as_secs_f64() * 1e6
}

/// The time that is left of a system if its parallel loop takes none.
pub fn without_loops(system: &SystemStats) -> f64 {
    if least_rows(system).is_some() { 0.0 } else { whole(system) }
}

/// The time that is left of a system if each piece of its parallel loop has a thread.
pub fn with_one_piece(system: &SystemStats) -> f64 {
    let Some(least) = least_rows(system) else { return whole(system) };
    let row = whole(system) / system.rows as f64;
    let piece = ((MIN_PIECE_TIME / row) as usize).clamp(least, BLOCK_ROWS).next_power_of_two();
    whole(system).min(row * piece as f64)
}

fn least_rows(system: &SystemStats) -> Option<usize> {
    PARALLEL_LOOPS.iter().find(|(name, _)| system.name.ends_with(name)).map(|&(_, rows)| rows)
}
