use glam::Vec2;

use super::{Attribute, Color, Layer};
use crate::query::QueryFilter;
use crate::world::{Component, FieldRef};

/// A [`Layer`] of anti-aliased circles. They are white and of radius 1 unless told otherwise.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Ball { x: f32, y: f32, size: f32 }
///
/// let balls = Circles::at_xy(field!(Ball, x), field!(Ball, y)).radius(field!(Ball, size));
/// App::new().add_layer(balls.fixed_color(Color::rgb(255, 160, 0)));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
pub struct Circles {
    layer: Layer,
    // WGSL expressions.
    center: &'static str,
    radius: String,
    color: String,
}

impl Circles {
    /// Circles that are centred on a field.
    pub fn at<T: Component>(center: FieldRef<T, Vec2>) -> Self {
        Self::new("instance.center").bind("center", center)
    }

    /// Circles that are centred on two fields.
    pub fn at_xy<X: Component, Y: Component>(x: FieldRef<X, f32>, y: FieldRef<Y, f32>) -> Self {
        Self::new("vec2f(instance.x, instance.y)").bind("x", x).bind("y", y)
    }

    /// Takes the radius from a field. One that is not above 0 is not drawn.
    pub fn radius<T: Component>(self, radius: FieldRef<T, f32>) -> Self {
        Self { radius: "instance.radius".into(), ..self.bind("radius", radius) }
    }

    /// Gives all of them one radius.
    pub fn fixed_radius(self, radius: f32) -> Self {
        Self { radius: format!("{radius:?}"), ..self }
    }

    /// Takes the colour from a field.
    pub fn color<T: Component>(self, color: FieldRef<T, Color>) -> Self {
        Self { color: "instance.color".into(), ..self.bind("color", color) }
    }

    /// Takes the colour from a hue in degrees, as `hsl(hue, 100%, 50%)`.
    pub fn hue<T: Component>(self, hue: FieldRef<T, f32>) -> Self {
        Self { color: "from_hue(instance.hue)".into(), ..self.bind("hue", hue) }
    }

    /// Gives all of them one colour.
    pub fn fixed_color(self, color: Color) -> Self {
        let Color { red, green, blue, alpha } = color;
        Self { color: format!("vec4f({red}, {green}, {blue}, {alpha}) / 255.0"), ..self }
    }

    /// See [`Layer::filter`].
    pub fn filter<F: QueryFilter>(self) -> Self {
        Self { layer: self.layer.filter::<F>(), ..self }
    }

    fn new(center: &'static str) -> Self {
        Self { layer: Layer::new("circles", ""), center, radius: "1.0".into(), color: "vec4f(1.0)".into() }
    }

    fn bind<T: Component, V: Attribute>(self, name: &str, field: FieldRef<T, V>) -> Self {
        Self { layer: self.layer.bind(name, field), ..self }
    }
}

impl From<Circles> for Layer {
    fn from(circles: Circles) -> Self {
        let Circles { layer, center, radius, color } = circles;
        let circle_of =
            format!("fn circle_of(instance: Instance) -> Circle {{ return Circle({center}, {radius}, {color}); }}");
        Self { wgsl: [include_str!("circles.wgsl"), &circle_of].concat().into(), ..layer }
    }
}
