//! What a chart of a value shows, apart from how it is drawn.
//!
//! The terminal and SVG draw the same [`Chart`]. They differ only in how many bars they have room for.

mod bars;
mod choices;
pub mod figures;
mod heat;
mod lines;
mod matrix;
mod measure;
mod palette;
mod records;
mod rows;
mod scale;
mod slots;

pub use bars::{BarSeries, Bars};
pub use lines::{Line, Lines};
pub use matrix::{Cell, Key, Matrix};
pub use measure::Measure;
pub use palette::Rgb;
pub use scale::Scale;
pub use slots::{Ruler, Slot, SlotKind};

use records::Rows;

use super::grid::{Grid, all_arrays, all_dicts};
use super::label;
use super::options::{Kind, Options};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::limits::CHART_SERIES;
use crate::value::Value;

/// Beyond this, the distance between two numbers may not fit in a float.
const LARGEST_NUMBER: f64 = 1e300;

/// The most bars for amounts, when bars are asked for.
const MOST_BARS: usize = 1_000;

/// Columns of the words that a viewer shows for a bar or a cell.
pub const TIP_WIDTH: usize = 400;

pub enum Chart {
    Bars(Bars),
    Lines(Lines),
    Matrix(Matrix),
}

/// How many bars a series may have.
#[derive(Clone, Copy)]
struct Room {
    bars: usize,
    /// Whether the user set it, so that it is a limit and not a guide.
    is_asked: bool,
}

impl Room {
    fn for_amounts(self, kind: Option<Kind>) -> usize {
        if kind == Some(Kind::Bars) { MOST_BARS } else { self.bars }
    }
}

impl Chart {
    /// The chart of `value`, with about `bars` in a series at most.
    pub fn of(value: &Value, options: &Options, bars: usize) -> Result<Self> {
        match value {
            Value::Array(items) if items.is_empty() => return Err(nothing_to_draw()),
            Value::Dict(dict) if dict.is_empty() => return Err(nothing_to_draw()),
            Value::Array(_) | Value::Dict(_) => {}
            _ => {
                return Err(value
                    .mismatch("a chart needs a distribution, an array or a dictionary")
                    .tailored(
                        "a roll gives one number: for its distribution, write `exact($first:3d6)`",
                    ));
            }
        }
        let room = Room { bars: options.bins.unwrap_or(bars), is_asked: options.bins.is_some() };
        let Some(rows) = Rows::of(value, options)? else {
            if options.formats.is_by_column() {
                options.formats.check(&Grid::of(value)?.columns)?;
            }
            return Ok(Self::of_series(value, options.kind, room)?.dressed(options));
        };
        options.formats.check(&rows.columns)?;
        let is_too_wide = rows.is_keyed && rows.results().len() > CHART_SERIES;
        match choices::column_of(&rows, options) {
            Some(choices) => choices::chart(&rows, choices, options).map(Self::Matrix),
            None if options.wants_matrix() || (is_too_wide && options.y.is_empty()) => {
                heat::chart(&rows, options).map(Self::Matrix)
            }
            None => rows::chart(&rows, options, room),
        }
    }

    /// One series, or one for each part of an array or a dictionary.
    fn of_series(value: &Value, kind: Option<Kind>, room: Room) -> Result<Self> {
        let (names, dicts, arrays): (Box<dyn Iterator<Item = _>>, _, _) = match value {
            Value::Dict(dict) => {
                let names = dict.keys().map(label::of);
                (Box::new(names), all_dicts(dict.values()), all_arrays(dict.values()))
            }
            Value::Array(items) => {
                let positions = (0..).map(|position: usize| Ok(position.to_string()));
                (Box::new(positions), all_dicts(&**items), all_arrays(&**items))
            }
            _ => return Err(nothing_to_draw()),
        };
        match (dicts, arrays, value) {
            (Some(dicts), ..) => bars::chart(&named(names, dicts)?, kind, room),
            (_, Some(arrays), _) => lines::of_arrays(named(names, arrays)?, kind, room),
            (.., Value::Array(items)) => lines::of_arrays(vec![(String::new(), items)], kind, room),
            (.., Value::Dict(dict)) => bars::chart(&[(String::new(), dict)], kind, room),
            _ => Err(nothing_to_draw()),
        }
    }

    /// Names its axes and formats its numbers as asked, where there are no columns to choose from.
    fn dressed(mut self, options: &Options) -> Self {
        let (x_name, y_name, format) = match &mut self {
            Self::Bars(it) => (&mut it.slot_name, &mut it.measure_name, &mut it.format),
            Self::Lines(it) => (&mut it.x_name, &mut it.y_name, &mut it.format),
            Self::Matrix(_) => return self,
        };
        if let Some(name) = &options.x {
            x_name.clone_from(name);
        }
        if !options.y.is_empty() {
            *y_name = options.y.join(", ");
        }
        *format = options.formats.any().or(*format);
        self
    }
}

/// Pairs each series with its name, if there are few enough to tell apart.
fn named<T>(names: impl Iterator<Item = Result<String>>, all: Vec<T>) -> Result<Vec<(String, T)>> {
    check_series(all.len())?;
    names.zip(all).map(|(name, series)| Ok((name?, series))).collect()
}

fn check_series(count: usize) -> Result<()> {
    if count > CHART_SERIES {
        bail!("a chart compares at most {CHART_SERIES} series, but this has {count}";
            "pick some of them, chart one figure for each (such as its `mean`), or use `table`");
    }
    Ok(())
}

/// A number or a boolean, as a position on an axis.
fn coordinate(value: &Value) -> Result<f64> {
    match value.to_f64() {
        Some(x) if x.abs() <= LARGEST_NUMBER => Ok(x),
        Some(_) => bail!("{} is too large to draw", value.brief(); "chart its `log`"),
        None => Err(value.mismatch("a chart is drawn from numbers").hint(
            "to see how often each value comes up, chart `freq(x)`; to list them, `table(x)`",
        )),
    }
}

fn nothing_to_draw() -> Diagnostic {
    Diagnostic::error("there are no numbers to draw")
}
