//! Random schedules.

use proptest::collection::vec;
use proptest::prelude::*;
use stoa::Systems;
use stoa::prelude::*;

use super::systems::{self, CONDITIONS, SYSTEMS, witness};
use crate::support::{Late, app};

#[derive(Clone, Debug)]
pub struct Plan {
    seed: u64,
    stages: [Vec<Group>; 2],
}

#[derive(Clone, Debug)]
struct Group {
    members: Vec<Member>,
    chained: bool,
    condition: Option<usize>,
}

#[derive(Clone, Debug)]
struct Member {
    system: usize,
    condition: Option<usize>,
    after_opener: bool,
    before_closer: bool,
}

// Nothing is ordered before the one or after the other, so no plan has a cycle.
fn opener(_: Commands) {}
fn closer(_: Query<&mut systems::Value<1>>) {}

impl Plan {
    pub fn strategy() -> impl Strategy<Value = Self> {
        let condition = || proptest::option::weighted(0.2, 0..CONDITIONS.len());
        let rarely = || proptest::bool::weighted(0.15);
        let member = (0..SYSTEMS.len(), condition(), rarely(), rarely()).prop_map(
            |(system, condition, after_opener, before_closer)| Member {
                system,
                condition,
                after_opener,
                before_closer,
            },
        );
        let group = (vec(member, 1..5), rarely(), condition()).prop_map(|(members, chained, condition)| Group {
            members,
            chained,
            condition,
        });
        (any::<u64>(), proptest::array::uniform2(vec(group, 1..5))).prop_map(|(seed, stages)| Self { seed, stages })
    }

    pub fn build(&self, threads: usize) -> App {
        let [early, late] = self.stages.each_ref().map(|groups| {
            let groups = groups.iter().map(|group| (witness, witness, group.build()).into_systems());
            (closer, join(groups, false), opener)
        });
        let mut app = app(threads);
        app.insert_resource(Random::new(self.seed)).add_plugin(systems::populate);
        app.add_systems(FixedUpdate, early).add_systems(Late, late);
        app
    }

    /// Each group comes with a pair, which keeps the systems around it on the pool.
    pub fn witnesses(&self) -> usize {
        2 * self.stages.iter().flatten().count()
    }
}

impl Group {
    fn build(&self) -> Systems {
        gate(join(self.members.iter().map(Member::build), self.chained), self.condition)
    }
}

impl Member {
    fn build(&self) -> Systems {
        let system = gate(SYSTEMS[self.system](), self.condition);
        let system = if self.after_opener { system.after(opener) } else { system };
        if self.before_closer { system.before(closer) } else { system }
    }
}

fn join(systems: impl Iterator<Item = Systems>, chained: bool) -> Systems {
    systems.fold(().into_systems(), |all, next| if chained { (all, next).chain() } else { (all, next).into_systems() })
}

fn gate(systems: Systems, condition: Option<usize>) -> Systems {
    match condition {
        Some(condition) => CONDITIONS[condition](systems),
        None => systems,
    }
}
