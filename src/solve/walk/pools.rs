//! Draws: dice, pools of independent rolls, hands of cards, and fresh decks.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::actions::Case;
use super::evaluate::{Draw, Run};
use super::{Exits, Walk};
use crate::builtins::Primitive;
use crate::diagnostic::Result;
use crate::eval::Code;
use crate::solve::draw;
use crate::solve::lazy::{Scene, Term, Usage};
use crate::solve::plan::{Label, Step, fair_die, huge_die, named};
use crate::solve::state::{Id, Table, Weight};
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Value;

/// A roll with more totals than this is listed at once, even for a variable that may be lazy.
const MOST_LAZY_FACES: usize = 256;

impl<W: Weight> Walk<'_, W> {
    pub(super) fn draw(&mut self, target: Variable, node: &Node, case: &mut Case<W>) -> Result<()> {
        if let Some(symmetry) = &case.step.interface.symmetry {
            return self.roll_label(target, symmetry, case);
        }
        if let Some(faces) = huge_die(node) {
            let mut scene = Scene::default();
            scene.intervals.push(faces);
            return self.store_term(scene, (target, Term::Between(0)), &W::ONE, case);
        }
        if let NodeKind::Dice(dice) = &node.kind {
            let (sums, cut_off) = draw::roll::<W>(dice, self.cut, self.threads)?;
            if self.game.lazy.contains(target) && cut_off.is_zero() && sums.len() <= MOST_LAZY_FACES
            {
                let face = |(sum, weight): (i64, W)| (vec![self.store.intern(sum.into())], weight);
                let (faces, mut scene): (Vec<_>, _) =
                    (sums.into_iter().map(face).collect(), Scene::default());
                let die = Term::One(scene.add_rows(self.faces.die(faces), 1));
                return self.store_term(scene, (target, die), &W::ONE, case);
            }
            for (step, (sum, weight)) in sums.iter().enumerate() {
                crate::guard::poll_every(step)?;
                case.give(target, self.store.intern(Value::Int(*sum)), weight);
            }
            case.stop(Label::CUT_OFF, &cut_off);
            return Ok(());
        }
        if let Some((least, faces)) = fair_die(node) {
            let share = W::ratio(1, faces as u64);
            (least..)
                .take(faces)
                .for_each(|face| case.give(target, self.store.intern(face.into()), &share));
            return Ok(());
        }
        let (name, args) = named(node).expect("a draw is dice or a built-in");
        let codes = self.codes(case.step, [node].into_iter().chain(args));
        self.load(case.step, case.key);
        // The built-in itself checks its arguments, before it first draws.
        let first_draw = match self.run(&codes[0], &[])? {
            Run::Asked(draw) => draw,
            Run::Rejected => {
                case.stop(Label::REJECTED, &W::ONE);
                return Ok(());
            }
            Run::Gave(empty) => {
                case.give(target, self.store.intern(empty), &W::ONE);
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
        let mut cards = self.cards(&args[0])?;
        let size: u64 = cards.iter().map(|(_, copies)| copies).sum();
        if name == Primitive::Choose {
            cards
                .iter()
                .for_each(|(card, copies)| case.give(target, *card, &W::ratio(*copies, size)));
            return Ok(());
        }
        cards.sort_by_cached_key(|(card, _)| (self.store.value(*card), *card));
        let mut scene = Scene::default();
        let kind = scene.add_stock(&cards, &mut self.faces);
        let mut hand = |len| Term::Many(vec![scene.add_rows(kind.clone(), len)], Usage::Order);
        let sizes: Vec<u64> =
            args[1..].iter().filter_map(Value::to_i64).map(|n| n as u64).collect();
        let term = match sizes[..] {
            [hands, each] => Term::Tuple((0..hands).map(|_| hand(each)).collect()),
            _ => hand(sizes.first().copied().unwrap_or(size)),
        };
        self.store_term(scene, (target, term), &W::ONE, case)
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
        let mut all_land = W::ONE;
        if !exits.0.is_empty() {
            let tries;
            (tries, all_land) = draw::geometric(&die.mass(), count);
            exits
                .0
                .iter()
                .for_each(|(label, stopped)| case.stop(*label, &stopped.mass().times(&tries)));
        }
        if die.is_empty() {
            return Ok(());
        }
        let (faces, mut scene) = (die.project(vec![element]), Scene::default());
        let kind = self.faces.die(faces.iter().map(|(row, weight)| (row.to_vec(), weight.clone())));
        let pool = Term::Many(vec![scene.add_rows(kind, count)], Usage::Order);
        self.store_term(scene, (target, pool), &all_land, case)
    }

    /// The value of code that does not draw. `None` if it was rejected, which ends the case.
    fn certain(&mut self, code: &Code, case: &mut Case<W>) -> Result<Option<Value>> {
        self.load(case.step, case.key);
        match self.run(code, &[])? {
            Run::Gave(value) => Ok(Some(value)),
            Run::Rejected => {
                case.stop(Label::REJECTED, &W::ONE);
                Ok(None)
            }
            Run::Asked(_) => Err(crate::solve::refusal::unsure()),
        }
    }
}
