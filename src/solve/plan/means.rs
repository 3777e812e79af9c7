//! Finding the *rewards*: variables that the result depends on only linearly, such as a total that
//! the game adds to and never tests.
//!
//! If only the mean of the result is asked, only the mean of a reward matters, given the rest of the
//! state. States that differ only in rewards can then be one, with their average.

use super::effects::{Effects, reads_here};
use super::intrinsics::unguarded;
use super::shapes::{self, named};
use super::step::{Action, Game, Step, StepKind};
use crate::builtins::Primitive;
use crate::sorted::SortedSet;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{self, Node, NodeKind, Variable};

struct Linearity<'a> {
    effects: &'a Effects,
    /// The variables whose very values matter.
    exact: SortedSet<Variable>,
    /// Whether a quotient is linear. It is not in fractions, where `3 / 2` is a float.
    divides: bool,
}

pub fn find_rewards(game: &mut Game, effects: &Effects, divides: bool) {
    let mut this = Linearity { effects, exact: SortedSet::new(), divides };
    for procedure in &game.procedures {
        this.exact.extend(procedure.exit.iter().chain(&procedure.entry));
    }
    let mut written = SortedSet::new();
    loop {
        let before = this.exact.len();
        for procedure in game.procedures.iter().chain([&game.main]) {
            procedure.steps.iter().for_each(|step| this.step(step, &mut written));
        }
        if this.exact.len() == before {
            break;
        }
    }
    game.rewards = &written - &this.exact;
    game.rewards.retain(|variable| !game.lazy.contains(*variable));
    game.main.steps.iter_mut().for_each(|step| count_in_chains(step, &game.rewards));
}

/// Makes a counter of each reward that a chain adds to piece by piece.
fn count_in_chains(step: &mut Step, rewards: &SortedSet<Variable>) {
    step.children_mut().into_iter().flatten().for_each(|step| count_in_chains(step, rewards));
    if step.is_chain() {
        let interface = &mut step.interface;
        interface.tallies.retain(|tally| rewards.contains(tally));
        interface.keys.retain(|key| !interface.tallies.contains(key));
        interface.outputs.retain(|output| !interface.tallies.contains(output));
        interface.counters.extend(&interface.tallies);
        interface.outputs.extend(&interface.tallies);
    }
}

impl Linearity<'_> {
    fn step(&mut self, step: &Step, written: &mut SortedSet<Variable>) {
        let interface = &step.interface;
        written.extend(&interface.writes);
        match &step.kind {
            StepKind::Act(Action::Evaluate(node)) => self.visit(node, true),
            StepKind::Act(_) => self.exact.extend(&interface.keys),
            _ if step.is_chain() => {
                self.exact
                    .extend(interface.keys.iter().filter(|key| !interface.tallies.contains(key)));
                // A chain carries either the values of its counters or their means.
                if interface.counters.iter().any(|counter| self.exact.contains(counter)) {
                    self.exact.extend(interface.counters.iter().chain(&interface.tallies));
                }
            }
            _ => {}
        }
        if let StepKind::Act(Action::Pool { element, .. } | Action::Each { element, .. }) =
            step.kind
        {
            self.exact.insert(element);
        }
        step.children().iter().for_each(|step| self.step(step, written));
    }

    /// `is_linear` says that the value of `node` is only used linearly, if at all.
    fn visit(&mut self, node: &Node, is_linear: bool) {
        use NodeKind::*;
        let hidden = self.effects.hidden(node);
        self.exact.extend(hidden.into_iter().flat_map(|hidden| &hidden.reads));
        let is_linear = is_linear && hidden.is_none() && !shapes::is_study(node);
        let is_fixed = |node: &Node| self.effects.of(node).reads.is_subset(&self.exact);
        let children = node.children();
        let last = children.len().saturating_sub(1);
        let linear_children: Vec<usize> = match &node.kind {
            Read(_) if is_linear => return,
            Set { target, value } => {
                let mut is_stored_linearly = is_linear;
                target.each_place(&mut |place| {
                    is_stored_linearly &= !self.exact.contains(&place.variable);
                    for step in &place.path {
                        if let tree::Step::Index(index) = step {
                            self.visit(index, false);
                        }
                    }
                });
                return self.visit(value, is_stored_linearly);
            }
            Block(_) => (0..=last).filter(|at| is_linear || *at < last).collect(),
            While { .. } | For { .. } => vec![1],
            _ if !is_linear => Vec::new(),
            If { .. } => (0..=last).filter(|at| at % 2 == 1 || *at == last).collect(),
            Dict(_) => (1..=last).step_by(2).collect(),
            Array(_) | Binary(BinaryOp::Add | BinaryOp::Subtract, ..) => (0..=last).collect(),
            Binary(BinaryOp::Multiply, left, _) => vec![usize::from(is_fixed(left))],
            Binary(BinaryOp::Divide, ..) if self.divides => vec![0],
            Unary(UnaryOp::Negate, _) | Index { .. } | Field { .. } | Inlined { .. } => vec![0],
            _ if matches!(named(node), Some((Primitive::Sum, [_]))) => {
                return self.visit(unguarded(children[0]), true);
            }
            _ if checks_shape(node) => vec![0],
            _ => match named(node) {
                Some((Primitive::Values | Primitive::First | Primitive::Last, _)) => vec![0],
                Some((Primitive::Update | Primitive::Append, _)) => vec![0, 1],
                Some((Primitive::Get, _)) => vec![0, 2],
                Some((Primitive::Concat, _)) => (0..=last).collect(),
                _ => Vec::new(),
            },
        };
        self.exact.extend(reads_here(node));
        for (at, child) in children.into_iter().enumerate() {
            self.visit(child, linear_children.contains(&at));
        }
    }
}

/// Whether it is a check of an assumption about the shape of a value, which a mean shares.
fn checks_shape(node: &Node) -> bool {
    use super::intrinsics::{NOT_AN_ARRAY, NUMBER};
    NOT_AN_ARRAY.is_called_by(node) || NUMBER.is_called_by(node)
}
