//! Errors about names, which are found both before a run and during one.

use super::{Program, Unit};
use crate::builtins::count_arguments;
use crate::diagnostic::{Diagnostic, Span, nearest, tame};
use crate::library::{self, MODULE};
use crate::syntax::{DICE_NOTATION, brief, is_name, keyword_hint, parse};

/// Names from other languages, and what to write.
const HABITS: &[(&[&str], &str)] = &[
    (&["True", "TRUE"], "write `true`"),
    (&["False", "FALSE"], "write `false`"),
    (&["None", "nil", "NULL", "Null", "undefined"], "write `null`"),
    (&["length", "size"], "the length of an array is `len($only:a)`"),
    (&["push"], "write `$0:a set append($first:a, $last:x)`"),
    (
        &["pop"],
        "write `[top, rest] set cut($only:a, 1)`, or use `last($only:a)` and `drop($only:a, -1)`",
    ),
    (&["contains", "includes"], "write `$1:x in $0:a`"),
    (&["avg", "average"], "write `mean`"),
    (&["enumerate"], "write `for i, x in $only:a { … }`"),
    (&["sorted"], "write `sort`"),
    (&["int"], "write `trunc($only:x)`, or `number($only:t)` for text"),
    (&["input"], "write `ask($only:prompt)`"),
    (&["println", "puts", "echo", "console", "output"], "write `print($all:x)`"),
    (&["math", "Math"], "the functions stand alone, as in `floor(x)`"),
    (&["quote"], "write `quote(e)`"),
    (&[MODULE], "write `use pit`, or one of its names, such as `pit.play`"),
];

/// Those of them that have a name here which can stand in their place.
const RENAMED: &[(&[&str], &str)] = &[
    (&["True", "TRUE"], "true"),
    (&["False", "FALSE"], "false"),
    (&["None", "nil", "NULL", "Null", "undefined"], "null"),
    (&["length", "size"], "len"),
    (&["avg", "average"], "mean"),
    (&["sorted"], "sort"),
    (&["input"], "ask"),
    (&["println", "puts", "echo", "output"], "print"),
];

/// The same as [`HABITS`] for functions of numbers, with templates for the call as it was written, longest first.
const CALLS: &[(&[&str], &str, &[&str])] = &[
    (
        &["range"],
        "a range is written `0..n-1`, and includes both ends",
        &[
            "write `steps($0, $1, $2)`, which can include its end",
            "a range includes both ends: write `$0..$1 - 1`",
            "a range includes both ends: write `0..$0 - 1`",
        ],
    ),
    (&["pow"], "a power is written `2 ^ 10`", &["a power is written `$0 ^ $1`"]),
    (
        &["rand", "randint"],
        "`d(n)` gives a whole number from 1 to n, and `random()` a float",
        &["write `choose($0..$1)`, which includes both ends"],
    ),
];

/// The most characters of a name that a message repeats.
const NAME_CHARS: usize = 60;

/// The error for mentioning `name` at `span`, where the user's names are those in `known`.
pub fn unknown_name<'a>(
    name: &str,
    span: Span,
    program: &Program,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let text = &program.sources.get(span.source).text;
    // The span may be a whole call, which in a pipe does not start with the name.
    let typed = program.sources.text(span);
    let offset = if typed.starts_with(name) { None } else { typed.rfind(name) };
    let start = span.start as usize + offset.unwrap_or(0);
    let before = text.get(..start).unwrap_or_default();
    let after = text.get(start + name.len()..).unwrap_or_default();

    let shown = tame(name, NAME_CHARS);
    let error = Diagnostic::error(format!("`{shown}` has not been set")).at(span);
    let known: Vec<_> = known.into_iter().chain(library::all().map(|f| f.name)).collect();
    if let Some((_, hint, templates)) = CALLS.iter().find(|(names, ..)| names.contains(&name)) {
        return templates
            .iter()
            .fold(error.hint(*hint), |error, template| error.or_template(*template));
    }
    let first = |bytes: usize| Span { start: start as u32, end: (start + bytes) as u32, ..span };
    let place = first(name.len());
    if let Some(joined) = hyphenated(name, after, &known) {
        let hint =
            format!("`-` subtracts, so a name's words are joined with `_`: write `{joined}`");
        return error.hint(hint).fix([(first(joined.len()), &*joined)]);
    }
    if let Some((variable, bytes)) = declared(name, after) {
        let store = format!("{variable} set {}", value_at(&after[bytes..], span));
        let hint = format!("write `{store}`, or `local {store}` inside a block");
        return error.hint(hint).fix([(first(name.len() + bytes), &*format!("{variable} set "))]);
    }
    if let Some(hint) = habit(name) {
        let renamed =
            RENAMED.iter().find(|(names, _)| names.contains(&name)).map(|it| it.1.to_owned());
        let ours = renamed.or(library::find_in_module(name).map(|_| format!("{MODULE}.{name}")));
        return ours
            .into_iter()
            .fold(error.tailored(hint), |error, ours| error.fix([(place, &*ours)]));
    }
    let error = match nearest(name, known) {
        Some(meant) => error.hint(format!("did you mean `{meant}`?")).fix([(place, meant)]),
        None => error,
    };
    let rest = after.trim_start_matches(' ');
    if let Some(hint) = dice_notation(name) {
        error.hint(hint)
    } else if rest.starts_with('=') && !rest.starts_with("==") {
        let sign = Span {
            start: place.end,
            ..first(name.len() + after.len() - rest[1..].trim_start_matches(' ').len())
        };
        error
            .hint(format!(
                "`=` compares; to store a value, write `{shown} set {}`",
                value_at(&rest[1..], span)
            ))
            .fix([(sign, " set ")])
    } else if !error.hints.is_empty() {
        error
    } else if before.ends_with(" # ") && rest.starts_with(char::is_alphabetic) {
        error.hint("`#` repeats what follows it; a comment is written `/ note /`")
    } else if rest.starts_with('(') || offset.is_some() {
        error
            .hint(format!("define it first, as in `{shown}(x) gets …`; `help` lists the built-ins"))
    } else {
        error.hint(format!("give it a value first, as in `{shown} set 0`; text goes in quotes"))
    }
}

/// The code that `text` starts with, if it is short and ends with its line or at a `;`.
fn value_at(text: &str, span: Span) -> String {
    let code = text.split(['\n', '\r', ';']).next().unwrap_or_default();
    match (code.len() <= NAME_CHARS).then(|| parse(code, span.source)) {
        Some(Ok(statements)) if statements.len() == 1 => brief(&statements[0]),
        _ => "…".to_owned(),
    }
}

fn habit(name: &str) -> Option<String> {
    if library::find_in_module(name).is_some() {
        return Some(format!("it is in the Pit module: write `use pit` first, or `pit.{name}`"));
    }
    let listed = HABITS.iter().find(|(names, _)| names.contains(&name)).map(|(_, hint)| *hint);
    listed.or_else(|| keyword_hint(name)).map(str::to_owned)
}

/// The `x` of `let x = 3`, and how many bytes of what comes `after` the keyword lead up to the value.
fn declared<'a>(keyword: &str, after: &'a str) -> Option<(&'a str, usize)> {
    let (variable, value) =
        after.split_once('=').filter(|_| matches!(keyword, "let" | "var" | "const" | "val"))?;
    let is_store = is_name(variable.trim()) && !value.starts_with('=');
    is_store.then(|| (variable.trim(), after.len() - value.trim_start_matches(' ').len()))
}

/// The name that was meant by `hit-points`, which is a subtraction.
fn hyphenated(name: &str, after: &str, known: &[&str]) -> Option<String> {
    let tail = after.chars().take_while(|c| c.is_alphanumeric() || *c == '-').take(NAME_CHARS);
    let joined = format!("{name}{}", tail.collect::<String>().replace('-', "_"));
    (after.starts_with('-') && known.contains(&joined.as_str())).then_some(joined)
}

/// `nd6`, `dn` and `d6r1`, which are names and not dice.
fn dice_notation(name: &str) -> Option<String> {
    let (count, faces) = name.rsplit_once('d').filter(|_| name.len() <= NAME_CHARS)?;
    let starts_with_digit = faces.starts_with(|c: char| c.is_ascii_digit());
    match (count, faces) {
        ("", "n" | "N" | "x" | "X") => {
            Some(format!("for a size that is worked out, write `d({faces})`"))
        }
        ("", _) if starts_with_digit && (faces.contains("ro") || faces.contains("rr")) => {
            Some(format!("a reroll needs a count before it: write `1{name}`"))
        }
        ("", _) if starts_with_digit => Some(format!("this is not dice notation: {DICE_NOTATION}")),
        _ if count.len() == 1 && faces.parse::<u64>().is_ok() => Some(format!(
            "for a number of dice that is worked out, write `sum({count} # d{faces})`"
        )),
        _ => None,
    }
}

pub fn set_while_running(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is set while its own definition is running")).hint(format!(
        "that would replace the definition: use another name, or `local {name} set …`"
    ))
}

pub fn wrong_argument_count(unit: &Unit, given: usize) -> Diagnostic {
    let (signature, mut wanted) = (unit.signature(), count_arguments(unit.param_count));
    if !unit.shorter.is_empty() {
        wanted = format!("{} to {} arguments", unit.required_count(), unit.param_count);
    }
    let arrow = if unit.kind == super::UnitKind::Lambda { " -> …" } else { "" };
    Diagnostic::error(format!("`{signature}{arrow}` takes {wanted}, but was given {given}"))
}
