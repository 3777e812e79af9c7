//! `save` and `load`: choosing the format, and reaching the file.

use std::io;
use std::path::Path;

use super::csv::{Separator, Stray};
use super::errors::about_file;
use super::label::quoted;
use super::options::{Options, Reading};
use super::{csv, encoding, json, markdown, svg};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::host::{Files, Host};
use crate::limits::LOADED_FILE_BYTES;
use crate::value::Value;

/// Rows that one warning names.
const MOST_STRAYS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum FileType {
    Csv,
    Tsv,
    Json,
    Text,
    Markdown,
    Svg,
}

impl FileType {
    fn of(path: &str) -> Result<Self> {
        let (_, extension) = path.rsplit_once('.').unwrap_or_default();
        Ok(match extension.to_ascii_lowercase().as_str() {
            "csv" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "json" => Self::Json,
            "txt" => Self::Text,
            "md" => Self::Markdown,
            "svg" => Self::Svg,
            "xlsx" | "xls" | "ods" | "numbers" => {
                bail!("its extension is that of a workbook";
                    "use a .csv file, which every spreadsheet opens and saves")
            }
            _ => bail!("its extension is not a known one";
                "end the name with .csv, .tsv, .json or .txt; `save` also writes .md tables and .svg charts"),
        })
    }
}

/// The whole content is made before the file is touched, so an error leaves the old file as it was.
pub fn save(files: &dyn Files, value: &Value, path: &str, options: &Options) -> Result<()> {
    let write = || {
        let content = content(value, FileType::of(path)?, options)?;
        files.write(Path::new(path), content.as_bytes()).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Diagnostic::error("its folder does not exist").hint(RELATIVE)
            }
            io::ErrorKind::PermissionDenied => {
                Diagnostic::error("you do not have permission to write it")
            }
            _ => Diagnostic::error(error.to_string()),
        })
    };
    write().map_err(|error| about_file("save", path, error))
}

pub fn load(host: &mut dyn Host, path: &str, reading: &Reading) -> Result<Value> {
    read(host, path, reading).map_err(|error| about_file("load", path, error))
}

fn read(host: &mut dyn Host, path: &str, reading: &Reading) -> Result<Value> {
    let file_type = FileType::of(path)?;
    let usual_separator = match file_type {
        FileType::Csv => Separator::Unknown,
        FileType::Tsv => Separator::Tab,
        FileType::Svg => bail!("a chart cannot be read back"; "save its data as .csv or .json"),
        FileType::Markdown => bail!("a Markdown table cannot be read back"; "save it as .csv too"),
        _ if reading.separator.is_some() || !reading.skip.is_empty() => {
            bail!("only a .csv or .tsv file has a `separator` and rows to `skip`")
        }
        FileType::Json | FileType::Text => Separator::Unknown,
    };
    let bytes = host.files().read(Path::new(path), LOADED_FILE_BYTES).map_err(unreadable)?;
    let encoding::Decoded { text, doubt } = encoding::decode(&bytes, reading.encoding)?;
    let separator = reading.separator.map_or(usual_separator, Separator::Given);
    let (value, strays) = match file_type {
        FileType::Json => (json::read(&text)?, Vec::new()),
        FileType::Text => (Value::text(text.replace("\r\n", "\n"))?, Vec::new()),
        _ => csv::read(&text, separator, &reading.skip)?,
    };
    if let Some(doubt) = doubt {
        let named = Reading { encoding: Some(doubt.encoding), ..reading.clone() };
        host.warn(
            doubt.warning(path).hint(format!("or name its encoding: `{}`", named.call(path))),
        );
    }
    if !strays.is_empty() {
        host.warn(about_strays(&strays[..strays.len().min(MOST_STRAYS)], path, reading));
    }
    Ok(value)
}

fn about_strays(strays: &[Stray], path: &str, reading: &Reading) -> Diagnostic {
    let what =
        strays.iter().map(|stray| format!("line {} seems to hold {}", stray.line, stray.holds));
    let mut without = reading.clone();
    without.skip.extend(strays.iter().map(|stray| stray.place));
    let (are, them) = if strays.len() == 1 { ("it is", "it") } else { ("they are", "them") };
    let what = Vec::from_iter(what).join(", and ");
    Diagnostic::warning(format!("in {}, {what}, but {are} loaded as data", quoted(path)))
        .hint(format!("to drop {them}, write `{}`", without.call(path)))
}

const RELATIVE: &str = "a path starts from the working directory, not from the script";

fn content(value: &Value, file_type: FileType, options: &Options) -> Result<String> {
    let title = options.title.as_deref();
    if title.is_some() && !matches!(file_type, FileType::Svg | FileType::Markdown) {
        bail!("only a chart has a title, or a Markdown table"; "leave the title out, or save to an .svg or .md file");
    }
    if matches!(file_type, FileType::Json | FileType::Text) && !options.is_empty() {
        bail!("only a table or a chart has options"; "leave them out; `round` and `percent` change the numbers");
    }
    if let Some(code) = code_in(value) {
        return Err(code.mismatch("a file holds data"));
    }
    match file_type {
        FileType::Csv => csv::write(&super::grid_of(value, options)?, b','),
        FileType::Tsv => csv::write(&super::grid_of(value, options)?, b'\t'),
        FileType::Markdown => markdown::write(&super::grid_of(value, options)?, title),
        FileType::Json => Ok(json::to_line(value)? + "\n"),
        FileType::Svg => svg::draw(value, options),
        // Loading takes one carriage return from each line's end, so the text's own is doubled.
        FileType::Text => Ok(encoding::unmistakable(value.to_plain()?.replace("\r\n", "\r\r\n"))),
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
