//! From a plan to the tree that the lanes walk. It never fails: code that the lanes cannot run
//! becomes an [`Op::Desert`], which costs nothing until a trial reaches it.

use std::collections::BTreeMap;

use super::inline::holds_quote;
use super::{Code, Constant, Draw, Op, Slot, liveness};
use crate::diagnostic::Span;
use crate::eval::Machine;
use crate::study::lanes::compute::Operation;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Node, NodeKind, Plan, Program, Reach, Variable};
use crate::value::{Datum, UnitId, Value};
use crate::world::World;

/// The work of [`liveness`] grows as the square of this.
const MOST_NODES: usize = 50_000;

/// Lowers `plan`, whose trials start from the machine's world and frame.
pub fn lower(plan: &Plan, reach: &Reach, m: &Machine) -> Code {
    let mut lowering = Lowering {
        program: &m.shared.program,
        world: &m.world,
        reach,
        frames: vec![Frame::default()],
        node_count: 0,
        slot_count: 0,
        constants: Vec::new(),
        loop_count: 0,
        labels: Vec::new(),
    };
    let mut root = lowering.trial(&plan.body);
    liveness::annotate(&mut root, lowering.slot_count, lowering.loop_count);

    let variables = lowering.frames.remove(0).variables;
    let starting = variables.into_iter().map(|(variable, slot)| {
        let value = match variable {
            Variable::Global(global) => m.world.get(global),
            Variable::Local(local) => Some(m.frame().get(local.0 as usize).unwrap_or(&Value::Null)),
        };
        (slot, value.filter(|value| !holds_quote(value)).map(|value| lowering.intern(value.into())))
    });
    let starting = starting.collect();
    Code { root, starting, constants: lowering.constants, slot_count: lowering.slot_count }
}

pub(super) struct Lowering<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    pub reach: &'a Reach,
    /// That of the plan, which has the globals too, and then those of the calls round the node at hand.
    pub frames: Vec<Frame>,
    pub node_count: usize,
    slot_count: usize,
    constants: Vec<Datum>,
    loop_count: usize,
    /// The labels round the node at hand, outermost first.
    labels: Vec<Label>,
}

#[derive(Default)]
pub(super) struct Frame {
    pub unit: Option<UnitId>,
    variables: BTreeMap<Variable, Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Break,
    Continue,
    Return,
    Retry,
}

struct Label {
    exit: Exit,
    slot: Slot,
    is_valued: bool,
    is_used: bool,
}

impl Lowering<'_> {
    /// A trial is a loop of attempts, which only a failed `given` goes round.
    fn trial(&mut self, body: &Node) -> Op {
        self.labelled(Exit::Return, true, |this| {
            let attempt = this.labelled(Exit::Retry, false, |this| {
                Op::Block(vec![
                    Op::Restart(body.span),
                    this.leave(Exit::Return, Some(body), body.span),
                ])
            });
            this.repeated(attempt)
        })
    }

    pub fn value(&mut self, node: &Node) -> Op {
        self.node(node, true)
    }

    pub fn values(&mut self, nodes: &[Node]) -> Vec<Op> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// The op for `node`. Unless it `is_valued`, the op may be worth anything.
    pub fn node(&mut self, node: &Node, is_valued: bool) -> Op {
        let span = node.span;
        self.node_count += 1;
        if self.node_count > MOST_NODES {
            return desert("it has too much code for the lanes", span);
        }
        let mut apply = |operation, args: &[&Node]| {
            Op::Apply(operation, args.iter().map(|arg| self.value(arg)).collect(), span)
        };
        match &node.kind {
            NodeKind::Const(datum) if datum.has_code() && holds_quote(&datum.into()) => {
                desert("it uses a quote as a value", span)
            }
            NodeKind::Const(datum) => self.constant(datum.clone()),
            NodeKind::Read(variable) => self.mention(*variable, span),
            NodeKind::Dice(dice) => Op::Draw(Draw::Dice(*dice), Vec::new(), span),
            NodeKind::Array(items) => apply(Operation::Array, &Vec::from_iter(items)),
            NodeKind::Dict(entries) => {
                let parts = entries.iter().flat_map(|(key, value)| [key, value]);
                apply(Operation::Dict, &Vec::from_iter(parts))
            }
            NodeKind::Unary(op, operand) => apply(Operation::Unary(*op), &[operand]),
            NodeKind::Binary(op @ (BinaryOp::In | BinaryOp::NotIn), sought, place)
                if let NodeKind::Binary(BinaryOp::Range, first, last) = &place.kind =>
            {
                let is_in = apply(Operation::InRange, &[sought, first, last]);
                let not = |is_in| Op::Apply(Operation::Unary(UnaryOp::Not), vec![is_in], span);
                if *op == BinaryOp::In { is_in } else { not(is_in) }
            }
            NodeKind::Binary(op, left, right) => apply(Operation::Binary(*op), &[left, right]),
            NodeKind::Index { base, index } => apply(Operation::Index, &[base, index]),
            NodeKind::Field { base, name } => {
                let args = vec![self.value(base), self.constant(Datum::Text(name.clone()))];
                Op::Apply(Operation::Field, args, span)
            }
            NodeKind::Logic(op, left, right) => {
                Op::Logic(*op, Box::new([self.value(left), self.value(right)]), span)
            }
            NodeKind::Repeat { count, body } => self.repeat(count, body, false, span),
            NodeKind::Block(statements) => self.block(statements, is_valued),
            NodeKind::If { arms, otherwise } => self.branches(arms, otherwise, is_valued),
            NodeKind::While { condition, body } => self.while_loop(condition, body),
            NodeKind::For { variable, items, body } => self.for_loop(*variable, items, body),
            NodeKind::Break => self.leave(Exit::Break, None, span),
            NodeKind::Continue => self.leave(Exit::Continue, None, span),
            NodeKind::Return(value) => self.leave(Exit::Return, Some(value), span),
            NodeKind::Set { target, value } => self.set(target, value, is_valued),
            NodeKind::Builtin { builtin, args } => self.builtin(builtin, args, span),
            NodeKind::Apply { variable, builtin, args } => {
                self.applied(*variable, *builtin, args, span)
            }
            NodeKind::Call { callee, args } => self.call_of(callee, args, span),
            NodeKind::Inlined { body, .. } => self.returning(body, is_valued),
            NodeKind::Lambda(code) => self.lambda(code, span),
            NodeKind::IsSet(global) => match self.fixed(Variable::Global(*global)) {
                Some(held) => self.constant(Datum::Bool(held.is_some())),
                None => desert("what this name means changes as it runs", span),
            },
            NodeKind::Fail(_) | NodeKind::Callback { .. } => failure(span),
            NodeKind::Define { .. } => desert("it makes a definition as it runs", span),
            NodeKind::Quote(_) => desert("it uses a quote as a value", span),
        }
    }

    /// A body that `return` leaves.
    pub fn returning(&mut self, body: &Node, is_valued: bool) -> Op {
        self.labelled(Exit::Return, is_valued, |this| this.node(body, is_valued))
    }

    fn block(&mut self, statements: &[Node], is_valued: bool) -> Op {
        let mut ops = Vec::new();
        for (position, statement) in statements.iter().enumerate() {
            let is_last = position + 1 == statements.len();
            match self.node(statement, is_valued && is_last) {
                Op::Block(inner) => ops.extend(inner),
                Op::Null | Op::Constant(_) if !(is_valued && is_last) => {}
                op => ops.push(op),
            }
        }
        if ops.len() > 1 { Op::Block(ops) } else { ops.pop().unwrap_or(Op::Null) }
    }

    fn branches(&mut self, arms: &[(Node, Node)], otherwise: &Node, is_valued: bool) -> Op {
        let last = self.node(otherwise, is_valued);
        arms.iter().rfold(last, |otherwise, (test, then)| {
            let (condition, then) = (self.value(test), self.node(then, is_valued));
            Op::choice(condition, then, otherwise, test.span)
        })
    }

    /// Lowers `body` with a new label for `exit` to leave for.
    pub fn labelled(
        &mut self,
        exit: Exit,
        is_valued: bool,
        body: impl FnOnce(&mut Self) -> Op,
    ) -> Op {
        let slot = self.temporary();
        self.labels.push(Label { exit, slot, is_valued, is_used: false });
        let body = body(self);
        match self.labels.pop().is_some_and(|label| label.is_used) {
            false => body,
            true if is_valued => Op::Labelled(slot, Box::new(body)),
            true => Op::Labelled(slot, Box::new(Op::Block(vec![body, Op::Null]))),
        }
    }

    pub fn leave(&mut self, exit: Exit, value: Option<&Node>, span: Span) -> Op {
        let Some(label) = self.labels.iter_mut().rfind(|label| label.exit == exit) else {
            return failure(span);
        };
        label.is_used = true;
        let (slot, is_valued) = (label.slot, label.is_valued);
        let value = value.map_or(Op::Null, |value| self.node(value, is_valued));
        match is_valued {
            true => Op::leave(slot, value),
            false => Op::Block(vec![value, Op::leave(slot, Op::Null)]),
        }
    }

    pub fn in_frame(&mut self, unit: UnitId, body: impl FnOnce(&mut Self) -> Op) -> Op {
        self.frames.push(Frame { unit: Some(unit), ..Frame::default() });
        let body = body(self);
        self.frames.pop();
        body
    }

    pub fn slot(&mut self, variable: Variable) -> Slot {
        let frame = if let Variable::Global(_) = variable { 0 } else { self.frames.len() - 1 };
        self.frames[frame].variables.get(&variable).copied().unwrap_or_else(|| {
            let slot = self.temporary();
            self.frames[frame].variables.insert(variable, slot);
            slot
        })
    }

    pub fn temporary(&mut self) -> Slot {
        self.slot_count += 1;
        Slot(self.slot_count - 1)
    }

    /// Adds to `steps` a store of `value` in a new temporary.
    pub fn hold(&mut self, value: Op, steps: &mut Vec<Op>) -> Slot {
        let slot = self.temporary();
        steps.push(Op::store(slot, value));
        slot
    }

    pub fn next_loop_id(&mut self) -> usize {
        self.loop_count += 1;
        self.loop_count - 1
    }

    pub fn constant(&mut self, datum: Datum) -> Op {
        if datum == Datum::Null { Op::Null } else { Op::Constant(self.intern(datum)) }
    }

    fn intern(&mut self, datum: Datum) -> Constant {
        self.constants.push(datum);
        Constant(self.constants.len() - 1)
    }
}

pub(super) fn desert(reason: impl Into<String>, span: Span) -> Op {
    Op::Desert(reason.into(), span)
}

/// An error, which the evaluator will word.
pub(super) fn failure(span: Span) -> Op {
    desert("a trial fails here", span)
}
