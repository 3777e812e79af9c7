//! Each pass on small inputs beside its printed output, and against the evaluator on random programs.
//!
//! `GELT_UPDATE_IR=1 cargo test --lib ir::` writes the outputs in `cases/` afresh, and
//! `GELT_ROUNDS=100` runs a hundred times as many programs.

mod analyses;
mod programs;

use std::fmt::Write;
use std::sync::Arc;

use super::passes::{TO_SIMULATE, TO_SOLVE, lower_by};
use super::{Module, Pass, Purpose};
use crate::chance::{Chance, Key};
use crate::diagnostic::{self, Cause};
use crate::eval::{self, Machine};
use crate::host::Nobody;
use crate::interpreter::{Disk, Output, Runner};
use crate::tree::{Action, Local, Node};
use crate::value::Value;

/// A study that is about to start.
struct Study<'a> {
    m: &'a mut Machine,
    body: &'a Node,
    locals: &'a [Local],
}

/// How a trial ended, and the next word of its stream, which shows whether it made the same draws.
type Trial = (Result<Value, String>, u64);

impl Study<'_> {
    /// Runs all of `script` but its last statement, which is the study's code.
    fn with<T>(script: &str, work: impl FnOnce(&mut Study) -> T) -> T {
        let mut runner = Runner::new(1, Box::new(Nobody), Arc::new(Disk));
        runner.guard().enter(|| {
            let source =
                diagnostic::Source { name: "test".into(), path: None, text: script.into() };
            let mut loaded =
                runner.load(source).unwrap_or_else(|errors| panic!("{script}\n{errors:?}"));
            let last = loaded.statements.pop().expect("it has a statement");
            runner
                .run(&loaded, Output::Nothing)
                .unwrap_or_else(|error| panic!("{script}\n{error:?}"));
            let Action::Run { body, locals, .. } = &last.action else { panic!("{script}") };
            // The code of a study may return, so it can be written as one.
            let body = body.study().map_or(body, |(_, trial)| trial);
            runner.machine.in_study = true;
            runner
                .machine
                .in_frame(Vec::new(), locals.len(), |m| work(&mut Study { m, body, locals }))
        })
    }

    fn lower(&self, purpose: Purpose, passes: &[Pass]) -> Module {
        lower_by(self.m.source(self.body, self.locals), purpose, passes.iter().copied())
    }

    fn trials(&mut self, module: &Module, count: u64) -> Vec<Trial> {
        let (world, code) = (self.m.world.clone(), eval::compile(&module.body, &module.locals));
        let trial = |m: &mut Machine, trial| {
            m.chance = Chance::for_trial(Key::from_seed(7), trial);
            let result = m.in_frame(Vec::new(), module.locals.len(), |m| m.run_whole(&code));
            m.world = world.clone();
            let describe = |error: diagnostic::Diagnostic| match error.cause {
                Cause::Rejected => "rejected".to_owned(),
                _ => format!("{} at {:?}", error.message, error.span),
            };
            (result.map_err(describe), m.chance.untapped().unwrap().below(u64::MAX))
        };
        self.m.with_module(module, |m| (0..count).map(|at| trial(m, at)).collect())
    }

    /// Checks that `passes` change no result and no draw, and counts the trials that have a result.
    ///
    /// Dropping work may drop its errors. The passes for solving may reword one.
    fn check(&mut self, script: &str, passes: &[Pass], count: u64) -> usize {
        let (written, module) =
            (self.lower(Purpose::Simulate, &[]), self.lower(Purpose::Simulate, passes));
        let (wanted, got) = (self.trials(&written, count), self.trials(&module, count));
        let keeps_wording = passes.iter().all(|pass| TO_SIMULATE.contains(pass));
        for (wanted, got) in wanted.iter().zip(&got) {
            let agrees = match (&wanted.0, &got.0) {
                (Ok(a), Ok(b)) => a.is_identical(b) && wanted.1 == got.1,
                (Err(a), _) if a == "rejected" => wanted == got,
                (Err(_), _) if passes.contains(&Pass::Prune) => true,
                (Err(a), Err(b)) => a == b || !keeps_wording,
                _ => false,
            };
            assert!(
                agrees,
                "{script}\nafter {passes:?} is\n{module}\nand gave {got:?}, not {wanted:?}"
            );
        }
        wanted.iter().filter(|(result, _)| result.is_ok()).count()
    }
}

/// A file of cases begins with a purpose and some passes. Each case is `== title`, a script, `--`
/// and the printed module.
#[test]
fn each_pass_gives_what_its_cases_print() {
    for pass in Pass::ALL {
        let path = format!("{}/src/ir/tests/cases/{}.txt", env!("CARGO_MANIFEST_DIR"), pass.name());
        let file = std::fs::read_to_string(&path).unwrap();
        let mut sections = file.split("\n== ");
        let header = sections.next().unwrap();
        let (purpose, names) = header.trim().split_once(": ").unwrap();
        let purpose = if purpose == "exact" { Purpose::Exact } else { Purpose::Simulate };
        let named = |name| Pass::ALL.into_iter().find(|pass| pass.name() == name).unwrap();
        let passes: Vec<Pass> = names.split(", ").map(named).collect();
        let mut printed = header.to_owned();
        for case in sections {
            let input = case.split("\n--\n").next().unwrap().trim_end();
            let script = input.split_once('\n').unwrap().1;
            let module = Study::with(script, |study| {
                study.check(script, &passes, 40);
                study.lower(purpose, &passes)
            });
            writeln!(printed, "\n== {input}\n--\n{module}").unwrap();
        }
        if std::env::var_os("GELT_UPDATE_IR").is_some() {
            std::fs::write(&path, &printed).unwrap();
        } else if let Some((got, wanted)) =
            printed.split("\n== ").zip(file.split("\n== ")).find(|(got, wanted)| got != wanted)
        {
            panic!("in {path}\n{wanted}\nis now\n{got}");
        }
    }
}

#[test]
fn no_pass_changes_what_a_random_program_does() {
    const TRIALS: u64 = 12;
    let rounds: u64 = std::env::var("GELT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (mut all, mut finished) = (0, 0);
    for seed in 0..60 * rounds {
        let (script, pass) = (programs::script(seed), Pass::ALL[seed as usize % Pass::ALL.len()]);
        let without = |left_out| TO_SOLVE.iter().copied().filter(|it| *it != left_out).collect();
        let lists: [Vec<Pass>; 4] =
            [vec![pass], TO_SIMULATE.into(), TO_SOLVE.into(), without(Pass::Prune)];
        Study::with(&script, |study| {
            for passes in lists {
                finished += study.check(&script, &passes, TRIALS) as u64;
                all += TRIALS;
            }
        });
    }
    assert!((all / 2..all).contains(&finished), "{finished} of {all} trials had a result");
}

#[test]
fn inlining_stays_within_its_budget() {
    let doubling: String =
        (1..40).map(|n| format!("f{n}(x) gets f{0}(x) + f{0}(x + 1)\n", n - 1)).collect();
    let script = format!("f0(x) gets x + d6\n{doubling}f39(d6)");
    let module = Study::with(&script, |study| study.lower(Purpose::Simulate, TO_SIMULATE));
    assert!(module.node_count < 6_000, "{}", module.node_count);
}

#[test]
fn the_longest_chain_of_operators_is_lowered() {
    let script = format!("{{ t set d6; t set t{}; t % 2 }}", " + d6".repeat(1_900));
    for passes in [TO_SIMULATE, TO_SOLVE] {
        assert_eq!(Study::with(&script, |study| study.check(&script, passes, 1)), 1);
    }
}
