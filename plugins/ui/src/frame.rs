//! The UI's frame: egui's pass begins before `Update`, and ends before the renderer runs.

use std::time::Duration;

use egui::text_selection::LabelSelectionState;
use egui::{DragAndDrop, FocusDirection, OutputCommand, PlatformOutput, Popup, RawInput};
use stoa::prelude::*;
use stoa::{Cursor, CursorGrab, InputEvent, Settings};

use crate::clipboard::Clipboard;
use crate::context::UiContext;
use crate::cursor;
use crate::focus::{Focus, Response};
use crate::input::{Input, Interest, key_tap};
use crate::paint::{self, Painting};
use crate::shown::{self, Shown};

/// egui times a press by the clock of its passes, so a slow frame would turn a click into a long press, and lose it.
const MAX_STEP_WITH_INPUT: Duration = Duration::from_millis(100);

/// All that the plugin keeps from frame to frame, and that is no business of the game's systems.
#[derive(Resource)]
#[resource(transient)]
pub struct UiState {
    pub egui: egui::Context,
    pub input: Input,
    /// The last pass's widgets. Listing them takes time, so it is done only for a menu or a test.
    pub shown: Vec<Shown>,
    pub is_under_test: bool,
    /// It follows real time but for slow frames with input, and a test may move it on.
    pub clock: Duration,
    focus: Focus,
    clipboard: Clipboard,
    /// The points that just fit in the window, if the UI scales with it.
    least_size: Option<Vec2>,
    is_in_pass: bool,
}

impl UiState {
    pub fn new(egui: egui::Context, least_size: Option<Vec2>) -> Self {
        Self {
            egui,
            input: Input::default(),
            shown: Vec::new(),
            is_under_test: false,
            clock: Duration::ZERO,
            focus: Focus::default(),
            clipboard: Clipboard::default(),
            least_size,
            is_in_pass: false,
        }
    }

    pub fn filter(world: &mut World, event: &InputEvent) -> bool {
        let is_locked = world.resource::<Cursor>().grab == CursorGrab::Locked;
        let Self { egui, input, .. } = world.resource_mut();
        input.takes(egui, event, is_locked)
    }

    /// `size` is in logical pixels.
    fn begin(&mut self, size: Vec2, scale_factor: f32) {
        let Self { egui, input, .. } = self;
        if let Some(least_size) = self.least_size {
            egui.options_mut(|options| options.zoom_factor = (size / least_size).min_element());
        }
        let is_menu = input.interest.is_menu;
        if is_menu || self.is_under_test {
            egui.enable_accesskit();
        }

        let (mut events, step) = input.next_batch(egui, &mut self.clipboard, self.clock);
        let response = is_menu.then(|| self.focus.respond(egui, &self.shown, step, input.uses_pointer)).flatten();
        match response {
            Some(Response::Press(key, times)) => events.extend((0..times).flat_map(|_| key_tap(key))),
            Some(Response::Focus(to)) if to.is_clipped() => events.push(shown::scroll_into_view(to.widget.id)),
            _ => {}
        }
        let size = size / egui.zoom_factor();
        let mut raw = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y))),
            time: Some(self.clock.as_secs_f64()),
            events,
            ..RawInput::default()
        };
        raw.viewports.entry(raw.viewport_id).or_default().native_pixels_per_point = Some(scale_factor);
        egui.begin_pass(raw);
        call_built_ins(egui, |plugin, ui| plugin.on_begin_pass(ui));
        egui.memory_mut(|memory| match response {
            Some(Response::Focus(to)) => memory.request_focus(to.widget.id),
            Some(Response::Press(..)) => memory.move_focus(FocusDirection::None),
            None => {}
        });
    }

    fn observe(&mut self, output: &mut PlatformOutput, navigates: bool) {
        let egui = &self.egui;
        self.shown = output.accesskit_update.take().map_or(Vec::new(), |tree| Shown::all(egui, tree));
        self.focus.observe(egui, &self.shown, navigates);
        self.focus.close_combo_box(egui, &self.shown, &output.events);
        let has_popup = Popup::is_any_open(egui);
        let interest = Interest {
            is_menu: self.focus.is_menu() || has_popup,
            has_popup,
            has_focus: egui.egui_wants_keyboard_input(),
            is_typing: egui.text_edit_focused(),
        };
        if self.input.interest.is_menu && !interest.is_menu {
            egui.disable_accesskit();
            // A widget that stays would go on taking the keys that the game expects back.
            if let Some(focused) = egui.memory(|memory| memory.focused()).filter(|_| !interest.is_typing) {
                egui.memory_mut(|memory| memory.surrender_focus(focused));
            }
        }
        self.input.end_pass(egui, Interest { has_focus: egui.egui_wants_keyboard_input(), ..interest });
        for command in output.commands.drain(..) {
            match command {
                OutputCommand::CopyText(text) => self.clipboard.copy(text),
                OutputCommand::CopyImage(_) => stoa::warn("the UI cannot copy an image"),
                OutputCommand::OpenUrl(link) => stoa::warn(format_args!("the UI cannot open {}", link.url)),
                OutputCommand::TextSelectionSettled(_) => {}
            }
        }
    }

    fn set_cursor(&self, cursor: &mut Cursor, output: &PlatformOutput) {
        if self.input.interest.is_menu {
            (cursor.grab, cursor.is_visible) = (CursorGrab::None, true);
        }
        if cursor.grab != CursorGrab::Locked && self.input.has_pointer(&self.egui) {
            let icon = cursor::icon(output.cursor_icon);
            (cursor.icon, cursor.is_visible) = (icon.unwrap_or_default(), icon.is_some());
        }
        if let Some(ime) = output.ime {
            cursor.ime_area = Some(paint::rect(ime.cursor_rect * self.egui.zoom_factor()));
        }
    }
}

/// egui calls its own plugins only for a pass that is one closure.
fn call_built_ins(egui: &egui::Context, hook: fn(&mut dyn egui::Plugin, &mut egui::Ui)) {
    egui.root_ui(|ui| {
        egui.with_plugin(|plugin: &mut LabelSelectionState| hook(plugin, ui));
        egui.with_plugin(|plugin: &mut DragAndDrop| hook(plugin, ui));
    });
}

pub fn begin_ui(world: &mut World) {
    // A system's error may have cut the last frame short.
    finish_ui(world);
    let (size, scale_factor) = match world.get_resource::<Renderer>() {
        Some(renderer) => (renderer.window_size(), renderer.scale_factor()),
        None => (Vec2::from_array(world.resource::<Settings>().size.map(|side| side as f32)), 1.0),
    };
    let (delta, has_window) = (world.resource::<Time>().real().delta(), world.get_resource::<Window>().is_some());
    let state = world.resource_mut::<UiState>();
    if has_window {
        state.clipboard.use_system();
    }
    let delta = if state.input.is_waiting() { delta.min(MAX_STEP_WITH_INPUT) } else { delta };
    state.clock = state.clock.saturating_add(delta);
    state.is_in_pass = true;
    // A minimized window has no size.
    state.begin(size.max(Vec2::splat(16.0)), scale_factor);
}

/// The system that ends the UI's frame, in the `Draw` stage. One that shows widgets there must run before it.
pub fn finish_ui(world: &mut World) {
    if !std::mem::take(&mut world.resource_mut::<UiState>().is_in_pass) {
        return;
    }
    let context = world.resource::<UiContext>();
    call_built_ins(context, |plugin, ui| plugin.on_end_pass(ui));
    let (mut output, images, navigates) =
        (context.end_pass(), context.images.lock().finish(), context.take_navigates());
    let (is_drawn, zoom) = (world.get_resource::<Renderer>().is_some(), context.zoom_factor());
    let primitives = if is_drawn { context.tessellate(output.shapes, output.pixels_per_point) } else { Vec::new() };
    world.resource_mut::<Painting>().paint(primitives, output.textures_delta, &images, zoom);
    world.resource_scope(|world, state: &mut UiState| {
        state.observe(&mut output.platform_output, navigates);
        cursor::borrow(world, |cursor| state.set_cursor(cursor, &output.platform_output));
    });
}
