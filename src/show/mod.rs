//! Tables, charts and data files.
//!
//! A value is first read as a [`grid::Grid`] or a [`chart::Chart`], which settle what is shown. A
//! grid is then written as a table, CSV or Markdown, and a chart for the terminal or as SVG.

mod chart;
mod csv;
mod encoding;
mod errors;
#[cfg(feature = "playground")]
pub mod exhibit;
mod files;
mod format;
mod grid;
pub mod json;
mod label;
mod markdown;
mod names;
mod numeral;
mod options;
mod svg;
mod terminal;

use crate::builtins::{Builtin, Effect};
use crate::diagnostic::Result;
use crate::host::{Form, Host, Shown};
use crate::value::Value;
use chart::Chart;
use grid::Grid;
use options::{Options, Reading};

pub const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Effect::Shows,
        "table(x, options?)",
        "Prints an array of dictionaries, a dictionary, or a dictionary of them, in columns.",
        ("table([{die: 6, mean: 3.5}])", "die  mean\n───  ────\n  6   3.5"),
        |host, args| {
            if is_shown_by_console(host, Form::Table, &args)? {
                return Ok(Value::Null);
            }
            let options = Options::read(args.get(1))?;
            let grid = grid_of(&args[0], &options)?;
            let table = terminal::table(&grid, options.title.as_deref(), host.screen())?;
            host.print(&table).map(|()| Value::Null)
        },
    ),
    Builtin::hosted(
        Effect::Shows,
        "plot(x, options?)",
        "Draws bars for distributions, lines for an array or a sweep, and a grid for a strategy. The options are title, x, y, format, bins and kind.",
        (
            "plot({hit: 3, miss: 1})",
            "hit   3 ████████████████████████████████████████████████\nmiss  1 ████████████████",
        ),
        |host, args| {
            if is_shown_by_console(host, Form::Chart, &args)? {
                return Ok(Value::Null);
            }
            let plot = terminal::plot(&args[0], &Options::read(args.get(1))?, host.screen())?;
            host.print(&plot).map(|()| Value::Null)
        },
    ),
    Builtin::hosted(
        Effect::Interacts,
        "save(x, path, options?)",
        "Writes x to a .csv, .tsv, .md, .json or .txt file, or its chart to an .svg file. The options are a title, or those of `plot`.",
        (r#"save([{hp: 7}], "orcs.csv"); load("orcs.csv")"#, r#"[{"hp":7}]"#),
        |host, args| {
            let options = Options::read(args.get(2))?;
            files::save(host.files(), &args[0], args.text(1)?, &options).map(|()| Value::Null)
        },
    ),
    Builtin::hosted(
        Effect::Loads,
        "load(path, options?)",
        "Reads a .json file, a .txt file as text, or a .csv or .tsv file as an array of dictionaries. The options are encoding, separator and skip.",
        (r#"save({hp: [7, 9]}, "orcs.json"); load("orcs.json").hp"#, "[7, 9]"),
        |host, args| files::load(host, args.text(0)?, &Reading::read(args.get(1))?),
    ),
];

fn is_shown_by_console(host: &mut dyn Host, form: Form, args: &[Value]) -> Result<bool> {
    let shown = Shown { form, value: &args[0], options: args.get(1) };
    Ok(!host.in_study() && host.console().show(shown)?)
}

/// The table of `value`. As a heat map or a grid of choices, it has the cells of that chart.
fn grid_of(value: &Value, options: &Options) -> Result<Grid> {
    if options.wants_matrix()
        && let Chart::Matrix(matrix) = Chart::of(value, options, 1)?
    {
        return matrix.to_grid();
    }
    let mut grid = Grid::of(value)?;
    if options.formats.any().is_some() {
        options.formats.apply(&mut grid.columns)?;
    }
    Ok(grid)
}
