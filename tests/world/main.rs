//! The world and its queries, through the public API.

mod aliasing;
mod ancestors;
mod bundles;
mod changes;
mod commands;
mod edges;
mod hooks;
mod layouts;
mod lookups;
mod mapped_entities;
mod model;
mod ordered_keys;
mod panics;
mod prefabs;
mod relations;
mod requirements;
mod sparse;
mod split;
mod support;
mod swapping;
mod taking;
mod visiting_orders;
