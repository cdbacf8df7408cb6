//! What is known of a bundle at compile time. A branch on it leaves the other path uncompiled, even in a debug build.

use crate::world::{Component, Tracking};

/// What holds for at least one component of a bundle.
#[derive(Clone, Copy)]
pub struct BundleTraits {
    pub(in crate::world) has_hooks: bool,
    has_hooks_beyond_keys: bool,
    pub(in crate::world) is_tracked: bool,
    is_sparse: bool,
    components: usize,
}

impl BundleTraits {
    /// Those of an empty bundle.
    pub const NONE: Self =
        Self { has_hooks: false, has_hooks_beyond_keys: false, is_tracked: false, is_sparse: false, components: 0 };

    pub(super) const fn of<T: Component>() -> Self {
        Self {
            has_hooks: T::HOOKS.any(),
            has_hooks_beyond_keys: T::HOOKS.any_beyond_a_key(),
            is_tracked: T::Tracking::ON,
            is_sparse: T::SPARSE,
            components: 1,
        }
    }

    /// Those of both bundles together.
    pub const fn and(self, other: Self) -> Self {
        Self {
            has_hooks: self.has_hooks || other.has_hooks,
            has_hooks_beyond_keys: self.has_hooks_beyond_keys || other.has_hooks_beyond_keys,
            is_tracked: self.is_tracked || other.is_tracked,
            is_sparse: self.is_sparse || other.is_sparse,
            components: self.components + other.components,
        }
    }

    /// Whether it has a key, and no other hook or index.
    pub(in crate::world) const fn has_only_keys(self) -> bool {
        self.has_hooks && !self.has_hooks_beyond_keys
    }

    pub(in crate::world) const fn is_one_sparse(self) -> bool {
        self.is_sparse && self.components == 1
    }
}
