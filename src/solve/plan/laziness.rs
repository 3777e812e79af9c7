//! Which variables may hold a value that is not fully drawn, and which of them may share dice or
//! cards. What a step learns of one, it learns of all those, so it must see them all.

use super::effects::Footprint;
use crate::sorted::SortedMap;
use crate::tree::Variable;

/// Arrays nested deeper than this are not told apart, so that the analysis ends.
const DEEPEST: u8 = 3;

#[derive(Clone, Default, PartialEq)]
pub struct Laziness(SortedMap<Variable, Lazy>);

#[derive(Clone, Copy, PartialEq)]
struct Lazy {
    /// 0 for a die or a card, 1 for an array of them, and so on. It only guides the plan.
    depth: u8,
    /// The least variable that it may share with.
    class: Variable,
}

impl Laziness {
    pub fn contains(&self, variable: Variable) -> bool {
        self.0.contains_key(&variable)
    }

    pub fn depth(&self, variable: Variable) -> Option<u8> {
        self.0.get(&variable).map(|lazy| lazy.depth)
    }

    pub fn is_array(&self, variable: Variable) -> bool {
        self.depth(variable).is_some_and(|depth| depth > 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn globals(&self) -> impl Iterator<Item = Variable> {
        self.0.keys().copied().filter(|variable| variable.as_local().is_none())
    }

    pub fn mark(&mut self, variable: Variable, depth: u8) {
        let lazy = self.0.entry(variable).or_insert(Lazy { depth: 0, class: variable });
        lazy.depth = lazy.depth.max(depth).min(DEEPEST);
    }

    /// Puts those of `variables` that are lazy in one class.
    pub fn link(&mut self, variables: impl IntoIterator<Item = Variable>) {
        let classes = self.classes(variables);
        let Some(least) = classes.iter().min() else { return };
        for lazy in self.0.values_mut().filter(|lazy| classes.contains(&lazy.class)) {
            lazy.class = *least;
        }
    }

    /// All the variables that may share with one of these.
    pub fn sharers(&self, variables: impl IntoIterator<Item = Variable>) -> Vec<Variable> {
        let classes = self.classes(variables);
        if classes.is_empty() {
            return Vec::new();
        }
        let members = self.0.iter().filter(|(_, lazy)| classes.contains(&lazy.class));
        members.map(|(variable, _)| *variable).collect()
    }

    /// Adds that looking at a lazy variable changes it, and all that it shares with.
    pub fn widen(&self, footprint: &mut Footprint) {
        let sharers = self.sharers(footprint.reads.iter().chain(&footprint.writes).copied());
        footprint.reads.extend(&sharers);
        footprint.writes.extend(&sharers);
    }

    /// The depths of the variables that pass `is_kept`, each in a class of its own.
    pub fn restricted(&self, is_kept: impl Fn(Variable) -> bool) -> Self {
        let kept = self.0.iter().filter(|(variable, _)| is_kept(**variable));
        Self(kept.map(|(variable, lazy)| (*variable, Lazy { class: *variable, ..*lazy })).collect())
    }

    fn classes(&self, variables: impl IntoIterator<Item = Variable>) -> Vec<Variable> {
        variables.into_iter().filter_map(|it| Some(self.0.get(&it)?.class)).collect()
    }
}
