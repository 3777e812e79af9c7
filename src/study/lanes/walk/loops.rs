//! Loops. Every step costs the whole width, however few lanes are left, so the survivors of a long
//! loop are packed into a narrower one.

use super::variable::{Layer, Variable};
use super::{Flow, Idle, Walk};
use crate::diagnostic::Span;
use crate::limits::GIVEN_RETRIES;
use crate::study::lanes::code::{Collect, Draw, Loop, Op};
use crate::study::lanes::column::{Ints, Mask, Test, width_for};
use crate::study::lanes::compute::Operation;
use crate::study::lanes::wide::{MOST_PARTS, Shape, Wide};
use crate::syntax::ast::BinaryOp;

/// What it costs, in steps, to pack and unpack the generators, and one column.
const STREAMS_COST: usize = 24;
const COLUMN_COST: usize = 4;

/// A longer array that is only summed is added up as it is made.
const LONGEST_SUMMAND: i32 = 256;

const TOO_LARGE: &str = "this array is too large for the lanes";

/// How the trials of a batch are faring with `given`.
#[derive(Default)]
pub(super) struct Attempts {
    rounds: u64,
    lanes_left: usize,
    /// Attempts, over all the lanes, since one was last accepted.
    in_vain: u64,
}

impl Walk<'_> {
    /// Runs a loop, which lanes leave only for labels.
    ///
    /// How long it will last is unknown, so the lanes are packed once the work that has been wasted
    /// on idle ones would have paid for it. That is never more than twice the best.
    #[inline(never)]
    pub(super) fn repeat(&mut self, repeat: &Loop) -> Idle {
        let (width, mut wasted) = (self.active.width(), 0);
        loop {
            let steps_before = self.steps;
            if self.may_go_on().is_err() || self.run(&repeat.body).is_err() {
                return Idle;
            }
            let spare = width - width_for(self.active.count());
            if 2 * spare >= width {
                wasted += spare * (self.steps - steps_before) as usize;
                if wasted >= width * self.packing_cost(repeat) {
                    return self.repeat_packed(repeat);
                }
            }
        }
    }

    fn packing_cost(&self, repeat: &Loop) -> usize {
        let columns: usize =
            repeat.cargo.iter().map(|cargo| self.variables[cargo.slot.0].size()).sum();
        COLUMN_COST * columns + if repeat.draws { STREAMS_COST } else { 0 }
    }

    fn repeat_packed(&mut self, repeat: &Loop) -> Idle {
        let lanes = self.active.clone();
        let mut set_aside = Vec::with_capacity(repeat.cargo.len());
        for cargo in &repeat.cargo {
            let variable = &mut self.variables[cargo.slot.0];
            let held =
                cargo.goes_in.then(|| variable.layer_for(&lanes, &mut self.calculator.symbols));
            let packed = held.flatten().map(|layer| layer.pack(&lanes));
            set_aside.push(std::mem::replace(variable, packed.into()));
        }
        let packed_streams = repeat.draws.then(|| self.streams.pack(&lanes));
        let wide_streams =
            packed_streams.map(|packed| std::mem::replace(&mut self.streams, packed));

        self.active = lanes.packed();
        self.repeat(repeat);

        if let Some(wide) = wide_streams {
            std::mem::replace(&mut self.streams, wide).unpack_into(&lanes, &mut self.streams);
        }
        for (cargo, wide) in repeat.cargo.iter().zip(set_aside) {
            let (variable, symbols) =
                (&mut self.variables[cargo.slot.0], &mut self.calculator.symbols);
            let mut packed = std::mem::replace(variable, wide);
            if let Some(layer) = cargo.comes_out.then(|| packed.take(symbols)).flatten() {
                variable.store(layer.unpack(&lanes), symbols);
            }
        }
        Idle
    }

    #[inline(never)]
    pub(super) fn restart(&mut self, span: Span) -> Flow<()> {
        let (attempts, count) = (&mut self.attempts, self.active.count());
        attempts.in_vain =
            if count == attempts.lanes_left { attempts.in_vain + count as u64 } else { 0 };
        (attempts.rounds, attempts.lanes_left) = (attempts.rounds + 1, count);
        if attempts.rounds.max(attempts.in_vain) > GIVEN_RETRIES {
            return Err(self.desert("`given` almost never holds", span));
        }
        for (slot, constant) in &self.code.starting {
            let value = constant.map(|constant| Wide::Same(self.constants[constant.0].clone()));
            let layer = value.map(|value| Layer { lanes: self.active.clone(), value });
            self.variables[slot.0] = Variable::from(layer);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn collect(&mut self, collect: &Collect) -> Flow {
        let count = self.eval(&collect.count)?;
        let Some(len) = self.whole_from(0, count).map(|len| len.measured(&self.active)) else {
            return Err(self.desert("this count is not a small whole number", collect.span));
        };
        if collect.is_summed && len.high > LONGEST_SUMMAND {
            return self.collect_total(collect, &len);
        }
        if let (Op::Draw(Draw::Dice(dice), ..), Some(times)) = (&collect.body, len.same())
            && let Some(items) = self.pool(times, dice)
        {
            return Wide::list(items).ok_or_else(|| self.desert(TOO_LARGE, collect.span));
        }
        let (mut items, mut size) = (Vec::new(), 0);
        let too_large = |this: &mut Self| this.desert(TOO_LARGE, collect.span);
        self.each_round(collect, &len, |this, item| {
            size += item.size();
            items.push(item);
            if size < MOST_PARTS { Ok(()) } else { Err(too_large(this)) }
        })?;
        Wide::of_parts(Shape::List(len.measured(&self.active)), items)
            .ok_or_else(|| too_large(self))
    }

    /// An array of one item, which has the sum of the one that was asked for.
    fn collect_total(&mut self, collect: &Collect, len: &Ints) -> Flow {
        let (everyone, mut total) = (self.active.clone(), Wide::from(0));
        self.each_round(collect, len, |this, item| {
            if item.counted().ints().is_none() {
                return Err(this.desert(TOO_LARGE, collect.span));
            }
            let sum =
                this.apply(Operation::Binary(BinaryOp::Add), &[total.clone(), item], collect.span)?;
            total = match this.active.covers(&everyone) {
                true => sum,
                false => this.calculator.symbols.merge(&this.active, &sum, &total, &everyone),
            };
            Ok(())
        })?;
        self.apply(Operation::Array, &[total], collect.span)
    }

    /// Gives `take` the value of the body, as many times in each lane as `len` says.
    fn each_round(
        &mut self,
        collect: &Collect,
        len: &Ints,
        mut take: impl FnMut(&mut Self, Wide) -> Flow<()>,
    ) -> Flow<()> {
        let mut finished = Mask::filled(false, self.active.width());
        let rounds = (0..len.high).try_for_each(|position| {
            if position >= len.low {
                let going_on = Ints::from(position).lanes_where(Test::Less, len, &self.active);
                finished = finished.or(&self.active.and_not(&going_on));
                self.active = Some(going_on).filter(|lanes| !lanes.is_empty()).ok_or(Idle)?;
            }
            self.may_go_on()?;
            self.store(collect.position, position.into(), false);
            let item = self.eval(&collect.body)?;
            take(self, item)
        });
        if !finished.is_empty() {
            self.active = if rounds.is_ok() { finished.or(&self.active) } else { finished };
            return Ok(());
        }
        rounds
    }
}
