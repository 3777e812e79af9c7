//! Handing one node to the evaluator, with the variables that it can reach.

use super::{Outcome, Runtime};
use crate::chance::{Chance, Stream};
use crate::compile::types::Ty;
use crate::compile::word::{STREAM, UNSET, Word};
use crate::eval;
use crate::tree::{Local, LocalId, Node};
use crate::value::Value;
use crate::world::GlobalId;

/// A nested study, a game of Pit, or any other built-in that runs code and is not compiled.
pub struct Delegate {
    pub node: Node,
    pub frame: Vec<Local>,
    /// Those that it is given, in an array; with the type that each comes back as, if it may change.
    pub locals: Vec<(LocalId, Option<Ty>)>,
    /// The same for the globals that compiled code keeps, with their addresses.
    pub globals: Vec<(GlobalId, u64, Option<Ty>)>,
    pub result: Ty,
}

impl Runtime<'_> {
    /// Does `work` with the machine drawing where compiled code left off.
    pub(super) fn with_stream<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let state = self.heap.drawing(|stream| stream.state());
        if let Some(stream) = self.machine.chance.untapped() {
            *stream = Stream::new(state);
        }
        let result = work(self);
        if let Some(stream) = self.machine.chance.untapped() {
            self.heap.words[STREAM as usize / 8..][..4].copy_from_slice(&stream.state());
        }
        result
    }

    pub(super) fn delegate(&mut self, index: usize, values: Word) -> Outcome<Word> {
        let delegate = &self.tables.delegates[index];
        self.handovers.counts[self.tables.sites.len() + index] += 1;
        self.prepare_machine();
        for &(global, address, _) in &delegate.globals {
            let word = Some(self.heap.get(address)).filter(|word| *word != UNSET);
            self.machine.world[global].value = word.map(|word| self.export(word)).transpose()?;
        }
        let mut frame = vec![Value::Null; delegate.frame.len()];
        for (at, (local, _)) in delegate.locals.iter().enumerate() {
            frame[local.0 as usize] = self.export(self.heap.item(values, at))?;
        }
        let (result, frame) = self.with_stream(|this| {
            let code = this.handovers.delegates[index]
                .get_or_insert_with(|| eval::compile(&delegate.node, &delegate.frame));
            let size = frame.len();
            this.machine.in_frame(frame, size, |m| (m.run_whole(code), m.frame().to_vec()))
        });
        let result = self.import_as(&result?, delegate.result)?;
        for (at, (local, changed)) in delegate.locals.iter().enumerate() {
            if let Some(ty) = changed {
                let word = self.import_as(&frame[local.0 as usize], *ty)?;
                self.heap.set_item(values, at, word);
            }
        }
        for &(global, address, changed) in &delegate.globals {
            if let (Some(ty), Some(value)) = (changed, self.machine.world.get(global).cloned()) {
                let word = self.import_as(&value, ty)?;
                self.heap.set(address, word);
            }
        }
        Ok(result)
    }

    /// Most trials never come here, so the machine is brought to the start of one only now.
    fn prepare_machine(&mut self) {
        if !std::mem::replace(&mut self.has_keys, true) {
            self.machine.chance = Chance::for_trial(self.key, self.trial);
        }
        if !std::mem::replace(&mut self.has_globals, true) {
            for (global, value) in self.start {
                self.machine.world[*global].value.clone_from(value);
            }
        }
    }
}
