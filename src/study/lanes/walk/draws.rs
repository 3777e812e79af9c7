//! The built-ins that draw. Each takes the same words from a lane's stream as [`crate::chance`].

use super::{Flow, Walk};
use crate::chance::Stream;
use crate::diagnostic::Span;
use crate::study::lanes::code::{Draw, Op};
use crate::study::lanes::column::{Ints, Pairing, Reals, Test};
use crate::study::lanes::compute::Operation;
use crate::study::lanes::wide::Wide;
use crate::value::Value;

/// On the lanes, though not for the evaluator, a draw takes as long as this many other steps.
const STEPS_PER_DRAW: usize = 6;

impl Walk<'_> {
    #[inline(never)]
    pub(super) fn draw(&mut self, draw: Draw, args: &[Op], span: Span) -> Flow {
        let mut args = self.eval_all(args)?;
        for arg in args.iter_mut().filter(|arg| matches!(arg, Wide::Boxed(_) | Wide::Codes(_))) {
            self.calculator.simplify(arg, &self.active);
        }
        let drawn = match (draw, &args[..]) {
            (Draw::Dice(dice), _) => self.roll(&dice),
            (Draw::Die, [faces]) => self
                .whole_from(1, faces.clone())
                .and_then(|faces| self.faces(1, 1, &faces))
                .map(Wide::from),
            (Draw::Choose, [options]) => {
                if let Some((options, position)) = self.choice(options) {
                    return self.apply(Operation::Index, &[options, position.into()], span);
                }
                None
            }
            (Draw::Chance, [p]) => self.happens(p),
            (Draw::Random, _) => Some(Wide::Reals(self.unit())),
            (Draw::Normal, [mean, sd]) => self.normal(mean, sd),
            (Draw::Shuffle, [deck]) => self.cards(deck, None),
            (Draw::Sample, [deck, count]) => {
                self.whole_from(0, count.clone()).and_then(|count| self.cards(deck, Some(count)))
            }
            (Draw::Deal, [deck, hands, each]) => self.deal(deck, hands, each),
            _ => None,
        };
        drawn.ok_or_else(|| {
            self.desert("this draw fails, or is from more than the lanes can hold", span)
        })
    }

    /// A count that must be at least `least`.
    pub(super) fn whole_from(&mut self, least: i32, mut count: Wide) -> Option<Ints> {
        if count.ints().is_none() {
            self.calculator.simplify(&mut count, &self.active);
        }
        count.counted().ints()?.within(least, i32::MAX, &self.active)
    }

    /// What the built-in of this `name` gives for `whole`.
    pub(super) fn part_of(&mut self, whole: &Wide, name: &str) -> Option<Wide> {
        self.calculator.at_once(Operation::named(name), std::slice::from_ref(whole), &self.active)
    }

    /// The total of so many `dice`, each with `count` faces from `lowest` up.
    pub(super) fn faces(&mut self, dice: i32, lowest: i32, count: &Ints) -> Option<Ints> {
        self.rolls(1, dice, lowest, count)?.next()
    }

    /// So many such totals, rolled in turn. That is quicker than one at a time.
    pub(super) fn rolls(
        &mut self,
        rolls: usize,
        dice: i32,
        lowest: i32,
        count: &Ints,
    ) -> Option<impl Iterator<Item = Ints> + use<>> {
        self.count_draws(rolls * dice as usize);
        self.streams.totals(rolls, (dice.checked_mul(lowest)?, dice), count, &self.active)
    }

    fn count_draws(&mut self, draws: usize) {
        self.count_steps(draws);
        self.steps += (draws * (STEPS_PER_DRAW - 1)) as u64;
    }

    fn unit(&mut self) -> Reals {
        self.count_draws(1);
        self.streams.unit(&self.active)
    }

    /// Whether `a` is at most `b` in every active lane.
    fn is_ordered(&self, a: &Reals, b: &Reals) -> bool {
        match (a, b) {
            (Reals::Same(a), Reals::Same(b)) => a <= b,
            _ => a.test(Test::LessEqual, b, &self.active).covers(&self.active),
        }
    }

    fn happens(&mut self, p: &Wide) -> Option<Wide> {
        let p = match p.same() {
            Some(p @ Value::Fraction(_)) if *p > Value::Int(0) && *p < Value::Int(1) => {
                Reals::Same(p.to_f64()?)
            }
            _ => p.counted().reals()?,
        };
        let is_probability =
            self.is_ordered(&Reals::Same(0.0), &p) && self.is_ordered(&p, &Reals::Same(1.0));
        is_probability.then(|| Wide::Flags(self.unit().test(Test::Less, &p, &self.active)))
    }

    fn normal(&mut self, mean: &Wide, sd: &Wide) -> Option<Wide> {
        let (mean, sd) =
            (mean.reals()?, sd.reals().filter(|sd| self.is_ordered(&Reals::Same(0.0), sd))?);
        let (first, second) = (self.unit(), self.unit());
        let draw = |lane| {
            mean.at(lane) + sd.at(lane) * Stream::box_muller(first.at(lane), second.at(lane))
        };
        Reals::from_fn(&self.active, draw).map(Wide::Reals)
    }

    /// The array of what `choose` can give, and the position that each lane has drawn in it.
    fn choice(&mut self, options: &Wide) -> Option<(Wide, Ints)> {
        if !options.is_list() {
            return self.weighted_choice(options);
        }
        let len = self.part_of(options, "len")?.ints()?;
        Some((options.clone(), self.faces(1, 0, &len.within(1, i32::MAX, &self.active)?)?))
    }

    fn weighted_choice(&mut self, dict: &Wide) -> Option<(Wide, Ints)> {
        let (keys, weights) = (self.part_of(dict, "keys")?, self.part_of(dict, "values")?);
        let weights = weights.elements(&self.active).filter(|weights| !weights.is_ragged())?;
        let zero = Reals::Same(0.0);
        let mut running = vec![zero.clone()];
        for weight in &weights.items {
            let weight = match weight.same() {
                Some(share @ Value::Fraction(_)) if *share > Value::Int(0) => {
                    Reals::Same(share.to_f64()?)
                }
                _ => weight.counted().reals().filter(|weight| self.is_ordered(&zero, weight))?,
            };
            running.push(running.last()?.pair_checked(Pairing::Add, &weight, &self.active)?);
        }
        let total = running
            .pop()
            .filter(|total| self.is_ordered(&Reals::Same(f64::MIN_POSITIVE), total))?;
        let target = self.unit().pair_checked(Pairing::Multiply, &total, &self.active)?;
        self.count_steps(running.len());
        let is_passed = |total: &Reals| total.test(Test::LessEqual, &target, &self.active);
        let passed: Vec<_> = running[1..].iter().map(is_passed).collect();
        Some((keys, Ints::count(&passed, self.active.width())))
    }
}
