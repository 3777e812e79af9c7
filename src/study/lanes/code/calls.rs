//! Lowering calls of built-ins. Those that take a function become loops round its body.

use super::lower::{Exit, Lowering, desert};
use super::{Draw, Op};
use crate::builtins::{self, Builtin, Effect};
use crate::diagnostic::Span;
use crate::study::lanes::compute::{Named, Operation};
use crate::syntax::ast::BinaryOp;
use crate::tree::{LocalId, Node, NodeKind, Variable};

/// A function argument whose body has been moved into the plan.
#[derive(Clone, Copy)]
struct Callback<'a> {
    params: &'a [LocalId],
    body: &'a Node,
}

impl Lowering<'_> {
    pub fn builtin(&mut self, builtin: &'static Builtin, args: &[Node], span: Span) -> Op {
        let name = builtin.name;
        let refusal = || desert(format!("the lanes have no `{name}`"), span);
        if builtins::find(name).is_none_or(|known| known.doc != builtin.doc) {
            return refusal();
        }
        if !builtin.accepts(args.len()) {
            return desert("a trial fails here", span);
        }
        let kinds: Vec<&NodeKind> = args.iter().map(|arg| &arg.kind).collect();
        match (name, &kinds[..]) {
            (_, [_, NodeKind::Callback { params, body, .. }, ..]) => {
                self.calling(name, args, Callback { params, body }, span).unwrap_or_else(refusal)
            }
            ("given", _) => {
                Op::unless(self.value(&args[0]), self.leave(Exit::Retry, None, span), span)
            }
            ("assert", _) => {
                let (condition, mut steps) = (self.value(&args[0]), Vec::new());
                let holds = Op::Read(self.hold(condition, &mut steps), span);
                steps.extend(self.values(&args[1..]));
                steps.extend([
                    Op::unless(holds, desert("a trial fails here", span), span),
                    Op::Null,
                ]);
                Op::Block(steps)
            }
            (
                "floor" | "ceil",
                [NodeKind::Binary(op @ (BinaryOp::Divide | BinaryOp::Multiply), a, b)],
            ) => {
                let args = vec![self.value(a), self.value(b)];
                Op::Apply(Operation::Rounded(Named(builtin), *op), args, span)
            }
            ("sum", [NodeKind::Repeat { count, body }]) => {
                let items = self.repeat(count, body, true, args[0].span);
                Op::Apply(Operation::Builtin(Named(builtin)), vec![items], span)
            }
            _ => match (builtin.effect, draw_named(name)) {
                (_, Some(draw)) => Op::Draw(draw, self.values(args), span),
                (Effect::Shows, _) => {
                    Op::Block(self.values(args).into_iter().chain([Op::Null]).collect())
                }
                (Effect::Pure | Effect::Calls, _) => {
                    Op::Apply(Operation::Builtin(Named(builtin)), self.values(args), span)
                }
                _ => refusal(),
            },
        }
    }

    fn calling(&mut self, name: &str, args: &[Node], function: Callback, span: Span) -> Option<Op> {
        let (read, mut steps) = (|slot| Op::Read(slot, span), Vec::new());
        let apply = |operation, args| Op::Apply(operation, args, span);
        let whole = self.value(&args[0]);
        let whole = self.hold(whole, &mut steps);
        let takes_weights = matches!(name, "map" | "filter");
        let items = apply(Operation::Values { takes_weights }, vec![read(whole)]);
        let items = self.hold(items, &mut steps);
        let mut each = |finish: &dyn Fn(Op) -> Op| {
            self.mapped(items, span, |this, item| finish(this.call_with(function, [item])))
        };
        let result = match (name, function.params.len()) {
            ("map", 1) => apply(Operation::Refilled, vec![read(whole), each(&|result| result)]),
            ("sort", 1) => apply(Operation::SortedBy, vec![read(whole), each(&|key| key)]),
            ("count", 1) => apply(Operation::named("count"), vec![each(&|flag| flag)]),
            ("filter", 1) => {
                let flags = each(&|flag| apply(Operation::Truth, vec![flag]));
                apply(Operation::Filtered, vec![read(whole), flags])
            }
            ("reduce", 2) => {
                let (start, first) = match args.get(2) {
                    Some(start) => (self.value(start), 0),
                    None => (apply(Operation::named("first"), vec![read(items)]), 1),
                };
                let so_far = self.hold(start, &mut steps);
                steps.push(self.over_items(items, first, span, |this, item| {
                    vec![Op::store(so_far, this.call_with(function, [read(so_far), item]))]
                }));
                read(so_far)
            }
            _ => return None,
        };
        steps.push(result);
        Some(Op::Block(steps))
    }

    fn call_with<const N: usize>(&mut self, function: Callback, args: [Op; N]) -> Op {
        let pass =
            |(param, arg): (&LocalId, Op)| Op::store(self.slot(Variable::Local(*param)), arg);
        let mut steps: Vec<Op> = function.params.iter().zip(args).map(pass).collect();
        steps.push(self.call(function.body, true));
        Op::Block(steps)
    }
}

fn draw_named(name: &str) -> Option<Draw> {
    Some(match name {
        "d" => Draw::Die,
        "choose" => Draw::Choose,
        "chance" => Draw::Chance,
        "random" => Draw::Random,
        "normal" => Draw::Normal,
        "shuffle" => Draw::Shuffle,
        "sample" => Draw::Sample,
        "deal" => Draw::Deal,
        _ => return None,
    })
}
