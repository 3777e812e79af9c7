//! Both sides of each limit on a script, and inputs that would take a careless parser for ever.

use super::parse;
use crate::diagnostic::{Cause, SourceId};
use crate::limits::*;

/// The causes of the errors. The tree is built on a script's stack, and dropped on the test's.
fn causes(text: &str) -> Vec<Cause> {
    let result = stacker::grow(STACK_RESERVE_BYTES, || parse(text, SourceId(0)));
    result.err().iter().flatten().map(|error| error.cause).collect()
}

fn assert_limit(limit: usize, script: impl Fn(usize) -> String) {
    assert_eq!(causes(&script(limit)), [], "{}", script(2));
    assert_eq!(causes(&script(limit + 1)), [Cause::Limit], "{}", script(2));
}

#[test]
fn size_of_a_script() {
    assert_limit(SOURCE_BYTES, |bytes| " ".repeat(bytes));
}

#[test]
fn nesting_of_brackets() {
    for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("{k: ", "}"), ("f(x -> ", ")")] {
        assert_limit(CODE_NESTING, |n| format!("{}1{}", open.repeat(n), close.repeat(n)));
        assert_eq!(causes(&open.repeat(300_000)), [Cause::Limit]);
    }
}

#[test]
fn height_of_a_tree_however_it_is_reached() {
    let before = ["1 + ", "2 ^ ", "1 # ", "-", "not ", "f ", "x set ", "x -> ", "return "];
    let behind = ["[0]", ".k", "()", " |> f", " after 0", " or x"];
    let chains = before.map(|link| (link, "")).into_iter().chain(behind.map(|link| ("", link)));
    for (before, behind) in chains.chain([("if ", " {}"), ("while ", " {}")]) {
        let chain =
            |height: usize| format!("{}x{}", before.repeat(height - 1), behind.repeat(height - 1));
        assert_limit(OPERATOR_CHAIN, chain);
        assert_eq!(causes(&chain(30_000)), [Cause::Limit]);
    }
    let link = " + 1".repeat(OPERATOR_CHAIN / 2);
    assert_eq!(causes(&format!("((x{link}){link}){link}")), [Cause::Limit]);
}

#[test]
fn long_lists_are_not_tall() {
    let arms = "else if x { 1 } ".repeat(3 * OPERATOR_CHAIN);
    assert_eq!(
        causes(&format!("if x {{ 1 }} {arms}; [{}]", "-1, ".repeat(3 * OPERATOR_CHAIN))),
        []
    );
}

#[test]
fn digits_in_a_number() {
    assert_limit(NUMBER_DIGITS, |digits| format!("1e{}", digits - 1));
    assert_eq!(causes(&"9".repeat(NUMBER_DIGITS + 1)), [Cause::Limit]);
    assert_eq!(causes("1e999999999; 1e99999999999999999999999"), [Cause::Limit; 2]);
}

#[test]
fn dice_in_a_roll_and_faces_on_a_die() {
    assert_limit(DICE_IN_ROLL as usize, |count| format!("{count}d6"));
    assert_limit(i64::MAX as usize, |faces| format!("d{faces}"));
    assert_eq!(causes("99999999999999999999999d6"), [Cause::Limit]);
}

#[test]
fn errors_in_one_run() {
    for mistake in ["1 +* 2\n", "1 < 2 < 3\n", "(1\n"] {
        assert_eq!(causes(&mistake.repeat(REPORTED_ERRORS)).len(), REPORTED_ERRORS);
        assert_eq!(causes(&mistake.repeat(REPORTED_ERRORS + 1)).len(), REPORTED_ERRORS);
    }
}

#[test]
fn a_deep_mistake_is_not_parsed_again_at_every_level() {
    let nested = format!("{}?{}", "x set a * b + (".repeat(CODE_NESTING), ")".repeat(CODE_NESTING));
    assert_eq!(causes(&nested), [Cause::Script]);
}
