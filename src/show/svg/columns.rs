//! Upright bars along an axis of numbers. Where bars side by side would be too thin to read, each
//! series is a line through their tops.

use super::document::{Anchor, Document, Face, measure};
use super::frame::{Frame, Gauge, LABEL_DROP};
use super::heading::{self, Sample};
use super::lines::MOST_MARKERS;
use super::style::{self, GATHERED, INK, Look};
use crate::show::chart::{BarSeries, Bars, Line, Measure, Ruler, Scale, Slot, SlotKind, figures};
use crate::show::options::Kind;

/// The most series that stand side by side, and the most bars that they may have in all.
const SIDE_BY_SIDE: (usize, usize) = (3, 64);

const WIDEST_BAR: f64 = 96.0;

/// The part of a slot that its bars fill.
const FILL: f64 = 0.84;

/// Whether the slots are numbers that can be labelled along the bottom.
pub fn suit(bars: &Bars, room: f64) -> bool {
    bars.are_numbers && (bars.ruler.is_some() || labels_fit(bars, room - 120.0))
}

pub fn draw(document: &mut Document, bars: &Bars) {
    let count = bars.series.len();
    let is_crowded = count > SIDE_BY_SIDE.0 || count * bars.slots.len() > SIDE_BY_SIDE.1;
    let is_cumulative = matches!(bars.measure, Measure::AtLeast | Measure::AtMost);
    let suits_lines = count > 1 && (is_crowded || is_cumulative);
    let as_lines = bars.ruler.is_some() && bars.kind.map_or(suits_lines, |kind| kind != Kind::Bars);
    let looks = style::looks(count);
    heading::of_bars(document, bars, &looks, if as_lines { Sample::Line } else { Sample::Swatch });
    let is_unbinned = as_lines && is_cumulative;
    let x_name = match bars.ruler.and_then(|ruler| ruler.bin).filter(|_| !is_unbinned) {
        Some(width) => format!("{}, in bins of {}", bars.slot_name, figures::plain(width)),
        None => bars.slot_name.clone(),
    };
    let frame = Frame::draw(document, Gauge::of_bars(bars), &x_name, &bars.measure_name);
    let pitch = (frame.right - frame.left) / bars.slots.len() as f64;
    let plot = Plot { bars, frame, pitch, as_lines };
    for (number, (series, look)) in bars.series.iter().zip(&looks).enumerate() {
        if as_lines {
            plot.line(document, series, look, number);
        } else {
            plot.bars(document, series, look, number);
        }
    }
    plot.frame.baseline(document, plot.frame.y(0.0));
    plot.labels(document);
}

fn labels_fit(bars: &Bars, width: f64) -> bool {
    let pitch = width / bars.slots.len() as f64;
    let widths: Vec<f64> =
        bars.slots.iter().map(|slot| measure(&short_label(bars, slot))).collect();
    widths.windows(2).all(|pair| (pair[0] + pair[1]) / 2.0 + 2.0 <= pitch)
}

/// The name of the axis already says "at least".
fn short_label(bars: &Bars, slot: &Slot) -> String {
    if slot.kind == SlotKind::One { slot.first.clone() } else { bars.label(slot) }
}

struct Plot<'a> {
    bars: &'a Bars,
    frame: Frame,
    /// The width of a slot.
    pitch: f64,
    as_lines: bool,
}

impl Plot<'_> {
    fn middle(&self, slot: usize) -> f64 {
        self.frame.left + (slot as f64 + 0.5) * self.pitch
    }

    /// Where the number `x` is. A cumulative bar gives the height at one end of its bin, so that end
    /// is put under the bar's middle.
    fn across(&self, ruler: Ruler, x: f64) -> f64 {
        let slots = &self.bars.slots;
        let left = self.frame.left + if slots[0].is_tail() { self.pitch } else { 0.0 };
        let width = slots.iter().filter(|slot| !slot.is_tail()).count() as f64 * self.pitch;
        let [low, high] = self.ends(ruler);
        left + (x - low) / (high - low) * width
    }

    /// The numbers at the outer edges of the slots between the tails.
    fn ends(&self, ruler: Ruler) -> [f64; 2] {
        let to_end =
            ruler.bin.filter(|_| !self.as_lines).map_or(0.0, |bin| (bin - ruler.step) / 2.0);
        match self.bars.measure {
            Measure::AtMost => ruler.ends.map(|end| end + to_end),
            Measure::AtLeast => ruler.ends.map(|end| end - to_end),
            Measure::Share | Measure::Amount => ruler.ends,
        }
    }

    fn bars(&self, document: &mut Document, series: &BarSeries, look: &Look, number: usize) {
        let (bars, count) = (self.bars, self.bars.series.len() as f64);
        let width = (self.pitch * FILL / count).min(WIDEST_BAR);
        let room = if count > 1.0 { width } else { self.pitch };
        let figures_fit = bars.heights().all(|height| measure(&bars.figure(height)) <= room);
        for (at, (slot, height)) in bars.slots.iter().zip(&series.heights).enumerate() {
            let Some(height) = *height else { continue };
            let left = self.middle(at) + (number as f64 - count / 2.0) * width;
            let (base, away) = (self.frame.y(0.0), if height < 0.0 { 1.0 } else { -1.0 });
            let least = if height == 0.0 { 0.0 } else { 1.5 };
            let end = base + away * (self.frame.y(height) - base).abs().max(least);
            let colour = if slot.is_tail() && count == 1.0 { GATHERED } else { &look.colour };
            document.bar((left, base), (left + width, end), colour, &bars.tip(series, at));
            let (middle, mut top) = (left + width / 2.0, end.min(base));
            if let Some([low, high]) = series.interval(at).map(|it| it.map(|end| self.frame.y(end)))
            {
                document.whisker((middle, low), (middle, high), INK);
                top = top.min(high);
            }
            if figures_fit {
                let above = (middle, top - 9.0);
                document.text(above, Anchor::Middle, Face::Label, &bars.figure(height));
            }
        }
    }

    fn line(&self, document: &mut Document, series: &BarSeries, look: &Look, number: usize) {
        let point = |at: usize, height: f64| (self.middle(at), self.frame.y(height));
        let heights = || series.heights.iter().copied().enumerate();
        let unbinned = self.bars.ruler.filter(|_| !series.unbinned.is_empty());
        let own = heights().filter(|(at, _)| unbinned.is_none() || self.bars.slots[*at].is_tail());
        let mut filled: Vec<_> = own.filter_map(|(at, height)| Some(point(at, height?))).collect();
        if let Some(ruler) = unbinned {
            filled.extend(
                series.unbinned.iter().map(|(x, y)| (self.across(ruler, *x), self.frame.y(*y))),
            );
        }
        let filled = Line::new(String::new(), filled);
        let (Some(first), Some(last)) = (filled.points.first(), filled.points.last()) else {
            return;
        };
        if self.bars.measure == Measure::Amount || unbinned.is_some() {
            document.curve(&filled.points, look);
        } else {
            // Between its own outcomes, a gap is a chance of zero.
            let all = heights().map(|(at, height)| point(at, height.unwrap_or(0.0)));
            let within: Vec<_> = all.filter(|(x, _)| (first.0..=last.0).contains(x)).collect();
            document.curve(&within, look);
        }
        filled.marked(MOST_MARKERS, number).for_each(|point| document.marker(point, look));
    }

    fn labels(&self, document: &mut Document) {
        let (bars, frame) = (self.bars, &self.frame);
        let labelled = |(at, slot)| (self.middle(at), short_label(bars, slot));
        let slots = || bars.slots.iter().enumerate();
        let is_unbinned = self.as_lines && bars.series.iter().any(|it| !it.unbinned.is_empty());
        let needs_ticks = is_unbinned || !labels_fit(bars, frame.right - frame.left);
        let Some(ruler) = bars.ruler.filter(|_| needs_ticks) else {
            for (x, label) in slots().map(labelled) {
                document.text((x, frame.bottom + LABEL_DROP), Anchor::Middle, Face::Quiet, &label);
            }
            return;
        };
        let [low, high] = self.ends(ruler);
        let ends = if ruler.is_whole { [low.ceil(), high.floor()] } else { [low, high] };
        let ticks = Scale::tight(ends.into_iter(), 12).ticks().into_iter();
        let ticks = ticks.map(|(x, label)| (self.across(ruler, x), label));
        frame
            .ticks(document, slots().filter(|(_, slot)| slot.is_tail()).map(labelled).chain(ticks));
    }
}
