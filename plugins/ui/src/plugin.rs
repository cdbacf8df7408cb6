use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use egui::{FontData, FontFamily, FontInsert, FontPriority, InsertFontFamily, Style};
use stoa::prelude::*;
use stoa::{Draw, Meshes, Views};

use crate::context::UiContext;
use crate::cursor::{self, LentCursor};
use crate::frame::{UiState, begin_ui, finish_ui};
use crate::paint::Painting;
use crate::stages::check_stages;

/// Runs [`egui`] in each frame, feeds it the input and draws it over the game.
///
/// It works in a window, offscreen, and with no renderer at all, where its size is [`Settings::size`](stoa::Settings).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_ui::{UiPlugin, egui};
/// let ui = UiPlugin::default().scale_to_fit([640.0, 480.0]).style(|style| style.spacing.item_spacing.y = 8.0);
/// App::new().add_plugin(ui);
/// ```
#[must_use]
#[derive(Clone, Default)]
pub struct UiPlugin {
    fonts: Vec<FontData>,
    styles: Vec<StyleEdit>,
    least_size: Option<Vec2>,
}

type StyleEdit = Arc<dyn Fn(&mut Style) + Send + Sync>;

impl UiPlugin {
    /// Writes in this TrueType or OpenType font, as from `include_bytes!`. A character that it lacks comes from the
    /// fonts of later calls, and then from egui's own.
    ///
    /// If the file is no font, egui panics with the cause when it first lays out text.
    pub fn font(mut self, file: &'static [u8]) -> Self {
        self.fonts.push(FontData::from_static(file));
        self
    }

    /// Changes the colours, sizes and spacing, which start as egui's dark theme.
    pub fn style(mut self, change: impl Fn(&mut Style) + Send + Sync + 'static) -> Self {
        self.styles.push(Arc::new(change));
        self
    }

    /// Scales the UI with the window, so that `size` points just fit in it. A window of another shape has more points
    /// along one side, so a narrow one cuts off no menu. Without this, a point is a logical pixel.
    ///
    /// # Panics
    /// Unless both sides are finite and at least 1.
    #[track_caller]
    pub fn scale_to_fit(self, size: impl Into<Vec2>) -> Self {
        let size = size.into();
        assert!(size.is_finite() && size.min_element() >= 1.0, "the UI cannot have a size of {size} points");
        Self { least_size: Some(size), ..self }
    }

    fn context(&self) -> egui::Context {
        let egui = egui::Context::default();
        egui.options_mut(|options| {
            // Systems run once a frame, so egui must not count on a second pass.
            options.max_passes = NonZeroUsize::MIN;
            // These keys are the game's.
            options.zoom_with_keyboard = false;
            options.quit_shortcuts.clear();
        });
        egui.all_styles_mut(|style| {
            // Or each label of a HUD would take the clicks on it.
            style.interaction.selectable_labels = false;
            self.styles.iter().for_each(|change| change(style));
        });
        for (number, font) in self.fonts.iter().enumerate().rev() {
            let family = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Highest };
            egui.add_font(FontInsert::new(&format!("UiPlugin::font {}", number + 1), font.clone(), vec![family]));
        }
        egui
    }
}

#[derive(Stage)]
struct BeginUi;

impl Plugin for UiPlugin {
    fn build(&self, app: &mut App) {
        let egui = self.context();
        app.insert_resource(UiState::new(egui.clone(), self.least_size))
            .insert_resource(UiContext::new(egui))
            .init_resource::<Painting>()
            .init_resource::<LentCursor>()
            .add_input_filter(UiState::filter)
            .between_frames(check_stages())
            .between_frames(|app| cursor::give_back(app.world_mut()))
            .add_layer(Meshes::of(Painting::meshes).views(Views::Window).premultiplied_srgb())
            .add_stage_before(Update, BeginUi)
            .add_systems(BeginUi, begin_ui)
            .add_systems(Draw, finish_ui.before(stoa::render));
    }
}

impl fmt::Debug for UiPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UiPlugin").field("least_size", &self.least_size).finish_non_exhaustive()
    }
}
