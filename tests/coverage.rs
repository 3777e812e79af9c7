//! How often `summary`'s interval holds the true mean, and how often it misses without a warning.
//!
//! `GELT_SAMPLES=2000 cargo test --test suite coverage -- --nocapture` prints the manual's table.

use gelt::Interpreter;

/// Code for one result, its mean, and the results in a sample.
const GAMES: [(&str, f64, u32); 12] = [
    ("3d6", 10.5, 10),
    ("3d6", 10.5, 100),
    ("if[d20 > 14, d8 + 3, 0]", 2.25, 100),
    ("d6!", 4.2, 30),
    ("d6!", 4.2, 100),
    ("d6!", 4.2, 300),
    ("exp(normal(0, 1))", 1.648721270700128, 100),
    ("exp(normal(0, 1.5))", 3.080216848918031, 1000),
    ("if[d36 = 1, 35, -1]", 0.0, 100),
    ("if[d1000 = 1, 1000, 0]", 1.0, 1000),
    ("if[d100 = 1, 100, 0]", 1.0, 2000),
    ("if[d100 = 1, 100, 0]", 1.0, 5000),
];

#[test]
fn the_interval_seldom_misses_without_a_warning() {
    let asked = std::env::var("GELT_SAMPLES").ok().and_then(|it| it.parse().ok());
    let samples: u32 = asked.unwrap_or(200);
    let mut gelt = Interpreter::with_seed(1);
    for (game, mean, count) in GAMES.into_iter().filter(|it| asked.is_some() || it.2 <= 1000) {
        let code =
            format!("s set summary({count} # ({game})); s.low <= {mean} and {mean} <= s.high");
        let [mut covered, mut warned, mut missed_silently] = [0.0; 3];
        for _ in 0..samples {
            let is_covered = gelt.eval(&code).unwrap().as_bool().unwrap();
            let is_warned = !gelt.take_warnings().is_empty();
            let part = |it: bool| if it { 100.0 / f64::from(samples) } else { 0.0 };
            covered += part(is_covered);
            warned += part(is_warned);
            missed_silently += part(!is_covered && !is_warned);
        }
        let when_silent = match warned < 99.9 {
            true => format!("{:.1}%", 100.0 - 100.0 * missed_silently / (100.0 - warned)),
            false => String::new(),
        };
        println!(
            "| `{game}` | {count} | {covered:.1}% | {warned:.1}% | {when_silent} | {missed_silently:.1}% |"
        );
        assert!(
            missed_silently < 11.0,
            "{game} missed {missed_silently}% of {count} without a warning"
        );
        let is_ordinary = game == "3d6" || game.contains("d20") || (game, count) == ("d6!", 300);
        assert!(!is_ordinary || warned < 12.0, "{game} is warned of needlessly");
        assert!(!game.starts_with("exp") || warned > 96.0, "{game} is warned of in {warned}%");
    }
}
