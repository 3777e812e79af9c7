//! Between the protocol's places and ours: positions and byte offsets, URIs and paths.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Uri};

/// A text as the protocol sees it: only LF, CRLF and CR end a line, and a column is a UTF-16 unit.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The start of the text and the end of each character that is not ASCII, in bytes and in units.
    marks: Vec<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let endings =
            text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(endings.map(|(at, _)| at + 1)).collect();
        let (mut marks, mut units) = (vec![(0, 0)], 0);
        for (at, c) in text.char_indices() {
            units += c.len_utf16();
            marks.extend((!c.is_ascii()).then_some((at + c.len_utf8(), units)));
        }
        Self { text, starts, marks }
    }

    fn units_before(&self, offset: usize) -> usize {
        let (at, units) = self.marks[self.marks.partition_point(|(at, _)| *at <= offset) - 1];
        units + (offset - at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let column = self.units_before(offset) - self.units_before(self.starts[line]);
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, range: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    /// A position past the end of its line, or of the text, is taken to be at that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut columns = 0;
        let stop = self.text[start..].find(|c: char| {
            columns += c.len_utf16();
            columns > position.character as usize || matches!(c, '\n' | '\r')
        });
        stop.map_or(self.text.len(), |stop| start + stop)
    }

    pub fn offsets(&self, range: lsp_types::Range) -> Range<usize> {
        let (a, b) = (self.offset(range.start), self.offset(range.end));
        a.min(b)..a.max(b)
    }
}

/// `None` unless it names a file.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = uri.path().as_estr().decode().into_string().ok()?;
    Some(match uri.authority().map(|host| host.as_str()) {
        None | Some("" | "localhost") if cfg!(windows) => path.trim_start_matches('/').into(),
        None | Some("" | "localhost") => path.as_ref().into(),
        Some(host) => format!("//{host}{path}").into(),
    })
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let mut path = path.to_str()?.to_owned();
    if cfg!(windows) {
        path = path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
    }
    let mut uri = String::from(match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_utf16_units_and_lines_end_as_the_protocol_says() {
        let text = "🎲ש\u{2028}a\r\nb\rc\n";
        let lines = Lines::of(text);
        for (letter, line, column) in [('ש', 0, 2), ('a', 0, 4), ('b', 1, 0), ('c', 2, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position::new(line, column));
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset));
        }
        assert_eq!(lines.offset(Position::new(0, 1)), 0);
        assert_eq!(lines.offset(Position::new(0, 99)), text.find('\r').unwrap());
        assert_eq!(lines.offset(Position::new(99, 0)), text.len());
    }

    #[test]
    #[cfg(unix)]
    fn a_path_survives_being_a_uri() {
        let path = Path::new("/my games/סביבון #1 100%.dsl");
        assert_eq!(path_of(&uri_of(path).unwrap()).unwrap(), path);
        assert_eq!(path_of(&"untitled:Untitled-1".parse().unwrap()), None);
    }
}
