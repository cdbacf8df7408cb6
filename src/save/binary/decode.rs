use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{CodecError, MAX_DEPTH, SIGNATURE, check_name, check_shapes, kind, simple};
use crate::file::{BinaryReader, FileError};
use crate::save::{FORMAT, too_deep};

/// A file whose frame is sound, and whose shapes have been read.
pub struct BinaryDocument<'de> {
    shapes: Shapes<'de>,
    values: BinaryReader<'de>,
}

impl<'de> BinaryDocument<'de> {
    pub fn open(file: &'de [u8]) -> Result<Self, FileError> {
        let mut body = BinaryReader::open(file, &FORMAT, SIGNATURE)?;
        Ok(Self { shapes: Shapes::read(&mut body)?, values: body })
    }

    pub fn read<S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, FileError> {
        let mut decoder = Decoder::new(&self.shapes, self.values.clone());
        let value = seed.deserialize(&mut decoder).map_err(|fault| *fault.0)?;
        decoder.rest.finish().map(|()| value)
    }
}

pub struct Shapes<'de> {
    /// Those of all the shapes, end to end.
    names: Vec<&'de str>,
    /// Where each shape's names begin, and where the last one's end.
    bounds: Vec<u32>,
}

impl<'de> Shapes<'de> {
    pub fn read(body: &mut BinaryReader<'de>) -> Result<Self, FileError> {
        let (mut names, mut bounds) = (Vec::new(), vec![0]);
        let shapes = body.count("shapes")?;
        for _ in 0..shapes {
            let count = body.count("names")?;
            check_shapes(shapes, names.len() + count)?;
            for _ in 0..count {
                let name = body.string()?;
                check_name(name)?;
                names.push(name);
            }
            bounds.push(names.len() as u32);
        }
        Ok(Self { names, bounds })
    }

    #[inline]
    fn shape(&self, position: u64) -> Result<&[&'de str]> {
        match usize::try_from(position).ok().and_then(|position| self.bounds.get(position..)) {
            Some(&[start, end, ..]) => Ok(&self.names[start as usize..end as usize]),
            _ => Err(CodecError::custom(format_args!("there is no shape {position}"))),
        }
    }
}

type Result<T, E = CodecError> = std::result::Result<T, E>;

pub struct Decoder<'a, 'de> {
    shapes: &'a Shapes<'de>,
    pub rest: BinaryReader<'de>,
    depth: usize,
}

impl<'a, 'de> Decoder<'a, 'de> {
    pub fn new(shapes: &'a Shapes<'de>, rest: BinaryReader<'de>) -> Self {
        Self { shapes, rest, depth: 0 }
    }

    #[inline]
    fn head(&mut self) -> Result<(u8, u64)> {
        match self.rest.next_if(|byte| byte < 0x80) {
            Some(head) => Ok((head % (1 << kind::BITS), (head >> kind::BITS).into())),
            None => self.long_head(),
        }
    }

    fn long_head(&mut self) -> Result<(u8, u64)> {
        let head: u128 = self.rest.number()?;
        let argument = u64::try_from(head >> kind::BITS).map_err(|_| CodecError::custom("a number is out of range"))?;
        Ok((head as u8 % (1 << kind::BITS), argument))
    }

    /// Reads on only if the next value has this head.
    #[inline]
    fn skip_simple(&mut self, argument: u64) -> Result<bool> {
        let before = self.rest.clone();
        let found = self.head()? == (kind::SIMPLE, argument);
        if !found {
            self.rest = before;
        }
        Ok(found)
    }

    #[inline]
    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep().into());
        }
        self.depth += 1;
        let value = inside(self);
        self.depth -= 1;
        value
    }

    #[inline]
    fn items<T>(
        &mut self,
        len: usize,
        names: Option<&'a [&'de str]>,
        visit: impl FnOnce(&mut Items<'_, 'a, 'de>) -> Result<T>,
    ) -> Result<T> {
        self.nested(|decoder| {
            let mut items = Items { decoder, left: len, names };
            let value = visit(&mut items)?;
            match items.left {
                0 => Ok(value),
                left => Err(CodecError::custom(format_args!("expected {} items, found {len}", len - left))),
            }
        })
    }

    fn variant(&self, shape: u64) -> Result<BorrowedStrDeserializer<'de, CodecError>> {
        match self.shapes.shape(shape)? {
            [name] => Ok(BorrowedStrDeserializer::new(name)),
            _ => Err(CodecError::custom("expected a variant of an enum, found a struct")),
        }
    }

    #[inline]
    fn record<V: Visitor<'de>>(&mut self, shape: u64, visitor: V) -> Result<V::Value> {
        let names = self.shapes.shape(shape)?;
        self.items(names.len(), Some(names), |fields| visitor.visit_map(fields))
    }

    #[inline(never)]
    fn value<V: Visitor<'de>>(&mut self, head: (u8, u64), visitor: V) -> Result<V::Value> {
        match head {
            (kind::UNSIGNED, value) => visitor.visit_u64(value),
            (kind::NEGATIVE, magnitude) => negative(magnitude.into(), visitor),
            (kind::STRING, len) => visitor.visit_borrowed_str(self.rest.text(len.into())?),
            (kind::LIST, len) => {
                self.items(self.rest.check_length(len.into(), "items")?, None, |all| visitor.visit_seq(all))
            }
            (kind::MAP, len) => {
                self.items(self.rest.check_length(len.into(), "entries")?, None, |all| visitor.visit_map(all))
            }
            (kind::RECORD, shape) => self.record(shape, visitor),
            (kind::VARIANT, shape) => self.variant(shape)?.deserialize_any(visitor),
            (_, simple::UNIT) => visitor.visit_unit(),
            (_, simple::FALSE) => visitor.visit_bool(false),
            (_, simple::TRUE) => visitor.visit_bool(true),
            (_, simple::NONE) => visitor.visit_none(),
            (_, simple::SOME) => self.nested(|inner| visitor.visit_some(inner)),
            (_, simple::NEWTYPE) => self.nested(|inner| inner.deserialize_any(visitor)),
            (_, simple::F32) => visitor.visit_f32(f32::from_le_bytes(self.rest.array()?)),
            (_, simple::F64) => visitor.visit_f64(f64::from_le_bytes(self.rest.array()?)),
            (_, simple::BYTES) => {
                let len = self.rest.count("bytes")?;
                visitor.visit_borrowed_bytes(self.rest.bytes(len)?)
            }
            (_, simple::WIDE_UNSIGNED) => visitor.visit_u128(self.rest.number()?),
            (_, simple::WIDE_NEGATIVE) => negative(self.rest.number()?, visitor),
            (_, unknown) => Err(CodecError::custom(format_args!("there is no simple value {unknown}"))),
        }
    }
}

fn negative<'de, V: Visitor<'de>>(magnitude: u128, visitor: V) -> Result<V::Value> {
    match (i64::try_from(magnitude), i128::try_from(magnitude)) {
        (Ok(magnitude), _) => visitor.visit_i64(!magnitude),
        (_, Ok(magnitude)) => visitor.visit_i128(!magnitude),
        _ => Err(CodecError::invalid_value(Unexpected::Other("a number below `i128::MIN`"), &visitor)),
    }
}

impl<'de> Deserializer<'de> for &mut Decoder<'_, 'de> {
    type Error = CodecError;

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f64 char str string bytes byte_buf
        option unit unit_struct seq tuple map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let head = self.head()?;
        self.value(head, visitor)
    }

    /// The commonest values are told apart from the rest at once.
    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.head()? {
            (kind::SIMPLE, simple::F32) => visitor.visit_f32(f32::from_le_bytes(self.rest.array()?)),
            head => self.value(head, visitor),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        if self.skip_simple(simple::NEWTYPE)? {
            self.nested(|inner| visitor.visit_newtype_struct(inner))
        } else {
            self.deserialize_any(visitor)
        }
    }

    /// It may have had one field, or none, when it was saved.
    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value> {
        match self.head()? {
            (kind::SIMPLE, simple::UNIT) => self.items(0, None, |fields| visitor.visit_seq(fields)),
            (kind::SIMPLE, simple::NEWTYPE) => self.items(1, None, |fields| visitor.visit_seq(fields)),
            head => self.value(head, visitor),
        }
    }

    /// It may have been a tag when it was saved.
    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        match self.head()? {
            (kind::RECORD, shape) => self.record(shape, visitor),
            (kind::SIMPLE, simple::UNIT) => self.items(0, None, |fields| visitor.visit_map(fields)),
            head => self.value(head, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        match self.head()? {
            (kind::VARIANT, shape) => visitor.visit_enum(self.variant(shape)?),
            (kind::RECORD, shape) => {
                self.variant(shape)?;
                self.items(1, Some(self.shapes.shape(shape)?), |one| {
                    visitor.visit_enum(MapAccessDeserializer::new(one))
                })
            }
            head => self.value(head, visitor),
        }
    }
}

/// What is left of a list, a map or a record.
struct Items<'d, 'a, 'de> {
    decoder: &'d mut Decoder<'a, 'de>,
    left: usize,
    /// The keys, if it is a record.
    names: Option<&'a [&'de str]>,
}

impl<'de> SeqAccess<'de> for Items<'_, '_, 'de> {
    type Error = CodecError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> MapAccess<'de> for Items<'_, '_, 'de> {
    type Error = CodecError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(names) = &mut self.names else { return self.next_element_seed(seed) };
        let Some(name) = names.split_off_first() else { return Ok(None) };
        self.left -= 1;
        seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.decoder)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}
