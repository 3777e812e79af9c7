//! Every form of table and chart, as snapshots, and what must hold of any chart.

use proptest::collection::vec;
use proptest::prelude::*;

use super::round_trip::{number, seeded, text};
use super::{Desk, assert_refused};

/// The sums of all the rolls of two dice, so that no snapshot depends on chance.
const SETUP: &str = "pairs(n) gets flatten(map(1..n, a -> a + (1..n)))";

const TABLES: &[&str] = &[
    r#"[{name: "נס", p: 1/3, n: 10}, {name: "骰子", p: 12.5, n: -1000}, {name: "🎲👨‍👩‍👧", n: 0}]"#,
    r#"[{a: "\u{1b}[31m\n", b: [1, "x"], c: percent(0.5)}, {a: "é", b: true, c: percent(1/30)}]"#,
    r#"{hp: 12, speed: 1.5, name: "orc"}"#,
    "{orc: {hp: 15, ac: 13}, imp: {hp: 3, fly: true}}",
    "freq(pairs(2))",
    "tally(pairs(2))",
    "fractions(3d3)",
    "{d2: freq(pairs(2)), d3: freq(pairs(3))}",
    "{x: [1, 2], y: [0.5, 10]}",
    "sweep({n: 1..3}, tally(pairs(n)))",
    "[[1, 20], [300]]",
    "[1.5, 10]",
    "[]",
];

const CHARTS: &[(&str, &str)] = &[
    ("two_outcomes", "freq([true, false, false])"),
    ("distribution", "freq(pairs(6))"),
    ("counts_with_gaps", "tally([-1, 2, 2, 5])"),
    ("far_apart", "freq([0, 0, 0, 1, 1000])"),
    ("halves", "freq([0.5, 1, 2])"),
    ("binned", "freq(1..2000)"),
    ("intervals", "freq(sqrt(1..500))"),
    ("long_tail", "dict(1..60, 0.5 ^ (1..60))"),
    ("at_least", "at_least(pairs(4))"),
    ("at_most_compared", "{d3: at_most(pairs(3)), d4: at_most(pairs(4))}"),
    ("compared", "{d3: freq(pairs(3)), d4: freq(pairs(4))}"),
    ("many_compared", "sweep({n: 1..8}, freq(1..n))"),
    ("names", r#"freq(["נס גדול", "骰子", "<b>&\u{7}", join(40 # "long", " ")])"#),
    ("amounts", "{win: 5.5, draw: 0, loss: -3}"),
    ("line", "[3, 1, 4, 1, 5, 9]"),
    ("lines", "{up: 1..50, down: reverse(1..50)}"),
    ("sweep", "sweep({n: 2..6, ante: [1, 3]}, n * n / ante)"),
    ("sweep_of_summaries", "sweep({n: 2..4}, summary(pairs(n)))"),
    ("sweep_of_names", r#"sweep({weapon: ["axe", "sword"]}, {low: 1, high: len(weapon)})"#),
    ("dictionaries", "{orc: {hp: 15, ac: 13}, imp: {hp: 3, ac: 11}}"),
    ("error_bars", "{few: summary(pairs(2)), many: summary(pairs(6))}"),
    (
        "strategy",
        r#"[{card: "J", bet: 0, choice: "bet", chance: 0.3}, {card: "J", bet: 0, choice: "pass", chance: 0.7}, {card: "K", bet: 1, choice: "bet", chance: 1}]"#,
    ),
];

fn desk() -> Desk {
    let mut desk = Desk::new();
    desk.run(SETUP).unwrap();
    desk
}

fn printed(desk: &mut Desk, call: &str) -> Result<String, String> {
    desk.run(call).map(|_| desk.gelt.take_output())
}

fn gallery<'a>(function: &str, values: impl Iterator<Item = &'a str>) -> String {
    let mut desk = desk();
    let calls = values.map(|value| format!("{function}({value})"));
    calls.map(|call| format!("> {call}\n{}\n", printed(&mut desk, &call).unwrap())).collect()
}

#[test]
fn tables() {
    insta::assert_snapshot!(gallery("table", TABLES.iter().copied()));
}

#[test]
fn plots() {
    insta::assert_snapshot!(gallery("plot", CHARTS.iter().map(|(_, code)| *code)));
}

#[test]
fn svg() {
    for (name, code) in CHARTS {
        let mut desk = desk();
        desk.run(&format!(r#"save({code}, "DIR/a.svg", "The chart \"{name}\"")"#)).unwrap();
        insta::assert_snapshot!(format!("svg_{name}"), desk.read("a.svg"), code);
    }
}

#[test]
fn the_rarest_names_share_a_bar() {
    let plot =
        printed(&mut desk(), r#"plot(freq(concat(map(1..60, stringify), 40 # "z")))"#).unwrap();
    let lines: Vec<_> = plot.lines().collect();
    assert!(lines[39].starts_with("z          40.00%"), "{plot}");
    assert!(lines[40].starts_with("(21 more)  21.00%"), "{plot}");
}

#[test]
fn a_jackpot_does_not_flatten_the_rest() {
    let plot = printed(&mut desk(), "plot(freq(append(1..30, 1e9)))").unwrap();
    let labels: Vec<_> = plot.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(labels[29..], ["29", "30", "…", "1000000000"]);
}

#[test]
fn the_heading_leaves_out_what_a_cut_tail_decides() {
    let heading = |code| printed(&mut desk(), code).unwrap().lines().next().unwrap().to_owned();
    assert_eq!(heading("plot(exact(d6!))"), "mean 4.2, sd 3.262, median 3");
    let st_petersburg = "plot(exact({ w set 1; while chance(0.5) { w set w * 2 }; w }))";
    assert_eq!(heading(st_petersburg), "median 1");
}

#[test]
fn what_cannot_be_drawn() {
    for (call, words) in [
        ("table(5)", "a table needs an array or a dictionary"),
        ("plot(3d6)", "a chart needs a distribution"),
        ("plot([])", "no numbers"),
        ("plot([null])", "no numbers"),
        ("plot({a: {}})", "no numbers"),
        (r#"plot(["a"])"#, "drawn from numbers"),
        (r#"plot([{n: 1, result: "a"}])"#, "drawn from numbers"),
        (r#"plot([{n: "a", x: 1}, {n: "a", x: 2}])"#, "would be one bar"),
        ("plot([10 ^ 400])", "too large to draw"),
        ("plot(27 # [1, 2])", "at most 26 series"),
        ("table(map(1..20000, n -> {(n): 1}))", "20000 rows of 20000 columns"),
    ] {
        assert_refused(desk().run(call), words);
    }
    assert!(printed(&mut desk(), "plot(26 # [1, 2])").unwrap().contains("z 25"));
}

/// Code for some results: any numbers, or many that lie as dice and measurements do.
fn results() -> impl Strategy<Value = String> {
    let spread =
        prop::sample::select(vec!["d(n)", "d(n) / 3", "d(n) ^ 3", "d6! * n", "1 / random()"]);
    prop_oneof![
        vec(number(), 1..40).prop_map(|numbers| format!("[{}]", numbers.join(", "))),
        (spread, 1..3000, number(), 1..1500).prop_map(|(roll, n, shift, count)| {
            format!("{{ n set {n}; ({count} # ({roll})) + {shift} }}")
        }),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn bars_account_for_every_result(results in results()) {
        let plot = printed(&mut desk(), &format!("plot(freq({results}))")).unwrap();
        let percents = plot.split_whitespace().filter_map(|word| word.strip_suffix('%'));
        let total: f64 = percents.map(|percent| percent.parse::<f64>().unwrap()).sum();
        prop_assert!((total - 100.0).abs() < 0.25 && plot.lines().count() <= 50, "{}", plot);
    }

    #[test]
    fn any_numbers_make_a_finite_chart(a in results(), b in results()) {
        let mut desk = desk();
        desk.run(&format!("a set {a}; b set {b}")).unwrap();
        for code in ["a", "freq(a)", "[freq(a), tally(b)]", "[at_least(a), at_least(b)]", "dict(unique(a), unique(a))"] {
            let drawn = desk.save(code, "a.svg").unwrap() + &printed(&mut desk, &format!("plot({code})")).unwrap();
            prop_assert!(!drawn.contains("NaN") && !drawn.contains("inf") && drawn.len() < 200_000);
        }
    }

    #[test]
    fn text_stays_text(words in text()) {
        let mut desk = desk();
        desk.run(&format!("t set {words}; x set {{(t): freq([t])}}")).unwrap();
        desk.run(r#"table(x); plot(x); plot([{(t + "x"): 1, (t): 2}]); save(x, "DIR/a.svg", t)"#).unwrap();
        let svg = desk.read("a.svg");
        let is_harmful = |it: char| (it.is_control() && it != '\n') || it == '\u{ffff}';
        prop_assert!(!desk.gelt.take_output().contains(is_harmful) && !svg.contains(is_harmful));
        for element in svg.split('<').skip(1) {
            let name = element.trim_start_matches('/').split([' ', '>']).next().unwrap();
            prop_assert!(["svg", "title", "rect", "path", "text"].contains(&name), "{}", element);
            prop_assert_eq!(element.matches('>').count(), 1);
        }
        for entity in svg.split('&').skip(1) {
            prop_assert!(["amp;", "lt;", "gt;", "quot;"].iter().any(|it| entity.starts_with(it)));
        }
    }
}
