//! Asking a pool, in place of its tally.
//!
//! A tally that is stored must be worked out in full, though the game may only ask how many there are
//! of one face after another. So the variable keeps the pool, and each question goes to that.
//!
//! | written | becomes |
//! | --- | --- |
//! | `t set tally(pool)`, and later `t` | `t set pool`, and later `tally(t)` |
//! | `tally(pool)[face]`, `get(tally(pool), face, 0)` | `count(pool, face)` |
//! | `face in tally(pool)` | `face in pool` |
//! | `max(tally(pool))` | `max(pool)` |
//! | `argmax(tally(pool))` | A loop over `keys(tally(pool))` |

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{
    apply, array, as_int, as_primitive, as_read, as_store, binary, block, bottom_up, branch, hold,
    int, new_local, read, sequence, take,
};
use super::passes::Context;
use crate::builtins::Primitive;
use crate::sorted::SortedMap;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, LocalId, Node, NodeKind, Role, Variable};

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let mut has_changed = false;
    for owner in context.analysis.owners() {
        let kept = module.always_stored_as(context, owner, &|it| tallied(it, context.analysis));
        let asking = Asking { analysis: context.analysis, kept };
        let (body, locals) = module.frame_mut(owner);
        bottom_up(body, &mut |node| {
            has_changed |=
                asking.keep_pool(node) | asking.ask_pool(node) | asking.find_mode(node, locals);
        });
    }
    has_changed
}

/// The kind of all the elements, if `node` tallies an array of whole numbers or one of texts.
fn tallied(node: &Node, analysis: &Analysis) -> Option<Shape> {
    let (Primitive::Tally, [pool]) = as_primitive(node)? else { return None };
    [Shape::WHOLE, Shape::TEXT].into_iter().find(|kind| analysis.is_array_of(pool, *kind))
}

struct Asking<'a> {
    analysis: &'a Analysis,
    kept: SortedMap<Variable, Shape>,
}

impl Asking<'_> {
    fn keep_pool(&self, node: &mut Node) -> bool {
        let (span, id) = (node.span, node.id);
        let tally = |variable| apply(Primitive::Tally.builtin(), vec![read(variable, span)], span);
        let Some(variable) = as_read(node).or(as_store(node).map(|it| it.0)) else { return false };
        let whole = match &mut node.kind {
            _ if !self.kept.contains_key(&variable) => return false,
            NodeKind::Set { value, .. } => {
                sequence([Node::set(variable, only_argument(value), span)], tally(variable), span)
            }
            _ => tally(variable),
        };
        *node = Node { id, ..whole };
        true
    }

    /// The kind of the faces, if `tally` is one whose pool can be asked.
    fn kind(&self, tally: &Node) -> Option<Shape> {
        let (Primitive::Tally, [pool]) = as_primitive(tally)? else { return None };
        let kept = as_read(pool).and_then(|variable| self.kept.get(&variable).copied());
        kept.or_else(|| tallied(tally, self.analysis))
    }

    fn can_ask(&self, tally: &Node, face: &Node) -> bool {
        self.kind(tally).is_some_and(|it| self.analysis.shape(face).is(it))
    }

    fn find_mode(&self, node: &mut Node, locals: &mut Vec<Local>) -> bool {
        let span = node.span;
        let is_mode = matches!(as_primitive(node), Some((Primitive::Argmax, [it])) if self.kind(it).is_some());
        if !is_mode {
            return false;
        }
        let call = |primitive: Primitive, args| apply(primitive.builtin(), args, span);
        let tally = |pool| call(Primitive::Tally, vec![pool]);
        let (mut pool, mut before) = (only_argument(&mut only_argument(node)), Vec::new());
        if as_read(&pool).is_none() {
            hold(&mut pool, locals, &mut before);
        }
        let [mode, most, face] = [(); 3].map(|()| new_local(locals, "", Role::Temporary, span));
        let store = |to: LocalId, value| Node::set(to.into(), value, span);
        let count = call(Primitive::Count, vec![pool.clone(), read(face, span)]);
        let is_more = binary(BinaryOp::Greater, count.clone(), read(most, span));
        let better = block(vec![store(most, count), store(mode, read(face, span))], span);
        let items = Box::new(call(Primitive::Keys, vec![tally(pool)]));
        let body = Box::new(branch(is_more, better, Node::null(span)));
        before.extend([store(most, int(0, span)), store(mode, Node::null(span))]);
        before.push(Node::new(NodeKind::For { variable: face, items, body }, span));
        let refusal = call(Primitive::Argmax, vec![tally(array(Vec::new(), span))]);
        node.kind =
            sequence(before, branch(read(most, span), read(mode, span), refusal), span).kind;
        true
    }

    fn ask_pool(&self, node: &mut Node) -> bool {
        if let Some((end @ (Primitive::Min | Primitive::Max), [tally])) = as_primitive(node)
            && self.kind(tally).is_some()
        {
            let pool = only_argument(&mut only_argument(node));
            node.kind = apply(end.builtin(), vec![pool], node.span).kind;
            return true;
        }
        let is_count = matches!(as_primitive(node), Some((Primitive::Get, [.., none])) if as_int(none) == Some(0));
        let (tally, face) = match &mut node.kind {
            NodeKind::Binary(BinaryOp::In | BinaryOp::NotIn, face, tally)
                if self.can_ask(tally, face) =>
            {
                **tally = only_argument(tally);
                return true;
            }
            NodeKind::Index { base, index } => (&mut **base, &mut **index),
            NodeKind::Builtin { args, .. } if is_count => match &mut args[..] {
                [tally, face, _] => (tally, face),
                _ => return false,
            },
            _ => return false,
        };
        if !self.can_ask(tally, face) {
            return false;
        }
        let args = vec![only_argument(tally), take(face)];
        node.kind = apply(Primitive::Count.builtin(), args, node.span).kind;
        true
    }
}

fn only_argument(call: &mut Node) -> Node {
    let NodeKind::Builtin { args, .. } = &mut call.kind else { unreachable!("it is a call") };
    take(&mut args[0])
}
