//! `set`: into a variable, into a part of one, or into several.

use super::apply::NamedCall;
use super::code::Operand;
use super::condition::Test;
use super::in_place::{Destination, Spent, first_argument, root_of};
use super::operators::{Binary, Operator, Sum};
use super::variables::Slot;
use super::{Code, Compiler, Flow, Machine, update};
use crate::diagnostic::{Result, Span, bail};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Place, Step, Target, Variable};
use crate::value::index::{self, Part};
use crate::value::{Text, Value};

/// The right side of a `set`.
trait Source: 'static {
    fn eval_for(&self, m: &mut Machine, destination: Destination) -> Flow<Value>;
}

impl Source for Code {
    #[inline(always)]
    fn eval_for(&self, m: &mut Machine, _: Destination) -> Flow<Value> {
        self.eval(m)
    }
}

impl<O: Operator, L: Operand, R: Operand> Source for Binary<O, L, R> {
    #[inline(always)]
    fn eval_for(&self, m: &mut Machine, destination: Destination) -> Flow<Value> {
        self.eval(m, Some(destination))
    }
}

impl Source for Sum {
    fn eval_for(&self, m: &mut Machine, destination: Destination) -> Flow<Value> {
        self.eval(m, Some(destination))
    }
}

impl Source for NamedCall {
    fn eval_for(&self, m: &mut Machine, destination: Destination) -> Flow<Value> {
        self.eval(m, Some(destination))
    }
}

struct Branches {
    arms: Vec<(Test, Box<dyn Source>)>,
    otherwise: Box<dyn Source>,
}

impl Source for Branches {
    fn eval_for(&self, m: &mut Machine, destination: Destination) -> Flow<Value> {
        for (test, then) in &self.arms {
            if test.holds(m)? {
                return then.eval_for(m, destination);
            }
        }
        self.otherwise.eval_for(m, destination)
    }
}

enum StepCode {
    Index(Code),
    Field(Value),
}

enum TargetCode {
    Place { variable: Variable, path: Box<[StepCode]>, span: Span },
    Each(Box<[TargetCode]>),
}

impl Compiler<'_> {
    pub(super) fn set(self, target: &Target, value: &Node) -> Code {
        let Target::Place(place) = target else { return self.set_each(target, value) };
        let span = value.span;
        match &value.kind {
            NodeKind::Binary(op, left, right) if root_of(left) == Some(place.variable) => {
                if let Some(sum) = self.sum(*op, left, right, span) {
                    return self.set_place(place, sum);
                }
                if matches!(op, BinaryOp::In | BinaryOp::NotIn) {
                    return self.set_place(place, self.code(value));
                }
                let (left_code, right_code) = (self.code(left), self.code(right));
                let general = self
                    .set_place(place, Binary { op: *op, left: left_code, right: right_code, span });
                update::shortcut(place, *op, left, right, general)
            }
            _ if first_argument(value).and_then(root_of) == Some(place.variable) => {
                self.set_place(place, self.named_call(value))
            }
            _ if place.path.is_empty() => {
                let source = self.last_use(value, Spent::Variable(place.variable));
                self.pipeline(place.variable, value, self.set_place(place, source))
            }
            NodeKind::If { arms, otherwise } => {
                let branch = |node: &Node| self.source(place.variable, node);
                let arms =
                    arms.iter().map(|(test, then)| (self.test(test), branch(then))).collect();
                self.set_place(place, Branches { arms, otherwise: branch(otherwise) })
            }
            _ => self.set_place(place, self.code(value)),
        }
    }

    /// `node`, as a branch of what is stored in a part of `variable`.
    fn source(self, variable: Variable, node: &Node) -> Box<dyn Source> {
        match &node.kind {
            NodeKind::Block(statements) if let [only] = &statements[..] => {
                self.source(variable, only)
            }
            _ if first_argument(node).and_then(root_of) == Some(variable) => {
                Box::new(self.named_call(node))
            }
            _ => Box::new(self.code(node)),
        }
    }

    fn set_place(self, place: &Place, source: impl Source) -> Code {
        let Place { variable, span, .. } = *place;
        match (place.path.as_slice(), variable) {
            ([], Variable::Local(slot)) => set_variable(slot, source, span),
            ([], Variable::Global(slot)) => set_variable(slot, source, span),
            ([Step::Index(index)], _) => set_element(variable, self.code(index), source, span),
            (path, _) => set_part(variable, self.path(path), Box::new(source), span),
        }
    }

    fn set_each(self, target: &Target, value: &Node) -> Code {
        let (mut reused, mut has_path) = (None, false);
        target.each_place(&mut |place| {
            has_path |= !place.path.is_empty();
            if first_argument(value).and_then(root_of) == Some(place.variable) {
                reused = Some(place.variable);
            }
        });
        let source = match reused.filter(|_| !has_path) {
            Some(variable) => self.last_use(value, Spent::Variable(variable)),
            None => self.code(value),
        };
        let (target, span) = (self.target(target), value.span);
        Code::new(move |m| {
            let value = source.eval(m)?;
            target.store(m, value.clone(), span)?;
            Ok(value)
        })
    }

    fn target(self, target: &Target) -> TargetCode {
        match target {
            Target::Place(Place { variable, path, span }) => {
                TargetCode::Place { variable: *variable, path: self.path(path), span: *span }
            }
            Target::Each(targets) => {
                TargetCode::Each(targets.iter().map(|each| self.target(each)).collect())
            }
        }
    }

    fn path(self, path: &[Step]) -> Box<[StepCode]> {
        let step = |step: &Step| match step {
            Step::Index(index) => StepCode::Index(self.code(index)),
            Step::Field(name) => StepCode::Field(Value::Text(Text::within_limit(&**name))),
        };
        path.iter().map(step).collect()
    }
}

fn set_variable<S: Slot>(slot: S, source: impl Source, span: Span) -> Code {
    #[inline(never)]
    fn general(m: &mut Machine, slot: impl Slot, value: Value, span: &Span) -> Flow<Value> {
        slot.assign(m, value.clone(), span).map(|()| value)
    }
    Code::new(move |m| {
        match source.eval_for(m, Destination { variable: slot.into(), path: &[] })?.into_int() {
            Ok(n) if slot.overwrite_int(m, n) => Ok(Value::Int(n)),
            other => general(m, slot, other.map_or_else(|value| value, Value::Int), &span),
        }
    })
}

fn set_element(variable: Variable, index: Code, source: impl Source, span: Span) -> Code {
    Code::new(move |m| {
        let path = [Part::Index(index.eval(m)?)];
        let value = source.eval_for(m, Destination { variable, path: &path })?;
        if let ([Part::Index(Value::Int(at))], Value::Int(n)) = (&path, &value)
            && let Some(Value::Array(array)) = variable.peek_mut(m)
            && let Some(old) = array.int_mut(*at as usize)
        {
            *old = *n;
            std::mem::forget(path);
            return Ok(value);
        }
        let stored = m.store(variable, &path, value.clone(), span);
        m.at(span, stored).map(|()| value)
    })
}

fn set_part(
    variable: Variable,
    path: Box<[StepCode]>,
    source: Box<dyn Source>,
    span: Span,
) -> Code {
    Code::new(move |m| {
        let path = eval_path(m, &path)?;
        let value = source.eval_for(m, Destination { variable, path: &path })?;
        let stored = m.store(variable, &path, value.clone(), span);
        m.at(span, stored).map(|()| value)
    })
}

fn eval_path(m: &mut Machine, path: &[StepCode]) -> Flow<Vec<Part>> {
    let part = |step: &StepCode| match step {
        StepCode::Index(index) => index.eval(m).map(Part::Index),
        StepCode::Field(name) => Ok(Part::Field(name.clone())),
    };
    path.iter().map(part).collect()
}

impl TargetCode {
    fn store(&self, m: &mut Machine, value: Value, value_span: Span) -> Flow<()> {
        match self {
            Self::Place { variable, path, span } => {
                let path = eval_path(m, path)?;
                let stored = m.store(*variable, &path, value, *span);
                m.at(*span, stored)
            }
            Self::Each(targets) => {
                let items = m.at(value_span, unpack(&value, targets.len()))?;
                (targets.iter().zip(items))
                    .try_for_each(|(target, item)| target.store(m, item.clone(), value_span))
            }
        }
    }
}

/// The elements of `value`, for a `set` of `count` targets.
pub fn unpack(value: &Value, count: usize) -> Result<&[Value]> {
    match value {
        Value::Array(items) if items.len() == count => Ok(items),
        _ => Err(value
            .mismatch(format_args!("setting {count} names needs an array of length {count}"))
            .hint("give one element for each name")),
    }
}

impl Machine {
    /// Stores `value` at the end of `path` in the variable, whose name is at `span`.
    pub fn store(
        &mut self,
        variable: Variable,
        path: &[Part],
        value: Value,
        span: Span,
    ) -> Result<()> {
        if path.is_empty() {
            return self.assign(variable, value);
        }
        match (variable.peek_mut(self), variable) {
            (Some(Value::Quote(_)), _) => {
                let name = self.shared.program.sources.text(span);
                bail!("`{name}` holds code, not a value, so it has no part to set";
                    "give it its value with `set`, not with `gets` or `quote`")
            }
            (Some(held), _) => index::store(held, path, value),
            (None, Variable::Global(global)) => {
                if self.world[global].pinned {
                    return Ok(());
                }
                let Some(builtin) = self.shared.program.fallback(global, &self.world) else {
                    let name = self.shared.program.global_name(global);
                    let whole = format!("`{name} set [0, 0, 0]` or `{name} set {{}}`");
                    return Err(self
                        .unset_error(global, span)
                        .reworded(&format!("`{name} set 0`; text goes in quotes"), &whole));
                };
                bail!("`{}` is built in, and not a variable, so it has no part to set", builtin.name;
                    "give a variable its whole value first, as in `x set [0, 0]`, and then set its parts")
            }
            (None, _) => Ok(()),
        }
    }
}
