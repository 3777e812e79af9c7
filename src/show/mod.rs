//! Tables, charts and data files.
//!
//! A value is first read as a [`grid::Grid`] or a [`chart::Chart`], which settle what is shown. A
//! grid is then written as a table or as CSV, and a chart for the terminal or as SVG.

mod chart;
mod csv;
mod encoding;
mod errors;
mod files;
mod grid;
pub mod json;
mod label;
mod names;
mod numeral;
mod svg;
mod terminal;

use crate::builtins::{Builtin, Effect};
use crate::value::Value;

pub const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Effect::Shows,
        "table(x)",
        "Prints an array of dictionaries, a dictionary, or a dictionary of them, in columns.",
        ("table([{die: 6, mean: 3.5}])", "die  mean\n───  ────\n  6   3.5"),
        |host, args| {
            let table = terminal::table(&grid::Grid::of(&args[0])?, host.screen())?;
            host.print(&table).map(|()| Value::Null)
        },
    ),
    Builtin::hosted(
        Effect::Shows,
        "plot(x)",
        "Draws bars for a distribution or a dictionary of them, and lines for an array or a sweep.",
        (
            "plot({hit: 3, miss: 1})",
            "hit   3 ████████████████████████████████████████████████\nmiss  1 ████████████████",
        ),
        |host, args| {
            let plot = terminal::plot(&args[0], host.screen())?;
            host.print(&plot).map(|()| Value::Null)
        },
    ),
    Builtin::hosted(
        Effect::Interacts,
        "save(x, path, title?)",
        "Writes x to a .csv, .json or .txt file, or its chart to an .svg file, which may have a title.",
        (r#"save([{hp: 7}], "orcs.csv"); load("orcs.csv")"#, r#"[{"hp":7}]"#),
        |host, args| {
            let title = if args.len() > 2 { Some(args.text(2)?) } else { None };
            files::save(host.files(), &args[0], args.text(1)?, title).map(|()| Value::Null)
        },
    ),
    Builtin::hosted(
        Effect::Loads,
        "load(path)",
        "Reads a .json file, a .txt file as text, or a .csv file as an array of dictionaries.",
        (r#"save({hp: [7, 9]}, "orcs.json"); load("orcs.json").hp"#, "[7, 9]"),
        |host, args| files::load(host.files(), args.text(0)?),
    ),
];
