//! Picks the decoder for an image by its content, from those that are compiled in.

#[cfg(all(feature = "svg", not(target_family = "wasm")))]
use super::svg::decode as decode_svg;
use super::{Asset, Fault, Image, LoadContext, LoadError};

#[allow(dead_code, reason = "a build with `raster` and without `svg` has no use for it")]
pub const PNG_SIGNATURE: &[u8] = b"\x89PNG";

impl Asset for Image {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        let (bytes, size) = (context.file().bytes()?, context.size);
        #[cfg(feature = "raster")]
        if size.is_some() && image::guess_format(&bytes).is_ok() {
            return Err("it is not SVG, so its size cannot be chosen: use `load`".into());
        }
        let mut warnings = Vec::new();
        let image = decode_raster(&bytes).unwrap_or_else(|| decode_svg(&bytes, size, &mut warnings));
        warnings.iter().for_each(|warning| context.warn(warning));
        Ok(image?)
    }
}

/// `None` if the bytes are of no raster format.
#[cfg(feature = "raster")]
pub fn decode_raster(bytes: &[u8]) -> Option<Result<Image, Fault>> {
    Some(super::raster::decode(bytes, image::guess_format(bytes).ok()?))
}

#[cfg(not(feature = "raster"))]
pub fn decode_raster(bytes: &[u8]) -> Option<Result<Image, Fault>> {
    let is_raster = bytes.starts_with(PNG_SIGNATURE) || bytes.starts_with(b"\xFF\xD8\xFF");
    is_raster.then(|| Err(Fault::invalid("it is PNG or JPEG, which needs Stoa's `raster` feature")))
}

#[cfg(not(all(feature = "svg", not(target_family = "wasm"))))]
fn decode_svg(_: &[u8], _: Option<[u32; 2]>, _: &mut Vec<String>) -> Result<Image, Fault> {
    let obstacle =
        if cfg!(target_family = "wasm") { "cannot be drawn on the web" } else { "needs Stoa's `svg` feature" };
    Err(Fault::invalid(format!("it is not PNG or JPEG, and SVG {obstacle}")))
}
