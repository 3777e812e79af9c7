//! Functions of numbers. Like the operators, they reach into arrays and dictionaries.

mod counting;
mod real;
mod rounding;
mod steps;

pub(super) use counting::product_of_wholes;
pub(super) use real::{sqrt, square_root};
pub use rounding::DEFAULT_PLACES;
#[cfg(feature = "compile")]
pub use rounding::round_clear_case;
pub(super) use rounding::{as_written, ten_to};

use super::{Args, Builtin, ByElement, Primitive, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Value, number, ops};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "abs(x)",
        "The size of x, without its sign.",
        ("abs([-3, 2])", "[3, 2]"),
        |args| each_number(args, |x| if x < Value::Int(0) { number::negate(&x) } else { Ok(x) }),
    )
    .primitive(Primitive::Abs)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "sign(x)",
        "-1, 0 or 1, as x is negative, zero or positive.",
        ("sign([-7, 0, 0.5])", "[-1, 0, 1]"),
        |args| each_number(args, |x| Ok(Value::Int(x.cmp(&Value::Int(0)) as i64))),
    )
    .primitive(Primitive::Sign)
    .by_element(ByElement::All)
    .giving(Type::Int),
    Builtin::pure(
        "floor(x)",
        "The nearest whole number at or below x.",
        ("floor(7 / 2)", "3"),
        |args| each_number(args, rounding::floor),
    )
    .primitive(Primitive::Floor)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "ceil(x)",
        "The nearest whole number at or above x.",
        ("ceil(7 / 2)", "4"),
        |args| each_number(args, rounding::ceil),
    )
    .primitive(Primitive::Ceil)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "trunc(x)",
        "The nearest whole number between x and 0.",
        ("trunc([7 / 2, -7 / 2])", "[3, -3]"),
        |args| each_number(args, |x| if x < Value::Int(0) { rounding::ceil(x) } else { rounding::floor(x) }),
    )
    .yielding()
    .primitive(Primitive::Trunc)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "float(x)",
        "The nearest float to a fraction or a huge whole number. Of a distribution, its weights so.",
        ("float(fractions(d4 = 1))", "{false:0.75,true:0.25}"),
        |mut args| each_number_or_weight("float", args.take(0), &|x| Value::float(x.to_f64().unwrap_or(f64::INFINITY))),
    )
    .yielding()
    .primitive(Primitive::Float)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "steps(from, to, by)",
        "Evenly spaced numbers, up to and including `to` if a step lands on it.",
        ("[steps(0, 1, 0.25), steps(9, 0, -4)]", "[[0, 0.25, 0.5, 0.75, 1], [9, 5, 1]]"),
        steps::steps,
    )
    .yielding()
    .giving(Type::Array),
    Builtin::pure(
        "round(x, places?)",
        "x to 2 decimal places, or as many as given. Halves go away from zero.",
        ("[round(2 / 3), round(2.5, 0), round(1234, -2)]", "[0.67, 3, 1200]"),
        |mut args| {
            let places = if args.len() > 1 { args.saturating_int(1)? } else { DEFAULT_PLACES };
            each_number_or_weight("round", args.take(0), &|x| rounding::round(x, places))
        },
    )
    .primitive(Primitive::Round).revising()
    .by_element(ByElement::First)
    .giving(Type::Number),
    Builtin::pure(
        "sqrt(x)",
        "The square root of x.",
        ("sqrt([9, 2])", "[3, 1.41421356237]"),
        |args| each_number(args, real::sqrt),
    )
    .primitive(Primitive::Sqrt)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure("exp(x)", "e to the power x.", ("exp(1)", "2.71828182846"), |args| {
        each_number(args, |x| Value::float(libm::exp(x.to_f64().unwrap_or_default())))
    })
    .primitive(Primitive::Exp)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "log(x, base?)",
        "The natural logarithm of x, or its logarithm to a base.",
        ("log(1000, 10)", "3"),
        |mut args| match args.len() {
            1 => each_number(args, |x| Value::float(real::natural_log(&x)?)),
            _ => each_pair("log", args.take(0), args.take(1), real::log_to_base),
        },
    )
    .primitive(Primitive::Log)
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "clamp(x, low, high)",
        "x, raised to low or lowered to high if it lies outside them.",
        ("clamp([-2, 5, 14], 0, 10)", "[0, 5, 10]"),
        clamp,
    )
    .primitive(Primitive::Clamp).revising()
    .by_element(ByElement::All)
    .giving(Type::Number),
    Builtin::pure(
        "factorial(n)",
        "The number of orders that n things can be put in.",
        ("factorial(5)", "120"),
        |args| each_number(args, counting::factorial),
    )
    .primitive(Primitive::Factorial)
    .by_element(ByElement::All)
    .giving(Type::Whole),
    Builtin::pure(
        "combinations(n, k)",
        "The number of ways to pick k of n things, in no order.",
        ("combinations(52, 5)", "2598960"),
        |mut args| each_pair("combinations", args.take(0), args.take(1), counting::combinations),
    )
    .primitive(Primitive::Combinations)
    .by_element(ByElement::All)
    .giving(Type::Whole),
];

fn clamp(mut args: Args) -> Result<Value> {
    if let [Value::Int(x), Value::Int(low), Value::Int(high)] = *args
        && low <= high
    {
        return Ok(Value::Int(x.clamp(low, high)));
    }
    each_pair("clamp", args[1].clone(), args[2].clone(), |low, high| {
        if low > high {
            let (low, high) = (low.brief(), high.brief());
            return Err(Diagnostic::error(format!("`clamp(x, low, high)` got a `low` of {low}, above its `high` of {high}"))
                .hint("the value comes first, as in `clamp(hp, 0, 20)`")
                .or_template("the value comes first, and then the smaller bound: `clamp($2, $0, $1)` or `clamp($0, $2, $1)`"));
        }
        Ok(low)
    })?;
    let raised = each_pair("clamp", args.take(0), args.take(1), |x, low| Ok(x.max(low)))?;
    each_pair("clamp", raised, args.take(2), |x, high| Ok(x.min(high)))
}

/// `x` if it is a number, and 1 or 0 for a boolean.
#[inline]
pub(super) fn as_number(name: &str, x: Value) -> Result<Value> {
    match x {
        Value::False => Ok(Value::Int(0)),
        Value::True => Ok(Value::Int(1)),
        _ if x.is_numeric() => Ok(x),
        Value::Text(_) => Err(x
            .mismatch(format_args!("`{name}` works on numbers"))
            .hint("`number(x)` reads a number from text")),
        _ => Err(x.mismatch(format_args!("`{name}` works on numbers"))),
    }
}

#[inline]
fn each_number(mut args: Args, single: impl Fn(Value) -> Result<Value>) -> Result<Value> {
    let name = args.builtin.name;
    match args.take(0) {
        x @ (Value::Int(_) | Value::Float(_)) => single(x),
        x => each_result(name, x, &|x| single(as_number(name, x)?)),
    }
}

/// As [`ops::each`], but it leaves the settings in a sweep's rows as they are.
fn each_result(
    name: &str,
    operand: Value,
    single: &impl Fn(Value) -> Result<Value>,
) -> Result<Value> {
    let inner = |part| each_result(name, part, single);
    match operand {
        Value::Array(array) => array.map(|_, item| inner(item)).map(Value::Array),
        Value::Dict(dict) if dict.distribution().is_none() => {
            dict.map_results(|_, value| inner(value)).map(Value::Dict)
        }
        _ => ops::each(name, operand, single),
    }
}

fn each_pair(
    name: &str,
    left: Value,
    right: Value,
    single: impl Fn(Value, Value) -> Result<Value>,
) -> Result<Value> {
    ops::pairwise(name, left, right, &|a, b| single(as_number(name, a)?, as_number(name, b)?))
}

/// For showing results. It reaches the weights of distributions too, and leaves plain dictionaries
/// in their place. In a row it passes over settings, text and nulls, and in a `summary` the count.
pub(super) fn each_number_or_weight(
    name: &str,
    operand: Value,
    single: &impl Fn(Value) -> Result<Value>,
) -> Result<Value> {
    let inner = |part| each_number_or_weight(name, part, single);
    match operand {
        Value::Array(array) => array.map(|_, item| inner(item)).map(Value::Array),
        Value::Dict(dict) => {
            let is_row = dict.settings() > 0 || dict.values().any(|value| value.as_str().is_none());
            let is_summary =
                ["count", "mean", "low", "high"].iter().all(|key| dict.field(key).is_some());
            let change = |key: &Value, value: Value| match value {
                Value::Text(_) | Value::Null if is_row => Ok(value),
                _ if is_summary && key.as_str() == Some("count") => Ok(value),
                _ => inner(value),
            };
            dict.map_results(change).map(Value::Dict)
        }
        x => single(as_number(name, x)?),
    }
}
