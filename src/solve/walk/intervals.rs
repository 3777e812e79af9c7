//! Functions of a huge die. If a function sees the die only through values that never turn back as
//! it rises, such as comparisons, the places where it can change are found by halving.

use super::Walk;
use super::operate::{Attempt, Job, Need};
use crate::builtins::Primitive;
use crate::solve::plan::{mentions, named};
use crate::solve::state::Weight;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::{Datum, Value};

/// With more pieces than this, the die is listed instead.
const MOST_PIECES: usize = 1 << 12;

/// Monotone functions of `die` such that `node` is constant wherever they all are. None if that
/// cannot be shown.
pub fn probes(node: &Node, die: Variable) -> Vec<Node> {
    let (mut probes, mut writes) = (Vec::new(), false);
    node.each_write(&mut |_| writes = true);
    if !writes && gather(node, die, &mut probes) { probes } else { Vec::new() }
}

fn gather(node: &Node, die: Variable, probes: &mut Vec<Node>) -> bool {
    use BinaryOp::{Equal, GreaterEqual, In, LessEqual, NotEqual, NotIn, Range};
    let mut between = |moving: &Node, least: &Node, greatest: &Node| {
        for (op, bound) in [(GreaterEqual, least), (LessEqual, greatest)] {
            let kind = NodeKind::Binary(op, Box::new(moving.clone()), Box::new(bound.clone()));
            probes.push(Node::new(kind, node.span));
        }
    };
    match &node.kind {
        _ if !mentions(node, die) => {}
        NodeKind::Read(_) => return false,
        _ if is_monotone(node, die) => probes.push(node.clone()),
        NodeKind::Binary(Equal | NotEqual, a, b) if is_monotone(a, die) && !mentions(b, die) => {
            between(a, b, b)
        }
        NodeKind::Binary(Equal | NotEqual, a, b) if is_monotone(b, die) && !mentions(a, die) => {
            between(b, a, a)
        }
        NodeKind::Binary(In | NotIn, sought, among)
            if matches!(sought.kind, NodeKind::Read(_)) && !mentions(among, die) =>
        {
            match &among.kind {
                NodeKind::Binary(Range, least, greatest) => between(sought, least, greatest),
                NodeKind::Const(Datum::Array(items)) => {
                    let follows = |a: &Datum, b: &Datum| matches!((a, b), (Datum::Int(a), Datum::Int(b)) if a.checked_add(1) == Some(*b));
                    let constant =
                        |item: &Datum| Node::new(NodeKind::Const(item.clone()), node.span);
                    items.chunk_by(follows).for_each(|it| {
                        between(sought, &constant(&it[0]), &constant(&it[it.len() - 1]))
                    });
                }
                _ => between(sought, among, among),
            }
        }
        _ => return node.children().into_iter().all(|child| gather(child, die, probes)),
    }
    true
}

fn is_monotone(node: &Node, die: Variable) -> bool {
    use BinaryOp::*;
    use Primitive::{Ceil, Clamp, Floor, Max, Min, Round, Sign, Sqrt};
    let operands = node.children();
    let mut moving = (0..operands.len()).filter(|at| mentions(operands[*at], die));
    let (Some(at), None) = (moving.next(), moving.next()) else {
        return matches!(node.kind, NodeKind::Read(variable) if variable == die);
    };
    let keeps_direction = match (&node.kind, named(node)) {
        // Text would be joined to the number, and not added.
        (NodeKind::Binary(Add, ..), _) => {
            !matches!(operands[1 - at].kind, NodeKind::Const(Datum::Text(_)))
        }
        (
            NodeKind::Binary(Subtract | Multiply | Less | LessEqual | Greater | GreaterEqual, ..),
            _,
        ) => true,
        (NodeKind::Unary(op, _), _) => *op == crate::syntax::ast::UnaryOp::Negate,
        (NodeKind::Binary(Divide, ..), _)
        | (_, Some((Floor | Ceil | Round | Sign | Sqrt | Clamp, _))) => at == 0,
        (_, Some((Min | Max, _))) => operands.len() > 1,
        _ => false,
    };
    keeps_direction && is_monotone(operands[at], die)
}

impl<W: Weight> Walk<'_, W> {
    /// Cuts an interval of `die` into pieces on which the job's function is constant.
    pub(super) fn pieces(
        &mut self,
        job: &Job,
        die: Variable,
        (mut least, greatest): (i64, i64),
    ) -> Attempt<Vec<((i64, i64), Value)>> {
        let probes = &job.codes[2..];
        let is_text = |node: &Node| matches!(node.kind, NodeKind::Read(it) if self.peek(it).is_some_and(|it| it.as_str().is_some()));
        if probes.is_empty() || job.node.any(is_text) {
            return Err(Need::Evaluator);
        }
        let look = |this: &mut Self, face: i64| -> Attempt<Vec<Value>> {
            this.spend(probes.len(), 0)?;
            let probe =
                |probe| this.run_with(probe, vec![(die, face.into())]).map_err(|_| Need::Evaluator);
            probes.iter().map(probe).collect()
        };
        let mut pieces = Vec::new();
        while pieces.len() < MOST_PIECES {
            let (seen, mut last, mut bound) = (look(self, least)?, least, greatest);
            while last < bound {
                let middle = last + (bound - last - 1) / 2 + 1;
                if look(self, middle)? == seen { last = middle } else { bound = middle - 1 }
            }
            pieces.push(((least, last), self.run_with(&job.codes[0], vec![(die, least.into())])?));
            if last == greatest {
                return Ok(pieces);
            }
            least = last + 1;
        }
        Err(Need::Evaluator)
    }
}
