//! What a chart of a value shows, apart from how it is drawn.
//!
//! The terminal and SVG draw the same [`Chart`]. They differ only in how many bars they have room for.

mod bars;
pub mod figures;
mod lines;
mod measure;
mod rows;
mod scale;
mod slots;

pub use bars::{BarSeries, Bars};
pub use lines::{Line, Lines};
pub use measure::Measure;
pub use scale::Scale;
pub use slots::{Ruler, Slot, SlotKind};

use super::grid::{all_arrays, all_dicts};
use super::label;
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::limits::CHART_SERIES;
use crate::value::{Array, Dict, Value};

/// Beyond this, the distance between two numbers may not fit in a float.
const LARGEST_NUMBER: f64 = 1e300;

pub enum Chart {
    Bars(Bars),
    Lines(Lines),
}

impl Chart {
    /// The chart of `value`, with about `room` bars in a series at most.
    pub fn of(value: &Value, room: usize) -> Result<Self> {
        match value {
            Value::Array(items) if !items.is_empty() => Self::of_array(items, room),
            Value::Dict(dict) if !dict.is_empty() => {
                if let Some(dicts) = all_dicts(dict.values()) {
                    bars::chart(&named(dict.keys().map(label::of), dicts)?, room)
                } else if let Some(arrays) = all_arrays(dict.values()) {
                    lines::of_arrays(named(dict.keys().map(label::of), arrays)?)
                } else {
                    bars::chart(&[(String::new(), dict)], room)
                }
            }
            Value::Array(_) | Value::Dict(_) => Err(nothing_to_draw()),
            _ => Err(value
                .mismatch("a chart needs a distribution, an array or a dictionary")
                .hint("a roll gives one number: for its distribution, write `exact(3d6)`")),
        }
    }

    fn of_array(items: &Array, room: usize) -> Result<Self> {
        let positions = (0..items.len()).map(|position| Ok(position.to_string()));
        let is_record = |dict: &&Dict| {
            dict.distribution().is_none() && dict.keys().all(|key| key.as_str().is_some())
        };
        match (all_dicts(&**items), all_arrays(&**items)) {
            (Some(records), _) if records.iter().all(is_record) => rows::chart(&records, room),
            (Some(dicts), _) => bars::chart(&named(positions, dicts)?, room),
            (_, Some(arrays)) => lines::of_arrays(named(positions, arrays)?),
            _ => lines::of_arrays(vec![(String::new(), items)]),
        }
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
