use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{format, render};
use crate::diagnostic::SourceId;
use crate::ide::samples;
use crate::syntax::{Kind, Parse};

#[track_caller]
fn assert_formats(typed: &str, wanted: &str) {
    assert_eq!(format(typed, SourceId(0)).unwrap(), wanted);
    assert_eq!(format(wanted, SourceId(0)).unwrap(), wanted);
}

#[track_caller]
fn assert_lines(cases: &[(&str, &str)]) {
    for (typed, wanted) in cases {
        assert_formats(typed, &format!("{wanted}\n"));
    }
}

#[test]
fn operators_and_brackets_are_spaced_one_way() {
    assert_lines(&[
        ("x   set(1+2)*-y^2;z+=3#d6|>sum", "x set (1 + 2) * -y ^ 2; z += 3 # d6 |> sum"),
        ("f( a,b : 2 )gets{a ;b}", "f(a, b: 2) gets { a; b }"),
        ("{ a:1 , \"b\" :[ 1,2 , ] } . a", "{a: 1, \"b\": [1, 2,]}.a"),
        ("while(not(x)){return(- 1)}", "while (not (x)) { return (-1) }"),
        ("if [c,1,2]; if [1]=x { }else{2}", "if[c, 1, 2]; if [1] = x {} else { 2 }"),
        ("f  [1]+f[1]+f (1)+f  x-1", "f [1] + f[1] + f(1) + f x - 1"),
        ("for k,v in d{n*=v}; for[a,b]in c{}", "for k, v in d { n *= v }; for [a, b] in c {}"),
        ("print( \"a \\( x+1 )\" ,2d6ro1 )", "print(\"a \\( x+1 )\", 2d6ro1)"),
        ("3d6>10; 5d10>7; 5d10 >7", "3d6 > 10; 5d10>7; 5d10 > 7"),
    ]);
}

#[test]
fn a_range_is_tight_where_it_can_be() {
    assert_lines(&[
        ("0 .. len(a) - 1", "0..len(a)-1"),
        ("- 3 .. (n+1) * 2", "-3..(n + 1)*2"),
        ("0..a after i - 1", "0 .. a after i - 1"),
        ("0.. .5; 0..d % -2", "0 .. .5; 0 .. d % -2"),
    ]);
}

#[test]
fn spellings_stay() {
    assert_lines(&[("x←a∘1 ×2==“é”|>f", "x ← a ∘ 1 × 2 == “é” |> f")]);
}

#[test]
fn lines_are_indented_by_their_brackets() {
    assert_lines(&[
        (
            "f gets {\n\n\tif a and\nb {\n1\n\n\n2\n\n}\nelse {\n3\n}\n}\n\n",
            "\
f gets {
  if a and
    b {
    1

    2
  }
  else {
    3
  }
}",
        ),
        (
            "x set a\n|> map(y -> {\ny\n})\n|> sum",
            "x set a\n  |> map(y -> {\n    y\n  })\n  |> sum",
        ),
        (
            "f(a,\nb) gets {\n[{\nk: a +\nb\n}]\n}",
            "f(a,\n  b) gets {\n  [{\n    k: a +\n      b\n  }]\n}",
        ),
        ("f gets { a\nb }", "f gets {\n  a\n  b\n}"),
        ("f gets {...\na;...\nb...\n}", "f gets { ...\n  a; ...\n  b ...\n}"),
    ]);
}

#[test]
fn comments_keep_their_places() {
    assert_lines(&[
        ("n set 2 / one /\nstake set 10     // two", "n set 2       / one /\nstake set 10  // two"),
        (
            "{\n/ first /\nf( /* a */ 1 /* b */ )\n    / last /\n}",
            "{\n  / first /\n  f(/* a */ 1 /* b */)\n  / last /\n}",
        ),
        (
            "#!gelt\n /* a\n     b */ x\n// and so on...",
            "#!gelt\n/* a\n     b */ x\n// and so on...",
        ),
    ]);
}

#[test]
fn a_division_never_becomes_a_comment() {
    assert_lines(&[
        ("x set a/b / ...\nc", "x set a/b / ...\n  c"),
        ("[a/b /\nc]", "[a/b /\n  c]"),
        ("a/b /* and /\n*/", "a/b  /* and /\n*/"),
        ("a/b / note /", "a / b  / note /"),
        ("{ x\n(12\n/4) /* c */ }", "{\n  x\n  (12\n    / 4) /* c */ }"),
    ]);
}

#[test]
fn line_endings_stay() {
    assert_formats("f gets { a\r\nb }", "f gets {\r\n  a\r\n  b\r\n}\r\n");
    assert_formats("\u{FEFF}a \rb\n", "\u{FEFF}a\rb\n");
    assert_formats(" \n", "");
}

#[test]
fn a_syntax_error_is_refused() {
    assert!(format("x set (1 +", SourceId(0)).is_err());
}

/// The tree, without the places in it.
fn tree(parse: &Parse) -> String {
    let debug = format!("{:?}", parse.statements);
    debug
        .split(',')
        .filter(|part| !part.starts_with(" start:") && !part.starts_with(" end:"))
        .collect()
}

/// Checks the formatter without the safeguard that [`format`] adds. False if `text` has an error.
fn keeps_its_promises(text: &str) -> bool {
    let before = Parse::of(text, SourceId(0));
    if !before.errors.is_empty() {
        return false;
    }
    let formatted = render(text, &before);
    let after = Parse::of(&formatted, SourceId(0));
    let comments = |text: &str, parse: &Parse| -> Vec<String> {
        parse.comments.iter().map(|comment| text[comment.clone()].to_owned()).collect()
    };
    assert!(after.errors.is_empty() && tree(&before) == tree(&after), "{text:?} → {formatted:?}");
    assert_eq!(comments(text, &before), comments(&formatted, &after), "{text:?}");
    assert_eq!(render(&formatted, &after), formatted, "{text:?}");
    true
}

#[test]
fn whole_scripts_keep_their_tree_and_comments() {
    assert!(samples::scripts().iter().filter(|text| keeps_its_promises(text)).count() > 20);
}

#[rustfmt::skip]
const GAPS: &[&str] = &[
    "", "", " ", "  ", "\t", "\u{A0}", "\u{200F} ", "\n", "\r\n", "\n\n\n", " ...\n", "…\n",
    " / note /\n", " / note / ...\n", "\n/ a / b /\n", " // so /\n", "/* c */", " /* c /\n*/ ",
];

/// `text` with some of the gaps between its tokens changed, each only if the script still parses.
fn disturbed(mut text: String, changes: &[(prop::sample::Index, &str)]) -> String {
    for (place, gap) in changes {
        let mut tokens = Parse::of(&text, SourceId(0)).tokens;
        tokens.retain(|token| token.kind != Kind::Newline);
        let Some([a, b]) = tokens.array_windows().nth(place.index(tokens.len())) else { continue };
        let changed = [&text[..a.end as usize], gap, &text[b.start as usize..]].concat();
        if Parse::of(&changed, SourceId(0)).errors.is_empty() {
            text = changed;
        }
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_layout_keeps_its_tree_and_comments_and_is_formatted_once(
        text in samples::expression(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), select(GAPS)), 0..12),
    ) {
        prop_assume!(keeps_its_promises(&disturbed(text, &changes)));
    }
}
