//! Punctuation and operators that are missing, or used as another language uses them.

use super::{
    Expected, Mistake, between, error, operand_after, operand_before, quoted, with_operands,
};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::piece;
use crate::syntax::token::{Gap, Kind, Place};

pub fn colon(mistake: &Mistake) -> Option<Diagnostic> {
    if mistake.found.kind() != Kind::Colon {
        return None;
    }
    Some(match (mistake.expected, mistake.opener().map(Place::kind)) {
        (Expected::Body, _) => error("a body goes in braces, not after `:`", mistake.body_hint()),
        (_, Some(Kind::OpenBracket)) => {
            error("`:` does not make a slice or a range", slice(mistake))
        }
        (_, Some(Kind::OpenParen)) => error(
            "arguments go by their position, not by name",
            with_operands("leave out `$a:`, or pass a dictionary: `{$a: $b}`", mistake.found),
        ),
        (_, Some(_)) => return None,
        (_, None) => error("`:` belongs in a dictionary", "").hint(with_operands(
            match mistake.found.previous().kind() {
                Kind::Number => "write `$a..$b` for a range",
                _ => "write `$a set $b` to store, or `{$a: $b}` for a dictionary",
            },
            mistake.found,
        )),
    })
}

/// The name before the innermost bracket.
fn indexed(mistake: &Mistake) -> String {
    let name = mistake.opener().map(Place::previous).filter(|at| at.kind() == Kind::Name);
    name.map_or_else(|| "a".to_owned(), |at| operand_before(at, "a"))
}

/// What to write for Python's `a[i:j]`, which leaves out its end.
fn slice(mistake: &Mistake) -> String {
    let (before, after) = (mistake.found.previous(), mistake.found.next());
    let array = indexed(mistake);
    let (from, to) = (operand_before(before, "i"), operand_after(after, "j"));
    match (before.kind().opens(), after.kind().closes()) {
        (true, _) => format!("write `take({array}, {to})`"),
        (_, true) => format!("write `drop({array}, {from})`"),
        _ => format!(
            "a range includes both ends: write `{array}[{from}..{to}]`, or `{array}[{from}..{to} - 1]` to stop before {to}"
        ),
    }
}

pub fn comma(mistake: &Mistake) -> Option<Diagnostic> {
    let opener = mistake.opener().map(Place::kind);
    let follows_if = mistake.opener().is_some_and(|opener| opener.previous().kind() == Kind::If);
    let starts_block = mistake.statement.previous().kind() == Kind::OpenBlock;
    Some(match (mistake.found.kind(), mistake.expected, opener) {
        (Kind::Comma, Expected::Closer, _) if follows_if => {
            error("this form of `if` takes square brackets", "write `if[condition, a, b]`")
        }
        (Kind::Comma, Expected::EndOfStatement, None) if starts_block => error(
            "these braces are a block, because their first item has no `:`",
            "write `{hp: 9, mp: 3}` for a dictionary, `[a, b]` for \
             an array, or `{ a; b }` for a block",
        ),
        (Kind::Comma, Expected::Closer, Some(Kind::OpenParen)) => {
            let items = mistake.opener().map(|it| between(it.next(), it.partner().previous()));
            let items = items.filter(|it| it.contains(',')).unwrap_or_else(|| "1, 2".to_owned());
            error("parentheses hold one value", format!("several go in an array: `[{items}]`"))
        }
        (Kind::Comma, Expected::Closer, _) => error(
            "an index is one value",
            with_operands(
                &format!(
                    "write `{0}[$a][$b]` for an element of an element, or `{0}[[$a, $b]]` to pick several",
                    indexed(mistake)
                ),
                mistake.found,
            ),
        ),
        (Kind::Comma, Expected::EndOfStatement, _) if let Some(digits) = grouped(mistake.found) => {
            error("a number has no commas in it", format!("write `{digits}`"))
        }
        (Kind::Comma, Expected::EndOfStatement, _) => {
            error("a comma does not separate statements", "").hint(
                "write `a; b` for two statements, `[a, b]` for an array, or `f(a, b)` for a call",
            )
        }
        (Kind::Semicolon, Expected::Closer, _) => {
            error("`;` cannot be inside this bracket", "statements go in braces: `{ a; b }`")
        }
        _ => return None,
    })
}

/// The digits of `1,000,000`, given its first comma.
fn grouped(comma: Place) -> Option<String> {
    let is_digits = |at: Place| at.typed().bytes().all(|it| it.is_ascii_digit());
    let group = |comma: Place<'_>| {
        let (is_comma, next) = (comma.kind() == Kind::Comma, comma.next());
        is_comma && next.gap() == Gap::None && next.typed().len() == 3 && is_digits(next)
    };
    let commas = std::iter::successors(Some(comma), |at| Some(at.next().next()));
    let groups: String =
        commas.take_while(|at| group(*at)).take(8).map(|at| at.next().typed()).collect();
    let first = comma.previous();
    (first.kind() == Kind::Number && is_digits(first) && !groups.is_empty())
        .then(|| quoted(first) + &groups)
}

/// Where a value should have been.
pub fn missing_value(mistake: &Mistake) -> Option<Diagnostic> {
    let (found, previous) = (mistake.found, mistake.found.previous());
    let operand = previous.previous();
    if mistake.expected == Expected::Field && operand.kind() == Kind::Number {
        let hint = format!("write `{0}` or `{0}.0`", quoted(operand));
        return Some(error("a number cannot end in a point", hint).at(mistake.span(previous)));
    }
    if mistake.expected != Expected::Value {
        return None;
    }
    let starts_statement = found.index == mistake.statement.index;
    let is_doubled = |at: Place| at.gap() == Gap::None && at.kind() == at.previous().kind();
    let (at, message, hint) = match (previous.kind(), found.kind()) {
        (Kind::Plus, Kind::Plus) if is_doubled(found) => return Some(step(mistake, found)),
        (_, Kind::Plus) if is_doubled(found.next()) => return Some(step(mistake, found.next())),
        (Kind::Minus, _) if is_doubled(previous) => return Some(step(mistake, previous)),
        (Kind::Percent, _) if operand.kind() == Kind::Number => {
            let hint = format!("write `{} / 100`", quoted(operand));
            return Some(
                error("`%` is the remainder, not a percentage", hint).at(mistake.span(previous)),
            );
        }
        (Kind::Slash, Kind::Newline | Kind::End) => (
            previous,
            "a line cannot end in a division",
            "write `/ ...` to divide by the next line; a comment has a space \
             each side of its first slash: `/ note /`",
        ),
        (Kind::Range, _) | (Kind::OpenBracket, Kind::Range) => (
            if found.kind() == Kind::Range { found } else { previous },
            "a range needs both its ends",
            "write `1..6`; `take(a, n)` and `drop(a, n)` give the ends of an array",
        ),
        (_, Kind::Else) => (
            found,
            "this `else` has no `if`",
            "it goes straight after the `}` of an `if`, with no `;` between",
        ),
        (_, Kind::Hash) => (
            found,
            "`#` needs a count before it",
            "write `3 # d6` to repeat, `len(a)` for a length, or `/* note */` for a comment",
        ),
        (_, Kind::Slash) if starts_statement => {
            (found, "this comment is not closed", "end it with ` /`")
        }
        (_, Kind::Set) if starts_statement => {
            let name = Some(found.next()).filter(|it| it.kind() == Kind::Name);
            let value = name.map_or_else(|| "…".to_owned(), |it| operand_after(it.next(), "…"));
            let hint =
                format!("write `{} set {value}`", name.map_or_else(|| "x".to_owned(), quoted));
            return Some(error("`set` goes after the name", hint).at(mistake.span(found)));
        }
        (_, kind) if starts_statement && kind.is_infix() && previous.kind() == Kind::Newline => (
            found,
            "a statement cannot start with an operator",
            "to carry on the line above, end that line with the operator or with `...`",
        ),
        (_, Kind::Plus) => {
            (found, "`+` needs a value before it", "a positive number is written without a sign")
        }
        (Kind::Set | Kind::Gets, Kind::Equal) => {
            let (name, value) = (operand_before(operand, "x"), operand_after(found.next(), "…"));
            let hint = format!("write `{name} {} {value}`", previous.typed());
            let error = error("`=` compares, and has no place in a store", hint);
            return Some(error.at(mistake.span(found)));
        }
        (Kind::OpenParen, Kind::CloseParen) => (
            found,
            "these parentheses are empty",
            "write `null` for no value, or `[]` for an empty array",
        ),
        (Kind::OpenBracket, Kind::CloseBracket) => (
            found,
            "the index is missing",
            "write `a[0]`, or `a set append(a, x)` to add an element",
        ),
        _ => return None,
    };
    Some(error(message, hint).at(mistake.span(at)))
}

/// `x++`, given its second sign.
fn step(mistake: &Mistake, second: Place) -> Diagnostic {
    let (first, sign) = (second.previous(), second.typed());
    let name = [first.previous(), second.next()].into_iter().find(|at| at.kind() == Kind::Name);
    let name = name.map_or_else(|| "x".to_owned(), quoted);
    let error =
        error(format!("`{sign}{sign}` is not an operator"), format!("write `{name} {sign}= 1`"))
            .at(mistake.span(first).to(mistake.span(second)));
    let is_between =
        first.previous().kind().ends_value() && !second.next().kind().ends_expression();
    if is_between { error.hint("`concat(a, b)` joins arrays, and `+` joins text") } else { error }
}

/// Two values with nothing between them.
pub fn adjacent(mistake: &Mistake) -> Option<Diagnostic> {
    let (found, previous) = (mistake.found, mistake.found.previous());
    if found.gap() >= Gap::Continued || !previous.kind().ends_value() {
        return None;
    }
    let (before, this) = (between(previous.partner(), previous), quoted(found));
    let is_glued = found.gap() == Gap::None;
    let is_item = mistake.expected == Expected::CommaOrCloser && !is_glued;
    let before_name = previous.previous().kind();
    let (message, hint) = match (previous.kind(), found.kind()) {
        (Kind::CloseParen, Kind::Dice) if !is_item => (
            "the number of dice in a roll must be written out",
            format!("write `sum({before} # {this})`"),
        ),
        (Kind::CloseParen, Kind::Name) if this == "d" && found.next().kind() == Kind::OpenParen => {
            (
                "the number of dice in a roll must be written out",
                format!(
                    "write `sum({before} # d{})`",
                    between(found.next(), found.next().partner())
                ),
            )
        }
        (Kind::Dice, Kind::Name)
            if piece(&format!("{before}{this}")) == (Kind::Dice, before.len() + this.len()) =>
        {
            ("a roll has no space in it", format!("write `{before}{this}`"))
        }
        (Kind::Number, Kind::Dice) if !is_item => (
            "a roll has no space in it",
            format!("write `{before}{this}` for the sum, or `{before} # {this}` for the dice"),
        ),
        (Kind::Name, Kind::Number) if is_glued => (
            "a dot is followed by a name, not a number",
            format!("write `{before}[{}]`", this.trim_start_matches('.')),
        ),
        (Kind::Name, kind) if kind.is_word() && before_name == Kind::Pipe => {
            ("arguments after `|>` need parentheses", format!("write `|> {before}({this})`"))
        }
        (Kind::Name, kind)
            if kind.is_word() && matches!(before_name, Kind::After | Kind::Dot) && !is_item =>
        {
            ("this call needs parentheses", format!("write `{before}({this})`"))
        }
        (kind, Kind::OpenBracket | Kind::OpenParen) if !is_item && kind != Kind::CloseBrace => (
            "a space cannot stand before an index or arguments here",
            "remove the space, or put an operator between the two values".to_owned(),
        ),
        (Kind::Text, kind) | (kind, Kind::Text)
            if kind.ends_value() && mistake.expected != Expected::Body =>
        {
            (
                "two values need something between them",
                "join text with `+`, separate items with `,`, and \
                 write a quote inside text as `\\\"`"
                    .to_owned(),
            )
        }
        _ => return None,
    };
    Some(error(message, hint))
}
