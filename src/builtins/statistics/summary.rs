//! `summary`, and the 95% confidence intervals for a mean.

use std::cmp::Ordering::{Greater, Less};

use super::moments::{Moment, Sums};
use super::{Columns, Outcomes, cumulative};
use crate::builtins::ordering;
use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Kind, Value, Weights};

/// The normal distribution has 95% of its weight within this many deviations.
const Z: f64 = 1.959963984540054;

/// The same for Student's t, from 1 degree of freedom up to where a series is good to 6 digits.
const STUDENT_T: [f64; 12] = [
    12.7062047362,
    4.30265272975,
    3.18244630528,
    2.77644510520,
    2.57058183564,
    2.44691185114,
    2.36462425159,
    2.30600413520,
    2.26215716280,
    2.22813885199,
    2.20098516009,
    2.17881282967,
];

pub fn summary(outcomes: Outcomes, _: &[Value]) -> Result<Value> {
    let mut columns = Columns::<Vec<(Value, Value)>>::default();
    for (step, (outcome, weight)) in outcomes.entries.iter().enumerate() {
        guard::poll_every(step)?;
        columns.add("summary", outcome, &|column, x| {
            column.push((x.clone(), weight.clone()));
            Ok(())
        })?;
    }
    columns.read(&|column| {
        ordering::sort_by(column, &|a, b| a.0.cmp(&b.0))?;
        let column = Outcomes { entries: std::mem::take(column), ..outcomes };
        summarise(column.in_numeric_order()?)
    })
}

fn summarise(column: Outcomes) -> Result<Value> {
    if !column.has_settled_moment(1) {
        return Err(super::depends_on_tail("summary"));
    }
    let mut sums = Sums::default();
    for (step, (x, weight)) in column.entries.iter().enumerate() {
        guard::poll_every(step)?;
        sums.add(Moment::Deviation, x, weight)?;
    }
    let (mean, sd) = (sums.get(Moment::Mean)?, sums.get(Moment::Deviation)?);
    let mut fields = vec![("mean", mean.clone())];
    if column.weights == Weights::Counts {
        let count = sums.weights.value()?;
        let [n, centre, spread] = [&count, &mean, &sd].map(|x| x.to_f64().unwrap_or_default());
        let (low, high) = match column.largest().kind() {
            Kind::Boolean => wilson_interval(centre, n)?,
            // One result says nothing about the spread.
            _ if n < 2.0 => (Value::Null, Value::Null),
            _ => student_interval(centre, spread, n)?,
        };
        fields.insert(0, ("count", count));
        fields.extend([("low", low), ("high", high)]);
    }
    // What depends on a tail that was cut off is null.
    let sd = if column.has_settled_moment(2) { sd } else { Value::Null };
    let [min, max] = [Less, Greater].map(|end| column.extreme(end).cloned().unwrap_or_default());
    let median = cumulative::median(column, &[])?;
    fields.extend([("sd", sd), ("min", min), ("median", median), ("max", max)]);
    Value::record(fields)
}

fn wilson_interval(share: f64, n: f64) -> Result<(Value, Value)> {
    let pull = Z * Z / n;
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    let end = |margin: f64| (share + pull / 2.0 + margin) / (1.0 + pull);
    let low = if share == 0.0 { 0.0 } else { end(-margin) };
    let high = if share == 1.0 { 1.0 } else { end(margin) };
    Ok((Value::float(low)?, Value::float(high)?))
}

/// `sd` divides by n, so the standard error is `sd / sqrt(n - 1)`.
fn student_interval(mean: f64, sd: f64, n: f64) -> Result<(Value, Value)> {
    let freedom = n - 1.0;
    let margin = student_t(freedom) * sd / freedom.sqrt();
    Ok((Value::float(mean - margin)?, Value::float(mean + margin)?))
}

/// Past the table, Fisher's series in the inverse of the degrees of freedom.
fn student_t(freedom: f64) -> f64 {
    if let Some(t) = STUDENT_T.get(freedom as usize - 1) {
        return *t;
    }
    let in_z_squared = |terms: &[f64]| terms.iter().fold(0.0, |sum, term| sum * Z * Z + term);
    let series = [
        in_z_squared(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
        in_z_squared(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        in_z_squared(&[5.0, 16.0, 3.0]) / 96.0,
        in_z_squared(&[1.0, 1.0]) / 4.0,
        1.0,
    ];
    Z * series.iter().fold(0.0, |sum, term| sum / freedom + term)
}
