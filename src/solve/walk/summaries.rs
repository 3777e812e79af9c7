//! The ways for independent urns to fall: one array for each class that a demand can tell apart.

use super::Walk;
use super::plainest::{with_kinds, with_total};
use super::reveal::Values;
use crate::diagnostic::Result;
use crate::solve::draw::{self, Summary};
use crate::solve::lazy::{Apart, Ranks, array_of, has_ties};
use crate::solve::plan::{Demand, Detail, End, Keep};
use crate::solve::state::{Id, ORIGIN, Table, Weight};
use crate::value::{Array, Value};

/// A sweep has a state for each subset of its urns that may be left.
const MOST_SWEPT: usize = 6;

/// The draws at some places of the order, added to `kept`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Window<T> {
    pub skip: u64,
    pub take: u64,
    pub kept: T,
}

pub trait Kept: Clone + Eq + std::hash::Hash {
    fn add(&mut self, kind: Id, count: u64);
}

impl Kept for Vec<(Id, u64)> {
    fn add(&mut self, kind: Id, count: u64) {
        self.push((kind, count));
    }
}

impl Kept for i64 {
    fn add(&mut self, kind: Id, count: u64) {
        *self += kind.as_small().unwrap_or_default() * count as i64;
    }
}

impl<T: Kept> Summary for Window<T> {
    fn with(&self, kind: Id, count: u64) -> Self {
        let (mut next, taken) = (self.clone(), count.saturating_sub(self.skip).min(self.take));
        (next.skip, next.take) = (self.skip.saturating_sub(count), self.take - taken);
        if taken > 0 {
            next.kept.add(kind, taken);
        }
        next
    }

    fn wanted(&self) -> u64 {
        self.skip + self.take
    }
}

/// Which kinds have come up.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kinds(pub Vec<Id>);

impl Summary for Kinds {
    fn with(&self, kind: Id, _: u64) -> Self {
        Self([&self.0[..], &[kind]].concat())
    }
}

/// How many kinds have come up.
impl Summary for u64 {
    const IGNORES_KINDS: bool = true;

    fn with(&self, _: Id, _: u64) -> Self {
        self + 1
    }
}

/// The sizes of the sets of equal draws, in ascending order, or those at one end.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Matches(pub Vec<u64>, pub Option<Keep>);

impl Matches {
    /// An array with sets of these sizes.
    pub fn items(&self) -> Vec<Value> {
        let set =
            |(label, size): (i64, &u64)| std::iter::repeat_n(Value::Int(label), *size as usize);
        (0..).zip(&self.0).flat_map(set).collect()
    }
}

impl Summary for Matches {
    const IGNORES_KINDS: bool = true;

    fn with(&self, _: Id, count: u64) -> Self {
        let mut sizes = self.0.clone();
        sizes.insert(sizes.partition_point(|size| *size < count), count);
        if let Some(keep) = self.1.filter(|keep| sizes.len() as u64 > keep.count) {
            sizes.remove(if keep.end == End::Highest { 0 } else { sizes.len() - 1 });
        }
        Self(sizes, self.1)
    }
}

impl<W: Weight> Walk<'_, W> {
    /// Summarises the draws from `urns`, or only those at `ranks`.
    pub(super) fn summarise(
        &mut self,
        mut urns: Apart<W>,
        ranks: Option<Ranks>,
        demand: &Demand,
    ) -> Result<Values<W>> {
        let len: u64 = urns.iter().map(|(_, draws)| draws).sum();
        let ranks = ranks.unwrap_or(Ranks { start: 0, end: len, is_descending: false });
        let mut kinds: Vec<Id> = urns.iter().flat_map(|(urn, _)| urn.kinds()).collect();
        if urns.len() > 1 {
            kinds.sort_by_cached_key(|kind| (self.store.value(*kind), *kind));
            kinds.dedup();
        }
        let is_from_top = len - ranks.end < ranks.start;
        if is_from_top {
            kinds.reverse();
            urns.iter_mut().for_each(|(urn, _)| *urn = urn.reversed());
        }
        let (skip, take) = (ranks.start.min(len - ranks.end), ranks.len());
        if demand.length || demand.detail > Detail::Kinds {
            Array::buffer(take)?;
        }
        if demand.detail == Detail::Total
            && (demand.keep.is_none_or(|keep| keep.count >= take))
            && let Some(totals) = self.totals(&urns, &kinds, skip, take)?
        {
            return self.list(totals, |_, total| Ok(with_total(total, take as usize, demand)));
        }
        if urns.iter().filter(|(urn, _)| urn.len() > 1).count() > MOST_SWEPT {
            if is_from_top {
                urns.iter_mut().for_each(|(urn, _)| *urn = urn.reversed());
            }
            return self.urn_by_urn(urns, (ranks, is_from_top), demand);
        }
        let is_known = kinds.len() == urns.len() && urns.iter().all(|(urn, _)| urn.len() == 1);
        let detail = match demand.detail {
            _ if is_known || take < len || demand.keep.is_some() => Detail::Counts,
            Detail::Variety | Detail::Matches(_) if has_ties(&kinds, &self.store) => Detail::Counts,
            // So few of so many kinds seldom repeat.
            Detail::Kinds if urns.len() == 1 && len < kinds.len() as u64 / 2 => Detail::Counts,
            detail => detail,
        };
        let mut values = Vec::new();
        let mut add = |this: &mut Self, copies: &[(Id, u64)], weight: W| {
            let mut items = array_of(copies, &this.store)?;
            if let (Value::Array(array), true) = (&items, is_from_top != ranks.is_descending) {
                items = Value::array(array.iter().rev().cloned().collect())?;
            }
            values.push((this.plainest(items, Some(demand))?, weight));
            this.spend(1, values.len())
        };
        match (detail, &urns[..]) {
            (Detail::Variety, _) => {
                let varieties = match &urns[..] {
                    [(urn, _)] => draw::varieties(urn, len)?,
                    _ => (draw::sweep(&urns, &kinds, 0_u64)?.into_iter())
                        .map(|(variety, weight)| (variety as i64, weight))
                        .collect(),
                };
                let labels = |variety| (0..variety).map(Value::Int).collect();
                return self
                    .list(varieties, |_, it| Ok(with_kinds(labels(it), len as usize, demand)));
            }
            (Detail::Kinds, _) => {
                return self.list(draw::sweep(&urns, &kinds, Kinds(Vec::new()))?, |this, kinds| {
                    let kinds = kinds.0.iter().map(|kind| this.store.value(*kind));
                    Ok(with_kinds(kinds.collect(), len as usize, demand))
                });
            }
            (Detail::Matches(keep), _) => {
                return self
                    .list(draw::sweep(&urns, &kinds, Matches(Vec::new(), keep))?, |_, sizes| {
                        Ok(sizes.items())
                    });
            }
            _ if is_known && take == len => {
                let copies: Vec<_> = urns
                    .iter()
                    .flat_map(|(urn, draws)| urn.kinds().map(|it| (it, *draws)))
                    .collect();
                add(self, &copies, W::ONE)?;
            }
            (_, [(urn, _)]) if skip == 0 => {
                let mut copies = Vec::new();
                draw::multisets(urn, len, take, &mut |picks, weight| {
                    copies.clear();
                    copies.extend(picks.iter().map(|(kind, count)| (kinds[*kind], *count)));
                    add(self, &copies, weight)
                })?;
            }
            _ => {
                let windows = draw::sweep(&urns, &kinds, Window { skip, take, kept: Vec::new() })?;
                windows
                    .into_iter()
                    .try_for_each(|(window, weight)| add(self, &window.kept, weight))?;
            }
        }
        Ok(values)
    }

    /// Adds the draws of one urn at a time to the arrays so far.
    fn urn_by_urn(
        &mut self,
        urns: Apart<W>,
        (ranks, is_from_top): (Ranks, bool),
        demand: &Demand,
    ) -> Result<Values<W>> {
        let len: u64 = urns.iter().map(|(_, draws)| draws).sum();
        let (end, count) =
            if is_from_top { (End::Highest, len - ranks.start) } else { (End::Lowest, ranks.end) };
        let piece = match ranks.len() == len {
            true => Demand { keep: None, ..demand.on_piece() },
            false => Demand { keep: Some(Keep { end, count }), ..Demand::of(Detail::Counts) },
        };
        let items = |this: &Self, id| {
            if let Value::Array(items) = this.store.value(id) {
                items.into_vec()
            } else {
                Vec::new()
            }
        };
        let mut arrays =
            Table::<W>::certain(vec![ORIGIN], &[self.store.intern(Value::array(Vec::new())?)]);
        for urn in urns {
            let (draws, mut longer) =
                (self.summarise(vec![urn], None, &piece)?, Table::new(vec![ORIGIN]));
            for ((array, weight), (drawn, chance)) in
                arrays.iter().flat_map(|it| draws.iter().map(move |drawn| (it, drawn)))
            {
                let both = Value::array([items(self, array[0]), items(self, *drawn)].concat())?;
                longer.add(&[self.plainest(both, Some(&piece))?], weight.times(chance));
                self.spend(1, longer.len())?;
            }
            arrays = longer;
        }
        let window = |(array, weight): (&[Id], &W)| {
            let mut items = items(self, array[0]);
            if ranks.len() < len {
                let extra = items.len() - ranks.len() as usize;
                items = if is_from_top {
                    items[..items.len() - extra].to_vec()
                } else {
                    items.split_off(extra)
                };
            }
            if ranks.is_descending {
                items.reverse();
            }
            Ok((self.plainest(Value::array(items)?, Some(demand))?, weight.clone()))
        };
        arrays.iter().map(window).collect()
    }

    /// The totals of `take` draws after the first `skip`, if the kinds are small whole numbers.
    fn totals(
        &self,
        urns: &Apart<W>,
        kinds: &[Id],
        skip: u64,
        take: u64,
    ) -> Result<Option<Vec<(i64, W)>>> {
        let len: u64 = urns.iter().map(|(_, draws)| draws).sum();
        let numbers = |urn: &draw::Urn<W>| {
            draw::summable(&urn.kinds().map(|kind| self.store.value(kind)).collect::<Vec<_>>(), len)
        };
        let Some(numbers) = urns.iter().map(|(urn, _)| numbers(urn)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        Ok(match &urns[..] {
            [(urn, _)] if skip == 0 => {
                Some(draw::totals(urn, &numbers[0], len, take, self.threads)?)
            }
            _ if take == len => {
                let mut sums = vec![(0, W::ONE)];
                for ((urn, draws), numbers) in urns.iter().zip(&numbers) {
                    sums = draw::add(
                        &sums,
                        &draw::totals(urn, numbers, *draws, *draws, self.threads)?,
                        self.threads,
                    )?;
                }
                Some(sums)
            }
            _ if kinds.iter().all(|kind| kind.as_small().is_some()) => {
                let windows = draw::sweep(urns, kinds, Window { skip, take, kept: 0_i64 })?;
                Some(windows.into_iter().map(|(window, weight)| (window.kept, weight)).collect())
            }
            _ => None,
        })
    }

    fn list<T>(
        &mut self,
        summaries: Vec<(T, W)>,
        items: impl Fn(&Self, T) -> Result<Vec<Value>>,
    ) -> Result<Values<W>> {
        let mut values = Vec::with_capacity(summaries.len());
        for (summary, weight) in summaries {
            let array = Value::array(items(self, summary)?)?;
            values.push((self.store.intern(array), weight));
            self.spend(1, values.len())?;
        }
        Ok(values)
    }
}
