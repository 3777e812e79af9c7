//! How a built-in is declared. Help, completion, arity errors and the reference all read this.

use super::{Args, ByElement, Effect, InStudy, Order, Primitive, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::host::{Host, Warnings};
use crate::value::{Closure, CodeId, Text, Value};

#[derive(Clone)]
pub struct Builtin {
    /// Its place in the library, which only the library's own copy has.
    pub id: Option<u16>,
    pub name: &'static str,
    /// As in `round(x, places?)`. A `?` marks an optional parameter, and a last `…` any number more.
    pub signature: &'static str,
    /// One line.
    pub doc: &'static str,
    pub example: Example,
    pub effect: Effect,
    pub code: Code,
    pub primitive: Option<Primitive>,
    /// The position of the argument that it calls, if that is a function.
    pub callback: Option<usize>,
    pub by_element: ByElement,
    pub order: Order,
    pub result: Type,
    /// Whether a definition of its name takes its calls if that might give a function. Every built-in
    /// that is new since the first release does, or it would take calls away from older scripts.
    pub yields_to_definitions: bool,
    /// Whether it gives a new version of its first argument, which a script may expect it to change.
    pub revises: bool,
    /// Whether its argument is so often an operation that `f x = 6` reads as `f(x = 6)`.
    pub takes_operations: bool,
    /// Whether its one argument, if that is a name, is given to it as text and not evaluated.
    pub takes_names: bool,
    /// Present if it can take its first argument one element at a time.
    pub reducer: Option<StartFold>,
    /// The same, when its only other argument is a function that it calls on each element.
    pub reducer_with: Option<fn(Callback) -> Box<dyn Fold>>,
    /// What runs in place of pure `code` when the second of two arguments is a function.
    with_function: Option<HostedCode>,
    /// What it has to say of arguments that it can work on, but that are probably a mistake.
    doubt: Option<fn(&Args) -> Option<Diagnostic>>,
    /// What someone who gives it the wrong number of arguments probably wanted.
    arity_hint: Option<&'static str>,
    /// That hint for a call with so many arguments, as a template: see `syntax::tailor_hints`.
    arity_templates: &'static [(usize, &'static str)],
    fewest_args: usize,
    most_args: usize,
}

/// Built-ins that are written `name.member`, or bare after `use name`. They keep their state
/// through [`Host::module_state`].
pub struct Module {
    pub name: &'static str,
    /// What `help` calls it.
    pub title: &'static str,
    pub members: &'static [Builtin],
}

/// Code, and what its last statement echoes or prints under seed 1. A test runs each.
#[derive(Clone, Copy)]
pub struct Example {
    pub code: &'static str,
    pub shows: &'static str,
}

type HostedCode = fn(&mut dyn Host, Args) -> Result<Value>;

#[derive(Clone, Copy)]
pub enum Code {
    Pure(fn(Args) -> Result<Value>),
    Hosted(fn(&mut dyn Host, Args) -> Result<Value>),
    /// Takes its last argument unevaluated.
    Study(Study),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Study {
    Simulate,
    Exact,
    Fractions,
    Sweep,
    Best,
}

/// Starts a reduction, given the arguments after the first. `None` if these need the whole array.
pub type StartFold = fn(rest: &[Value]) -> Option<Box<dyn Fold>>;

/// A function of one element that does nothing but give a value.
pub type Callback = Box<dyn FnMut(Value) -> Result<Value>>;

/// A reduction that is fed the elements of an array that is never built.
///
/// Elements come in any order and grouping. The result is, to the last bit, what the built-in gives
/// for the array, and memory is taken for the distinct elements at most.
pub trait Fold {
    fn add(&mut self, element: &Value, times: u64) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<Value>;

    /// Tells it where to put any warning that the built-in would give its host.
    fn warn_through(&mut self, _warnings: &Warnings) {}
}

impl Builtin {
    pub const fn pure(
        signature: &'static str,
        doc: &'static str,
        example: (&'static str, &'static str),
        code: fn(Args) -> Result<Value>,
    ) -> Self {
        Self::new(Effect::Pure, signature, doc, example, Code::Pure(code))
    }

    pub const fn hosted(
        effect: Effect,
        signature: &'static str,
        doc: &'static str,
        example: (&'static str, &'static str),
        code: fn(&mut dyn Host, Args) -> Result<Value>,
    ) -> Self {
        Self::new(effect, signature, doc, example, Code::Hosted(code))
    }

    pub const fn study(
        study: Study,
        signature: &'static str,
        doc: &'static str,
        example: (&'static str, &'static str),
    ) -> Self {
        Self::new(Effect::Studies, signature, doc, example, Code::Study(study))
    }

    pub const fn primitive(self, primitive: Primitive) -> Self {
        Self { primitive: Some(primitive), ..self }
    }

    pub const fn calling(self, position: usize) -> Self {
        Self { callback: Some(position), ..self }
    }

    /// Lets a pure built-in of one array take a function after it, which `code` then applies.
    pub const fn or_calling(self, code: HostedCode) -> Self {
        Self { effect: Effect::Calls, with_function: Some(code), ..self.calling(1) }
    }

    /// For pure code. The warning is given only in ordinary play.
    pub const fn doubting(self, doubt: fn(&Args) -> Option<Diagnostic>) -> Self {
        Self { doubt: Some(doubt), ..self }
    }

    pub const fn by_element(self, by_element: ByElement) -> Self {
        Self { by_element, ..self }
    }

    pub const fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    pub const fn giving(self, result: Type) -> Self {
        Self { result, ..self }
    }

    pub const fn yielding(self) -> Self {
        Self { yields_to_definitions: true, ..self }
    }

    pub const fn revising(self) -> Self {
        Self { revises: true, ..self }
    }

    pub const fn taking_operations(self) -> Self {
        Self { takes_operations: true, ..self }
    }

    pub const fn taking_names(self) -> Self {
        Self { takes_names: true, ..self }
    }

    pub const fn reducing(self, start: StartFold) -> Self {
        Self { reducer: Some(start), ..self }
    }

    pub const fn reducing_with(self, start: fn(Callback) -> Box<dyn Fold>) -> Self {
        Self { reducer_with: Some(start), ..self }
    }

    pub const fn mistaken_for(self, hint: &'static str) -> Self {
        Self { arity_hint: Some(hint), ..self }
    }

    /// The count of 0 stands for any other.
    pub const fn meaning(self, arity_templates: &'static [(usize, &'static str)]) -> Self {
        Self { arity_templates, ..self }
    }

    const fn new(
        effect: Effect,
        signature: &'static str,
        doc: &'static str,
        (example, shows): (&'static str, &'static str),
        code: Code,
    ) -> Self {
        let (name, fewest_args, most_args) = read_signature(signature);
        let example = Example { code: example, shows };
        let (reducer, arity_hint) = (None, None);
        Self {
            id: None,
            name,
            signature,
            doc,
            example,
            effect,
            code,
            primitive: None,
            callback: None,
            by_element: ByElement::None,
            order: Order::Matters,
            result: Type::Any,
            yields_to_definitions: false,
            revises: false,
            takes_operations: false,
            takes_names: false,
            reducer,
            reducer_with: None,
            with_function: None,
            doubt: None,
            arity_hint,
            arity_templates: &[],
            fewest_args,
            most_args,
        }
    }

    /// The built-in as a function value.
    pub fn to_value(&self) -> Value {
        let code =
            CodeId::Builtin(self.id.expect("a built-in that a script names is in the library"));
        Value::Function(Closure::within_limits(code, Text::within_limit(self.name), Vec::new()))
    }

    pub fn accepts(&self, arg_count: usize) -> bool {
        (self.fewest_args..=self.most_args).contains(&arg_count)
    }

    pub fn is(&self, primitive: Primitive) -> bool {
        self.primitive == Some(primitive)
    }

    pub fn is_study(&self) -> bool {
        matches!(self.code, Code::Study(_))
    }

    /// How many arguments it gives to the function that it calls. The last is an element.
    pub fn callback_arity(&self) -> usize {
        if self.is(Primitive::Reduce) { 2 } else { 1 }
    }

    /// How many of the first of `arg_count` arguments it goes over element by element.
    pub fn paired_args(&self, arg_count: usize) -> usize {
        match self.by_element {
            ByElement::None => 0,
            ByElement::First => arg_count.min(1),
            ByElement::Several if arg_count < 2 => 0,
            ByElement::All | ByElement::Several => arg_count,
        }
    }

    /// Whether its bare name runs it, rather than giving it as a value.
    pub fn runs_bare(&self) -> bool {
        self.fewest_args == 0 && self.most_args != usize::MAX
    }

    /// Whether its example shows printed text, rather than a value.
    pub fn example_prints(&self) -> bool {
        self.effect.in_study() == InStudy::Skipped || self.example.shows.contains('\n')
    }

    /// The name of the parameter at `position`.
    pub fn parameter(&self, position: usize) -> &'static str {
        let list = self.signature[self.name.len()..].trim_matches(['(', ')']);
        let names = list.split(", ").filter(|name| *name != "…").take(position + 1);
        names.last().unwrap_or_default().trim_end_matches('?')
    }

    #[cold]
    pub fn arity_error(&self, given: usize) -> Diagnostic {
        let wanted = match (self.fewest_args, self.most_args) {
            (fewest, usize::MAX) => format!("at least {}", count_arguments(fewest)),
            (fewest, most) if fewest == most => count_arguments(most),
            (fewest, most) => format!("{fewest} to {most} arguments"),
        };
        let message = format!("`{}` takes {wanted}, but was given {given}", self.signature);
        self.hint_at_usage(Diagnostic::error(message), given)
    }

    pub(super) fn hint_at_usage(&self, error: Diagnostic, given: usize) -> Diagnostic {
        let example = || format!("for example, `{}`", self.example.code);
        let error = match self.arity_hint {
            Some(hint) => error.tailored(hint),
            None => error.hint(example()),
        };
        let templates = self.arity_templates.iter().filter(|(count, _)| [0, given].contains(count));
        templates.fold(error, |error, (_, template)| error.or_template(*template))
    }

    /// The code for these arguments, if they give a function to a built-in that is otherwise pure.
    #[inline]
    pub fn code_with_function(&self, values: &[Value]) -> Option<HostedCode> {
        self.with_function.filter(|_| matches!(values, [_, Value::Function(_)]))
    }

    /// Whether its pure code is all that there is to a call with these arguments.
    #[inline(always)]
    pub fn is_plain_for(&self, values: &[Value]) -> bool {
        self.accepts(values.len())
            && self.doubt.is_none()
            && self.code_with_function(values).is_none()
    }

    /// Runs it on evaluated arguments, which it may move out of the slice.
    #[inline]
    pub fn call(&'static self, host: &mut dyn Host, values: &mut [Value]) -> Result<Value> {
        if !self.accepts(values.len()) {
            return Err(self.arity_error(values.len()));
        }
        match (self.code, self.effect.in_study()) {
            _ if let Some(code) = self.code_with_function(values) => {
                code(host, Args::new(self, values))
            }
            (Code::Pure(code), _) => {
                let args = Args::new(self, values);
                let doubt = self.doubt.filter(|_| !host.in_study()).and_then(|doubt| doubt(&args));
                code(args).inspect(|_| doubt.into_iter().for_each(|warning| host.warn(warning)))
            }
            (Code::Hosted(_), InStudy::Skipped) if host.is_silent() => Ok(Value::Null),
            (Code::Hosted(_), InStudy::Refused) if host.in_study() => {
                Err(Diagnostic::error(format!("`{}` cannot be used inside a study", self.name))
                    .hint("a study plays the game many times over: do this before or after it"))
            }
            (Code::Hosted(code), _) => code(host, Args::new(self, values)),
            (Code::Study(_), _) => {
                Err(Diagnostic::error(format!("`{}` must be called by its name", self.name))
                    .hint(format!("it takes code, not a value: write `x -> {}(…)`", self.name)))
            }
        }
    }
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

pub fn count_arguments(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}

/// The name, and the fewest and most arguments.
const fn read_signature(signature: &str) -> (&str, usize, usize) {
    let bytes = signature.as_bytes();
    let mut open = 0;
    while bytes[open] != b'(' {
        open += 1;
    }
    let name = signature.split_at(open).0;
    let (mut fewest, mut most, mut at) = (0, 0, open + 1);
    while at < bytes.len() {
        if matches!(bytes[at], b',' | b')') {
            match bytes[at - 1] {
                b'(' => {}
                b'?' => most += 1,
                // The only character that is not ASCII is `…`.
                0x80.. => return (name, fewest, usize::MAX),
                _ => (fewest, most) = (fewest + 1, most + 1),
            }
        }
        at += 1;
    }
    (name, fewest, most)
}
