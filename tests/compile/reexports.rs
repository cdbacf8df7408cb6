//! The derives in a game that depends only on an engine, which re-exports the library.

use crate::rustc::run_on_engine;

const MANIFEST: &str = "[package]\nname = 'game'\n[dependencies]\nmy-engine = '1'\n";

const NAMED_IMPORTS: &str = "use my_engine::{Action, App, Bundle, Checksum, Component, Entity, Event, EventReader, \
    Field, Query, Res, Resource, Stage, States, SystemParam};";

fn run(engine: &str, metadata: &str, imports: &str) -> Result<(), String> {
    run_on_engine(engine, &[MANIFEST, metadata].concat(), &[imports, include_str!("programs/every_derive.rs")].concat())
}

#[test]
fn a_glob_import_is_all_that_a_game_needs() {
    for (engine, imports) in [
        ("pub use stoa;", "use my_engine::stoa::{Field, prelude::*};"),
        ("pub use stoa::*;", "use my_engine::*;"),
        ("pub use stoa::{Field, prelude::*};", "use my_engine::*;"),
        ("pub mod prelude { pub use stoa::{*, prelude::*}; }", "use my_engine::prelude::*;"),
    ] {
        run(engine, "", imports).unwrap_or_else(|errors| panic!("with `{engine}`:\n{errors}"));
    }
}

#[test]
fn an_engine_may_stand_in_under_the_name_of_the_library() {
    let imports = format!("extern crate my_engine as stoa; {NAMED_IMPORTS}");
    run("pub use stoa::*;", "", &imports).unwrap_or_else(|errors| panic!("{errors}"));
}

#[test]
fn a_game_that_imports_by_name_says_where_the_library_is() {
    let engine = "pub use stoa::{Field, prelude::*};";
    let with_path = |path| run(engine, &format!("[package.metadata.stoa]\npath = '{path}'"), NAMED_IMPORTS);

    with_path("my-engine").unwrap_or_else(|errors| panic!("{errors}"));
    assert!(with_path("../my engine").unwrap_err().contains("must be that of a module"));
    assert!(run(engine, "", NAMED_IMPORTS).unwrap_err().contains("`stoa`"));
}
