//! Calling a built-in on the values of its arguments.

use super::in_place::Destination;
use super::{Code, Flow, Machine};
use crate::builtins::{self, Args, Builtin};
use crate::chance::Chance;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::host::{Console, Files, Host};
use crate::tree::LocalId;
use crate::value::Value;

impl Machine {
    #[inline(always)]
    pub(super) fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        args: &[Code],
        destination: Option<Destination>,
        span: &Span,
    ) -> Flow<Value> {
        with_values(self, None, args, |m, values| {
            let result = match builtin.code {
                builtins::Code::Pure(code) if builtin.is_plain_for(values) => {
                    // A quote in the result would run before the store, and might read the variable.
                    if let (Some(destination), Some(first)) = (destination, values.first())
                        && values.iter().all(Value::is_data)
                    {
                        destination.release(m, first);
                    }
                    code(Args::new(builtin, values))
                }
                _ => {
                    let result = builtin.call(m, values);
                    m.report_warnings(*span);
                    result
                }
            };
            m.finish_builtin(result, span)
        })
    }

    #[inline(always)]
    pub(super) fn finish_builtin(&mut self, result: Result<Value>, span: &Span) -> Flow<Value> {
        let value = self.at(*span, result)?;
        self.settle(value, span)
    }
}

/// Evaluates `args`, after a `first` value if there is one, without allocating when they are few.
#[inline(always)]
pub(super) fn with_values(
    m: &mut Machine,
    first: Option<Value>,
    args: &[Code],
    call: impl FnOnce(&mut Machine, &mut [Value]) -> Flow<Value>,
) -> Flow<Value> {
    let (mut few, mut many) = ([const { Value::Null }; 3], Vec::new());
    let start = usize::from(first.is_some());
    let values = few.get_mut(..start + args.len()).unwrap_or_else(|| {
        many.resize(start + args.len(), Value::Null);
        &mut many
    });
    if let Some(first) = first {
        values[0] = first;
    }
    for (value, arg) in values[start..].iter_mut().zip(args) {
        std::mem::forget(std::mem::replace(value, arg.eval(m)?));
    }
    let result = call(m, values);
    let [a, b, c] = few;
    a.discard();
    b.discard();
    c.discard();
    result
}

/// The host of a built-in whose function argument has been moved into the caller's frame.
pub(super) struct CallbackHost<'a> {
    pub m: &'a mut Machine,
    pub params: &'a [LocalId],
    pub body: &'a Code,
}

impl Host for CallbackHost<'_> {
    fn call(&mut self, _: &Value, args: &mut [Value]) -> Result<Value> {
        self.m.shared.guard.check()?;
        for (param, arg) in self.params.iter().zip(args) {
            self.m.frame_mut()[param.0 as usize] = arg.take();
        }
        self.m.run_whole(self.body)
    }

    fn chance(&mut self) -> &mut Chance {
        self.m.chance()
    }

    fn in_study(&self) -> bool {
        self.m.in_study
    }

    fn console(&mut self) -> &mut dyn Console {
        self.m.console()
    }

    fn files(&self) -> &dyn Files {
        self.m.files()
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.m.warn(warning);
    }

    fn module_state(&mut self) -> &mut Value {
        self.m.module_state()
    }

    fn strategies(&mut self) -> &mut Value {
        self.m.strategies()
    }

    fn accepts(&self, function: &Value, arg_count: usize) -> bool {
        self.m.accepts(function, arg_count)
    }
}
