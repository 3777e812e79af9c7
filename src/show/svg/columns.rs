//! Upright bars along an axis of numbers. Where bars side by side would be too thin to read, each
//! series is a line through their tops.

use super::document::{Anchor, Document, Face, WIDTH, measure};
use super::frame::{Frame, Gauge, LABEL_DROP};
use super::heading::{self, Sample};
use super::lines::MOST_MARKERS;
use super::style::{self, GATHERED, Look};
use crate::show::chart::{BarSeries, Bars, Line, Measure, Scale, Slot, SlotKind, figures};

/// The most series that stand side by side, and the most bars that they may have in all.
const SIDE_BY_SIDE: (usize, usize) = (3, 64);

const WIDEST_BAR: f64 = 96.0;

/// The part of a slot that its bars fill.
const FILL: f64 = 0.84;

/// Whether the slots are numbers that can be labelled along the bottom.
pub fn suit(bars: &Bars) -> bool {
    bars.are_numbers && (bars.ruler.is_some() || labels_fit(bars, WIDTH - 120.0))
}

pub fn draw(document: &mut Document, bars: &Bars) {
    let count = bars.series.len();
    let is_crowded = count > SIDE_BY_SIDE.0 || count * bars.slots.len() > SIDE_BY_SIDE.1;
    let is_cumulative = matches!(bars.measure, Measure::AtLeast | Measure::AtMost);
    let as_lines = count > 1 && bars.ruler.is_some() && (is_crowded || is_cumulative);
    let looks = style::looks(count);
    heading::of_bars(document, bars, &looks, if as_lines { Sample::Line } else { Sample::Swatch });
    let x_name = match bars.ruler.and_then(|ruler| ruler.bin) {
        Some(width) => format!("{}, in bins of {}", bars.slot_name, figures::plain(width)),
        None => bars.slot_name.clone(),
    };
    let frame = Frame::draw(document, Gauge::of_bars(bars), &x_name, &bars.measure_name);
    let pitch = (frame.right - frame.left) / bars.slots.len() as f64;
    let plot = Plot { bars, frame, pitch };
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
}

impl Plot<'_> {
    fn middle(&self, slot: usize) -> f64 {
        self.frame.left + (slot as f64 + 0.5) * self.pitch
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
            document.bar(
                (left, base),
                (left + width, end),
                colour,
                &bars.tip(series, slot, height),
            );
            if figures_fit {
                let above = (left + width / 2.0, end.min(base) - 9.0);
                document.text(above, Anchor::Middle, Face::Label, &bars.figure(height));
            }
        }
    }

    fn line(&self, document: &mut Document, series: &BarSeries, look: &Look, number: usize) {
        let point = |at: usize, height: f64| (self.middle(at), self.frame.y(height));
        let heights = || series.heights.iter().copied().enumerate();
        let filled = heights().filter_map(|(at, height)| Some(point(at, height?)));
        let filled = Line::new(String::new(), filled.collect());
        let (Some(first), Some(last)) = (filled.points.first(), filled.points.last()) else {
            return;
        };
        if self.bars.measure == Measure::Amount {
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
        let Some(ruler) = bars.ruler.filter(|_| !labels_fit(bars, frame.right - frame.left)) else {
            for (x, label) in slots().map(labelled) {
                document.text((x, frame.bottom + LABEL_DROP), Anchor::Middle, Face::Quiet, &label);
            }
            return;
        };
        let left = frame.left + if bars.slots[0].is_tail() { self.pitch } else { 0.0 };
        let width = slots().filter(|(_, slot)| !slot.is_tail()).count() as f64 * self.pitch;
        let [low, high] = ruler.ends;
        let ends = if ruler.is_whole { [low.ceil(), high.floor()] } else { ruler.ends };
        let ticks = Scale::tight(ends.into_iter(), 12).ticks().into_iter();
        let ticks = ticks.map(|(x, label)| (left + (x - low) / (high - low) * width, label));
        frame
            .ticks(document, slots().filter(|(_, slot)| slot.is_tail()).map(labelled).chain(ticks));
    }
}
