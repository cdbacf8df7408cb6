//! Reading edges, and changing their values.

use super::Edge;
use super::slab::Side;
use super::store::Store;
use super::typed::Graph;
use crate::storage::Entity;

/// Reads the edges of type `E`. Take it as a system parameter, or from [`World::edges`](crate::World::edges).
///
/// Each iterator keeps the order of insertion, but edges from [cosmetic](crate::Cosmetic) entities come after all
/// others. Those of disabled entities are there too.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Edge, Edges};
/// # #[derive(Component)] struct Morale(usize);
/// #[derive(Edge, Clone)]
/// struct Admires;
///
/// fn cheer(mut heroes: Query<(Entity, &mut Morale)>, admires: Edges<Admires>) {
///     heroes.for_each(|(hero, mut morale)| morale.0 = admires.sources(hero).len());
/// }
///
/// let mut app = App::new();
/// let [hero, fan] = [0, 0].map(|morale| app.world_mut().spawn(Morale(morale)));
/// app.world_mut().insert_edge(fan, hero, Admires)?;
/// app.add_systems(FixedUpdate, cheer).tick();
/// assert_eq!(app.world().get::<Morale>(hero).unwrap().0, 1);
/// # Ok::<(), EntityError>(())
/// ```
pub struct Edges<'w, E: Edge>(pub(super) &'w Store<E>);

opaque_debug!(Edges<'_, E> where E: Edge);
copy_without_bounds!(Edges<'_, E> where E: Edge);

impl<'w, E: Edge> Edges<'w, E> {
    /// The value of one edge, if it is there.
    #[inline]
    pub fn get(&self, source: Entity, target: Entity) -> Option<&'w E> {
        let graph = &self.0.graphs[source.realm() as usize];
        graph.values[graph.slab.find(source, target)?].as_ref()
    }

    /// Whether there is an edge from `source` to `target`.
    #[inline]
    pub fn contains(&self, source: Entity, target: Entity) -> bool {
        self.get(source, target).is_some()
    }

    /// The entities that `source` has an edge to, each with the value.
    #[inline]
    pub fn targets(&self, source: Entity) -> impl ExactSizeIterator<Item = (Entity, &'w E)> + Clone + use<'w, E> {
        walk(&self.0.graphs[source.realm() as usize], source, Side::Outgoing)
    }

    /// The entities that have an edge to `target`, each with the value. A fixed stage should pass over the cosmetic ones.
    #[inline]
    pub fn sources(&self, target: Entity) -> impl ExactSizeIterator<Item = (Entity, &'w E)> + Clone + use<'w, E> {
        BothRealms(self.0.graphs.each_ref().map(|graph| walk(graph, target, Side::Incoming)))
    }

    /// The source, the target and the value of every edge. A symmetric one comes once, as it was inserted.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity, &'w E)> + Clone + use<'w, E> {
        let [simulation, cosmetic] = &self.0.graphs;
        simulation.iter().chain(cosmetic.iter())
    }

    /// The number of edges.
    pub fn len(&self) -> usize {
        self.0.graphs.iter().map(|graph| graph.slab.len()).sum()
    }

    /// Whether there is no edge.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Changes the values of the edges of type `E`. Take it as a system parameter, or from
/// [`World::edges_mut`](crate::World::edges_mut).
///
/// It conflicts with any other parameter for the same edges. [`Commands`](crate::Commands) add and remove them.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Edge, EdgesMut};
/// #[derive(Edge, Clone)]
/// struct Grudge(u32);
///
/// fn forgive(mut grudges: EdgesMut<Grudge>, mut commands: Commands) {
///     for (victim, culprit, grudge) in grudges.iter_mut() {
///         grudge.0 -= 1;
///         if grudge.0 == 0 {
///             commands.remove_edge::<Grudge>(victim, culprit);
///         }
///     }
/// }
///
/// let mut app = App::new();
/// let [ann, bob] = [(); 2].map(|()| app.world_mut().spawn(()));
/// app.world_mut().insert_edge(ann, bob, Grudge(1))?;
/// app.add_systems(FixedUpdate, forgive).tick();
/// assert!(app.world().edges::<Grudge>().is_empty());
/// # Ok::<(), EntityError>(())
/// ```
pub struct EdgesMut<'w, E: Edge>(pub(super) &'w mut Store<E>);

opaque_debug!(EdgesMut<'_, E> where E: Edge);

impl<E: Edge> EdgesMut<'_, E> {
    /// The same edges, for reading.
    #[inline]
    pub fn as_readonly(&self) -> Edges<'_, E> {
        Edges(self.0)
    }

    /// [`Edges::get`], for writing.
    #[inline]
    pub fn get_mut(&mut self, source: Entity, target: Entity) -> Option<&mut E> {
        let graph = self.0.graph_of(source);
        let edge = graph.slab.find(source, target)?;
        graph.version = None;
        graph.values[edge].as_mut()
    }

    /// [`Edges::targets`], for writing.
    #[inline]
    pub fn targets_mut(&mut self, source: Entity) -> impl ExactSizeIterator<Item = (Entity, &mut E)> {
        walk_mut(self.0.graph_of(source), source, Side::Outgoing)
    }

    /// [`Edges::sources`], for writing.
    #[inline]
    pub fn sources_mut(&mut self, target: Entity) -> impl ExactSizeIterator<Item = (Entity, &mut E)> {
        BothRealms(self.0.graphs.each_mut().map(|graph| walk_mut(graph, target, Side::Incoming)))
    }

    /// [`Edges::iter`], for writing.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, Entity, &mut E)> {
        let [simulation, cosmetic] = self.0.graphs.each_mut().map(|graph| {
            graph.version = None;
            let edges = graph.slab.pairs().zip(&mut graph.values);
            edges.filter_map(|((source, target), value)| Some((source, target, value.as_mut()?)))
        });
        simulation.chain(cosmetic)
    }
}

const LISTED: &str = "a listed edge has a value";

#[inline]
fn walk<E: Edge>(graph: &Graph<E>, entity: Entity, side: Side) -> impl ExactSizeIterator<Item = (Entity, &E)> + Clone {
    let values = &graph.values[..];
    graph.slab.neighbours(entity, side).map(move |other| (other.entity, values[other.edge].as_ref().expect(LISTED)))
}

#[inline]
fn walk_mut<E: Edge>(
    graph: &mut Graph<E>,
    entity: Entity,
    side: Side,
) -> impl ExactSizeIterator<Item = (Entity, &mut E)> {
    graph.version = None;
    // The numbers in a list only rise, so one pass over the values can lend them all.
    let (mut values, mut passed) = (graph.values.iter_mut(), 0);
    graph.slab.neighbours(entity, side).map(move |other| {
        let skipped = other.edge - std::mem::replace(&mut passed, other.edge + 1);
        (other.entity, values.nth(skipped).and_then(Option::as_mut).expect(LISTED))
    })
}

/// A `Chain` that knows its length.
#[derive(Clone)]
struct BothRealms<I>([I; 2]);

impl<I: ExactSizeIterator> Iterator for BothRealms<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        self.0[0].next().or_else(|| self.0[1].next())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0[0].len() + self.0[1].len();
        (len, Some(len))
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for BothRealms<I> {}
