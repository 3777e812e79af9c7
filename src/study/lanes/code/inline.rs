//! Lowering the calls that specialising left: those that recur, and those of a function that is
//! picked as the trial runs.
//!
//! The body is lowered afresh at each call, with slots of its own, so there is no stack to pack.
//! A function that is not known beforehand is one of those that the plan can reach, and each is
//! tried in turn. Recursion is unrolled to a depth, and the trials that go deeper desert.

use super::lower::{Lowering, desert, failure};
use super::{Op, Slot};
use crate::builtins::{self, Builtin};
use crate::diagnostic::Span;
use crate::study::lanes::compute::Operation;
use crate::tree::{Deferred, LocalId, Node, NodeKind, Role, UnitKind, Variable};
use crate::value::{Closure, CodeId, Datum, Text, UnitId, Value};

/// How many times one function may be running at once.
const MOST_RECURSION: usize = 16;

/// A recursive call is unrolled only while the tree has fewer nodes than this.
const MOST_NODES_FOR_RECURSION: usize = 5_000;

pub(super) enum Callee<'a> {
    /// A body that specialising has moved into this frame.
    Moved {
        params: &'a [LocalId],
        body: &'a Node,
    },
    Builtin(&'static Builtin),
    Unit {
        unit: UnitId,
        captures: Vec<Slot>,
    },
    /// Whatever function this slot holds.
    Unknown(Slot),
}

/// Whether reading it, or a part of it, could run code.
pub(super) fn holds_quote(value: &Value) -> bool {
    !value.is_data()
        && match value {
            Value::Array(items) => items.iter().any(holds_quote),
            Value::Dict(dict) => dict.values().any(holds_quote),
            Value::Function(closure) => closure.captures().iter().any(holds_quote),
            _ => true,
        }
}

impl<'a> Lowering<'a> {
    /// What a global holds, or that it is unset, if no trial changes that.
    pub fn fixed(&self, variable: Variable) -> Option<Option<&'a Value>> {
        let Variable::Global(global) = variable else { return None };
        (!self.reach.writes.contains(&global)).then(|| self.world.get(global))
    }

    fn fallback(&self, variable: Variable) -> Option<&'static Builtin> {
        let Variable::Global(global) = variable else { return None };
        self.program.fallback(global, self.world)
    }

    pub fn mention(&mut self, variable: Variable, span: Span) -> Op {
        match (self.fixed(variable), self.fallback(variable)) {
            (Some(Some(Value::Quote(closure))), _) => {
                let mut steps = Vec::new();
                let callee = self.known_callee(closure, span, &mut steps);
                steps.push(self.call(&callee, Vec::new(), span));
                Op::Block(steps)
            }
            (Some(None), Some(builtin)) if builtin.runs_bare() => self.builtin(builtin, &[], span),
            _ => Op::Read(self.slot(variable), span),
        }
    }

    /// `name(args)`
    pub fn applied(
        &mut self,
        variable: Variable,
        builtin: Option<&'static Builtin>,
        args: &[Node],
        span: Span,
    ) -> Op {
        let builtin = builtin.or(self.fallback(variable));
        let reached = match self.fixed(variable) {
            Some(held) => self.program.applied(held, builtin, args.len()),
            None if builtin.is_none() => None,
            None => return desert("this name is both a variable and a built-in", span),
        };
        match reached {
            Some(builtin) => self.builtin(builtin, args, span),
            None => self.call_of(&Node::new(NodeKind::Read(variable), span), args, span),
        }
    }

    pub fn call_of(&mut self, callee: &Node, args: &[Node], span: Span) -> Op {
        let mut steps = Vec::new();
        let (callee, args) = (self.callee(callee, &mut steps), self.values(args));
        steps.push(self.call(&callee, args, span));
        Op::Block(steps)
    }

    /// A function as a value.
    pub fn lambda(&mut self, code: &Deferred, span: Span) -> Op {
        if !code.captures.is_empty() {
            return desert("this function takes local variables with it", span);
        }
        let text = Text::within_limit(&*self.program.unit(code.unit).text);
        let function =
            Value::Function(Closure::within_limits(CodeId::Unit(code.unit), text, Vec::new()));
        self.value(&Node::new(NodeKind::Const(Datum::from(&function)), span))
    }

    /// What `node` is as a function. Evaluating it is added to `steps`.
    pub fn callee<'n>(&mut self, node: &'n Node, steps: &mut Vec<Op>) -> Callee<'n> {
        let span = node.span;
        match &node.kind {
            NodeKind::Callback { params, body, .. } => return Callee::Moved { params, body },
            NodeKind::Lambda(Deferred { unit, captures }) => {
                let capture = |local: &LocalId| {
                    let value = self.mention(Variable::Local(*local), span);
                    self.hold(value, steps)
                };
                return Callee::Unit {
                    unit: *unit,
                    captures: captures.iter().map(capture).collect(),
                };
            }
            NodeKind::Const(datum @ Datum::Function(_))
                if let Value::Function(closure) = datum.into() =>
            {
                return self.known_callee(&closure, span, steps);
            }
            NodeKind::Read(variable) => match (self.fixed(*variable), self.fallback(*variable)) {
                (Some(Some(Value::Function(closure))), _) => {
                    return self.known_callee(closure, span, steps);
                }
                (Some(None), Some(builtin)) if !builtin.runs_bare() => {
                    return Callee::Builtin(builtin);
                }
                _ => {}
            },
            _ => {}
        }
        let function = self.value(node);
        Callee::Unknown(self.hold(function, steps))
    }

    fn known_callee(
        &mut self,
        closure: &Closure,
        span: Span,
        steps: &mut Vec<Op>,
    ) -> Callee<'static> {
        let capture = |value: &Value| {
            let value = self.value(&Node::new(NodeKind::Const(value.into()), span));
            self.hold(value, steps)
        };
        match closure.code {
            CodeId::Builtin(id) => Callee::Builtin(builtins::by_id(id)),
            CodeId::Unit(unit) => {
                Callee::Unit { unit, captures: closure.captures().iter().map(capture).collect() }
            }
        }
    }

    pub fn call(&mut self, callee: &Callee, args: Vec<Op>, span: Span) -> Op {
        match callee {
            Callee::Builtin(builtin) => self.builtin_on(builtin, args, span),
            Callee::Moved { params, body } if params.len() == args.len() => {
                let mut steps = self.bound(params.iter().copied().zip(args));
                steps.push(self.returning(body, true));
                Op::Block(steps)
            }
            Callee::Moved { .. } => failure(span),
            Callee::Unit { unit, captures } => {
                let captures = captures.iter().map(|slot| Op::Read(*slot, span)).collect();
                self.inlined(*unit, captures, args, span)
            }
            Callee::Unknown(function) => self.dispatch(*function, args, span),
        }
    }

    fn dispatch(&mut self, function: Slot, args: Vec<Op>, span: Span) -> Op {
        let (program, mut steps) = (self.program, Vec::new());
        let args: Vec<Slot> = args.into_iter().map(|arg| self.hold(arg, &mut steps)).collect();
        let ask = |operation| Op::Apply(operation, vec![Op::Read(function, span)], span);
        let mut chain = desert("what this calls is not known beforehand", span);
        if args.is_empty() {
            chain = Op::choice(ask(Operation::IsFunction), chain, Op::Read(function, span), span);
        }
        for &id in &self.reach.units {
            let unit = program.unit(id);
            if unit.param_count == args.len() && (unit.kind == UnitKind::Lambda || !args.is_empty())
            {
                let captures =
                    (0..unit.captures.len()).map(|nth| ask(Operation::Capture(nth))).collect();
                let args = args.iter().map(|arg| Op::Read(*arg, span)).collect();
                chain = Op::choice(
                    ask(Operation::Runs(id)),
                    self.inlined(id, captures, args, span),
                    chain,
                    span,
                );
            }
        }
        steps.push(chain);
        Op::Block(steps)
    }

    fn inlined(&mut self, id: UnitId, captures: Vec<Op>, args: Vec<Op>, span: Span) -> Op {
        let unit = self.program.unit(id);
        let running = self.frames.iter().filter(|frame| frame.unit == Some(id)).count();
        if unit.param_count != args.len() {
            return failure(span);
        } else if running > 0
            && (running == MOST_RECURSION || self.node_count > MOST_NODES_FOR_RECURSION)
        {
            return desert("this call recurs too deeply for the lanes", span);
        }
        let declared =
            (0..).map(LocalId).zip(&unit.locals).filter(|(_, local)| local.role == Role::Declared);
        let params = (0..).map(LocalId).zip(args);
        let values = params.chain(unit.captures.iter().copied().zip(captures));
        self.in_frame(id, |this| {
            let mut steps = this.bound(values.chain(declared.map(|(local, _)| (local, Op::Null))));
            steps.push(this.returning(&unit.body, true));
            Op::Block(steps)
        })
    }

    fn bound(&mut self, values: impl Iterator<Item = (LocalId, Op)>) -> Vec<Op> {
        values.map(|(local, value)| Op::store(self.slot(Variable::Local(local)), value)).collect()
    }
}
