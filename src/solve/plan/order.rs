//! How much of an array each operation can tell: the rules that let pools and hands go unordered.

use std::rc::Rc;

use super::demand::{Demand, Demands, Detail, Elements, End, Keep};
use super::shapes::{self, as_int, named};
use super::uses::{Uses, as_elements};
use super::{Doubt, intrinsics};
use crate::builtins::{Builtin, Order, Primitive};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind};
use crate::value::{Datum, Value};

impl Uses<'_> {
    /// Visits `node` if there is a rule for it.
    pub fn visit_array_operation(
        &mut self,
        node: &Node,
        wanted: &Demand,
        live: &mut Demands,
    ) -> bool {
        if self.effects.passes_function(node) {
            return false;
        }
        if self.visit_elementwise(node, wanted, live) {
            return true;
        }
        match &node.kind {
            NodeKind::Array(elements) => {
                let each = wanted.on_element();
                for (at, element) in elements.iter().enumerate().rev() {
                    self.visit(element, wanted.includes(&at.into(), true).then_some(&each), live);
                }
            }
            NodeKind::Dict(entries) => {
                let whole = &Demand::WHOLE;
                for (key, value) in entries.iter().rev() {
                    let matters =
                        shapes::as_key(key).is_none_or(|key| wanted.includes(&key, false));
                    self.visit(value, matters.then_some(whole), live);
                    self.visit(key, Some(whole), live);
                }
            }
            NodeKind::Field { base, name } => {
                self.visit(base, Some(&Demand::WHOLE.only(Some(shapes::field_key(name)))), live);
            }
            NodeKind::Binary(BinaryOp::In | BinaryOp::NotIn, sought, items) => {
                self.visit(items, Some(&Demand::of(Detail::Kinds)), live);
                self.visit(sought, Some(&Demand::WHOLE), live);
            }
            NodeKind::Index { base, index } => {
                let elements = match shapes::picks_by_position(node) {
                    Some(true) if !matches!(index.kind, NodeKind::Array(_)) => {
                        wanted.elements.clone()
                    }
                    _ if wanted.as_elements() == Elements::Whole || !self.assume_single(index) => {
                        Elements::Whole
                    }
                    _ => wanted.as_elements(),
                };
                self.visit(index, Some(&Demand::WHOLE), live);
                self.visit(
                    base,
                    Some(&Demand::WHOLE.with(elements).only(shapes::as_key(index))),
                    live,
                );
            }
            _ => return self.visit_builtin(node, wanted, live),
        }
        true
    }

    fn visit_builtin(&mut self, node: &Node, wanted: &Demand, live: &mut Demands) -> bool {
        let NodeKind::Builtin { builtin, args } = &node.kind else { return false };
        let [items, rest @ ..] = &args[..] else { return false };
        let (counts, primitive) = (Demand::of(Detail::Counts), named(node).map(|(it, _)| it));
        let mut others = Demand::WHOLE;
        let mut demand = match (primitive, rest) {
            (Some(primitive), [function @ Node { kind: NodeKind::Callback { .. }, .. }]) => {
                return self.visit_calls(primitive, items, function, wanted, live);
            }
            _ if rest.iter().any(|arg| matches!(arg.kind, NodeKind::Callback { .. })) => {
                return false;
            }
            _ if intrinsics::SEE_ONLY_LENGTH.iter().any(|it| it.is_called_by(node)) => {
                Demand::LENGTH
            }
            _ if intrinsics::FORGET.is_called_by(node) => wanted.clone(),
            _ if intrinsics::ANY_ORDER.is_called_by(node) => {
                self.found.extend(wanted.is_ordered().then_some(Doubt::Order(node.span)));
                wanted.clone()
            }
            _ if intrinsics::FACES.is_called_by(node) => Demand::of(Detail::Kinds),
            _ if intrinsics::ITEMS.is_called_by(node) => {
                Demand { keys: true, ..wanted.clone().only(None) }
            }
            (Some(Primitive::Concat), _) => {
                others = wanted.on_piece();
                wanted.on_piece()
            }
            (Some(Primitive::Append), _) => {
                others = wanted.on_element();
                wanted.on_piece()
            }
            (Some(Primitive::Without), _) => {
                others = counts;
                Demand::of(wanted.detail.max(Detail::Counts))
            }
            (Some(primitive), _)
                if let Some(demand) = on_first_argument(primitive, rest, wanted) =>
            {
                demand
            }
            _ if builtin.order != Order::Matters && builtin.paired_args(args.len()) == 0 => counts,
            _ => return false,
        };
        if let Some(check) = hides_order(builtin).filter(|_| !demand.is_ordered()) {
            match self.doubts.contains(&Doubt::Operand(items.span)) {
                true => demand = Demand::WHOLE,
                false => self.guard(items, check),
            }
        }
        rest.iter().rev().for_each(|arg| self.visit(arg, Some(&others), live));
        self.visit(items, Some(&demand), live);
        true
    }

    fn visit_calls(
        &mut self,
        primitive: Primitive,
        items: &Node,
        function: &Node,
        wanted: &Demand,
        live: &mut Demands,
    ) -> bool {
        use Primitive::{Count, Filter, Map, Sort};
        let (Map | Filter | Count | Sort) = primitive else { return false };
        let result = if primitive == Map { wanted.on_element() } else { Demand::WHOLE };
        let each = as_elements(self.visit_function(function, &result, live));
        let has_effect =
            self.effects.of(function).writes.iter().any(|written| live.is_live(*written));
        let unsorted = Demand::of(wanted.detail.max(Detail::Counts));
        let demand = match primitive {
            _ if has_effect => Demand::WHOLE,
            Map => Demand { keys: wanted.keys, ..wanted.before_mapping().with(each) },
            Count => Demand { keys: false, ..Demand::of(Detail::Counts).with(each) },
            Filter => Demand { keys: wanted.keys, ..unsorted },
            _ => unsorted,
        };
        self.visit(items, Some(&demand), live);
        true
    }

    /// Arranges a check that `operand` is not an array, unless that is already in doubt.
    pub fn assume_single(&mut self, operand: &Node) -> bool {
        let is_assumed = !self.doubts.contains(&Doubt::Operand(operand.span));
        if is_assumed && !is_plainly_single(operand) {
            self.guard(operand, &intrinsics::NOT_AN_ARRAY);
        }
        is_assumed
    }
}

pub fn is_plainly_single(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Const(datum) => !matches!(datum, Datum::Array(_)),
        _ => matches!(
            named(node),
            Some((Primitive::Len | Primitive::Count | Primitive::Any | Primitive::All, _))
        ),
    }
}

/// What must hold of an array for `builtin` to give the same whatever its order.
fn hides_order(builtin: &Builtin) -> Option<&'static Builtin> {
    use Primitive::*;
    match (builtin.primitive, builtin.order) {
        (Some(Sum | Mean | Variance | Sd | Summary), _) => Some(&intrinsics::ONE_LAYOUT),
        (Some(Unique | Without), _) | (_, Order::BreaksTies) => Some(&intrinsics::NO_TIES),
        (_, Order::Rounds) => Some(&intrinsics::NO_ROUNDING),
        (_, Order::Matters | Order::Ignored) => None,
    }
}

/// For a built-in that needs the whole of its `others` arguments.
fn on_first_argument(primitive: Primitive, others: &[Node], wanted: &Demand) -> Option<Demand> {
    use Primitive::*;
    let counts = Demand::of(Detail::Counts);
    let same_elements = |demand: Demand| demand.with(wanted.elements.clone());
    let kept = |end, count: Option<i64>| {
        let keep = count.and_then(|count| Some(Keep { end, count: u64::try_from(count).ok()? }));
        match (keep, wanted) {
            (Some(_), Demand { keep: None, detail: Detail::Total, .. }) if !others.is_empty() => {
                Demand { keep, ..wanted.clone().only(None) }
            }
            _ => Demand { keep, ..counts.clone() },
        }
    };
    let is_length = wanted.detail == Detail::Nothing;
    let is_unordered = !wanted.is_ordered();
    Some(match (primitive, others) {
        (Len, _) => Demand::LENGTH,
        (Sum, []) => Demand::of(Detail::Total),
        (Mean, _) => Demand { length: true, ..Demand::of(Detail::Total) },
        (Any | All, []) => Demand::of(Detail::Kinds),
        (Max, []) => kept(End::Highest, Some(1)),
        (Min, []) => kept(End::Lowest, Some(1)),
        (Highest, [count]) => kept(End::Highest, as_int(count)),
        (Lowest, [count]) => kept(End::Lowest, as_int(count)),
        (Unique, _) if is_length => Demand::of(Detail::Variety),
        (Tally | Freq, _) if is_length && !wanted.keys => Demand::of(Detail::Variety),
        (Tally, _) if is_unordered && !wanted.keys => Demand::of(Detail::Matches(wanted.keep)),
        (Freq, _) if is_unordered && !wanted.keys => Demand::of(Detail::Matches(None)),
        (Values, _) if is_length => Demand::LENGTH,
        (Values, _) if is_unordered => Demand { keep: wanted.keep, keys: false, ..counts },
        (Keys, _) if is_length => Demand::LENGTH,
        // Those of an array follow from its length, and a dictionary is never made plainer.
        (Keys, _) => Demand { keys: true, ..Demand::LENGTH },
        (Where, _) if is_length => counts,
        (Choose, _) => counts,
        (Sort, []) if wanted.is_ordered() => counts,
        (Sort, []) | (Reverse, _) => Demand { keys: true, ..wanted.clone().only(None) },
        (Unique, _) if is_unordered => Demand::of(Detail::Kinds),
        (Flatten, _) if is_unordered => counts.clone().with(Elements::Each(Rc::new(counts))),
        (Shuffle | Sample, _) => same_elements(counts),
        (Deal, _) => counts,
        (Take | Drop | Rotate | RemoveAt, _) => same_elements(Demand::WHOLE),
        (First, _) => Demand::WHOLE.with(wanted.as_elements()).only(Some(Value::Int(0))),
        (Last, _) => Demand::WHOLE.with(wanted.as_elements()),
        _ => return None,
    })
}
