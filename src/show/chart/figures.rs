//! Numbers as a chart writes them: short, but never rounded to something that they are not.

use crate::builtins::{self, Args, Code};
use crate::diagnostic::Result;
use crate::value::{Dict, Kind, Value, Weights};

/// A share this near to 1 differs from it only by the rounding of a sum.
pub const SLACK: f64 = 1e-9;

/// Makes a half round away from zero, as `round` does, whatever the last bits of a sum.
const NUDGE: f64 = 1.0 + 1e-12;

/// A share in percent. Only the impossible is 0%, and only the certain is 100%.
pub fn percent(share: f64) -> String {
    match share {
        0.0 => "0%".to_owned(),
        ..0.00005 => "<0.01%".to_owned(),
        _ if (0.99995..1.0 - SLACK).contains(&share) => ">99.99%".to_owned(),
        _ => format!("{:.2}%", share * 100.0 * NUDGE),
    }
}

/// To two places, or to four digits if that says more.
pub fn rounded(x: f64) -> String {
    let x = x * if x.abs() < 1e9 { NUDGE } else { 1.0 };
    let digits = if x.abs() >= 100.0 { format!("{x:.2}") } else { format!("{x:.3e}") };
    plain(digits.parse().unwrap_or(x))
}

/// To two digits, which is enough for a margin of error.
pub fn rough(x: f64) -> String {
    plain(format!("{x:.1e}").parse().unwrap_or(x))
}

/// As the language writes it.
pub fn plain(x: f64) -> String {
    Value::finite(x).map(|number| number.brief()).unwrap_or_default()
}

/// A distribution's centre and spread, and its size if it was counted.
pub fn heading(weights: &Dict) -> Result<String> {
    let results = Value::Dict(weights.clone());
    let mut parts = Vec::new();
    if weights.keys().all(|outcome| outcome.kind() == Kind::Number) {
        parts = statistics(&["mean", "sd", "median"], &results)?;
    }
    if weights.distribution().is_some_and(|it| it.weights == Weights::Counts) {
        parts.extend(statistic("sum", &results)?.map(|count| format!("count {}", plain(count))));
    }
    Ok(parts.join(", "))
}

/// Each of those that `results` have, as in `mean 3.5`.
pub fn statistics(names: &[&str], results: &Value) -> Result<Vec<String>> {
    let figure =
        |name: &&str| Ok(statistic(name, results)?.map(|x| format!("{name} {}", rounded(x))));
    names.iter().map(figure).filter_map(Result::transpose).collect()
}

/// What the built-in of that name gives, unless it refuses, as `mean` does when the answer depends
/// on a tail that was cut off.
fn statistic(name: &str, results: &Value) -> Result<Option<f64>> {
    let mut core = builtins::GROUPS.iter().flat_map(|(_, group)| *group);
    let Some(builtin) = core.find(|builtin| builtin.name == name) else { return Ok(None) };
    let Code::Pure(code) = builtin.code else { return Ok(None) };
    match code(Args::new(builtin, &mut [results.clone()])) {
        Ok(value) => Ok(value.to_f64().filter(|x| x.is_finite())),
        Err(error) if error.cause.is_mistake() => Ok(None),
        Err(error) => Err(error),
    }
}
