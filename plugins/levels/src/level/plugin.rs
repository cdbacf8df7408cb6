use serde::de::DeserializeOwned;
use stoa::{App, Component, Draw, IntoSystems, Plugin, SpritePlugin, render};

use super::classes::{Classes, Registration};
use super::scenery::{Scenery, show_levels};
use super::{InLevel, Level, LevelObject};

/// Draws [`Level`]s among the sprites, names their components for saved games, and knows the game's classes.
///
/// It needs no GPU. Adding it again adds to the classes.
///
/// ```
/// # use stoa::prelude::*;
/// use serde::Deserialize;
/// use stoa_levels::LevelPlugin;
///
/// #[derive(Component, Deserialize)]
/// struct Door { leads_to: Entity, #[serde(default)] locked: bool }
///
/// #[derive(Component, Deserialize)]
/// struct Health(u32);
///
/// App::new().add_plugin(LevelPlugin::new().class::<Door>("Door").property::<Health>("health"));
/// ```
#[must_use = "a plugin does nothing until it is given to `App::add_plugin`"]
#[derive(Clone, Debug, Default)]
pub struct LevelPlugin {
    classes: Classes,
}

impl LevelPlugin {
    /// With no classes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each object of this class a `T`, whose fields are the object's properties. A class may have several.
    ///
    /// An object with a property whose type is this class gets one too, from the members of that.
    pub fn class<T: Component + DeserializeOwned>(mut self, class: impl Into<String>) -> Self {
        self.classes.by_class.push(Registration::of::<T>(class.into()));
        self
    }

    /// Gives each object that has this property a `T`, which is read from its value. A tag is left out for `false`.
    pub fn property<T: Component + DeserializeOwned>(mut self, property: impl Into<String>) -> Self {
        self.classes.by_property.push(Registration::of::<T>(property.into()));
        self
    }
}

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        let classes = app.add_plugin(install).world_mut().init_resource::<Classes>();
        classes.by_class.extend_from_slice(&self.classes.by_class);
        classes.by_property.extend_from_slice(&self.classes.by_property);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn install(app: &mut App) {
    app.add_plugin(SpritePlugin).init_resource::<Scenery>().add_systems(Draw, show_levels.before(render));
    app.saved_types()
        .component::<Level>("stoa_levels::Level")
        .component::<LevelObject>("stoa_levels::LevelObject")
        .component::<InLevel>("stoa_levels::InLevel");
}
