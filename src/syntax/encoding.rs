//! From the bytes of a file to text.

use encoding_rs::{Encoding, UTF_8};

use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::limits::SOURCE_BYTES;

/// The text of a script file: UTF-8, with or without a BOM, or UTF-16 with one.
pub fn decode(bytes: &[u8]) -> Result<String> {
    check_size(bytes.len())?;
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, is_malformed) = encoding.decode_without_bom_handling(&bytes[bom..]);
    // UTF-16 without a BOM, and UTF-32, decode to text with a zero in every character.
    let problem = if text.chars().take(2).any(|c| c == '\0') {
        "the script is not UTF-8 text, nor UTF-16 with a byte order mark".to_owned()
    } else if is_malformed {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = crate::diagnostic::line_number(sound, sound.len());
        format!("line {line} of the script is not {} text", encoding.name())
    } else {
        return Ok(text.into_owned());
    };
    Err(Diagnostic::new(Cause::Unreadable, problem).hint("save it as plain text, in UTF-8"))
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes <= SOURCE_BYTES {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("a script can be at most {} MiB long", SOURCE_BYTES >> 20))
        .hint("keep large data in a .json or .csv file, and `load` it"))
}
