//! Instructions on columns of 32-bit numbers, and a builder that bounds and folds them.

use foldhash::HashMap;

use super::value::Val;

/// A column. The builder names each result afresh, and [`super::registers`] then shares them out.
pub type Reg = u32;

/// What a loop carries is checked against this in each round, so that few sums within a round can
/// overflow.
pub const LIMIT: i64 = 1 << 24;

/// A product is checked against this, where its bounds are not enough.
pub const MOST_PRODUCT: i64 = 1 << 30;

/// A truth is 0 or 1, and a *mask* is the truth that a lane is on the present path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    CheckedMul,
    /// These two round down, and take a divisor below 1 as 1.
    Div,
    Rem,
    Shr(u32),
    And,
    Min,
    Max,
    Eq,
    Ne,
    Less,
    LessEq,
    Select,
    Copy,
    /// A copy that gives up beyond [`LIMIT`].
    Fit,
    /// A copy in the lanes of a mask.
    Store,
    /// In this table. An index outside it gives its last entry.
    LookUp(usize),
    /// The place in the batch where each lane started.
    Lane,
    /// Gives up if a lane of the mask lacks a truth.
    Check,
    /// For a mask, a die with so many faces.
    Draw,
    /// The sum of two, which loads and stores the generators once.
    DrawTwo,
    /// For a mask, whether 53 random bits are below this.
    Chance(u64),
    /// Repeats what comes before its `End` while its mask has a lane, up to so many times.
    Loop(u32),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub to: Reg,
    /// The spare ones are [`ALL`].
    pub args: [Reg; 3],
}

/// The constant 1, which is also the mask of every lane.
pub const ALL: Reg = 0;

pub struct Program {
    pub(super) insts: Vec<Inst>,
    /// A `Loop` has its place in these as its `to`.
    pub(super) loops: Vec<Loop>,
    /// What the first columns hold throughout.
    pub(super) constants: Vec<i32>,
    pub(super) column_count: usize,
    pub(super) tables: Vec<Vec<i32>>,
    pub(super) lane: Reg,
    pub(super) result: Output,
}

pub struct Loop {
    pub end: usize,
    /// The columns that are in use at its head.
    pub live: Vec<Reg>,
}

pub struct Output {
    pub cells: Vec<Num>,
    /// If it is an array.
    pub len: Option<Num>,
}

/// A whole number or a boolean in each lane. Its bounds hold on the path that made it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Num {
    pub reg: Reg,
    pub least: i64,
    pub greatest: i64,
    pub is_bool: bool,
}

impl Num {
    pub fn constant(self) -> Option<i64> {
        (self.least == self.greatest).then_some(self.least)
    }

    pub fn as_kind(self, is_bool: bool) -> Self {
        Self { is_bool, ..self }
    }

    pub fn hull(self, other: Self) -> (i64, i64) {
        (self.least.min(other.least), self.greatest.max(other.greatest))
    }

    pub fn is_within_limit(self) -> bool {
        -LIMIT <= self.least && self.greatest <= LIMIT
    }

    /// Its bounds once it has been through [`Op::Fit`].
    pub fn fitted(self) -> (i64, i64) {
        (self.least.clamp(-LIMIT, LIMIT - 1), self.greatest.clamp(1 - LIMIT, LIMIT))
    }
}

impl Output {
    pub fn of(val: Val) -> Option<Self> {
        match val {
            Val::Num(num) => Some(Self { cells: vec![num], len: None }),
            Val::Array(array) => Some(Self { cells: array.cells.to_vec(), len: Some(array.len) }),
            Val::Table(_) | Val::Other => None,
        }
    }
}

fn fits_a_lane((least, greatest): (i64, i64)) -> bool {
    i32::try_from(least).is_ok() && i32::try_from(greatest).is_ok()
}

pub struct Builder {
    pub insts: Vec<Inst>,
    pub constants: HashMap<i32, Reg>,
    pub tables: Vec<Vec<i32>>,
    pub reg_count: Reg,
}

impl Builder {
    pub fn new() -> Self {
        let constants = [(1, ALL)].into_iter().collect();
        Self { insts: Vec::new(), constants, tables: Vec::new(), reg_count: 1 }
    }

    /// A column that nothing has set.
    pub fn fresh(&mut self, (least, greatest): (i64, i64), is_bool: bool) -> Num {
        self.reg_count += 1;
        Num { reg: self.reg_count - 1, least, greatest, is_bool }
    }

    pub fn int(&mut self, n: i32) -> Num {
        let own = self.fresh((n.into(), n.into()), false);
        Num { reg: *self.constants.entry(n).or_insert(own.reg), ..own }
    }

    pub fn truth(&mut self, truth: bool) -> Num {
        self.int(truth.into()).as_kind(true)
    }

    pub fn push(&mut self, op: Op, to: Reg, operands: &[Num]) {
        let args = [0, 1, 2].map(|at| operands.get(at).map_or(ALL, |it| it.reg));
        self.insts.push(Inst { op, to, args });
    }

    /// The result of `op`, which is a constant if its bounds meet.
    pub fn apply(&mut self, op: Op, operands: &[Num], bounds: (i64, i64)) -> Num {
        let result = self.fresh(bounds, false);
        self.push(op, result.reg, operands);
        result.constant().map_or(result, |n| self.int(n as i32))
    }

    /// `a`, on a path where it is known to be from `least`.
    pub fn known_from(&mut self, least: i32, a: Num) -> Num {
        let raised = Num { least: a.least.max(least.into()), ..a };
        raised.constant().map_or(raised, |n| self.int(n as i32).as_kind(a.is_bool))
    }

    fn fit(&mut self, a: Num) -> Num {
        if a.is_within_limit() { a } else { self.apply(Op::Fit, &[a], a.fitted()) }
    }

    pub fn add(&mut self, a: Num, b: Num) -> Num {
        match (a.least + b.least, a.greatest + b.greatest) {
            _ if b.constant() == Some(0) => a.as_kind(false),
            _ if a.constant() == Some(0) => b.as_kind(false),
            bounds if fits_a_lane(bounds) => self.apply(Op::Add, &[a, b], bounds),
            _ => self.on_fitted(Self::add, a, b),
        }
    }

    pub fn sub(&mut self, a: Num, b: Num) -> Num {
        match (a.least - b.greatest, a.greatest - b.least) {
            _ if b.constant() == Some(0) => a.as_kind(false),
            bounds if fits_a_lane(bounds) => self.apply(Op::Sub, &[a, b], bounds),
            _ => self.on_fitted(Self::sub, a, b),
        }
    }

    fn on_fitted(&mut self, op: fn(&mut Self, Num, Num) -> Num, a: Num, b: Num) -> Num {
        let (a, b) = (self.fit(a), self.fit(b));
        op(self, a, b)
    }

    pub fn negate(&mut self, a: Num) -> Num {
        let zero = self.int(0);
        self.sub(zero, a)
    }

    pub fn mul(&mut self, a: Num, b: Num) -> Num {
        let corners = [a.least, a.greatest].map(|a| [a * b.least, a * b.greatest]);
        let widen = |(least, greatest): (i64, i64), n: &i64| (least.min(*n), greatest.max(*n));
        match corners.as_flattened().iter().fold((i64::MAX, i64::MIN), widen) {
            _ if b.constant() == Some(1) => a.as_kind(false),
            bounds if fits_a_lane(bounds) => self.apply(Op::Mul, &[a, b], bounds),
            _ => self.apply(Op::CheckedMul, &[a, b], (-MOST_PRODUCT, MOST_PRODUCT)),
        }
    }

    /// `b` must be from 1 in the lanes that matter, here and in `rem`.
    pub fn div(&mut self, a: Num, b: Num) -> Num {
        let Some(divisor @ 1..) = b.constant() else {
            return self.apply(Op::Div, &[a, b], (a.least.min(0), a.greatest.max(0)));
        };
        let bounds = (a.least.div_euclid(divisor), a.greatest.div_euclid(divisor));
        match divisor.count_ones() {
            1 => self.apply(Op::Shr(divisor.ilog2()), &[a], bounds),
            _ => self.apply(Op::Div, &[a, b], bounds),
        }
    }

    pub fn rem(&mut self, a: Num, b: Num) -> Num {
        let bounds = (0, b.greatest.max(1) - 1);
        match (a.constant(), b.constant()) {
            (Some(a), Some(b @ 1..)) => self.int(a.rem_euclid(b) as i32),
            (_, Some(b @ 1..)) if b.count_ones() == 1 => {
                let bits = self.int(b as i32 - 1);
                self.apply(Op::And, &[a, bits], bounds)
            }
            _ => self.apply(Op::Rem, &[a, b], bounds),
        }
    }

    /// Of two truths this is `and`, as `max` is `or`.
    pub fn min(&mut self, a: Num, b: Num) -> Num {
        match (a.least.min(b.least), a.greatest.min(b.greatest)) {
            _ if a.greatest <= b.least => a,
            _ if b.greatest <= a.least => b,
            bounds => self.apply(Op::Min, &[a, b], bounds).as_kind(a.is_bool),
        }
    }

    pub fn max(&mut self, a: Num, b: Num) -> Num {
        match (a.least.max(b.least), a.greatest.max(b.greatest)) {
            _ if a.greatest <= b.least => b,
            _ if b.greatest <= a.least => a,
            bounds => self.apply(Op::Max, &[a, b], bounds).as_kind(a.is_bool),
        }
    }

    pub fn compare(&mut self, op: Op, a: Num, b: Num) -> Num {
        let may_meet = a.least <= b.greatest && b.least <= a.greatest;
        let may_differ = a.constant().is_none() || a.constant() != b.constant();
        let (may_fail, may_hold) = match op {
            Op::Eq => (may_differ, may_meet),
            Op::Ne => (may_meet, may_differ),
            Op::Less => (a.greatest >= b.least, a.least < b.greatest),
            _ => (a.greatest > b.least, a.least <= b.greatest),
        };
        self.apply(op, &[a, b], ((!may_fail).into(), may_hold.into())).as_kind(true)
    }

    /// `a` against a constant on its left.
    pub fn compare_int(&mut self, op: Op, n: usize, a: Num) -> Num {
        let n = self.int(n as i32);
        self.compare(op, n, a)
    }

    pub fn not(&mut self, a: Num) -> Num {
        self.compare_int(Op::Eq, 0, a)
    }

    pub fn holds(&mut self, a: Num) -> Num {
        if a.is_bool { a } else { self.compare_int(Op::Ne, 0, a) }
    }

    pub fn select(&mut self, truth: Num, a: Num, b: Num) -> Num {
        match truth.constant() {
            Some(0) => b,
            Some(_) => a,
            None if a.reg == b.reg => Num { least: a.hull(b).0, greatest: a.hull(b).1, ..a },
            None => self.apply(Op::Select, &[truth, a, b], a.hull(b)).as_kind(a.is_bool),
        }
    }

    /// `table` ends with the entry for any other index.
    pub fn look_up(&mut self, table: Vec<i32>, index: Num) -> Num {
        let ends = [table.iter().min(), table.iter().max()].map(|it| it.map_or(0, |n| *n).into());
        let at = self.tables.iter().position(|it| *it == table).unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        });
        self.apply(Op::LookUp(at), &[index], ends.into())
    }
}
