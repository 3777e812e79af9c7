//! `summary`, and the 95% confidence intervals for a mean.

use std::cmp::Ordering::{Greater, Less};

use super::columns::{not_a_number, step};
use super::moments::{Moment, Sums};
use super::outcomes::Counts;
use super::trust::{self, Doubt};
use super::{Columns, Outcomes, Total, cumulative};
use crate::builtins::{Args, Fold, ordering};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::host::{Host, Warnings};
use crate::value::{Dict, Distribution, Entries, Kind, Value, Weights};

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

pub fn summary(host: &mut dyn Host, args: Args) -> Result<Value> {
    of_results(Outcomes::read(&args)?, &mut |warning| host.warn(warning))
}

pub fn fold(_: &[Value]) -> Option<Box<dyn Fold>> {
    Some(Box::<SummaryFold>::default())
}

#[derive(Default)]
struct SummaryFold {
    counts: Counts,
    warnings: Warnings,
}

impl Fold for SummaryFold {
    fn add(&mut self, element: &Value, times: u64) -> Result<()> {
        self.counts.add(element, times);
        Ok(())
    }

    fn warn_through(&mut self, warnings: &Warnings) {
        self.warnings = warnings.clone();
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        let outcomes = Outcomes::of_dict("summary", &self.counts.into_distribution()?)?;
        of_results(outcomes, &mut |warning| self.warnings.push(warning))
    }
}

fn of_results(outcomes: Outcomes, warn: &mut dyn FnMut(Diagnostic)) -> Result<Value> {
    // `{ann: 3, bo: 5}` is more likely scores than weights, so only a field may be text.
    match outcomes.entries.iter().find(|(outcome, _)| outcome.as_str().is_some()) {
        Some((text, _)) => Err(not_a_number("summary", text)),
        None => describe("summary", outcomes, warn),
    }
}

/// A summary of each place in the outcomes that holds numbers, and the shares of each that holds
/// text. It warns of the first interval that cannot be trusted, and of one with no width only if
/// there is no worse.
pub fn describe(name: &str, outcomes: Outcomes, warn: &mut dyn FnMut(Diagnostic)) -> Result<Value> {
    let mut columns = Columns::<Vec<(Value, Value)>, true>::default();
    for (at, (outcome, weight)) in outcomes.entries.iter().enumerate() {
        guard::poll_every(at)?;
        columns.add(name, outcome, &|column, x| {
            column.push((x.clone(), weight.clone()));
            Ok(())
        })?;
    }
    let mut worst: Option<(bool, Diagnostic)> = None;
    let described = columns.read_at(&mut Vec::new(), &mut |column, path| {
        ordering::sort_by(column, &|a, b| a.0.cmp(&b.0))?;
        let column = Outcomes { entries: std::mem::take(column), ..outcomes };
        if column.largest().as_str().is_some() {
            return shares(&column);
        }
        if column.entries[0].0.is_null() {
            let place = String::from_iter(path.iter().map(step));
            return Err(
                not_a_number(name, &Value::Null).reworded("x -> x", &format!("x -> x{place}"))
            );
        }
        let (summary, doubt) = summarise(column.in_numeric_order()?)?;
        if let Some(doubt) = doubt {
            let is_grave = matches!(doubt, Doubt::RareResults { .. });
            if worst.as_ref().is_none_or(|(was_grave, _)| is_grave && !was_grave) {
                worst = Some((is_grave, doubt.warning(&String::from_iter(path.iter().map(step)))));
            }
        }
        Ok(summary)
    })?;
    worst.into_iter().for_each(|(_, warning)| warn(warning));
    Ok(described)
}

fn shares(column: &Outcomes) -> Result<Value> {
    let (total, mut entries) = (column.total()?, Entries::default());
    for alike in column.entries.chunk_by(|a, b| a.0 == b.0) {
        let mut weight = Total::default();
        alike.iter().try_for_each(|(_, part)| weight.add(part))?;
        entries.insert(alike[0].0.clone(), weight.over(&total)?);
    }
    let distribution =
        Distribution { cut_off: column.cut_off, ..Distribution::new(Weights::Shares) };
    Dict::distribution_of(entries, distribution).map(Value::Dict)
}

fn summarise(column: Outcomes) -> Result<(Value, Option<Doubt>)> {
    if !column.has_settled_moment(1) {
        return Err(super::depends_on_tail("summary"));
    }
    let mut sums = Sums::default();
    for (step, (x, weight)) in column.entries.iter().enumerate() {
        guard::poll_every(step)?;
        sums.add(Moment::Deviation, x, weight)?;
    }
    let (mean, sd) = (sums.get(Moment::Mean)?, sums.get(Moment::Deviation)?);
    let (mut fields, mut doubt) = (vec![("mean", mean.clone())], None);
    if column.weights == Weights::Counts {
        let count = sums.weights.value()?;
        let [n, centre, spread] = [&count, &mean, &sd].map(|x| x.to_f64().unwrap_or_default());
        let (low, high) = match column.largest().kind() {
            Kind::Boolean => wilson_interval(centre, n)?,
            // One result says nothing about the spread.
            _ if n < 2.0 => (Value::Null, Value::Null),
            _ => {
                doubt = trust::doubt(&column.entries, n, centre, spread);
                student_interval(centre, spread, n)?
            }
        };
        fields.insert(0, ("count", count));
        fields.extend([("low", low), ("high", high)]);
    }
    // What depends on a tail that was cut off is null.
    let sd = if column.has_settled_moment(2) { sd } else { Value::Null };
    let [min, max] = [Less, Greater].map(|end| column.extreme(end).cloned().unwrap_or_default());
    let median = cumulative::median(column, &[])?;
    fields.extend([("sd", sd), ("min", min), ("median", median), ("max", max)]);
    Ok((Value::record(fields)?, doubt))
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
