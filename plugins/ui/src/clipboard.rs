//! The system's clipboard, or one of the app's own where there is no window or the system refuses.

use std::sync::Arc;

use egui::mutex::Mutex;

#[derive(Default)]
pub struct Clipboard {
    /// `None` until a window has opened, so that tests leave the user's clipboard alone.
    system: Option<system::Clipboard>,
    has_tried_system: bool,
    own: String,
    pasted: Pasted,
}

/// Where a paste arrives, which in a browser is some frames later.
type Pasted = Arc<Mutex<Option<String>>>;

impl Clipboard {
    pub fn use_system(&mut self) {
        if !std::mem::replace(&mut self.has_tried_system, true) {
            self.system = system::Clipboard::open().inspect_err(|cause| warn("open", cause)).ok();
        }
    }

    pub fn copy(&mut self, text: String) {
        match &mut self.system {
            Some(system) => system.copy(text),
            None => self.own = text,
        }
    }

    pub fn request_paste(&mut self) {
        match &mut self.system {
            Some(system) => system.paste_to(&self.pasted),
            None => *self.pasted.lock() = Some(self.own.clone()),
        }
    }

    pub fn take_paste(&mut self) -> Option<egui::Event> {
        let text = self.pasted.lock().take().filter(|text| !text.is_empty())?;
        Some(egui::Event::Paste(text.replace("\r\n", "\n")))
    }
}

fn warn(verb: &str, cause: impl std::fmt::Display) {
    stoa::warn(format_args!("cannot {verb} the clipboard: {cause}"));
}

#[cfg(not(target_family = "wasm"))]
mod system {
    use super::{Pasted, warn};

    pub struct Clipboard(arboard::Clipboard);

    impl Clipboard {
        pub fn open() -> Result<Self, arboard::Error> {
            arboard::Clipboard::new().map(Self)
        }

        pub fn copy(&mut self, text: String) {
            self.0.set_text(text).unwrap_or_else(|error| warn("write to", error));
        }

        pub fn paste_to(&mut self, pasted: &Pasted) {
            match self.0.get_text() {
                Ok(text) => *pasted.lock() = Some(text),
                Err(arboard::Error::ContentNotAvailable) => {}
                Err(error) => warn("read", error),
            }
        }
    }
}

#[cfg(target_family = "wasm")]
mod system {
    use wasm_bindgen_futures::{JsFuture, spawn_local};

    use super::{Pasted, warn};

    /// The browser's object is not `Send`, so it is looked up each time.
    pub struct Clipboard;

    fn of_page() -> Option<web_sys::Clipboard> {
        web_sys::window().filter(web_sys::Window::is_secure_context).map(|window| window.navigator().clipboard())
    }

    impl Clipboard {
        pub fn open() -> Result<Self, &'static str> {
            of_page().map(|_| Self).ok_or("the page is not served over HTTPS or from localhost")
        }

        pub fn copy(&mut self, text: String) {
            let Some(clipboard) = of_page() else { return };
            spawn_local(async move {
                if let Err(error) = JsFuture::from(clipboard.write_text(&text)).await {
                    warn("write to", format_args!("{error:?}"));
                }
            });
        }

        pub fn paste_to(&mut self, pasted: &Pasted) {
            let (Some(clipboard), pasted) = (of_page(), pasted.clone()) else { return };
            spawn_local(async move {
                match JsFuture::from(clipboard.read_text()).await {
                    Ok(text) => *pasted.lock() = text.as_string(),
                    Err(error) => warn("read", format_args!("{error:?}")),
                }
            });
        }
    }
}
