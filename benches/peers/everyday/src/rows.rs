//! What is measured, and what Stoa aims for.

use std::str::FromStr;

/// The work of one step, on each of 10,000 entities in four tables.
#[derive(Clone, Copy)]
pub enum Row {
    /// Reads a position by id, in a random order.
    Get,
    /// Writes one field of ten by id, in a random order.
    GetMut,
    /// A `for` loop that moves a position.
    ForMove,
    /// A `for` loop that touches two fields of ten.
    ForTwoOfTen,
    /// The same with `for_each`.
    EachTwoOfTen,
    /// A `for_each` that calls a function with no `#[inline]`, which uses `length` and `normalize_or_zero`.
    EachHelper,
}

pub const ROWS: [(&str, Row); 6] = [
    ("get", Row::Get),
    ("get_mut", Row::GetMut),
    ("for_move", Row::ForMove),
    ("for_two_of_ten", Row::ForTwoOfTen),
    ("each_two_of_ten", Row::EachTwoOfTen),
    ("each_helper", Row::EachHelper),
];

impl Row {
    /// The least that hecs's time divided by Stoa's should be, with unsplit components and with split ones.
    pub fn aims(self, profile: Profile) -> [f64; 2] {
        match (self, profile) {
            (_, Profile::Dev) => [0.4, 0.15],
            (Self::Get | Self::EachHelper, _) => [0.95, 0.95],
            (Self::GetMut, _) => [0.7, 0.7],
            (Self::ForMove | Self::ForTwoOfTen, _) => [0.95, 0.7],
            (Self::EachTwoOfTen, Profile::OneUnit) => [0.95, 2.0],
            (Self::EachTwoOfTen, _) => [0.95, 4.0],
        }
    }
}

/// The profiles of this workspace.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    Lto,
    OneUnit,
    Dev,
}

impl FromStr for Profile {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "release" => Ok(Self::Release),
            "lto" => Ok(Self::Lto),
            "one-unit" => Ok(Self::OneUnit),
            "dev" => Ok(Self::Dev),
            _ => Err(format!("`{name}` is not a profile; the first argument is release, lto, one-unit or dev")),
        }
    }
}
