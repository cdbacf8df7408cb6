//! What `#[derive(EntityEvent)]`, observers and one-shot systems must refuse.

twins! {
    an_entity_event_needs_a_target:
        "#[derive(EntityEvent)] struct Hit { «victim|entity»: Entity, damage: u32 }"
        => "needs a field named `entity`";
    an_entity_event_has_one_target:
        "#[derive(EntityEvent)] struct Hit(#[event_target] Entity, «#[event_target]|» Entity);"
        => "only one field";
    the_target_of_an_event_is_an_entity:
        "#[derive(EntityEvent)] struct Hit(«u32|Entity»);"
        => "E0308";
    an_entity_event_is_a_struct:
        "#[derive(EntityEvent)] «enum Hit { At(Entity) }|struct Hit(Entity);»"
        => "needs a struct";
    an_unknown_option_of_an_entity_event_is_named:
        "#[derive(EntityEvent)] #[entity_event(«bubble|propagate»)] struct Hit(Entity);"
        => "expected `propagate`";
    an_event_propagates_along_a_relation:
        "#[derive(EntityEvent)] #[entity_event(propagate = «Whole|stoa::IsA»)] struct Hit(Entity);"
        => "is not a relation";
    only_an_event_that_can_propagate_is_told_to:
        "#[derive(EntityEvent)] «|#[entity_event(propagate)]» struct Hit(Entity);
        pub fn f(world: &mut World) { world.add_observer(|mut hit: On<Hit>| hit.propagate(true)); }"
        => "nowhere to go";
    an_observer_does_not_keep_its_event:
        "fn hear(_: On<«'static|'_», Ping>) {} fn f(world: &mut World) { world.add_observer(hear); }"
        => "is not an observer";
    an_observer_does_not_keep_a_parameter:
        "fn hear(_: On<Ping>, _: Res<«'static|'_», Score>) {} fn f(world: &mut World) { world.add_observer(hear); }"
        => "is not an observer";
    an_observer_does_not_take_the_world:
        "fn hear(_: On<Ping>, _: «&mut World|Commands») {} fn f(world: &mut World) { world.add_observer(hear); }"
        => "cannot take `&mut World`";
    a_one_shot_system_does_not_return_a_parameter:
        "fn leak(score: Res<'_, Score>) -> «Res<'_, Score>|u32» { todo!() }
        fn f(world: &mut World) { world.run_system_once(leak); }"
        => "is not a system";
    a_cached_system_captures_nothing:
        "pub fn f(world: &mut World, n: u32) { world.run_system_cached(move || «n|1»); }"
        => "cannot capture";
}
