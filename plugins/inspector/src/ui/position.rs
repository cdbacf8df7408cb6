//! Finds where in the world an entity is.
//!
//! Any component may hold a position, so this goes by the names of types and fields, unless the game has said.

use std::sync::Arc;

use stoa::prelude::*;
use stoa::{ComponentType, Reflected, short_name};

use crate::values::{join, number};

const POSITION_FIELDS: [&str; 7] = ["translation", "position", "pos", "at", "center", "centre", "location"];

/// A component that has its own `x` and `y` is no position if its name has one of these.
const OTHER_VECTORS: [&str; 9] = ["vel", "speed", "accel", "force", "size", "scale", "dir", "target", "offset"];

type Read = Arc<dyn Fn(&World, Entity) -> Option<Vec2> + Send + Sync>;

/// Reads a position from one type of component.
#[derive(Clone)]
pub struct PositionReader {
    ty: ComponentType,
    read: Read,
}

impl PositionReader {
    pub fn of<C: Component>(position: fn(&C) -> Vec2) -> Self {
        let read: Read = Arc::new(move |world, entity| world.get::<C>(entity).map(|found| position(&found)));
        Self { ty: ComponentType::of::<C>(), read }
    }

    /// The one that the game has given for a type, or else a guess from a value of it.
    pub fn find(given: &[Self], ty: ComponentType, sample: Reflected<'_>) -> Option<Self> {
        if let Some(reader) = given.iter().find(|reader| reader.ty == ty) {
            return Some(reader.clone());
        }
        let name = short_name(ty.name()).to_lowercase();
        let itself = (!OTHER_VECTORS.iter().any(|word| name.contains(word))).then_some("");
        let wrapped = POSITION_FIELDS.contains(&name.as_str()).then_some("0");
        let parts = POSITION_FIELDS.into_iter().chain(wrapped).chain(itself);
        let paths =
            parts.map(|part| ["x", "y"].map(|axis| join(part, axis))).find(|paths| point(sample, paths).is_some())?;
        Some(Self { ty, read: Arc::new(move |world, entity| point(world.reflect(entity, ty).ok()?, &paths)) })
    }

    pub fn read(&self, world: &World, entity: Entity) -> Option<Vec2> {
        (self.read)(world, entity)
    }
}

fn point(component: Reflected<'_>, paths: &[String; 2]) -> Option<Vec2> {
    let [x, y] = paths.each_ref().map(|path| number(&component.get(path).ok()?.to_value()));
    Some(Vec2::new(x? as f32, y? as f32))
}

/// A child's `Transform` is relative. A root's `GlobalTransform` is the same as that, or was never computed.
pub fn applies(world: &World, entity: Entity, ty: ComponentType) -> bool {
    let unfit = if world.has::<ChildOf>(entity) {
        ComponentType::of::<Transform>()
    } else {
        ComponentType::of::<GlobalTransform>()
    };
    ty != unfit
}
