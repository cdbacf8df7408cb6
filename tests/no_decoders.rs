//! A build with `assets-core` and no format of image.

#![cfg(all(feature = "assets-core", not(any(feature = "jpeg", feature = "png", feature = "svg"))))]

use stoa::prelude::*;

#[test]
fn a_format_that_is_left_out_names_its_feature() {
    let mut app = App::new();
    let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
    for (feature, start) in [("png", &b"\x89PNG\r\n\x1A\n"[..]), ("jpeg", b"\xFF\xD8\xFF\xE0"), ("svg", b"<svg/>")] {
        let image = assets.load_bytes(feature, start);
        assets.wait();
        let error = image.error().unwrap().to_string();
        assert!(error.contains(&format!("`{feature}` feature")), "{error}");
    }
}
