use std::time::Duration;

use stoa::prelude::*;
use stoa_audio::{Audio, AudioPlugin, Music, Playback, Recording, Sound};

use crate::{app_with, load};

/// Loops the file, both decoded whole and streamed.
pub fn sound(data: &[u8]) -> bool {
    let mut app = app_with(AudioPlugin::offline(), &[("sound", &mend_ogg_pages(data))]);
    let sound = load::<Sound>(&app, "sound").map(|(handle, _)| Playback::new(&handle));
    let music = load::<Music>(&app, "sound").map(|(handle, _)| Playback::new(&handle));
    let is_accepted = sound.is_some() && music.is_some();
    for playback in sound.into_iter().chain(music) {
        app.add_systems(Update, move |audio: Audio| audio.keep_playing(playback.clone().pitch(8.0)));
    }
    (0..2).for_each(|_| app.step(Duration::from_millis(20)));
    let samples = app.world_mut().resource_mut::<Recording>().take();
    assert!(samples.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
    is_accepted
}

/// Makes each page's checksum fit, so that what a mutation did to its body reaches the decoder.
fn mend_ogg_pages(data: &[u8]) -> Vec<u8> {
    let mut file = data.to_vec();
    let mut rest = &mut file[..];
    while let Some((page, after)) = page_length(rest).and_then(|length| rest.split_at_mut_checked(length)) {
        page[22..26].fill(0);
        let checksum = page.iter().fold(0_u32, |crc, &byte| {
            (0..8).fold(crc ^ (u32::from(byte) << 24), |crc, _| (crc << 1) ^ ((crc >> 31) * 0x04C1_1DB7))
        });
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
        rest = after;
    }
    file
}

fn page_length(bytes: &[u8]) -> Option<usize> {
    let header = bytes.get(..27).filter(|header| header.starts_with(b"OggS"))?;
    let segments = bytes[27..].get(..header[26].into())?;
    Some(header.len() + segments.len() + segments.iter().map(|&length| usize::from(length)).sum::<usize>())
}
