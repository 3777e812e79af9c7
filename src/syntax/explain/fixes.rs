//! The edits that do what a syntax error's hint says, where the tokens show exactly what they are.
//! A hint with two readings has an edit for each.

use super::{Expected, Mistake};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::lexer::piece;
use crate::syntax::token::{Gap, Kind, Place};

/// Other languages' signs and words, and what can stand just where they do.
#[rustfmt::skip]
const SPELLINGS: &[(&[&str], &[&str])] = &[
    (&["&&", "&", "∧", "AND", "And"], &["and"]),
    (&["||", "∨", "OR", "Or"], &["or"]),
    (&["|"], &["or", "|>"]),
    (&["%>%"], &["|>"]),
    (&["**"], &["^"]),
    (&["²"], &["^2"]),
    (&["³"], &["^3"]),
    (&[":="], &["set", "gets"]),
    (&["=>"], &[">=", "->"]),
    (&["=<"], &["<="]),
    (&["==="], &["="]),
    (&["<>", "~=", "!==", "xor"], &["!="]),
    (&["::"], &["."]),
    (&["..=", "to"], &[".."]),
    (&["–", "—"], &["-", ".."]),
    (&["↦", "⇒"], &["->"]),
    (&["·", "⋅", "∗"], &["*"]),
    (&["mod"], &["%"]),
    (&["elif", "elsif", "elseif"], &["else if"]),
    (&["If", "IF"], &["if"]),
    (&["Else", "ELSE"], &["else"]),
    (&["While", "WHILE"], &["while"]),
    (&["For", "FOR"], &["for"]),
];

/// `error`, which explains `mistake`, with its fixes.
pub fn offer(mistake: &Mistake, error: Diagnostic) -> Diagnostic {
    let Some(span) = error.span else { return error };
    let tokens = mistake.found.tokens;
    let index = tokens.partition_point(|token| token.start < span.start);
    let blamed = Place { index, ..mistake.found };
    if let Some((_, ours)) = SPELLINGS.iter().find(|(theirs, _)| theirs.contains(&blamed.typed())) {
        return ours.iter().fold(error, |error, word| error.fix([(span, &*apart(word, blamed))]));
    }
    let error = for_token(mistake, blamed, error);
    if blamed.index == mistake.found.index { for_place(mistake, error) } else { error }
}

/// `word`, with the spaces that it needs in the place of the token `at`.
fn apart(word: &str, at: Place) -> String {
    let is_word = word.starts_with(char::is_alphabetic);
    let before = at.gap() == Gap::None && !at.previous().kind().opens();
    let space = |is_glued: bool| if is_word && is_glued { " " } else { "" };
    [space(before), word, space(at.next().gap() == Gap::None)].concat()
}

/// For a mistake that lies in the token `blamed`.
fn for_token(mistake: &Mistake, blamed: Place, error: Diagnostic) -> Diagnostic {
    let (span, typed) = (mistake.span(blamed), blamed.typed());
    let (previous, next) = (blamed.previous(), blamed.next());
    match blamed.kind() {
        Kind::Foreign if matches!(typed, "!" | "~" | "¬") && !previous.kind().ends_value() => {
            error.fix([(span, &*apart("not", blamed))])
        }
        Kind::Foreign if typed.starts_with(['\'', '‘', '’']) && typed.chars().count() > 1 => {
            let inside = typed.trim_matches(['\'', '‘', '’']).replace('"', "\\\"");
            error.fix([(span, &*format!("\"{inside}\""))])
        }
        Kind::Malformed => match respelt(typed) {
            Some(word) => error.fix([(span, &*word)]),
            None => error,
        },
        Kind::HashLine => error.fix([(Span { end: span.start + 1, ..span }, "//")]),
        Kind::Unopened => error.fix([(span, "")]),
        Kind::Percent if previous.kind() == Kind::Number && next.kind().ends_expression() => {
            error.fix([(span, " / 100")])
        }
        Kind::Plus | Kind::Minus
            if previous.kind().ends_value()
                && next.kind() == blamed.kind()
                && next.next().kind().ends_statement() =>
        {
            error.fix([(span.to(mistake.span(next)), &*format!(" {typed}= 1"))])
        }
        Kind::Equal if matches!(previous.kind(), Kind::Set | Kind::Gets) => {
            error.fix([(mistake.span(previous).after().to(span), "")])
        }
        // A block's `}` could go after any of its statements.
        Kind::OpenParen | Kind::OpenBracket
            if blamed.partner().previous().kind() == Kind::Unclosed =>
        {
            let closer = if blamed.kind() == Kind::OpenParen { ")" } else { "]" };
            let place = match mistake.found.kind() {
                Kind::Semicolon => mistake.span(mistake.found).before(),
                _ => mistake.span(blamed.partner()),
            };
            error.fix([(place, closer)])
        }
        _ => error,
    }
}

/// What `4d6k3`, `4df` or `2x` was meant for.
fn respelt(typed: &str) -> Option<String> {
    let rolls = [("k", "kh"), ("df", "dF")]
        .into_iter()
        .map(|(theirs, ours)| typed.replacen(theirs, ours, 1));
    let name = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_product = name.starts_with(char::is_alphabetic)
        && !name.starts_with(['d', 'D', 'e', 'E'])
        && !matches!(name, "k" | "K" | "M")
        && !typed.starts_with('0');
    let product = is_product.then(|| format!("{} * {name}", &typed[..typed.len() - name.len()]));
    rolls.into_iter().find(|roll| piece(roll) == (Kind::Dice, roll.len())).or(product)
}

/// For a sound token in the wrong place.
fn for_place(mistake: &Mistake, error: Diagnostic) -> Diagnostic {
    let (found, previous) = (mistake.found, mistake.found.previous());
    let (here, last) = (mistake.span(found), mistake.span(previous));
    let gap = last.until(here);
    let is_spaces = found.text.get(gap.range()).is_some_and(|gap| gap.trim().is_empty());
    let is_item = mistake.expected == Expected::CommaOrCloser && found.gap() != Gap::None;
    let ends_there = |at: Place| at.next().kind().ends_expression();
    let bracket = |opener: Place, open, close| {
        [(mistake.span(opener), open), (mistake.span(opener.partner()), close)]
    };
    match (mistake.expected, previous.kind(), found.kind()) {
        (Expected::SpaceAfterIndex, ..)
            if found.next().kind().is_word() && ends_there(found.next()) =>
        {
            let Some(after) = mistake.earlier().find(|at| at.kind() == Kind::After) else {
                return error;
            };
            let (index, end) = (mistake.span(after.next()), mistake.span(found.next()));
            error.fix(index.to(end).parenthesised()).fix([(here, &*format!(" {} ", found.typed()))])
        }
        (Expected::Closer, _, Kind::Comma) => match mistake.opener() {
            Some(opener) if opener.previous().kind() == Kind::If && opener.gap() == Gap::None => {
                error.fix(bracket(opener, "[", "]"))
            }
            _ => error,
        },
        (Expected::LoopVariable, _, Kind::OpenParen) if found.next().next().kind() == Kind::In => {
            error.fix(bracket(found, if found.gap() == Gap::None { " " } else { "" }, ""))
        }
        (Expected::EndOfStatement, Kind::Name, Kind::Colon) => {
            error.fix([(here, &*apart("set", found))])
        }
        (_, before, kind) if is_item && before.ends_value() && kind.is_word() => {
            error.fix([(last.after(), ",")])
        }
        (_, Kind::Number, Kind::Dice) if is_spaces && found.typed().starts_with(['d', 'D']) => {
            let (count, die) = (previous.typed(), found.typed());
            let roll = last.to(here);
            error
                .fix([(roll, &*format!("{count}{die}"))])
                .fix([(roll, &*format!("{count} # {die}"))])
        }
        (_, Kind::CloseParen, Kind::Dice) if !previous.partner().previous().kind().ends_value() => {
            let count = mistake.span(previous.partner());
            error.fix([(count.before(), "sum("), (here, &*format!(" # {})", found.typed()))])
        }
        (_, Kind::Name, Kind::Number) if found.gap() == Gap::None => {
            error.fix([(here, &*format!("[{}]", found.typed().trim_start_matches('.')))])
        }
        (_, Kind::Name, kind)
            if kind.is_word()
                && is_spaces
                && ends_there(found)
                && previous.previous().kind() == Kind::Pipe =>
        {
            error.fix([(gap, "("), (here.after(), ")")])
        }
        _ => error,
    }
}
