//! The types that operations take and give.

use std::fmt;

/// The type of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    F32,
    I32,
    U32,
    Bool,
}

/// A type that kernels know without being told its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Scalar(Scalar),
    /// One of glam's, with two to four lanes.
    Vector(Scalar, u8),
    /// Two words, the low one first. So are an `Entity` and an `Rng`.
    U64,
    Entity,
    /// The key and then the tick, each as a `u64`.
    Random,
    Rng,
}

/// Each type with its names in Rust and in WGSL.
const NAMES: [(Builtin, &str, &str); 21] = [
    (Builtin::F32, "f32", "f32"),
    (Builtin::I32, "i32", "i32"),
    (Builtin::U32, "u32", "u32"),
    (Builtin::BOOL, "bool", "bool"),
    (Builtin::Vector(Scalar::F32, 2), "Vec2", "vec2<f32>"),
    (Builtin::Vector(Scalar::F32, 3), "Vec3", "vec3<f32>"),
    (Builtin::Vector(Scalar::F32, 4), "Vec4", "vec4<f32>"),
    (Builtin::Vector(Scalar::I32, 2), "IVec2", "vec2<i32>"),
    (Builtin::Vector(Scalar::I32, 3), "IVec3", "vec3<i32>"),
    (Builtin::Vector(Scalar::I32, 4), "IVec4", "vec4<i32>"),
    (Builtin::Vector(Scalar::U32, 2), "UVec2", "vec2<u32>"),
    (Builtin::Vector(Scalar::U32, 3), "UVec3", "vec3<u32>"),
    (Builtin::Vector(Scalar::U32, 4), "UVec4", "vec4<u32>"),
    (Builtin::Vector(Scalar::Bool, 2), "BVec2", "vec2<bool>"),
    (Builtin::Vector(Scalar::Bool, 3), "BVec3", "vec3<bool>"),
    (Builtin::Vector(Scalar::Bool, 4), "BVec4", "vec4<bool>"),
    (Builtin::Vector(Scalar::Bool, 4), "BVec4A", "vec4<bool>"),
    (Builtin::U64, "u64", "vec2<u32>"),
    (Builtin::Entity, "Entity", "vec2<u32>"),
    (Builtin::Random, "Random", "vec4<u32>"),
    (Builtin::Rng, "Rng", "vec2<u32>"),
];

impl Builtin {
    pub const F32: Self = Self::Scalar(Scalar::F32);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);

    /// The type that has this name in Rust, without its path.
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    fn names(self) -> &'static (Self, &'static str, &'static str) {
        NAMES.iter().find(|entry| entry.0 == self).expect("a vector has two to four lanes")
    }

    pub fn name(self) -> &'static str {
        self.names().1
    }

    pub fn wgsl(self) -> &'static str {
        self.names().2
    }

    /// The type of each of its words.
    pub fn lane(self) -> Scalar {
        match self {
            Self::Scalar(lane) | Self::Vector(lane, _) => lane,
            Self::U64 | Self::Entity | Self::Random | Self::Rng => Scalar::U32,
        }
    }

    pub fn words(self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Vector(_, lanes) => lanes.into(),
            Self::U64 | Self::Entity | Self::Rng => 2,
            Self::Random => 4,
        }
    }

    /// A WGSL expression with exactly these bits.
    pub fn literal(self, words: &[u32]) -> String {
        assert_eq!(words.len(), self.words(), "the words of a `{self}`");
        let lanes = Vec::from_iter(words.iter().map(|&word| self.lane().literal(word))).join(", ");
        if words.len() == 1 { lanes } else { format!("{}({lanes})", self.wgsl()) }
    }
}

impl Scalar {
    fn literal(self, word: u32) -> String {
        match self {
            // In hexadecimal, so that no parser rounds it.
            Self::F32 if f32::from_bits(word).is_normal() => {
                let sign = if word >> 31 == 0 { "" } else { "-" };
                format!("f32({sign}0x1.{:06x}p{}f)", (word & 0x7F_FFFF) << 1, (word >> 23 & 0xFF).cast_signed() - 127)
            }
            // WGSL has no infinite or NaN constant, and a driver that saw a zero would fold it away.
            Self::F32 => format!("op_f32_from_bits({word:#x}u)"),
            Self::I32 => format!("i32({})", word.cast_signed()),
            Self::U32 => format!("{word}u"),
            Self::Bool => (word != 0).to_string(),
        }
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
