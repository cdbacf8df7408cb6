use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};

/// A handle to one thing in a world.
///
/// It is a slot and a generation. Slots are reused, but each use has a generation of its own, so
/// a handle to a despawned entity stays dead. Only a [restore](crate::App::restore) takes that back, and
/// hands out the ids of the abandoned branch again.
///
/// ```
/// # use stoa::prelude::*;
/// let mut world = World::new();
/// let first = world.spawn(());
/// world.despawn(first)?;
/// let second = world.spawn(());
/// assert!(first != second && !world.contains(first));
/// assert_eq!(Entity::from_bits(second.to_bits()), Some(second));
/// # Ok::<(), EntityError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Entity(NonZeroU64);

impl Entity {
    /// The last generation of the last cosmetic slot.
    pub(crate) const LAST: Self = Self(NonZeroU64::MAX);

    #[inline]
    pub(crate) fn new(slot: u32, generation: NonZeroU32) -> Self {
        let bits = u64::from(generation.get()) << 32 | u64::from(slot);
        Self(NonZeroU64::new(bits).expect("the generation is not zero"))
    }

    /// A number that no other entity of this world has, or has had on the way to its present state.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The inverse of [`to_bits`](Self::to_bits), or `None` for a number that it never returns.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU32::new((bits >> 32) as u32).map(|generation| Self::new(bits as u32, generation))
    }

    /// Whether the entity was spawned with [`Cosmetic`](crate::Cosmetic).
    #[inline]
    pub const fn is_cosmetic(self) -> bool {
        self.slot() >= Realm::Cosmetic.first_slot()
    }

    #[inline(always)]
    pub(crate) const fn slot(self) -> u32 {
        self.0.get() as u32
    }

    #[inline(always)]
    pub(crate) const fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    #[inline]
    pub(crate) const fn realm(self) -> Realm {
        if self.is_cosmetic() { Realm::Cosmetic } else { Realm::Simulation }
    }

    /// The next entity to use this slot, or `None` if its generations have run out.
    #[inline]
    pub(super) fn successor(self) -> Option<Self> {
        self.0.checked_add(1 << 32).map(Self)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.is_cosmetic() { "c" } else { "" };
        write!(f, "{prefix}{}v{}", self.slot() - self.realm().first_slot(), self.generation())
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The half of the slots that an entity belongs to. Neither half can shift the other's ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Realm {
    Simulation,
    Cosmetic,
}

impl Realm {
    pub const SLOTS: usize = 1 << 31;

    #[inline]
    pub const fn first_slot(self) -> u32 {
        self as u32 * Self::SLOTS as u32
    }
}
