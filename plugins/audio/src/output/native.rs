//! A thread that opens the device, and opens it again when it is lost. Either can take longer than a frame.

use std::sync::mpsc::{RecvTimeoutError, Sender, SyncSender, sync_channel};
use std::time::Duration;

use kira::backend::cpal::cpal::{self, ErrorKind};

use super::device::{News, open};

const RETRY: Duration = Duration::from_secs(2);

enum Signal {
    Broken(cpal::Error),
    Quit,
}

/// The thread closes the device and ends when this is dropped.
pub struct Supervisor(SyncSender<Signal>);

impl Supervisor {
    pub fn start(max_voices: usize, news: Sender<News>) -> Self {
        let (signal, signals) = sync_channel(16);
        let (errors, failure) = (signal.clone(), news.clone());
        let supervise = move || {
            loop {
                #[cfg(target_os = "linux")]
                let _unprinted = alsa::Output::local_error_handler();
                let errors = errors.clone();
                let on_error = move |error: cpal::Error| {
                    if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
                        _ = errors.try_send(Signal::Broken(error));
                    }
                };
                let reason = match open(max_voices, on_error) {
                    Ok((engine, _stream)) => {
                        _ = news.send(News::Opened(Box::new(engine)));
                        let Ok(Signal::Broken(error)) = signals.recv() else { return };
                        error.to_string()
                    }
                    Err(error) => error.to_string(),
                };
                // The stream may have sent more errors before it was dropped.
                if news.send(News::Failed(reason)).is_err()
                    || signals.try_iter().any(|signal| matches!(signal, Signal::Quit))
                    || !matches!(signals.recv_timeout(RETRY), Err(RecvTimeoutError::Timeout))
                {
                    return;
                }
            }
        };
        if let Err(error) = std::thread::Builder::new().name("stoa-audio".into()).spawn(supervise) {
            _ = failure.send(News::Failed(error.to_string()));
        }
        Self(signal)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // If the queue is full of errors, the thread is about to find that no one takes its news.
        _ = self.0.try_send(Signal::Quit);
    }
}
