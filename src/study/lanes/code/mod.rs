//! The tree that the lanes walk: a plan with fewer kinds of node.
//!
//! Every way of leaving (`break`, `continue`, `return`, a failed `given`) is an [`Op::Leave`], every
//! loop is an [`Op::Loop`], and everything that only computes is an [`Op::Apply`]. It holds no
//! `Value`, so threads share it.

mod calls;
mod inline;
mod liveness;
mod loops;
mod lower;
mod stores;

use super::compute::Operation;
use crate::diagnostic::Span;
use crate::syntax::ast::{Dice, LogicOp};
use crate::value::Datum;

pub use lower::lower;

pub struct Code {
    /// Worth the result of each trial that it finishes.
    pub root: Op,
    pub constants: Vec<Datum>,
    /// The variables of the plan, and the constant that each starts as, if it is set.
    pub starting: Vec<(Slot, Option<Constant>)>,
    pub slot_count: usize,
}

/// A variable of the plan, a temporary, or a label. A label holds the lanes that have left for it,
/// with the value that each left with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub usize);

#[derive(Clone, Copy)]
pub struct Constant(pub usize);

pub enum Op {
    Null,
    Constant(Constant),
    Read(Slot, Span),
    /// Worth null. It `merges` unless no idle lane will read the variable before setting it.
    Store {
        slot: Slot,
        value: Box<Op>,
        merges: bool,
    },
    Update(Box<Update>),
    Apply(Operation, Vec<Op>, Span),
    Draw(Draw, Vec<Op>, Span),
    Logic(LogicOp, Box<[Op; 2]>, Span),
    Block(Vec<Op>),
    If(Box<Branch>),
    /// Runs its body, then takes back the lanes that have left for the label.
    Labelled(Slot, Box<Op>),
    Leave(Slot, Box<Op>),
    Loop(Box<Loop>),
    Collect(Box<Collect>),
    /// Gives every variable its starting value, for a new attempt at the trial.
    Restart(Span),
    /// Hands the lanes that reach it to the evaluator, for this reason.
    Desert(String, Span),
}

pub struct Branch {
    pub condition: Op,
    pub then: Op,
    pub otherwise: Op,
    pub span: Span,
}

/// A store into a part of a variable. It is worth null.
pub struct Update {
    pub slot: Slot,
    /// The key for each step to the part, and then the value.
    pub args: Vec<Op>,
    /// Which of those steps are `.name` and not `[index]`.
    pub are_fields: Vec<bool>,
    pub merges: bool,
    pub span: Span,
}

/// Repeats its body until every lane has left.
pub struct Loop {
    pub body: Op,
    pub draws: bool,
    /// The slots that it mentions, which packing moves.
    pub cargo: Vec<Cargo>,
    /// Its place in the table of [`liveness`].
    id: usize,
}

pub struct Cargo {
    pub slot: Slot,
    /// Whether a round may read what the one before left in it.
    pub goes_in: bool,
    /// Whether the loop may set it for the code that follows.
    pub comes_out: bool,
}

/// An array of `count` values of `body`, as for `#` and `map`.
pub struct Collect {
    pub count: Op,
    /// Holds the position of the value that is being made.
    pub position: Slot,
    pub body: Op,
    /// Whether only the sum of the array is used.
    pub is_summed: bool,
    pub span: Span,
    id: usize,
}

#[derive(Clone, Copy)]
pub enum Draw {
    Dice(Dice),
    Die,
    Choose,
    Chance,
    Random,
    Normal,
    Shuffle,
    Sample,
    Deal,
}

impl Op {
    fn store(slot: Slot, value: Self) -> Self {
        Self::Store { slot, value: Box::new(value), merges: true }
    }

    fn leave(label: Slot, value: Self) -> Self {
        Self::Leave(label, Box::new(value))
    }

    fn choice(condition: Self, then: Self, otherwise: Self, span: Span) -> Self {
        Self::If(Box::new(Branch { condition, then, otherwise, span }))
    }

    /// Runs `otherwise` in the lanes where `condition` is false.
    fn unless(condition: Self, otherwise: Self, span: Span) -> Self {
        Self::choice(condition, Self::Null, otherwise, span)
    }
}
