//! Moving wide values between lanes, a column at a time.

use std::rc::Rc;

use super::{Parts, Shape, Wide};
use crate::study::lanes::column::{Ints, Mask, width_for};
use crate::value::Value;

#[derive(Clone, Copy)]
enum Move<'a> {
    Pack(&'a Mask),
    Unpack(&'a Mask),
    Gather(&'a Ints, &'a Mask),
}

impl Wide {
    /// Its `lanes`, in order, at the front of a narrower width.
    pub fn pack(&self, lanes: &Mask) -> Self {
        self.moved(Move::Pack(lanes))
    }

    /// Undoes [`Self::pack`].
    pub fn unpack(&self, lanes: &Mask) -> Self {
        self.moved(Move::Unpack(lanes))
    }

    /// Taking its lanes as the entries of a table, the entry at each of `positions`.
    pub fn gather(&self, positions: &Ints, lanes: &Mask) -> Self {
        self.moved(Move::Gather(positions, lanes))
    }

    fn moved(&self, how: Move) -> Self {
        match self {
            Self::Same(_) => self.clone(),
            Self::Ints(ints) => Self::Ints(how.ints(ints)),
            Self::Codes(codes) => Self::Codes(how.ints(codes)),
            Self::Boxed(values) => Self::Boxed(how.values(values)),
            Self::Flags(flags) => Self::Flags(match how {
                Move::Pack(lanes) => flags.pack(lanes),
                Move::Unpack(lanes) => flags.unpack(lanes),
                Move::Gather(positions, lanes) => flags.gather(positions, lanes),
            }),
            Self::Reals(reals) => Self::Reals(match how {
                Move::Pack(lanes) => reals.pack(lanes),
                Move::Unpack(lanes) => reals.unpack(lanes),
                Move::Gather(positions, lanes) => reals.gather(positions, lanes.width()),
            }),
            Self::Parts(parts) => {
                let shape = match &parts.shape {
                    Shape::List(len) => Shape::List(how.ints(len)),
                    shape => shape.clone(),
                };
                let items = parts.items.iter().map(|item| item.moved(how)).collect();
                Self::Parts(Rc::new(Parts::new(shape, items)))
            }
        }
    }
}

impl Move<'_> {
    fn ints(self, ints: &Ints) -> Ints {
        match self {
            Self::Pack(lanes) => ints.with_cells(ints.cells.pack(lanes)),
            Self::Unpack(lanes) => ints.with_cells(ints.cells.unpack(lanes)),
            Self::Gather(positions, lanes) => ints.gather(positions, lanes.width()),
        }
    }

    fn values(self, values: &[Value]) -> Rc<[Value]> {
        let from = |lane: Option<usize>| lane.and_then(|at| values.get(at)).cloned();
        let fill = |width, source: &mut dyn FnMut(usize) -> Option<usize>| {
            (0..width).map(|lane| from(source(lane)).unwrap_or_default()).collect()
        };
        match self {
            Self::Pack(lanes) => {
                let mut sources = lanes.iter();
                fill(width_for(lanes.count()), &mut |_| sources.next())
            }
            Self::Unpack(lanes) => {
                let mut sources = 0..;
                fill(lanes.width(), &mut |lane| lanes.has(lane).then(|| sources.next())?)
            }
            Self::Gather(positions, lanes) => {
                fill(lanes.width(), &mut |lane| Some(positions.cells.at(lane) as usize))
            }
        }
    }
}
