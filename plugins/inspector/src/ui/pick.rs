//! Finds the entity under a click, and marks the one that is selected.

use stoa::prelude::*;
use stoa::{DynamicQuery, InputEvent};
use stoa_ui::egui;

use super::position::{PositionReader, applies};

/// How far from an entity's position a click may be, in the screen's logical pixels.
const REACH: f32 = 40.0;

/// The clicks that the UI has left, which the game does not get while one is wanted.
#[derive(Resource, Default)]
#[resource(transient)]
struct Click {
    is_wanted: bool,
    at: Option<Vec2>,
}

pub struct Picker {
    pub is_armed: bool,
    /// What the game has given.
    positions: Vec<PositionReader>,
}

impl Picker {
    pub fn new(positions: Vec<PositionReader>) -> Self {
        Self { is_armed: false, positions }
    }

    /// It must come after the `UiPlugin`.
    pub fn plugin(app: &mut App) {
        app.init_resource::<Click>().add_input_filter(|world, event| {
            let takes = *event == InputEvent::MousePressed(MouseButton::Left) && world.resource::<Click>().is_wanted;
            if takes {
                world.resource_mut::<Click>().at = world.resource::<Mouse>().position();
            }
            takes
        });
    }

    /// The nearest entity to a click since the last call. Those of the simulation come before cosmetic ones.
    pub fn pick(&self, world: &mut World, wants_clicks: bool) -> Option<Entity> {
        let click = std::mem::replace(world.resource_mut(), Click { is_wanted: wants_clicks, at: None }).at?;
        let (world, camera) = (&*world, world.get_resource::<Camera>()?);
        let (target, reach) = (camera.screen_to_world(click), REACH / camera.zoom);
        let near = world.component_types().flat_map(|ty| {
            let mut entities = DynamicQuery::new().with(ty).iter(world).peekable();
            let reader = entities
                .peek()
                .and_then(|&first| PositionReader::find(&self.positions, ty, world.reflect(first, ty).ok()?));
            let entities = entities.take(if reader.is_some() { usize::MAX } else { 0 });
            entities.filter_map(move |entity| {
                let distance = reader.as_ref()?.read(world, entity)?.distance(target);
                (distance <= reach && applies(world, entity, ty)).then_some((entity, distance))
            })
        });
        let nearest =
            near.min_by(|(a, to_a), (b, to_b)| a.is_cosmetic().cmp(&b.is_cosmetic()).then(to_a.total_cmp(to_b)));
        nearest.map(|(entity, _)| entity)
    }

    /// Draws a ring round the entity, if it has a position.
    pub fn mark(&self, gui: &egui::Context, world: &World, entity: Entity) {
        let components = world.inspect_entity(entity).into_iter().flatten();
        let mut positions = components.filter(|&(ty, _)| applies(world, entity, ty));
        let position = positions
            .find_map(|(ty, component)| PositionReader::find(&self.positions, ty, component)?.read(world, entity));
        let Some((position, camera)) = position.filter(|at| at.is_finite()).zip(world.get_resource::<Camera>()) else {
            return;
        };
        let on_screen = camera.world_to_screen(position);
        let in_window = world.get_resource().map_or(on_screen, |it: &Renderer| it.screen_to_window(on_screen));
        let (pixel, painter) = (gui.zoom_factor().recip(), gui.layer_painter(egui::LayerId::background()));
        for (width, color) in [(4.0, egui::Color32::BLACK), (2.0, egui::Color32::YELLOW)] {
            painter.circle_stroke(egui::pos2(in_window.x, in_window.y) * pixel, 18.0 * pixel, (width * pixel, color));
        }
    }
}
