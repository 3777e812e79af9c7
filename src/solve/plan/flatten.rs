//! Splitting a tree into steps.
//!
//! A node *needs steps* if it draws, reads a lazy value, jumps out of itself or may loop for ever.
//! Each such operand is moved out into a temporary, so that states can merge between one draw and
//! the next. Everything else is *plain*, and goes to the evaluator in one piece.

use std::sync::Arc;

use super::effects::Effects;
use super::laziness::Laziness;
use super::link::Linked;
use super::shapes::{self, apply, as_store, named, read, temporary};
use super::step::{Action, Game, Interface, Label, Pace, Procedure, Step, StepKind};
use super::{Doubts, intrinsics, loops};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::sorted::SortedSet;
use crate::syntax::ast::LogicOp;
use crate::tree::{Local, Node, NodeKind, Variable};
use crate::value::{Datum, UnitId};

const LONGEST_CHAIN: usize = 16;

/// Where a node's value goes.
#[derive(Clone, Copy)]
pub enum Sink {
    Nowhere,
    Into(Variable),
}

impl Sink {
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::Nowhere => None,
            Self::Into(variable) => Some(variable),
        }
    }
}

pub struct Flattener<'a> {
    pub linked: &'a Linked,
    pub doubts: &'a Doubts,
    pub effects: Effects,
    pub lazy: Laziness,
    /// The variables that are never lazy.
    pub drawn_in_full: SortedSet<Variable>,
    /// The arrays that the open `for` loops only append to.
    pub growing: Vec<Variable>,
    pub guesses: Doubts,
    pub locals: Vec<Local>,
    pub steps: Vec<Step>,
    step_count: usize,
    label_count: u32,
    /// Where `break` and `continue` lead in each open loop.
    pub loops: Vec<(Label, Label)>,
    /// Where `return` leads in each open call.
    pub returns: Vec<(Label, Sink)>,
    /// The units that are called, by the number of their procedure.
    pub called: Vec<UnitId>,
}

/// A variable may be found to be lazy after code that reads it, so this repeats until none is.
pub fn flatten(linked: &Linked, doubts: &Doubts) -> (Game, Effects) {
    let is_named =
        |it: Variable| it.as_local().is_none_or(|it| (it.0 as usize) < linked.locals.len());
    let mut known = Laziness::default();
    loop {
        let (game, effects) = flatten_once(linked, doubts, known.clone());
        let found = game.lazy.restricted(is_named);
        if found == known {
            return (game, effects);
        }
        known = found;
    }
}

fn flatten_once(linked: &Linked, doubts: &Doubts, lazy: Laziness) -> (Game, Effects) {
    let mut this = Flattener {
        linked,
        doubts,
        effects: linked.effects.clone(),
        lazy,
        drawn_in_full: super::eager::hands(&linked.main),
        growing: Vec::new(),
        guesses: Doubts::default(),
        locals: linked.locals.clone(),
        steps: Vec::new(),
        step_count: 0,
        label_count: Label::FIRST_SCOPE.0,
        loops: Vec::new(),
        returns: Vec::new(),
        called: Vec::new(),
    };
    let result = this.full_temporary(linked.main.span);
    let steps =
        this.gather(|this| this.function(None, &linked.main, Sink::Into(result), linked.main.span));
    let main = Procedure::new("".into(), Vec::new(), result, steps);
    let mut procedures = Vec::new();
    while let Some(&unit) = this.called.get(procedures.len()) {
        procedures.push(this.procedure(unit));
    }
    let Flattener { effects, lazy, guesses, locals, step_count, label_count, .. } = this;
    // A procedure is given each lazy global that shares with anything that some procedure sees.
    let seen = procedures
        .iter()
        .flat_map(|it| it.params.iter().chain(&it.footprint.reads).chain(&it.footprint.writes));
    let mut globals = lazy.sharers(seen.copied());
    globals.retain(|variable| variable.as_local().is_none());
    for procedure in &mut procedures {
        procedure.footprint.reads.extend(&globals);
        procedure.footprint.writes.extend(&globals);
    }
    let labels = vec![Vec::new(); label_count as usize];
    (
        Game {
            main,
            procedures,
            locals,
            labels,
            lazy,
            rewards: SortedSet::new(),
            recursions_are_paid: false,
            has_trellises: !doubts.contains(&super::Doubt::Trellises),
            guesses,
            step_count,
        },
        effects,
    )
}

impl Flattener<'_> {
    pub fn needs_steps(&self, node: &Node) -> bool {
        self.has_part_with_steps(node) || shapes::jumps_out(node)
    }

    fn has_part_with_steps(&self, node: &Node) -> bool {
        let needs_steps_itself = match &node.kind {
            _ if shapes::is_study(node) => return false,
            NodeKind::While { condition, body } => {
                !matches!(loops::pace(condition, body), Pace::Bounded(_))
            }
            NodeKind::Set { target, .. } => {
                let mut is_lazy = false;
                target.each_place(&mut |it| {
                    is_lazy |= !it.path.is_empty() && self.lazy.contains(it.variable)
                });
                is_lazy
            }
            _ => self.as_lazy(node).is_some() || self.effects.draws_here(node),
        };
        needs_steps_itself
            || node.children().into_iter().any(|child| self.has_part_with_steps(child))
    }

    /// Adds the steps that work out `node`.
    pub fn lower(&mut self, node: &Node, sink: Sink) {
        let span = node.span;
        if let Some(statements) = self.shorter_chains(node) {
            return self.block(&statements, sink);
        }
        if !self.needs_steps(node) {
            return self.evaluate(node.clone(), sink);
        }
        if self.question(node, sink) {
            return;
        }
        match &node.kind {
            NodeKind::Block(statements) => self.block(statements, sink),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise, sink, span),
            NodeKind::Logic(op, left, right)
                if self.needs_steps(right) && !self.maps_pool(node) =>
            {
                self.logic(*op, left, right, sink, span);
            }
            NodeKind::While { condition, body } => {
                self.while_loop(condition, body, span);
                self.evaluate(Node::null(span), sink);
            }
            NodeKind::For { variable, items, body } => {
                self.for_loop((*variable).into(), items, body, span);
                self.evaluate(Node::null(span), sink);
            }
            NodeKind::Repeat { count, body } if !shapes::gives_bare_quote(body) => {
                self.repeat(count, body, sink, span);
            }
            NodeKind::Dice(dice) if let Some(throws) = self.explosions(dice, span) => {
                self.lower(&throws, sink);
            }
            NodeKind::Break | NodeKind::Continue => {
                let (end, again) = *self.loops.last().expect("the resolver has checked this");
                let is_break = matches!(node.kind, NodeKind::Break);
                self.push(StepKind::Leave(if is_break { end } else { again }), span);
            }
            NodeKind::Return(value) => {
                let (end, sink) = *self.returns.last().expect("the resolver has checked this");
                self.lower(value, sink);
                self.push(StepKind::Leave(end), span);
            }
            NodeKind::Inlined { name, body } if self.effects.hidden(node).is_some() => {
                let quote = self.temporary_for(node);
                self.function(Some(name.clone()), body, Sink::Into(quote), span);
                self.evaluate(read(quote, span), sink);
            }
            NodeKind::Inlined { name, body } => self.function(Some(name.clone()), body, sink, span),
            _ => match as_store(node) {
                Some((variable, value)) if self.may_store_directly(variable, value, sink) => {
                    self.lower(value, Sink::Into(variable));
                    if sink.variable().is_some() {
                        self.lower(&read(variable, span), sink);
                    }
                }
                _ => self.operation(node, sink),
            },
        }
    }

    /// A long chain of operators as several short ones, since planning looks at each node again for
    /// each one above it.
    fn shorter_chains(&mut self, node: &Node) -> Option<Vec<Node>> {
        let left = |node| {
            if let &Node { kind: NodeKind::Binary(_, ref left, _), .. } = node {
                Some(&**left)
            } else {
                None
            }
        };
        let mut chain: Vec<&Node> = std::iter::successors(Some(node), |node| left(*node)).collect();
        if chain.len() <= 2 * LONGEST_CHAIN {
            return None;
        }
        let (mut so_far, mut statements) = (chain.pop()?.clone(), Vec::new());
        for (at, link) in chain.into_iter().rev().enumerate() {
            if at % LONGEST_CHAIN == LONGEST_CHAIN - 1 {
                let (span, held) = (so_far.span, self.temporary(so_far.span));
                statements.push(Node::set(
                    held,
                    std::mem::replace(&mut so_far, read(held, span)),
                    span,
                ));
            }
            let right = link.children()[1].clone();
            so_far = link.rebuilt(vec![so_far, right]);
        }
        statements.push(so_far);
        Some(statements)
    }

    fn may_store_directly(&self, variable: Variable, value: &Node, sink: Sink) -> bool {
        let can_read_back = sink.variable().is_none() || !shapes::gives_bare_quote(value);
        can_read_back && !self.linked.pinned.contains(&variable)
    }

    /// A node that evaluates all its operands, and then does one thing.
    fn operation(&mut self, node: &Node, sink: Sink) {
        use Primitive::{Choose, Deal, Sample, Shuffle};
        let span = node.span;
        if node.children().into_iter().any(shapes::gives_bare_quote) {
            return self.evaluate_whole(node, sink);
        }
        if self.call(node, sink) || self.loop_of_builtin(node, sink) {
            return;
        }
        if let Some(scan) = self.scan(node) {
            return self.lower_scan(node, &scan, sink);
        }
        if let Some(node) =
            self.with_end_replaced(node, sink).or_else(|| self.with_lazy_element(node))
        {
            return self.lower(&node, sink);
        }
        let draws = self.effects.hidden(node).is_none()
            && matches!(
                (&node.kind, named(node)),
                (NodeKind::Dice(_), _) | (_, Some((Shuffle | Sample | Deal | Choose, _)))
            )
            || shapes::huge_die(node).is_some()
            || super::symmetry::fair_die(node).is_some();
        let plain = self.with_plain_operands(node, draws);
        if draws {
            let depth = match named(node) {
                Some((Shuffle | Sample, _)) => Some(1),
                Some((Deal, _)) => Some(2),
                _ => shapes::huge_die(node).map(|_| 0),
            };
            let target = self.lazy_target(sink, depth, node);
            self.act(Action::Draw { target, node: plain }, span);
        } else if !(self.question(&plain, sink)
            || self.lazy_store(&plain, sink)
            || self.lazy_operation(&plain, sink))
        {
            self.evaluate(plain, sink);
        }
    }

    /// Leaves a node that needs steps to the evaluator, which is right but may be slow.
    pub fn evaluate_whole(&mut self, node: &Node, sink: Sink) {
        if !shapes::jumps_out(node) {
            return self.evaluate(node.clone(), sink);
        }
        let refusal = crate::diagnostic::Diagnostic::error(
            "`exact` cannot follow a jump out of this",
        )
        .hint(
            "move the `break`, `continue` or `return` to a statement of its own, or use `simulate`",
        );
        self.evaluate(Node::new(NodeKind::Fail(refusal), node.span), sink);
    }

    /// `node`, after steps that move its other operands to temporaries. A plain operand stays where
    /// it is unless that would change what it reads, or what the others do.
    pub fn with_plain_operands(&mut self, node: &Node, hoists_writes: bool) -> Node {
        let operands = node.children();
        let is_function = |operand: &Node| matches!(operand.kind, NodeKind::Callback { .. });
        let footprints: Vec<_> = operands.iter().map(|operand| self.effects.of(operand)).collect();
        let mut is_hoisted = vec![false; operands.len()];
        let mut later: Option<super::effects::Footprint> = None;
        for (at, (operand, own)) in operands.iter().zip(&footprints).enumerate().rev() {
            let writes = !own.writes.is_empty();
            let is_disturbed =
                later.as_ref().is_some_and(|later| writes || !later.writes.is_disjoint(&own.reads));
            // A store would otherwise change the very variable that it unpacks.
            let stays =
                self.as_lazy(operand).is_some() && !matches!(node.kind, NodeKind::Set { .. });
            is_hoisted[at] = !is_function(operand)
                && (is_disturbed || hoists_writes && writes || !stays && self.needs_steps(operand));
            if is_hoisted[at] {
                later.get_or_insert_default().include(own);
            }
        }
        // What is stored comes last, so its own writes keep their place.
        let others = footprints.len() - usize::from(matches!(node.kind, NodeKind::Set { .. }));
        let has_writes = footprints[..others].iter().any(|own| !own.writes.is_empty());
        let plain =
            operands.into_iter().zip(is_hoisted).map(|(operand, is_hoisted)| match is_hoisted {
                true if !has_writes && self.stays_within(node, operand) => {
                    self.with_plain_operands(operand, false)
                }
                true => read(self.hold(operand), operand.span),
                false => operand.clone(),
            });
        node.rebuilt(plain.collect())
    }

    /// The same statements, with a pool that only one of their loops reads moved into that loop.
    fn with_pool_moved(&self, statements: &[Node]) -> Option<Vec<Node>> {
        statements.iter().enumerate().find_map(|(at, statement)| {
            let NodeKind::For { variable, items, body } = &statement.kind else { return None };
            let held = shapes::as_read(items).filter(|it| it.as_local().is_some())?;
            let is_store = |it: &Node| {
                as_store(it)
                    .is_some_and(|(to, pool)| to == held && self.may_roll_in_turn(pool, body))
            };
            let (store, mut uses) = (statements[..at].iter().rposition(is_store)?, 0);
            self.linked.main.walk(&mut |node| {
                node.each_own_read(&mut |it| uses += usize::from(it == held));
                node.each_own_write(&mut |it| uses += usize::from(it == held));
            });
            let (mut moved, items) =
                (statements.to_vec(), Box::new(as_store(&statements[store])?.1.clone()));
            moved[at].kind = NodeKind::For { variable: *variable, items, body: body.clone() };
            moved.remove(store);
            (uses == 2).then_some(moved)
        })
    }

    fn block(&mut self, statements: &[Node], sink: Sink) {
        if let Some(statements) = self.with_pool_moved(statements) {
            return self.block(&statements, sink);
        }
        for (at, statement) in statements.iter().enumerate() {
            let sink = if at + 1 == statements.len() { sink } else { Sink::Nowhere };
            self.part(statement.span, |this| this.lower(statement, sink));
        }
    }

    fn branch(&mut self, arms: &[(Node, Node)], otherwise: &Node, sink: Sink, span: Span) {
        self.scope(None, span, |this, end| {
            for (condition, then) in arms {
                this.scope(None, span, |this, next| {
                    this.test(condition, next);
                    this.lower(then, sink);
                    this.push(StepKind::Leave(end), span);
                });
            }
            this.lower(otherwise, sink);
        });
    }

    /// Goes on if `condition` holds, and leaves for `otherwise` if not.
    pub fn test(&mut self, condition: &Node, otherwise: Label) {
        let span = condition.span;
        let condition = match self.needs_steps(condition) {
            true => read(self.hold(condition), span),
            false => condition.clone(),
        };
        self.act(Action::Test { condition, otherwise }, span);
    }

    fn logic(&mut self, op: LogicOp, left: &Node, right: &Node, sink: Sink, span: Span) {
        let left = read(self.hold(left), left.span);
        let deciding = Node::new(NodeKind::Const(Datum::Bool(op == LogicOp::Or)), span);
        let decides = apply(&intrinsics::DECIDES, vec![left.clone(), deciding.clone()], left.span);
        self.scope(None, span, |this, end| {
            this.scope(None, span, |this, undecided| {
                this.test(&decides, undecided);
                this.evaluate(deciding, sink);
                this.push(StepKind::Leave(end), span);
            });
            let right = read(this.hold(right), right.span);
            let both = Node::new(NodeKind::Logic(op, Box::new(left), Box::new(right)), span);
            if !this.lazy_operation(&both, sink) {
                this.evaluate(both, sink);
            }
        });
    }

    /// The body of a call, which `return` leaves.
    pub fn function(&mut self, name: Option<Arc<str>>, body: &Node, sink: Sink, span: Span) {
        self.scope(name, span, |this, end| {
            this.returns.push((end, sink));
            this.lower(body, sink);
            this.returns.pop();
        });
    }

    pub fn evaluate(&mut self, node: Node, sink: Sink) {
        let span = node.span;
        let statement = match sink.variable() {
            Some(variable) => Node::set(variable, node, span),
            None => node,
        };
        self.act(Action::Evaluate(statement), span);
    }

    /// Works out `node` into a new temporary.
    pub fn hold(&mut self, node: &Node) -> Variable {
        let held = self.temporary_for(node);
        self.part(node.span, |this| this.lower(node, Sink::Into(held)));
        held
    }

    pub fn target(&mut self, sink: Sink, span: Span) -> Variable {
        sink.variable().unwrap_or_else(|| self.temporary(span))
    }

    pub fn temporary(&mut self, span: Span) -> Variable {
        temporary(&mut self.locals, span)
    }

    /// A temporary that is never lazy.
    pub fn full_temporary(&mut self, span: Span) -> Variable {
        let held = self.temporary(span);
        self.drawn_in_full.insert(held);
        held
    }

    /// A temporary that can hold whatever `node` gives.
    pub fn temporary_for(&mut self, node: &Node) -> Variable {
        let held = self.temporary(node.span);
        self.effects.coded.extend(self.effects.gives_code(node).then_some(held));
        held
    }

    pub fn act(&mut self, action: Action, span: Span) {
        self.push(StepKind::Act(action), span);
    }

    pub fn push(&mut self, kind: StepKind, span: Span) {
        self.steps.push(Step { id: self.step_count, kind, span, interface: Interface::default() });
        self.step_count += 1;
    }

    /// The steps that `build` adds.
    pub fn gather(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = std::mem::take(&mut self.steps);
        build(self);
        std::mem::replace(&mut self.steps, outer)
    }

    /// A label greater than that of any scope that is open.
    pub fn label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn part(&mut self, span: Span, build: impl FnOnce(&mut Self)) {
        let steps = self.gather(build);
        match &steps[..] {
            [] | [Step { kind: StepKind::Act(_) | StepKind::Part(_) | StepKind::Leave(_), .. }] => {
                self.steps.extend(steps);
            }
            _ => self.push(StepKind::Part(steps), span),
        }
    }

    pub fn scope(
        &mut self,
        name: Option<Arc<str>>,
        span: Span,
        build: impl FnOnce(&mut Self, Label),
    ) {
        let end = self.label();
        let steps = self.gather(|this| build(this, end));
        self.push(StepKind::Scope { end, name, steps }, span);
    }
}
