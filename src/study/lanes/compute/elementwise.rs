//! Operators and number functions reaching into arrays and dictionaries.

use std::rc::Rc;

use super::{Calculator, Named, Operation};
use crate::study::lanes::column::{Mask, Test};
use crate::study::lanes::wide::{Parts, Wide};
use crate::syntax::ast::BinaryOp;

impl Operation {
    /// Whether, on these arguments, it goes element by element.
    #[inline]
    pub(super) fn reaches_inside(self, args: &[Wide]) -> bool {
        let is_plain = |arg: &Wide| arg.is_collection() || arg.is_number() || arg.is_boolean();
        match self {
            // With text it joins instead.
            Self::Binary(BinaryOp::Add) => args.iter().all(is_plain),
            Self::Binary(op) => !matches!(op, BinaryOp::In | BinaryOp::NotIn | BinaryOp::Range),
            Self::Unary(_) | Self::Logic(_) => true,
            Self::Builtin(Named(builtin)) => match (builtin.name, args) {
                ("min" | "max" | "log" | "combinations", [_, _]) => true,
                ("abs" | "sign" | "floor" | "ceil" | "round", [_]) => true,
                ("sqrt" | "exp" | "log" | "factorial", [_]) => true,
                ("round", [_, places]) => places.ints().is_some(),
                ("clamp", [_, Wide::Same(low), Wide::Same(high)]) => {
                    args[1].is_number() && args[2].is_number() && low <= high
                }
                _ => false,
            },
            _ => false,
        }
    }
}

impl Calculator {
    /// Pairs the parts of the arguments that have them, and repeats the others.
    pub(super) fn elementwise(
        &mut self,
        operation: Operation,
        args: &[Wide],
        lanes: &Mask,
    ) -> Option<Wide> {
        let parts_of =
            |arg: &Wide| if arg.is_single() { Some(None) } else { arg.parts(lanes).map(Some) };
        let parts: Vec<Option<Rc<Parts>>> = args.iter().map(parts_of).collect::<Option<_>>()?;
        let mut wholes = parts.iter().flatten();
        let first = wholes.next()?;
        let is_alike = |other: &Rc<Parts>| {
            first.shape.matches(&other.shape)
                && first.len().lanes_where(Test::Equal, &other.len(), lanes).covers(lanes)
        };
        if !wholes.all(is_alike) {
            return None;
        }
        let mut inner = args.to_vec();
        self.map_parts(first, lanes, |this, position, lanes| {
            for (arg, parts) in inner.iter_mut().zip(&parts) {
                if let Some(parts) = parts {
                    *arg = parts.items[position].clone();
                }
            }
            this.at_once(operation, &inner, lanes)
        })
    }

    /// A value of the shape of `parts`. `item` is given each position, and the lanes that have it.
    pub(super) fn map_parts(
        &mut self,
        parts: &Parts,
        lanes: &Mask,
        mut item: impl FnMut(&mut Self, usize, &Mask) -> Option<Wide>,
    ) -> Option<Wide> {
        let mut items = Vec::with_capacity(parts.items.len());
        for position in 0..parts.items.len() {
            items.push(item(self, position, &parts.having(position, lanes))?);
        }
        Wide::of_parts(parts.shape.clone(), items)
    }

    /// The items, with `filler` in the lanes that lack them.
    pub(super) fn padded(&mut self, parts: &Parts, filler: &Wide, lanes: &Mask) -> Vec<Wide> {
        let shortest = parts.len().low as usize;
        let pad = |(position, item): (usize, &Wide)| match position < shortest {
            true => item.clone(),
            false => self.symbols.merge(&parts.having(position, lanes), item, filler, lanes),
        };
        parts.items.iter().enumerate().map(pad).collect()
    }
}
