//! The parts of `decide` on words, for their usual cases: see [`crate::builtins::decisions`].

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::compile::word::*;

impl Heap {
    /// The options without repeats.
    pub(super) fn options(&mut self, options: Word) -> Outcome<Word> {
        if options & TAG != ARRAY || self.len(options) == 0 {
            return Err(Stop::Failed);
        }
        self.check_data(options, 0)?;
        self.distinct(options)
    }

    /// The option that a table picks, if it has just this view and names the option plainly.
    pub(super) fn pick_from_table(
        &mut self,
        [options, view, player, table]: [Word; 4],
    ) -> Outcome<Word> {
        if options & TAG != ARRAY || table & TAG != ARRAY {
            return Err(Stop::Unhandled);
        }
        let &[names, has_player, has_options, FALSE, choices, restored] = self.items(table) else {
            return Err(Stop::Unhandled);
        };
        if self.len(options) == 1 {
            return Ok(self.shared_item(options, 0));
        }
        let width = if names == NULL { 1 } else { self.len(names) };
        if names != NULL && (view & TAG != DICT || self.len(view) != width) {
            return Err(Stop::Unhandled);
        }
        // The key is only looked for, so what goes in it gains no owner.
        let key = self.array(width + 2)?;
        if has_player == TRUE {
            self.push(key, player);
        }
        for at in 0..width {
            let cell =
                if names == NULL { view } else { self.entry_of(view, self.item(names, at))? };
            self.push(key, cell);
        }
        if has_options == TRUE {
            self.push(key, options);
        }
        let choice = self.entry_of(choices, key)?;
        if let Some(at) = self.position(options, choice)? {
            return Ok(self.shared_item(options, at));
        }
        let choice = self.entry_of(restored, choice)?;
        let at = self.position(options, choice)?.ok_or(Stop::Unhandled)?;
        Ok(self.shared_item(options, at))
    }

    fn entry_of(&mut self, dict: Word, key: Word) -> Outcome<Word> {
        let at = self.find(dict, key).map_err(|_| Stop::Unhandled)?;
        Ok(self.item(dict, at.ok_or(Stop::Unhandled)?))
    }
}
