//! Reading and writing variables.

use super::{Flow, Machine};
use crate::diagnostic::{Result, Span};
use crate::tree::{self, LocalId, Variable};
use crate::value::Value;
use crate::world::GlobalId;

/// Where a variable lives. Nodes are generic over it, so they have no branch for that.
pub(super) trait Slot: Copy + Into<Variable> + 'static {
    /// What it holds, without evaluating a quote.
    fn peek(self, m: &Machine) -> Option<&Value>;

    /// What it holds, unless it is unset or pinned.
    fn peek_mut(self, m: &mut Machine) -> Option<&mut Value>;

    #[inline(always)]
    fn peek_int(self, m: &Machine) -> Option<i64> {
        if let Some(Value::Int(n)) = self.peek(m) { Some(*n) } else { None }
    }

    /// Stores `n` if the variable holds a small whole number already, and says whether it did.
    #[inline(always)]
    fn overwrite_int(self, m: &mut Machine, n: i64) -> bool {
        let Some(Value::Int(old)) = self.peek_mut(m) else { return false };
        *old = n;
        true
    }

    #[inline(always)]
    fn assign(self, m: &mut Machine, value: Value, span: &Span) -> Flow<()> {
        match self.peek_mut(m) {
            Some(old) if old.is_inline() => {
                std::mem::forget(std::mem::replace(old, value));
                Ok(())
            }
            _ => {
                let assigned = m.assign(self.into(), value);
                m.at(*span, assigned)
            }
        }
    }
}

impl Slot for LocalId {
    #[inline(always)]
    fn peek(self, m: &Machine) -> Option<&Value> {
        m.stack.get(m.base + self.0 as usize)
    }

    #[inline(always)]
    fn peek_mut(self, m: &mut Machine) -> Option<&mut Value> {
        m.stack.get_mut(m.base + self.0 as usize)
    }
}

impl Slot for GlobalId {
    #[inline(always)]
    fn peek(self, m: &Machine) -> Option<&Value> {
        m.world.get(self)
    }

    #[inline(always)]
    fn peek_mut(self, m: &mut Machine) -> Option<&mut Value> {
        m.world.globals.get_mut(self.0 as usize).filter(|global| !global.pinned)?.value.as_mut()
    }
}

impl Slot for Variable {
    #[inline(always)]
    fn peek(self, m: &Machine) -> Option<&Value> {
        match self {
            Self::Local(local) => local.peek(m),
            Self::Global(global) => global.peek(m),
        }
    }

    #[inline(always)]
    fn peek_mut(self, m: &mut Machine) -> Option<&mut Value> {
        match self {
            Self::Local(local) => local.peek_mut(m),
            Self::Global(global) => global.peek_mut(m),
        }
    }
}

impl Machine {
    /// The value of a bare name.
    #[inline(never)]
    pub(super) fn mention(&mut self, variable: Variable, span: &Span) -> Flow<Value> {
        match (variable.peek(self), variable) {
            (Some(quote @ Value::Quote(_)), _) => self.run_quote(quote.clone(), span),
            (Some(value), _) => Ok(value.clone()),
            (None, Variable::Global(global)) => self.mention_unset(global, *span),
            (None, Variable::Local(_)) => unreachable!("a frame has a slot for each of its locals"),
        }
    }

    #[cold]
    fn mention_unset(&mut self, global: GlobalId, span: Span) -> Flow<Value> {
        match self.shared.program.fallback(global, &self.world) {
            Some(builtin) if builtin.runs_bare() => {
                let result = builtin.call(self, &mut []);
                self.at(span, result)
            }
            Some(builtin) => Ok(builtin.to_value()),
            None => Err(self.fail(self.unset_error(global, span), span)),
        }
    }

    pub fn unset_error(&self, global: GlobalId, span: Span) -> crate::diagnostic::Diagnostic {
        let program = &self.shared.program;
        let known = program.variables(&self.world).map(|(name, _)| name);
        tree::unknown_name(program.global_name(global), span, program, known)
    }

    /// `variable set value`
    #[inline(never)]
    pub fn assign(&mut self, variable: Variable, value: Value) -> Result<()> {
        match variable {
            Variable::Local(local) => self.stack[self.base + local.0 as usize] = value,
            Variable::Global(global) if self.world[global].pinned => {}
            Variable::Global(global) if self.is_running(global) => {
                return Err(tree::set_while_running(self.shared.program.global_name(global)));
            }
            Variable::Global(global) => self.world[global].value = Some(value),
        }
        Ok(())
    }
}
