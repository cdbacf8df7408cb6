use glam::Vec2;
use stoa_derive::Event;

use super::cameras::visible_rects;
use crate::gpu::pieces;
use crate::query::{QueryFilter, Selection};
use crate::render::fields::FieldSource;
use crate::storage::{BLOCK_ROWS, Entity, TableId};
use crate::values::Rect;
use crate::world::{Component, FieldRef, World};

/// Sent by a [`Culling`] system when an entity that was not [`InView`](crate::InView) is.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::CameIntoView;
/// #[derive(Component)]
/// struct Storm { at: Vec2 }
///
/// let mut app = App::new();
/// app.add_systems(Update, Culling::at(field!(Storm, at)).fixed_radius(50.0).system());
/// app.add_systems(Update, |mut arrivals: EventReader<CameIntoView>| {
///     arrivals.read().for_each(|arrival| println!("{} has appeared", arrival.entity));
/// });
/// app.world_mut().spawn(Storm { at: Vec2::new(10.0, 10.0) });
/// app.step(std::time::Duration::ZERO);
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[event(transient)]
#[non_exhaustive]
pub struct CameIntoView {
    /// The one that has.
    pub entity: Entity,
}

/// Makes a system that decides which entities are [`InView`](crate::InView).
///
/// An entity is in view if its circle touches the [`view`](crate::Camera::view) of any active camera, grown by the
/// margin on each side. Without a renderer that rectangle is a point. Run the system in a per-frame stage, and
/// give each entity to only one.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::CameIntoView;
/// #[derive(Component)]
/// struct Storm { at: Vec2, radius: f32 }
///
/// fn rumble(mut arrivals: EventReader<CameIntoView>, storms: Query<&Storm, InView>) {
///     for arrival in arrivals.read().filter(|arrival| storms.contains(arrival.entity)) {
///         println!("{} has appeared", arrival.entity);
///     }
/// }
///
/// let (at, radius) = (field!(Storm, at), field!(Storm, radius));
/// App::new()
///     .add_systems(Update, (Culling::at(at).radius(radius).margin(32.0).system(), rumble).chain())
///     .add_layer(Circles::at(at).radius(radius).filter::<InView>());
/// ```
#[must_use = "culling does nothing until its `system` is added to a stage"]
pub struct Culling {
    center: Center,
    radius: Option<Box<dyn FieldSource>>,
    fixed_radius: f32,
    margin: f32,
    select: fn(&mut World) -> Selection,
}

opaque_debug!(Culling);

enum Center {
    Joined(Box<dyn FieldSource>),
    Apart([Box<dyn FieldSource>; 2]),
}

/// The memory that the system keeps from run to run.
#[derive(Default)]
struct CullingBuffers {
    tables: Vec<TableId>,
    fields: [Vec<u8>; 3],
    visible: Vec<u64>,
    /// A bit for each row that is culled, where not all are.
    picked: Vec<u64>,
    arrivals: Vec<Entity>,
}

impl Culling {
    /// Culls the entities that have this field, as points until they are given a radius.
    pub fn at<T: Component>(center: FieldRef<T, Vec2>) -> Self {
        Self::new(Center::Joined(Box::new(center)))
    }

    /// As [`at`](Self::at), from two fields.
    pub fn at_xy<X: Component, Y: Component>(x: FieldRef<X, f32>, y: FieldRef<Y, f32>) -> Self {
        Self::new(Center::Apart([Box::new(x), Box::new(y)]))
    }

    /// Takes the radius from a field.
    pub fn radius<T: Component>(self, radius: FieldRef<T, f32>) -> Self {
        Self { radius: Some(Box::new(radius)), ..self }
    }

    /// Gives all of them one radius.
    pub fn fixed_radius(self, fixed_radius: f32) -> Self {
        Self { radius: None, fixed_radius, ..self }
    }

    /// Sets the margin, in world units. It should cover how far things move between culling and drawing.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Culls only the entities that pass `F`, which is made of `With`, `Without` and `Or`.
    pub fn filter<F: QueryFilter + 'static>(self) -> Self {
        const { assert!(!F::PER_ROW || F::SPARSE && !F::WATCHES, "culling can filter only on `With` and `Without`") };
        Self { select: Selection::new::<F>, ..self }
    }

    /// The system. It is exclusive, so that those that filter on its results need not wait for each other.
    pub fn system(self) -> impl FnMut(&mut World) + Send + 'static {
        let (mut selection, mut buffers) = (None::<Selection>, CullingBuffers::default());
        move |world| {
            selection.take_if(|selection| !selection.is_for(world));
            let selection = selection.get_or_insert_with(|| (self.select)(world));
            let mut tables = std::mem::take(&mut buffers.tables);
            tables.clear();
            tables.extend(selection.tables(world).iter().filter(|&&table| self.has_fields(world, table)));

            let mut views = visible_rects(world);
            views.iter_mut().for_each(|view| *view = view.grown(self.margin));
            for &table in &tables {
                buffers.visible.clear();
                buffers.visible.resize(world.tables()[table].len().div_ceil(64), 0);
                views.iter().for_each(|&view| self.test_rows(world, table, view, &mut buffers));
                if selection.is_per_row() || self.sources().any(|source| source.is_sparse()) {
                    self.leave_unpicked_rows(world, table, selection, &mut buffers);
                }
                store_visibility(world, table, &mut buffers);
            }
            buffers.tables = tables;
            let events = world.event_queue();
            buffers.arrivals.drain(..).for_each(|entity| events.send(CameIntoView { entity }));
        }
    }

    fn new(center: Center) -> Self {
        Self { center, radius: None, fixed_radius: 0.0, margin: 0.0, select: Selection::new::<()> }
    }

    fn sources(&self) -> impl Iterator<Item = &dyn FieldSource> {
        let center = match &self.center {
            Center::Joined(both) => std::slice::from_ref(both),
            Center::Apart(each) => each,
        };
        center.iter().chain(&self.radius).map(|source| &**source)
    }

    fn has_fields(&self, world: &World, table: TableId) -> bool {
        self.sources().all(|source| source.is_in(world, table))
    }

    /// Gives their old bits back to the rows that a sparse component rules out. Another system may be culling them.
    fn leave_unpicked_rows(&self, world: &World, table: TableId, selection: &Selection, buffers: &mut CullingBuffers) {
        let CullingBuffers { visible, picked, .. } = buffers;
        picked.clear();
        picked.resize(visible.len(), 0);
        selection.for_each_run(world, table, |run| {
            for row in run.filter(|&row| self.sources().all(|it| !it.is_sparse() || it.is_at(world, table, row))) {
                picked[row / 64] |= 1 << (row % 64);
            }
        });
        for (word, (visible, &picked)) in visible.iter_mut().zip(&*picked).enumerate() {
            *visible = *visible & picked | world.tables()[table].in_view(word * 64) & !picked;
        }
    }

    /// Sets the bit in `buffers.visible` of each row that is in this view.
    fn test_rows(&self, world: &World, table: TableId, view: Rect, buffers: &mut CullingBuffers) {
        let CullingBuffers { fields: [first, second, third], visible, .. } = buffers;
        for rows in pieces(0..world.tables()[table].len(), BLOCK_ROWS) {
            let (mut gaps, mut radii) = ([0.0; BLOCK_ROWS], [self.fixed_radius; BLOCK_ROWS]);
            // It is NaN for a centre that is, and then never within reach.
            let squared_gap = |center: Vec2| center.distance_squared(view.clamp(center));
            match &self.center {
                Center::Joined(both) => {
                    let centers = both.bytes(world, table, rows.clone(), first).as_chunks::<8>().0;
                    gaps.iter_mut().zip(centers).for_each(|(gap, &center)| *gap = squared_gap(bytemuck::cast(center)));
                }
                Center::Apart([x, y]) => {
                    let xs = floats(x.bytes(world, table, rows.clone(), first));
                    let centers = xs.zip(floats(y.bytes(world, table, rows.clone(), second)));
                    gaps.iter_mut().zip(centers).for_each(|(gap, center)| *gap = squared_gap(center.into()));
                }
            }
            if let Some(radius) = &self.radius {
                radii
                    .iter_mut()
                    .zip(floats(radius.bytes(world, table, rows.clone(), third)))
                    .for_each(|(to, from)| *to = from);
            }
            let words = gaps[..rows.len()].chunks(64).zip(radii.chunks(64)).map(|(gaps, radii)| {
                let in_view = gaps.iter().zip(radii).map(|(&gap, &radius)| gap <= radius.max(0.0).powi(2));
                in_view.enumerate().fold(0, |word, (bit, in_view)| word | u64::from(in_view) << bit)
            });
            visible[rows.start / 64..].iter_mut().zip(words).for_each(|(word, in_view)| *word |= in_view);
        }
    }
}

/// Stores the bits in the table, and lists the entities that have come into view.
fn store_visibility(world: &mut World, table: TableId, buffers: &mut CullingBuffers) {
    let (id, table) = (table, &world.tables()[table]);
    for (first_row, &visible) in (0..).step_by(64).zip(&buffers.visible) {
        let mut new = visible & !table.in_view(first_row);
        while new != 0 {
            buffers.arrivals.push(table.entities()[first_row + new.trailing_zeros() as usize]);
            new &= new - 1;
        }
    }
    world.set_in_view(id, &buffers.visible);
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&float| f32::from_ne_bytes(float))
}
