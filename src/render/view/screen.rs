//! The screen: the part of the window that the game is shown in.

use glam::{UVec2, Vec2};
use stoa_derive::Resource;

use crate::input::ScreenMapping;
use crate::render::target::Canvas;
use crate::values::{Color, Rect};

/// Gives the screen one size in any window, for as long as this resource exists. It is centred between bars.
///
/// The screen's logical pixels are then these virtual ones: those of the cameras, of
/// [`Views::Screen`](crate::Views::Screen), and of the mouse, touches and gestures. Only
/// [`Views::Window`](crate::Views::Window) and the positions in an [`InputEvent`](crate::InputEvent) are the window's.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::VirtualResolution;
/// let mut app = App::new();
/// app.insert_resource(VirtualResolution::whole_pixels([320, 180])).add_plugin(RenderPlugin::offscreen([700, 400])?);
/// assert_eq!(app.world().resource::<Camera>().viewport(), Vec2::new(320.0, 180.0));
/// # Ok::<(), stoa::RenderError>(())
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
pub struct VirtualResolution {
    /// The colour of the rest of the window: black at first.
    pub bars: Color,
    size: UVec2,
    whole_pixels: bool,
}

impl VirtualResolution {
    /// As large as fits, and drawn at the window's own resolution.
    ///
    /// # Panics
    /// If a side is 0.
    #[track_caller]
    pub fn letterbox(size: [u32; 2]) -> Self {
        assert!(!size.contains(&0), "a virtual resolution must have an area, and {size:?} has none");
        Self { bars: Color::BLACK, size: size.into(), whole_pixels: false }
    }

    /// Drawn at exactly this size, and enlarged by the greatest whole number that fits, for pixel art.
    ///
    /// Cameras move by whole pixels. In a smaller window it is a [`letterbox`](Self::letterbox).
    ///
    /// # Panics
    /// If a side is 0.
    #[track_caller]
    pub fn whole_pixels(size: [u32; 2]) -> Self {
        Self { whole_pixels: true, ..Self::letterbox(size) }
    }
}

#[derive(Clone, Copy)]
pub struct Screen {
    pub window: Canvas,
    /// The picture that it is drawn on.
    pub canvas: Canvas,
    /// In logical pixels.
    pub size: Vec2,
    /// Where it is shown, in the window's pixels.
    pub place: Rect,
    pub whole_pixels: bool,
    /// `None` if it is simply the window.
    pub bars: Option<Color>,
}

impl Screen {
    pub fn new(window: Canvas, resolution: Option<&VirtualResolution>) -> Self {
        let room = UVec2::from(window.size).as_vec2();
        let Some(resolution) = resolution else {
            let place = Rect::from_min_size(Vec2::ZERO, room);
            let size = room / window.scale_factor;
            return Self { window, canvas: window, size, place, whole_pixels: false, bars: None };
        };
        let size = resolution.size.as_vec2();
        let fit = (room / size).min_element();
        let whole_pixels = resolution.whole_pixels && fit >= 1.0;
        let (scale_factor, enlargement) = if whole_pixels { (1.0, fit.floor()) } else { (fit, 1.0) };
        let pixels = (size * scale_factor).round().max(Vec2::ONE);
        let shown = pixels * enlargement;
        Self {
            window,
            canvas: Canvas { size: pixels.as_uvec2().into(), scale_factor, ..window },
            size,
            place: Rect::from_min_size(((room - shown) / 2.0).floor(), shown),
            whole_pixels,
            bars: Some(resolution.bars),
        }
    }

    pub fn mapping(&self) -> ScreenMapping {
        let enlargement = self.place.size().x / self.canvas.size[0] as f32;
        let scale = enlargement * self.canvas.scale_factor / self.window.scale_factor;
        ScreenMapping { corner: self.place.min / self.window.scale_factor, scale }
    }

    /// The whole pixels of its picture that an area covers, which is given in fractions.
    pub fn pixels_of(&self, area: Rect) -> Rect {
        let [min, max] = [area.min, area.max].map(|corner| (corner * UVec2::from(self.canvas.size).as_vec2()).round());
        Rect { min, max }
    }
}
