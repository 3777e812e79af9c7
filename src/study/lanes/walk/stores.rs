//! Reading and setting variables, and their parts.

use super::variable::Layer;
use super::{Flow, Walk};
use crate::diagnostic::Span;
use crate::study::lanes::code::{Op, Slot, Update};
use crate::study::lanes::compute::Operation;
use crate::study::lanes::wide::Wide;

impl Walk<'_> {
    #[inline]
    pub(super) fn read(&mut self, slot: Slot, span: Span) -> Flow {
        match self.variables[slot.0].layer_for(&self.active, &mut self.calculator.symbols) {
            Some(layer) if layer.lanes.covers(&self.active) => Ok(layer.value.clone()),
            _ => Err(self.desert("this name is unset, or holds a quote", span)),
        }
    }

    #[inline(never)]
    pub(super) fn set(&mut self, slot: Slot, value: &Op, merges: bool) -> Flow<()> {
        let value = self.eval(value)?;
        self.store(slot, value, merges);
        Ok(())
    }

    #[inline]
    pub(super) fn store(&mut self, slot: Slot, value: Wide, merges: bool) {
        let (variable, layer) =
            (&mut self.variables[slot.0], Layer { lanes: self.active.clone(), value });
        if merges {
            variable.store(layer, &mut self.calculator.symbols);
        } else {
            *variable = Some(layer).into();
        }
    }

    #[inline(never)]
    pub(super) fn update(&mut self, update: &Update) -> Flow<()> {
        let args = self.eval_all(&update.args)?;
        let (path, value) = (&args[..args.len() - 1], &args[args.len() - 1]);
        self.count_steps(path.len());
        if self.update_in_place(update, path, value).is_none() {
            let whole = self.read(update.slot, update.span)?;
            let whole = self.replaced(whole, path, &update.are_fields, value, update.span)?;
            self.store(update.slot, whole, update.merges);
        }
        Ok(())
    }

    fn update_in_place(&mut self, update: &Update, path: &[Wide], value: &Wide) -> Option<()> {
        let layer =
            self.variables[update.slot.0].layer_for(&self.active, &mut self.calculator.symbols);
        let Layer { lanes, value: whole } =
            layer.filter(|layer| layer.lanes.covers(&self.active))?;
        if !update.merges {
            *lanes = self.active.clone();
        }
        // What is the same in every lane is better left so, since it can be a table.
        let is_same = |part: &Wide| part.same().is_some();
        if is_same(whole) && is_same(value) && path.iter().all(is_same) {
            return None;
        }
        self.calculator.put_in_place(whole, path, value, &self.active, lanes)
    }

    /// A copy of `whole` with `value` at the end of `path`.
    fn replaced(
        &mut self,
        whole: Wide,
        path: &[Wide],
        are_fields: &[bool],
        value: &Wide,
        span: Span,
    ) -> Flow {
        let (get, put) = match are_fields[0] {
            true => (Operation::Field, Operation::PutField),
            false => (Operation::Index, Operation::Put),
        };
        let part = if path.len() == 1 {
            value.clone()
        } else {
            let inner = self.apply(get, &[whole.clone(), path[0].clone()], span)?;
            self.replaced(inner, &path[1..], &are_fields[1..], value, span)?
        };
        self.apply(put, &[path[0].clone(), part, whole], span)
    }
}
