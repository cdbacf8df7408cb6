//! Nothing that the world lends outlives the loan.

twins! {
    a_reference_stays_inside_for_each:
        "fn f(mut q: Query<&Whole>) { let mut kept = None; q.for_each(|w| kept = Some(«&w.0|w.0»)); }"
        => "E0521";
    a_gathered_row_stays_inside_for_each:
        "fn f(mut q: Query<&Split>) { let mut kept = None; q.for_each(|s| kept = Some(«s|*s»)); }"
        => "E0521";
    a_whole_mut_stays_inside_for_each:
        "fn f(mut q: Query<&mut Whole>) { let mut kept = None; q.for_each(|w| kept = Some(«w|w.0»)); }"
        => "E0521";
    a_split_mut_stays_inside_for_each:
        "fn f(mut q: Query<&mut Split>) { let mut kept = None; q.for_each(|s| kept = Some(«s|*s»)); }"
        => "E0521";
    a_lane_stays_inside_for_each_lanes:
        "fn f(mut q: Query<&mut Split>) { let mut kept = None; q.for_each_lanes(|s| kept = Some(«s.0|s.0[0]»)); }"
        => "E0521";
    a_mut_stays_inside_par_for_each:
        "fn f(mut q: Query<&mut Split>) {
            let kept = std::sync::Mutex::new(None);
            q.par_for_each(|s| *kept.lock().unwrap() = Some(«s|*s»));
        }"
        => "E0521";

    an_item_does_not_outlive_its_query:
        "fn f<'a>(q: «Query<'a, &Whole>|&'a Query<&Whole>», e: Entity) -> &'a Whole { q.get(e).unwrap() }"
        => "E0515";
    a_whole_item_does_not_outlive_a_spawn:
        "fn f(w: &mut World) { let kept = w.query::<&Whole>().into_iter().next()«|.cloned()»; w.spawn(()); drop(kept); }"
        => "E0499";
    a_split_mut_is_dropped_before_a_spawn:
        "fn f(w: &mut World, e: Entity) { let s = w.get_mut::<Split>(e); «|drop(s);» w.spawn(()); }"
        => "E0499";
    a_query_lends_one_mut_at_a_time:
        "fn f(mut q: Query<&mut Whole>, e: Entity) { let both = (q.get(e), q.«get_mut|get»(e)); }"
        => "E0502";
    a_shared_query_does_not_write:
        "fn f(mut q: Query<&mut Whole>) { for mut w in «&q|&mut q» { w.0 = 0.0; } }"
        => "E0594";
    a_set_lends_one_parameter_at_a_time:
        "fn f(mut s: ParamSet<(Res<Score>, ResMut<Score>)>) { let old = s.p0()«|.0»; s.p1().0 += 1; drop(old); }"
        => "E0499";
    an_event_does_not_outlive_its_turn_in_a_set:
        "fn f(mut s: ParamSet<(EventReader<Ping>, EventWriter<Ping>)>) {
            let first = s.p0().read().next()«|.is_some()»;
            s.p1().send(Ping);
            drop(first);
        }"
        => "E0499";

    a_closure_does_not_keep_a_parameter:
        "fn f() { let mut kept = None; add(move |score: Res<Score>| _ = kept.replace(«score|score.0»)); }"
        => "E0521";
    a_system_does_not_ask_for_a_static_parameter:
        "fn system(_: Res<«'static|'_», Score>) {} fn f() { add(system) }"
        => "is not a system";
    a_system_does_not_ask_for_a_static_derived_parameter:
        "#[derive(SystemParam)] struct Own<'w>(Commands<'w>); fn system(_: Own<«'static|'_»>) {} fn f() { add(system) }"
        => "is not a system";
    a_derived_parameter_does_not_hold_a_static_one:
        "#[derive(SystemParam)] struct Own<'w>(Commands<'w>, Res<«'static|'w», Score>);"
        => "must outlive `'static`";
    a_row_system_does_not_keep_its_row:
        "fn system(_: &«'static|» Whole) {} fn f() { add(system) }"
        => "is not a system";
    a_row_system_does_not_keep_a_resource:
        "fn system(_: &Split, _: Res<«'static|'_», Score>) {} fn f() { add(system) }"
        => "is not a system";
    an_exclusive_system_does_not_keep_the_world:
        "fn system(_: &«'static|» mut World) {} fn f() { add(system) }"
        => "is not a system";
    a_system_does_not_borrow_from_its_maker:
        "fn f(n: u32) { add(«|move» || assert!(n > 0)) }"
        => "E0373";
}
