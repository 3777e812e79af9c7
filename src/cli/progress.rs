//! The progress bar of a long study.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::host::Progress;

/// A study that ends sooner shows nothing.
const DELAY: Duration = Duration::from_secs(1);

const TRIALS: &str = "{wide_bar} {percent:>3}% of {human_len} trials, {eta} left ";
const STATES: &str = "{spinner} solving: {human_pos} states";

pub struct Meter {
    is_on_terminal: bool,
    began: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn new() -> Self {
        Self { is_on_terminal: io::stderr().is_terminal(), began: None, bar: None }
    }

    pub fn update(&mut self, progress: Progress) {
        let (position, length, template) = match progress {
            Progress::Trials { done, total } => (done, Some(total), TRIALS),
            Progress::States { held } => (held as u64, None, STATES),
            Progress::Finished => {
                self.began = None;
                return self.hide();
            }
        };
        if !self.is_on_terminal || self.began.get_or_insert_with(Instant::now).elapsed() < DELAY {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(template).expect("the templates are sound");
            let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
            let bar = bar.with_style(style).with_position(position);
            // The trials done so far did not take the no time that the new bar has seen.
            bar.reset_eta();
            bar
        });
        bar.set_position(position);
    }

    /// Makes way for other output. The next update brings it back.
    pub fn hide(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}
