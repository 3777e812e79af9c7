//! What only a terminal brings out: fitting to its width, and colour.

use super::{plot, table};
use crate::host::Screen;
use crate::show::grid::Grid;
use crate::show::options::Options;
use crate::show::{json, label};

const ROWS: &str = r#"[
    {"name": "A rather long name for 骰子 and נס", "mean": 3.141592653589793, "sd": 123456.789},
    {"name": "imp", "mean": 10.25, "sd": 0.00012345678}
]"#;

const CHARTS: [&str; 4] = [
    r#"{"the attacker loses both of the armies 骰子骰子骰子": 0.75, "b": 0.25}"#,
    r#"{"a first rather long name": {"x": 0.5, "y": 0.5}, "b": {"x": 1}, "c": {"y": 1}}"#,
    r#"{"a first rather long name for a line": [1, 500.5, 3], "b": [3, 2, -1]}"#,
    r#"{"a": -3, "b": 7}"#,
];

fn screen(width: usize, colour: bool) -> Screen {
    Screen { width: Some(width), colour }
}

fn rows(screen: Screen) -> String {
    table(&Grid::of(&json::read(ROWS).unwrap()).unwrap(), None, screen).unwrap()
}

fn everything(screen: Screen) -> String {
    let charts =
        CHARTS.map(|chart| plot(&json::read(chart).unwrap(), &Options::default(), screen).unwrap());
    rows(screen) + &charts.concat()
}

#[test]
fn a_table_gives_up_digits_then_text_then_its_shape() {
    insta::assert_snapshot!([80, 64, 40, 24].map(|width| rows(screen(width, false))).join("\n"));
}

#[test]
fn nothing_is_wider_than_the_terminal() {
    // Any narrower, and the widest number, which is never cut, does not fit beside a name.
    for width in 30..130 {
        let text = everything(screen(width, false));
        assert!(label::widest(text.lines()) <= width, "at {width}:\n{text}");
    }
}

#[test]
fn colour_adds_only_colour() {
    let coloured = everything(screen(80, true));
    let plain = everything(screen(80, false));
    assert_ne!(coloured, plain);
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}
