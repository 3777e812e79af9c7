//! `save` and `load`: choosing the format, and reaching the file.

use std::io;
use std::path::Path;

use super::errors::about_file;
use super::grid::Grid;
use super::{csv, encoding, json, svg};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::host::Files;
use crate::limits::LOADED_FILE_BYTES;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Json,
    Text,
    Svg,
}

impl Format {
    fn of(path: &str) -> Result<Self> {
        let (_, extension) = path.rsplit_once('.').unwrap_or_default();
        Ok(match extension.to_ascii_lowercase().as_str() {
            "csv" => Self::Csv,
            "json" => Self::Json,
            "txt" => Self::Text,
            "svg" => Self::Svg,
            "xlsx" | "xls" | "ods" | "numbers" => {
                bail!("its extension is that of a workbook";
                    "use a .csv file, which every spreadsheet opens and saves")
            }
            _ => bail!("its extension is not a known one";
                "end the name with .csv, .json or .txt, or with .svg to save a chart"),
        })
    }
}

/// The whole content is made before the file is touched, so an error leaves the old file as it was.
pub fn save(files: &dyn Files, value: &Value, path: &str, title: Option<&str>) -> Result<()> {
    let write = || {
        let content = content(value, Format::of(path)?, title)?;
        files.write(Path::new(path), content.as_bytes()).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Diagnostic::error("its folder does not exist").hint(RELATIVE)
            }
            _ => Diagnostic::error(error.to_string()),
        })
    };
    write().map_err(|error| about_file("save", path, error))
}

pub fn load(files: &dyn Files, path: &str) -> Result<Value> {
    let read = || {
        let parse = match Format::of(path)? {
            Format::Csv => csv::read,
            Format::Json => json::read,
            Format::Text => |text: &str| Value::text(text.replace("\r\n", "\n")),
            Format::Svg => bail!("a chart cannot be read back"; "save its data as .csv or .json"),
        };
        let bytes = files.read(Path::new(path), LOADED_FILE_BYTES).map_err(unreadable)?;
        parse(&encoding::decode(&bytes)?)
    };
    read().map_err(|error| about_file("load", path, error))
}

const RELATIVE: &str = "a path starts from the working directory, not from the script";

fn content(value: &Value, format: Format, title: Option<&str>) -> Result<String> {
    if title.is_some() && format != Format::Svg {
        bail!("only a chart has a title"; "leave the title out, or save to an .svg file");
    }
    if let Some(code) = code_in(value) {
        return Err(code.mismatch("a file holds data"));
    }
    match format {
        Format::Csv => csv::write(&Grid::of(value)?),
        Format::Json => Ok(json::to_line(value)? + "\n"),
        Format::Svg => svg::draw(value, title),
        // Loading takes one carriage return from each line's end, so the text's own is doubled.
        Format::Text => Ok(encoding::unmistakable(value.to_plain()?.replace("\r\n", "\r\r\n"))),
    }
}

/// A function in the value, or the value itself if it is a quote. A quote inside it may be a
/// sweep's setting, and is saved as its text.
fn code_in(value: &Value) -> Option<&Value> {
    fn function_in(value: &Value) -> Option<&Value> {
        match value {
            Value::Function(_) => Some(value),
            Value::Array(items) => items.iter().find_map(function_in),
            Value::Dict(dict) => dict.values().find_map(function_in),
            _ => None,
        }
    }
    match value {
        Value::Quote(_) => Some(value),
        _ if value.is_data() => None,
        _ => function_in(value),
    }
}

fn unreadable(error: io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::error("there is no such file").hint(RELATIVE),
        io::ErrorKind::FileTooLarge => {
            Diagnostic::limit(format!("it is larger than {} MB", LOADED_FILE_BYTES >> 20))
        }
        _ => Diagnostic::error(error.to_string()),
    }
}
