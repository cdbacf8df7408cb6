//! A user's type of asset that does all that a loader can, and a project folder to load it from.

use std::fs;
use std::path::Path;

use stoa::prelude::*;
use stoa::{Asset, AssetErrorKind, LoadContext, LoadError};
use tempfile::TempDir;

use crate::{assets, new_app};

/// Each line of its file is a verb and an argument.
#[derive(Debug, Default)]
pub struct Sketch {
    pub words: Vec<String>,
    pub images: Vec<Handle<Image>>,
    pub links: Vec<Handle<Sketch>>,
}

impl Asset for Sketch {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        let mut sketch = Self::default();
        for line in context.file().text()?.lines() {
            match line.split_once(' ').ok_or("a line has no argument")? {
                ("say", word) => sketch.words.push(word.to_owned()),
                ("quote", path) => sketch.words.push(context.related_file(path).text()?),
                ("include", path) => sketch.words.extend(context.load_value::<Self>(path)?.words),
                ("show", path) => sketch.images.push(context.load(path)),
                ("link", path) => sketch.links.push(context.load(path)),
                ("draw", svg) => {
                    let image = context.decode("drawing", svg.as_bytes().to_vec())?;
                    sketch.images.push(context.add("drawing", image));
                }
                ("grey", level) => sketch.images.push(context.add("grey", dot(level.parse()?))),
                ("warn", message) => context.warn(message),
                ("refuse", reason) => return Err(context.error(AssetErrorKind::TooLarge, reason).into()),
                ("wait", path) => drop(context.load::<Self>(path).wait()),
                (verb, _) => panic!("no verb `{verb}`"),
            }
        }
        Ok(sketch)
    }
}

pub fn dot(level: u8) -> Image {
    Image::new([1, 1], [Color::rgb(level, level, level)])
}

/// An app whose root is a temporary folder.
pub struct Project {
    pub app: App,
    pub folder: TempDir,
    /// The root's parent is watched too, so it must be one that other tests do not write in.
    _parent: TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let (mut app, parent) = (new_app(), tempfile::tempdir().unwrap());
        let folder = tempfile::tempdir_in(&parent).unwrap();
        app.world_mut().resource_mut::<Assets>().set_root(folder.path());
        let project = Self { app, folder, _parent: parent };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Also waits for what it asks for.
    pub fn load(&self, path: &str) -> Handle<Sketch> {
        let handle = assets(&self.app).load_as(path);
        assets(&self.app).wait();
        handle
    }
}

#[track_caller]
pub fn words(handle: &Handle<Sketch>) -> String {
    handle.wait().unwrap().words.join(" ")
}
