//! Operators and built-ins on wide values.
//!
//! An operation takes the first of these ways that fits its arguments:
//!
//! 1. once, if they are the same in every lane;
//! 2. by a route through columns, if [`routes`] has one for their forms, as they are or simplified;
//! 3. from a table, if only one of them varies and it has few values;
//! 4. one lane at a time, though only once for lanes that are seen to agree.
//!
//! All but the second run the evaluator's own code. A route gives `None` for anything unusual, such
//! as an error or an overflow in one lane, and so leaves it to them.

mod arithmetic;
mod comparison;
mod editing;
mod elementwise;
mod indexing;
mod operation;
mod ordering;
mod records;
mod rounding;
mod routes;
mod searching;
mod tables;
mod totals;

pub use operation::{Named, Operation};
pub use ordering::sort_leading;

use super::column::{Ints, Mask, Test, width_for};
use super::wide::{Groups, MOST_PARTS, Symbols, Wide};
use crate::guard;
use crate::host::Host;
use crate::value::Value;
use tables::Tables;

/// An operation is done for each value of a number only if that takes at most this many cases.
const MOST_CASES: usize = 128;

/// Making room for a text, an array or a dictionary takes as long as building this many items.
const ALLOCATION_ITEMS: u64 = 8;

pub struct Calculator {
    pub symbols: Symbols,
    /// The items of ordinary values that it has built, which is the measure of its slow work.
    pub items_built: u64,
    tables: Tables,
    host: Box<dyn Host>,
}

impl Calculator {
    /// `host` is for built-ins that need one but neither draw nor call.
    pub fn new(host: Box<dyn Host>) -> Self {
        Self { symbols: Symbols::default(), items_built: 0, tables: Tables::default(), host }
    }

    /// The result in `lanes`, if it can be had without going through them one by one.
    pub fn at_once(&mut self, operation: Operation, args: &[Wide], lanes: &Mask) -> Option<Wide> {
        if args.iter().all(|arg| arg.same().is_some()) {
            let mut values: Vec<Value> = args.iter().filter_map(Wide::same).cloned().collect();
            return self.on_values(operation, &mut values).map(Wide::Same);
        }
        if let Some(result) = self.route(operation, args, lanes) {
            return Some(result);
        }
        for (position, arg) in args.iter().enumerate() {
            if let Some(plainer) = self.symbols.simplified(arg, lanes) {
                let mut args = args.to_vec();
                args[position] = plainer;
                for arg in &mut args[position + 1..] {
                    self.simplify(arg, lanes);
                }
                return self.at_once(operation, &args, lanes);
            }
        }
        self.tabulated(operation, args, lanes)
    }

    pub fn simplify(&mut self, value: &mut Wide, lanes: &Mask) {
        if let Some(plainer) = self.symbols.simplified(value, lanes) {
            *value = plainer;
        }
    }

    /// The result in `lanes`, unless one of them fails or has too large a result.
    pub fn one_by_one(
        &mut self,
        operation: Operation,
        args: &[Wide],
        lanes: &Mask,
    ) -> Option<Wide> {
        let groups = Groups::of(args, lanes).map(|groups| groups.examples());
        let (examples, positions) =
            groups.unwrap_or_else(|| (lanes.iter().collect(), Ints::ranks(lanes)));
        let (mut results, mut values) = (Vec::with_capacity(examples.len()), Vec::new());
        for &lane in &examples {
            guard::poll().ok()?;
            values.clear();
            values.extend(args.iter().map(|arg| self.symbols.value_at(arg, lane)));
            let result = self.on_values(operation, &mut values);
            results.push(result.filter(|result| result.item_count() <= MOST_PARTS as u64)?);
        }
        let varying = args.iter().filter(|arg| arg.same().is_none());
        self.items_built += (varying.map(Wide::size).sum::<usize>() * examples.len()) as u64;
        let entries = Mask::first(results.len(), width_for(results.len()));
        Some(self.symbols.widen(&results, &entries).gather(&positions, lanes))
    }

    fn on_values(&mut self, operation: Operation, args: &mut [Value]) -> Option<Value> {
        let result = operation.on_values(args, &mut *self.host)?;
        self.items_built +=
            result.item_count() + if result.is_inline() { 0 } else { ALLOCATION_ITEMS };
        Some(result)
    }

    /// Splits `lanes` by their `number`, and merges what `case` gives for each.
    fn by_cases(
        &mut self,
        number: &Ints,
        lanes: &Mask,
        mut case: impl FnMut(&mut Self, i32, &Mask) -> Option<Wide>,
    ) -> Option<Wide> {
        let number = Some(number.measured(lanes)).filter(|number| number.span() <= MOST_CASES)?;
        let mut merged = None;
        for n in number.low..=number.high {
            let these = number.lanes_where(Test::Equal, &n.into(), lanes);
            if !these.is_empty() {
                let result = case(self, n, &these)?;
                merged = Some(match merged {
                    Some(others) => self.symbols.merge(&these, &result, &others, lanes),
                    None => result,
                });
            }
        }
        merged
    }
}
