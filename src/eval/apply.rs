//! Applied names, which are the user's or a built-in's as things stand at the call.

use std::rc::Rc;

use super::builtin::{CallbackHost, with_values};
use super::in_place::{CHEAPLY_COPIED_ITEMS, Destination};
use super::repeat::Repeat;
use super::study::StudySite;
use super::variables::Slot;
use super::{Code, Compiler, Flow, Machine};
use crate::builtins::{self, Builtin, Fold, Study};
use crate::chance::Chance;
use crate::diagnostic::Span;
use crate::host::{Host, Nobody};
use crate::ir::Reach;
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::{CodeId, Value};
use crate::world::GlobalId;

pub(super) struct NamedCall {
    /// `None` if the call is known to be the built-in's.
    variable: Option<Variable>,
    builtin: Option<&'static Builtin>,
    args: Box<[Code]>,
    form: Form,
    span: Span,
}

/// What a built-in needs beyond the values of its arguments.
enum Form {
    Plain,
    /// A reducer whose first argument is `n # e`.
    ReducesRepeat(Rc<Repeat>),
    /// A reducer whose first argument looks like `simulate(n, e)`, and its callback if that can be
    /// had early.
    ReducesStudy(Rc<NamedCall>, Option<Node>),
    /// `mean`, whose argument looks like `exact(e)` or `fractions(e)`.
    AveragesStudy(Rc<NamedCall>),
    Study(StudySite),
    /// The argument at `position` is the body of a function with these parameters.
    Callback {
        position: usize,
        params: Box<[LocalId]>,
        body: Code,
    },
}

impl Compiler<'_> {
    pub(super) fn apply(self, node: &Node) -> Code {
        let call = self.named_call(node);
        match (call.variable, call.builtin, call.args.len()) {
            (Some(Variable::Global(global)), None, 1) => call_global::<1>(global, call),
            (Some(Variable::Global(global)), None, 2) => call_global::<2>(global, call),
            (Some(Variable::Global(global)), None, 3) => call_global::<3>(global, call),
            _ => Code::new(move |m| call.eval(m, None)),
        }
    }

    pub(super) fn named_call(self, node: &Node) -> NamedCall {
        let (variable, builtin, args) = match &node.kind {
            NodeKind::Apply { variable, builtin, args } => (Some(*variable), *builtin, args),
            NodeKind::Builtin { builtin, args } => (None, Some(*builtin), args),
            _ => unreachable!("only these two nodes name what they call"),
        };
        let form = builtin.map_or(Form::Plain, |builtin| self.form(builtin, args));
        let argument = |(at, arg): (usize, &Node)| match (&form, builtin) {
            (Form::ReducesRepeat(repeat), _) if at == 0 => {
                let repeat = repeat.clone();
                Code::new(move |m| repeat.collect(m))
            }
            (Form::ReducesStudy(study, _) | Form::AveragesStudy(study), _) if at == 0 => {
                let study = study.clone();
                Code::new(move |m| study.eval(m, None))
            }
            // The built-in must see a function here, but its calls never reach this one.
            (Form::Callback { position, .. }, Some(builtin)) if at == *position => {
                Code::constant(builtin.to_value())
            }
            _ => self.code(arg),
        };
        let args = args.iter().enumerate().map(argument).collect();
        NamedCall { variable, builtin, args, form, span: node.span }
    }

    fn form(self, builtin: &'static Builtin, args: &[Node]) -> Form {
        if !builtin.accepts(args.len()) {
            return Form::Plain;
        }
        if let builtins::Code::Study(study) = builtin.code {
            return Form::Study(StudySite { study, args: args.into(), locals: self.locals.into() });
        }
        for (position, arg) in args.iter().enumerate() {
            if let NodeKind::Callback { params, .. } = &arg.kind {
                return Form::Callback {
                    position,
                    params: params[..].into(),
                    body: self.code(arg),
                };
            }
        }
        let Some(first) = args.first().filter(|_| builtin.reducer.is_some()) else {
            return Form::Plain;
        };
        match &first.kind {
            NodeKind::Repeat { count, body } => {
                Form::ReducesRepeat(Rc::new(self.repeat(count, body, first.span)))
            }
            NodeKind::Apply { builtin: Some(inner), .. }
            | NodeKind::Builtin { builtin: inner, .. }
                if matches!(inner.code, builtins::Code::Study(Study::Simulate)) =>
            {
                let callback = builtin.callback.and_then(|at| args.get(at)).filter(|arg| {
                    builtin.reducer_with.is_some()
                        && matches!(
                            arg.kind,
                            NodeKind::Read(_) | NodeKind::Lambda(_) | NodeKind::Const(_)
                        )
                });
                Form::ReducesStudy(Rc::new(self.named_call(first)), callback.cloned())
            }
            NodeKind::Apply { builtin: Some(inner), .. }
            | NodeKind::Builtin { builtin: inner, .. }
                if builtin.is(builtins::Primitive::Mean)
                    && matches!(
                        inner.code,
                        builtins::Code::Study(Study::Exact | Study::Fractions)
                    ) =>
            {
                Form::AveragesStudy(Rc::new(self.named_call(first)))
            }
            _ => Form::Plain,
        }
    }
}

/// The commonest call: of a global that holds a function of `N` arguments, with no captures.
fn call_global<const N: usize>(global: GlobalId, call: NamedCall) -> Code {
    Code::new(move |m| match (global.peek(m), call.args.first_chunk::<N>()) {
        (Some(Value::Function(function)), Some(args))
            if let (CodeId::Unit(unit), []) = (function.code, function.captures()) =>
        {
            m.call_unit(unit, &[], args, &call.span)
        }
        _ => call.eval(m, None),
    })
}

impl NamedCall {
    #[inline(never)]
    pub fn eval(&self, m: &mut Machine, destination: Option<Destination>) -> Flow<Value> {
        match (self.reached_builtin(m), &self.form) {
            (Some(builtin), Form::Plain) => {
                m.call_builtin(builtin, &self.args, destination, &self.span)
            }
            (Some(builtin), _) => {
                let result = self.call_special(m, builtin);
                m.report_warnings(self.span);
                result
            }
            (None, _) => self.call_users(m, destination),
        }
    }

    #[inline(always)]
    fn reached_builtin(&self, m: &Machine) -> Option<&'static Builtin> {
        let Some(variable) = self.variable else { return self.builtin };
        let builtin = match (self.builtin, variable) {
            (None, Variable::Global(global)) => m.shared.program.fallback(global, &m.world),
            (builtin, _) => builtin,
        };
        m.shared.program.applied(variable.peek(m), builtin, self.args.len())
    }

    #[inline(never)]
    fn call_users(&self, m: &mut Machine, destination: Option<Destination>) -> Flow<Value> {
        let Some(variable) = self.variable else {
            unreachable!("such a call reaches its built-in")
        };
        let is_deferred = matches!(variable.peek(m), Some(Value::Quote(_)));
        let callee = m.mention(variable, &self.span)?;
        // `x()` is just a mention of a definition, unless that gives a function of no arguments.
        if is_deferred && self.args.is_empty() && !m.shared.program.takes_no_arguments(&callee) {
            return Ok(callee);
        }
        if let Some(destination) = destination
            && let Some(first) = self.args.first().and_then(|first| first.peek(m))
            && first.item_count() > CHEAPLY_COPIED_ITEMS
        {
            return with_values(m, None, &self.args, |m, values| {
                destination.release_for_call(m, &callee, values);
                m.call_on_values(&callee, values, Some(self.span))
            });
        }
        m.call_value(callee, &self.args, &self.span)
    }

    #[inline(never)]
    fn call_special(&self, m: &mut Machine, builtin: &'static Builtin) -> Flow<Value> {
        match &self.form {
            Form::ReducesRepeat(repeat) => {
                let count = repeat.count(m)?;
                if repeat.is_long(count)
                    && let Some(fold) = self.start_fold(m, builtin, false)
                {
                    return repeat.reduce(m, count, fold, self.span);
                }
                let first = repeat.collect_counted(m, count)?;
                return with_values(m, Some(first), &self.args[1..], |m, values| {
                    let result = builtin.call(m, values);
                    m.finish_builtin(result, &self.span)
                });
            }
            Form::ReducesStudy(inner, callback) if inner.reached_builtin(m).is_some() => {
                let fold = self
                    .start_fold(m, builtin, true)
                    .or_else(|| self.start_fold_with(m, builtin, callback.as_ref()?));
                if let (Form::Study(site), Some(fold)) = (&inner.form, fold) {
                    return site.run(m, &inner.args[0], (Some(fold), false), inner.span);
                }
            }
            Form::AveragesStudy(inner) if inner.reached_builtin(m).is_some() => {
                if let Form::Study(site) = &inner.form {
                    let first = site.run(m, &inner.args[0], (None, true), inner.span)?;
                    return with_values(m, Some(first), &self.args[1..], |m, values| {
                        let result = builtin.call(m, values);
                        m.finish_builtin(result, &self.span)
                    });
                }
            }
            Form::Study(site) => return site.run(m, &self.args[0], (None, false), self.span),
            Form::Callback { params, body, .. } => {
                return with_values(m, None, &self.args, |m, values| {
                    let result = builtin.call(&mut CallbackHost { m, params, body }, values);
                    m.finish_builtin(result, &self.span)
                });
            }
            Form::Plain | Form::ReducesStudy(..) | Form::AveragesStudy(_) => {}
        }
        m.call_builtin(builtin, &self.args, None, &self.span)
    }

    /// Starts the reducer if its other arguments can be had ahead of their turn.
    fn start_fold(
        &self,
        m: &Machine,
        builtin: &Builtin,
        variables_stay: bool,
    ) -> Option<Box<dyn Fold>> {
        let early = |arg: &Code| {
            arg.peek(m).filter(|_| variables_stay).cloned().or_else(|| arg.as_constant())
        };
        let rest: Vec<Value> = self.args[1..].iter().map(early).collect::<Option<_>>()?;
        let mut fold = builtin.reducer.filter(|_| rest.iter().all(Value::is_data))?(&rest)?;
        fold.warn_through(&m.warnings);
        Some(fold)
    }

    /// Starts the reducer with a function, if nothing can tell when or how often that is called.
    /// It runs on a machine of its own, since this one will be in the middle of a trial.
    fn start_fold_with(
        &self,
        m: &mut Machine,
        builtin: &Builtin,
        callback: &Node,
    ) -> Option<Box<dyn Fold>> {
        let reach = Reach::of(callback, &m.shared.program, &m.world, m.frame());
        if reach.draws
            || reach.has_outside_effect
            || !reach.writes.is_empty()
            || !reach.writes_locals.is_empty()
        {
            return None;
        }
        let function = m
            .run_whole(&self.args[builtin.callback?])
            .ok()
            .filter(|it| matches!(it, Value::Function(_)))?;
        let mut apart =
            Machine::new(m.shared.clone(), m.world.clone(), Chance::seeded(0), Box::new(Nobody));
        apart.in_study = m.in_study;
        Some(builtin.reducer_with?(Box::new(move |element| apart.call(&function, &mut [element]))))
    }
}
