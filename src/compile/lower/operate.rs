//! Leaving an operation to the runtime.

use super::value::Val;
use super::{Assume, Flow, Lowering};
use crate::builtins::Primitive;
use crate::compile::flat::{Address, Binary, Operand, region};
use crate::compile::runtime::{Helper, MOST_REMEMBERED_BYTES, Operation, Site, Stop};
use crate::compile::types::*;
use crate::compile::word::{self, ARGUMENTS, MEMO_BYTES, MEMOS, MOST_ARGUMENTS, MOST_MEMOS};

/// How far apart the entries for one first operand and the next are.
const MEMO_STRIDE: u64 = 37;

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
            let is_symbol = result.may(TEXT) && self.gives_symbols(operation, operands);
            let result = if is_symbol { result.only(!COMPUTED_TEXT).or(SYMBOL) } else { result };
            let may_be_zero =
                operands.iter().any(|it| it.ty.may(NATURAL) && it.as_const().is_none());
            return self.memoised(site, [words[0], words[1]], may_be_zero, result);
        }
        for (at, word) in words.iter().enumerate().skip(3) {
            self.code.store(Address::fixed(ARGUMENTS + word::count(at)), *word);
        }
        let has_code = operands.iter().any(|it| self.study.types.has_code(it.ty));
        let helper = match operation {
            Operation::Roll(_) | Operation::Builtin(_) if !is_pure || has_code => Helper::Draw,
            _ if owns_first => Helper::Change,
            _ => Helper::Operate,
        };
        Ok(Val::new(self.helper(helper, &[site.into(), words[0], words[1], words[2]]), result))
    }

    /// Whether any text that it gives can be assumed to be interned, as a short part of a symbol is.
    fn gives_symbols(&self, operation: Operation, operands: &[Val]) -> bool {
        use Primitive::*;
        let shortens = match operation {
            Operation::Builtin(builtin) => {
                matches!(builtin.primitive, Some(First | Last | Take | Drop | Trim | Upper | Lower))
            }
            operation => operation == Operation::Index,
        };
        shortens
            && self.study.assume == Assume::Usual
            && operands.iter().all(|it| it.ty.is(IMMEDIATE))
            && self.study.heap.texts.longest_symbol() <= MOST_REMEMBERED_BYTES
    }

    /// A game has few cards, so taking the text of one apart is soon only a look-up. The operands
    /// that vary are the key, in a table for this site and its constants.
    fn memoised(
        &mut self,
        site: u64,
        operands: [Operand; 2],
        may_be_zero: bool,
        result: Ty,
    ) -> Flow<Val> {
        let call = |this: &mut Self| {
            let word = this.helper(Helper::Memoise, &[site.into(), operands[0], operands[1]]);
            let is_expected =
                if result.is(IMMEDIATE) { this.has_tag(word, 1, 0) } else { 1.into() };
            this.stop_unless(is_expected, Stop::Surprised).map(|()| word)
        };
        let constants = operands.map(|it| Some(it).filter(|it| matches!(it, Operand::Const(_))));
        let (table, _) = self.study.memos.insert_full((site, constants));
        if table >= MOST_MEMOS {
            return Ok(Val::new(call(self)?, result));
        }
        let varying =
            operands.iter().zip(constants).filter(|(_, it)| it.is_none()).map(|(it, _)| *it);
        let mut keys: Vec<Operand> = varying.collect();
        keys.extend(keys.is_empty().then_some(Operand::Const(word::NULL)));
        // Symbols and small numbers are numbered in a row, so few share an entry.
        let hash = keys.iter().fold(0.into(), |hash, key| {
            let strides = self.op(Binary::Mul, hash, MEMO_STRIDE);
            self.op(Binary::Add, strides, *key)
        });
        let scaled = self.op(Binary::Shl, hash, keys.len() as u64);
        let index = self.op(Binary::And, scaled, MEMO_BYTES - (8 << keys.len()));
        let start = Operand::Pointer(MEMOS + MEMO_BYTES * table as u64);
        let part =
            |at: usize| Address { index, ..Address::new(start, 8 * at as i32, region::MEMOS) };
        let (mut is_known, mut words) = (1.into(), Vec::new());
        for (at, key) in keys.iter().enumerate() {
            // With its bits flipped, no key is the zero that a table starts with.
            let (flipped, found) = (
                self.op(Binary::Xor, *key, if may_be_zero { !0 } else { 0 }),
                self.code.load(part(at)),
            );
            let is_same = self.op(Binary::Eq, found, flipped);
            is_known = self.code.both(is_known, is_same);
            words.push(flipped);
        }
        let find_out = |this: &mut Self| {
            let word = call(this)?;
            let bits = keys.iter().fold(word, |bits, key| this.op(Binary::Or, bits, *key));
            let are_immediate = this.has_tag(bits, 1, 0);
            this.when(are_immediate, |this| {
                words
                    .iter()
                    .chain([&word])
                    .enumerate()
                    .for_each(|(at, word)| this.code.store(part(at), *word));
                Ok(())
            })?;
            Ok(Val::new(word, result))
        };
        self.mostly(
            is_known,
            |this| Ok(Val::new(this.code.load(part(keys.len())), result)),
            find_out,
        )
    }
}
