//! Which bytes of a type a device may see, and which values it may put there.

use std::any::TypeId;
use std::ops::Range;
use std::sync::Arc;

use glam::*;

use super::{Entity, FieldInfo};

/// A proof of where a type's numbers, `bool`s, fieldless enums and entities are.
///
/// Each of those *scalars* is initialised in every value of the type, has no interior mutability, and can be replaced
/// by another of its kind without making the value invalid. The bytes between them are left alone.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Plain {
    of: TypeId,
    scalars: Vec<Scalar>,
}

#[derive(Clone, Debug)]
struct Scalar {
    bytes: Range<usize>,
    kind: ScalarKind,
}

#[derive(Clone, Debug, PartialEq)]
enum ScalarKind {
    /// Any bits will do.
    Number,
    Bool,
    Entity,
    /// The bytes of each variant, end to end.
    Enum(Arc<[u8]>),
}

impl Plain {
    /// That of a number, a `bool`, an [`Entity`], or a vector or matrix of glam's.
    pub fn builtin<T: 'static>() -> Option<Self> {
        Self::builtin_of(TypeId::of::<T>())
    }

    /// The field of a `T` that is at `offset`, with the type that `project` points to.
    pub fn field<T, F: 'static>(offset: usize, _project: fn(&mut T) -> *mut F) -> FieldInfo {
        FieldInfo::new::<F>(offset)
    }

    /// Pairs a field with `proof` if that is of its type, or else with that of a built-in type.
    pub fn of_field(field: FieldInfo, proof: Option<&Self>) -> Option<(FieldInfo, Self)> {
        let proof = proof.filter(|proof| proof.of == field.type_id).cloned();
        Some((field, proof.or_else(|| Self::builtin_of(field.type_id))?))
    }

    /// That of a struct, given those of some of its fields.
    ///
    /// # Safety
    /// `T` must be a struct or a tuple, with a field of each of these types at each of these offsets.
    ///
    /// # Panics
    /// If a proof is of another type than its field.
    pub unsafe fn record<T: 'static>(fields: impl IntoIterator<Item = (FieldInfo, Self)>) -> Self {
        let scalars = fields.into_iter().flat_map(|(field, plain)| {
            assert!(field.type_id == plain.of, "a field is described as another type");
            plain.scalars.into_iter().map(move |scalar| scalar.shifted(field.offset))
        });
        Self { of: TypeId::of::<T>(), scalars: scalars.collect() }
    }

    /// That of an enum, given its variants.
    ///
    /// # Safety
    /// `T` must be an enum with no fields and no padding, which `repr(align)` would add.
    pub unsafe fn fieldless<T: 'static>(variants: &[T]) -> Self {
        // SAFETY: each variant is a discriminant and nothing else, so all its bytes are initialised.
        let bytes = unsafe { std::slice::from_raw_parts(variants.as_ptr().cast(), size_of_val(variants)) };
        let scalar = Scalar { bytes: 0..size_of::<T>(), kind: ScalarKind::Enum(bytes.into()) };
        Self { of: TypeId::of::<T>(), scalars: Vec::from_iter((size_of::<T>() > 0).then_some(scalar)) }
    }

    /// That of `[T; N]`, if `item` is that of `T` or that is built in.
    pub(crate) fn array<T: 'static, const N: usize>(item: Option<&Self>) -> Option<Self> {
        let (_, item) = Self::of_field(FieldInfo::new::<T>(0), item)?;
        let at = |index| item.scalars.iter().map(move |scalar| scalar.clone().shifted(index * size_of::<T>()));
        Some(Self { of: TypeId::of::<[T; N]>(), scalars: (0..N).flat_map(at).collect() })
    }

    pub(crate) fn described_type(&self) -> TypeId {
        self.of
    }

    fn builtin_of(of: TypeId) -> Option<Self> {
        /// Each of these types starts with so many scalars of one type, end to end.
        macro_rules! builtins {
            ($($kind:ident $scalar:ty: $($count:literal $ty:ty),*;)*) => {
                [$((TypeId::of::<$scalar>(), ScalarKind::$kind, size_of::<$scalar>(), 1),
                    $((TypeId::of::<$ty>(), ScalarKind::$kind, size_of::<$scalar>(), $count),)*)*]
            };
        }
        let builtins = builtins! {
            Number f32: 2 Vec2, 3 Vec3, 3 Vec3A, 4 Vec4, 4 Quat, 4 Mat2, 9 Mat3, 16 Mat4;
            Number i32: 2 IVec2, 3 IVec3, 4 IVec4;
            Number u32: 2 UVec2, 3 UVec3, 4 UVec4;
            Number u8:; Number i8:; Number u16:; Number i16:; Number u64:; Number i64:; Number f64:;
            Bool bool: 2 BVec2, 3 BVec3, 4 BVec4;
            Entity Entity:;
        };
        let (_, kind, size, count) = builtins.into_iter().find(|builtin| builtin.0 == of)?;
        let scalars = (0..count).map(|index| Scalar { bytes: index * size..(index + 1) * size, kind: kind.clone() });
        Some(Self { of, scalars: scalars.collect() })
    }
}

impl Scalar {
    fn shifted(self, by: usize) -> Self {
        Self { bytes: self.bytes.start + by..self.bytes.end + by, ..self }
    }
}

/// How a device holds one item of a lane: as the CPU does, padded to whole words, with zeroes between the scalars.
#[derive(Debug)]
pub struct RowFormat {
    item_size: usize,
    /// In the order of their offsets. Neighbouring numbers are one.
    scalars: Vec<Scalar>,
}

impl RowFormat {
    /// The format of the lane that holds `field` of a component. `None` if it has no scalar.
    pub(super) fn new(field: &FieldInfo, component: Option<&Plain>) -> Option<Self> {
        let (start, item_size) = (field.offset, field.layout.size());
        let mut scalars = match component {
            Some(component) => Vec::from_iter(component.scalars.iter().filter_map(|Scalar { bytes, kind }| {
                let bytes = bytes.start.checked_sub(start)?..bytes.end - start;
                (bytes.end <= item_size).then(|| Scalar { bytes, kind: kind.clone() })
            })),
            None => Plain::builtin_of(field.type_id)?.scalars,
        };
        scalars.sort_by_key(|scalar| scalar.bytes.start);
        scalars.dedup_by(|next, run| {
            let joins = next.kind == ScalarKind::Number && run.kind == next.kind && run.bytes.end == next.bytes.start;
            run.bytes.end = if joins { next.bytes.end } else { run.bytes.end };
            joins
        });
        (!scalars.is_empty()).then_some(Self { item_size, scalars })
    }

    pub fn words(&self) -> usize {
        self.item_size.div_ceil(size_of::<u32>())
    }

    /// Whether the device has all of these bytes of an item.
    pub fn covers(&self, mut bytes: Range<usize>) -> bool {
        bytes.all(|byte| self.scalars.iter().any(|scalar| scalar.bytes.contains(&byte)))
    }

    /// Whether the items are whole words, any of which are valid, so that a lane can be copied as it is.
    pub(super) fn is_verbatim(&self) -> bool {
        let whole = 0..self.words() * size_of::<u32>();
        matches!(&self.scalars[..], [Scalar { bytes, kind: ScalarKind::Number }] if *bytes == whole)
    }

    /// Fills `rows` from as many items. The bytes between the scalars are left as they are.
    ///
    /// # Safety
    /// `items` must point to so many values of the lane's type, whose scalars nothing is writing.
    pub(super) unsafe fn pack(&self, items: *const u8, rows: &mut [u32]) {
        for (index, row) in rows.chunks_exact_mut(self.words()).enumerate() {
            for Scalar { bytes, .. } in &self.scalars {
                let to = &mut bytemuck::cast_slice_mut::<_, u8>(row)[bytes.clone()];
                // SAFETY: the scalar is within an item, is initialised and has no writer.
                unsafe { items.add(index * self.item_size + bytes.start).copy_to(to.as_mut_ptr(), to.len()) };
            }
        }
    }

    /// Overwrites the scalars of an item with each of `rows`. It stops at one that is not valid, and says what it is not.
    ///
    /// # Safety
    /// `items` must point to so many values of the lane's type, which nothing else is using.
    pub(super) unsafe fn unpack(&self, rows: &[u32], items: *mut u8) -> Result<(), &'static str> {
        if self.is_verbatim() {
            // SAFETY: the items are as large as the rows, have no other user, and are valid with any bits.
            unsafe { items.copy_from_nonoverlapping(rows.as_ptr().cast(), size_of_val(rows)) };
            return Ok(());
        }
        for (index, row) in rows.chunks_exact(self.words()).enumerate() {
            for Scalar { bytes, kind } in &self.scalars {
                let value = &bytemuck::cast_slice::<_, u8>(row)[bytes.clone()];
                kind.check(value)?;
                // SAFETY: the scalar is within an item that has no other user, and gets a valid value of its kind.
                unsafe { items.add(index * self.item_size + bytes.start).copy_from(value.as_ptr(), value.len()) };
            }
        }
        Ok(())
    }
}

impl ScalarKind {
    fn check(&self, value: &[u8]) -> Result<(), &'static str> {
        let (is_valid, name) = match self {
            Self::Number => return Ok(()),
            Self::Bool => (value[0] <= 1, "a `bool`"),
            Self::Entity => (Entity::from_bits(bytemuck::pod_read_unaligned(value)).is_some(), "an `Entity`"),
            Self::Enum(variants) => (variants.chunks_exact(value.len()).any(|it| it == value), "a variant of its enum"),
        };
        if is_valid { Ok(()) } else { Err(name) }
    }
}
