//! Scalar replacement: a local that always holds the same record, or an array of the same few
//! elements, becomes a local for each part. Unpacking an array that is written out never builds it.
//!
//! Values go through temporaries, so that all are worked out before any is stored. Coalescing then
//! removes the temporaries that were not needed.

use std::sync::Arc;

use super::analysis::{Analysis, Cell};
use super::build::{
    self, apply, array, as_primitive, as_read, as_whole, block, constant, each_operand_mut, hold,
    new_local, read, take,
};
use super::passes::Context;
use super::{Module, Owner};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::{Local, LocalId, Node, NodeKind, Place, Role, Step, Target, Variable};
use crate::value::Datum;

const MOST_ELEMENTS: usize = 16;

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let (analysis, mut has_changed) = (context.analysis, false);
    for owner in analysis.owners() {
        let layouts = choose(module, context, owner);
        let (body, locals) = module.frame_mut(owner);
        let mut split = SortedMap::new();
        for (local, layout) in layouts {
            let Local { name, span, .. } = locals[local.0 as usize].clone();
            let part = |at| new_local(locals, &layout.name_of(&name, at), Role::Derived, span);
            let parts = (0..layout.len()).map(part).collect();
            split.insert(local.into(), (layout, parts));
        }
        let mut splitter =
            Splitter { analysis, locals, split: &split, has_changed: !split.is_empty() };
        splitter.node(body);
        has_changed |= splitter.has_changed;
    }
    has_changed
}

#[derive(Clone)]
enum Layout {
    Record(Vec<Arc<str>>),
    Array(usize),
}

impl Layout {
    /// `None` also if a part may be a quote, which would be run by being moved.
    fn of(analysis: &Analysis, cell: Cell) -> Option<Self> {
        let (shapes, shape) = (&analysis.shapes, analysis.held(cell));
        if let Some(fields) = shapes.record(shape) {
            let is_plain =
                !fields.is_empty() && !fields.iter().any(|(_, it)| shapes.may_be_quote(*it));
            return is_plain
                .then(|| Self::Record(fields.iter().map(|(name, _)| name.clone()).collect()));
        }
        let length = shapes.length(shape).filter(|length| (1..=MOST_ELEMENTS).contains(length))?;
        (!shapes.may_be_quote(shapes.items(shape))).then_some(Self::Array(length))
    }

    fn len(&self) -> usize {
        match self {
            Self::Record(names) => names.len(),
            Self::Array(length) => *length,
        }
    }

    fn name_of(&self, whole: &str, at: usize) -> String {
        match self {
            Self::Record(names) => format!("{whole}.{}", names[at]),
            Self::Array(_) => format!("{whole}[{at}]"),
        }
    }

    fn by_name(&self, name: &str) -> Option<usize> {
        let Self::Record(names) = self else { return None };
        names.iter().position(|own| **own == *name)
    }

    fn by_index(&self, index: &Node) -> Option<usize> {
        match (self, &index.kind) {
            (_, NodeKind::Const(Datum::Text(name))) => self.by_name(name),
            (&Self::Array(length), &NodeKind::Const(Datum::Int(at))) => {
                usize::try_from(if at < 0 { at + length as i64 } else { at })
                    .ok()
                    .filter(|at| *at < length)
            }
            _ => None,
        }
    }

    fn by_step(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Index(index) => self.by_index(index),
            Step::Field(name) => self.by_name(name),
        }
    }

    /// The part that `node` picks from its base.
    fn picked_by(&self, node: &Node) -> Option<usize> {
        match &node.kind {
            NodeKind::Index { index, .. } => self.by_index(index),
            NodeKind::Field { name, .. } => self.by_name(name),
            _ => None,
        }
    }

    fn assemble(&self, parts: &[LocalId], span: Span) -> Node {
        let reads = parts.iter().map(|part| read(*part, span));
        let Self::Record(names) = self else { return array(reads.collect(), span) };
        let keys = names.iter().map(|name| constant(Datum::Text(name.clone()), span));
        Node::new(NodeKind::Dict(keys.zip(reads).collect()), span)
    }

    /// The code for each part of `whole`, if it is written out.
    fn written_parts(&self, whole: &Node) -> Option<Vec<Node>> {
        let constant = |datum: &Datum| constant(datum.clone(), whole.span);
        let parts: Vec<Node> = match (self, &whole.kind) {
            (Self::Array(_), NodeKind::Array(items)) => items.clone(),
            (Self::Array(_), NodeKind::Const(Datum::Array(items))) => {
                items.iter().map(constant).collect()
            }
            (Self::Record(_), NodeKind::Dict(entries)) => {
                entries.iter().map(|(_, it)| it.clone()).collect()
            }
            (Self::Record(_), NodeKind::Const(Datum::Dict(dict))) => {
                dict.entries.iter().map(|(_, it)| constant(it)).collect()
            }
            _ => return None,
        };
        (parts.len() == self.len()).then_some(parts)
    }
}

/// The variable that `node` picks a part of.
fn base_of(node: &Node) -> Option<Variable> {
    let (NodeKind::Index { base, .. } | NodeKind::Field { base, .. }) = &node.kind else {
        return None;
    };
    as_read(base)
}

/// The locals to split. Those that are copied to one another go together, and a group is worth it if
/// it is both built from parts and taken apart. An array from elsewhere may be a pool, whose order
/// need not be known, so it is left whole.
fn choose(
    module: &mut Module,
    Context { source, analysis, .. }: Context,
    owner: Owner,
) -> SortedMap<LocalId, Layout> {
    let layout =
        |local: LocalId| Some((local.into(), Layout::of(analysis, Cell::Local(owner, local))?));
    let mut layouts: SortedMap<Variable, Layout> = module
        .plain_locals(source, owner)
        .into_iter()
        .filter(|it| !module.has_start(source, owner, (*it).into()))
        .filter_map(layout)
        .collect();
    let [mut built, mut picked, mut refused] = [(); 3].map(|()| SortedSet::<Variable>::new());
    let mut copies: SortedMap<Variable, Vec<Variable>> = SortedMap::new();
    let mut survey = |node: &mut Node| {
        if let Some((variable, layout)) = base_of(node).and_then(|it| layouts.get_key_value(&it)) {
            picked.extend(layout.picked_by(node).map(|_| *variable));
        }
        refused.extend(
            node.deferred().into_iter().flat_map(|it| &it.captures).map(|it| Variable::from(*it)),
        );
        let NodeKind::Set { target, value } = &mut node.kind else { return };
        let Target::Place(Place { variable, path, .. }) = target else {
            return analysis.each_result(value, &mut |result| picked.extend(as_read(result)));
        };
        let Some(layout) = layouts.get(variable) else { return };
        match path.first().map(|step| layout.by_step(step)) {
            Some(Some(_)) => _ = built.insert(*variable),
            Some(None) => _ = refused.insert(*variable),
            None => analysis.each_result(value, &mut |result| match (&result.kind, layout) {
                (NodeKind::Array(_) | NodeKind::Dict(_), _) => _ = built.insert(*variable),
                (NodeKind::Read(source), _) if layouts.contains_key(source) => {
                    copies.entry(*variable).or_default().push(*source);
                    copies.entry(*source).or_default().push(*variable);
                }
                (NodeKind::Const(_), _) | (_, Layout::Record(_)) => {}
                (_, Layout::Array(_)) => _ = refused.insert(*variable),
            }),
        }
    };
    if !layouts.is_empty() {
        build::bottom_up(module.frame_mut(owner).0, &mut survey);
    }
    layouts.retain(|variable, _| {
        let mut group =
            build::reachable(*variable, |it| copies.get(&it).into_iter().flatten().copied());
        group.insert(*variable);
        group.is_disjoint(&refused) && !group.is_disjoint(&built) && !group.is_disjoint(&picked)
    });
    layouts
        .into_iter()
        .filter_map(|(variable, layout)| Some((variable.as_local()?, layout)))
        .collect()
}

struct Splitter<'a> {
    analysis: &'a Analysis,
    locals: &'a mut Vec<Local>,
    split: &'a SortedMap<Variable, (Layout, Vec<LocalId>)>,
    has_changed: bool,
}

impl Splitter<'_> {
    fn node(&mut self, node: &mut Node) {
        let (span, split) = (node.span, self.split);
        if let Some((layout, parts)) = base_of(node).and_then(|base| split.get(&base))
            && let Some(at) = layout.picked_by(node)
        {
            node.kind = NodeKind::Read(parts[at].into());
            return;
        }
        let shapes = &self.analysis.shapes;
        let holds_quotes = shapes.may_be_quote(shapes.items(self.analysis.shape(node)));
        each_operand_mut(node, &mut |child| self.node(child));
        match &mut node.kind {
            NodeKind::Read(variable) if let Some((layout, parts)) = split.get(variable) => {
                *node = layout.assemble(parts, span);
            }
            NodeKind::Set { target, value }
                if let Some((layout, parts)) = as_whole(target).and_then(|it| split.get(&it)) =>
            {
                let whole = |part: &LocalId| build::whole((*part).into(), span);
                *node =
                    self.store_each(layout, parts.iter().map(whole).collect(), take(value), span);
            }
            NodeKind::Set { target: Target::Place(place), .. }
                if let Some((layout, parts)) = split.get(&place.variable) =>
            {
                let at = layout.by_step(&place.path.remove(0)).expect("the others are refused");
                place.variable = parts[at].into();
            }
            NodeKind::Set { target: Target::Each(targets), value } if !holds_quotes => {
                let (layout, mut is_written_out) = (Layout::Array(targets.len()), false);
                self.analysis.each_result(value, &mut |result| {
                    is_written_out |=
                        layout.written_parts(result).is_some() || is_cut(result, &layout);
                });
                if is_written_out {
                    *node = self.store_each(&layout, std::mem::take(targets), take(value), span);
                }
            }
            _ => {}
        }
    }

    /// Stores each part of `value` in its target, and gives the whole.
    fn store_each(
        &mut self,
        layout: &Layout,
        targets: Vec<Target>,
        mut value: Node,
        span: Span,
    ) -> Node {
        self.has_changed = true;
        let held: Vec<LocalId> = targets.iter().map(|_| self.temporary(value.span)).collect();
        self.analysis.each_result(&mut value, &mut |result| {
            *result = self.take_apart(layout, take(result), &held)
        });
        let store = |(target, part): (Target, &LocalId)| {
            Node::new(NodeKind::Set { target, value: Box::new(read(*part, span)) }, span)
        };
        let stores = targets.into_iter().zip(&held).map(store);
        build::sequence([value].into_iter().chain(stores), layout.assemble(&held, span), span)
    }

    fn take_apart(&mut self, layout: &Layout, mut whole: Node, held: &[LocalId]) -> Node {
        let (span, mut statements) = (whole.span, Vec::new());
        let parts = match (layout.written_parts(&whole), layout) {
            (Some(parts), _) => parts,
            _ if is_cut(&whole, layout) => {
                let mut args: Vec<Node> = whole.children().into_iter().cloned().collect();
                let is_plain = |arg: &Node| {
                    matches!(arg.kind, NodeKind::Const(_) | NodeKind::Read(_))
                        && self.analysis.site(arg).is_none()
                };
                if !args.iter().all(is_plain) {
                    args.iter_mut().for_each(|arg| _ = hold(arg, self.locals, &mut statements));
                }
                [Primitive::Take, Primitive::Drop]
                    .map(|it| apply(it.builtin(), args.clone(), span))
                    .into()
            }
            (None, Layout::Record(names)) => {
                hold(&mut whole, self.locals, &mut statements);
                let field = |name: &Arc<str>| NodeKind::Field {
                    base: Box::new(whole.clone()),
                    name: name.clone(),
                };
                names.iter().map(|name| Node::new(field(name), span)).collect()
            }
            (None, Layout::Array(_)) => {
                statements.push(build::unpack(
                    held.iter().copied().map(Variable::from),
                    whole,
                    span,
                ));
                Vec::new()
            }
        };
        statements.extend(
            held.iter().zip(parts).map(|(local, part)| Node::set((*local).into(), part, span)),
        );
        statements.push(Node::null(span));
        block(statements, span)
    }

    fn temporary(&mut self, span: Span) -> LocalId {
        new_local(self.locals, "", Role::Temporary, span)
    }
}

/// `cut(a, n)` is `[take(a, n), drop(a, n)]`.
fn is_cut(node: &Node, layout: &Layout) -> bool {
    matches!((as_primitive(node), layout), (Some((Primitive::Cut, _)), Layout::Array(2)))
}
