//! The body of a checkpoint: numbers and values one after another, and then the shapes of the values.

use serde::{Deserialize, Serialize};

use super::{FORMAT, Result};
use crate::file::{BinaryReader, BinaryWriter, Signature};
use crate::save::binary::{Decoder, Encoder, Shapes};
use crate::storage::Tick;

const SIGNATURE: Signature = *b"\x89STOAC\r\n";

pub struct Output(Encoder);

impl Output {
    pub fn new(expected_len: usize) -> Self {
        Self(Encoder::new(BinaryWriter::after_header(expected_len.min(FORMAT.max_size))))
    }

    #[inline]
    pub fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        value.serialize(&mut self.0)
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        self.0.values.number(number);
    }

    pub fn count(&mut self, count: usize) {
        self.0.values.count(count);
    }

    pub fn string(&mut self, string: &str) {
        self.0.values.string(string);
    }

    /// A list: its length, and then whatever `each` writes of each item.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Result,
    ) -> Result {
        let items = Vec::from_iter(items);
        self.count(items.len());
        items.into_iter().try_for_each(|item| {
            each(self, item)?;
            Ok(FORMAT.check_size(self.0.values.written().len())?)
        })
    }

    /// The whole file, and whether it has a value of a kind that may not be read back.
    pub fn finish(self) -> Result<(Vec<u8>, bool)> {
        let (shapes, may_not_load) = (self.0.shapes()?, self.0.may_not_load);
        let mut file = self.0.values;
        file.bytes(shapes.written());
        file.bytes(&(shapes.written().len() as u32).to_le_bytes());
        Ok((file.seal(&FORMAT, SIGNATURE)?, may_not_load))
    }
}

pub struct Input<'a, 'de> {
    decoder: Decoder<'a, 'de>,
    /// The change tick of the world that wrote it, once the header has been read.
    pub now: Tick,
}

/// Checks the frame, and that `content` reads all that is in it.
pub fn read<T>(file: &[u8], content: impl FnOnce(&mut Input<'_, '_>) -> Result<T>) -> Result<T> {
    let mut body = BinaryReader::open(file, &FORMAT, SIGNATURE)?;
    let shapes_len = u32::from_le_bytes(body.split_off_last(4)?.array()?);
    let shapes = Shapes::read(&mut body.split_off_last(shapes_len as usize)?)?;
    let mut input = Input { decoder: Decoder::new(&shapes, body), now: Tick::NEVER };
    let content = content(&mut input)?;
    Ok(input.decoder.rest.finish().map(|()| content)?)
}

impl<'de> Input<'_, 'de> {
    #[inline]
    pub fn value<T: Deserialize<'de>>(&mut self) -> Result<T> {
        T::deserialize(&mut self.decoder)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        Ok(self.decoder.rest.number()?)
    }

    /// The number of the things that follow, each of which takes a byte or more.
    pub fn count(&mut self, things: &str) -> Result<usize> {
        Ok(self.decoder.rest.count(things)?)
    }

    pub fn string(&mut self) -> Result<&'de str> {
        Ok(self.decoder.rest.string()?)
    }

    /// Whether another part follows. The last parts are optional.
    pub fn has_more(&self) -> bool {
        self.decoder.rest.check_length(1, "parts").is_ok()
    }

    pub fn tick(&mut self) -> Result<Tick> {
        self.number().and_then(|tick| self.check_tick(tick))
    }

    pub fn check_tick(&self, tick: u64) -> Result<Tick> {
        if Tick(tick) <= self.now { Ok(Tick(tick)) } else { Err(format!("change tick {tick} is in the future").into()) }
    }

    pub fn list<T>(&mut self, things: &str, mut each: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count(things)?).map(|_| each(self)).collect()
    }
}
