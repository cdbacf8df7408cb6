//! The places in a shader that hold the scalars of a value.

use std::ops::Range;

/// Where one scalar is.
#[derive(Clone, PartialEq)]
pub enum Place {
    Literal(u32),
    /// An expression that always gives the same value.
    Fixed(String),
    Variable(String),
    Cell(CellPlace),
    /// The word of the shared values at `base + word`.
    Shared {
        base: String,
        word: usize,
    },
    /// A word of the payload of the neighbour at `slot`.
    Payload {
        grid: usize,
        slot: String,
        word: usize,
    },
    /// The option that the variable `index` selects.
    Indexed {
        index: String,
        options: Vec<Place>,
    },
}

/// Some bytes of a component of the row.
#[derive(Clone, PartialEq)]
pub struct CellPlace {
    pub param: usize,
    pub bytes: Range<usize>,
    pub is_mutable: bool,
    /// It is reached through a `Mut`, which is yet to learn that it has changed.
    pub is_tracked: bool,
}

impl Place {
    /// Whether this, or any place that it may stand for, passes `test`.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        if let Self::Indexed { options, .. } = self {
            options.iter().any(|option| option.any(test))
        } else {
            test(self)
        }
    }

    pub fn is_writable(&self) -> bool {
        matches!(self, Self::Variable(_) | Self::Cell(CellPlace { is_mutable: true, .. }))
    }

    pub fn indexed(index: &str, options: Vec<Self>) -> Self {
        if let [Self::Shared { base, word: first }, Self::Shared { word: second, .. }, ..] = &options[..]
            && let Some(stride) = second.checked_sub(*first)
            && (0..)
                .zip(&options)
                .all(|(at, option)| *option == Self::Shared { base: base.clone(), word: first + at * stride })
        {
            return Self::Shared { base: format!("{base} + {index} * {stride}u"), word: *first };
        }
        Self::Indexed { index: index.into(), options }
    }
}
