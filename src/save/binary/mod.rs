//! The binary form of a saved game: a compact encoding of serde's data model. `docs/saves.md` specifies it.
//!
//! It describes itself, so that a type can gain a field. The names of a struct's fields are its *shape*.
//! Each shape is written once, before the values, which refer to it by its position.

mod decode;
mod encode;

use std::fmt::Display;

pub use decode::{BinaryDocument, Decoder, Shapes};
pub use encode::{Encoder, Fingerprinter, encode};

use super::FORMAT;
use crate::file::{FileError, Signature};

pub const SIGNATURE: Signature = *b"\x89STOAS\r\n";

/// How deep values can nest.
const MAX_DEPTH: usize = 128;

/// The most shapes, and the most names in all of them together.
const MAX_NAMES: usize = 1 << 20;

fn check_shapes(shapes: usize, names: usize) -> Result<(), FileError> {
    FORMAT.check_count(shapes, MAX_NAMES, "shapes").and(FORMAT.check_count(names, MAX_NAMES, "names in its shapes"))
}

/// A name is written once and used many times, so a long one could make a small file take a great deal of memory.
fn check_name(name: &str) -> Result<(), FileError> {
    FORMAT.check_count(name.len(), 255, "bytes in a name")
}

/// A value begins with a number whose lowest bits are its kind. The others are its argument.
mod kind {
    pub const BITS: u32 = 3;

    pub const SIMPLE: u8 = 0;
    pub const UNSIGNED: u8 = 1;
    pub const NEGATIVE: u8 = 2;
    pub const STRING: u8 = 3;
    pub const LIST: u8 = 4;
    pub const MAP: u8 = 5;
    pub const RECORD: u8 = 6;
    pub const VARIANT: u8 = 7;
}

/// The arguments of [`kind::SIMPLE`].
mod simple {
    pub const UNIT: u64 = 0;
    pub const FALSE: u64 = 1;
    pub const TRUE: u64 = 2;
    pub const NONE: u64 = 3;
    pub const SOME: u64 = 4;
    pub const NEWTYPE: u64 = 5;
    pub const F32: u64 = 6;
    pub const F64: u64 = 7;
    pub const BYTES: u64 = 8;
    pub const WIDE_UNSIGNED: u64 = 9;
    pub const WIDE_NEGATIVE: u64 = 10;
}

#[inline]
fn head(kind: u8, argument: u64) -> u128 {
    u128::from(argument) << kind::BITS | u128::from(kind)
}

/// Keeps serde's traits off the public error. It is boxed so that a result fits in registers.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct CodecError(pub Box<FileError>);

impl From<FileError> for CodecError {
    #[cold]
    fn from(error: FileError) -> Self {
        Self(Box::new(error))
    }
}

impl From<String> for CodecError {
    fn from(message: String) -> Self {
        FileError::invalid(message).into()
    }
}

impl serde::ser::Error for CodecError {
    fn custom<T: Display>(message: T) -> Self {
        message.to_string().into()
    }
}

impl serde::de::Error for CodecError {
    fn custom<T: Display>(message: T) -> Self {
        message.to_string().into()
    }
}
