//! What a system may return.

use std::error::Error;

/// What a system returned: whether to go on, for a run condition, or an error.
pub type SystemOutcome = Result<bool, Box<dyn Error + Send + Sync>>;

/// What a system may return: `()`, or a `Result<(), E>` whose error goes to [`App::on_error`](crate::App::on_error).
///
/// This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    note = "return `()` or `Result<(), E>`; a function that returns `bool` is not a system but a condition, for `run_if`"
)]
pub trait SystemOutput: Sealed + 'static {
    #[doc(hidden)]
    fn into_outcome(self) -> SystemOutcome;
}

pub trait Sealed {}

impl Sealed for () {}
impl<E> Sealed for Result<(), E> {}
impl Sealed for <fn() -> ! as Returns>::Output {}

impl SystemOutput for () {
    #[inline]
    fn into_outcome(self) -> SystemOutcome {
        Ok(true)
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>> + 'static> SystemOutput for Result<(), E> {
    #[inline]
    fn into_outcome(self) -> SystemOutcome {
        self.map(|()| true).map_err(Into::into)
    }
}

/// Names `!`, which is what a closure that only panics returns.
pub trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

impl SystemOutput for <fn() -> ! as Returns>::Output {
    fn into_outcome(self) -> SystemOutcome {
        self
    }
}
