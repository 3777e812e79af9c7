//! Random flat games from `flat_games.txt`, in the lanes against the evaluator.

use super::programs::{Grammar, rounds};
use super::{loads, no_passes, with_study};
use crate::chance::{Chance, Key};
use crate::compile::Outcomes;
use crate::compile::lanes::{self, Batch, Width};
use crate::eval;
use crate::ir::Passes;
use crate::value::Value;

/// Enough for loops to narrow, and not a whole number of vectors.
const TRIALS: u64 = 250;

impl Outcomes for Vec<(u64, Value)> {
    fn is_counted(&self) -> bool {
        false
    }

    fn add(&mut self, trial: u64, value: Value, _: u64) {
        self.push((trial, value));
    }
}

/// Whether the lanes took the last statement of `script`, and finished.
fn agrees(script: &str, passes: Passes) -> bool {
    with_study(script, passes, |m, module| {
        let Some(program) = lanes::lower(module, m) else { return false };
        let (key, mut batch) = (Key::from_seed(7), Batch::new(&program));
        let each_width = Width::all().into_iter().map(|vectors| {
            let mut results = Vec::new();
            batch
                .run(vectors, (key, 3..3 + TRIALS), &m.shared.guard, &mut results)
                .map(|()| results)
        });
        let all: Vec<Option<Vec<(u64, Value)>>> = each_width.collect();
        assert!(all.iter().all(|it| *it == all[0]), "the widths differ");
        let Some(results) = &all[0] else { return false };
        let mut trials: Vec<u64> = results.iter().map(|it| it.0).collect();
        trials.sort_unstable();
        assert!(trials.into_iter().eq(3..3 + TRIALS));
        let (world, code) = (m.world.clone(), eval::compile(&module.body, &module.locals));
        for (trial, got) in results {
            m.chance = Chance::for_trial(key, *trial);
            let wanted = m.in_frame(Vec::new(), module.locals.len(), |m| m.run_whole(&code));
            m.world = world.clone();
            let wanted = wanted.map_err(|error| error.message.clone());
            let is_right = wanted.as_ref().is_ok_and(|it| it.is_identical(got));
            assert!(is_right, "trial {trial} gave\n{got:?}, and not\n{wanted:?}");
        }
        true
    })
}

#[test]
fn random_flat_games_agree() {
    let games = 300 * rounds();
    let finished = (0..games).filter(|case| {
        let script =
            Grammar::new(include_str!("flat_games.txt"), *case).grow("script", 3 + case % 3);
        loads(&script) && agrees(&script, if case % 4 == 0 { no_passes() } else { Passes::ALL })
    });
    let finished = finished.count() as u64;
    assert!(finished * 3 >= games, "the lanes finished only {finished} of {games}");
}

#[test]
fn the_short_workloads_are_flat() {
    let read = |path: String| {
        std::fs::read_to_string(format!("{}/{path}.dsl", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let dreidel = read("examples/dreidel".into()).replace("\nplay\n", "\n");
    for name in ["pool", "game", "craps", "risk", "chutes"] {
        let script = read(format!("benches/workloads/{name}")).replace("print(mean(", "((");
        let before = if name == "game" { &dreidel } else { "" };
        assert!(agrees(&format!("{before}\n{script}"), Passes::ALL), "{name}");
    }
}

#[test]
fn a_batch_is_given_up_for_one_lane() {
    let rare = ["[1, 2][2 * (d100 = 1)]", "5 % (d100 - 1)", "d(d100 - 1)", "len((d30 - 2) # 0)"];
    let large = [
        "d100 * 1000 * d1000 * d1000",
        "d6 * 1000000000 > 2000000000",
        "{ x set 20000000; for i in 1..20 { x += d6 }; x >= 20000000 }",
        "{ x set 1; for i in 1..30 { x *= d3 }; x > 100000000 }",
        "{ n set 1; while d6 > 1 { n set n * 9 }; n }",
    ];
    for script in
        rare.into_iter().chain(large).chain(["{ n set d100; while n = 1 { n set n }; n }"])
    {
        assert!(with_study(script, Passes::ALL, |m, it| lanes::lower(it, m).is_some()), "{script}");
        assert!(!agrees(script, Passes::ALL), "{script}");
    }
}
