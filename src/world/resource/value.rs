//! A resource of any type.

use std::any::{Any, TypeId};
use std::ops::{Deref, DerefMut};

/// It has its type's id at hand. Asking the box for that would cost each parameter of each system a virtual call.
pub struct ResourceValue {
    type_id: TypeId,
    boxed: Box<dyn Any + Send + Sync>,
}

impl ResourceValue {
    pub fn new<R: Any + Send + Sync>(resource: R) -> Self {
        Self { type_id: TypeId::of::<R>(), boxed: Box::new(resource) }
    }

    #[inline(always)]
    pub fn downcast_ref<R: Any>(&self) -> Option<&R> {
        // SAFETY: `new` took the id from the type of the box's value, and neither is ever replaced.
        (self.type_id == TypeId::of::<R>()).then(|| unsafe { &*(&raw const *self.boxed).cast() })
    }

    #[inline(always)]
    pub fn downcast_mut<R: Any>(&mut self) -> Option<&mut R> {
        // SAFETY: `new` took the id from the type of the box's value, and neither is ever replaced.
        (self.type_id == TypeId::of::<R>()).then(|| unsafe { &mut *(&raw mut *self.boxed).cast() })
    }

    pub fn downcast<R: Any>(self) -> Option<R> {
        self.boxed.downcast().ok().map(|resource| *resource)
    }
}

impl Deref for ResourceValue {
    type Target = dyn Any + Send + Sync;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &*self.boxed
    }
}

impl DerefMut for ResourceValue {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.boxed
    }
}
