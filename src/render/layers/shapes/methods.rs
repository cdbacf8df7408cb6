//! The methods that several built-in layers have. Each type wraps a `Shapes`, and has `fn shapes() -> Shapes`.

macro_rules! shape_methods {
    ($name:ident) => {
        impl $name {
            /// One at the position that a field holds, for each entity that has it.
            pub fn at<T: Component>(position: FieldRef<T, Vec2>) -> Self {
                Self(Self::shapes().position(position))
            }

            /// As [`at`](Self::at), from two fields.
            pub fn at_xy<X: Component, Y: Component>(x: FieldRef<X, f32>, y: FieldRef<Y, f32>) -> Self {
                let shapes = Self::shapes().bind_moving("x", x).bind_moving("y", y);
                Self(shapes.set(Property::Position, "vec2f(AT_x, AT_y) - base()"))
            }

            /// Takes the colour from a field.
            #[doc(alias = "tint")]
            pub fn color<T: Component>(self, color: FieldRef<T, Color>) -> Self {
                Self(self.0.bind("color", color).set(Property::Color, "instance.color"))
            }

            /// Takes the colour from a hue in degrees, as `hsl(hue, 100%, 50%)`.
            pub fn hue<T: Component>(self, hue: FieldRef<T, f32>) -> Self {
                Self(self.0.bind("color", hue).set(Property::Color, "from_hue(instance.color)"))
            }

            /// Gives all of them one colour.
            pub fn fixed_color(self, color: Color) -> Self {
                let Color { red, green, blue, alpha } = color;
                Self(self.0.set(Property::Color, format!("vec4f({red}, {green}, {blue}, {alpha}) / 255.0")))
            }

            /// Draws each between where it was before the latest tick and where it is, so that it
            /// moves smoothly at any frame rate. Rotation and scale are blended too.
            ///
            /// A move of more than `snap_distance` in one tick is a teleport, and is shown at once.
            /// So is a spawn. Use this only for what moves in the fixed stages.
            ///
            /// # Panics
            /// If `snap_distance` is negative or NaN.
            #[track_caller]
            pub fn interpolate(self, snap_distance: f32) -> Self {
                crate::render::fields::assert_snap_distance(snap_distance);
                // WGSL has no infinity.
                Self(Shapes { snap_distance: Some(snap_distance.min(1e30)), ..self.0 })
            }

            /// See [`Layer::filter`].
            pub fn filter<F: QueryFilter + 'static>(self) -> Self {
                Self(self.0.map_layer(Layer::filter::<F>))
            }

            /// See [`Layer::sort_by`].
            pub fn sort_by<T: Component>(self, key: FieldRef<T, f32>) -> Self {
                Self(self.0.map_layer(|layer| layer.sort_by(key)))
            }

            /// See [`Layer::blend`].
            pub fn blend(self, blend: Blend) -> Self {
                Self(self.0.map_layer(|layer| layer.blend(blend)))
            }

            /// See [`Layer::views`].
            pub fn views(self, views: Views) -> Self {
                Self(self.0.map_layer(|layer| layer.views(views)))
            }
        }

        impl crate::render::layers::kind::IntoLayer for $name {
            fn into_layer(self, app: &mut crate::app::App) -> crate::render::layers::kind::AnyLayer {
                self.0.into_layer(app)
            }
        }
    };
}

/// Those of the layers whose shapes have corners.
macro_rules! box_methods {
    ($name:ident) => {
        impl $name {
            /// One for each [`GlobalTransform`], which gives its position, rotation and scale.
            ///
            /// Only [`propagate_transforms`](crate::propagate_transforms) updates those, so add that system.
            pub fn at_transform() -> Self {
                Self(Self::shapes().placed_and_scaled_by_transform()).rotation(crate::field!(GlobalTransform, rotation))
            }

            /// Takes the width and height from a field.
            pub fn size<T: Component>(self, size: FieldRef<T, Vec2>) -> Self {
                Self(self.0.bind("size", size).set(Property::Size, "instance.size"))
            }

            /// Gives all of them one width and height.
            pub fn fixed_size(self, size: impl Into<Vec2>) -> Self {
                Self(self.0.set_vector(Property::Size, size.into()))
            }

            /// Multiplies the size by a field.
            pub fn scale<T: Component>(self, scale: FieldRef<T, f32>) -> Self {
                Self(self.0.scale(scale))
            }

            /// Multiplies the width and the height by the parts of a field. A negative one mirrors.
            pub fn scale_xy<T: Component>(self, scale: FieldRef<T, Vec2>) -> Self {
                Self(self.0.scale(scale))
            }

            /// Takes the rotation from a field: radians, clockwise on the screen.
            pub fn rotation<T: Component>(self, rotation: FieldRef<T, f32>) -> Self {
                Self(self.0.rotation(rotation))
            }

            /// Sets which point is at the position, and is turned and scaled about: from (0, 0) for
            /// the top left to (1, 1) for the bottom right, or an [`Anchor`](crate::Anchor). At first it is the middle.
            pub fn pivot(self, pivot: impl Into<Vec2>) -> Self {
                Self(self.0.set_vector(Property::Pivot, pivot.into()))
            }
        }
    };
}
