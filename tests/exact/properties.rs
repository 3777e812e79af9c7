//! Random games, solved in ways that must agree.
//!
//! Set `GELT_GAMES` to try more of them than the suite does.

use super::games;

use games::{Kind, random_game};
use gelt::Interpreter;

pub fn games_to_try(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GELT_GAMES").map_or(usual, |count| count.parse().expect("a number"))
}

pub fn interpreter_with(script: &str) -> Interpreter {
    let mut interpreter = Interpreter::with_seed(1);
    interpreter.eval(script).unwrap_or_else(|error| panic!("{error}\n{script}"));
    interpreter
}

pub fn holds(interpreter: &mut Interpreter, claim: &str) -> bool {
    let truth = interpreter.eval(claim).unwrap_or_else(|error| panic!("{error}"));
    truth.as_bool().expect("a claim is true or false")
}

/// Replaces every draw with a read from a tape, and plays `game` once for each tape that there is.
/// It leaves the weight of each outcome in `weights`, or null if there are too many tapes.
pub const BRUTE_FORCE: &str = r#"
d(n) gets {
  if head = len(tape) { tape set append(tape, 1); sizes set append(sizes, n) }
  head += 1
  tape[head - 1]
}
choose(items) gets items[d(len(items)) - 1]
chance(p) gets d(4) <= 4 * p
sample(cards, n) gets n # { local at set d(len(cards)) - 1; local card set cards[at]; cards set remove_at(cards, at); card }
shuffle(cards) gets sample(cards, len(cards))
deal(cards, hands, each) gets { cards set sample(cards, hands * each); map(0..hands - 1, at -> take(drop(cards, at * each), each)) }
given(condition) gets { if not condition { is_rejected set true }; null }
[tape, sizes, weights] set [[], [], {}]
for played in 0..3000 {
  if played = 3000 { weights set null; break }
  [head, is_rejected] set [0, false]
  outcome set game
  if not is_rejected { weights[outcome] set get(weights, outcome, 0) + 2520^80 / product(sizes) }
  while len(tape) > 0 and last(tape) = last(sizes) { tape set drop(tape, -1); sizes set drop(sizes, -1) }
  if len(tape) = 0 { break }
  tape[-1] += 1
}
"#;

const FLOATS_MATCH: &str =
    "same(keys(floats), keys(odds)) and all(abs(values(floats) - values(odds)) < 1e-13)";

#[test]
fn fractions_match_brute_force_and_floats_match_fractions() {
    let mut compared = 0;
    for seed in games_to_try(400) {
        let game = random_game(seed, Kind::Finite);
        let mut played = interpreter_with(&format!("{}\n{BRUTE_FORCE}", game.without_notation));
        if played.eval("weights").unwrap().is_null() {
            continue;
        }
        let context = format!("seed {seed}\n{}", game.script);
        let weights = played.eval("stringify([keys(weights), values(weights)])").unwrap();
        let weights =
            format!("pair set {}; weights set dict(pair[0], pair[1])", weights.as_str().unwrap());
        let mut solved = interpreter_with(&format!("{}\n{weights}", game.script));
        match solved.eval("odds set fractions(game); floats set exact(game)") {
            Err(error) => assert!(
                error.message().contains("impossible") && holds(&mut solved, "len(weights) = 0"),
                "{error}\n{context}"
            ),
            Ok(_) => {
                let agrees = "same(map(odds, p -> p * sum(weights)), weights)";
                assert!(holds(&mut solved, agrees), "{context}");
                assert!(holds(&mut solved, FLOATS_MATCH), "{context}");
                compared += 1;
            }
        }
    }
    assert!(compared > 200, "only {compared} games were small enough");
}

/// Each share is within 5 standard errors, and a few trials for the rarest, of its probability.
const SAMPLE_MATCHES: &str = "
shares set freq(simulate(4000, game))
all(map(keys(shares), outcome -> outcome in floats)) and all(map(keys(floats), outcome ->
  abs(get(shares, outcome, 0) - floats[outcome]) < 5 * sqrt(floats[outcome] / 4000) + 3 / 4000))";

/// When only the mean is asked, totals are carried as their means.
const MEANS_MATCH: &str = "
abs(mean(exact(sum(game))) - sum(map(keys(floats), outcome -> sum(outcome) * floats[outcome]))) < 1e-9";

#[test]
fn games_with_loops_and_decks_agree_in_floats_fractions_and_samples() {
    let (mut sampled, mut in_fractions) = (0, 0);
    for seed in games_to_try(150) {
        let script = random_game(seed, Kind::OpenEnded).script;
        let (mut solved, context) = (interpreter_with(&script), format!("seed {seed}\n{script}"));
        if let Err(error) = solved.eval("floats set exact(game)") {
            assert!(error.message().contains("impossible"), "{error}\n{context}");
            continue;
        }
        assert!(holds(&mut solved, SAMPLE_MATCHES), "{context}");
        assert!(holds(&mut solved, MEANS_MATCH), "{context}");
        sampled += 1;
        match solved.eval("odds set fractions(game)") {
            Ok(_) => {
                assert!(holds(&mut solved, FLOATS_MATCH), "{context}");
                in_fractions += 1;
            }
            Err(error) => assert!(error.to_string().contains("`exact`"), "{error}\n{context}"),
        }
    }
    assert!(sampled > 120 && in_fractions > 50, "{sampled} sampled, {in_fractions} in fractions");
}
