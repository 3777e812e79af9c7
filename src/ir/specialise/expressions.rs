//! The forward pass over variables, operators and stores.

use super::knowledge::{Holds, Known};
use super::{Folded, MOST_CONSTANT_ITEMS, Pass};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast::BinaryOp;
use crate::tree::{self, Node, NodeKind, Place, Step, Target, UnitKind, Variable};
use crate::value::{Text, Value, index, ops};

impl Pass<'_> {
    pub(super) fn expression(&mut self, node: &Node) -> Folded {
        self.steps += 1;
        if self.has_given_up() {
            return Folded::new(NodeKind::Block(Vec::new()), Known::DATA, node.span);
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
            NodeKind::Read(variable) => self.mention(self.variable(*variable), span),
            NodeKind::IsSet(global) => match self.known((*global).into()) {
                Known::MaybeUnset(_) => Folded { node: node.clone(), known: Known::DATA },
                known => Folded::constant((!matches!(known, Known::Unset)).into(), span),
            },
            NodeKind::Dice(_) => Folded { node: node.clone(), known: Known::DATA },
            NodeKind::Array(_) => self.operation(node, Holds::Quotes, Value::array),
            NodeKind::Dict(_) => self.operation(node, Holds::Quotes, |parts| {
                Value::dict(parts.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())))
            }),
            NodeKind::Unary(op, _) => {
                self.operation(node, Holds::Data, |mut v| ops::unary(*op, v[0].take()))
            }
            NodeKind::Binary(op, sought, place) => self.binary(node, *op, sought, place),
            NodeKind::Index { .. } => {
                let part = self.operation(node, Holds::Quotes, |v| index::get(&v[0], &v[1]));
                self.settle(part, span)
            }
            NodeKind::Field { name, .. } => {
                let name = Value::Text(Text::within_limit(&**name));
                let part = self.operation(node, Holds::Quotes, |v| index::field(&v[0], &name));
                self.settle(part, span)
            }
            NodeKind::Logic(op, left, right) => self.logic(*op, left, right, span),
            NodeKind::Repeat { count, body } => self.repeat(count, body, span),
            NodeKind::Block(statements) => self.block(statements, span),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise, span),
            NodeKind::While { condition, body } => self.while_loop(condition, body, span),
            NodeKind::For { variable, items, body } => self.for_loop(*variable, items, body, span),
            NodeKind::Break | NodeKind::Continue | NodeKind::Return(_) | NodeKind::Fail(_) => {
                self.exit(node)
            }
            NodeKind::Set { target, value } => self.set(target, value, span),
            NodeKind::Define { global, code } => self.define(*global, code, span),
            NodeKind::Quote(code) => self.closure(code, true, span),
            NodeKind::Lambda(code) => self.closure(code, false, span),
            NodeKind::Apply { variable, builtin, args } => {
                self.apply(self.variable(*variable), *builtin, args, span)
            }
            NodeKind::Call { callee, args } => {
                let callee = self.expression(callee);
                self.call(callee, args, span)
            }
            NodeKind::Builtin { builtin, args } => self.builtin(builtin, args, span),
            // A nested study's code is left as written, so no tree is specialised twice.
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => {
                self.give_up();
                Folded { node: node.clone(), known: Known::DATA }
            }
        }
    }

    pub(super) fn note_read(&mut self, variable: Variable) {
        if let (Some(reads), Variable::Global(global)) = (&mut self.starting_reads, variable)
            && !self.facts.is_surely_set(global)
        {
            reads.insert(global);
        }
    }

    pub(super) fn mention(&mut self, variable: Variable, span: Span) -> Folded {
        self.note_read(variable);
        let fallback = match variable {
            Variable::Global(global) => self.program.fallback(global, self.start.world),
            Variable::Local(_) => None,
        };
        let known = match (self.known(variable), fallback) {
            (Known::Unset, Some(builtin)) if builtin.runs_bare() => {
                return self.builtin(builtin, &[], span);
            }
            (Known::Unset, Some(builtin)) => return Folded::constant(builtin.to_value(), span),
            (Known::MaybeUnset(_), Some(builtin)) if builtin.runs_bare() => {
                self.run_hidden_quote(span)
            }
            (Known::MaybeUnset(holds), Some(_)) => Known::Unknown(holds.max(Holds::Functions)),
            (known @ (Known::Unset | Known::MaybeUnset(_)), _) => Known::Unknown(known.holds()),
            (Known::Value(value), _)
                if value.item_count() <= MOST_CONSTANT_ITEMS
                    && !matches!(value, Value::Quote(_)) =>
            {
                self.steps += value.item_count() as usize / 16;
                return Folded::constant(value, span);
            }
            (known, _)
                if known.is_quote()
                    && let Some(inlined) = self.inline_call(&known, &[], span) =>
            {
                return inlined;
            }
            (known, _) => known,
        };
        let known = if known.may_be_quote() { self.run_hidden_quote(span) } else { known };
        Folded::new(NodeKind::Read(variable), known, span)
    }

    /// Allows for `part` being evaluated if it is a quote.
    pub(super) fn settle(&mut self, part: Folded, span: Span) -> Folded {
        if !part.known.may_be_quote() {
            return part;
        }
        // Only a folded part ends in a constant, which does not run the quote itself.
        let is_folded = |node: &Node| matches!(node.kind, NodeKind::Const(_));
        let ends_folded = match &part.node.kind {
            NodeKind::Block(statements) => statements.last().is_some_and(is_folded),
            _ => is_folded(&part.node),
        };
        if !ends_folded {
            return Folded { known: self.run_hidden_quote(span), ..part };
        }
        match self.inline_call(&part.known, &[], span) {
            Some(inlined) => inlined.after([part.node]),
            None => {
                let kind = NodeKind::Inlined { name: "quote".into(), body: Box::new(part.node) };
                Folded::new(kind, self.run_hidden_quote(span), span)
            }
        }
    }

    /// A node that runs all its children and then works on their values, which `fold` does if they
    /// are known. The result holds what they hold, up to `ceiling`.
    fn operation(
        &mut self,
        node: &Node,
        ceiling: Holds,
        fold: impl FnOnce(Vec<Value>) -> Result<Value>,
    ) -> Folded {
        let mut children = Vec::new();
        node.each_child(&mut |child| children.push(self.expression(child)));
        let holds = Holds::most(children.iter().map(|child| &child.known)).min(ceiling);
        self.folded(
            children,
            holds,
            node.span,
            |values| fold(values).ok(),
            |nodes| node.with_children(nodes),
        )
    }

    /// The constant that `fold` makes of `children`, or else the node that `build` makes of them.
    pub(super) fn folded(
        &mut self,
        children: Vec<Folded>,
        holds: Holds,
        span: Span,
        fold: impl FnOnce(Vec<Value>) -> Option<Value>,
        build: impl FnOnce(Vec<Node>) -> NodeKind,
    ) -> Folded {
        let values: Option<Vec<Value>> =
            children.iter().map(|child| child.known.value().cloned()).collect();
        let nodes = children.into_iter().map(|child| child.node).collect();
        let result = values.and_then(fold);
        self.steps += result.as_ref().map_or(0, |value| value.item_count() as usize / 16);
        match result {
            Some(value) if value.item_count() <= MOST_CONSTANT_ITEMS => {
                Folded::constant(value, span).after(nodes)
            }
            _ => Folded::new(build(nodes), Known::Unknown(holds), span),
        }
    }

    fn binary(&mut self, node: &Node, op: BinaryOp, left: &Node, right: &Node) -> Folded {
        let span = node.span;
        let children = match (op, &right.kind) {
            (BinaryOp::In | BinaryOp::NotIn, _) => vec![self.expression(left), self.unbuilt(right)],
            _ => self.expressions([left, right]),
        };
        let fold = |mut values: Vec<Value>| {
            let (left, right) = (values[0].take(), values[1].take());
            let is_short =
                || Some(right.to_i64()?.checked_sub(left.to_i64()?)? < MOST_CONSTANT_ITEMS as i64);
            (op != BinaryOp::Range || is_short()?).then(|| ops::binary(op, left, right).ok())?
        };
        self.folded(children, Holds::Data, span, fold, |nodes| node.with_children(nodes))
    }

    /// For a place where a range is not built: it stays a range.
    pub(super) fn unbuilt(&mut self, node: &Node) -> Folded {
        let NodeKind::Binary(BinaryOp::Range, first, last) = &node.kind else {
            return self.expression(node);
        };
        let ends = self.expressions([&**first, &**last]).into_iter().map(|end| end.node);
        Folded::new(node.with_children(ends.collect()), Known::DATA, node.span)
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
                .any(|unit| self.program.unit(*unit).kind == UnitKind::Definition(*global))
        {
            let error = tree::set_while_running(self.program.global_name(*global));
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
                    _ => Known::Unknown(value.holds()),
                };
                Target::Each(
                    targets
                        .iter()
                        .enumerate()
                        .map(|(at, each)| self.unpack(each, &part(at)))
                        .collect(),
                )
            }
        }
    }

    /// A store to a pin goes to a spare local instead, which nothing reads.
    fn place(&mut self, place: &Place) -> Place {
        let variable = match self.variable(place.variable) {
            Variable::Global(global)
                if self.start.world.is_pinned(global) && place.path.is_empty() =>
            {
                self.temporary(self.program.global_name(global), place.span).into()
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
            return self.facts.set(place.variable, value.clone());
        }
        self.note_read(place.variable);
        let holds = self.known(place.variable).holds().max(value.holds());
        self.facts.set(place.variable, Known::Unknown(holds));
    }
}
