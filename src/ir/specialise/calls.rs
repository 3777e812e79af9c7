//! The walk over calls: deciding what each reaches.

use super::expressions::is_small;
use super::knowledge::Known;
use super::{Folded, MOST_STEPS, Pass, nodes};
use crate::builtins::{Args, Builtin, Code, InStudy, Primitive};
use crate::diagnostic::Span;
use crate::ir::analysis::claimants;
use crate::ir::build::{apply, constant, hold, read};
use crate::ir::decisions;
use crate::library;
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::{CodeId, Value};

impl Pass<'_> {
    pub(super) fn apply(
        &mut self,
        site: &Node,
        written: Variable,
        own_builtin: Option<&'static Builtin>,
        args: &[Node],
    ) -> Folded {
        let (variable, program) = (self.variable(written), self.source.program);
        let fallback = variable.as_global().and_then(|it| program.fallback(it, self.source.world));
        let (builtin, known) = (own_builtin.or(fallback), self.known(variable));
        let (shapes, held) = (&self.analysis.shapes, self.held(written));
        let reached = match &known {
            Known::Unset => Some(builtin),
            Known::Value(value) => Some(program.applied(Some(value), builtin, args.len())),
            Known::Closure { is_quote: false, .. } => Some(None),
            _ => match claimants(shapes, held, builtin, args.len(), program) {
                (true, true) => None,
                (_, is_built_in) => Some(builtin.filter(|_| is_built_in)),
            },
        };
        // `x()` is just a mention of a definition, unless that gives a function to call.
        let is_doubtful = args.is_empty()
            && known.may_be_quote()
            && shapes.parts(held).code.iter().any(|code| match code.id {
                CodeId::Unit(unit) if code.is_quote => self.analysis.may_yield_code(unit),
                _ => false,
            });
        match reached {
            Some(Some(builtin)) => {
                self.shared.has_changed = true;
                return self.builtin(site, builtin, args);
            }
            Some(None) if !is_doubtful => {
                self.shared.has_changed = true;
                let callee = self.mention(site, written);
                let is_mention =
                    args.is_empty() && !shapes.may_be_function(held) && !known.is_function();
                return if is_mention { callee } else { self.call(site, callee, args) };
            }
            // Whether the last argument is even evaluated is not known.
            _ if site.study().is_some() => self.shared.steps = MOST_STEPS + 1,
            _ => {}
        }
        self.note_input(variable);
        self.run_hidden(site);
        let args = nodes(self.expressions(args));
        self.run_hidden(site);
        Folded::unknown(NodeKind::Apply { variable, builtin: own_builtin, args }, site.span)
    }

    pub(super) fn call(&mut self, site: &Node, callee: Folded, args: &[Node]) -> Folded {
        if let Some(builtin) = known_builtin(&callee.known) {
            self.shared.has_changed = true;
            return self.builtin(site, builtin, args).after([callee.node]);
        }
        if args.is_empty() && callee.known.value().is_some_and(Value::is_data) {
            return callee;
        }
        let args = self.expressions(args);
        if callee.known.is_function()
            && let Some(unit) = self.inlinable(&callee.known, args.len())
        {
            return self.inline_call(site, unit, &callee.known, args).after([callee.node]);
        }
        self.run_hidden(site);
        let call = |callee| {
            Folded::unknown(
                NodeKind::Call { callee: Box::new(callee), args: nodes(args) },
                site.span,
            )
        };
        match callee.known.value() {
            Some(function @ Value::Function(_)) if is_small(function) => {
                call(constant(function.into(), callee.node.span)).after([callee.node])
            }
            _ => call(callee.node),
        }
    }

    pub(super) fn builtin(
        &mut self,
        site: &Node,
        builtin: &'static Builtin,
        args: &[Node],
    ) -> Folded {
        if builtin.accepts(args.len()) {
            if builtin.is_study() {
                return self.nested_study(site, builtin, args);
            }
            if let Some(position) = builtin.callback.filter(|at| *at < args.len()) {
                return self.calling(site, builtin, args, position);
            }
        }
        let args = self.expressions(args);
        self.builtin_on(site, builtin, args)
    }

    fn builtin_on(&mut self, site: &Node, builtin: &'static Builtin, args: Vec<Folded>) -> Folded {
        let span = site.span;
        if !builtin.accepts(args.len()) {
            let error = Node::new(NodeKind::Fail(builtin.arity_error(args.len())), span);
            return self.exit(&error).after(nodes(args));
        }
        if builtin.effect.in_study() == InStudy::Skipped
            || builtin.effect.checks() && args[0].known.truth() == Some(true)
        {
            return self.fold_to(Value::Null, span).after(nodes(args));
        }
        if let Some(plain) = self.decision(builtin, &args, span) {
            self.shared.has_changed = true;
            self.run_hidden(site);
            return Folded { node: plain, known: Known::Unknown };
        }
        let fold = |mut values: Vec<Value>| match builtin.code {
            Code::Pure(code) => code(Args::new(builtin, &mut values)).ok(),
            _ => None,
        };
        self.folded(site, args, fold, |args| NodeKind::Builtin { builtin, args })
    }

    /// `decide` or `follow` as plain code, which the next run of the pass specialises.
    fn decision(&mut self, builtin: &Builtin, args: &[Folded], span: Span) -> Option<Node> {
        let (held, program) = (self.known(builtin.effect.state()?.into()), self.source.program);
        let args = args.iter().map(|arg| arg.node.clone()).collect();
        let temporary = &mut || self.temporary("", span);
        match builtin.primitive? {
            Primitive::Follow => Some(decisions::follow(args, temporary, span)),
            Primitive::Decide => {
                Some(decisions::decide(held.value()?, args, program, temporary, span))
            }
            _ => None,
        }
    }

    /// A built-in that may be given a function, which becomes a callback if it is known.
    fn calling(
        &mut self,
        site: &Node,
        builtin: &'static Builtin,
        args: &[Node],
        position: usize,
    ) -> Folded {
        let function = &args[position];
        let is_callback = matches!(function.kind, NodeKind::Callback { .. });
        let argument = |(at, arg): (usize, &Node)| match at == position && is_callback {
            true => Folded::constant(Value::Null, arg.span),
            false => self.expression(arg),
        };
        let mut folded: Vec<Folded> = args.iter().enumerate().map(argument).collect();
        let param_count = builtin.callback_arity();
        let Folded { node, known } = &folded[position];
        // Whatever gave the function must do nothing else, since a callback takes its place.
        let is_plain =
            matches!(node.kind, NodeKind::Const(_) | NodeKind::Read(_) | NodeKind::Lambda(_));
        let (span, known) = (function.span, known.clone());
        let callback = if let NodeKind::Callback { name, params, body } = &function.kind {
            self.repeatedly(function, |this| {
                let params = params.iter().map(|param| this.local(*param)).collect();
                let body = Box::new(this.returning(body).0.node);
                this.run_hidden(function);
                NodeKind::Callback { name: name.clone(), params, body }
            })
        } else if !known.is_function() {
            return self.builtin_on(site, builtin, folded);
        } else if !is_plain {
            return self.hoist_function(site, builtin, folded, position);
        } else if let Some(callback) = self.callback(site, &known, param_count, span) {
            callback
        } else {
            return self.builtin_on(site, builtin, folded);
        };
        folded[position].node = Node::new(callback, span);
        if self.analysis.runs_quote(site) {
            self.run_hidden(site);
        }
        Folded::unknown(NodeKind::Builtin { builtin, args: nodes(folded) }, site.span)
    }

    /// Moves the work that gives a known function out of its call, for the next run to inline it.
    fn hoist_function(
        &mut self,
        site: &Node,
        builtin: &'static Builtin,
        mut args: Vec<Folded>,
        position: usize,
    ) -> Folded {
        let written = site.children();
        let may_be_quote = |at: usize| {
            written
                .iter()
                .rev()
                .nth(args.len() - 1 - at)
                .is_none_or(|it| self.analysis.may_be_quote(it))
        };
        if (0..position).any(may_be_quote) {
            return self.builtin_on(site, builtin, args);
        }
        let mut stores = Vec::new();
        args[..=position]
            .iter_mut()
            .for_each(|arg| _ = hold(&mut arg.node, &mut self.locals, &mut stores));
        self.shared.has_changed = true;
        self.builtin_on(site, builtin, args).after(stores)
    }

    fn callback(
        &mut self,
        site: &Node,
        function: &Known,
        count: usize,
        span: Span,
    ) -> Option<NodeKind> {
        if let Some(builtin) = known_builtin(function) {
            let is_simple = builtin.accepts(count)
                && (builtin.effect.only_computes()
                    || builtin.callback.is_some_and(|at| at >= count));
            return is_simple.then(|| {
                self.shared.has_changed = true;
                let params: Vec<LocalId> =
                    (0..count).map(|_| self.temporary("element", span)).collect();
                let body = apply(builtin, params.iter().map(|it| read(*it, span)).collect(), span);
                NodeKind::Callback { name: builtin.name.into(), params, body: Box::new(body) }
            });
        }
        let unit = self.inlinable(function, count)?;
        let writes = self.analysis.hidden(site).into_iter().flat_map(|effects| effects.writes);
        writes.for_each(|global| self.disturb(global.into()));
        let head = self.facts.clone();
        let (params, (body, _)) =
            self.inline_body(unit, function, vec![Known::Unknown; count], span);
        self.facts = head;
        let name = self.module.unit(unit).name.clone();
        Some(NodeKind::Callback { name, params, body: Box::new(body.node) })
    }

    /// Its code is left as written, since it will be lowered when it starts.
    fn nested_study(&mut self, site: &Node, builtin: &'static Builtin, args: &[Node]) -> Folded {
        let (settings, body) = args.split_at(args.len() - 1);
        let mut args = nodes(self.expressions(settings));
        if self.shared.starting_reads.is_some() {
            let facts = self.facts.clone();
            self.returning(&body[0]);
            self.facts = facts;
        }
        args.push(body[0].clone());
        args[settings.len()].rename(&|variable| self.variable(variable));
        args[settings.len()].walk(&mut |node| node.each_own_read(&mut |it| self.note_input(it)));
        self.run_hidden(site);
        Folded::unknown(NodeKind::Builtin { builtin, args }, site.span)
    }
}

/// The built-in that a function value is. A study as a value is an error, and is left to be one.
fn known_builtin(function: &Known) -> Option<&'static Builtin> {
    let Known::Value(Value::Function(closure)) = function else { return None };
    let CodeId::Builtin(id) = closure.code else { return None };
    Some(library::by_id(id)).filter(|builtin| !builtin.is_study())
}
