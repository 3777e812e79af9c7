//! The names in the statements that did not parse, told by the tokens next to them.

use foldhash::HashSet;

use super::{Binding, Form, Names, Usage};
use crate::syntax::{Kind, Parse, Place};

/// How many tokens are searched for the end of a scope, so that the time stays linear.
const HORIZON: usize = 200;

pub fn gather(text: &str, parse: &Parse, names: &mut Names) {
    let known = names.mentions.iter().map(|mention| &mention.range).chain(&names.fields);
    let mut known: HashSet<usize> = known.map(|range| range.start).collect();
    let lists = [&parse.tokens].into_iter().chain(parse.holes.values());
    for at in lists.flat_map(|tokens| (0..tokens.len()).map(|index| Place { text, tokens, index }))
    {
        for (name, form, visible) in declared_by(at) {
            if known.insert(name.token().range().start) {
                let binding = Binding::new(form, name.token().range());
                names.declare(name.token().range(), binding, visible);
            }
        }
        if at.kind() == Kind::Name && known.insert(at.token().range().start) {
            mention(at, names);
        }
    }
}

fn mention(name: Place, names: &mut Names) {
    let range = name.token().range();
    let bind = |form| Usage::Bind(Binding::new(form, range.start..end_of(name, ends_statement)));
    match (name.previous().kind(), name.next().kind()) {
        (Kind::Use, _) => {}
        (Kind::Dot, _) | (_, Kind::Colon) => names.fields.push(range),
        (_, Kind::Gets) => names.mention_global(range.clone(), bind(Form::Definition)),
        (_, Kind::OpenParen) if name.next().beyond().kind() == Kind::Gets => {
            let params = listed(name.next()).map(|param| param.typed().to_owned()).collect();
            names.mention_global(range.clone(), bind(Form::Function(params)));
        }
        (_, Kind::Set) => names.mention(range.clone(), bind(Form::Value)),
        (_, Kind::PlusEqual | Kind::MinusEqual | Kind::StarEqual | Kind::SlashEqual) => {
            names.mention(range, Usage::Update);
        }
        (Kind::Pipe, _) | (_, Kind::OpenParen) => names.mention(range, Usage::Call),
        _ => names.mention(range, Usage::Read),
    }
}

/// The locals that the form which starts at `at` declares, and where each is visible.
fn declared_by(at: Place) -> Vec<(Place, Form, std::ops::Range<usize>)> {
    let follower = at.beyond().kind();
    let (names, form, end): (Vec<_>, _, _) = match at.kind() {
        Kind::Name if follower == Kind::Arrow => {
            (vec![at], Form::Parameter, end_of(at, Kind::ends_expression))
        }
        Kind::OpenParen if matches!(follower, Kind::Arrow | Kind::Gets) => {
            (listed(at).collect(), Form::Parameter, end_of(at, Kind::ends_expression))
        }
        Kind::Local => {
            let end = end_of(at, |kind| kind.closes() || kind == Kind::End);
            (pattern(at.next()).collect(), Form::Value, end)
        }
        Kind::For => (pattern(at.next()).collect(), Form::LoopVariable, end_of(at, ends_statement)),
        _ => return Vec::new(),
    };
    names.into_iter().map(|name| (name, form.clone(), name.token().range().end..end)).collect()
}

fn ends_statement(kind: Kind) -> bool {
    kind.ends_statement() || kind.closes()
}

/// Where the first token starts, from `at` on and outside its brackets, that is an end.
fn end_of(at: Place, is_end: fn(Kind) -> bool) -> usize {
    let mut onwards = std::iter::successors(Some(at), |at| Some(at.beyond())).take(HORIZON);
    let end = onwards.find(|at| is_end(at.kind()) || at.kind() == Kind::End);
    // A token that the layout supplies stands before the spaces in which the cursor may be.
    let end = end.filter(|end| !end.typed().is_empty()).map(|end| end.token().range().start);
    end.unwrap_or(at.text.len())
}

/// The names that start the items in a bracket.
fn listed(opener: Place) -> impl Iterator<Item = Place> {
    let inside = std::iter::successors(Some(opener.next()), |at| Some(at.beyond()));
    inside.take_while(move |at| at.index < opener.partner().index).filter(|at| {
        at.kind() == Kind::Name && matches!(at.previous().kind(), Kind::Comma | Kind::OpenParen)
    })
}

/// The names in `a`, `a, b` or `[a, [b, c]]`.
fn pattern(first: Place) -> impl Iterator<Item = Place> {
    let onwards = std::iter::successors(Some(first), |at| Some(at.next()));
    let is_part = |at: &Place| {
        matches!(at.kind(), Kind::Name | Kind::Comma | Kind::OpenBracket | Kind::CloseBracket)
    };
    onwards.take_while(is_part).filter(|at| at.kind() == Kind::Name)
}
