//! What the REPL asks about unfinished text.

use crate::syntax::{TokenClass, classify, is_incomplete, is_name};

#[test]
fn text_is_incomplete_where_a_line_goes_on() {
    #[rustfmt::skip]
    let incomplete = [
        "f(1", "[1,\n2\n", "{ a", "{k: 1\n", "/* note", "a ...", "a …\n", "a +", "x set", "a |>\n", "a,",
        "if a { 1 } else", "a + / note /", "{ ...\n/ note / ...",
    ];
    let complete =
        ["", "a", "f(1)\n", "a /", "a)", "f(\"a", "\"(\"", "/ ( /", "a ...\n+ b", "d%", "a.in"];
    incomplete.iter().for_each(|text| assert!(is_incomplete(text), "{text}"));
    complete.iter().for_each(|text| assert!(!is_incomplete(text), "{text}"));
}

#[test]
fn any_text_can_be_coloured() {
    use TokenClass::*;
    let text = "נ set f(2d6 / 1.5 ? / why /\nx.if + \"open";
    let parts: Vec<_> =
        classify(text).into_iter().map(|(range, class)| (&text[range], class)).collect();
    #[rustfmt::skip]
    assert_eq!(parts, [
        ("נ", Name), ("set", Keyword), ("f", Name), ("2d6", Dice), ("/", Operator), ("1.5", Number),
        ("/ why /", Comment), ("x", Name), ("if", Name), ("+", Operator), ("\"open", Text),
    ]);
}

#[test]
fn names_are_neither_keywords_nor_dice() {
    assert!(["n", "_", "d", "d6x", "settle", "סביבון"].into_iter().all(is_name));
    assert!(!["", "set", "d6", "dF", "2x", "a b", " a", "a.b"].into_iter().any(is_name));
}
