//! The distribution of a small closed expression.
//!
//! An expression is closed if the text fixes all that it needs: each global in it is given its value
//! by one statement at the top level, or only by the code that is gathered. That code is solved by
//! `exact`, with no files, and only if it calls nothing but pure and drawing built-ins.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::NoFiles;
use super::analysis::{Analysis, ROOT, Site, Symbol};
use super::hover::inline;
use super::names::Usage;
use crate::diagnostic::Source;
use crate::guard::Guard;
use crate::host::{Channel, Console, Screen};
use crate::interpreter::{Output, Runner};
use crate::sorted::CompactSort;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{brief, print};
use crate::value::Value;

/// The most code, in bytes, that is solved for one expression.
const CODE_BYTES: usize = 4_000;

/// How many of the expressions round the pointer are looked at.
const NESTING: usize = 12;

const HISTOGRAM_COLUMNS: usize = 48;

/// Outcomes that are not numbers cannot share a bar, so more than this make no little histogram.
const NAMED_OUTCOMES: usize = 20;

pub(super) struct Odds {
    pub code: String,
    pub summary: String,
    /// With the mean in its heading. `None` if there is only one outcome.
    pub histogram: Option<String>,
}

/// Top-level statements, by their documents.
type Prelude<'a> = Vec<(usize, &'a Expr)>;

impl Analysis {
    /// For the smallest closed expression at `offset` that varies, and then for the largest. If none
    /// varies, for the largest alone.
    pub(super) fn odds(&self, offset: usize, budget: &Guard) -> Vec<Odds> {
        let around = self.root().expressions_at(offset);
        let name = self.root().names.mention_at(offset).filter(|it| it.binding().is_some());
        // The name that `gets` defines is no expression, but can be asked about as one.
        let defined = around.last().and_then(|expr| match &expr.kind {
            ExprKind::Gets { name: defined, params, .. } if params.is_empty() && name.is_some() => {
                Some(Expr::new(ExprKind::Name(defined.text.clone()), defined.span))
            }
            _ => None,
        });
        let outwards =
            defined.iter().chain(around.iter().rev().copied()).take_while(|it| is_value(it));
        let closed: Vec<_> = outwards
            .take(NESTING)
            .filter(|it| !it.is_number_or_text())
            .filter_map(|it| Some((it, self.closed(it)?)))
            .collect();

        let mut solved = closed.iter().filter_map(|(expr, code)| solve(expr, code, budget));
        let mut certain = None;
        while let Some(odds) = solved.next() {
            if odds.histogram.is_some() {
                return [odds].into_iter().chain(solved.next_back()).collect();
            }
            certain = Some(odds);
        }
        certain.into_iter().collect()
    }

    /// A block that is worth `expr`, and needs nothing else.
    fn closed(&self, expr: &Expr) -> Option<String> {
        let (mut gathered, mut bytes): (Prelude, _) = (vec![(ROOT, expr)], 0);
        let (mut searched, mut inner_stores) = (0, Vec::new());
        while let Some(&(document, code)) = gathered.get(searched) {
            let range = code.span.range();
            bytes += range.len();
            // Code from which a broken statement was dropped would give a wrong number.
            let mut errors = self.documents[document].parse.errors.iter().filter_map(|it| it.span);
            if bytes > CODE_BYTES || errors.any(|error| code.span.contains(error)) {
                return None;
            }
            for mention in self.documents[document].names.mentions_within(&range) {
                let symbol = self.symbol(document, mention);
                match symbol {
                    Symbol::Local { declared, .. } => range.contains(&declared).then_some(())?,
                    Symbol::Builtin(builtin) => {
                        builtin.effect.is_self_contained().then_some(())?;
                    }
                    Symbol::Global("quote") if matches!(mention.usage, Usage::Call) => {}
                    Symbol::Global(_) => {
                        let mut stores = self.spellings(symbol);
                        stores.retain(|site| self.mention(*site).is_write());
                        match stores[..] {
                            [] => return None,
                            [only] if self.is_statement(only) => {
                                self.gather(only, &mut gathered)?
                            }
                            _ if stores.iter().any(|site| self.is_statement(*site)) => return None,
                            _ => inner_stores.extend(stores),
                        }
                    }
                }
            }
            searched += 1;
        }
        let is_gathered = |site: &Site| {
            let at = self.mention(*site).range.start;
            gathered.iter().any(|(document, code)| {
                *document == site.document && code.span.range().contains(&at)
            })
        };
        if !inner_stores.iter().all(is_gathered) {
            return None;
        }
        // Definitions can come first, since they run later. Stores need what a used file has set.
        gathered[1..].sort_compact_by_key(|(document, code)| {
            (!matches!(code.kind, ExprKind::Gets { .. }), std::cmp::Reverse(*document), code.span)
        });
        gathered.rotate_left(1);
        let statements: Vec<_> = gathered.iter().map(|(_, code)| print(code)).collect();
        Some(format!("{{ {} }}", statements.join("; ")))
    }

    fn gather<'a>(&'a self, store: Site, gathered: &mut Prelude<'a>) -> Option<()> {
        let statement =
            self.documents[store.document].statement_holding(&self.mention(store).range)?;
        if !gathered.iter().any(|(_, known)| std::ptr::eq(*known, statement)) {
            gathered.push((store.document, statement));
        }
        Some(())
    }
}

/// Whether it is there for its value, and is not a statement or code for later.
fn is_value(expr: &Expr) -> bool {
    use ExprKind::*;
    match expr.kind {
        If { bracketed, .. } => bracketed,
        Block(_) | Dict(_) | Lambda { .. } | Gets { .. } | Set { .. } | Local { .. } => false,
        While { .. } | For { .. } | Break | Continue | Return(_) | UseFile(_) | UseModule(_) => {
            false
        }
        _ => true,
    }
}

fn solve(expr: &Expr, code: &str, budget: &Guard) -> Option<Odds> {
    let page = Page::default();
    let mut runner = Runner::new(0, Box::new(page.clone()), Arc::new(NoFiles));
    runner.machine.shared.guard = budget.clone();
    let mut run = |text: String| {
        let script = runner.load(Source { name: String::new(), path: None, text }).ok()?;
        runner.run(&script, Output::Nothing).ok()
    };
    // The study undoes whatever the script's code sets, so no name here can clash with it.
    let odds = run(format!("odds set exact({code})"))?;
    let Value::Dict(outcomes) = &odds else { return None };
    let code = brief(expr);
    if outcomes.len() == 1 {
        let summary = format!("always {}", inline(&outcomes.iter().next()?.0.brief()));
        return Some(Odds { code, summary, histogram: None });
    }
    let mut figure = |code: &str| run(code.to_owned()).map(|value| value.brief());
    let summary = if outcomes.iter().all(|(outcome, _)| outcome.as_bool().is_some()) {
        let percent = figure("m set 100 * mean(odds); if[m > 0.01 and m < 99.99, round(m, 2), m]");
        format!("true {}% of the time", percent?)
    } else if outcomes.iter().all(|(outcome, _)| outcome.to_f64().is_some()) {
        format!("mean {}", figure("m set mean(odds); round(m, if[abs(m) < 0.01, 10, 4])")?)
    } else if outcomes.len() > NAMED_OUTCOMES {
        return None;
    } else {
        format!("{} outcomes", outcomes.len())
    };
    figure("plot(odds)")?;
    Some(Odds { code, summary, histogram: Some(page.0.take()) })
}

/// Takes what `plot` draws.
#[derive(Clone, Default)]
struct Page(Rc<RefCell<String>>);

impl Console for Page {
    fn write(&mut self, _: Channel, text: &str) -> io::Result<()> {
        self.0.borrow_mut().push_str(text);
        Ok(())
    }

    fn screen(&self) -> Screen {
        Screen { width: Some(HISTOGRAM_COLUMNS), colour: false }
    }
}
