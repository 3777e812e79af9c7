//! Statistics of an array of results, or of a dictionary of outcome to weight.
//!
//! All sums are exact until the last step, so fractions stay fractions and floats are rounded once.
//! A fold and the stored array share their code, which is why they agree to the last bit.

mod by_turn;
mod columns;
mod correlation;
mod cumulative;
pub(super) mod misfits;
mod moments;
mod outcomes;
mod summary;
mod tail;
mod total;
mod trust;

pub(super) use columns::Columns;
pub use outcomes::Outcomes;
pub(super) use outcomes::{check_weights, no_results, one_result, weights_tie};
pub(super) use tail::depends_on_tail;
pub use total::Total;

use moments::Moment;
use outcomes::{Statistic, fold_tally};

use super::{Args, Builtin, Effect, Fold, Order, Primitive, Type};
use crate::diagnostic::Result;
use crate::value::{Dict, Distribution, Value, Weights, number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "freq(a)",
        "The distribution of the results in a, as shares of 1.",
        (r#"freq(["b", "a", "b", "b"])"#, r#"{"a":0.25,"b":0.75}"#),
        |args| match &args[0] {
            Value::Dict(dict) if dict.distribution().is_some() => shares(dict.clone()),
            _ => shares(tally(&args)?),
        },
    )
    .reducing(|_| fold_tally(shares))
    .primitive(Primitive::Freq)
    .order(Order::BreaksTies)
    .giving(Type::Dictionary),
    Builtin::pure(
        "tally(a)",
        "The distribution of the results in a, as counts.",
        ("tally([3, 1, 3])", "{1:1,3:2}"),
        |args| tally(&args).map(Value::Dict),
    )
    .reducing(|_| fold_tally(|counts| Ok(Value::Dict(counts))))
    .primitive(Primitive::Tally)
    .order(Order::BreaksTies)
    .giving(Type::Dictionary),
    Builtin::pure(
        "mean(x)",
        "The average result. Arrays and dictionaries are averaged element by element.",
        ("mean([1, 2, 3, 6])", "3"),
        |args| Moment::Mean.of(args),
    )
    .reducing(|_| Moment::Mean.fold())
    .mistaken_for("put the values in an array, as in `mean([1, 2, 3])`")
    .meaning(&[(0, "put the values in an array: `mean([$all])`")])
    .primitive(Primitive::Mean)
    .order(Order::BreaksTies),
    Builtin::pure(
        "variance(x)",
        "The mean squared distance from the mean. It divides by n, not by n - 1.",
        ("variance([1, 2, 3, 6])", "3.5"),
        |args| Moment::Variance.of(args),
    )
    .reducing(|_| Moment::Variance.fold())
    .primitive(Primitive::Variance)
    .order(Order::BreaksTies),
    Builtin::pure(
        "sd(x)",
        "The standard deviation: the square root of the variance.",
        ("sd([2, 4, 4, 4, 5, 5, 7, 9])", "2"),
        |args| Moment::Deviation.of(args),
    )
    .reducing(|_| Moment::Deviation.fold())
    .primitive(Primitive::Sd)
    .order(Order::BreaksTies),
    Builtin::pure(
        "median(x)",
        "The smallest outcome that at least half of the results are at or below.",
        ("median([1, 2, 3, 6])", "2"),
        |args| compute(args, cumulative::median),
    )
    .doubting(misfits::among_results)
    .reducing(|rest| fold_in_order("median", rest, cumulative::median))
    .primitive(Primitive::Median)
    .order(Order::BreaksTies),
    Builtin::pure(
        "quantile(x, q)",
        "The smallest outcome that a share q of the results are at or below.",
        ("quantile(1..100, [0.1, 0.9])", "[10, 90]"),
        |args| compute(args, cumulative::quantile),
    )
    .doubting(misfits::among_results)
    .reducing(|rest| fold_in_order("quantile", rest, cumulative::quantile).filter(|_| rest.len() == 1))
    .primitive(Primitive::Quantile)
    .order(Order::BreaksTies),
    Builtin::pure(
        "modes(x)",
        "An array of the most likely outcomes.",
        ("modes([5, 1, 5, 2, 1])", "[1, 5]"),
        |args| compute(args, modes),
    )
    .reducing(|rest| fold("modes", rest, modes))
    .primitive(Primitive::Modes)
    .order(Order::BreaksTies)
    .giving(Type::Array),
    Builtin::pure(
        "at_least(x, value?)",
        "The share of results at or above a value, or a dictionary of that for every outcome.",
        ("at_least([1, 2, 2, 3])", "{1:1,2:0.75,3:0.25}"),
        |args| compute(args, cumulative::at_least),
    )
    .reducing(|rest| fold("at_least", rest, cumulative::at_least))
    .primitive(Primitive::AtLeast)
    .order(Order::BreaksTies),
    Builtin::pure(
        "at_most(x, value?)",
        "The share of results at or below a value, or a dictionary of that for every outcome.",
        ("at_most([1, 2, 2, 3], 2)", "0.75"),
        |args| compute(args, cumulative::at_most),
    )
    .reducing(|rest| fold("at_most", rest, cumulative::at_most))
    .primitive(Primitive::AtMost)
    .order(Order::BreaksTies),
    Builtin::hosted(
        Effect::Pure,
        "summary(x)",
        "The count, the mean with its 95% interval from low to high, sd, min, median and max. A field of text gives its shares.",
        (
            "round(summary(1..100))",
            r#"{"count":100,"mean":50.5,"low":44.74,"high":56.26,"sd":28.87,"min":1,"median":50,"max":100}"#,
        ),
        summary::summary,
    )
    .reducing(summary::fold)
    .primitive(Primitive::Summary)
    .order(Order::BreaksTies)
,
    Builtin::hosted(
        Effect::Calls,
        "by_turn(histories, after_end?)",
        "A row for each turn of many games, with its `summary`. A game that has ended is left out, or counts as after_end: a value, or a function of its history.",
        ("by_turn([[1, 2, 3], [3, 4]], last).mean", "[2, 3, 3.5]"),
        by_turn::by_turn,
    )
    .calling(1)
    .reducing(by_turn::fold)
    .reducing_with(by_turn::fold_calling)
    .yielding()
    .order(Order::BreaksTies)
    .giving(Type::Array),
    Builtin::pure(
        "correlation(a, b)",
        "Pearson's correlation of two arrays of one length, from -1 to 1.",
        ("correlation([1, 2, 3, 4], [1, 3, 2, 4])", "0.8"),
        correlation::correlation,
    )
    .yielding()
    .giving(Type::Number),
];

fn compute(args: Args, statistic: Statistic) -> Result<Value> {
    statistic(Outcomes::read(&args)?, &args[1..])
}

fn fold(name: &'static str, rest: &[Value], statistic: Statistic) -> Option<Box<dyn Fold>> {
    let rest = rest.to_vec();
    fold_tally(move |counts| statistic(Outcomes::of_dict(name, &counts)?, &rest))
}

/// The same, for a statistic that puts the results in order.
fn fold_in_order(
    name: &'static str,
    rest: &[Value],
    statistic: Statistic,
) -> Option<Box<dyn Fold>> {
    let rest = rest.to_vec();
    outcomes::fold_tally_warning(move |counts, warnings| {
        let value = statistic(Outcomes::of_dict(name, &counts)?, &rest)?;
        misfits::warning(name, counts.keys(), true).into_iter().for_each(|it| warnings.push(it));
        Ok(value)
    })
}

fn tally(args: &Args) -> Result<Dict> {
    match &args[0] {
        Value::Array(results) => outcomes::tally(results),
        single if single.is_numeric() => Err(args
            .expected(0, "an array of results")
            .tailored("a roll is one result: write `exact($first:3d6)` for all that it can give, or count those of `simulate(10000, $first:3d6)`")),
        _ => Err(args.expected_many(0, "an array of results")),
    }
}

/// A distribution as shares of 1.
fn shares(distribution: Dict) -> Result<Value> {
    if distribution.distribution().is_some_and(|known| known.weights == Weights::Shares) {
        return Ok(Value::Dict(distribution));
    }
    let mut entries = distribution.into_entries();
    let total = Value::Int(entries.values().filter_map(Value::to_i64).sum());
    for count in entries.values_mut() {
        *count = number::divide(count, &total)?;
    }
    Dict::distribution_of(entries, Distribution::new(Weights::Shares)).map(Value::Dict)
}

fn modes(outcomes: Outcomes, _: &[Value]) -> Result<Value> {
    let heaviest = outcomes.entries.iter().map(|(_, weight)| weight).max().cloned();
    let heaviest = heaviest.unwrap_or_default();
    let modes = outcomes.entries.into_iter().filter(|(_, weight)| weights_tie(&heaviest, weight));
    Value::array(modes.map(|(outcome, _)| outcome).collect())
}
