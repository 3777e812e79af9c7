//! Lowering the code that uses lazy values to the few [`Operation`]s that can keep them lazy.
//!
//! None of this is needed for a right answer: any other step has its inputs drawn for it first.

use super::elementwise::{gives_flags, paired_operands};
use super::flatten::{Flattener, Sink};
use super::shapes::{self, apply, as_read, binary, block, call, int, named, read};
use super::step::{Action, Operation, Pace, Quantifier};
use super::{Doubt, intrinsics};
use crate::builtins::Primitive;
use crate::diagnostic::{Cause, Diagnostic};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Place, Step, Target, Variable};
use crate::value::Datum;

/// Whether it is arithmetic on a huge die. On its own, that would tell all the faces apart.
fn moves_huge_die(node: &Node) -> bool {
    let has_die = |it: &Node| shapes::huge_die(it).is_some() || moves_huge_die(it);
    !matches!(node.kind, NodeKind::Logic(..))
        && !gives_flags(node)
        && !node.children().into_iter().any(shapes::gives_bare_quote)
        && paired_operands(node).into_iter().any(has_die)
}

impl Flattener<'_> {
    /// The variable, if `node` only reads one that may be lazy.
    pub(super) fn as_lazy(&self, node: &Node) -> Option<Variable> {
        as_read(node).filter(|it| self.lazy.contains(*it) && self.effects.hidden(node).is_none())
    }

    pub(super) fn depth(&self, node: &Node) -> Option<u8> {
        self.lazy.depth(self.as_lazy(node)?)
    }

    fn is_lazy_array(&self, node: &Node) -> bool {
        self.depth(node).is_some_and(|depth| depth > 0)
    }

    /// The lazy variables that `node` reads.
    pub(super) fn lazy_reads(&self, node: &Node) -> Vec<Variable> {
        if self.lazy.is_empty() {
            return Vec::new();
        }
        self.effects.of(node).reads.into_iter().filter(|it| self.lazy.contains(*it)).collect()
    }

    /// The variable for a value that may be lazy to this depth.
    pub(super) fn lazy_target(&mut self, sink: Sink, depth: Option<u8>, node: &Node) -> Variable {
        let target = self.target(sink, node.span);
        if let Some(depth) = depth.filter(|_| !self.drawn_in_full.contains(&target)) {
            self.lazy.mark(target, depth);
        }
        target
    }

    /// `depth` is that of the result, if it may be lazy.
    pub(super) fn operate(
        &mut self,
        operation: Operation,
        node: Node,
        depth: Option<u8>,
        sink: Sink,
    ) {
        let (target, span) = (self.lazy_target(sink, depth, &node), node.span);
        // Any other operand is drawn before it is used.
        let shared = match &operation {
            Operation::Pick | Operation::Rank | Operation::Without | Operation::Forget(..) => {
                self.lazy_reads(node.children()[0])
            }
            Operation::Count(..) | Operation::Function(_) | Operation::Faces => Vec::new(),
            _ => self.lazy_reads(&node),
        };
        self.lazy.link(shared.into_iter().chain([target]));
        self.act(Action::Operate { target, operation, node }, span);
    }

    /// Whether the evaluator can run it for values that the game may never meet together.
    pub(super) fn is_pure(&self, node: &Node) -> bool {
        let footprint = self.effects.of(node);
        !footprint.draws
            && footprint.writes.iter().all(|written| written.as_local().is_some())
            && !shapes::jumps_out(node)
            && !node.any(|node| self.effects.hidden(node).is_some() || shapes::is_study(node))
    }

    /// Lowers a function of one die or card, which splits its faces only as far as the results do.
    pub(super) fn question(&mut self, node: &Node, sink: Sink) -> bool {
        let lazy = self.lazy_reads(node);
        let Some(subject) = lazy.last().filter(|_| sink.variable().is_some()) else { return false };
        let footprint = self.effects.of(node);
        let is_suited = match (&node.kind, named(node)) {
            (NodeKind::Read(_) | NodeKind::Array(_), _) | (_, Some((Primitive::Append, _))) => {
                false
            }
            // A total may be a counter, which is better.
            (NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract, ..), _) => {
                footprint.reads.len() == 1
            }
            (NodeKind::Inlined { .. }, _) => lazy.len() == 1,
            _ if intrinsics::STORE.is_called_by(node) => false,
            _ => {
                let is_flat = node.children().iter().all(|child| child.children().is_empty());
                footprint.writes.is_empty() && (lazy.len() == 1 || is_flat)
            }
        };
        let is_question = is_suited
            && !self.doubts.contains(&Doubt::Question(node.span))
            && !lazy.iter().any(|it| self.lazy.is_array(*it))
            && self.is_pure(node)
            && !node.any(|node| matches!(node.kind, NodeKind::While { .. }));
        if is_question {
            self.operate(Operation::Function(*subject), node.clone(), None, sink);
        }
        is_question
    }

    /// Whether it is a lazy array, or operators that reach into one. Kept together, they show that
    /// its order does not matter.
    pub(super) fn maps_pool(&self, node: &Node) -> bool {
        let is_skippable = |node: &Node| match &node.kind {
            NodeKind::Logic(_, _, right) => !self.is_made_of_operators(right),
            _ => false,
        };
        self.is_lazy_array(node)
            || paired_operands(node).into_iter().any(|operand| self.maps_pool(operand))
                && self.effects.hidden(node).is_none()
                && !is_skippable(node)
                && !node.children().into_iter().any(shapes::gives_bare_quote)
    }

    fn is_made_of_operators(&self, node: &Node) -> bool {
        match &paired_operands(node)[..] {
            [] => self.is_atom(node),
            operands => {
                operands.iter().all(|operand| self.is_made_of_operators(operand))
                    && node.children()[operands.len()..].iter().all(|it| !self.needs_steps(it))
            }
        }
    }

    pub(super) fn is_atom(&self, node: &Node) -> bool {
        matches!(node.kind, NodeKind::Const(_) | NodeKind::Read(_))
            && self.effects.hidden(node).is_none()
    }

    /// Whether `operand` is better left inside `node` than worked out before it.
    pub(super) fn stays_within(&self, node: &Node, operand: &Node) -> bool {
        let is_paired = match &node.kind {
            NodeKind::Index { index, .. } => std::ptr::eq(&**index, operand) && gives_flags(index),
            _ => paired_operands(node).into_iter().any(|it| std::ptr::eq(it, operand)),
        };
        // A sum that is stored in part of a variable may be adding to a counter.
        let is_sum =
            matches!(operand.kind, NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract, ..));
        let is_stored = matches!(&node.kind, NodeKind::Set { target: Target::Place(place), value }
            if std::ptr::eq(&**value, operand) && !self.lazy.contains(place.variable));
        let is_plain =
            || self.lazy_reads(operand).is_empty() && !self.needs_steps(operand.children()[0]);
        is_paired
            && (self.maps_pool(operand) && self.scan(operand).is_none() || moves_huge_die(operand))
            || is_sum && is_stored && is_plain()
    }

    /// Lowers `node`, whose operands neither draw nor write, if it is an operation on lazy values.
    pub(super) fn lazy_operation(&mut self, node: &Node, sink: Sink) -> bool {
        use Primitive::*;
        if self.lazy_reads(node).is_empty()
            || !self.is_pure(node)
            || node.any(|it| self.effects.passes_function(it))
        {
            return false;
        }
        let operands = node.children();
        let deepest = operands.iter().filter_map(|it| self.depth(it)).max();
        let first = operands.first().and_then(|first| self.depth(first)).filter(|it| *it > 0);
        let callback = operands.iter().find(|it| matches!(it.kind, NodeKind::Callback { .. }));
        let (operation, depth) = match (&node.kind, named(node)) {
            (_, Some((primitive @ (Sort | Min | Max), [_, key])))
                if callback.is_some() && first.is_some() && self.lazy_reads(key).is_empty() =>
            {
                (Operation::ByKey, first.filter(|_| primitive == Sort))
            }
            _ if callback.is_some() => return false,
            (_, Some((Zip, _))) => {
                let (mut node, mut paired) = (node.clone(), Vec::new());
                node.each_child_mut(&mut |array| {
                    paired.push(self.hold(array));
                    *array = read(paired[paired.len() - 1], array.span);
                });
                self.operate(Operation::Elementwise(paired), node, Some(1), sink);
                return true;
            }
            (NodeKind::Read(_), _) => (Operation::Copy, self.depth(node)),
            _ if intrinsics::ANY_ORDER.is_called_by(node) => (Operation::Copy, deepest),
            (NodeKind::Index { index, .. }, _) if self.maps_pool(index) => {
                return self.elementwise(node, sink);
            }
            _ if self.maps_pool(node) => return self.elementwise(node, sink),
            (NodeKind::Array(_), _) => (Operation::Gather, deepest.map(|depth| depth + 1)),
            (_, Some((Concat, _))) => (Operation::Gather, deepest),
            (_, Some((Append, [_, last]))) => {
                (Operation::Gather, first.max(self.depth(last).map(|depth| depth + 1)))
            }
            (NodeKind::Binary(op @ (BinaryOp::In | BinaryOp::NotIn), _, among), _)
                if let Some(among) = self.as_lazy(among) =>
            {
                let quantifier =
                    if *op == BinaryOp::In { Quantifier::Any } else { Quantifier::All };
                (Operation::Count(among, quantifier), None)
            }
            _ if first.is_none() => return false,
            (_, Some((primitive @ (Count | Any | All), [items, ..])))
                if let Some(items) = self.as_lazy(items) =>
            {
                let quantifier = match primitive {
                    Any => Quantifier::Any,
                    All => Quantifier::All,
                    _ => Quantifier::HowMany,
                };
                (Operation::Count(items, quantifier), None)
            }
            (_, Some((Sort, [_]) | (Highest | Lowest, _))) => (Operation::Rank, first),
            (_, Some((Median | Quantile, _))) => (Operation::Rank, None),
            _ if intrinsics::FACES.is_called_by(node) => (Operation::Faces, None),
            (_, Some((Without, _))) => (Operation::Without, first),
            (_, Some((Values, _))) => (Operation::Pick, first),
            (_, Some((Cut, _))) => (Operation::Pick, first.map(|depth| depth + 1)),
            (_, Some((Update, _))) => (Operation::Store, first),
            _ if intrinsics::STORE.is_called_by(node) => (Operation::Store, first),
            _ if let Some(is_slice) = shapes::picks_by_position(node) => {
                (Operation::Pick, first.map(|depth| depth - u8::from(!is_slice)))
            }
            _ => return false,
        };
        let mut node = node.clone();
        node.each_child_mut(&mut |operand| {
            if !self.is_atom(operand) && !matches!(operand.kind, NodeKind::Callback { .. }) {
                *operand = read(self.hold(operand), operand.span);
            }
        });
        self.operate(operation, node, depth, sink);
        true
    }

    fn elementwise(&mut self, node: &Node, sink: Sink) -> bool {
        let (mut node, mut paired) = (node.clone(), Vec::new());
        let is_selection = matches!(node.kind, NodeKind::Index { .. });
        match is_selection {
            true => node.each_child_mut(&mut |operand| self.name_operands(operand, &mut paired)),
            false => self.name_operands(&mut node, &mut paired),
        }
        let arrays = self.doubts.iter().filter_map(|doubt| match doubt {
            Doubt::Pairing(span, arrays) if *span == node.span => Some(*arrays),
            _ => None,
        });
        match arrays.min() {
            Some(arrays) if !is_selection => self.pair_in_turn(node, paired, arrays, sink),
            _ if is_selection => self.operate(Operation::Select(paired), node, Some(1), sink),
            _ => self.operate(Operation::Elementwise(paired), node, Some(1), sink),
        }
        true
    }

    /// Puts in a variable each operand that may be paired with the elements of a pool.
    fn name_operands(&mut self, node: &mut Node, paired: &mut Vec<Variable>) {
        let mut left = paired_operands(node).len();
        if left > 0 && !self.lazy_reads(node).is_empty() {
            return node.each_child_mut(&mut |operand| {
                if left > 0 {
                    left -= 1;
                    self.name_operands(operand, paired);
                } else {
                    // It may read a variable that is also paired, and must see the whole of that.
                    operand.each_child_mut(&mut |part| {
                        if !matches!(part.kind, NodeKind::Const(_)) {
                            *part = read(self.hold(part), part.span);
                        }
                    });
                    if as_read(operand).is_some() {
                        *operand = read(self.hold(operand), operand.span);
                    }
                }
            });
        }
        let variable = match &node.kind {
            NodeKind::Const(datum) if !matches!(datum, Datum::Array(_)) => return,
            NodeKind::Read(variable) => *variable,
            _ => self.hold(node),
        };
        *node = read(variable, node.span);
        paired.extend((!paired.contains(&variable)).then_some(variable));
    }

    /// Operators on arrays, as a loop over their elements, so that states merge after each pair.
    /// `arrays` has a bit for each of `paired` that was found to hold an array.
    fn pair_in_turn(&mut self, node: Node, paired: Vec<Variable>, arrays: u64, sink: Sink) {
        let span = node.span;
        let is_array = |at: &usize| arrays >> (at % 64) & 1 == 1;
        let (arrays, singles): (Vec<usize>, _) = (0..paired.len()).partition(is_array);
        let holds = |test, at: &usize| apply(test, vec![read(paired[*at], span)], span);
        let length = |variable| call(Primitive::Len, vec![read(variable, span)], span);
        self.scope(None, span, |this, end| {
            this.scope(None, span, |this, other| {
                singles.iter().for_each(|at| this.test(&holds(&intrinsics::IS_SINGLE, at), other));
                for at in &arrays {
                    this.test(&holds(&intrinsics::HAS_ELEMENTS, at), other);
                    let (own, first) = (length(paired[*at]), length(paired[arrays[0]]));
                    this.test(&binary(BinaryOp::Equal, own, first), other);
                }
                let (mut element, mut advance, mut rests) = (node.clone(), Vec::new(), Vec::new());
                for at in &arrays {
                    let (rest, item) =
                        (this.hold(&read(paired[*at], span)), this.full_temporary(span));
                    shapes::rename(&mut element, paired[*at], item);
                    advance.extend(shapes::take_first(item, rest, span));
                    rests.push(rest);
                }
                let results = this.hold(&Node::new(NodeKind::Array(Vec::new()), span));
                let longer = call(Primitive::Append, vec![read(results, span), element], span);
                advance.push(Node::set(results, longer, span));
                this.rounds(Pace::Bounded(None), span, |this, end, _| {
                    this.test(&length(rests[0]), end);
                    this.lower(&block(advance, span), Sink::Nowhere);
                });
                this.lower(&read(results, span), sink);
                this.push(super::StepKind::Leave(end), span);
            });
            this.evaluate(node.clone(), sink);
        });
    }

    /// `pool[argmin(pool)] set e` as taking one die out and putting another in, if the order cannot show.
    pub(super) fn with_end_replaced(&self, node: &Node, sink: Sink) -> Option<Node> {
        use Primitive::{Append, Argmax, Argmin, Max, Min, Without};
        let NodeKind::Set { target: Target::Place(Place { variable, path, span: at }), value } =
            &node.kind
        else {
            return None;
        };
        let ([Step::Index(index)], Sink::Nowhere) = (&path[..], sink) else { return None };
        let (span, pool) = (node.span, read(*variable, *at));
        let is_pool = |it: &Node| self.as_lazy(it) == Some(*variable) && self.is_lazy_array(it);
        let end = match named(index)? {
            (Argmin, [it]) if is_pool(it) => Min,
            (Argmax, [it]) if is_pool(it) => Max,
            _ => return None,
        };
        let is_doubted =
            [Doubt::Order(span), Doubt::Operand(*at)].iter().any(|it| self.doubts.contains(it));
        if is_doubted || !self.effects.of(value).writes.is_empty() || self.effects.gives_code(node)
        {
            return None;
        }
        let check = apply(&intrinsics::FACES, vec![pool.clone()], *at);
        let rest = call(Without, vec![pool.clone(), call(end, vec![pool], span)], span);
        let all = apply(
            &intrinsics::ANY_ORDER,
            vec![call(Append, vec![rest, Node::clone(value)], span)],
            span,
        );
        let unsure = Node::new(NodeKind::Fail(Diagnostic::new(Cause::AssumptionFailed, "")), *at);
        Some(shapes::branch(
            call(Primitive::Len, vec![check], span),
            Node::set(*variable, all, span),
            unsure,
        ))
    }

    /// `node` after steps that roll, but do not look at, an element that it puts in a pool.
    pub(super) fn with_lazy_element(&mut self, node: &Node) -> Option<Node> {
        let (array, element) = match (&node.kind, named(node)) {
            (_, Some((Primitive::Append, [array, element]))) => (as_read(array)?, element),
            (NodeKind::Set { target: Target::Place(Place { variable, path, .. }), value }, _)
                if matches!(&path[..], [Step::Index(index)] if !self.needs_steps(index)) =>
            {
                (*variable, &**value)
            }
            _ => return None,
        };
        let footprint = self.effects.of(element);
        let is_pool = self.lazy.is_array(array) || self.growing.contains(&array);
        if !is_pool
            || !footprint.draws
            || !footprint.writes.is_empty()
            || shapes::jumps_out(element)
            || self.effects.gives_code(node)
            || matches!(element.kind, NodeKind::Repeat { .. })
        {
            return None;
        }
        let (span, held) = (element.span, self.temporary(element.span));
        self.lazy.mark(held, 0);
        let pool =
            NodeKind::Repeat { count: Box::new(int(1, span)), body: Box::new(element.clone()) };
        let rolled = match self.lazy_reads(element).is_empty() {
            true => call(Primitive::First, vec![Node::new(pool, span)], span),
            false => element.clone(),
        };
        self.part(span, |this| this.lower(&rolled, Sink::Into(held)));
        let operands = node
            .children()
            .into_iter()
            .map(|it| if std::ptr::eq(it, element) { read(held, span) } else { it.clone() });
        Some(node.rebuilt(operands.collect()))
    }

    /// Lowers `pool[i] set e` and `[hand, rest] set e` as stores to whole variables.
    pub(super) fn lazy_store(&mut self, node: &Node, sink: Sink) -> bool {
        let NodeKind::Set { target, value } = &node.kind else { return false };
        let span = node.span;
        let mut statements = Vec::new();
        match target {
            Target::Place(Place { variable, path, span: at })
                if let [Step::Index(index)] = &path[..]
                    && self.is_lazy_array(&read(*variable, *at)) =>
            {
                let [index, value] = [index, value].map(|it| read(self.hold(it), it.span));
                let args = vec![read(*variable, *at), value.clone(), index];
                statements.push(Node::set(*variable, apply(&intrinsics::STORE, args, *at), span));
                statements.push(value);
            }
            Target::Each(targets)
                if self.is_lazy_array(value) && !self.effects.gives_code(value) =>
            {
                let count = int(targets.len() as i64, span);
                statements.push(apply(
                    &intrinsics::UNPACKS,
                    vec![Node::clone(value), count],
                    value.span,
                ));
                for (at, target) in (0..).zip(targets) {
                    let (base, index) = (value.clone(), Box::new(int(at, value.span)));
                    let value = Box::new(Node::new(NodeKind::Index { base, index }, value.span));
                    statements
                        .push(Node::new(NodeKind::Set { target: target.clone(), value }, span));
                }
                statements.push(Node::clone(value));
            }
            _ => return false,
        }
        self.lower(&block(statements, span), sink);
        true
    }
}
