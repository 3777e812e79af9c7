//! The options of `table`, `plot`, `save` and `load`.

use encoding_rs::Encoding;

use super::csv::Separator;
use super::format::Formats;
use super::label;
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Dict, Value};

const MOST_BINS: i64 = 1_000;

/// How a value is shown.
#[derive(Default)]
pub struct Options {
    /// Fit to show.
    pub title: Option<String>,
    /// The column to run along each axis or, if none has that name, the name of the axis.
    pub x: Option<String>,
    pub y: Vec<String>,
    pub formats: Formats,
    pub bins: Option<usize>,
    pub kind: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bars,
    Lines,
    Points,
    Heat,
    /// A grid of choices.
    Grid,
}

impl Options {
    /// From a dictionary, or from a title alone.
    pub fn read(given: Option<&Value>) -> Result<Self> {
        const KEYS: [&str; 6] = ["title", "x", "y", "format", "bins", "kind"];
        let dict = match given {
            None => return Ok(Self::default()),
            Some(Value::Text(title)) => {
                return Ok(Self { title: Some(label::visible(title)), ..Self::default() });
            }
            Some(Value::Dict(dict)) => with_keys(dict, &KEYS)?,
            Some(other) => {
                return Err(other
                    .mismatch("the options must be a title or a dictionary")
                    .hint("to compare two things, put them in one dictionary: `{a: a, b: b}`"));
            }
        };
        let field = |key| dict.field(key).filter(|value| !value.is_null());
        let y = match field("y") {
            Some(Value::Array(names)) => names.iter().map(|it| words("y", it)).collect(),
            name => name.iter().map(|it| words("y", it)).collect::<Result<_>>(),
        };
        Ok(Self {
            title: field("title").map(|it| words("title", it)).transpose()?,
            x: field("x").map(|it| words("x", it)).transpose()?,
            y: y?,
            formats: field("format").map(Formats::read).transpose()?.unwrap_or_default(),
            bins: field("bins").map(bins).transpose()?,
            kind: field("kind").map(kind).transpose()?,
        })
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self { title: None, x: None, bins: None, kind: None, y, formats } if y.is_empty() && formats.any().is_none())
    }

    pub fn wants_matrix(&self) -> bool {
        matches!(self.kind, Some(Kind::Heat | Kind::Grid))
    }
}

fn words(key: &str, value: &Value) -> Result<String> {
    let text = value.as_str().map(label::visible);
    text.ok_or_else(|| value.mismatch(format_args!("the option `{key}` must be text")))
}

fn bins(value: &Value) -> Result<usize> {
    let count =
        value.to_i64().filter(|it| value.as_bool().is_none() && (1..=MOST_BINS).contains(it));
    count.map(|it| it as usize).ok_or_else(|| {
        value
            .mismatch(format_args!(
                "the option `bins` must be a whole number from 1 to {MOST_BINS}"
            ))
            .hint("it is the most bars to draw, not their width")
    })
}

fn kind(value: &Value) -> Result<Kind> {
    let name = value.as_str().unwrap_or_default().to_lowercase().replace([' ', '_', '-'], "");
    Ok(match name.as_str() {
        "bars" | "bar" | "histogram" => Kind::Bars,
        "lines" | "line" => Kind::Lines,
        "points" | "scatter" => Kind::Points,
        "heat" | "heatmap" => Kind::Heat,
        "grid" => Kind::Grid,
        _ => {
            return Err(value.mismatch(
                r#"the option `kind` must be "bars", "lines", "points", "heat" or "grid""#,
            ));
        }
    })
}

/// How a file is read.
#[derive(Clone, Default)]
pub struct Reading {
    pub encoding: Option<&'static Encoding>,
    pub separator: Option<char>,
    /// Lines from 1, and rows from the end as -1, -2…
    pub skip: Vec<i64>,
}

impl Reading {
    pub fn read(given: Option<&Value>) -> Result<Self> {
        let dict = match given {
            None => return Ok(Self::default()),
            Some(Value::Dict(dict)) => with_keys(dict, &["encoding", "separator", "skip"])?,
            Some(other) => return Err(other.mismatch("the options must be a dictionary")),
        };
        let skip = match dict.field("skip") {
            Some(Value::Array(places)) => places.iter().map(place).collect(),
            one => one.into_iter().map(place).collect::<Result<_>>(),
        };
        Ok(Self {
            encoding: dict.field("encoding").map(encoding).transpose()?,
            separator: dict.field("separator").map(separator).transpose()?,
            skip: skip?,
        })
    }

    /// The call of `load` that reads the file this way.
    pub fn call(&self, path: &str) -> String {
        let spelt =
            |text: &str| Value::text(text).and_then(|it| it.stringify()).unwrap_or_default();
        let mut options = Vec::new();
        options.extend(self.encoding.map(|it| format!("encoding: {}", spelt(it.name()))));
        options.extend(self.separator.map(|it| format!("separator: {}", spelt(&it.to_string()))));
        match &self.skip[..] {
            [] => {}
            [place] => options.push(format!("skip: {place}")),
            places => options.push(format!("skip: {places:?}")),
        }
        format!("load({}, {{{}}})", spelt(path), options.join(", "))
    }
}

fn place(value: &Value) -> Result<i64> {
    value.to_i64().filter(|place| *place != 0 && value.as_bool().is_none()).ok_or_else(|| {
        value
            .mismatch("the option `skip` must be a line's number, or an array of them")
            .hint("lines count from 1, and -1 is the last row")
    })
}

fn encoding(value: &Value) -> Result<&'static Encoding> {
    let name = value.as_str().unwrap_or_default().to_lowercase();
    let name = if name.replace([' ', '_', '-'], "") == "macroman" { "macintosh" } else { &name };
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        value
            .mismatch("the option `encoding` must name an encoding")
            .hint(r#"for example "utf-8", "windows-1252", "macintosh" or "shift_jis""#)
    })
}

fn separator(value: &Value) -> Result<char> {
    let character = value.as_str().and_then(|text| text.parse().ok());
    character.filter(|it| Separator::is_allowed(*it)).ok_or_else(|| {
        value.mismatch(
            "the option `separator` must be one character, and not a quote or a line's end",
        )
    })
}

fn with_keys<'a>(dict: &'a Dict, keys: &[&str]) -> Result<&'a Dict> {
    let is_known = |key: &&Value| key.as_str().is_some_and(|key| keys.contains(&key));
    let Some(wrong) = dict.keys().find(|key| !is_known(key)) else { return Ok(dict) };
    let (others, last) = (&keys[..keys.len() - 1], keys[keys.len() - 1]);
    let listed = others.join("`, `");
    Err(Diagnostic::error(format!(
        "there is no option {}: the options are `{listed}` and `{last}`",
        wrong.brief()
    ))
    .suggest(wrong.as_str().unwrap_or_default(), keys.iter().copied()))
}
