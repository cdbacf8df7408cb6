use std::hash::BuildHasher;

use serde::{Serialize, Serializer, ser};

use super::{CodecError, MAX_DEPTH, SIGNATURE, check_name, check_shapes, head, kind, simple};
use crate::file::{BinaryWriter, FileError};
use crate::save::write::Encoded;
use crate::save::{FORMAT, too_deep};
use crate::storage::HashMap;

/// The whole file.
pub fn encode(document: &impl Serialize) -> Result<Encoded, FileError> {
    let mut encoder = Encoder { is_document: true, ..Encoder::default() };
    document.serialize(&mut encoder).map_err(|fault| *fault.0)?;
    let mut body = encoder.shapes()?;
    body.bytes(encoder.values.written());
    Ok(Encoded { bytes: body.into_file(&FORMAT, SIGNATURE)?, may_not_load: encoder.may_not_load })
}

/// Tells whether two values would be saved alike.
#[derive(Default)]
pub struct Fingerprinter(Encoder);

impl Fingerprinter {
    /// A hash that can be compared with others from this fingerprinter. `None` if the value cannot be saved.
    pub fn of(&mut self, value: &dyn erased_serde::Serialize) -> Option<u64> {
        let Self(encoder) = self;
        encoder.values.clear();
        encoder.names.clear();
        encoder.depth = 0;
        value.serialize(&mut *encoder).ok()?;
        Some(encoder.shapes.hasher().hash_one(encoder.values.written()))
    }
}

#[derive(Default)]
pub struct Encoder {
    pub values: BinaryWriter,
    shapes: HashMap<Vec<&'static str>, u64>,
    /// Shapes with their positions, by the address of their last name. Most records have a shape that is here.
    recent: [(Vec<&'static str>, u64); 32],
    /// The fields so far of each record that is open, the innermost last.
    names: Vec<&'static str>,
    depth: usize,
    /// Whether it has met what serde writes but cannot always read. It reads flattened fields, and enums that are not
    /// externally tagged, through a buffer that has no 128-bit integers. And a field that was skipped may have no default.
    pub may_not_load: bool,
    /// Whether the outermost value is a saved game, whose own fields all have defaults.
    is_document: bool,
}

type Result<T = (), E = CodecError> = std::result::Result<T, E>;

impl Encoder {
    pub fn new(values: BinaryWriter) -> Self {
        Self { values, ..Self::default() }
    }

    /// The list of the shapes that the values refer to.
    pub fn shapes(&self) -> Result<BinaryWriter, FileError> {
        let mut shapes = Vec::from_iter(&self.shapes);
        shapes.sort_unstable_by_key(|&(_, position)| position);
        check_shapes(shapes.len(), shapes.iter().map(|(names, _)| names.len()).sum())?;
        let mut list = BinaryWriter::default();
        list.count(shapes.len());
        for (names, _) in shapes {
            list.count(names.len());
            for name in names {
                check_name(name)?;
                list.string(name);
            }
        }
        Ok(list)
    }

    #[inline]
    fn head(&mut self, kind: u8, argument: u64) -> Result {
        self.values.number(head(kind, argument));
        Ok(())
    }

    #[inline]
    fn with_bytes(&mut self, kind: u8, argument: u64, bytes: &[u8]) -> Result {
        self.head(kind, argument).map(|()| self.values.bytes(bytes))
    }

    #[inline]
    fn signed(&mut self, value: i128) -> Result {
        match u128::try_from(value) {
            Ok(value) => self.unsigned(value),
            Err(_) => self.integer(kind::NEGATIVE, simple::WIDE_NEGATIVE, !value as u128),
        }
    }

    #[inline]
    fn unsigned(&mut self, value: u128) -> Result {
        self.integer(kind::UNSIGNED, simple::WIDE_UNSIGNED, value)
    }

    #[inline]
    fn integer(&mut self, kind: u8, wide: u64, magnitude: u128) -> Result {
        match u64::try_from(magnitude) {
            Ok(magnitude) => self.head(kind, magnitude),
            Err(_) => self.head(kind::SIMPLE, wide).map(|()| self.values.number(magnitude)),
        }
    }

    #[inline]
    fn wrapped(&mut self, kind: u8, argument: u64, value: &(impl Serialize + ?Sized)) -> Result {
        self.descend(kind, argument)?;
        value.serialize(&mut *self).map(|()| self.depth -= 1)
    }

    #[inline]
    fn descend(&mut self, kind: u8, argument: u64) -> Result {
        self.deepen().and_then(|()| self.head(kind, argument))
    }

    #[inline]
    fn deepen(&mut self) -> Result {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(too_deep().into()) } else { Ok(()) }
    }

    #[inline]
    fn open(&mut self, kind: u8, variant: Option<&'static str>) -> Result<Compound<'_>> {
        let outer_depth = self.depth;
        if let Some(variant) = variant {
            let shape = self.shape_of_variant(variant);
            self.descend(kind::RECORD, shape)?;
        }
        self.deepen()?;
        let (start, first_name) = (self.values.written().len(), self.names.len());
        // Most heads take one byte.
        self.values.bytes(&[0]);
        Ok(Compound { encoder: self, kind, start, first_name, outer_depth, len: 0 })
    }

    #[inline]
    fn shape_of_variant(&mut self, variant: &'static str) -> u64 {
        self.names.push(variant);
        self.pop_shape(self.names.len() - 1)
    }

    #[inline]
    fn pop_shape(&mut self, first_name: usize) -> u64 {
        let names = &self.names[first_name..];
        let bucket = names.last().map_or(0, |name| name.as_ptr().addr() % 31 + 1);
        let (recent, shape) = &self.recent[bucket];
        let is_recent =
            bucket > 0 && recent.len() == names.len() && recent.iter().zip(names).all(|(a, b)| std::ptr::eq(*a, *b));
        let shape = if is_recent { *shape } else { self.look_up_shape(first_name, bucket) };
        self.names.truncate(first_name);
        shape
    }

    #[inline(never)]
    fn look_up_shape(&mut self, first_name: usize, bucket: usize) -> u64 {
        let (names, next) = (&self.names[first_name..], self.shapes.len() as u64);
        let shape = self.shapes.get(names).copied().unwrap_or_else(|| *self.shapes.entry(names.into()).or_insert(next));
        names.clone_into(&mut self.recent[bucket].0);
        self.recent[bucket].1 = shape;
        shape
    }
}

macro_rules! widen {
    ($wide:ident: $($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result {
            self.$wide(value.into())
        }
    )*};
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = CodecError;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    widen!(unsigned: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    widen!(signed: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);

    #[inline]
    fn serialize_u128(self, value: u128) -> Result {
        self.may_not_load = true;
        self.unsigned(value)
    }

    #[inline]
    fn serialize_i128(self, value: i128) -> Result {
        self.may_not_load = true;
        self.signed(value)
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        self.head(kind::SIMPLE, if value { simple::TRUE } else { simple::FALSE })
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result {
        let [a, b, c, d] = value.to_le_bytes();
        self.values.bytes(&[head(kind::SIMPLE, simple::F32) as u8, a, b, c, d]);
        Ok(())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Result {
        self.with_bytes(kind::SIMPLE, simple::F64, &value.to_le_bytes())
    }

    #[inline]
    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result {
        self.with_bytes(kind::STRING, value.len() as u64, value.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Result {
        self.head(kind::SIMPLE, simple::BYTES)?;
        self.values.count(value.len());
        self.values.bytes(value);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Result {
        self.head(kind::SIMPLE, simple::NONE)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.wrapped(kind::SIMPLE, simple::SOME, value)
    }

    #[inline]
    fn serialize_unit(self) -> Result {
        self.head(kind::SIMPLE, simple::UNIT)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Result {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Result {
        let shape = self.shape_of_variant(variant);
        self.head(kind::VARIANT, shape)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        self.wrapped(kind::SIMPLE, simple::NEWTYPE, value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result {
        let shape = self.shape_of_variant(name);
        self.wrapped(kind::RECORD, shape, value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>> {
        self.open(kind::LIST, None)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>> {
        self.open(kind::LIST, None)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Compound<'a>> {
        self.open(kind::LIST, None)
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Compound<'a>> {
        self.open(kind::LIST, Some(variant))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>> {
        self.open(kind::MAP, None)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Compound<'a>> {
        self.open(kind::RECORD, None)
    }

    #[inline]
    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Compound<'a>> {
        self.open(kind::RECORD, Some(variant))
    }
}

/// A list, a map or a record. Its head goes in last, when its length or its shape is known.
pub struct Compound<'a> {
    encoder: &'a mut Encoder,
    kind: u8,
    start: usize,
    first_name: usize,
    outer_depth: usize,
    len: u64,
}

impl Compound<'_> {
    #[inline]
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        self.len += 1;
        value.serialize(&mut *self.encoder)
    }

    fn skip(&mut self, _field: &str) -> Result {
        self.encoder.may_not_load |= self.outer_depth > 0 || !self.encoder.is_document;
        Ok(())
    }

    #[inline]
    fn close(self) -> Result {
        let Self { encoder, kind, start, first_name, outer_depth, len } = self;
        let argument = if kind == kind::RECORD { encoder.pop_shape(first_name) } else { len };
        encoder.values.replace_byte(start, head(kind, argument));
        encoder.depth = outer_depth;
        Ok(())
    }
}

macro_rules! compound {
    ($($trait:ident::$method:ident($($name:ident)?)),*) => {$(
        impl ser::$trait for Compound<'_> {
            type Ok = ();
            type Error = CodecError;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result {
                $(self.encoder.names.push($name);)?
                self.item(value)
            }

            $(fn skip_field(&mut self, $name: &'static str) -> Result {
                self.skip($name)
            })?

            #[inline]
            fn end(self) -> Result {
                self.close()
            }
        }
    )*};
}

compound! {
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name)
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = CodecError;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        key.serialize(&mut *self.encoder)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.item(value)
    }

    #[inline]
    fn end(self) -> Result {
        self.close()
    }
}
