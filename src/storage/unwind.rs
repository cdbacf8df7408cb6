use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Panics without printing, where the scheduler will catch it and panic anew with the name of the system.
#[cold]
pub fn fail_system(message: String) -> ! {
    if cfg!(panic = "unwind") { resume_unwind(Box::new(message)) } else { panic!("{message}") }
}

/// Holds back a panic in the user's code until the operation that called it is complete.
#[derive(Default)]
#[must_use = "a caught panic must be resumed"]
pub struct FirstPanic(Option<Box<dyn Any + Send>>);

impl FirstPanic {
    #[inline]
    pub fn catch(&mut self, user_code: impl FnOnce()) {
        self.attempt(user_code);
    }

    /// Returns what `user_code` does, unless it panics.
    #[inline]
    pub fn attempt<R>(&mut self, user_code: impl FnOnce() -> R) -> Option<R> {
        catch_unwind(AssertUnwindSafe(user_code)).map_err(|payload| self.keep(payload)).ok()
    }

    #[inline]
    pub fn resume(self) {
        if let Some(payload) = self.0 {
            resume_unwind(payload);
        }
    }

    /// For destructors, where a second panic would abort the process.
    pub fn resume_unless_unwinding(self) {
        if !std::thread::panicking() {
            self.resume();
        }
    }

    #[cold]
    fn keep(&mut self, payload: Box<dyn Any + Send>) {
        if self.0.is_none() {
            self.0 = Some(payload);
        } else if let Err(again) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            // A payload's destructor is the user's code too.
            std::mem::forget(again);
        }
    }
}
