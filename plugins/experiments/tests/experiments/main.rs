//! Recording and sweeping, through the public API.

mod model;
mod recording;
mod resuming;
mod sweeping;

#[test]
fn the_manual_shows_the_whole_example() {
    let (manual, example) =
        (include_str!("../../../../docs/experiments.md"), include_str!("../../examples/segregation.rs"));
    let (model, main) = example.split_once("\n\n").unwrap().1.split_once("\nfn main").unwrap();
    assert!(manual.contains(model) && manual.contains(main));
}
