//! Code as a value: which code, and the locals that it captured.

use std::rc::Rc;

use super::bulk::Bulk;
use super::{Text, Value};
use crate::diagnostic::Result;

/// The body of a definition, quote or lambda, by its place in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CodeId {
    Unit(UnitId),
    /// A place in the table of built-ins.
    Builtin(u16),
}

pub struct Closure {
    pub code: CodeId,
    /// How it prints.
    pub text: Text,
    captures: Vec<Value>,
    bulk: Bulk,
}

impl Closure {
    pub fn new(code: CodeId, text: Text, captures: Vec<Value>) -> Result<Rc<Self>> {
        let mut bulk = Bulk::of(&captures);
        bulk.check(&captures)?;
        Ok(Rc::new(Self { code, text, captures, bulk }))
    }

    /// For no captures, or ones that have been in one closure before.
    pub fn within_limits(code: CodeId, text: Text, captures: Vec<Value>) -> Rc<Self> {
        Rc::new(Self { code, text, bulk: Bulk::of(&captures), captures })
    }

    #[inline]
    pub fn captures(&self) -> &[Value] {
        &self.captures
    }

    pub(super) fn bulk(&self) -> Bulk {
        self.bulk
    }
}
