//! Bars for one or more dictionaries of numbers: distributions, cumulative shares, or plain amounts.

use super::slots::{Layout, Outcomes};
use super::{
    Chart, Line, Lines, Measure, Ruler, Slot, SlotKind, coordinate, figures, nothing_to_draw,
};
use crate::diagnostic::Result;
use crate::guard;
use crate::show::grid::all_keys;
use crate::show::label;
use crate::value::{Dict, Kind, Value};

/// Columns of a name in the words for a bar.
const TIP_WIDTH: usize = 400;

pub struct Bars {
    pub slots: Vec<Slot>,
    pub series: Vec<BarSeries>,
    pub measure: Measure,
    pub are_numbers: bool,
    pub ruler: Option<Ruler>,
    /// What the slots stand for and what the bars measure. Either may be empty.
    pub slot_name: String,
    pub measure_name: String,
}

pub struct BarSeries {
    /// Empty if it is the only one.
    pub name: String,
    /// Its mean and spread, if it has them.
    pub heading: String,
    /// For each slot, unless it has no bar there.
    pub heights: Vec<Option<f64>>,
}

impl Bars {
    pub fn label(&self, slot: &Slot) -> String {
        let Slot { kind, first, last } = slot;
        match (self.measure, kind) {
            (_, SlotKind::Break) => "…".to_owned(),
            (Measure::AtLeast, _) | (Measure::Share, SlotKind::HighTail) => format!("≥ {first}"),
            (Measure::AtMost, SlotKind::Interval) | (_, SlotKind::OpenLowTail) => {
                format!("< {last}")
            }
            (Measure::AtMost, _) | (_, SlotKind::LowTail) => format!("≤ {last}"),
            (_, SlotKind::Run) => format!("{first}..{last}"),
            (_, SlotKind::Interval) => format!("{first} to {last}"),
            _ => first.clone(),
        }
    }

    /// The height as it is written beside its bar.
    pub fn figure(&self, height: f64) -> String {
        match self.measure {
            Measure::Amount => figures::rounded(height),
            _ => figures::percent(height),
        }
    }

    /// All that one bar says, in words.
    pub fn tip(&self, series: &BarSeries, slot: &Slot, height: f64) -> String {
        let comma = if series.name.is_empty() { "" } else { ", " };
        let [name, slot] =
            [&series.name, &self.label(slot)].map(|it| label::shorten(it, TIP_WIDTH));
        format!("{name}{comma}{slot}: {}", self.figure(height))
    }

    /// Every height, and the zero that they start from.
    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| series.heights.iter().flatten()).copied().chain([0.0])
    }
}

pub fn chart(all: &[(String, &Dict)], room: usize) -> Result<Chart> {
    let dicts: Vec<&Dict> = all.iter().map(|(_, dict)| *dict).collect();
    let measure = [Measure::Share, Measure::AtLeast, Measure::AtMost]
        .into_iter()
        .find(|measure| dicts.iter().all(|dict| measure.describes(dict)));
    measured(all, measure.unwrap_or(Measure::Amount), room)
}

pub fn measured(all: &[(String, &Dict)], measure: Measure, room: usize) -> Result<Chart> {
    let dicts: Vec<&Dict> = all.iter().map(|(_, dict)| *dict).collect();
    let mut keys: Vec<&Value> = all_keys(&dicts)?.into_iter().collect();
    let xs = as_numbers(&mut keys);
    let outcomes = xs.as_ref().map(|xs| Outcomes { values: &keys, xs });
    guard::reserve(keys.len() * dicts.len() * size_of::<[f64; 3]>())?;
    let weights =
        dicts.iter().map(|dict| measure.weights(dict, &keys)).collect::<Result<Vec<_>>>()?;
    if weights.iter().flatten().all(Option::is_none) {
        return Err(nothing_to_draw());
    }

    let shares = || weights.iter().map(|all| all.iter().map(|it| it.unwrap_or(0.0)).collect());
    let layout = match (measure, outcomes) {
        (Measure::Amount, Some(outcomes)) => match outcomes.apart(room) {
            Some(layout) => layout,
            None => return Ok(as_lines(all, outcomes.xs, &weights)),
        },
        (Measure::Amount, None) => by_name(&keys, None, room)?,
        (_, Some(outcomes)) => outcomes.gathered(&shares().collect::<Vec<_>>(), room),
        (_, None) => by_name(&keys, Some(&shares().collect::<Vec<_>>()), room)?,
    };
    let series = |((name, dict), weights): (&(String, &Dict), &Vec<Option<f64>>)| {
        let heading =
            if measure == Measure::Share { figures::heading(dict)? } else { String::new() };
        Ok(BarSeries { name: name.clone(), heading, heights: measure.heights(weights, &layout) })
    };
    let series = all.iter().zip(&weights).map(series).collect::<Result<_>>()?;
    let (slot_name, measure_name) = match measure {
        Measure::Share => ("outcome", "chance"),
        Measure::AtLeast => ("outcome", "chance of at least"),
        Measure::AtMost => ("outcome", "chance of at most"),
        Measure::Amount => ("", ""),
    };
    Ok(Chart::Bars(Bars {
        slots: layout.slots,
        series,
        measure,
        are_numbers: xs.is_some(),
        ruler: layout.ruler,
        slot_name: slot_name.to_owned(),
        measure_name: measure_name.to_owned(),
    }))
}

/// If the keys are numbers, sorts them, and gives them as floats if those tell them apart.
fn as_numbers(keys: &mut [&Value]) -> Option<Vec<f64>> {
    if keys.is_empty() || keys.iter().any(|key| key.kind() != Kind::Number) {
        return None;
    }
    keys.sort_unstable();
    let xs: Vec<f64> = keys.iter().map(|key| coordinate(key).ok()).collect::<Option<_>>()?;
    let (low, high) = (xs[0], xs[xs.len() - 1]);
    let is_resolved = xs.len() == 1 || high - low > (low.abs() * 1e-11).max(1e-290);
    is_resolved.then_some(xs)
}

/// A slot for each key. If there is no room, the rarest outcomes (or the last amounts) share one.
fn by_name(keys: &[&Value], shares: Option<&[Vec<f64>]>, room: usize) -> Result<Layout> {
    let mut kept: Vec<usize> = (0..keys.len()).collect();
    if keys.len() > room {
        if let Some(shares) = shares {
            let most = |at: &usize| shares.iter().map(|all| all[*at]).fold(0.0, f64::max);
            kept.select_nth_unstable_by(room, |a, b| most(b).total_cmp(&most(a)).then(a.cmp(b)));
        }
        kept.truncate(room);
        kept.sort_unstable();
    }
    let slots = kept.iter().map(|at| label::of(keys[*at]).map(Slot::one));
    let mut slots = slots.collect::<Result<Vec<_>>>()?;
    let mut places = vec![kept.len(); keys.len()];
    kept.iter().enumerate().for_each(|(place, at)| places[*at] = place);
    if kept.len() < keys.len() {
        let others = Slot::one(format!("({} more)", keys.len() - kept.len()));
        slots.push(Slot { kind: SlotKind::Others, ..others });
    }
    Ok(Layout { slots, places, ruler: None })
}

/// Amounts cannot be binned, so too many make a line.
fn as_lines(all: &[(String, &Dict)], xs: &[f64], amounts: &[Vec<Option<f64>>]) -> Chart {
    let line = |((name, _), amounts): (&(String, &Dict), &Vec<Option<f64>>)| {
        let points = xs.iter().zip(amounts).filter_map(|(x, y)| Some((*x, (*y)?)));
        Line::new(name.clone(), points.collect())
    };
    let lines = all.iter().zip(amounts).map(line).collect();
    Chart::Lines(Lines { lines, x_name: "key".to_owned(), y_name: "value".to_owned() })
}
