//! A translated kernel, with the places that its values have in one world's lanes.

use std::sync::atomic::AtomicBool;

use super::search::Search;
use super::shader::MAX_SHARED_WORDS;
use crate::kernel::device::LaneKey;
use crate::kernel::fold::Fold;
use crate::kernel::language::{Cell, Definition, Param, Program, Shape};
use crate::kernel::ops::Builtin;
use crate::query::QueryAccess;
use crate::schedule::RowSystem;
use crate::storage::ComponentId;
use crate::world::{World, short_name};

pub struct Kernel {
    /// Counts the kernels of an app.
    pub id: u16,
    /// That of the system.
    pub name: &'static str,
    pub program: Program,
    /// The query of its rows.
    pub rows: QueryAccess,
    /// One for each of the program's cells. Nobody needs to know whether an untracked `Mut` was written.
    pub places: Vec<Option<LanePlace>>,
    /// All that it reads or writes.
    pub lanes: Vec<LaneKey>,
    /// The components that it takes as `&mut`.
    pub lent_mutably: Vec<ComponentId>,
    /// One for each `Neighbors` parameter.
    pub searches: Vec<Search>,
    /// One for each `Reduce` parameter.
    pub subtotals: Vec<Subtotals>,
    pub last_ran_on_gpu: AtomicBool,
}

/// The lane in which the rows leave what they have included in a `Reduce`.
#[derive(Clone)]
pub struct Subtotals {
    pub param: usize,
    pub lane: LaneKey,
    pub fold: Fold,
    pub value: Builtin,
    pub identity: Vec<u32>,
}

impl Subtotals {
    /// The size of so many values.
    pub fn bytes(&self, count: usize) -> u64 {
        (count * self.value.words() * size_of::<u32>()) as u64
    }
}

/// Where a scalar is in a row.
#[derive(Clone, Copy)]
pub struct LanePlace {
    pub lane: LaneKey,
    /// Its bytes in the lane's item.
    pub offset: usize,
    pub size: usize,
    pub is_written: bool,
}

impl Kernel {
    /// Translates a kernel, and makes its components resident. An error is a mistake in the user's program.
    pub fn new(
        id: u16,
        definition: &Definition,
        RowSystem { name, rows, row_filter, .. }: RowSystem<'_>,
        world: &mut World,
    ) -> Result<Self, String> {
        let program = definition.translate().map_err(|refusal| refusal.to_string())?;
        refuse_row_filter(row_filter)?;
        if program.shared_words > MAX_SHARED_WORDS {
            let count = program.shared_words;
            return Err(format!("a kernel can read {MAX_SHARED_WORDS} shared numbers, and this one reads {count}"));
        }

        let (mut components, mut lent_mutably, mut searches) = (Vec::new(), Vec::new(), Vec::new());
        let mut subtotals = Vec::new();
        for (position, param) in program.params.iter().enumerate() {
            components.push(match param {
                &Param::Component { ref shape, is_mutable, is_mut_wrapper } => {
                    let component = make_resident(shape, world)?;
                    lent_mutably.extend((is_mutable && !is_mut_wrapper).then_some(component));
                    Some(component)
                }
                Param::Neighbors { searched, read } => {
                    searches.push(Search::new(searched, read, world)?);
                    None
                }
                &Param::Reduce { fold, value, ref identity } => {
                    let lane = LaneKey::Subtotals { index: subtotals.len() as u8, words: value.words() as u8 };
                    subtotals.push(Subtotals { param: position, lane, fold, value, identity: identity.clone() });
                    None
                }
                _ => None,
            });
        }
        let place = |cell: &Cell| match subtotals.iter().find(|subtotals| subtotals.param == cell.param) {
            Some(&Subtotals { lane, .. }) => {
                Ok(Some(LanePlace { lane, offset: cell.offset, size: 4, is_written: true }))
            }
            None => LanePlace::of(cell, components[cell.param].expect("any other cell is of a component"), world),
        };
        let places = program.cells.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        let mut lanes = Vec::from_iter(program.uses_entity.then_some(LaneKey::Entities));
        lanes.extend(subtotals.iter().map(|subtotals| subtotals.lane));
        for place in places.iter().flatten() {
            if !lanes.contains(&place.lane) {
                lanes.push(place.lane);
            }
        }
        // A kernel that touches nothing can still panic, and needs a chunk to count its rows.
        if lanes.is_empty() {
            lanes.push(LaneKey::Entities);
        }
        Ok(Self {
            id,
            name,
            program,
            rows: rows.clone(),
            places,
            lanes,
            lent_mutably,
            searches,
            subtotals,
            last_ran_on_gpu: AtomicBool::new(false),
        })
    }

    pub fn written_lanes(&self) -> impl Iterator<Item = LaneKey> {
        let is_written =
            |lane: &LaneKey| self.places.iter().flatten().any(|place| place.is_written && place.lane == *lane);
        self.lanes.iter().copied().filter(is_written)
    }

    /// Whether the CPU needs something of each run before it can go on.
    pub fn must_be_waited_for(&self) -> bool {
        !self.subtotals.is_empty() || self.change_lanes().next().is_some()
    }

    /// The tracked components that it takes as a `Mut`, and may change.
    pub fn change_lanes(&self) -> impl Iterator<Item = ComponentId> {
        self.lanes
            .iter()
            .filter_map(|lane| if let LaneKey::Changes(component) = *lane { Some(component) } else { None })
    }
}

impl LanePlace {
    fn of(cell: &Cell, component: ComponentId, world: &World) -> Result<Option<Self>, String> {
        if cell.size == 0 {
            let changes = Self { lane: LaneKey::Changes(component), offset: 0, size: 4, is_written: true };
            return Ok(world.components()[component].column.tracked.then_some(changes));
        }
        let (lane, offset) = Self::in_lanes(component, cell.offset, cell.size, world)?;
        Ok(Some(Self { lane, offset, size: cell.size, is_written: cell.is_written }))
    }

    /// The lane that has the scalar at `offset` in a resident component, and its offset in that lane's item.
    pub fn in_lanes(
        component: ComponentId,
        offset: usize,
        size: usize,
        world: &World,
    ) -> Result<(LaneKey, usize), String> {
        let column = &world.components()[component].column;
        let place = column.fields.iter().enumerate().find_map(|(field, info)| {
            let (offset, format) = (offset.checked_sub(info.offset)?, world.tables().row_format(component, field)?);
            format.covers(offset..offset + size).then_some((LaneKey::Field(component, field), offset))
        });
        place.ok_or_else(|| {
            format!(
                "a kernel uses a field of `{}` that cannot be on the GPU: a `usize`, a `BVec4A`, a `Time`, or an enum \
                 with `repr(align)`",
                short_name(column.name)
            )
        })
    }
}

pub fn make_resident(shape: &Shape, world: &mut World) -> Result<ComponentId, String> {
    let component = world.components().id_of(shape.id()).expect("the system has registered its components");
    world.make_resident(component, shape.plain()).map_err(|cause| format!("{cause}, and so cannot be on the GPU"))?;
    Ok(component)
}

pub fn refuse_row_filter(row_filter: Option<&str>) -> Result<(), String> {
    row_filter.map(short_name).map_or(Ok(()), |filter| {
        Err(format!(
            "a kernel cannot take `{filter}`, which picks rows one by one: the GPU visits whole tables, so filter by a \
             component that is not sparse, or test a field"
        ))
    })
}
