//! Making closures, and moving the bodies of known ones into the plan's frame.

use std::sync::Arc;

use super::knowledge::{Holds, Known};
use super::{Folded, MOST_CONSTANT_ITEMS, Pass, sequence};
use crate::diagnostic::Span;
use crate::limits::OPERATOR_CHAIN;
use crate::tree::{Deferred, LocalId, Node, NodeKind, Unit};
use crate::value::{Closure, CodeId, Text, UnitId, Value};
use crate::world::GlobalId;

/// With more locals than this, the plan has been inlined enough.
const MOST_LOCALS: usize = 5_000;

/// A unit that has been given slots in the plan's frame.
pub(super) struct Placed<'a> {
    id: UnitId,
    pub unit: &'a Arc<Unit>,
    first_local: u32,
}

impl Placed<'_> {
    pub fn params(&self) -> impl Iterator<Item = LocalId> + use<> {
        (self.first_local..).take(self.unit.param_count).map(LocalId)
    }
}

impl Known {
    pub(super) fn unit(&self) -> Option<UnitId> {
        match self {
            Self::Closure { unit, .. } => Some(*unit),
            Self::Value(Value::Quote(closure) | Value::Function(closure)) => match closure.code {
                CodeId::Unit(unit) => Some(unit),
                CodeId::Builtin(_) => None,
            },
            _ => None,
        }
    }
}

impl<'a> Pass<'a> {
    pub(super) fn define(&mut self, global: GlobalId, code: &Deferred, span: Span) -> Folded {
        if self.start.world.is_pinned(global) {
            return Folded::constant(Value::Null, span);
        }
        let is_quote = self.program.unit(code.unit).param_count == 0;
        let (code, copies, known) = self.capture(code, is_quote, span);
        self.facts.set(global.into(), known);
        Folded::new(NodeKind::Define { global, code }, Known::Value(Value::Null), span)
            .after(copies)
    }

    pub(super) fn closure(&mut self, code: &Deferred, is_quote: bool, span: Span) -> Folded {
        match self.capture(code, is_quote, span) {
            (_, _, Known::Value(value)) => Folded::constant(value, span),
            (code, copies, known) => {
                let kind = if is_quote { NodeKind::Quote(code) } else { NodeKind::Lambda(code) };
                Folded::new(kind, known, span).after(copies)
            }
        }
    }

    pub(super) fn in_frame(&self, code: &Deferred) -> Deferred {
        Deferred {
            unit: code.unit,
            captures: code.captures.iter().map(|local| self.local(*local)).collect(),
        }
    }

    /// `code` in the plan's frame, the stores that copy its captures, and what is known of it.
    fn capture(
        &mut self,
        code: &Deferred,
        is_quote: bool,
        span: Span,
    ) -> (Deferred, Vec<Node>, Known) {
        let (code, unit) = (self.in_frame(code), code.unit);
        let captured: Vec<Known> =
            code.captures.iter().map(|local| self.known((*local).into())).collect();
        let text = Text::within_limit(&*self.program.unit(unit).text);
        let values: Option<Vec<Value>> =
            captured.iter().map(|known| known.value().cloned()).collect();
        let wrap = if is_quote { Value::Quote } else { Value::Function };
        if let Some(Ok(value)) =
            values.map(|values| Closure::new(CodeId::Unit(unit), text, values).map(wrap))
            && value.item_count() <= MOST_CONSTANT_ITEMS
        {
            return (code, Vec::new(), Known::Value(value));
        }
        // A quote cannot be copied by reading it.
        if captured.iter().any(Known::may_be_quote) {
            return (
                code,
                Vec::new(),
                Known::Unknown(if is_quote { Holds::Quotes } else { Holds::Functions }),
            );
        }
        let (mut holders, mut copies) = (Vec::new(), Vec::new());
        for local in &code.captures {
            let holder = self.temporary(&self.locals[local.0 as usize].name.clone(), span);
            let value = self.mention((*local).into(), span);
            copies.push(self.bind(holder, value));
            holders.push(holder);
        }
        (code, copies, Known::Closure { unit, is_quote, holders })
    }

    fn bind(&mut self, local: LocalId, value: Folded) -> Node {
        let span = value.node.span;
        self.facts.set(local.into(), value.known);
        Node::set(local.into(), value.node, span)
    }

    /// Gives the unit of `callee` its slots, if it takes `arg_count` arguments and is not recursive.
    pub(super) fn place_unit(&mut self, callee: &Known, arg_count: usize) -> Option<Placed<'a>> {
        let id = callee.unit()?;
        let (unit, first_local) = (self.program.unit(id), self.locals.len() as u32);
        let has_room = self.locals.len() < MOST_LOCALS && self.depth < OPERATOR_CHAIN / 2;
        if unit.param_count != arg_count || !has_room || self.inlining.contains(&id) {
            return None;
        }
        self.locals.extend_from_slice(&unit.locals);
        Some(Placed { id, unit, first_local })
    }

    /// The body of `placed`, once its parameters are set, and whether it has a `return`.
    pub(super) fn inline_body(
        &mut self,
        callee: &Known,
        placed: &Placed,
        span: Span,
    ) -> (Folded, bool) {
        let Placed { id, unit, first_local } = *placed;
        let captured: Vec<Folded> = match callee {
            Known::Closure { holders, .. } => {
                holders.iter().map(|id| self.mention((*id).into(), span)).collect()
            }
            Known::Value(Value::Quote(closure) | Value::Function(closure)) => closure
                .captures()
                .iter()
                .map(|value| Folded::constant(value.clone(), span))
                .collect(),
            _ => Vec::new(),
        };
        let bind = |(local, value): (&LocalId, _)| self.bind(LocalId(first_local + local.0), value);
        let prologue: Vec<Node> = unit.captures.iter().zip(captured).map(bind).collect();
        let outer = std::mem::replace(&mut self.first_local, first_local);
        self.inlining.push(id);
        let (body, has_return) = self.returning(&unit.body);
        self.inlining.pop();
        self.first_local = outer;
        self.facts.forget(first_local..first_local + unit.locals.len() as u32);
        (body.after(prologue), has_return)
    }

    /// A call of a known function, or a mention of a known quote, with its body in place.
    pub(super) fn inline_call(
        &mut self,
        callee: &Known,
        args: &[Node],
        span: Span,
    ) -> Option<Folded> {
        let placed = self.place_unit(callee, args.len())?;
        let bind = |(param, arg)| {
            let arg = self.expression(arg);
            self.bind(param, arg)
        };
        let bindings: Vec<Node> = placed.params().zip(args).map(bind).collect();
        let (body, has_return) = self.inline_body(callee, &placed, span);
        let wrap = |body: Node| match body.kind {
            NodeKind::Const(_) => body,
            _ => Node::new(
                NodeKind::Inlined { name: placed.unit.name.clone(), body: Box::new(body) },
                span,
            ),
        };
        // The call's result is a quote, which runs next. A quote may yield itself.
        self.inlining.push(placed.id);
        let next = (body.known.is_quote() && !has_return)
            .then(|| self.inline_call(&body.known, &[], span));
        self.inlining.pop();
        let call = match next.flatten() {
            Some(next) => next.after([wrap(sequence([body.node], Node::null(span), span))]),
            None if body.known.may_be_quote() => {
                let kind =
                    NodeKind::Inlined { name: placed.unit.name.clone(), body: Box::new(body.node) };
                Folded::new(kind, self.run_hidden_quote(span), span)
            }
            None => Folded { node: wrap(body.node), known: body.known },
        };
        Some(call.after(bindings))
    }
}
