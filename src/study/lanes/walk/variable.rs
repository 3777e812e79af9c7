//! A variable in every lane.
//!
//! A store by some of the lanes is kept as a layer over what was there, and the two are merged only
//! when other lanes need them. So a counter that the survivors of a loop share stays one number.

use crate::study::lanes::column::Mask;
use crate::study::lanes::wide::{Symbols, Wide};

/// A value, and the lanes that hold it.
#[derive(Clone)]
pub(super) struct Layer {
    pub lanes: Mask,
    pub value: Wide,
}

impl Layer {
    /// Takes in the lanes of `newer`, with their values.
    pub fn absorb(&mut self, newer: &Self, symbols: &mut Symbols) {
        self.lanes = self.lanes.or(&newer.lanes);
        symbols.overwrite(&mut self.value, &newer.lanes, &newer.value, &self.lanes);
    }

    pub fn pack(&self, lanes: &Mask) -> Self {
        Self { lanes: self.lanes.pack(lanes), value: self.value.pack(lanes) }
    }

    pub fn unpack(&self, lanes: &Mask) -> Self {
        Self { lanes: self.lanes.unpack(lanes), value: self.value.unpack(lanes) }
    }
}

/// It is unset in the lanes that neither layer has.
#[derive(Default)]
pub(super) struct Variable {
    newer: Option<Layer>,
    older: Option<Layer>,
}

impl From<Option<Layer>> for Variable {
    fn from(newer: Option<Layer>) -> Self {
        Self { newer, older: None }
    }
}

impl Variable {
    /// The layer that has all that is set in `lanes`.
    #[inline]
    pub fn layer_for(&mut self, lanes: &Mask, symbols: &mut Symbols) -> Option<&mut Layer> {
        if self.older.is_some() && !self.newer.as_ref()?.lanes.covers(lanes) {
            self.settle(symbols);
        }
        self.newer.as_mut()
    }

    /// Stores `layer`, and keeps what the other lanes hold.
    pub fn store(&mut self, layer: Layer, symbols: &mut Symbols) {
        let is_hidden = |below: &mut Layer| layer.lanes.covers(&below.lanes);
        self.older.take_if(is_hidden);
        if self.newer.take_if(is_hidden).is_none() {
            self.settle(symbols);
            self.older = self.newer.take();
        }
        self.newer = Some(layer);
    }

    /// All that it holds, leaving it unset.
    pub fn take(&mut self, symbols: &mut Symbols) -> Option<Layer> {
        self.settle(symbols);
        self.newer.take()
    }

    /// How many columns it takes, more or less.
    pub fn size(&self) -> usize {
        self.newer
            .as_ref()
            .filter(|layer| layer.value.same().is_none())
            .map_or(0, |layer| layer.value.size())
    }

    fn settle(&mut self, symbols: &mut Symbols) {
        if let (Some(newer), Some(mut older)) = (&mut self.newer, self.older.take()) {
            older.absorb(newer, symbols);
            *newer = older;
        }
    }
}
