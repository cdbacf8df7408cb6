//! Following a path such as `stops[1].x`, to read or to write.

use std::any::Any;

use smallvec::SmallVec;

use super::shape::{Assign, PickMut};
use super::view::Step;
use super::{ReflectError, Reflected, Value};

/// A write that has been checked against the value as it is, so that one that is refused marks nothing as changed.
pub struct WritePlan<'v> {
    steps: SmallVec<[(PickMut, usize); 8]>,
    assign: Assign,
    value: &'v Value,
}

impl<'a> Reflected<'a> {
    /// Shows `each` every step of a path, with the value that it starts from and its position there.
    pub(super) fn walk(
        self,
        path: &str,
        mut each: impl FnMut(Self, usize, &Step<'a>) -> Result<(), ReflectError>,
    ) -> Result<Self, ReflectError> {
        path.split(['.', '[', ']']).filter(|segment| !segment.is_empty()).try_fold(self, |whole, segment| {
            let unknown = || ReflectError::UnknownField(whole.type_name(), segment.into());
            let position = whole.position(segment).ok_or_else(unknown)?;
            let step = whole.step(position);
            each(whole, position, &step).map(|()| step.part)
        })
    }

    pub(in crate::world) fn plan_write<'v>(self, path: &str, value: &'v Value) -> Result<WritePlan<'v>, ReflectError> {
        let mut steps = SmallVec::new();
        let target = self.walk(path, |whole, position, step| {
            steps.push((step.pick_mut.ok_or_else(|| ReflectError::NotReflect(whole.type_name()))?, position));
            step.read_only.map_or(Ok(()), |field| Err(ReflectError::ReadOnly(whole.type_name(), field)))
        })?;
        let assign = target.shape.assign.ok_or_else(|| ReflectError::NotReflect(target.type_name()))?;
        assign(value, &mut ())?;
        Ok(WritePlan { steps, assign, value })
    }
}

impl WritePlan<'_> {
    /// Whether it replaces all of the value.
    pub fn is_whole(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes off the first step, and returns the position of the field that it led to. The rest applies to that field.
    pub fn take_first_step(&mut self) -> usize {
        self.steps.remove(0).1
    }

    pub fn apply(&self, whole: &mut dyn Any) {
        const CHECKED: &str = "the write was checked against this value";
        let target = self.steps.iter().fold(whole, |whole, &(pick, position)| pick(whole, position).expect(CHECKED));
        (self.assign)(self.value, target).expect(CHECKED);
    }
}
