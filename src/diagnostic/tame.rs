//! Makes a script's text safe to show on a terminal.

/// `text` on one line, with its middle left out if it has more than `most` characters.
pub fn tame(text: &str, most: usize) -> String {
    let count = text.chars().count();
    if count <= most {
        return visible(text);
    }
    let offset = |n| text.char_indices().nth(n).map_or(text.len(), |(at, _)| at);
    let (head, tail) = (offset(most / 2), offset(count - most / 2));
    format!("{}…{}", visible(&text[..head]), visible(&text[tail..]))
}

/// `text` with a picture for each control character, and without the marks that reorder a line.
pub fn visible(text: &str) -> String {
    const PICTURES: u32 = 0x2400;
    let shown = text.chars().filter(|c| !is_invisible(*c)).map(|c| match c {
        '\t' => ' ',
        '\0'..' ' => char::from_u32(PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if c.is_control() || super::is_line_ending(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    shown.collect()
}

/// The marks that web pages and word processors leave: of direction, of byte order, of breaks.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}')
        || matches!(c, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}
