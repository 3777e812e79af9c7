//! Rewards, for a study of which only the mean is asked: states that differ only in them become one,
//! and a chain carries their means in place of their values.

use foldhash::HashMap;

use super::Walk;
use super::graph::{Graph, Reached};
use crate::diagnostic::Result;
use crate::solve::chain;
use crate::solve::plan::{Doubt, Step};
use crate::solve::state::{Id, Rows, Table, Weight};
use crate::tree::Variable;
use crate::value::{Value, number, ops};

/// A table smaller than this is not worth averaging.
const FEW_STATES: usize = 256;

/// A weighted sum of signed numbers, as its two halves, since weights are never negative.
#[derive(Clone)]
struct Sum<W> {
    halves: [W; 2],
    has_float: bool,
}

impl<W: Weight> Sum<W> {
    const ZERO: Self = Self { halves: [W::ZERO; 2], has_float: false };

    fn add(&mut self, x: &Value, weight: &W) -> Result<()> {
        let is_negative = number::compare(x, &Value::Int(0)).is_some_and(|it| it.is_lt());
        let size = match x.to_i64() {
            Some(0) => return Ok(()),
            Some(n) => W::whole(n.unsigned_abs()),
            None if is_negative => W::from_value(&number::negate(x)?),
            None => W::from_value(x),
        };
        self.has_float |= matches!(x, Value::Float(_));
        self.halves[usize::from(is_negative)].add(&size.times(weight));
        Ok(())
    }

    fn over(&self, weight: &W) -> Result<Value> {
        let [gain, loss] = [0, 1].map(|half| self.halves[half].over(weight));
        match W::IS_EXACT && !self.has_float {
            true => number::subtract(&gain.to_value()?, &loss.to_value()?),
            false if gain.is_same(&loss) => Ok(Value::Int(0)),
            false => Value::float(gain.to_wide().to_f64() - loss.to_wide().to_f64()),
        }
    }
}

/// `value` with each number in it replaced, in order.
fn map_numbers(value: Value, change: &mut impl FnMut(Value) -> Result<Value>) -> Result<Value> {
    match value {
        Value::Array(items) => items.map(|_, item| map_numbers(item, change)).map(Value::Array),
        Value::Dict(dict) if dict.distribution().is_none() => {
            dict.map(|_, item| map_numbers(item, change)).map(Value::Dict)
        }
        _ if value.is_numeric() => change(value),
        _ => Ok(value),
    }
}

/// `value` with 0 for each number, which goes in `numbers`.
fn shape(value: Value, numbers: &mut Vec<Value>) -> Result<Value> {
    map_numbers(value, &mut |number| {
        numbers.push(number);
        Ok(Value::Int(0))
    })
}

pub fn is_all_numbers(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_all_numbers),
        Value::Dict(dict) => dict.distribution().is_none() && dict.values().all(is_all_numbers),
        _ => value.is_numeric(),
    }
}

impl<W: Weight> Walk<'_, W> {
    fn shape_of(&mut self, id: Id, numbers: &mut Vec<Value>) -> Result<Id> {
        self.store.get(id).map_or(Ok(id), |value| Ok(self.store.intern(shape(value, numbers)?)))
    }

    /// Merges the states that differ only in the numbers of their rewards, if that leaves far fewer.
    pub(super) fn average(&mut self, step: &Step, table: Table<W>) -> Result<Table<W>> {
        let rewards = &self.game.rewards;
        if table.len() < FEW_STATES || !step.interface.outputs.iter().any(|it| rewards.contains(it))
        {
            return Ok(table);
        }
        let is_reward: Vec<bool> = table.columns.iter().map(|it| rewards.contains(it)).collect();
        let (mut rests, mut key) = (Rows::new(is_reward.len()), Vec::new());
        let is_too_varied = table.rows.iter().any(|row| {
            key.clear();
            key.extend(
                row.iter()
                    .zip(&is_reward)
                    .map(|(id, is_reward)| if *is_reward { Id::ZERO } else { *id }),
            );
            rests.insert(&key) > table.len() / 2
        });
        if is_too_varied {
            return Ok(table);
        }
        let (mut groups, mut sums) = (Table::new(table.columns.clone()), Vec::new());
        let mut numbers = Vec::new();
        for (row, weight) in table.iter() {
            numbers.clear();
            for (cell, (id, is_reward)) in key.iter_mut().zip(row.iter().zip(&is_reward)) {
                *cell = if *is_reward { self.shape_of(*id, &mut numbers)? } else { *id };
            }
            groups.add(&key, weight.clone());
            let group = groups.rows.insert(&key);
            sums.resize_with(groups.len(), || vec![Sum::<W>::ZERO; numbers.len()]);
            sums[group].iter_mut().zip(&numbers).try_for_each(|(sum, x)| sum.add(x, weight))?;
            self.spend(1 + numbers.len(), table.len())?;
        }
        let mut averaged = Table::new(table.columns.clone());
        for ((row, weight), sums) in groups.iter().zip(sums) {
            let mut means = sums.iter().map(|sum| sum.over(weight));
            key.copy_from_slice(row);
            for (cell, _) in key.iter_mut().zip(&is_reward).filter(|it| *it.1) {
                if let Some(shape) = self.store.get(*cell) {
                    *cell = self
                        .store
                        .intern(map_numbers(shape, &mut |zero| means.next().unwrap_or(Ok(zero)))?);
                }
            }
            averaged.add(&key, weight.clone());
        }
        self.has_averaged = true;
        Ok(averaged)
    }

    /// The sum of a reward and a change in it. Unlike those of other counters, it may be rounded.
    pub(super) fn add_to_reward(&mut self, reward: Id, change: Id) -> Option<Id> {
        let (reward, change) = (self.store.get(reward)?, self.store.get(change)?);
        let sum = (is_all_numbers(&reward) && is_all_numbers(&change))
            .then(|| ops::add(reward, change))?;
        Some(self.store.intern(sum.ok()?))
    }

    /// Settles what the counters of a chain start from. One that is added to piece by piece must
    /// have the same pieces whenever the chain is entered.
    pub(super) fn start_tallies(&mut self, step: &Step, table: &Table<W>) -> Result<()> {
        for (at, counter) in step.interface.counters.iter().enumerate() {
            let Some(column) =
                table.position(*counter).filter(|_| step.interface.tallies.contains(counter))
            else {
                continue;
            };
            for row in table.rows.iter() {
                let zero = self.shape_of(row[column], &mut Vec::new())?;
                let known = *self.caches[step.id].zeros.entry(at).or_insert(zero);
                if known != zero || !is_all_numbers(&self.store.value(zero)) {
                    return Err(self.abandon(Doubt::counter(*counter, &self.game.locals)));
                }
            }
        }
        Ok(())
    }

    /// Each sink of a chain, with its probability and the mean change in each counter on the way.
    pub(super) fn mean_changes(
        &mut self,
        counters: &[Variable],
        graph: &Graph<W>,
        reached: &mut Reached<W>,
    ) -> Result<Vec<(usize, Vec<Id>, W)>> {
        // Each change is spread to the widest shape of any, as adding it to the others would.
        let mut shapes = vec![Id::ZERO; counters.len()];
        let mut numbers: Vec<Vec<Value>> = Vec::new();
        for is_final in [false, true] {
            for change in graph.changes.iter() {
                let mut own = Vec::new();
                for ((shape, id), counter) in shapes.iter_mut().zip(change).zip(counters) {
                    let Some(spread) = self.add_to_reward(*shape, *id) else {
                        return Err(self.abandon(Doubt::counter(*counter, &self.game.locals)));
                    };
                    *shape = self.shape_of(spread, &mut own)?;
                }
                numbers.extend(is_final.then_some(own));
            }
        }
        let mut amounts = vec![Vec::new(); 2 * numbers[0].len()];
        let mut has_float = vec![false; numbers[0].len()];
        for own in &numbers {
            for (at, number) in own.iter().enumerate() {
                let mut sum = Sum::<W>::ZERO;
                sum.add(number, &W::ONE)?;
                has_float[at] |= sum.has_float;
                sum.halves
                    .into_iter()
                    .enumerate()
                    .for_each(|(half, amount)| amounts[2 * at + half].push(amount));
            }
        }
        self.has_averaged = true;
        let mut sinks = Vec::new();
        for chain::Earned { sink, weight, sums } in
            chain::earnings(&mut reached.net, &reached.start, &amounts)?
        {
            let mut means = sums.chunks(2).zip(&has_float).map(|(halves, has_float)| {
                Sum { halves: [halves[0].clone(), halves[1].clone()], has_float: *has_float }
                    .over(&weight)
            });
            let mut changes = Vec::new();
            for shape in &shapes {
                let change = map_numbers(self.store.value(*shape), &mut |zero| {
                    means.next().unwrap_or(Ok(zero))
                })?;
                changes.push(self.store.intern(change));
            }
            sinks.push((sink, changes, weight));
        }
        Ok(sinks)
    }
}

/// What some counters of a step start from, by their positions. The others start from 0.
pub type Zeros = HashMap<usize, Id>;
