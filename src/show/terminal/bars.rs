//! Bars that run across, with a row for each slot and a panel for each series, all to one scale.

use super::{CHART_WIDTH, Page, padding};
use crate::show::chart::{BarSeries, Bars};
use crate::show::label::{shorten, widest, width, wrap};

const LONGEST_BAR: usize = 48;

/// Panels that would leave less for a bar go below the others.
const SHORTEST_BAR: usize = 8;

const GUTTER: &str = "  ";

/// Lines of a panel's name, and of its heading.
const HEADING_LINES: usize = 4;

/// From one eighth of a cell to seven.
const EIGHTHS: [char; 7] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉'];

struct Panel {
    figure_width: usize,
    bar_width: usize,
    /// Columns left of zero, for negative amounts.
    zero: usize,
    columns_per_unit: f64,
}

pub fn draw(bars: &Bars, columns: usize, page: &mut Page) {
    let count = bars.series.len();
    let columns = if count == 1 { columns.min(CHART_WIDTH) } else { columns };
    let most = if bars.are_numbers { usize::MAX } else { columns / 3 };
    let labels: Vec<_> = bars.slots.iter().map(|slot| shorten(&bars.label(slot), most)).collect();
    let margin = widest(&labels);
    let readings =
        bars.series.iter().flat_map(|it| (0..labels.len()).map(|at| bars.reading(it, at)));
    let figure_width = widest(readings.chain([bars.figure(0.0)]));
    let (room, fixed) = (columns.saturating_sub(margin), GUTTER.len() + figure_width + 1);
    let across = count.div_ceil(count.div_ceil((room / (fixed + SHORTEST_BAR)).max(1)));
    let bar_width = (room / across).saturating_sub(fixed).clamp(4, LONGEST_BAR);
    let panel = Panel::new(bars, figure_width, bar_width);

    let is_plain_share = [&*bars.slot_name, &bars.measure_name] == ["outcome", "chance"];
    let names = [&*bars.measure_name, &bars.slot_name].into_iter().filter(|it| !it.is_empty());
    if !is_plain_share && names.clone().next().is_some() {
        let by = if bars.measure_name.starts_with("chance of at ") { " each " } else { " by " };
        let caption = Vec::from_iter(names).join(by);
        page.line(&page.bold(&shorten(&caption, columns)));
    }
    for (block, group) in bars.series.chunks(across).enumerate() {
        if block > 0 {
            page.line("");
        }
        match group {
            [only] if only.name.is_empty() && only.heading.is_empty() => {}
            [only] if only.name.is_empty() => {
                heading_lines(&only.heading, columns)
                    .iter()
                    .for_each(|it| page.line(&page.bold(it)));
            }
            _ => panel.headings(group, margin, page),
        }
        for (slot, label) in labels.iter().enumerate() {
            let space = padding(label, margin);
            let mut line = if bars.are_numbers { space + label } else { label.clone() + &space };
            for (at, series) in group.iter().enumerate() {
                let (figure, bar) = (bars.reading(series, slot), panel.bar(series, slot));
                let painted = page.coloured(&bar, block * across + at);
                line.extend([GUTTER, &padding(&figure, figure_width), &figure, " ", &painted]);
                line.push_str(&padding(&bar, bar_width));
            }
            page.line(&line);
        }
    }
}

impl Panel {
    fn new(bars: &Bars, figure_width: usize, bar_width: usize) -> Self {
        let (low, high) = (bars.extent().fold(0.0, f64::min), bars.extent().fold(0.0, f64::max));
        // Zero falls between two cells, which can cost each side a part of one.
        let usable = bar_width - usize::from(low < 0.0 && high > 0.0);
        let columns_per_unit = usable as f64 / (high - low).max(1e-300);
        let zero = (-low * columns_per_unit - 1e-9).ceil() as usize;
        Self { figure_width, bar_width, zero, columns_per_unit }
    }

    /// The names of the series, and under them their means and spreads.
    fn headings(&self, group: &[BarSeries], margin: usize, page: &mut Page) {
        let columns = self.figure_width + 1 + self.bar_width;
        let names = group.iter().map(|series| wrap(&series.name, columns, HEADING_LINES)).collect();
        let figures = group.iter().map(|series| heading_lines(&series.heading, columns)).collect();
        let parts: [(Vec<Vec<String>>, bool); 2] = [(names, true), (figures, false)];
        for (texts, is_bold) in parts {
            for row in 0..texts.iter().map(Vec::len).max().unwrap_or(0) {
                let mut line = " ".repeat(margin);
                for text in texts.iter().map(|lines| lines.get(row).map_or("", String::as_str)) {
                    let shown = if is_bold { page.bold(text) } else { text.to_owned() };
                    line.extend([GUTTER, &shown, &padding(text, columns)]);
                }
                page.line(&line);
            }
        }
    }

    /// The bar, shaded where it is uncertain: darker up to its height, and lighter beyond.
    fn bar(&self, series: &BarSeries, slot: usize) -> String {
        let Some(height) = series.heights[slot] else { return String::new() };
        let column = |x: f64| {
            ((self.zero as f64 + x * self.columns_per_unit).round() as usize).min(self.bar_width)
        };
        let Some([low, high]) =
            series.interval(slot).map(|it| it.map(column)).filter(|it| it[0] < it[1])
        else {
            return self.solid(height);
        };
        let filled = self.zero.min(column(height))..self.zero.max(column(height));
        let shade = |at| match (filled.contains(&at), (low..high).contains(&at)) {
            (true, false) => '█',
            (true, true) => '▓',
            (false, true) => '░',
            (false, false) => ' ',
        };
        (0..high.max(filled.end)).map(shade).collect()
    }

    /// Anything but zero gets a sliver.
    fn solid(&self, height: f64) -> String {
        let length = height.abs() * self.columns_per_unit;
        if height < 0.0 {
            // Blocks that fill a cell from the right come only in halves.
            let halves = ((length * 2.0).round() as usize).min(2 * self.zero);
            let tip = if halves == 0 { "▕" } else { ["", "▐"][halves % 2] };
            let bar = tip.to_owned() + &"█".repeat(halves / 2);
            padding(&bar, self.zero) + &bar
        } else {
            let eighths = ((length * 8.0).round() as usize).max(usize::from(height > 0.0));
            let mut bar = " ".repeat(self.zero) + &"█".repeat(eighths / 8);
            bar.extend((eighths % 8).checked_sub(1).map(|part| EIGHTHS[part]));
            bar
        }
    }
}

/// Breaks only between figures, so that none is parted from its name.
fn heading_lines(heading: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for figure in heading.split_terminator(", ") {
        match lines.last_mut() {
            Some(line) if width(line) + 2 + width(figure) <= columns => line.extend([", ", figure]),
            _ => lines.push(figure.to_owned()),
        }
    }
    lines
}
