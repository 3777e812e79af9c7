//! Asking a pool, in place of a table of how many it has of each face.
//!
//! Such a table has as many values as the pool has multisets, though each question may need little of
//! it. So, as with [`super::tallies`], the variable keeps the pool.
//!
//! | written | becomes |
//! | --- | --- |
//! | `c set 7 # 0; for x in pool { c[x] += 1 }`, or with a dictionary | `c set map(0..6, f -> count(pool, f))` |
//! | `c set map(1..6, f -> count(pool, f))`, and later `c` | `c set pool`, and later that `map` of `c` |
//! | `c[i]`, if the loops keep `i` within the table | `count(c, i + 1)` |
//! | `for n in c { … }` | `for f in 1..6 { n set count(c, f); … }` |

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{
    as_int, as_primitive, as_read, as_store, binary, bottom_up, call, callback, constant,
    each_operand_mut, hold, int, jumps_out, new_local, read, sequence, take, touches,
    working_statements,
};
use super::intervals::{Interval, Intervals};
use super::passes::Context;
use crate::builtins::Primitive::{Count, Dict, Keys, Len, Map, Values};
use crate::diagnostic::Span;
use crate::sorted::SortedMap;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, Node, NodeId, NodeKind, Place, Role, Step, Target, Variable};
use crate::value::Datum;

/// A smaller table has few values, and a larger one is better solved by its symmetry.
const SIZES: std::ops::RangeInclusive<i64> = 5..=128;

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let (analysis, mut has_changed) = (context.analysis, false);
    for owner in analysis.owners() {
        let kept = module.always_stored_as(context, owner, &|it| Some(counted(it, analysis)?.0));
        let (body, locals) = module.frame_mut(owner);
        if kept.is_empty() {
            bottom_up(body, &mut |node| has_changed |= count_up_front(node, analysis, locals));
            continue;
        }
        let mut asking = Asking { analysis, kept, within: SortedMap::new(), locals };
        asking.bound_indices(body);
        asking.visit(body);
        has_changed = true;
    }
    has_changed
}

#[derive(Clone, Copy, PartialEq)]
struct Table {
    faces: Interval,
    is_dictionary: bool,
}

impl Table {
    fn of(faces: Interval, is_dictionary: bool) -> Option<Self> {
        let size = faces.greatest.checked_sub(faces.least)?.checked_add(1)?;
        SIZES.contains(&size).then_some(Self { faces, is_dictionary })
    }

    fn of_zeros(node: &Node) -> Option<Self> {
        let is_zero = |it: &Datum| *it == Datum::Int(0);
        match &node.kind {
            NodeKind::Const(Datum::Array(all)) if all.iter().all(is_zero) => {
                Self::of(Interval::of(0, all.len() as i64 - 1), false)
            }
            NodeKind::Const(Datum::Dict(dict))
                if dict.distribution.is_none() && dict.entries.iter().all(|it| is_zero(&it.1)) =>
            {
                Self::of(Interval::of_run(dict.entries.iter().map(|it| &it.0))?, true)
            }
            _ => None,
        }
    }

    /// The index or key of its first entry.
    fn first(self) -> i64 {
        if self.is_dictionary { self.faces.least } else { 0 }
    }

    fn size(self) -> i64 {
        self.faces.greatest - self.faces.least + 1
    }

    fn faces(self, span: Span) -> Node {
        let faces = (self.faces.least..=self.faces.greatest).map(Datum::Int);
        constant(Datum::Array(faces.collect()), span)
    }

    fn with(self, entries: Node) -> Node {
        if self.is_dictionary { call(Dict, [self.faces(entries.span), entries]) } else { entries }
    }

    /// How many `pool` has of the face at `index`.
    fn entry(self, pool: Variable, index: Node) -> Node {
        let span = index.span;
        let face = match self.faces.least - self.first() {
            0 => index,
            shift => binary(BinaryOp::Add, index, int(shift, span)),
        };
        call(Count, [read(pool, span), face])
    }

    fn entries(self, pool: Variable, locals: &mut Vec<Local>, span: Span) -> Node {
        let face = new_local(locals, "face", Role::Temporary, span);
        let count = call(Count, [read(pool, span), read(face, span)]);
        call(Map, [self.faces(span), callback(face, count)])
    }
}

/// The table and the pool, if `node` counts each of a run of faces.
fn counted<'a>(node: &'a Node, analysis: &Analysis) -> Option<(Table, &'a Node)> {
    let run = |node: &Node| match &node.kind {
        NodeKind::Const(Datum::Array(faces)) => Interval::of_run(faces.iter()),
        _ => None,
    };
    if let Some((Dict, [keys, counts])) = as_primitive(node) {
        let (table, pool) = counted(counts, analysis)?;
        let is_keyed = !table.is_dictionary && run(keys) == Some(table.faces);
        return is_keyed.then_some((Table { is_dictionary: true, ..table }, pool));
    }
    let (Map, [faces, function]) = as_primitive(node)? else { return None };
    let NodeKind::Callback { params, body, .. } = &function.kind else { return None };
    let (pool, face) = match as_primitive(body)? {
        (Count, [pool, face]) => (pool, face),
        (Count, [Node { kind: NodeKind::Binary(BinaryOp::Equal, pool, face), .. }]) => {
            (&**pool, &**face)
        }
        _ => return None,
    };
    let is_count = matches!(params[..], [own] if as_read(face) == Some(own.into()))
        && as_read(pool).is_some()
        && analysis.only_computes(pool)
        && analysis.is_array_of(pool, Shape::WHOLE);
    Some((Table::of(run(faces)?, false).filter(|_| is_count)?, pool))
}

/// The table and the index, if all that `body` does is to add 1 there.
fn increment(body: &Node) -> Option<(Variable, &Node)> {
    let statements = working_statements(body);
    let (held, store) = match statements[..] {
        [store] => (None, store),
        [held, store] => (Some(as_store(held)?), store),
        _ => return None,
    };
    let NodeKind::Set { target: Target::Place(Place { variable, path, .. }), value } = &store.kind
    else {
        return None;
    };
    let ([Step::Index(index)], NodeKind::Binary(BinaryOp::Add, old, one)) =
        (&path[..], &value.kind)
    else {
        return None;
    };
    let NodeKind::Index { base, index: same } = &old.kind else { return None };
    let name = as_read(index).filter(|it| as_read(same) == Some(*it))?;
    if as_read(base) != Some(*variable) || as_int(one) != Some(1) {
        return None;
    }
    match held {
        Some((held, index)) => (held == name).then_some((*variable, index)),
        None => Some((*variable, index)),
    }
}

/// Finds a table of zeros and the loop that fills it among the statements of a block.
fn count_up_front(node: &mut Node, analysis: &Analysis, locals: &mut Vec<Local>) -> bool {
    let NodeKind::Block(statements) = &mut node.kind else { return false };
    let mut has_changed = false;
    for at in 0..statements.len() {
        let NodeKind::For { variable, items, body } = &statements[at].kind else { continue };
        let Some((counts @ Variable::Local(_), index)) = increment(body) else { continue };
        let interferes = |node: &Node| touches(node, &|it| it == counts) || jumps_out(node);
        let start = statements[..at].iter().rposition(interferes);
        let zeros = start.and_then(|at| as_store(&statements[at])).filter(|it| it.0 == counts);
        let (Some(start), Some(table)) = (start, zeros.and_then(|it| Table::of_zeros(it.1))) else {
            continue;
        };
        let is_own = |it: &Variable| {
            it.as_local().is_some_and(|it| locals[it.0 as usize].role == Role::Temporary)
        };
        let written = analysis.writes(body);
        if !written
            .iter()
            .all(|it| *it == counts || is_own(it) && !touches(index, &|own| own == *it))
            || interferes(items)
            || interferes(index)
            || !analysis.only_computes(index)
            || !analysis.shape(index).is(Shape::WHOLE)
            || !analysis.shapes.is_array(analysis.shape(items))
            || !analysis.shapes.code_within(analysis.shape(items)).is_empty()
        {
            continue;
        }
        // Looking each index up fails where the loop would, and counts a negative one from the end.
        let span = statements[at].span;
        let (base, index) = (Box::new(table.with(table.faces(span))), Box::new(index.clone()));
        let face = callback(*variable, Node::new(NodeKind::Index { base, index }, span));
        let (mut pool, mut stores) = (call(Map, [Node::clone(items), face]), Vec::new());
        let pool = hold(&mut pool, locals, &mut stores).into();
        stores.push(Node::set(counts, table.with(table.entries(pool, locals, span)), span));
        statements[at] = sequence(stores, Node::null(span), span);
        (statements[start], has_changed) = (Node::null(span), true);
    }
    has_changed
}

struct Asking<'a> {
    analysis: &'a Analysis,
    kept: SortedMap<Variable, Table>,
    /// The look-ups that stay within their table, and whether each is of one entry.
    within: SortedMap<NodeId, bool>,
    locals: &'a mut Vec<Local>,
}

impl Asking<'_> {
    fn table(&self, node: &Node) -> Option<(Variable, Table)> {
        self.kept.get_key_value(&as_read(node)?).map(|(variable, table)| (*variable, *table))
    }

    fn bound_indices(&mut self, body: &mut Node) {
        bottom_up(body, &mut |node| {
            let Some((name, [only])) = as_primitive(node) else { return };
            let Some((_, table)) = self.table(only) else { return };
            let keys = Interval::of(table.first(), table.first() + table.size() - 1);
            node.kind = match name {
                Len => int(table.size(), node.span).kind,
                Keys => Table { faces: keys, ..table }.faces(node.span).kind,
                _ => return,
            };
        });
        let mut nodes = Vec::new();
        body.walk(&mut |node| nodes.push(node));
        let intervals = Intervals::within(&nodes, None);
        for node in nodes {
            if let NodeKind::Index { base, index } = &node.kind
                && let Some((_, table)) = self.table(base)
                && let Some(all) = intervals.of_number(index).or(intervals.of_elements(index))
                && (!table.is_dictionary || intervals.of_number(index).is_some())
                && all.least >= table.first()
                && all.greatest < table.first() + table.size()
            {
                self.within.insert(node.id, intervals.of_number(index).is_some());
            }
        }
    }

    /// The table, if `node` is its entries as an array.
    fn listed(&self, node: &Node) -> Option<(Variable, Table)> {
        match as_primitive(node) {
            Some((Values, [only])) => self.table(only),
            _ => self.table(node).filter(|(_, table)| !table.is_dictionary),
        }
    }

    fn visit(&mut self, node: &mut Node) {
        let span = node.span;
        if let Some((pool, table)) = self.listed(node) {
            node.kind = table.entries(pool, self.locals, span).kind;
        } else if let Some((pool, table)) = self.table(node) {
            node.kind = table.with(table.entries(pool, self.locals, span)).kind;
        } else if let Some((variable, value)) = as_store(node)
            && let Some(table) = self.kept.get(&variable).copied()
        {
            let mut pool = counted(value, self.analysis).expect("it is so stored").1.clone();
            self.visit(&mut pool);
            let whole = table.with(table.entries(variable, self.locals, span));
            node.kind = sequence([Node::set(variable, pool, span)], whole, span).kind;
        } else if let NodeKind::Index { base, index } = &mut node.kind
            && let Some((pool, table)) = self.table(base)
            && let Some(&is_one) = self.within.get(&node.id)
        {
            let index = take(index);
            node.kind = if is_one {
                table.entry(pool, index).kind
            } else {
                let each = new_local(self.locals, "index", Role::Temporary, span);
                call(Map, [index, callback(each, table.entry(pool, read(each, span)))]).kind
            };
        } else if let NodeKind::For { variable, items, body } = &mut node.kind
            && let Some((pool, table)) = self.listed(items)
            && !self.analysis.writes(body).contains(&pool)
        {
            self.visit(body);
            let face = new_local(self.locals, "face", Role::Temporary, span);
            let count = call(Count, [read(pool, span), read(face, span)]);
            let entry = std::mem::replace(variable, face).into();
            **body = sequence([Node::set(entry, count, span)], take(body), span);
            **items = table.faces(span);
        } else {
            each_operand_mut(node, &mut |child| self.visit(child));
        }
    }
}
