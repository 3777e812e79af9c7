//! Leaving an operation to the runtime.

use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::flat::{Address, Binary, Operand};
use crate::compile::runtime::{Helper, Operation, Site};
use crate::compile::types::{IMMEDIATE, SCALAR, Ty};
use crate::compile::word::{self, ARGUMENTS, MEMO, MOST_ARGUMENTS};

impl Lowering<'_, '_> {
    /// It borrows the operands.
    pub fn operate(&mut self, operation: Operation, operands: &[Val]) -> Flow<Val> {
        let result = self.result_type(operation, operands);
        self.operate_as(operation, operands, false, result)
    }

    pub fn operate_as(
        &mut self,
        operation: Operation,
        operands: &[Val],
        owns_first: bool,
        result: Ty,
    ) -> Flow<Val> {
        self.reached(Val::new(0.into(), result))?;
        if operands.len() > MOST_ARGUMENTS {
            self.study.refuse("a call in it has too many arguments");
            return self.fail();
        }
        let (operand_count, span) = (operands.len(), self.span);
        let sites = &mut self.study.sites;
        let is_same = |site: &Site| {
            (site.operation, site.operand_count, site.owns_first, site.result)
                == (operation, operand_count, owns_first, result)
        };
        let site = sites.iter().position(is_same).unwrap_or_else(|| {
            sites.push(Site { operation, operand_count, owns_first, result, span });
            sites.len() - 1
        }) as u64;
        let mut words: Vec<Operand> = operands.iter().map(|operand| self.word(*operand)).collect();
        words.resize(words.len().max(3), 0.into());
        let is_pure = match operation {
            Operation::Builtin(builtin) => {
                builtin.effect.is_self_contained() && !builtin.effect.draws()
            }
            Operation::Unary(_) | Operation::Binary(_) | Operation::Logic(_) | Operation::Index => {
                true
            }
            Operation::Field | Operation::Items | Operation::Store { .. } | Operation::Roll(_) => {
                false
            }
        };
        let is_single = |ty: Ty| ty.is(SCALAR) && ty.may(IMMEDIATE);
        if is_pure
            && operand_count <= 2
            && is_single(result)
            && operands.iter().all(|it| is_single(it.ty))
        {
            return self.memoised(site, words[0], words[1], result);
        }
        for (at, word) in words.iter().enumerate().skip(3) {
            self.code.store(Address::fixed(ARGUMENTS + word::count(at)), *word);
        }
        Ok(Val::new(
            self.helper(Helper::Operate, &[site.into(), words[0], words[1], words[2]]),
            result,
        ))
    }

    /// A game has few cards, so taking the text of one apart is soon only a look-up.
    fn memoised(&mut self, site: u64, a: Operand, b: Operand, result: Ty) -> Flow<Val> {
        let strides = self.op(Binary::Mul, b, word::MEMO_ARGUMENT_STRIDE);
        let rest = self.op(Binary::Add, strides, site * word::MEMO_SITE_STRIDE);
        let hash = self.op(Binary::Add, a, rest);
        let index = self.op(Binary::And, hash, word::MEMO_MASK);
        let entry = self.op(Binary::Mul, index, word::MEMO_ENTRY_BYTES / 8);
        let part = |at: i32| Address::heap(entry, MEMO as i32 + 8 * at);
        let mut difference = Operand::Const(0);
        for (at, expected) in (0..).zip([(site + 1).into(), a, b]) {
            let found = self.code.load(part(at));
            let differs = self.op(Binary::Xor, found, expected);
            difference = self.op(Binary::Or, difference, differs);
        }
        let is_known = self.op(Binary::Eq, difference, 0);
        self.mostly(
            is_known,
            |this| Ok(Val::new(this.code.load(part(3)), result)),
            |this| Ok(Val::new(this.helper(Helper::Memoise, &[site.into(), a, b]), result)),
        )
    }
}
