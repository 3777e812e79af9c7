//! From the bytes of a data file to its text.
//!
//! A byte-order mark decides. Without one, the file is UTF-16 if half its bytes are zero, UTF-8 if
//! it can be, and otherwise in some [`code_page`], which can only be guessed.

mod code_page;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;

pub use code_page::Doubt;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// Bytes that are looked at for the zeros of UTF-16.
const SAMPLE_BYTES: usize = 1024;

const SAVE_AS_UTF8: &str = "save it again as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")";

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Present if the encoding is a guess that could well be wrong.
    pub doubt: Option<Doubt>,
}

/// The text in `bytes`, in the encoding that they mark, else the one `named`, else the likeliest.
pub fn decode<'a>(bytes: &'a [u8], named: Option<&'static Encoding>) -> Result<Decoded<'a>> {
    guard::reserve(bytes.len())?;
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            bail!("it is a workbook or an archive, not text"; "{SAVE_AS_UTF8}")
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => bail!("it is UTF-32"; "{SAVE_AS_UTF8}"),
        _ => {}
    }
    let unmarked = || Some((named.or_else(|| unmarked_utf16(bytes))?, 0));
    if let Some((encoding, mark_length)) = Encoding::for_bom(bytes).or_else(unmarked) {
        return Ok(Decoded { text: strictly(encoding, &bytes[mark_length..])?, doubt: None });
    }
    match str::from_utf8(bytes) {
        Ok(text) => Ok(Decoded { text: text.into(), doubt: None }),
        Err(error) if bytes.contains(&0) || is_partly_utf8(bytes) => {
            Err(not_in(UTF_8, bytes, error.valid_up_to()))
        }
        Err(_) => {
            let (encoding, doubt) = code_page::guess(bytes);
            Ok(Decoded { text: strictly(encoding, bytes)?, doubt })
        }
    }
}

/// Starts the text with a byte-order mark if [`decode`] could take it for something else.
pub fn unmistakable(mut text: String) -> String {
    if !decode(text.as_bytes(), None).is_ok_and(|decoded| decoded.text == text) {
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

fn strictly<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    if is_damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(not_in(encoding, text.as_bytes(), at));
    }
    Ok(text)
}

fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let is_high_byte = |side| zeros(side) * 4 > pairs.len() && zeros(side) > 4 * zeros(1 - side);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(side, _)| is_high_byte(*side)).map(|it| it.1)
}

/// Whether a file in UTF-8 was damaged, or joined to another. A code page makes a valid sequence
/// now and then by chance, as `ß“` does, but seldom most of them, or a whole accented word.
fn is_partly_utf8(bytes: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|it| !it.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    let is_accented_word = |word: &[u8]| {
        str::from_utf8(word).is_ok_and(|word| word.contains(|it| ('À'..='ÿ').contains(&it)))
    };
    valid > 2 * invalid || words(bytes).any(is_accented_word)
}

/// The runs of letters and other bytes that hold something beyond ASCII.
fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()).filter(|it| !it.is_ascii())
}

fn not_in(encoding: &'static Encoding, bytes: &[u8], offset: usize) -> Diagnostic {
    let (line, name) = (line_at(bytes, offset), encoding.name());
    Diagnostic::error(format!("line {line} is not {name}, and its encoding cannot be told"))
        .hint(SAVE_AS_UTF8)
}
