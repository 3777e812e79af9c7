//! Functions that use the total order on data.

use std::cmp::Ordering::{self, Greater, Less};

use super::statistics::misfits;
use super::statistics::{self, Outcomes};
use super::{Args, Builtin, ByElement, Effect, Fold, Order, Primitive, Type};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;
use crate::host::Host;
use crate::value::{Array, Value, number, ops};

/// Sorting more than this many items is done in parts, so that it can be stopped.
const SORTED_AT_ONCE: usize = 1 << 16;

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "min(x, …)",
        "The smallest element of an array or outcome of a distribution; of several values, the smallest element by element. `min(a, f)` is the first element with the smallest f.",
        ("[min([4, 2, 7]), min(9..12, 10)]", "[2, [9, 10, 10, 10]]"),
        |args| match *args {
            [Value::Int(a), Value::Int(b)] => Ok(Value::Int(a.min(b))),
            _ => extreme(args, Less),
        },
    )
    .or_calling(|host, args| extreme_by_key(host, &args, Less))
    .reducing(|rest| Extreme::fold("min", Less, rest))
    .primitive(Primitive::Min)
    .by_element(ByElement::Several)
    .order(Order::BreaksTies),
    Builtin::pure(
        "max(x, …)",
        "The largest element of an array or outcome of a distribution; of several values, the largest element by element. `max(a, f)` is the first element with the largest f.",
        ("[max([4, 2, 7]), max(3 - 5, 0)]", "[7, 0]"),
        |args| match *args {
            [Value::Int(a), Value::Int(b)] => Ok(Value::Int(a.max(b))),
            _ => extreme(args, Greater),
        },
    )
    .or_calling(|host, args| extreme_by_key(host, &args, Greater))
    .reducing(|rest| Extreme::fold("max", Greater, rest))
    .primitive(Primitive::Max)
    .by_element(ByElement::Several)
    .order(Order::BreaksTies),
    Builtin::pure(
        "argmin(a, f?)",
        "The index or key of the smallest value, or f of a value: the first on a tie.",
        ("argmin([4, 2, 7, 2])", "1"),
        |args| place_of_extreme(&args, Less),
    )
    .or_calling(|host, args| place_by_key(host, &args, Less))
    .doubting(|args| doubt_of_place(args, Less))
    .primitive(Primitive::Argmin),
    Builtin::pure(
        "argmax(a, f?)",
        "The index or key of the largest value, or f of a value: the first on a tie.",
        ("argmax({ann: 3, bo: 8})", r#""bo""#),
        |args| place_of_extreme(&args, Greater),
    )
    .or_calling(|host, args| place_by_key(host, &args, Greater))
    .doubting(|args| doubt_of_place(args, Greater))
    .primitive(Primitive::Argmax),
    Builtin::hosted(
        Effect::Calls,
        "sort(a, key?)",
        "The elements in ascending order, or in that of a function of them. Ties keep their order.",
        (r#"sort(["bb", "a", "ccc"], s -> -len(s))"#, r#"["ccc", "bb", "a"]"#),
        |host, args| match args.len() {
            1 => Value::array(sorted(args, Value::cmp)?),
            _ => sort_by_key(host, args),
        },
    )
    .primitive(Primitive::Sort).revising()
    .calling(1)
    .order(Order::BreaksTies)
    .giving(Type::Array),
    Builtin::pure(
        "highest(a, n)",
        "The n largest elements, or the entries with the n largest values, in descending order.",
        ("highest([3, 6, 1, 4], 3)", "[6, 4, 3]"),
        |args| leading(args, |a, b| b.cmp(a)),
    )
    .mistaken_for("say how many, as in `highest(a, 3)`; the largest alone is `max(a)`")
    .meaning(&[(1, "say how many, as in `highest($many, 3)`; the largest alone is `max($many)`")])
    .primitive(Primitive::Highest)
    .order(Order::BreaksTies),
    Builtin::pure(
        "lowest(a, n)",
        "The n smallest elements, or the entries with the n smallest values, in ascending order.",
        ("lowest([3, 6, 1, 4], 2)", "[1, 3]"),
        |args| leading(args, Value::cmp),
    )
    .mistaken_for("say how many, as in `lowest(a, 3)`; the smallest alone is `min(a)`")
    .meaning(&[(1, "say how many, as in `lowest($many, 3)`; the smallest alone is `min($many)`")])
    .primitive(Primitive::Lowest)
    .order(Order::BreaksTies),
];

/// `wanted` is how the result compares with the rest.
fn extreme(mut args: Args, wanted: Ordering) -> Result<Value> {
    let name = args.builtin.name;
    match &*args {
        [Value::Dict(dict)] if dict.distribution().is_some() => {
            let outcomes = Outcomes::of_dict(name, dict)?;
            outcomes.extreme(wanted).cloned().ok_or_else(|| statistics::depends_on_tail(name))
        }
        [Value::Array(_) | Value::Dict(_)] => Ok(find_extreme(&args, wanted)?.1.clone()),
        [single] => Err(statistics::one_result(name, single)
            .hint(format!("for one of three dice, write `{name}(3 # d6)`"))
            .or_template(format!("for one of the dice, write `{name}($pool)`"))),
        [_, _, .., function @ Value::Function(_)] => Err(function
            .mismatch(format_args!("`{name}` takes a function only after one array"))
            .hint(format!("put the values in an array, as in `{name}([a, b], f)`"))
            .or_template(format!("put the values in an array: `{name}([$most], $last)`"))),
        _ => (1..args.len()).try_fold(args.take(0), |best, at| {
            let better = |a: Value, b: Value| {
                check_one_reading(name, &a, &b)?;
                Ok(if b.cmp(&a) == wanted { b } else { a })
            };
            ops::pairwise(name, best, args.take(at), &better)
        }),
    }
}

/// The total order puts `true` below 0, and `>` puts it above. Where they differ, either may be meant.
fn check_one_reading(name: &str, a: &Value, b: &Value) -> Result<()> {
    if a.kind() != b.kind() && number::compare(a, b) == Some(a.cmp(b).reverse()) {
        let (a, b) = (a.brief(), b.brief());
        bail!("`{name}` of {a} and {b} has two readings";
            "to count a boolean as 1 or 0, add 0 to it; to put booleans before numbers, write `{name}([{a}, {b}])`");
    }
    Ok(())
}

/// The first of the extreme values, and its position.
fn find_extreme<'a>(args: &'a Args, wanted: Ordering) -> Result<(usize, &'a Value)> {
    let values = args.values(0)?.enumerate();
    check_data(args.builtin.name, &args[0])?;
    let best = values.reduce(|best, next| if next.1.cmp(best.1) == wanted { next } else { best });
    best.ok_or_else(|| statistics::no_results(args.builtin.name))
}

/// The position of the first element whose key is extreme.
fn position_by_key(host: &mut dyn Host, args: &Args, wanted: Ordering) -> Result<usize> {
    let (name, keys) = (args.builtin.name, args.mapped(host)?);
    keys.iter().try_for_each(|key| check_data(name, key))?;
    let better =
        |best: usize, next: usize| if keys[next].cmp(&keys[best]) == wanted { next } else { best };
    let position = (0..keys.len()).reduce(better).ok_or_else(|| statistics::no_results(name))?;
    let doubt = misfits::of_extreme(name, &keys[position], keys.iter());
    doubt.into_iter().for_each(|warning| host.warn(warning));
    Ok(position)
}

fn doubt_of_place(args: &Args, wanted: Ordering) -> Option<Diagnostic> {
    let values = args.values(0).ok().filter(|values| !values.clone().all(Value::is_numeric))?;
    misfits::of_extreme(args.builtin.name, find_extreme(args, wanted).ok()?.1, values)
}

fn extreme_by_key(host: &mut dyn Host, args: &Args, wanted: Ordering) -> Result<Value> {
    let position = position_by_key(host, args, wanted)?;
    Ok(args.values(0)?.nth(position).cloned().unwrap_or_default())
}

fn place_by_key(host: &mut dyn Host, args: &Args, wanted: Ordering) -> Result<Value> {
    let position = position_by_key(host, args, wanted)?;
    let Value::Dict(dict) = &args[0] else { return Ok(position.into()) };
    Ok(dict.keys().nth(position).cloned().unwrap_or_default())
}

fn place_of_extreme(args: &Args, wanted: Ordering) -> Result<Value> {
    args.check_alone()?;
    let (position, best) = find_extreme(args, wanted)?;
    let Value::Dict(dict) = &args[0] else { return Ok(position.into()) };
    let ties = |value| match dict.distribution() {
        Some(_) => statistics::weights_tie(best, value),
        None => best == value,
    };
    Ok(dict.iter().find(|(_, value)| ties(value)).map(|(key, _)| key.clone()).unwrap_or_default())
}

struct Extreme {
    name: &'static str,
    wanted: Ordering,
    best: Option<Value>,
}

impl Extreme {
    fn fold(name: &'static str, wanted: Ordering, rest: &[Value]) -> Option<Box<dyn Fold>> {
        rest.is_empty().then(|| Box::new(Self { name, wanted, best: None }) as _)
    }
}

impl Fold for Extreme {
    fn add(&mut self, element: &Value, _: u64) -> Result<()> {
        check_data(self.name, element)?;
        if self.best.as_ref().is_none_or(|best| element.cmp(best) == self.wanted) {
            self.best = Some(element.clone());
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        self.best.ok_or_else(|| statistics::no_results(self.name))
    }
}

#[inline]
fn check_data(name: &str, value: &Value) -> Result<()> {
    if value.is_inline() || value.is_data() {
        return Ok(());
    }
    Err(value
        .mismatch(format_args!("`{name}` can order only data, not quotes or functions"))
        .hint("`map(a, x -> x)` evaluates each quote in an array"))
}

fn sorted(mut args: Args, order: impl Fn(&Value, &Value) -> Ordering) -> Result<Vec<Value>> {
    guard::reserve(size_of_val(&**args.array(0)?))?;
    check_data(args.builtin.name, &args[0])?;
    let mut items = args.take_array(0)?.into_vec();
    sort_by(&mut items, &order)?;
    Ok(items)
}

fn leading(args: Args, order: impl Fn(&Value, &Value) -> Ordering) -> Result<Value> {
    let kept = usize::try_from(args.count(1)?).unwrap_or(usize::MAX);
    if let Value::Dict(dict) = &args[0] {
        check_data(args.builtin.name, &args[0])?;
        let mut entries: Vec<_> = dict.iter().collect();
        sort_by(&mut entries, &|a, b| order(a.1, b.1))?;
        return Value::dict(
            entries.into_iter().take(kept).map(|(key, value)| (key.clone(), value.clone())),
        );
    }
    let mut items = sorted(args, order)?;
    items.truncate(kept);
    Value::array(items)
}

fn sort_by_key(host: &mut dyn Host, args: Args) -> Result<Value> {
    let (items, key) = (args.array(0)?, args.function(1)?);
    let keys = Array::clone(items).map(|_, item| host.call(&key, &mut [item]))?;
    keys.iter().try_for_each(|key| check_data("sort", key))?;
    let mut keyed: Vec<_> = keys.iter().zip(items.iter()).collect();
    sort_by(&mut keyed, &|a, b| a.0.cmp(b.0))?;
    Value::array(keyed.into_iter().map(|(_, item)| item.clone()).collect())
}

/// A stable sort that polls the guard.
pub(super) fn sort_by<T>(items: &mut [T], order: &impl Fn(&T, &T) -> Ordering) -> Result<()> {
    if items.len() > SORTED_AT_ONCE {
        let (front, back) = items.split_at_mut(items.len() / 2);
        sort_by(front, order)?;
        sort_by(back, order)?;
        guard::poll()?;
    }
    // Two sorted halves are found to be so, and merged in one pass.
    items.sort_by(order);
    Ok(())
}
