//! From a study's tree to the steps that the solver walks.
//!
//! 1. [`link`] gathers the code of the module into one frame.
//! 2. [`flatten`] splits it where it draws, loops, jumps or uses a lazy value. The rest stays
//!    whole, for the evaluator.
//! 3. [`liveness`] goes backwards to find what can still matter at each step: see [`Demand`].
//! 4. [`interface`] works out what each step depends on, so that its results can be remembered.
//!
//! Some facts are cheaper to check than to prove, such as that a counter holds a number. The plan
//! assumes them and the walk checks. If one fails, it becomes a [`Doubt`], and planning starts
//! over.

mod calls;
mod counters;
mod demand;
mod eager;
mod effects;
mod elementwise;
mod endings;
mod faces;
mod flatten;
mod interface;
mod intrinsics;
mod laziness;
mod link;
mod liveness;
mod loops;
mod means;
mod operations;
mod order;
mod passed;
mod pauses;
mod rewards;
mod scans;
mod shapes;
mod step;
mod stores;
mod symmetry;
mod uses;

use foldhash::HashSet;

pub use demand::{Demand, Demands, Detail, End, Keep};
pub use intrinsics::unguarded;
pub use link::{Linked, link};
pub use pauses::{Attempt, PauseKind, is_cheap};
pub use rewards::{Key, Term};
pub use shapes::{huge_die, mentions, named};
pub use step::{
    Action, Countdown, Game, Interface, Label, Operation, Pace, Passed, Procedure, Quantifier,
    Step, StepKind, Sweep,
};

pub use symmetry::{Form, Symmetry, fair_die};

use crate::diagnostic::Span;
use crate::tree::{Local, Role, Variable};

/// What is wanted of a game's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asked {
    Distribution,
    /// `divides` says that the mean of a quotient may be taken as the quotient of the mean.
    Mean {
        divides: bool,
    },
}

/// An assumption that has turned out false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// The operand here is not the plain value that it was taken for.
    Operand(Span),
    /// The repetitions of the `#` or the `map` here must be taken in turn.
    Repetition(Span),
    /// The operators here must go through their arrays pair by pair. It has a bit for each operand
    /// that is an array.
    Pairing(Span, u64),
    /// Each card is asked something else here, so that states merge better if the cards are drawn.
    Question(Span),
    /// The deck here is looked at again after its scan, so it must be drawn in full anyway.
    Scan(Span),
    /// The variable cannot be carried beside the state as a counter.
    Counter(Variable),
    TemporaryCounter(Span),
    /// The order of the array that is made here, or of the calls that make it, can be seen.
    Order(Span),
    /// The faces of the die here are more than labels, so its pool is better left lazy.
    Labels(Span),
    /// Trellises keep apart too many states that would merge if their pools were split.
    Trellises,
}

pub type Doubts = HashSet<Doubt>;

impl Doubt {
    /// Temporaries are numbered afresh in each plan, so one goes by its place in the script.
    pub fn counter(variable: Variable, locals: &[Local]) -> Self {
        match variable {
            Variable::Local(local) if locals[local.0 as usize].role == Role::Temporary => {
                Self::TemporaryCounter(locals[local.0 as usize].span)
            }
            _ => Self::Counter(variable),
        }
    }
}

pub fn plan(linked: &Linked, doubts: &mut Doubts) -> Game {
    loop {
        let (mut game, effects) = flatten::flatten(linked, doubts);
        let mut found = if linked.is_open {
            pauses::insert(&mut game, linked, &effects)
        } else {
            Doubts::default()
        };
        if found.is_empty() {
            found = liveness::analyse(&mut game, &effects, doubts);
        }
        if found.is_empty() && !linked.is_open {
            let rolls = symmetry::find(&mut game, &effects);
            let is_wrong =
                |guess: &&Doubt| matches!(guess, Doubt::Labels(roll) if !rolls.contains(roll));
            found.extend(game.guesses.iter().filter(is_wrong));
        }
        if found.is_empty() {
            interface::complete(&mut game, &effects, doubts);
            if let Asked::Mean { divides } = linked.asked {
                means::find_rewards(&mut game, &effects, divides);
            }
            if linked.is_open {
                rewards::find(&mut game, &effects);
            }
            return game;
        }
        doubts.extend(found);
    }
}
