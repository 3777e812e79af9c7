//! Identities of arithmetic, and one spelling for each operation.

use super::graph::Graph;
use crate::compile::flat::Binary::*;
use crate::compile::flat::Operand::Const;
use crate::compile::flat::{Address, Binary, Inst, Operand, Unary, fold};
use crate::compile::word::TAG;

pub enum Simpler {
    Value(Operand),
    Inst(Inst),
}

/// Whether it is surely 0 or 1.
pub fn is_truth(graph: &Graph, operand: Operand) -> bool {
    is_truth_within(graph, operand, 4)
}

fn is_truth_within(graph: &Graph, operand: Operand, depth: u32) -> bool {
    match graph.source(operand) {
        None => matches!(operand, Const(0 | 1)),
        Some(Inst::Binary(And | Or | Xor, a, b)) => {
            depth > 0 && [a, b].into_iter().all(|it| is_truth_within(graph, *it, depth - 1))
        }
        Some(Inst::Binary(op, ..)) => {
            opposite(*op).is_some() || matches!(op, FloatEq | FloatLess | FloatLessEq)
        }
        Some(inst) => matches!(inst, Inst::Unary(Unary::Not, _)),
    }
}

/// The comparison that holds of the same operands, the other way round, just when `op` does not.
pub fn opposite(op: Binary) -> Option<Binary> {
    let pairs = [(Eq, Ne), (Less, LessEq), (Below, BelowEq)];
    pairs.into_iter().find_map(|(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}

/// One step towards the simplest form of `inst`.
pub fn simplify(graph: &Graph, inst: &Inst) -> Option<Simpler> {
    let inst = match *inst {
        Inst::Binary(op, a, b) => return binary(graph, op, a, b),
        Inst::Select(c, a, b) => return select(graph, c, a, b),
        Inst::Unary(Unary::Not, Const(truth)) => return value(u64::from(truth == 0)),
        Inst::Unary(Unary::Not, a) => match *graph.source(a)? {
            Inst::Binary(op, a, b) => Inst::Binary(opposite(op)?, b, a),
            Inst::Unary(Unary::Not, a) if is_truth(graph, a) => return value(a),
            _ => return None,
        },
        Inst::Checked(op, Const(a), Const(b), _) => {
            let (a, b) = (a as i64, b as i64);
            return value(match op {
                Sub => a.checked_sub(b),
                Mul => a.checked_mul(b),
                _ => a.checked_add(b),
            }? as u64);
        }
        Inst::Checked(op, a @ Const(_), b, exit) if op != Sub => Inst::Checked(op, b, a, exit),
        Inst::Checked(Mul, _, Const(0), _) => return value(0),
        Inst::Checked(op, a, Const(b), _) if b == u64::from(op == Mul) => return value(a),
        Inst::Load(address) => Inst::Load(place(address)?),
        Inst::Store(address, word) => Inst::Store(place(address)?, word),
        _ => return None,
    };
    Some(Simpler::Inst(inst))
}

fn value(operand: impl Into<Operand>) -> Option<Simpler> {
    Some(Simpler::Value(operand.into()))
}

fn place(address: Address) -> Option<Address> {
    let Const(bytes @ 1..0x1000_0000) = address.index else { return None };
    Some(Address { index: Const(0), offset: address.offset + bytes as i32, ..address })
}

fn binary(graph: &Graph, op: Binary, a: Operand, b: Operand) -> Option<Simpler> {
    let commutes = matches!(op, Add | Mul | And | Or | Xor | Min | Max | Eq | Ne);
    let (op, a, b) = match (op, a, b) {
        (_, Const(a), Const(b)) => return value(fold(op, a, b)?),
        (_, Const(_), _) if commutes => (op, b, a),
        (_, Operand::Temp(x), Operand::Temp(y)) if commutes && x > y => (op, b, a),
        (Add | Sub | Or | Xor | Shl | Shr | Sar, _, Const(0)) | (Mul, _, Const(1)) => {
            return value(a);
        }
        (And, _, Const(u64::MAX)) => return value(a),
        (And, _, Const(1)) | (Ne, _, Const(0)) | (Eq, _, Const(1)) if is_truth(graph, a) => {
            return value(a);
        }
        (Eq, _, Const(0)) | (Ne | Xor, _, Const(1)) if is_truth(graph, a) => {
            return Some(Simpler::Inst(Inst::Unary(Unary::Not, a)));
        }
        (Or, _, Const(1)) if is_truth(graph, a) => return value(1),
        (And | Mul, _, Const(0)) => return value(0),
        (And | Or | Min | Max, ..) if a == b => return value(a),
        (Sub | Xor | Ne | Less | Below, ..) if a == b => return value(0),
        (Eq | LessEq | BelowEq, ..) if a == b => return value(1),
        (Sub, _, Const(n)) => (Add, a, Const(n.wrapping_neg())),
        (Mul, _, Const(n)) if n.is_power_of_two() => (Shl, a, Const(n.ilog2().into())),
        (And, Operand::Pointer(word), Const(mask)) if mask == !TAG => {
            return value(Operand::Pointer(word & mask));
        }
        (_, _, Const(n)) => match (op, graph.source(a)?) {
            (Add | And | Or | Xor | Min | Max, &Inst::Binary(inner, x, Const(m)))
                if inner == op =>
            {
                (op, x, Const(fold(op, m, n)?))
            }
            (Shr, &Inst::Binary(Shr, x, Const(m))) if m + n < 64 => (Shr, x, Const(m + n)),
            (Eq | Ne, &Inst::Binary(Add, x, Const(m))) => (op, x, Const(n.wrapping_sub(m))),
            (Eq | Ne, &Inst::Binary(Shl, x, Const(3))) if n & !8 == 0 && is_truth(graph, x) => {
                (op, x, Const(n >> 3))
            }
            (Sar | Shr, &Inst::Binary(Shl, x, Const(3))) if n == 3 && is_truth(graph, x) => {
                return value(x);
            }
            (_, &Inst::Select(c, Const(x), Const(y))) => {
                let [x, y] = [fold(op, x, n)?, fold(op, y, n)?].map(Const);
                return Some(Simpler::Inst(Inst::Select(c, x, y)));
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(Simpler::Inst(Inst::Binary(op, a, b)))
}

fn select(graph: &Graph, c: Operand, a: Operand, b: Operand) -> Option<Simpler> {
    let inst = match (c, a, b) {
        (Const(truth), ..) => return value(if truth == 0 { b } else { a }),
        _ if a == b => return value(a),
        _ if let Some(&Inst::Unary(Unary::Not, c)) = graph.source(c) => Inst::Select(c, b, a),
        _ if let Some(&Inst::Select(inner, _, b)) = graph.source(b)
            && inner == c =>
        {
            Inst::Select(c, a, b)
        }
        _ if ![c, a, b].into_iter().all(|it| is_truth(graph, it)) => return None,
        (_, Const(0), Const(1)) => Inst::Unary(Unary::Not, c),
        (_, _, Const(0)) => Inst::Binary(And, c, a),
        (_, Const(1), _) => Inst::Binary(Or, c, b),
        _ => return None,
    };
    Some(Simpler::Inst(inst))
}
