//! Rolls files: an optional first line `seed N`, then one number for each draw.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source, SourceId, Span};

const ROLLS_PER_LINE: usize = 20;

/// A rolls file being read. Every word in it is known to be a number.
pub struct Replay {
    source: Arc<Source>,
    id: SourceId,
    seed: Option<u64>,
    offset: usize,
    rolls_used: u64,
    end: End,
}

#[derive(PartialEq)]
enum End {
    NotReached,
    Passed,
    Reported,
}

impl Replay {
    pub fn new(source: Arc<Source>, id: SourceId) -> Result<Self> {
        let mut replay =
            Self { source, id, seed: None, offset: 0, rolls_used: 0, end: End::NotReached };
        replay.read_seed()?;
        let first_roll = replay.offset;
        while let Some(word) = replay.next_word() {
            if replay.real(&word).is_none() {
                return Err(Diagnostic::error("a rolls file holds only numbers")
                    .at(replay.span(word))
                    .hint("separate them with spaces, commas or new lines; only the first line may be `seed N`"));
            }
        }
        replay.offset = first_roll;
        Ok(replay)
    }

    /// The seed for everything that the file does not hold.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// The note that the generator has taken over, once, after it has.
    pub fn take_end_note(&mut self) -> Option<Diagnostic> {
        (self.end == End::Passed).then(|| {
            self.end = End::Reported;
            let (name, count) = (&self.source.name, self.rolls_used);
            Diagnostic::new(
                crate::diagnostic::Cause::Note,
                format!("the rolls in {name} ran out after {count}, so the generator took over"),
            )
        })
    }

    /// The next roll as one of `count` answers from 0, which the file has from `first`.
    pub(super) fn next_whole(
        &mut self,
        first: i64,
        count: u64,
        is_possible: impl Fn(u64) -> bool,
    ) -> Result<Option<u64>> {
        let Some(word) = self.next_roll() else { return Ok(None) };
        let answer = self.whole(&word).and_then(|n| u64::try_from(n.checked_sub(first)?).ok());
        match answer.filter(|answer| *answer < count) {
            Some(answer) if is_possible(answer) => Ok(Some(answer)),
            Some(_) => Err(self.impossible(word, "that outcome has no chance")),
            None => {
                let last = first + (count - 1) as i64;
                let reason = format_args!("this draw gives a whole number from {first} to {last}");
                Err(self.impossible(word, reason))
            }
        }
    }

    pub(super) fn next_real(
        &mut self,
        name: &str,
        is_possible: impl Fn(f64) -> bool,
    ) -> Result<Option<f64>> {
        let Some(word) = self.next_roll() else { return Ok(None) };
        match self.real(&word) {
            Some(x) if is_possible(x) => Ok(Some(x)),
            _ => Err(self.impossible(word, format_args!("`{name}` cannot give it"))),
        }
    }

    fn read_seed(&mut self) -> Result<()> {
        match self.next_word() {
            Some(word) if self.source.text[word.clone()].eq_ignore_ascii_case("seed") => {
                let line_end = self.source.text[word.end..].find(['\n', '\r']);
                let line_end = line_end.map_or(usize::MAX, |length| word.end + length);
                let number = self.next_word().filter(|number| number.start < line_end);
                self.seed = number.and_then(|number| self.source.text[number].parse().ok());
                if self.seed.is_none() {
                    return Err(Diagnostic::error("`seed` needs a whole number from 0 after it")
                        .at(self.span(word))
                        .hint("write the first line as `seed 42`"));
                }
            }
            _ => self.offset = 0,
        }
        Ok(())
    }

    fn next_roll(&mut self) -> Option<Range<usize>> {
        let word = self.next_word();
        match word {
            Some(_) => self.rolls_used += 1,
            None if self.end == End::NotReached => self.end = End::Passed,
            None => {}
        }
        word
    }

    fn next_word(&mut self) -> Option<Range<usize>> {
        // Semicolons and quotes are how a spreadsheet saves a row of numbers.
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{feff}');
        let text = &self.source.text;
        let start = text.len() - text[self.offset..].trim_start_matches(is_gap).len();
        self.offset = text[start..].find(is_gap).map_or(text.len(), |length| start + length);
        (start < self.offset).then_some(start..self.offset)
    }

    fn whole(&self, word: &Range<usize>) -> Option<i64> {
        let exact = self.source.text[word.clone()].parse().ok();
        exact.or_else(|| crate::value::Value::finite(self.real(word)?)?.to_i64())
    }

    fn real(&self, word: &Range<usize>) -> Option<f64> {
        let word = &self.source.text[word.clone()];
        let x = word.parse().or_else(|_| word.replace('−', "-").parse());
        x.ok().filter(|x: &f64| x.is_finite())
    }

    fn span(&self, word: Range<usize>) -> Span {
        Span { source: self.id, start: word.start as u32, end: word.end as u32 }
    }

    fn impossible(&self, word: Range<usize>, reason: impl Display) -> Diagnostic {
        let (name, roll) = (&self.source.name, &self.source.text[word.clone()]);
        Diagnostic::error(format!("roll {} in {name} is {roll}, but {reason}", self.rolls_used))
            .label(self.span(word), "this roll")
            .hint("rolls fit only a script that makes the same draws in the same order")
    }
}

/// A rolls file being written.
pub struct Recorder {
    sink: Box<dyn Write>,
    rolls_written: usize,
}

impl Recorder {
    pub fn new(mut sink: Box<dyn Write>, seed: u64) -> Result<Self> {
        write!(sink, "seed {seed}").map_err(cannot_record)?;
        Ok(Self { sink, rolls_written: 0 })
    }

    pub(super) fn write(&mut self, roll: impl Display) -> Result<()> {
        let gap = if self.rolls_written.is_multiple_of(ROLLS_PER_LINE) { '\n' } else { ' ' };
        self.rolls_written += 1;
        write!(self.sink, "{gap}{roll}").map_err(cannot_record)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.sink.flush().map_err(cannot_record)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Every roll has been flushed and checked by now: this is only the last line's ending.
        let _ = writeln!(self.sink).and_then(|()| self.sink.flush());
    }
}

fn cannot_record(error: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot record the rolls: {error}"))
}
