//! The mean, the variance and the standard deviation, from exact totals in constant memory.

use dashu_ratio::Relaxed;

use super::total::{Form, Total};
use super::{Columns, Outcomes, outcomes};
use crate::builtins::{Args, Fold, numbers, reducers};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Mean,
    Variance,
    Deviation,
}

impl Moment {
    pub fn of(self, args: Args) -> Result<Value> {
        let mut fold = self.start();
        if let Value::Array(results) = &args[0] {
            return reducers::fold_all(fold, results.iter());
        }
        let outcomes = Outcomes::read(&args)?;
        if !outcomes.has_settled_moment(if self == Self::Mean { 1 } else { 2 }) {
            return Err(super::depends_on_tail(self.name()));
        }
        for (step, (outcome, weight)) in outcomes.entries.iter().enumerate() {
            guard::poll_every(step)?;
            fold.add_weighted(outcome, weight)?;
        }
        Box::new(fold).finish()
    }

    pub fn fold(self) -> Option<Box<dyn Fold>> {
        Some(Box::new(self.start()))
    }

    fn start(self) -> MomentFold {
        MomentFold { moment: self, columns: Columns::default() }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Variance => "variance",
            Self::Deviation => "sd",
        }
    }
}

struct MomentFold {
    moment: Moment,
    columns: Columns<Sums>,
}

impl MomentFold {
    #[inline]
    fn add_weighted(&mut self, result: &Value, weight: &Value) -> Result<()> {
        let moment = self.moment;
        self.columns.add(moment.name(), result, &|sums, x| sums.add(moment, x, weight))
    }
}

impl Fold for MomentFold {
    #[inline]
    fn add(&mut self, element: &Value, times: u64) -> Result<()> {
        self.add_weighted(element, &times.into())
    }

    fn finish(mut self: Box<Self>) -> Result<Value> {
        let moment = self.moment;
        if matches!(self.columns, Columns::Unknown) {
            return Err(outcomes::no_results(moment.name()));
        }
        self.columns.read(&|sums| sums.get(moment))
    }
}

/// The weighted sums of the powers 0, 1 and 2 of some numbers.
#[derive(Default)]
pub struct Sums {
    pub weights: Total,
    values: Total,
    squares: Total,
}

impl Sums {
    /// Adds what `moment` needs.
    #[inline]
    pub fn add(&mut self, moment: Moment, x: &Value, weight: &Value) -> Result<()> {
        self.weights.add(weight)?;
        self.values.add_product([x, weight])?;
        if moment == Moment::Mean { Ok(()) } else { self.squares.add_product([x, x, weight]) }
    }

    pub fn get(&self, moment: Moment) -> Result<Value> {
        let form = self.values.form();
        match moment {
            Moment::Mean => self.values.over(&self.weights),
            Moment::Variance => form.give(self.variance()),
            Moment::Deviation if form == Form::Fraction => {
                numbers::sqrt(form.give(self.variance())?)
            }
            Moment::Deviation => {
                Value::float(numbers::square_root(&self.variance().canonicalize()))
            }
        }
    }

    /// The subtraction loses nothing, since both sides are exact.
    fn variance(&self) -> Relaxed {
        let (weights, values) = (self.weights.exact(), self.values.exact());
        (self.squares.exact() * &weights - values.sqr()) / weights.sqr()
    }
}
