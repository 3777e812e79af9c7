//! A heap of constants, in a form that every thread can start from.

use std::sync::Arc;

use super::heap::{Base, Heap};
use super::text::Texts;
use crate::compile::word::*;
use crate::value::{Datum, Value};

const SHAPE_ZONE_BYTES: u64 = 1 << 20;

/// Its addresses count from zero, and are moved when a heap is made from it.
pub struct Image {
    fixed: Vec<Word>,
    /// From [`FIRST_FREE`] on.
    constants: Vec<Word>,
    /// The positions of the words that are addresses.
    pointers: Vec<usize>,
    symbols: Vec<Arc<[u8]>>,
    boxed: Vec<Datum>,
    exported: Vec<(Word, Datum)>,
    empty_shape: u64,
}

impl Image {
    pub fn set(&mut self, offset: u64, word: Word, is_pointer: bool) {
        self.fixed[offset as usize / 8] = word;
        self.pointers.extend(is_pointer.then_some(offset as usize / 8));
    }
}

impl Heap {
    pub fn into_image(self) -> Image {
        let slot = |object, offset| self.base.slot(object, offset);
        let shapes = self.constant_shapes.values();
        let keys = shapes.clone().map(|shape| self.words[slot(*shape, SHAPE_KEYS)]);
        let items = |object| slot(object, ITEMS)..slot(object, ITEMS) + self.len(object);
        let items = self.constant_objects.iter().copied().chain(keys).flat_map(items);
        let tables =
            shapes.flat_map(|shape| slot(*shape, 0)..slot(*shape, 0) + self.shape_size(*shape));
        // A shape's state may be odd too, but is small.
        let held = items
            .chain(tables)
            .filter(|at| is_pointer(self.words[*at]) && self.words[*at] > FIRST_FREE);
        let dicts = self.constant_objects.iter().filter(|object| *object & TAG == DICT);
        Image {
            fixed: self.words[..TRANSITIONS as usize / 8].to_vec(),
            constants: self.words[FIRST_FREE as usize / 8..self.get(TOP) as usize / 8].to_vec(),
            pointers: held.chain(dicts.map(|dict| slot(*dict, SHAPE))).collect(),
            symbols: self.texts.symbols().cloned().collect(),
            boxed: self.boxed.iter().map(Datum::from).collect(),
            exported: self.exported.iter().map(|(word, value)| (*word, value.into())).collect(),
            empty_shape: self.empty_shape,
        }
    }

    /// A heap to run trials in, or none if the system has no room for it.
    pub fn from_image(image: &Image, arena_bytes: u64) -> Option<Self> {
        let constants_end = FIRST_FREE + count(image.constants.len());
        let arena = constants_end + SHAPE_ZONE_BYTES;
        let size = (arena + arena_bytes + SLACK_BYTES) as usize / 8;
        // Zeroed memory costs nothing until it is used, but asking for it cannot fail gracefully.
        Vec::<Word>::new().try_reserve_exact(size).ok()?;
        let mut words = vec![0; size];
        let base = words.as_mut_ptr().expose_provenance() as u64;
        words[..image.fixed.len()].copy_from_slice(&image.fixed);
        words[FIRST_FREE as usize / 8..constants_end as usize / 8]
            .copy_from_slice(&image.constants);
        image.pointers.iter().for_each(|at| words[*at] = words[*at].wrapping_add(base));
        words[END as usize / 8] = base + arena + arena_bytes;
        Some(Self {
            words,
            base: Base(base),
            texts: Texts::new(&image.symbols),
            boxed: image.boxed.iter().map(Value::from).collect(),
            constant_boxes: image.boxed.len(),
            empty_shape: base + image.empty_shape,
            shape_zone: base + constants_end..base + arena,
            exported: image
                .exported
                .iter()
                .map(|(word, datum)| (base + word, datum.into()))
                .collect(),
            ..Self::default()
        })
    }
}
