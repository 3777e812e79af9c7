//! The standard streams, as the console of a script.

use std::io;

use super::progress::Meter;
use super::{answers, streams};
use crate::diagnostic::{Diagnostic, Sources};
use crate::host::{Channel, Console, Progress, Screen};
use crate::interpreter::Output;

/// Shows a prompt and reads a line.
pub type Ask = Box<dyn FnMut(&str) -> io::Result<Option<String>>>;

pub struct Terminal {
    /// Whether standard output is kept for JSON.
    prints_aside: bool,
    meter: Meter,
    /// What answers `ask`, if standard input does not.
    asker: Option<Ask>,
}

impl Terminal {
    pub fn new(output: Output, asker: Option<Ask>) -> Self {
        Self { prints_aside: output == Output::Json, meter: Meter::new(), asker }
    }

    fn writer(&self, channel: Channel) -> fn(&str) -> io::Result<()> {
        let is_aside = self.prints_aside && channel == Channel::Print;
        if is_aside { streams::write_aside } else { streams::write }
    }
}

impl Console for Terminal {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        self.meter.hide();
        self.writer(channel)(text)
    }

    fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.meter.hide();
        streams::report(diagnostic, sources);
    }

    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        streams::while_asking(|| match &mut self.asker {
            Some(ask) => ask(prompt),
            None => answers::ask(prompt, self.writer(Channel::Print)),
        })
    }

    fn screen(&self) -> Screen {
        if self.prints_aside { streams::aside_screen() } else { streams::screen() }
    }

    fn progress(&mut self, progress: Progress) {
        self.meter.update(progress);
    }
}
