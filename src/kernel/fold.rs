//! The ways to make one value of many.

use super::ops::{self, Builtin};

/// How a [`Reduction`](crate::Reduction) makes one value of many. It goes lane by lane in a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fold {
    /// The sum, which is 0 if there are none. That of integers wraps.
    Sum,
    /// The least, NaNs aside. If there are none it is infinity, or the greatest integer.
    Min,
    /// The greatest, NaNs aside. If there are none it is minus infinity, or the least integer.
    Max,
}

impl Fold {
    /// The WGSL for `total` with `next` folded in. Both are of type `value`, and may be evaluated twice.
    pub(super) fn wgsl(self, value: Builtin, total: &str, next: &str) -> String {
        let call = |name: &str| {
            let op = ops::find(&format!("{value}::{name}"), &[value; 2]).expect("the type can be reduced");
            op.call(&[next, total])
        };
        match (self, value) {
            (Self::Sum, _) => call("add"),
            (Self::Min, Builtin::Vector(..)) => call("min"),
            (Self::Max, Builtin::Vector(..)) => call("max"),
            (Self::Min, _) => format!("select({total}, {next}, {})", call("lt")),
            (Self::Max, _) => format!("select({total}, {next}, {})", call("gt")),
        }
    }
}
