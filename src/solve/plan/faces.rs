//! Loops that go through the faces of a pool, and not through its dice.
//!
//! A loop that asks only how many dice show its face never needs the pool as a whole: see [`Sweep`].
//! Code that goes through a pool's own sorted or different elements is made into such a loop.

use super::effects::reads_here;
use super::flatten::{Flattener, Sink};
use super::shapes::{self, apply, as_read, binary, branch, call, int, named, read};
use super::step::Sweep;
use super::{Doubt, intrinsics};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::ir::{Interval, Intervals};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};

/// The farthest from its own face that a round may ask.
const FARTHEST: i64 = 16;

fn parts(node: &Node) -> Vec<&Node> {
    let mut parts = Vec::new();
    node.walk(&mut |part| parts.push(part));
    parts
}

/// How many of `nodes` set `array`, or read more of it than its length.
pub fn looks_at(nodes: &[&Node], array: Variable) -> usize {
    let uses = |node: &&&Node| {
        let mut is_written = false;
        node.each_own_write(&mut |it| is_written |= it == array);
        is_written || reads_here(node).contains(&array)
    };
    let measures = |node: &&&Node| matches!(named(node), Some((Primitive::Len, [it])) if as_read(it) == Some(array));
    nodes.iter().filter(uses).count() - nodes.iter().filter(measures).count()
}

/// The least and the greatest `k` of the faces `face + k` that `nodes` seek in `array`, if they do
/// nothing else with it.
pub fn reach(nodes: &[&Node], array: Variable, face: Variable) -> Option<(i64, i64)> {
    let intervals = Intervals::within(nodes, Some(face));
    let one = |sought: &Node| {
        // Adding 0 to a text makes another.
        let is_moved = |it: &Interval| (it.least, it.greatest) != (0, 0);
        intervals.of_number(sought).filter(|it| as_read(sought) == Some(face) || is_moved(it))
    };
    let several = |sought: &Node| intervals.of_elements(sought);
    let sought = nodes.iter().filter_map(|it| seeks(it, array, (&one, &several)));
    let sought: Vec<Interval> = sought.filter(|it| it.is_relative).collect();
    let Interval { least, greatest, .. } =
        sought.iter().try_fold(*sought.first()?, |all, it| all.hull(*it))?;
    (sought.len() == looks_at(nodes, array) && -FARTHEST <= least && greatest <= FARTHEST)
        .then_some((least, greatest))
}

type Bound<'a> = &'a dyn Fn(&Node) -> Option<Interval>;

/// What one node seeks, if it reads `array` once itself. `bounds` are those of a face and of several.
fn seeks(
    node: &Node,
    array: Variable,
    bounds @ (one, several): (Bound, Bound),
) -> Option<Interval> {
    use BinaryOp::{Equal, In, NotEqual, NotIn};
    use Primitive::{Any, Count, Filter};
    let is_array = |node: &Node| as_read(node) == Some(array);
    let is_equality = |node: &Node| matches!(node.kind, NodeKind::Binary(Equal, ..));
    match (&node.kind, named(node)) {
        (NodeKind::Binary(Equal | NotEqual, a, b), _) if is_array(a) => one(b),
        (NodeKind::Binary(Equal | NotEqual, a, b), _) if is_array(b) => one(a),
        (NodeKind::Binary(In | NotIn, sought, among), _) if is_array(among) => {
            one(sought).or_else(|| several(sought))
        }
        (NodeKind::Index { base, index }, _) if is_array(base) && is_equality(index) => {
            seeks(index, array, bounds)
        }
        (_, Some((name @ (Count | Any | Filter), [items, sought]))) if is_array(items) => {
            match &sought.kind {
                NodeKind::Callback { params, body, .. } if is_equality(body) => {
                    seeks(body, (*params.first()?).into(), bounds)
                }
                _ => one(sought).filter(|_| name == Count),
            }
        }
        _ => None,
    }
}

/// The pool, if `items` is its different elements from the least.
fn distinct_of(items: &Node) -> Option<&Node> {
    use Primitive::{Keys, Sort, Tally, Unique};
    let (outer, [inner]) = named(items)? else { return None };
    match (outer, named(inner)?) {
        (Keys, (Tally, [pool])) | (Sort, (Unique, [pool])) | (Unique, (Sort, [pool])) => Some(pool),
        (Sort, _) => distinct_of(inner),
        _ => None,
    }
}

impl Flattener<'_> {
    /// `faces` gives all that `variable` will be.
    pub(super) fn as_sweep(&self, variable: Variable, faces: Node, body: &Node) -> Option<Sweep> {
        if self.lazy.is_empty() {
            return None;
        }
        let (footprint, nodes) = (self.effects.of(body), parts(body));
        let is_hidden =
            |node: &&Node| self.effects.hidden(node).is_some() || shapes::is_study(node);
        if footprint.draws || footprint.writes.contains(&variable) || nodes.iter().any(is_hidden) {
            return None;
        }
        let mut sweep = Sweep { arrays: Vec::new(), others: Vec::new(), faces, reach: (0, 0) };
        for touched in (&footprint.reads | &footprint.writes).into_iter() {
            match reach(&nodes, touched, variable).filter(|_| self.lazy.is_array(touched)) {
                Some((least, greatest)) => {
                    sweep.arrays.push(touched);
                    sweep.reach = (sweep.reach.0.min(least), sweep.reach.1.max(greatest));
                }
                None => sweep.others.push(touched),
            }
        }
        (!sweep.arrays.is_empty()).then_some(sweep)
    }

    /// Whether `code` seeks `face` in the lazy array that `pool` reads, and does nothing else with it.
    fn only_seeks(&self, code: &Node, pool: &Node, face: Variable) -> bool {
        let is_sought =
            |pool| self.lazy.is_array(pool) && reach(&parts(code), pool, face).is_some();
        self.as_lazy(pool).is_some_and(is_sought)
    }

    /// Lowers a loop over the sorted or the different elements of a pool as one over its faces.
    pub(super) fn loop_over_faces(
        &mut self,
        variable: Variable,
        items: &Node,
        body: &Node,
        span: Span,
    ) -> bool {
        let at = items.span;
        let (pool, is_distinct) = match (distinct_of(items), named(items)) {
            _ if self.doubts.contains(&Doubt::Operand(at)) => return false,
            (Some(pool), _) if self.is_pool(pool) => (pool, true),
            (_, Some((Primitive::Sort, [pool]))) if self.only_seeks(body, pool, variable) => {
                (pool, false)
            }
            _ => return false,
        };
        let writes = self.effects.of(body).writes;
        if writes.contains(&variable) || !is_distinct && shapes::jumps_out(body) {
            return false;
        }
        let pool = match self.as_lazy(pool).filter(|pool| !writes.contains(pool)) {
            Some(_) => pool.clone(),
            None => read(self.hold(pool), pool.span),
        };
        let faces = self.full_temporary(at);
        self.lower(&apply(&intrinsics::FACES, vec![pool.clone()], at), Sink::Into(faces));
        let body = match is_distinct {
            true => {
                let is_there = binary(BinaryOp::In, read(variable, at), pool);
                branch(is_there, body.clone(), Node::null(span))
            }
            false => {
                let copies = call(Primitive::Count, vec![pool, read(variable, at)], at);
                let copy = self.temporary(at).as_local().expect("a temporary is a local");
                let items = Box::new(binary(BinaryOp::Range, int(1, at), copies));
                Node::new(
                    NodeKind::For { variable: copy, items, body: Box::new(body.clone()) },
                    span,
                )
            }
        };
        self.for_loop(variable, &read(faces, at), &body, span);
        true
    }

    fn is_pool(&self, node: &Node) -> bool {
        node.any(|node| self.is_deck(node)) && !self.effects.gives_code(node)
    }

    /// Whether a built-in that calls `function` on `items` can be a loop over the faces of a pool, and
    /// if so whether they must be sorted first.
    pub(super) fn goes_by_faces(&self, items: &Node, function: &Node) -> Option<bool> {
        let NodeKind::Callback { params, body, .. } = &function.kind else { return None };
        let pool = match (distinct_of(items), named(items)) {
            (Some(pool), _) | (_, Some((Primitive::Unique, [pool]))) => pool,
            _ => items,
        };
        let is_doubted = self.doubts.contains(&Doubt::Operand(items.span));
        (!is_doubted && self.only_seeks(body, pool, params[0].into()))
            .then(|| distinct_of(items).is_none())
    }
}
