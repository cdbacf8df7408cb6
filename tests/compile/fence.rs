//! A folder of the library that is outside the core cannot break an invariant of storage.

/// Each statement, with a phrase of the error that it must cause.
const ATTEMPTS: [(&str, &str); 9] = [
    ("world.tables[table].truncate(0)", "field `tables` of struct"),
    ("world.tables()[table].truncate(0)", "cannot borrow data in a `&` reference as mutable"),
    ("world.tables()[table].moves.stamp_row(0, Default::default())", "field `moves` of struct"),
    ("world.entities.free(entity)", "field `entities` of struct"),
    ("world.now = Default::default()", "field `now` of struct"),
    ("world.spawn_as(Some(entity), ())", "method `spawn_as` is private"),
    ("world.cell().world", "field `world` of struct `WorldCell` is private"),
    ("world.tables()[table].lanes_unchecked(todo!(), 1)", "lanes_unchecked` is unsafe"),
    ("world.cell().entities().take_leased(todo!(), todo!())", "take_leased` is unsafe"),
];

#[test]
fn the_mutators_of_storage_are_out_of_reach() {
    let function = |(number, (statement, _))| {
        format!("fn attempt_{number}(world: &mut World, table: TableId, entity: Entity) {{ _ = {{ {statement} }}; }}\n")
    };
    let functions: String = ATTEMPTS.into_iter().enumerate().map(function).collect();
    let imports = "use crate::storage::{Entity, TableId}; use crate::world::World;";
    let errors = crate::rustc::check_library_with(&format!("mod outer {{ {imports} {functions} }}")).unwrap_err();

    for (statement, phrase) in ATTEMPTS {
        assert!(errors.contains(phrase), "`{statement}` did not cause {phrase:?}, among:\n{errors}");
    }
    let summary = format!("due to {} previous errors", ATTEMPTS.len());
    assert!(errors.contains(&summary), "something else is wrong too:\n{errors}");
}
