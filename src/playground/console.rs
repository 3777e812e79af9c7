//! What a script shows and asks, as events. A script can print without end, so text is sent in
//! batches, and only so much of it.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::page;
use crate::diagnostic::{self, Cause, Diagnostic, Result, Sources};
use crate::host::{Channel, Console, Form, Progress, Shown};
use crate::show::exhibit::Exhibit;

/// What is shown between one question and the next. Of text beyond that, only the end is.
const MOST_TEXT_BYTES: usize = 200_000;
const MOST_BLOCKS: usize = 300;
const ENDING_BYTES: usize = 2_000;

/// The first prints are sent at once, since long work may follow any of them.
const PROMPT_PRINTS: usize = 200;
const MILLISECONDS_BETWEEN_EVENTS: f64 = 50.0;

/// Clones share one state.
#[derive(Clone, Default)]
pub struct PageConsole(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    /// The room for a chart, in pixels.
    width: f64,
    /// The echo of the running statement.
    echo: String,
    unsent: String,
    sent_at: f64,
    progress_at: f64,
    prints: usize,
    text_bytes: usize,
    blocks: usize,
}

impl State {
    fn is_full(&self) -> bool {
        self.text_bytes >= MOST_TEXT_BYTES || self.blocks >= MOST_BLOCKS
    }

    fn flush(&mut self) {
        if self.is_full() {
            if self.unsent.len() > 2 * ENDING_BYTES {
                self.unsent
                    .drain(..self.unsent.ceil_char_boundary(self.unsent.len() - ENDING_BYTES));
            }
        } else if !self.unsent.is_empty() {
            let end = self.unsent.ceil_char_boundary(MOST_TEXT_BYTES - self.text_bytes);
            page::send(&json!({"is": "text", "text": self.unsent.drain(..end).as_str()}));
            (self.text_bytes, self.sent_at) = (self.text_bytes + end, page::milliseconds());
        }
    }
}

impl PageConsole {
    pub fn set_width(&self, pixels: f64) {
        self.0.borrow_mut().width = pixels;
    }

    pub fn take_echo(&self) -> String {
        std::mem::take(&mut self.0.borrow_mut().echo)
    }

    pub fn print(&self, text: &str) {
        let state = &mut *self.0.borrow_mut();
        state.unsent += text;
        state.prints = state.prints.saturating_add(1);
        if state.prints < PROMPT_PRINTS
            || state.is_full()
            || page::milliseconds() - state.sent_at > MILLISECONDS_BETWEEN_EVENTS
        {
            state.flush();
        }
    }

    /// Sends anything that takes a place of its own on the page, if there is room.
    pub fn block(&self, event: &Json) {
        let state = &mut *self.0.borrow_mut();
        state.flush();
        if state.blocks < MOST_BLOCKS {
            state.blocks += 1;
            page::send(event);
        }
    }

    /// Sends what waits, and makes room for more.
    pub fn finish(&self) {
        let state = &mut *self.0.borrow_mut();
        state.flush();
        if state.is_full() {
            state.flush();
            page::send(&json!({"is": "cut"}));
            let ending = state.unsent.split_once('\n').unwrap_or_default().1;
            page::send(&json!({"is": "text", "text": ending}));
        }
        *state = State { width: state.width, ..State::default() };
    }

    /// `result` is the code and the echo of the statement that it is the value of.
    pub fn exhibit(&self, shown: Shown, result: Option<(&str, &str)>) -> Result<()> {
        let (width, blocks) = (self.0.borrow().width, self.0.borrow().blocks);
        if blocks >= MOST_BLOCKS {
            return Ok(());
        }
        let Exhibit { first, title, charts, table } = Exhibit::of(shown, width)?;
        let charts = charts.iter().map(
            |it| json!({"name": it.name, "svg": it.svg, "isGrid": it.is_grid, "file": it.file}),
        );
        let table = table.map(|table| {
            let columns = (table.columns.iter()).map(
                |it| json!({"name": it.name, "hasFigures": it.has_figures, "cells": it.cells}),
            );
            json!({
                "columns": Vec::from_iter(columns),
                "rowCount": table.row_count,
                "columnCount": table.column_count,
                "csv": table.csv,
            })
        });
        self.block(&json!({
            "is": "exhibit",
            "first": if first == Form::Chart { "chart" } else { "table" },
            "title": title,
            "code": result.map(|it| it.0),
            "echo": result.map(|it| it.1),
            "charts": Vec::from_iter(charts),
            "table": table,
        }));
        Ok(())
    }

    fn question(&self, question: &str, options: &[String]) -> Option<String> {
        self.finish();
        page::ask(&json!({"is": "question", "text": question.trim(), "options": options}))
    }
}

pub fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.cause {
        Cause::Warning => "warning",
        Cause::Note => "info",
        _ => "error",
    }
}

pub fn report(diagnostic: &Diagnostic, sources: &Sources) -> Json {
    let span = diagnostic.span.filter(|it| it.source == Default::default());
    let place = span
        .zip(sources.find(Default::default()))
        .map(|(span, script)| super::editor::Offsets::of(&script.text).range(span.range()));
    let text = diagnostic::render(diagnostic, sources, false);
    json!({"is": "report", "severity": severity(diagnostic), "text": text, "place": place})
}

impl Console for PageConsole {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        match channel {
            Channel::Results => self.0.borrow_mut().echo += text,
            Channel::Print => self.print(text),
        }
        Ok(())
    }

    fn show(&mut self, shown: Shown) -> Result<bool> {
        self.exhibit(shown, None).map(|()| true)
    }

    fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.block(&report(diagnostic, sources));
    }

    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        Ok(self.question(prompt, &[]))
    }

    fn offer(&mut self, question: &str, options: &[String]) -> Option<usize> {
        self.question(question, options)?.parse().ok()
    }

    fn progress(&mut self, progress: Progress) {
        let (state, now) = (&mut *self.0.borrow_mut(), page::milliseconds());
        if now - state.progress_at < MILLISECONDS_BETWEEN_EVENTS {
            return;
        }
        state.progress_at = now;
        state.flush();
        page::send(&match progress {
            Progress::Trials { done, total } => {
                json!({"is": "progress", "done": done, "total": total})
            }
            Progress::States { held } => json!({"is": "progress", "states": held}),
            Progress::Finished => json!({"is": "progress"}),
        });
    }
}
