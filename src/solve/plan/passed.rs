//! Liveness within an array: the part of it that a loop has passed.
//!
//! A loop that reads `pool[i]` as `i` rises never comes back to earlier positions, and one that asks
//! `count(pool, face)` never comes back to earlier faces. Of those, only what is wanted after the
//! loop still matters, so each round starts by forgetting the rest.

use super::faces::{looks_at, reach};
use super::flatten::{Flattener, Sink};
use super::intrinsics;
use super::shapes::{self, apply, as_int, as_read, as_store, binary, int, read};
use super::step::{Label, Operation, Passed};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Step, Target, Variable};

/// `k`, if `index` is `clock + k`.
fn offset(index: &Node, clock: Variable) -> Option<i64> {
    match &index.kind {
        NodeKind::Binary(BinaryOp::Add, left, right) => {
            offset(left, clock)?.checked_add(as_int(right)?)
        }
        NodeKind::Binary(BinaryOp::Subtract, left, right) => {
            offset(left, clock)?.checked_sub(as_int(right)?)
        }
        _ => (as_read(index) == Some(clock)).then_some(0),
    }
}

/// The index, if `node` reads or sets one place of `array`.
fn index_into(node: &Node, array: Variable) -> Option<&Node> {
    match &node.kind {
        NodeKind::Index { base, index } if as_read(base) == Some(array) => Some(index),
        NodeKind::Set { target: Target::Place(place), .. } if place.variable == array => {
            if let Step::Index(index) = place.path.first()? {
                Some(index)
            } else {
                None
            }
        }
        _ => None,
    }
}

/// The variables that `code` sets, but only by adding a constant that is not negative.
pub fn rising(code: &[&Node]) -> Vec<Variable> {
    let (mut rises, mut writes) = (Vec::new(), Vec::new());
    for node in code {
        node.each_write(&mut |variable| writes.push(variable));
        node.walk(&mut |node| {
            rises.extend(
                as_store(node).filter(|(to, value)| offset(value, *to) >= Some(0)).map(|it| it.0),
            );
        });
    }
    let times =
        |all: &[Variable], variable: &Variable| all.iter().filter(|it| *it == variable).count();
    let mut rising: Vec<_> =
        rises.iter().copied().filter(|it| times(&rises, it) == times(&writes, it)).collect();
    rising.dedup();
    rising
}

impl Flattener<'_> {
    /// Adds the steps that forget what a loop has passed. `clock` never falls while `code` goes
    /// round. `to_come` gives the faces that it may still be, if it is the variable of a `for`.
    pub(super) fn forget_passed(
        &mut self,
        clock: Variable,
        to_come: Option<&Node>,
        code: &[&Node],
        end: Label,
    ) {
        if self.lazy.is_empty() {
            return;
        }
        let (span, mut nodes) = (code[0].span, Vec::new());
        code.iter().for_each(|node| node.walk(&mut |node| nodes.push(node)));
        let is_hidden = |it: Variable| {
            nodes
                .iter()
                .any(|node| self.effects.hidden(node).is_some_and(|hidden| hidden.touches(it)))
        };
        let mut arrays: Vec<Variable> =
            code.iter().flat_map(|node| self.lazy_reads(node)).collect();
        arrays
            .retain(|array| self.lazy.is_array(*array) && !is_hidden(*array) && !is_hidden(clock));
        for array in arrays {
            let looks = looks_at(&nodes, array);
            let offsets: Vec<i64> =
                nodes.iter().filter_map(|node| offset(index_into(node, array)?, clock)).collect();

            let is_in_order = to_come.is_none_or(|to_come| as_read(to_come) == Some(clock));
            let (passed, bound) = match (offsets.iter().min(), to_come) {
                (Some(least), _) if offsets.len() == looks && is_in_order => {
                    (Passed::Positions, binary(BinaryOp::Add, read(clock, span), int(*least, span)))
                }
                (_, Some(to_come)) => match reach(&nodes, array, clock) {
                    Some((0, 0)) => (Passed::Faces, to_come.clone()),
                    Some((least, _)) if is_in_order => {
                        (Passed::Faces, binary(BinaryOp::Add, read(clock, span), int(least, span)))
                    }
                    _ => continue,
                },
                _ => continue,
            };
            let returns = self.returns.last().filter(|_| {
                code.iter().any(|it| it.any(|it| matches!(it.kind, NodeKind::Return(_))))
            });
            let outer = self.loops.last().filter(|_| code.len() > 1 && shapes::jumps_out(code[0]));
            let exits = [end]
                .into_iter()
                .chain(returns.map(|it| it.0))
                .chain(outer.into_iter().flat_map(|it| [it.0, it.1]));
            let operation = Operation::Forget(passed, exits.collect());
            let node = apply(&intrinsics::FORGET, vec![read(array, span), bound], span);
            self.operate(operation, node, self.lazy.depth(array), Sink::Into(array));
        }
    }
}
