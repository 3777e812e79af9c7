//! Recognising a loop that only reduces an array, and writing it as the built-in that does so.
//!
//! A loop takes the elements in order, and a back end must assume that the order matters. Of `sum`,
//! `max` and `any` it knows better.
//!
//! | written | becomes |
//! | --- | --- |
//! | `for x in a { if c { n += e } }` | `n += sum(map(a, x -> if[c, e, 0]))` |
//! | `for x in a { m set max(m, e) }`, or `if x > m { m set x }` | `m set max(append(map(a, x -> e), m))` |
//! | `for x in a { if c { found set true } }` | `if any(map(a, x -> c)) { found set true }` |
//! | `reduce(a, (x, y) -> max(x, y))` | `max(a)` |
//! | `all(a < x)`, where a loop or a function goes through many an `x` | `len(a) = 0 or max(a) < x` |
//!
//! Only whole numbers are reduced, since they give the same in any order.

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{
    apply, as_primitive, as_read, as_store, binary, bottom_up, branch, constant, int, jumps_out,
    read,
};
use super::passes::Context;
use crate::builtins::Primitive::{self, All, Any, Append, Len, Map, Max, Min, Reduce, Sum};
use crate::sorted::SortedSet;
use crate::syntax::ast::{BinaryOp, LogicOp};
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
        let finder = Finder { analysis, elements };
        bottom_up(body, &mut |node| {
            let found = finder.of_loop(node).or_else(|| finder.of_reduce(node));
            if let Some(found) = found.or_else(|| finder.of_quantifier(node)) {
                (node.kind, has_changed) = (found.kind, true);
            }
        });
    }
    has_changed
}

struct Finder<'a> {
    analysis: &'a Analysis,
    /// The variables that take the elements of an array in turn.
    elements: SortedSet<Variable>,
}

/// What a loop does to its one variable, and the term that each element gives.
struct Reduction {
    total: Variable,
    operation: Operation,
    term: Node,
}

#[derive(Clone, PartialEq)]
enum Operation {
    Add,
    Extreme(Primitive),
    Set(Datum),
}

fn call<const N: usize>(primitive: Primitive, args: [Node; N]) -> Node {
    let span = args[0].span;
    apply(primitive.builtin(), args.into(), span)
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
    let NodeKind::Block(statements) = &node.kind else { return Some(node) };
    let mut working = statements.iter().filter(|it| !matches!(it.kind, NodeKind::Const(_)));
    working.next().filter(|_| working.next().is_none()).and_then(only_statement)
}

impl Finder<'_> {
    fn is_whole(&self, node: &Node) -> bool {
        self.analysis.shape(node).is(Shape::WHOLE)
    }

    fn are_whole(&self, node: &Node) -> bool {
        let (shapes, shape) = (&self.analysis.shapes, self.analysis.shape(node));
        shapes.is_array(shape) && shapes.items(shape).is(Shape::WHOLE)
    }

    /// Whether it only computes, and from anything but `total`.
    fn is_apart(&self, node: &Node, total: Variable) -> bool {
        let acts = |node: &Node| {
            let mut acts = self.analysis.site(node).is_some() || node.deferred().is_some();
            node.each_own_read(&mut |variable| acts |= variable == total);
            match &node.kind {
                NodeKind::Builtin { builtin, .. } => {
                    acts || !builtin.effect.is_pure() && builtin.callback.is_none()
                }
                NodeKind::Dice(_) | NodeKind::Set { .. } | NodeKind::Define { .. } => true,
                _ => acts,
            }
        };
        !node.any(acts) && !jumps_out(node)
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
                let any = self.beyond_an_end(items, *variable, &term);
                let any = any.unwrap_or_else(|| call(Any, [mapped(items, *variable, term)]));
                branch(any, Node::set(total, constant(value, span), span), Node::null(span))
            }
        };
        Some(Node::new(NodeKind::Block(vec![store, Node::null(span)]), span))
    }

    fn reduction(&self, body: &Node) -> Option<Reduction> {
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

    /// `if x > m { m set x }`
    fn running_extreme(&self, condition: &Node, then: &Node) -> Option<Reduction> {
        let (total, term) = as_store(only_statement(then)?)?;
        let (operands, new) = (in_order(condition)?, as_read(term)?);
        let end = match operands.map(as_read) {
            pair if pair == [Some(total), Some(new)] => Max,
            pair if pair == [Some(new), Some(total)] => Min,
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
        let (Reduce, [items, function]) = as_primitive(node)? else { return None };
        let NodeKind::Callback { params, body, .. } = &function.kind else { return None };
        let (end @ (Max | Min), [a, b]) = as_primitive(only_statement(body)?)? else { return None };
        let is_read = |param: &LocalId| [a, b].map(as_read).contains(&Some((*param).into()));
        (params.len() == 2
            && params.iter().all(is_read)
            && self.are_whole(items)
            && !matches!(body.kind, NodeKind::Block(_)))
        .then(|| call(end, [items.clone()]))
    }

    fn of_quantifier(&self, node: &Node) -> Option<Node> {
        let (quantifier @ (Any | All), [flags]) = as_primitive(node)? else { return None };
        let side = in_order(flags)?.iter().position(|it| self.are_whole(it))?;
        self.by_end(quantifier, flags, side, in_order(flags)?[side])
    }

    /// Whether any of `items` passes `test`, if that compares `element` with a bound.
    fn beyond_an_end(&self, items: &Node, element: LocalId, test: &Node) -> Option<Node> {
        let side = in_order(test)?.iter().position(|it| as_read(it) == Some(element.into()))?;
        let is_bound = as_read(in_order(test)?[1 - side]) != Some(element.into());
        self.by_end(Any, test, side, items).filter(|_| is_bound && self.are_whole(items))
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
    let (span, params, body) = (term.span, vec![element], Box::new(term));
    call(
        Map,
        [items.clone(), Node::new(NodeKind::Callback { name: "for".into(), params, body }, span)],
    )
}
