//! The largest games that `exact` answers, and the refusal of one that is too large.
//!
//! The slow ones run with `cargo test --release --test suite exact::large -- --ignored`.

use gelt::Interpreter;

fn answer(script: &str, question: &str) -> String {
    let mut interpreter = Interpreter::with_seed(1);
    interpreter.eval(script).unwrap();
    match interpreter.eval(&format!("stringify({question})")) {
        Ok(answer) => answer.as_str().unwrap().to_owned(),
        Err(error) => error.to_string(),
    }
}

const DREIDEL: &str = include_str!("../../examples/dreidel.dsl");

#[test]
fn two_players_of_dreidel_for_a_hundred_turns() {
    let script = format!("{DREIDEL}\nodds set exact({{ play; players[0] }})");
    let mean_and_debt = answer(&script, "[mean(odds), at_most(odds, -1)]");
    assert_eq!(mean_and_debt, "[9.18274350211,0.173068448985]");
}

#[test]
#[ignore = "slow"]
fn four_players_are_refused_with_the_variable_to_blame() {
    let script = include_str!("../../examples/dreidel_four.dsl");
    let refusal = answer(script, "exact({ play; players[0] })");
    assert!(refusal.contains("`players`") && refusal.contains("simulate"), "{refusal}");
}

#[test]
#[ignore = "slow"]
fn four_players_to_the_last_coin() {
    let cases = include_str!("../scripts/exact/last_coin.dsl");
    let rules = &cases[..cases.find("\nfractions(").unwrap()];
    assert_eq!(answer(rules, "mean(exact(dreidel(4, 5)))"), "[0.275257237616,208.12078454]");
}

#[test]
#[ignore = "slow"]
fn every_poker_hand() {
    let counts = answer(include_str!("../../examples/poker.dsl"), "hands(deck)");
    let known = concat!(
        r#"{"flush":5108,"four of a kind":624,"full house":3744,"nothing":1302540,"pair":1098240,"#,
        r#""straight":10200,"straight flush":40,"three of a kind":54912,"two pair":123552}"#
    );
    assert_eq!(counts, known);
}
