use glam::{UVec2, Vec2};

use crate::assets::{Handle, Image};
use crate::values::Color;

/// One picture of a [`SpriteSheet`](crate::SpriteSheet): a rectangle of an image, with a pivot.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::SpriteFrame;
/// # let mut app = App::new();
/// # let image = app.add_plugin(AssetPlugin).world().resource::<Assets>().load("packed.png");
/// let door = SpriteFrame::new(image).rect([40, 0], [14, 30]).trimmed([1, 2], [16, 32]).pivot(Anchor::BOTTOM);
/// assert_eq!(door.size(), Some([16, 32]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteFrame {
    image: Handle<Image>,
    region: Region,
    pub(super) is_rotated: bool,
    /// Where the picture is in the full box, and the size of that.
    pub(super) trim: Option<(UVec2, UVec2)>,
    pub(super) pivot: Vec2,
    name: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Region {
    /// Its pixels are not known until the image has loaded.
    Cell {
        cell: UVec2,
        grid: UVec2,
    },
    Pixels {
        min: UVec2,
        size: UVec2,
    },
}

impl SpriteFrame {
    /// All of an image, with its pivot in the middle.
    pub fn new(image: Handle<Image>) -> Self {
        Self::cell(image, UVec2::ZERO, UVec2::ONE)
    }

    pub(super) fn cell(image: Handle<Image>, cell: UVec2, grid: UVec2) -> Self {
        let region = Region::Cell { cell, grid };
        Self { image, region, is_rotated: false, trim: None, pivot: Vec2::splat(0.5), name: None }
    }

    /// Takes only the pixels of this rectangle, as they lie in the image.
    ///
    /// One that reaches outside the image is reported, and not drawn.
    #[must_use]
    pub fn rect(self, top_left: [u32; 2], size: [u32; 2]) -> Self {
        Self { region: Region::Pixels { min: top_left.into(), size: size.into() }, ..self }
    }

    /// Says that the picture lies turned a quarter turn clockwise, as packers store some. It is drawn upright.
    #[must_use]
    pub fn rotated(self) -> Self {
        Self { is_rotated: true, ..self }
    }

    /// Says that clear edges were cut off: the upright picture was at `offset` in a box of `full_size`.
    ///
    /// Pivots, flips and custom sizes go by that box.
    #[must_use]
    pub fn trimmed(self, offset: [u32; 2], full_size: [u32; 2]) -> Self {
        Self { trim: Some((offset.into(), full_size.into())), ..self }
    }

    /// Sets which point is at the sprite's position, and is turned, scaled and flipped about: from (0, 0) for the top
    /// left to (1, 1) for the bottom right, or an [`Anchor`](crate::Anchor).
    #[must_use]
    pub fn pivot(self, pivot: impl Into<Vec2>) -> Self {
        Self { pivot: pivot.into(), ..self }
    }

    /// Gives it a name to be [found](crate::SpriteSheet::find_frame) by.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The image that it is part of.
    pub fn image(&self) -> &Handle<Image> {
        &self.image
    }

    /// Its width and height, upright and untrimmed, or `None` while that depends on an image that has not loaded.
    pub fn size(&self) -> Option<[u32; 2]> {
        let size = match (self.trim, self.region) {
            (Some((_, full_size)), _) => full_size,
            (None, Region::Pixels { size, .. }) => self.upright(size),
            (None, Region::Cell { .. }) => self.upright(self.rect_in(self.image.get()?.size().into()).1),
        };
        Some(size.into())
    }

    /// A copy of its pixels, upright and untrimmed, as for an icon.
    ///
    /// It is `None` while its image is loading, and if it is empty, reaches outside that or is too large for an image.
    pub fn to_image(&self) -> Option<Image> {
        let image = self.image.get()?;
        let image_size = UVec2::from(image.size());
        let (min, lying) = self.rect_in(image_size);
        let size = self.upright(lying);
        let (offset, full) = self.trim.unwrap_or((UVec2::ZERO, size));
        let fits = full.min_element() > 0 && full.max_element() <= Image::MAX_SIDE;
        let pixel = |at: UVec2| {
            let at = at.checked_sub(offset).filter(|at| at.cmplt(size).all())?;
            let at = min + if self.is_rotated { UVec2::new(size.y - 1 - at.y, at.x) } else { at };
            Some(image.pixels()[(at.y * image_size.x + at.x) as usize])
        };
        let places = (0..full.y).flat_map(|y| (0..full.x).map(move |x| UVec2::new(x, y)));
        (fits && min.saturating_add(lying).cmple(image_size).all())
            .then(|| Image::new(full.into(), Vec::from_iter(places.map(|at| pixel(at).unwrap_or(Color::TRANSPARENT)))))
    }

    /// Its top left and size, as it lies in an image of `image_size`.
    pub(super) fn rect_in(&self, image_size: UVec2) -> (UVec2, UVec2) {
        match self.region {
            Region::Pixels { min, size } => (min, size),
            Region::Cell { cell, grid } => {
                let [min, max] = [cell, cell + 1].map(|corner| corner * image_size / grid);
                (min, max - min)
            }
        }
    }

    /// The size of the picture that lies in a rectangle of `size`.
    pub(super) fn upright(&self, size: UVec2) -> UVec2 {
        if self.is_rotated { UVec2::new(size.y, size.x) } else { size }
    }
}
