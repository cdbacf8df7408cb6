//! Circles, rectangles and sprites. Each is a [`Layer`] whose WGSL is written from its bindings.

#[macro_use]
mod methods;

mod circles;
mod rectangles;
mod sprites;

use std::collections::BTreeMap;

pub use circles::Circles;
use glam::Vec2;
pub use rectangles::Rectangles;
pub use sprites::Sprites;

use super::kind::{AnyLayer, IntoLayer};
use super::propagation::PropagationCheck;
use super::quads::Layer;
use crate::app::App;
use crate::render::fields::Attribute;
use crate::space::GlobalTransform;
use crate::world::{Component, FieldRef};

/// The members of the shader's `Shape`, in order.
#[derive(Clone, Copy)]
enum Property {
    Position,
    Size,
    Scale,
    Rotation,
    Pivot,
    Color,
    Frame,
    Facing,
    CornerRadius,
    Softness,
}

type BindPrevious = Box<dyn FnOnce(Layer, &str) -> Layer>;

/// What circles, rectangles and sprites have in common.
struct Shapes {
    layer: Layer,
    wgsl: &'static str,
    /// For each [`Property`], a WGSL expression. `AT_x` stands for the binding `x`, now or a tick ago.
    terms: [String; 10],
    /// For each binding that moves, the means to bind what it was a tick ago.
    moving: BTreeMap<&'static str, BindPrevious>,
    snap_distance: Option<f32>,
    reads_transforms: bool,
}

impl Shapes {
    fn new(name: &str, wgsl: &'static str, size: &str) -> Self {
        let terms = ["vec2f()", size, "vec2f(1.0)", "0.0", "vec2f(0.5)", "vec4f(1.0)", "0u", "1.0", "0.0", "1.0"]
            .map(String::from);
        Self {
            layer: Layer::new(name, ""),
            wgsl,
            terms,
            moving: BTreeMap::new(),
            snap_distance: None,
            reads_transforms: false,
        }
    }

    fn map_layer(self, change: impl FnOnce(Layer) -> Layer) -> Self {
        Self { layer: change(self.layer), ..self }
    }

    fn set(mut self, property: Property, term: impl Into<String>) -> Self {
        self.terms[property as usize] = term.into();
        self
    }

    fn set_vector(self, property: Property, Vec2 { x, y }: Vec2) -> Self {
        self.set(property, format!("vec2f({x:?}, {y:?})"))
    }

    fn bind<T: Component, V: Attribute>(self, name: &str, field: FieldRef<T, V>) -> Self {
        self.map_layer(|layer| layer.bind(name, field))
    }

    fn bind_moving<T: Component, V: Attribute>(mut self, name: &'static str, field: FieldRef<T, V>) -> Self {
        self.moving.insert(name, Box::new(move |layer, name| layer.bind_previous(name, field)));
        self.bind(name, field)
    }

    fn position<T: Component>(self, field: FieldRef<T, Vec2>) -> Self {
        self.bind_moving("position", field).set(Property::Position, "AT_position - base()")
    }

    fn scale<T: Component, V: Attribute>(self, field: FieldRef<T, V>) -> Self {
        self.bind_moving("scale", field).set(Property::Scale, "vec2f(AT_scale)")
    }

    fn rotation<T: Component>(self, field: FieldRef<T, f32>) -> Self {
        self.bind_moving("rotation", field).set(Property::Rotation, "AT_rotation")
    }

    fn placed_and_scaled_by_transform(self) -> Self {
        let shapes = Self { reads_transforms: true, ..self };
        shapes.position(crate::field!(GlobalTransform, translation)).scale(crate::field!(GlobalTransform, scale))
    }

    fn into_layer(self, app: &mut App) -> AnyLayer {
        let Self { mut layer, wgsl, terms, moving, snap_distance, reads_transforms } = self;
        if reads_transforms {
            PropagationCheck::add_reader(app, |_| true);
        }
        let shape_at = |prefix| format!("Shape({})", terms.join(", ").replace("AT_", prefix));
        let mut shape = shape_at("instance.");
        if let Some(snap_distance) = snap_distance {
            shape = format!("between({}, {shape}, {snap_distance:?})", shape_at("instance.previous_"));
            layer = moving.into_iter().fold(layer, |layer, (name, bind)| bind(layer, &format!("previous_{name}")));
        }
        let shape_of = format!("fn shape_of(instance: Instance) -> Shape {{ return {shape}; }}");
        layer.with_wgsl([wgsl, include_str!("shape.wgsl"), &shape_of].join("\n")).into_layer(app)
    }
}
