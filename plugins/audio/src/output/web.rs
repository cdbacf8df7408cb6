//! Opens the device at the first click, touch or key, since a browser lets a page start sound only in answer to one.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use kira::backend::cpal::cpal::traits::StreamTrait;
use kira::backend::cpal::cpal::{self, Stream};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;

use super::device::{News, open};

const GESTURES: [&str; 4] = ["mousedown", "pointerup", "touchend", "keydown"];

/// The device closes when this is dropped.
pub struct Supervisor {
    _stream: Arc<Mutex<Option<Stream>>>,
}

impl Supervisor {
    pub fn start(max_voices: usize, news: Sender<News>) -> Self {
        let stream = Arc::new(Mutex::new(None::<Stream>));
        let Some(window) = web_sys::window() else {
            _ = news.send(News::Failed("a web worker cannot play".into()));
            return Self { _stream: stream };
        };
        let shared = Arc::downgrade(&stream);
        let on_gesture = Closure::<dyn FnMut()>::new(move || {
            let Some(shared) = shared.upgrade() else { return };
            let mut stream = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(stream) = &*stream {
                // Not every key counts as a gesture, and a phone suspends sound during a call. This resumes it.
                _ = stream.play();
                return;
            }
            let failures = news.clone();
            let on_error = move |error: cpal::Error| _ = failures.send(News::Failed(error.to_string()));
            _ = news.send(match open(max_voices, on_error) {
                Ok((engine, opened)) => {
                    *stream = Some(opened);
                    News::Opened(Box::new(engine))
                }
                Err(error) => News::Failed(error.to_string()),
            });
        });
        // The page owns the listener from here on. It listens while events are captured, so that no element can hide one.
        let listener = on_gesture.into_js_value();
        for gesture in GESTURES {
            _ = window.add_event_listener_with_callback_and_bool(gesture, listener.unchecked_ref(), true);
        }
        Self { _stream: stream }
    }
}
