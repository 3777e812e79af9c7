//! Rolling a die whose faces are only labels: see [`Symmetry`].
//!
//! The faces are first renamed in the order of what the state says of each, so that states which
//! differ only in names meet. Faces of which it says the same are then one outcome of the roll.

use super::Walk;
use super::actions::Case;
use crate::diagnostic::Result;
use crate::solve::plan::{Form, Label, Symmetry};
use crate::solve::state::{Id, Weight};
use crate::sorted::CompactSort;
use crate::tree::Variable;
use crate::value::Value;

/// What a state says of one face: for some variables, by number, a place that it has there or else
/// its entry.
type Signature = Vec<(usize, Id)>;

/// The place of `value` among so many faces, of which the first is called `least`.
fn place(value: &Value, least: i64, faces: usize) -> Option<usize> {
    let Value::Int(face) = value else { return None };
    usize::try_from(face.checked_sub(least)?).ok().filter(|at| *at < faces)
}

fn each_leaf(value: &Value, visit: &mut impl FnMut(&Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| each_leaf(item, visit)),
        leaf => visit(leaf),
    }
}

/// `value` once the face at each place has moved to the one that `names` gives.
fn renamed(value: Value, form: Form, names: &[usize]) -> Result<Value> {
    match (value, form) {
        (Value::Array(items), Form::Labels(_)) => {
            items.map(|_, item| renamed(item, form, names)).map(Value::Array)
        }
        (face, Form::Labels(least)) => {
            Ok(place(&face, least, names.len())
                .map_or(face, |at| (least + names[at] as i64).into()))
        }
        (Value::Array(items), Form::Table(least)) => {
            let (mut moved, least) = (items.to_vec(), least as usize);
            (0..names.len()).for_each(|at| moved[least + names[at]] = items[least + at].clone());
            Value::array(moved)
        }
        (Value::Dict(dict), Form::Table(least)) => {
            let entry = |(key, item): (&Value, &Value)| {
                Ok((renamed(key.clone(), Form::Labels(least), names)?, item.clone()))
            };
            let mut entries = dict.iter().map(entry).collect::<Result<Vec<_>>>()?;
            entries.sort_compact_by(|a, b| a.0.cmp(&b.0));
            Value::dict(entries)
        }
        (other, _) => Ok(other),
    }
}

impl<W: Weight> Walk<'_, W> {
    pub(super) fn roll_label(
        &mut self,
        target: Variable,
        symmetry: &Symmetry,
        case: &mut Case<W>,
    ) -> Result<()> {
        let (faces, after) = (symmetry.faces, &case.step.interface.demands_after);
        let (mut signatures, mut held) = (vec![Signature::new(); faces], Vec::new());
        for (number, &(variable, form)) in symmetry.variables.iter().enumerate() {
            let Some(value) = case.held(variable).and_then(|id| self.store.get(id)) else {
                continue;
            };
            let is_ordered = after.get(variable).is_some_and(|demand| demand.is_ordered());
            match (&value, form) {
                (_, Form::Labels(least)) => {
                    let is_bag = !is_ordered
                        && matches!(&value, Value::Array(all) if !all.iter().any(Value::is_collection));
                    let mut position = 0;
                    each_leaf(&value, &mut |leaf| {
                        position += usize::from(!is_bag);
                        if let Some(at) = place(leaf, least, faces) {
                            signatures[at].push((number, Id::of_position(position)));
                        }
                    });
                }
                (Value::Array(items), Form::Table(least)) if is_ordered => {
                    for (signature, item) in signatures.iter_mut().zip(&items[least as usize..]) {
                        signature.push((number, self.store.intern(item.clone())));
                    }
                }
                (Value::Dict(dict), Form::Table(least)) => {
                    for (key, item) in dict.iter() {
                        if let Some(at) = place(key, least, faces) {
                            signatures[at].push((number, self.store.intern(item.clone())));
                        }
                    }
                }
                // The rest of the game cannot tell whose each of its elements is.
                _ => continue,
            }
            held.push((variable, form, value));
        }

        let free: Vec<usize> = (0..faces).filter(|at| !symmetry.fixed.contains(at)).collect();
        let (mut order, mut names) = (free.clone(), Vec::from_iter(0..faces));
        order.sort_compact_by(|a, b| signatures[*b].cmp(&signatures[*a]));
        order.iter().zip(&free).for_each(|(old, new)| names[*old] = *new);
        let mut changes = vec![(target, Id::NULL)];
        for (variable, form, value) in held {
            changes.push((
                variable,
                self.plainest(renamed(value, form, &names)?, after.get(variable))?,
            ));
        }
        let alike = order.chunk_by(|a, b| signatures[*a] == signatures[*b]);
        let fixed = symmetry.fixed.iter().map(|at| (*at, 1));
        for (at, count) in alike.map(|all| (names[all[0]], all.len())).chain(fixed) {
            changes[0].1 = self.store.intern((symmetry.least + at as i64).into());
            case.end(Label::ONWARD, &changes, &W::ratio(count as u64, faces as u64));
        }
        self.spend(faces, 0)
    }
}
