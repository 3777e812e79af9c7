//! Bars that run across, one below another, which leaves room for names of any length.

use super::document::{Anchor, Document, Face, LINE_HEIGHT, MARGIN, SMALL, measure, wrap};
use super::frame::{Gauge, LABEL_DROP, axis_name};
use super::heading::{self, Sample};
use super::style::{self, GATHERED, GRID, INK, MUTED};
use crate::show::chart::{Bars, Measure, SlotKind};

const WIDEST_LABEL: f64 = 250.0;
const LABEL_LINES: usize = 3;

/// Between one slot's bars and the next's.
const GAP: f64 = 9.0;

pub fn draw(document: &mut Document, bars: &Bars) {
    let count = bars.series.len();
    let looks = style::looks(count);
    heading::of_bars(document, bars, &looks, Sample::Swatch);

    let widest_label = WIDEST_LABEL.min(document.room * 0.35);
    let label = |slot| wrap(&bars.label(slot), SMALL, widest_label, LABEL_LINES);
    let labels: Vec<Vec<String>> = bars.slots.iter().map(label).collect();
    let label_width = labels.iter().flatten().map(|line| measure(line)).fold(0.0, f64::max);
    let figure_width = bars.heights().map(|it| measure(&bars.figure(it))).fold(0.0, f64::max);
    let (left, right) = (MARGIN + label_width + 10.0, document.room - MARGIN - figure_width);
    let gauge = Gauge::of_bars(bars);
    let x = |place: f64| left + place * (right - left);
    let zero = x(gauge.place(0.0));

    let thickness = if count == 1 && bars.slots.len() <= 12 { 24.0 } else { 14.0 };
    let group = thickness * count as f64;
    let pitch = |lines: &Vec<String>| group.max(lines.len() as f64 * LINE_HEIGHT) + GAP;
    if bars.measure == Measure::Amount || bars.slot_name != "outcome" {
        let name = wrap(&bars.slot_name, SMALL, document.room - 2.0 * MARGIN, 1).concat();
        let start = (left - 10.0 - measure(&name)).max(MARGIN);
        let (x, anchor) =
            if start > MARGIN { (left - 10.0, Anchor::End) } else { (start, Anchor::Start) };
        document.text((x, document.bottom + 10.0), anchor, Face::Quiet, &name);
        document.bottom += if name.is_empty() { 0.0 } else { LINE_HEIGHT };
    }
    let mut top = document.bottom + 6.0;
    let bottom = top + labels.iter().map(pitch).sum::<f64>();
    let stride = ((gauge.label_width() + 8.0) * gauge.ticks.len() as f64 / (right - left)).ceil();
    for (place, label) in gauge.ticks.iter().step_by(stride as usize) {
        document.rule((x(*place), top), (x(*place), bottom), GRID);
        document.text((x(*place), bottom + LABEL_DROP - 3.0), Anchor::Middle, Face::Quiet, label);
    }
    let axis = ((zero, top), (zero, bottom));

    for (at, (slot, lines)) in bars.slots.iter().zip(&labels).enumerate() {
        let middle = top + pitch(lines) / 2.0;
        top += pitch(lines);
        for (row, line) in lines.iter().enumerate() {
            let y = middle + (row as f64 - (lines.len() - 1) as f64 / 2.0) * LINE_HEIGHT;
            document.text((left - 10.0, y), Anchor::End, Face::Label, line);
        }
        for (number, (series, look)) in bars.series.iter().zip(&looks).enumerate() {
            let Some(height) = series.heights[at] else { continue };
            let least = if height == 0.0 { 0.0 } else { 1.5 };
            let end = zero + (x(gauge.place(height)) - zero).abs().max(least).copysign(height);
            let y = middle - group / 2.0 + number as f64 * thickness;
            let colour =
                if slot.kind == SlotKind::Others && count == 1 { GATHERED } else { &look.colour };
            document.bar((zero, y), (end, y + thickness - 1.0), colour, &bars.tip(series, at));
            let (level, mut far) = (y + thickness / 2.0 - 0.5, end.max(zero));
            if let Some([low, high]) =
                series.interval(at).map(|it| it.map(|end| x(gauge.place(end))))
            {
                document.whisker((low, level), (high.max(low + 0.1), level), INK);
                far = far.max(high);
            }
            let beside = (far + 5.0, level);
            document.text(beside, Anchor::Start, Face::Label, &bars.figure(height));
        }
    }
    document.rule(axis.0, axis.1, MUTED);
    document.bottom = bottom + LABEL_DROP;
    axis_name(document, [left, right], &bars.measure_name);
}
