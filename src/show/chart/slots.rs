//! Which outcomes go into which bar, when the outcomes are numbers.
//!
//! The axis is true to scale where it can be: a slot for each step between the outcomes, so that gaps
//! show, or for each run of steps if they are too many. A few outcomes that lie far apart get a slot
//! each, with a break between. Otherwise a long thin tail is gathered first.

use std::ops::Range;

use super::Room;
use super::figures::plain;
use super::scale::round_step;
use crate::value::Value;

/// Up to this many outcomes are never gathered or binned.
const FEW_OUTCOMES: usize = 24;

/// A tail is thin if it holds less than this share of every series…
const THIN: f64 = 0.001;
/// …or less than this share, where cutting there makes the axis several times shorter.
const HEAVY: f64 = 0.01;

/// A tail is long if it is this part of the length of what is left.
const LONG: f64 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub enum SlotKind {
    One,
    /// From its first number to its last.
    Run,
    /// From its first number to just below its last.
    Interval,
    /// Up to its last number.
    LowTail,
    /// Up to just below its last number, where the intervals start.
    OpenLowTail,
    HighTail,
    /// The rarest outcomes, when they are not numbers.
    Others,
    /// A stretch of the axis that is left out.
    Break,
}

pub struct Slot {
    pub kind: SlotKind,
    pub first: String,
    pub last: String,
}

/// How numbers lie along slots that are true to scale, tails aside.
#[derive(Clone, Copy)]
pub struct Ruler {
    /// The number at the outer edge of the first such slot, and of the last.
    pub ends: [f64; 2],
    pub is_whole: bool,
    /// The width of a slot, if it holds several numbers.
    pub bin: Option<f64>,
    /// Between neighbouring outcomes, or 0 if they may lie anywhere.
    pub step: f64,
}

pub struct Layout {
    pub slots: Vec<Slot>,
    /// The slot of each outcome.
    pub places: Vec<usize>,
    pub ruler: Option<Ruler>,
}

/// Outcomes that are numbers, in rising order.
#[derive(Clone, Copy)]
pub struct Outcomes<'a> {
    pub values: &'a [&'a Value],
    pub xs: &'a [f64],
}

impl Slot {
    pub fn one(label: String) -> Self {
        Self { kind: SlotKind::One, first: label.clone(), last: label }
    }

    pub fn is_tail(&self) -> bool {
        matches!(self.kind, SlotKind::LowTail | SlotKind::OpenLowTail | SlotKind::HighTail)
    }
}

impl Outcomes<'_> {
    /// A slot for each outcome, if there is room.
    pub fn apart(self, room: usize) -> Option<Layout> {
        let step = self.common_step();
        let fits = |step: &f64| self.span() / step < room as f64;
        let unit = self.is_whole().then_some(1.0).filter(fits);
        if let Some(step) = unit.or(step.filter(fits)) {
            return Some(self.in_runs(step, 1.0, true));
        }
        let layout = (self.xs.len() <= room).then(|| self.with_breaks())?;
        (self.xs.len() <= FEW_OUTCOMES || layout.slots.len() <= room).then_some(layout)
    }

    /// Slots for distributions. `shares` has, for each series, the share of each outcome.
    pub(super) fn gathered(self, shares: &[Vec<f64>], room: Room) -> Layout {
        let (count, most) = (self.xs.len(), room.bars);
        let kept = if count <= FEW_OUTCOMES { 0..count } else { self.body(shares) };
        if !room.is_asked {
            return self
                .with_tails(kept, |body| body.apart(most).unwrap_or_else(|| body.binned(most)));
        }
        let tails = usize::from(kept.start > 0) + usize::from(kept.end < count);
        let layout =
            (most > 2 * tails).then(|| self.with_tails(kept, |it| it.in_bins(most - tails)));
        layout.filter(|it| it.slots.len() <= most).unwrap_or_else(|| self.in_bins(most))
    }

    /// The outcomes that are `kept`, as `arrange` puts them, and a slot for those on either side.
    fn with_tails(self, mut kept: Range<usize>, arrange: impl Fn(Self) -> Layout) -> Layout {
        let count = self.xs.len();
        let lay_out = |kept: &Range<usize>| {
            arrange(Outcomes { values: &self.values[kept.clone()], xs: &self.xs[kept.clone()] })
        };
        let mut layout = lay_out(&kept);
        // A tail starts where a bin ends, so that the bin is not left part full.
        if let Some(Ruler { ends, bin: Some(_), .. }) = layout.ruler {
            let [start, end] = ends.map(|edge| self.xs.partition_point(|x| *x < edge));
            kept = start.min(kept.start)..end.max(kept.end);
            layout = lay_out(&kept);
        }
        let intervals = layout.ruler.filter(|_| layout.slots[0].kind == SlotKind::Interval);
        if kept.start > 0 {
            let (kind, last) = match intervals.filter(|it| self.xs[kept.start - 1] < it.ends[0]) {
                Some(ruler) => (SlotKind::OpenLowTail, plain(ruler.ends[0])),
                None => (SlotKind::LowTail, self.label(kept.start - 1)),
            };
            layout.slots.insert(0, Slot { kind, first: self.label(0), last });
            let moved = layout.places.iter().map(|place| place + 1);
            layout.places = std::iter::repeat_n(0, kept.start).chain(moved).collect();
        }
        if kept.end < count {
            let edge = intervals.map(|it| it.ends[1]).filter(|edge| self.xs[kept.end] >= *edge);
            let first = edge.map_or_else(|| self.label(kept.end), plain);
            layout.places.resize(count, layout.slots.len());
            layout.slots.push(Slot {
                kind: SlotKind::HighTail,
                first,
                last: self.label(count - 1),
            });
        }
        layout
    }

    /// The outcomes that are not in a long thin tail.
    fn body(self, shares: &[Vec<f64>]) -> Range<usize> {
        let count = self.xs.len();
        let without = |limit: f64| {
            let thin = |from_top: bool| {
                let within_limit = |shares: &Vec<f64>| {
                    let inwards = (0..count).map(|at| if from_top { count - 1 - at } else { at });
                    let mut sum = 0.0;
                    let is_thin = |at: &usize| {
                        sum += shares[*at];
                        sum < limit
                    };
                    inwards.take_while(is_thin).count()
                };
                shares.iter().map(within_limit).min().unwrap_or(0)
            };
            thin(false)..count - thin(true)
        };
        let length = |kept: &Range<usize>| self.xs[kept.end - 1] - self.xs[kept.start];
        let (wide, narrow) = (without(THIN), without(HEAVY));
        let kept = if length(&wide) > 3.0 * length(&narrow) { narrow } else { wide };
        let is_long = |tail: f64| tail > LONG * length(&kept);
        let start = if is_long(self.xs[kept.start] - self.xs[0]) { kept.start } else { 0 };
        let end =
            if is_long(self.xs[count - 1] - self.xs[kept.end - 1]) { kept.end } else { count };
        start..end
    }

    fn binned(self, room: usize) -> Layout {
        // Bins that are not a whole number of steps wide would hold unequal numbers of outcomes.
        match self.common_step() {
            Some(step) => {
                self.in_runs(step, round_step((self.span() / step + 1.0) / room as f64), true)
            }
            None => self.in_intervals(round_step(self.span() / room as f64)),
        }
    }

    /// As near to `most` slots of one width as there can be, and no more.
    fn in_bins(self, most: usize) -> Layout {
        if let Some(step) = self.common_step().or(self.is_whole().then_some(1.0)) {
            let run = (((self.span() / step).round() + 1.0) / most as f64).ceil();
            return self.in_runs(step, run, false);
        }
        let power = libm::log10(round_step(self.span() / most as f64)).floor() - 1.0;
        let widths = (10..=1000).map(|tenths| f64::from(tenths) * libm::pow(10.0, power - 1.0));
        let slots = |width: f64| {
            interval_of(self.xs[0] + self.span(), width) - interval_of(self.xs[0], width)
        };
        let width = widths.step_by(5).find(|width| slots(*width) < most as f64);
        width.map_or_else(|| self.in_one(), |width| self.in_intervals(width))
    }

    fn in_one(self) -> Layout {
        let slot =
            Slot { kind: SlotKind::Run, first: self.label(0), last: self.label(self.xs.len() - 1) };
        Layout { slots: vec![slot], places: vec![0; self.xs.len()], ruler: None }
    }

    /// A slot for each `run` steps.
    fn in_runs(self, step: f64, run: f64, may_lead: bool) -> Layout {
        let low = self.xs[0];
        let steps = |x: f64| ((x - low) / step).round();
        let last = steps(low + self.span());
        // Runs start on round numbers, unless starting at the lowest fills each of them.
        let lead = if !may_lead || (last + 1.0) % run == 0.0 {
            0.0
        } else {
            (low / step).round().rem_euclid(run)
        };
        let place = |x: f64| ((steps(x) + lead) / run) as usize;
        let places: Vec<usize> = self.xs.iter().map(|x| place(*x)).collect();
        let label = |steps: f64| {
            let x = low + steps.clamp(0.0, last) * step;
            plain(if x.abs() < step * 1e-6 { 0.0 } else { x })
        };
        let slot = |at: usize| {
            let start = at as f64 * run - lead;
            let (first, last) = (label(start), label(start + run - 1.0));
            Slot { kind: if first == last { SlotKind::One } else { SlotKind::Run }, first, last }
        };
        let mut slots: Vec<Slot> = (0..=places[places.len() - 1]).map(slot).collect();
        if run == 1.0 {
            (0..places.len()).for_each(|at| slots[places[at]] = Slot::one(self.label(at)));
        }
        let edge = low - (lead + 0.5) * step;
        let ends = [edge, edge + slots.len() as f64 * run * step];
        let bin = (run > 1.0).then_some(run * step);
        Layout { slots, places, ruler: Some(Ruler { ends, is_whole: self.is_whole(), bin, step }) }
    }

    fn in_intervals(self, width: f64) -> Layout {
        let index = |x: f64| interval_of(x, width);
        let lowest = index(self.xs[0]);
        let places: Vec<usize> = self.xs.iter().map(|x| (index(*x) - lowest) as usize).collect();
        let edge = |at: usize| (lowest + at as f64) * width;
        let slot = |at| Slot {
            kind: SlotKind::Interval,
            first: plain(edge(at)),
            last: plain(edge(at + 1)),
        };
        let slots: Vec<Slot> = (0..=places[places.len() - 1]).map(slot).collect();
        let ruler = Some(Ruler {
            ends: [edge(0), edge(slots.len())],
            is_whole: false,
            bin: Some(width),
            step: 0.0,
        });
        Layout { slots, places, ruler }
    }

    fn with_breaks(self) -> Layout {
        let nearest = self.gaps().fold(f64::MAX, f64::min);
        let (mut slots, mut places) = (Vec::new(), Vec::new());
        for (at, gap) in std::iter::once(0.0).chain(self.gaps()).enumerate() {
            // Two outcomes are each other's nearest, however far apart.
            if gap > 1.5 * nearest || (at == 1 && self.xs.len() == 2) {
                slots.push(Slot { kind: SlotKind::Break, ..Slot::one(String::new()) });
            }
            places.push(slots.len());
            slots.push(Slot::one(self.label(at)));
        }
        Layout { slots, places, ruler: None }
    }

    /// The greatest step of which every gap is a multiple, by Euclid's method. Two outcomes always
    /// have one, so theirs says nothing.
    fn common_step(self) -> Option<f64> {
        let size = self.xs[0].abs() + self.span();
        let noise = if self.is_whole() { 0.5 } else { (self.span() * 1e-9).max(size * 1e-13) };
        let mut step = 0.0;
        for mut gap in self.gaps() {
            while gap > noise {
                (step, gap) = (gap, libm::remainder(step, gap).abs());
            }
        }
        let steps = (self.span() / step).round();
        let step = self.span() / steps;
        let is_on_a_step = |x: &f64| libm::remainder(x - self.xs[0], step).abs() <= noise;
        let is_common = (self.is_whole() || steps <= 1e5) && self.xs.iter().all(is_on_a_step);
        match self.xs.len() {
            1 => Some(1.0),
            2 => None,
            _ => (is_common && self.gaps().all(|gap| gap > step / 2.0)).then_some(step),
        }
    }

    fn gaps(self) -> impl Iterator<Item = f64> {
        self.xs.windows(2).map(|pair| pair[1] - pair[0])
    }

    fn span(self) -> f64 {
        self.xs[self.xs.len() - 1] - self.xs[0]
    }

    fn is_whole(self) -> bool {
        self.values.iter().all(|value| matches!(value, Value::Int(_)))
    }

    fn label(self, at: usize) -> String {
        self.values[at].brief()
    }
}

/// Which of the intervals of that width, counted from zero, holds `x`.
fn interval_of(x: f64, width: f64) -> f64 {
    (x / width + 1e-9).floor()
}
