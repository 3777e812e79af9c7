//! Bounds on each word, as a signed number, which settle checks for overflow and for indices.
//!
//! Branches and guards narrow them. The parameters of a loop start from what enters it, and widen
//! until they hold what comes round.

use super::algebra;
use super::dominators::Dominators;
use super::graph::{End, Graph};
use crate::compile::flat::Binary::*;
use crate::compile::flat::{Binary, Inst, Operand, Unary, region};

/// A parameter of a loop widens to the next of these, after its first step.
const STEPS: [i64; 4] = [0, 1 << 12, 1 << 40, i64::MAX];

/// After this many walks, the parameters of loops may be anything.
const MOST_WALKS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
struct Bounds(i64, i64);

impl Bounds {
    const ANY: Self = Self(i64::MIN, i64::MAX);
    const NONE: Self = Self(i64::MAX, i64::MIN);
    const TRUTH: Self = Self(0, 1);
    /// No memory is this large.
    const SIZE: Self = Self(0, 1 << 40);

    fn join(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    /// None if the operation may overflow.
    fn of_arithmetic(op: Binary, a: Self, b: Self) -> Option<Self> {
        let apply = if op == Mul {
            i64::checked_mul
        } else if op == Sub {
            i64::checked_sub
        } else {
            i64::checked_add
        };
        let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
        corners
            .into_iter()
            .try_fold(Self::NONE, |all, (x, y)| apply(x, y).map(|n| all.join(Self(n, n))))
    }

    fn of_binary(op: Binary, a: Self, b: Self) -> Self {
        let (are_natural, shift) =
            (a.0 >= 0 && b.0 >= 0, Some(b.0).filter(|n| *n == b.1 && (1..64).contains(n)));
        let truth = |is_sure: bool, is_possible: bool| Self(is_sure.into(), is_possible.into());
        match op {
            Add | Sub | Mul => Self::of_arithmetic(op, a, b).unwrap_or(Self::ANY),
            Shl if let Some(n @ ..63) = shift => Self::of_binary(Mul, a, Self(1 << n, 1 << n)),
            Sar | Shr
                if let Some(n) = shift
                    && (op == Sar || a.0 >= 0) =>
            {
                Self(a.0 >> n, a.1 >> n)
            }
            Shr if let Some(n) = shift => Self(0, (u64::MAX >> n) as i64),
            And if are_natural => Self(0, a.1.min(b.1)),
            And if a.0 >= 0 || b.0 >= 0 => Self(0, if a.0 >= 0 { a.1 } else { b.1 }),
            Or | Xor if are_natural => {
                Self(0, ((a.1.max(b.1) as u64 + 1).next_power_of_two() - 1) as i64)
            }
            UnsignedDiv if are_natural && b.0 > 0 => Self(0, a.1 / b.0),
            UnsignedRem if b.0 > 0 => Self(0, b.1 - 1),
            Min => Self(a.0.min(b.0), a.1.min(b.1)),
            Max => Self(a.0.max(b.0), a.1.max(b.1)),
            Eq => truth(a == b && a.0 == a.1, a.0 <= b.1 && b.0 <= a.1),
            Ne => truth(a.0 > b.1 || b.0 > a.1, a != b || a.0 != a.1),
            Less | Below if op == Less || are_natural => truth(a.1 < b.0, a.0 < b.1),
            LessEq | BelowEq if op == LessEq || are_natural => truth(a.1 <= b.0, a.0 <= b.1),
            Below | BelowEq | FloatEq | FloatLess | FloatLessEq => Self::TRUTH,
            _ => Self::ANY,
        }
    }
}

struct Analysis {
    dominators: Dominators,
    bounds: Vec<Bounds>,
    /// For each result, its narrower bounds and the blocks from which they hold.
    narrowed: Vec<Vec<(usize, Bounds)>>,
    block: usize,
}

pub fn run(graph: &mut Graph) {
    let (count, dominators) = (graph.insts.len(), Dominators::of(graph));
    let (bounds, narrowed) = (vec![Bounds::NONE; count], vec![Vec::new(); count]);
    let mut analysis = Analysis { dominators, bounds, narrowed, block: 0 };
    let predecessors = graph.predecessors();
    let _ = (0..).find(|walk| !analysis.walk(graph, &predecessors, *walk, false));
    analysis.walk(graph, &predecessors, 0, true);
}

impl Analysis {
    /// Says whether the parameters of a loop have widened.
    fn walk(
        &mut self,
        graph: &mut Graph,
        predecessors: &[Vec<(usize, usize)>],
        walks: usize,
        rewrites: bool,
    ) -> bool {
        self.narrowed.iter_mut().for_each(Vec::clear);
        let mut has_widened = false;
        for (at, edges) in predecessors.iter().enumerate() {
            self.block = at;
            if let [(from, nth)] = edges[..]
                && let End::Branch(condition, _) = graph.blocks[from].end
            {
                self.narrow(graph, condition, nth == 0);
            }
            for nth in 0..graph.blocks[at].body.len() {
                let inst = graph.blocks[at].body[nth];
                self.bounds[inst as usize] = self.result(&graph.insts[inst as usize]);
                match graph.insts[inst as usize] {
                    Inst::JumpIf(condition, _) => self.narrow(graph, condition, false),
                    _ if rewrites => self.rewrite(graph, inst),
                    _ => {}
                }
            }
            for nth in 0..graph.blocks[at].end.edges().len() {
                has_widened |= self.follow_edge(graph, nth, walks);
            }
        }
        has_widened
    }

    fn follow_edge(&mut self, graph: &Graph, nth: usize, walks: usize) -> bool {
        let end = &graph.blocks[self.block].end;
        let (edge, mut has_widened) = (&end.edges()[nth], false);
        for (param, arg) in graph.blocks[edge.to].params.iter().zip(&edge.args) {
            let mut bounds = self.get(*arg);
            if let End::Branch(condition, _) = *end {
                let facts = self.implied(graph, condition, nth == 0);
                bounds =
                    facts.into_iter().flatten().find(|it| it.0 == *arg).map_or(bounds, |it| it.1);
            }
            let known = self.bounds[*param as usize];
            let mut wider = known.join(bounds);
            if edge.to <= self.block && wider != known {
                let step = |n: i64| STEPS.into_iter().find(|step| *step >= n).unwrap_or(i64::MAX);
                if walks >= MOST_WALKS {
                    wider = Bounds::ANY;
                } else if walks > 0 {
                    let low = if wider.0 >= 0 { 0 } else { !step(!wider.0) };
                    wider.0 = if wider.0 < known.0 { low } else { wider.0 };
                    wider.1 = if wider.1 > known.1 { step(wider.1) } else { wider.1 };
                }
                has_widened = true;
            }
            self.bounds[*param as usize] = wider;
        }
        has_widened
    }

    fn get(&self, operand: Operand) -> Bounds {
        match operand {
            Operand::Const(n) => Bounds(n as i64, n as i64),
            Operand::Pointer(_) | Operand::Setting(_) => Bounds::ANY,
            Operand::Temp(at) => {
                let narrowed = self.dominators.latest(&self.narrowed[at as usize], self.block);
                narrowed.unwrap_or(self.bounds[at as usize])
            }
        }
    }

    fn result(&self, inst: &Inst) -> Bounds {
        match *inst {
            Inst::Binary(op, a, b) => Bounds::of_binary(op, self.get(a), self.get(b)),
            Inst::Checked(op, a, b, _) => {
                let (a, b) = (self.get(a), self.get(b));
                let otherwise = match op {
                    NaturalAdd => Bounds(0, i64::MAX),
                    Add => Bounds(a.0.saturating_add(b.0), a.1.saturating_add(b.1)),
                    Sub => Bounds(a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)),
                    _ => Bounds::ANY,
                };
                Bounds::of_arithmetic(op, a, b).unwrap_or(otherwise)
            }
            Inst::Select(_, a, b) => self.get(a).join(self.get(b)),
            Inst::Unary(Unary::Not, _) => Bounds::TRUTH,
            Inst::Load(address) if address.regions == region::LENGTHS => Bounds::SIZE,
            _ => Bounds::ANY,
        }
    }

    /// The bounds on the two sides of a comparison, given its truth.
    fn implied(
        &self,
        graph: &Graph,
        condition: Operand,
        truth: bool,
    ) -> [Option<(Operand, Bounds)>; 2] {
        let Some(&Inst::Binary(op, a, b)) = graph.source(condition) else { return [None; 2] };
        let Some(opposite) = algebra::opposite(op) else { return [None; 2] };
        let (op, a, b) = if truth { (op, a, b) } else { (opposite, b, a) };
        let (x, y, gap) = (self.get(a), self.get(b), i64::from(matches!(op, Less | Below)));
        let apart = |x: Bounds, y: Bounds| match y.0 == y.1 {
            true => Bounds(
                x.0.saturating_add((x.0 == y.0).into()),
                x.1.saturating_sub((x.1 == y.0).into()),
            ),
            false => x,
        };
        let ordered = |x: Bounds| {
            [
                Bounds(x.0, x.1.min(y.1.saturating_sub(gap))),
                Bounds(y.0.max(x.0.saturating_add(gap)), y.1),
            ]
        };
        let [x, y] = match op {
            Eq => [Bounds(x.0.max(y.0), x.1.min(y.1)); 2],
            Ne => [apart(x, y), apart(y, x)],
            Less | LessEq => ordered(x),
            _ if y.0 >= 0 => ordered(Bounds(x.0.max(0), x.1)),
            _ => [x, y],
        };
        // Nothing is learnt on a path that cannot be taken.
        [(a, x), (b, y)].map(|fact| Some(fact).filter(|(_, it)| it.0 <= it.1))
    }

    fn narrow(&mut self, graph: &Graph, condition: Operand, truth: bool) {
        for (operand, bounds) in self.implied(graph, condition, truth).into_iter().flatten() {
            if let Operand::Temp(at) = operand
                && bounds != self.get(operand)
            {
                self.narrowed[at as usize].push((self.block, bounds));
            }
        }
    }

    fn rewrite(&self, graph: &mut Graph, at: u32) {
        let Bounds(low, high) = self.bounds[at as usize];
        let same = match graph.insts[at as usize] {
            Inst::Checked(op, a, b, _)
                if Bounds::of_arithmetic(op, self.get(a), self.get(b)).is_some() =>
            {
                graph.insts[at as usize] =
                    Inst::Binary(if op == NaturalAdd { Add } else { op }, a, b);
                return;
            }
            Inst::Checked(Add, a, b, exit) if self.get(a).0 >= 0 && self.get(b).0 >= 0 => {
                graph.insts[at as usize] = Inst::Checked(NaturalAdd, a, b, exit);
                return;
            }
            Inst::Binary(..) if low == high => Operand::Const(low as u64),
            Inst::Binary(op @ (Min | Max), a, b) => match (self.get(a), self.get(b)) {
                (x, y) if x.1 <= y.0 => [a, b][usize::from(op == Max)],
                (x, y) if y.1 <= x.0 => [b, a][usize::from(op == Max)],
                _ => return,
            },
            Inst::Binary(Sar | Shr, a, Operand::Const(n))
                if let Some(&Inst::Binary(Shl, x, Operand::Const(m))) = graph.source(a)
                    && m == n
                    && self.get(x).0 >= 0
                    && u64::from(self.get(x).1.leading_zeros()) > n =>
            {
                x
            }
            _ => return,
        };
        graph.replace(at, same);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::flat::fold;

    #[test]
    fn bounds_hold_every_result() {
        let edges = [i64::MIN, -(1 << 32), -9, -1, 0, 1, 3, 8, 63, 64, 1 << 32, i64::MAX];
        let spans =
            (0..edges.len()).flat_map(|low| (low..edges.len()).map(move |high| (low, high)));
        let spans: Vec<_> = spans.map(|(low, high)| &edges[low..=high]).collect();
        let bounds = |span: &[i64]| Bounds(span[0], span[span.len() - 1]);
        let arithmetic = [Add, Sub, Mul, UnsignedDiv, UnsignedRem, Min, Max];
        let bits = [And, Or, Xor, Shl, Shr, Sar, Rotl];
        for op in [&arithmetic[..], &bits, &[Eq, Ne, Less, LessEq, Below, BelowEq]].concat() {
            for (xs, ys) in spans.iter().flat_map(|xs| spans.iter().map(move |ys| (xs, ys))) {
                let Bounds(low, high) = Bounds::of_binary(op, bounds(xs), bounds(ys));
                for (x, y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (*x, *y))) {
                    let is_held = |result| (low..=high).contains(&(result as i64));
                    assert!(fold(op, x as u64, y as u64).is_none_or(is_held), "{op:?} {x} {y}");
                }
            }
        }
    }
}
