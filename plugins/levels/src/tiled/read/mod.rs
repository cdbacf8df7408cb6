//! Reads a map with the `tiled` crate.
//!
//! That crate takes memory as a file asks, and refuses some that Tiled opens. So `prepare` first checks each file and
//! supplies what it lacks. `convert` then turns the crate's types into a [`TiledMap`].

mod convert;
mod fault;
mod prepare;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use stoa::{LoadContext, LoadError};

use super::TiledMap;
use fault::{Fault, Result};
use prepare::Prepared;

const MAX_WARNINGS: usize = 100;

/// A load in progress.
struct Loading<'a> {
    context: &'a mut LoadContext,
    warnings: Vec<String>,
    /// How many labels begin with each name.
    labels: HashMap<String, u32>,
}

pub fn read(context: &mut LoadContext) -> std::result::Result<TiledMap, LoadError> {
    let text = context.file().text()?;
    let mut loading = Loading { context, warnings: Vec::new(), labels: HashMap::new() };
    let map = prepare::prepare(&mut loading, text)
        .and_then(|prepared| convert::convert(loading, &parse(&prepared)?, &prepared));
    map.map_err(|fault| context.error(fault.kind, fault.reason).into())
}

fn parse(prepared: &Prepared) -> Result<::tiled::Map> {
    let opened = RefCell::new(Vec::<PathBuf>::new());
    let mut loader = ::tiled::Loader::with_reader(|label: &Path| -> io::Result<&[u8]> {
        opened.borrow_mut().push(label.to_owned());
        Ok(prepared.files.get(label).ok_or(io::ErrorKind::NotFound)?.xml.as_bytes())
    });
    loader.load_tmx_map(prepare::MAP).map_err(|error| {
        let fault = match error {
            ::tiled::Error::CsvDecodingError(_) => Fault::invalid("a layer's CSV has a cell that is not a number"),
            _ => Fault::invalid(error),
        };
        // The crate does not say which file it was in, but it caches those that it has finished.
        let (cache, opened) = (loader.cache(), opened.borrow());
        let unfinished = opened[1..]
            .iter()
            .rfind(|&label| !cache.tilesets.contains_key(label) && !cache.templates.contains_key(label));
        match unfinished.and_then(|label| prepared.files.get(label)) {
            Some(file) => fault.within(&file.name),
            None => fault,
        }
    })
}

impl Loading<'_> {
    /// A label for a part of the map that no other has, and that can be a part of a path in a saved game.
    fn label(&mut self, name: &str) -> String {
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let count = self.labels.entry(name.clone()).or_default();
        *count += 1;
        format!("{name}_{count}")
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.context.warn(&warning);
            self.warnings.push(warning);
        }
    }
}
