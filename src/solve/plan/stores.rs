//! The backward walk through `set`: what matters of the value, given where it is stored.

use super::demand::{Demand, Demands};
use super::shapes;
use super::uses::{Uses, as_elements};
use crate::tree::{Node, NodeKind, Place, Step, Target};

impl Uses<'_> {
    pub fn visit_store(
        &mut self,
        target: &Target,
        value: &Node,
        wanted: Option<&Demand>,
        live: &mut Demands,
    ) {
        let stored = self.visit_target(target, live);
        let demand = match (stored, wanted) {
            (Some(stored), Some(wanted)) => Some(stored.join(wanted)),
            (stored, wanted) => stored.or_else(|| wanted.cloned()),
        };
        match target {
            Target::Each(_) => self.visit(value, Some(&demand.unwrap_or(Demand::WHOLE)), live),
            Target::Place(place) => {
                // The part may be of a text, which cannot take null.
                let may_be_text = matches!(place.path.last(), Some(Step::Index(_)))
                    && !matches!(value.kind, NodeKind::Binary(..));
                self.visit(value, demand.or(may_be_text.then_some(Demand::WHOLE)).as_ref(), live);
                self.visit_path(&place.path, live);
            }
        }
    }

    /// The demand on the value that is stored in `target`.
    fn visit_target(&mut self, target: &Target, live: &mut Demands) -> Option<Demand> {
        match target {
            Target::Place(place) if place.path.is_empty() => live.kill(place.variable),
            Target::Place(place) => self.visit_part(place, live).then_some(Demand::WHOLE),
            Target::Each(targets) => {
                let (mut each, mut parts): (Option<Demand>, _) = (None, Vec::new());
                for (at, target) in targets.iter().enumerate().rev() {
                    let stored = self.visit_target(target, live);
                    if stored.is_some() || shapes::as_whole(target).is_none() {
                        parts.insert(0, at.into());
                    }
                    if let Some(stored) = stored {
                        each = Some(each.map_or_else(|| stored.clone(), |each| each.join(&stored)));
                    }
                    if let Target::Place(place) = target {
                        self.visit_path(&place.path, live);
                    }
                }
                let parts = (parts.len() < targets.len()).then_some(parts);
                Some(Demand { parts, ..Demand::WHOLE.with(as_elements(each)) })
            }
        }
    }

    /// Passes back over a store into a part of a variable, and says whether that part matters.
    fn visit_part(&self, place: &Place, live: &mut Demands) -> bool {
        let key = match &place.path[0] {
            Step::Index(index) => shapes::as_key(index),
            Step::Field(name) => Some(shapes::field_key(name)),
        };
        let parts =
            live.get(place.variable).map_or(Some(Vec::new()), |demand| demand.parts.clone());
        let (Some(key), Some(parts)) = (key, parts) else {
            live.add(place.variable, &Demand::WHOLE);
            return true;
        };
        // A field of an array is in each of its rows, so keys of different kinds may overlap.
        let matters = parts.iter().any(|part| *part == key || part.kind() != key.kind());
        let only_overwrites = place.path.len() == 1
            && !parts.is_empty()
            && parts.iter().all(|part| part.kind() == key.kind());
        let parts = Some(if only_overwrites { Vec::new() } else { vec![key] });
        live.add(place.variable, &Demand { parts, ..Demand::WHOLE });
        matters
    }

    fn visit_path(&mut self, path: &[Step], live: &mut Demands) {
        for step in path.iter().rev() {
            if let Step::Index(index) = step {
                self.visit(index, Some(&Demand::WHOLE), live);
            }
        }
    }
}
