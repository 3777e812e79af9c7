//! Each fix gives the code that its hint describes.

use std::sync::Arc;

use super::source;
use crate::ide::{NoFiles, check, title_of};

/// The names that the cases take for granted.
const PRELUDE: &str = "[a, b, n, p] set [[1], 2, 3, 0]; hit_points set 1\n";

/// The script after each fix of its first diagnostic, which must leave nothing to report.
fn fixed(script: &str) -> Vec<String> {
    let report = |text: &str| check(source("game.dsl", text), Arc::new(NoFiles)).diagnostics;
    let text = format!("{PRELUDE}{script}");
    let found = report(&text);
    let apply = |fix: &crate::diagnostic::Fix| {
        let mut text = text.clone();
        fix.edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
        assert_eq!(report(&text), [], "{text}");
        text[PRELUDE.len()..].to_owned()
    };
    found.first().expect(script).fixes.iter().map(apply).collect()
}

#[track_caller]
fn assert_fixes(cases: &[(&str, &[&str])]) {
    let wrong = cases.iter().map(|(script, wanted)| (script, fixed(script), wanted));
    let wrong: Vec<_> = wrong.filter(|(_, fixed, wanted)| fixed != *wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn other_languages_spellings() {
    assert_fixes(&[
        ("n>1&&b>1", &["n>1 and b>1"]),
        ("if !(n > 1) { 1 }", &["if not (n > 1) { 1 }"]),
        ("n ** 2", &["n ^ 2"]),
        ("x := d6", &["x set d6", "x gets d6"]),
        ("7 mod 2", &["7 % 2"]),
        ("if n { 1 } elif b { 2 }", &["if n { 1 } else if b { 2 }"]),
        ("print('say \"é\"')", &["print(\"say \\\"é\\\"\")"]),
        ("# a note", &["// a note"]),
        ("let x = 3", &["x set 3"]),
        ("x: 3", &["x set 3"]),
        ("x set = 3", &["x set 3"]),
        ("n++", &["n += 1"]),
        ("n--", &["n -= 1"]),
        ("n <- 3", &["n set 3"]),
        ("for (x in a) { x }", &["for x in a { x }"]),
        ("if(n, 1, 2)", &["if[n, 1, 2]"]),
        ("a.0", &["a[0]"]),
        ("chance(25%)", &["chance(25 / 100)"]),
        ("[True, 1]", &["[true, 1]"]),
        ("a |> length", &["a |> len"]),
    ]);
}

#[test]
fn slips() {
    assert_fixes(&[
        ("max(1, 2\nn", &["max(1, 2)\nn"]),
        ("[1, 2)", &["[1, 2]"]),
        ("n)", &["n"]),
        ("[1 2]", &["[1, 2]"]),
        ("a |> take 2", &["a |> take(2)"]),
        ("2n", &["2 * n"]),
        ("2(n + 1)", &["2 * (n + 1)"]),
        ("a |> shufle |> first", &["a |> shuffle |> first"]),
        ("hit-points", &["hit_points"]),
        ("analyze", &["pit.analyze"]),
        ("x = 3", &["x set 3"]),
        ("{ n = n - 3; n }", &["{ n set n - 3; n }"]),
        ("{ shuffle(a); a }", &["{ a set shuffle(a); a }"]),
        ("[1] * 24", &["24 # 1"]),
        ("a + [n]", &["append(a, n)"]),
    ]);
}

#[test]
fn dice_and_other_code_with_two_readings() {
    assert_fixes(&[
        ("4d6k3", &["4d6kh3"]),
        ("(n)d6", &["sum((n) # d6)"]),
        ("5d10>7", &["count((5 # d10) > 7)", "5d10 > 7"]),
        ("3 d6", &["3d6", "3 # d6"]),
        ("10 + 3 # d6", &["(10 + 3) # d6", "10 + (3 # d6)"]),
        ("sum 3 # d6", &["sum(3 # d6)", "sum(3) # d6"]),
        ("a after p+1", &["a after (p+1)", "a after p + 1"]),
        ("count a = 6", &["count(a = 6)", "count(a) = 6"]),
        ("1 < n < 5", &["1 < n and n < 5"]),
        ("n = 1 or 2", &["n in [1, 2]"]),
    ]);
}

#[test]
fn no_fix_is_offered_that_would_guess() {
    // The middle would be rolled twice; the `}` could go anywhere; `!` here is a factorial.
    assert_fixes(&[
        ("1 < d6 < 5", &[]),
        ("if n {\n1\n2", &[]),
        ("n!", &[]),
        ("no_such_thing", &[]),
    ]);
}

#[test]
fn a_title_shows_the_code() {
    let text = "10 + 3 # d6";
    let found = check(source("game.dsl", text), Arc::new(NoFiles)).diagnostics;
    let titles: Vec<_> = found[0].fixes.iter().map(|fix| title_of(fix, text)).collect();
    assert_eq!(titles, ["Write `(10 + 3)`", "Write `(3 # d6)`"]);
}
