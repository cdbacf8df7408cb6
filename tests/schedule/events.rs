//! Events between systems of either pace.

use std::sync::Arc;

use stoa::Draw;
use stoa::prelude::*;

use crate::support::{Late, Log, TICK, app, log_of, log_of_ticks};

#[derive(Event)]
struct Letter(char);

fn send<const LETTER: char>(mut letters: EventWriter<Letter>) {
    letters.send(Letter(LETTER));
}

fn read(mut letters: EventReader<Letter>, mut log: ResMut<Log>) {
    log.0 += &format!("[{}]", letters.read().map(|letter| letter.0).collect::<String>());
    assert!(letters.is_empty());
}

#[test]
fn events_arrive_in_system_order() {
    assert_eq!(log_of(|| (read, send::<'a'>.after(send::<'b'>), send::<'b'>, read, send::<'c'>, read)), "[][ba][bac]");
}

#[test]
fn the_first_tick_sees_what_was_sent_before_it() {
    let mut app = app(1);
    app.world_mut().send_event(Letter('w'));
    app.add_systems(Startup, send::<'s'>).add_systems(FixedUpdate, read);
    (0..100).for_each(|_| app.step(TICK / 1000));
    assert_eq!(log_of_ticks(&mut app, 2), "[ws] []");
}

#[test]
fn readers_of_both_paces_see_each_event_once_whatever_the_frames_hold() {
    #[derive(Event)]
    struct Numbered(usize);

    #[derive(Resource, Default)]
    struct Post {
        sent: usize,
        received: [Vec<usize>; 4],
    }

    fn send(mut events: EventWriter<Numbered>, mut post: ResMut<Post>) {
        events.send(Numbered(post.sent));
        post.sent += 1;
    }
    fn receive<const READER: usize>(mut events: EventReader<Numbered>, mut post: ResMut<Post>) {
        post.received[READER].extend(events.read().map(|event| event.0));
        assert!(post.received[READER].iter().copied().eq(0..post.sent), "reader {READER}");
    }

    let mut app = app(4);
    app.insert_resource(Post::default());
    app.add_systems(FixedUpdate, (receive::<0>, send)).add_systems(Late, receive::<1>);
    app.add_systems(Update, (receive::<2>, send)).add_systems(Draw, receive::<3>);
    // Every sequence of three frames with zero, one or three ticks.
    for sequence in 0..27 {
        [1, 3, 9].iter().for_each(|digit| app.step(TICK * [0, 1, 3][sequence / digit % 3]));
    }
    let post = app.world().resource::<Post>();
    assert_eq!((post.sent, post.received[3].len()), (81 + 108, 81 + 108));
}

#[test]
fn what_a_held_back_reader_misses_does_not_depend_on_the_frame_rate() {
    for (frames, delta) in [(16, TICK / 2), (8, TICK), (1, TICK * 8)] {
        let mut app = app(1);
        app.add_systems(FixedUpdate, (send::<'a'>, read.run_if(every(TICK * 4))));
        (0..frames).for_each(|_| app.step(delta));
        assert_eq!(app.world().resource::<Log>().0, "[aa][aa]");
    }
}

#[test]
fn events_that_nobody_reads_do_not_pile_up() {
    #[derive(Event)]
    struct Parcel(Arc<()>);

    fn idle(_: EventReader<Parcel>) {}

    let set_ups: [fn(&mut App); 4] = [
        |_| (),
        |app| _ = app.add_systems(FixedUpdate, idle),
        |app| _ = app.add_systems(FixedUpdate, idle.run_if(|| false)),
        |app| _ = app.add_systems(Update, idle.run_if(|| false)),
    ];
    let step: fn(&mut App) = |app| app.step(TICK);
    let drivers = [(step, 2), (App::tick, 128)];
    for (set_up, (advance, most)) in set_ups.into_iter().flat_map(|set_up| drivers.map(|driver| (set_up, driver))) {
        let content = Arc::new(());
        let for_sender = content.clone();
        let send = move |mut parcels: EventWriter<Parcel>| parcels.send(Parcel(for_sender.clone()));
        let mut app = app(1);
        app.add_plugin(set_up).add_systems(FixedUpdate, send);
        let without_parcels = Arc::strong_count(&content);
        for _ in 0..500 {
            advance(&mut app);
            assert!((1..=most).contains(&(Arc::strong_count(&content) - without_parcels)));
        }
    }
}
