//! The built-ins that are a `map`, a `count` or a loop in disguise.

use super::{Expander, call};
use crate::builtins::Primitive::{self, *};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Purpose;
use crate::ir::analysis::Shape;
use crate::ir::build::{
    as_primitive, as_read, binary, block, branch, callback, constant, inlined, int, jumps_out,
    read, take,
};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{LocalId, Node, NodeKind, Place, Step, Target};
use crate::value::Datum;

impl Expander<'_> {
    pub(super) fn with_function(
        &mut self,
        primitive: Primitive,
        items: &mut Node,
        function: &mut Node,
        span: Span,
    ) -> Option<Node> {
        let (shapes, shape) = (&self.analysis.shapes, self.analysis.shape(items));
        let is_callback = matches!(function.kind, NodeKind::Callback { .. });
        let given = self.analysis.shape(function);
        let is_function = shapes.may_be_function(given)
            && !shapes.may_be_data(given)
            && !shapes.may_be_quote(given);
        let is_loop = matches!(primitive, Find | GroupBy);
        if !(is_callback || is_function)
            || shapes.may_be_quote(shape)
            || is_loop && !self.is_loopable(items)
        {
            return None;
        }
        let may_be_distribution = shapes.parts(shape).dict.as_ref().is_some_and(|it| !it.is_record);
        // These name the items only once, so a back end can still see where those come from.
        if is_callback && shapes.is_array(shape) && matches!(primitive, Any | Sum) {
            let args = [take(items), take(function)];
            return Some(match primitive {
                Any => binary(BinaryOp::Greater, call(Count, args, span), int(0, span)),
                _ => call(Sum, [call(Map, args, span)], span),
            });
        }
        if primitive == All
            && matches!(items.kind, NodeKind::Binary(BinaryOp::Range, ..))
            && let NodeKind::Callback { body, .. } = &mut function.kind
            && self.analysis.shape(body).is(Shape::BOOLEAN)
            && !jumps_out(body)
        {
            **body = Node::new(NodeKind::Unary(UnaryOp::Not, Box::new(take(body))), span);
            let failures = call(Count, [take(items), take(function)], span);
            return Some(binary(BinaryOp::Equal, failures, int(0, span)));
        }
        let whole = self.hold("items", items);
        let whole = || read(whole, span);
        let mut function = take(function);
        if !is_callback {
            function = read(self.hold("function", &mut function), span);
        }
        if may_be_distribution && !matches!(primitive, Any | All) {
            self.before.push(refuse_distribution(primitive, whole()));
        }
        let mapped = |function| call(Map, [whole(), function], span);
        let count = |function| call(Count, [whole(), function], span);
        Some(match primitive {
            Any => binary(BinaryOp::Greater, count(function), int(0, span)),
            All => binary(BinaryOp::Equal, count(function), call(Len, [whole()], span)),
            Min => index(whole(), call(Argmin, [mapped(function)], span)),
            Max => index(whole(), call(Argmax, [mapped(function)], span)),
            Find => {
                let found = self.hold("found", &mut Node::null(span));
                let (element, test) = self.applied(function);
                let stop =
                    vec![store(found, read(element, span)), Node::new(NodeKind::Break, span)];
                let turn = branch(test, block(stop, span), Node::null(span));
                self.before.push(for_each(element, call(Values, [whole()], span), vec![turn]));
                read(found, span)
            }
            GroupBy => {
                let groups = self.hold("groups", &mut Node::new(NodeKind::Dict(Vec::new()), span));
                let ((element, result), key) =
                    (self.applied(function), self.temporary("key", span));
                let none = Node::new(NodeKind::Array(Vec::new()), span);
                let so_far = call(Get, [read(groups, span), read(key, span), none], span);
                let value = Box::new(call(Append, [so_far, read(element, span)], span));
                let place = Place {
                    variable: groups.into(),
                    path: vec![Step::Index(read(key, span))],
                    span,
                };
                let add = Node::new(NodeKind::Set { target: Target::Place(place), value }, span);
                let turn = vec![store(key, result), add];
                self.before.push(for_each(element, call(Values, [whole()], span), turn));
                read(groups, span)
            }
            _ => call(primitive, [mapped(function)], span),
        })
    }

    /// Whether it cannot be a text, which a loop would accept, or hold a quote, which a mention would run.
    fn is_loopable(&self, items: &Node) -> bool {
        let (shapes, shape) = (&self.analysis.shapes, self.analysis.shape(items));
        let values = shapes.parts(shape).dict.iter().flat_map(|dict| dict.each_value());
        !shape.may_be(Shape::TEXT)
            && !values.chain([shapes.items(shape), shape]).any(|it| shapes.may_be_quote(it))
    }

    /// A new local, and the result of `function` for it.
    fn applied(&mut self, function: Node) -> (LocalId, Node) {
        let span = function.span;
        let element = self.temporary("element", span);
        let result = match function.kind {
            NodeKind::Callback { name, params, body } => block(
                vec![store(params[0], read(element, span)), inlined(&name, *body, span)],
                span,
            ),
            _ => Node::new(
                NodeKind::Call { callee: Box::new(function), args: vec![read(element, span)] },
                span,
            ),
        };
        (element, result)
    }

    /// Groups that are only measured need not be made. To a solver, making them would show the order.
    pub(super) fn sizes_of_groups(&mut self, node: &mut Node) -> Option<Node> {
        let (Map, [groups, measure]) = as_primitive(node)? else { return None };
        let (Values, [groups]) = as_primitive(groups)? else { return None };
        let (GroupBy, [items, key]) = as_primitive(groups)? else { return None };
        let (NodeKind::Callback { params, body, .. }, NodeKind::Callback { body: of_one, .. }) =
            (&measure.kind, &key.kind)
        else {
            return None;
        };
        let (&[group], (Len, [measured])) = (&params[..], as_primitive(body)?) else { return None };
        if self.purpose == Purpose::Simulate
            || as_read(measured) != Some(group.into())
            || !self.analysis.shapes.is_array(self.analysis.shape(items))
            || !self.is_loopable(items)
            || ![Shape::WHOLE, Shape::TEXT].iter().any(|it| self.analysis.shape(of_one).is(*it))
            || !self.analysis.only_computes(key)
        {
            return None;
        }
        let span = node.span;
        let keys = self.hold("keys", &mut call(Map, [items.clone(), key.clone()], span));
        let size = call(Count, [read(keys, span), read(group, span)], span);
        Some(call(Map, [call(Unique, [read(keys, span)], span), callback(group, size)], span))
    }

    pub(super) fn zip(&mut self, arrays: &mut [Node], span: Span) -> Option<Node> {
        let (position, positions, parts) = self.in_step(arrays, span)?;
        let body = Box::new(Node::new(NodeKind::Array(parts), span));
        let tuple = NodeKind::Callback { name: "zip".into(), params: vec![position], body };
        Some(call(Map, [positions, Node::new(tuple, span)], span))
    }

    /// `for [a, b] in zip(…)` need make no pairs.
    pub(super) fn loop_over_zip(&mut self, node: &mut Node) -> Option<Node> {
        let NodeKind::For { variable, items, body } = &mut node.kind else { return None };
        let (Zip, count) = as_primitive(items).map(|(it, args)| (it, args.len()))? else {
            return None;
        };
        let (NodeKind::Builtin { args, .. }, NodeKind::Block(statements)) =
            (&mut items.kind, &mut body.kind)
        else {
            return None;
        };
        let (unpacking, rest) = statements.split_first_mut()?;
        let NodeKind::Set { target: Target::Each(targets), value } = &mut unpacking.kind else {
            return None;
        };
        let mut is_needed = false;
        for statement in &*rest {
            statement.walk(&mut |node| {
                node.each_own_read(&mut |read| is_needed |= read == (*variable).into());
            });
            statement.each_write(&mut |written| is_needed |= written == (*variable).into());
        }
        if is_needed || targets.len() != count || as_read(value) != Some((*variable).into()) {
            return None;
        }
        let (position, positions, parts) = self.in_step(args, items.span)?;
        let stores = targets.drain(..).zip(parts).map(|(target, part)| {
            Node::new(NodeKind::Set { target, value: Box::new(part) }, value.span)
        });
        Some(for_each(position, positions, stores.chain(rest.iter_mut().map(take)).collect()))
    }

    /// For arrays of one length: a local, the range that it must go over, and each array's element at it.
    fn in_step(&mut self, arrays: &mut [Node], span: Span) -> Option<(LocalId, Node, Vec<Node>)> {
        let is_array = |node: &Node| {
            self.is_loopable(node)
                && self.analysis.shapes.parts(self.analysis.shape(node)).dict.is_none()
        };
        arrays.iter().all(is_array).then_some(())?;
        let arrays: Vec<LocalId> =
            arrays.iter_mut().map(|array| self.hold("items", array)).collect();
        let len = |at: usize| call(Len, [read(arrays[at], span)], span);
        for other in 1..arrays.len() {
            let error = Diagnostic::error("`zip` needs arrays of one length")
                .hint("`take` shortens an array, and `concat` lengthens one");
            self.before.push(fail_if(binary(BinaryOp::NotEqual, len(0), len(other)), error));
        }
        let last = binary(BinaryOp::Subtract, len(0), int(1, span));
        let position = self.temporary("position", span);
        let parts = arrays.iter().map(|array| index(read(*array, span), read(position, span)));
        Some((position, binary(BinaryOp::Range, int(0, span), last), parts.collect()))
    }

    pub(super) fn trunc(&mut self, number: &mut Node, span: Span) -> Option<Node> {
        self.analysis.shape(number).is(Shape::NUMERIC).then_some(())?;
        let number = self.hold("number", number);
        let rounded = |way| call(way, [read(number, span)], span);
        let is_negative = binary(BinaryOp::Less, read(number, span), int(0, span));
        Some(branch(is_negative, rounded(Ceil), rounded(Floor)))
    }
}

/// `map` and `for` would go over its weights.
fn refuse_distribution(primitive: Primitive, items: Node) -> Node {
    let (name, span) = (primitive.builtin().name, items.span);
    let kind = constant(Datum::Text("distribution".into()), span);
    let error = Diagnostic::error(format!(
        "`{name}` with a function needs an array, but got a distribution"
    ))
    .hint("`keys(x)` gives its outcomes and `values(x)` their weights");
    fail_if(binary(BinaryOp::Equal, call(Type, [items], span), kind), error)
}

fn fail_if(condition: Node, error: Diagnostic) -> Node {
    let span = condition.span;
    branch(condition, Node::new(NodeKind::Fail(error), span), Node::null(span))
}

pub(super) fn index(base: Node, index: Node) -> Node {
    let span = base.span;
    Node::new(NodeKind::Index { base: Box::new(base), index: Box::new(index) }, span)
}

fn store(local: LocalId, value: Node) -> Node {
    let span = value.span;
    Node::set(local.into(), value, span)
}

fn for_each(variable: LocalId, items: Node, turn: Vec<Node>) -> Node {
    let span = items.span;
    Node::new(
        NodeKind::For { variable, items: Box::new(items), body: Box::new(block(turn, span)) },
        span,
    )
}
