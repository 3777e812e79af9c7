//! The option `format`: how many places numbers have, and whether they are percentages.

use super::grid::Column;
use super::label;
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Kind, Value};

const MOST_PLACES: usize = 15;

/// Makes a half round away from zero, as `round` does, whatever the last bits of a sum.
const NUDGE: f64 = 1.0 + 4.0 * f64::EPSILON;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Places(usize),
    /// With that many places, or as `percent` writes it.
    Percent(Option<usize>),
}

#[derive(Default)]
pub struct Formats {
    all: Option<Format>,
    by_column: Vec<(String, Format)>,
}

impl Format {
    fn read(value: &Value) -> Result<Self> {
        let name =
            if let Value::Function(code) = value { Some(&*code.text) } else { value.as_str() };
        let format = match (value, name) {
            (Value::Int(places), _) => usize::try_from(*places).ok().map(Self::Places),
            (_, Some("percent" | "%")) => Some(Self::Percent(None)),
            (_, Some(pattern)) => match pattern.strip_suffix('%') {
                Some(digits) => places_in(digits).map(|places| Self::Percent(Some(places))),
                None => places_in(pattern).map(Self::Places),
            },
            _ => None,
        };
        let is_too_long =
            |it: &Self| matches!(it, Self::Places(n) | Self::Percent(Some(n)) if *n > MOST_PLACES);
        format.filter(|it| !is_too_long(it)).ok_or_else(|| {
            value
                .mismatch(format_args!(
                    "a `format` must be a number of places up to {MOST_PLACES}, \"percent\", or a pattern such as \"0.0%\""
                ))
                .hint(r#"for each column its own, write `format: {wins: "percent", turns: 1}`"#)
        })
    }

    pub fn is_percent(self) -> bool {
        matches!(self, Self::Percent(_))
    }

    pub fn write(self, x: f64) -> String {
        match self {
            Self::Places(places) => fixed(x, places),
            Self::Percent(Some(places)) => fixed(x * 100.0, places) + "%",
            Self::Percent(None) => {
                fixed(x * 100.0, 2).trim_end_matches('0').trim_end_matches('.').to_owned() + "%"
            }
        }
    }

    /// `None` unless it is a number that a float holds to its last whole digit.
    pub fn write_value(self, value: &Value) -> Option<String> {
        let x = value.to_f64().filter(|x| value.kind() == Kind::Number && x.abs() < 1e15)?;
        Some(self.write(x))
    }
}

/// The zeros after the point of a spreadsheet's pattern, such as `0.00`.
fn places_in(pattern: &str) -> Option<usize> {
    let zeros = if pattern == "0" { "" } else { pattern.strip_prefix("0.")? };
    zeros.bytes().all(|digit| digit == b'0').then_some(zeros.len())
}

fn fixed(x: f64, places: usize) -> String {
    let has_digits_to_spare = x.abs() < 10f64.powi(13 - places as i32);
    let text = format!("{:.places$}", if has_digits_to_spare { x * NUDGE } else { x });
    let is_zero = text.bytes().all(|it| matches!(it, b'-' | b'0' | b'.'));
    if is_zero { text.trim_start_matches('-').to_owned() } else { text }
}

impl Formats {
    pub fn read(value: &Value) -> Result<Self> {
        let Value::Dict(dict) = value else {
            return Ok(Self { all: Some(Format::read(value)?), by_column: Vec::new() });
        };
        let entries = dict.iter().map(|(name, it)| Ok((label::of(name)?, Format::read(it)?)));
        Ok(Self { all: None, by_column: entries.collect::<Result<_>>()? })
    }

    pub fn is_by_column(&self) -> bool {
        !self.by_column.is_empty()
    }

    /// The format that was given for that column by name.
    pub fn named(&self, column: &str) -> Option<Format> {
        self.by_column.iter().find(|(name, _)| name == column).map(|(_, format)| *format)
    }

    /// The format of an axis that measures these columns.
    pub fn for_axis<'a>(&self, columns: impl IntoIterator<Item = &'a str>) -> Option<Format> {
        self.all.or_else(|| columns.into_iter().find_map(|name| self.named(name)))
    }

    /// The format of a chart that has only one kind of number.
    pub fn any(&self) -> Option<Format> {
        self.all.or(self.by_column.last().map(|(_, format)| *format))
    }

    /// Fails if it names a column that is not among `columns`.
    pub fn check(&self, columns: &[Column]) -> Result<()> {
        let names = columns.iter().map(|it| label::of(&it.name)).collect::<Result<Vec<_>>>()?;
        let Some((wrong, _)) = self.by_column.iter().find(|(name, _)| !names.contains(name)) else {
            return Ok(());
        };
        Err(Diagnostic::error(format!(
            "`format` names {}, which is not a column",
            label::quoted(wrong)
        ))
        .suggest(wrong, names.iter().map(String::as_str))
        .hint(format!("the columns are {}", label::shorten(&names.join(", "), 200))))
    }

    /// Gives each column its format. One for all leaves out settings, and whole numbers that count.
    pub fn apply(&self, columns: &mut [Column]) -> Result<()> {
        self.check(columns)?;
        for column in columns {
            let is_whole = || {
                !column.cells.iter().any(|it| matches!(it, Value::Float(_) | Value::Fraction(_)))
            };
            let is_share = || column.cells.iter().filter_map(Value::to_f64).all(|x| x.abs() <= 1.0);
            let suits = |format: &Format| {
                let could_be_shares = format.is_percent() && column.name.as_str() != Some("count");
                !column.is_setting && (!is_whole() || (could_be_shares && is_share()))
            };
            column.format = self.named(&label::of(&column.name)?).or(self.all.filter(suits));
        }
        Ok(())
    }
}
