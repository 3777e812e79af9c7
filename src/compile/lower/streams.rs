//! Arrays that are not built, because all that is done with one is to go through it once.
//!
//! `count(units.hp > 0)` and `sum(map(hand, f))` are then one loop each. A stream is always gone
//! through to its end, so that an error in any element still stops the trial.

use super::flow::{Join, LoopKind, Point};
use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::flat::{Binary, Operand, UNKNOWN_STEPS};
use crate::compile::runtime::{Helper, Operation};
use crate::compile::types::*;
use crate::compile::word;
use crate::limits::REPETITIONS;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{Node, NodeId, NodeKind};

/// A loop with a known count of rounds is written out, up to so many rounds with those of the loops
/// around it, and so many nodes in all.
const MOST_UNROLLED_ROUNDS: usize = 16;
const MOST_UNROLLED_NODES: usize = 160;

/// What a round costs beside its nodes.
const ROUND_NODES: usize = 10;

pub(super) fn size_of(node: &Node) -> usize {
    let mut nodes = 0;
    node.walk(&mut |_| nodes += 1);
    nodes
}

pub(super) enum Lazy<'a> {
    Value(Val),
    Stream(Stream<'a>),
}

pub(super) struct Stream<'a> {
    pub source: Source<'a>,
    /// As a word. A stream that drops elements may be shorter.
    pub length: Operand,
}

pub(super) enum Source<'a> {
    /// The items of an array or the values of a dictionary.
    Elements(Val),
    /// From this number up.
    Range(Val),
    Field(Box<Stream<'a>>, Val),
    Unary(UnaryOp, Box<Stream<'a>>),
    /// A side that is a value is the same for each element.
    Pair(Pairing, Box<[Lazy<'a>; 2]>),
    /// On the elements of those operands that are collections.
    Each(Operation, Vec<Val>),
    Repeat(&'a Node),
    Map(Box<Stream<'a>>, Function<'a>),
    Filter(Box<Stream<'a>>, Function<'a>),
    Where(Box<Stream<'a>>),
    /// An array, and the array of keys that it is to be sorted by.
    Sorted(Val, Val),
    /// The arrays of a `concat`, and that call.
    Chain(Vec<Val>, Option<NodeId>),
}

#[derive(Clone, Copy)]
pub(super) enum Pairing {
    Binary(BinaryOp),
    Logic(LogicOp),
}

/// What a built-in calls.
#[derive(Clone, Copy)]
pub(super) enum Function<'a> {
    Callback(&'a Node),
    Value(Val),
}

impl Function<'_> {
    /// For a loop that calls it, and does so many nodes of other `work`.
    pub fn loop_kind(self, work: usize) -> LoopKind {
        let (head, size) = match self {
            Self::Callback(node) => (Some((node.id, Point::Before(node.id))), size_of(node)),
            Self::Value(_) => (None, MOST_UNROLLED_NODES),
        };
        LoopKind { head, size: size + work, ..LoopKind::default() }
    }
}

impl<'a> Stream<'a> {
    pub fn then(self, stage: impl FnOnce(Box<Self>) -> Source<'a>) -> Self {
        Self { length: self.length, source: stage(Box::new(self)) }
    }

    /// Whether its elements are there already, so that leaving some unread loses no error.
    pub fn is_at_hand(&self) -> bool {
        matches!(self.source, Source::Elements(_) | Source::Range(_))
    }

    /// Whether any element can be had by its position.
    pub fn is_indexed(&self) -> bool {
        self.is_at_hand()
            || matches!(self.source, Source::Field(..) | Source::Unary(..) | Source::Pair(..))
    }

    /// Whether going through it neither draws nor runs the script's code.
    pub fn is_pure(&self) -> bool {
        match &self.source {
            Source::Where(flags) => flags.is_pure(),
            Source::Chain(..) => true,
            _ => self.is_indexed(),
        }
    }

    /// Whether each element comes with its position, and there are `length` of them.
    pub fn is_counted(&self) -> bool {
        match &self.source {
            Source::Map(stream, _) => stream.is_counted(),
            Source::Repeat(_) | Source::Each(..) => true,
            _ => self.is_indexed(),
        }
    }
}

/// Takes the position of an element and the element.
pub(super) type Visit<'v, 's, 'a> =
    &'v mut dyn FnMut(&mut Lowering<'s, 'a>, Operand, Val) -> Flow<()>;

/// Takes also whether the element is kept, so that it can do without a branch.
pub(super) type Sift<'v, 's, 'a> =
    &'v mut dyn FnMut(&mut Lowering<'s, 'a>, Operand, Val, Operand) -> Flow<()>;

impl<'s, 'a> Lowering<'s, 'a> {
    pub fn elements_of(&mut self, all: Val) -> Stream<'a> {
        Stream { length: self.length(all), source: Source::Elements(self.hold(all)) }
    }

    pub fn range(&mut self, first: Val, last: Val) -> Flow<Stream<'a>> {
        let (first, last) = (self.whole(first)?, self.whole(last)?);
        let span = self.checked(Binary::Sub, last.op, first.op)?;
        let length = self.checked(Binary::Add, span, word::int(1).into())?;
        let first = Val::new(first.op, first.ty.or(NATURAL));
        Ok(Stream { length: self.op(Binary::Max, length, 0), source: Source::Range(first) })
    }

    pub fn repeat(&mut self, count: &'a Node, body: &'a Node) -> Flow<Lazy<'a>> {
        let count = self.value(count)?;
        let length = self.whole(count)?.op;
        let is_allowed = self.op(Binary::BelowEq, length, REPETITIONS * 8);
        self.guard(is_allowed)?;
        Ok(Lazy::Stream(Stream { length, source: Source::Repeat(body) }))
    }

    pub fn invoke(&mut self, function: Function<'a>, args: &[Val]) -> Flow<Val> {
        match function {
            Function::Callback(node @ Node { kind: NodeKind::Callback { params, .. }, .. })
                if params.len() == args.len() =>
            {
                params
                    .iter()
                    .zip(args)
                    .for_each(|(param, arg)| _ = self.assign_local(*param, *arg));
                self.value(node)
            }
            Function::Callback(_) => self.fail(),
            Function::Value(callee) => {
                self.without_destination(|this| this.call_value(callee, args))
            }
        }
    }

    /// The element of an indexed stream at `at`, which is within its length.
    fn nth(&mut self, stream: &Stream<'a>, at: Operand) -> Flow<Val> {
        match &stream.source {
            Source::Elements(all) => self.item(*all, at),
            Source::Range(first) => Ok(Val::new(self.op(Binary::Add, first.op, at), first.ty)),
            Source::Field(rows, name) => self.nth(rows, at).and_then(|row| self.field(row, *name)),
            Source::Unary(op, operand) => {
                self.nth(operand, at).and_then(|val| self.unary(*op, val))
            }
            Source::Pair(pairing, sides) => {
                let mut side = |side: &Lazy<'a>| match side {
                    Lazy::Value(val) => Ok(*val),
                    Lazy::Stream(stream) => self.nth(stream, at),
                };
                let (left, right) = (side(&sides[0])?, side(&sides[1])?);
                match *pairing {
                    Pairing::Binary(op) => self.binary(op, left, right),
                    Pairing::Logic(op) => self.logic(op, left, right),
                }
            }
            Source::Each(operation, operands) => self.on_elements(*operation, operands, at),
            Source::Repeat(body) => self.value(body),
            _ => self.fail(),
        }
    }

    pub fn each(
        &mut self,
        stream: &Stream<'a>,
        kind: LoopKind,
        visit: Visit<'_, 's, 'a>,
    ) -> Flow<()> {
        self.sift(stream, kind, &mut |this, at, val, is_kept| {
            this.when(is_kept, |this| visit(this, at, val))
        })
    }

    pub fn sift(
        &mut self,
        stream: &Stream<'a>,
        mut kind: LoopKind,
        visit: Sift<'_, 's, 'a>,
    ) -> Flow<()> {
        match &stream.source {
            Source::Map(inner, function) => {
                self.each(inner, function.loop_kind(kind.size), &mut |this, at, val| {
                    let mapped = this.invoke(*function, &[val])?;
                    visit(this, at, mapped, 1.into())
                })
            }
            Source::Filter(inner, function) => {
                self.each(inner, function.loop_kind(kind.size), &mut |this, at, val| {
                    let val = val.lent_by(val.loan.unwrap_or_default());
                    let passes = this.invoke(*function, &[val])?;
                    let is_kept = this.truth(passes)?;
                    visit(this, at, val, is_kept)
                })
            }
            Source::Where(flags) => self.each(flags, kind, &mut |this, at, flag| {
                let is_kept = this.truth(flag)?;
                visit(this, at, Val::natural(at), is_kept)
            }),
            Source::Sorted(all, keys) => {
                let sorted = self.sorted(*all, *keys);
                let sorted = self.elements_of(sorted);
                self.sift(&sorted, kind, visit)
            }
            Source::Chain(parts, _) => parts.iter().try_for_each(|part| {
                let part = self.elements_of(*part);
                self.sift(&part, kind, visit)
            }),
            source => {
                if let Source::Repeat(body) = source
                    && !matches!(body.kind, NodeKind::Dice(_) | NodeKind::Const(_))
                {
                    kind.head = Some((body.id, Point::Before(body.id)));
                    kind.size += size_of(body);
                }
                kind.rounds = match (stream.length, source) {
                    (Operand::Const(length @ ..=1024), _) => Some(length / 8),
                    (_, Source::Range(_) | Source::Repeat(_)) => None,
                    _ => Some(UNKNOWN_STEPS),
                };
                kind.collects &= kind.rounds.is_none_or(|rounds| rounds == UNKNOWN_STEPS);
                self.count_to(stream.length, kind, &mut |this, at| {
                    let val = this.nth(stream, at)?;
                    visit(this, at, val, 1.into())
                })
            }
        }
    }

    /// A round for each position below `length`.
    pub fn count_to(
        &mut self,
        length: Operand,
        kind: LoopKind,
        round: &mut dyn FnMut(&mut Self, Operand) -> Flow<()>,
    ) -> Flow<()> {
        if let Operand::Const(length) = length
            && let rounds = length as usize / 8
            && rounds.saturating_mul(self.unrolled) <= MOST_UNROLLED_ROUNDS
            && rounds * (kind.size + ROUND_NODES) <= MOST_UNROLLED_NODES
        {
            let outer = self.unrolled;
            self.unrolled *= rounds;
            let ran_out = (0..length).step_by(8).try_for_each(|at| round(self, at.into()));
            self.unrolled = outer;
            return ran_out;
        }
        let mut start = Join::default();
        let mut end = kind.head.map_or_else(Join::default, |(_, point)| Join::at(point));
        let (position, is_any) = (self.code.var_from(0), self.op(Binary::Ne, length, 0));
        self.fork(is_any, &mut start, &mut end);
        let held = self.held.clone();
        let ran_out = self.land(start).and_then(|_| {
            self.looping(LoopKind { position: Some(position), ..kind }, |this| {
                let at = this.code.get(position);
                round(this, at)?;
                let next = this.op(Binary::Add, at, word::int(1));
                this.code.set(position, next);
                Ok(this.op(Binary::Below, next, length))
            })
        });
        if ran_out.is_ok() {
            self.jump(&mut end);
        }
        self.held = held;
        self.land(end).map(drop)
    }

    fn sorted(&mut self, all: Val, keys: Val) -> Val {
        Val::new(self.helper(Helper::SortBy, &[all.op, keys.op]), all.ty)
    }

    pub fn exhaust(&mut self, lazy: Lazy<'a>) -> Flow<()> {
        match lazy {
            Lazy::Stream(stream) if !stream.is_at_hand() => {
                self.sift(&stream, LoopKind::default(), &mut |_, _, _, _| Ok(()))
            }
            _ => Ok(()),
        }
    }

    pub fn force(&mut self, lazy: Lazy<'a>) -> Flow<Val> {
        match lazy {
            Lazy::Value(val) => Ok(val),
            Lazy::Stream(Stream { source: Source::Chain(parts, call), .. }) => match self.point {
                Point::After(node) if call == Some(node) => self.concat(&parts),
                _ => self.without_destination(|this| this.concat(&parts)),
            },
            Lazy::Stream(Stream { source: Source::Sorted(all, keys), .. }) => {
                Ok(self.sorted(all, keys))
            }
            Lazy::Stream(stream) => self.collect(&stream, None),
        }
    }

    /// The array of a stream's elements, or a collection `like` the one that they were made from.
    pub fn collect(&mut self, stream: &Stream<'a>, like: Option<Val>) -> Flow<Val> {
        let like = like.filter(|like| like.ty.may(DICT));
        let shape = like.map(|like| {
            if let Some(shape) = like.ty.is(DICT).then(|| self.known_shape(like)).flatten() {
                return Ok((word::DICT.into(), Operand::Pointer(shape)));
            }
            let is_dict = self.is(like, DICT);
            let share =
                |this: &mut Self| Ok(Val::natural(this.helper(Helper::SharedShape, &[like.op])));
            let shape = self.branch(is_dict, share, |_| Ok(Val::natural(0.into())))?;
            let tag = self.code.select(is_dict, word::DICT, word::ARRAY);
            Ok((tag, shape.op))
        });
        let kinds = like.map_or(ARRAY, |like| like.ty.kinds);
        let mut result = self.allocate(kinds, stream.length, shape.transpose()?);
        let first = self.address(result, word::ITEMS);
        let (filled, mut item) = (self.code.var_from(0), Ty::NEVER);
        self.sift(stream, LoopKind::default(), &mut |this, at, val, is_kept| {
            this.study.types.widen(&mut item, val.ty);
            if stream.is_counted() {
                let (word, address) = (this.own(val), this.offset(first, at));
                this.code.store(address, word);
                return Ok(());
            }
            // An element that is dropped is written too, and the next is written over it.
            let (word, at) = (this.word(val), this.code.get(filled));
            let address = this.offset(first, at);
            this.code.store(address, word);
            this.mark_if(val, is_kept);
            let step = this.op(Binary::Shl, is_kept, 3);
            this.update(filled, Binary::Add, step);
            Ok(())
        })?;
        let mut length = None;
        if !stream.is_counted() {
            let filled = self.code.get(filled);
            self.store_part(result, word::LENGTH, filled);
        } else if let Operand::Const(bytes) = stream.length {
            length = super::study::known_length(bytes as usize / 8);
        }
        result.ty = match like {
            Some(like) => self.with_elements(like.ty, &mut |_, _| item),
            None => self.study.types.array(item, length),
        };
        Ok(result)
    }
}
