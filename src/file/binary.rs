//! The frame of a binary file, and the numbers and strings inside it. `docs/saves.md` specifies them.

use super::{FileError, FileFormat};

/// The first bytes of a file, which tell its format.
pub type Signature = [u8; 8];

/// The signature, the version and the length of the body.
const HEADER: usize = 16;

const CHECKSUM: usize = 4;

/// Builds the body of a file.
#[derive(Default)]
pub struct BinaryWriter(Vec<u8>);

impl BinaryWriter {
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Seven bits to a byte, the lowest first. The top bit says that more follow.
    #[inline]
    pub fn number(&mut self, number: impl Into<u128>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn string(&mut self, string: &str) {
        self.count(string.len());
        self.bytes(string.as_bytes());
    }

    #[cfg(feature = "serde")]
    #[inline]
    pub fn written(&self) -> &[u8] {
        &self.0
    }

    #[cfg(feature = "serde")]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Puts a number in place of the one byte at `position`.
    #[cfg(feature = "serde")]
    #[inline]
    pub fn replace_byte(&mut self, position: usize, number: u128) {
        if number < 0x80 {
            self.0[position] = number as u8;
        } else {
            let mut bytes = Self::default();
            bytes.number(number);
            self.0.splice(position..=position, bytes.0);
        }
    }

    /// The whole file: the header, this body and the checksum.
    pub fn into_file(self, format: &FileFormat, signature: Signature) -> Result<Vec<u8>, FileError> {
        let mut file = Self::after_header(self.0.len());
        file.bytes(&self.0);
        file.seal(format, signature)
    }

    /// A writer with room for the frame round its body, so that [`seal`](Self::seal) need not copy that.
    pub fn after_header(expected_len: usize) -> Self {
        let mut file = Vec::with_capacity(HEADER + expected_len + CHECKSUM);
        file.resize(HEADER, 0);
        Self(file)
    }

    /// The whole file. The writer must come from [`after_header`](Self::after_header).
    pub fn seal(self, format: &FileFormat, signature: Signature) -> Result<Vec<u8>, FileError> {
        let mut file = self.0;
        format.check_size(file.len() + CHECKSUM)?;
        let words = [format.version, (file.len() - HEADER) as u32].map(u32::to_le_bytes);
        file[..HEADER].copy_from_slice(&[&signature, words.as_flattened()].concat());
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file.shrink_to_fit();
        Ok(file)
    }
}

/// The part of a body that is still to be read.
#[derive(Clone)]
pub struct BinaryReader<'a>(&'a [u8]);

impl<'a> BinaryReader<'a> {
    /// Checks the frame, and starts on the body.
    pub fn open(file: &'a [u8], format: &FileFormat, signature: Signature) -> Result<Self, FileError> {
        let noun = format.noun;
        format.check_size(file.len())?;
        if file.iter().zip(signature).any(|(&found, expected)| found != expected) {
            return Err(FileError::invalid(format!("this is not a {noun}")));
        }
        let cut_short = || FileError::invalid(format!("the {noun} is cut short, after {} bytes", file.len()));
        let (covered, checksum) = file.split_last_chunk::<CHECKSUM>().ok_or_else(cut_short)?;
        let (header, body) = covered.split_at_checked(HEADER).ok_or_else(cut_short)?;
        let [version, length] = [2, 3].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        // First, since a later version may be framed differently from here on.
        format.check_version(version.into())?;
        if body.len() < length as usize {
            return Err(cut_short());
        }
        if body.len() > length as usize || crc32fast::hash(covered) != u32::from_le_bytes(*checksum) {
            return Err(FileError::invalid(format!("the {noun} is damaged: its checksum does not match")));
        }
        Ok(Self(body))
    }

    #[inline]
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], FileError> {
        self.0.split_off(..length).ok_or_else(|| FileError::invalid("the data ends in the middle of a value"))
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], FileError> {
        Ok(self.bytes(N)?.as_chunks().0[0])
    }

    /// Takes the last bytes, and leaves those before them.
    #[cfg(feature = "serde")]
    pub fn split_off_last(&mut self, length: usize) -> Result<Self, FileError> {
        let first = self.0.len().checked_sub(length).ok_or_else(|| FileError::invalid("a length is out of range"))?;
        Ok(Self(self.0.split_off(first..).expect("it is within the bytes")))
    }

    /// Reads on only if the next byte is one that `wanted` picks.
    #[inline]
    pub fn next_if(&mut self, wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.0.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.0 = rest;
        Some(byte)
    }

    #[inline]
    pub fn number<N: TryFrom<u128> + From<u8>>(&mut self) -> Result<N, FileError> {
        self.next_if(|byte| byte < 0x80).map_or_else(|| self.long_number(), |byte| Ok(byte.into()))
    }

    fn long_number<N: TryFrom<u128>>(&mut self) -> Result<N, FileError> {
        let out_of_range = || FileError::invalid("a number is out of range");
        let mut number = 0;
        for shift in (0..u128::BITS).step_by(7) {
            let [byte] = self.array()?;
            let bits = u128::from(byte & 0x7F);
            if bits.leading_zeros() < shift {
                break;
            }
            number |= bits << shift;
            if byte < 0x80 {
                return N::try_from(number).map_err(|_| out_of_range());
            }
        }
        Err(out_of_range())
    }

    /// The number of the things that follow, each of which takes a byte or more.
    pub fn count(&mut self, things: &str) -> Result<usize, FileError> {
        self.number().and_then(|count| self.check_length(count, things))
    }

    /// Refuses a count of things, each of a byte or more, that the rest of the file cannot hold.
    pub fn check_length(&self, count: u128, things: &str) -> Result<usize, FileError> {
        let left = self.0.len();
        if count > left as u128 {
            return Err(FileError::invalid(format!(
                "the file claims {count} {things}, with {left} bytes left for them"
            )));
        }
        Ok(count as usize)
    }

    pub fn string(&mut self) -> Result<&'a str, FileError> {
        self.number().and_then(|length| self.text(length))
    }

    pub fn text(&mut self, length: u128) -> Result<&'a str, FileError> {
        let length = self.check_length(length, "bytes of text")?;
        str::from_utf8(self.bytes(length)?).map_err(|_| FileError::invalid("a string is not UTF-8"))
    }

    pub fn finish(self) -> Result<(), FileError> {
        match self.0.len() {
            0 => Ok(()),
            left => Err(FileError::invalid(format!("{left} bytes are left over at the end"))),
        }
    }
}
