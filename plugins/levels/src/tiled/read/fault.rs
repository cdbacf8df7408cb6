//! Why a map is refused, and the limits past which it is.

use std::fmt::Display;

use stoa::{AssetError, AssetErrorKind};

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub struct Fault {
    pub kind: AssetErrorKind,
    pub reason: String,
}

impl Fault {
    pub fn invalid(reason: impl Display) -> Self {
        Self { kind: AssetErrorKind::Invalid, reason: reason.to_string() }
    }

    pub fn too_large(reason: impl Display) -> Self {
        Self { kind: AssetErrorKind::TooLarge, reason: reason.to_string() }
    }

    /// Says where it happened: in which file, layer or object.
    pub fn within(self, place: impl Display) -> Self {
        Self { reason: format!("in {place}, {}", self.reason), ..self }
    }
}

impl From<AssetError> for Fault {
    fn from(error: AssetError) -> Self {
        Self { kind: error.kind(), reason: error.to_string() }
    }
}

/// How deep the elements of a file may nest.
pub const MAX_DEPTH: usize = 64;

/// How far from the origin anything may be, in pixels. An `f32` holds every whole number up to here.
pub const MAX_COORDINATE: f32 = (1 << 24) as f32;

/// Something of which a map may have only so much, in all its files together.
pub struct Budget {
    what: &'static str,
    limit: u64,
    spent: u64,
}

impl Budget {
    pub const CELLS: Self = Self::new("cells", 1 << 25);
    pub const ELEMENTS: Self = Self::new("elements and attributes", 1 << 22);
    pub const INHERITED: Self = Self::new("bytes that objects inherit from templates and tiles", 1 << 26);
    pub const LAYERS: Self = Self::new("layers", 1 << 12);
    pub const PIXELS: Self = Self::new("pixels of images", 1 << 28);
    pub const POINTS: Self = Self::new("points of polygons", 1 << 22);
    pub const TILESETS: Self = Self::new("tilesets", 1 << 12);
    pub const TILES: Self = Self::new("tiles in tilesets", 1 << 20);

    const fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: 0 }
    }

    /// To be called before the memory is taken.
    pub fn spend(&mut self, amount: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.limit {
            return Err(Fault::too_large(format!("the map passes the limit of {} {}", self.limit, self.what)));
        }
        Ok(())
    }
}
