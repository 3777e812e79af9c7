//! Deferred code: definitions, quotes and lambdas each become a unit with a frame of its own.

use std::sync::Arc;

use super::Resolver;
use super::scope::Frame;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Expr, Name};
use crate::syntax::{brief, print};
use crate::tree::check::is_plainly_data;
use crate::tree::{Deferred, LocalId, Node, NodeKind, Role, Unit, UnitKind};
use crate::value::UnitId;

/// Deferred code that is nested deeper than this prints only its start.
const WHOLLY_PRINTED_DEPTH: usize = 8;

impl Resolver<'_> {
    /// How deferred code prints as a value. Each level holds the text of all those inside it.
    pub(super) fn source_of(&self, code: &Expr) -> String {
        if self.outer_frames.len() < WHOLLY_PRINTED_DEPTH { print(code) } else { brief(code) }
    }

    pub(super) fn defer(
        &mut self,
        kind: UnitKind,
        params: &[Name],
        defaults: &[Expr],
        body: &Expr,
        text: String,
    ) -> Deferred {
        self.outer_frames.push(std::mem::replace(&mut self.frame, Frame::of_unit(kind)));
        let defaults = self.parameters(params, defaults);
        let body = self.scoped(|this| this.node(body));
        let outer = self.outer_frames.pop().unwrap_or_default();
        let Frame { locals, captures, .. } = std::mem::replace(&mut self.frame, outer);
        let (outside, captures) = captures.into_iter().unzip();
        let text: Arc<str> = text.into();
        let name = match kind {
            UnitKind::Definition(_) => text.clone(),
            UnitKind::Quote => "quote".into(),
            UnitKind::Lambda => "->".into(),
        };
        let (param_count, shorter) = (params.len(), Vec::new());
        let gives_data = is_plainly_data(&body);
        let mut unit =
            Unit { kind, name, text, param_count, shorter, captures, locals, body, gives_data };
        let shorter = (0..defaults.len()).map(|given| self.overload(&unit, &defaults[given..]));
        unit.shorter = shorter.collect();
        Deferred { unit: self.add_unit(unit), captures: outside }
    }

    /// Declares the parameters, and gives the store of each default, which sees only those before it.
    fn parameters(&mut self, params: &[Name], defaults: &[Expr]) -> Vec<Node> {
        let add = |param: &Name| self.frame.add(&param.text, Role::Parameter, param.span);
        let slots: Vec<LocalId> = params.iter().map(add).collect();
        let required = params.len() - defaults.len();
        slots[..required].iter().for_each(|slot| self.frame.reveal(*slot));
        let mut stores = Vec::new();
        for (position, default) in (required..).zip(defaults) {
            default.each_name(&mut |Name { text, span }| {
                if params[position + 1..].iter().any(|later| later.text == text) {
                    let error =
                        Diagnostic::error("a default can use only the parameters before it");
                    let hint = format!("move `{text}` before `{}`", params[position].text);
                    self.errors.push(error.at(span).hint(hint));
                }
            });
            let value = *self.branch(default);
            stores.push(Node::set(slots[position].into(), value, params[position].span));
            self.frame.reveal(slots[position]);
        }
        stores
    }

    /// `whole` without its last parameters, which `defaults` set.
    fn overload(&mut self, whole: &Unit, defaults: &[Node]) -> UnitId {
        let statements = defaults.iter().chain([&whole.body]).cloned().collect();
        let body = Node::new(NodeKind::Block(statements), whole.body.span);
        let param_count = whole.param_count - defaults.len();
        self.add_unit(Unit { param_count, body, ..whole.clone() })
    }

    pub(super) fn add_unit(&mut self, unit: Unit) -> UnitId {
        self.program.units.push(Arc::new(unit));
        UnitId(self.program.units.len() as u32 - 1)
    }
}
