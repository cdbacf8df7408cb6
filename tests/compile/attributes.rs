//! What the derives refuse, and what their attributes rule out.

twins! {
    a_private_field_has_a_private_lane:
        "mod m { #[derive(stoa::Component, Clone, Copy)] #[component(soa)] pub struct C { «|pub» x: f32 } }
        fn f(mut q: Query<&mut m::C>) { q.for_each_lanes(|c| c.x[0] = 0.0) }"
        => "field `x`", "is private";
    a_shared_lane_is_not_written:
        "fn f(mut q: Query<&«|mut» Split>) { q.for_each_lanes(|s| s.0[0] = 0.0) }"
        => "E0594";
    a_split_struct_has_plain_fields:
        "#[derive(Clone, Copy, «|Field»)] struct F; #[derive(Component, Clone, Copy)] #[component(soa)] struct C(F);"
        => "add `#[derive(Field)]` to `F`";
    a_generic_split_struct_has_plain_fields:
        "#[derive(Component, Clone, Copy)] #[component(soa)] struct C<T>(T); fn f(_: Query<&C<«&'static u8|u8»>>) {}"
        => "cannot be a field of a `#[component(soa)]` struct";
    a_split_struct_is_copy: "#[derive(Component, Clone, «|Copy»)] #[component(soa)] struct C(f32);" => "Copy";
    only_a_struct_is_split:
        "#[derive(Component, Clone, Copy)] #[component(«soa|track»)] enum C { A }"
        => "`#[component(soa)]` needs a struct";
    a_field_enum_holds_no_data: "#[derive(Field, Clone, Copy)] enum F { A«(u8)|» }" => "a fieldless enum";

    an_option_is_known: "#[derive(Component)] #[component(«tracked|track»)] struct C;" => "expected `soa`, `track`";
    a_flag_takes_no_value: "#[derive(Component)] #[component(track«= false|»)] struct C;" => "expected `,`";
    an_option_goes_on_the_type:
        "#[derive(Component)] struct C(«#[component(track)]|» f32);"
        => "goes on the type, not on a field";
    a_hook_is_given_once:
        "fn h(_: Hook) {} #[derive(Component)] #[component(on_add = h, «on_add|on_remove» = h)] struct C;"
        => "one hook of each kind";
    a_hook_takes_a_hook:
        "fn h(_: «&mut World|Hook») {} #[derive(Component)] #[component(on_add = h)] struct C;"
        => "E0308";
    a_requirement_has_a_value:
        "#[derive(Component)] #[require(Whole«|= Whole(0.0)»)] struct C;"
        => "Default";

    an_edge_is_clone: "#[derive(stoa::Edge, «|Clone»)] struct E;" => "Clone";
    a_symmetric_edge_treats_its_ends_alike:
        "#[derive(stoa::Edge, Clone)] #[edge(«symmetric|exclusive», on_target_despawn = despawn)] struct E;"
        => "has no direction";
    an_edge_knows_its_clean_up:
        "#[derive(stoa::Edge, Clone)] #[edge(on_source_despawn = «cascade|despawn»)] struct E;"
        => "expected `keep`, `despawn` or `despawn_if_last`";
    only_a_relation_without_cycles_has_ancestors:
        "#[derive(Component, Clone, Copy)] #[component(relation«|(acyclic)»)] struct R(Entity);
        pub fn f(w: &mut World) { w.query::<stoa::Up<Whole, R>>(); }"
        => "`cascade` or `acyclic`";
    a_relation_is_one_entity:
        "#[derive(Component, Clone, Copy)] #[component(relation)] struct C(Entity, «u8|»);"
        => "a tuple struct of one `Entity`";
    a_relation_is_not_a_key_too:
        "#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)] #[component(relation, «key|»)] struct C(Entity);"
        => "one key or one relation";
    a_relation_can_only_cascade:
        "#[derive(Component, Clone, Copy)] #[component(relation(«orphan|cascade»))] struct C(Entity);"
        => "expected `cascade`";
    a_relation_is_not_written_by_a_query:
        "pub fn f(mut q: Query<&«mut|» ChildOf>) { q.for_each(|_| ()) }"
        => "cannot be changed in place: insert a new one";
    a_key_is_not_written_through_the_world:
        "pub fn f(w: &mut World, e: Entity) { w.«get_mut|get»::<Name>(e); }"
        => "cannot be changed in place: insert a new one";

    only_an_ordered_key_has_a_range:
        "#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)] #[component(key«|(ordered)»)] struct K(u8);
         pub fn f(w: &World) { w.lookup::<K>().least(); }"
        => "OrderedKey";
    an_entities_field_holds_entities:
        "#[derive(Component)] struct C(#[entities] Vec<«u8|Entity»>);"
        => "cannot be an `#[entities]` field";
    entities_goes_on_a_field: "#[derive(Component)] «#[entities]|» struct C(Entity);" => "goes on a field";
    a_map_of_entities_marks_a_field:
        "#[derive(stoa::MapEntities)] struct M(«|#[entities]» Entity);"
        => "mark the fields that hold entities";
    a_reflected_field_can_only_be_read_only:
        "#[derive(stoa::Reflect)] struct R(#[reflect(«hidden|read_only»)] u8);"
        => "expected `read_only`";
    a_shape_does_not_lend_its_accessors:
        "fn f() { let _ = &<Whole as Component>::REFLECTED_SHAPE«.form|»; }"
        => "is private";

    a_bundle_is_a_struct: "#[derive(Bundle)] «enum B { A(Whole) }|struct B(Whole);»" => "needs a struct";
    a_bundle_holds_bundles: "#[derive(Bundle)] struct B(«f32|Whole»);" => "`f32` is neither a component nor a bundle";
    a_bundle_has_no_destructor_to_skip:
        "#[derive(Bundle)] struct B(Whole); «impl Drop for B { fn drop(&mut self) {} }|»"
        => "E0509";
    a_bundle_keeps_the_types_that_its_derive_saw:
        "#[derive(Bundle)] #[rewrite::to(struct B(«usize|Whole»);)] struct B(Whole);"
        => "mismatched types";
    a_bundle_does_not_get_a_subtype:
        "#[derive(Component)] struct W<F>(F); type Lax = W<fn(&'static u8)>;
         #[derive(Bundle)] #[rewrite::to(struct B(«W<fn(&u8)>|Lax»);)] struct B(Lax);"
        => "mismatched types";
    a_bundle_does_not_become_a_union:
        "#[derive(Bundle)] #[rewrite::to(«union|struct» B { a: ChildOf })] struct B { a: ChildOf }"
        => "union patterns";
    a_split_component_keeps_the_fields_that_its_derive_saw:
        "#[derive(Component)] #[rewrite::to(#[derive(Clone, Copy)] struct C { x: f32, «y: &'static u8|» })]
         #[component(soa)] struct C { x: f32 }"
        => "pattern";
    a_packed_component_does_not_become_a_union:
        "#[derive(Component)] #[rewrite::to(«union|struct» C { a: bool })] #[repr(packed)] struct C { a: bool }"
        => "union patterns";
    a_stage_holds_no_data: "#[derive(Stage)] struct S«(u8)|»;" => "a unit struct or a fieldless enum";
    a_state_holds_no_data:
        "#[derive(States, Clone, Copy, Debug, PartialEq, Eq)] enum S { Level«(u8)|» }"
        => "`#[derive(States)]` needs a fieldless enum";
    a_parameter_has_one_lifetime:
        "#[derive(SystemParam)] struct P<'w, «'q>(Query<'w, &'q|>(Query<'w, &'static» Whole>);"
        => "write `&'static T` in queries";
    a_parameter_holds_parameters:
        "#[derive(SystemParam)] struct P<'w>(Commands<'w>, «u8|Local<'w, u8>»);"
        => "`u8` is not a system parameter";
}
