//! Random games, each spelt in several ways, which must have one answer and about as many states.
//!
//! In a phrase, `«a¦b»` is a choice of spelling, `$k` is a small constant, and `$x` and `$y` are
//! numbers that the game keeps either in variables or in a record.

use std::process::Command;

/// Each sets `pool`.
const POOLS: &[&str] = &[
    "«pool set 9 # d6¦pool set []; for i in 1..9 { pool set append(pool, d6) }¦pool set concat(4 # d6, 5 # d6)»",
    "pool set «sample(flatten(4 # 1..6), 5)¦take(shuffle(dict(1..6, 4)), 5)¦first(deal(dict(1..6, 4), 2, 5))»",
];

/// Each changes `pool`.
const CHANGES: &[&str] = &[
    "«pool set map(pool, v -> if[v = 1, d6, v])¦pool set concat(pool[pool != 1], count(1 = pool) # d6)¦pool[pool = 1] set count(pool, 1) # d6»",
    "pool set «pool[pool > $k]¦filter(pool, v -> $k < v)»; pool set append(pool, 2)",
    "pool set «pool + $k¦$k + pool¦map(pool, v -> v + $k)»",
];

/// Each sets `$x` from `pool`.
const QUESTIONS: &[&str] = &[
    "«$x set count(pool > 4)¦$x set len(where(4 < pool))¦$x set count(pool, v -> v > 4)¦for v in pool { $x += v > 4 }»",
    "«$x set sum(pool)¦$x set reduce(pool, (a, b) -> b + a)¦for v in pool { $x set v + $x }¦for i in 0..len(pool) - 1 { $x += pool[i] }»",
    "«$x set max(pool)¦$x set last(sort(pool))¦$x set highest(pool, 1)[0]¦for v in pool { $x set max(v, $x) }»",
    "$x set sum(«highest(pool, 3)¦take(sort(pool), -3)¦take(reverse(sort(pool)), 3)»)",
    "$x set «max(values(tally(pool)))¦last(sort(values(tally(pool))))¦max(map(1..9, v -> count(pool, v)))¦max(map(values(group_by(pool, v -> v)), len))¦{ c set 10 # 0; for v in pool { c[v] += 1 }; max(c) }»",
    "$x set «count(1..6, s -> all((s..s + 2) in pool))¦count(1..6, s -> all(s..s + 2, v -> v in pool))¦len(filter(1..6, s -> s in pool and s + 1 in pool and 2 + s in pool))»",
];

/// Each plays on from `$x`, and leaves its result in `$y`.
const ENDINGS: &[&str] = &[
    "$y set «$x + d4¦d4 + $x» > 2 * $k",
    "«while $x > 0 { $x -= d3; $y += 1 }¦while 0 < $x { $x set $x - d3; $y set 1 + $y }¦$y set rounds($x, 0)»",
    "while «d4 > 1¦1 < d4» { $x set «($x + d2) % 3¦(d2 + $x) % 3» }; $y set $x",
];

const ROUNDS: &str =
    "rounds(left, so_far) gets if[left > 0, rounds(left - d3, so_far + 1), so_far]";

/// How many times the states of one spelling may outnumber those of another, once there are enough
/// of them to matter. A loop holds a few more than a built-in; listing the pools would take millions.
const MOST_RATIO: usize = 5;
const FEW_STATES: usize = 200;

pub struct Random(pub u64);

impl Random {
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        options[(self.0 >> 33) as usize % options.len()]
    }
}

fn phrases(seed: u64) -> String {
    let mut random = Random(seed);
    let phrases = [POOLS, CHANGES, QUESTIONS, ENDINGS].map(|options| random.pick(options));
    phrases.join("\n").replace("$k", random.pick(&["1", "2", "3"]))
}

fn spell(phrases: &str, seed: u64) -> String {
    let mut random = Random(seed);
    let mut body = String::new();
    for (at, piece) in phrases.split(['«', '»']).enumerate() {
        body +=
            if at % 2 == 0 { piece } else { random.pick(&piece.split('¦').collect::<Vec<_>>()) };
    }
    let (start, prefix) = match random.pick(&["variables", "record"]) {
        "record" => ("g set {x: 0, y: 0}", "g."),
        _ => ("x set 0; y set 0", ""),
    };
    let game = format!("{ROUNDS}\nprint(round(exact({{ {start}\n{body}\n$y }}), 9))");
    game.replace('$', prefix)
}

/// The answer, and the most states that were held at once.
fn solve(script: &str) -> (String, usize) {
    let mut gelt = Command::new(env!("CARGO_BIN_EXE_gelt"));
    let output = gelt.args(["--quiet", "--explain", "-e", script]).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}\n{script}");
    let states =
        notes.split("at most ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
    (String::from_utf8(output.stdout).unwrap(), states.unwrap_or_else(|| panic!("{notes}")))
}

#[test]
fn every_spelling_has_one_answer_and_about_as_many_states() {
    for seed in super::properties::games_to_try(30) {
        let scripts = [0, 1, 2].map(|spelling| spell(&phrases(seed), 3 * seed + spelling));
        let solved = scripts.each_ref().map(|script| solve(script));
        let fewest = solved.iter().map(|(_, states)| *states).min().unwrap().max(FEW_STATES);
        for (script, (answer, states)) in scripts.iter().zip(&solved) {
            assert_eq!(*answer, solved[0].0, "{script}\nand\n{}", scripts[0]);
            assert!(*states <= MOST_RATIO * fewest, "{states} states for {fewest}:\n{script}");
        }
    }
}
