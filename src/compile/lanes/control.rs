//! Branches, loops and jumps, as masks.
//!
//! Every lane runs both arms of a branch, and the variables are then selected from the two. So a
//! column is set only once, but for those that carry a value round a loop or out of it.

use super::code::{ALL, Builder, LIMIT, Num, Op};
use super::lower::{Flow, Halt, Lowering};
use super::value::Val;
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::Variable;

/// A loop is lowered again until what it carries has settled, up to so many times.
const MOST_TRIES: usize = 12;

/// Some lanes at one place in the script.
#[derive(Clone)]
pub struct Path {
    pub mask: Num,
    /// The variables that have been set.
    pub vars: SortedMap<Variable, Val>,
}

/// A path, and the value that it brings.
pub type Edge = (Path, Val);

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Break,
    Continue,
    Return,
}

pub type Work<'w, 'a> = &'w mut dyn FnMut(&mut Lowering<'a>) -> Flow<Val>;

fn reached(flow: Flow<Val>) -> Flow<Option<Val>> {
    if let Err(Halt::Unreachable) = flow { Ok(None) } else { flow.map(Some) }
}

impl<'a> Lowering<'a> {
    /// Gives the batch up if a lane that comes here lacks `truth`.
    pub fn guard(&mut self, truth: Num) -> Flow<()> {
        if truth.constant() != Some(1) {
            self.code.push(Op::Check, ALL, &[self.path.mask, truth]);
        }
        if truth.constant() == Some(0) { Err(Halt::Unreachable) } else { Ok(()) }
    }

    /// `num`, which must be at least so much.
    pub fn at_least(&mut self, least: usize, num: Num) -> Flow<Num> {
        let is_enough = self.code.compare_int(Op::LessEq, least, num);
        self.guard(is_enough).map(|()| self.code.known_from(least as i32, num))
    }

    fn edge_counts(&self) -> Vec<usize> {
        self.targets.iter().map(|(_, edges)| edges.len()).collect()
    }

    /// The variables of two paths, column by column.
    fn zip_vars(
        &mut self,
        [a, b]: [&Path; 2],
        pair: &mut super::value::Pairing,
    ) -> SortedMap<Variable, Val> {
        let set: SortedSet<Variable> = a.vars.keys().chain(b.vars.keys()).copied().collect();
        let each = set.into_iter().map(|variable| {
            let [a, b] = [a, b].map(|path| self.contents(path, variable));
            (variable, self.code.zip(&a, &b, pair))
        });
        each.collect()
    }

    /// `truth` tells the lanes of `a` from those of `b`.
    fn merge(&mut self, truth: Num, a: Edge, b: Edge) -> Edge {
        let select = &mut |code: &mut Builder, a, b, _| code.select(truth, a, b);
        let vars = self.zip_vars([&a.0, &b.0], select);
        (Path { mask: self.code.max(a.0.mask, b.0.mask), vars }, self.code.zip(&a.1, &b.1, select))
    }

    fn merge_all(&mut self, edges: Vec<Edge>) -> Option<Edge> {
        edges.into_iter().rev().reduce(|later, edge| self.merge(edge.0.mask, edge, later))
    }

    /// Goes on from `edge`, which has all the lanes of `mask` unless some have jumped since `counts`.
    fn land(&mut self, edge: Option<Edge>, mask: Num, counts: &[usize]) -> Flow<Val> {
        let (path, value) = edge.ok_or(Halt::Unreachable)?;
        self.path = if self.edge_counts() == counts { Path { mask, ..path } } else { path };
        Ok(value)
    }

    pub fn branch(&mut self, truth: Num, then: Work<'_, 'a>, otherwise: Work<'_, 'a>) -> Flow<Val> {
        if let Some(known) = truth.constant() {
            return if known == 1 { then(self) } else { otherwise(self) };
        }
        let (start, counts) = (self.path.clone(), self.edge_counts());
        let masks =
            [self.code.min(start.mask, truth), self.code.compare(Op::Less, truth, start.mask)];
        self.path.mask = masks[0];
        let yes = reached(then(self))?.map(|value| (self.path.clone(), value));
        self.path = Path { mask: masks[1], ..start };
        let no = reached(otherwise(self))?.map(|value| (self.path.clone(), value));
        let edge = match (yes, no) {
            (Some(yes), Some(no)) => Some(self.merge(truth, yes, no)),
            (yes, no) => yes.or(no),
        };
        self.land(edge, start.mask, &counts)
    }

    /// Does `work`, which `jump` leaves.
    pub fn scope(&mut self, jump: Jump, work: Work<'_, 'a>) -> Flow<Val> {
        let (mask, counts) = (self.path.mask, self.edge_counts());
        self.targets.push((jump, Vec::new()));
        let last = reached(work(self))?.map(|value| (self.path.clone(), value));
        let edges = self.targets.pop().into_iter().flat_map(|it| it.1).chain(last).collect();
        let edge = self.merge_all(edges);
        self.land(edge, mask, &counts)
    }

    pub fn jump(&mut self, jump: Jump, value: Val) -> Flow<Val> {
        let target = self.targets.iter_mut().rfind(|it| it.0 == jump).ok_or(Halt::Refused)?;
        target.1.push((self.path.clone(), value));
        Err(Halt::Unreachable)
    }

    pub fn break_unless(&mut self, truth: Num) -> Flow<Val> {
        self.branch(truth, &mut |_| Ok(Val::Other), &mut |it| it.jump(Jump::Break, Val::Other))
    }

    /// Does `work`, and takes it back unless it ends the path.
    pub fn attempt(&mut self, work: Work<'_, 'a>) -> Flow<()> {
        let (path, start, counts) = (self.path.clone(), self.code.insts.len(), self.edge_counts());
        work(self)?;
        self.take_back(start, &counts);
        self.path = path;
        Ok(())
    }

    fn take_back(&mut self, start: usize, counts: &[usize]) {
        self.code.insts.truncate(start);
        self.targets.iter_mut().zip(counts).for_each(|(it, count)| it.1.truncate(*count));
    }

    /// Repeats `round` so many times, or until every lane has jumped out.
    pub fn repeat(&mut self, rounds: Option<u32>, round: Work<'_, 'a>) -> Flow<Val> {
        let (entry, counts) = (self.path.clone(), self.edge_counts());
        let (first, start, mut head) = (self.code.reg_count, self.code.insts.len(), entry.clone());
        let is_own = |it: Num| it.reg >= first && it.constant().is_none();
        for tries in 0..MOST_TRIES {
            self.path = head.clone();
            if reached(round(self))?.is_none() {
                return Err(if tries == 0 { Halt::Unreachable } else { Halt::Refused });
            }
            let back = self.path.clone();
            let widen = &mut |code: &mut Builder, old: Num, new: Num, cells: Option<usize>| {
                let (least, greatest) =
                    cells.map_or(new.fitted(), |cells| (0, cells.max(1) as i64));
                let (falls, rises) = (least < old.least, greatest > old.greatest);
                if old == new || is_own(old) && !falls && !rises {
                    return old;
                }
                let bounds = match cells {
                    Some(_) => (least, greatest),
                    None if old.is_bool => (0, 1),
                    None if is_own(old) => (
                        if falls { -LIMIT } else { old.least },
                        if rises { LIMIT } else { old.greatest },
                    ),
                    None => (least.min(old.fitted().0), greatest.max(old.fitted().1)),
                };
                code.fresh(bounds, old.is_bool)
            };
            let vars = self.zip_vars([&head, &back], widen);
            let wider = Path { mask: widen(&mut self.code, head.mask, back.mask, None), vars };
            let is_kept = |(it, val): (&Variable, &Val)| self.contents(&head, *it) == *val;
            if wider.mask == head.mask && wider.vars.iter().all(is_kept) {
                self.close_loop(start, rounds, [&entry, &head, &back], &counts, &is_own);
                self.path = head;
                return rounds.map(|_| Val::Other).ok_or(Halt::Unreachable);
            }
            head = wider;
            self.take_back(start, &counts);
        }
        Err(Halt::Refused)
    }

    /// Makes a loop of the instructions from `start`, whose own columns are those of `is_own`.
    fn close_loop(
        &mut self,
        start: usize,
        rounds: Option<u32>,
        [entry, head, back]: [&Path; 3],
        counts: &[usize],
        is_own: &dyn Fn(Num) -> bool,
    ) {
        let (zero, one, mut starts) = (self.code.int(0), self.code.int(1), Vec::new());
        // Lanes leave in different rounds, so what they take with them is put by as they go.
        for (at, count) in counts.iter().enumerate() {
            let edges = self.targets[at].1.split_off(*count);
            let Some((path, value)) = self.merge_all(edges) else { continue };
            let mut put_by = |code: &mut Builder, num: Num, bounds| {
                let kept = code.fresh(bounds, num.is_bool);
                starts.push((kept, zero));
                code.push(Op::Store, kept.reg, &[path.mask, num]);
                kept
            };
            let mask = put_by(&mut self.code, one.as_kind(true), (0, 1));
            let keep = &mut |code: &mut Builder, num: Num, _, _| {
                if is_own(num) { put_by(code, num, (num.least, num.greatest)) } else { num }
            };
            let vars = self.zip_vars([&path, &path], keep);
            let value = self.code.zip(&value, &value, keep);
            self.targets[at].1.push((Path { mask, vars }, value));
        }
        let [entering, mut returning] = [entry, back].map(|from| {
            let mut moves = vec![(head.mask, from.mask)];
            self.zip_vars([head, from], &mut |_, to, from, _| {
                moves.push((to, from));
                to
            });
            moves.retain(|(to, from)| is_own(*to) && to != from);
            moves
        });
        // The moves are as if at once, and one may set what another reads.
        let targets: Vec<Num> = returning.iter().map(|it| it.0).collect();
        for (_, from) in
            returning.iter_mut().filter(|it| targets.iter().any(|to| to.reg == it.1.reg))
        {
            *from = self.code.apply(Op::Copy, &[*from], (from.least, from.greatest));
        }
        self.moves(returning);
        self.code.push(Op::End, ALL, &[]);
        let body = self.code.insts.split_off(start);
        self.moves(starts.into_iter().chain(entering).collect());
        self.code.push(Op::Loop(rounds.unwrap_or(u32::MAX)), ALL, &[head.mask]);
        self.code.insts.extend(body);
    }

    fn moves(&mut self, moves: Vec<(Num, Num)>) {
        for (to, from) in moves {
            let op = if from.is_within_limit() { Op::Copy } else { Op::Fit };
            self.code.push(op, to.reg, &[from]);
        }
    }
}
