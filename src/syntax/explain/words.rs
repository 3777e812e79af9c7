//! Other languages' keywords, and ours in the wrong place, told by the tokens round the place where
//! parsing stopped. A sound script never comes here, so none of the foreign words is reserved.

use super::{Expected, Mistake, between, error, operand_after, quoted, with_operands};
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
    (&["repeat", "times"], "write `n # …` to collect the results, or `for i in 1..n { … }`"),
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

/// Those of them that have operands, which a hint can then show.
const INFIXES: &[(&str, &str)] = &[
    ("mod", "the remainder is written `$a % $b`"),
    ("div", "write `floor($a / $b)`"),
    ("xor", "write `$a != $b`"),
    ("to", "a range is written `$a..$b`"),
    ("repeat", "write `$b # …` to collect the results, or `for i in 1..$b { … }`"),
    ("times", "write `$a # …` to collect the results, or `for i in 1..$a { … }`"),
];

/// The error for using `word` as another language does, if one does.
pub fn foreign_keyword(word: &str) -> Option<Diagnostic> {
    Some(error(format!("`{word}` is not a keyword"), keyword_hint(word)?))
}

/// What to write for `word`, if it is another language's keyword.
pub fn keyword_hint(word: &str) -> Option<&'static str> {
    KEYWORDS.iter().find(|(words, _)| words.contains(&word)).map(|(_, hint)| *hint)
}

/// Such a word is most often taken for the `f` of `f x`, so the parser stops some way past it.
pub fn foreign_word(mistake: &Mistake) -> Option<Diagnostic> {
    let follows_value = |at: &Place| at.previous().kind().ends_value() && at.gap() == Gap::Space;
    let leads_on = |at: &Place| {
        let next = at.next().kind();
        let starts_statement = at.index == mistake.statement.index;
        next.is_word() || next == Kind::OpenParen || (starts_statement && next.opens())
    };
    let mut item = mistake.earlier().take_while(|at| at.kind() != Kind::Comma);
    let as_keyword = |at: Place| {
        let acts_as_one = follows_value(&at) || leads_on(&at);
        let mut error = foreign_keyword(at.typed()).filter(|_| acts_as_one)?;
        if let Some((_, spelling)) = INFIXES.iter().find(|(word, _)| *word == at.typed()) {
            error = error.without_hints().hint(with_operands(spelling, at));
        }
        Some(error.at(mistake.span(at)))
    };
    as_keyword(mistake.found).or_else(|| item.find_map(as_keyword))
}

pub fn reserved_word(mistake: &Mistake) -> Option<Diagnostic> {
    let (found, previous) = (mistake.found, mistake.found.previous());
    let is_stored = |at: Place| at.next().kind().is_store();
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

pub fn loop_head(mistake: &Mistake) -> Option<Diagnostic> {
    let found = mistake.found;
    Some(match (mistake.expected, found.kind()) {
        (Expected::LoopVariable, Kind::OpenParen) if found.next().next().kind() == Kind::In => {
            let head = between(found.next(), found.partner().previous());
            error("`for` takes no parentheses", format!("write `for {head} {{ … }}`"))
        }
        (Expected::LoopVariable, Kind::OpenParen) if found.beyond().kind() == Kind::In => {
            let names = between(found.next(), found.partner().previous());
            error(
                "`for` takes no parentheses",
                format!("to unpack each element, write `for [{names}] in …`"),
            )
        }
        // Lua's and BASIC's loops include both ends, as a range does.
        (Expected::In, Kind::Equal)
            if let (first, between) = (found.next(), found.next().next())
                && first.kind().is_word()
                && (between.kind() == Kind::Comma || between.typed() == "to")
                && between.next().next().kind() != Kind::Comma =>
        {
            let (name, last) = (quoted(found.previous()), operand_after(between.next(), "…"));
            let hint = format!("write `for {name} in {}..{last} {{ … }}`", quoted(first));
            error("`for` goes over a range or an array", hint)
        }
        (Expected::LoopVariable, Kind::OpenParen) | (Expected::In, Kind::Equal) => {
            error("`for` goes over a range or an array", COUNTED_LOOP)
        }
        (Expected::In, Kind::Comma) => error(
            "`for` has a key or an index, and then a value",
            "write `for i, x in items`, or unpack the value: `for [a, b, c] in items`",
        ),
        _ => return None,
    })
}

/// A keyword or a brace that is right in another place.
pub fn misplaced(mistake: &Mistake) -> Option<Diagnostic> {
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
                "to define it, write `{head} gets {{ … }}`; to pass the \
                 braces to it, put them in parentheses"
            );
            return Some(error("this `{` follows a value", hint));
        }
        _ => return None,
    };
    Some(error(message, hint))
}
