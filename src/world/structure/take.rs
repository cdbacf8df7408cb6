//! Taking several components from an entity in one move, or one whose type is known only at run time.

use std::any::type_name;
use std::mem::MaybeUninit;

use crate::storage::{Entity, Location};
use crate::world::bundle::{TypeVisitor, assert_no_repeats, visit_types};
use crate::world::component::ColumnReader;
use crate::world::{Bundle, BundleVisitor, Component, ComponentType, Edit, EntityError, World};

impl World {
    /// Takes all the components of a bundle from an entity, in one move.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)] struct Sword(u32);
    /// # #[derive(Component, Debug, PartialEq)] struct Shield;
    /// let mut world = World::new();
    /// let (loser, winner) = (world.spawn((Sword(3), Shield)), world.spawn(()));
    /// let loot = world.take::<(Sword, Shield)>(loser)?;
    /// world.insert(winner, loot)?;
    /// assert!(world.has::<Sword>(winner) && world.take::<(Sword, Shield)>(loser).is_err());
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive or lacks one of them, or one is [`Cosmetic`](crate::Cosmetic). It then keeps them all.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    pub fn take<B: Bundle>(&mut self, entity: Entity) -> Result<B, EntityError> {
        struct FirstMissing<'a>(&'a World, Entity, Option<&'static str>);
        impl TypeVisitor for FirstMissing<'_> {
            fn visit<T: Component>(&mut self) {
                self.2 = self.2.or((!self.0.has::<T>(self.1)).then(type_name::<T>));
            }
        }

        assert_no_repeats::<B>();
        let (location, mut missing) = (self.locate(entity)?, FirstMissing(self, entity, None));
        visit_types::<B>(&mut missing);
        if let Some(name) = missing.2 {
            return Err(EntityError::Missing(entity, name));
        }
        let mut taken = None;
        // SAFETY: the entity has each component of `B`, once, and no hook can change that or its row. The edit removes
        // exactly those, and is told that they have been taken.
        unsafe {
            self.edit_taking(
                entity,
                location.table,
                |world, edit| edit.remove_bundle::<B>(world),
                |world| {
                    taken = Some(world.read_out::<B>(location));
                    true
                },
            )?;
        }
        Ok(taken.expect("the edit was carried out"))
    }

    /// Drops those components of a bundle that an entity has, in one move.
    ///
    /// # Errors
    /// If the entity is not alive, or would lose [`Cosmetic`](crate::Cosmetic). It then keeps them all.
    pub fn remove_bundle<B: Bundle>(&mut self, entity: Entity) -> Result<(), EntityError> {
        self.edit(entity, self.locate(entity)?.table, |world, edit| edit.remove_bundle::<B>(world))
    }

    /// Drops one component of an entity.
    ///
    /// # Errors
    /// As for [`remove`](Self::remove).
    pub fn remove_by_type(&mut self, entity: Entity, ty: ComponentType) -> Result<(), EntityError> {
        let location = self.locate(entity)?;
        let component = self.components.find(ty).filter(|&id| self.tables[location.table].has_at(id, location.row()));
        let component = component.ok_or_else(|| EntityError::Missing(entity, ty.name()))?;
        self.edit(entity, location.table, |world, edit| edit.remove(world, component))
    }

    /// Copies a bundle out of a row, without unwinding. The sparse components then count as gone.
    ///
    /// # Safety
    /// The row must have each component of `B`, which must hold none twice. The others must be neither used nor dropped
    /// afterwards.
    unsafe fn read_out<B: Bundle>(&mut self, location: Location) -> B {
        struct Reader<'a>(&'a mut World, Location, *mut u8);
        impl BundleVisitor for Reader<'_> {
            unsafe fn component<T: Component>(&mut self, offset: usize) {
                let Self(World { tables, components, now, .. }, location, bundle) = self;
                let (table, row) = (&mut tables[location.table], location.row());
                let (component, column) =
                    components.id::<T>().and_then(|id| Some((id, table.find_any(id)?))).expect("the row has it");
                // SAFETY: the column is `T`'s and has a value in this row, which the caller of `read_out` gives up. The
                // bundle has room for a `T` at `offset`, though it may be packed.
                unsafe {
                    bundle.add(offset).cast::<T>().write_unaligned(ColumnReader::<T>::new(table, column, row).take())
                };
                if let Some(column) = table.sparse_mut(component) {
                    column.vacate(row, now.version);
                }
            }
        }
        let mut bundle = MaybeUninit::<B>::uninit();
        // SAFETY: the visitor looks at the place of a `B` and writes each component, and those are all of a bundle.
        unsafe {
            B::visit(&mut Reader(self, location, bundle.as_mut_ptr().cast()), 0);
            bundle.assume_init()
        }
    }
}

impl Edit {
    fn remove_bundle<B: Bundle>(&mut self, world: &World) {
        struct Remover<'a>(&'a World, &'a mut Edit);
        impl TypeVisitor for Remover<'_> {
            fn visit<T: Component>(&mut self) {
                self.0.components.id::<T>().into_iter().for_each(|component| self.1.remove(self.0, component));
            }
        }
        visit_types::<B>(&mut Remover(world, self));
    }
}
