//! What a shader reports where Rust would panic.

/// A panic of a release build. A shader passes its code to `raise`, and goes on with a harmless value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it divided an integer by zero")]
    DivisionByZero = 1,
    #[error("it divided `i32::MIN` by -1, which overflows")]
    DivisionOverflow,
    #[error("it called `clamp` with a minimum above the maximum, or with a NaN for either")]
    ClampBounds,
    #[error("an index was out of bounds")]
    IndexOutOfBounds,
    #[error("it panicked, or an assertion failed")]
    Panic,
    #[error("its loops took more turns than this software adapter allows, so run it on the CPU or on a real GPU")]
    LoopLimit,
}

impl Fault {
    /// Each with the name of its constant in WGSL.
    pub(super) const ALL: [(Self, &str); 6] = [
        (Self::DivisionByZero, "DIVISION_BY_ZERO"),
        (Self::DivisionOverflow, "DIVISION_OVERFLOW"),
        (Self::ClampBounds, "CLAMP_BOUNDS"),
        (Self::IndexOutOfBounds, "INDEX_OUT_OF_BOUNDS"),
        (Self::Panic, "PANIC"),
        (Self::LoopLimit, "LOOP_LIMIT"),
    ];

    /// A number from 1 to 15.
    pub fn code(self) -> u32 {
        self as u32
    }

    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.into_iter().map(|(fault, _)| fault).find(|fault| fault.code() == code)
    }
}
