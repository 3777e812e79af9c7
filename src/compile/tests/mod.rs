//! Compiled trials against the evaluator's, one by one.
//!
//! `GELT_ROUNDS=100 cargo test --lib compile::` runs a hundred times as many random programs, and
//! `GELT_SEED` picks others.

#[cfg(feature = "native")]
mod lanes;
mod operations;
mod programs;

use std::sync::Arc;

use super::{Assume, Compiled, Outcomes, Runner, Stop, Trials};
use crate::chance::{Chance, Key};
use crate::diagnostic::{Cause, Source};
use crate::eval::{self, Machine};
use crate::host::Nobody;
use crate::interpreter::{self, Disk, Output};
use crate::ir::{Module, Passes, Purpose, Reach};
use crate::tree::Action;
use crate::value::Value;

/// How the trials of one study went.
#[derive(Clone, Copy, Debug, Default)]
struct Count {
    /// Those with a result on the evaluator.
    good: u64,
    /// Those of them that compiled code finished.
    compiled: u64,
    /// Operations that compiled code left to the evaluator.
    handovers: u64,
    untyped: usize,
}

impl Outcomes for Option<Value> {
    fn is_counted(&self) -> bool {
        false
    }

    fn add(&mut self, _: u64, value: Value, _: u64) {
        *self = Some(value);
    }
}

/// Runs so many trials of the last statement of `script` in both ways.
fn compare(script: &str, trials: u64, passes: Passes, assume: Assume) -> Count {
    let _report = OnPanic(&format!("with {assume:?}"));
    with_study(script, passes, |m, module| compare_trials(m, module, trials, assume))
}

/// Runs all of `script` but its last statement, and gives `work` that as a study.
fn with_study<T>(script: &str, passes: Passes, work: impl FnOnce(&mut Machine, &Module) -> T) -> T {
    let mut runner = interpreter::Runner::new(1, Box::new(Nobody), Arc::new(Disk));
    runner.machine.shared.settings.passes = passes;
    runner.guard().enter(|| {
        let source = Source { name: "test".into(), path: None, text: script.into() };
        let mut loaded =
            runner.load(source).unwrap_or_else(|errors| panic!("{script}\n{errors:?}"));
        let last = loaded.statements.pop().expect("it has a statement");
        runner.run(&loaded, Output::Nothing).unwrap_or_else(|error| panic!("{script}\n{error:?}"));
        let Action::Run { body, locals, .. } = &last.action else { panic!("{script}") };
        let body = body.study().map_or(body, |(_, trial)| trial);
        runner.machine.in_study = true;
        runner.machine.in_frame(Vec::new(), locals.len(), |m| {
            let module = m.lower(body, locals, Purpose::Simulate);
            let context = format!("{script}\nwith {passes:?}");
            let _report = OnPanic(&context);
            m.with_module(&module, |m| work(m, &module))
        })
    })
}

fn loads(script: &str) -> bool {
    let mut runner = interpreter::Runner::new(1, Box::new(Nobody), Arc::new(Disk));
    let source = Source { name: "test".into(), path: None, text: script.into() };
    runner.guard().enter(|| runner.load(source).is_ok())
}

/// Shows the script, wherever the panic is.
struct OnPanic<'a>(&'a str);

impl Drop for OnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

fn compare_trials(m: &mut Machine, module: &Module, trials: u64, assume: Assume) -> Count {
    let (world, key) = (m.world.clone(), Key::from_seed(7));
    let reach = Reach::of(&module.body, &module.program, &world, &[]);
    let start: Vec<_> = reach.writes.iter().map(|id| (*id, world.get(*id).cloned())).collect();
    let compiled = Compiled::new(module, m, assume).unwrap();
    let mut runner = Runner::new(&compiled, m, 1).unwrap();
    let code = eval::compile(&module.body, &module.locals);
    let mut count = Count { untyped: compiled.untyped.len(), ..Count::default() };
    for trial in 0..trials {
        m.chance = Chance::for_trial(key, trial);
        let attempt = |_| {
            let result = m.in_frame(Vec::new(), module.locals.len(), |m| m.run_whole(&code));
            m.world = world.clone();
            Some(result)
                .filter(|it| !it.as_ref().is_err_and(|error| error.cause == Cause::Rejected))
        };
        let Some(wanted) = (0..50).find_map(attempt) else { continue };
        let mut got = None;
        let ran =
            runner.run(m, Trials { key, range: &mut (trial..trial + 1), start: &start }, &mut got);
        m.world = world.clone();
        count.good += u64::from(wanted.is_ok());
        count.compiled += u64::from(ran.is_ok());
        let agrees = match (&got, &wanted) {
            (Some(got), Ok(wanted)) => got.is_identical(wanted),
            (Some(_), Err(_)) => false,
            (None, _) => ran != Err(Stop::Unhandled),
        };
        assert!(
            agrees,
            "trial {trial} gave\n{got:?}, and not\n{:?}",
            wanted.map_err(|error| error.message.clone())
        );
    }
    Count { handovers: runner.handovers().iter().sum(), ..count }
}

fn no_passes() -> Passes {
    Passes::chosen(|_| false)
}

/// Each case is `== title` and a script, which must run compiled in every trial.
#[test]
fn the_cases_run_compiled() {
    for case in include_str!("cases.txt").split("== ").skip(1) {
        let (title, script) = case.split_once('\n').unwrap();
        let assume = if title.contains("(general)") { Assume::Nothing } else { Assume::Usual };
        for passes in [Passes::ALL, no_passes()] {
            let count = compare(script, 6, passes, assume);
            assert_eq!((count.good, count.compiled), (6, 6), "{title}, with {passes:?}");
        }
    }
}

#[test]
fn whole_games_are_typed_and_stay_in_compiled_code() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/games");
    let paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 7);
    for path in paths {
        let script = std::fs::read_to_string(&path).unwrap() + "\nresult";
        let count = compare(&script, 4, Passes::ALL, Assume::Usual);
        assert_eq!((count.compiled, count.untyped), (4, 0), "{path:?}");
        assert!(count.handovers < 1000, "{path:?}: {count:?}");
    }
}
