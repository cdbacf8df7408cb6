//! The four teams, and how they stand.

use stoa::Field;
use stoa::prelude::*;

#[derive(Component, Field, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Team {
    Foxes,
    Penguins,
    Chicks,
    Frogs,
}

impl Team {
    pub const ALL: [Self; 4] = [Self::Foxes, Self::Penguins, Self::Chicks, Self::Frogs];
    pub const YOURS: Self = Self::Foxes;

    /// The tile of the cells that it has painted.
    pub fn tile(self) -> u16 {
        self as u16 + 1
    }

    pub fn color(self) -> Color {
        match self {
            Self::Foxes => Color::rgb(255, 92, 122),
            Self::Penguins => Color::rgb(72, 160, 255),
            Self::Chicks => Color::rgb(255, 196, 56),
            Self::Frogs => Color::rgb(54, 214, 160),
        }
    }

    pub fn cells(self, map: &TileMap) -> usize {
        map.count(self.tile())
    }

    /// The team with the most cells, unless two have as many.
    pub fn leader(map: &TileMap) -> Option<Self> {
        Self::ALL.into_iter().find(|&team| Self::ALL.iter().all(|&it| it == team || it.cells(map) < team.cells(map)))
    }
}
