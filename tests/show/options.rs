//! The options of `table`, `plot` and `save`.

use super::{Desk, assert_refused};

fn printed(call: &str) -> String {
    let mut desk = Desk::new();
    desk.run(call).unwrap();
    desk.gelt.take_output()
}

const ROWS: &str = "sweep({p: [0.125, 0.5]}, {games: 100, wins: p / 3, turns: 1 / p / 3})";

#[test]
fn a_format_for_all_columns_leaves_settings_and_counts() {
    let last_line = |format: &str| {
        let table = printed(&format!("table({ROWS}, {{format: {format}}})"));
        Vec::from_iter(table.lines().last().unwrap().split_whitespace()).join(" ")
    };
    assert_eq!(last_line("1"), "0.5 100 0.2 0.7");
    assert_eq!(last_line("percent"), "0.5 100 16.67% 66.67%");
    assert_eq!(
        last_line(r#"{p: "0%", wins: "0.0%", turns: 3, games: 1}"#),
        "50% 100.0 16.7% 0.667"
    );
    assert_eq!(
        printed("table([1.005, -0.001, 2.5], {format: 2, title: \"T\"})"),
        "T\n1.01\n0.00\n2.50\n"
    );
}

#[test]
fn markdown_keeps_text_as_text() {
    let mut desk = Desk::new();
    let rows = r#"[{"a|b": "<i>*x*\n", top_n: 1 / 3}, {"a|b": "[y](z) \\", top_n: null}]"#;
    desk.run(&format!(r##"save({rows}, "DIR/a.md", {{title: "# _T_", format: 2}})"##)).unwrap();
    let expected = r"### \# \_T\_

| a\|b              | top_n |
| ----------------- | ----: |
| &lt;i&gt;\*x\*\\n |  0.33 |
| \[y\](z) \\       |       |
";
    assert_eq!(desk.read("a.md"), expected);
}

#[test]
fn a_heat_map_is_also_a_table() {
    let mut desk = Desk::new();
    desk.run(r#"save(sweep({a: 1..2, b: ["x", "=y"]}, -a / len(b)), "DIR/a.csv", {kind: "heat"})"#)
        .unwrap();
    assert_eq!(desk.read("a.csv"), "a / b,x,'=y\n1,-1,-0.5\n2,-2,-1\n");
}

#[test]
fn bins_are_the_most_bars() {
    for results in [
        "exact(3d6)",
        "exact(d100)",
        "exact(d6!)",
        "sqrt(1..300) - 9",
        "freq(map(1..30, stringify))",
        "[1, 900]",
    ] {
        for bins in [1, 2, 3, 7, 10] {
            let plot = printed(&format!("plot({results}, {{bins: {bins}}})"));
            let percents = plot.split_whitespace().filter_map(|word| word.strip_suffix('%'));
            let total: f64 = percents.map(|it| it.parse().unwrap_or(0.0)).sum();
            let bars = plot.lines().filter(|line| !line.starts_with("mean")).count();
            assert!((total - 100.0).abs() < 0.1 && (bins / 2..=bins).contains(&bars), "{plot}");
        }
    }
}

#[test]
fn a_wrong_option_is_an_error() {
    for (call, words) in [
        (
            "plot([1], {titel: 1})",
            r#"no option "titel": the options are `title`, `x`, `y`, `format`, `bins` and `kind`"#,
        ),
        ("table([1], 3)", "a title or a dictionary"),
        ("plot([1], {title: 1})", "`title` must be text"),
        ("plot([1], {y: [1]})", "`y` must be text"),
        (r#"plot([1], {kind: "pie"})"#, r#""bars", "lines", "points", "heat" or "grid""#),
        ("plot([1], {bins: 0})", "from 1 to 1000"),
        ("plot({a: 5}, {bins: 2})", "amounts"),
        ("plot([{a: 1, b: 2}], {bins: 2})", "rows cannot"),
        ("table([1], {format: -1})", "a number of places"),
        ("table([1], {format: 16})", "a number of places"),
        ("table([{wins: 1}], {format: {win: 1}})", "not a column"),
        ("plot(exact(d6), {format: {win: 1}})", "not a column"),
        (r#"plot([{a: 1, b: 2}], {y: ["b", "c"]})"#, "not a column"),
        (r#"plot({a: 1}, {kind: "lines"})"#, "need numbers"),
        (r#"plot([{a: 1, b: 1, result: 1}, {a: 1, b: 1, result: 2}], {kind: "heat"})"#, "one cell"),
        (r#"plot(sweep({a: 1..2, b: 1..2}, tally([a, b])), {kind: "heat"})"#, "distributions"),
        (r#"plot(sweep({a: 1..501, b: 1..2}, a * b), {kind: "heat"})"#, "at most 500"),
        (r#"plot(sweep({a: 1..2, b: 1..2, c: 1..27}, a * b * c), {kind: "heat"})"#, "27 panels"),
        (r#"save([1], "DIR/a.json", {format: 2})"#, "only a table or a chart"),
        (r#"load("DIR/a.csv", {sep: ";"})"#, "`encoding`, `separator` and `skip`"),
        (r#"load("DIR/a.csv", {encoding: "x"})"#, "must name an encoding"),
        (r#"load("DIR/a.csv", {skip: 0})"#, "a line's number"),
    ] {
        assert_refused(Desk::new().run(call), words);
    }
}

#[test]
fn no_value_and_options_cause_a_panic() {
    let values = [
        "[1]",
        "[null]",
        "[[]]",
        "[{}]",
        "{a: {}}",
        "{a: []}",
        "[{a: 1}]",
        "[{choice: 1, margin: 1}]",
        "[[1], [2, 3]]",
        "{a: [1], b: [2]}",
        "{a: [{a: 1}], b: [{}]}",
        "{a: [{a: 1, b: 2}], b: [{c: 3}]}",
        "tally([1])",
        "summary([1])",
        "[summary([1])]",
        "[{a: null, b: 1}]",
        "[{a: [], choice: null, chance: 0, margin: 0}]",
        "[{player: 0, choice: \"\"}]",
        "[{a: 1, b: 2, choice: \"x\", chance: -1}, {a: 1, b: 2, choice: \"y\", chance: 0}]",
        "[{a: 1, mean: 1e300, low: 1, high: -1e300}]",
        "sweep({a: 1..2}, [a][0..-1])",
        "sweep({a: 1..2}, {a: a})",
        "sweep({a: 1..2}, summary([[a, 1], [2, 3]]))",
        "by_turn([[1, 2], [3]])",
        "[1e-320, 0]",
        "freq([-1e300, 0.5, 1e300])",
    ];
    let mut desk = Desk::new();
    let mut drawn = 0;
    for value in values {
        for kind in ["null", "\"bars\"", "\"lines\"", "\"points\"", "\"heat\"", "\"grid\""] {
            for more in ["", "x: \"a\"", "x: \"b\", y: \"a\"", "bins: 2", "format: percent"] {
                let options = format!("{{kind: {kind}, {more}}}");
                desk.run(&format!("table({value}, {options}); plot({value}, {options})")).ok();
                if desk.run(&format!(r#"save({value}, "DIR/a.svg", {options})"#)).is_ok() {
                    let svg = desk.read("a.svg");
                    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{value} with {options}");
                    drawn += 1;
                }
            }
        }
    }
    assert!(drawn > 200);
}
