//! Bundles: sets of components that are spawned or inserted together, and the ways to take one apart.

mod traits;
mod writer;

use std::any::{TypeId, type_name};
use std::mem::{ManuallyDrop, offset_of};

use super::{Component, Components, Cosmetic};
pub use traits::BundleTraits;
pub(super) use writer::BundleWriter;

use crate::storage::{ComponentId, Realm};

/// Components that are spawned or inserted together: one component, a tuple of bundles, or a struct
/// of bundles with `#[derive(Bundle)]`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Speed(f32);
/// # #[derive(Component)] struct Hostile;
/// #[derive(Bundle)]
/// struct Creature { health: Health, speed: Speed }
///
/// let mut world = World::new();
/// let wolf = world.spawn((Creature { health: Health(30), speed: Speed(2.5) }, Hostile));
/// assert!(world.has::<Speed>(wolf));
/// ```
///
/// # Safety
/// Derive this. `visit` must list the same components every time, each with the offset at which a
/// value owns it, none overlapping. They must be all that a value has, so that one can be made of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a component nor a bundle",
    note = "add `#[derive(Component)]` or `#[derive(Bundle)]` to `{Self}`"
)]
pub unsafe trait Bundle: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const TRAITS: BundleTraits;

    /// # Safety
    /// A `Self` must be at `offset` in whatever `visitor` is looking at.
    #[doc(hidden)]
    unsafe fn visit(visitor: &mut impl BundleVisitor, offset: usize);
}

#[doc(hidden)]
pub trait BundleVisitor {
    /// # Safety
    /// A `T` must be at `offset` in the visited bundle, and be visited only this once.
    unsafe fn component<T: Component>(&mut self, offset: usize);
}

// SAFETY: a component is all of itself.
#[diagnostic::do_not_recommend]
unsafe impl<T: Component> Bundle for T {
    const TRAITS: BundleTraits = BundleTraits::of::<T>();

    #[inline(always)]
    unsafe fn visit(visitor: &mut impl BundleVisitor, offset: usize) {
        // SAFETY: a `Self` is at `offset`, and that is one `T`.
        unsafe { visitor.component::<T>(offset) };
    }
}

macro_rules! tuple_bundle {
    ($($member:ident $index:tt),*) => {
        // SAFETY: the members do not overlap, and each lists its own components.
        unsafe impl<$($member: Bundle),*> Bundle for ($($member,)*) {
            const TRAITS: BundleTraits = BundleTraits::NONE$(.and($member::TRAITS))*;

            #[inline(always)]
            #[allow(unused_variables, reason = "the empty tuple")]
            unsafe fn visit(visitor: &mut impl BundleVisitor, offset: usize) {
                $(
                    // SAFETY: a tuple is at `offset`, and so its member is this much further on.
                    unsafe { $member::visit(visitor, offset + offset_of!(Self, $index)) };
                )*
            }
        }
    };
}
for_each_tuple!(tuple_bundle);

/// Is shown the component types of a bundle.
pub(super) trait TypeVisitor {
    fn visit<T: Component>(&mut self);
}

/// Is given the components of a bundle.
pub(super) trait ValueVisitor {
    fn visit<T: Component>(&mut self, value: T);
}

#[inline(always)]
pub(super) fn visit_types<B: Bundle>(visitor: &mut impl TypeVisitor) {
    struct Types<'a, V>(&'a mut V);
    impl<V: TypeVisitor> BundleVisitor for Types<'_, V> {
        #[inline(always)]
        unsafe fn component<T: Component>(&mut self, _: usize) {
            self.0.visit::<T>();
        }
    }
    // SAFETY: this visitor looks at no value.
    unsafe { B::visit(&mut Types(visitor), 0) };
}

/// Takes a bundle apart. Should `visitor` panic, the rest of it is leaked.
#[inline(always)]
pub(super) fn visit_values<B: Bundle>(bundle: B, visitor: &mut impl ValueVisitor) {
    struct Values<'a, V>(*const u8, &'a mut V);
    impl<V: ValueVisitor> BundleVisitor for Values<'_, V> {
        #[inline(always)]
        unsafe fn component<T: Component>(&mut self, offset: usize) {
            // SAFETY: a `T` is at `offset` and is read only this once, and the bundle is never dropped. It may be packed.
            self.1.visit(unsafe { self.0.add(offset).cast::<T>().read_unaligned() });
        }
    }
    let bundle = ManuallyDrop::new(bundle);
    // SAFETY: the visitor looks at a `B`.
    unsafe { B::visit(&mut Values((&raw const bundle).cast(), visitor), 0) };
}

/// Registers the components of `B`, and shows `each` their ids in order.
pub(super) fn register<B: Bundle>(components: &mut Components, each: impl FnMut(ComponentId)) {
    struct Register<'a, E>(&'a mut Components, E);
    impl<E: FnMut(ComponentId)> TypeVisitor for Register<'_, E> {
        fn visit<T: Component>(&mut self) {
            self.1(self.0.register::<T>());
        }
    }
    visit_types::<B>(&mut Register(components, each));
}

// What follows depends on types alone, so the compiler reduces each to a constant.

#[inline(always)]
pub(super) fn realm_of<B: Bundle>() -> Realm {
    if count::<B, Cosmetic>() > 0 { Realm::Cosmetic } else { Realm::Simulation }
}

#[inline(always)]
pub(crate) fn assert_no_repeats<B: Bundle>() {
    struct Once<B>(std::marker::PhantomData<B>);
    impl<B: Bundle> TypeVisitor for Once<B> {
        #[inline(always)]
        fn visit<T: Component>(&mut self) {
            if count::<B, T>() > 1 {
                repeated(type_name::<B>(), type_name::<T>());
            }
        }
    }
    #[cold]
    fn repeated(bundle: &str, component: &str) -> ! {
        panic!(
            "the bundle `{bundle}` holds `{component}` more than once, but an entity has room for one: remove the extra"
        );
    }
    visit_types::<B>(&mut Once::<B>(std::marker::PhantomData));
}

#[inline(always)]
fn count<B: Bundle, Wanted: Component>() -> usize {
    struct Count(TypeId, usize);
    impl TypeVisitor for Count {
        #[inline(always)]
        fn visit<T: Component>(&mut self) {
            self.1 += usize::from(TypeId::of::<T>() == self.0);
        }
    }
    let mut count = Count(TypeId::of::<Wanted>(), 0);
    visit_types::<B>(&mut count);
    count.1
}
