//! Keeps on the GPU the triangles of just those meshes that are in a list.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::{replace, take};
use std::sync::Arc;

use super::buffers::TriangleBuffers;
use super::mesh::{Geometry, Mesh};
use crate::render::layers::kind::PrepareContext;

/// The address of a [`Geometry`], which no other can have while the cache holds it.
type Key = usize;

#[derive(Default)]
pub struct GeometryCache {
    /// One for each mesh of the list.
    keys: Vec<Key>,
    uploaded: HashMap<Key, (Arc<Geometry>, TriangleBuffers)>,
}

impl GeometryCache {
    /// Returns whether the list has other triangles than before, or has them in another order.
    pub fn update(&mut self, meshes: &[Mesh], context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let keys = meshes.iter().map(|mesh| Arc::as_ptr(&mesh.geometry).addr());
        if keys.clone().eq(self.keys.iter().copied()) {
            return Ok(false);
        }
        let (old_keys, mut unused) = (replace(&mut self.keys, keys.collect()), take(&mut self.uploaded));
        self.uploaded.extend(self.keys.iter().filter_map(|key| unused.remove_entry(key)));

        let mut outcome = Ok(());
        for (position, (Mesh { geometry, .. }, &key)) in meshes.iter().zip(&self.keys).enumerate() {
            let Entry::Vacant(entry) = self.uploaded.entry(key) else { continue };
            // A UI builds all its meshes again in each frame, and most come out as they were.
            let (replaced, mut buffers) = match old_keys.get(position).and_then(|key| unused.remove(key)) {
                Some((replaced, buffers)) => (Some(replaced), buffers),
                None => (None, TriangleBuffers::default()),
            };
            if replaced.as_ref() != Some(geometry) {
                outcome = outcome.and(buffers.write(&geometry.vertices, &geometry.indices, context));
            }
            entry.insert((Arc::clone(geometry), buffers));
        }
        outcome.map(|()| true)
    }

    /// Those of the mesh at this position in the list.
    pub fn buffers(&self, position: usize) -> &TriangleBuffers {
        &self.uploaded[&self.keys[position]].1
    }
}
