//! An operation in which one argument varies over a few values is worked out once for each value,
//! and then looked up. This is how lanes read a board, a dictionary of payouts or `x in [7, 11]`.

use super::{Calculator, Operation};
use crate::study::lanes::column::{Ints, Mask, Pairing, Test, width_for};
use crate::study::lanes::wide::{Symbols, Wide};
use crate::value::Value;

const MOST_TABLES: usize = 64;
const MOST_ENTRIES: usize = 4096;

/// A table is given up once its entries hold this many items.
const MOST_ITEMS: u64 = 1 << 16;

/// The tables that were made last, oldest first.
#[derive(Default)]
pub(super) struct Tables(Vec<Table>);

struct Table {
    operation: Operation,
    /// `None` is the one that varies.
    args: Vec<Option<Value>>,
    /// The code that the first entry is for.
    first: i32,
    /// `None` where the operation fails.
    entries: Vec<Option<Value>>,
    items: u64,
    results: Wide,
    failures: Option<Mask>,
}

impl Table {
    fn is_for(&self, operation: Operation, args: &[Wide], codes: &Ints) -> bool {
        let is_alike = |(held, arg): (&Option<Value>, &Wide)| match (held, arg.same()) {
            (Some(held), Some(value)) => held.is_identical(value),
            (held, value) => held.is_none() && value.is_none(),
        };
        self.operation == operation
            && (self.first < Symbols::LEAST_NUMBER) == (codes.low < Symbols::LEAST_NUMBER)
            && self.args.len() == args.len()
            && self.args.iter().zip(args).all(is_alike)
    }

    fn last(&self) -> i64 {
        i64::from(self.first) + self.entries.len() as i64 - 1
    }

    fn covers(&self, codes: &Ints) -> bool {
        self.first <= codes.low && i64::from(codes.high) <= self.last()
    }

    fn read(&self, codes: &Ints, lanes: &Mask) -> Option<Wide> {
        let positions = codes.pair(Pairing::Subtract, &self.first.into(), lanes)?;
        let fails = |failures: &Mask| !failures.gather(&positions, lanes).is_empty();
        (!self.failures.as_ref().is_some_and(fails)).then(|| self.results.gather(&positions, lanes))
    }
}

impl Calculator {
    pub(super) fn tabulated(
        &mut self,
        operation: Operation,
        args: &[Wide],
        lanes: &Mask,
    ) -> Option<Wide> {
        let mut varying = args.iter().filter(|arg| arg.same().is_none());
        let (Some(key), None) = (varying.next(), varying.next()) else { return None };
        let codes = self.symbols.codes(key, lanes)?;
        if codes.low >= Symbols::LEAST_NUMBER || codes.high < Symbols::LEAST_NUMBER {
            return self.look_up(operation, args, codes, lanes);
        }
        // Symbols and numbers lie far apart, so each kind has its own table.
        let symbols = codes.lanes_where(Test::Less, &Symbols::LEAST_NUMBER.into(), lanes);
        let kinds = [lanes.and_not(&symbols), symbols.clone()];
        let mut results = kinds
            .iter()
            .filter(|kind| !kind.is_empty())
            .map(|kind| self.look_up(operation, args, codes.measured(kind), kind));
        let (first, second) = (results.next()??, results.next());
        Some(match second {
            Some(for_symbols) => self.symbols.merge(&symbols, &for_symbols?, &first, lanes),
            None => first,
        })
    }

    fn look_up(
        &mut self,
        operation: Operation,
        args: &[Wide],
        mut codes: Ints,
        lanes: &Mask,
    ) -> Option<Wide> {
        let known = self.tables.0.iter().rposition(|table| table.is_for(operation, args, &codes));
        if !known.is_some_and(|at| self.tables.0[at].covers(&codes)) {
            codes = codes.measured(lanes);
        }
        if let Some(table) = known.map(|at| &self.tables.0[at]).filter(|table| table.covers(&codes))
        {
            return table.read(&codes, lanes);
        }
        let mut table = known.map(|at| self.tables.0.remove(at)).unwrap_or_else(|| Table {
            operation,
            args: args.iter().map(|arg| arg.same().cloned()).collect(),
            first: codes.low,
            entries: Vec::new(),
            items: 0,
            results: Wide::NULL,
            failures: None,
        });
        // A table that may be used only once must cost no more than going lane by lane.
        let is_worthwhile = known.is_some() || codes.span() <= lanes.count();
        let result = is_worthwhile.then(|| self.extend(&mut table, &codes)?.read(&codes, lanes));
        if self.tables.0.len() == MOST_TABLES {
            self.tables.0.remove(0);
        }
        self.tables.0.push(table);
        result?
    }

    /// Adds the entries that `table` lacks for `codes`.
    fn extend<'a>(&mut self, table: &'a mut Table, codes: &Ints) -> Option<&'a Table> {
        let (first, last) = (table.first.min(codes.low), table.last().max(codes.high.into()));
        if last - i64::from(first) >= MOST_ENTRIES as i64 {
            return None;
        }
        let mut entries = Vec::new();
        for code in first..=last as i32 {
            if table.items > MOST_ITEMS {
                return None;
            }
            let held = code.checked_sub(table.first).and_then(|at| table.entries.get(at as usize));
            entries.push(held.cloned().unwrap_or_else(|| {
                let arg = |held: &Option<Value>| {
                    held.clone().unwrap_or_else(|| self.symbols.decode(code))
                };
                let mut args: Vec<Value> = table.args.iter().map(arg).collect();
                let entry = self.on_values(table.operation, &mut args);
                table.items += entry.as_ref().map_or(1, Value::item_count);
                entry
            }));
        }
        let width = width_for(entries.len());
        let successes = Mask::from_fn(width, |at| matches!(entries.get(at), Some(Some(_))));
        let values: Vec<Value> =
            entries.iter().map(|entry| entry.clone().unwrap_or_default()).collect();
        table.results = self.symbols.widen(&values, &successes);
        table.failures = Some(Mask::first(entries.len(), width).and_not(&successes))
            .filter(|failures| !failures.is_empty());
        (table.first, table.entries) = (first, entries);
        Some(table)
    }
}
