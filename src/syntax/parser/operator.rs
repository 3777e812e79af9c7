//! The table of operators, as a Pratt parser.

use chumsky::pratt::{infix, left, postfix, prefix, right};
use chumsky::prelude::*;

use super::atom::{atom, closer, list, name, parenthesised, word};
use super::build::{self, Head, Suffix};
use super::state::{Matched, P, finish, node, peek, pending, require, take, token};
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::syntax::explain::Expected;
use crate::syntax::precedence::Level;
use crate::syntax::token::{Gap, Kind, MODULE, Place};

pub fn expression<'a>(expression: P<'a, Expr>) -> P<'a, Expr> {
    let atom = atom(&expression);
    let suffix = suffix(&expression);
    let primary = atom.clone().foldl_with(suffix.clone().repeated(), attach).boxed();

    let before = |level: Level, head: P<'a, Head>| {
        prefix(level as u16, pending(head), |head: Head, operand, matched: &mut Matched<'a, '_>| {
            finish(head.apply(operand), matched)
        })
    };
    let between = |grouping, operator: P<'a, Kind>| {
        infix(grouping, pending(operator), |a, operator, b, matched: &mut Matched<'a, '_>| {
            finish(build::infix(a, operator, b), matched)
        })
    };
    let behind = |level: Level, suffix: P<'a, Suffix>| postfix(level as u16, suffix, attach);
    let kinds = |test| take(test).map(Place::kind).boxed();
    let unary = |kind, op| token(kind).map(move |_| Head::Unary(op)).boxed();

    let prefixes = vec![
        before(Level::Store, open_ended(&primary).or(with_defaults(&expression)).boxed()),
        before(Level::Not, unary(Kind::Not, UnaryOp::Not)),
        before(Level::Negate, unary(Kind::Minus, UnaryOp::Negate)),
        before(Level::Apply, peek(is_applied).ignore_then(word()).map(Head::Apply).boxed()),
    ];
    let infixes = vec![
        between(right(Level::Store as u16), kinds(|at| at.kind().is_store())),
        between(right(Level::Repeat as u16), kinds(|at| at.kind() == Kind::Hash)),
        between(left(Level::Or as u16), kinds(|at| at.kind() == Kind::Or)),
        between(left(Level::And as u16), kinds(|at| at.kind() == Kind::And)),
        between(left(Level::Compare as u16), binary(Level::Compare).or(not_in()).boxed()),
        between(left(Level::Range as u16), binary(Level::Range)),
        between(left(Level::Sum as u16), binary(Level::Sum)),
        between(left(Level::Product as u16), binary(Level::Product)),
        between(right(Level::Power as u16), binary(Level::Power)),
    ];
    let postfixes = vec![
        behind(Level::Pipe, pipe(&expression)),
        behind(Level::After, after(&primary)),
        behind(Level::Primary, suffix),
    ];
    atom.pratt((prefixes, infixes, postfixes)).boxed()
}

fn attach(base: Expr, suffix: Suffix, matched: &mut Matched) -> Expr {
    node(Ok(suffix.apply(base)), matched)
}

fn binary<'a>(level: Level) -> P<'a, Kind> {
    let is_at_level =
        move |kind: &Kind| build::binary_op(*kind).map(BinaryOp::level) == Some(level);
    take(|at| at.kind().is_infix()).map(Place::kind).filter(is_at_level).boxed()
}

fn not_in<'a>() -> P<'a, Kind> {
    token(Kind::Not).then(token(Kind::In)).to(Kind::Not).boxed()
}

/// Whether this is the `f` of `f x`.
fn is_applied(at: Place) -> bool {
    let argument = at.next();
    at.kind() == Kind::Name
        && match (argument.kind(), argument.gap()) {
            // Two lines in a list are more likely to lack a comma.
            (_, Gap::Line) | (Kind::OpenBracket | Kind::Number, Gap::None) => false,
            (kind, _) => {
                (kind.is_word() || kind == Kind::OpenBracket)
                    && argument.next().kind() != Kind::Arrow
            }
        }
}

/// What takes everything to its right: a lambda's parameters, `return`, and `local x set`.
fn open_ended<'a>(primary: &P<'a, Expr>) -> P<'a, Head> {
    let parameter = name(Expected::Parameter);
    let lambda = peek(|at| {
        matches!(at.kind(), Kind::Name | Kind::Dice | Kind::OpenParen)
            && at.beyond().kind() == Kind::Arrow
    })
    .ignore_then(list(Kind::OpenParen, parameter.clone()).or(parameter.map(|only| vec![only])))
    .then_ignore(token(Kind::Arrow))
    .map(Head::Lambda);
    let returning = take(|at| at.kind() == Kind::Return && !at.next().kind().ends_expression());
    let local = token(Kind::Local)
        .ignore_then(primary.clone())
        .then_ignore(require(token(Kind::Set), Expected::Set))
        .map(Head::Local);
    choice((lambda, returning.map(|_| Head::Return), local)).boxed()
}

/// `f(a, b: 20) gets`. Without a default, the head is parsed as a call.
fn with_defaults<'a>(expression: &P<'a, Expr>) -> P<'a, Head> {
    let default = token(Kind::Colon).ignore_then(expression.clone()).or_not();
    peek(has_defaults)
        .ignore_then(name(Expected::Parameter))
        .then(list(Kind::OpenParen, name(Expected::Parameter).then(default).boxed()))
        .then_ignore(token(Kind::Gets))
        .map(|(name, params)| Head::Define(name, params))
        .boxed()
}

fn has_defaults(at: Place) -> bool {
    let open = at.next();
    (at.kind(), open.kind(), open.beyond().kind()) == (Kind::Name, Kind::OpenParen, Kind::Gets)
        && open.gap() != Gap::Line
        && std::iter::successors(Some(open.next()), |at| Some(at.beyond()))
            .take_while(|at| !at.kind().closes())
            .any(|at| at.kind() == Kind::Colon)
}

fn arguments<'a>(expression: &P<'a, Expr>) -> P<'a, Vec<Expr>> {
    peek(|at| {
        at.gap() == Gap::None || (at.gap() != Gap::Line && at.previous().kind() == Kind::Name)
    })
    .ignore_then(list(Kind::OpenParen, expression.clone()))
    .boxed()
}

fn field<'a>() -> P<'a, Suffix> {
    token(Kind::Dot).ignore_then(name(Expected::Field)).map(Suffix::Field).boxed()
}

/// `(x)`, `[i]` or `.key`.
fn suffix<'a>(expression: &P<'a, Expr>) -> P<'a, Suffix> {
    let bracket = take(|at| at.kind() == Kind::OpenBracket && at.gap() == Gap::None);
    let index = expression.clone().delimited_by(bracket, closer(Expected::Closer));
    choice((
        arguments(expression).map(Suffix::Call),
        index.map(|index| Suffix::Index { index, after: false }),
        field(),
    ))
    .boxed()
}

fn after<'a>(primary: &P<'a, Expr>) -> P<'a, Suffix> {
    let negated = token(Kind::Minus).ignore_then(primary.clone()).map_with(|index, matched| {
        node(Ok(ExprKind::Unary(UnaryOp::Negate, Box::new(index))), matched)
    });
    let is_clear = peek(|at| !(at.kind().is_symbolic_operator() && at.gap() == Gap::None));
    token(Kind::After)
        .ignore_then(negated.or(primary.clone()))
        .then_ignore(require(is_clear, Expected::SpaceAfterIndex))
        .map(|index| Suffix::Index { index, after: true })
        .boxed()
}

/// `|> f` or `|> f(b)`. Whatever follows applies to the result, but for the dot in `pit.game`.
fn pipe<'a>(expression: &P<'a, Expr>) -> P<'a, Suffix> {
    let in_module = peek(|at| at.typed() == MODULE && at.next().kind() == Kind::Dot)
        .ignore_then(word())
        .then(field())
        .map_with(|(module, name), matched| attach(module, name, matched));
    let named = peek(|at| at.kind() == Kind::Name).ignore_then(word());
    let function = choice((in_module, named, parenthesised(expression))).boxed();
    token(Kind::Pipe)
        .ignore_then(require(function, Expected::Function))
        .then(arguments(expression).or_not())
        .map(|(function, rest)| Suffix::Pipe(function, rest.unwrap_or_default()))
        .boxed()
}
