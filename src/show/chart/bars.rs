//! Bars for one or more dictionaries of numbers: distributions, cumulative shares, or plain amounts.

use super::figures::SLACK;
use super::records::{Figure, Rows};
use super::slots::{Layout, Outcomes};
use super::{
    Chart, Line, Lines, Measure, Room, Ruler, Slot, SlotKind, TIP_WIDTH, coordinate, figures,
    lines, nothing_to_draw,
};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::show::format::Format;
use crate::show::grid::all_keys;
use crate::show::label;
use crate::show::options;
use crate::sorted::CompactSort;
use crate::value::{Dict, Kind, Value};

pub struct Bars {
    pub slots: Vec<Slot>,
    pub series: Vec<BarSeries>,
    pub measure: Measure,
    pub are_numbers: bool,
    pub ruler: Option<Ruler>,
    /// What the slots stand for and what the bars measure. Either may be empty.
    pub slot_name: String,
    pub measure_name: String,
    pub format: Option<Format>,
    /// What was asked for, which an SVG follows rather than choosing between bars and lines.
    pub kind: Option<options::Kind>,
}

#[derive(Default)]
pub struct BarSeries {
    /// Empty if it is the only one.
    pub name: String,
    /// Its mean and spread, if it has them.
    pub heading: String,
    /// For each slot, unless it has no bar there.
    pub heights: Vec<Option<f64>>,
    /// The low and high end of each bar's error, or empty.
    pub intervals: Vec<Option<[f64; 2]>>,
    /// For cumulative shares in bins, the outcomes between the tails, each with its own height.
    pub unbinned: Vec<(f64, f64)>,
}

impl BarSeries {
    pub fn interval(&self, slot: usize) -> Option<[f64; 2]> {
        *self.intervals.get(slot)?
    }
}

impl Bars {
    pub(super) fn new(slots: Vec<Slot>, series: Vec<BarSeries>, measure: Measure) -> Self {
        let [slot_name, measure_name] = measure.axis_names();
        let (are_numbers, ruler, format, kind) = (false, None, None, None);
        Self { slots, series, measure, are_numbers, ruler, slot_name, measure_name, format, kind }
    }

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
        match (self.format, self.measure) {
            (Some(format), _) => format.write(height),
            (_, Measure::Amount) => figures::rounded(height),
            _ => figures::percent(height),
        }
    }

    pub fn is_in_percent(&self) -> bool {
        self.format.map_or(self.measure != Measure::Amount, Format::is_percent)
    }

    /// The figure of the bar in slot `at`, and its interval if it has one.
    pub fn reading(&self, series: &BarSeries, at: usize) -> String {
        let figure = series.heights[at].map(|height| self.figure(height)).unwrap_or_default();
        match series.interval(at).map(|ends| ends.map(|end| self.figure(end))) {
            Some([low, high]) => format!("{figure} ({low} to {high})"),
            None => figure,
        }
    }

    /// All that one bar says, in words.
    pub fn tip(&self, series: &BarSeries, at: usize) -> String {
        let comma = if series.name.is_empty() { "" } else { ", " };
        let [name, slot] =
            [&series.name, &self.label(&self.slots[at])].map(|it| label::shorten(it, TIP_WIDTH));
        format!("{name}{comma}{slot}: {}", self.reading(series, at))
    }

    /// Every height, and the zero that they start from.
    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| series.heights.iter().flatten()).copied().chain([0.0])
    }

    /// The heights, and the ends of their intervals.
    pub fn extent(&self) -> impl Iterator<Item = f64> {
        let intervals = self.series.iter().flat_map(|series| series.intervals.iter().flatten());
        self.heights().chain(intervals.flatten().copied())
    }
}

pub(super) fn chart(
    all: &[(String, &Dict)],
    kind: Option<options::Kind>,
    room: Room,
) -> Result<Chart> {
    let measure = [Measure::Share, Measure::AtLeast, Measure::AtMost]
        .into_iter()
        .find(|measure| all.iter().all(|(_, dict)| measure.describes(dict)));
    measured(all, measure.unwrap_or(Measure::Amount), kind, room)
}

pub(super) fn measured(
    all: &[(String, &Dict)],
    measure: Measure,
    kind: Option<options::Kind>,
    room: Room,
) -> Result<Chart> {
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
    let wants_lines = matches!(kind, Some(options::Kind::Lines | options::Kind::Points));
    let as_lines = |xs| as_lines(all, measure, xs, &weights, kind != Some(options::Kind::Points));
    let layout = match (measure, outcomes) {
        (_, None) if wants_lines => return Err(lines::needs_numbers(keys[0])),
        (Measure::Amount, _) if room.is_asked => {
            bail!("only chances and counts can be put in `bins`, and these are amounts";
                "chart a distribution, such as `freq(x)` or `exact(…)`")
        }
        (_, Some(outcomes)) if wants_lines && !room.is_asked => return as_lines(outcomes.xs),
        (Measure::Amount, Some(outcomes)) => match outcomes.apart(room.for_amounts(kind)) {
            Some(layout) => layout,
            None => return as_lines(outcomes.xs),
        },
        (Measure::Amount, None) => by_name(&keys, None, room.for_amounts(kind))?,
        (_, Some(outcomes)) => outcomes.gathered(&shares().collect::<Vec<_>>(), room),
        (_, None) => {
            let others = usize::from(room.is_asked && keys.len() > room.bars);
            by_name(&keys, Some(&shares().collect::<Vec<_>>()), room.bars - others)?
        }
    };
    let is_binned = layout.ruler.is_some_and(|ruler| ruler.bin.is_some());
    let series = |((name, dict), weights): (&(String, &Dict), &Vec<Option<f64>>)| {
        let heights = measure.heights(weights, &layout);
        let mut series = BarSeries { name: name.clone(), heights, ..BarSeries::default() };
        match (measure, &xs) {
            (Measure::Share, _) => series.heading = figures::heading(dict)?,
            (Measure::AtLeast | Measure::AtMost, Some(xs)) if is_binned => {
                let is_inside = |at: &usize| !layout.slots[layout.places[*at]].is_tail();
                let inside = (0..xs.len()).filter(is_inside);
                series.unbinned = measure.curve(xs, weights, inside);
            }
            _ => {}
        }
        Ok(series)
    };
    let series = all.iter().zip(&weights).map(series).collect::<Result<_>>()?;
    let (are_numbers, ruler) = (xs.is_some(), layout.ruler);
    Ok(Chart::Bars(Bars { are_numbers, ruler, kind, ..Bars::new(layout.slots, series, measure) }))
}

/// Percent, if each entry of a dictionary holds shares that sum to 1.
pub(super) fn format_of_shares(rows: &Rows, figures: &[Figure]) -> Option<Format> {
    let has_shares = |row: usize| {
        let shares = || figures.iter().filter_map(|figure| figure.values[row]);
        shares().all(|share| share >= 0.0) && (shares().sum::<f64>() - 1.0).abs() <= SLACK
    };
    (rows.is_keyed && figures.len() > 1 && (0..rows.len()).all(has_shares))
        .then_some(Format::Percent(Some(2)))
}

/// If the keys are numbers, sorts them, and gives them as floats if those tell them apart.
fn as_numbers(keys: &mut [&Value]) -> Option<Vec<f64>> {
    if keys.is_empty() || keys.iter().any(|key| key.kind() != Kind::Number) {
        return None;
    }
    keys.sort_compact();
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
        kept.sort_compact();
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

/// Every outcome at its own place. Amounts cannot be binned, so too many of them come here.
fn as_lines(
    all: &[(String, &Dict)],
    measure: Measure,
    xs: &[f64],
    weights: &[Vec<Option<f64>>],
    are_joined: bool,
) -> Result<Chart> {
    let line = |((name, dict), weights): (&(String, &Dict), &Vec<Option<f64>>)| {
        let own = (0..xs.len())
            .filter(|at| weights[*at].is_some() || (are_joined && measure != Measure::Share));
        let line = Line::new(name.clone(), measure.curve(xs, weights, own));
        let heading =
            if measure == Measure::Share { figures::heading(dict)? } else { String::new() };
        Ok(Line { heading, ..line })
    };
    let lines = all.iter().zip(weights).map(line).collect::<Result<_>>()?;
    let ([x_name, y_name], format) = match measure {
        Measure::Amount => (["key", "value"].map(str::to_owned), None),
        _ => (measure.axis_names(), Some(Format::Percent(None))),
    };
    Lines { lines, x_name, y_name, x_format: None, format, are_joined }.chart()
}
