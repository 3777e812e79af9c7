//! Built-ins that pick items by their positions alone, as `subsets` does. The built-in itself lists
//! the positions, once for each size.

use std::rc::Rc;

use super::{Outcome, Runtime, Stop};
use crate::builtins::Primitive;
use crate::compile::word::*;
use crate::value::Value;

/// So many lists are kept, of at most so many items each.
const MOST_KEPT: usize = 256;
const MOST_KEPT_ITEMS: u64 = 1 << 14;

/// For a built-in, the length of its array and its other argument: the positions of each pick.
pub(super) type Selections = foldhash::HashMap<(Primitive, usize, Option<i64>), Rc<[Vec<usize>]>>;

impl Runtime<'_> {
    pub(super) fn select_all(
        &mut self,
        which: Primitive,
        array: Word,
        size: Option<i64>,
    ) -> Outcome<Word> {
        let picks = self.positions(which, self.heap.len(array), size)?;
        let heap = &mut self.heap;
        (0..heap.len(array)).for_each(|at| _ = heap.shared_item(array, at));
        let all = heap.array(picks.len())?;
        for positions in &*picks {
            let pick = heap.array(positions.len())?;
            for (to, from) in positions.iter().enumerate() {
                heap.set_item(pick, to, heap.item(array, *from));
            }
            heap.set_len(pick, positions.len());
            heap.push(all, pick);
        }
        Ok(all)
    }

    fn positions(
        &mut self,
        which: Primitive,
        len: usize,
        size: Option<i64>,
    ) -> Outcome<Rc<[Vec<usize>]>> {
        if let Some(picks) = self.heap.selections.get(&(which, len, size)) {
            return Ok(picks.clone());
        }
        let mut args = vec![Value::array((0..len as i64).map(Value::Int).collect())?];
        args.extend(size.map(Value::Int));
        let listed = which.builtin().call(self.machine, &mut args)?;
        let position = |at: &Value| if let Value::Int(at) = at { Some(*at as usize) } else { None };
        let pick = |pick: &Value| match pick {
            Value::Array(pick) => pick.iter().map(position).collect(),
            _ => None,
        };
        let Value::Array(picks) = &listed else { return Err(Stop::Failed) };
        let picks: Rc<[_]> = picks.iter().map(pick).collect::<Option<_>>().ok_or(Stop::Failed)?;
        if listed.item_count() <= MOST_KEPT_ITEMS && self.heap.selections.len() < MOST_KEPT {
            self.heap.selections.insert((which, len, size), picks.clone());
        }
        Ok(picks)
    }
}
