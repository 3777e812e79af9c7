//! Closures, calls and the functions that they reach.

use std::rc::Rc;

use foldhash::HashMap;

use super::builtins::Arg;
use super::flow::{Env, Join, Point, Slot};
use super::ownership::Roots;
use super::streams::Lazy;
use super::study::{Source, Study};
use super::value::Val;
use super::variables::Contents;
use super::{Flow, Lowering};
use crate::builtins::Builtin;
use crate::compile::flat::{Binary, Builder, Callee, Function, Inst, Operand};
use crate::compile::types::*;
use crate::compile::word::{self, Code};
use crate::library;
use crate::tree::{Deferred, LocalId, Node, NodeKind, Variable};
use crate::value::{Closure, CodeId, Text, UnitId, Value};

impl<'s, 'a> Lowering<'s, 'a> {
    /// A function takes the depth of calls, its closure if that has captures, and its arguments.
    pub fn function(study: &'s mut Study<'a>, instance: usize) -> Function {
        let (module, code) = (study.module, study.instances[instance].code);
        let unit = code.map(|(_, unit)| &**module.program.unit(unit));
        let (body, locals) =
            unit.map_or((&module.body, &module.locals), |unit| (&unit.body, &unit.locals));
        let param_count =
            unit.map_or(0, |unit| 1 + usize::from(!unit.captures.is_empty()) + unit.param_count);
        let slots = Rc::new(vec![Slot::default(); locals.len()]);
        let mut this = Self {
            code: Builder::new(param_count, locals.len()),
            liveness: study.liveness(code.map(|(_, unit)| unit)),
            env: Env {
                slots,
                assigned: study.instances[instance].assigned_before,
                look_ups: Vec::new(),
            },
            changes: vec![0; locals.len()],
            loop_count: 0,
            point: Point::Before(body.id),
            span: body.span,
            depth: 0.into(),
            unrolled: 1,
            held: Vec::new(),
            lenders: HashMap::default(),
            destinations: Vec::new(),
            loops: Vec::new(),
            returns: Vec::new(),
            study,
            instance,
            locals,
        };
        let _ = this.body(code, body);
        this.code.finish()
    }

    fn body(&mut self, code: Option<(Code, UnitId)>, body: &'a Node) -> Flow<()> {
        match code {
            Some((code, unit)) => self.start_call(code, unit)?,
            None => self.seed().map(|()| self.start_trial())?,
        }
        self.point = Point::After(body.id);
        let val = self.call_body(self.point, body)?;
        let val = if code.is_some() { self.settle(val)? } else { val };
        let word = self.word(val);
        self.code.push(Inst::Return(word));
        let instance = &mut self.study.instances[self.instance];
        let before = (instance.result, instance.result_loan, instance.assigned_after);
        self.study.types.widen(&mut instance.result, val.ty);
        if let Some(loan) = val.loan.filter(|_| val.ty.may(COLLECTION)) {
            instance.result_loan =
                Some(Roots { locals: 0, ..loan } | instance.result_loan.unwrap_or_default());
        }
        instance.assigned_after &= self.env.assigned;
        let has_changed =
            before != (instance.result, instance.result_loan, instance.assigned_after);
        self.study.has_changed |= has_changed && code.is_some();
        Ok(())
    }

    fn start_call(&mut self, code: Code, unit: UnitId) -> Flow<()> {
        let unit = self.study.module.program.unit(unit);
        for local in (0..self.locals.len() as u32).map(LocalId) {
            if self.liveness.is_live_before(unit.body.id, local) {
                self.assign_local(local, Val::NULL);
            }
        }
        self.depth = self.code.push(Inst::Param(0));
        let first_arg = 1 + u32::from(!unit.captures.is_empty());
        let capture_types = self.study.types.closures.get(&code).cloned().unwrap_or_default();
        for (at, (local, ty)) in unit.captures.iter().zip(capture_types).enumerate() {
            let closure = Val::new(self.code.push(Inst::Param(1)), self.study.types.closure(code));
            let capture = self.load_part(closure, word::ITEMS + 8 * at as i32);
            self.assign_local(*local, closure.part(capture, ty));
        }
        for at in 0..unit.param_count as u32 {
            let instance = &self.study.instances[self.instance];
            let (ty, is_owned) = (instance.params[at as usize], instance.owns[at as usize]);
            let val = Val::new(self.code.push(Inst::Param(first_arg + at)), ty);
            let borrowed = Val { param: Some(at), ..val.lent_by(Roots::NONE) };
            self.assign_local(LocalId(at), if is_owned { val } else { borrowed });
        }
        if self.study.instances[self.instance].is_recursive {
            // Deeper calls go to the evaluator, which knows just how deep it may go. Only a function
            // that recurs counts them, and the study itself may be some calls down.
            let most = self.study.machine.shared.guard.call_depth();
            let sure_depth = crate::stack::calls_without_growing(most) as u64 * 9 / 10;
            let is_shallow = self.op(Binary::Below, self.depth, sure_depth);
            let is_low = self.code.push(Inst::IsStackLow);
            let has_room = self.code.not(is_low);
            self.guard(is_shallow)?;
            self.guard(has_room)?;
        }
        // Without a loop, calls can still multiply for ever.
        if self.study.instances[self.instance].makes_calls {
            self.poll()?;
        }
        Ok(())
    }

    pub fn closure(&mut self, deferred: &Deferred, is_quote: bool) -> Flow<Val> {
        let id = CodeId::Unit(deferred.unit);
        let code = Code::new(id, is_quote);
        if deferred.captures.is_empty() {
            let wrap = if is_quote { Value::Quote } else { Value::Function };
            let closure = || wrap(Closure::within_limits(id, Text::default(), Vec::new()));
            return Ok(Val::constant(self.study.constant(Source::Code(code), closure)));
        }
        let captures: Vec<Val> =
            deferred.captures.iter().map(|local| self.local(*local, None)).collect();
        let ty = self.study.closure(code, &captures.iter().map(|val| val.ty).collect::<Vec<_>>());
        let words: Vec<Operand> = captures.into_iter().map(|val| self.share(val)).collect();
        self.object(ty, Some((word::CLOSURE, word::count(code.0 as usize).into())), &words)
    }

    /// Does `run` for whichever of `codes` the value is, and `otherwise` for any other value.
    fn dispatch(
        &mut self,
        val: Val,
        codes: Vec<Code>,
        mut run: impl FnMut(&mut Self, Code, Val) -> Flow<Val>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Val>,
    ) -> Flow<Val> {
        if codes.is_empty() {
            return otherwise(self);
        }
        let is_exhaustive = self.study.types.code(val.ty) == codes;
        let (mut is_code, mut is_other, mut end) = <(Join, Join, Join)>::default();
        let has_tag = self.is(val, CODE);
        self.fork(has_tag, &mut is_code, &mut is_other);
        let closure = val.only(CODE);
        let none_matched = self.land(is_code).and_then(|_| {
            let id = self.load_part(closure, word::SHAPE);
            codes.iter().try_for_each(|code| {
                let is_last = is_exhaustive && codes.last() == Some(code);
                let matches = if is_last {
                    1.into()
                } else {
                    self.op(Binary::Eq, id, word::count(code.0 as usize))
                };
                let (mut yes, mut no) = Default::default();
                self.fork(matches, &mut yes, &mut no);
                self.follow(yes, &mut end, |this| run(this, *code, closure));
                self.land(no).map(drop)
            })
        });
        if none_matched.is_ok() {
            self.jump(&mut is_other);
        }
        self.follow(is_other, &mut end, otherwise);
        self.land(end)
    }

    /// Runs `val` if it is a quote.
    pub fn settle(&mut self, val: Val) -> Flow<Val> {
        if !val.ty.may(QUOTE) {
            return Ok(val);
        }
        let quotes = self.study.types.code(val.ty.only(QUOTE));
        let run = |this: &mut Self, code, quote| this.call_code(code, quote, &[]);
        self.dispatch(val, quotes, run, |this| this.reached(val.only(!QUOTE)))
    }

    pub fn call_value(&mut self, callee: Val, args: &[Val]) -> Flow<Val> {
        let functions = self.study.types.code(callee.ty.only(FUNCTION));
        let run = |this: &mut Self, code, function| this.call_code(code, function, args);
        self.dispatch(callee, functions, run, |this| match args {
            [] => this.reached(callee.only(!FUNCTION)),
            _ => this.fail(),
        })
    }

    fn call_code(&mut self, code: Code, closure: Val, args: &[Val]) -> Flow<Val> {
        let program = &self.study.module.program;
        let id = match code.id() {
            CodeId::Unit(unit) => program.overload(unit, args.len()),
            CodeId::Builtin(id) => return self.builtin_on_values(library::by_id(id), args),
        };
        if program.unit(id).param_count != args.len() {
            return self.fail();
        }
        if !self.study.module.units.contains_key(&id) {
            self.study.refuse("it calls code that could not be foreseen");
            return self.fail();
        }
        let types: Vec<Ty> = args.iter().map(|arg| arg.ty).collect();
        let at = self.study.instance((code, id), &types, self.env.assigned);
        let makes_calls = &mut self.study.instances[self.instance].makes_calls;
        self.study.has_changed |= !std::mem::replace(makes_calls, true);
        let callee = &self.study.instances[at];
        let (owns, changes, uses) = (callee.owns.clone(), callee.changes, callee.uses);
        let (result, mut loan, assigned) =
            (callee.result, callee.result_loan, callee.assigned_after);

        let mut words = vec![self.op(Binary::Add, self.depth, 1)];
        words.extend((!program.unit(id).captures.is_empty()).then_some(closure.op));
        args.iter().for_each(|arg| _ = self.hold(*arg));
        for (arg, is_owned) in args.iter().zip(owns) {
            if !is_owned {
                loan = loan.map(|loan| loan | arg.loan.unwrap_or_default());
                words.push(self.word(*arg));
                continue;
            }
            self.wants_to_own(arg.param);
            let is_taken =
                arg.movable_from.is_none() && self.take_from_destination(*arg, Some(uses))?;
            words.push(if is_taken { arg.op } else { self.own(*arg) });
        }
        self.uses(uses);
        self.protect(Roots { globals: changes, locals: 0 });
        let word = self.call(Callee::Function(at as u32), words);
        self.env.assigned |= assigned;
        self.reached(Val { loan, ..Val::new(word, result) })
    }

    /// A name with arguments, which reaches `builtin` unless its variable claims the call.
    pub fn apply(
        &mut self,
        node: &Node,
        variable: Variable,
        builtin: Option<&'static Builtin>,
        args: &'a [Node],
    ) -> Flow<Lazy<'a>> {
        let (program, world) = (&self.study.module.program, &self.study.machine.world);
        let builtin = match (builtin, variable) {
            (None, Variable::Global(global)) => program.fallback(global, world),
            _ => builtin,
        };
        let as_users = |this: &mut Self| this.apply_users(node, variable, args);
        let Some(builtin) = builtin else { return as_users(self).map(Lazy::Value) };
        let contents = self.contents(variable, None);
        let is_set = self.is_set(&contents);
        let is_users = match contents {
            Contents::Set(val) | Contents::Either(val) if !args.is_empty() => {
                let claims = |code: &Code| match code.id() {
                    CodeId::Unit(unit) if code.is_quote() => {
                        matches!(program.unit(unit).body.kind, NodeKind::Lambda(_))
                    }
                    _ => true,
                };
                let claimants = self.study.types.code(val.ty).into_iter().filter(claims).collect();
                let answer = |truth: u64| Ok(Val::truth(truth.into()));
                let is_claimed = |this: &mut Self| {
                    this.dispatch(val, claimants, |_, _, _| answer(1), |_| answer(0))
                };
                let is_users = match val.ty.may(CODE) {
                    true => self.branch(is_set, is_claimed, |_| answer(0))?,
                    false => answer(0)?,
                };
                self.truth(is_users)?
            }
            _ => is_set,
        };
        let args: Vec<Arg> = args.iter().map(Arg::Node).collect();
        if is_users == 0.into() {
            return self.builtin(builtin, &args);
        }
        let as_builtin =
            |this: &mut Self| this.builtin(builtin, &args).and_then(|lazy| this.force(lazy));
        self.branch(is_users, as_users, as_builtin).map(Lazy::Value)
    }

    fn apply_users(&mut self, node: &Node, variable: Variable, args: &'a [Node]) -> Flow<Val> {
        self.point = Point::Within(node.id);
        let held = self.peek(variable, None)?;
        let callee = self.settle(held)?;
        self.point = Point::After(node.id);
        if args.is_empty() && held.ty.may(QUOTE) && callee.ty.may(FUNCTION) {
            // Whether `x()` calls what a definition gives depends on the parameters of that.
            return self.fail();
        }
        let (callee, args) = (self.hold(callee), self.operands(args)?);
        self.call_value(callee, &args)
    }
}
