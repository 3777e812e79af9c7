//! `roll(text)` as the dice themselves.
//!
//! If the text is not a constant, it is most likely one of those that the study starts with, in a
//! table perhaps. So each of those that is dice notation is looked for, and anything else is left to
//! the built-in. Guessing wrongly costs time, and never changes a result.

use indexmap::IndexMap;

use super::arrays::index;
use super::{Expander, call};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::ir::analysis::Shape;
use crate::ir::build::{binary, constant, int, read, take};
use crate::ir::passes::Context;
use crate::ir::{MOST_CONSTANT_ITEMS, Module};
use crate::sorted::SortedSet;
use crate::syntax::Formula;
use crate::syntax::ast::{BinaryOp, Keep};
use crate::tree::{LocalId, Node, NodeKind};
use crate::value::{Datum, Text, Value};

/// Up to this many notations each get a branch. Beyond it, those like `2d6 + 1` share one.
const FEW: usize = 6;
const MOST_BRANCHES: usize = 48;
const MOST_NOTATIONS: usize = MOST_CONSTANT_ITEMS as usize / 4;

/// A larger value is not searched.
const MOST_SEARCHED_ITEMS: u64 = 1_000_000;

/// The texts that are dice notation and the whole numbers, each with the field that holds it, if any.
#[derive(Default)]
pub(super) struct Notations(IndexMap<(Value, Option<Value>), Formula, foldhash::fast::FixedState>);

impl Notations {
    pub fn within_reach(module: &Module, Context { source, analysis, .. }: Context) -> Self {
        let (mut found, mut globals) = (Self::default(), SortedSet::new());
        for owner in analysis.owners() {
            module.body_of(owner).walk(&mut |node| {
                node.each_own_read(&mut |variable| globals.extend(variable.as_global()));
                match &node.kind {
                    NodeKind::Const(Datum::Int(_)) => {}
                    NodeKind::Const(datum) => found.search(&datum.into(), None),
                    _ => {}
                }
            });
        }
        let held = globals.into_iter().filter_map(|global| source.world.get(global));
        held.chain(source.frame).for_each(|value| found.search(value, None));
        found
    }

    fn search(&mut self, value: &Value, field: Option<&Value>) {
        let formula = match value {
            _ if value.item_count() > MOST_SEARCHED_ITEMS => return,
            Value::Array(items) => {
                return self.search_among(items.iter().map(|item| (item, field)));
            }
            Value::Dict(dict) => {
                dict.keys()
                    .filter(|key| key.as_str().is_some())
                    .for_each(|key| self.search(key, None));
                return self.search_among(dict.iter().map(|(key, value)| (value, Some(key))));
            }
            Value::Quote(code) | Value::Function(code) => {
                return code.captures().iter().for_each(|value| self.search(value, None));
            }
            Value::Text(text)
                if text.contains(|c: char| c.is_ascii_digit() || c == '%' || c == 'F') =>
            {
                Formula::parse(text).ok()
            }
            Value::Int(number) if field.is_some_and(|key| key.as_str().is_some()) => {
                Some(Formula::Number(*number))
            }
            _ => None,
        };
        self.0.extend(formula.map(|formula| ((value.clone(), field.cloned()), formula)));
    }

    fn search_among<'a>(&mut self, parts: impl Iterator<Item = (&'a Value, Option<&'a Value>)>) {
        parts.for_each(|(value, field)| self.search(value, field));
    }

    /// Those that `argument` is likely to give. Numbers count only in a field that also has texts.
    fn likely(&self, argument: &Node, shape: Shape) -> IndexMap<&Value, &Formula> {
        let texts = || self.0.keys().filter(|(value, _)| value.as_str().is_some());
        let mut fields: SortedSet<Option<&Value>> =
            texts().map(|(_, field)| field.as_ref()).collect();
        if let NodeKind::Field { name, .. } = &argument.kind
            && let name = Value::Text(Text::within_limit(&**name))
            && let Some(own) = fields.iter().find(|field| **field == Some(&name))
        {
            // A text with no field may be on its way into a record that the study makes.
            fields = [*own, None].into();
        }
        let is_likely = |(value, field): &(Value, Option<Value>)| {
            fields.contains(&field.as_ref())
                && (value.as_str().is_some() || shape.may_be(Shape::WHOLE))
        };
        let likely = self.0.iter().filter(|(key, _)| is_likely(key));
        likely.map(|((value, _), formula)| (value, formula)).take(MOST_NOTATIONS).collect()
    }
}

impl Expander<'_> {
    pub(super) fn roll(&mut self, argument: &mut Node, span: Span) -> Option<Node> {
        let shape = self.analysis.shape(argument);
        match &argument.kind {
            NodeKind::Const(Datum::Text(text)) => {
                return Some(dice(&Formula::parse(text).ok()?, span));
            }
            _ if shape.is(Shape::NUMBER) => return Some(take(argument)),
            _ if self.analysis.may_be_quote(argument) => return None,
            _ => {}
        }
        let likely = self.notations?.likely(argument, shape);
        let is_shared = |formula: &Formula| likely.len() > FEW && plain_sum(formula).is_some();
        let (shared, mut own): (Vec<_>, Vec<_>) = likely.iter().partition(|(_, it)| is_shared(it));
        own.truncate(MOST_BRANCHES);
        if likely.is_empty() {
            return None;
        }
        let numbered = own
            .iter()
            .chain(&shared)
            .zip(0..)
            .map(|((it, _), at)| (Value::clone(it), Value::Int(at)));
        let numbers = constant(Datum::from(&Value::dict(numbered).ok()?), span);
        let text = self.hold("notation", argument);
        let place = self.hold(
            "place",
            &mut call(Primitive::Get, [numbers, read(text, span), int(-1, span)], span),
        );
        let place_is = |op, at: usize| binary(op, read(place, span), int(at as i64, span));
        let mut arms = Vec::new();
        if !shared.is_empty() {
            let padding = std::iter::repeat_n([0, 1, 0], own.len());
            let rows: Vec<_> =
                padding.chain(shared.iter().filter_map(|(_, it)| plain_sum(it))).collect();
            arms.push((
                place_is(BinaryOp::GreaterEqual, own.len()),
                self.looked_up(&rows, place, span),
            ));
        }
        arms.extend(
            own.iter()
                .enumerate()
                .map(|(at, (_, it))| (place_is(BinaryOp::Equal, at), dice(it, span))),
        );
        let mut otherwise = call(Primitive::Roll, [read(text, span)], span);
        if !shape.may_be(Shape::INEXACT) {
            // This changes nothing, but shows that every branch gives a whole number.
            otherwise = call(Primitive::Floor, [otherwise], span);
        }
        Some(Node::new(NodeKind::If { arms, otherwise: Box::new(otherwise) }, span))
    }

    /// `sum(count # d(faces)) + bonus` for the row at `place`, which draws just as the notation does.
    fn looked_up(&mut self, rows: &[[i64; 3]], place: LocalId, span: Span) -> Node {
        let column = |at: usize| {
            let column = Datum::Array(rows.iter().map(|row| Datum::Int(row[at])).collect());
            index(constant(column, span), read(place, span))
        };
        let die = call(Primitive::D, [column(1)], span);
        let pool = NodeKind::Repeat { count: Box::new(column(0)), body: Box::new(die) };
        binary(BinaryOp::Add, call(Primitive::Sum, [Node::new(pool, span)], span), column(2))
    }
}

fn dice(formula: &Formula, span: Span) -> Node {
    match formula {
        Formula::Number(number) => int(*number, span),
        Formula::Dice(dice) => Node::new(NodeKind::Dice(*dice), span),
        Formula::Binary(op, left, right) => binary(*op, dice(left, span), dice(right, span)),
    }
}

/// The count, the faces and the bonus of a formula like `2d6 + 1`.
fn plain_sum(formula: &Formula) -> Option<[i64; 3]> {
    match formula {
        Formula::Number(number) => Some([0, 1, *number]),
        Formula::Dice(dice) => (dice.is_plain() && dice.keep == Keep::All && dice.lowest == 1)
            .then_some([dice.count as i64, dice.faces as i64, 0]),
        Formula::Binary(op, left, right) => match (op, plain_sum(left)?, plain_sum(right)?) {
            (BinaryOp::Add, [count, faces, a], [0, _, b])
            | (BinaryOp::Add, [0, _, a], [count, faces, b]) => {
                Some([count, faces, a.checked_add(b)?])
            }
            (BinaryOp::Subtract, [count, faces, a], [0, _, b]) => {
                Some([count, faces, a.checked_sub(b)?])
            }
            _ => None,
        },
    }
}
