//! What egui showed in its last pass: where the UI is, and what each widget is.

use std::collections::HashMap;

use egui::accesskit::{self, Node, TreeUpdate};
use egui::{Context, Id, Order, Pos2, WidgetRect};

/// A widget, with its rectangles in the window's points.
pub struct Shown {
    pub widget: WidgetRect,
    /// Its role, label and value.
    pub node: Node,
}

impl Shown {
    /// The widgets that `tree` describes, layer by layer from the back, each in the order that it was shown in.
    pub fn all(egui: &Context, tree: TreeUpdate) -> Vec<Self> {
        let mut nodes = HashMap::<_, _>::from_iter(tree.nodes);
        let described = |widget: WidgetRect| Some(Self { widget, node: nodes.remove(&widget.id.accesskit_id())? });
        widgets(egui).into_iter().filter_map(described).collect()
    }

    pub fn is_clipped(&self) -> bool {
        !self.widget.interact_rect.expand(0.5).contains_rect(self.widget.rect)
    }
}

fn widgets(egui: &Context) -> Vec<WidgetRect> {
    let mut widgets = Vec::new();
    for layer in egui.memory(|memory| Vec::from_iter(memory.layer_ids())) {
        let to_window = egui.layer_transform_to_global(layer).unwrap_or_default();
        egui.viewport(|viewport| {
            let visible = viewport.prev_pass.widgets.get_layer(layer).filter(|widget| widget.visible);
            widgets.extend(visible.map(|widget| widget.transform(to_window)));
        });
    }
    widgets
}

/// Whether a press here is the UI's. The pointer need not have been here in the last pass.
pub fn covers(egui: &Context, at: Pos2) -> bool {
    let beside_panels = egui.viewport(|viewport| viewport.prev_pass.root_ui_available_rect);
    let in_panel = egui.viewport_rect().contains(at) && beside_panels.is_some_and(|free| !free.contains(at));
    in_panel
        || egui.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background)
        // The edges that resize a window reach beyond it.
        || egui.interactive_rects_last_pass().iter().any(|rect| rect.contains(at))
}

pub fn is_text_field_at(egui: &Context, at: Pos2) -> bool {
    let is_text_field = |id| egui::text_edit::TextEditState::load(egui, id).is_some();
    widgets(egui).iter().any(|widget| widget.interact_rect.contains(at) && is_text_field(widget.id))
}

pub fn scroll_into_view(id: Id) -> egui::Event {
    egui::Event::AccessKitActionRequest(accesskit::ActionRequest {
        action: accesskit::Action::ScrollIntoView,
        target_tree: accesskit::TreeId::ROOT,
        target_node: id.accesskit_id(),
        data: None,
    })
}
