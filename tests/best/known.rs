//! The games of `games/`, whose best values are published or were found by other solvers.

use gelt::Interpreter;

/// `setting` runs after the script. Following the strategy under `exact` must give the value too.
fn check(name: &str, setting: &str, value: &str, tolerance: f64) -> Interpreter {
    let folder = if name == "pig" { "benches/workloads" } else { "tests/best/games" };
    let path = format!("{}/{folder}/{name}.dsl", env!("CARGO_MANIFEST_DIR"));
    let mut gelt = Interpreter::with_seed(1);
    gelt.eval(&std::fs::read_to_string(path).unwrap()).unwrap();
    let errors = format!(
        "{setting}\nplan set best(result); follow(plan.strategy)
        error(a, b) gets max(flatten([abs(a - b)]))
        max(error(plan.value, {value}), plan.gap, error(plan.value, mean(exact(result))))"
    );
    let error = gelt.eval(&errors).unwrap_or_else(|error| panic!("{error}")).as_f64().unwrap();
    assert!(error <= tolerance, "{name} is out by {error}");
    assert_eq!(gelt.take_warnings().concat(), "");
    gelt
}

#[test]
fn one_player_with_nothing_hidden() {
    check("pig_solo", "", "-12.5452323519554", 1e-10);
    check("mini_yahtzee", "", "35.2114145639471", 1e-10);
    let mut gelt = check("shut_the_box", "", "0.07143162230560597", 1e-12);
    assert_eq!(gelt.eval("mean(fractions(result))").unwrap().to_string(), "466473281/6530347008");
}

/// The value is that of `benches/peers/pig.c`.
#[test]
fn pig_to_twenty() {
    check("pig", "goal set 20", "[0.615558549805, 0.384441450195]", 1e-10);
}

#[test]
fn several_players_with_nothing_hidden() {
    check("tic_tac_toe", "", "[0, 0]", 0.0);
    check("showdown", "", "[6311 / 20480, 42188819 / 128000000, 46367431 / 128000000]", 1e-12);
}

#[test]
fn one_player_whose_view_fixes_the_odds() {
    check("monty_hall", "", "2 / 3", 1e-12);
    check("secretary", "n set 7", "29 / 70", 1e-12);
    check("blackjack", "", "-0.010867422745406093", 1e-12);
}

#[test]
fn two_players_with_hidden_cards() {
    check("kuhn", "", "[-1, 1] / 18", 4e-4);
}

/// From a short deck, since the whole one takes too long for a test, and without its pictures.
#[test]
fn the_blackjack_card_is_worth_what_it_says() {
    let script = include_str!("../../examples/blackjack_chart.dsl");
    let (rules, _) = script.split_once("plan set").unwrap();
    let mut gelt = Interpreter::with_seed(1);
    let played = "cards set {1: 2, 6: 2, 9: 2, 10: 6}; plan set best(winnings)
        follow(plan.strategy); abs(mean(exact(winnings)) - plan.value)";
    let error = gelt.eval(&format!("{rules}\n{played}")).unwrap().as_f64().unwrap();
    assert!(error < 1e-12, "it is out by {error}");
}
