//! Fonts. Each has a font system to itself, which ignores the fonts installed on the machine.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cosmic_text::fontdb::{self, Database};
use cosmic_text::skrifa::FontRef;
use cosmic_text::{Attrs, Family, FeatureTag, FontFeatures, FontSystem};

use super::blanks::{BlankGlyphs, unsupported_format};
use crate::assets::{Asset, Assets, Fault, Handle, LoadContext, LoadError};

const BUILT_IN: &[u8] = include_bytes!("fonts/Inter-SemiBold.otf");

// The families that a font and its fallback are filed under, so that their own names cannot clash.
const CHOSEN: &str = "chosen";
const FALLBACK: &str = "fallback";

/// A TrueType or OpenType font, for [`Text::font`](fn@crate::Text::font).
///
/// ```
/// # use stoa::prelude::*;
/// fn greet(assets: Res<Assets>, mut commands: Commands) {
///     let font = assets.load_font("NotoSansCJK-Regular.ttc");
///     commands.spawn(Text::new("こんにちは 안녕하세요").font(font));
/// }
/// # App::new().add_layer(Texts::new()).add_systems(Startup, greet).tick();
/// ```
pub struct Font {
    /// A hash of the file, which tells its glyphs from those of other fonts.
    pub(super) id: u64,
    pub(super) attrs: Attrs<'static>,
    /// `None` if the rasteriser can draw all of its glyphs.
    pub(super) blanks: Option<BlankGlyphs>,
    system: Mutex<FontSystem>,
}

impl Font {
    pub(super) fn built_in() -> Arc<Self> {
        static FONT: LazyLock<Arc<Font>> =
            LazyLock::new(|| Font::decode(BUILT_IN.into()).expect("the built-in font is sound").into());
        Arc::clone(&FONT)
    }

    pub(super) fn system(&self) -> MutexGuard<'_, FontSystem> {
        self.system.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self, Fault> {
        let tables = FontRef::from_index(&bytes, 0).map_err(|_| Fault::invalid("it is not a TTF, OTF or TTC font"))?;
        check_complete(&tables, bytes.len())?;
        let unsupported = unsupported_format(&tables);
        let id = foldhash::quality::FixedState::default().hash_one(&bytes);

        let corrupt = || Fault::invalid("it is corrupt: a table that every font has is missing or unreadable");
        let mut database = Database::new();
        let (chosen, attrs) = add_first_face(&mut database, bytes, CHOSEN).ok_or_else(corrupt)?;
        let (fallback, fallback_attrs) =
            add_first_face(&mut database, BUILT_IN.into(), FALLBACK).ok_or_else(corrupt)?;
        let mut system = FontSystem::new_with_locale_and_db("en-US".to_owned(), database);
        system.get_font(chosen, attrs.weight).ok_or_else(corrupt)?;
        let blanks = unsupported.map(|format| BlankGlyphs::new(format, fallback, fallback_attrs));
        Ok(Self { id, attrs, blanks, system: Mutex::new(system) })
    }
}

impl Asset for Font {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        Ok(Self::decode(context.file().bytes()?)?)
    }
}

/// A font that is cut short would load, and then have blanks for glyphs.
fn check_complete(font: &FontRef<'_>, length: usize) -> Result<(), Fault> {
    let mut tables = font.table_directory().table_records().iter();
    match tables.find(|table| u64::from(table.offset()) + u64::from(table.length()) > length as u64) {
        Some(table) => Err(Fault::invalid(format!("it is corrupt: the `{}` table ends early", table.tag()))),
        None => Ok(()),
    }
}

/// Files the first font of a file under `family`, and returns the attributes that select it.
fn add_first_face(
    database: &mut Database,
    bytes: Cow<'static, [u8]>,
    family: &'static str,
) -> Option<(fontdb::ID, Attrs<'static>)> {
    let mut file = Database::new();
    let faces = file.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
    let mut face = file.face(*faces.first()?)?.clone();
    face.families = vec![(family.to_owned(), fontdb::Language::English_UnitedStates)];

    // Digits of one width keep a counter from jittering.
    let mut features = FontFeatures::new();
    features.enable(FeatureTag::new(b"tnum"));
    let attrs = Attrs::new().family(Family::Name(family)).font_features(features);
    let attrs = attrs.weight(face.weight).style(face.style).stretch(face.stretch);
    Some((database.push_face_info(face), attrs))
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").finish_non_exhaustive()
    }
}

impl Assets {
    /// Starts to load a TTF or OTF file, or the first font of a TTC file.
    pub fn load_font(&self, path: impl AsRef<Path>) -> Handle<Font> {
        self.load_as(path)
    }

    /// As [`load_font`](Self::load_font), from bytes that are named as for [`load_bytes`](Self::load_bytes).
    pub fn load_font_bytes(&self, name: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Handle<Font> {
        self.load_bytes_as(name, bytes)
    }
}
