//! Running code that may decide where the plan cannot see: see [`Attempt`].

use super::Walk;
use super::actions::Case;
use crate::diagnostic::Result;
use crate::solve::plan::{Attempt, Label};
use crate::solve::state::Weight;
use crate::value::Value;

impl<W: Weight> Walk<'_, W> {
    pub(super) fn attempt(&mut self, attempt: &Attempt, case: &mut Case<W>) -> Result<()> {
        let trail = match case.held(attempt.trail).map(|id| self.store.value(id)) {
            Some(Value::Array(answers)) => {
                answers.iter().filter_map(|it| Some(it.to_i64()? as u64)).collect()
            }
            _ => Vec::new(),
        };
        self.probe().trail = Some(trail);
        let (step, codes) = (case.step, self.codes(case.step, [&attempt.node]));
        let (mut changes, mut rejected_at) = (Vec::new(), self.rejected_at);
        let listed = self.enumerate(step, case.key, &codes[0], |this, ended, weight| {
            match (ended, this.probe().decision.take()) {
                (_, Some((asked, answers))) => {
                    let trail = Value::array(answers.into_iter().map(Value::from).collect())?;
                    let given =
                        attempt.asked.into_iter().zip(asked).chain([(attempt.trail, trail)]);
                    let changes: Vec<_> =
                        given.map(|(to, value)| (to, this.store.intern(value))).collect();
                    case.end(attempt.suspended, &changes, &weight);
                }
                (Ok(_), None) => {
                    this.read_outputs(step, &mut changes)?;
                    case.end(Label::ONWARD, &changes, &weight);
                }
                (Err(label), None) => {
                    rejected_at = this.rejected_at;
                    case.stop(label, &weight);
                }
            }
            Ok(())
        });
        (self.probe().trail, self.rejected_at) = (None, rejected_at);
        listed
    }

    fn probe(&mut self) -> &mut crate::chance::Probe {
        self.m.chance.probe().expect("a study that solves has a probe")
    }
}
