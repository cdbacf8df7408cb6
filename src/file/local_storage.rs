//! Stands in for the disk in a browser. A path is a key of `localStorage`, and each byte is a character of its value.

use std::io;
use std::path::Path;

use web_sys::Storage;
use web_sys::wasm_bindgen::JsValue;

/// The file's content, or `None` if that is over the limit.
pub fn read(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let text = storage()?.get_item(&path.to_string_lossy()).map_err(refused)?.ok_or(io::ErrorKind::NotFound)?;
    let bytes: Vec<u8> = text.chars().map(u8::try_from).collect::<Result<_, _>>().map_err(|_| {
        io::Error::new(io::ErrorKind::InvalidData, "something else has written this key of the browser's storage")
    })?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

/// The browser keeps the old value if the new one does not fit.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let text: String = bytes.iter().copied().map(char::from).collect();
    let full = |_| io::Error::new(io::ErrorKind::StorageFull, "the browser's storage for this site is full");
    storage()?.set_item(&path.to_string_lossy(), &text).map_err(full)
}

pub fn exists(path: &Path) -> bool {
    storage().is_ok_and(|storage| matches!(storage.get_item(&path.to_string_lossy()), Ok(Some(_))))
}

pub fn remove(path: &Path) -> io::Result<()> {
    storage()?.remove_item(&path.to_string_lossy()).map_err(refused)
}

fn storage() -> io::Result<Storage> {
    let storage = web_sys::window().map_or(Ok(None), |window| window.local_storage()).map_err(refused)?;
    storage.ok_or_else(|| io::Error::new(io::ErrorKind::Unsupported, "there is no `localStorage` here"))
}

fn refused(_: JsValue) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "the browser does not let this site store data")
}
