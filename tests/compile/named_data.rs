//! What `#[derive(QueryData)]`, combinations, sorting and values that are not `Send` must refuse.

twins! {
    a_field_that_writes_needs_mutable:
        "#[derive(stoa::QueryData)] «|#[query_data(mutable)]» struct D(Option<&'static mut Whole>);"
        => "add `#[query_data(mutable)]`";
    a_field_cannot_hide_that_it_writes:
        "type Hidden = &'static mut Whole; #[derive(stoa::QueryData)] «|#[query_data(mutable)]» struct D(Hidden);"
        => "E0271";
    a_generic_field_must_prove_that_it_only_reads:
        "#[derive(stoa::QueryData)] struct D<T: stoa::QueryData«|<ReadOnly = T>»>(T);"
        => "E0271";
    what_a_struct_stands_for_is_not_said_by_hand:
        "struct D; «|#[cfg(false)]» impl stoa::__private::named::NamedData for D {
            type Tuple = (); type ReadOnly = D; type Item<'a> = (); type Lanes<'a> = ();
            fn name_item<'a>(_: ()) -> Self::Item<'a> {} fn name_lanes<'a>(_: ()) -> Self::Lanes<'a> {}
        }"
        => "E0200";
    a_named_item_stays_inside_for_each:
        "#[derive(stoa::QueryData)] struct D(&'static Whole);
        fn f(mut q: Query<D>) { let mut kept = None; q.for_each(|d| kept = Some(«d|d.0.0»)); }"
        => "E0521";
    a_row_system_does_not_keep_a_named_item:
        "#[derive(stoa::QueryData)] struct D(&'static Whole);
        fn system(_: DItem<«'static|'_»>) {} fn f() { add(system) }"
        => "is not a system";
    a_row_system_does_not_keep_its_commands:
        "fn system(_: &Whole, _: stoa::BlockCommands<«'static|'_»>) {} fn f() { add(system) }"
        => "is not a system";
    a_row_system_takes_the_commands_of_its_block:
        "fn system(_: &Whole, _: «Commands|stoa::BlockCommands») {} fn f() { add(system) }"
        => "`BlockCommands`";
    a_pair_stays_inside_its_call:
        "fn f(mut q: Query<&mut Whole>) { let mut kept = None; q.for_each_combination(|[a, _]| kept = Some(«a|a.0»)); }"
        => "E0521";
    a_value_that_is_not_send_stays_on_its_thread:
        "fn f(n: NonSend<«Rc|Arc»<u8>>) { std::thread::scope(|s| _ = s.spawn(move || drop(n))) }"
        => "cannot be shared between threads";
}
