//! Writes `docs/builtins.md` from the table, and tests that the page is current.

use std::fmt::Write;

use crate::builtins::Builtin;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");

const INTRODUCTION: &str = "\
# Built-in functions

<!-- Generated from src/builtins: run `GELT_UPDATE_DOCS=1 cargo test --lib reference`. -->

The data comes first in every function, so each reads well after `|>`. A `?` marks an optional
argument, and `…` any number more. `help(name)` in a script and `gelt help NAME` show the same
entries. The functions of the Pit module are in [pit.md](pit.md).

- No function changes its argument: write `deck set shuffle(deck)`.
- The functions of numbers reach into arrays and dictionaries at any depth, as operators do.
- Statistics take an array of results or a dictionary of outcome to weight. Their sums are exact
  until the last step, so fractions stay fractions, and the order of results never matters.
- A function marked † takes the results of `simulate(n, e)` or of a long `n # e` as they come, so
  the array is never built.
";

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (heading, group) in super::groups() {
        let _ =
            write!(page, "\n## {heading}\n\n| function | gives | example |\n| --- | --- | --- |\n");
        page.extend(group.iter().map(row));
    }
    page
}

fn row(builtin: &Builtin) -> String {
    let mark = if builtin.reducer.is_some() { " †" } else { "" };
    let (code, shows) = (builtin.example.code, builtin.example.shows);
    let example = match builtin.example_prints() {
        true => format!("`{code}`"),
        false => format!("`{code}` → `{shows}`"),
    };
    let cells = [format!("`{}`{mark}", builtin.signature), builtin.doc.to_owned(), example];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}

#[test]
fn the_page_is_current() {
    if std::env::var_os("GELT_UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "run `GELT_UPDATE_DOCS=1 cargo test --lib reference`");
}
