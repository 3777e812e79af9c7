//! Making nodes, and recognising their shapes.

use crate::builtins::{self, Builtin, Code, Effect};
use crate::diagnostic::Span;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Place, Target, Variable};
use crate::value::{Datum, Text, Value};

pub fn read(variable: Variable, span: Span) -> Node {
    Node::new(NodeKind::Read(variable), span)
}

pub fn int(n: i64, span: Span) -> Node {
    Node::new(NodeKind::Const(Datum::Int(n)), span)
}

pub fn binary(op: BinaryOp, left: Node, right: Node) -> Node {
    let span = left.span;
    Node::new(NodeKind::Binary(op, Box::new(left), Box::new(right)), span)
}

/// `variable += amount`
pub fn add_to(variable: Variable, amount: Node, span: Span) -> Node {
    Node::set(variable, binary(BinaryOp::Add, read(variable, span), amount), span)
}

/// `items[position]`
pub fn element_at(items: &Node, position: Variable, span: Span) -> Node {
    let (base, index) = (Box::new(items.clone()), Box::new(read(position, span)));
    Node::new(NodeKind::Index { base, index }, span)
}

pub fn block(statements: Vec<Node>, span: Span) -> Node {
    Node::new(NodeKind::Block(statements), span)
}

pub fn branch(condition: Node, then: Node, otherwise: Node) -> Node {
    let span = condition.span;
    Node::new(NodeKind::If { arms: vec![(condition, then)], otherwise: Box::new(otherwise) }, span)
}

pub fn apply(builtin: &'static Builtin, args: Vec<Node>, span: Span) -> Node {
    Node::new(NodeKind::Builtin { builtin, args }, span)
}

/// A call of the language's built-in of this name.
pub fn call(name: &str, args: Vec<Node>, span: Span) -> Node {
    apply(builtins::find(name).expect("the language has it"), args, span)
}

/// The name and arguments of a well-formed call of one of the language's built-ins.
pub fn named(node: &Node) -> Option<(&'static str, &[Node])> {
    let NodeKind::Builtin { builtin, args } = &node.kind else { return None };
    let is_modules = matches!(builtin.effect, Effect::Plays | Effect::Commands);
    (builtin.accepts(args.len()) && !is_modules).then_some((builtin.name, args))
}

pub fn is_study(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Builtin { builtin, .. } | NodeKind::Apply { builtin: Some(builtin), .. }
        if matches!(builtin.code, Code::Study(_)))
}

pub fn as_read(node: &Node) -> Option<Variable> {
    if let NodeKind::Read(variable) = node.kind { Some(variable) } else { None }
}

pub fn as_int(node: &Node) -> Option<i64> {
    if let NodeKind::Const(Datum::Int(n)) = node.kind { Some(n) } else { None }
}

/// The variable, if the target is the whole of one.
pub fn as_whole(target: &Target) -> Option<Variable> {
    match target {
        Target::Place(Place { variable, path, .. }) if path.is_empty() => Some(*variable),
        _ => None,
    }
}

/// `variable set value`
pub fn as_store(node: &Node) -> Option<(Variable, &Node)> {
    let NodeKind::Set { target, value } = &node.kind else { return None };
    Some((as_whole(target)?, value))
}

/// Whether `test` is true of one of the nodes that the value of `node` may come from.
pub fn any_result(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    match &node.kind {
        NodeKind::Block(statements) => statements.last().is_some_and(|last| any_result(last, test)),
        NodeKind::If { arms, otherwise } => {
            arms.iter().any(|(_, then)| any_result(then, test)) || any_result(otherwise, test)
        }
        NodeKind::Set { value, .. } => any_result(value, test),
        _ => test(node),
    }
}

/// The same for the body of a function, which `return` may leave.
pub fn any_returned(body: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    fn returns(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
        match &node.kind {
            NodeKind::Return(value) if any_result(value, test) => true,
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => false,
            _ => node.children().into_iter().any(|child| returns(child, test)),
        }
    }
    any_result(body, test) || returns(body, test)
}

/// Whether its value may be a quote that is not evaluated. A temporary cannot hold such a value,
/// because reading the temporary would evaluate it.
pub fn gives_bare_quote(node: &Node) -> bool {
    any_result(node, &|node| {
        matches!(node.kind, NodeKind::Quote(_) | NodeKind::Const(Datum::Quote(_)))
    })
}

/// Whether a `break`, `continue` or `return` in it leads outside it.
pub fn jumps_out(node: &Node) -> bool {
    fn escapes(node: &Node, in_loop: bool) -> bool {
        match &node.kind {
            NodeKind::Break | NodeKind::Continue => !in_loop,
            NodeKind::Return(_) => true,
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => false,
            NodeKind::While { condition: head, body } | NodeKind::For { items: head, body, .. } => {
                escapes(head, in_loop) || escapes(body, true)
            }
            _ => {
                !is_study(node) && node.children().into_iter().any(|child| escapes(child, in_loop))
            }
        }
    }
    escapes(node, false)
}

/// Whether it names `variable`, to read it or to capture it.
pub fn mentions(node: &Node, variable: Variable) -> bool {
    node.any(|node| match &node.kind {
        NodeKind::Read(read) | NodeKind::Apply { variable: read, .. } => *read == variable,
        _ => node.deferred().is_some_and(|code| {
            code.captures.iter().any(|local| Variable::Local(*local) == variable)
        }),
    })
}

/// The array that `node` picks from by position alone, and whether it picks an array.
pub fn window(node: &Node) -> Option<(&Node, bool)> {
    if let NodeKind::Index { base, index } = &node.kind {
        let is_slice = matches!(
            index.kind,
            NodeKind::Binary(BinaryOp::Range, ..) | NodeKind::Const(Datum::Array(_))
        );
        let is_selection = as_read(base).is_some_and(|array| looks_into(index, array));
        return (!is_selection).then_some((base, is_slice));
    }
    match named(node)? {
        ("first" | "last", [base]) => Some((base, false)),
        ("take" | "drop" | "rotate" | "remove_at" | "reverse" | "#items", [base, ..]) => {
            Some((base, true))
        }
        _ => None,
    }
}

/// Whether it uses more of `array` than its length.
pub fn looks_into(node: &Node, array: Variable) -> bool {
    match named(node) {
        Some(("len", [only])) if as_read(only).is_some() => false,
        _ if node.children().is_empty() => mentions(node, array),
        _ => node.children().into_iter().any(|child| looks_into(child, array)),
    }
}

pub fn count_reads<'a>(nodes: impl IntoIterator<Item = &'a Node>, variable: Variable) -> usize {
    let mut count = 0;
    for node in nodes {
        node.walk(&mut |node| count += usize::from(as_read(node) == Some(variable)));
    }
    count
}

/// Makes every mention of `from` one of `to`.
pub fn rename(node: &mut Node, from: Variable, to: Variable) {
    if as_read(node) == Some(from) {
        node.kind = NodeKind::Read(to);
    }
    node.each_child_mut(&mut |child| rename(child, from, to));
}

/// `a`, if `node` is `a = a[0]` or `a = first(a)`, and `a` is a variable or a column of one.
pub fn compared_with_own_element(node: &Node) -> Option<&Node> {
    fn column(node: &Node) -> (&Node, Option<&str>) {
        match &node.kind {
            NodeKind::Field { base, name } => (base, Some(name)),
            _ => (node, None),
        }
    }
    let NodeKind::Binary(BinaryOp::Equal, items, element) = &node.kind else { return None };
    let (picked, field_after) = column(element);
    let is_an_end = match &picked.kind {
        NodeKind::Index { index, .. } => matches!(as_int(index), Some(0 | -1)),
        _ => matches!(named(picked), Some(("first" | "last", _))),
    };
    let (picked_from, field_before) = column(window(picked).filter(|_| is_an_end)?.0);
    let (array, field) = column(items);
    let is_same = as_read(array).is_some() && as_read(array) == as_read(picked_from);
    let has_same_field = [field_before, field_after] == [field, None]
        || [field_before, field_after] == [None, field];
    (is_same && has_same_field).then_some(items)
}

/// The index or key that `node` is, if it is a constant that names one entry whatever the length.
pub fn as_key(node: &Node) -> Option<Value> {
    match &node.kind {
        NodeKind::Const(key @ (Datum::Int(0..) | Datum::Text(_))) => Some(key.into()),
        _ => None,
    }
}

pub fn field_key(name: &str) -> Value {
    Value::Text(Text::within_limit(name))
}
