//! What the compiler must refuse, and what it must accept.
//!
//! Each refused program has a twin that differs in one place and compiles, so that it cannot be
//! refused for a reason that nobody meant.

// These tests build the library without its default features, which is free only in a run that does too.
#![cfg(not(feature = "render"))]

#[macro_use]
mod rustc;

mod attributes;
mod fence;
mod lifetimes;
mod named_data;
mod observers;
mod reexports;
mod traits;

#[test]
fn the_derives_work_in_a_crate_that_is_strict_and_odd() {
    rustc::run(include_str!("programs/strict.rs"));
}

#[test]
fn new_names_clash_with_nothing_that_an_older_program_has() {
    rustc::run(include_str!("programs/released.rs"));
}
