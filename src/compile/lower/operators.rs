//! Operators: in line on numbers and other single values, and as streams over arrays.

use super::flow::{Join, LoopKind, Point};
use super::streams::{Lazy, Pairing, Source, Stream};
use super::value::{Form, Val};
use super::{Assume, Flow, Lowering};
use crate::compile::flat::{Address, Binary, Inst, Label, Operand, UNKNOWN_STEPS};
use crate::compile::runtime::{Helper, Operation, Stop};
use crate::compile::types::*;
use crate::compile::word::{self, ARGUMENTS, MOST_ARGUMENTS};
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{Node, NodeKind};

/// A constant array up to this long is searched without a loop.
const MOST_COMPARED: usize = 12;

impl<'a> Lowering<'_, 'a> {
    /// An operand, as an indexed stream if it is surely an array.
    fn side(&mut self, node: &'a Node) -> Flow<Lazy<'a>> {
        Ok(match self.lazy_if(node, |stream| stream.is_indexed())? {
            Lazy::Value(array) if array.ty.is(ARRAY) => Lazy::Stream(self.elements_of(array)),
            lazy => lazy,
        })
    }

    /// The value of a side, which is the very array if the side is only that.
    fn whole_side(&mut self, side: Lazy<'a>) -> Flow<Val> {
        match side {
            Lazy::Stream(Stream { source: Source::Elements(all), .. }) if all.ty.is(ARRAY) => {
                Ok(all)
            }
            side => self.force(side),
        }
    }

    pub fn lazy_unary(&mut self, op: UnaryOp, operand: &'a Node) -> Flow<Lazy<'a>> {
        match self.side(operand)? {
            Lazy::Stream(stream) => Ok(Lazy::Stream(stream.then(|it| Source::Unary(op, it)))),
            Lazy::Value(val) => self.unary(op, val).map(Lazy::Value),
        }
    }

    pub fn lazy_field(&mut self, base: &'a Node, name: &str) -> Flow<Lazy<'a>> {
        let name = self.symbol(name);
        match self.side(base)? {
            Lazy::Stream(rows) => Ok(Lazy::Stream(rows.then(|it| Source::Field(it, name)))),
            Lazy::Value(val) => {
                self.field(val, name).and_then(|part| self.settle(part)).map(Lazy::Value)
            }
        }
    }

    pub fn lazy_binary(&mut self, op: BinaryOp, left: &'a Node, right: &'a Node) -> Flow<Lazy<'a>> {
        match op {
            BinaryOp::Range => {
                let (first, last) = (self.value(left)?, self.value(right)?);
                self.range(first, last).map(Lazy::Stream)
            }
            BinaryOp::In | BinaryOp::NotIn => self.membership(op, left, right),
            BinaryOp::Add => self.chain(left, right),
            _ => {
                let (left, right) = (self.side(left)?, self.side(right)?);
                self.pair(Pairing::Binary(op), left, right)
            }
        }
    }

    /// `a + b + c + …`, which builds a text without the texts in between.
    fn chain(&mut self, mut first: &'a Node, last: &'a Node) -> Flow<Lazy<'a>> {
        let mut terms = vec![last];
        while let NodeKind::Binary(BinaryOp::Add, left, right) = &first.kind {
            terms.push(right);
            first = left;
        }
        let mut total = self.side(first)?;
        while let Some(term) = terms.pop() {
            total = match total {
                Lazy::Value(text) if text.ty.is(TEXT) && !terms.is_empty() => {
                    let more = terms.split_off(terms.len().saturating_sub(MOST_ARGUMENTS - 2));
                    let mut words = vec![text.op];
                    for node in [term].into_iter().chain(more.into_iter().rev()) {
                        let val = self.value(node)?;
                        self.hold(val);
                        words.push(self.word(val));
                    }
                    for (at, word) in words.iter().enumerate() {
                        self.code.store(Address::fixed(ARGUMENTS + word::count(at)), *word);
                    }
                    let joined = self.helper(Helper::Join, &[(words.len() as u64).into()]);
                    Lazy::Value(Val::new(joined, Ty::of(COMPUTED_TEXT)))
                }
                _ => {
                    let term = self.side(term)?;
                    self.pair(Pairing::Binary(BinaryOp::Add), total, term)?
                }
            };
        }
        Ok(total)
    }

    fn pair(&mut self, pairing: Pairing, left: Lazy<'a>, right: Lazy<'a>) -> Flow<Lazy<'a>> {
        let joins_text = matches!(pairing, Pairing::Binary(BinaryOp::Add));
        let spreads = |val: &Val| val.ty.is(SCALAR) && !(joins_text && val.ty.may(TEXT));
        let length = match (&left, &right) {
            (Lazy::Stream(a), Lazy::Stream(b)) => {
                let are_alike = self.op(Binary::Eq, a.length, b.length);
                self.guard(are_alike)?;
                Some(if matches!(b.length, Operand::Const(_)) { b.length } else { a.length })
            }
            (Lazy::Stream(stream), Lazy::Value(val)) | (Lazy::Value(val), Lazy::Stream(stream)) => {
                spreads(val).then_some(stream.length)
            }
            _ => None,
        };
        if let Some(length) = length {
            return Ok(Lazy::Stream(Stream {
                length,
                source: Source::Pair(pairing, Box::new([left, right])),
            }));
        }
        let (left, right) = (self.whole_side(left)?, self.whole_side(right)?);
        Ok(Lazy::Value(match pairing {
            Pairing::Binary(op) => self.binary(op, left, right)?,
            Pairing::Logic(op) => self.logic(op, left, right)?,
        }))
    }

    fn membership(&mut self, op: BinaryOp, left: &'a Node, right: &'a Node) -> Flow<Lazy<'a>> {
        let (sought, place) =
            (self.side(left)?, self.lazy_if(right, |stream| stream.is_at_hand())?);
        if let (Lazy::Value(n), Lazy::Stream(Stream { source: Source::Range(first), length })) =
            (&sought, &place)
            && n.ty.is(INT)
        {
            let from_first = self.op(Binary::Sub, n.op, first.op);
            let is_in = self.op(Binary::Below, from_first, *length);
            return Ok(Lazy::Value(Val::truth(if op == BinaryOp::In {
                is_in
            } else {
                self.code.not(is_in)
            })));
        }
        let place = self.force(place)?;
        match sought {
            Lazy::Stream(stream)
                if place.ty.is(ARRAY) && !self.study.types.item(place.ty).may(ARRAY) =>
            {
                let (length, sides) =
                    (stream.length, Box::new([Lazy::Stream(stream), Lazy::Value(place)]));
                Ok(Lazy::Stream(Stream {
                    length,
                    source: Source::Pair(Pairing::Binary(op), sides),
                }))
            }
            sought => {
                self.whole_side(sought).and_then(|val| self.binary(op, val, place)).map(Lazy::Value)
            }
        }
    }

    pub fn lazy_logic(
        &mut self,
        op: LogicOp,
        left: &'a Node,
        right: &'a Node,
        node: &Node,
    ) -> Flow<Lazy<'a>> {
        let left = match self.side(left)? {
            Lazy::Value(val) => val,
            left => {
                return self
                    .side(right)
                    .and_then(|right| self.pair(Pairing::Logic(op), left, right));
            }
        };
        let decisive = u64::from(op == LogicOp::Or);
        let is_many = self.is(left, COLLECTION);
        let is_decided = self.branch(
            is_many,
            |_| Ok(Val::truth(0.into())),
            |this| {
                let truth = this.truth(left.only(!COLLECTION))?;
                Ok(Val::truth(if op == LogicOp::Or { truth } else { this.code.not(truth) }))
            },
        )?;
        let (is_decided, mut end) = (self.truth(is_decided)?, Join::at(Point::After(node.id)));
        let (mut decided, mut open) = Default::default();
        self.fork(is_decided, &mut decided, &mut open);
        self.follow(decided, &mut end, |_| Ok(Val::truth(decisive.into())));
        self.follow(open, &mut end, |this| {
            let left =
                if left.ty.may(COLLECTION) { left } else { Val::truth((1 - decisive).into()) };
            this.value(right).and_then(|right| this.logic(op, left, right))
        });
        self.land(end).map(Lazy::Value)
    }

    /// Does `quick` if the operands are of `kinds`, and leaves the operation to the runtime if not.
    fn when_all<const N: usize>(
        &mut self,
        kinds: Kinds,
        operation: Operation,
        operands: [Val; N],
        quick: impl FnOnce(&mut Self, [Val; N]) -> Flow<Val>,
    ) -> Flow<Val> {
        let operands = operands.map(|operand| self.as_word_unless(operand, kinds));
        let mut holds = Operand::Const(1);
        for operand in operands {
            let is = self.is(operand, kinds);
            holds = self.code.both(holds, is);
        }
        let narrowed = operands.map(|operand| operand.only(kinds));
        self.mostly(holds, |this| quick(this, narrowed), |this| this.operate(operation, &operands))
    }

    pub fn logic(&mut self, op: LogicOp, a: Val, b: Val) -> Flow<Val> {
        self.when_all(!COLLECTION, Operation::Logic(op), [a, b], |this, [a, b]| {
            let (a, b) = (this.truth(a)?, this.truth(b)?);
            Ok(Val::truth(if op == LogicOp::And {
                this.code.both(a, b)
            } else {
                this.op(Binary::Or, a, b)
            }))
        })
    }

    pub fn unary(&mut self, op: UnaryOp, a: Val) -> Flow<Val> {
        self.when_all(!COLLECTION, Operation::Unary(op), [a], |this, [a]| match op {
            UnaryOp::Not => this.truth(a).map(|truth| Val::truth(this.code.not(truth))),
            UnaryOp::Negate => this.binary(BinaryOp::Subtract, Val::natural(0.into()), a),
        })
    }

    pub fn binary(&mut self, op: BinaryOp, a: Val, b: Val) -> Flow<Val> {
        let operation = Operation::Binary(op);
        match op {
            BinaryOp::In => return self.contains(b, a),
            BinaryOp::NotIn => {
                return self.contains(b, a).and_then(|is_in| self.unary(UnaryOp::Not, is_in));
            }
            _ if let Some(result) = self.by_element(operation, &[a, b], 2) => return result,
            BinaryOp::Equal | BinaryOp::NotEqual => {
                return self.when_all(SCALAR, operation, [a, b], |this, [a, b]| {
                    let are_equal = this.equals(a, b)?;
                    Ok(Val::truth(if op == BinaryOp::Equal {
                        are_equal
                    } else {
                        this.code.not(are_equal)
                    }))
                });
            }
            _ => {}
        }
        let joins_text = op == BinaryOp::Add && (a.ty.may(TEXT) || b.ty.may(TEXT));
        let valid = if joins_text { !CODE } else { !(NULL | CODE) };
        let (a, b) = (self.expect(a, valid)?, self.expect(b, valid)?);
        let is_usual = self.study.assume == Assume::Usual;
        let kinds = if is_usual && !a.ty.may(BOXED) && !b.ty.may(BOXED) { REAL } else { WHOLE };
        self.when_all(kinds, operation, [a, b], |this, [a, b]| {
            let (a, b) = (this.number(a), this.number(b));
            if is_usual || op.is_comparison() {
                return this.arithmetic(op, a, b);
            }
            // Nothing overflows between numbers this small.
            let [x, y] = [a, b].map(|n| this.op(Binary::Add, n.op, 1 << 31));
            let together = this.op(Binary::Or, x, y);
            let are_small = this.op(Binary::Below, together, 1 << 32);
            this.branch(
                are_small,
                |this| this.arithmetic(op, a, b),
                |this| this.operate(operation, &[a, b]),
            )
        })
    }

    pub fn checked(&mut self, op: Binary, a: Operand, b: Operand) -> Flow<Operand> {
        let is_small = |n: u64| (n as i64).unsigned_abs() < 1 << 31;
        match (a, b) {
            (Operand::Const(x), Operand::Const(y)) if is_small(x) && is_small(y) => {
                Ok(self.op(if op == Binary::NaturalAdd { Binary::Add } else { op }, a, b))
            }
            (_, Operand::Const(0)) if op != Binary::Mul => Ok(a),
            _ => {
                let overflow = Label::exit(Some(Stop::Surprised));
                Ok(self.code.push(Inst::Checked(op, a, b, overflow)))
            }
        }
    }

    /// For whole numbers and floats.
    fn arithmetic(&mut self, op: BinaryOp, a: Val, b: Val) -> Flow<Val> {
        use BinaryOp::*;
        let are_whole = a.ty.is(INT) && b.ty.is(INT);
        let sign = if a.ty.is(NATURAL) && b.ty.is(NATURAL) { NATURAL } else { INT };
        let whole = |op, kinds| Val::new(op, Ty::of(kinds));
        match op {
            Add if sign == NATURAL => {
                return Ok(whole(self.checked(Binary::NaturalAdd, a.op, b.op)?, sign));
            }
            Add if are_whole => return Ok(whole(self.checked(Binary::Add, a.op, b.op)?, sign)),
            Subtract if sign == NATURAL => return Ok(whole(self.op(Binary::Sub, a.op, b.op), INT)),
            Subtract if are_whole => return Ok(whole(self.checked(Binary::Sub, a.op, b.op)?, INT)),
            Multiply if are_whole => {
                let (a, b) = if a.as_const().is_some() { (b, a) } else { (a, b) };
                let factor = self.op(Binary::Sar, b.op, 3);
                return Ok(whole(self.checked(Binary::Mul, a.op, factor)?, sign));
            }
            Remainder if are_whole => return self.remainder(a, b),
            Power if are_whole && b.as_const_int() == Some(2) => {
                return self.arithmetic(Multiply, a, a);
            }
            Remainder | Power => return self.operate(Operation::Binary(op), &[a, b]),
            _ => {}
        }
        if let Some(result) = self.on_quotients(op, a, b)? {
            return Ok(result);
        }
        let (less, less_eq, x, y) = match are_whole && op != Divide {
            true => (Binary::Less, Binary::LessEq, a.op, b.op),
            false => (Binary::FloatLess, Binary::FloatLessEq, self.float(a)?, self.float(b)?),
        };
        let (op, x, y) = match op {
            Add => (Binary::FloatAdd, x, y),
            Subtract => (Binary::FloatSub, x, y),
            Multiply => (Binary::FloatMul, x, y),
            Divide => (Binary::FloatDiv, x, y),
            Less => (less, x, y),
            LessEqual => (less_eq, x, y),
            Greater => (less, y, x),
            _ => (less_eq, y, x),
        };
        let result = self.op(op, x, y);
        if op == less || op == less_eq {
            Ok(Val::truth(result))
        } else {
            self.checked_float(result)
        }
    }

    /// A whole number over a constant stays that for now, since rounding it or comparing it with
    /// another needs no float. The quotient of floats is whole only if the true one is.
    fn on_quotients(&mut self, op: BinaryOp, a: Val, b: Val) -> Flow<Option<Val>> {
        // Only the reciprocal of a power of two is exact.
        let inverse = |val: Val| {
            let x = val.as_const().and_then(word::as_float)?;
            Some(x.recip() as i64).filter(|n| n.count_ones() == 1 && *n as f64 * x == 1.0)
        };
        let scaled = |this: &mut Self, n: Val, by: u32| {
            this.checked(Binary::Mul, n.op, u64::from(by).into())
                .map(|op| Val::new(op, Ty::of(INT)))
        };
        let (top, divisor) = match (op, a.form, b.form) {
            (BinaryOp::Divide, ..) => (a, b.as_const_int()),
            (BinaryOp::Multiply, ..) if b.ty.is(INT) => (b, inverse(a)),
            (BinaryOp::Multiply, ..) => (a, inverse(b)),
            (_, Form::Quotient(by), _) if op.is_comparison() && b.ty.is(INT) => {
                let b = scaled(self, b, by)?;
                return self.arithmetic(op, Val::new(a.op, b.ty), b).map(Some);
            }
            (_, _, Form::Quotient(by)) if op.is_comparison() && a.ty.is(INT) => {
                let a = scaled(self, a, by)?;
                return self.arithmetic(op, a, Val::new(b.op, a.ty)).map(Some);
            }
            _ => return Ok(None),
        };
        let Some(divisor @ 1..0x100_0000) = divisor.filter(|_| top.ty.is(INT)) else {
            return Ok(None);
        };
        let is_exact = self.is_exact(top);
        self.stop_unless(is_exact, Stop::Surprised)?;
        Ok(Some(Val {
            form: Form::Quotient(divisor as u32),
            ..Val::new(top.op, top.ty.or(NATURAL | FLOAT))
        }))
    }

    /// It has the sign of the divisor. The factor of eight in both words is in the result too.
    fn remainder(&mut self, a: Val, b: Val) -> Flow<Val> {
        let is_defined = self.op(Binary::Ne, b.op, 0);
        self.guard(is_defined)?;
        let ty = Ty::of(if b.ty.is(NATURAL) { NATURAL } else { INT });
        let rest = match b.as_const() {
            Some(divisor) if divisor.is_power_of_two() && b.ty.is(NATURAL) => {
                self.op(Binary::And, a.op, divisor - 1)
            }
            _ if a.ty.is(NATURAL) && b.ty.is(NATURAL) => self.op(Binary::UnsignedRem, a.op, b.op),
            Some(_) if b.ty.is(NATURAL) => {
                let quotient = self.floor_quotient(a, b.op);
                let whole = self.op(Binary::Mul, quotient, b.op);
                self.op(Binary::Sub, a.op, whole)
            }
            _ => {
                let rest = self.op(Binary::Rem, a.op, b.op);
                let signs = self.op(Binary::Xor, rest, b.op);
                let (differ, is_any) =
                    (self.op(Binary::Less, signs, 0), self.op(Binary::Ne, rest, 0));
                let (is_wrong, mended) =
                    (self.code.both(differ, is_any), self.op(Binary::Add, rest, b.op));
                self.code.select(is_wrong, mended, rest)
            }
        };
        Ok(Val::new(rest, ty))
    }

    /// How often a positive word goes into a whole number, rounded down. It is a count, not a word.
    pub fn floor_quotient(&mut self, a: Val, divisor: Operand) -> Operand {
        if let Operand::Const(divisor) = divisor
            && divisor.is_power_of_two()
        {
            return self.op(Binary::Sar, a.op, u64::from(divisor.ilog2()));
        }
        // Flipping the bits of a negative number before and after makes it round the right way.
        let sign = if a.ty.is(NATURAL) { 0.into() } else { self.op(Binary::Sar, a.op, 63) };
        let natural = self.op(Binary::Xor, a.op, sign);
        let quotient = self.op(Binary::UnsignedDiv, natural, divisor);
        self.op(Binary::Xor, quotient, sign)
    }

    /// `=` on single values, to which a boolean is a number.
    fn equals(&mut self, a: Val, b: Val) -> Flow<Operand> {
        let mixes = |a: Val, b: Val| a.ty.may(BOOL) && b.ty.may(NATURAL);
        let (a, b) =
            if mixes(a, b) || mixes(b, a) { (self.number(a), self.number(b)) } else { (a, b) };
        self.same(a, b)
    }

    pub fn same(&mut self, a: Val, b: Val) -> Flow<Operand> {
        if [a, b].iter().any(|val| matches!(val.form, Form::Float | Form::Quotient(_)))
            && a.ty.is(INT | FLOAT)
            && b.ty.is(INT | FLOAT)
        {
            let (a, b) = (self.float(a)?, self.float(b)?);
            return Ok(self.op(Binary::FloatEq, a, b));
        }
        let may_hide = |a: Ty, b: Ty| {
            [(ARRAY, ARRAY), (DICT, DICT), (CODE, CODE), (COMPUTED_TEXT, TEXT), (BOXED, NUMERIC)]
                .into_iter()
                .any(|(own, other)| a.may(own) && b.may(other))
        };
        let is_deep = may_hide(a.ty, b.ty) || may_hide(b.ty, a.ty);
        if !is_deep && !a.ty.may(b.ty.kinds) {
            return Ok(0.into());
        }
        let (x, y) = (self.word(a), self.word(b));
        let are_identical = self.op(Binary::Eq, x, y);
        if !is_deep {
            return Ok(are_identical);
        }
        if let Some(are_equal) = self.same_elements(a, b)? {
            return Ok(are_equal);
        }
        if !a.ty.may(IMMEDIATE) || !b.ty.may(IMMEDIATE) {
            let mut may_be_equal = Operand::Const(1);
            if a.ty.is(COLLECTION) && b.ty.is(COLLECTION) {
                let (a, b) = (self.length(a), self.length(b));
                may_be_equal = self.op(Binary::Eq, a, b);
            }
            let compare = |this: &mut Self| Ok(Val::truth(this.helper(Helper::Equal, &[x, y])));
            let are_apart = self.code.not(are_identical);
            let is_open = self.code.both(may_be_equal, are_apart);
            let are_equal = self.branch(is_open, compare, |_| Ok(Val::truth(are_identical)))?;
            return self.truth(are_equal);
        }
        let (together, result) = (self.op(Binary::Or, x, y), self.code.var_from(are_identical));
        let are_immediate = self.has_tag(together, 1, 0);
        self.unless(are_immediate, |this| {
            let are_equal = this.helper(Helper::Equal, &[x, y]);
            this.code.set(result, are_equal);
            Ok(())
        })?;
        Ok(self.code.get(result))
    }

    /// `same` of two arrays or two dictionaries that hold only immediates.
    fn same_elements(&mut self, a: Val, b: Val) -> Flow<Option<Operand>> {
        let both = self.study.types.join(a.ty, b.ty);
        if !(both.is(ARRAY) || both.is(DICT)) || !self.study.types.elements(both).is(IMMEDIATE) {
            return Ok(None);
        }
        let (length, other) = (self.length(a), self.length(b));
        let compare = |this: &mut Self| {
            let differences = this.code.var_from(0);
            let kind = LoopKind { rounds: Some(UNKNOWN_STEPS), ..LoopKind::default() };
            this.count_to(length, kind, &mut |this, at| {
                let [x, y] =
                    [a, b].map(|all| this.item_address(all, at)).map(|it| this.code.load(it));
                let difference = this.op(Binary::Xor, x, y);
                this.update(differences, Binary::Or, difference);
                Ok(())
            })?;
            let differences = this.code.get(differences);
            Ok(Val::truth(this.op(Binary::Eq, differences, 0)))
        };
        let by_keys = |this: &mut Self| {
            let shapes = both.is(DICT).then(|| [a, b].map(|dict| this.shape(dict)));
            let are_aligned = shapes.map_or(1.into(), |[x, y]| this.op(Binary::Eq, x, y));
            this.mostly(are_aligned, compare, |this| {
                Ok(Val::truth(this.helper(Helper::Equal, &[a.op, b.op])))
            })
        };
        let are_as_long = self.op(Binary::Eq, length, other);
        let are_equal = self.branch(are_as_long, by_keys, |_| Ok(Val::truth(0.into())))?;
        self.truth(are_equal).map(Some)
    }

    fn contains(&mut self, place: Val, sought: Val) -> Flow<Val> {
        let (place, sought) = (self.expect(place, COLLECTION | TEXT)?, self.as_word(sought));
        if place.ty.is(DICT) && !sought.ty.may(CODE | DISTRIBUTION) {
            let offset = self.offset_of(place, sought)?;
            return Ok(Val::truth(self.op(Binary::Ne, offset, 0)));
        }
        if place.ty.is(ARRAY) && sought.ty.is(SCALAR | PLAIN_DICT) {
            return self.search(place, sought, |_| Val::truth(1.into()), Val::truth(0.into()));
        }
        self.operate(Operation::Binary(BinaryOp::In), &[sought, place])
    }

    /// The first index of `sought` in an array, or null.
    pub fn position(&mut self, array: Val, sought: Val) -> Flow<Val> {
        self.search(array, sought, Val::natural, Val::NULL)
    }

    /// What `found` makes of the first index of `sought` in an array, or else `absent`.
    fn search(
        &mut self,
        array: Val,
        sought: Val,
        found: fn(Operand) -> Val,
        absent: Val,
    ) -> Flow<Val> {
        let sought = self.as_word(sought);
        let constants =
            array.as_const().map(|array| self.study.heap.items(array)).filter(|items| {
                items.len() <= MOST_COMPARED && items.iter().all(|item| word::is_immediate(*item))
            });
        let (is_quick, constants) = match constants.map(<[_]>::to_vec) {
            Some(constants) => (self.is(sought, IMMEDIATE), constants),
            None => (0.into(), Vec::new()),
        };
        let compare = |this: &mut Self| {
            let mut result = Val { ty: absent.ty.or(found(0.into()).ty.kinds), ..absent };
            for (at, item) in constants.into_iter().enumerate().rev() {
                let is_it = this.op(Binary::Eq, sought.op, item);
                result.op = this.code.select(is_it, found(word::count(at).into()).op, result.op);
            }
            Ok(result)
        };
        self.mostly(is_quick, compare, |this| {
            let (items, mut end) = (this.elements_of(array), Join::default());
            let ran_out = this.each(&items, LoopKind::default(), &mut |this, at, item| {
                let (is_it, (mut yes, mut no)) = (this.same(item, sought)?, Default::default());
                this.fork(is_it, &mut yes, &mut no);
                this.follow(yes, &mut end, |_| Ok(found(at)));
                this.land(no).map(drop)
            });
            this.arrive(&mut end, ran_out.map(|()| absent));
            this.land(end)
        })
    }
}
