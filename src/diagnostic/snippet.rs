//! The lines of source that a diagnostic points at, drawn by ariadne.
//!
//! Ariadne trusts its spans and prints a line whole, so it never sees the script. Each place is cut
//! out as a short, safe excerpt, which ariadne takes for a file of one line.

use std::fmt::{self, Debug, Display};
use std::ops::Range;

use ariadne::{Cache, Color, Config, IndexType, Label, Report, ReportKind};

use super::tame::{tame, visible};
use super::{Diagnostic, Sources, Span, is_line_ending, line_number};

/// Places shown, the diagnostic's own included.
const PLACES: usize = 3;

/// Characters in an excerpt, and how many of them lead up to the place when the line is longer.
const WIDTH: usize = 100;
const LEAD: usize = 40;

const NAME_CHARS: usize = 200;

/// The name that ariadne is given for every excerpt. No excerpt can hold it.
const PLACEHOLDER: &str = "\0";

/// Where a span starts, and the line that it starts on.
pub struct Position<'a> {
    name: &'a str,
    number: usize,
    line: &'a str,
    /// The part of the span that is on `line`.
    marked: Range<usize>,
}

impl<'a> Position<'a> {
    pub fn of(span: Span, sources: &'a Sources) -> Option<Self> {
        let source = sources.find(span.source)?;
        let text = &source.text;
        let at = text.floor_char_boundary(span.start as usize);
        let start = text[..at].trim_end_matches(|c| !is_line_ending(c)).len();
        let end = text[at..].find(is_line_ending).map_or(text.len(), |length| at + length);
        let marked_end = text.floor_char_boundary(span.end as usize).clamp(at, end);
        Some(Self {
            name: &source.name,
            number: line_number(text, at),
            line: &text[start..end],
            marked: at - start..marked_end - start,
        })
    }

    /// The part of the line to show.
    fn window(&self) -> Range<usize> {
        let end_from = |start: usize| {
            let beyond = self.line[start..].char_indices().nth(WIDTH);
            beyond.map_or(self.line.len(), |(length, _)| start + length)
        };
        if self.marked.end <= end_from(0) {
            return 0..end_from(0);
        }
        let lead = self.line[..self.marked.start].char_indices().nth_back(LEAD);
        let start = lead.map_or(0, |(at, _)| at);
        start..end_from(start)
    }

    /// The text to show, and the characters of it to mark, which are never none.
    fn excerpt(&self) -> (String, Range<usize>) {
        let window = self.window();
        let marked_end = self.marked.end.min(window.end);
        let mut text = String::from(if window.start > 0 { "…" } else { "" });
        text += &visible(&self.line[window.start..self.marked.start]);
        let start = text.chars().count();
        text += &visible(&self.line[self.marked.start..marked_end]);
        let end = text.chars().count().max(start + 1);
        text += &visible(&self.line[marked_end..window.end]);
        text += if window.end < self.line.len() { "…" } else { " " };
        (text, start..end)
    }
}

impl Display for Position<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let column = 1 + visible(&self.line[..self.marked.start]).chars().count();
        write!(out, "{}:{}:{column}", tame(self.name, NAME_CHARS), self.number)
    }
}

#[derive(Default)]
struct Excerpts<'a>(Vec<(Position<'a>, ariadne::Source)>);

impl<'a> Excerpts<'a> {
    /// The span of `position` among the excerpts. Places that fit in one excerpt share it.
    fn add(&mut self, position: Position<'a>) -> (usize, Range<usize>) {
        let (text, marked) = position.excerpt();
        let same = self.0.iter().position(|(other, _)| {
            std::ptr::eq(other.line, position.line) && other.window() == position.window()
        });
        let id = same.unwrap_or_else(|| {
            self.0.push((position, text.into()));
            self.0.len() - 1
        });
        (id, marked)
    }

    /// Ariadne's drawing without its title, and with true positions in place of the excerpts' own.
    fn renumber(&self, drawn: &str) -> String {
        let mut positions = self.0.iter().map(|(position, _)| position);
        let width = positions.clone().map(|at| at.number.to_string().len()).max().unwrap_or(1);
        let indent = " ".repeat(width - 1);
        let mut unnumbered = None;
        let mut out = String::new();
        for line in drawn.lines().skip(1).map(str::trim_end) {
            if let Some((before, after)) = line.split_once(PLACEHOLDER)
                && let Some(position) = positions.next()
            {
                unnumbered = Some(position.number);
                let after = after.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
                out += &format!("{indent}{before}{position}{after}\n");
            } else if let Some(number) = unnumbered.take_if(|_| line.contains("1 │")) {
                out += &(line.replacen("1 │", &format!("{number:>width$} │"), 1) + "\n");
            } else {
                out += &format!("{indent}{line}\n");
            }
        }
        out
    }
}

impl Cache<usize> for Excerpts<'_> {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&ariadne::Source, impl Debug> {
        self.0.get(*id).map(|(_, source)| source).ok_or(())
    }

    fn display<'a>(&self, _: &'a usize) -> Option<impl Display + 'a> {
        Some(PLACEHOLDER)
    }
}

/// Empty if the diagnostic has no place.
pub fn snippet(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let Some(span) = diagnostic.span else { return String::new() };
    let labels = diagnostic.labels.iter().map(|(span, words)| (*span, words.as_str()));
    let own = labels.clone().find(|(other, _)| *other == span).unwrap_or((span, "here"));
    let others = labels.filter(|(other, _)| *other != span).map(|label| (label, Color::Blue));
    let hue = if diagnostic.is_error() { Color::Red } else { Color::Yellow };

    let mut excerpts = Excerpts::default();
    let mut marks = Vec::new();
    for ((span, words), hue) in [(own, hue)].into_iter().chain(others).take(PLACES) {
        let Some(position) = Position::of(span, sources) else { continue };
        let (id, marked) = excerpts.add(position);
        let label = Label::new((id, marked)).with_order(id as i32);
        marks.push(label.with_message(tame(words, WIDTH)).with_color(hue));
    }
    let config = Config::new().with_index_type(IndexType::Char).with_color(colour);
    let report = Report::build(ReportKind::Error, (0, 0..0)).with_config(config).with_labels(marks);
    let mut drawn = Vec::new();
    match report.finish().write(&mut excerpts, &mut drawn) {
        Ok(()) => excerpts.renumber(&String::from_utf8_lossy(&drawn)),
        Err(_) => String::new(),
    }
}
