//! The operations by their paths in Rust, read from the signatures in the library.

use std::sync::LazyLock;

use super::builtin::Builtin;
use super::library::{EXACT, PREFIX};

/// An operator, cast, method or function, for one list of operand types.
#[derive(Debug)]
pub struct Op {
    /// Such as `Vec2::dot`, `f32::add`, `f32::as_i32` or `simd::sin`. An operator belongs to its first operand.
    pub path: String,
    pub operands: Vec<Builtin>,
    pub result: Builtin,
    /// Whether the first operand is `&mut`.
    pub mutates: bool,
    function: &'static str,
}

impl Op {
    /// Reads a definition that begins like `pub fn Vec2_mul__f32(a: Vec2, b: f32) -> Vec2`.
    fn declared_by(definition: &'static str) -> Option<Self> {
        let (function, rest) = definition.strip_prefix("pub fn ")?.split_once('(')?;
        let (parameters, rest) = rest.split_once(") -> ")?;
        let builtin = |text: &str| {
            let name = text.trim_start_matches("ptr<function, ").split([',', '>', ' ']).next();
            name.and_then(Builtin::named).unwrap_or_else(|| panic!("`{function}` has an unknown type"))
        };
        Some(Self {
            path: function.split("__").next()?.replacen('_', "::", 1),
            operands: parameters.split(": ").skip(1).map(builtin).collect(),
            result: builtin(rest),
            mutates: parameters.contains("ptr<"),
            function,
        })
    }

    /// A WGSL expression. If the operation [mutates](Self::mutates), the first operand names a variable.
    pub fn call(&self, operands: &[impl AsRef<str>]) -> String {
        let operands = Vec::from_iter(operands.iter().map(AsRef::as_ref)).join(", ");
        format!("{PREFIX}{}({}{operands})", self.function, if self.mutates { "&" } else { "" })
    }
}

/// Every operation, in the order of their paths.
pub fn all() -> &'static [Op] {
    static TABLE: LazyLock<Vec<Op>> = LazyLock::new(|| {
        let mut table = Vec::from_iter(EXACT.values().filter_map(|definition| Op::declared_by(definition)));
        table.sort_by(|a, b| a.path.cmp(&b.path));
        table
    });
    &TABLE
}

pub fn overloads(path: &str) -> impl Iterator<Item = &'static Op> + use<> {
    let from = &all()[all().partition_point(|op| *op.path < *path)..];
    from[..from.partition_point(|op| op.path == path)].iter()
}

pub fn find(path: &str, operands: &[Builtin]) -> Option<&'static Op> {
    overloads(path).find(|op| op.operands == operands)
}

/// `random.stream(name)`, as a WGSL expression.
pub fn stream(random: &str, name: &str) -> String {
    name.bytes().chain([0xFF]).fold(random.to_owned(), |random, byte| format!("{PREFIX}absorb({random}, {byte}u)"))
}

/// What to write in place of a function that is not in the table because it comes from libm.
pub fn advice(path: &str) -> Option<&'static str> {
    Some(match path.rsplit("::").next()? {
        "sin" => "use `math::simd::sin`",
        "cos" => "use `math::simd::cos`",
        "sin_cos" | "tan" | "from_angle" | "rotate_angle" | "rotate_x" | "rotate_y" | "rotate_z" => {
            "use `math::simd::sin` and `math::simd::cos`"
        }
        "atan2" | "atan" | "asin" | "acos" | "to_angle" => "use `math::simd::atan2`",
        "exp" | "exp2" | "exp_m1" | "sinh" | "cosh" | "tanh" => "use `math::simd::exp`",
        "ln" | "log" | "log2" | "log10" | "ln_1p" => "use `math::simd::ln`",
        "powf" | "cbrt" => "use `math::simd::exp` and `math::simd::ln`",
        "hypot" => "use `math::simd::length`",
        _ => return None,
    })
}
