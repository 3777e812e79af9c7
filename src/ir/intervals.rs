//! The whole numbers that an index or a face can be, from the ranges of the loops round it.

use super::build::{as_int, as_primitive, as_read};
use crate::builtins::Primitive;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Datum;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    /// Whether its ends are counted from the origin, and not from 0.
    pub is_relative: bool,
    pub least: i64,
    pub greatest: i64,
}

impl Interval {
    pub fn of(least: i64, greatest: i64) -> Self {
        Self { is_relative: false, least, greatest }
    }

    pub fn hull(self, other: Self) -> Option<Self> {
        let (least, greatest) = (self.least.min(other.least), self.greatest.max(other.greatest));
        (self.is_relative == other.is_relative).then_some(Self { least, greatest, ..self })
    }

    /// The numbers, if `data` is those from one to another in order.
    pub fn of_run<'a>(mut data: impl Iterator<Item = &'a Datum>) -> Option<Self> {
        let &Datum::Int(least) = data.next()? else { return None };
        let next = |last: i64, it: &Datum| last.checked_add(1).filter(|n| *it == Datum::Int(*n));
        Some(Self::of(least, data.try_fold(least, next)?))
    }
}

pub struct Intervals<'a> {
    origin: Option<Variable>,
    /// The variable of each loop or function, and the array whose elements it takes.
    loops: Vec<(Variable, &'a Node)>,
}

impl<'a> Intervals<'a> {
    /// `nodes` is every node of some code.
    pub fn within(nodes: &[&'a Node], origin: Option<Variable>) -> Self {
        use Primitive::{All, Any, Count, Filter, Map, Sum};
        let (mut loops, mut writes) = (Vec::new(), Vec::new());
        for node in nodes {
            node.each_own_write(&mut |variable| writes.push(variable));
            match (&node.kind, as_primitive(node)) {
                (NodeKind::For { variable, items, .. }, _) => {
                    loops.push(((*variable).into(), &**items));
                }
                (_, Some((All | Any | Count | Filter | Map | Sum, [items, function]))) => {
                    if let NodeKind::Callback { params, .. } = &function.kind {
                        loops.extend(params.first().map(|param| ((*param).into(), items)));
                    }
                }
                _ => {}
            }
        }
        loops.retain(|(variable, _)| writes.iter().filter(|it| *it == variable).count() == 1);
        Self { origin, loops }
    }

    pub fn of_number(&self, node: &Node) -> Option<Interval> {
        if let Some(variable) = as_read(node) {
            if self.origin == Some(variable) {
                return Some(Interval { is_relative: true, least: 0, greatest: 0 });
            }
            return self.of_elements(self.loops.iter().find(|it| it.0 == variable)?.1);
        }
        let NodeKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), a, b) = &node.kind else {
            return as_int(node).map(|n| Interval::of(n, n));
        };
        let (a, b) = (self.of_number(a)?, self.of_number(b)?);
        let (least, greatest) = match op {
            _ if b.is_relative && (a.is_relative || *op == BinaryOp::Subtract) => return None,
            BinaryOp::Add => (a.least.checked_add(b.least)?, a.greatest.checked_add(b.greatest)?),
            _ => (a.least.checked_sub(b.greatest)?, a.greatest.checked_sub(b.least)?),
        };
        Some(Interval { is_relative: a.is_relative || b.is_relative, least, greatest })
    }

    /// For an array of numbers.
    pub fn of_elements(&self, node: &Node) -> Option<Interval> {
        let ends: Option<Vec<Interval>> = match &node.kind {
            NodeKind::Const(Datum::Array(all)) => {
                let one = |it: &Datum| if let Datum::Int(n) = *it { Some(n) } else { None };
                all.iter().map(|it| one(it).map(|n| Interval::of(n, n))).collect()
            }
            NodeKind::Binary(BinaryOp::Range, ..) | NodeKind::Array(_) => {
                node.children().into_iter().map(|it| self.of_number(it)).collect()
            }
            _ => None,
        };
        let ends = ends?;
        ends.iter().try_fold(*ends.first()?, |all, it| all.hull(*it))
    }
}
