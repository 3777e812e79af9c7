//! Cutting a game into stretches, for `best`.
//!
//! A *pause* is a step at which states are handed back to the caller, who may later resume them.
//! There is one at each open decision. There is also one at the head of each loop and before each
//! call that has a pause in it, so that neither is ever solved as a whole. Others stand between any
//! two steps that branch, and before a long step, so that the games which meet there are merged.
//!
//! In code that pauses, a [`StepKind::Part`] is left only round steps that are to be solved whole.

use super::effects::Effects;
use super::laziness::Laziness;
use super::link::Linked;
use super::rewards::Terms;
use super::shapes::{self, apply, as_store, block, read, temporary};
use super::step::{Action, Game, Interface, Label, Operation, Pace, Step, StepKind};
use super::{Doubt, Doubts};
use crate::builtins::Primitive;
use crate::builtins::decisions::parts::OPEN;
use crate::diagnostic::Span;
use crate::sorted::{SortedMap, SortedSet};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, Node, NodeKind, Variable};

pub struct Pause {
    pub label: Label,
    pub kind: PauseKind,
    /// The variables that may hold rewards, and how they count towards the payoff.
    pub totals: Vec<(Variable, Terms)>,
}

pub enum PauseKind {
    Junction,
    /// The next step is a call that may pause.
    Call,
    /// The options, view and player are each a constant or a variable.
    Decision {
        operands: Box<[Node; 3]>,
        target: Option<Variable>,
    },
}

/// Code that decides where the plan cannot see, as a function held in a dictionary may. It is run
/// from its start each time, with the draws and picks so far as its first answers.
pub struct Attempt {
    pub node: Node,
    /// Those answers.
    pub trail: Variable,
    /// Where the options, view and player go if it reaches another decision. Nothing else is set.
    pub asked: [Variable; 3],
    pub suspended: Label,
}

impl Pause {
    pub fn reads(&self) -> impl Iterator<Item = Variable> {
        let operands =
            if let PauseKind::Decision { operands, .. } = &self.kind { &operands[..] } else { &[] };
        operands.iter().filter_map(shapes::as_read)
    }

    pub fn target(&self) -> Option<Variable> {
        if let PauseKind::Decision { target, .. } = self.kind { target } else { None }
    }
}

struct Cutter<'a> {
    effects: &'a Effects,
    lazy: &'a Laziness,
    has_hidden_decisions: bool,
    locals: &'a mut Vec<Local>,
    labels: &'a mut Vec<Vec<Variable>>,
    step_count: &'a mut usize,
    /// The procedures that may pause.
    pausing: SortedSet<usize>,
    /// The most that may have happened on the way to each label.
    since: SortedMap<Label, Since>,
    found: Doubts,
}

/// What may have happened since the last pause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Since {
    Pause,
    /// A step that may have merged states.
    Step,
    Branch,
}

/// Adds the pauses. If it gives any doubts, the game must be planned again.
pub fn insert(game: &mut Game, linked: &Linked, effects: &Effects) -> Doubts {
    let Game { main, procedures, locals, labels, lazy, step_count, .. } = game;
    let has_hidden_decisions = linked.routines.values().any(|it| it.body.any(is_decision));
    let (pausing, found, since) = Default::default();
    let mut this = Cutter {
        effects,
        lazy,
        has_hidden_decisions,
        locals,
        labels,
        step_count,
        pausing,
        since,
        found,
    };
    procedures.iter_mut().chain([&mut *main]).for_each(|it| this.decisions(&mut it.steps));
    while let Some(number) = (0..procedures.len()).find(|it| {
        !this.pausing.contains(it) && procedures[*it].steps.iter().any(|it| this.pauses(it))
    }) {
        this.pausing.insert(number);
    }
    let pausing = this.pausing.clone();
    let cut = procedures.iter_mut().enumerate().filter(|(number, _)| pausing.contains(number));
    for procedure in cut.map(|(_, procedure)| procedure).chain([main]) {
        procedure.steps = this.junctions(std::mem::take(&mut procedure.steps), &mut Since::Pause);
    }
    this.found
}

fn is_decision(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Builtin { builtin, .. } | NodeKind::Apply { builtin: Some(builtin), .. }
        if builtin.effect.decides())
}

/// Whether running `node` takes about as long as remembering what it gives.
pub fn is_cheap(node: &Node) -> bool {
    use Primitive::{Abs, Ceil, First, Floor, Get, Last, Len, Max, Min, Same, Sign};
    !node.any(|node| match &node.kind {
        NodeKind::Builtin { builtin, .. } => !matches!(
            builtin.primitive,
            Some(Abs | Ceil | First | Floor | Get | Last | Len | Max | Min | Same | Sign)
        ),
        NodeKind::Binary(op, ..) => *op == BinaryOp::Range,
        NodeKind::While { .. } | NodeKind::For { .. } | NodeKind::Repeat { .. } => true,
        NodeKind::Dice(_) | NodeKind::Apply { .. } | NodeKind::Call { .. } => true,
        _ => false,
    })
}

fn is_long(step: &Step) -> bool {
    matches!(
        step.kind,
        StepKind::Loop { .. }
            | StepKind::Act(Action::Call { .. } | Action::Pool { .. } | Action::Each { .. })
    ) || step.children().iter().any(is_long)
}

impl Cutter<'_> {
    fn decisions(&mut self, steps: &mut Vec<Step>) {
        for mut step in std::mem::take(steps) {
            step.children_mut().into_iter().for_each(|steps| self.decisions(steps));
            let StepKind::Act(Action::Evaluate(node)) = &step.kind else {
                steps.push(step);
                continue;
            };
            let (target, value) =
                as_store(node).map_or((None, node), |(to, value)| (Some(to), value));
            match &value.kind {
                NodeKind::Builtin { builtin, args }
                    if std::ptr::eq(*builtin, &OPEN)
                        && !args.iter().any(|it| self.may_decide(it)) =>
                {
                    self.decision(args, target, value.span, steps);
                }
                _ if self.may_decide(node) => self.attempts(node, steps),
                _ => steps.push(step),
            }
        }
    }

    fn may_decide(&self, node: &Node) -> bool {
        let hides_one = |node: &Node| self.effects.hidden(node).is_some_and(|hidden| hidden.draws);
        node.any(|node| is_decision(node) || self.has_hidden_decisions && hides_one(node))
    }

    /// An operand that is stored is drawn in full, so the player is never shown half a deck.
    fn decision(
        &mut self,
        args: &[Node],
        target: Option<Variable>,
        span: Span,
        steps: &mut Vec<Step>,
    ) {
        let has_writes = args.iter().any(|arg| !self.effects.of(arg).writes.is_empty());
        let mut stores = Vec::new();
        let operands = [0, 1, 2].map(|at| match &args[at].kind {
            NodeKind::Const(_) => args[at].clone(),
            NodeKind::Read(variable @ Variable::Local(_))
                if !(has_writes
                    || self.lazy.contains(*variable)
                    || self.effects.coded.contains(variable)) =>
            {
                args[at].clone()
            }
            _ => {
                let held = temporary(self.locals, args[at].span);
                stores.push(Node::set(held, args[at].clone(), span));
                read(held, span)
            }
        });
        if !stores.is_empty() {
            steps.push(self.act(Action::Evaluate(block(stores, span)), span));
        }
        steps.push(self.pause(PauseKind::Decision { operands: operands.into(), target }, span));
    }

    fn attempts(&mut self, node: &Node, steps: &mut Vec<Step>) {
        let span = node.span;
        let [trail, pick, asked @ ..] = [(); 5].map(|()| temporary(self.locals, span));
        let [finished, suspended] = [(); 2].map(|()| self.label());
        let attempt = Attempt { node: node.clone(), trail, asked, suspended };
        let tries = vec![
            self.act(Action::Attempt(attempt), span),
            self.step(StepKind::Leave(finished), span),
        ];
        let operands = asked.map(|variable| read(variable, span));
        let answer =
            apply(Primitive::IndexOf.builtin(), vec![operands[0].clone(), read(pick, span)], span);
        let longer = apply(Primitive::Append.builtin(), vec![read(trail, span), answer], span);
        let round = vec![
            self.step(StepKind::Scope { end: suspended, name: None, steps: tries }, span),
            self.pause(PauseKind::Decision { operands: operands.into(), target: Some(pick) }, span),
            self.act(Action::Evaluate(Node::set(trail, longer, span)), span),
        ];
        let rounds = vec![self.step(StepKind::Loop { pace: Pace::Free, steps: round }, span)];
        let empty = Node::new(NodeKind::Array(Vec::new()), span);
        steps.push(self.act(Action::Evaluate(Node::set(trail, empty, span)), span));
        steps.push(self.step(StepKind::Scope { end: finished, name: None, steps: rounds }, span));
    }

    fn pauses(&self, step: &Step) -> bool {
        match &step.kind {
            StepKind::Act(Action::Pause(_)) => true,
            StepKind::Act(Action::Call { procedure, .. }) => self.pausing.contains(procedure),
            _ => step.children().iter().any(|child| self.pauses(child)),
        }
    }

    /// The actions in `step` that may have more than one outcome.
    fn branches(&self, step: &Step) -> usize {
        use Operation::{Copy, Gather, Pick, Store};
        let may_branch = |node: &Node| {
            let footprint = self.effects.of(node);
            footprint.draws || footprint.reads.iter().any(|read| self.lazy.contains(*read))
        };
        match &step.kind {
            StepKind::Act(Action::Operate { operation: Copy | Pick | Gather | Store, .. }) => 0,
            StepKind::Act(Action::Evaluate(node) | Action::Test { condition: node, .. }) => {
                may_branch(node).into()
            }
            StepKind::Act(_) => 1,
            _ => step.children().iter().map(|child| self.branches(child)).sum(),
        }
    }

    fn junctions(&mut self, old: Vec<Step>, since: &mut Since) -> Vec<Step> {
        let mut steps = Vec::new();
        for mut step in old {
            let (span, pauses) = (step.span, self.pauses(&step));
            let is_whole = matches!(step.kind, StepKind::Act(_) | StepKind::Leave(_));
            if !pauses && (is_whole || is_long(&step) || self.branches(&step) > 1) {
                self.add_whole(step, since, &mut steps);
                continue;
            }
            match &mut step.kind {
                StepKind::Act(Action::Call { args, .. }) => {
                    // The caller's locals wait unchanged, so they must share nothing with the callee.
                    let given = args.iter().copied().chain(self.lazy.globals());
                    for local in
                        self.lazy.sharers(given).into_iter().filter(|it| it.as_local().is_some())
                    {
                        let drawn = Node::set(local, read(local, span), span);
                        steps.push(self.act(Action::Evaluate(drawn), span));
                    }
                    steps.push(self.pause(PauseKind::Call, span));
                }
                StepKind::Act(Action::Pool { .. } | Action::Each { .. }) => {
                    _ = self.found.insert(Doubt::Repetition(span))
                }
                StepKind::Loop { steps, .. } => {
                    *steps = self.junctions(std::mem::take(steps), &mut Since::Pause);
                    steps.insert(0, self.pause(PauseKind::Junction, span));
                }
                StepKind::Part(inner) => {
                    self.junctions(std::mem::take(inner), since)
                        .into_iter()
                        .for_each(|it| self.fuse(it, &mut steps));
                    continue;
                }
                StepKind::Scope { end, steps: inner, .. } => {
                    *inner = self.junctions(std::mem::take(inner), since);
                    *since = self.since.remove(end).map_or(*since, |other| other.max(*since));
                    steps.push(step);
                    continue;
                }
                _ => {}
            }
            *since = Since::Pause;
            steps.push(step);
        }
        steps
    }

    /// Adds a step with no pause in it, to be solved in one piece.
    fn add_whole(&mut self, step: Step, since: &mut Since, steps: &mut Vec<Step>) {
        let span = step.span;
        let branches = is_long(&step) || self.branches(&step) > 0;
        if branches && *since == Since::Branch || is_long(&step) && *since == Since::Step {
            steps.push(self.pause(PauseKind::Junction, span));
        }
        *since = if branches { Since::Branch } else { Since::Step.max(*since) };
        self.note_exits(&step, *since);
        match step.kind {
            StepKind::Leave(_) => {
                *since = Since::Pause;
                steps.push(step);
            }
            StepKind::Act(_) | StepKind::Part(_) => self.fuse(step, steps),
            _ => steps.push(self.step(StepKind::Part(vec![step]), span)),
        }
    }

    fn note_exits(&mut self, step: &Step, since: Since) {
        if let StepKind::Leave(label)
        | StepKind::Act(
            Action::Test { otherwise: label, .. }
            | Action::Attempt(Attempt { suspended: label, .. }),
        ) = &step.kind
        {
            let known = self.since.entry(*label).or_insert(since);
            *known = since.max(*known);
        }
        step.children().iter().for_each(|child| self.note_exits(child, since));
    }

    /// Adds `step`, as part of the last if both are cheap, which saves interning what passes between.
    fn fuse(&self, step: Step, steps: &mut Vec<Step>) {
        let is_plain = |node: &Node| {
            let footprint = self.effects.of(node);
            let is_lazy =
                footprint.reads.iter().chain(&footprint.writes).any(|it| self.lazy.contains(*it));
            is_cheap(node) && !footprint.draws && !is_lazy
        };
        match (steps.last_mut().map(|last| &mut last.kind), &step.kind) {
            (
                Some(StepKind::Act(Action::Evaluate(last))),
                StepKind::Act(Action::Evaluate(next)),
            ) if is_plain(last) && is_plain(next) => {
                *last = block(
                    vec![std::mem::replace(last, Node::null(step.span)), next.clone()],
                    step.span,
                );
            }
            _ => steps.push(step),
        }
    }

    fn pause(&mut self, kind: PauseKind, span: Span) -> Step {
        let label = self.label();
        self.act(Action::Pause(Box::new(Pause { label, kind, totals: Vec::new() })), span)
    }

    fn act(&mut self, action: Action, span: Span) -> Step {
        self.step(StepKind::Act(action), span)
    }

    fn step(&mut self, kind: StepKind, span: Span) -> Step {
        *self.step_count += 1;
        Step { id: *self.step_count - 1, kind, span, interface: Interface::default() }
    }

    fn label(&mut self) -> Label {
        self.labels.push(Vec::new());
        Label(self.labels.len() as u32 - 1)
    }
}
