//! How text is read: grouping, lines, comments, literals, and the forms that files come in.

use super::{parsed, printed, shape};
use crate::syntax::ast::{Dice, ExprKind, Keep, Number};
use crate::syntax::decode;

fn assert_same(pairs: &[(&str, &str)]) {
    for (text, plain) in pairs {
        assert!(shape(&parsed(text)) == shape(&parsed(plain)), "{text:?} is not {plain:?}");
    }
}

#[test]
fn operators_group_by_the_table() {
    assert_same(&[
        ("a set b set c |> f", "a set (b set f(c))"),
        ("x -> y -> x |> f", "x -> (y -> f(x))"),
        ("10 # d6 |> sum > 30", "sum(10 # d6) > 30"),
        ("a |> f(b) after 0 + 1 |> g", "g((f(a, b) after 0) + 1)"),
        ("a |> summary.mean", "summary(a).mean"),
        ("a |> pit.game", "pit.game(a)"),
        ("2 # 3 # a or b", "2 # (3 # (a or b))"),
        ("a or b and not c = e", "a or (b and (not (c = e)))"),
        ("a not in 0..n-1", "a not in (0..(n - 1))"),
        ("a - b - c * e % f", "(a - b) - ((c * e) % f)"),
        ("-2^2^-x * 3", "(-(2 ^ (2 ^ (-x)))) * 3"),
        ("f g x ^ 2", "f(g(x)) ^ 2"),
        ("sum a after -1 after i[0] - min b", "sum((a after (-1)) after (i[0])) - min(b)"),
        ("f [1]; f[1]; f (1); f -1", "f([1]); (f)[1]; f(1); (f) - 1"),
        ("if [a, b] |> f; if [a] |> f { b }", "f(if[a, b]); if f([a]) { b }"),
        ("d6!=3; d6! = 3; d%2; d% % 2", "(d6) != 3; (d6!) = 3; (d) % 2; (d%) % 2"),
        ("f() gets 1", "f gets 1"),
    ]);
}

#[test]
fn lines_go_on_or_end() {
    assert_same(&[
        ("a\n-b", "a; -b"),
        ("a ...\n\n/ note /\n-b", "a - b"),
        ("a +\nb and\nc set_it", "a + b and c(set_it)"),
        ("x set\n1", "x set 1"),
        ("a\n/ note\n\n|> f", "f(a)"),
        ("if a { 1 }\nelse\n{ 2 }", "if a { 1 } else { 2 }"),
        ("(a\n- b)", "a - b"),
        ("{\nk: a\n- b,\nif: 2\n}", "{k: a - b, if: 2}"),
        ("f({\na\n- b\n})", "f({ a; -b })"),
        ("a.in\nb", "a.in; b"),
        ("a ... / note /\n- b", "a - b"),
    ]);
}

#[test]
fn comments_are_told_from_division() {
    assert_same(&[
        ("#!/usr/bin/env gelt\n1", "1"),
        ("// a / b\n/ wins and/or losses\n/\n1", "1"),
        ("12 / 2 / it's \"halved /", "12 / 2"),
        ("\"a / b\" / and/or /", "\"a / b\""),
        ("(8\n/ 2)", "8 / 2"),
        ("(8\n/ note /\n)", "8"),
        ("[1,\n/ note\n2]", "[1, 2]"),
        ("8 / ...\n2", "8 / 2"),
        ("{ ...\n/ first / ...\nx set 1; / one / ...\nx ...\n}", "{ x set 1; x }"),
        ("1 /* a\nb */ + /**/ 2", "1 + 2"),
    ]);
}

#[test]
fn printing_keeps_literals_and_drops_needless_parentheses() {
    for (text, expected) in [
        ("((1_000))+(.5*1e6)==D6", "1_000 + .5 * 1e6 = D6"),
        ("(a-(b-c))-(e)", "a - (b - c) - e"),
        ("(-2)^(-(x))", "(-2) ^ -x"),
        ("(a after p)+(b after (p+1))", "a ∘ p + b ∘ (p + 1)"),
        ("(a after p)..(.5)", "(a ∘ p).. .5"),
        ("(n+1)#(2#d6)|>f(1)", "f((n + 1) # 2 # d6, 1)"),
        ("[{a: [1, 2], (k): f(1, 2)}, 3]", "[{a:[1,2],(k):f(1,2)}, 3]"),
        ("f(a,b) gets pot+sum players", "f(a, b) gets pot + sum players"),
        ("while(t<=N){t+=1\n}", "while t <= N { t += 1 }"),
    ] {
        assert_eq!(printed(&parsed(text)), expected);
    }
}

#[test]
fn literals_have_their_values() {
    let kind = |text| parsed(text).remove(0).kind;
    let whole = |digits: &str| Number::Whole(digits.parse().unwrap());
    for (text, expected) in [
        ("1_000", whole("1000")),
        ("2.50e1", whole("25")),
        ("1e20", whole("100000000000000000000")),
        ("0e99999999999999999999", whole("0")),
        ("1.0e20", Number::Float(1e20)),
        ("5e-1", Number::Float(0.5)),
    ] {
        assert!(
            matches!(kind(text), ExprKind::Number { value, .. } if value == expected),
            "{text}"
        );
    }
    let d6 = Dice { count: 1, faces: 6, lowest: 1, explodes: false, reroll: None, keep: Keep::All };
    for (text, expected) in [
        ("D6", d6),
        ("2d%", Dice { count: 2, faces: 100, ..d6 }),
        ("4dF", Dice { count: 4, faces: 3, lowest: -1, ..d6 }),
        ("4d6!dl1", Dice { count: 4, explodes: true, keep: Keep::Highest(3), ..d6 }),
        ("4d6dh9", Dice { count: 4, keep: Keep::Lowest(0), ..d6 }),
        ("2d6kl9", Dice { count: 2, keep: Keep::Lowest(2), ..d6 }),
    ] {
        assert!(matches!(kind(text), ExprKind::Dice { dice, .. } if dice == expected), "{text}");
    }
    for (text, expected) in [
        (r#""\n\t\"\\\u{2660}""#, "\n\t\"\\♠"),
        ("\"“×\u{A0}…\u{200F}”\"", "“×\u{A0}…\u{200F}”"),
        ("“say \"hi\"”", "say \"hi\""),
    ] {
        assert!(matches!(kind(text), ExprKind::Text { value, .. } if value == expected), "{text}");
    }
}

const SCRIPT: &str = "#!gelt\n/ a note /\nf gets { ...\n  x set a after 0 - 2 * 3; / why / ...\n  \
                      x / 2 <= 1 or x >= 2 and x != 3 ...\n}\nprint(\"נ\")\n";

#[test]
fn pasted_text_reads_the_same() {
    #[rustfmt::skip]
    let changes = [
        ("\n", "\r\n"), ("\n", "\r"), ("\n", "\u{2028}"), ("\n", " \n\n"), (" ", "\u{A0}"), (" ", "\t"),
        (" ", "\u{200E} \u{200F}"), ("\n", "\u{200F}\n\u{200E}"), ("#!", "\u{FEFF}#!"), ("...", "…"),
        ("gets", "←"), ("after", "∘"), ("-", "−"), ("*", "×"), ("x / 2", "x ÷ 2"), ("<=", "≤"),
        (">=", "≥"), ("!=", "≠"),
    ];
    let mut all_at_once = SCRIPT.to_owned();
    for (plain, pasted) in changes {
        all_at_once = all_at_once.replace(plain, pasted);
        assert_same(&[(&SCRIPT.replace(plain, pasted), SCRIPT), (&all_at_once, SCRIPT)]);
    }
}

#[test]
fn files_are_decoded_by_their_byte_order_mark() {
    let marked = format!("\u{FEFF}{SCRIPT}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    };
    let (little, big) = (utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes));
    for bytes in [SCRIPT.as_bytes(), marked.as_bytes(), &little, &big] {
        assert_eq!(decode(bytes).unwrap(), SCRIPT);
    }
    let refusal = |bytes: &[u8]| decode(bytes).unwrap_err().message.clone();
    assert_eq!(refusal(b"1\r\n\"caf\xE9\""), "line 2 of the script is not UTF-8 text");
    assert!(refusal(&little[..little.len() - 1]).contains("UTF-16"));
    assert!(refusal(&little[2..]).contains("byte order mark"));
}
