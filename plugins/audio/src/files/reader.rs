//! Decodes a file packet by packet, with the encoder's delay and padding removed.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;

use kira::Frame;
use stoa::{AssetFile, LoadError};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecId, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes};
use symphonia::core::packet::Packet;

pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=384_000;

const CURE: &str = "convert it to Ogg Vorbis, FLAC, MP3 or PCM WAV";

/// A tool that writes WAV to a pipe cannot go back to the header, so it states about this many bytes, or more.
const PLACEHOLDER_SIZE: u64 = 0x7FFF_0000;

pub struct Reader {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    codec: AudioCodecId,
    interleaved: Vec<f32>,
    pub sample_rate: u32,
    /// The number of frames that the header gives, if it does.
    pub stated_length: Option<u64>,
}

impl Reader {
    pub fn open(file: &AssetFile) -> Result<Self, LoadError> {
        let format = open_container(file)?;
        let track = format.default_track(TrackType::Audio).ok_or(format!("it has no audio of a known kind: {CURE}"))?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(format!("its codec is unknown: {CURE}").into());
        };
        if parameters.codec == CODEC_ID_OPUS {
            return Err(format!("it is Opus, which cannot be played: {CURE}").into());
        }
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, and only mono and stereo can be played").into());
        }
        let sample_rate = parameters.sample_rate.unwrap_or(0);
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(format!("its sample rate is {sample_rate} Hz, which is outside {SAMPLE_RATES:?}").into());
        }
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default().gapless(true))
            .map_err(|error| match error {
                Error::Unsupported(_) => format!("it is ADPCM, MP2 or another codec that cannot be played: {CURE}"),
                error => explain(error),
            })?;
        let (codec, frame_size) = (parameters.codec, channels as u32 * parameters.bits_per_sample.unwrap_or(8) / 8);
        let is_placeholder = |length: u64| is_pcm(codec) && length * u64::from(frame_size) >= PLACEHOLDER_SIZE;
        let (track, stated_length) = (track.id, track.num_frames.filter(|&length| !is_placeholder(length)));
        Ok(Self { format, decoder, track, codec, interleaved: Vec::new(), sample_rate, stated_length })
    }

    /// Counts the frames without decoding them.
    pub fn measure(mut self) -> Result<u64, LoadError> {
        let (mut length, mut last) = (0, None);
        while let Some(packet) = self.next_packet()? {
            length += packet.dur.get();
            last = Some(packet);
        }
        // WAV's last packet has the duration that the header implies, even if the file ends within it.
        if let Some(last) = last.filter(|_| is_pcm(self.codec)) {
            length = length - last.dur.get() + self.decoder.decode(&last).map_err(explain)?.frames() as u64;
        }
        match self.stated_length {
            Some(stated) if length < stated => {
                Err(format!("it is cut short or damaged: it has {length} of its {stated} samples").into())
            }
            // The durations of its packets count the padding too.
            Some(stated @ 1..) if self.codec == CODEC_ID_MP3 => Ok(stated),
            _ if length == 0 => Err("it has no samples".into()),
            _ => Ok(length),
        }
    }

    /// Appends the frames of the next packet, which may have none. Returns false at the end of the file.
    pub fn decode(&mut self, frames: &mut impl Extend<Frame>) -> Result<bool, LoadError> {
        let Some(packet) = self.next_packet()? else { return Ok(false) };
        let buffer = self.decoder.decode(&packet).map_err(explain)?;
        buffer.copy_to_vec_interleaved(&mut self.interleaved);
        let channels = buffer.num_planes();
        frames.extend(self.interleaved.chunks_exact(channels).map(|all| frame([all[0], all[channels - 1]])));
        Ok(true)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                // Only Ogg marks its end. The others may have no length in their header either, and simply stop.
                Err(error) if is_end_of_file(&error) && self.codec != CODEC_ID_VORBIS => return Ok(None),
                other => return other.map_err(explain),
            }
        }
    }
}

/// One sample that is not finite would spoil the whole mix.
pub fn frame(samples: [f32; 2]) -> Frame {
    let [left, right] = samples.map(|sample| if sample.is_finite() { sample.clamp(-1e3, 1e3) } else { 0.0 });
    Frame::new(left, right)
}

fn open_container(file: &AssetFile) -> Result<Box<dyn FormatReader>, LoadError> {
    let (mut bytes, mut head) = (file.open()?, Vec::new());
    bytes.by_ref().take(12).read_to_end(&mut head)?;
    let length = bytes.seek(SeekFrom::End(0))?;
    bytes.rewind()?;
    if length == 0 {
        return Err("it is empty".into());
    }
    if let Some(format) = foreign_format(&head) {
        return Err(format!("it is {format}, which cannot be played: {CURE}").into());
    }

    // Ogg's padding is known from its last page. Given the chance to seek in an MP3 that states no length, symphonia
    // would estimate one and trim the sound to that.
    let source = Source { bytes, length, is_seekable: head.starts_with(b"OggS") };
    let mut stream = MediaSourceStream::new(Box::new(source), Default::default());
    stream.ignore_bytes(tag_length(&head)).map_err(|error| explain(error.into()))?;
    let format = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    Ok(format.map_err(|error| match error {
        Error::Unsupported(what) if what.contains("probe") => "it is not WAV, Ogg Vorbis, MP3 or FLAC".to_owned(),
        error => explain(error),
    })?)
}

fn foreign_format(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "MP4 or M4A",
        [0xFF, 0xF1 | 0xF9, ..] => "AAC",
        [b'F', b'O', b'R', b'M', ..] => "AIFF",
        [b'M', b'T', b'h', b'd', ..] => "MIDI",
        [b'R', b'F', b'6', b'4', ..] => "RF64",
        [0x1A, 0x45, 0xDF, 0xA3, ..] => "WebM or Matroska",
        [0x30, 0x26, 0xB2, 0x75, ..] => "WMA",
        _ => return None,
    })
}

/// The length of a leading ID3v2 tag, whose cover art could otherwise be mistaken for audio.
fn tag_length(head: &[u8]) -> u64 {
    match head {
        [b'I', b'D', b'3', _, _, _, size @ .., _, _] if size.len() == 4 => {
            10 + size.iter().fold(0, |length, &byte| length << 7 | u64::from(byte & 0x7F))
        }
        _ => 0,
    }
}

fn is_pcm(codec: AudioCodecId) -> bool {
    ![CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_VORBIS].contains(&codec)
}

fn is_end_of_file(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof)
}

fn explain(error: Error) -> String {
    match error {
        error if is_end_of_file(&error) => "it is cut short".to_owned(),
        Error::DecodeError(what) => format!("it is damaged ({what})"),
        Error::Unsupported(what) => format!("it cannot be played ({what}): {CURE}"),
        Error::ResetRequired => "it is a chain of several Ogg streams: encode them as one".to_owned(),
        error => error.to_string(),
    }
}

struct Source<R> {
    bytes: R,
    length: u64,
    is_seekable: bool,
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}

impl<R: Seek> Seek for Source<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

impl<R: Read + Seek + Send + Sync> MediaSource for Source<R> {
    fn is_seekable(&self) -> bool {
        self.is_seekable
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length)
    }
}
