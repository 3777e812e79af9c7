//! The steps of a game, as the solver walks them.

use std::sync::Arc;

use super::Doubts;
use super::demand::{Demand, Demands};
use super::effects::Footprint;
use super::laziness::Laziness;
use super::pauses::{Attempt, Pause};
use crate::diagnostic::Span;
use crate::sorted::SortedSet;
use crate::tree::{Local, Node, Variable};

pub struct Game {
    pub main: Procedure,
    /// The functions that are not inlined because they recur.
    pub procedures: Vec<Procedure>,
    /// One frame holds the locals of all of them.
    pub locals: Vec<Local>,
    /// The variables that are live where each label leads.
    pub labels: Vec<Vec<Variable>>,
    pub lazy: Laziness,
    /// The variables of which only the mean matters.
    pub rewards: SortedSet<Variable>,
    /// Whether there are procedures that draw, and all that they give is only added to the payoff.
    pub recursions_are_paid: bool,
    /// The plan's guesses at what will turn out to matter, each as the doubt that would undo it.
    pub(super) guesses: Doubts,
    pub has_trellises: bool,
    pub step_count: usize,
}

pub struct Procedure {
    pub name: Arc<str>,
    pub params: Vec<Variable>,
    pub result: Variable,
    pub steps: Vec<Step>,
    /// What it may do to the globals.
    pub(super) footprint: Footprint,
    /// The variables that are live as it starts and as it ends.
    pub entry: Vec<Variable>,
    pub exit: Vec<Variable>,
}

/// Where states go when they do not go on to the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

impl Label {
    /// The next step.
    pub const ONWARD: Self = Self(0);
    /// `given` failed.
    pub const REJECTED: Self = Self(1);
    /// Too unlikely to follow further.
    pub const CUT_OFF: Self = Self(2);
    /// Caught in a loop with no way out.
    pub const ENDLESS: Self = Self(3);
    /// Waiting on a call that is still being solved.
    pub const CIRCULAR: Self = Self(4);
    /// Waiting on a call that is deeper than the solver has gone yet.
    pub const TOO_DEEP: Self = Self(5);
    /// Labels from here on are the ends of scopes.
    pub const FIRST_SCOPE: Self = Self(6);

    pub fn is_waiting(self) -> bool {
        matches!(self, Self::CIRCULAR | Self::TOO_DEEP)
    }
}

pub struct Step {
    /// Its number in the game.
    pub id: usize,
    pub kind: StepKind,
    pub span: Span,
    pub interface: Interface,
}

pub enum StepKind {
    Act(Action),
    /// Steps that may be solved once for each value of what they read.
    Part(Vec<Step>),
    /// `name` is that of an inlined definition, for the chain of calls in an error.
    Scope {
        end: Label,
        name: Option<Arc<str>>,
        steps: Vec<Step>,
    },
    Leave(Label),
    /// Goes round until every state has left.
    Loop {
        pace: Pace,
        steps: Vec<Step>,
    },
}

/// A step that is worked out for one state at a time. No node in it jumps out of itself.
pub enum Action {
    /// The evaluator runs it. Any draws that it makes are enumerated.
    Evaluate(Node),
    Test {
        condition: Node,
        otherwise: Label,
    },
    /// Dice, or a built-in that draws. Its arguments neither draw nor write.
    Draw {
        target: Variable,
        node: Node,
    },
    /// `count # element`, where `steps` set `element` independently each time.
    Pool {
        target: Variable,
        count: Node,
        element: Variable,
        steps: Vec<Step>,
    },
    /// `node` does one thing to operands that may be lazy. It neither draws nor sets anything.
    Operate {
        target: Variable,
        operation: Operation,
        node: Node,
    },
    /// `map` or `filter` with a function that draws: `steps` set `element` from `param`.
    Each {
        target: Variable,
        items: Node,
        filters: bool,
        param: Variable,
        element: Variable,
        steps: Vec<Step>,
    },
    Call {
        target: Variable,
        procedure: usize,
        args: Vec<Variable>,
    },
    /// Only for `best`. Every state leaves, and may be resumed at the next step.
    Pause(Box<Pause>),
    Attempt(Attempt),
}

/// The ways to use a lazy value without drawing all of it. Each operand is a variable or a constant.
pub enum Operation {
    Copy,
    /// Picks from its first operand by position alone, as `take` and an index do.
    Pick,
    /// Picks from its first operand by rank alone, as `sort` and `median` do.
    Rank,
    /// `sort`, `min` or `max` with a function for the key.
    ByKey,
    /// An array in brackets, `append` or `concat`.
    Gather,
    /// `update`, or a store at an index.
    Store,
    Without,
    /// Operators or `map`, on the elements of those of these variables that hold arrays.
    Elementwise(Vec<Variable>),
    /// The same, to decide which elements of the first of them stay: `filter`, or a selection.
    Select(Vec<Variable>),
    /// Asks the same of each element of the array in this variable.
    Count(Variable, Quantifier),
    /// Any function of the die or card in this variable.
    Function(Variable),
    /// The elements that its operand may have.
    Faces,
    /// Forgets what a loop has passed of an array. The labels are the ways out of the loop.
    Forget(Passed, Vec<Label>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passed {
    /// Those before a position.
    Positions,
    /// Those below a whole number, or else those that are not in an array.
    Faces,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    HowMany,
    Any,
    All,
}

/// What is known of how a loop goes round. It picks the method, and never changes the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// It counts its way to an end.
    Bounded(Option<Countdown>),
    /// The variable moves one way each time round, so if it matters no state comes twice.
    Clocked(Variable),
    Free,
}

/// How a loop ends, if nothing can end it sooner: `clock` moves by `stride` until it is near `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Countdown {
    pub clock: Variable,
    pub stride: i64,
    pub end: i64,
}

/// How a step meets the state. Variables that the study never writes are in none of these.
#[derive(Default)]
pub struct Interface {
    /// What is live before it.
    pub before: Vec<Variable>,
    /// What is live after it.
    pub onward: Vec<Variable>,
    /// The variables that its outcomes depend on.
    pub keys: Vec<Variable>,
    /// The variables that its outcomes give, the counters last.
    pub outputs: Vec<Variable>,
    /// The variables that it only adds to. Its outcomes give the change in them.
    pub counters: Vec<Variable>,
    /// The keys that it only adds to, but piece by piece, as in `visits[square] += 1`.
    pub tallies: Vec<Variable>,
    /// Whether it loops or calls, and so may have very many outcomes.
    pub is_long: bool,
    /// What matters of each variable before an action or a loop, and after an action.
    pub demands_before: Demands,
    pub demands_after: Demands,
    /// What matters of the value that it stores in its target.
    pub wanted: Option<Demand>,
    /// For a step that forgets, what matters of its array after the loop.
    pub later: Option<Demand>,
    /// What the action itself sets. Its other outputs are lazy, and change only by being looked at.
    pub writes: Vec<Variable>,
    /// What the action itself looks at in each lazy variable.
    pub looks: Demands,
    /// What it sets in rounds that the plan has put in another order. None of it may be live before it.
    pub scratch: Vec<Variable>,
    pub sweep: Option<Box<Sweep>>,
    pub symmetry: Option<Box<super::Symmetry>>,
}

/// A loop that does not draw, and that goes through some faces asking only how many of each there
/// are in some pools.
pub struct Sweep {
    pub arrays: Vec<Variable>,
    /// The other lazy variables that it touches.
    pub others: Vec<Variable>,
    /// Gives the faces, as the loop starts.
    pub faces: Node,
    /// The least and the greatest that a round adds to its face before asking.
    pub reach: (i64, i64),
}

impl Step {
    /// Whether it is a loop that may come back to a state.
    pub fn is_chain(&self) -> bool {
        match self.kind {
            StepKind::Loop { pace: Pace::Free, .. } => true,
            StepKind::Loop { pace: Pace::Clocked(clock), .. } => {
                !self.interface.keys.contains(&clock)
            }
            _ => false,
        }
    }

    pub fn children(&self) -> &[Step] {
        match &self.kind {
            StepKind::Part(steps)
            | StepKind::Scope { steps, .. }
            | StepKind::Loop { steps, .. }
            | StepKind::Act(Action::Pool { steps, .. } | Action::Each { steps, .. }) => steps,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Step>> {
        match &mut self.kind {
            StepKind::Part(steps)
            | StepKind::Scope { steps, .. }
            | StepKind::Loop { steps, .. }
            | StepKind::Act(Action::Pool { steps, .. } | Action::Each { steps, .. }) => Some(steps),
            _ => None,
        }
    }
}

impl Action {
    /// The code that it gives the evaluator.
    pub fn node(&self) -> Option<&Node> {
        match self {
            Self::Evaluate(node)
            | Self::Test { condition: node, .. }
            | Self::Draw { node, .. }
            | Self::Pool { count: node, .. }
            | Self::Attempt(Attempt { node, .. })
            | Self::Each { items: node, .. }
            | Self::Operate { node, .. } => Some(node),
            Self::Call { .. } | Self::Pause(_) => None,
        }
    }

    pub fn node_mut(&mut self) -> Option<&mut Node> {
        match self {
            Self::Evaluate(node)
            | Self::Test { condition: node, .. }
            | Self::Draw { node, .. }
            | Self::Pool { count: node, .. }
            | Self::Attempt(Attempt { node, .. })
            | Self::Each { items: node, .. }
            | Self::Operate { node, .. } => Some(node),
            Self::Call { .. } | Self::Pause(_) => None,
        }
    }

    pub fn target(&self) -> Option<Variable> {
        match *self {
            Self::Evaluate(_) | Self::Test { .. } | Self::Attempt(_) => None,
            Self::Pause(ref pause) => pause.target(),
            Self::Draw { target, .. }
            | Self::Pool { target, .. }
            | Self::Each { target, .. }
            | Self::Operate { target, .. }
            | Self::Call { target, .. } => Some(target),
        }
    }
}
