use std::sync::Arc;

use stoa_derive::Resource;

use super::effect::PostEffect;

/// The [`PostEffect`]s, in the order that they are applied. It can be changed at any time.
///
/// An effect's shaders are built in the first frame after it is added, even while it is disabled. So to switch one on and
/// off, leave it in the chain.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Bloom, PostEffects};
/// fn toggle_bloom(keys: Res<Keyboard>, mut effects: ResMut<PostEffects>) {
///     if keys.just_pressed(KeyCode::KeyB) {
///         let was_on = effects.is_enabled("bloom");
///         effects.set_enabled("bloom", !was_on);
///     }
/// }
///
/// App::new().add_plugin(Bloom::default()).add_systems(Update, toggle_bloom);
/// ```
#[derive(Resource, Clone, Debug, Default)]
#[resource(transient)]
pub struct PostEffects(pub(super) Vec<ChainEntry>);

#[derive(Clone, Debug)]
pub struct ChainEntry {
    /// The renderer knows it by its address.
    pub effect: Arc<PostEffect>,
    pub is_enabled: bool,
}

impl PostEffects {
    /// Adds an effect at the end.
    pub fn push(&mut self, effect: PostEffect) {
        self.insert(self.0.len(), effect);
    }

    /// Adds an effect after so many others, or at the end if there are fewer.
    pub fn insert(&mut self, index: usize, effect: PostEffect) {
        self.0.insert(index.min(self.0.len()), ChainEntry { effect: Arc::new(effect), is_enabled: true });
    }

    /// Takes out the first effect of this name.
    pub fn remove(&mut self, name: &str) -> Option<PostEffect> {
        self.position(name).map(|index| Arc::unwrap_or_clone(self.0.remove(index).effect))
    }

    /// Switches the first effect of this name on or off. Returns whether there is one.
    pub fn set_enabled(&mut self, name: &str, is_enabled: bool) -> bool {
        self.position(name).map(|index| self.0[index].is_enabled = is_enabled).is_some()
    }

    /// Whether the first effect of this name is switched on, as each is at first.
    pub fn is_enabled(&self, name: &str) -> bool {
        self.position(name).is_some_and(|index| self.0[index].is_enabled)
    }

    /// The place in the chain of the first effect of this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|entry| entry.effect.name == name)
    }
}
