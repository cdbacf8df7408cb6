//! Finds the entity under a click, and marks the one that is selected.
//!
//! Any component may hold a position, so this goes by the names of types and fields, unless the game has said.

use stoa::prelude::*;
use stoa::{ComponentType, DynamicQuery, InputEvent, Reflected, short_name};
use stoa_ui::egui;

use crate::values::{join, number};

/// How far from an entity's position a click may be, in the screen's logical pixels.
const REACH: f32 = 40.0;

const POSITION_FIELDS: [&str; 7] = ["translation", "position", "pos", "at", "center", "centre", "location"];

/// A component that has its own `x` and `y` is no position if its name has one of these.
const OTHER_VECTORS: [&str; 9] = ["vel", "speed", "accel", "force", "size", "scale", "dir", "target", "offset"];

/// The clicks that the UI has left, which the game does not get while one is wanted.
#[derive(Resource, Default)]
#[resource(transient)]
struct Click {
    is_wanted: bool,
    at: Option<Vec2>,
}

pub struct Picker {
    pub is_armed: bool,
    /// What the game has named.
    positions: Vec<(ComponentType, &'static str)>,
}

/// The paths of a position's coordinates in a component.
struct Locator([String; 2]);

impl Locator {
    fn at(path: &str) -> Self {
        Self(["x", "y"].map(|axis| join(path, axis)))
    }

    fn read(&self, component: Reflected<'_>) -> Option<Vec2> {
        let [x, y] = self.0.each_ref().map(|path| number(&component.get(path).ok()?.to_value()));
        Some(Vec2::new(x? as f32, y? as f32))
    }
}

impl Picker {
    pub fn new(positions: Vec<(ComponentType, &'static str)>) -> Self {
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
            let locator = entities.peek().and_then(|&first| self.locator(ty, world.reflect(first, ty).ok()?));
            let entities = entities.take(if locator.is_some() { usize::MAX } else { 0 });
            entities.filter_map(move |entity| {
                let distance = locator.as_ref()?.read(world.reflect(entity, ty).ok()?)?.distance(target);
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
        let position = positions.find_map(|(ty, component)| self.locator(ty, component)?.read(component));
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

    fn locator(&self, ty: ComponentType, sample: Reflected<'_>) -> Option<Locator> {
        if let Some((_, path)) = self.positions.iter().find(|(named, _)| *named == ty) {
            return Some(Locator::at(path));
        }
        let name = short_name(ty.name()).to_lowercase();
        let itself = (!OTHER_VECTORS.iter().any(|word| name.contains(word))).then_some("");
        let wrapped = POSITION_FIELDS.contains(&name.as_str()).then_some("0");
        let paths = POSITION_FIELDS.into_iter().chain(wrapped).chain(itself);
        paths.map(Locator::at).find(|locator| locator.read(sample).is_some())
    }
}

/// A child's `Transform` is relative. A root's `GlobalTransform` is the same as that, or was never computed.
fn applies(world: &World, entity: Entity, ty: ComponentType) -> bool {
    let unfit = if world.has::<ChildOf>(entity) {
        ComponentType::of::<Transform>()
    } else {
        ComponentType::of::<GlobalTransform>()
    };
    ty != unfit
}
