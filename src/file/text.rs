//! The encodings of text files.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Converts text that begins with a UTF-16 byte order mark, as Windows tools write it, and leaves other text alone.
pub fn as_utf8(text: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(text) {
        Some((utf16, _)) if utf16 != UTF_8 => {
            // An odd byte at the end is ignored: tools that know only bytes append a newline there.
            let units = &text[..text.len() / 2 * 2];
            utf16.decode_without_bom_handling(units).0.into_owned().into_bytes().into()
        }
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_three_units_are_decoded_as_std_does_it() {
        let samples = [0, 0x41, 0xE9, 0xFEFF, 0xFFFE, 0xD83D, 0xDE00];
        for index in 0..samples.len().pow(3) {
            let unit = |place| samples[index / samples.len().pow(place) % samples.len()];
            let units = [0xFEFF, unit(0), unit(1), unit(2)];
            let expected = String::from_utf16_lossy(&units);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes = units.map(order).concat();
                assert_eq!(as_utf8(&bytes), expected.as_bytes(), "{units:X?}");
                assert_eq!(as_utf8(&[&bytes[..], b"\n"].concat()), expected.as_bytes(), "{units:X?}");
            }
        }
    }

    #[test]
    fn other_text_is_left_alone() {
        for text in [&b""[..], b"\xFF", b"\xEF\xBB\xBFodd!", b"Andr\xE9"] {
            assert!(matches!(as_utf8(text), Cow::Borrowed(same) if same == text));
        }
    }
}
