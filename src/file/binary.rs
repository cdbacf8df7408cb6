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
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Seven bits to a byte, the lowest first. The top bit says that more follow.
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
    pub fn written(&self) -> &[u8] {
        &self.0
    }

    #[cfg(feature = "serde")]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Puts a number in front of all that was written from `position` on.
    #[cfg(feature = "serde")]
    pub fn insert_number(&mut self, position: usize, number: u128) {
        let end = self.0.len();
        self.number(number);
        let length = self.0.len() - end;
        self.0[position..].rotate_right(length);
    }

    /// The whole file: the header, this body and the checksum.
    pub fn into_file(self, format: &FileFormat, signature: Signature) -> Result<Vec<u8>, FileError> {
        let (size, body) = (HEADER + self.0.len() + CHECKSUM, self.0);
        format.check_size(size)?;
        let mut file = Vec::with_capacity(size);
        file.extend(
            signature.into_iter().chain([format.version, body.len() as u32].into_iter().flat_map(u32::to_le_bytes)),
        );
        file.extend(body);
        file.extend(crc32fast::hash(&file).to_le_bytes());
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

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], FileError> {
        self.0.split_off(..length).ok_or_else(|| FileError::invalid("the data ends in the middle of a value"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], FileError> {
        Ok(self.bytes(N)?.as_chunks().0[0])
    }

    pub fn number<N: TryFrom<u128>>(&mut self) -> Result<N, FileError> {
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
