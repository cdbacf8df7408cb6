//! Reusable pieces of set-up.

use std::any::type_name;

use super::App;

/// Sets up part of an [`App`]. Any `Fn(&mut App)` is one.
///
/// A plugin is built once however often it is added, so each can add those that it needs.
///
/// ```
/// # use stoa::prelude::*;
/// fn rain(app: &mut App) {
///     app.add_systems(FixedUpdate, |mut commands: Commands| _ = commands.spawn(()));
/// }
///
/// fn storm(app: &mut App) {
///     app.add_plugin(rain);
/// }
///
/// let mut app = App::new();
/// app.add_plugin(rain).add_plugin(storm).tick();
/// assert_eq!(app.world().len(), 1);
/// ```
pub trait Plugin {
    /// Adds systems, resources and other plugins.
    fn build(&self, app: &mut App);

    /// Whether an app builds only the first plugin of this type, which is the default.
    ///
    /// Function pointers and closures that capture something are built each time, since two of one
    /// type need not do the same.
    fn is_unique(&self) -> bool {
        true
    }
}

impl<F: Fn(&mut App)> Plugin for F {
    fn build(&self, app: &mut App) {
        self(app);
    }

    fn is_unique(&self) -> bool {
        size_of::<F>() == 0
    }
}

impl App {
    /// Lets a plugin set up its part of the app, unless [one of its type](Plugin::is_unique) has.
    pub fn add_plugin<P: Plugin>(&mut self, plugin: P) -> &mut Self {
        // `TypeId::of` would refuse closures that borrow.
        if !plugin.is_unique() || self.plugins.insert(typeid::of::<P>()) {
            log::debug!("building the plugin `{}`", type_name::<P>());
            plugin.build(self);
        }
        self
    }
}
