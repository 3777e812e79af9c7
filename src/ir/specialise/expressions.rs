//! The walk over variables, operators and stores.

use super::knowledge::Known;
use super::{Folded, Pass, nodes};
use crate::diagnostic::{Result, Span};
use crate::ir::MOST_CONSTANT_ITEMS;
use crate::ir::analysis::{Cell, Shape};
use crate::syntax::ast::BinaryOp;
use crate::tree::{self, Node, NodeKind, Place, Step, Target, UnitKind, Variable};
use crate::value::{Text, Value, index, ops};

impl Pass<'_> {
    pub(super) fn expression(&mut self, node: &Node) -> Folded {
        self.shared.steps += 1;
        self.shared.room = self.shared.room.saturating_sub(1);
        if self.shared.has_given_up() {
            return Folded::unknown(NodeKind::Block(Vec::new()), node.span);
        }
        self.depth += 1;
        let folded = self.by_kind(node);
        self.depth -= 1;
        folded
    }

    pub(super) fn expressions<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
    ) -> Vec<Folded> {
        nodes.into_iter().map(|node| self.expression(node)).collect()
    }

    fn by_kind(&mut self, node: &Node) -> Folded {
        let span = node.span;
        match &node.kind {
            NodeKind::Const(datum) => {
                Folded { node: node.clone(), known: Known::Value(datum.into()) }
            }
            NodeKind::Read(variable) => self.mention(node, *variable),
            NodeKind::IsSet(global) => self.is_set(node, (*global).into()),
            NodeKind::Dice(_) => Folded { node: node.clone(), known: Known::Unknown },
            NodeKind::Array(_) => self.operation(node, Value::array),
            NodeKind::Dict(_) => self.operation(node, |parts| {
                Value::dict(parts.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())))
            }),
            NodeKind::Unary(op, _) => self.operation(node, |mut v| ops::unary(*op, v[0].take())),
            NodeKind::Binary(op, left, right) => self.binary(node, *op, left, right),
            NodeKind::Index { .. } => self.operation(node, |v| index::get(&v[0], &v[1])),
            NodeKind::Field { name, .. } => self.operation(node, |v| {
                index::field(&v[0], &Value::Text(Text::within_limit(&**name)))
            }),
            NodeKind::Logic(op, left, right) => self.logic(node, *op, left, right),
            NodeKind::Repeat { count, body } => self.repeat(count, body, span),
            NodeKind::Block(statements) => self.block(statements, span),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise, span),
            NodeKind::While { condition, body } => self.while_loop(node, condition, body),
            NodeKind::For { variable, items, body } => self.for_loop(*variable, items, body, span),
            NodeKind::Break | NodeKind::Continue | NodeKind::Return(_) | NodeKind::Fail(_) => {
                self.exit(node)
            }
            NodeKind::Set { target, value } => self.set(target, value, span),
            NodeKind::Define { global, code } => self.define(*global, code, span),
            NodeKind::Quote(code) => self.closure(code, true, span),
            NodeKind::Lambda(code) => self.closure(code, false, span),
            NodeKind::Apply { variable, builtin, args } => {
                self.apply(node, *variable, *builtin, args)
            }
            NodeKind::Call { callee, args } => {
                let callee = self.expression(callee);
                self.call(node, callee, args)
            }
            NodeKind::Builtin { builtin, args } => self.builtin(node, builtin, args),
            NodeKind::Inlined { name, body } => {
                let body = self.returning(body);
                self.conclude(node, name, body, self.analysis.runs_quote(node))
            }
            NodeKind::Callback { .. } => unreachable!("its built-in takes it"),
        }
    }

    /// What a variable of the code being walked may hold here.
    pub(super) fn held(&self, variable: Variable) -> Shape {
        let held = self.analysis.held(Cell::of(self.owner, variable));
        if self.facts.is_surely_set(variable) { held.without(Shape::UNSET) } else { held }
    }

    fn is_set(&mut self, node: &Node, global: Variable) -> Folded {
        let known = self.known(global);
        if matches!(known, Known::Unknown) && self.held(global).may_be(Shape::UNSET) {
            self.note_input(global);
            return Folded { node: node.clone(), known };
        }
        self.fold_to((!matches!(known, Known::Unset)).into(), node.span)
    }

    pub(super) fn fold_to(&mut self, value: Value, span: Span) -> Folded {
        self.shared.steps += value.item_count() as usize / 16;
        self.shared.has_changed = true;
        Folded::constant(value, span)
    }

    pub(super) fn mention(&mut self, site: &Node, written: Variable) -> Folded {
        let (variable, span) = (self.variable(written), site.span);
        self.note_starting_read(variable);
        let known = self.known(variable);
        let fallback = |global| self.source.program.fallback(global, self.source.world);
        match (&known, variable.as_global().and_then(fallback)) {
            (Known::Unset, Some(builtin)) if builtin.runs_bare() => {
                self.shared.has_changed = true;
                return self.builtin(site, builtin, &[]);
            }
            (Known::Unset, Some(builtin)) => return self.fold_to(builtin.to_value(), span),
            _ if let Some(result) = self.run_quote(site, &known) => return result,
            (Known::Value(value), _) if !known.is_quote() && is_small(value) => {
                return self.fold_to(value.clone(), span);
            }
            _ => {}
        }
        self.note_input(variable);
        let known = match known {
            Known::Unset => Known::Unknown,
            _ if known.may_be_quote() => {
                self.run_hidden(site);
                Known::Unknown
            }
            _ => known,
        };
        Folded::new(NodeKind::Read(variable), known, span)
    }

    pub(super) fn note_starting_read(&mut self, variable: Variable) {
        if let Some(reads) = &mut self.shared.starting_reads {
            reads.extend(variable.as_global().filter(|_| !self.facts.is_surely_set(variable)));
        }
    }

    /// A node that runs all its children and then works on their values, as `fold` does.
    fn operation(&mut self, node: &Node, fold: impl FnOnce(Vec<Value>) -> Result<Value>) -> Folded {
        let children = self.expressions(node.children());
        self.folded(node, children, |values| fold(values).ok(), |nodes| node.with_children(nodes))
    }

    /// The constant that `fold` makes of `children`, or else the node that `build` makes of them.
    /// Either way it stands for `site`, and a quote that it gives is run.
    pub(super) fn folded(
        &mut self,
        site: &Node,
        children: Vec<Folded>,
        fold: impl FnOnce(Vec<Value>) -> Option<Value>,
        build: impl FnOnce(Vec<Node>) -> NodeKind,
    ) -> Folded {
        let values: Option<Vec<Value>> =
            children.iter().map(|child| child.known.value().cloned()).collect();
        let value = values.and_then(fold);
        let result = match &value {
            Some(quote @ Value::Quote(_)) => self.run_quote(site, &Known::Value(quote.clone())),
            Some(value) if is_small(value) => Some(self.fold_to(value.clone(), site.span)),
            _ => None,
        };
        if let Some(result) = result {
            return result.after(nodes(children));
        }
        self.run_hidden(site);
        let known = value.map(Known::Value).filter(|known| !known.is_quote());
        Folded::new(build(nodes(children)), known.unwrap_or_default(), site.span)
    }

    fn binary(&mut self, node: &Node, op: BinaryOp, left: &Node, right: &Node) -> Folded {
        let children = match op {
            BinaryOp::In | BinaryOp::NotIn => vec![self.expression(left), self.unbuilt(right)],
            _ => self.expressions([left, right]),
        };
        let fold = |mut values: Vec<Value>| {
            let (left, right) = (values[0].take(), values[1].take());
            let is_short =
                || Some(right.to_i64()?.checked_sub(left.to_i64()?)? < MOST_CONSTANT_ITEMS as i64);
            (op != BinaryOp::Range || is_short()?).then(|| ops::binary(op, left, right).ok())?
        };
        self.folded(node, children, fold, |nodes| node.with_children(nodes))
    }

    /// For a place where a range is not built: it stays a range.
    pub(super) fn unbuilt(&mut self, node: &Node) -> Folded {
        let NodeKind::Binary(BinaryOp::Range, first, last) = &node.kind else {
            return self.expression(node);
        };
        let ends = nodes(self.expressions([&**first, &**last]));
        Folded::unknown(node.with_children(ends), node.span)
    }

    fn set(&mut self, target: &Target, value: &Node, span: Span) -> Folded {
        let (target, value) = match target {
            Target::Place(place) => {
                let place = self.place(place);
                let value = self.expression(value);
                self.store(&place, &value.known);
                (Target::Place(place), value)
            }
            Target::Each(_) => {
                let value = self.expression(value);
                (self.unpack(target, &value.known), value)
            }
        };
        if let Target::Place(Place { variable: Variable::Global(global), path, span }) = &target
            && path.is_empty()
            && self
                .inlining
                .iter()
                .any(|it| self.module.unit(*it).kind == UnitKind::Definition(*global))
        {
            let error = tree::set_while_running(self.source.program.global_name(*global));
            return self.exit(&Node::new(NodeKind::Fail(error), *span)).after([value.node]);
        }
        Folded::new(NodeKind::Set { target, value: Box::new(value.node) }, value.known, span)
    }

    fn unpack(&mut self, target: &Target, value: &Known) -> Target {
        match target {
            Target::Place(place) => {
                let place = self.place(place);
                self.store(&place, value);
                Target::Place(place)
            }
            Target::Each(targets) => {
                let part = |at: usize| match value.value() {
                    Some(Value::Array(items)) if items.len() == targets.len() => {
                        Known::Value(items[at].clone())
                    }
                    _ => Known::Unknown,
                };
                let each =
                    targets.iter().enumerate().map(|(at, each)| self.unpack(each, &part(at)));
                Target::Each(each.collect())
            }
        }
    }

    /// A store to a pin goes to a spare local instead, which nothing reads.
    fn place(&mut self, place: &Place) -> Place {
        let variable = match self.variable(place.variable) {
            variable @ Variable::Global(global)
                if self.is_pinned(variable) && place.path.is_empty() =>
            {
                self.shared.has_changed = true;
                self.temporary(self.source.program.global_name(global), place.span).into()
            }
            variable => variable,
        };
        let step = |step: &Step| match step {
            Step::Index(index) => Step::Index(self.expression(index).node),
            Step::Field(_) => step.clone(),
        };
        Place { variable, path: place.path.iter().map(step).collect(), span: place.span }
    }

    fn store(&mut self, place: &Place, value: &Known) {
        if place.path.is_empty() {
            return self.assign(place.variable, value.clone());
        }
        self.note_starting_read(place.variable);
        self.note_input(place.variable);
        self.assign(place.variable, Known::Unknown);
    }
}

pub(super) fn is_small(value: &Value) -> bool {
    value.item_count() <= MOST_CONSTANT_ITEMS
}
