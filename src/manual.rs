//! Makes the Rust blocks of the README and the manual doctests.

macro_rules! pages {
    ($($name:ident: $path:literal $(needs $feature:literal)?,)*) => {$(
        $(#[cfg(feature = $feature)])?
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../README.md" needs "window",
    assets: "../docs/assets.md" needs "assets",
    cameras: "../docs/cameras.md" needs "render",
    cells: "../docs/cells.md",
    checkpoints: "../docs/checkpoints.md" needs "serde",
    coming_from: "../docs/coming-from-bevy-or-hecs.md",
    input: "../docs/input.md" needs "render",
    kernels: "../docs/kernels.md" needs "kernels",
    meshes: "../docs/meshes.md" needs "render",
    neighbours: "../docs/neighbours.md",
    observers: "../docs/observers.md",
    recipes: "../docs/recipes.md",
    relations: "../docs/relations.md",
    reflection: "../docs/reflection.md",
    rendering: "../docs/rendering.md" needs "window",
    rollback: "../docs/rollback.md",
    saves: "../docs/saves.md" needs "serde",
    scheduling: "../docs/scheduling.md",
    sprites: "../docs/sprites.md" needs "window",
    storage: "../docs/storage.md",
    text_and_tiles: "../docs/text-and-tiles.md" needs "render",
    tutorial: "../docs/tutorial.md" needs "window",
}
