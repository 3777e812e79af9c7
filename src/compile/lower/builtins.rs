//! Calls of built-ins. The commonest are done in line when their types allow.

use super::arrays::Edit;
use super::flow::Point;
use super::streams::{Function, Lazy, Source, Stream};
use super::value::{Form, Val};
use super::{Assume, Flow, Lowering};
use crate::builtins::{Builtin, Effect, Primitive};
use crate::compile::flat::{Binary, Operand, Unary};
use crate::compile::runtime::{Operation, Stop};
use crate::compile::types::*;
use crate::compile::word;
use crate::tree::{Node, NodeKind};

#[derive(Clone, Copy)]
pub(super) enum Arg<'a> {
    Node(&'a Node),
    Value(Val),
}

impl<'a> Arg<'a> {
    fn callback(self) -> Option<&'a Node> {
        match self {
            Self::Node(node @ Node { kind: NodeKind::Callback { .. }, .. }) => Some(node),
            _ => None,
        }
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn builtin_on_values(&mut self, builtin: &'static Builtin, args: &[Val]) -> Flow<Val> {
        let args: Vec<Arg> = args.iter().map(|val| Arg::Value(*val)).collect();
        self.builtin(builtin, &args).and_then(|lazy| self.force(lazy))
    }

    pub fn builtin(&mut self, builtin: &'static Builtin, args: &[Arg<'a>]) -> Flow<Lazy<'a>> {
        if !builtin.accepts(args.len()) {
            return self.fail();
        }
        let lazy = if builtin.is_study() {
            Lazy::Value(self.delegate(builtin, args)?)
        } else {
            self.evaluated_call(builtin, args)?
        };
        match lazy {
            Lazy::Value(val) => self.settle(val).map(Lazy::Value),
            stream => Ok(stream),
        }
    }

    fn evaluated_call(&mut self, builtin: &'static Builtin, args: &[Arg<'a>]) -> Flow<Lazy<'a>> {
        let is_plain = |arg: &Arg| matches!(arg, Arg::Node(Node { kind: NodeKind::Const(datum), .. }) if !datum.has_code());
        let mut first = match args {
            [] => return self.on_values(builtin, &[]).map(Lazy::Value),
            [first, ..] if first.callback().is_some() => None,
            [Arg::Node(node), rest @ ..] if rest.iter().all(is_plain) => Some(self.lazy(node)?),
            [Arg::Node(node), ..] => Some(self.lazy_if(node, |stream| stream.is_pure())?),
            [Arg::Value(val), ..] => Some(Lazy::Value(self.hold(*val))),
        };
        let mut args = args.to_vec();
        for arg in args.iter_mut().skip(1).filter(|arg| arg.callback().is_none()) {
            let val = match *arg {
                Arg::Node(node) => self.value(node)?,
                Arg::Value(val) => val,
            };
            *arg = Arg::Value(self.hold(val));
        }
        if let (Some(which), Some(lazy)) =
            (builtin.primitive, first.take_if(|_| builtin.primitive.is_some()))
        {
            match self.on_sequence(builtin, which, lazy, &args[1..])? {
                Ok(result) => return Ok(result),
                Err(lazy) => first = Some(lazy),
            }
        }
        if let Some(first) = first {
            args[0] = Arg::Value(self.without_destination(|this| this.force(first))?);
        }
        let value = |arg: &Arg| if let Arg::Value(val) = arg { Some(*val) } else { None };
        match args.iter().map(value).collect::<Option<Vec<Val>>>() {
            Some(parts)
                if builtin.is(Primitive::Concat) && parts.iter().all(|part| part.ty.is(ARRAY)) =>
            {
                let lengths: Vec<Operand> = parts.iter().map(|part| self.length(*part)).collect();
                let length = lengths
                    .into_iter()
                    .fold(0.into(), |sum, length| self.op(Binary::Add, sum, length));
                let call = if let Point::After(node) = self.point { Some(node) } else { None };
                Ok(Lazy::Stream(Stream { length, source: Source::Chain(parts, call) }))
            }
            Some(values) => self.on_values(builtin, &values).map(Lazy::Value),
            None => self.delegate(builtin, &args).map(Lazy::Value),
        }
    }

    /// A built-in that can go through its first argument unbuilt. Otherwise it gives that back.
    fn on_sequence(
        &mut self,
        builtin: &Builtin,
        which: Primitive,
        first: Lazy<'a>,
        rest: &[Arg<'a>],
    ) -> Flow<Result<Lazy<'a>, Lazy<'a>>> {
        let needs_function = matches!(
            which,
            Primitive::Map | Primitive::Filter | Primitive::Sort | Primitive::Reduce
        );
        let function = match rest {
            _ if builtin.callback.is_none() => None,
            [arg, ..] if let Some(callback) = arg.callback() => Some(Function::Callback(callback)),
            [Arg::Value(val), ..]
                if val.ty.is(FUNCTION) || needs_function && !val.ty.may(QUOTE) =>
            {
                Some(Function::Value(self.expect(*val, CODE)?))
            }
            _ => None,
        };
        match (function, rest) {
            (Some(function), [_]) => return self.with_function(which, first, function, None),
            (Some(function), [_, Arg::Value(start)]) if which == Primitive::Reduce => {
                return self.with_function(which, first, function, Some(*start));
            }
            _ => {}
        }
        let (stream, array) = match (first, rest) {
            (Lazy::Value(all), [])
                if which == Primitive::Values && (all.ty.is(DICT) || all.ty.is(ARRAY)) =>
            {
                return Ok(Ok(Lazy::Stream(self.elements_of(all))));
            }
            (Lazy::Value(array), _) if array.ty.is(ARRAY) => (self.elements_of(array), Some(array)),
            (Lazy::Stream(stream), _) => (stream, None),
            (first, _) => return Ok(Err(first)),
        };
        let stream = match rest {
            [] => match self.reduce_stream(which, stream)? {
                Ok(result) => return Ok(Ok(result)),
                Err(stream) => stream,
            },
            [Arg::Value(sought)] if which == Primitive::Count && !sought.ty.may(ARRAY | CODE) => {
                return self.count_same(&stream, *sought).map(|val| Ok(Lazy::Value(val)));
            }
            [Arg::Value(kept)]
                if let (Primitive::Highest | Primitive::Lowest, Some(kept @ 1..=5)) =
                    (which, kept.as_const_int())
                    && self.gives_ints(&stream) =>
            {
                let leaders = self.leading(which == Primitive::Highest, &stream, kept as usize)?;
                return Ok(Ok(Lazy::Value(leaders)));
            }
            _ => stream,
        };
        if let (Primitive::Choose, Source::Range(first)) = (which, &stream.source) {
            let at = self.position_at_random(stream.length)?;
            return Ok(Ok(Lazy::Value(Val::new(self.op(Binary::Add, first.op, at), first.ty))));
        }
        Ok(Err(array.map_or(Lazy::Stream(stream), Lazy::Value)))
    }

    fn position_at_random(&mut self, length: Operand) -> Flow<Operand> {
        let is_any = self.op(Binary::Less, 0, length);
        self.guard(is_any)?;
        self.below(length)
    }

    pub fn on_values(&mut self, builtin: &'static Builtin, args: &[Val]) -> Flow<Val> {
        let runs_code = builtin.effect.runs_code() || builtin.callback.is_some();
        let has_code = args.iter().any(|arg| self.study.types.has_code(arg.ty));
        let has_function = args.iter().any(|arg| arg.ty.may(FUNCTION));
        let needs_variables = match builtin.effect {
            Effect::Shows => return Ok(Val::NULL),
            Effect::Interacts => return self.fail(),
            Effect::Pure
            | Effect::Draws
            | Effect::Checks
            | Effect::Loads
            | Effect::Calls
            | Effect::Waits => runs_code && has_function,
            Effect::Plays => has_code,
            Effect::Commands | Effect::Studies | Effect::Decides | Effect::Follows => true,
        };
        if needs_variables {
            return self
                .delegate(builtin, &args.iter().map(|val| Arg::Value(*val)).collect::<Vec<_>>());
        }
        let paired = if builtin.effect.draws() { 0 } else { builtin.paired_args(args.len()) };
        if let Some(result) = self.by_element(Operation::Builtin(builtin), args, paired) {
            return result;
        }
        let Some(which) = builtin.primitive else {
            return self.operate(Operation::Builtin(builtin), args);
        };
        if let Some(result) = self.on_numbers(which, args)? {
            return Ok(result);
        }
        self.on_collections(builtin, which, args)
    }

    fn on_numbers(&mut self, which: Primitive, args: &[Val]) -> Flow<Option<Val>> {
        use Primitive::*;
        let are_ints = args.iter().all(|arg| arg.ty.is(INT));
        let are_reals =
            self.study.assume == Assume::Usual && args.iter().all(|arg| arg.ty.is(INT | FLOAT));
        let is_natural = |arg: &Val| arg.ty.is(NATURAL);
        let whole = |op, is_natural| Val::new(op, Ty::of(if is_natural { NATURAL } else { INT }));
        Ok(Some(match (which, args) {
            (Min, [first, rest @ ..]) if are_ints && !rest.is_empty() => {
                let least =
                    rest.iter().fold(first.op, |least, next| self.op(Binary::Min, least, next.op));
                whole(least, args.iter().all(is_natural))
            }
            (Max, [first, rest @ ..]) if are_ints && !rest.is_empty() => {
                let most =
                    rest.iter().fold(first.op, |most, next| self.op(Binary::Max, most, next.op));
                whole(most, args.iter().any(is_natural))
            }
            (Min | Max, &[a, b]) if are_reals => {
                let (a, b) = (self.float(a)?, self.float(b)?);
                let is_second = if which == Min {
                    self.op(Binary::FloatLess, b, a)
                } else {
                    self.op(Binary::FloatLess, a, b)
                };
                let chosen = self.code.select(is_second, b, a);
                Val::float(chosen)
            }
            (Clamp, &[x, low, high]) if are_ints => {
                let is_ordered = self.op(Binary::LessEq, low.op, high.op);
                self.guard(is_ordered)?;
                let raised = self.op(Binary::Max, x.op, low.op);
                whole(self.op(Binary::Min, raised, high.op), is_natural(&low))
            }
            (Abs, &[x]) if are_ints => {
                let negated = self.checked(Binary::Sub, 0.into(), x.op)?;
                whole(self.op(Binary::Max, x.op, negated), true)
            }
            (Sign, &[x]) if are_ints => {
                let raised = self.op(Binary::Max, x.op, word::int(-1));
                whole(self.op(Binary::Min, raised, word::int(1)), false)
            }
            (Floor | Ceil | Round | Trunc, &[x]) if are_ints => x,
            (Floor | Ceil, &[Val { form: Form::Quotient(divisor), op, ty, .. }]) => {
                let step = word::count(divisor as usize);
                let raised =
                    self.op(Binary::Add, op, if which == Floor { 0 } else { step - word::int(1) });
                let quotient = self.floor_quotient(Val::new(raised, ty.only(INT)), step.into());
                whole(self.op(Binary::Shl, quotient, 3), !ty.may(NEGATIVE))
            }
            (Floor | Ceil, &[x]) if are_reals => {
                let x = self.float(x)?;
                let rounded =
                    self.code.unary(if which == Floor { Unary::Floor } else { Unary::Ceil }, x);
                let rounded = self.code.unary(Unary::ToInt, rounded);
                whole(self.op(Binary::Shl, rounded, 3), false)
            }
            (Abs, &[x]) if are_reals => {
                let x = self.float(x)?;
                Val::float(self.code.unary(Unary::Abs, x))
            }
            (Sqrt, &[x]) if are_reals => {
                // From 2^52 the evaluator works in fractions.
                let x = self.float(x)?;
                let is_small = self.op(Binary::FloatLess, x, ((1_u64 << 52) as f64).to_bits());
                self.stop_unless(is_small, Stop::Surprised)?;
                let root = self.code.unary(Unary::Sqrt, x);
                self.checked_float(root)?
            }
            (D, &[faces]) if !faces.ty.may(BOXED) => {
                let faces = self.whole(faces)?;
                let face = self.position_at_random(faces.op)?;
                Val::natural(self.op(Binary::Add, face, word::int(1)))
            }
            (Chance, &[p]) if p.ty.is(REAL) => {
                let p = self.float(p)?;
                for (low, high) in [(0.into(), p), (p, 1.0_f64.to_bits().into())] {
                    let is_ordered = self.op(Binary::FloatLessEq, low, high);
                    self.guard(is_ordered)?;
                }
                let unit = self.unit();
                Val::truth(self.op(Binary::FloatLess, unit, p))
            }
            (Random, []) => Val::float(self.unit()),
            (Given | Assert, [condition, ..]) => {
                let holds = self.truth(*condition)?;
                self.stop_unless(
                    holds,
                    if which == Given { Stop::Rejected } else { Stop::Failed },
                )?;
                Val::NULL
            }
            (Same, &[a, b]) => Val::truth(self.same(a, b)?),
            _ => return Ok(None),
        }))
    }

    fn on_collections(
        &mut self,
        builtin: &'static Builtin,
        which: Primitive,
        args: &[Val],
    ) -> Flow<Val> {
        use Primitive::*;
        let operation = Operation::Builtin(builtin);
        let Some((&first, rest)) = args.split_first() else { return self.operate(operation, args) };
        // None of these takes null first, so a value that might be null need not be the runtime's.
        let first = match which {
            Len | First | Last | Choose | IndexOf | Keys | Get | Append | Take | Drop | Update
            | Concat | Without => self.expect(first, !NULL)?,
            _ => first,
        };
        let args = &[&[first], rest].concat();
        let (is_array, is_dict) = (first.ty.is(ARRAY), first.ty.is(DICT));
        match (which, rest) {
            (Len, []) => {
                let is_collection = self.is(first, COLLECTION);
                let length =
                    |this: &mut Self| Ok(Val::natural(this.length(first.only(COLLECTION))));
                self.branch(is_collection, length, |this| this.operate(operation, args))
            }
            (First | Last, []) if is_array => {
                let index = if which == First {
                    Val::natural(0.into())
                } else {
                    Val::new(word::int(-1).into(), Ty::of(NEGATIVE))
                };
                self.index(first, index)
            }
            (Choose, []) if is_array => {
                let length = self.length(first);
                let at = self.position_at_random(length)?;
                self.item(first, at)
            }
            (IndexOf, &[sought]) if is_array => self.position(first, sought),
            (Keys, []) if is_dict => Ok(self.keys(first)),
            (Get, &[key, default]) if is_dict => {
                let offset = self.offset_of(first, key)?;
                let is_present = self.op(Binary::Ne, offset, 0);
                let default = Val { movable_from: None, ..default };
                self.branch(is_present, |this| this.entry_at(first, key, offset), |_| Ok(default))
            }
            _ if is_array && let Some(edit) = Edit::of(which, rest) => {
                let ty = self.result_type(operation, args);
                self.edit(first, edit).map(|array| Val::new(array, ty))
            }
            (
                Append | Drop | Update | Concat | Without | RemoveAt | Merge | Rotate | Reverse,
                _,
            ) if first.ty.may(COLLECTION) => {
                let (ty, owns) = (self.result_type(operation, args), self.claim(first)?);
                self.operate_as(operation, args, owns, ty)
            }
            _ => self.operate(operation, args),
        }
    }

    pub fn concat(&mut self, parts: &[Val]) -> Flow<Val> {
        self.on_collections(Primitive::Concat.builtin(), Primitive::Concat, parts)
    }
}
