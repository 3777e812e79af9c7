//! The exact limit of a sequence of vectors that one affine map produces, without knowing the map.
//!
//! The steps of such a sequence become linearly dependent within its dimension. The same combination
//! of its terms, scaled to a total of 1, is then its limit: minimal polynomial extrapolation.

use dashu_ratio::RBig;

use crate::diagnostic::Result;
use crate::guard;

#[derive(Default)]
pub struct Sequence {
    terms: Vec<Vec<RBig>>,
    /// The steps so far, in echelon form.
    basis: Vec<Reduced>,
    /// The combination of steps that is zero, once there is one.
    relation: Option<Vec<RBig>>,
}

struct Reduced {
    /// Where `step` is 1, and every later one is 0.
    pivot: usize,
    step: Vec<RBig>,
    /// The combination of the original steps that `step` is.
    origin: Vec<RBig>,
}

impl Sequence {
    /// Adds a term, and gives the limit once a term beyond those that found it has borne it out.
    /// Terms that no affine map produces will not do that.
    pub fn push(&mut self, term: Vec<RBig>) -> Result<Option<Vec<RBig>>> {
        let step =
            self.terms.last().map(|last| term.iter().zip(last).map(|(a, b)| a - b).collect());
        self.terms.push(term);
        if let Some(relation) = self.relation.take() {
            let (found, again) = (self.combine(&relation, 0), self.combine(&relation, 2));
            *self = Self::default();
            return Ok(found.filter(|found| again.as_ref() == Some(found)));
        }
        step.map_or(Ok(()), |step| self.reduce(step)).map(|()| None)
    }

    fn reduce(&mut self, mut step: Vec<RBig>) -> Result<()> {
        let mut origin = vec![RBig::ZERO; self.basis.len()];
        origin.push(RBig::ONE);
        for known in &self.basis {
            guard::poll()?;
            let times = -step[known.pivot].clone();
            add_multiple(&mut step, &known.step, &times);
            add_multiple(&mut origin, &known.origin, &times);
        }
        match step.iter().position(|entry| !entry.is_zero()) {
            None => self.relation = Some(origin),
            Some(pivot) => {
                let scale = step[pivot].clone();
                step.iter_mut().chain(&mut origin).for_each(|entry| *entry /= &scale);
                self.basis.push(Reduced { pivot, step, origin });
            }
        }
        Ok(())
    }

    /// The mean of the terms from `first`, weighted by `relation`.
    fn combine(&self, relation: &[RBig], first: usize) -> Option<Vec<RBig>> {
        let total = relation.iter().fold(RBig::ZERO, |total, times| total + times);
        let mut mean = (!total.is_zero()).then(|| vec![RBig::ZERO; self.terms[0].len()])?;
        for (term, times) in self.terms[first..].iter().zip(relation) {
            add_multiple(&mut mean, term, &(times / &total));
        }
        Some(mean)
    }
}

fn add_multiple(sum: &mut [RBig], other: &[RBig], times: &RBig) {
    sum.iter_mut().zip(other).for_each(|(entry, other)| *entry += other * times);
}
