//! Moving the code that ends a loop out of it.
//!
//! In `if done { return turns }`, `turns` is read only once the loop is over. With that read
//! outside the loop, `turns` is a counter there, and not part of its state.

use super::flatten::Flattener;
use super::step::{Action, Label, Step, StepKind};
use crate::sorted::SortedSet;

/// Where some steps can lead.
#[derive(Default)]
struct Ways {
    goes_on: bool,
    leaves_for: SortedSet<Label>,
}

impl Ways {
    fn of(step: &Step) -> Self {
        match &step.kind {
            StepKind::Act(Action::Test { otherwise, .. }) => {
                Self { goes_on: true, leaves_for: [*otherwise].into() }
            }
            StepKind::Act(_) => Self { goes_on: true, ..Self::default() },
            StepKind::Leave(label) => Self { goes_on: false, leaves_for: [*label].into() },
            StepKind::Part(steps) => Self::of_all(steps),
            StepKind::Loop { steps, .. } => Self { goes_on: false, ..Self::of_all(steps) },
            StepKind::Scope { end, steps, .. } => {
                let mut ways = Self::of_all(steps);
                ways.goes_on |= ways.leaves_for.remove(end);
                ways
            }
        }
    }

    fn of_all(steps: &[Step]) -> Self {
        let mut all = Self { goes_on: true, ..Self::default() };
        for ways in steps.iter().map(Self::of) {
            all.leaves_for.extend(ways.leaves_for);
            if !ways.goes_on {
                return Self { goes_on: false, ..all };
            }
        }
        all
    }
}

impl Flattener<'_> {
    /// Takes out of the `steps` of a loop each run that is sure to leave it, and adds it to
    /// `endings` with the label that now leads to it. Labels up to the loop's `end` are outside the
    /// loop.
    pub(super) fn take_endings(
        &mut self,
        steps: &mut Vec<Step>,
        end: Label,
        endings: &mut Vec<(Label, Vec<Step>)>,
    ) {
        let ways: Vec<Ways> = steps.iter().map(Ways::of).collect();
        if let Some(last) = ways.iter().position(|ways| !ways.goes_on) {
            steps.truncate(last + 1);
            let stays = |ways: &Ways| ways.leaves_for.last().is_some_and(|label| *label > end);
            let first = ways[..=last].iter().rposition(stays).map_or(0, |at| at + 1);
            if steps.get(first).is_some_and(|step| !matches!(step.kind, StepKind::Leave(_))) {
                let (label, ending) = (self.label(), steps.split_off(first));
                steps.extend(self.gather(|this| this.push(StepKind::Leave(label), ending[0].span)));
                endings.push((label, ending));
            }
        }
        for step in steps {
            if let StepKind::Part(steps) | StepKind::Scope { steps, .. } = &mut step.kind {
                self.take_endings(steps, end, endings);
            }
        }
    }
}
