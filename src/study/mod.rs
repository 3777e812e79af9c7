//! Studies: code that is run many times, or in every way, from the variables as they stand.

mod simulate;
mod sweep;

use crate::builtins::Study;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Machine, StudyCall};
use crate::host::Progress;
use crate::ir::Reach;
use crate::solve;
use crate::value::Value;

/// Runs a study on a copy of the frame, and undoes whatever it sets.
pub fn run(m: &mut Machine, call: StudyCall) -> Result<Value> {
    let (world, was_in_study) = (m.world.clone(), m.in_study);
    let (size, study, was_replaying) = (call.locals.len(), call.study, m.is_replaying);
    m.is_replaying &= study == Study::Sweep;
    let result = m.in_frame(m.frame()[..size].to_vec(), size, |m| {
        m.warn_of_stored_quotes(call.body, call.locals);
        if !matches!(call.study, Study::Sweep | Study::Best) {
            warn_if_certain(m, &call);
        }
        match call.study {
            Study::Simulate => simulate::run(m, call),
            Study::Exact | Study::Fractions => probing(m, |m| solve::solve(m, &call)),
            Study::Best => probing(m, |m| crate::best::solve(m, &call)),
            Study::Sweep => sweep::run(m, &call),
        }
    });
    (m.world, m.in_study, m.is_replaying) = (world, was_in_study, was_replaying);
    if !was_in_study {
        m.console.progress(Progress::Finished);
    }
    match result {
        Err(error) if study == Study::Simulate && !was_in_study => {
            Err(m.examine_failed_trial(error))
        }
        result => result,
    }
}

/// Runs a solver, whose draws go to a probe.
fn probing(m: &mut Machine, solver: impl FnOnce(&mut Machine) -> Result<Value>) -> Result<Value> {
    let chance =
        std::mem::replace(&mut m.chance, crate::chance::Chance::probing(Default::default()));
    m.in_study = true;
    let result = solver(m);
    m.chance = chance;
    result
}

fn warn_if_certain(m: &mut Machine, call: &StudyCall) {
    if m.in_study || Reach::of(call.body, &m.shared.program, &m.world, m.frame()).draws {
        return;
    }
    if m.reported.insert(call.body.span) {
        m.report(
            &Diagnostic::warning("this study draws nothing, so it has only one outcome")
                .at(call.body.span)
                .hint("`roll set 2d6` rolls once and keeps the number; `roll gets 2d6` rolls at each mention"),
        );
    }
}
