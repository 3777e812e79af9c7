//! How much of an array each operation can tell: the rules that let pools and hands go unordered.

use std::rc::Rc;

use super::demand::{Demand, Demands, Detail, Elements, End, Keep, Quantity, Subject};
use super::shapes::{self, as_int, as_read, named};
use super::uses::Uses;
use super::{Doubt, intrinsics};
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
        if self.visit_elementwise(node, wanted, live) {
            return true;
        }
        match &node.kind {
            NodeKind::Array(elements) => {
                if wanted.parts.is_none() {
                    self.settle_bet(Doubt::Hands(node.span));
                }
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
                self.visit_viewed(node, items, sought, Demand::of(Detail::Kinds), live);
            }
            NodeKind::Index { base, index } => {
                let elements = match shapes::window(node) {
                    Some((_, true)) => wanted.elements.clone(),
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
        let Some((name, [items, rest @ ..])) = named(node) else { return false };
        let counts = Demand::of(Detail::Counts);
        let demand = match (name, rest) {
            (_, [Node { kind: NodeKind::Callback { .. }, .. }, ..]) => {
                return self.visit_calls(node, name, items, rest, wanted, live);
            }
            ("count", [sought]) => {
                self.visit_viewed(node, items, sought, counts, live);
                return true;
            }
            ("all", []) if self.visit_all_alike(items, live) => return true,
            ("concat", _) => {
                let each = wanted.on_piece();
                rest.iter()
                    .rev()
                    .chain([items])
                    .for_each(|piece| self.visit(piece, Some(&each), live));
                return true;
            }
            ("append", [last]) => {
                self.visit(last, Some(&wanted.on_element()), live);
                self.visit(items, Some(&wanted.on_piece()), live);
                return true;
            }
            ("without", [removed]) => {
                self.visit(removed, Some(&counts), live);
                self.visit(items, Some(&Demand::of(wanted.detail.max(Detail::Counts))), live);
                return true;
            }
            ("highest" | "lowest", [count]) => {
                self.visit(count, Some(&Demand::WHOLE), live);
                let end = if name == "highest" { End::Highest } else { End::Lowest };
                let demand = self.on_pool(end, count, wanted, live);
                self.visit(items, Some(&demand), live);
                return true;
            }
            _ if let Some(demand) = on_first_argument(name, rest.len(), wanted) => demand,
            _ => return false,
        };
        rest.iter().rev().for_each(|arg| self.visit(arg, Some(&Demand::WHOLE), live));
        self.visit(items, Some(&demand), live);
        true
    }

    /// The demand on a pool of which `count` are kept.
    fn on_pool(&mut self, end: End, count: &Node, wanted: &Demand, live: &Demands) -> Demand {
        let count = match as_int(count) {
            Some(count) => u64::try_from(count).ok().map(Quantity::Fixed),
            None => self.view(count, Subject::None, live).map(Quantity::Computed),
        };
        let keep = count.map(|count| Keep { end, count });
        match (keep, wanted) {
            (Some(_), Demand { keep: None, detail: Detail::Total, .. }) => {
                Demand { keep, ..wanted.clone().only(None) }
            }
            _ => Demand { keep, ..Demand::of(Detail::Counts) },
        }
    }

    /// Visits an operation that tells the elements of `items` apart only by what it gives for each
    /// alone.
    fn visit_viewed(
        &mut self,
        node: &Node,
        items: &Node,
        other: &Node,
        demand: Demand,
        live: &mut Demands,
    ) {
        let is_rewritten =
            as_read(items).is_none_or(|items| self.effects.of(node).writes.contains(&items));
        if is_rewritten {
            for operand in node.children().into_iter().rev() {
                let is_items = std::ptr::eq(operand, items);
                self.visit(
                    operand,
                    Some(&if is_items { demand.clone() } else { Demand::WHOLE }),
                    live,
                );
            }
            return;
        }
        self.visit(other, Some(&Demand::WHOLE), live);
        let elements = self.seen_through(node, items, &[other], live);
        self.visit(items, Some(&demand.with(elements)), live);
    }

    /// What `node` can tell of each element of `items`. `others` are the rest of its operands.
    pub fn seen_through(
        &mut self,
        node: &Node,
        items: &Node,
        others: &[&Node],
        live: &Demands,
    ) -> Elements {
        let subject = as_read(items)
            .filter(|items| !others.iter().any(|other| shapes::mentions(other, *items)));
        let view = subject.and_then(|subject| self.view(node, Subject::Array(subject), live));
        view.map_or(Elements::Whole, |view| Elements::Through(vec![view]))
    }

    fn visit_calls(
        &mut self,
        node: &Node,
        name: &str,
        items: &Node,
        rest: &[Node],
        wanted: &Demand,
        live: &mut Demands,
    ) -> bool {
        let ("map" | "filter" | "count" | "sort", [function]) = (name, rest) else { return false };
        let result = if name == "map" { wanted.on_element() } else { Demand::WHOLE };
        let each = self.visit_function(function, &result, live);
        let has_effect =
            self.effects.of(function).writes.iter().any(|written| live.is_live(*written));
        let demand = match name {
            _ if has_effect => Demand::WHOLE,
            "map" => wanted.before_mapping(),
            "count" => Demand::of(Detail::Counts),
            _ => Demand::of(wanted.detail.max(Detail::Counts)),
        };
        let elements = match (name, self.steady_elements(each)) {
            ("sort", _) => Elements::Whole,
            ("map" | "count", each @ Elements::Each(_)) => each,
            _ => self.seen_through(node, items, &[function], live),
        };
        self.visit(items, Some(&demand.with(elements)), live);
        true
    }

    /// `all(a = a[0])` asks whether the elements are all alike, whichever of them is first.
    fn visit_all_alike(&mut self, flags: &Node, live: &mut Demands) -> bool {
        let Some(items) = shapes::compared_with_own_element(flags) else { return false };
        if self.doubts.contains(&Doubt::Operand(items.span)) || self.effects.hidden(items).is_some()
        {
            return false;
        }
        flags.walk(&mut |node| self.keep(node));
        self.guard(items, &intrinsics::FLAT);
        self.visit(items, Some(&Demand::of(Detail::Kinds)), live);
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
        _ => matches!(named(node), Some(("len" | "count" | "any" | "all", _))),
    }
}

/// For a built-in that needs the whole of its `others` arguments.
fn on_first_argument(name: &str, others: usize, wanted: &Demand) -> Option<Demand> {
    let counts = Demand::of(Detail::Counts);
    let same_elements = |demand: Demand| demand.with(wanted.elements.clone());
    let extreme =
        |end| Demand { keep: Some(Keep { end, count: Quantity::Fixed(1) }), ..counts.clone() };
    let is_length = wanted.detail == Detail::Nothing;
    Some(match (name, others) {
        ("len" | "#has_elements", _) => Demand::LENGTH,
        ("sum", _) => Demand::of(Detail::Total),
        ("mean", _) => Demand { length: true, ..Demand::of(Detail::Total) },
        ("any" | "all", _) => Demand::of(Detail::Kinds),
        ("max", 0) => extreme(End::Highest),
        ("min", 0) => extreme(End::Lowest),
        ("count" | "product" | "tally" | "freq" | "variance" | "sd" | "choose", _) => counts,
        ("median" | "quantile" | "modes" | "at_least" | "at_most" | "summary", _) => counts,
        ("sort", 0) if wanted.is_ordered() => counts,
        ("sort", 0) | ("reverse" | "#items", _) => wanted.clone().only(None),
        ("unique", _) if is_length => Demand::of(Detail::Variety),
        ("unique", _) if !wanted.is_ordered() => Demand::of(Detail::Kinds),
        ("flatten", _) if !wanted.is_ordered() => {
            counts.clone().with(Elements::Each(Rc::new(counts)))
        }
        ("shuffle" | "sample" | "deal", _) => same_elements(counts),
        ("take" | "drop" | "rotate" | "remove_at", _) => same_elements(Demand::WHOLE),
        ("first", _) => Demand::WHOLE.with(wanted.as_elements()).only(Some(Value::Int(0))),
        ("last", _) => Demand::WHOLE.with(wanted.as_elements()),
        _ => return None,
    })
}
