//! A build with `assets-core` and no format of image.

#![cfg(all(feature = "assets-core", not(any(feature = "raster", feature = "svg"))))]

use stoa::prelude::*;

#[test]
fn a_format_that_is_left_out_names_its_feature() {
    let mut app = App::new();
    let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
    for (feature, start) in [("raster", &b"\x89PNG\r\n\x1A\n"[..]), ("raster", b"\xFF\xD8\xFF\xE0"), ("svg", b"<svg/>")]
    {
        let image = assets.load_bytes(start.escape_ascii().to_string(), start);
        assets.wait();
        let error = image.error().unwrap().to_string();
        assert!(error.contains(&format!("`{feature}` feature")), "{error}");
    }
}
