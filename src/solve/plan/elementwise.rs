//! Operators that reach into one array, such as `dice >= target` or `dice[dice > 3]`.
//!
//! If the order of the result does not matter, nor does that of the array, as long as every other
//! operand is a single value. Which operand is the array is a guess, and guards check the rest.

use super::demand::{Demand, Demands, Detail};
use super::order::is_plainly_single;
use super::shapes::{self, as_read};
use super::uses::Uses;
use super::{Doubt, intrinsics};
use crate::sorted::CompactSort;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Node, NodeKind};
use crate::value::Datum;

/// An elementwise expression, split at the way down to its array.
#[derive(Default)]
struct Spine<'a> {
    operators: Vec<&'a Node>,
    /// Each mention of the array.
    arrays: Vec<&'a Node>,
    sides: Vec<(&'a Node, Side)>,
}

/// What must hold of an operand that is off the spine.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Single,
    /// Text on the left of `+` would spell out the array.
    Number,
    /// It is not paired with the elements.
    Anything,
}

impl Uses<'_> {
    pub fn visit_elementwise(&mut self, node: &Node, wanted: &Demand, live: &mut Demands) -> bool {
        let is_column =
            matches!(&node.kind, NodeKind::Field { base, .. } if as_read(base).is_some());
        if wanted.is_ordered() && !is_column {
            return false;
        }
        let (roots, mut demand) = match &node.kind {
            NodeKind::Index { base, index } if gives_flags(index) => {
                (vec![&**base, index], Demand::of(Detail::Counts))
            }
            _ if !paired_operands(node).is_empty() => (vec![node], wanted.before_mapping()),
            _ => return false,
        };
        let footprint = self.effects.of(node);
        let is_quiet = !footprint
            .writes
            .iter()
            .any(|written| live.is_live(*written) || written.as_local().is_none());
        if !is_quiet || node.any(|node| self.effects.hidden(node).is_some()) {
            return false;
        }
        let Some(spine) = self.choose_spine(&roots) else { return false };
        spine.operators.iter().for_each(|operator| self.keep(operator));
        for (side, kind) in spine.sides.iter().rev() {
            match kind {
                Side::Single => _ = self.assume_single(side),
                Side::Number => self.guard(side, &intrinsics::NUMBER),
                Side::Anything => {}
            }
            self.visit(side, Some(&Demand::WHOLE), live);
        }
        if let (NodeKind::Field { name, .. }, true) = (&node.kind, is_column) {
            demand = demand.only(Some(shapes::field_key(name)));
        }
        spine.arrays.iter().for_each(|array| self.visit(array, Some(&demand), live));
        true
    }

    /// The first choice of an array, lazy ones first, that rests on nothing in doubt.
    fn choose_spine<'n>(&self, roots: &[&'n Node]) -> Option<Spine<'n>> {
        let mut candidates = Vec::new();
        roots.iter().for_each(|root| gather_leaves(root, &mut candidates));
        candidates.retain(|leaf| !is_plainly_single(leaf));
        candidates
            .sort_compact_by_key(|leaf| !as_read(leaf).is_some_and(|it| self.lazy.is_array(it)));
        let is_credible = |(side, kind): &(&Node, Side)| match (&side.kind, kind) {
            (_, Side::Anything) | (NodeKind::Const(Datum::Int(_) | Datum::Float(_)), _) => true,
            (NodeKind::Const(Datum::Array(_)), _) | (NodeKind::Const(_), Side::Number) => false,
            _ => !self.doubts.contains(&Doubt::Operand(side.span)),
        };
        candidates.into_iter().take(MOST_CANDIDATES).find_map(|array| {
            let mut spine = Spine::default();
            let reaches_array = roots.iter().all(|root| spine.descend(root, array));
            (reaches_array && spine.sides.iter().all(is_credible)).then_some(spine)
        })
    }
}

/// Each wrong guess costs a fresh start.
const MOST_CANDIDATES: usize = 4;

impl<'a> Spine<'a> {
    /// Adds the parts of `node`, if `array` is among them.
    fn descend(&mut self, node: &'a Node, array: &Node) -> bool {
        if std::ptr::eq(node, array) || as_read(array).is_some() && as_read(node) == as_read(array)
        {
            self.arrays.push(node);
            return true;
        }
        let paired = paired_operands(node);
        let is_on_spine: Vec<bool> =
            paired.iter().map(|operand| self.descend(operand, array)).collect();
        if !is_on_spine.contains(&true) {
            return false;
        }
        self.operators.push(node);
        for (at, operand) in node.children().into_iter().enumerate() {
            let side = match is_on_spine.get(at) {
                Some(true) => continue,
                Some(false)
                    if at == 0 && matches!(node.kind, NodeKind::Binary(BinaryOp::Add, ..)) =>
                {
                    Side::Number
                }
                Some(false) => Side::Single,
                None => Side::Anything,
            };
            self.sides.push((operand, side));
        }
        true
    }
}

/// The operands that `node` goes over element by element. They come before any others.
pub fn paired_operands(node: &Node) -> Vec<&Node> {
    match &node.kind {
        NodeKind::Binary(BinaryOp::Range, ..) => Vec::new(),
        NodeKind::Binary(BinaryOp::In | BinaryOp::NotIn, sought, among) => match among.kind {
            NodeKind::Const(Datum::Array(_))
            | NodeKind::Array(_)
            | NodeKind::Binary(BinaryOp::Range, ..) => {
                vec![sought]
            }
            _ => Vec::new(),
        },
        NodeKind::Binary(..)
        | NodeKind::Logic(..)
        | NodeKind::Unary(..)
        | NodeKind::Field { .. } => node.children(),
        NodeKind::Builtin { builtin, args } if builtin.accepts(args.len()) => {
            let has_callback = args.iter().any(|arg| matches!(arg.kind, NodeKind::Callback { .. }));
            let count = if has_callback { 0 } else { builtin.paired_args(args.len()) };
            args[..count].iter().collect()
        }
        _ => Vec::new(),
    }
}

fn gather_leaves<'a>(node: &'a Node, leaves: &mut Vec<&'a Node>) {
    match &paired_operands(node)[..] {
        [] => leaves.push(node),
        operands => operands.iter().for_each(|operand| gather_leaves(operand, leaves)),
    }
}

pub fn gives_flags(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Binary(op, ..) => {
            op.is_comparison() || matches!(op, BinaryOp::In | BinaryOp::NotIn)
        }
        kind => matches!(kind, NodeKind::Logic(..) | NodeKind::Unary(UnaryOp::Not, _)),
    }
}
