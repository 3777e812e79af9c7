//! Array and dictionary literals, indices and fields.

use super::code::{Mention, Operand, Shape};
use super::variables::Slot;
use super::{Code, Compiler, Flow, Machine};
use crate::diagnostic::Span;
use crate::tree::Node;
use crate::value::{Dict, Entries, Text, Value, index};

impl Compiler<'_> {
    pub(super) fn array(self, items: &[Node], span: Span) -> Code {
        let items = self.codes(items);
        let constants: Option<Vec<Value>> = items.iter().map(Code::as_constant).collect();
        if let Some(Ok(array)) = constants.map(Value::array) {
            return Code::constant(array);
        }
        Code::new(move |m| {
            let mut values = Vec::with_capacity(items.len());
            for item in &items {
                values.push(item.eval(m)?);
            }
            m.at(span, Value::array(values))
        })
    }

    pub(super) fn dict(self, entries: &[(Node, Node)], span: Span) -> Code {
        let entries: Box<[_]> =
            entries.iter().map(|(key, value)| (self.code(key), self.code(value))).collect();
        let constants: Option<Vec<_>> =
            entries.iter().map(|(key, value)| key.as_constant().zip(value.as_constant())).collect();
        if let Some(Ok(dict)) = constants.map(Value::dict) {
            return Code::constant(dict);
        }
        Code::new(move |m| {
            let mut dict = Entries::with_capacity_and_hasher(entries.len(), Default::default());
            for (key, value) in &entries {
                dict.insert(key.eval(m)?, value.eval(m)?);
            }
            m.at(span, Dict::new(dict).map(Value::Dict))
        })
    }

    pub(super) fn index(self, base: &Node, index: &Node, span: Span) -> Code {
        let index = self.code(index);
        match self.code(base) {
            Code(Shape::Local(base)) => index_variable(base, index, span),
            Code(Shape::Global(base)) => index_variable(base, index, span),
            base => Code::new(move |m| look_up(m, &base, &index, &span)),
        }
    }

    pub(super) fn field(self, base: &Node, name: &str, span: Span) -> Code {
        let (base, name) = (self.code(base), Value::Text(Text::within_limit(name)));
        Code::new(move |m| {
            let base = base.eval(m)?;
            let part = m.at(span, index::field(&base, &name))?;
            m.settle(part, &span)
        })
    }
}

/// Reads a small number straight out of the variable's array.
fn index_variable<S: Slot>(base: Mention<S>, index: Code, span: Span) -> Code {
    Code::new(move |m| {
        if let Some(at) = index.peek_int(m)
            && let Some(Value::Array(items)) = base.slot.peek(m)
            && let Some(Value::Int(n)) = items.get(at as usize)
        {
            return Ok(Value::Int(*n));
        }
        look_up(m, &base, &index, &span)
    })
}

#[inline(never)]
fn look_up(m: &mut Machine, base: &impl Operand, index: &Code, span: &Span) -> Flow<Value> {
    let (base, index) = (base.eval(m)?, index.eval(m)?);
    let part = m.at(*span, index::get(&base, &index))?;
    index.discard();
    m.settle(part, span)
}
