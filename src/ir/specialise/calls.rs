//! The forward pass over calls: deciding what each reaches, and what that may do.

use super::knowledge::{Holds, Known};
use super::{Folded, Pass};
use crate::builtins::{self, Args, Builtin, Code, Effect};
use crate::diagnostic::Span;
use crate::ir::decisions;
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::{CodeId, Value};
use crate::world::GlobalId;

/// Where the built-ins that call a function take it.
const FUNCTION_POSITION: usize = 1;

impl Pass<'_> {
    pub(super) fn apply(
        &mut self,
        variable: Variable,
        own_builtin: Option<&'static Builtin>,
        args: &[Node],
        span: Span,
    ) -> Folded {
        let builtin = match variable {
            Variable::Global(global) => self.program.fallback(global, self.start.world),
            Variable::Local(_) => own_builtin,
        };
        let held = self.known(variable);
        let reached = match &held {
            _ if builtin.is_none() => Some(None),
            Known::Unset => Some(builtin),
            Known::Value(value) => Some(self.program.applied(Some(value), builtin, args.len())),
            Known::Closure { is_quote: false, .. } => Some(None),
            known if known.holds() == Holds::Data && !args.is_empty() => Some(builtin),
            _ => None,
        };
        match reached {
            Some(Some(builtin)) => return self.builtin(builtin, args, span),
            Some(None) if !(args.is_empty() && held.may_be_quote()) => {
                let callee = self.mention(variable, span);
                return self.call(callee, args, span);
            }
            // `x()` is a mention, unless the definition may give a function to call.
            Some(None) => {
                let (facts, mention) = (self.facts.clone(), self.mention(variable, span));
                if mention.known.holds() == Holds::Data {
                    return mention;
                }
                self.facts = facts;
            }
            // Whether the last argument is even evaluated is not known.
            None if builtin.is_some_and(|builtin| builtin.effect == Effect::Studies) => {
                self.give_up()
            }
            None => {}
        }
        self.run_hidden();
        let args = nodes(self.expressions(args));
        Folded::new(
            NodeKind::Apply { variable, builtin: own_builtin, args },
            self.run_hidden(),
            span,
        )
    }

    pub(super) fn call(&mut self, callee: Folded, args: &[Node], span: Span) -> Folded {
        let Folded { node, known } = callee;
        if let Some(builtin) = known_builtin(&known) {
            return self.builtin(builtin, args, span).after([node]);
        }
        if known.is_function()
            && let Some(inlined) = self.inline_call(&known, args, span)
        {
            return inlined.after([node]);
        }
        if args.is_empty() && known.holds() == Holds::Data {
            return Folded { node, known };
        }
        let args = self.expressions(args);
        let is_closed = matches!(&known, Known::Value(Value::Function(function))
            if function.captures().iter().all(Value::is_data));
        let result = match known.unit() {
            Some(unit) if is_closed && most_held(&args) == Holds::Data => {
                self.run_hidden_unit(unit)
            }
            _ => self.run_hidden(),
        };
        Folded::new(NodeKind::Call { callee: Box::new(node), args: nodes(args) }, result, span)
    }

    pub(super) fn builtin(
        &mut self,
        builtin: &'static Builtin,
        args: &[Node],
        span: Span,
    ) -> Folded {
        if builtin.accepts(args.len()) {
            match builtin.effect {
                Effect::Studies => return self.nested_study(builtin, args, span),
                Effect::Decides | Effect::Follows => {
                    let (held, program) = (self.known(GlobalId::STRATEGIES.into()), self.program);
                    let temporary = &mut || LocalId(self.temporary("", span).0 - self.first_local);
                    let plain = match (builtin.effect, held.value()) {
                        (Effect::Follows, _) => {
                            Some(decisions::follow(args.to_vec(), temporary, span))
                        }
                        (_, held) => held.map(|it| {
                            decisions::decide(it, args.to_vec(), program, temporary, span)
                        }),
                    };
                    if let Some(plain) = plain {
                        return self.expression(&plain);
                    }
                }
                Effect::Calls if args.len() > FUNCTION_POSITION => {
                    return self.calling(builtin, args, span);
                }
                _ => {}
            }
        }
        let args = self.expressions(args);
        self.builtin_on(builtin, args, span)
    }

    fn builtin_on(&mut self, builtin: &'static Builtin, args: Vec<Folded>, span: Span) -> Folded {
        let holds = most_held(&args);
        if !builtin.accepts(args.len()) {
            let error = Node::new(NodeKind::Fail(builtin.arity_error(args.len())), span);
            return self.exit(&error).after(nodes(args));
        }
        let is_hidden = match builtin.effect {
            Effect::Shows => return Folded::constant(Value::Null, span).after(nodes(args)),
            Effect::Checks if args[0].known.truth() == Some(true) => {
                return Folded::constant(Value::Null, span).after(nodes(args));
            }
            Effect::Calls | Effect::Plays => holds > Holds::Data,
            effect => effect.state().is_some(),
        };
        if is_hidden {
            let known = self.run_hidden_quote(span);
            return Folded::new(NodeKind::Builtin { builtin, args: nodes(args) }, known, span);
        }
        let fold = |mut values: Vec<Value>| match builtin.code {
            Code::Pure(code) => code(Args::new(builtin, &mut values)).ok(),
            _ => None,
        };
        let result =
            self.folded(args, holds, span, fold, |args| NodeKind::Builtin { builtin, args });
        self.settle(result, span)
    }

    /// A built-in that may be given a function, which becomes a callback if it is known.
    fn calling(&mut self, builtin: &'static Builtin, args: &[Node], span: Span) -> Folded {
        let mut later_writes = false;
        args[FUNCTION_POSITION + 1..]
            .iter()
            .for_each(|arg| arg.each_write(&mut |_| later_writes = true));
        let mut folded = self.expressions(args);
        let function = match (&args[FUNCTION_POSITION].kind, &folded[FUNCTION_POSITION]) {
            (_, Folded { known, .. }) if !known.is_function() => None,
            (
                _,
                Folded { node: Node { kind: NodeKind::Const(_) | NodeKind::Read(_), .. }, known },
            ) => Some(known.clone()),
            // Nothing can set the locals that it captures while it is in use, so they need no copies.
            (NodeKind::Lambda(code), _) if !later_writes => Some(Known::Closure {
                unit: code.unit,
                is_quote: false,
                holders: self.in_frame(code).captures,
            }),
            _ => None,
        };
        let mut data = folded.iter().enumerate().filter(|(at, _)| *at != FUNCTION_POSITION);
        if let Some(function) = function
            && data.all(|(_, arg)| arg.known.holds() == Holds::Data)
        {
            let (facts, param_count) =
                (self.facts.clone(), if builtin.name == "reduce" { 2 } else { 1 });
            let function_span = args[FUNCTION_POSITION].span;
            match self.repeatedly(|this| this.callback(&function, param_count, function_span)) {
                Some(callback) if callback.known.holds() == Holds::Data => {
                    folded[FUNCTION_POSITION] = callback;
                    return Folded::new(
                        NodeKind::Builtin { builtin, args: nodes(folded) },
                        Known::DATA,
                        span,
                    );
                }
                _ => self.facts = facts,
            }
        }
        self.builtin_on(builtin, folded, span)
    }

    /// One call of `function` on data.
    fn callback(&mut self, function: &Known, param_count: usize, span: Span) -> Option<Folded> {
        let (name, params, body) = if let Some(builtin) = known_builtin(function) {
            let params: Vec<LocalId> =
                (0..param_count).map(|_| self.temporary("element", span)).collect();
            let read =
                |param: &LocalId| Folded::new(NodeKind::Read((*param).into()), Known::DATA, span);
            let body = self.builtin_on(builtin, params.iter().map(read).collect(), span);
            (builtin.name.into(), params, body)
        } else {
            let placed = self.place_unit(function, param_count)?;
            placed.params().for_each(|param| self.facts.set(param.into(), Known::DATA));
            let (body, _) = self.inline_body(function, &placed, span);
            (placed.unit.name.clone(), placed.params().collect(), body)
        };
        Some(Folded::new(
            NodeKind::Callback { name, params, body: Box::new(body.node) },
            body.known,
            span,
        ))
    }

    /// Its code is left as written, since it will be specialised when it starts.
    fn nested_study(&mut self, builtin: &'static Builtin, args: &[Node], span: Span) -> Folded {
        let (settings, body) = args.split_at(args.len() - 1);
        let mut args = nodes(self.expressions(settings));
        if self.starting_reads.is_some() {
            let facts = self.facts.clone();
            self.returning(&body[0]);
            self.facts = facts;
        }
        args.push(body[0].clone());
        args[settings.len()].shift_locals(self.first_local);
        Folded::new(NodeKind::Builtin { builtin, args }, self.run_hidden_study(), span)
    }
}

/// The built-in that a function value is. A study as a value is an error, and is left to be one.
fn known_builtin(function: &Known) -> Option<&'static Builtin> {
    let Known::Value(Value::Function(closure)) = function else { return None };
    let CodeId::Builtin(id) = closure.code else { return None };
    Some(builtins::by_id(id)).filter(|builtin| builtin.effect != Effect::Studies)
}

fn most_held(args: &[Folded]) -> Holds {
    Holds::most(args.iter().map(|arg| &arg.known))
}

fn nodes(args: Vec<Folded>) -> Vec<Node> {
    args.into_iter().map(|arg| arg.node).collect()
}
