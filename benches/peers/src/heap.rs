//! Heap bytes for each entity.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use race::{Entrant, verdict};

/// Off during the races, where it would charge the libraries that allocate most.
static COUNTING: AtomicBool = AtomicBool::new(false);
static BYTES: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

fn count(freed: usize, allocated: usize) {
    if COUNTING.load(Relaxed) {
        BYTES.fetch_add(allocated as isize - freed as isize, Relaxed);
    }
}

// SAFETY: each method passes its call, and so its caller's promises, on to `System`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(start, layout, size) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(start, layout) }
    }
}

pub fn compare(entrants: &[Entrant]) {
    const ALLOWED: f64 = 1.05;
    // Flecs allocates in C, where this allocator cannot count it.
    let counted = entrants.iter().filter(|entrant| entrant.name != "flecs_ecs");
    let measured: Vec<_> = counted.map(|entrant| (entrant.name, bytes_per_entity(entrant))).collect();
    let &(_, hecs) = measured.iter().find(|(name, _)| *name == "hecs").expect("hecs is an entrant");
    println!("\n| Library | Heap bytes per entity | ÷ hecs | |\n|---|--:|--:|---|");
    for (position, (name, bytes)) in measured.into_iter().enumerate() {
        let note = format!("at most {ALLOWED}: {}", verdict(bytes / hecs <= ALLOWED));
        println!("| {name} | {bytes:.1} | {:.3} | {} |", bytes / hecs, if position == 0 { &note } else { "" });
    }
}

fn bytes_per_entity(entrant: &Entrant) -> f64 {
    // A power of two, so that nobody is caught just after doubling.
    const ENTITIES: usize = 1 << 20;
    BYTES.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let _world = (entrant.populated)(ENTITIES);
    COUNTING.store(false, Relaxed);
    BYTES.load(Relaxed) as f64 / ENTITIES as f64
}
