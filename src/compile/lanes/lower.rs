//! From the IR to instructions on columns.

use super::code::{Builder, Num, Op, Output, Program};
use super::control::{Edge, Jump, Path};
use super::value::{Array, Val};
use crate::eval::Machine;
use crate::ir::Module;
use crate::sorted::SortedMap;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{LocalId, Node, NodeKind, Place, Step, Target, Variable};

/// A game that takes more columns than this to lower, all tries counted, is not flat enough.
const MOST_REGS: u32 = 100_000;
const MOST_NODES: usize = 3_000;

/// The most items of an array that is not constant.
pub const MOST_CELLS: usize = 32;

/// A loop of up to so many rounds is written out, so that its variable is a constant.
const MOST_UNROLLED: i64 = 8;

pub enum Halt {
    /// No lane goes on from here.
    Unreachable,
    /// The study is not for the lanes.
    Refused,
}

pub type Flow<T> = Result<T, Halt>;

pub struct Lowering<'a> {
    machine: &'a Machine,
    pub code: Builder,
    pub path: Path,
    /// The scopes that are open, and the edges that lead to the end of each.
    pub targets: Vec<(Jump, Vec<Edge>)>,
    /// What variables hold when a trial starts.
    starts: SortedMap<Variable, Val>,
    /// The next local that the module does not have.
    spare_local: u32,
}

/// `machine` holds the variables that each trial starts from.
pub fn lower(module: &Module, machine: &Machine) -> Option<Program> {
    if module.node_count > MOST_NODES {
        return None;
    }
    let mut code = Builder::new();
    let lane = code.apply(Op::Lane, &[], (0, i32::MAX.into())).reg;
    let mut this = Lowering {
        machine,
        path: Path { mask: code.truth(true), vars: SortedMap::new() },
        code,
        targets: Vec::new(),
        starts: SortedMap::new(),
        spare_local: module.locals.len() as u32,
    };
    let result = this.call(&module.body).ok()?;
    super::registers::assign(this.code, lane, Output::of(result)?)
}

impl Val {
    pub fn num(self) -> Flow<Num> {
        if let Self::Num(num) = self { Ok(num) } else { Err(Halt::Refused) }
    }

    /// A number that is not a boolean.
    pub fn int(self) -> Flow<Num> {
        self.num().and_then(|num| if num.is_bool { Err(Halt::Refused) } else { Ok(num) })
    }

    pub fn array(self) -> Flow<Array> {
        if let Self::Array(array) = self { Ok(array) } else { Err(Halt::Refused) }
    }
}

impl Lowering<'_> {
    pub fn contents(&mut self, path: &Path, variable: Variable) -> Val {
        path.vars.get(&variable).cloned().unwrap_or_else(|| self.start_of(variable))
    }

    fn start_of(&mut self, variable: Variable) -> Val {
        let value = match variable {
            Variable::Local(local) => self.machine.frame().get(local.0 as usize),
            Variable::Global(global) => self.machine.world.get(global),
        };
        let start = || value.map_or(Val::Other, |value| self.code.import(value));
        self.starts.entry(variable).or_insert_with(start).clone()
    }

    fn read(&mut self, variable: Variable) -> Flow<Val> {
        let val = self.path.vars.get(&variable).cloned();
        // It might be a quote, or have no value.
        Some(val.unwrap_or_else(|| self.start_of(variable)))
            .filter(|val| *val != Val::Other)
            .ok_or(Halt::Refused)
    }

    pub fn assign(&mut self, variable: impl Into<Variable>, val: Val) {
        self.path.vars.insert(variable.into(), val);
    }

    pub fn call(&mut self, body: &Node) -> Flow<Val> {
        self.scope(Jump::Return, &mut |this| this.value(body))
    }

    fn truth(&mut self, node: &Node) -> Flow<Num> {
        self.value(node)?.num().map(|num| self.code.holds(num))
    }

    pub fn value(&mut self, node: &Node) -> Flow<Val> {
        if self.code.reg_count > MOST_REGS {
            return Err(Halt::Refused);
        }
        crate::stack::grow(|| self.by_kind(node)).unwrap_or(Err(Halt::Refused))
    }

    fn by_kind(&mut self, node: &Node) -> Flow<Val> {
        match &node.kind {
            NodeKind::Const(datum) if !datum.has_code() => Ok(self.code.import(&datum.into())),
            NodeKind::Read(variable) => self.read(*variable),
            NodeKind::Array(items) => {
                let cells = items.iter().map(|it| self.value(it)?.num()).collect::<Flow<_>>()?;
                Ok(Val::Array(self.code.array(cells)))
            }
            NodeKind::Dice(dice) => self.dice(dice).map(Val::Num),
            NodeKind::Unary(op, operand) => {
                let operand = self.value(operand)?;
                self.each(operand, &mut |code, num| match op {
                    UnaryOp::Negate => Ok(code.negate(num)),
                    UnaryOp::Not => Ok(code.not(num)),
                })
            }
            NodeKind::Binary(op, left, right) => self.binary(*op, left, right),
            NodeKind::Logic(op, left, right) => self.logic(*op, left, right),
            NodeKind::Repeat { count, body } => {
                let count = self.value(count)?.int()?;
                let count = self.at_least(0, count)?;
                self.collect(count, &mut |this, _| this.value(body)).map(Val::Array)
            }
            NodeKind::Index { base, index } => {
                let (base, index) = (self.value(base)?, self.value(index)?.int()?);
                self.index(base, index).map(Val::Num)
            }
            NodeKind::Block(statements) => {
                statements.iter().try_fold(Val::Other, |_, statement| self.value(statement))
            }
            NodeKind::If { arms, otherwise } => self.conditional(arms, otherwise),
            NodeKind::While { condition, body } => self.while_loop(condition, body),
            NodeKind::For { variable, items, body } => self.for_loop(*variable, items, body),
            NodeKind::Break => self.jump(Jump::Break, Val::Other),
            NodeKind::Continue => self.jump(Jump::Continue, Val::Other),
            NodeKind::Return(value) => self.value(value).and_then(|it| self.jump(Jump::Return, it)),
            NodeKind::Set { target: Target::Place(place), value } => self.store(place, value),
            NodeKind::Builtin { builtin, args } if builtin.accepts(args.len()) => {
                self.builtin(builtin.primitive.ok_or(Halt::Refused)?, args)
            }
            NodeKind::Inlined { body, .. } => self.call(body),
            _ => Err(Halt::Refused),
        }
    }

    fn store(&mut self, Place { variable, path, .. }: &Place, value: &Node) -> Flow<Val> {
        let index = match &path[..] {
            _ if variable.as_global().is_some_and(|it| self.machine.world.is_pinned(it)) => {
                return Err(Halt::Refused);
            }
            [] => None,
            [Step::Index(index)] => Some(self.value(index)?.int()?),
            _ => return Err(Halt::Refused),
        };
        let value = self.value(value)?;
        let whole = match index {
            Some(index) => {
                let array = self.read(*variable)?.array()?;
                Val::Array(self.updated(array, index, value.clone().num()?)?)
            }
            None => value.clone(),
        };
        self.assign(*variable, whole);
        Ok(value)
    }

    fn conditional(&mut self, arms: &[(Node, Node)], otherwise: &Node) -> Flow<Val> {
        let [(condition, then), rest @ ..] = arms else { return self.value(otherwise) };
        let truth = self.truth(condition)?;
        self.branch(truth, &mut |it| it.value(then), &mut |it| it.conditional(rest, otherwise))
    }

    fn logic(&mut self, op: LogicOp, left: &Node, right: &Node) -> Flow<Val> {
        let (left, is_or) = (self.truth(left)?, op == LogicOp::Or);
        let goes_on = if is_or { self.code.not(left) } else { left };
        let mut second = left;
        let rest = &mut |this: &mut Self| {
            second = this.truth(right)?;
            Ok(Val::Other)
        };
        self.branch(goes_on, rest, &mut |_| Ok(Val::Other))?;
        Ok(Val::Num(if is_or { self.code.max(left, second) } else { self.code.min(left, second) }))
    }

    /// An array of `len` items, each made in the lanes that have it.
    pub fn collect(
        &mut self,
        len: Num,
        item: &mut dyn FnMut(&mut Self, usize) -> Flow<Val>,
    ) -> Flow<Array> {
        let most = Some(len.greatest.max(0) as usize).filter(|it| *it <= MOST_CELLS);
        let mut cells = vec![self.code.int(0); most.ok_or(Halt::Refused)?];
        for (at, cell) in cells.iter_mut().enumerate() {
            let is_there = self.code.compare_int(Op::Less, at, len);
            let make = &mut |this: &mut Self| {
                *cell = item(this, at)?.num()?;
                Ok(Val::Other)
            };
            self.branch(is_there, make, &mut |_| Ok(Val::Other))?;
        }
        Ok(Array { cells: cells.into(), len })
    }

    fn round(&mut self, body: &Node) -> Flow<Val> {
        self.scope(Jump::Continue, &mut |this| this.value(body)).map(|_| Val::Other)
    }

    fn while_loop(&mut self, condition: &Node, body: &Node) -> Flow<Val> {
        if condition.any(|it| matches!(it.kind, NodeKind::Break | NodeKind::Continue)) {
            return Err(Halt::Refused);
        }
        // With the test at the end of a round, no lane waits through a round only to fail it.
        let test = |this: &mut Self| this.truth(condition).and_then(|it| this.break_unless(it));
        self.scope(Jump::Break, &mut |this| {
            if !matches!(condition.kind, NodeKind::Const(_)) {
                this.attempt(&mut |this| this.counted_rounds(condition, body))?;
            }
            test(this)?;
            this.repeat(None, &mut |this| this.round(body).and_then(|_| test(this)))
        })
    }

    /// Writes out a `while` whose test is a constant each time. It comes back only if that fails.
    fn counted_rounds(&mut self, condition: &Node, body: &Node) -> Flow<Val> {
        for _ in 0..=MOST_UNROLLED {
            match self.truth(condition)?.constant() {
                Some(0) => return self.jump(Jump::Break, Val::Other),
                Some(_) => _ = self.round(body)?,
                None => break,
            }
        }
        Ok(Val::Other)
    }

    fn for_loop(&mut self, variable: LocalId, items: &Node, body: &Node) -> Flow<Val> {
        let NodeKind::Binary(BinaryOp::Range, first, last) = &items.kind else {
            let array = self.value(items)?.array()?;
            return self.unrolled(variable, &array, body);
        };
        let (first, last) = (self.value(first)?.int()?, self.value(last)?.int()?);
        if first.constant().is_some_and(|first| last.greatest - first < MOST_UNROLLED) {
            let array = self.range(first, last)?;
            return self.unrolled(variable, &array, body);
        }
        let (next, one) = (LocalId(self.spare_local), self.code.int(1));
        self.spare_local += 1;
        self.assign(next, Val::Num(first));
        let rounds = first.constant().zip(last.constant()).map(|(first, last)| last - first + 1);
        let rounds = rounds.and_then(|it| u32::try_from(it).ok());
        let test = |this: &mut Self, at| match rounds {
            Some(_) => Ok(Val::Other),
            None => {
                let is_within = this.code.compare(Op::LessEq, at, last);
                this.break_unless(is_within)
            }
        };
        self.scope(Jump::Break, &mut |this| {
            test(this, first)?;
            this.repeat(rounds, &mut |this| {
                let at = this.read(next.into())?.num()?;
                this.assign(variable, Val::Num(at));
                this.round(body)?;
                let after = this.code.add(at, one);
                this.assign(next, Val::Num(after));
                test(this, after)
            })
        })
    }

    fn unrolled(&mut self, variable: LocalId, array: &Array, body: &Node) -> Flow<Val> {
        self.scope(Jump::Break, &mut |this| {
            array.cells.iter().enumerate().try_fold(Val::Other, |_, (at, cell)| {
                let is_there = this.code.compare_int(Op::Less, at, array.len);
                this.break_unless(is_there)?;
                this.assign(variable, Val::Num(*cell));
                this.round(body)
            })
        })
    }
}
