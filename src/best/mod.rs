//! `best`: the strategy that makes the mean payoff as large as it can be.
//!
//! `exact` pushes probability forwards, and this passes values backwards. [`explore`] asks the exact
//! solver for each stretch of chance between one decision and the next, and joins them into a graph,
//! unless a [`census`] shows that it would be too large. [`graph`] solves that, knowing nothing of the
//! language, and [`rows`] writes the answer as data.

mod census;
mod explore;
mod graph;
mod payoff;
mod refusal;
mod rows;
mod views;

use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Machine, StudyCall};
use crate::host::Progress;
use crate::value::Value;
use graph::Stop;

/// The machine's draws go to a probe, and the caller restores its world and frame afterwards.
pub fn solve(m: &mut Machine, call: &StudyCall) -> Result<Value> {
    let span = call.body.span;
    let (graph, atlas) = crate::solve::in_stretches(m, call.body, call.locals, explore::explore)
        .map_err(|error| error.at(span))?;
    let (held, mut calls) = (graph.len(), 0_u64);
    let mut progress = || {
        calls += 1;
        if calls % 64 == 0 {
            m.console.progress(Progress::States { held });
        }
    };
    let solution = graph::solve(graph, &mut progress).map_err(|stop| match stop {
        Stop::Refused(refusal) => refusal::explain(&refusal, &atlas).at(span),
        Stop::Halted(error) => error,
    })?;
    if !solution.value.iter().all(|value| value.is_finite()) {
        return Err(Diagnostic::error("the mean payoff is too large for a float").at(span));
    }
    if solution.is_unproven && m.reported.insert(span) {
        m.report(&refusal::unproven(solution.gap).at(span));
    }
    Value::record([
        ("value", atlas.shape.fill(&solution.value)?),
        ("gap", Value::float(solution.gap)?),
        ("strategy", rows::of(atlas.views, atlas.entries, &solution)?),
    ])
}
