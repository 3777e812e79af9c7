//! The lanes against the evaluator, on seeded random code.
//!
//! `GELT_ROUNDS=100 cargo test --lib lanes` runs a hundred times as many cases.

mod programs;
mod samples;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use crate::chance::{Key, Stream};
use crate::diagnostic::{Diagnostic, Source, Sources};
use crate::eval::Settings;
use crate::host::Console;
use crate::interpreter::{Disk, Output, Runner};
use crate::value::Value;

const EVALUATOR: Settings =
    Settings { threads: Some(1), lanes: false, specialise: true, explain: true };
const LANES: Settings = Settings { lanes: true, ..EVALUATOR };

/// What `--explain` said.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Walker {
    #[default]
    Evaluator,
    /// With help from the evaluator, or with an operation that went one lane at a time.
    MostlyLanes,
    Lanes,
}

impl Console for Rc<Cell<Walker>> {
    fn report(&mut self, note: &Diagnostic, _: &Sources) {
        if note.message.ends_with("ran on the lanes") {
            self.set(if note.labels.is_empty() { Walker::Lanes } else { Walker::MostlyLanes });
        }
    }
}

/// The value of `script`, or its error with the place and the trial.
fn run(script: &str, settings: Settings) -> (Result<Value, String>, Walker) {
    let walker = Rc::<Cell<Walker>>::default();
    let mut runner = Runner::new(1, Box::new(walker.clone()), Arc::new(Disk));
    runner.machine.shared.settings = settings;
    let source = Source { name: "test".into(), path: None, text: script.into() };
    let result = runner.guard().enter(|| {
        let loaded = runner.load(source).unwrap_or_else(|errors| panic!("{script}\n{errors:?}"));
        runner.run(&loaded, Output::Nothing)
    });
    let describe =
        |error: Diagnostic| format!("{} {:?} {:?}", error.message, error.span, error.notes);
    (result.map_err(describe), walker.get())
}

#[track_caller]
fn assert_alike(
    script: &str,
    got: &Result<Value, String>,
    wanted: &Result<Value, String>,
    how: Settings,
) {
    let (got, wanted) = match (got, wanted) {
        (Ok(a), Ok(b)) if a.is_identical(b) => return,
        (Err(a), Err(b)) if a == b => return,
        (Ok(Value::Array(a)), Ok(Value::Array(b)))
            if let Some((a, b)) = a.iter().zip(b.iter()).find(|(a, b)| !a.is_identical(b)) =>
        {
            (Ok(a.to_plain()), Ok(b.to_plain()))
        }
        _ => (got.as_ref().map(Value::to_plain), wanted.as_ref().map(Value::to_plain)),
    };
    panic!("{script}\nwith {how:?}\ngave {got:?}\nand not {wanted:?}");
}

/// Checks `script` on the lanes against the evaluator, and gives the result.
fn compare(script: &str) -> (Result<Value, String>, Walker) {
    let ((wanted, _), (got, walker)) = (run(script, EVALUATOR), run(script, LANES));
    assert_alike(script, &got, &wanted, LANES);
    (wanted, walker)
}

/// A source of choices for each of so many cases.
fn cases(count: u64, seed: u64) -> impl Iterator<Item = Choices> {
    let rounds = std::env::var("GELT_ROUNDS").map_or(1, |rounds| rounds.parse().expect("a number"));
    (0..count * rounds)
        .map(move |case| Choices(Stream::new(Key::from_seed(seed).trial_state(case))))
}

struct Choices(Stream);

impl Choices {
    fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u64) as usize
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }
}

#[test]
fn random_programs_agree_across_walkers_threads_and_specialising() {
    let (mut all, mut finished, mut on_lanes) = (0, 0, 0);
    for mut choices in cases(80, 1) {
        let script = programs::script(&mut choices);
        let (wanted, walker) = compare(&script);
        for (threads, lanes) in [(2, true), (7, true), (2 + 5 * (all % 2), false)] {
            let settings = Settings { threads: Some(threads), lanes, ..LANES };
            assert_alike(&script, &run(&script, settings).0, &wanted, settings);
        }
        let as_written = Settings { specialise: false, ..EVALUATOR };
        let (unspecialised, on_lanes_as_written) =
            (run(&script, as_written).0, Settings { lanes: true, ..as_written });
        assert_alike(
            &script,
            &run(&script, on_lanes_as_written).0,
            &unspecialised,
            on_lanes_as_written,
        );
        // Specialising may drop an error, along with work that cannot reach the result.
        if unspecialised.is_ok() {
            assert_alike(&script, &unspecialised, &wanted, as_written);
        }
        all += 1;
        finished += usize::from(wanted.is_ok());
        on_lanes += usize::from(wanted.is_ok() && walker != Walker::Evaluator);
    }
    assert!((all / 3..all * 9 / 10).contains(&finished), "{finished} of {all} had no error");
    assert!(on_lanes >= finished * 9 / 10, "only {on_lanes} of {finished} ran on the lanes");
}

#[test]
fn operations_agree_on_every_form_of_value() {
    let mut on_lanes = 0;
    for mut choices in cases(4000, 2) {
        let script = format!("simulate(70, {})", samples::operation(&mut choices));
        on_lanes += usize::from(compare(&script).1 == Walker::Lanes);
    }
    assert!(on_lanes > 1000, "only {on_lanes} ran on the lanes");
}

#[test]
fn what_games_use_stays_in_columns() {
    for trial in samples::IN_COLUMNS {
        let (result, walker) = compare(&format!("simulate(1500, {{ {trial} }})"));
        assert_eq!((result.err(), walker), (None, Walker::Lanes), "{trial}");
    }
}

#[test]
fn rare_paths_go_to_the_evaluator() {
    let recursive = "f(n) gets if[n = 0, 0, 1 + f(n - 1)]";
    let (_, walker) = compare(&format!("{recursive}; simulate(900, if[d20 = 1, f(d100), 0])"));
    assert_eq!(walker, Walker::MostlyLanes);
}

#[test]
fn an_endless_trial_does_not_hide_an_earlier_error() {
    let fails_first = |die| run(&format!("assert(simulate(1, d2)[0] = {die})"), LANES).0.is_ok();
    let failing = if fails_first(1) { 1 } else { 2 };
    let script = format!("simulate(100, {{ assert(d2 != {failing}); while d2 > 0 {{ 0 }} }})");
    assert!(compare(&script).0.is_err_and(|error| error.contains("trial 1 ")));
}

#[test]
fn known_problems_come_out_within_sampling_error() {
    const TRIALS: f64 = 100_000.0;
    for problem in include_str!("problems.txt").split("\n== ").skip(1) {
        let (title, script) = problem.split_once('\n').unwrap();
        let answer: f64 = title.split(' ').next().unwrap().parse().unwrap();
        let (summary, walker) = run(&format!("{script}summary(simulate({TRIALS}, trial))"), LANES);
        let Ok(Value::Dict(summary)) = summary else { panic!("{title}: {:?}", summary.err()) };
        let [mean, sd] = ["mean", "sd"].map(|name| summary.field(name).unwrap().to_f64().unwrap());
        assert!((mean - answer).abs() < 4.0 * sd / TRIALS.sqrt(), "{title}: got {mean}");
        assert_eq!(walker, Walker::Lanes, "{title}");
    }
}

#[test]
fn building_long_text_is_left_to_the_evaluator() {
    let script = "simulate(300, { log set \"\"; for i in 1..2000 { log set log + d6 }; len(log) })";
    assert_eq!(compare(script).1, Walker::Evaluator);
}
