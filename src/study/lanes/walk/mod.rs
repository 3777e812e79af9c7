//! The walk: the tree, run once for a batch of trials.
//!
//! The *active* lanes are those at the op in hand. An op that ends with none active gives [`Idle`],
//! which unwinds to the nearest place where other lanes wait. A lane that meets something the walk
//! cannot do simply stops being active, and so ends the batch without a result.

mod cards;
mod control;
mod dice;
mod draws;
mod loops;
mod stores;
mod variable;

use super::code::{Code, Op};
use super::column::{Mask, Streams, width_for};
use super::compute::{Calculator, Operation};
use super::report::{Hitch, Report};
use super::wide::Wide;
use crate::chance::Key;
use crate::diagnostic::Span;
use crate::guard::Guard;
use crate::value::{Datum, Value, ops};
use loops::Attempts;
use variable::Variable;

/// Once a lane has deserted, the rest get this many more steps. Its trial may hold the error that
/// ends the study, which an endless loop in a later trial must not hide.
const PATIENCE_STEPS: u64 = 1 << 22;

/// So few trials run quicker on the evaluator, if they are long enough for that to matter.
const FEW_TRIALS: usize = 8;
const FEW_TRIALS_STEPS: u64 = 1 << 16;

/// The lanes have lost to the evaluator once they build this many items of ordinary values for
/// each step of each trial, beyond an allowance for tables.
const ITEMS_PER_STEP: u64 = 4;
const ITEMS_ALLOWED: u64 = 1 << 20;

/// No lane is active.
struct Idle;

type Flow<T = Wide> = Result<T, Idle>;

pub(super) struct Walk<'a> {
    code: &'a Code,
    constants: Vec<Value>,
    guard: Guard,
    pub calculator: Calculator,
    pub report: Report,
    variables: Vec<Variable>,
    active: Mask,
    streams: Streams,
    attempts: Attempts,
    /// The work done so far, and the work that the evaluator would have done for the same trials.
    steps: u64,
    lane_steps: u64,
    /// The step at which the batch is given up.
    deadline: u64,
}

impl<'a> Walk<'a> {
    pub fn new(code: &'a Code, calculator: Calculator, guard: Guard) -> Self {
        let width = width_for(0);
        Self {
            code,
            constants: shared_values(&code.constants),
            guard,
            calculator,
            report: Report::default(),
            variables: Vec::new(),
            active: Mask::filled(false, width),
            streams: Streams::new(Key::from_seed(0), 0, width),
            attempts: Attempts::default(),
            steps: 0,
            lane_steps: 0,
            deadline: u64::MAX,
        }
    }

    /// Runs `count` trials from `first` on. It gives the lanes that finished, and their results.
    pub fn batch(&mut self, key: Key, first: u64, count: usize) -> (Mask, Wide) {
        let width = width_for(count);
        self.active = Mask::first(count, width);
        self.streams = Streams::new(key, first, width);
        self.variables.resize_with(self.code.slot_count, Variable::default);
        self.attempts = Attempts::default();
        self.deadline = if count <= FEW_TRIALS { self.steps + FEW_TRIALS_STEPS } else { u64::MAX };
        let results = self.eval(&self.code.root);
        self.variables.clear();
        match results {
            Ok(results) => (self.active.clone(), results),
            Err(Idle) => (Mask::filled(false, width), Wide::NULL),
        }
    }

    #[inline(always)]
    fn eval(&mut self, op: &Op) -> Flow {
        match op {
            Op::Constant(constant) => Ok(Wide::Same(self.constants[constant.0].clone())),
            Op::Read(slot, span) => self.read(*slot, *span),
            Op::Apply(operation, args, span) => self.eval_apply(*operation, args, *span),
            _ => self.eval_control(op),
        }
    }

    fn eval_apply(&mut self, operation: Operation, args: &[Op], span: Span) -> Flow {
        if let [first, second] = args {
            let args = [self.eval(first)?, self.eval(second)?];
            return self.apply(operation, &args, span);
        }
        let args = self.eval_all(args)?;
        self.apply(operation, &args, span)
    }

    fn eval_control(&mut self, op: &Op) -> Flow {
        match op {
            Op::Constant(_) | Op::Read(..) | Op::Apply(..) => self.eval(op),
            Op::Block(steps) if let [others @ .., last] = &steps[..] => {
                others.iter().try_for_each(|step| self.run(step))?;
                self.eval(last)
            }
            Op::Draw(draw, args, span) => self.draw(*draw, args, *span),
            Op::Logic(op, sides, span) => self.logic(*op, sides, *span),
            Op::If(branch) => self.branch_value(branch),
            Op::Labelled(label, body) => self.labelled(*label, body),
            Op::Collect(collect) => self.collect(collect),
            _ => self.run(op).map(|()| Wide::NULL),
        }
    }

    /// Runs `op` for its effect alone. The ops that have no value are done only here.
    fn run(&mut self, op: &Op) -> Flow<()> {
        match op {
            Op::Null => Ok(()),
            Op::Block(steps) => steps.iter().try_for_each(|step| self.run(step)),
            Op::If(branch) => self.branch(branch),
            Op::Store { slot, value, merges } => self.set(*slot, value, *merges),
            Op::Update(update) => self.update(update),
            Op::Leave(label, value) => self.set(*label, value, true).and(Err(Idle)),
            Op::Loop(repeat) => Err(self.repeat(repeat)),
            Op::Restart(span) => self.restart(*span),
            Op::Desert(reason, span) => Err(self.desert(reason, *span)),
            _ => self.eval(op).map(drop),
        }
    }

    fn eval_all(&mut self, ops: &[Op]) -> Flow<Vec<Wide>> {
        let mut values = Vec::with_capacity(ops.len());
        for op in ops {
            values.push(self.eval(op)?);
        }
        Ok(values)
    }

    fn count_steps(&mut self, steps: usize) {
        self.steps += steps as u64;
        self.lane_steps += (steps * self.active.count()) as u64;
    }

    fn apply(&mut self, operation: Operation, args: &[Wide], span: Span) -> Flow {
        self.count_steps(1);
        if let (Operation::Binary(op), [Wide::Same(Value::Int(a)), Wide::Same(Value::Int(b))]) =
            (operation, args)
            && let Some(result) = ops::small(op, *a, *b)
        {
            return Ok(Wide::Same(result));
        }
        let result = self.calculator.at_once(operation, args, &self.active).or_else(|| {
            self.report.note_slow(span, self.active.count());
            self.calculator.one_by_one(operation, args, &self.active)
        });
        if self.calculator.items_built > ITEMS_ALLOWED + ITEMS_PER_STEP * self.lane_steps {
            self.deadline = self.steps;
            return Err(
                self.desert("most of its work is on values that do not fit in columns", span)
            );
        }
        result.ok_or_else(|| self.desert("this fails, or gives too large a value", span))
    }

    /// Leaves the trials of the active lanes to the evaluator.
    #[cold]
    fn desert(&mut self, reason: &str, span: Span) -> Idle {
        self.report.note_desertion(Hitch {
            reason: reason.into(),
            span,
            trials: self.active.count() as u64,
        });
        self.deadline = self.deadline.min(self.steps + PATIENCE_STEPS);
        Idle
    }

    /// Every loop asks this once a round.
    fn may_go_on(&mut self) -> Flow<()> {
        self.steps += 1;
        if self.steps > self.deadline || self.guard.is_raised() { Err(Idle) } else { Ok(()) }
    }
}

/// Hashing a larger constant could take seconds, and cannot be interrupted.
const MOST_COMPARED_ITEMS: u64 = 1 << 20;

/// Identical constants share their memory, so that a table made for one is known for all at a glance.
fn shared_values(constants: &[Datum]) -> Vec<Value> {
    let mut seen = indexmap::IndexSet::<Value, foldhash::fast::FixedState>::default();
    let share = |value: Value| {
        if value.item_count() > MOST_COMPARED_ITEMS {
            return value;
        }
        let (first, _) = seen.insert_full(value.clone());
        if seen[first].is_identical(&value) { seen[first].clone() } else { value }
    };
    constants.iter().map(Value::from).map(share).collect()
}
