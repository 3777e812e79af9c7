//! Reading and setting whole variables.

use super::flow::Slot;
use super::study::Source;
use super::value::Val;
use super::{Flow, Looseness, Lowering, Untyped};
use crate::compile::flat::{Address, Binary, Operand, Var, region};
use crate::compile::types::{BOXED, CODE, COLLECTION, Ty};
use crate::compile::word::{self, Code, UNSET};
use crate::tree::{LocalId, NodeId, Role, UnitKind, Variable};
use crate::value::{CodeId, Value};
use crate::world::GlobalId;

/// What a variable holds, where a global may have nothing.
pub(super) enum Contents {
    Unset,
    Set(Val),
    /// Its word is [`UNSET`] if it has no value.
    Either(Val),
}

impl Lowering<'_, '_> {
    /// If `node` is the read, a local that is not read again may be moved.
    pub fn contents(&mut self, variable: Variable, node: Option<NodeId>) -> Contents {
        match variable {
            Variable::Local(local) => Contents::Set(self.local(local, node)),
            Variable::Global(id) if self.study.written.contains(&id) => self.global(id),
            Variable::Global(id) => match self.study.machine.world.get(id) {
                Some(value) => Contents::Set(Val::constant(
                    self.study.constant(Source::Global(id), || value.clone()),
                )),
                None => Contents::Unset,
            },
        }
    }

    pub fn local(&mut self, local: LocalId, node: Option<NodeId>) -> Val {
        let Slot { ty, loan, param } = self.env.slots[local.0 as usize];
        let origin = Some((local, self.version(local)));
        let val = Val { origin, ..Val::new(self.code.get(Var(local.0)), ty) };
        if !ty.may(COLLECTION) {
            return val;
        }
        let root = self.root(local.into());
        let is_last = node.is_some_and(|node| !self.liveness.is_live_after(node, local));
        Val {
            movable_from: (is_last && loan.is_none()).then_some(root),
            param: param.filter(|_| is_last),
            ..val.lent_by(root | loan.unwrap_or_default())
        }
    }

    fn version(&self, local: LocalId) -> u32 {
        self.changes[local.0 as usize] + self.loop_count
    }

    /// The local that `val` was read from, if it has not changed since.
    pub fn local_holding(&self, val: Val) -> Option<LocalId> {
        val.origin.filter(|(local, version)| self.version(*local) == *version).map(|it| it.0)
    }

    pub fn note_change(&mut self, local: LocalId) {
        self.changes[local.0 as usize] += 1;
        self.env.look_ups.retain(|((dict, key), _)| *dict != local && *key != local);
    }

    fn global(&mut self, id: GlobalId) -> Contents {
        let (at, root) = (self.study.global(id), self.root(id.into()));
        self.uses(root.globals);
        let is_assigned =
            self.env.assigned.checked_shr(at as u32).is_some_and(|bits| bits & 1 == 1);
        if !is_assigned {
            self.study.reads_start(id);
        }
        let global = &self.study.globals[at];
        let (ty, may_be_unset) = (global.ty, !is_assigned && global.start == Some(UNSET));
        let val = Val::new(self.code.load(self.global_address(at)), ty).lent_by(root);
        if may_be_unset { Contents::Either(val) } else { Contents::Set(val) }
    }

    pub fn global_address(&self, at: usize) -> Address {
        Address::new(Operand::Pointer(self.study.globals[at].address), 0, region::GLOBALS)
    }

    pub fn is_set(&mut self, contents: &Contents) -> Operand {
        match contents {
            Contents::Unset => 0.into(),
            Contents::Set(_) => 1.into(),
            Contents::Either(val) => self.op(Binary::Ne, val.op, UNSET),
        }
    }

    /// The value that a variable holds, without running a quote.
    pub fn peek(&mut self, variable: Variable, node: Option<NodeId>) -> Flow<Val> {
        let contents = self.contents(variable, node);
        let is_set = self.is_set(&contents);
        self.guard(is_set)?;
        match contents {
            Contents::Set(val) | Contents::Either(val) => self.reached(val),
            Contents::Unset => self.fail(),
        }
    }

    pub fn mention(&mut self, variable: Variable, node: Option<NodeId>) -> Flow<Val> {
        let world = &self.study.machine.world;
        if let Variable::Global(id) = variable
            && world.get(id).is_none()
            && let Some(builtin) = self.study.module.program.fallback(id, world)
        {
            let contents = self.contents(variable, node);
            let is_set = self.is_set(&contents);
            let as_variable =
                |this: &mut Self| this.peek(variable, node).and_then(|val| this.settle(val));
            return self.branch(is_set, as_variable, |this| match builtin.to_value() {
                _ if builtin.runs_bare() => this.builtin_on_values(builtin, &[]),
                ref value @ Value::Function(ref closure) => {
                    let source = Source::Code(Code::new(closure.code, false));
                    Ok(Val::constant(this.study.constant(source, || value.clone())))
                }
                _ => this.fail(),
            });
        }
        let val = self.peek(variable, node)?;
        self.settle(val)
    }

    /// `variable set val`. It gives the value, borrowed from the variable.
    pub fn assign(&mut self, variable: Variable, val: Val) -> Flow<Val> {
        match variable {
            Variable::Global(id) => {
                self.check_not_running(id)?;
                Ok(self.assign_global(id, val))
            }
            Variable::Local(local) => Ok(self.assign_local(local, val)),
        }
    }

    pub fn assign_local(&mut self, local: LocalId, val: Val) -> Val {
        let (word, loan) = match val.movable_from {
            Some(_) => (self.own(val), None),
            None => (self.word(val), val.loan),
        };
        self.code.set(Var(local.0), word);
        self.note_change(local);
        self.set_slot(local, Slot { ty: val.ty, loan, param: val.param });
        if self.locals[local.0 as usize].role != Role::Temporary {
            self.note_type(&self.locals[local.0 as usize].name, val.ty);
        }
        Val { op: word, ..self.local(local, None) }
    }

    pub fn assign_global(&mut self, id: GlobalId, val: Val) -> Val {
        if !self.study.written.contains(&id) {
            return val;
        }
        let (at, root, word) = (self.study.global(id), self.root(id.into()), self.own(val));
        self.uses(root.globals);
        self.code.store(self.global_address(at), word);
        self.study.widen_global(at, val.ty);
        self.env.assigned |= 1_u128.checked_shl(at as u32).unwrap_or(0);
        self.note_type(self.study.module.program.global_name(id), val.ty);
        Val::new(word, val.ty).lent_by(root)
    }

    /// A definition may not `set` its own name while it runs. The evaluator knows whether it does.
    fn check_not_running(&mut self, id: GlobalId) -> Flow<()> {
        let program = &self.study.module.program;
        let is_definition = |instance: &super::study::Instance| {
            instance
                .code
                .is_some_and(|(_, unit)| program.unit(unit).kind == UnitKind::Definition(id))
        };
        if self.instance == 0 || !self.study.instances.iter().any(is_definition) {
            return Ok(());
        }
        let (Contents::Set(val) | Contents::Either(val)) = self.contents(id.into(), None) else {
            return Ok(());
        };
        let is_code = self.has_tag(val.op, word::TAG, word::CLOSURE);
        let is_data = self.code.not(is_code);
        let is_own = |code: &Code| matches!(code.id(), CodeId::Unit(unit) if program.unit(unit).kind == UnitKind::Definition(id));
        let is_pinned = !self.study.written.contains(&id);
        if is_pinned || !self.study.types.code(val.ty.only(CODE)).iter().any(is_own) {
            return Ok(());
        }
        self.guard(is_data)
    }

    fn note_type(&mut self, name: &str, ty: Ty) {
        let cause = match ty {
            _ if self.study.types.is_cut_short(ty) => Looseness::Recursive,
            _ if ty.is_opaque()
                && self.study.untyped.iter().any(|it| it.cause == Looseness::Recursive) =>
            {
                Looseness::Recursive
            }
            _ if ty.is_opaque() => Looseness::Unknown,
            _ if ty.may(BOXED) => Looseness::Boxed,
            _ => return,
        };
        if self.study.untyped.iter().all(|known| known.name != name) {
            self.study.untyped.push(Untyped { name: name.to_owned(), span: self.span, cause });
        }
    }

    /// Gives the trial's variables the values that they start with.
    pub fn start_trial(&mut self) {
        let (body, frame) = (self.study.module.body.id, self.study.machine.frame());
        for local in (0..self.locals.len() as u32).map(LocalId) {
            if self.liveness.is_live_before(body, local) {
                let value = || frame.get(local.0 as usize).cloned().unwrap_or_default();
                let val = Val::constant(self.study.constant(Source::Local(local), value));
                self.assign_local(local, val);
            }
        }
        for at in 0..self.study.globals.len() {
            // The collector reads them all, so none may keep what the last trial left.
            let global = &self.study.globals[at];
            if let Some(start) = global.start.or(global.ty.may(COLLECTION | CODE).then_some(UNSET))
            {
                self.code.store(self.global_address(at), Operand::word(start));
            }
        }
    }
}
