//! `decide` and `follow` as plain code, for a study that knows which strategies are followed.

use crate::builtins::decisions::{Strategies, Table, parts};
use crate::builtins::{Builtin, Primitive};
use crate::diagnostic::Span;
use crate::syntax::ast::BinaryOp;
use crate::tree::{LocalId, Node, NodeKind, Program};
use crate::value::{Datum, Value};
use crate::world::GlobalId;

/// Code that does what `decide(args)` does while [`GlobalId::STRATEGIES`] holds `held`: a switch on
/// the player, and then a call of a function, a look-up in a table, or an open decision.
pub fn decide(
    held: &Value,
    args: Vec<Node>,
    program: &Program,
    temporary: &mut impl FnMut() -> LocalId,
    span: Span,
) -> Node {
    let build = Build(span);
    let [options, view, player] = [(); 3].map(|()| temporary());
    let given = args.into_iter().chain([build.constant(0_i64.into())]);
    let mut statements: Vec<Node> = [options, view, player]
        .into_iter()
        .zip(given)
        .map(|(to, arg)| build.set(to, arg))
        .collect();
    statements.push(build.set(options, build.apply(&parts::OPTIONS, vec![build.read(options)])));

    // A table stays in its variable, since a constant is a copy.
    let mut follow = |strategy: &Value, path: &[Value]| {
        let reads = [options, view, player].map(|local| build.read(local)).to_vec();
        let with = |last: Node| [&reads[..], &[last]].concat();
        let all = build.node(NodeKind::Read(GlobalId::STRATEGIES.into()));
        let stored =
            path.iter().fold(all, |base, key| build.index(base, build.constant(key.clone())));
        let picked = match strategy {
            Value::Null => return build.apply(&parts::OPEN, reads),
            Value::Function(_) => {
                let args = [view, options].map(|local| build.read(local));
                let args = args[..if program.accepts(strategy, 1) { 1 } else { 2 }].to_vec();
                let callee = Box::new(build.constant(strategy.clone()));
                let (pick, at) = (temporary(), temporary());
                let sought = vec![build.read(options), build.read(pick)];
                let is_missing = vec![build.read(at), Node::null(span)];
                build.node(NodeKind::Block(vec![
                    build.set(pick, build.node(NodeKind::Call { callee, args })),
                    build.set(at, build.apply(Primitive::IndexOf.builtin(), sought)),
                    build.branch(
                        build.apply(Primitive::Same.builtin(), is_missing),
                        build.apply(&parts::CHECK, with(build.read(pick))),
                        build.index(build.read(options), build.read(at)),
                    ),
                ]))
            }
            table if Table::of(table).mixes => return build.apply(&parts::DRAW_FROM, with(stored)),
            _ => return build.apply(&parts::LOOK_UP, with(stored)),
        };
        let count = build.apply(Primitive::Len.builtin(), vec![build.read(options)]);
        let one = Box::new(build.constant(1_i64.into()));
        let is_forced = build.node(NodeKind::Binary(BinaryOp::Equal, Box::new(count), one));
        build.branch(
            is_forced,
            build.index(build.read(options), build.constant(0_i64.into())),
            picked,
        )
    };
    let Strategies { everyone, own } = Strategies::of(held);
    let mut switch = follow(everyone, &[0_i64.into()]);
    for (who, strategy) in own.into_iter().flat_map(|own| own.iter()) {
        let compared = vec![build.read(player), build.constant(who.clone())];
        let is_theirs = build.apply(Primitive::Same.builtin(), compared);
        switch = build.branch(is_theirs, follow(strategy, &[1_i64.into(), who.clone()]), switch);
    }
    statements.push(switch);
    build.node(NodeKind::Block(statements))
}

/// Code that does what `follow(args)` does, by an ordinary store.
pub fn follow(args: Vec<Node>, temporary: &mut impl FnMut() -> LocalId, span: Span) -> Node {
    let (build, strategies) = (Build(span), GlobalId::STRATEGIES.into());
    let (mut statements, mut reads) = (Vec::new(), vec![build.node(NodeKind::Read(strategies))]);
    for (local, arg) in args.into_iter().map(|arg| (temporary(), arg)) {
        statements.push(build.set(local, arg));
        reads.push(build.read(local));
    }
    statements.push(Node::set(strategies, build.apply(&parts::FOLLOWED, reads), span));
    statements.push(Node::null(span));
    build.node(NodeKind::Block(statements))
}

/// Makes nodes that have one span.
struct Build(Span);

impl Build {
    fn node(&self, kind: NodeKind) -> Node {
        Node::new(kind, self.0)
    }

    fn constant(&self, value: Value) -> Node {
        self.node(NodeKind::Const(Datum::from(&value)))
    }

    fn read(&self, local: LocalId) -> Node {
        self.node(NodeKind::Read(local.into()))
    }

    fn set(&self, local: LocalId, value: Node) -> Node {
        Node::set(local.into(), value, self.0)
    }

    fn apply(&self, builtin: &'static Builtin, args: Vec<Node>) -> Node {
        self.node(NodeKind::Builtin { builtin, args })
    }

    fn index(&self, base: Node, index: Node) -> Node {
        self.node(NodeKind::Index { base: Box::new(base), index: Box::new(index) })
    }

    fn branch(&self, condition: Node, then: Node, otherwise: Node) -> Node {
        self.node(NodeKind::If { arms: vec![(condition, then)], otherwise: Box::new(otherwise) })
    }
}
