//! Whether Student's interval for a mean can be trusted.
//!
//! It assumes that the mean is near normal, which fails when a few rare results make most of the
//! spread. Such a sample is very skewed for its size or, with rare results on both sides, has a very
//! high kurtosis. A long tail asks for more: a sample of one usually lacks its far end, and so looks
//! less skewed than it is, and most of all when its interval misses.

use crate::diagnostic::Diagnostic;
use crate::value::Value;

/// Cochran's rule: the count must be this many times the square of the skewness. For a single rare
/// outcome, that is about how often it must have come up.
const COCHRAN: f64 = 25.0;

/// The same for the excess kurtosis.
const PER_KURTOSIS: f64 = 10.0;

/// A handful of results from any distribution can have this much of each, so it is no evidence.
const USUAL_SKEWNESS: f64 = 1.0;
const USUAL_KURTOSIS: f64 = 3.0;

/// A sample has a long tail if it is this skewed, and its excess kurtosis less the square of its
/// skewness is above this. That is -2 for two outcomes, and about -1 for most bounded rolls.
const TAIL_SKEWNESS: f64 = 0.8;
const TAIL_SHAPE: f64 = -0.8;

pub enum Doubt {
    /// Every result was the same.
    NoSpread { count: f64, value: Value },
    /// With the result that is farthest from the mean, and the count that would be enough.
    RareResults { count: f64, farthest: Value, times: f64, needed: f64 },
}

/// `entries` are numbers in rising order, with their counts. A number may be there more than once.
pub fn doubt(entries: &[(Value, Value)], count: f64, mean: f64, sd: f64) -> Option<Doubt> {
    let (least, greatest) = (&entries.first()?.0, &entries.last()?.0);
    if least == greatest {
        return Some(Doubt::NoSpread { count, value: least.clone() });
    }
    let score = |x: &Value| (x.to_f64().unwrap_or_default() - mean) / sd;
    let (mut skewness, mut kurtosis) = (0.0, -3.0);
    for (x, times) in entries {
        let (z, share) = (score(x), times.to_f64().unwrap_or_default() / count);
        skewness += share * z * z * z;
        kurtosis += share * z * z * z * z;
    }
    let for_skewness =
        if skewness.abs() > USUAL_SKEWNESS { COCHRAN * skewness * skewness } else { 0.0 };
    let for_kurtosis = if kurtosis > USUAL_KURTOSIS { PER_KURTOSIS * kurtosis } else { 0.0 };
    let has_tail = skewness.abs() > TAIL_SKEWNESS && kurtosis - skewness * skewness > TAIL_SHAPE;
    let for_tail = if has_tail {
        needed_for_tail(skewness, l_skewness(entries, count, score), count)
    } else {
        0.0
    };
    let needed = for_skewness.max(for_kurtosis).max(for_tail);
    let farthest = if score(greatest) >= -score(least) { greatest } else { least }.clone();
    let times =
        entries.iter().filter(|(x, _)| *x == farthest).filter_map(|(_, it)| it.to_f64()).sum();
    (needed.is_finite() && count < needed).then_some(Doubt::RareResults {
        count,
        farthest,
        times,
        needed,
    })
}

/// The count that a long tail needs. The figures are fitted, so that exploding dice, waiting times,
/// lognormal and Pareto results are warned of nearly always until they cover about 94%.
fn needed_for_tail(skewness: f64, l_skewness: f64, count: f64) -> f64 {
    let (skewness, lean) = (skewness.abs(), l_skewness.abs());
    if lean * count.sqrt() < 0.8 {
        return 0.0;
    }
    let per_square = (15.0 * skewness).min(4.0 * COCHRAN);
    (per_square * skewness * skewness).max(50.0 + 4000.0 * lean * lean * lean)
}

/// Hosking's measure of skewness, from -1 to 1. It is linear in the results, so it hardly depends on
/// whether the rarest have come up.
fn l_skewness(entries: &[(Value, Value)], count: f64, score: impl Fn(&Value) -> f64) -> f64 {
    let pairs = |n: f64| n * (n - 1.0) / 2.0;
    let triples = |n: f64| pairs(n) * (n - 2.0) / 3.0;
    // The means of the largest of two results, and of three.
    let (mut before, mut of_two, mut of_three) = (0.0, 0.0, 0.0);
    for (x, times) in entries {
        let after = before + times.to_f64().unwrap_or_default();
        of_two += score(x) * (pairs(after) - pairs(before)) / pairs(count);
        of_three += score(x) * (triples(after) - triples(before)) / triples(count);
        before = after;
    }
    (2.0 * of_three - 3.0 * of_two) / of_two
}

impl Doubt {
    /// `place` is where the figure is in each result, such as `.score`, or empty.
    pub fn warning(&self, place: &str) -> Diagnostic {
        let of = if place.is_empty() { String::new() } else { format!(" of `{place}`") };
        match self {
            Self::NoSpread { count, value } => Diagnostic::warning(format!(
                "the interval{of} has no width, and is wrong if a rare outcome has not come up"
            ))
            .note(format!(
                "all {count} results are {}, but an outcome as likely as 1 in {} could have been missed",
                value.brief(),
                (count / 3.0).ceil().max(2.0)
            ))
            .hint("if there may be one, run more trials, or use `exact`"),
            Self::RareResults { count, farthest, times, needed } => {
                let times = if *times == 1.0 { "once".to_owned() } else { format!("{times} times") };
                // A few rare results say little about their own rate, so leave a margin.
                let advised = libm::pow(10.0, libm::log10(2.0 * needed).ceil());
                Diagnostic::warning(format!(
                    "the interval{of} cannot be trusted, because a few rare results decide the mean"
                ))
                .note(format!("{} came up {times} in {count}", farthest.brief()))
                .hint(format!("run {advised} trials or more, or use `exact`"))
            }
        }
    }
}
