//! Which route through columns each operation takes.

use super::{Calculator, Named, Operation};
use crate::study::lanes::column::{Mask, Pairing, RealFunction};
use crate::study::lanes::wide::Wide;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};

use super::{arithmetic, comparison, editing, records, rounding};

impl Calculator {
    pub(super) fn route(
        &mut self,
        operation: Operation,
        args: &[Wide],
        lanes: &Mask,
    ) -> Option<Wide> {
        use Operation::*;
        if operation.reaches_inside(args) && args.iter().any(Wide::is_collection) {
            return self.elementwise(operation, args, lanes);
        }
        let truth = |condition| comparison::truth(condition, lanes);
        match (operation, args) {
            (Builtin(named), _) => self.builtin_route(named, args, lanes),
            (Binary(BinaryOp::In), [x, place]) => self.contains(x, place, lanes),
            (Binary(BinaryOp::NotIn), _) => {
                let is_in = self.at_once(Binary(BinaryOp::In), args, lanes)?;
                self.at_once(Unary(UnaryOp::Not), &[is_in], lanes)
            }
            (Binary(BinaryOp::Range), [first, last]) => editing::range(first, last, lanes),
            (Binary(op), [a, b]) if op.is_comparison() => self.compare(op, a, b, lanes),
            (Binary(op), [a, b]) => arithmetic::binary(op, a, b, lanes),
            (Unary(UnaryOp::Negate), [x]) => {
                arithmetic::binary(BinaryOp::Subtract, &0.into(), x, lanes)
            }
            (Unary(UnaryOp::Not), [x]) => Some(Wide::Flags(lanes.and_not(&truth(x)?))),
            (Logic(LogicOp::And), [a, b]) => Some(Wide::Flags(truth(a)?.and(&truth(b)?))),
            (Logic(LogicOp::Or), [a, b]) => Some(Wide::Flags(truth(a)?.or(&truth(b)?))),
            (Truth, [x]) => truth(x).map(Wide::Flags),
            (Rounded(named, op), [a, b]) => {
                let rounds_up = named.0.name == "ceil";
                rounding::rounded_quotient(op, a, b, rounds_up, lanes).or_else(|| {
                    let exact = self.at_once(Binary(op), args, lanes)?;
                    self.at_once(Builtin(named), &[exact], lanes)
                })
            }
            (InRange, [x, first, last]) => self.in_range(x, first, last, lanes),
            (Array, items) => Wide::list(items.to_vec()),
            (Dict, parts) => records::literal(parts),
            (Index, [base, index]) => self.index(base, index, lanes),
            (Field, [base, name]) => self.field(base, name, lanes),
            (Put, [index, value, base]) => self.put(base, index, value, lanes),
            (PutField, [name, value, base]) => self.put_entry(base, name, value, lanes),
            (RangeEnd, [end @ Wide::Ints(_)]) => Some(end.clone()),
            (LoopItems, [items]) => records::keys(items).or_else(|| records::as_list(items)),
            (Unpack(len), [items]) => {
                (items.elements(lanes)?.len().same()? as usize == len).then(|| items.clone())
            }
            (Values { takes_weights }, [whole]) if takes_weights || whole.tally().is_none() => {
                records::values(whole).or_else(|| records::as_list(whole))
            }
            (Refilled, [whole, results]) => records::refilled(whole, results, lanes),
            (Filtered, [items, flags]) => self.filtered(items, flags, lanes),
            (SortedBy, [items, keys]) => self.sorted_by(items, keys, lanes),
            _ => None,
        }
    }

    fn builtin_route(&mut self, named: Named, args: &[Wide], lanes: &Mask) -> Option<Wide> {
        use Pairing::{Max, Min};
        match (named.0.name, args) {
            ("abs", [x]) => arithmetic::abs(x, lanes),
            ("sign", [x]) => arithmetic::sign(x, lanes),
            ("floor", [x]) => rounding::whole(x, RealFunction::Floor, lanes),
            ("ceil", [x]) => rounding::whole(x, RealFunction::Ceil, lanes),
            ("round", [x]) => self.round(named, x, 2, lanes),
            ("round", [x, places]) => self.round(named, x, places.ints()?.same()?, lanes),
            ("sqrt", [x]) => arithmetic::sqrt(x, lanes),
            ("clamp", [x, low, high]) => arithmetic::clamp(x, low, high, lanes),

            ("len", [a]) => {
                Some(a.tally().map_or(a, |(outcomes, _)| outcomes).parts(lanes)?.len().into())
            }
            ("sum", [a]) => self.sum(a.tally().map_or(a, |(_, counts)| counts), lanes),
            ("product", [a]) => self.product(a, lanes),
            ("mean", [a]) => self.mean(a, lanes),
            ("cumsum", [a]) => self.running_totals(a, lanes),
            ("count", [flags]) => self.count_true(flags, lanes),
            ("count", [a, x]) => self.count_same(a, x, lanes),
            ("any", [flags]) => self.any_is(true, flags, lanes).map(Wide::Flags),
            ("all", [flags]) => {
                self.any_is(false, flags, lanes).map(|found| Wide::Flags(lanes.and_not(&found)))
            }

            ("min" | "max" | "sort" | "tally", [a]) | ("lowest" | "highest", [a, _])
                if let Some((order, ranks)) = self.ranked(a, lanes) =>
            {
                let ranked = self.at_once(
                    Operation::Builtin(named),
                    &[&[ranks], &args[1..]].concat(),
                    lanes,
                )?;
                self.unranked(&ranked, &order, lanes)
            }
            ("min", [a]) => self.extreme(Min, a.tally().map_or(a, |(outcomes, _)| outcomes), lanes),
            ("max", [a]) => self.extreme(Max, a.tally().map_or(a, |(outcomes, _)| outcomes), lanes),
            ("min", [a, b]) => arithmetic::pair(Min, a, b, lanes),
            ("max", [a, b]) => arithmetic::pair(Max, a, b, lanes),
            ("min" | "max", [first, rest @ ..]) => {
                rest.iter().try_fold(first.clone(), |best, next| {
                    self.at_once(Operation::Builtin(named), &[best, next.clone()], lanes)
                })
            }
            ("argmin", [a]) => self.place_of_extreme(Min, a, lanes),
            ("argmax", [a]) => self.place_of_extreme(Max, a, lanes),
            ("sort", [a]) => self.leading(Min, a, &i32::MAX.into(), lanes),
            ("lowest", [a, n]) => self.leading(Min, a, &n.ints()?, lanes),
            ("highest", [a, n]) => self.leading(Max, a, &n.ints()?, lanes),
            ("tally", [a]) => self.tally(a, lanes),

            ("same", [a, b]) => self.same(a, b, lanes).map(Wide::Flags),
            ("index_of", [a, x]) => self.index_of(a, x, lanes),
            ("where", [flags]) => self.true_places(flags, lanes),
            ("unique", [a]) => self.unique(a, lanes),

            ("first", [a]) => self.element(&*a.elements(lanes)?, &0.into(), lanes),
            ("last", [a]) => self.element(&*a.elements(lanes)?, &(-1).into(), lanes),
            ("update", [a, value, index]) => self.put(a, index, value, lanes),
            ("append", [a, x]) => self.append(a, x, lanes),
            ("concat", [first, rest @ ..]) => {
                rest.iter().try_fold(first.clone(), |front, back| self.concat(&front, back, lanes))
            }
            ("take" | "drop" | "cut" | "rotate", [a, n]) => {
                self.sliced(named, a, &n.ints()?, lanes)
            }
            ("reverse", [a]) => self.rearranged(named, a, None, lanes),
            ("remove_at", [a, index]) => self.remove_at(a, &index.ints()?, lanes),
            ("without", [a, items]) => self.without(a, items, lanes),
            ("flatten", [a]) => self.flatten(a, lanes),
            ("transpose", [a]) => editing::transpose(a, lanes),

            ("keys", [d]) => records::keys(d),
            ("values", [d]) => records::values(d),
            ("get", [d, key, default]) => self.get(d, key, default, lanes),
            ("merge", [a, b]) => self.merge_records(a, b, lanes),
            _ => None,
        }
    }
}
