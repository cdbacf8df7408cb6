//! Assets that are made in memory, and replaced behind their handles.

use std::sync::{Arc, Mutex, mpsc};

use stoa::prelude::*;

use crate::sketch::dot;
use crate::{BLUE, RED, assets, new_app};

#[test]
fn a_name_stands_for_a_path() {
    let app = new_app();
    let first = assets(&app).add("made", Image::from_rgba([2, 1], [255, 0, 0, 255, 0, 0, 255, 255]));
    assert_eq!((assets(&app).get(&first).pixels(), first.version()), (&[RED, BLUE][..], 1));
    assert_eq!([assets(&app).add("made", dot(9)), assets(&app).load("made")], [first.clone(), first.clone()]);
    assert_eq!((assets(&app).get(&first), first.version()), (&dot(9), 2));
}

#[test]
fn a_lent_image_outlives_its_replacement_and_is_freed_by_the_next_tick() {
    let mut app = new_app();
    let handle = assets(&app).add("made", dot(0));
    let (mut lent, mut values) = (Vec::new(), Vec::new());
    for level in 1..=200 {
        lent.push(assets(&app).get(&handle));
        values.push(Arc::downgrade(&handle.get().unwrap()));
        assets(&app).replace(&handle, dot(level));
    }
    assert!(lent.into_iter().cloned().eq((0..200).map(dot)));
    app.tick();
    assert!(values.iter().all(|value| value.strong_count() == 0));

    assert_eq!(assets(&app).get(&handle), &dot(200));
    let last = Arc::downgrade(&handle.get().unwrap());
    drop(handle);
    app.tick();
    assert_eq!(last.strong_count(), 0);
}

#[test]
fn a_replacement_mends_a_failure_and_wins_over_a_load_in_flight() {
    let mut app = new_app();
    let (open, gate) = mpsc::channel::<Arc<()>>();
    let gate = Mutex::new(gate);
    app.register_asset_loader(&["slow"], move |_| {
        let _token = gate.lock().unwrap().recv()?;
        Ok(dot(1))
    });
    let broken = assets(&app).load_bytes("broken", b"?");
    assert!(broken.wait().is_err());
    assets(&app).replace(&broken, dot(3));
    assert_eq!((broken.error(), broken.is_loaded()), (None, true));

    let slow = assets(&app).load("a.slow");
    assets(&app).replace(&slow, dot(2));
    let token = Arc::new(());
    open.send(Arc::clone(&token)).unwrap();
    crate::step_until(&mut app, |_| Arc::strong_count(&token) == 1);
    assets(&app).load_bytes("later", b"?").wait().unwrap_err();
    assert_eq!((assets(&app).get(&slow), slow.version()), (&dot(2), 1));
}

#[test]
#[should_panic = "an image of 2x2 pixels has 16 bytes, not 12"]
fn an_image_must_have_as_many_pixels_as_its_size_says() {
    Image::new([2, 2], [RED; 3]);
}
