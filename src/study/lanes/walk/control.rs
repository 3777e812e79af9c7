//! Branches and labels: where the active lanes part, and where they meet again.

use super::variable::Layer;
use super::{Flow, Idle, Walk};
use crate::diagnostic::Span;
use crate::study::lanes::code::{Branch, Op, Slot};
use crate::study::lanes::column::Mask;
use crate::study::lanes::compute::Operation;
use crate::study::lanes::wide::Wide;
use crate::syntax::ast::LogicOp;
use crate::value::Value;

/// How a condition divides the active lanes.
enum Division {
    All(bool),
    Split { yes: Mask, no: Mask },
}

/// The lanes of `a` and `b`, which parted from those active `before`.
fn reunited(a: &Mask, b: &Mask, before: Mask) -> Mask {
    if a.count() + b.count() == before.count() { before } else { a.or(b) }
}

impl Walk<'_> {
    #[inline]
    fn divide(&mut self, condition: Wide, span: Span) -> Flow<Division> {
        let yes = match &condition {
            Wide::Flags(flags) => flags.and(&self.active),
            Wide::Same(Value::True) => return Ok(Division::All(true)),
            Wide::Same(Value::False) => return Ok(Division::All(false)),
            _ => {
                let truth = self.apply(Operation::Truth, &[condition], span)?;
                return self.divide(truth, span);
            }
        };
        Ok(match yes.count() {
            0 => Division::All(false),
            count if count == self.active.count() => Division::All(true),
            _ => Division::Split { no: self.active.and_not(&yes), yes },
        })
    }

    #[inline(never)]
    pub(super) fn branch(&mut self, branch: &Branch) -> Flow<()> {
        let condition = self.eval(&branch.condition)?;
        let (yes, no) = match self.divide(condition, branch.span)? {
            Division::All(truth) => {
                return self.run(if truth { &branch.then } else { &branch.otherwise });
            }
            Division::Split { yes, no } => (yes, no),
        };
        let before = std::mem::replace(&mut self.active, yes);
        let then = self.run(&branch.then);
        let after_then = std::mem::replace(&mut self.active, no);
        let otherwise = self.run(&branch.otherwise);
        match (&then, &otherwise) {
            (Ok(()), Ok(())) => self.active = reunited(&after_then, &self.active, before),
            (Ok(()), Err(Idle)) => self.active = after_then,
            (Err(Idle), _) => {}
        }
        then.or(otherwise)
    }

    #[inline(never)]
    pub(super) fn branch_value(&mut self, branch: &Branch) -> Flow {
        let condition = self.eval(&branch.condition)?;
        match self.divide(condition, branch.span)? {
            Division::All(truth) => self.eval(if truth { &branch.then } else { &branch.otherwise }),
            Division::Split { yes, no } => {
                let before = self.active.clone();
                let then = self.within(yes, |this| this.eval(&branch.then));
                let otherwise = self.within(no, |this| this.eval(&branch.otherwise));
                self.rejoin(then, otherwise, before)
            }
        }
    }

    #[inline(never)]
    pub(super) fn logic(&mut self, op: LogicOp, [left, right]: &[Op; 2], span: Span) -> Flow {
        let mut left = self.eval(left)?;
        if matches!(left, Wide::Boxed(_)) {
            self.calculator.simplify(&mut left, &self.active);
        }
        let finish = |this: &mut Self, left: Wide| match this.eval(right)? {
            right if right.is_boolean() && left.is_single() => Ok(right),
            right => this.apply(Operation::Logic(op), &[left, right], span),
        };
        if left.is_collection() {
            return finish(self, left);
        }
        let decisive = op == LogicOp::Or;
        match self.divide(left, span)? {
            Division::All(truth) if truth == decisive => Ok(decisive.into()),
            Division::All(truth) => finish(self, truth.into()),
            Division::Split { yes, no } => {
                let before = self.active.clone();
                let (decided, open) = if decisive { (yes, no) } else { (no, yes) };
                let open = self.within(open, |this| finish(this, (!decisive).into()));
                self.rejoin(Some(Layer { lanes: decided, value: decisive.into() }), open, before)
            }
        }
    }

    #[inline(never)]
    pub(super) fn labelled(&mut self, label: Slot, body: &Op) -> Flow {
        let before = self.active.clone();
        let arrived = self.within(before.clone(), |this| this.eval(body));
        let left = self.variables[label.0].take(&mut self.calculator.symbols);
        self.rejoin(arrived, left, before)
    }

    /// Runs `work` for `lanes`, and gives those that reach its end.
    fn within(&mut self, lanes: Mask, work: impl FnOnce(&mut Self) -> Flow) -> Option<Layer> {
        self.active = lanes;
        work(self).ok().map(|value| Layer { lanes: self.active.clone(), value })
    }

    /// Goes on with the lanes of both `a` and `b`, and gives their values as one.
    fn rejoin(&mut self, a: Option<Layer>, b: Option<Layer>, before: Mask) -> Flow {
        let joined = match (a, b) {
            (Some(a), Some(mut b)) => {
                let lanes = reunited(&a.lanes, &b.lanes, before);
                self.calculator.symbols.overwrite(&mut b.value, &a.lanes, &a.value, &lanes);
                Layer { lanes, value: b.value }
            }
            (a, b) => a.or(b).ok_or(Idle)?,
        };
        self.active = joined.lanes;
        Ok(joined.value)
    }
}
