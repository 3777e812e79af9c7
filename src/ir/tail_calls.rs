//! Turning a recursion that draws, or goes through an array, into a loop, where its calls are in tail position.
//!
//! A game that ends by calling itself is then a chain like any other, and can be inlined. Functions
//! that call one another share a loop, which switches on whose turn is next. A call that is only
//! added to, as in `1 + f(x)`, counts too: the additions gather in a total on the way down.

use super::analysis::{Analysis, Cell, Shape};
use super::build::{
    self, as_primitive, as_read, binary, block, branch, constant, each_operand_mut, int, jumps_out,
    new_local, read, sequence, take,
};
use super::passes::Context;
use super::{Module, Purpose};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::sorted::SortedSet;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, LocalId, Node, NodeKind, Role};
use crate::value::{Datum, UnitId};

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let analysis = context.analysis;
    let (mut waiting, mut seen, mut loops) = (vec![None], SortedSet::new(), Vec::new());
    // Only the functions that are still called get a loop, so a group of them is not copied for each.
    while let Some(owner) = waiting.pop() {
        let is_worthwhile = |it: &UnitId| {
            analysis.may_recur(*it)
                && (analysis.effects_of(*it).draws || goes_through_array(module, analysis, *it))
        };
        let looped = owner.filter(is_worthwhile).and_then(|unit| {
            let with_total = |zero| Builder::build(module, context, unit, Some(zero));
            (zero_of(context, unit).and_then(with_total))
                .or_else(|| Builder::build(module, context, unit, None))
        });
        looped.as_ref().map_or(module.body_of(owner), |(body, _)| body).walk(&mut |node| {
            let called = analysis.site(node).into_iter().flat_map(|site| &site.units);
            waiting.extend(called.filter(|unit| seen.insert(**unit)).copied().map(Some));
        });
        loops.extend(looped.map(|looped| (owner, looped)));
    }
    let has_changed = !loops.is_empty();
    for (owner, (body, locals)) in loops {
        let frame = module.frame_mut(owner);
        (*frame.0, *frame.1) = (body, locals);
    }
    has_changed
}

/// Whether it passes on the rest of an array. That may be a pool, which a call would need in full.
fn goes_through_array(module: &Module, analysis: &Analysis, unit: UnitId) -> bool {
    let is_rest = |arg: &Node| {
        matches!(as_primitive(arg), Some((Primitive::Drop, _)))
            && analysis.shapes.is_array(analysis.shape(arg))
    };
    let calls_itself = |node: &Node| analysis.site(node).is_some_and(|it| it.units.contains(&unit));
    module.unit(unit).body.any(|it| calls_itself(it) && it.children().into_iter().any(is_rest))
}

/// What adds nothing to the results of `unit`, if adding to them is associative.
fn zero_of(Context { analysis, purpose, .. }: Context, unit: UnitId) -> Option<Datum> {
    let result = analysis.held(Cell::Result(Some(unit)));
    if result.is(Shape::TEXT) {
        return Some(Datum::Text("".into()));
    }
    (purpose == Purpose::Mean || analysis.shapes.is_flat_of(result, Shape::WHOLE))
        .then_some(Datum::Int(0))
}

struct Builder<'a> {
    module: &'a Module,
    analysis: &'a Analysis,
    purpose: Purpose,
    locals: Vec<Local>,
    /// The units in the loop, its own first, each with where its locals begin.
    members: Vec<(UnitId, u32)>,
    /// The place in `members` of the one that runs next, and whether one is to.
    next: LocalId,
    is_again: LocalId,
    total: Option<(LocalId, Datum)>,
    has_added: bool,
    gives_quote: bool,
    /// Whether a call has been made from inside an inner loop, and from anywhere to the first member.
    has_broken: bool,
    goes_round: bool,
}

impl Builder<'_> {
    fn build(
        module: &Module,
        Context { analysis, purpose, .. }: Context,
        unit: UnitId,
        zero: Option<Datum>,
    ) -> Option<(Node, Vec<Local>)> {
        let (mut locals, span) = (module.unit(unit).locals.clone(), module.unit(unit).body.span);
        let [next, is_again] =
            ["next", "again"].map(|it| new_local(&mut locals, it, Role::Derived, span));
        let name = &module.unit(unit).name;
        let total = zero.map(|zero| (new_local(&mut locals, name, Role::Derived, span), zero));
        let members = vec![(unit, 0)];
        let [has_added, gives_quote, has_broken, goes_round] = [false; 4];
        let mut this = Builder {
            module,
            analysis,
            purpose,
            locals,
            members,
            next,
            is_again,
            total,
            has_added,
            gives_quote,
            has_broken,
            goes_round,
        };
        let mut arms = Vec::new();
        while let Some(&(member, first)) = this.members.get(arms.len()) {
            let mut body = module.unit(member).body.clone();
            body.shift_locals(first);
            this.tail(&mut body, false);
            arms.push((
                binary(BinaryOp::Equal, read(next, span), int(arms.len() as i64, span)),
                body,
            ));
        }
        // Calls that are left are solved once for each set of arguments, which a total would defeat.
        let is_total_useless = this.total.is_some()
            && (!this.has_added
                || this.gives_quote
                || arms.iter().any(|(_, body)| body.any(|node| this.recurs(node))));
        if !this.goes_round || is_total_useless {
            return None;
        }
        let (_, last) = arms.pop()?;
        let mut start: Vec<Node> = this
            .total
            .into_iter()
            .map(|(total, zero)| Node::set(total.into(), constant(zero, span), span))
            .collect();
        let round = if arms.is_empty() {
            last
        } else {
            start.push(Node::set(next.into(), int(0, span), span));
            Node::new(NodeKind::If { arms, otherwise: Box::new(last) }, span)
        };
        let reset = Node::set(is_again.into(), constant(Datum::Bool(false), span), span);
        let body = Box::new(sequence(this.has_broken.then_some(reset), round, span));
        let condition = Box::new(constant(Datum::Bool(true), span));
        Some((
            sequence(start, Node::new(NodeKind::While { condition, body }, span), span),
            this.locals,
        ))
    }

    fn leads_back(&self, unit: UnitId) -> bool {
        self.analysis.may_come_to(unit, self.members[0].0)
    }

    fn recurs(&self, node: &Node) -> bool {
        self.analysis
            .site(node)
            .is_some_and(|site| site.units.iter().any(|it| self.leads_back(*it)))
    }

    /// The unit, if `node` is a call that the loop can make by going round.
    fn target(&self, node: &Node) -> Option<UnitId> {
        self.analysis.sole_callee(node, self.module).filter(|unit| self.leads_back(*unit))
    }

    /// Makes `node`, whose value is the function's, end in `return` or go round the loop.
    fn tail(&mut self, node: &mut Node, in_loop: bool) {
        let span = node.span;
        if let Some(unit) = self.target(node) {
            each_operand_mut(node, &mut |arg| self.inner(arg, in_loop));
            let NodeKind::Call { args, .. } = take(node).kind else { unreachable!("it is a call") };
            *node = self.jump(unit, args, in_loop, span);
            return;
        }
        if let Some((op, mut term, mut rest)) = self.split_sum(node)
            && let Some((total, _)) = self.total
        {
            self.has_added = true;
            self.inner(&mut term, in_loop);
            self.tail(&mut rest, in_loop);
            *node = sequence(
                [Node::set(total.into(), binary(op, read(total, span), term), span)],
                rest,
                span,
            );
            return;
        }
        let is_transparent = self.total.is_none() || !self.analysis.runs_quote(node);
        match &mut node.kind {
            NodeKind::Block(statements) if !statements.is_empty() => {
                let (last, earlier) = statements.split_last_mut().expect("it is not empty");
                earlier.iter_mut().for_each(|statement| self.inner(statement, in_loop));
                self.tail(last, in_loop);
            }
            NodeKind::If { arms, otherwise } => {
                for (condition, then) in arms {
                    self.inner(condition, in_loop);
                    self.tail(then, in_loop);
                }
                self.tail(otherwise, in_loop);
            }
            NodeKind::Inlined { body, .. } if is_transparent && body.any(|it| self.recurs(it)) => {
                *node = take(body);
                self.tail(node, in_loop);
            }
            NodeKind::Return(_) | NodeKind::Break | NodeKind::Continue | NodeKind::Fail(_) => {
                self.inner(node, in_loop);
            }
            _ => {
                self.gives_quote |= self.analysis.may_be_quote(node);
                self.inner(node, in_loop);
                let value = match self.total {
                    Some((total, _)) => binary(BinaryOp::Add, read(total, span), take(node)),
                    None => take(node),
                };
                *node = Node::new(NodeKind::Return(Box::new(value)), span);
            }
        }
    }

    /// If `node` adds a term to a recursion, or takes one from it: the operator, the term and the rest.
    fn split_sum(&self, node: &mut Node) -> Option<(BinaryOp, Node, Node)> {
        let (_, zero) = self.total.as_ref()?;
        let NodeKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) =
            &mut node.kind
        else {
            return None;
        };
        let is_text = matches!(zero, Datum::Text(_));
        let is_summable = |side: &Node| match self.analysis.shape(side) {
            shape if is_text => shape.is(Shape::TEXT),
            _ if self.purpose == Purpose::Mean => true,
            shape => self.analysis.shapes.is_flat_of(shape, Shape::COUNTABLE),
        };
        let is_rest = |side: &Node| side.any(|it| self.recurs(it)) && !jumps_out(side);
        if !is_summable(left) || !is_summable(right) {
            None
        } else if *op == BinaryOp::Add && is_rest(right) {
            Some((*op, take(left), take(right)))
        } else {
            (!is_text && is_rest(left) && self.can_go_before(right, left))
                .then(|| (*op, take(right), take(left)))
        }
    }

    /// Whether `term` gives the same if it is worked out before `other`.
    fn can_go_before(&self, term: &Node, other: &Node) -> bool {
        let writes = self.analysis.writes(other);
        !term.any(|node| match &node.kind {
            NodeKind::Const(_) | NodeKind::Unary(..) | NodeKind::Binary(..) => false,
            NodeKind::Read(variable) => {
                writes.contains(variable) || self.analysis.site(node).is_some()
            }
            NodeKind::Dice(_) => self.purpose == Purpose::Simulate,
            _ => true,
        })
    }

    /// Finds the `return`s in code whose own value is not the function's.
    fn inner(&mut self, node: &mut Node, in_loop: bool) {
        let span = node.span;
        match &mut node.kind {
            NodeKind::Return(value) => {
                *node = take(value);
                self.tail(node, in_loop);
            }
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => {}
            NodeKind::While { condition: head, body } | NodeKind::For { items: head, body, .. } => {
                self.inner(head, in_loop);
                let had_broken = std::mem::take(&mut self.has_broken);
                self.inner(body, true);
                if self.has_broken {
                    let onward =
                        branch(read(self.is_again, span), onward(in_loop, span), Node::null(span));
                    *node = block(vec![take(node), onward], span);
                }
                self.has_broken |= had_broken;
            }
            _ => each_operand_mut(node, &mut |child| self.inner(child, in_loop)),
        }
    }

    fn jump(&mut self, unit: UnitId, args: Vec<Node>, in_loop: bool, span: Span) -> Node {
        let place =
            self.members.iter().position(|(member, _)| *member == unit).unwrap_or_else(|| {
                self.members.push((unit, self.locals.len() as u32));
                self.locals.extend_from_slice(&self.module.unit(unit).locals);
                self.members.len() - 1
            });
        let written: SortedSet<_> = args.iter().flat_map(|arg| self.analysis.writes(arg)).collect();
        let bindings = (self.members[place].1..).map(|slot| LocalId(slot).into()).zip(args);
        let (params, mut args): (Vec<_>, Vec<_>) = bindings
            .filter(|(param, arg)| {
                as_read(arg) != Some(*param)
                    || written.contains(param)
                    || self.analysis.site(arg).is_some()
            })
            .unzip();
        let mut statements = vec![match params[..] {
            [] => Node::null(span),
            [param] => Node::set(param, args.remove(0), span),
            _ => build::unpack(params, build::array(args, span), span),
        }];
        statements.push(Node::set(self.next.into(), int(place as i64, span), span));
        statements.extend(
            in_loop
                .then(|| Node::set(self.is_again.into(), constant(Datum::Bool(true), span), span)),
        );
        self.has_broken |= in_loop;
        self.goes_round |= place == 0;
        sequence(statements, onward(in_loop, span), span)
    }
}

/// The next step towards the head of the function's loop.
fn onward(in_loop: bool, span: Span) -> Node {
    Node::new(if in_loop { NodeKind::Break } else { NodeKind::Continue }, span)
}
