//! Finding a query's columns in a table, once, so that its loops and lookups need not search.

use std::marker::PhantomData;

use crate::storage::{ColumnIndex, ComponentId, Table};
use crate::world::{Component, ResolvedColumn};

/// The ids of the components that a term names.
///
/// Unlike the term it has no lifetime, and it is the same for `&T` and `&mut T`, so a query's state is keyed on it.
pub trait Resolve: Copy + Send + Sync + 'static {
    /// What the term needs to know of one table.
    type Columns: Copy + Send + Sync + 'static;

    /// `None` if the table lacks something that the term needs.
    fn resolve(self, table: &Table) -> Option<Self::Columns>;
}

pub type ColumnsOf<Ids> = <Ids as Resolve>::Columns;

/// For a term that touches no values, and has an answer whether or not the table has the component.
impl Resolve for ComponentId {
    type Columns = Option<ColumnIndex>;

    fn resolve(self, table: &Table) -> Option<Self::Columns> {
        Some(table.find(self))
    }
}

/// The id of a component whose values a term reads or writes.
pub struct ValuesOf<T>(ComponentId, PhantomData<fn() -> T>);

copy_without_bounds!(ValuesOf<T> where T);

impl<T> ValuesOf<T> {
    pub(super) fn new(id: ComponentId) -> Self {
        Self(id, PhantomData)
    }
}

impl<T: Component> Resolve for ValuesOf<T> {
    type Columns = ResolvedColumn<T>;

    fn resolve(self, table: &Table) -> Option<ResolvedColumn<T>> {
        Some(ResolvedColumn::new(table, table.find(self.0)?))
    }
}

/// The ids of a term that a table may lack.
#[derive(Clone, Copy)]
pub struct Optional<Ids>(pub(super) Ids);

impl<Ids: Resolve> Resolve for Optional<Ids> {
    type Columns = Option<Ids::Columns>;

    fn resolve(self, table: &Table) -> Option<Self::Columns> {
        Some(self.0.resolve(table))
    }
}

macro_rules! resolve_tuple {
    ($($member:ident $i:tt),*) => {
        #[allow(unused, reason = "the empty tuple")]
        impl<$($member: Resolve),*> Resolve for ($($member,)*) {
            type Columns = ($($member::Columns,)*);

            fn resolve(self, table: &Table) -> Option<Self::Columns> {
                Some(($(self.$i.resolve(table)?,)*))
            }
        }
    };
}
for_each_tuple!(resolve_tuple);
