//! Giving the end of a history variables of its own.
//!
//! A game that keeps every flip, and looks only at the last three, has a state for each history.
//! What is asked of a text or an array that grows at its end can be kept up at each store instead:
//! its last few items, its length, and whether some text has turned up. The history is then dead.

use std::sync::Arc;

use super::analysis::{Analysis, Cell, Shape};
use super::build::{
    apply, as_int, as_primitive, as_read, as_store, binary, block, constant, each_operand_mut,
    hold, int, new_local, read, sequence, take,
};
use super::passes::Context;
use super::{Module, Owner};
use crate::builtins::Primitive;
use crate::sorted::{SortedMap, SortedSet};
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{Local, Node, NodeKind, Role, Variable};
use crate::value::Datum;

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let mut has_changed = false;
    for owner in context.analysis.owners() {
        for (history, questions) in choose(module, context, owner) {
            let (name, span) =
                (module.name_of(owner, history).to_owned(), module.body_of(owner).span);
            let has_start = module.has_start(context.source, owner, history);
            let (body, locals) = module.frame_mut(owner);
            let mut shadow = |name: String| new_local(locals, &name, Role::Derived, span).into();
            let Questions { reach, sought, is_text, .. } = questions;
            let shadows = Shadows {
                analysis: context.analysis,
                history,
                empty: if is_text { Datum::Text("".into()) } else { Datum::Array([].into()) },
                end: shadow(format!("take({name}, -{reach})")),
                reach,
                length: shadow(format!("len({name})")),
                found: sought
                    .into_iter()
                    .map(|it| (it.clone(), shadow(format!("{it:?} in {name}"))))
                    .collect(),
            };
            shadows.follow(body, locals);
            let prologue =
                if has_start { shadows.start_from(&read(history, span)) } else { Vec::new() };
            (*body, has_changed) = (sequence(prologue, take(body), span), true);
        }
    }
    has_changed
}

/// What a body asks of one variable.
#[derive(Default)]
struct Questions {
    /// How many of its last items are looked at.
    reach: i64,
    sought: SortedSet<Arc<str>>,
    is_text: bool,
    growths: usize,
    lengths: usize,
    reads: usize,
}

fn choose(
    module: &Module,
    Context { source, analysis, .. }: Context,
    owner: Owner,
) -> SortedMap<Variable, Questions> {
    let mut asked: SortedMap<Variable, Questions> = SortedMap::new();
    module.body_of(owner).walk(&mut |node| {
        let search =
            sought_text(node).filter(|(_, _, among)| analysis.shape(among).is(Shape::TEXT));
        let search_reach = search.map(|(history, text, _)| (history, text.chars().count() as i64));
        if let Some((history, reach)) = look_at_end(node).or(search_reach) {
            let questions = asked.entry(history).or_default();
            questions.reach = questions.reach.max(reach).max(1);
            questions.sought.extend(search.map(|(_, text, _)| text.clone()));
        } else if let Some(history) = measured(node) {
            asked.entry(history).or_default().lengths += 1;
        } else if let Some(history) = as_read(node) {
            asked.entry(history).or_default().reads += 1;
        } else if let Some((history, _)) =
            as_store(node).filter(|(to, value)| grows(value, *to, analysis))
        {
            asked.entry(history).or_default().growths += 1;
        }
    });
    // A length alone is worth keeping only if that is all there is to ask.
    asked.retain(|_, it| {
        it.growths > 0 && (it.reach > 0 || it.lengths > 0 && it.reads == it.growths + it.lengths)
    });
    if asked.is_empty() {
        return asked;
    }
    let (shapes, plain) = (&analysis.shapes, module.plainly_stored(source, analysis, owner));
    asked.retain(|history, questions| {
        let held = analysis.held(Cell::of(owner, *history)).without(Shape::UNSET);
        questions.is_text = held.is(Shape::TEXT);
        let is_array = shapes.is_array(held) && !shapes.may_be_quote(shapes.items(held));
        plain.contains(history) && (questions.is_text || is_array)
    });
    asked
}

/// The variable, and how many of its last items `node` picks from.
fn look_at_end(node: &Node) -> Option<(Variable, i64)> {
    let from_end = |index: i64| index.checked_neg().filter(|back| *back > 0);
    match (&node.kind, as_primitive(node)) {
        (_, Some((Primitive::Last, [history]))) => Some((as_read(history)?, 1)),
        (_, Some((Primitive::Take, [history, count]))) => {
            as_read(history).zip(from_end(as_int(count)?))
        }
        (NodeKind::Index { base, index }, _) => {
            let reach = match &index.kind {
                NodeKind::Const(Datum::Array(indices)) => {
                    indices.iter().try_fold(1, |most, index| match index {
                        Datum::Int(index) => Some(from_end(*index)?.max(most)),
                        _ => None,
                    })
                }
                NodeKind::Binary(BinaryOp::Subtract, length, back)
                    if measured(length) == as_read(base) =>
                {
                    as_int(back).filter(|back| *back > 0)
                }
                _ => from_end(as_int(index)?),
            };
            as_read(base).zip(reach)
        }
        _ => None,
    }
}

/// `x`, the text and the mention of `x`, if `node` is `"text" in x`.
fn sought_text(node: &Node) -> Option<(Variable, &Arc<str>, &Node)> {
    let NodeKind::Binary(BinaryOp::In | BinaryOp::NotIn, sought, among) = &node.kind else {
        return None;
    };
    let NodeKind::Const(Datum::Text(text)) = &sought.kind else { return None };
    Some((as_read(among)?, text, among))
}

/// `x`, if `node` is `len(x)`.
fn measured(node: &Node) -> Option<Variable> {
    if let (Primitive::Len, [only]) = as_primitive(node)? { as_read(only) } else { None }
}

/// Whether `node` puts its other operands on the end of its first.
fn extends(node: &Node, analysis: &Analysis) -> bool {
    match &node.kind {
        NodeKind::Binary(BinaryOp::Add, ..) => analysis.shape(node).is(Shape::TEXT),
        _ => matches!(as_primitive(node), Some((Primitive::Append | Primitive::Concat, _))),
    }
}

/// Whether `value` is `history` with more on its end.
fn grows(value: &Node, history: Variable, analysis: &Analysis) -> bool {
    let steps: Vec<&Node> =
        std::iter::successors(Some(value), |&it| extends(it, analysis).then(|| it.children()[0]))
            .collect();
    let has_quote =
        |step: &&Node| step.children().into_iter().skip(1).any(|it| analysis.may_be_quote(it));
    matches!(steps[..], [_, .., start] if as_read(start) == Some(history))
        && !steps.iter().any(has_quote)
        && !analysis.writes(value).contains(&history)
}

/// The variables that follow one history. They are null until it is set.
struct Shadows<'a> {
    analysis: &'a Analysis,
    history: Variable,
    empty: Datum,
    /// Its last `reach` items.
    end: Variable,
    reach: i64,
    length: Variable,
    /// Whether each text has turned up in it.
    found: SortedMap<Arc<str>, Variable>,
}

impl Shadows<'_> {
    /// Keeps the shadows up with each store to the history, and reads them where they will do.
    fn follow(&self, node: &mut Node, locals: &mut Vec<Local>) {
        if look_at_end(node).is_some_and(|(history, _)| history == self.history)
            || self.asks_if_end_is_full(node)
        {
            return node.rename(&|it| if it == self.history { self.end } else { it });
        }
        let is_growth =
            as_store(node).is_some_and(|(_, value)| grows(value, self.history, self.analysis));
        each_operand_mut(node, &mut |child| self.follow(child, locals));
        let (span, id) = (node.span, node.id);
        // The operators round a shadow fail on null, as the use of an unset history must.
        let not = |flag| Node::new(NodeKind::Unary(UnaryOp::Not, Box::new(flag)), span);
        if measured(node) == Some(self.history) {
            *node = binary(BinaryOp::Add, read(self.length, span), int(0, span));
        } else if let Some((history, text, _)) = sought_text(node)
            && let Some(found) = self.found.get(text).filter(|_| history == self.history)
        {
            let is_absent = not(read(*found, span));
            *node = if matches!(node.kind, NodeKind::Binary(BinaryOp::In, ..)) {
                not(is_absent)
            } else {
                is_absent
            };
        } else if let Some((_, value)) = as_store(node).filter(|(to, _)| *to == self.history) {
            *node = block(self.store(value.clone(), is_growth, locals), span);
        }
        node.id = id;
    }

    /// A comparison of the length that the length of the end settles, such as `len(flips) < 3`.
    fn asks_if_end_is_full(&self, node: &Node) -> bool {
        let NodeKind::Binary(op, length, bound) = &node.kind else { return false };
        let is_at_least = matches!(op, BinaryOp::Less | BinaryOp::GreaterEqual);
        op.is_comparison()
            && measured(length) == Some(self.history)
            && as_int(bound).is_some_and(|n| n < self.reach || n == self.reach && is_at_least)
    }

    fn store(&self, mut value: Node, is_growth: bool, locals: &mut Vec<Local>) -> Vec<Node> {
        let (span, mut statements) = (value.span, Vec::new());
        let mut hold = |piece: &mut Node| _ = hold(piece, locals, &mut statements);
        let updates = if is_growth {
            self.each_piece(&mut value, &mut hold);
            let mut grown = self.onto(&value, read(self.end, span));
            hold(&mut grown);
            self.grow_to(&grown, length_of(self.onto(&value, constant(self.empty.clone(), span))))
        } else {
            hold(&mut value);
            self.start_from(&value)
        };
        statements
            .into_iter()
            .chain(updates)
            .chain([Node::set(self.history, value, span)])
            .collect()
    }

    /// Visits what a growth puts on the end of the history, in order.
    fn each_piece(&self, growth: &mut Node, visit: &mut impl FnMut(&mut Node)) {
        let mut is_first = true;
        growth.each_child_mut(&mut |operand| match std::mem::take(&mut is_first) {
            true => self.each_piece(operand, visit),
            false => visit(operand),
        });
    }

    /// The same growth, from `start` instead of the history.
    fn onto(&self, growth: &Node, start: Node) -> Node {
        let children = growth.children();
        let Some((first, pieces)) = children.split_first() else { return start };
        let operands = [self.onto(first, start)].into_iter().chain(pieces.iter().copied().cloned());
        Node::new(growth.with_children(operands.collect()), growth.span)
    }

    fn start_from(&self, whole: &Node) -> Vec<Node> {
        self.updates(whole, length_of(whole.clone()), |_, search| search)
    }

    /// `grown` is the old end with `gain` items after it.
    fn grow_to(&self, grown: &Node, gain: Node) -> Vec<Node> {
        let span = grown.span;
        let length = binary(BinaryOp::Add, read(self.length, span), gain);
        self.updates(grown, length, |found, search| {
            let (earlier, now) = (Box::new(read(found, span)), Box::new(search));
            Node::new(NodeKind::Logic(LogicOp::Or, earlier, now), span)
        })
    }

    fn updates(
        &self,
        latest: &Node,
        length: Node,
        is_found: impl Fn(Variable, Node) -> Node,
    ) -> Vec<Node> {
        let span = latest.span;
        let end =
            apply(Primitive::Take.builtin(), vec![latest.clone(), int(-self.reach, span)], span);
        let searches = self.found.iter().map(|(text, found)| {
            let text = constant(Datum::Text(text.clone()), span);
            (*found, is_found(*found, binary(BinaryOp::In, text, latest.clone())))
        });
        let updates = [(self.length, length), (self.end, end)].into_iter().chain(searches);
        updates.map(|(shadow, value)| Node::set(shadow, value, span)).collect()
    }
}

fn length_of(sequence: Node) -> Node {
    let span = sequence.span;
    apply(Primitive::Len.builtin(), vec![sequence], span)
}
