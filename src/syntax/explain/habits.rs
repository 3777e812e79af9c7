//! What people type from other languages, told by the tokens round the place where parsing stopped.
//! Nothing here is looked at in a sound script, so none of these words is reserved.

use super::{Expected, Mistake, between, error, quoted};
use crate::diagnostic::Diagnostic;
use crate::syntax::token::{Gap, Kind, Place};

const FUNCTION: &str = "write `f(a, b) gets { … }`, or `(a, b) -> …` for one without a name";
const COUNTED_LOOP: &str = "write `for i in 0..n-1 { … }`";

/// Other languages' keywords, and what to write.
#[rustfmt::skip]
const KEYWORDS: &[(&[&str], &str)] = &[
    (&["def", "function", "func", "fun", "fn", "lambda"], FUNCTION),
    (&["let", "var", "const", "val"], "write `x set …`, or `local x set …` inside a block"),
    (&["elif", "elsif", "elseif"], "write `else if`"),
    (&["then"], "write `if condition { … }`, or `if[condition, a, b]`"),
    (&["do", "loop", "until"], "write `while condition { … }`; `break` leaves it"),
    (&["repeat", "times"], "write `3 # …` to collect the results, or `for i in 1..3 { … }`"),
    (&["foreach", "of"], "write `for x in items { … }`"),
    (&["unless"], "write `if not condition { … }`"),
    (&["switch", "match", "case"], "write `if[x = 1, a, x = 2, b, otherwise]`"),
    (&["class", "struct"], "keep the fields in a dictionary: `hero set {hp: 9}`"),
    (&["import", "include", "require"], "write `use \"file.dsl\"` or `use pit`"),
    (&["mod"], "the remainder is written `a % b`"),
    (&["div"], "write `floor(a / b)`"),
    (&["xor"], "write `a != b`"),
    (&["is"], "write `=` or `!=`"),
    (&["to"], "a range is written `1..6`"),
    (&["AND", "And"], "write `and`"),
    (&["OR", "Or"], "write `or`"),
    (&["If", "IF", "Else", "ELSE", "While", "WHILE", "For", "FOR"], "keywords are in lower case"),
];

pub fn explain(mistake: &Mistake) -> Option<Diagnostic> {
    let habits =
        [foreign_word, reserved_word, loop_head, colon, comma, missing_value, misplaced, adjacent];
    habits.iter().find_map(|habit| habit(mistake))
}

/// The error for using `word` as another language does, if one does.
pub fn foreign_keyword(word: &str) -> Option<Diagnostic> {
    Some(error(format!("`{word}` is not a keyword"), keyword_hint(word)?))
}

/// What to write for `word`, if it is another language's keyword.
pub fn keyword_hint(word: &str) -> Option<&'static str> {
    KEYWORDS.iter().find(|(words, _)| words.contains(&word)).map(|(_, hint)| *hint)
}

/// Such a word is most often taken for the `f` of `f x`, so the parser stops some way past it.
fn foreign_word(mistake: &Mistake) -> Option<Diagnostic> {
    let is_used_as_name = |at: &Place| {
        let next = at.next().kind();
        next.is_infix() || next == Kind::Dot || at.previous().kind() == Kind::Dot
    };
    let found = Some(mistake.found).filter(|_| mistake.found.gap() < Gap::Continued);
    let earlier = mistake.earlier().take_while(|at| at.kind() != Kind::Comma);
    let before = earlier.filter(|at| {
        !at.previous().kind().is_infix()
            || at.next().kind().is_word()
            || at.next().kind() == Kind::OpenParen
    });
    let mut names = found
        .into_iter()
        .chain(before)
        .filter(|at| at.kind() == Kind::Name && !is_used_as_name(at));
    names.find_map(|at| Some(foreign_keyword(at.typed())?.at(mistake.span(at))))
}

fn reserved_word(mistake: &Mistake) -> Option<Diagnostic> {
    let (found, previous) = (mistake.found, mistake.found.previous());
    let is_stored =
        |at: Place| matches!(at.next().kind(), Kind::Set | Kind::Gets | Kind::PlusEqual);
    let wants_name = matches!(mistake.expected, Expected::Parameter | Expected::LoopVariable);
    if wants_name && found.kind() == Kind::Dice {
        return Some(super::targets::die_as_name(&quoted(found)));
    }
    let stands_alone = mistake.expected == Expected::Value
        && (previous.kind().opens() || previous.kind() == Kind::Comma)
        && found.next().kind().ends_expression();
    let word = if found.kind().is_keyword() && (wants_name || stands_alone || is_stored(found)) {
        found
    } else if previous.kind().is_keyword() && !previous.kind().is_infix() && is_stored(previous) {
        previous
    } else {
        return None;
    };
    if word.kind() == Kind::In && previous.kind() == Kind::For {
        return None;
    }
    Some(super::targets::reserved_as_name(word.typed()).at(mistake.span(word)))
}

fn loop_head(mistake: &Mistake) -> Option<Diagnostic> {
    let found = mistake.found;
    Some(match (mistake.expected, found.kind()) {
        (Expected::LoopVariable, Kind::OpenParen) if found.next().next().kind() == Kind::In => {
            let head = between(found.next(), found.partner().previous());
            error("`for` takes no parentheses", format!("write `for {head} {{ … }}`"))
        }
        (Expected::LoopVariable, Kind::OpenParen) | (Expected::In, Kind::Equal) => {
            error("`for` goes over a range or an array", COUNTED_LOOP)
        }
        (Expected::LoopVariable, Kind::OpenBracket) | (Expected::In, Kind::Comma) => error(
            "`for` has one variable",
            "write `for pair in pairs { [a, b] set pair; … }`, or `for key in d { d[key] … }`",
        ),
        _ => return None,
    })
}

fn colon(mistake: &Mistake) -> Option<Diagnostic> {
    if mistake.found.kind() != Kind::Colon {
        return None;
    }
    Some(match (mistake.expected, mistake.opener().map(Place::kind)) {
        (Expected::Body, _) => error("a body goes in braces, not after `:`", mistake.body_hint()),
        (_, Some(Kind::OpenBracket)) => error("`:` does not make a slice or a range", "")
            .hint("write `a[0..1]`, which includes both ends, or `take(a, 2)` and `drop(a, 2)`"),
        (_, Some(Kind::OpenParen)) => error(
            "arguments go by their position, not by name",
            "write `f(1, 2)`, or pass a dictionary: `f({players: 4})`",
        ),
        (_, Some(_)) => return None,
        (_, None) => error("`:` belongs in a dictionary", "")
            .hint("write `x set 3` to store, `{x: 3}` for a dictionary, or `1..6` for a range"),
    })
}

fn comma(mistake: &Mistake) -> Option<Diagnostic> {
    let opener = mistake.opener().map(Place::kind);
    let follows_if = mistake.opener().is_some_and(|opener| opener.previous().kind() == Kind::If);
    let starts_block = mistake.statement.previous().kind() == Kind::OpenBlock;
    Some(match (mistake.found.kind(), mistake.expected, opener) {
        (Kind::Comma, Expected::Closer, _) if follows_if => {
            error("this form of `if` takes square brackets", "write `if[condition, a, b]`")
        }
        (Kind::Comma, Expected::EndOfStatement, None) if starts_block => error(
            "these braces are a block, because their first item has no `:`",
            "write `{hp: 9, mp: 3}` for a dictionary, `[a, b]` for an array, or `{ a; b }` for a block",
        ),
        (Kind::Comma, Expected::Closer, Some(Kind::OpenParen)) => {
            error("parentheses hold one value", "several go in an array: `[1, 2]`")
        }
        (Kind::Comma, Expected::Closer, _) => error(
            "an index is one value",
            "write `a[i][j]` for an element of an element, or `a[[i, j]]` to pick several",
        ),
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

/// Where a value should have been.
fn missing_value(mistake: &Mistake) -> Option<Diagnostic> {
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
            (previous, "`%` is the remainder, not a percentage", "write `0.25` or `25 / 100`")
        }
        (Kind::Slash, Kind::Newline | Kind::End) => (
            previous,
            "a line cannot end in a division",
            "write `/ ...` to divide by the next line; a comment has a space each side of its first slash: `/ note /`",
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
            (found, "`set` goes after the name", "write `x set 3`")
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
            (found, "`=` compares, and has no place in a store", "write `x set 3`")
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

/// A keyword or a brace that is right in another place.
fn misplaced(mistake: &Mistake) -> Option<Diagnostic> {
    let (found, previous) = (mistake.found, mistake.found.previous());
    let is_brace = |at: Place| matches!(at.kind(), Kind::OpenBlock | Kind::OpenDict);
    let follows_value = previous.kind().ends_value() && found.gap() < Gap::Continued;
    let follows_block = previous.kind() == Kind::CloseBrace;
    let (message, hint) = match (mistake.expected, found.kind()) {
        (Expected::Body, Kind::Newline) if is_brace(found.next()) => {
            ("the `{` of a body must be on this line", "move it up from the line below")
        }
        (Expected::Body | Expected::Set | Expected::Colon, _) => return None,
        (_, Kind::Else) => {
            ("this `else` has no `if`", "write `if c { … } else { … }`, or `if[c, a, b]`")
        }
        _ if !follows_value || follows_block => return None,
        (_, Kind::If) => {
            ("`if` goes before its value", "write `if[condition, a, b]`, or `if condition { … }`")
        }
        (_, Kind::For) => (
            "`for` does not build an array",
            "write `map(items, x -> …)`, `filter(items, x -> …)` or `n # …`",
        ),
        (_, Kind::Arrow) => ("only parameters can stand before `->`", FUNCTION),
        (Expected::EndOfStatement, _)
            if is_brace(found) && mistake.statement.kind() == Kind::Name =>
        {
            let head = between(mistake.statement, previous);
            let hint = format!(
                "to define it, write `{head} gets {{ … }}`; to pass the braces to it, put them in parentheses"
            );
            return Some(error("this `{` follows a value", hint));
        }
        _ => return None,
    };
    Some(error(message, hint))
}

/// Two values with nothing between them.
fn adjacent(mistake: &Mistake) -> Option<Diagnostic> {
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
        (Kind::CloseParen, Kind::Name) if this == "d" => (
            "the number of dice in a roll must be written out",
            format!("write `sum({before} # d(…))`"),
        ),
        (Kind::Number, Kind::Dice) if !is_item => (
            "a roll has no space in it",
            format!("write `{before}{this}` for the sum, or `{before} # {this}` for the dice"),
        ),
        (Kind::Name, Kind::Number) if is_glued => {
            ("a dot is followed by a name, not a number", format!("write `{before}[{}]`", this.trim_start_matches('.')))
        }
        (Kind::Name, kind) if kind.is_word() && before_name == Kind::Pipe => (
            "arguments after `|>` need parentheses",
            format!("write `|> {before}({this})`"),
        ),
        (Kind::Name, kind) if kind.is_word() && matches!(before_name, Kind::After | Kind::Dot) && !is_item => {
            ("this call needs parentheses", format!("write `{before}({this})`"))
        }
        (kind, Kind::OpenBracket | Kind::OpenParen) if !is_item && kind != Kind::CloseBrace => (
            "a space cannot stand before an index or arguments here",
            "remove the space, or put an operator between the two values".to_owned(),
        ),
        (Kind::Text, kind) | (kind, Kind::Text) if kind.ends_value() && mistake.expected != Expected::Body => (
            "two values need something between them",
            "join text with `+`, separate items with `,`, and write a quote inside text as `\\\"`".to_owned(),
        ),
        _ => return None,
    };
    Some(error(message, hint))
}
