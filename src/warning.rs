//! Tells the user of what has gone wrong when there is no caller to return an error to.

use std::fmt::{Arguments, Display};

/// Logs a message at a level of `log`, such as `Warn`, and prints it if no logger is listening.
macro_rules! report {
    ($level:ident, $($message:tt)+) => {{
        log::log!(log::Level::$level, $($message)+);
        $crate::warning::print_unless_logged(log::Level::$level, format_args!($($message)+));
    }};
}
#[allow(unused_imports, reason = "which modules have warnings depends on the features")]
pub(crate) use report;

/// Tells the user of a fault that no call can return, as Stoa does its own: in the log, or if there is no logger, on
/// standard error or in a browser's console.
///
/// ```
/// # let name = "ogre";
/// stoa::warn(format_args!("no loot is listed for the {name}, so it drops none"));
/// ```
pub fn warn(message: impl Display) {
    report!(Warn, "{message}");
}

pub fn print_unless_logged(level: log::Level, message: Arguments<'_>) {
    // `log` does not say whether it has a logger. This asks about errors, so that one may still filter warnings out.
    if !log::log_enabled!(log::Level::Error) {
        print(&format!("{}: {message}", if level == log::Level::Error { "error" } else { "warning" }));
    }
}

/// Not by `eprintln`, which panics if the pipe is closed.
#[cfg(not(all(target_family = "wasm", feature = "window-core")))]
fn print(line: &str) {
    use std::io::Write;
    _ = writeln!(std::io::stderr(), "{line}");
}

/// A page has no standard error.
#[cfg(all(target_family = "wasm", feature = "window-core"))]
fn print(line: &str) {
    web_sys::console::warn_1(&line.into());
}
