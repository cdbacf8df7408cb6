//! What the work costs in plain, statically typed code that knows its components ahead of time.

use std::hint::black_box;

use race::glam::Vec3;
use race::{Contender, Library, Phases, Task, checksum};
use rayon::prelude::*;

use crate::components::*;

pub struct Floor;

#[derive(Clone, Copy)]
pub struct Id {
    slot: u32,
    generation: u32,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    generation: u32,
    table: u32,
    row: u32,
}

#[derive(Default)]
struct Table {
    ids: Vec<Id>,
    columns: Columns,
}

/// Two tables: of the entities without `Health`, and of those with it.
#[derive(Default)]
pub struct World {
    slots: Vec<Slot>,
    free: Vec<u32>,
    tables: [Table; 2],
    healths: Vec<Health>,
    /// Whether the first table's entities have `Tag`.
    tagged: bool,
}

type Row = (Matrix, Position, Rotation, Velocity);

impl World {
    #[inline]
    fn slot(&self, id: Id) -> Slot {
        let slot = self.slots[id.slot as usize];
        assert_eq!(slot.generation, id.generation);
        slot
    }

    #[inline]
    fn new_id(&mut self) -> Id {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        Id { slot, generation: self.slots[slot as usize].generation }
    }

    #[inline]
    fn enlist(&mut self, table: usize, id: Id) {
        let ids = &mut self.tables[table].ids;
        self.slots[id.slot as usize] = Slot { generation: id.generation, table: table as u32, row: ids.len() as u32 };
        ids.push(id);
    }

    #[inline(always)]
    fn put(&mut self, table: usize, id: Id, row: Row) {
        self.enlist(table, id);
        self.tables[table].columns.extend([row]);
    }

    #[inline(always)]
    fn take(&mut self, id: Id) -> Row {
        let Slot { table, row, .. } = self.slot(id);
        let (Table { ids, columns: (a, b, c, d) }, index) = (&mut self.tables[table as usize], row as usize);
        ids.swap_remove(index);
        if let Some(moved) = ids.get(index) {
            self.slots[moved.slot as usize].row = row;
        }
        if table == 1 {
            self.healths.swap_remove(index);
        }
        (a.swap_remove(index), b.swap_remove(index), c.swap_remove(index), d.swap_remove(index))
    }

    #[inline]
    fn set_health(&mut self, id: Id, health: Option<Health>) {
        let row = self.take(id);
        self.put(health.is_some().into(), id, row);
        self.healths.extend(health);
    }
}

impl Library for Floor {
    const NAME: &str = "floor";

    type World = World;
    type Id = Id;

    fn contenders(task: Task) -> Vec<Contender> {
        let populated = race::populated::<Self>;
        vec![match task {
            Task::Balls(count) => balls(count),
            Task::Iterate { tables, rows } => iterate(tables, rows),
            Task::SpawnBatch(count) => race::spawn::<Self>(move |world| Self::spawn_batch(world, count)).by("extend"),
            Task::SpawnSingle(count) => race::spawn_single::<Self>(count).by("push"),
            Task::Despawn(count) => race::despawn_single::<Self>(count).by("swap_remove"),
            Task::AddRemove(count) => race::add_remove::<Self>(
                populated(count),
                |world, ids| ids.iter().for_each(|&id| world.set_health(id, Some(HEALTH))),
                |world, ids| ids.iter().for_each(|&id| world.set_health(id, None)),
            )
            .by("swap_remove, push"),
            Task::AddRemoveDeferred(count) => {
                race::add_remove::<Self>(populated(count), deferred(Some(HEALTH)), deferred(None)).by("a list of edits")
            }
            Task::AddRemoveSparse(_) => return vec![],
            Task::QuerySparse { count, percent } => query_sparse(count, percent),
            Task::Trigger { .. } | Task::AddRemoveEdges { .. } | Task::WalkEdges { .. } => return vec![],
            Task::TagByQuery(count) => race::on::<Self>(populated(count))
                .timed(|world| world.tagged = true)
                .timed(|world| world.tagged = false)
                .by("a flag on the table"),
            Task::RandomGet(count) => race::random_get::<Self>(populated(count), |world, ids| {
                let position = |Slot { table, row, .. }| world.tables[table as usize].columns.1[row as usize];
                ids.iter().map(|&id| u64::from(position(world.slot(id)).0.x.to_bits())).sum()
            })
            .by("slots, indexing"),
            Task::Changed { count, scattered } => changed(count, scattered),
            Task::Schedule => schedule(),
            Task::ParallelHeavy(count) => race::on::<Self>(populated(count))
                .timed(|world| {
                    let (matrices, positions, ..) = &mut world.tables[0].columns;
                    matrices.par_iter_mut().zip(positions).for_each(|(matrix, position)| heavy(matrix, position));
                })
                .by("rayon"),
        }]
    }

    #[inline]
    fn spawn(world: &mut World, index: usize) -> Id {
        let id = world.new_id();
        world.put(0, id, entity(index));
        id
    }

    fn spawn_batch(world: &mut World, count: usize) {
        for _ in 0..count {
            let id = world.new_id();
            world.enlist(0, id);
        }
        world.tables[0].columns.extend((0..count).map(entity));
    }

    #[inline]
    fn despawn(world: &mut World, id: Id) {
        world.take(id);
        world.slots[id.slot as usize].generation += 1;
        world.free.push(id.slot);
    }

    fn add_counter(_: &mut World, _: Id, _: usize) {
        unreachable!("`iterate` makes its own tables");
    }

    fn ids(world: &mut World) -> Vec<Id> {
        world.tables.iter().flat_map(|table| &table.ids).copied().collect()
    }

    fn checksum(world: &mut World) -> u64 {
        let [plain, healthy] = world.tables.each_ref().map(|table| table.columns.1.iter());
        let plain = plain.map(|position| entity_values(position, None, world.tagged));
        checksum(
            plain.chain(healthy.zip(&world.healths).map(|(position, h)| entity_values(position, Some(h.0), false))),
        )
    }
}

/// An array for each field of each kind of ball, and all four rules in one pass.
fn balls(count: usize) -> Contender {
    type Kind = [Vec<f32>; 6];
    #[inline(never)]
    fn tick<const GRAVITY: bool, const COLOUR: bool>([x, y, size, vx, vy, hue]: &mut Kind, field: Field) {
        let balls = x.iter_mut().zip(y).zip(&*size).zip(vx).zip(vy);
        for ((((x, y), &size), vx), vy) in balls {
            let (mut body, mut motion) = (Body { x: *x, y: *y, size }, Move { vx: *vx, vy: *vy });
            if GRAVITY {
                fall(&mut motion);
            }
            advance(&mut body, &motion);
            bounce(&mut body, &mut motion, field);
            (*x, *y, *vx, *vy) = (body.x, body.y, motion.vx, motion.vy);
        }
        for hue in hue.iter_mut().filter(|_| COLOUR) {
            let mut render = Render { hue: *hue };
            change_colour(&mut render);
            *hue = render.hue;
        }
    }

    let mut kinds: [Kind; 4] = Default::default();
    for ball in race::balls(count) {
        let kind = &mut kinds[usize::from(ball.gravity) + 2 * usize::from(ball.color_change)];
        kind.iter_mut().zip(ball.values).for_each(|(lane, value)| lane.push(value));
    }
    Phases::new(kinds, |kinds| {
        checksum(kinds.iter().flat_map(|kind| (0..kind[0].len()).map(|row| kind.each_ref().map(|lane| lane[row]))))
    })
    .timed(|kinds| {
        let ticks = [tick::<false, false>, tick::<true, false>, tick::<false, true>, tick::<true, true>];
        kinds.iter_mut().zip(ticks).for_each(|(kind, tick)| tick(kind, black_box(FIELD)));
    })
    .by("an array for each field")
}

/// Vectors laid end to end are just floats, which the compiler adds several at a time.
/// The best case for a sparse component that moves no row: its values are packed beside a list of their rows, which
/// costs nothing to keep.
fn query_sparse(count: usize, percent: usize) -> Contender {
    let healths = Vec::from_iter(race::sprinkle(0..count as u32, percent).map(|row| (row, HEALTH.0)));
    let positions = Vec::from_iter((0..count).map(|index| entity(index).1));
    Phases::new((positions, healths), |(positions, healths)| {
        let health = |row| healths.binary_search_by_key(&row, |it| it.0).ok().map(|place| healths[place].1);
        checksum(positions.iter().zip(0..).map(|(position, row)| entity_values(position, health(row), false)))
    })
    .timed(|(positions, healths)| healths.iter().for_each(|&(row, health)| positions[row as usize].0.x += health))
    .by("a list of rows")
}

fn iterate(tables: usize, rows: usize) -> Contender {
    let table = |table: usize| -> (Vec<[f32; 3]>, Vec<[f32; 3]>) {
        let entities = (table * rows..(table + 1) * rows).map(entity);
        entities.map(|(_, position, _, velocity)| (position.0.to_array(), velocity.0.to_array())).collect()
    };
    Phases::new((0..tables).map(table).collect::<Vec<_>>(), |tables| {
        let positions = tables.iter().flat_map(|(positions, _)| positions);
        checksum(positions.map(|&position| entity_values(&Position(position.into()), None, false)))
    })
    .timed(|tables| {
        for (positions, velocities) in tables {
            let floats = positions.as_flattened_mut().iter_mut().zip(velocities.as_flattened());
            floats.for_each(|(position, velocity)| *position += velocity);
        }
    })
    .by("slices of floats")
}

fn deferred(health: Option<Health>) -> impl FnMut(&mut World, &[Id]) {
    let mut edits = Vec::new();
    move |world, ids| {
        edits.extend(ids.iter().map(|&id| (id, health)));
        edits.drain(..).for_each(|(id, health)| world.set_health(id, health));
    }
}

/// A bit for each row, which serves one reader only.
fn changed(count: usize, scattered: bool) -> Contender {
    type Goals = (Vec<Goal>, Vec<u64>);
    let goals = (vec![Goal(Vec3::ZERO); count], vec![0; count.div_ceil(64)]);
    let write = |(goals, dirty): &mut Goals, row: usize, goal| {
        goals[row].0 = goal;
        dirty[row / 64] |= 1 << (row % 64);
    };
    race::changed((goals, (0..count).collect()), scattered, write, |(goals, dirty), round| {
        let mut sum = 0;
        for (goals, dirty) in goals.chunks(64).zip(dirty) {
            while *dirty != 0 {
                sum += u64::from(news(&goals[dirty.trailing_zeros() as usize], round));
                *dirty &= *dirty - 1;
            }
        }
        sum
    })
    .by("a bit set")
}

fn schedule() -> Contender {
    type Counters = [Vec<u32>; race::COUNTERS];
    let system = |index: usize| -> Box<dyn Fn(&mut Counters)> {
        Box::new(move |counters| counters[index % race::COUNTERS].iter_mut().for_each(|counter| *counter += 1))
    };
    let systems: Vec<_> = (0..race::COUNTERS * race::SYSTEMS_PER_COUNTER).map(system).collect();
    Phases::new(std::array::from_fn(|_| vec![0]), |all: &mut Counters| {
        checksum([all.each_ref().map(|one| one[0] as f32)])
    })
    .timed(move |counters| systems.iter().for_each(|system| system(counters)))
    .by("boxed closures")
}
