//! What Tab offers: commands, paths, and in code whatever an editor would.

use std::path::Path;

use rustyline::completion::Pair;

use super::commands;
use crate::diagnostic::Source;
use crate::ide::{Analysis, Completion, Live, NoFiles};
use crate::sorted::CompactSort;

const INDENT: &str = "  ";

/// Where the word at the end of `typed` starts, and what it could become. `earlier` is the entry's
/// lines before this one.
pub fn complete(earlier: &str, typed: &str, live: &Live) -> (usize, Vec<Pair>) {
    // So a pasted tab is harmless, where the terminal does not mark a paste.
    if typed.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
        return words(typed, "", vec![INDENT]);
    }
    let entry = format!("{earlier}{typed}");
    match commands::split(&entry) {
        Some(_) if !entry.trim_start().contains(char::is_whitespace) => {
            words(typed, typed.trim_start(), commands::names().collect())
        }
        Some((":load" | ":save" | ":save!", path)) => {
            paths(typed, path.trim_start_matches(['"', '\'']))
        }
        Some((_, code)) => in_code(typed, code, live),
        None => in_code(typed, &entry, live),
    }
}

fn in_code(typed: &str, code: &str, live: &Live) -> (usize, Vec<Pair>) {
    let source = Source { name: String::new(), path: None, text: code.to_owned() };
    let is_prompted = code.ends_with('.') && !code.ends_with("..") || code.trim() == "use";
    match Analysis::new(source, &NoFiles).complete(code.len(), live) {
        Completion::Text { typed: start, .. } => paths(typed, &code[start]),
        // A list of every name would fill the screen.
        Completion::Names { typed: start, candidates } if is_prompted || !start.is_empty() => {
            words(typed, &code[start], candidates.iter().map(|it| it.name.as_str()).collect())
        }
        Completion::Names { .. } | Completion::Nothing => words(typed, "", Vec::new()),
    }
}

/// The `candidates` that begin with `start`, which ends `typed`.
fn words(typed: &str, start: &str, mut candidates: Vec<&str>) -> (usize, Vec<Pair>) {
    candidates.retain(|candidate| candidate.starts_with(start));
    candidates.sort_compact();
    let pair = |word: &str| Pair { display: word.into(), replacement: word.into() };
    (typed.len().saturating_sub(start.len()), candidates.into_iter().map(pair).collect())
}

/// The paths that begin with `start`, which ends `typed`.
fn paths(typed: &str, start: &str) -> (usize, Vec<Pair>) {
    let pair = |path: String| Pair {
        display: path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().into(),
        replacement: path,
    };
    let paths = crate::paths::starting_with(start, Path::new(""));
    (typed.len().saturating_sub(start.len()), paths.into_iter().map(pair).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::host::Nobody;
    use crate::interpreter::{Output, Runner};

    /// The lines that Tab could make of `typed`.
    fn completed(typed: &str) -> Vec<String> {
        let mut runner = Runner::new(0, Box::new(Nobody), Arc::new(NoFiles));
        let text = "hero set {armour: 1, hp: 2}".to_owned();
        let script = runner.load(Source { name: String::new(), path: None, text }).unwrap();
        runner.run(&script, Output::Nothing).unwrap();
        let live = Live::of(&runner.machine.shared.program, &runner.machine.world);
        let (earlier, typed) = typed.split_at(typed.rfind('\n').map_or(0, |ending| ending + 1));
        let (start, pairs) = complete(earlier, typed, &live);
        pairs.iter().map(|pair| format!("{}{}", &typed[..start], pair.replacement)).collect()
    }

    #[test]
    fn tab_offers_what_fits_the_place() {
        assert_eq!(completed("1..her"), ["1..hero"]);
        assert_eq!(completed("hero."), ["hero.armour", "hero.hp"]);
        assert_eq!(completed("é |> shuf"), ["é |> shuffle"]);
        assert_eq!(completed("conti"), ["continue"]);
        assert_eq!(completed("pit.ana"), ["pit.analyze"]);
        assert_eq!(completed("use "), ["use pit"]);
        assert_eq!(completed(":re"), [":reset"]);
        assert_eq!(completed(":help shuf"), [":help shuffle"]);
        assert_eq!(completed(":load examples/top"), [":load examples/top.dsl"]);
        assert_eq!(completed("x + load(\"examples/top"), ["x + load(\"examples/top.dsl"]);
        assert_eq!(completed("  "), ["    "]);
        assert_eq!(
            completed("f(stake) gets {\nlocal stash set 1\n2 * sta"),
            ["2 * stake", "2 * stash"]
        );
    }

    #[test]
    fn tab_offers_nothing_out_of_scope() {
        for typed in ["analy", "villain.h", "1 + ", "f(x).su"] {
            assert_eq!(completed(typed), [""; 0], "{typed}");
        }
    }
}
