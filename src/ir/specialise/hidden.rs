//! Code that the pass does not see into: recursion, and quotes and functions that it does not know.
//!
//! [`Reach`] bounds what such code may read and write. For a known function that is its own reach,
//! and otherwise it is the whole study's.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Pass;
use super::knowledge::{Holds, Known, Start};
use crate::diagnostic::Span;
use crate::ir::Reach;
use crate::tree::{Node, NodeKind, Program};
use crate::value::{UnitId, Value};
use crate::world::GlobalId;

pub(super) struct Hidden<'a> {
    /// The globals that hidden code may read.
    pub reads: BTreeSet<GlobalId>,
    /// The places where a node that looks harmless may yield a quote, and so run it.
    pub quote_sites: HashSet<Span>,
    study: &'a Node,
    program: &'a Program,
    start: Start<'a>,
    /// The bound for each unit, and under `None` for the study.
    bounds: HashMap<Option<UnitId>, Rc<Bound>>,
}

struct Bound {
    reach: Reach,
    defines: BTreeSet<GlobalId>,
    /// The most that a value which it stores or gives can hold.
    ceiling: Holds,
}

impl<'a> Hidden<'a> {
    pub fn new(study: &'a Node, program: &'a Program, start: Start<'a>) -> Self {
        let (reads, quote_sites, bounds) = Default::default();
        Self { reads, quote_sites, study, program, start, bounds }
    }

    fn bound(&mut self, unit: Option<UnitId>) -> Rc<Bound> {
        let Self { program, start, study, .. } = *self;
        let compute = || match unit {
            Some(unit) => {
                Bound::of(&program.unit(unit).body, program, Start { frame: &[], ..start })
            }
            None => Bound::of(study, program, start),
        };
        self.bounds.entry(unit).or_insert_with(|| Rc::new(compute())).clone()
    }
}

impl Bound {
    fn of(code: &Node, program: &Program, start: Start) -> Self {
        let reach = Reach::of(code, program, start.world, start.frame);
        let mut defines = BTreeSet::new();
        let mut has_quotes = start.frame.iter().any(has_quote)
            || reach.reads.iter().filter_map(|global| start.world.get(*global)).any(|value| {
                match value {
                    // Mentioning a definition runs it, so the quote itself goes nowhere.
                    Value::Quote(definition) => definition.captures().iter().any(has_quote),
                    value => has_quote(value),
                }
            });
        for body in reach.units.iter().map(|unit| &program.unit(*unit).body).chain([code]) {
            body.walk(&mut |node| match &node.kind {
                NodeKind::Quote(_) => has_quotes = true,
                NodeKind::Const(datum) if datum.has_code() => {
                    has_quotes |= has_quote(&datum.into())
                }
                NodeKind::Define { global, .. } => defines.extend([*global]),
                _ => {}
            });
        }
        Self { reach, defines, ceiling: if has_quotes { Holds::Quotes } else { Holds::Functions } }
    }
}

/// Whether there is a quote anywhere in `value`, even among captures.
fn has_quote(value: &Value) -> bool {
    let mut found = Holds::of(value) == Holds::Quotes;
    value.visit_code(&mut |closure| {
        found |= closure.captures().iter().any(|capture| Holds::of(capture) == Holds::Quotes);
    });
    found
}

impl Pass<'_> {
    /// Allows for any of the study's code running here, and gives what is known of its result.
    pub(super) fn run_hidden(&mut self) -> Known {
        let bound = self.hidden.bound(None);
        self.run_within(&bound)
    }

    /// The same, at a node that would otherwise be taken for harmless.
    pub(super) fn run_hidden_quote(&mut self, span: Span) -> Known {
        self.hidden.quote_sites.insert(span);
        self.run_hidden()
    }

    /// Allows for a call of `unit`, whose arguments and captures hold no code.
    pub(super) fn run_hidden_unit(&mut self, unit: UnitId) -> Known {
        let bound = self.hidden.bound(Some(unit));
        let has_new_code = |global: &GlobalId| {
            self.facts.change_of(*global).is_some_and(|known| known.holds() > Holds::Data)
        };
        if bound.reach.reads.iter().any(has_new_code) {
            self.run_hidden()
        } else {
            self.run_within(&bound)
        }
    }

    /// Allows for a nested study, which may read anything, but undoes what it sets.
    pub(super) fn run_hidden_study(&mut self) -> Known {
        let bound = self.hidden.bound(None);
        self.hidden.reads.extend(&bound.reach.reads);
        Known::Unknown(bound.ceiling)
    }

    fn run_within(&mut self, bound: &Bound) -> Known {
        self.steps += bound.reach.reads.len() + bound.reach.writes.len();
        self.hidden.reads.extend(&bound.reach.reads);
        for global in
            bound.reach.writes.iter().filter(|global| !self.start.world.is_pinned(**global))
        {
            let holds = if bound.defines.contains(global) { Holds::Quotes } else { bound.ceiling };
            self.facts.maybe_set(*global, holds, self.start);
        }
        Known::Unknown(bound.ceiling)
    }
}
