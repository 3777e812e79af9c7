//! Every form of repetition as steps: `while`, `for`, `#`, and built-ins that call a
//! function.

use super::flatten::{Flattener, Sink};
use super::shapes::{
    self, add_to, apply, as_int, as_read, as_store, binary, block, call, int, named, read,
};
use super::step::{Action, Countdown, Label, Operation, Pace, Quantifier, StepKind, Sweep};
use super::{Asked, Doubt, intrinsics, passed};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, Dice, Keep, LogicOp};
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Datum;

/// The elements of a pool are drawn in full. So a few that are large pools themselves are rolled in turn,
/// which leaves each lazy.
const FEW_ROWS: i64 = 8;
const LARGE_POOL: f64 = 5_000.0;

fn is_large_pool(node: &Node) -> bool {
    let NodeKind::Repeat { count, body } = &node.kind else { return false };
    as_int(count)
        .zip(super::fair_die(body))
        .is_some_and(|(dice, (_, faces))| (faces as f64).powf(dice as f64) > LARGE_POOL)
}

/// Looks for a variable that each round moves by a constant, and nothing else in the loop sets.
pub fn pace(condition: &Node, body: &Node) -> Pace {
    let mut writes = Vec::new();
    [condition, body]
        .iter()
        .for_each(|node| node.each_write(&mut |variable| writes.push(variable)));
    let mut clocks = Vec::new();
    find_clocks(body, &mut clocks);
    clocks.retain(|(clock, _)| writes.iter().filter(|written| *written == clock).count() == 1);
    let bounds =
        |(clock, stride): &&(Variable, i64)| is_bounded(condition, *clock, *stride > 0, &writes);
    if let Some(&(clock, stride)) = clocks.iter().find(bounds) {
        return counting_to(condition.children().into_iter().find_map(as_int), clock, stride, body);
    }
    clocks.first().map_or(Pace::Free, |(clock, _)| Pace::Clocked(*clock))
}

fn counting_to(end: Option<i64>, clock: Variable, stride: i64, body: &Node) -> Pace {
    Pace::Bounded(end.filter(|_| !shapes::jumps_out(body)).map(|end| Countdown {
        clock,
        stride,
        end,
    }))
}

/// Gathers each `x += k` that every round reaches, with its stride. True if all rounds go on.
fn find_clocks(node: &Node, clocks: &mut Vec<(Variable, i64)>) -> bool {
    match (&node.kind, as_store(node)) {
        (NodeKind::Block(statements), _) => statements.iter().all(|node| find_clocks(node, clocks)),
        (_, Some((clock, Node { kind: NodeKind::Binary(op, left, right), .. })))
            if let (BinaryOp::Add | BinaryOp::Subtract, Some(stride @ 1..)) =
                (op, as_int(right))
                && as_read(left) == Some(clock) =>
        {
            clocks.push((clock, if *op == BinaryOp::Add { stride } else { -stride }));
            true
        }
        _ => !node.any(|node| matches!(node.kind, NodeKind::Continue)),
    }
}

fn is_bounded(condition: &Node, clock: Variable, rises: bool, writes: &[Variable]) -> bool {
    use BinaryOp::{Greater, GreaterEqual, Less, LessEqual};
    let (lesser, greater) = match &condition.kind {
        NodeKind::Logic(LogicOp::And, left, right) => {
            return [left, right].iter().any(|side| is_bounded(side, clock, rises, writes));
        }
        NodeKind::Binary(Less | LessEqual, lesser, greater)
        | NodeKind::Binary(Greater | GreaterEqual, greater, lesser) => (lesser, greater),
        _ => return false,
    };
    let (moving, bound) = if rises { (lesser, greater) } else { (greater, lesser) };
    as_read(moving) == Some(clock)
        && !writes.iter().any(|written| shapes::mentions(bound, *written))
}

impl Flattener<'_> {
    /// A loop whose steps `build` adds, given the labels of its end and of the end of one round.
    pub(super) fn rounds(
        &mut self,
        pace: Pace,
        span: Span,
        build: impl FnOnce(&mut Self, Label, Label),
    ) {
        self.swept_rounds(pace, None, span, build);
    }

    fn swept_rounds(
        &mut self,
        pace: Pace,
        sweep: Option<Sweep>,
        span: Span,
        build: impl FnOnce(&mut Self, Label, Label),
    ) {
        self.scope(None, span, |this, end| {
            let mut steps =
                this.gather(|this| this.scope(None, span, |this, again| build(this, end, again)));
            let mut endings = Vec::new();
            this.take_endings(&mut steps, end, &mut endings);
            this.push(StepKind::Loop { pace, steps }, span);
            if let Some(step) = this.steps.last_mut() {
                step.interface.sweep = sweep.map(Box::new);
            }
            for (label, ending) in endings {
                let steps = std::mem::take(&mut this.steps);
                this.push(StepKind::Scope { end: label, name: None, steps }, span);
                this.steps.extend(ending);
            }
        });
    }

    fn loop_body(&mut self, body: &Node, end: Label, again: Label) {
        self.loops.push((end, again));
        self.part(body.span, |this| this.lower(body, Sink::Nowhere));
        self.loops.pop();
    }

    pub(super) fn while_loop(&mut self, condition: &Node, body: &Node, span: Span) {
        self.rounds(pace(condition, body), span, |this, end, again| {
            for clock in passed::rising(&[condition, body]) {
                this.forget_passed(clock, Some(&read(clock, span)), &[condition, body], end);
            }
            this.test(condition, end);
            this.loop_body(body, end, again);
        });
    }

    pub(super) fn for_loop(&mut self, variable: Variable, items: &Node, body: &Node, span: Span) {
        if self.loop_over_flags(variable, items, body, span)
            || self.loop_over_faces(variable, items, body, span)
            || self.roll_in_turn(variable, items, body, span)
        {
            return;
        }
        let at = items.span;
        // All that the variable will be, as the loop starts.
        let mut faces = None;
        // The faces that the variable may still be, as the least of them or as an array.
        let mut to_come = None;
        let (has_next, advance) = match &items.kind {
            NodeKind::Binary(BinaryOp::Range, first, last) => {
                let end = |end: &Node| apply(&intrinsics::RANGE_END, vec![end.clone()], at);
                let next = self.hold(&end(first));
                let last = if as_int(last).is_some() {
                    Node::clone(last)
                } else {
                    read(self.hold(&end(last)), at)
                };
                to_come = Some(read(variable, at));
                faces = Some(binary(BinaryOp::Range, read(next, at), last.clone()));
                count_up(next, last, Node::set(variable, read(next, at), at))
            }
            NodeKind::Const(all @ Datum::Array(elements)) if !all.has_code() => {
                let next = self.hold(&int(0, at));
                let last = int(elements.len() as i64 - 1, at);
                let rises = elements
                    .windows(2)
                    .all(|it| matches!(it, [Datum::Int(a), Datum::Int(b)] if a <= b));
                let position = binary(BinaryOp::Subtract, read(next, at), int(1, at));
                let rest = call(Primitive::Drop, vec![items.clone(), position], at);
                to_come = Some(if rises { read(variable, at) } else { rest });
                faces = Some(items.clone());
                count_up(next, last, Node::set(variable, shapes::element_at(items, next, at), at))
            }
            _ if self.gives_positions(items) => {
                let (_, has_next, advance) =
                    self.deal_out(variable, &apply(&intrinsics::RISING, vec![items.clone()], at));
                to_come = Some(read(variable, at));
                (has_next, advance)
            }
            _ => {
                let (rest, has_next, advance) = self.deal_out(variable, items);
                if !self.lazy.contains(rest) && !self.effects.gives_code(items) {
                    to_come =
                        Some(call(Primitive::Append, vec![read(rest, at), read(variable, at)], at));
                    faces = Some(read(rest, at));
                }
                (has_next, advance)
            }
        };
        let pace = match has_next.children()[..] {
            [next, last] if let Some(next) = as_read(next) => {
                counting_to(as_int(last), next, 1, body)
            }
            _ => Pace::Bounded(None),
        };
        let sweep = faces.and_then(|faces| self.as_sweep(variable, faces, body));
        self.swept_rounds(pace, sweep, span, |this, end, again| {
            this.test(&has_next, end);
            this.part(at, |this| this.lower(&advance, Sink::Nowhere));
            if to_come.is_some() && !this.effects.of(body).writes.contains(&variable) {
                this.forget_passed(variable, to_come.as_ref(), &[body], end);
            }
            let outer = this.growing.len();
            this.growing.extend(only_appended_to(body));
            this.loop_body(body, end, again);
            this.growing.truncate(outer);
        });
    }

    /// Whether it is likely to be the positions in a lazy array.
    fn gives_positions(&self, items: &Node) -> bool {
        matches!(named(items), Some((Primitive::Keys, [array])) if self.depth(array).is_some_and(|it| it > 0))
            && !self.doubts.contains(&Doubt::Operand(items.span))
    }

    /// Lowers `for i in where(flags)` as a loop that looks at one flag after another.
    fn loop_over_flags(
        &mut self,
        variable: Variable,
        items: &Node,
        body: &Node,
        span: Span,
    ) -> bool {
        let Some((Primitive::Where, [flags])) = named(items) else { return false };
        if !self.maps_pool(flags) || !super::elementwise::gives_flags(flags) {
            return false;
        }
        let flags = read(self.hold(flags), items.span);
        let body = shapes::branch(
            shapes::element_at(&flags, variable, items.span),
            body.clone(),
            Node::null(span),
        );
        self.for_loop(variable, &call(Primitive::Keys, vec![flags], items.span), &body, span);
        true
    }

    /// Whether `pool` is one whose dice are worth trying as labels, rolled one by one for a loop.
    pub(super) fn may_roll_in_turn(&self, pool: &Node, body: &Node) -> bool {
        let NodeKind::Repeat { count, body: die } = &pool.kind else { return false };
        let gathers = |node: &Node| {
            matches!(named(node), Some((Primitive::Append | Primitive::Concat, _)))
                || matches!(&node.kind, NodeKind::Set { .. } if as_store(node).is_none())
        };
        !self.linked.is_open
            && !self.doubts.contains(&Doubt::Labels(die.span))
            && as_int(count).is_some_and(|it| it >= 0)
            && super::fair_die(die).is_some()
            && body.any(gathers)
    }

    fn roll_in_turn(&mut self, variable: Variable, items: &Node, body: &Node, span: Span) -> bool {
        let (&[count, die], true) = (&items.children()[..], self.may_roll_in_turn(items, body))
        else {
            return false;
        };
        self.guesses.insert(Doubt::Labels(die.span));
        let (round, rounds) =
            (self.temporary(span), binary(BinaryOp::Range, int(1, span), Node::clone(count)));
        let body =
            block(vec![Node::set(variable, Node::clone(die), die.span), body.clone()], body.span);
        self.for_loop(round, &rounds, &body, span);
        true
    }

    /// The state holds only the items to come, so that games merge as they go.
    fn deal_out(&mut self, variable: Variable, items: &Node) -> (Variable, Node, Node) {
        let at = items.span;
        let rest = self.hold(&apply(&intrinsics::ITEMS, vec![items.clone()], at));
        let [mut take_first, drop_first] = shapes::take_first(variable, rest, at);
        if self.effects.gives_code(items) {
            // `first` would evaluate a quote.
            let place = crate::tree::Place { variable, path: Vec::new(), span: at };
            let target = crate::tree::Target::Each(vec![crate::tree::Target::Place(place)]);
            let value = Box::new(call(Primitive::Take, vec![read(rest, at), int(1, at)], at));
            take_first = Node::new(NodeKind::Set { target, value }, at);
        }
        let has_next = call(Primitive::Len, vec![read(rest, at)], at);
        (rest, has_next, block(vec![take_first, drop_first], at))
    }

    pub(super) fn repeat(&mut self, count: &Node, body: &Node, sink: Sink, span: Span) {
        let has_large_rows = as_int(count).is_some_and(|it| it <= FEW_ROWS) && is_large_pool(body);
        let mut count = apply(&intrinsics::REPETITIONS, vec![count.clone()], count.span);
        if has_large_rows
            || shapes::jumps_out(body)
            || self.doubts.contains(&Doubt::Repetition(span))
        {
            return self.repeat_in_turn(&count, body, sink, span);
        }
        if self.needs_steps(&count) || !self.effects.of(&count).writes.is_empty() {
            count = read(self.hold(&count), count.span);
        }
        let element = self.full_temporary(body.span);
        let steps = self.gather(|this| this.lower(body, Sink::Into(element)));
        let target = self.lazy_target(sink, Some(1), body);
        self.act(Action::Pool { target, count, element, steps }, span);
    }

    /// Exploding dice as a loop, if a mean is asked in fractions. Their totals have no end, but may be
    /// a reward.
    pub(super) fn explosions(&mut self, dice: &Dice, span: Span) -> Option<Node> {
        let is_simple = dice.explodes && dice.reroll.is_none() && dice.keep == Keep::All;
        if !is_simple || self.linked.asked != (Asked::Mean { divides: false }) {
            return None;
        }
        let [total, left, face] = [(); 3].map(|()| self.full_temporary(span));
        let throw = Node::new(NodeKind::Dice(Dice { count: 1, explodes: false, ..*dice }), span);
        let stops = binary(BinaryOp::Less, read(face, span), int(dice.top(), span));
        let round = vec![
            Node::set(face, throw, span),
            add_to(total, read(face, span), span),
            Node::set(left, binary(BinaryOp::Subtract, read(left, span), stops), span),
        ];
        let (condition, body) = (Box::new(read(left, span)), Box::new(block(round, span)));
        let statements = vec![
            Node::set(total, int(0, span), span),
            Node::set(left, int(dice.count as i64, span), span),
            Node::new(NodeKind::While { condition, body }, span),
            read(total, span),
        ];
        Some(block(statements, span))
    }

    fn repeat_in_turn(&mut self, count: &Node, body: &Node, sink: Sink, span: Span) {
        let left = self.hold(count);
        let results = self.collector(body);
        self.rounds(counting_to(Some(0), left, -1, body), span, |this, end, _| {
            this.test(&read(left, span), end);
            this.evaluate(
                binary(BinaryOp::Subtract, read(left, span), int(1, span)),
                Sink::Into(left),
            );
            let element = read(this.hold(body), body.span);
            let longer = call(Primitive::Append, vec![read(results, span), element], span);
            match this.effects.gives_code(body) {
                true => this.evaluate(longer, Sink::Into(results)),
                false => this.lower(&longer, Sink::Into(results)),
            }
        });
        self.lower(&read(results, span), sink);
    }

    /// An empty array, for values like those of `element`.
    fn collector(&mut self, element: &Node) -> Variable {
        let results = self.hold(&Node::new(NodeKind::Array(Vec::new()), element.span));
        self.effects.coded.extend(self.effects.gives_code(element).then_some(results));
        results
    }

    /// Lowers `map`, `filter`, `count` or `reduce`, if its function needs steps or its array is lazy.
    pub(super) fn loop_of_builtin(&mut self, node: &Node, sink: Sink) -> bool {
        use Primitive::{All, Any, Count, Filter, Map, Reduce, Sum};
        if let Some((
            name @ (Sum | Any | All),
            args @ [_, Node { kind: NodeKind::Callback { .. }, .. }],
        )) = named(node)
        {
            self.lower(&call(name, vec![call(Map, args.to_vec(), node.span)], node.span), sink);
            return true;
        }
        let Some((name @ (Map | Filter | Count | Reduce), [_, function, ..])) = named(node) else {
            return false;
        };
        let NodeKind::Callback { name: callee, params, body } = &function.kind else {
            return false;
        };
        let param_count = if name == Reduce { 2 } else { 1 };
        if self.effects.gives_code(node) || params.len() != param_count {
            return false;
        }
        let span = node.span;
        let mut args: Vec<Node> = node.children().into_iter().cloned().collect();
        let may_reorder =
            name != Reduce && self.is_pure(function) && !self.doubts.contains(&Doubt::Order(span));
        let by_faces = (self.goes_by_faces(&args[0], function))
            .filter(|must_sort| name != Reduce && (may_reorder || !must_sort));
        for arg in args.iter_mut().step_by(2).filter(|_| by_faces.is_none()) {
            self.fix(arg);
        }
        let whole = node.rebuilt(args.clone());
        let is_lazy = self.depth(&args[0]).is_some_and(|depth| depth > 0);
        if !is_lazy && by_faces.is_none() && !self.needs_steps(function) {
            self.evaluate(whole, sink);
            return true;
        }
        let is_apart = is_lazy && name != Reduce && !self.doubts.contains(&Doubt::Repetition(span));
        if is_apart && self.lazy_reads(function).is_empty() {
            self.each_apart(name, whole, sink);
            return true;
        }
        let so_far = self.temporary(span);
        let is_item_kept =
            name == Filter && self.effects.of(body).writes.contains(&params[0].into());
        let item = if is_item_kept {
            self.temporary(args[0].span)
        } else {
            params[param_count - 1].into()
        };
        let inlined = NodeKind::Inlined { name: callee.clone(), body: body.clone() };
        let given = [so_far, item].into_iter().skip(2 - param_count);
        let bindings = params
            .iter()
            .zip(given)
            .filter(|(param, arg)| *arg != (**param).into())
            .map(|(param, arg)| Node::set((*param).into(), read(arg, span), span));
        let result = block(bindings.chain([Node::new(inlined, function.span)]).collect(), span);
        let (start, mut items, step) = fold(name, &args, result, read(item, span), so_far);
        // A loop would otherwise need the order of its items, and so of any pool that they came from.
        let is_drawn = !is_lazy && as_read(&items).is_some() && !self.effects.gives_code(&items);
        let sorts = by_faces.unwrap_or(may_reorder && is_drawn);
        let mut outcome = read(so_far, span);
        if sorts {
            items = call(Primitive::Sort, vec![items], args[0].span);
            if name != Count {
                outcome = apply(&intrinsics::ANY_ORDER, vec![outcome], span);
            }
        }
        let as_loop = NodeKind::For {
            variable: item.as_local().expect("a temporary is a local"),
            items: Box::new(items),
            body: Box::new(step),
        };
        let as_loop = vec![Node::set(so_far, start, span), Node::new(as_loop, span), outcome];
        let as_loop = block(as_loop, span);
        self.scope(None, span, |this, end| {
            if by_faces.is_some() {
                return this.lower(&as_loop, sink);
            }
            this.scope(None, span, |this, other| {
                this.test(&apply(&intrinsics::HAS_ELEMENTS, vec![args[0].clone()], span), other);
                this.lower(&as_loop, sink);
                this.push(StepKind::Leave(end), span);
            });
            this.evaluate(whole, sink);
        });
        if let Some(step) = self.steps.last_mut().filter(|_| sorts) {
            step.interface.scratch = self.effects.of(function).writes.into_iter().collect();
        }
        true
    }

    /// Makes `node` one that gives the same each time. A range stays one, so that a loop counts
    /// through it.
    fn fix(&mut self, node: &mut Node) {
        match &node.kind {
            NodeKind::Const(_) => {}
            NodeKind::Binary(BinaryOp::Range, ..) => node.each_child_mut(&mut |end| self.fix(end)),
            _ => *node = read(self.hold(node), node.span),
        }
    }

    /// Lowers a call of a function for each element of a lazy array, each apart from the others.
    fn each_apart(&mut self, name: Primitive, node: Node, sink: Sink) {
        let span = node.span;
        let [items, function] = node.children()[..] else { return self.evaluate(node, sink) };
        let (NodeKind::Callback { name: callee, params, body }, Some(array)) =
            (&function.kind, as_read(items))
        else {
            return self.evaluate(node, sink);
        };
        if !self.needs_steps(function) && self.is_pure(function) {
            let (operation, depth) = match name {
                Primitive::Map => (Operation::Elementwise(vec![array]), Some(1)),
                Primitive::Filter => (Operation::Select(vec![array]), Some(1)),
                _ => (Operation::Count(array, Quantifier::HowMany), None),
            };
            return self.operate(operation, node, depth, sink);
        }
        let inlined = NodeKind::Inlined { name: callee.clone(), body: body.clone() };
        let (mut result, filters) = (Node::new(inlined, function.span), name != Primitive::Map);
        if filters {
            let [yes, no] =
                [true, false].map(|it| Node::new(NodeKind::Const(Datum::Bool(it)), span));
            result = shapes::branch(result, yes, no);
        }
        let (param, element) = (params[0].into(), self.full_temporary(function.span));
        let steps = self.gather(|this| this.lower(&result, Sink::Into(element)));
        let is_count = name == Primitive::Count;
        let target = self.lazy_target(if is_count { Sink::Nowhere } else { sink }, Some(1), &node);
        self.lazy.link([array, target]);
        self.act(
            Action::Each { target, items: items.clone(), filters, param, element, steps },
            span,
        );
        if is_count {
            self.evaluate(call(Primitive::Len, vec![read(target, span)], span), sink);
        }
    }
}

/// The arrays that `body` appends to, and does not otherwise read.
fn only_appended_to(body: &Node) -> Vec<Variable> {
    let (appended, mut reads) = (super::eager::grown(body), Vec::new());
    body.walk(&mut |node| reads.extend(as_read(node)));
    let times = |all: &[Variable], array: &Variable| all.iter().filter(|it| *it == array).count();
    appended
        .iter()
        .copied()
        .filter(|array| times(&appended, array) == times(&reads, array))
        .collect()
}

/// The test and the step of a loop that counts `next` up to `last`.
fn count_up(next: Variable, last: Node, bind: Node) -> (Node, Node) {
    let span = bind.span;
    let step = add_to(next, int(1, span), span);
    (binary(BinaryOp::LessEqual, read(next, span), last), block(vec![bind, step], span))
}

/// A built-in as a fold into `so_far`: its start, its items, and its step given the function's
/// `result`.
fn fold(
    name: Primitive,
    args: &[Node],
    result: Node,
    item: Node,
    so_far: Variable,
) -> (Node, Node, Node) {
    let (span, items) = (result.span, args[0].clone());
    let store = |value| Node::set(so_far, value, span);
    let append = |element| store(call(Primitive::Append, vec![read(so_far, span), element], span));
    let when = |condition, then| shapes::branch(condition, then, Node::null(span));
    let empty = Node::new(NodeKind::Array(Vec::new()), span);
    match (name, args.get(2)) {
        (Primitive::Map, _) => (empty, items, append(result)),
        (Primitive::Filter, _) => (empty, items, when(result, append(item))),
        (Primitive::Count, _) => {
            (int(0, span), items, when(result, add_to(so_far, int(1, span), span)))
        }
        (_, Some(start)) => (start.clone(), items, store(result)),
        (_, None) => {
            let first = call(Primitive::First, vec![items.clone()], span);
            (first, call(Primitive::Drop, vec![items, int(1, span)], span), store(result))
        }
    }
}
