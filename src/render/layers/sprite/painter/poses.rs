//! Where the entities of a table are in the world.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::Pod;
use glam::Vec2;

use crate::field;
use crate::render::fields::{FieldSource, Previous};
use crate::space::{GlobalTransform, Transform};
use crate::storage::{TableId, Version};
use crate::world::{ChildOf, World};

#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub translation: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
}

impl Pose {
    /// What it was with so much of the way from `before` still `left`.
    #[inline(always)]
    pub fn on_the_way_from(self, before: Self, left: f32) -> Self {
        // A scale that changes sign is a flip, not a squeeze through nothing.
        let growth = Vec2::select((before.scale * self.scale).cmplt(Vec2::ZERO), Vec2::ZERO, before.scale - self.scale);
        let mut rotation = self.rotation;
        if before.rotation != rotation {
            // The short way round, so that an angle may wrap.
            let turns = (before.rotation - rotation) / TAU;
            rotation += (turns - turns.round()) * TAU * left;
        }
        let translation = self.translation + (before.translation - self.translation) * left;
        Self { translation, rotation, scale: self.scale + growth * left }
    }
}

/// The translation, the rotation and the scale.
type PoseFields = [Box<dyn FieldSource>; 3];

/// The fields of `Transform`, and those of `GlobalTransform` for the tables of children.
pub struct Poses([PoseFields; 2]);

macro_rules! pose_fields {
    ($component:ty, $source:expr) => {
        [
            Box::new($source(field!($component, translation))),
            Box::new($source(field!($component, rotation))),
            Box::new($source(field!($component, scale))),
        ]
    };
}

impl Poses {
    pub fn present() -> Self {
        use std::convert::identity;
        Self([pose_fields!(Transform, identity), pose_fields!(GlobalTransform, identity)])
    }

    /// As they were when the latest tick began.
    pub fn previous() -> Self {
        Self([pose_fields!(Transform, Previous::new), pose_fields!(GlobalTransform, Previous::new)])
    }

    /// The other methods are only for tables of which this is true.
    pub fn are_in(&self, world: &World, table: TableId) -> bool {
        self.0[kind_of(world, table)][0].is_in(world, table)
    }

    pub fn before_tick(&mut self, world: &World, table: TableId, version: Version) {
        self.0[kind_of(world, table)].iter_mut().for_each(|field| field.before_tick(world, table, version));
    }

    /// Calls `each` for the runs of blocks that may have changed after `since`.
    pub fn changes(&self, world: &World, table: TableId, since: Version, each: &mut dyn FnMut(Range<usize>)) {
        self.0[kind_of(world, table)].iter().for_each(|field| field.changes(world, table, since, each));
    }

    pub fn read<'a>(
        &'a self,
        world: &'a World,
        table: TableId,
        rows: Range<usize>,
        scratch: &'a mut [Vec<u8>; 3],
    ) -> PoseLanes<'a> {
        let mut fields = self.0[kind_of(world, table)].iter().zip(scratch);
        let lanes = std::array::from_fn(|_| {
            let (field, scratch) = fields.next().expect("there are three of each");
            field.bytes(world, table, rows.clone(), scratch)
        });
        PoseLanes { first: rows.start, lanes }
    }
}

fn kind_of(world: &World, table: TableId) -> usize {
    field!(ChildOf, 0).in_table(world, table).is_some().into()
}

/// The poses of some rows.
pub struct PoseLanes<'a> {
    first: usize,
    lanes: [&'a [u8]; 3],
}

impl PoseLanes<'_> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> Pose {
        let ([translations, rotations, scales], index) = (self.lanes, row - self.first);
        Pose { translation: item(translations, index), rotation: item(rotations, index), scale: item(scales, index) }
    }
}

#[inline]
fn item<T: Pod>(lane: &[u8], index: usize) -> T {
    bytemuck::pod_read_unaligned(&lane[index * size_of::<T>()..][..size_of::<T>()])
}
