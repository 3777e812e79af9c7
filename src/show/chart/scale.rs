//! An axis of numbers, with ticks at round ones.

use super::figures;
use crate::show::format::Format;

/// A range narrower than this part of its numbers is only their rounding.
const FLAT: f64 = 1e-10;

#[derive(Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    step: f64,
}

impl Scale {
    /// From the least of `values` to the greatest, with at most `steps` between ticks. Whole numbers
    /// get whole ticks.
    pub fn tight(values: impl Iterator<Item = f64>, steps: usize) -> Self {
        let (mut low, mut high, mut is_whole) = (f64::MAX, f64::MIN, true);
        for x in values {
            (low, high, is_whole) = (low.min(x), high.max(x), is_whole && x.fract() == 0.0);
        }
        let size = low.abs().max(high.abs());
        if high - low <= (size * FLAT).max(1e-300) {
            let margin = if size > 1e-200 { size / 10.0 } else { 1.0 };
            (low, high) = (low - margin, high + margin);
        }
        let step = round_step((high - low) / steps.max(1) as f64);
        Self { low, high, step: if is_whole { step.max(1.0) } else { step } }
    }

    /// As [`Self::tight`], but widened to start and end on a tick.
    pub fn rounded(values: impl Iterator<Item = f64>, steps: usize) -> Self {
        let Self { low, high, step } = Self::tight(values, steps);
        let (low, high) = ((low / step + 1e-6).floor() * step, (high / step - 1e-6).ceil() * step);
        Self { low, high: high.max(low + step), step }
    }

    /// As [`Self::rounded`], for numbers that will be written in a format.
    pub fn rounded_in(
        values: impl Iterator<Item = f64>,
        steps: usize,
        format: Option<Format>,
    ) -> Self {
        let factor = if format.is_some_and(Format::is_percent) { 100.0 } else { 1.0 };
        let Self { low, high, step } = Self::rounded(values.map(|x| x * factor), steps);
        Self { low: low / factor, high: high / factor, step: step / factor }
    }

    /// Where `x` is, from 0 at the low end to 1 at the high.
    pub fn place(&self, x: f64) -> f64 {
        ((x - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// As [`Self::ticks`], in a format. That is given more places if the ticks need them.
    pub fn ticks_in(&self, format: Option<Format>) -> Vec<(f64, String)> {
        let places = |step: f64| (-libm::log10(step) - 1e-6).ceil().max(0.0) as usize;
        let format = match format {
            Some(Format::Percent(_)) if self.step >= 1e-8 => {
                Format::Percent(Some(places(self.step * 100.0)))
            }
            Some(Format::Places(asked)) if self.step >= 1e-6 => {
                Format::Places(asked.max(places(self.step)))
            }
            _ => return self.ticks(),
        };
        let written =
            |(x, plain): (f64, _)| (x, if x.abs() < 1e12 { format.write(x) } else { plain });
        self.ticks().into_iter().map(written).collect()
    }

    /// Each round number in the range, with its label.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let first = (self.low / self.step - 1e-3).ceil() as i64;
        let last = (self.high / self.step + 1e-3).floor() as i64;
        let label = |x: f64| match self.step {
            1e-6..1.0 => format!("{x:.*}", (-libm::log10(self.step) - 1e-6).ceil() as usize),
            _ => figures::plain(x),
        };
        (first..=last).map(|n| n as f64 * self.step).map(|x| (x, label(x))).collect()
    }
}

/// The least of 1, 2, 5, 10, 20… (or 0.5, 0.2…) that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    steps.into_iter().find(|step| *step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}
