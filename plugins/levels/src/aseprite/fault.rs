//! Why a file is refused.

use std::fmt::Display;

use stoa::LoadError;

pub enum Fault {
    Invalid(LoadError),
    TooLarge(String),
}

impl Fault {
    pub fn corrupt(detail: impl Display) -> Self {
        format!("it is corrupt: {detail}").into()
    }

    pub fn unsupported(feature: impl Display) -> Self {
        format!("{feature}, which is not supported").into()
    }

    pub fn check_limit(what: &str, count: u64, limit: u64) -> Result<(), Self> {
        match count <= limit {
            true => Ok(()),
            false => Err(Self::TooLarge(format!("it has {count} {what}, and the limit is {limit}"))),
        }
    }
}

impl<E: Into<LoadError>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Invalid(error.into())
    }
}
