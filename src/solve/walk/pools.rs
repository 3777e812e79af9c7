//! Draws: dice, pools of independent rolls, hands of cards, and fresh decks.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::actions::Case;
use super::evaluate::{Draw, Run};
use super::plainest::{with_kinds, with_total};
use super::{Exits, Walk};
use crate::diagnostic::Result;
use crate::eval::Code;
use crate::solve::draw::{self, Urn};
use crate::solve::plan::{Demand, Detail, Elements, End, Label, Quantity, Step, Subject, named};
use crate::solve::state::{Deck, Id, Stock, Table, Weight};
use crate::tree::{Node, NodeKind, Variable};
use crate::value::{Array, Value};

/// Some of a pool's elements, from one end of their order.
pub type Kept = Option<(End, u64)>;

impl<W: Weight> Walk<'_, W> {
    pub(super) fn draw(&mut self, target: Variable, node: &Node, case: &mut Case<W>) -> Result<()> {
        if let NodeKind::Dice(dice) = &node.kind {
            let (sums, cut_off) = draw::roll(dice, self.cut)?;
            for (step, (sum, weight)) in sums.iter().enumerate() {
                crate::guard::poll_every(step)?;
                case.give(target, self.store.intern(Value::Int(*sum)), weight);
            }
            case.stop(Label::CUT_OFF, &cut_off);
            return Ok(());
        }
        let (name, args) = named(node).expect("a draw is dice or a built-in");
        let codes = self.codes(case.step, [node].into_iter().chain(args));
        self.load(case.step, case.key)?;
        // The built-in itself checks its arguments, before it first draws.
        let first_draw = match self.run(&codes[0], &[])? {
            Run::Asked(draw) => draw,
            Run::Rejected => {
                case.stop(Label::REJECTED, &W::ONE);
                return Ok(());
            }
            Run::Gave(_) => {
                case.give(target, self.store.intern(Value::array(Vec::new())?), &W::ONE);
                return Ok(());
            }
        };
        let args: Vec<Value> =
            codes[1..].iter().map(|arg| self.m.run_whole(arg)).collect::<Result<_>>()?;
        if let (Value::Dict(weights), Draw::Weighted(shares, cut_off)) = (&args[0], first_draw) {
            for (outcome, share) in
                weights.keys().zip(&shares).filter(|(_, share)| !share.is_zero())
            {
                case.give(
                    target,
                    self.plainest(outcome.clone(), case.step.interface.wanted.as_ref())?,
                    share,
                );
            }
            case.stop(Label::CUT_OFF, &cut_off);
            return Ok(());
        }
        let cards = self.cards(&args[0])?;
        let size: u64 = cards.iter().map(|(_, copies)| copies).sum();
        if name == "choose" {
            cards
                .iter()
                .for_each(|(card, copies)| case.give(target, *card, &W::ratio(*copies, size)));
            return Ok(());
        }
        let len = args[1..].iter().filter_map(Value::to_i64).map(|n| n as u64).reduce(|a, b| a * b);
        let cards = self.coarsen(cards, |sum, more| *sum += more, case)?;
        self.give_array(target, Urn::Cards(cards), len.unwrap_or(size), &W::ONE, case)
    }

    /// The kinds of card in an array or a dictionary of counts.
    fn cards(&mut self, deck: &Value) -> Result<Vec<(Id, u64)>> {
        let mut kinds: IndexMap<Id, u64, FixedState> = IndexMap::default();
        let mut add = |card: &Value, copies: i64| {
            if copies > 0 {
                *kinds.entry(self.store.intern(card.clone())).or_default() += copies as u64;
            }
            self.spend(1, kinds.len())
        };
        match deck {
            Value::Array(cards) => cards.iter().try_for_each(|card| add(card, 1))?,
            Value::Dict(counts) => {
                counts.iter().try_for_each(|(card, n)| add(card, n.to_i64().unwrap_or(0)))?
            }
            _ => {}
        }
        Ok(kinds.into_iter().collect())
    }

    pub(super) fn pool(
        &mut self,
        target: Variable,
        count: &Node,
        element: Variable,
        steps: &[Step],
        case: &mut Case<W>,
    ) -> Result<()> {
        let codes = self.codes(case.step, [count]);
        let Some(count) = self.certain(&codes[0], case)? else { return Ok(()) };
        let count = count.to_i64().unwrap_or_default() as u64;
        if count == 0 {
            case.give(target, self.store.intern(Value::array(Vec::new())?), &W::ONE);
            return Ok(());
        }
        let (start, mut exits) =
            (Table::certain(case.step.interface.keys.clone(), case.key), Exits::new());
        let die = self.steps(steps, start, &mut exits)?;
        // The pool stops at its first roll that does.
        let (mut all_land, mut lands) = (W::ONE, W::ONE);
        if !exits.0.is_empty() {
            lands = die.mass();
            let tries;
            (tries, all_land) = draw::geometric(&lands, count);
            exits
                .0
                .iter()
                .for_each(|(label, stopped)| case.stop(*label, &stopped.mass().times(&tries)));
        }
        if die.is_empty() {
            return Ok(());
        }
        let faces = die
            .project(vec![element])
            .iter()
            .map(|(row, weight)| (row[0], weight.over(&lands)))
            .collect();
        let faces = self.coarsen(faces, W::add, case)?;
        self.give_array(target, Urn::Dice(faces), count, &all_land, case)
    }

    /// The value of code that does not draw. `None` if it was rejected, which ends the case.
    pub(super) fn certain(&mut self, code: &Code, case: &mut Case<W>) -> Result<Option<Value>> {
        self.load(case.step, case.key)?;
        self.certain_as_loaded(code, case)
    }

    pub(super) fn certain_as_loaded(
        &mut self,
        code: &Code,
        case: &mut Case<W>,
    ) -> Result<Option<Value>> {
        match self.run(code, &[])? {
            Run::Gave(value) => Ok(Some(value)),
            Run::Rejected => {
                case.stop(Label::REJECTED, &W::ONE);
                Ok(None)
            }
            Run::Asked(_) => Err(crate::solve::refusal::unsure()),
        }
    }

    /// Merges the kinds that the game cannot tell apart, and puts the rest in ascending order.
    fn coarsen<T>(
        &mut self,
        mut kinds: Vec<(Id, T)>,
        add: impl Fn(&mut T, &T),
        case: &Case<W>,
    ) -> Result<Vec<(Id, T)>> {
        kinds.sort_by_cached_key(|(id, _)| self.store.value(*id));
        let Some(Demand { elements: Elements::Through(views), .. }) = &case.step.interface.wanted
        else {
            return Ok(kinds);
        };
        let mut classes: IndexMap<Result<Vec<Id>, Id>, (Id, T), FixedState> = IndexMap::default();
        for (id, amount) in kinds {
            let (alone, mut seen) = (Value::array(vec![self.store.value(id)])?, Some(Vec::new()));
            for view in views {
                self.load(case.step, case.key)?;
                match self.game.views[*view].subject {
                    Subject::Array(variable) => self.put(variable, Some(alone.clone())),
                    Subject::Element(variable) => self.put(variable, self.store.get(id)),
                    Subject::None => {}
                }
                let sight = self.view(*view).map(|value| self.store.intern(value));
                seen = seen.zip(sight).map(|(seen, sight)| [seen, vec![sight]].concat());
            }
            match classes.entry(seen.ok_or(id)) {
                indexmap::map::Entry::Occupied(mut class) => add(&mut class.get_mut().1, &amount),
                indexmap::map::Entry::Vacant(class) => _ = class.insert((id, amount)),
            }
            self.spend(1, classes.len())?;
        }
        Ok(classes.into_values().collect())
    }

    /// Stores in `target` an array of `len` draws from `urn`, in as little detail as will do.
    fn give_array(
        &mut self,
        target: Variable,
        urn: Urn<W>,
        len: u64,
        share: &W,
        case: &mut Case<W>,
    ) -> Result<()> {
        let wanted = case.step.interface.wanted.as_ref().unwrap_or(const { &Demand::LENGTH });
        let arrays = if wanted.is_ordered() {
            Array::buffer(len)?;
            let stock = match urn {
                Urn::Cards(cards) => Stock::Cards(cards),
                Urn::Dice(faces) => {
                    self.dice.push(faces.into());
                    Stock::Die(self.dice.len() - 1)
                }
            };
            let deck = Deck { len: len as usize, seen: Vec::new(), stock };
            match self.game.decks.contains(&target) {
                true => vec![(self.store.intern_deck(deck), W::ONE)],
                false => self.reveal_in_order(&deck)?,
            }
        } else {
            let kept = self.kept(wanted, case)?;
            self.unordered(&urn, len, wanted, kept)?
        };
        arrays.iter().for_each(|(id, weight)| case.give(target, *id, &weight.times(share)));
        Ok(())
    }

    /// How many of a pool the game keeps, if it keeps only some and that can be told yet.
    fn kept(&mut self, demand: &Demand, case: &Case<W>) -> Result<Kept> {
        let Some(keep) = demand.keep else { return Ok(None) };
        let count = match keep.count {
            Quantity::Fixed(count) => Some(count),
            Quantity::Computed(view) => {
                self.load(case.step, case.key)?;
                self.view(view).and_then(|count| u64::try_from(count.to_i64()?).ok())
            }
        };
        Ok(count.map(|count| (keep.end, count)))
    }

    /// One array for each class that `demand` can tell apart, among those of `len` draws from
    /// `urn`.
    pub(super) fn unordered(
        &mut self,
        urn: &Urn<W>,
        len: u64,
        demand: &Demand,
        kept: Kept,
    ) -> Result<Vec<(Id, W)>> {
        let is_keep_known = demand.keep.is_none() || kept.is_some();
        let detail = if is_keep_known { demand.detail } else { Detail::Counts };
        let (end, count) = kept.map_or((End::Lowest, len), |(end, count)| (end, count.min(len)));
        let urn = &if end == End::Highest { urn.reversed() } else { urn.clone() };
        let kinds: Vec<Value> = urn.kinds().map(|id| self.store.value(id)).collect();
        if demand.length || detail > Detail::Kinds {
            Array::buffer(count)?;
        }
        let mut arrays = Vec::new();
        let mut add = |this: &mut Self, items: Vec<Value>, weight: W| {
            this.spend(1, arrays.len())?;
            arrays.push((this.store.intern(Value::array(items)?), weight));
            Ok(())
        };
        let numbers = draw::summable(&kinds, len);
        match (detail, numbers) {
            (Detail::Nothing, _) => add(self, vec![Value::Null; count as usize], W::ONE)?,
            (Detail::Total, Some(numbers)) => {
                for (total, weight) in draw::totals(urn, &numbers, len, count)? {
                    add(self, with_total(total, count as usize, demand), weight)?;
                }
            }
            (Detail::Variety, _) if kinds.windows(2).all(|pair| pair[0] != pair[1]) => {
                for (variety, weight) in draw::varieties(urn, len)? {
                    add(
                        self,
                        with_kinds(kinds[..variety as usize].to_vec(), len as usize, demand),
                        weight,
                    )?;
                }
            }
            _ => draw::multisets(urn, len, count, &mut |picks, weight| {
                let copies = |(kind, copies): &(usize, u64)| {
                    std::iter::repeat_n(
                        kinds[*kind].clone(),
                        if detail == Detail::Kinds { 1 } else { *copies as usize },
                    )
                };
                let items = picks.iter().flat_map(copies).collect();
                add(
                    self,
                    if detail == Detail::Kinds {
                        with_kinds(items, count as usize, demand)
                    } else {
                        items
                    },
                    weight,
                )
            })?,
        }
        Ok(arrays)
    }
}
