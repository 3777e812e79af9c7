//! Tokens that are mistakes wherever they stand.

use super::{Mistake, between, dice, error, quoted, with_operands};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::lexer::piece;
use crate::syntax::notes;
use crate::syntax::token::{Gap, Kind, Place};

const COMMENTS: &str = "a comment is written `// note` at the end of a line, or `/* note */`";

/// Other languages' operators, and what to write.
#[rustfmt::skip]
const OPERATORS: &[(&[&str], &str)] = &[
    (&["!", "~", "¬"], "write `not`, as in `not done`"),
    (&["&&", "∧"], "write `and`"),
    (&["&"], "write `and`, or `+` to join text"),
    (&["||", "∨"], "write `or`"),
    (&["|"], "write `or`, `|>` to pass a value on, or `abs(x)`"),
    (&["%>%"], "write `|>`"),
    (&["**"], "a power is written `$a ^ $b`"),
    (&["²"], "a power is written `$a ^ 2`"),
    (&["³"], "a power is written `$a ^ 3`"),
    (&[":="], "write `$a set $b` to store a value, or `$a gets $b` to work it out at each mention"),
    (&["=>"], "write `>=` to compare, or `x -> …` for a function"),
    (&["=<"], "write `<=`"),
    (&["==="], "write `=`, or `same(a, b)` to compare whole values"),
    (&["<>", "~=", "!=="], "write `!=`"),
    (&["<<", ">>"], "multiply or divide by `2 ^ $b`, or write `append($a, $b)`"),
    (&["::"], "a name in the module is written `pit.play`"),
    (&["..=", "..<"], "`a..b` includes both ends: write `$a..$b` or `$a..$b-1`"),
    (&["?"], "write `if[condition, a, b]` to choose, or `help name` to ask"),
    (&["$", "@"], "a name stands alone, as in `pot`; a field is written `player.hp`"),
    (&["\\"], "`...` carries a statement on to the next line, and `x -> …` is a function"),
    (&["`", "«", "»", "″"], "text goes in double quotes, and is joined with `+`"),
    (&["–", "—"], "this is a dash: write `-` to subtract, or `$a..$b` for a range"),
    (&["→", "↦", "⇒"], "write `x -> …` for a function; in a transcript, `→` starts the output"),
    (&["·", "⋅", "∗"], "write `*`"),
];

pub fn explain(mistake: &Mistake) -> Option<Diagnostic> {
    let found = mistake.found;
    let span = mistake.span(found);
    let first = |bytes: usize| Span { end: span.start + bytes as u32, ..span };
    Some(match found.kind() {
        Kind::Foreign => foreign(found),
        Kind::Malformed => malformed(found),
        Kind::UnclosedText => unclosed_text(found.typed()),
        Kind::UnclosedComment => {
            error("this comment is never closed", "end it with `*/`").at(first(2))
        }
        Kind::DoubleSlash => notes::division(found.text, span.range(), span.source),
        Kind::HashLine => {
            error("`#` does not start a comment: it repeats, as in `3 # d6`", COMMENTS).at(first(1))
        }
        Kind::CodeAfterComment => error("a `/ … /` comment runs to the end of its line", "")
            .hint("put code on the next line, or write `/* note */` before it")
            .hint("if all of this is a comment, end the line with `/`"),
        Kind::StrayEllipsis => error(
            "`...` carries a statement on, so it must end its line",
            with_operands("a range is written `$a..$b`, and `concat(a, b)` joins arrays", found),
        ),
        _ => return None,
    })
}

fn foreign(found: Place) -> Diagnostic {
    let (typed, previous) = (found.typed(), found.previous());
    let mut chars = typed.chars();
    let first = chars.next().unwrap_or_default();
    if matches!(first, '\'' | '‘' | '’') {
        let shown = quoted(found);
        let inside = shown.trim_matches(['\'', '‘', '’']).replace('"', "\\\"");
        let inside = if chars.next().is_some() { &inside } else { "…" };
        return error("text needs double quotes", format!("write `\"{inside}\"`"));
    }
    let hint = match (typed, previous.kind()) {
        ("!", Kind::Dice) => {
            let roll = quoted(previous).replace('!', "");
            let faces = roll.find(['d', 'D']).map_or(0, |at| at + 1);
            let (die, kept) =
                roll.split_at(roll[faces..].find(['k', 'd']).map_or(roll.len(), |at| faces + at));
            format!("one `!` goes straight after the faces: write `{die}!{kept}`")
        }
        ("!", before) if before.ends_value() && found.gap() == Gap::None => with_operands(
            "write `factorial($a)`; only a die that is written out can explode, as in `d6!`",
            found,
        ),
        ("%=" | "^=", before) => {
            let name = if before == Kind::Name { quoted(previous) } else { "x".to_owned() };
            format!("write `{name} set {name} {first} …`")
        }
        _ => match OPERATORS.iter().find(|(spellings, _)| spellings.contains(&typed)) {
            Some((_, hint)) => with_operands(hint, found),
            None => return stray_character(first),
        },
    };
    error(format!("`{typed}` is not an operator"), hint)
}

fn stray_character(c: char) -> Diagnostic {
    let message = format!("the character `{c}` (U+{:04X}) means nothing here", u32::from(c));
    match c {
        _ if c.is_control() => error(message, "remove it; a script is plain text"),
        // The full-width forms of East Asian keyboards.
        '！'..='～' => {
            let plain = char::from_u32(u32::from(c) - u32::from('！') + u32::from('!'));
            error(message, format!("write `{}`", plain.unwrap_or(c)))
        }
        _ => error(message, format!("if it is text, put it in quotes: `\"{c}\"`")),
    }
}

fn unclosed_text(typed: &str) -> Diagnostic {
    let hint = if typed.chars().skip(1).any(|c| matches!(c, '“' | '”')) && typed.starts_with('"')
    {
        "it opens with a straight quote, so it must close with one"
    } else if typed.contains("\\(") {
        "close each `\\(` with `)`, and then the text with `\"`, all on one line"
    } else if typed.ends_with("\\\"") {
        "`\\\"` is a quote inside the text; a backslash is written `\\\\`"
    } else if typed.contains('"') && !typed.starts_with('"') {
        "it opens with a curly quote, so it must close with one"
    } else {
        "end it with `\"` on the same line; a new line inside it is written `\\n`"
    };
    error("this text is never closed", hint)
}

/// A malformed word, cut after the longest start that is sound by itself.
fn split_sound(typed: &str) -> (&str, &str) {
    let sound = |end: &usize| {
        let start = typed.get(..*end).map(piece);
        matches!(start, Some((Kind::Number | Kind::Dice, length)) if length == *end)
    };
    let length =
        (1..=typed.len().min(super::QUOTED_CHARS)).rev().find(sound).unwrap_or(typed.len());
    typed.split_at(length)
}

/// The error for the malformed word `typed`, if it starts as a roll does. `beyond` follows it.
pub fn not_dice(typed: &str, beyond: &str) -> Option<Diagnostic> {
    let (head, tail) = split_sound(typed);
    (piece(head).0 == Kind::Dice).then(|| dice::unknown_suffix(head, tail, beyond))
}

/// A number or die that runs into letters.
fn malformed(found: Place) -> Diagnostic {
    if let Some(error) = not_dice(found.typed(), &found.text[found.token().range().end..]) {
        return error;
    }
    let ((head, tail), shown, next) = (split_sound(found.typed()), quoted(found), found.next());
    let hint = match tail {
        "df" | "Df" => format!("Fate dice have a capital F: `{head}dF`"),
        _ if let Some(size) = tail.strip_prefix(['d', 'D']) => {
            let size = match size {
                "" if next.kind() == Kind::OpenParen => between(next, next.partner()),
                _ if size.is_empty() || size.len() > super::QUOTED_CHARS => "(n)".to_owned(),
                _ => format!("({size})"),
            };
            format!("for a size that is worked out, write `sum({head} # d{size})`")
        }
        _ if head == "0" && tail.starts_with(['x', 'b', 'o']) => {
            "numbers are written in decimal".into()
        }
        _ if tail.starts_with('_') => "`_` goes between digits, as in `1_000`".into(),
        "k" | "K" => format!("for thousands, write `{head}e3`"),
        "M" => format!("for millions, write `{head}e6`"),
        "e" | "E" => format!("the exponent is missing, as in `{head}e6`"),
        _ if tail.len() > super::QUOTED_CHARS => "a name cannot start with a digit".into(),
        _ => format!("to multiply, write `{head} * {tail}`; a name cannot start with a digit"),
    };
    error(format!("`{shown}` is not a number"), hint)
}
