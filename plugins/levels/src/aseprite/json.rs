//! The JSON that Aseprite exports beside the image of a sheet.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use stoa::glam::{UVec2, Vec2};
use stoa::{Handle, Image, LoadContext, Rect};

use super::export::{Export, Frame, MAX_FRAMES, Region, Tag};
use super::{Fault, Slice, SliceKey};

pub(super) fn read(context: &mut LoadContext, label: &str) -> Result<Export, Fault> {
    let Sheet { frames: Frames(frames), meta } = serde_json::from_str(&context.file().text()?)
        .map_err(|error| format!("it is not a JSON sheet as Aseprite exports them: {error}"))?;
    if frames.is_empty() {
        return Err("it has no frames".into());
    }
    let path = match meta.image {
        // Older versions write the whole path on the artist's machine.
        Some(path) if path.starts_with(['/', '\\']) || path.contains(':') => {
            path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
        }
        Some(path) => path,
        None => format!("{}.png", context.file().path().file_stem().unwrap_or_default().display()),
    };
    // Loaded as part of the sheet, so that a reload never pairs new rectangles with old pixels.
    let image: Image = context.load_value(&path)?;
    let size = UVec2::from(image.size());
    if let Some(stated) = meta.size.map(Size::pixels).filter(|&stated| stated != size) {
        return Err(
            format!("it is for an image of {}x{}, but {path} is {}x{}", stated.x, stated.y, size.x, size.y).into()
        );
    }
    let image = context.add(label, image);
    let frames = frames.into_iter().enumerate().map(|(index, frame)| {
        frame.place(&image, size).map_err(|reason| Fault::from(format!("frame {index} {reason}")))
    });
    Ok(Export {
        frames: frames.collect::<Result<_, _>>()?,
        tags: meta.frame_tags.into_iter().map(Tag::try_from).collect::<Result<_, _>>()?,
        slices: meta.slices.into_iter().map(Slice::from).collect(),
    })
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `frames` and `meta`")]
struct Sheet {
    frames: Frames,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    size: Option<Size>,
    frame_tags: Vec<JsonTag>,
    slices: Vec<JsonSlice>,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: u16,
    h: u16,
}

impl Size {
    fn pixels(self) -> UVec2 {
        UVec2::new(self.w.into(), self.h.into())
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Bounds<T> {
    x: T,
    y: T,
    w: u16,
    h: u16,
}

impl From<Bounds<u16>> for Region {
    fn from(Bounds { x, y, w, h }: Bounds<u16>) -> Self {
        Self { min: UVec2::new(x.into(), y.into()), size: Size { w, h }.pixels() }
    }
}

impl From<Bounds<i32>> for Rect {
    fn from(Bounds { x, y, w, h }: Bounds<i32>) -> Self {
        Self::from_min_size([x as f32, y as f32], [f32::from(w), f32::from(h)])
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonFrame {
    filename: Option<String>,
    /// Its size is that of the upright picture, even if it is rotated.
    frame: Bounds<u16>,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Bounds<u16>>,
    source_size: Option<Size>,
    duration: Option<u32>,
    pivot: Option<Point>,
}

impl JsonFrame {
    fn place(self, image: &Handle<Image>, image_size: UVec2) -> Result<Frame, String> {
        let packed = Region::from(self.frame);
        let as_it_lies = |size: UVec2| if self.rotated { UVec2::new(size.y, size.x) } else { size };
        if (packed.min + as_it_lies(packed.size)).cmpgt(image_size).any() {
            return Err(format!("lies outside the image, which is {}x{}", image_size.x, image_size.y));
        }
        let mut stored = self.sprite_source_size.map_or(Region { min: UVec2::ZERO, ..packed }, Region::from);
        stored.size = stored.size.min(packed.size);
        let canvas = self.source_size.map_or(stored.min + stored.size, Size::pixels);
        if canvas.min_element() == 0 || (stored.min + stored.size).cmpgt(canvas).any() {
            return Err(format!("does not fit its `sourceSize` of {}x{}", canvas.x, canvas.y));
        }
        // Aseprite's inner padding counts as part of `frame`.
        let padding = (packed.size - stored.size) / 2;
        Ok(Frame {
            name: self.filename,
            milliseconds: self.duration.unwrap_or(100),
            canvas,
            stored,
            image: image.clone(),
            position: packed.min + as_it_lies(padding),
            is_rotated: self.rotated,
            pivot: self.pivot.map(|Point { x, y }| Vec2::new(x, y)),
        })
    }
}

/// An array, or a hash by name, whose order matters just as much.
struct Frames(Vec<JsonFrame>);

impl Frames {
    fn push<E: Error>(&mut self, frame: JsonFrame) -> Result<(), E> {
        if self.0.len() as u64 == MAX_FRAMES {
            return Err(E::custom(format_args!("it has more than the limit of {MAX_FRAMES} frames")));
        }
        self.0.push(frame);
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or a hash of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut frames: A) -> Result<Self, A::Error> {
        while let Some(frame) = frames.next_element()? {
            self.push::<A::Error>(frame)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut frames: A) -> Result<Self, A::Error> {
        while let Some((name, frame)) = frames.next_entry()? {
            self.push::<A::Error>(JsonFrame { filename: Some(name), ..frame })?;
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
struct JsonTag {
    name: String,
    from: u32,
    to: u32,
    direction: Option<String>,
    /// Aseprite writes the number as a string.
    repeat: Option<serde_json::Value>,
}

impl TryFrom<JsonTag> for Tag {
    type Error = Fault;

    fn try_from(JsonTag { name, from, to, direction, repeat }: JsonTag) -> Result<Self, Fault> {
        let (is_reversed, is_ping_pong) = match direction.as_deref() {
            None | Some("forward") => (false, false),
            Some("reverse") => (true, false),
            Some("pingpong") => (false, true),
            Some("pingpong_reverse") => (true, true),
            Some(other) => {
                return Err(Fault::unsupported(format_args!("the tag `{name}` has the direction `{other}`")));
            }
        };
        let repeat = repeat.map_or("0".to_owned(), |repeat| repeat.to_string());
        let Ok(repeats) = repeat.trim_matches('"').parse() else {
            return Err(format!("the tag `{name}` repeats {repeat} times, which is not a whole number").into());
        };
        Ok(Self { name, first: from, last: to, is_reversed, is_ping_pong, repeats })
    }
}

#[derive(Deserialize)]
struct JsonSlice {
    name: String,
    #[serde(default)]
    data: String,
    #[serde(default)]
    keys: Vec<JsonKey>,
}

#[derive(Deserialize)]
struct JsonKey {
    frame: u32,
    bounds: Bounds<i32>,
    center: Option<Bounds<i32>>,
    pivot: Option<Point>,
}

impl From<JsonSlice> for Slice {
    fn from(JsonSlice { name, data, keys }: JsonSlice) -> Self {
        let keys = keys.into_iter().map(|JsonKey { frame, bounds, center, pivot }| {
            let pivot = pivot.map(|Point { x, y }| Vec2::new(x, y));
            SliceKey::from_relative(frame, bounds.into(), center.map(Rect::from), pivot)
        });
        let mut slice = Self::new(name, keys.collect());
        slice.set_text(data);
        slice
    }
}
