//! The expressions that need no operator: literals, names, brackets and control.

use chumsky::prelude::*;

use super::interpolation::interpolated;
use super::state::{Matched, P, finish, node, peek, pending, require, take, token};
use super::{build, statements};
use crate::diagnostic::Result;
use crate::syntax::ast::{Expr, ExprKind, Key, Name};
use crate::syntax::explain::Expected;
use crate::syntax::token::{Gap, Kind, Place};
use crate::syntax::{dice, literal};

pub fn atom<'a>(expression: &P<'a, Expr>) -> P<'a, Expr> {
    let braces = braces(expression);
    let array = list(Kind::OpenBracket, expression.clone())
        .map_with(|items, matched| node(Ok(ExprKind::Array(items)), matched));
    let body = body(&braces);
    let atom = choice([
        interpolated(expression),
        word(),
        parenthesised(expression),
        array.boxed(),
        braces,
        conditional(expression, &body),
        repetition(expression, &body),
        import(),
    ]);
    require(atom.boxed(), Expected::Value)
}

/// Items between brackets, with commas between them and perhaps after them.
pub fn list<'a, T: 'a>(opener: Kind, item: P<'a, T>) -> P<'a, Vec<T>> {
    let item = peek(|at| !at.kind().closes()).ignore_then(item);
    let items = item.separated_by(token(Kind::Comma)).allow_trailing().collect();
    items.delimited_by(token(opener), closer(Expected::CommaOrCloser)).boxed()
}

/// The layout has balanced the brackets, so any closer is the right one.
pub fn closer<'a>(expected: Expected) -> P<'a, Place<'a>> {
    require(take(|at| at.kind().closes()), expected)
}

pub fn name<'a>(expected: Expected) -> P<'a, Name> {
    let name = require(token(Kind::Name), expected);
    name.map_with(|at, matched: &mut Matched| matched.state().name(at)).boxed()
}

pub fn parenthesised<'a>(expression: &P<'a, Expr>) -> P<'a, Expr> {
    let inner = expression.clone().delimited_by(token(Kind::OpenParen), closer(Expected::Closer));
    inner.map(|inner| Expr { parenthesised: true, ..inner }).boxed()
}

/// An expression of one token.
pub fn word<'a>() -> P<'a, Expr> {
    take(|at| {
        at.kind().is_word() || matches!(at.kind(), Kind::Break | Kind::Continue | Kind::Return)
    })
    .map_with(|at, matched| node(meaning(at, matched), matched))
    .boxed()
}

fn meaning(at: Place, matched: &mut Matched) -> Result<ExprKind> {
    let state = matched.state();
    let typed = at.typed().to_owned();
    Ok(match at.kind() {
        Kind::Name => ExprKind::Name(typed),
        Kind::Number => {
            ExprKind::Number { value: literal::number(&typed, &mut state.digits_left)?, typed }
        }
        Kind::Text => ExprKind::Text { value: literal::text(&typed, state.span(at))?, typed },
        Kind::Dice => ExprKind::Dice { dice: dice::dice(&typed)?, typed },
        Kind::True => ExprKind::Bool(true),
        Kind::False => ExprKind::Bool(false),
        Kind::Break => ExprKind::Break,
        Kind::Continue => ExprKind::Continue,
        Kind::Return => ExprKind::Return(None),
        _ => ExprKind::Null,
    })
}

/// A block or a dictionary.
fn braces<'a>(expression: &P<'a, Expr>) -> P<'a, Expr> {
    let block = statements(expression.clone())
        .delimited_by(token(Kind::OpenBlock), token(Kind::CloseBrace))
        .map(|statements| Ok(ExprKind::Block(statements)));
    let bare =
        take(|at| matches!(at.kind(), Kind::Name | Kind::Dice) && at.next().kind() == Kind::Colon)
            .map_with(|at, matched: &mut Matched| Key::Bare(matched.state().name(at)));
    let entry = bare
        .or(expression.clone().map(Key::Computed))
        .then_ignore(require(token(Kind::Colon), Expected::Colon))
        .then(expression.clone());
    block.or(list(Kind::OpenDict, entry.boxed()).map(build::dictionary)).map_with(node).boxed()
}

/// The braces of an `if` or a loop. Empty ones are a block there.
fn body<'a>(braces: &P<'a, Expr>) -> P<'a, Expr> {
    let body = braces.clone().map(|body| match &body.kind {
        ExprKind::Dict(entries) if entries.is_empty() => {
            Expr::new(ExprKind::Block(vec![]), body.span)
        }
        _ => body,
    });
    require(body.boxed(), Expected::Body)
}

fn conditional<'a>(expression: &P<'a, Expr>, body: &P<'a, Expr>) -> P<'a, Expr> {
    let bracketed = pending(take(is_bracketed_if))
        .ignore_then(list(Kind::OpenBracket, expression.clone()))
        .map(build::bracketed_if);
    let arm = expression.clone().then(body.clone());
    let else_if = take(|at| at.kind() == Kind::Else && at.next().kind() == Kind::If);
    let braced = pending(token(Kind::If))
        .ignore_then(arm.separated_by(else_if.then(token(Kind::If))).at_least(1).collect())
        .then(token(Kind::Else).ignore_then(body.clone().map(Box::new)).or_not())
        .map(|(arms, otherwise)| Ok(ExprKind::If { arms, otherwise, bracketed: false }));
    bracketed.or(braced).map_with(finish).boxed()
}

/// Whether this starts `if[c, v, …]`, and not an `if` whose condition starts with an array.
/// With a space before the bracket, it is the second if a body follows.
fn is_bracketed_if(at: Place) -> bool {
    let is_if_bracket = |at: Place| at.kind() == Kind::If && at.next().kind() == Kind::OpenBracket;
    let is_spaced = |at: Place| is_if_bracket(at) && at.next().gap() != Gap::None;
    if !is_spaced(at) {
        return is_if_bracket(at);
    }
    let mut ahead = at.next();
    while !ahead.kind().ends_expression() {
        if matches!(ahead.kind(), Kind::OpenBlock | Kind::OpenDict) || is_spaced(ahead) {
            return false;
        }
        ahead = ahead.beyond();
    }
    true
}

fn repetition<'a>(expression: &P<'a, Expr>, body: &P<'a, Expr>) -> P<'a, Expr> {
    let head_and_body = expression.clone().map(Box::new).then(body.clone().map(Box::new)).boxed();
    let while_loop = pending(token(Kind::While))
        .ignore_then(head_and_body.clone())
        .map(|(condition, body)| Ok(ExprKind::While { condition, body }));
    let key = peek(|at| at.kind() == Kind::Name && at.next().kind() == Kind::Comma)
        .ignore_then(name(Expected::LoopVariable))
        .then_ignore(token(Kind::Comma));
    let for_loop = pending(token(Kind::For))
        .ignore_then(key.or_not())
        .then(loop_target())
        .then_ignore(require(token(Kind::In), Expected::In))
        .then(head_and_body)
        .map(|((key, target), (items, body))| build::for_loop(key, target, items, body));
    while_loop.or(for_loop).map_with(finish).boxed()
}

/// A name, or an array of such targets.
fn loop_target<'a>() -> P<'a, Expr> {
    recursive(|target| {
        let parts = list(Kind::OpenBracket, target.boxed()).map(ExprKind::Array);
        let name = name(Expected::LoopVariable).map(|name| ExprKind::Name(name.text));
        parts.or(name).map_with(|target, matched| node(Ok(target), matched)).boxed()
    })
    .boxed()
}

fn import<'a>() -> P<'a, Expr> {
    let file = token(Kind::Text).map_with(|at, matched: &mut Matched| {
        literal::text(at.typed(), matched.state().span(at)).map(ExprKind::UseFile)
    });
    let module = name(Expected::Import).map(|name| Ok(ExprKind::UseModule(name)));
    token(Kind::Use).ignore_then(file.or(module)).map_with(node).boxed()
}
