//! Lowering calls of built-ins. Those that take a function become loops round a call of it.

use super::inline::Callee;
use super::lower::{Exit, Lowering, desert, failure};
use super::{Draw, Op};
use crate::builtins::{self, Builtin, Effect};
use crate::diagnostic::Span;
use crate::study::lanes::compute::{Named, Operation};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind};
use crate::value::{Datum, Value};

/// Its name, unless it is the module's, which may share one.
fn language_name(builtin: &Builtin) -> Option<&'static str> {
    builtins::find(builtin.name).filter(|known| known.doc == builtin.doc).map(|known| known.name)
}

impl Lowering<'_> {
    pub fn builtin(&mut self, builtin: &'static Builtin, args: &[Node], span: Span) -> Op {
        use BinaryOp::{Divide, Multiply};
        let kinds: Vec<&NodeKind> = args.iter().map(|arg| &arg.kind).collect();
        match (language_name(builtin), &kinds[..]) {
            (Some(name @ ("map" | "filter" | "sort" | "reduce")), [_, _])
            | (Some(name @ "reduce"), [_, _, _]) => self.calling(name, args, span),
            (Some("count"), [_, which]) if self.is_function(which) => {
                self.calling("count", args, span)
            }
            (Some("floor" | "ceil"), [NodeKind::Binary(op @ (Divide | Multiply), a, b)]) => {
                let args = vec![self.value(a), self.value(b)];
                Op::Apply(Operation::Rounded(Named(builtin), *op), args, span)
            }
            (Some("sum"), [NodeKind::Repeat { count, body }]) => {
                let items = self.repeat(count, body, true, args[0].span);
                self.builtin_on(builtin, vec![items], span)
            }
            (None, _) => refusal(builtin, span),
            _ if builtin.effect == Effect::Studies => refusal(builtin, span),
            _ => {
                let args = self.values(args);
                self.builtin_on(builtin, args, span)
            }
        }
    }

    pub fn builtin_on(&mut self, builtin: &'static Builtin, mut args: Vec<Op>, span: Span) -> Op {
        let Some(name) = language_name(builtin) else { return refusal(builtin, span) };
        match (builtin.effect, draw_named(name)) {
            _ if !builtin.accepts(args.len()) => failure(span),
            (_, Some(draw)) => Op::Draw(draw, args, span),
            (Effect::Pure | Effect::Calls, _) => {
                Op::Apply(Operation::Builtin(Named(builtin)), args, span)
            }
            (Effect::Shows, _) => Op::Block(args.into_iter().chain([Op::Null]).collect()),
            (Effect::Checks, _) => {
                let mut steps = Vec::new();
                let holds = Op::Read(self.hold(args.remove(0), &mut steps), span);
                let otherwise = if name == "given" {
                    self.leave(Exit::Retry, None, span)
                } else {
                    failure(span)
                };
                steps
                    .extend(args.into_iter().chain([Op::unless(holds, otherwise, span), Op::Null]));
                Op::Block(steps)
            }
            _ => refusal(builtin, span),
        }
    }

    fn is_function(&self, kind: &NodeKind) -> bool {
        match kind {
            NodeKind::Read(variable) => {
                matches!(self.fixed(*variable), Some(None | Some(Value::Function(_))))
            }
            _ => matches!(
                kind,
                NodeKind::Callback { .. }
                    | NodeKind::Lambda(_)
                    | NodeKind::Const(Datum::Function(_))
            ),
        }
    }

    /// A built-in whose second argument is a function.
    fn calling(&mut self, name: &str, args: &[Node], span: Span) -> Op {
        let (read, mut steps) = (|slot| Op::Read(slot, span), Vec::new());
        let apply = |operation, args| Op::Apply(operation, args, span);
        let whole = self.value(&args[0]);
        let whole = self.hold(whole, &mut steps);
        let function = self.callee(&args[1], &mut steps);
        if let Callee::Unknown(held) = function {
            steps.push(Op::unless(
                apply(Operation::IsFunction, vec![read(held)]),
                failure(span),
                span,
            ));
        }
        let takes_weights = matches!(name, "map" | "filter");
        let items =
            self.hold(apply(Operation::Values { takes_weights }, vec![read(whole)]), &mut steps);
        let mut each = |finish: &dyn Fn(Op) -> Op| {
            self.mapped(items, span, |this, item| finish(this.call(&function, vec![item], span)))
        };
        let result = match name {
            "map" => apply(Operation::Refilled, vec![read(whole), each(&|result| result)]),
            "sort" => apply(Operation::SortedBy, vec![read(whole), each(&|key| key)]),
            "count" => apply(Operation::named("count"), vec![each(&|flag| flag)]),
            "filter" => {
                let flags = each(&|flag| apply(Operation::Truth, vec![flag]));
                apply(Operation::Filtered, vec![read(whole), flags])
            }
            _ => {
                let (start, first) = match args.get(2) {
                    Some(start) => (self.value(start), 0),
                    None => (apply(Operation::named("first"), vec![read(items)]), 1),
                };
                let so_far = self.hold(start, &mut steps);
                steps.push(self.over_items(items, first, span, |this, item| {
                    vec![Op::store(so_far, this.call(&function, vec![read(so_far), item], span))]
                }));
                read(so_far)
            }
        };
        steps.push(result);
        Op::Block(steps)
    }
}

fn refusal(builtin: &Builtin, span: Span) -> Op {
    desert(format!("the lanes have no `{}`", builtin.name), span)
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
