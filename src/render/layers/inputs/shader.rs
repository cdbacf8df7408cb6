use std::borrow::Cow;

use crate::assets::{Asset, Handle, LoadContext, LoadError};
use crate::warning::report;

/// The text of a `.wgsl` file, as an asset. [`Layer::from_shader`](crate::Layer::from_shader) draws with it.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Shader;
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let water: Handle<Shader> = assets.load_as("water.wgsl");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    wgsl: String,
}

impl Shader {
    /// For [`Assets::add`](crate::Assets::add) and [`Assets::replace`](crate::Assets::replace). It is checked when it is used.
    pub fn from_wgsl(wgsl: impl Into<String>) -> Self {
        Self { wgsl: wgsl.into() }
    }
}

impl Asset for Shader {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        Ok(Self::from_wgsl(context.file().text()?))
    }
}

#[derive(Clone)]
pub enum ShaderSource {
    Text(Cow<'static, str>),
    File(Handle<Shader>),
}

/// Notices when a shader's text arrives or changes.
pub struct ShaderWatch {
    source: ShaderSource,
    /// That of the last text that was tried, or 0.
    version: u64,
}

impl ShaderWatch {
    pub fn new(source: ShaderSource) -> Self {
        Self { source, version: 0 }
    }

    /// Calls `build` once for each new text.
    ///
    /// A mistake in the first is an error. One in a later text is only logged, so that the game goes on with what it has.
    pub fn rebuild<T>(&mut self, build: impl FnOnce(&str) -> Result<T, String>) -> Result<Option<T>, String> {
        let latest = match &self.source {
            ShaderSource::Text(_) => 1,
            ShaderSource::File(file) => file.version(),
        };
        let tried = std::mem::replace(&mut self.version, latest);
        match &self.source {
            _ if tried == latest => Ok(None),
            ShaderSource::Text(wgsl) => build(wgsl).map(Some),
            ShaderSource::File(file) => match file.get().map(|shader| build(&shader.wgsl)).transpose() {
                Err(reason) if tried > 0 => {
                    report!(Error, "cannot reload {}, so the old shader stays: {reason}", file.path().display());
                    Ok(None)
                }
                built => built,
            },
        }
    }
}
