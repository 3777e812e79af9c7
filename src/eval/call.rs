//! Deferred code: making closures, and running them in frames of their own.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::in_place::Spent;
use super::variables::Slot;
use super::{Code, Compiler, Exit, Flow, Machine, Unwind};
use crate::diagnostic::{Diagnostic, Span};
use crate::library;
use crate::stack;
use crate::tree::{self, Deferred, Node, Role, Unit, UnitKind};
use crate::value::{Closure, CodeId, Text, UnitId, Value};
use crate::world::GlobalId;

/// So few calls cannot use up the stack's reserve, so only one in so many looks at it.
const CALLS_PER_STACK_CHECK: usize = 8;

/// A compiled unit. Each running call holds one reference, beside the machine's own.
pub(super) struct Body {
    code: Code,
    param_count: usize,
    frame_size: usize,
    unit: Arc<Unit>,
}

/// `quote(e)` or a lambda, as `wrap` says.
pub(super) fn closure(code: &Deferred, wrap: fn(Rc<Closure>) -> Value, span: Span) -> Code {
    let maker = ClosureMaker { code: code.clone(), text: OnceCell::new(), span };
    Code::new(move |m| maker.make(m).map(wrap))
}

pub(super) fn define(global: GlobalId, code: &Deferred, span: Span) -> Code {
    let maker = ClosureMaker { code: code.clone(), text: OnceCell::new(), span };
    Code::new(move |m| {
        let has_params = m.shared.program.unit(maker.code.unit).param_count > 0;
        let definition =
            maker.make(m).map(if has_params { Value::Function } else { Value::Quote })?;
        if !m.world[global].pinned {
            m.world[global].value = Some(definition);
        }
        Ok(Value::Null)
    })
}

struct ClosureMaker {
    code: Deferred,
    text: OnceCell<Text>,
    span: Span,
}

impl ClosureMaker {
    fn make(&self, m: &mut Machine) -> Flow<Rc<Closure>> {
        let Deferred { unit, captures } = &self.code;
        let text =
            self.text.get_or_init(|| Text::within_limit(&*m.shared.program.unit(*unit).text));
        let captures = captures.iter().filter_map(|local| local.peek(m).cloned()).collect();
        m.at(self.span, Closure::new(CodeId::Unit(*unit), text.clone(), captures))
    }
}

impl Compiler<'_> {
    pub(super) fn call(self, callee: &Node, args: &[Node], span: Span) -> Code {
        let (callee, args) = (self.code(callee), self.codes(args));
        Code::new(move |m| {
            let callee = callee.eval(m)?;
            m.call_value(callee, &args, &span)
        })
    }

    pub(super) fn inlined(self, name: &Arc<str>, body: &Node, span: Span) -> Code {
        let (name, body) = (name.clone(), self.code(body));
        Code::new(move |m| {
            let value = body.eval(m).or_else(|Unwind| m.catch_return(&name, &span))?;
            m.settle(value, &span)
        })
    }
}

impl Machine {
    /// Evaluates `value` if it is a quote.
    #[inline(always)]
    pub(super) fn settle(&mut self, value: Value, span: &Span) -> Flow<Value> {
        if matches!(value, Value::Quote(_)) { self.run_quote(value, span) } else { Ok(value) }
    }

    #[inline(never)]
    pub(super) fn run_quote(&mut self, mut value: Value, span: &Span) -> Flow<Value> {
        if self.stored_quotes.is_watching() {
            self.watch_quote(&value, *span);
        }
        while let Value::Quote(quote) = &value
            && let CodeId::Unit(unit) = quote.code
        {
            value = self.enter(unit, quote.captures(), self.stack.len(), span)?;
        }
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn call_value(&mut self, callee: Value, args: &[Code], span: &Span) -> Flow<Value> {
        match &callee {
            Value::Function(function) => match function.code {
                CodeId::Unit(unit) => self.call_unit(unit, function.captures(), args, span),
                CodeId::Builtin(id) => self.call_builtin(library::by_id(id), args, None, span),
            },
            _ if args.is_empty() => Ok(callee),
            _ => Err(self.fail(not_a_function(&callee), *span)),
        }
    }

    #[inline(always)]
    pub(super) fn call_unit(
        &mut self,
        unit: UnitId,
        captures: &[Value],
        args: &[Code],
        span: &Span,
    ) -> Flow<Value> {
        let base = self.stack.len();
        for arg in args {
            match arg.eval(self) {
                Ok(value) => self.push(value),
                Err(Unwind) => {
                    self.pop_to(base);
                    return Err(Unwind);
                }
            }
        }
        let value = self.enter(unit, captures, base, span)?;
        self.settle(value, span)
    }

    /// A call whose arguments are moved out of `args`. One from a built-in has no `span`, and the
    /// function's body stands for it.
    pub(super) fn call_on_values(
        &mut self,
        callee: &Value,
        args: &mut [Value],
        span: Option<Span>,
    ) -> Flow<Value> {
        let body_span = |m: &Self, value: &Value| match value {
            Value::Function(code) | Value::Quote(code) if let CodeId::Unit(unit) = code.code => {
                m.shared.program.unit(unit).body.span
            }
            _ => Span::default(),
        };
        let result = match callee {
            Value::Function(function) => match function.code {
                CodeId::Builtin(id) => {
                    let result = library::by_id(id).call(self, args);
                    span.into_iter().for_each(|span| self.report_warnings(span));
                    // The error will be placed at the other built-in's call, whose arguments differ.
                    result
                        .map_err(|it| if span.is_some() { it } else { it.fill_templates(|_| None) })
                }
                CodeId::Unit(unit) => {
                    let (base, span) =
                        (self.stack.len(), span.unwrap_or_else(|| body_span(self, callee)));
                    self.stack.extend(args.iter_mut().map(Value::take));
                    Ok(self.enter(unit, function.captures(), base, &span)?)
                }
            },
            _ => Err(not_a_function(callee)),
        };
        let value = result.map_err(|error| {
            self.leave(Exit::Error(span.into_iter().fold(error, Diagnostic::at)))
        })?;
        let span = span.unwrap_or_else(|| body_span(self, &value));
        self.settle(value, &span)
    }

    /// Runs a unit whose arguments are on the stack from `base`, and takes them off.
    #[inline(always)]
    fn enter(&mut self, unit: UnitId, captures: &[Value], base: usize, span: &Span) -> Flow<Value> {
        let given = self.stack.len() - base;
        let body = match &self.bodies[unit.0 as usize] {
            Some(body) if body.param_count == given => body.clone(),
            _ => self.body_for(unit, given),
        };
        if given != body.param_count
            || self.depth >= self.shared.guard.call_depth()
            || self.depth % CALLS_PER_STACK_CHECK == CALLS_PER_STACK_CHECK - 1
            || self.shared.guard.is_raised()
        {
            return self.check_and_run(&body, captures, base, span);
        }
        self.run_body(&body, captures, base, span)
    }

    #[inline(always)]
    fn run_body(
        &mut self,
        body: &Body,
        captures: &[Value],
        base: usize,
        span: &Span,
    ) -> Flow<Value> {
        if body.frame_size > self.stack.len() - base {
            self.fill_frame(body, captures, base);
        }
        let outer = std::mem::replace(&mut self.base, base);
        self.depth += 1;
        let flow = body.code.eval(self);
        self.depth -= 1;
        self.base = outer;
        self.pop_to(base);
        flow.or_else(|Unwind| self.catch_return(&body.unit.name, span))
    }

    /// Spelled out so that the usual path has no call, around which `value` would be spilled.
    #[inline(always)]
    fn push(&mut self, value: Value) {
        #[inline(never)]
        fn grow_and_push(stack: &mut Vec<Value>, value: Value) {
            stack.push(value);
        }
        if self.stack.len() < self.stack.capacity() {
            self.stack.push(value);
        } else {
            grow_and_push(&mut self.stack, value);
        }
    }

    #[inline(always)]
    fn pop_to(&mut self, len: usize) {
        while self.stack.len() > len
            && let Some(local) = self.stack.pop()
        {
            local.discard();
        }
    }

    #[inline(never)]
    fn fill_frame(&mut self, body: &Body, captures: &[Value], base: usize) {
        self.stack.resize_with(base + body.frame_size, Value::default);
        for (local, value) in body.unit.captures.iter().zip(captures) {
            self.stack[base + local.0 as usize] = value.clone();
        }
    }

    #[inline(never)]
    fn check_and_run(
        &mut self,
        body: &Body,
        captures: &[Value],
        base: usize,
        span: &Span,
    ) -> Flow<Value> {
        let given = self.stack.len() - base;
        let ran = if given != body.param_count {
            Err(tree::wrong_argument_count(&body.unit, given))
        } else if self.depth >= self.shared.guard.call_depth() {
            Err(too_deep(&body.unit, self.depth))
        } else {
            self.shared.guard.check().and_then(|()| {
                stack::grow(|| self.run_body(body, captures, base, span))
                    .map_err(|_| too_deep(&body.unit, self.depth))
            })
        };
        ran.unwrap_or_else(|error| {
            self.pop_to(base);
            Err(self.fail(error, *span))
        })
    }

    /// At the edge of a call: `return` ends here, and an error gains a line of its trace.
    #[inline(never)]
    fn catch_return(&mut self, name: &str, span: &Span) -> Flow<Value> {
        match self.take_exit() {
            Exit::Return(value) => Ok(value),
            Exit::Error(error) if !error.cause.is_signal() => {
                Err(self.leave(Exit::Error(error.inside(name, *span))))
            }
            exit => Err(self.leave(exit)),
        }
    }

    #[inline(never)]
    fn body_for(&mut self, unit: UnitId, arg_count: usize) -> Rc<Body> {
        let unit = self.shared.program.overload(unit, arg_count);
        self.bodies[unit.0 as usize].clone().unwrap_or_else(|| self.compile_unit(unit))
    }

    #[cold]
    fn compile_unit(&mut self, id: UnitId) -> Rc<Body> {
        let unit = self.shared.program.unit(id).clone();
        let (code, frame_size) = (
            Compiler { locals: &unit.locals }.last_use(&unit.body, Spent::Locals),
            unit.locals.len(),
        );
        let body = Rc::new(Body { code, param_count: unit.param_count, frame_size, unit });
        self.bodies[id.0 as usize].insert(body).clone()
    }

    /// Whether the global holds its own definition, and that is running.
    pub(super) fn is_running(&self, global: GlobalId) -> bool {
        let Some(Value::Quote(closure) | Value::Function(closure)) = self.world.get(global) else {
            return false;
        };
        let CodeId::Unit(unit) = closure.code else { return false };
        let units = self.shared.program.unit(unit).shorter.iter().chain([&unit]);
        units.filter_map(|unit| self.bodies[unit.0 as usize].as_ref()).any(|body| {
            body.unit.kind == UnitKind::Definition(global) && Rc::strong_count(body) > 1
        })
    }
}

fn not_a_function(callee: &Value) -> Diagnostic {
    let error = callee.mismatch("only a function can be given arguments");
    match callee {
        Value::Array(_) | Value::Dict(_) | Value::Text(_) => error
            .tailored("to index it, write `$callee:a[$only:i]`, with square brackets and no space"),
        _ => error
            .hint("to multiply, write `*`; to define a function, `f(x) gets …`")
            .or_template("for so many dice, write `sum($callee # $die)`")
            .or_template(
                "to multiply, write `$callee * ($only)`; to define a function, `f(x) gets …`",
            ),
    }
}

fn too_deep(unit: &Unit, depth: usize) -> Diagnostic {
    let name = &unit.name;
    let error = Diagnostic::limit(format!("calls are nested more than {depth} deep"));
    match unit.kind {
        UnitKind::Definition(_) if !unit.locals.iter().any(|local| local.role == Role::Parameter) => error.hint(format!(
            "`gets` runs its code at every mention, so `{name}` may never stop; to store a value, write `{name} set …`"
        )),
        _ => error.hint("a recursion needs a case that stops it; a long one is better as a loop"),
    }
}
