//! What must be `Send`, what must be derived, and that the error says so.

twins! {
    a_component_is_send: "#[derive(Component)] struct C(«Rc|Arc»<u8>);" => "cannot be sent between threads";
    a_component_is_sync: "#[derive(Component)] struct C(«Cell|Box»<u8>);" => "cannot be shared between threads";
    a_resource_is_send: "#[derive(Resource)] struct R(«Rc|Arc»<u8>);" => "cannot be sent between threads";
    an_event_is_send: "#[derive(Event)] struct E(«Rc|Arc»<u8>);" => "cannot be sent between threads";
    a_generic_component_is_send:
        "#[derive(Component)] struct C<T>(T); fn f(w: &mut World) { w.spawn(C(«Rc|Arc»::new(0))); }"
        => "neither a component nor a bundle";
    a_system_is_send:
        "fn f(n: «Rc|Arc»<u8>) { add(move || assert!(*n > 0)) }"
        => "cannot be sent between threads";
    a_local_is_send: "fn f() { add(|_: Local<«Rc|Arc»<u8>>| ()) }" => "is not a system";
    a_command_is_send:
        "fn f(mut c: Commands, n: «Rc|Arc»<u8>) { c.queue(move |_| drop(n)) }"
        => "cannot be sent between threads";
    a_parallel_loop_is_sync:
        "fn f(mut q: Query<&Whole>, sum: Cell<f32>) { q.«par_for_each|for_each»(|w| sum.set(w.0)) }"
        => "cannot be shared between threads";

    a_component_is_derived:
        "«|#[derive(Component)]» struct C; fn f(w: &mut World) { w.spawn((Whole(0.0), C)); }"
        => "add `#[derive(Component)]`";
    a_queried_component_is_derived:
        "«|#[derive(Component)]» struct C; fn f(_: Query<&C>) {}"
        => "add `#[derive(Component)]` to `C`";
    a_bundle_is_derived:
        "«|#[derive(Bundle)]» struct B(Whole); fn f(w: &mut World, b: B) { w.spawn(b); }"
        => "`#[derive(Bundle)]` to `B`";
    a_resource_is_derived:
        "«|#[derive(Resource)]» struct R; fn f(w: &mut World) { w.insert_resource(R) }"
        => "add `#[derive(Resource)]` to `R`";
    a_systems_resource_is_derived:
        "«|#[derive(Resource)]» struct R; fn system(_: Res<R>) {} fn f() { add(system) }"
        => "add `#[derive(Resource)]` to `R`";
    an_event_is_derived:
        "«|#[derive(Event)]» struct E; fn f(w: &mut World) { w.send_event(E) }"
        => "add `#[derive(Event)]` to `E`";
    a_systems_event_is_derived:
        "«|#[derive(Event)]» struct E; fn system(_: EventReader<E>) {} fn f() { add(system) }"
        => "add `#[derive(Event)]` to `E`";
    a_stage_is_derived:
        "«|#[derive(Stage)]» struct S; fn f(app: &mut App) { app.add_fixed_stage(S); }"
        => "add `#[derive(Stage)]` to `S`";

    a_packed_checksum_copies_only_what_is_copy:
        "#[derive(Checksum)] #[repr(C, packed)] struct P(u8, «String|u64»);"
        => "Copy";
    a_split_field_is_not_mistaken_for_another_type:
        "type «__CLanes<'a> = u8; #[derive(Component, Clone, Copy)] #[component(soa)] struct C(__CLanes|Byte<'a> = u8;
        #[derive(Component, Clone, Copy)] #[component(soa)] struct C(Byte»<'static>);"
        => "mismatched types";

    a_query_takes_references: "fn f(_: Query<«|&»Whole>) {}" => "write `&Whole` or `&mut Whole`";
    a_filter_goes_second:
        "fn f(_: Query<«(&Whole, With<Split>)|&Whole, With<Split>»>) {}"
        => "put filters in the second parameter";
    changed_needs_track:
        "#[derive(Component)] «|#[component(track)]» struct C; fn f(_: Query<(), Changed<C>>) {}"
        => "add `#[component(track)]` to `C`";
    added_needs_track:
        "#[derive(Component)] «|#[component(track)]» struct C; fn f(_: Query<(), Or<(Added<C>, With<C>)>>) {}"
        => "add `#[component(track)]` to `C`";

    a_key_is_derived:
        "#[derive(Component, Clone, PartialEq, Eq, Hash)] «struct C; impl stoa::Key for C {}|#[component(key)] struct C;»"
        => "not all trait items implemented";
    sinks_are_sealed: "struct S; «impl stoa::Sink for S {}|»" => "is a \"sealed trait\"";

    the_world_is_a_systems_only_argument:
        "fn system(_: &mut World, «_: Commands|») {} fn f() { add(system) }"
        => "unless the only one is `&mut World`";
    a_row_system_writes_no_resource:
        "fn system(_: &Whole, _: «ResMut|Res»<Score>) {} fn f() { add(system) }"
        => "ResMut<'_, Score>` cannot be an argument";
    a_bad_argument_is_named_in_a_tuple_too:
        "fn system(_: Res<Score>, _: «u32|Local<u32>») {} fn f() { add((|| (), system)) }"
        => "`u32` cannot be an argument";
    a_row_system_takes_no_component_by_value:
        "fn system(_: «|&»Whole) {} fn f() { add(system) }"
        => "`Whole` cannot be the first argument";
    a_system_returns_no_answer:
        "fn system() «-> bool { true }|{}» fn f() { add(system) }"
        => "a system cannot return `bool`";
    a_condition_returns_an_answer:
        "fn condition() «{}|-> bool { true }» fn f() { add((|| ()).run_if(condition)) }"
        => "bool";
}
