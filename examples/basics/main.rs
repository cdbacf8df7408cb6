//! Runs the program that is named on the command line, or else all of them. `README.md` says what each shows.
//!
//! They share one executable so that they are linked once.

use std::process::{ExitCode, Termination};

mod actions;
mod change_detection;
mod commands;
mod determinism;
mod edges;
mod entities;
mod events;
mod hierarchy;
mod hooks;
mod keys;
mod observers;
mod ordering;
mod plugins;
mod prefabs;
mod queries;
mod reflection;
mod relations;
mod resources;
mod rollback;
mod row_systems;
#[cfg(feature = "serde")]
mod saves;
mod sets;
mod sparse_components;
mod spatial_grid;
mod split_components;
mod states;
mod time;

macro_rules! programs {
    ($($(#[$condition:meta])* $name:ident,)*) => {
        const PROGRAMS: &[(&str, fn() -> ExitCode)] =
            &[$($(#[$condition])* (stringify!($name), || $name::main().report()),)*];

        $(
            $(#[$condition])*
            #[test]
            fn $name() {
                assert_eq!($name::main().report(), ExitCode::SUCCESS);
                assert!(include_str!("README.md").contains(concat!("(", stringify!($name), ".rs)")), "it is not listed");
            }
        )*
    };
}

programs! {
    entities,
    queries,
    split_components,
    sparse_components,
    resources,
    ordering,
    sets,
    row_systems,
    commands,
    events,
    change_detection,
    hooks,
    observers,
    hierarchy,
    relations,
    edges,
    prefabs,
    keys,
    reflection,
    states,
    time,
    determinism,
    rollback,
    spatial_grid,
    plugins,
    actions,
    #[cfg(feature = "serde")]
    saves,
}

fn main() -> ExitCode {
    let wanted = std::env::args().nth(1);
    let names: Vec<_> = PROGRAMS.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = wanted.as_deref().filter(|wanted| !names.contains(wanted)) {
        eprintln!("this build has no program `{unknown}`; it has {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, run) in PROGRAMS.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name)) {
        println!("\n== {name}");
        if run() != ExitCode::SUCCESS {
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
