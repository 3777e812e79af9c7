//! Reading results as outcomes with weights. Every statistic of a dictionary starts here.

use super::total::Total;
use crate::builtins::{Args, Fold, ordering};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;
use crate::host::Warnings;
use crate::value::{Dict, Distribution, Entries, Kind, Value, Weights};

/// Shares that differ by less than this are taken to be equal, since floats hold them roughly.
pub const TOLERANCE: f64 = 1e-12;

/// A tally starts with room for this many outcomes, so that one of a hand never has to grow.
const HANDFUL: usize = 14;

/// At least one outcome, in the total order, with weights whose total is above zero.
pub struct Outcomes {
    pub entries: Vec<(Value, Value)>,
    pub weights: Weights,
    /// The weight of the tail that `exact` cut off, if it did.
    pub cut_off: Option<f64>,
}

/// A function of the outcomes and of a built-in's other arguments.
pub type Statistic = fn(Outcomes, &[Value]) -> Result<Value>;

impl Outcomes {
    /// From the first argument: an array of results, or a dictionary of outcome to weight.
    pub fn read(args: &Args) -> Result<Self> {
        let name = args.builtin.name;
        match &args[0] {
            Value::Array(results) => Self::of_dict(name, &tally(results)?),
            Value::Dict(dict) => Self::of_dict(name, dict),
            single => Err(one_result(name, single)),
        }
    }

    pub fn of_dict(name: &str, dict: &Dict) -> Result<Self> {
        check_weights(name, dict)?;
        guard::reserve(dict.len() * size_of::<(Value, Value)>())?;
        let entries = dict.iter().map(|(outcome, weight)| (outcome.clone(), weight.clone()));
        if let Some(distribution) = dict.distribution() {
            // A weight of 0 here has underflowed, so its outcome can still happen.
            let Distribution { weights, cut_off } = *distribution;
            return Ok(Self { entries: entries.collect(), weights, cut_off });
        }
        let mut entries: Vec<_> =
            entries.filter(|(_, weight)| weight.to_i64() != Some(0)).collect();
        ordering::sort_by(&mut entries, &|a, b| a.0.cmp(&b.0))?;
        let are_counts = dict.values().all(|weight| weight.to_whole().is_some());
        let weights = if are_counts { Weights::Counts } else { Weights::Shares };
        Ok(Self { entries, weights, cut_off: None })
    }

    /// Puts booleans among the numbers, as 1 and 0, if there are both.
    pub fn in_numeric_order(mut self) -> Result<Self> {
        let has = |kind| self.entries.iter().any(|(outcome, _)| outcome.kind() == kind);
        if has(Kind::Boolean) && has(Kind::Number) {
            for (outcome, _) in &mut self.entries {
                if let Some(truth) = outcome.as_bool() {
                    *outcome = Value::Int(truth.into());
                }
            }
            ordering::sort_by(&mut self.entries, &|a, b| a.0.cmp(&b.0))?;
        }
        Ok(self)
    }

    pub fn largest(&self) -> &Value {
        &self.entries[self.entries.len() - 1].0
    }

    pub fn total(&self) -> Result<Total> {
        let mut total = Total::default();
        self.entries.iter().try_for_each(|(_, weight)| total.add(weight))?;
        Ok(total)
    }
}

/// Whether two weights are equal but for the error in floats.
pub fn weights_tie(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => (a.get() - b.get()).abs() <= TOLERANCE * a.get(),
        _ => a == b,
    }
}

/// Fails unless the values of `dict` can be the weights of its keys.
pub fn check_weights(name: &str, dict: &Dict) -> Result<()> {
    let is_weight = |x: &Value| x.kind() == Kind::Boolean || x.is_numeric() && *x >= Value::Int(0);
    if let Some((outcome, weight)) = dict.iter().find(|(_, weight)| !is_weight(weight)) {
        let (outcome, weight) = (outcome.brief(), weight.describe());
        return Err(Diagnostic::error(format!(
            "`{name}` reads a dictionary as outcome to weight, but the weight of {outcome} is {weight}"
        ))
        .tailored(format!(
            "a weight is a number from 0 up; for the values together write `{name}(values($first:d)$rest:)`, and for each alone, `map($first:d, $again:{name})`"
        )));
    }
    if dict.is_empty() {
        return Err(no_results(name));
    }
    if dict.values().all(|weight| weight.to_i64() == Some(0)) {
        bail!("`{name}` needs a weight above 0, but every weight is 0";
            "test `sum(d) > 0` first");
    }
    Ok(())
}

#[cold]
pub fn no_results(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` needs at least one value, but what it was given is empty"))
        .tailored("test `len($first:a) > 0` first")
}

/// The error for a statistic of a single value, such as one roll.
#[cold]
pub fn one_result(name: &str, value: &Value) -> Diagnostic {
    let error = value.mismatch(format_args!("`{name}` needs many results"));
    if !value.is_numeric() && value.as_str().is_none() {
        return error.hint("give it an array of results, or a dictionary of outcome to weight");
    }
    error.tailored(format!(
        "a roll is one result: study all that it can give, as in `exact($first:3d6) |> {name}$piped:` or `simulate(10000, $first:3d6) |> {name}$piped:`"
    ))
}

/// How often each of `results` occurs.
pub fn tally(results: &[Value]) -> Result<Dict> {
    let mut counts = Counts::default();
    counts.0.reserve(results.len().min(HANDFUL));
    for (step, result) in results.iter().enumerate() {
        guard::poll_every(step)?;
        counts.add(result, 1);
    }
    counts.into_distribution()
}

/// A fold that passes the tally of its elements to `finish`.
pub fn fold_tally(finish: impl FnOnce(Dict) -> Result<Value> + 'static) -> Option<Box<dyn Fold>> {
    fold_tally_warning(|counts, _| finish(counts))
}

/// The same, for a `finish` that may warn.
pub fn fold_tally_warning(
    finish: impl FnOnce(Dict, &Warnings) -> Result<Value> + 'static,
) -> Option<Box<dyn Fold>> {
    let (counts, warnings) = Default::default();
    Some(Box::new(TallyFold { counts, warnings, finish: Box::new(finish) }))
}

#[derive(Default)]
pub struct Counts(Entries);

impl Counts {
    #[inline]
    pub fn add(&mut self, result: &Value, times: u64) {
        if let Value::Int(count) = self.0.entry(result.clone()).or_insert(Value::Int(0)) {
            *count += times as i64;
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        other
            .0
            .iter()
            .for_each(|(result, times)| self.add(result, times.to_i64().unwrap_or(0) as u64));
    }

    pub fn into_distribution(self) -> Result<Dict> {
        Dict::distribution_of(self.0, Distribution::new(Weights::Counts))
    }
}

type Finish = Box<dyn FnOnce(Dict, &Warnings) -> Result<Value>>;

struct TallyFold {
    counts: Counts,
    warnings: Warnings,
    finish: Finish,
}

impl Fold for TallyFold {
    fn warn_through(&mut self, warnings: &Warnings) {
        self.warnings = warnings.clone();
    }

    fn add(&mut self, element: &Value, times: u64) -> Result<()> {
        self.counts.add(element, times);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        (self.finish)(self.counts.into_distribution()?, &self.warnings)
    }
}
