//! The row parameter [`Neighbors`]: what is near a row, as it was before the system began.
//!
//! Each run of the system sorts copies of the [`data`] into the cells of a [`space`]. That grid is no part of the
//! simulation's state.

mod data;
mod space;

use std::fmt;
use std::marker::PhantomData;

pub use data::{Located, NeighborData};
pub use space::NeighborSpace;

use crate::kernel::language::{Described, Searched, Shape};
use crate::kernel::ops::{Builtin, Scalar};
use crate::query::QueryFilter;
use crate::schedule::{
    Argument, BeforeRows, OffloadSlot, QueryBeforeRows, Res, RowData, RowParam, Scratch, SealedRowParam, SystemParam,
};
use crate::space::{Coordinates, Neighbor, NeighborGrid};
use crate::storage::Entity;

type PositionOf<P> = <<P as NeighborData>::Located as Located>::Position;
type GridOf<P> = NeighborGrid<PositionOf<P>, (Entity, P)>;

/// Lets a [row system](crate::RowParam) loop over the entities near a point, on the CPU or as a kernel on the GPU.
///
/// It finds the entities that have the [components](NeighborData) `P` and pass the filter `F`, apart from the row's
/// own. It holds copies from before the system began, so the system may write the same components. The world must have
/// a [`NeighborSpace`] for the [`Located`] component. It cannot be the first parameter.
///
/// ```
/// use stoa::prelude::*;
/// use stoa::{FieldRef, Located, NeighborSpace, Neighbors};
///
/// #[derive(Component, Clone, Copy)]
/// struct Grain { at: Vec2, heat: f32 }
///
/// impl Located for Grain {
///     type Position = Vec2;
///     const POSITION: FieldRef<Self, Vec2> = field!(Grain, at);
/// }
///
/// #[kernel]
/// fn conduct(grain: &mut Grain, grains: Neighbors<Grain>) {
///     let mut flow = 0.0;
///     for other in grains.within_radius(grain.at, 1.0) {
///         flow += other.payload.heat - grain.heat;
///     }
///     grain.heat += 0.25 * flow;
/// }
///
/// let mut app = App::new();
/// let [_, cold] = [(0.0, 80.0), (1.0, 0.0)].map(|(x, heat)| app.world_mut().spawn(Grain { at: Vec2::X * x, heat }));
/// app.insert_resource(NeighborSpace::<Grain>::bounded(Vec2::ZERO, Vec2::splat(10.0), 1.0));
/// app.add_systems(FixedUpdate, conduct).tick();
/// assert_eq!(app.world().get::<Grain>(cold).unwrap().heat, 20.0);
/// ```
pub struct Neighbors<'a, P: NeighborData, F = ()> {
    grid: &'a GridOf<P>,
    me: Entity,
    filter: PhantomData<fn() -> F>,
}

impl<'a, P: NeighborData, F> Neighbors<'a, P, F> {
    /// The other entities that are no farther than `radius` from `center`, cell by cell and then in query order.
    ///
    /// The test is `offset.length_squared() <= radius * radius`. A negative or NaN radius finds nothing, as does a
    /// `center` that is not finite. An entity whose position is not finite is never found.
    #[inline(always)]
    pub fn within_radius(
        self,
        center: PositionOf<P>,
        radius: <PositionOf<P> as Coordinates>::Scalar,
    ) -> impl Iterator<Item = Neighbor<PositionOf<P>, P>> + use<'a, P, F> {
        self.grid.within_radius(center, radius).filter(move |found| found.payload.0 != self.me).map(
            |Neighbor { index, position, offset, payload: (_, payload) }| Neighbor { index, position, offset, payload },
        )
    }
}

impl<P: NeighborData, F> Clone for Neighbors<'_, P, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: NeighborData, F> Copy for Neighbors<'_, P, F> {}

impl<P: NeighborData, F> fmt::Debug for Neighbors<'_, P, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Neighbors").field("of", &self.me).field("in", self.grid).finish()
    }
}

impl<Via, P: NeighborData + Described<Via>, F: QueryFilter> Described<(Via,)> for Neighbors<'_, P, F> {
    fn shape() -> Shape {
        Shape::neighbors(Searched {
            position: Builtin::Vector(Scalar::F32, (size_of::<PositionOf<P>>() / size_of::<f32>()) as u8),
            position_offset: P::Located::POSITION.offset(),
            payload: P::shape(),
            row_filter: OffloadSlot::row_filter::<F>(),
        })
    }
}

impl<P: NeighborData, F> SealedRowParam for Neighbors<'_, P, F> {}

impl<P: NeighborData, F: QueryFilter + 'static> RowParam for Neighbors<'_, P, F> {
    type Item<'a, 'r> = Neighbors<'a, P, F>;
    type Row = Entity;
    type Filter = ();
    type Shared = (
        QueryBeforeRows<'static, (Entity, P::Query), F>,
        Res<'static, NeighborSpace<P::Located>>,
        Scratch<'static, Option<GridOf<P>>>,
    );
    type Captured<'w> = &'w GridOf<P>;
    type Sink = ();

    fn capture<'w>(shared: <Self::Shared as SystemParam>::Item<'w>, proof: &BeforeRows) -> Self::Captured<'w> {
        let (mut entities, space, grid) = shared;
        let grid = space.grid_in(grid.into_inner());
        grid.rebuild(&mut entities.query(proof), |(entity, item)| {
            let data = P::copied(item);
            (P::Located::POSITION.read(data.located()), (entity, data))
        });
        grid
    }

    fn argument<'a>(shared: &'a mut <Self::Shared as SystemParam>::Item<'_>, proof: &'a BeforeRows) -> Argument<'a> {
        let (entities, space, _) = shared;
        Argument::Neighbors(entities.query(proof).into_device_access(), &space.layout)
    }

    #[inline(always)]
    fn item<'a, 'r>(
        me: &'a mut <Entity as RowData>::Fetched<'r>,
        grid: &'a Self::Captured<'_>,
        _: Option<&'a mut ()>,
    ) -> Self::Item<'a, 'r> {
        Neighbors { grid, me: *me, filter: PhantomData }
    }
}
