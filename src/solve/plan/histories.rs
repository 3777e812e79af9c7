//! Giving the end of a history variables of its own.
//!
//! A game that keeps every flip, and looks only at the last three, has a state for each history.
//! With those three and the length kept apart it has few, and the history itself is dead.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::shapes::temporary;
use super::shapes::{self, as_int, as_read, as_store, binary, block, call, int, named, read};
use crate::builtins::Primitive;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{Local, Node, NodeKind, Variable};
use crate::value::{Datum, Value};

#[derive(Clone, Copy, PartialEq)]
enum Sequence {
    Array,
    Text,
}

impl Sequence {
    fn empty(self) -> Datum {
        match self {
            Self::Array => Datum::Array([].into()),
            Self::Text => Datum::Text("".into()),
        }
    }
}

/// The variables that follow one history. They are null until it is set.
struct Shadows {
    history: Variable,
    kind: Sequence,
    /// Its last `reach` items.
    end: Variable,
    reach: i64,
    length: Variable,
    /// Whether each text has turned up in it.
    found: BTreeMap<Arc<str>, Variable>,
}

/// `start` gives a variable's value as the study begins, or `None` if it must be left alone.
pub fn split_histories(
    main: &mut Node,
    locals: &mut Vec<Local>,
    start: impl Fn(Variable) -> Option<Value>,
) {
    let mut reaches: BTreeMap<Variable, i64> = BTreeMap::new();
    let mut patterns = BTreeSet::new();
    main.walk(&mut |node| {
        let search = sought_text(node);
        patterns.extend(search.map(|(history, text)| (history, text.clone())));
        let search = search.map(|(history, text)| (history, text.chars().count() as i64));
        if let Some((history, reach)) = look_at_end(node).or(search) {
            reaches.entry(history).and_modify(|most| *most = reach.max(*most)).or_insert(reach);
        }
    });
    for (history, reach) in reaches {
        let Some(first) = start(history).map(|value| Datum::from(&value)) else { continue };
        let (span, is_unset) = (main.span, first == Datum::Null);
        let first = Node::new(NodeKind::Const(first), span);
        let Some(kind) = growing_kind(main, history, (!is_unset).then_some(&first)) else {
            continue;
        };
        let sought = patterns.iter().filter(|(of, _)| *of == history && kind == Sequence::Text);
        let found = sought.map(|(_, text)| (text.clone(), temporary(locals, span))).collect();
        let (end, length) = (temporary(locals, span), temporary(locals, span));
        let shadows = Shadows { history, kind, end, reach: reach.max(1), length, found };
        shadows.follow(main, locals);
        let mut statements = if is_unset { Vec::new() } else { shadows.start_from(&first) };
        statements.push(std::mem::replace(main, Node::null(span)));
        *main = block(statements, span);
    }
}

/// The variable, and how many of its last items `node` picks from.
fn look_at_end(node: &Node) -> Option<(Variable, i64)> {
    let from_end = |index: i64| index.checked_neg().filter(|back| *back > 0);
    match (&node.kind, named(node)) {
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

/// `x` and the text, if `node` is `"text" in x`.
fn sought_text(node: &Node) -> Option<(Variable, &Arc<str>)> {
    let NodeKind::Binary(BinaryOp::In | BinaryOp::NotIn, sought, among) = &node.kind else {
        return None;
    };
    let NodeKind::Const(Datum::Text(text)) = &sought.kind else { return None };
    Some((as_read(among)?, text))
}

/// `x`, if `node` is `len(x)`.
fn measured(node: &Node) -> Option<Variable> {
    if let (Primitive::Len, [only]) = named(node)? { as_read(only) } else { None }
}

/// What `node` adds to the end of, what it adds, and the kind of thing that grows so.
fn growth(node: &Node) -> Option<(&Node, &Node, Sequence)> {
    match (&node.kind, named(node)) {
        (NodeKind::Binary(BinaryOp::Add, old, new), _) => Some((old, new, Sequence::Text)),
        (_, Some((Primitive::Append | Primitive::Concat, [old, new]))) => {
            Some((old, new, Sequence::Array))
        }
        _ => None,
    }
}

/// The kind of `value`, if `history` is of that kind too.
fn kind_of(value: &Node, history: Variable) -> Option<Sequence> {
    match &value.kind {
        NodeKind::Const(Datum::Text(_)) => Some(Sequence::Text),
        NodeKind::Const(Datum::Array(_)) | NodeKind::Array(_) | NodeKind::Repeat { .. } => {
            Some(Sequence::Array)
        }
        _ => {
            let (old, _, kind) = growth(value)?;
            (as_read(old) == Some(history) || kind_of(old, history) == Some(kind)).then_some(kind)
        }
    }
}

/// What `history` always holds, if it grows at its end and is otherwise only started afresh.
fn growing_kind(main: &Node, history: Variable, first: Option<&Node>) -> Option<Sequence> {
    let count_writes = |node: &Node| {
        let mut writes = 0;
        node.each_write(&mut |variable| writes += usize::from(variable == history));
        writes
    };
    let mut values = Vec::new();
    main.walk(&mut |node| {
        values.extend(as_store(node).filter(|(to, _)| *to == history).map(|(_, value)| value));
    });
    let is_plain = |value: &&Node| {
        count_writes(value) == 0
            && growth(value).is_none_or(|(_, new, _)| !shapes::gives_bare_quote(new))
    };
    if values.len() != count_writes(main) || !values.iter().all(is_plain) {
        return None;
    }
    values.extend(first);
    let grows =
        |value: &&Node| growth(value).is_some_and(|(old, ..)| as_read(old) == Some(history));
    let kind = kind_of(values.iter().find(|value| !grows(value))?, history)?;
    let is_of_kind = |value: &&Node| kind_of(value, history) == Some(kind);
    (values.iter().any(grows) && values.iter().all(is_of_kind)).then_some(kind)
}

impl Shadows {
    /// Keeps the shadows up with each store to the history, and reads them where they will do.
    fn follow(&self, node: &mut Node, locals: &mut Vec<Local>) {
        if look_at_end(node).is_some_and(|(history, _)| history == self.history)
            || self.asks_if_end_is_full(node)
        {
            return shapes::rename(node, self.history, self.end);
        }
        node.each_child_mut(&mut |child| self.follow(child, locals));
        let span = node.span;
        // The operators round a shadow fail on null, as the use of an unset history must.
        let not = |flag| Node::new(NodeKind::Unary(UnaryOp::Not, Box::new(flag)), span);
        if measured(node) == Some(self.history) {
            *node = binary(BinaryOp::Add, read(self.length, span), int(0, span));
        } else if let Some((history, text)) = sought_text(node)
            && let Some(found) = self.found.get(text).filter(|_| history == self.history)
        {
            let is_absent = not(read(*found, span));
            *node = match node.kind {
                NodeKind::Binary(BinaryOp::In, ..) => not(is_absent),
                _ => is_absent,
            };
        } else if let Some((_, value)) = as_store(node).filter(|(to, _)| *to == self.history) {
            *node = block(self.store(value, locals), span);
        }
    }

    /// A comparison of the length that the length of the end settles, such as `len(flips) < 3`.
    fn asks_if_end_is_full(&self, node: &Node) -> bool {
        let NodeKind::Binary(op, length, bound) = &node.kind else { return false };
        let is_at_least = matches!(op, BinaryOp::Less | BinaryOp::GreaterEqual);
        op.is_comparison()
            && measured(length) == Some(self.history)
            && as_int(bound).is_some_and(|n| n < self.reach || n == self.reach && is_at_least)
    }

    fn store(&self, value: &Node, locals: &mut Vec<Local>) -> Vec<Node> {
        let span = value.span;
        let added = growth(value).filter(|(old, ..)| as_read(old) == Some(self.history));
        let new = added.map_or(value, |(_, new, _)| new);
        let held = temporary(locals, new.span);
        let mut statements = vec![Node::set(held, new.clone(), span)];
        let mut stored = read(held, new.span);
        if added.is_some() {
            let grown = temporary(locals, span);
            let onto = |old| Node::new(value.with_children(vec![old, read(held, new.span)]), span);
            let empty = Node::new(NodeKind::Const(self.kind.empty()), span);
            statements.push(Node::set(grown, onto(read(self.end, span)), span));
            statements.extend(
                self.grow_to(&read(grown, span), call(Primitive::Len, vec![onto(empty)], span)),
            );
            stored = onto(read(self.history, span));
        } else {
            statements.extend(self.start_from(&stored));
        }
        statements.push(Node::set(self.history, stored, span));
        statements
    }

    fn start_from(&self, whole: &Node) -> Vec<Node> {
        let length = call(Primitive::Len, vec![whole.clone()], whole.span);
        self.updates(whole, length, |_, search| search)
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
        let end = call(Primitive::Take, vec![latest.clone(), int(-self.reach, span)], span);
        let searches = self.found.iter().map(|(text, found)| {
            let text = Node::new(NodeKind::Const(Datum::Text(text.clone())), span);
            (*found, is_found(*found, binary(BinaryOp::In, text, latest.clone())))
        });
        let updates = [(self.length, length), (self.end, end)].into_iter().chain(searches);
        updates.map(|(shadow, value)| Node::set(shadow, value, span)).collect()
    }
}
