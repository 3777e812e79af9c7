//! What is known of the variables along a path, and the places where paths meet.

use std::rc::Rc;

use super::ownership::Roots;
use super::study::Assigned;
use super::value::{Form, Val};
use super::{Flow, Lowering, Unreachable};
use crate::compile::flat::{Address, Binary, Inst, Label, Operand, Var};
use crate::compile::runtime::{COLLECTION_BYTES, Helper};
use crate::compile::types::{BOOL, CODE, COLLECTION, Ty};
use crate::compile::word::{self, ARGUMENTS, MOST_ARGUMENTS, TOP};
use crate::tree::{LocalId, NodeId};

/// A loop polls for an alarm if it may take more steps than this.
const MOST_UNPOLLED_STEPS: u64 = 1 << 16;

/// Most loops are short, so one that counts its rounds waits this many before it polls or collects.
const QUIET_ROUNDS: u64 = 16;

#[derive(Clone, Default)]
pub(super) struct Env {
    pub slots: Rc<Vec<Slot>>,
    pub assigned: Assigned,
    /// The offsets that the dictionary in one local has for the key in another.
    pub look_ups: Vec<((LocalId, LocalId), Operand)>,
}

/// What is known of a local: see [`Val`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Slot {
    pub ty: Ty,
    pub loan: Option<Roots>,
    pub param: Option<u32>,
}

impl Slot {
    pub fn is_borrowed(self) -> bool {
        self.loan.is_some() && self.ty.may(COLLECTION)
    }

    fn is_owned(self) -> bool {
        self.loan.is_none() && self.ty.may(COLLECTION)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Point {
    Before(NodeId),
    After(NodeId),
    /// Somewhere between the two.
    Within(NodeId),
}

/// A place further on that paths lead to, perhaps with a value.
#[derive(Default)]
pub(super) struct Join {
    /// Known where a join is one of the script's own.
    point: Option<Point>,
    edges: Vec<(Label, Env)>,
    /// In one register as a word, and in another as a truth, for if all turn out to be booleans.
    value: Option<([Var; 2], Val)>,
}

impl Join {
    pub fn at(point: Point) -> Self {
        Self { point: Some(point), ..Self::default() }
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// What is known on the edges from the `first` on.
    pub fn envs_from(&mut self, first: usize) -> impl Iterator<Item = &mut Env> {
        self.edges[first..].iter_mut().map(|(_, env)| env)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct LoopKind {
    /// If the script's own code runs in it: what its types are kept under, and where its head is.
    pub head: Option<(NodeId, Point)>,
    /// How many of the script's nodes a round has.
    pub size: usize,
    /// About how many rounds it may have, unless there is no telling.
    pub rounds: Option<u64>,
    /// The register that counts its rounds, as a word.
    pub position: Option<Var>,
    /// Whether nothing but variables outlives a round, so that its garbage can be collected.
    pub collects: bool,
}

impl Lowering<'_, '_> {
    pub fn is_live(&self, point: Point, local: LocalId) -> bool {
        match point {
            Point::Before(node) => self.liveness.is_live_before(node, local),
            Point::After(node) => self.liveness.is_live_after(node, local),
            Point::Within(node) => {
                self.liveness.is_live_before(node, local)
                    || self.liveness.is_live_after(node, local)
            }
        }
    }

    pub fn set_slot(&mut self, local: LocalId, slot: Slot) {
        let slot =
            if slot.ty.may(COLLECTION) { slot } else { Slot { ty: slot.ty, ..Slot::default() } };
        if self.env.slots[local.0 as usize] != slot {
            Rc::make_mut(&mut self.env.slots)[local.0 as usize] = slot;
        }
    }

    fn edge(&mut self, join: &mut Join) -> Label {
        let label = self.code.label();
        join.edges.push((label, self.env.clone()));
        label
    }

    pub fn jump(&mut self, join: &mut Join) {
        let label = self.edge(join);
        self.code.push(Inst::Jump(label));
    }

    pub fn fork(&mut self, condition: Operand, yes: &mut Join, no: &mut Join) {
        match condition {
            Operand::Const(0) => self.jump(no),
            Operand::Const(_) => self.jump(yes),
            _ => {
                let (yes, no) = (self.edge(yes), self.edge(no));
                self.code.push(Inst::Branch(condition, yes, no));
            }
        }
    }

    /// Ends this path at `join`, with its value if it has got this far.
    pub fn arrive(&mut self, join: &mut Join, val: Flow<Val>) {
        let Ok(mut val) = val else { return };
        if val.movable_from.is_some() {
            let point = self.point;
            self.point = join.point.unwrap_or(point);
            val = Val::new(self.own(val), val.ty);
            self.point = point;
        }
        let word = self.word(val);
        let (var, known) = match join.value {
            None => ([self.code.var(), self.code.var()], val),
            Some((var, known)) => {
                let slot = |val: Val| Slot { ty: val.ty, loan: val.loan, param: val.param };
                let Slot { ty, loan, param } = self.merge(slot(known), slot(val), false);
                (var, Val { loan, param, ..Val::new(word, ty) })
            }
        };
        self.code.set(var[0], word);
        if known.ty.kinds == BOOL
            && let Ok(truth) = self.truth(val)
        {
            self.code.set(var[1], truth);
        }
        join.value = Some((var, known));
        self.jump(join);
    }

    /// With `owns`, a local that one path owns stays owned, and the others must mark it shared.
    /// Otherwise changing it would copy it on every path.
    fn merge(&mut self, a: Slot, b: Slot, owns: bool) -> Slot {
        let loan = match (a.is_borrowed(), b.is_borrowed()) {
            (true, true) => a.loan.zip(b.loan).map(|(a, b)| a | b),
            _ if owns && (a.is_owned() || b.is_owned()) => None,
            (true, false) => a.loan,
            (false, true) => b.loan,
            (false, false) => None,
        };
        Slot {
            ty: self.study.types.join(a.ty, b.ty),
            loan,
            param: a.param.or(b.param).filter(|_| loan.is_some()),
        }
    }

    /// The locals that are borrowed in `from`, and owned in `to`.
    fn handed_over(from: &[Slot], to: &[Slot]) -> Vec<LocalId> {
        let changes = |at: &usize| from[*at].is_borrowed() && to[*at].is_owned();
        (0..from.len()).filter(changes).map(|at| LocalId(at as u32)).collect()
    }

    fn take_over(&mut self, locals: Vec<LocalId>, slots: &[Slot]) {
        for local in locals {
            self.wants_to_own(slots[local.0 as usize].param);
            let word = self.code.get(Var(local.0));
            self.mark(Val::new(word, slots[local.0 as usize].ty));
        }
    }

    /// Goes on from `join`, if any path leads there.
    pub fn land(&mut self, join: Join) -> Flow<Val> {
        let Join { point, edges, value } = join;
        let (first, others) = edges.split_first().ok_or(Unreachable)?;
        let mut env = first.1.clone();
        if others.is_empty() {
            self.code.place_only_jump(first.0);
            self.env = env;
            return Ok(value.map_or(Val::NULL, |(_, val)| val));
        }
        for (_, other) in others {
            env.assigned &= other.assigned;
            env.look_ups.retain(|known| other.look_ups.contains(known));
            for at in
                (0..other.slots.len()).take_while(|_| !Rc::ptr_eq(&other.slots, &first.1.slots))
            {
                if env.slots[at] != other.slots[at] {
                    let owns = point.is_some_and(|point| self.is_live(point, LocalId(at as u32)));
                    let merged = self.merge(env.slots[at], other.slots[at], owns);
                    Rc::make_mut(&mut env.slots)[at] = merged;
                }
            }
        }
        let label = self.code.label();
        for (edge, known) in &edges {
            let is_same = Rc::ptr_eq(&known.slots, &env.slots);
            let locals =
                if is_same { Vec::new() } else { Self::handed_over(&known.slots, &env.slots) };
            if locals.is_empty() {
                self.code.alias(*edge, label);
            } else {
                self.code.place(*edge);
                self.take_over(locals, &known.slots);
                self.code.push(Inst::Jump(label));
            }
        }
        self.code.place(label);
        self.env = env;
        Ok(match value {
            None => Val::NULL,
            Some(([_, truth], val)) if val.ty.kinds == BOOL => Val::truth(self.code.get(truth)),
            Some(([word, _], val)) => Val { op: self.code.get(word), form: Form::Word, ..val },
        })
    }

    /// Lowers `path` from `start`, and ends it at `end`.
    pub fn follow(
        &mut self,
        start: Join,
        end: &mut Join,
        path: impl FnOnce(&mut Self) -> Flow<Val>,
    ) {
        let held = self.held.clone();
        let val = self.land(start).and_then(|_| path(self));
        self.arrive(end, val);
        self.held = held;
    }

    pub fn branch(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Flow<Val>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Val>,
    ) -> Flow<Val> {
        self.branch_to(condition, then, otherwise, false)
    }

    /// As `branch`, where `otherwise` is seldom taken.
    pub fn mostly(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Flow<Val>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Val>,
    ) -> Flow<Val> {
        self.branch_to(condition, then, otherwise, true)
    }

    fn branch_to(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Flow<Val>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Val>,
        is_rare: bool,
    ) -> Flow<Val> {
        if let Operand::Const(truth) = condition {
            return if truth == 0 { otherwise(self) } else { then(self) };
        }
        let (mut yes, mut no, mut end) = Default::default();
        self.fork(condition, &mut yes, &mut no);
        self.follow(yes, &mut end, then);
        let was_cold = self.code.is_cold;
        self.code.is_cold |= is_rare;
        self.follow(no, &mut end, otherwise);
        self.code.is_cold = was_cold;
        self.land(end)
    }

    pub fn when(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        self.branch(condition, |this| then(this).map(|()| Val::NULL), |_| Ok(Val::NULL)).map(drop)
    }

    /// Does `work` unless what usually holds does.
    pub fn unless(&mut self, usual: Operand, work: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.mostly(usual, |_| Ok(Val::NULL), |this| work(this).map(|()| Val::NULL)).map(drop)
    }

    /// A loop that runs `round` at least once, and again while that gives a truth.
    pub fn looping(
        &mut self,
        kind: LoopKind,
        round: impl FnOnce(&mut Self) -> Flow<Operand>,
    ) -> Flow<()> {
        if let Some((key, point)) = kind.head {
            let known = self.study.instances[self.instance].loop_heads.get(&key).cloned();
            let entry = self.env.slots.clone();
            self.env.slots = self.merge_at_head(known.as_ref().unwrap_or(&entry), point);
            self.take_over(Self::handed_over(&entry, &self.env.slots), &entry);
        }
        // The locals may change before the next round, so nothing read so far stands for them.
        self.env.look_ups.clear();
        self.loop_count += 1;
        let arena = kind.collects.then(|| {
            let mark = self.code.load(Address::fixed(TOP));
            let limit = self.op(Binary::Add, mark, COLLECTION_BYTES);
            (mark, self.code.var_from(limit))
        });
        let (head, label) = (self.env.slots.clone(), self.code.start_loop());
        let (before, allocations) =
            (std::mem::take(&mut self.code.unpolled), self.code.allocations);
        let changes = self.changes.clone();
        let goes_on = round(self);
        let steps = kind.rounds.map(|rounds| rounds * (1 + self.code.unpolled));
        let unpolled = steps.filter(|steps| *steps <= MOST_UNPOLLED_STEPS);
        let quiet_steps = QUIET_ROUNDS * (1 + self.code.unpolled);
        let position = kind.position.filter(|_| quiet_steps <= MOST_UNPOLLED_STEPS);
        self.code.unpolled = before + unpolled.or(position.map(|_| quiet_steps)).unwrap_or(1);
        let (goes_on, has_allocated) = (goes_on?, self.code.allocations > allocations);
        if let Some((key, point)) = kind.head {
            let merged = self.merge_at_head(&head, point);
            if merged != head {
                self.study.instances[self.instance].loop_heads.insert(key, merged.clone());
                self.study.has_changed = true;
            }
            let end = self.env.slots.clone();
            let locals = Self::handed_over(&end, &merged);
            for local in &locals {
                self.set_slot(*local, Slot { loan: None, param: None, ..end[local.0 as usize] });
            }
            self.take_over(locals, &end);
        }
        let pause = |this: &mut Self| {
            if let (Some((mark, limit)), Some((_, point)), true) = (arena, kind.head, has_allocated)
            {
                this.collect_garbage(mark, limit, point, &changes)?;
            }
            this.poll()
        };
        match (unpolled, position) {
            (Some(_), _) => {}
            (None, None) => pause(self)?,
            (None, Some(position)) => {
                let position = self.code.get(position);
                let is_early = self.op(Binary::Below, position, word::int(QUIET_ROUNDS as i64));
                self.unless(is_early, pause)?;
            }
        }
        match goes_on {
            Operand::Const(0) => Ok(()),
            Operand::Const(_) => {
                self.code.push(Inst::Jump(label));
                Err(Unreachable)
            }
            _ => {
                self.code.push(Inst::JumpIf(goes_on, label));
                Ok(())
            }
        }
    }

    fn merge_at_head(&mut self, known: &[Slot], point: Point) -> Rc<Vec<Slot>> {
        let merge = |(at, known): (usize, &Slot)| match self.env.slots[at] {
            _ if !self.is_live(point, LocalId(at as u32)) => Slot::default(),
            slot if slot == *known => slot,
            slot => self.merge(*known, slot, true),
        };
        Rc::new(known.iter().enumerate().map(merge).collect())
    }

    pub fn poll(&mut self) -> Flow<()> {
        // A guard that is always raised asks its host at each poll.
        if self.study.machine.shared.guard.is_raised() {
            self.helper(Helper::Poll, &[]);
            return Ok(());
        }
        let is_alarmed = self.code.push(Inst::IsAlarmed);
        let is_quiet = self.code.not(is_alarmed);
        self.guard(is_quiet)
    }

    /// A local that has not changed since `changes` were counted holds nothing that the loop made.
    fn collect_garbage(
        &mut self,
        mark: Operand,
        limit: Var,
        point: Point,
        changes: &[u32],
    ) -> Flow<()> {
        let is_root = |local: &LocalId| {
            self.changes[local.0 as usize] > changes[local.0 as usize]
                && self.env.slots[local.0 as usize].ty.may(COLLECTION | CODE)
                && self.is_live(point, *local)
        };
        let roots: Vec<LocalId> =
            (0..self.locals.len() as u32).map(LocalId).filter(is_root).collect();
        if roots.len() > MOST_ARGUMENTS {
            return Ok(());
        }
        let (top, end) = (self.code.load(Address::fixed(TOP)), self.code.get(limit));
        let has_room = self.op(Binary::Below, top, end);
        self.unless(has_room, |this| {
            let address = |at| Address::fixed(ARGUMENTS + word::count(at));
            for (at, local) in roots.iter().enumerate() {
                let word = this.code.get(Var(local.0));
                this.code.store(address(at), word);
            }
            let next = this.helper(Helper::Collect, &[mark, (roots.len() as u64).into()]);
            this.code.set(limit, next);
            for (at, local) in roots.iter().enumerate() {
                let word = this.code.load(address(at));
                this.code.set(Var(local.0), word);
            }
            Ok(())
        })
    }
}
