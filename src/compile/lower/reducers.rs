//! The built-ins that go through an array once, as loops over streams.

use super::flow::{LoopKind, Point};
use super::streams::{Function, Lazy, Source, Stream};
use super::value::Val;
use super::{Assume, Flow, Lowering};
use crate::builtins::Primitive;
use crate::compile::flat::{Binary, Operand, Var};
use crate::compile::runtime::{Helper, Operation};
use crate::compile::types::*;
use crate::compile::word;
use crate::syntax::ast::BinaryOp;
use crate::tree::NodeKind;

impl<'a> Lowering<'_, 'a> {
    /// `stream`, built first unless it is `fit` for what is to be done with it.
    fn fitted(&mut self, stream: Stream<'a>, fit: fn(&Stream) -> bool) -> Flow<Stream<'a>> {
        if fit(&stream) {
            return Ok(stream);
        }
        let array = self.without_destination(|this| this.force(Lazy::Stream(stream)))?;
        Ok(self.elements_of(array))
    }

    pub fn update(&mut self, var: Var, op: Binary, operand: Operand) {
        let so_far = self.code.get(var);
        let next = self.op(op, so_far, operand);
        self.code.set(var, next);
    }

    /// How many elements are kept and pass `test`.
    fn tally_if(
        &mut self,
        stream: &Stream<'a>,
        mut test: impl FnMut(&mut Self, Val) -> Flow<Operand>,
    ) -> Flow<Operand> {
        let passed = self.code.var_from(0);
        self.sift(stream, LoopKind::default(), &mut |this, _, val, is_kept| {
            // A test of an element that is dropped might stop the trial for nothing.
            let passes = this.branch(
                is_kept,
                |this| test(this, val).map(Val::truth),
                |_| Ok(Val::truth(0.into())),
            )?;
            let passes = this.truth(passes)?;
            this.update(passed, Binary::Add, passes);
            Ok(())
        })?;
        let passed = self.code.get(passed);
        Ok(self.op(Binary::Shl, passed, 3))
    }

    /// A reducer of one argument. It gives the stream back if `which` is none.
    pub fn reduce_stream(
        &mut self,
        which: Primitive,
        stream: Stream<'a>,
    ) -> Flow<Result<Lazy<'a>, Stream<'a>>> {
        let val = match which {
            Primitive::Len if stream.is_at_hand() || matches!(stream.source, Source::Chain(..)) => {
                Val::natural(stream.length)
            }
            Primitive::Len => {
                let length = self.code.var_from(0);
                self.sift(&stream, LoopKind::default(), &mut |this, _, _, is_kept| {
                    this.update(length, Binary::Add, is_kept);
                    Ok(())
                })?;
                let length = self.code.get(length);
                Val::natural(self.op(Binary::Shl, length, 3))
            }
            Primitive::Count => Val::natural(self.tally_if(&stream, Self::truth)?),
            Primitive::Any | Primitive::All => self.any_or_all(which, &stream, |this, flag| {
                let is_many = this.is(flag, COLLECTION);
                let nested =
                    |this: &mut Self| this.operate(Operation::Builtin(which.builtin()), &[flag]);
                this.branch(is_many, nested, |_| Ok(flag.only(!COLLECTION)))
            })?,
            Primitive::First if let Source::Sorted(all, keys) = stream.source => {
                let keys = self.elements_of(keys);
                let (least, _) = self.extreme(Primitive::Argmin, &keys)?;
                self.item(all, least)?
            }
            Primitive::Sum => self.sum(&stream)?,
            Primitive::Min | Primitive::Max => self.extreme(which, &stream)?.1,
            Primitive::Argmin | Primitive::Argmax => {
                let stream = self.fitted(stream, |stream| stream.is_counted())?;
                Val::natural(self.extreme(which, &stream)?.0)
            }
            Primitive::Where => {
                let flags = self.fitted(stream, |stream| stream.is_counted())?;
                return Ok(Ok(Lazy::Stream(flags.then(Source::Where))));
            }
            _ => return Ok(Err(stream)),
        };
        Ok(Ok(Lazy::Value(val)))
    }

    fn any_or_all(
        &mut self,
        which: Primitive,
        stream: &Stream<'a>,
        flag_of: impl Fn(&mut Self, Val) -> Flow<Val>,
    ) -> Flow<Val> {
        let is_any = which == Primitive::Any;
        let decisive = self.tally_if(stream, |this, element| {
            let flag = flag_of(this, element)?;
            this.truth(flag).map(|truth| if is_any { truth } else { this.code.not(truth) })
        })?;
        Ok(Val::truth(self.op(if is_any { Binary::Ne } else { Binary::Eq }, decisive, 0)))
    }

    pub fn count_same(&mut self, stream: &Stream<'a>, sought: Val) -> Flow<Val> {
        let sought = self.as_word(sought);
        self.tally_if(stream, |this, val| this.same(val, sought)).map(Val::natural)
    }

    /// Whole numbers are added as they come. Anything else is gathered for the built-in, which adds
    /// floats exactly.
    fn sum(&mut self, stream: &Stream<'a>) -> Flow<Val> {
        let is_usual = self.study.assume == Assume::Usual;
        let operation = Operation::Builtin(Primitive::Sum.builtin());
        if let Source::Elements(all) = stream.source
            && !(is_usual && self.study.types.elements(all.ty).is(WHOLE))
        {
            return self.operate(operation, &[all]);
        }
        let empty = self.empty_array();
        let (total, others) = (self.code.var_from(0), self.code.var_from(empty.op));
        let (mut whole, mut other) = (Ty::NEVER, Ty::NEVER);
        self.each(stream, LoopKind::default(), &mut |this, _, val| {
            if is_usual && val.ty.is(WHOLE) {
                let (val, so_far) = (this.number(val), this.code.get(total));
                whole = whole.or(val.ty.kinds);
                let op = if whole.is(NATURAL) { Binary::NaturalAdd } else { Binary::Add };
                let next = this.checked(op, so_far, val.op)?;
                this.code.set(total, next);
                return Ok(());
            }
            this.study.types.widen(&mut other, val.ty);
            let (word, so_far) = (this.own(val), this.code.get(others));
            let next = this.push(so_far, word)?;
            this.code.set(others, next);
            Ok(())
        })?;
        let total = Val::new(self.code.get(total), whole.or(NATURAL));
        if other == Ty::NEVER {
            return Ok(total);
        }
        let mut others = self.code.get(others);
        if whole != Ty::NEVER {
            others = self.push(others, total.op)?;
            other = other.or(total.ty.kinds);
        }
        let ty = self.study.types.array(other, None);
        self.operate(operation, &[Val::new(others, ty)])
    }

    /// The position of the first least or greatest element, and that element.
    fn extreme(&mut self, which: Primitive, stream: &Stream<'a>) -> Flow<(Operand, Val)> {
        let is_least = matches!(which, Primitive::Min | Primitive::Argmin);
        // No value is this word, and almost every whole number beats it.
        let worst = if is_least { i64::MAX } else { i64::MIN + 1 } as u64;
        let (best, place) = (self.code.var_from(worst), self.code.var_from(word::NULL));
        let (mut ty, is_mixed) = (Ty::NEVER, matches!(stream.source, Source::Chain(..)));
        let mut needs_place = matches!(which, Primitive::Argmin | Primitive::Argmax);
        self.each(stream, LoopKind::default(), &mut |this, at, val| {
            this.study.types.widen(&mut ty, val.ty);
            let (word, so_far, known) =
                (this.share(val), this.code.get(best), this.code.get(place));
            let [low, high] = if is_least { [word, so_far] } else { [so_far, word] };
            let is_better = if ty.is(INT) && !is_mixed {
                this.op(Binary::Less, low, high)
            } else {
                needs_place = true;
                if this.study.types.has_code(ty) {
                    this.helper(Helper::CheckData, &[word]);
                }
                let is_first = this.op(Binary::Eq, so_far, worst);
                let less = this.branch(
                    is_first,
                    |_| Ok(Val::truth(1.into())),
                    |this| this.less(low, high, ty),
                )?;
                this.truth(less)?
            };
            let (next, at) =
                (this.code.select(is_better, word, so_far), this.code.select(is_better, at, known));
            this.code.set(best, next);
            this.code.set(place, at);
            Ok(())
        })?;
        let best = self.code.get(best);
        let is_any = self.op(Binary::Ne, best, worst);
        self.guard(is_any)?;
        let place = if needs_place { self.code.get(place) } else { 0.into() };
        self.reached(Val::new(best, ty)).map(|best| (place, best))
    }

    /// `highest` or `lowest` of whole numbers. Each is passed down a few registers, with no branch.
    pub fn leading(&mut self, is_highest: bool, stream: &Stream<'a>, kept: usize) -> Flow<Val> {
        let (keep, pass, worst) = match is_highest {
            true => (Binary::Max, Binary::Min, i64::MIN),
            false => (Binary::Min, Binary::Max, i64::MAX),
        };
        let leaders: Vec<Var> = (0..kept).map(|_| self.code.var_from(worst as u64)).collect();
        let mut item = Ty::NEVER;
        self.each(stream, LoopKind::default(), &mut |this, _, val| {
            let val = this.expect(val, INT)?;
            item = item.or(val.ty.kinds);
            leaders.iter().fold(val.op, |next, leader| {
                let so_far = this.code.get(*leader);
                this.update(*leader, keep, next);
                this.op(pass, so_far, next)
            });
            Ok(())
        })?;
        let words: Vec<Operand> = leaders.iter().map(|leader| self.code.get(*leader)).collect();
        let length = self.op(Binary::Min, stream.length, word::count(kept));
        let known =
            if let Operand::Const(length) = length { Some(length as u32 / 8) } else { None };
        let ty = self.study.types.array(item, known);
        let array = self.object(ty, None, &words)?;
        self.store_part(array, word::LENGTH, length);
        Ok(array)
    }

    /// Whether the elements of a counted stream are known to be whole numbers before it is lowered.
    pub fn gives_ints(&mut self, stream: &Stream<'a>) -> bool {
        match stream.source {
            Source::Elements(all) => self.study.types.elements(all.ty).is(INT),
            Source::Repeat(body) => {
                matches!(body.kind, NodeKind::Dice(_)) && self.study.assume == Assume::Usual
            }
            _ => false,
        }
    }

    /// The total order, on two words of type `ty`.
    fn less(&mut self, a: Operand, b: Operand, ty: Ty) -> Flow<Val> {
        if ty.is(INT | FLOAT) {
            return self.binary(BinaryOp::Less, Val::new(a, ty), Val::new(b, ty));
        }
        Ok(Val::truth(self.helper(Helper::Less, &[a, b])))
    }

    /// A built-in that calls `function` for each element of `first`, if it is one that is compiled.
    pub fn with_function(
        &mut self,
        which: Primitive,
        first: Lazy<'a>,
        function: Function<'a>,
        start: Option<Val>,
    ) -> Flow<Result<Lazy<'a>, Lazy<'a>>> {
        use Primitive::*;
        let is_whole_needed = matches!(which, Sort | GroupBy | Min | Max | Argmin | Argmax);
        let takes_distribution = matches!(which, Map | Filter);
        let (stream, whole) = match first {
            _ if !is_whole_needed
                && !matches!(which, Map | Filter | Count | Reduce | Sum | Any | All) =>
            {
                return Ok(Err(first));
            }
            Lazy::Value(all) if which == GroupBy && all.ty.may(DICT) => return Ok(Err(first)),
            Lazy::Value(all) => {
                let all = self.expect(all, if which == Sort { ARRAY } else { COLLECTION })?;
                if all.ty.may(DISTRIBUTION) && !takes_distribution {
                    let is_dict = self.is(all, DICT);
                    self.when(is_dict, |this| {
                        let shape = this.load_part(all.only(DICT), word::SHAPE);
                        let is_plain = this.has_tag(shape, word::TAG, 0);
                        this.guard(is_plain)
                    })?;
                }
                (self.elements_of(all), Some(all))
            }
            Lazy::Stream(stream) => {
                let is_fit = !is_whole_needed && !matches!(stream.source, Source::Chain(..));
                if is_fit && stream.is_pure() {
                    (stream, None)
                } else {
                    let array =
                        self.without_destination(|this| this.force(Lazy::Stream(stream)))?;
                    (self.elements_of(array), Some(array))
                }
            }
        };
        let dict = whole.filter(|whole| whole.ty.may(DICT));
        if which == Reduce {
            return self.fold(&stream, function, start).map(|val| Ok(Lazy::Value(val)));
        }
        if which == Filter && dict.is_none() {
            return Ok(Ok(Lazy::Stream(stream.then(|it| Source::Filter(it, function)))));
        }
        let mapped = stream.then(|it| Source::Map(it, function));
        let val = match (which, whole) {
            (Map, _) if dict.is_none() => return Ok(Ok(Lazy::Stream(mapped))),
            (Map, _) => self.collect(&mapped, dict)?,
            (Filter, Some(all)) => {
                let kept = self.collect(&mapped.then(Source::Where), None)?;
                Val::new(self.helper(Helper::Select, &[all.op, kept.op]), self.some_of(all.ty))
            }
            (Sort, Some(all)) => {
                let keys = self.collect(&mapped, None)?;
                return Ok(Ok(Lazy::Stream(Stream {
                    length: mapped.length,
                    source: Source::Sorted(all, keys),
                })));
            }
            (Min | Max | Argmin | Argmax, Some(all)) => {
                let by = if matches!(which, Min | Argmin) { Argmin } else { Argmax };
                let place = self.extreme(by, &mapped)?.0;
                if which != by {
                    return self.item(all, place).map(|val| Ok(Lazy::Value(val)));
                }
                let is_dict = self.is(all, DICT);
                let key = |this: &mut Self| {
                    let keys = this.keys(all.only(DICT));
                    this.item(keys, place)
                };
                self.branch(is_dict, key, |_| Ok(Val::natural(place)))?
            }
            (GroupBy, Some(all)) => {
                let keys = self.collect(&mapped, None)?;
                let types = &mut self.study.types;
                let group = types.array(types.item(all.ty), None);
                let ty = types.table(PLAIN_DICT, types.item(keys.ty), group);
                Val::new(self.helper(Helper::Group, &[all.op, keys.op]), ty)
            }
            (Any | All, _) => self.any_or_all(which, &mapped, |_, flag| Ok(flag))?,
            _ => return Ok(self.reduce_stream(which, mapped)?.map_err(Lazy::Stream)),
        };
        Ok(Ok(Lazy::Value(val)))
    }

    /// `reduce`. The type of what is carried from round to round widens as the head of a loop does.
    fn fold(
        &mut self,
        stream: &Stream<'a>,
        function: Function<'a>,
        start: Option<Val>,
    ) -> Flow<Val> {
        let (Point::After(key) | Point::Before(key) | Point::Within(key)) = self.point;
        let known =
            self.study.instances[self.instance].accumulators.get(&key).copied().unwrap_or_default();
        let mut ty = self.study.types.join(known, start.map_or(Ty::NEVER, |start| start.ty));
        let first = start.map_or(word::UNSET.into(), |start| self.share(start));
        let carried = self.code.var_from(first);
        let assumed = ty;
        self.each(stream, function.loop_kind(0), &mut |this, _, val| {
            let so_far = Val::new(this.code.get(carried), assumed);
            let is_first = if start.is_some() {
                0.into()
            } else {
                this.op(Binary::Eq, so_far.op, word::UNSET)
            };
            let owned = |this: &mut Self, val: Val| Val::new(this.own(val), val.ty);
            let next = this.branch(
                is_first,
                |this| Ok(owned(this, val)),
                |this| {
                    let so_far = this.reached(so_far)?;
                    this.invoke(function, &[so_far, val]).map(|next| owned(this, next))
                },
            )?;
            this.study.types.widen(&mut ty, next.ty);
            this.code.set(carried, next.op);
            Ok(())
        })?;
        if ty != assumed {
            self.study.instances[self.instance].accumulators.insert(key, ty);
            self.study.has_changed = true;
        }
        let result = self.code.get(carried);
        let is_any = self.op(Binary::Ne, result, word::UNSET);
        self.guard(is_any)?;
        self.reached(Val::new(result, ty))
    }
}
