//! `gelt fmt`: puts scripts in the standard style.

use std::io::{self, Write};
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::inputs::Input;
use super::status::Status;
use crate::diagnostic::{Cause, Diagnostic, Result, Source, Sources, line_number};
use crate::host::{Files, output_error};
use crate::ide;
use crate::interpreter::Disk;

/// Formats each file, or if it `only_checks`, names those that would change.
pub fn run(files: Vec<PathBuf>, only_checks: bool) -> Status {
    let format = |file| {
        let mut sources = Sources::default();
        let status = format(&Input::from_path(file), only_checks, &mut sources);
        status.unwrap_or_else(|errors| Status::after_reporting(&errors, &sources))
    };
    files.into_iter().map(format).max().unwrap_or(Status::Success)
}

fn format(
    input: &Input,
    only_checks: bool,
    sources: &mut Sources,
) -> Result<Status, Vec<Diagnostic>> {
    let (source, bytes) = input.read_with_bytes().map_err(|error| vec![error])?;
    let id = sources.add(source);
    let Source { name, path, text } = &**sources.get(id);
    let formatted = ide::format(text, id)?;
    let written = match (first_difference(text, &formatted), path) {
        (Some(first), _) if only_checks => {
            // The status gives the verdict, even if nobody reads this.
            let _ = writeln!(io::stdout(), "{name}:{}: not formatted", line_number(text, first));
            return Ok(Status::Failure);
        }
        (_, None) if !only_checks => {
            let mut output = io::stdout().lock();
            let written = output.write_all(&encoded_like(&bytes, &formatted));
            written.and_then(|()| output.flush()).map_err(output_error)
        }
        (Some(_), Some(path)) => {
            Disk.write(path, &encoded_like(&bytes, &formatted)).map_err(|error| {
                Diagnostic::new(Cause::Unreadable, format!("cannot write {name}: {error}"))
            })
        }
        _ => Ok(()),
    };
    written.map(|()| Status::Success).map_err(|error| vec![error])
}

fn first_difference(old: &str, new: &str) -> Option<usize> {
    let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    (old != new).then(|| old.floor_char_boundary(same))
}

/// `text` with the encoding and the byte order mark of `original`.
fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unzip();
    let mut bytes = original[..mark.unwrap_or(0)].to_vec();
    match encoding {
        Some(it) if it == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        Some(it) if it == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.bytes()),
    }
    bytes
}
