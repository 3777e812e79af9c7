//! Making closures, and moving the bodies of known ones into the caller's frame.

use std::sync::Arc;

use super::expressions::is_small;
use super::knowledge::Known;
use super::{Folded, Pass};
use crate::diagnostic::Span;
use crate::ir::build::{constant, inlined, sequence};
use crate::limits::OPERATOR_CHAIN;
use crate::tree::{Deferred, LocalId, Node, NodeKind};
use crate::value::{Closure, CodeId, Datum, Text, UnitId, Value};
use crate::world::GlobalId;

impl Pass<'_> {
    pub(super) fn define(&mut self, global: GlobalId, code: &Deferred, span: Span) -> Folded {
        if self.is_pinned(global.into()) {
            return self.fold_to(Value::Null, span);
        }
        let (code, known) = self.capture(code, self.module.unit(code.unit).param_count == 0);
        code.captures.iter().for_each(|local| self.note_input((*local).into()));
        self.assign(global.into(), known);
        Folded::new(NodeKind::Define { global, code }, Known::Value(Value::Null), span)
    }

    pub(super) fn closure(&mut self, code: &Deferred, is_quote: bool, span: Span) -> Folded {
        let (code, known) = self.capture(code, is_quote);
        if let Known::Value(value) = known {
            return self.fold_to(value, span);
        }
        code.captures.iter().for_each(|local| self.note_input((*local).into()));
        Folded::new(
            if is_quote { NodeKind::Quote(code) } else { NodeKind::Lambda(code) },
            known,
            span,
        )
    }

    /// `code` in the new frame, and what is known of the closure that it makes.
    fn capture(&mut self, code: &Deferred, is_quote: bool) -> (Deferred, Known) {
        let unit = code.unit;
        let captures: Vec<LocalId> = code.captures.iter().map(|local| self.local(*local)).collect();
        let values: Option<Vec<Value>> =
            captures.iter().map(|local| self.known((*local).into()).value().cloned()).collect();
        let closure = values.and_then(|values| {
            let text = Text::within_limit(&*self.module.unit(unit).text);
            Closure::new(CodeId::Unit(unit), text, values).ok()
        });
        let value = closure.map(if is_quote { Value::Quote } else { Value::Function });
        self.clock += 1;
        let known = match value.filter(is_small) {
            Some(value) => Known::Value(value),
            None => Known::Closure { unit, is_quote, captures: captures.clone(), made: self.clock },
        };
        (Deferred { unit, captures }, known)
    }

    /// The unit that a call of `callee` enters, if its body may be put here.
    pub(super) fn inlinable(&self, callee: &Known, arg_count: usize) -> Option<UnitId> {
        let unit = self.module.callable(callee.unit()?, arg_count)?;
        let has_captures = match callee {
            Known::Closure { captures, made, .. } => {
                captures.iter().all(|local| self.stored_at.get(local).is_none_or(|at| at < made))
            }
            _ => true,
        };
        let has_room = self.shared.room > 0 && self.depth < OPERATOR_CHAIN / 2;
        let is_apart = self.shared.kept_apart.contains(&unit) || self.inlining.contains(&unit);
        (has_captures && has_room && !is_apart).then_some(unit)
    }

    /// The slots for the parameters of `unit`, its body once they are set, and whether that has a
    /// `return`. A captured local cannot be set inside, so the one that it came from stands for it.
    pub(super) fn inline_body(
        &mut self,
        id: UnitId,
        callee: &Known,
        args: Vec<Known>,
        span: Span,
    ) -> (Vec<LocalId>, (Folded, bool)) {
        let (unit, first) = (self.module.unit(id), self.locals.len() as u32);
        self.shared.has_changed = true;
        self.locals.extend_from_slice(&unit.locals);
        let own: Vec<LocalId> = (first..self.locals.len() as u32).map(LocalId).collect();
        let (mut slots, mut prologue) = (own.clone(), Vec::new());
        for (at, inside) in unit.captures.iter().enumerate() {
            let slot = &mut slots[inside.0 as usize];
            match callee {
                Known::Closure { captures, .. } => *slot = captures[at],
                Known::Value(Value::Quote(closure) | Value::Function(closure)) => {
                    let Folded { node, known } =
                        Folded::constant(closure.captures()[at].clone(), span);
                    self.assign((*slot).into(), known);
                    prologue.push(Node::set((*slot).into(), node, span));
                }
                _ => unreachable!("only code is called"),
            }
        }
        own.iter().zip(args).for_each(|(param, arg)| self.assign((*param).into(), arg));
        let outer = (self.owner.replace(id), std::mem::replace(&mut self.slots, slots));
        self.inlining.push(id);
        let (body, has_return) = self.returning(&unit.body);
        self.inlining.pop();
        (self.owner, self.slots) = outer;
        if !matches!(body.known, Known::Closure { .. }) {
            own.iter().for_each(|local| self.facts.forget(*local));
        }
        (own[..unit.param_count].to_vec(), (body.after(prologue), has_return))
    }

    /// A call of a known function, or a mention of a known quote, with its body in place.
    pub(super) fn inline_call(
        &mut self,
        site: &Node,
        unit: UnitId,
        callee: &Known,
        args: Vec<Folded>,
    ) -> Folded {
        let (args, known): (Vec<Node>, _) = args.into_iter().map(|it| (it.node, it.known)).unzip();
        let (params, body) = self.inline_body(unit, callee, known, site.span);
        let bind = |(param, arg): (LocalId, Node)| {
            let span = arg.span;
            Node::set(param.into(), arg, span)
        };
        // A quote may yield itself.
        self.inlining.push(unit);
        let name = &self.module.unit(unit).name;
        let call = self.conclude(site, name, body, self.analysis.may_yield_quote(unit));
        self.inlining.pop();
        call.after(params.into_iter().zip(args).map(bind))
    }

    /// A call whose body has been walked. If that gives a quote, the quote runs next.
    pub(super) fn conclude(
        &mut self,
        site: &Node,
        name: &Arc<str>,
        (body, has_return): (Folded, bool),
        may_yield_quote: bool,
    ) -> Folded {
        let span = site.span;
        let wrap = |body: Node| match body.kind {
            NodeKind::Const(_) => body,
            _ => inlined(name, body, span),
        };
        if !has_return && let Some(next) = self.run_quote(site, &body.known) {
            return next.after([wrap(sequence([body.node], Node::null(span), span))]);
        }
        if body.known.is_quote() || may_yield_quote && body.known.may_be_quote() {
            self.run_hidden(site);
            return Folded { node: inlined(name, body.node, span), known: Known::Unknown };
        }
        Folded { node: wrap(body.node), known: body.known }
    }

    /// What a known quote gives: its body, or else a call of it as a function of no arguments.
    pub(super) fn run_quote(&mut self, site: &Node, quote: &Known) -> Option<Folded> {
        if !quote.is_quote() {
            return None;
        }
        if let Some(unit) = self.inlinable(quote, 0) {
            return Some(self.inline_call(site, unit, quote, Vec::new()));
        }
        let Value::Quote(closure) = quote.value().filter(|it| is_small(it))? else { return None };
        let function = constant(Datum::from(&Value::Function(closure.clone())), site.span);
        self.shared.has_changed = true;
        self.run_hidden(site);
        Some(Folded::unknown(
            NodeKind::Call { callee: Box::new(function), args: Vec::new() },
            site.span,
        ))
    }
}
