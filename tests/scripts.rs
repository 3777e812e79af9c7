//! Runs every `.dsl` file under `tests/scripts`. A new test needs no Rust.
//!
//! Blank lines divide a file into cases, and each case starts in a fresh interpreter with seed 1.
//! A comment of one of these forms runs the code since the last such comment, as one script:
//!
//! ```text
//! 7 / 2         /* → 3.5 */                   the last line of output ends with "→ 3.5"
//! x set 3       /* output: x ← 3 */           the whole output, which may take several lines
//! 1 / 0         /* error: divide … zero */    it fails, and the report holds each piece
//! [1] * 24      /* warning: one-element */    it runs, and a warning holds each piece
//! ```
//!
//! Pieces are sought in the message, hints and notes, never in the quoted source. Any other error
//! or warning fails the test, and so does code that no such comment follows. After an expected
//! error, the variables are as they were before that code.

use std::path::{Path, PathBuf};
use std::{env, fs};

use gelt::Interpreter;
use libtest_mimic::{Arguments, Failed, Trial};

#[derive(Clone, Copy)]
enum Expectation {
    Value,
    Output,
    Error,
    Warning,
}

const MARKS: [(&str, Expectation); 4] = [
    ("/* →", Expectation::Value),
    ("/* output:", Expectation::Output),
    ("/* error:", Expectation::Error),
    ("/* warning:", Expectation::Warning),
];

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scripts");
    let scratch = tempfile::tempdir().unwrap();
    env::set_current_dir(&scratch).unwrap();
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        Trial::test(name, move || run_file(&path))
    };
    let trials = scripts_under(&root).into_iter().map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn scripts_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { scripts_under(&path) } else { vec![path] })
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "dsl"));
    paths.sort();
    paths
}

fn run_file(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?.replace("\r\n", "\n");
    let (mut rest, mut gelt, mut failures) = (&*text, Interpreter::with_seed(1), Vec::new());
    let mut fail = |rest: &str, why: String| {
        let line = text[..text.len() - rest.len()].lines().count();
        failures.push(format!("{}:{line}: {why}", path.display()));
    };
    while let Some((mut code, expectation, expected, after)) = next_check(rest) {
        if let Some((earlier, case)) = code.rsplit_once("\n\n") {
            if has_code(earlier) {
                fail(rest, "the code after this has no expectation".to_owned());
            }
            (code, gelt) = (case, Interpreter::with_seed(1));
        }
        rest = after;
        if let Err(why) = check(&mut gelt, code, expectation, expected) {
            fail(
                rest,
                format!("{}\nexpected: {expected}\n     got: {}\n", code.trim(), why.trim_end()),
            );
        }
    }
    if has_code(rest) || rest.len() == text.len() {
        fail(rest, "the code after this has no expectation".to_owned());
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

/// The code before the next expectation, that expectation and its text, and what follows it.
fn next_check(text: &str) -> Option<(&str, Expectation, &str, &str)> {
    let found = MARKS.iter().filter_map(|(mark, kind)| Some((text.find(mark)?, mark.len(), *kind)));
    let (start, mark_len, expectation) = found.min_by_key(|(start, ..)| *start)?;
    let (expected, after) = text[start + mark_len..].split_once("*/")?;
    Some((&text[..start], expectation, expected.trim(), after))
}

fn has_code(text: &str) -> bool {
    text.lines().map(str::trim).any(|line| !line.is_empty() && !line.starts_with('/'))
}

/// On failure, gives what happened instead.
fn check(
    gelt: &mut Interpreter,
    code: &str,
    expectation: Expectation,
    expected: &str,
) -> Result<(), String> {
    let result = gelt.transcript(code).map_err(|error| error.to_string());
    let warnings = gelt.take_warnings().concat();
    gelt.take_output();
    let holds = match (expectation, &result) {
        (Expectation::Error, Err(report)) => reports(report, expected),
        (Expectation::Warning, Ok(_)) => reports(&warnings, expected),
        _ if !warnings.is_empty() => false,
        (Expectation::Value, Ok(output)) => output.trim_end().ends_with(&format!("→ {expected}")),
        (Expectation::Output, Ok(output)) => output.trim() == expected,
        _ => false,
    };
    if holds { Ok(()) } else { Err(warnings + &result.unwrap_or_else(|report| report)) }
}

fn reports(report: &str, pieces: &str) -> bool {
    // The later lines of a note are indented to match its first.
    let titles = ["error: ", "warning: ", "hint: ", "note: ", "      "];
    let lines = report.lines().filter(|line| !line.contains('│'));
    let words = lines.filter_map(|line| titles.iter().find_map(|t| line.strip_prefix(t)));
    let words = words.collect::<Vec<_>>().join("\n");
    !words.is_empty() && pieces.split(" … ").all(|piece| words.contains(piece))
}
