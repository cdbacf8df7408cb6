//! Components that wait outside any table until an edit moves them in.

use std::any::TypeId;

use super::{Component, Components};
use crate::storage::{ComponentId, DropPayload, FirstPanic, Payloads, drop_payload};

/// At most one value of each component, in the order that they were staged in.
#[derive(Default)]
pub struct StagedValues {
    payloads: Payloads,
    current: Vec<StagedValue>,
    /// These wait to be dropped, since a destructor must not run in the middle of an edit.
    superseded: Vec<StagedValue>,
}

/// Owns the value at `offset` in the payloads.
struct StagedValue {
    component: ComponentId,
    /// `None` if it was defined at run time.
    type_id: Option<TypeId>,
    offset: usize,
    drop: DropPayload,
}

impl StagedValues {
    pub fn len(&self) -> usize {
        self.current.len()
    }

    pub fn components(&self) -> impl Iterator<Item = ComponentId> {
        self.current.iter().map(|value| value.component)
    }

    pub fn component_at(&self, position: usize) -> Option<ComponentId> {
        self.current.get(position).map(|value| value.component)
    }

    pub fn contains(&self, component: ComponentId) -> bool {
        self.position(component).is_some()
    }

    /// Stages one value of a registered type, in place of any other of that type.
    pub fn stage<T: Component>(&mut self, components: &Components, value: T) {
        let component = components.id::<T>().expect("the component is registered");
        self.discard(component);
        let (type_id, offset) = (Some(TypeId::of::<T>()), self.payloads.push(value));
        self.current.push(StagedValue { component, type_id, offset, drop: drop_payload::<T> });
    }

    /// The same for a component that was defined at run time.
    ///
    /// # Safety
    /// Unless it unwinds, `push` must push one value of the component, as its column lays that out, and `drop` must be for
    /// that. Nothing may be cleared meanwhile.
    pub(super) unsafe fn stage_untyped(
        &mut self,
        component: ComponentId,
        drop: DropPayload,
        push: impl FnOnce(&mut Payloads),
    ) {
        let offset = self.payloads.push(());
        push(&mut self.payloads);
        self.discard(component);
        self.current.push(StagedValue { component, type_id: None, offset, drop });
    }

    /// A copy of the staged `T`, if there is one.
    pub fn peek<T: Component + Copy>(&self) -> Option<T> {
        let offset = self.current.iter().find(|value| value.type_id == Some(TypeId::of::<T>()))?.offset;
        // SAFETY: `stage` put a `T` there, and `T` is `Copy`.
        Some(unsafe { self.payloads.get(offset).cast::<T>().read_unaligned() })
    }

    pub fn discard(&mut self, component: ComponentId) {
        if let Some(position) = self.position(component) {
            self.superseded.push(self.current.remove(position));
        }
    }

    /// How many values have been discarded or replaced so far.
    pub fn superseded(&self) -> usize {
        self.superseded.len()
    }

    /// Discards the values from position `first` on, and brings back all but the first `superseded` that were replaced.
    pub fn undo(&mut self, first: usize, superseded: usize) {
        let replaced = self.superseded.split_off(superseded);
        self.superseded.extend(self.current.splice(first.., replaced));
    }

    /// Points `take` at each value in turn, which may be unaligned.
    ///
    /// # Safety
    /// `take` must move the value out and not unwind. If it returns true, it must have left another of the same type in
    /// its place, which is dropped later.
    pub unsafe fn move_out(&mut self, mut take: impl FnMut(ComponentId, *mut u8) -> bool) {
        for value in self.current.drain(..) {
            if take(value.component, self.payloads.at(value.offset)) {
                self.superseded.push(value);
            }
        }
    }

    pub fn clear(&mut self, panics: &mut FirstPanic) {
        for StagedValue { offset, drop, .. } in self.superseded.drain(..).chain(self.current.drain(..)) {
            let value = self.payloads.at(offset);
            // SAFETY: the entry owned a value of the type that `drop` is for, and is gone.
            panics.catch(|| unsafe { drop(value) });
        }
        self.payloads.clear();
    }

    fn position(&self, component: ComponentId) -> Option<usize> {
        self.current.iter().position(|value| value.component == component)
    }
}

impl Drop for StagedValues {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.clear(&mut panics);
        panics.resume_unless_unwinding();
    }
}
