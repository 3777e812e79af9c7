//! How deeply each line is indented.
//!
//! What is in a bracket stands one step deeper than the line that opens it, however many brackets
//! that line opens. So does a line that carries on a statement or an item.

use super::lines::Line;
use crate::syntax::{Kind, Place};

/// An open bracket, or the script itself.
#[derive(Default)]
struct Level {
    /// The depth of its closer.
    outside: usize,
    /// The depth of a statement or an item that starts a line.
    inside: usize,
    /// The depth at which the current statement or item started.
    item: usize,
    /// The depth of its latest `if`, `while` or `for`, from which a body and an `else` count.
    control: Option<usize>,
}

#[derive(Default)]
struct Indenter {
    innermost: Level,
    outer: Vec<Level>,
    /// The depth of the current line, or of an earlier one whose bracket it has closed.
    anchor: usize,
}

pub fn depths(lines: &[Line]) -> Vec<usize> {
    let (mut indenter, mut depths) = (Indenter::default(), Vec::new());
    for (number, line) in lines.iter().enumerate() {
        let Some(first) = line.code().next() else { continue };
        let depth = indenter.depth_of(first);
        // Comments go with the code below them, unless that only closes their bracket.
        depths
            .resize(number, if first.kind().closes() { indenter.innermost.inside } else { depth });
        depths.push(depth);
        indenter.anchor = depth;
        line.code().for_each(|at| indenter.pass(at));
    }
    depths.resize(lines.len(), 0);
    depths
}

impl Indenter {
    fn depth_of(&self, first: Place) -> usize {
        let level = &self.innermost;
        match (first.kind(), level.control) {
            (kind, _) if kind.closes() => level.outside,
            (Kind::Else, Some(control)) => control,
            (Kind::Comma, _) => level.inside,
            _ if starts_item(first) => level.inside,
            _ => level.inside.max(level.item + 1),
        }
    }

    fn pass(&mut self, at: Place) {
        let (level, previous) = (&mut self.innermost, at.previous().kind());
        if starts_item(at) {
            (level.item, level.control) = (self.anchor, None);
        }
        match at.kind() {
            Kind::If | Kind::While | Kind::For => level.control = Some(self.anchor),
            kind if kind.opens() => {
                let is_body = matches!(kind, Kind::OpenBlock | Kind::OpenDict)
                    && (previous.ends_value() || previous == Kind::Else);
                let outside = level.control.filter(|_| is_body).unwrap_or(self.anchor);
                let inner = Level { outside, inside: outside + 1, ..Level::default() };
                self.outer.push(std::mem::replace(level, inner));
            }
            kind if kind.closes() => {
                self.anchor = self.anchor.min(level.outside);
                *level = self.outer.pop().unwrap_or_default();
            }
            _ => {}
        }
    }
}

fn starts_item(at: Place) -> bool {
    let previous = at.previous().kind();
    previous.opens()
        || previous.separates_statements()
        || matches!(previous, Kind::Comma | Kind::End)
}
