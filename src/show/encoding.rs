//! From the bytes of a data file to its text.
//!
//! A byte-order mark decides. Without one, the file is UTF-16 if half its bytes are zero, UTF-8 if
//! it can be, and otherwise Windows-1252, unless that would plainly be nonsense.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// Bytes that are looked at for the zeros of UTF-16.
const SAMPLE_BYTES: usize = 1024;

/// Western words do not have this many accented letters in a row. Hebrew, Cyrillic and CJK do.
const FOREIGN_RUN: usize = 4;

const SAVE_AS_UTF8: &str = "save it again as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")";

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    guard::reserve(bytes.len())?;
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            bail!("it is a workbook or an archive, not text"; "{SAVE_AS_UTF8}")
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => bail!("it is UTF-32"; "{SAVE_AS_UTF8}"),
        _ => {}
    }
    let marked = Encoding::for_bom(bytes).or_else(|| Some((unmarked_utf16(bytes)?, 0)));
    if let Some((encoding, mark_length)) = marked {
        let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
        if is_damaged {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(not_in(encoding, text.as_bytes(), at));
        }
        return Ok(text);
    }
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.into()),
        Err(error) if is_western(bytes) => {
            // Accented letters in UTF-8 beside others that are not: two files were joined.
            if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
                return Err(not_in(UTF_8, bytes, error.valid_up_to()));
            }
            Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
        }
        Err(error) => Err(not_in(UTF_8, bytes, error.valid_up_to())),
    }
}

/// Starts the text with a byte-order mark if [`decode`] could take it for something else.
pub fn unmistakable(mut text: String) -> String {
    if !decode(text.as_bytes()).is_ok_and(|decoded| decoded == text) {
        text.insert(0, BYTE_ORDER_MARK);
    }
    text
}

/// The line, from 1, that holds the byte at `offset`, under any line ending.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line = |&at: &usize| match bytes[at] {
        b'\r' => bytes.get(at + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    1 + (0..offset.min(bytes.len())).filter(ends_line).count()
}

fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let is_high_byte = |side| zeros(side) * 4 > pairs.len() && zeros(side) > 4 * zeros(1 - side);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(side, _)| is_high_byte(*side)).map(|it| it.1)
}

fn is_western(bytes: &[u8]) -> bool {
    let is_unassigned = |byte: &u8| matches!(byte, 0 | 0x81 | 0x8d | 0x8f | 0x90 | 0x9d);
    let is_foreign_word = |run: &[u8]| {
        run.len() >= FOREIGN_RUN
            && run.iter().filter(|byte| **byte >= 0xc0).count() * 2 >= run.len()
    };
    !bytes.iter().any(is_unassigned) && !bytes.split(u8::is_ascii).any(is_foreign_word)
}

fn not_in(encoding: &'static Encoding, bytes: &[u8], offset: usize) -> Diagnostic {
    let (line, name) = (line_at(bytes, offset), encoding.name());
    Diagnostic::error(format!("line {line} is not {name}, and its encoding cannot be told"))
        .hint(SAVE_AS_UTF8)
}
