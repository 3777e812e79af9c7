//! Lexical scope: which local a name means, and what deferred code captures.

use std::sync::Arc;

use foldhash::HashMap;

use super::Resolver;
use crate::diagnostic::Span;
use crate::syntax::ast::Name;
use crate::tree::{Local, LocalId, Role, UnitKind, Variable};

/// The unit or statement being resolved.
#[derive(Default)]
pub(super) struct Frame {
    /// `None` for a statement.
    pub unit: Option<UnitKind>,
    pub locals: Vec<Local>,
    /// Each captured local of the frame outside, and its slot in this one.
    pub captures: Vec<(LocalId, LocalId)>,
    pub in_loop: bool,
    pub can_return: bool,
    pub open_scopes: usize,
    /// The locals that each name can mean, innermost last.
    visible: HashMap<Arc<str>, Vec<LocalId>>,
    /// The locals of the open scopes, in the order of declaration.
    declared: Vec<LocalId>,
}

impl Frame {
    pub fn of_unit(kind: UnitKind) -> Self {
        Self { unit: Some(kind), can_return: true, ..Self::default() }
    }

    pub fn find(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name)?.last().copied()
    }

    /// A new slot, which no name means yet.
    pub fn add(&mut self, name: &str, role: Role, span: Span) -> LocalId {
        self.locals.push(Local { name: name.into(), role, span });
        LocalId(self.locals.len() as u32 - 1)
    }

    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }

    pub fn reveal(&mut self, id: LocalId) {
        self.visible.entry(self.local(id).name.clone()).or_default().push(id);
    }

    /// The local called `name`, captured through the `outer` frames if need be.
    fn find_or_capture(&mut self, name: &str, outer: &mut [Frame]) -> Option<LocalId> {
        self.find(name).or_else(|| {
            let (parent, beyond) = outer.split_last_mut()?;
            let outside = parent.find_or_capture(name, beyond)?;
            let inside = self.add(name, Role::Captured, parent.local(outside).span);
            self.captures.push((outside, inside));
            self.reveal(inside);
            Some(inside)
        })
    }
}

impl Resolver<'_> {
    pub(super) fn variable(&mut self, name: &str) -> Variable {
        match self.frame.find_or_capture(name, &mut self.outer_frames) {
            Some(local) => Variable::Local(local),
            None => Variable::Global(self.program.intern(name)),
        }
    }

    pub(super) fn declare(&mut self, name: &Name, role: Role) -> LocalId {
        let id = self.frame.add(&name.text, role, name.span);
        self.frame.reveal(id);
        self.frame.declared.push(id);
        id
    }

    pub(super) fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let declared_before = self.frame.declared.len();
        self.frame.open_scopes += 1;
        let result = resolve(self);
        let Frame { open_scopes, declared, visible, locals, .. } = &mut self.frame;
        *open_scopes -= 1;
        for id in declared.drain(declared_before..) {
            visible.get_mut(&locals[id.0 as usize].name).and_then(Vec::pop);
        }
        result
    }
}
