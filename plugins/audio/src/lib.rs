//! Sound and music for Stoa.

#![forbid(unsafe_code)]
