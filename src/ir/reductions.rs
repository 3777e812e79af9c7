//! Recognising a loop that only reduces an array, and writing it as the built-in that does so.
//!
//! A loop takes the elements in order, and a back end must assume that the order matters. Of `sum`,
//! `max` and `any` it knows better.
//!
//! | written | becomes |
//! | --- | --- |
//! | `for x in a { if c { n += e } }` | `n += sum(map(a, x -> if[c, e, 0]))` |
//! | `for x in a { m set max(m, e) }`, or `if e > m { m set e }` | `m set max(append(map(a, x -> e), m))` |
//! | `for x in a { if c { found set true } }` | `if any(map(a, x -> c)) { found set true }` |
//! | `for i in 0..len(a) - 1 { n += a[i] }` | As for the loop over its elements |
//! | `reduce(a, (x, y) -> max(x, y))`, or with `+` | `max(a)`, `sum(a)` |
//! | `all(a < x)` or `count(a >= x) = 0`, where a loop or a function goes through many an `x` | `len(a) = 0 or max(a) < x` |
//!
//! Only whole numbers are reduced, since they give the same in any order.

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{
    array, as_int, as_primitive, as_read, as_store, binary, bottom_up, branch, call, callback,
    constant, int, mentions, read, working_statements,
};
use super::passes::Context;
use crate::builtins::Primitive::{self, All, Any, Append, Count, Len, Map, Max, Min, Reduce, Sum};
use crate::sorted::SortedSet;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::Datum;

pub(super) fn run(module: &mut Module, Context { analysis, .. }: Context) -> bool {
    let mut has_changed = false;
    for owner in analysis.owners() {
        let (body, mut elements) = (module.frame_mut(owner).0, SortedSet::new());
        body.walk(&mut |node| match &node.kind {
            NodeKind::For { variable, .. } => _ = elements.insert((*variable).into()),
            NodeKind::Callback { params, .. } => {
                elements.extend(params.iter().map(|it| Variable::from(*it)))
            }
            _ => {}
        });
        let finder = Finder { elements, ..Finder::new(analysis) };
        bottom_up(body, &mut |node| {
            let by_element = finder.without_positions(node);
            let found = finder.of_loop(by_element.as_ref().unwrap_or(node));
            let found = found.or_else(|| finder.of_reduce(node));
            if let Some(found) = found.or_else(|| finder.of_quantifier(node)) {
                (node.kind, has_changed) = (found.kind, true);
            }
        });
    }
    has_changed
}

pub(super) struct Finder<'a> {
    analysis: &'a Analysis,
    /// The variables that take the elements of an array in turn.
    elements: SortedSet<Variable>,
}

/// What a loop does to its one variable, and the term that each element gives.
pub(super) struct Reduction {
    pub total: Variable,
    pub operation: Operation,
    term: Node,
}

#[derive(Clone, PartialEq)]
pub(super) enum Operation {
    Add,
    Extreme(Primitive),
    Set(Datum),
}

/// The operands of a comparison of sizes, the lesser first.
fn in_order(node: &Node) -> Option<[&Node; 2]> {
    match &node.kind {
        NodeKind::Binary(BinaryOp::Less | BinaryOp::LessEqual, lesser, greater)
        | NodeKind::Binary(BinaryOp::Greater | BinaryOp::GreaterEqual, greater, lesser) => {
            Some([lesser, greater])
        }
        _ => None,
    }
}

/// The one statement in `node` that is not a constant.
fn only_statement(node: &Node) -> Option<&Node> {
    if let [only] = working_statements(node)[..] { Some(only) } else { None }
}

/// Whether they are the same operators and built-ins, on the same variables and whole numbers.
fn is_same(a: &Node, b: &Node) -> bool {
    use NodeKind::{Binary, Builtin, Field, Index, Read};
    let (own, other) = (a.children(), b.children());
    let is_alike = match (&a.kind, &b.kind) {
        (Read(a), Read(b)) => a == b,
        (Binary(a, ..), Binary(b, ..)) => a == b,
        (Builtin { builtin: a, .. }, Builtin { builtin: b, .. }) => std::ptr::eq(*a, *b),
        (Field { name: a, .. }, Field { name: b, .. }) => a == b,
        (Index { .. }, Index { .. }) => true,
        _ => as_int(a).is_some_and(|it| as_int(b) == Some(it)),
    };
    is_alike && own.len() == other.len() && own.iter().zip(other).all(|(a, b)| is_same(a, b))
}

impl<'a> Finder<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, elements: SortedSet::new() }
    }

    fn is_whole(&self, node: &Node) -> bool {
        self.analysis.shape(node).is(Shape::WHOLE)
    }

    fn are_whole(&self, node: &Node) -> bool {
        self.analysis.is_array_of(node, Shape::WHOLE)
    }

    /// Whether it only computes, and from anything but `total`.
    fn is_apart(&self, node: &Node, total: Variable) -> bool {
        self.analysis.only_computes(node) && !mentions(node, total)
    }

    /// A loop over all the positions of an array, as one over its elements, if that is all they are for.
    fn without_positions(&self, node: &Node) -> Option<Node> {
        let NodeKind::For { variable, items: positions, body } = &node.kind else { return None };
        let NodeKind::Binary(BinaryOp::Range, first, last) = &positions.kind else { return None };
        if as_int(first) != Some(0) {
            return None;
        }
        let is_position = |it: &Node| as_read(it) == Some((*variable).into());
        let (mut body, mut looked_up, mut uses) = (body.clone(), Vec::new(), 0);
        let mut indices = 0;
        body.walk(&mut |it| {
            uses += usize::from(is_position(it));
            indices += usize::from(
                matches!(&it.kind, NodeKind::Index { index, .. } if is_position(index)),
            );
        });
        bottom_up(&mut body, &mut |it| {
            if let NodeKind::Index { base, index } = &it.kind
                && is_position(index)
            {
                looked_up.push(base.clone());
                it.kind = NodeKind::Read((*variable).into());
            }
        });
        let items = looked_up.first()?.clone();
        let array = as_read(&items)?;
        let is_last = match &last.kind {
            NodeKind::Binary(BinaryOp::Subtract, length, one) if as_int(one) == Some(1) => {
                matches!(as_primitive(length), Some((Len, [it])) if as_read(it) == Some(array))
            }
            _ => {
                as_int(last).is_some_and(|it| self.length(&items).map(|n| n as i64 - 1) == Some(it))
            }
        };
        let written = self.analysis.writes(&body);
        (is_last
            && [uses, indices] == [looked_up.len(); 2]
            && looked_up.iter().all(|it| as_read(it) == Some(array))
            && self.analysis.only_computes(&items)
            && !written.contains(&array)
            && !written.contains(&(*variable).into()))
        .then(|| Node::new(NodeKind::For { variable: *variable, items, body }, node.span))
    }

    fn length(&self, node: &Node) -> Option<usize> {
        self.analysis.shapes.length(self.analysis.shape(node))
    }

    fn of_loop(&self, node: &Node) -> Option<Node> {
        let NodeKind::For { variable, items, body } = &node.kind else { return None };
        let (shapes, shape) = (&self.analysis.shapes, self.analysis.shape(items));
        if matches!(items.kind, NodeKind::Const(_) | NodeKind::Binary(BinaryOp::Range, ..))
            || !shapes.is_array(shape)
            || !shapes.code_within(shape).is_empty()
        {
            return None;
        }
        let Reduction { total, operation, term } = self.reduction(body)?;
        if total == (*variable).into() || self.analysis.writes(items).contains(&total) {
            return None;
        }
        let (span, so_far) = (node.span, read(total, node.span));
        let store = match operation {
            Operation::Add => {
                let sum = call(Sum, [mapped(items, *variable, term)]);
                Node::set(total, binary(BinaryOp::Add, so_far, sum), span)
            }
            Operation::Extreme(end) => {
                let all = call(Append, [mapped(items, *variable, term), so_far]);
                Node::set(total, call(end, [all]), span)
            }
            Operation::Set(value) => {
                let side = self.side_of(*variable, &term, items);
                let any = side.and_then(|side| self.by_end(Any, &term, side, items));
                let any = any.unwrap_or_else(|| call(Any, [mapped(items, *variable, term)]));
                branch(any, Node::set(total, constant(value, span), span), Node::null(span))
            }
        };
        Some(Node::new(NodeKind::Block(vec![store, Node::null(span)]), span))
    }

    pub fn reduction(&self, body: &Node) -> Option<Reduction> {
        let statement = only_statement(body)?;
        if let NodeKind::If { arms, otherwise } = &statement.kind {
            let ([(condition, then)], NodeKind::Const(_)) = (&arms[..], &otherwise.kind) else {
                return None;
            };
            return self.running_extreme(condition, then).or_else(|| self.guarded(condition, then));
        }
        let (total, value) = as_store(statement)?;
        let other = |a: &'_ Node, b: &'_ Node| match (as_read(a), as_read(b)) {
            (Some(it), _) if it == total && self.is_whole(a) => Some(b.clone()),
            (_, Some(it)) if it == total && self.is_whole(b) => Some(a.clone()),
            _ => None,
        };
        let (operation, term, kinds) = match (&value.kind, as_primitive(value)) {
            (NodeKind::Const(datum), _) if !datum.has_code() => {
                let term = constant(Datum::Bool(true), value.span);
                return Some(Reduction { total, operation: Operation::Set(datum.clone()), term });
            }
            (NodeKind::Binary(BinaryOp::Add, a, b), _) => {
                (Operation::Add, other(a, b)?, Shape::COUNTABLE)
            }
            (_, Some((end @ (Max | Min), [a, b]))) => {
                (Operation::Extreme(end), other(a, b)?, Shape::WHOLE)
            }
            _ => return None,
        };
        (self.analysis.shape(&term).is(kinds) && self.is_apart(&term, total)).then_some(Reduction {
            total,
            operation,
            term,
        })
    }

    /// `if e > m { m set e }`
    fn running_extreme(&self, condition: &Node, then: &Node) -> Option<Reduction> {
        let (total, term) = as_store(only_statement(then)?)?;
        let operands = in_order(condition)?;
        let end = match operands {
            [old, new] if as_read(old) == Some(total) && is_same(new, term) => Max,
            [new, old] if as_read(old) == Some(total) && is_same(new, term) => Min,
            _ => return None,
        };
        (operands.iter().all(|it| self.is_whole(it)) && self.is_apart(term, total))
            .then(|| Reduction { total, operation: Operation::Extreme(end), term: term.clone() })
    }

    fn guarded(&self, condition: &Node, then: &Node) -> Option<Reduction> {
        let (inner, span) = (self.reduction(then)?, condition.span);
        let is_flag = self.analysis.shape(condition).is(Shape::BOOLEAN);
        let guard = |neutral| branch(condition.clone(), inner.term.clone(), neutral);
        let term = match (&inner.operation, &inner.term.kind) {
            (Operation::Set(_), NodeKind::Const(_)) if is_flag => condition.clone(),
            (Operation::Set(_), _) => guard(constant(Datum::Bool(false), span)),
            (Operation::Add, _) => guard(int(0, span)),
            (Operation::Extreme(_), _) => guard(read(inner.total, span)),
        };
        self.is_apart(condition, inner.total).then_some(Reduction { term, ..inner })
    }

    fn of_reduce(&self, node: &Node) -> Option<Node> {
        let (Reduce, [items, function, start @ ..]) = as_primitive(node)? else { return None };
        let NodeKind::Callback { params, body, .. } = &function.kind else { return None };
        let (name, operands) = match (&body.kind, as_primitive(body)) {
            (NodeKind::Binary(BinaryOp::Add, a, b), _) => (Sum, [&**a, &**b]),
            (_, Some((end @ (Max | Min), [a, b]))) => (end, [a, b]),
            _ => return None,
        };
        let is_read = |param: &LocalId| operands.map(as_read).contains(&Some((*param).into()));
        if params.len() != 2 || !params.iter().all(is_read) || !self.are_whole(items) {
            return None;
        }
        let all = call(name, [items.clone()]);
        match start {
            [start] => self
                .is_whole(start)
                .then(|| call(name, [call(Append, [items.clone(), start.clone()])])),
            _ if name != Sum || self.length(items) > Some(0) => Some(all),
            // Unlike a sum, it fails if there is nothing to add.
            _ => as_read(items).filter(|_| self.analysis.only_computes(items)).map(|_| {
                let none = node.rebuilt(vec![array(Vec::new(), items.span), function.clone()]);
                branch(call(Len, [items.clone()]), all, none)
            }),
        }
    }

    /// For `any` and `all`, and a count that is compared with nothing or with everything.
    fn of_quantifier(&self, node: &Node) -> Option<Node> {
        use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        if let Some((quantifier @ (Any | All), asked @ [_])) = as_primitive(node) {
            return self.quantified(quantifier, asked);
        }
        let NodeKind::Binary(op, count, bound) = &node.kind else { return None };
        let (Count, asked) = as_primitive(count)? else { return None };
        match (op, as_int(bound), as_primitive(bound)) {
            (Greater | NotEqual, Some(0), _) | (GreaterEqual, Some(1), _) => {
                self.quantified(Any, asked)
            }
            (LessEqual | Equal, Some(0), _) | (Less, Some(1), _) => {
                let any = Box::new(self.quantified(Any, asked)?);
                Some(Node::new(NodeKind::Unary(UnaryOp::Not, any), node.span))
            }
            (Equal, _, Some((Len, [all]))) if as_read(all) == as_read(self.compared(asked)?.2) => {
                self.quantified(All, asked)
            }
            _ => None,
        }
    }

    fn quantified(&self, quantifier: Primitive, asked: &[Node]) -> Option<Node> {
        let (test, side, items) = self.compared(asked)?;
        self.by_end(quantifier, test, side, items)
    }

    /// A comparison, the side of it that has the elements of an array, and that array, if `asked` is
    /// the flags of such a comparison, or the array and a function that makes it.
    fn compared<'n>(&self, asked: &'n [Node]) -> Option<(&'n Node, usize, &'n Node)> {
        match asked {
            [flags] => {
                let side = in_order(flags)?.iter().position(|it| self.are_whole(it))?;
                Some((flags, side, in_order(flags)?[side]))
            }
            [items, Node { kind: NodeKind::Callback { params, body, .. }, .. }] => {
                Some((body, self.side_of(*params.first()?, body, items)?, items))
            }
            _ => None,
        }
    }

    /// Where `test` has `element`, if it compares that, as one of `items`, with something else.
    fn side_of(&self, element: LocalId, test: &Node, items: &Node) -> Option<usize> {
        let sides = in_order(test)?.map(|it| as_read(it) == Some(element.into()));
        (sides[0] != sides[1] && self.are_whole(items)).then_some(usize::from(sides[1]))
    }

    /// `test`, with one end of `items` as its lesser side or its greater. The end is the same for
    /// every bound, where a search would learn something new of the array each time.
    fn by_end(
        &self,
        quantifier: Primitive,
        test: &Node,
        side: usize,
        items: &Node,
    ) -> Option<Node> {
        let bound = in_order(test)?[1 - side];
        as_read(items)
            .and(as_read(bound))
            .filter(|it| self.elements.contains(it) && self.is_whole(bound))?;
        let end = call(if (quantifier == All) == (side == 0) { Max } else { Min }, [items.clone()]);
        let NodeKind::Binary(op, left, _) = &test.kind else { return None };
        let test = match std::ptr::eq(&**left, bound) {
            true => binary(*op, bound.clone(), end),
            false => binary(*op, end, bound.clone()),
        };
        let (logic, op) = match quantifier {
            All => (LogicOp::Or, BinaryOp::Equal),
            _ => (LogicOp::And, BinaryOp::Greater),
        };
        let size = binary(op, call(Len, [items.clone()]), int(0, test.span));
        let span = test.span;
        Some(Node::new(NodeKind::Logic(logic, Box::new(size), Box::new(test)), span))
    }
}

/// The `term` of each of `items`, as `element`.
fn mapped(items: &Node, element: LocalId, term: Node) -> Node {
    if as_read(&term) == Some(element.into()) {
        return items.clone();
    }
    call(Map, [items.clone(), callback(element, term)])
}
