//! Operators, dice and built-ins, on columns.

use super::code::{Builder, Num, Op};
use super::lower::{Flow, Halt, Lowering, MOST_CELLS};
use super::value::{Array, Table, Val};
use crate::builtins::Primitive::{self, *};
use crate::syntax::ast::{BinaryOp, Dice, Keep};
use crate::tree::{Node, NodeKind};
use crate::value::Datum;

/// Up to so many cells, selecting one is quicker than a table.
const FEW_CELLS: usize = 4;

type Combine = fn(&mut Builder, Num, Num) -> Num;

fn as_float(node: &Node) -> Option<f64> {
    if let NodeKind::Const(Datum::Float(x)) = node.kind { Some(x.get()) } else { None }
}

fn ints(cells: &[Num]) -> Flow<()> {
    if cells.iter().any(|it| it.is_bool) { Err(Halt::Refused) } else { Ok(()) }
}

impl Builder {
    /// Equality as `in` has it, where a boolean is no number.
    fn same(&mut self, a: Num, b: Num) -> Num {
        if a.is_bool == b.is_bool { self.compare(Op::Eq, a, b) } else { self.truth(false) }
    }

    /// The cells, with `filler` past the length.
    fn padded(&mut self, array: &Array, filler: Num) -> Vec<Num> {
        let each = array.cells.iter().enumerate().map(|(at, cell)| {
            let is_there = self.compare_int(Op::Less, at, array.len);
            self.select(is_there, *cell, filler.as_kind(cell.is_bool))
        });
        each.collect()
    }

    fn fold(&mut self, array: &Array, start: Num, combine: Combine) -> Num {
        self.padded(array, start).into_iter().fold(start, |all, cell| combine(self, all, cell))
    }

    /// A sorting network. What only orders items that are then dropped is dead code.
    fn sorted(&mut self, array: &Array, is_descending: bool) -> Flow<Vec<Num>> {
        let ends = array.cells.iter().map(|it| if is_descending { it.least } else { it.greatest });
        let end = ends.reduce(if is_descending { i64::min } else { i64::max });
        let (first, second): (Combine, Combine) =
            if is_descending { (Self::max, Self::min) } else { (Self::min, Self::max) };
        ints(&array.cells)?;
        if array.cells.len() > MOST_CELLS {
            return Err(Halt::Refused);
        }
        let filler = self.int(end.unwrap_or_default() as i32);
        let mut cells = self.padded(array, filler);
        for settled in 0..cells.len() {
            for at in (settled + 1..cells.len()).rev() {
                let (a, b) = (cells[at - 1], cells[at]);
                (cells[at - 1], cells[at]) = (first(self, a, b), second(self, a, b));
            }
        }
        Ok(cells)
    }

    /// The cell at a position that is within the array.
    fn pick(&mut self, cells: &[Num], position: Num) -> Flow<Num> {
        if let Some(cell) = position.constant().and_then(|at| cells.get(at as usize)) {
            return Ok(*cell);
        }
        let last = cells.last().filter(|last| cells.iter().all(|it| it.is_bool == last.is_bool));
        let last = *last.ok_or(Halt::Refused)?;
        let table: Option<Vec<i32>> = cells.iter().map(|it| Some(it.constant()? as i32)).collect();
        if let Some(table) = table.filter(|it| it.len() > FEW_CELLS) {
            return Ok(self.look_up(table, position).as_kind(last.is_bool));
        }
        Ok(cells.iter().enumerate().rev().fold(last, |later, (at, cell)| {
            let is_here = self.compare_int(Op::Eq, at, position);
            self.select(is_here, *cell, later)
        }))
    }

    /// The entry for a key, and whether there is one.
    fn entry(&mut self, table: &Table, key: Num) -> (Num, Num) {
        let (first, missing) = (self.int(table.first_key), self.int(table.missing));
        let index = self.sub(key, first);
        let entry = self.look_up(table.entries.clone(), index);
        (entry, self.compare(Op::Ne, entry, missing))
    }
}

impl Lowering<'_> {
    /// Does `work` to a number, or to each cell of an array.
    pub fn each(
        &mut self,
        val: Val,
        work: &mut dyn FnMut(&mut Builder, Num) -> Flow<Num>,
    ) -> Flow<Val> {
        let Val::Array(Array { cells, len }) = val else {
            return work(&mut self.code, val.num()?).map(Val::Num);
        };
        let cells = cells.iter().map(|it| work(&mut self.code, *it)).collect::<Flow<_>>()?;
        Ok(Val::Array(Array { cells, len }))
    }

    fn paired(
        &mut self,
        a: Val,
        b: Val,
        work: &dyn Fn(&mut Builder, Num, Num) -> Flow<Num>,
    ) -> Flow<Val> {
        match (a, b) {
            (a, Val::Num(b)) => self.each(a, &mut |code, a| work(code, a, b)),
            (Val::Num(a), b) => self.each(b, &mut |code, b| work(code, a, b)),
            (a, b) => {
                let (a, b) = (a.array()?, b.array()?);
                let are_alike = self.code.compare(Op::Eq, a.len, b.len);
                self.guard(are_alike)?;
                let cells =
                    a.cells.iter().zip(&*b.cells).map(|(a, b)| work(&mut self.code, *a, *b));
                let cells = cells.collect::<Flow<_>>()?;
                Ok(Val::Array(Array { cells, len: self.code.min(a.len, b.len) }))
            }
        }
    }

    pub fn range(&mut self, first: Num, last: Num) -> Flow<Array> {
        let (zero, one, span) = (self.code.int(0), self.code.int(1), self.code.sub(last, first));
        let len = self.code.add(span, one);
        let len = self.code.max(len, zero);
        self.collect(len, &mut |this, at| {
            let step = this.code.int(at as i32);
            Ok(Val::Num(this.code.add(first, step)))
        })
    }

    pub fn binary(&mut self, op: BinaryOp, left: &Node, right: &Node) -> Flow<Val> {
        use BinaryOp::*;
        let a = self.value(left)?;
        if let In | NotIn = op {
            let found = self.membership(a, right)?;
            let negate = &mut |code: &mut Builder, it| Ok(code.not(it));
            return if op == In { Ok(found) } else { self.each(found, negate) };
        }
        let b = self.value(right)?;
        let combine: Combine = match op {
            Add => Builder::add,
            Subtract => Builder::sub,
            Multiply => Builder::mul,
            Remainder => self.at_least(1, b.clone().num()?).map(|_| Builder::rem)?,
            Equal => |code, a, b| code.compare(Op::Eq, a, b),
            NotEqual => |code, a, b| code.compare(Op::Ne, a, b),
            Less => |code, a, b| code.compare(Op::Less, a, b),
            LessEqual => |code, a, b| code.compare(Op::LessEq, a, b),
            Greater => |code, a, b| code.compare(Op::Less, b, a),
            GreaterEqual => |code, a, b| code.compare(Op::LessEq, b, a),
            Range => return self.range(a.int()?, b.int()?).map(Val::Array),
            Divide | Power | In | NotIn => return Err(Halt::Refused),
        };
        self.paired(a, b, &|code, a, b| Ok(combine(code, a, b)))
    }

    fn membership(&mut self, sought: Val, among: &Node) -> Flow<Val> {
        if let NodeKind::Binary(BinaryOp::Range, first, last) = &among.kind {
            let (first, last) = (self.value(first)?.int()?, self.value(last)?.int()?);
            return self.each(sought, &mut |code, it| {
                ints(&[it])?;
                let ends =
                    [code.compare(Op::LessEq, first, it), code.compare(Op::LessEq, it, last)];
                Ok(code.min(ends[0], ends[1]))
            });
        }
        match self.value(among)? {
            Val::Table(table) => Ok(Val::Num(self.code.entry(&table, sought.int()?).1)),
            among => {
                let (among, no) = (among.array()?, self.code.truth(false));
                self.each(sought, &mut |code, sought| {
                    let cells = among.cells.iter().map(|it| code.same(*it, sought)).collect();
                    Ok(code.fold(&Array { cells, len: among.len }, no, Builder::max))
                })
            }
        }
    }

    /// An index that the array must have, counted from the start.
    fn position(&mut self, array: &Array, index: Num) -> Flow<Num> {
        let code = &mut self.code;
        let (is_forward, from_end) =
            (code.compare_int(Op::LessEq, 0, index), code.add(index, array.len));
        let position = code.select(is_forward, index, from_end);
        let is_natural = code.compare_int(Op::LessEq, 0, position);
        let is_early = code.compare(Op::Less, position, array.len);
        let is_there = code.min(is_natural, is_early);
        self.guard(is_there).map(|()| position)
    }

    pub fn index(&mut self, base: Val, index: Num) -> Flow<Num> {
        if let Val::Table(table) = base {
            let (entry, is_there) = self.code.entry(&table, index);
            return self.guard(is_there).map(|()| entry);
        }
        let array = base.array()?;
        let position = self.position(&array, index)?;
        self.code.pick(&array.cells, position)
    }

    pub fn updated(&mut self, array: Array, index: Num, item: Num) -> Flow<Array> {
        let position = self.position(&array, index)?;
        self.put(&array.cells, position, item).map(|cells| Array { cells, ..array })
    }

    fn put(&mut self, cells: &[Num], position: Num, item: Num) -> Flow<std::rc::Rc<[Num]>> {
        let each = cells.iter().enumerate().map(|(at, cell)| {
            let is_here = self.code.compare_int(Op::Eq, at, position);
            let is_uniform = cell.is_bool == item.is_bool || is_here.constant().is_some();
            is_uniform.then(|| self.code.select(is_here, item, *cell)).ok_or(Halt::Refused)
        });
        each.collect()
    }

    fn draw(&mut self, faces: Num) -> Flow<Num> {
        let faces = self.at_least(1, faces)?;
        Ok(self.code.apply(Op::Draw, &[self.path.mask, faces], (1, faces.greatest)))
    }

    pub fn dice(&mut self, dice: &Dice) -> Flow<Num> {
        let (Ok(faces), Ok(count), true) =
            (i16::try_from(dice.faces), i16::try_from(dice.count), dice.is_plain())
        else {
            return Err(Halt::Refused);
        };
        let (faces, rolled) = (self.code.int(faces.into()), self.code.int(count.into()));
        let (parts, kept) = match dice.keep {
            Keep::All => {
                let (pairs, mask) = (self.code.int((i32::from(count) + 1) / 2), self.path.mask);
                let parts =
                    self.collect(pairs, &mut |this, at| match 2 * at + 1 == count as usize {
                        true => this.draw(faces).map(Val::Num),
                        false => Ok(Val::Num(this.code.apply(
                            Op::DrawTwo,
                            &[mask, faces],
                            (2, 2 * faces.least),
                        ))),
                    })?;
                (parts.cells.to_vec(), dice.count)
            }
            Keep::Highest(kept) | Keep::Lowest(kept) => {
                let pool = self.collect(rolled, &mut |this, _| this.draw(faces).map(Val::Num))?;
                let mut sorted = self.code.sorted(&pool, dice.keep == Keep::Highest(kept))?;
                sorted.truncate(kept as usize);
                (sorted, kept)
            }
        };
        let shift = self.code.int((dice.lowest as i32 - 1) * kept as i32);
        Ok(parts.into_iter().fold(shift, |total, part| self.code.add(total, part)))
    }

    /// The numerator and the denominator of a quotient, or of a product with a float such as 1.5.
    fn ratio(&mut self, node: &Node) -> Flow<(Val, Num)> {
        let NodeKind::Binary(op, a, b) = &node.kind else { return Err(Halt::Refused) };
        let (factor, other) = match (op, as_float(a), as_float(b)) {
            (BinaryOp::Divide, ..) => return Ok((self.value(a)?, self.value(b)?.num()?)),
            (BinaryOp::Multiply, Some(factor), _) => (factor, b),
            (BinaryOp::Multiply, _, Some(factor)) => (factor, a),
            _ => return Err(Halt::Refused),
        };
        // With so few digits, the evaluator's product has no rounding.
        let is_whole = |x: f64| f64::from(x as i16) == x;
        let scale = (1..8).map(|bits| 1 << bits).find(|it| is_whole(factor * f64::from(*it)));
        let scale: i32 = scale.ok_or(Halt::Refused)?;
        let (times, other) =
            (self.code.int((factor * f64::from(scale)) as i32), self.value(other)?);
        Ok((self.each(other, &mut |code, it| Ok(code.mul(it, times)))?, self.code.int(scale)))
    }

    pub fn builtin(&mut self, which: Primitive, args: &[Node]) -> Flow<Val> {
        match (which, args) {
            (Floor | Ceil, [quotient]) => {
                let (a, b) = self.ratio(quotient)?;
                self.at_least(1, b)?;
                self.each(a, &mut |code, a| {
                    let a = if which == Ceil { code.negate(a) } else { a };
                    let quotient = code.div(a, b);
                    Ok(if which == Ceil { code.negate(quotient) } else { quotient })
                })
            }
            (Chance, [p]) => {
                let p = as_float(p).filter(|p| (0.0..=1.0).contains(p));
                let bound = (p.ok_or(Halt::Refused)? * (1_u64 << 53) as f64).ceil() as u64;
                let happens = self.code.apply(Op::Chance(bound), &[self.path.mask], (0, 1));
                Ok(Val::Num(happens.as_kind(true)))
            }
            (
                Map | Count | Sum | Any | All,
                [items, Node { kind: NodeKind::Callback { params, body, .. }, .. }],
            ) if params.len() == 1 => {
                let Array { cells, len } = self.value(items)?.array()?;
                let results = Val::Array(self.collect(len, &mut |this, at| {
                    this.assign(params[0], Val::Num(*cells.get(at).ok_or(Halt::Refused)?));
                    this.call(body)
                })?);
                if which == Map { Ok(results) } else { self.on_values(which, &[results]) }
            }
            _ => {
                let args = args.iter().map(|arg| self.value(arg)).collect::<Flow<Vec<_>>>()?;
                self.on_values(which, &args)
            }
        }
    }

    fn on_values(&mut self, which: Primitive, args: &[Val]) -> Flow<Val> {
        let extreme: Combine = if which == Min { Builder::min } else { Builder::max };
        match (which, args) {
            (D, [faces]) => self.draw(faces.clone().int()?).map(Val::Num),
            (Abs, [val]) => self.each(val.clone(), &mut |code, it| {
                let opposite = code.negate(it);
                Ok(code.max(it.as_kind(false), opposite))
            }),
            (Min | Max, [first, rest @ ..]) if !rest.is_empty() => {
                rest.iter().try_fold(first.clone(), |a, b| {
                    self.paired(a, b.clone(), &|code, a, b| {
                        ints(&[a, b]).map(|()| extreme(code, a, b))
                    })
                })
            }
            (Get, [Val::Table(table), key, default]) => {
                let (entry, is_there) = self.code.entry(table, key.clone().int()?);
                Ok(Val::Num(self.code.select(is_there, entry, default.clone().int()?)))
            }
            (Update, [Val::Array(array), Val::Num(item), index]) => {
                self.updated(array.clone(), index.clone().int()?, *item).map(Val::Array)
            }
            (Sort, [Val::Array(array)]) => {
                Ok(Val::Array(Array { cells: self.code.sorted(array, false)?.into(), ..*array }))
            }
            (Highest | Lowest, [Val::Array(array), Val::Num(count @ Num { least: 0.., .. })]) => {
                ints(&[*count])?;
                let mut cells = self.code.sorted(array, which == Highest)?;
                cells.truncate(count.greatest as usize);
                Ok(Val::Array(Array { cells: cells.into(), len: self.code.min(array.len, *count) }))
            }
            (Append, [Val::Array(array), Val::Num(item)]) if array.cells.len() < MOST_CELLS => {
                let (cells, one) = ([&array.cells[..], &[*item]].concat(), self.code.int(1));
                let cells = self.put(&cells, array.len, *item)?;
                Ok(Val::Array(Array { cells, len: self.code.add(array.len, one) }))
            }
            (Count, [Val::Array(array), Val::Num(sought)]) => {
                let same = &mut |code: &mut Builder, it| Ok(code.same(it, *sought));
                let flags = self.each(Val::Array(array.clone()), same)?;
                self.on_values(Sum, &[flags])
            }
            (_, [Val::Array(array)]) => self.of_array(which, array, extreme).map(Val::Num),
            _ => Err(Halt::Refused),
        }
    }

    fn of_array(&mut self, which: Primitive, array: &Array, extreme: Combine) -> Flow<Num> {
        let whole = Val::Array(array.clone());
        let (start, combine): (Num, Combine) = match which {
            Len => return Ok(array.len),
            First | Last => {
                let index = self.code.int(if which == First { 0 } else { -1 });
                return self.index(whole, index);
            }
            Choose => {
                let (face, one) = (self.draw(array.len)?, self.code.int(1));
                let position = self.code.sub(face, one);
                return self.code.pick(&array.cells, position);
            }
            Min | Max => {
                ints(&array.cells).and(self.at_least(1, array.len))?;
                (*array.cells.first().ok_or(Halt::Refused)?, extreme)
            }
            Sum | Count => (self.code.int(0), Builder::add),
            Any => (self.code.truth(false), Builder::max),
            All => (self.code.truth(true), Builder::min),
            _ => return Err(Halt::Refused),
        };
        let terms = match which {
            Count | Any | All => self.each(whole, &mut |code, it| Ok(code.holds(it)))?,
            _ => whole,
        };
        Ok(self.code.fold(&terms.array()?, start, combine))
    }
}
