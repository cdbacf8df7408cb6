//! What a warm frame allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use stoa::Control;
use stoa::prelude::*;

use crate::*;

thread_local! {
    /// For each thread, since other tests run at the same time.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it forwards to the system's allocator. The provided `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_warm_frame_full_of_input_allocates_nothing() {
    let mut app = App::new();
    app.threads(1).bind(Play::Move, Stick::Left).bind(Play::Jump, KeyCode::Space).bind(Menu::Confirm, Control::Tap);
    app.add_input_provider(|_: &Time, events: &mut Vec<InputEvent>| events.push(InputEvent::Wheel(Vec2::Y)));
    let mut frame = || {
        let before = ALLOCATIONS.get();
        app.press(KeyCode::Space).release(KeyCode::Space).push(0.5, 0.5).push(0.0, 0.0);
        app.touch(1, TouchPhase::Started, 0.0, 0.0).touch(1, TouchPhase::Ended, 0.0, 0.0).map().enable::<Menu>();
        let taken = app.take_actions::<Play>();
        assert!(app.feed_actions(taken).play().just_pressed(Play::Jump));
        ALLOCATIONS.get() - before
    };
    assert!(frame() > 0);
    frame();
    assert_eq!([frame(), frame(), frame()], [0; 3]);
}
