//! Menus and tools with egui for Stoa.

#![forbid(unsafe_code)]
