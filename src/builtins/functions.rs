//! Applying a function to the elements of an array, or to the values of a dictionary, in order.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{Args, Builtin, Effect, Primitive, Type, statistics};
use crate::diagnostic::Result;
use crate::guard;
use crate::host::Host;
use crate::value::Value;

pub const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Effect::Calls,
        "map(a, f)",
        "The result of f for each element of an array or value of a dictionary.",
        ("map(1..3, x -> x * x)", "[1, 4, 9]"),
        map,
    )
    .primitive(Primitive::Map)
    .calling(1),
    Builtin::hosted(
        Effect::Calls,
        "filter(a, f)",
        "The elements of an array, or entries of a dictionary, whose value passes f.",
        ("filter(1..6, x -> x % 2 = 0)", "[2, 4, 6]"),
        filter,
    )
    .primitive(Primitive::Filter).revising()
    .calling(1),
    Builtin::hosted(
        Effect::Calls,
        "find(a, f)",
        "The first element of an array, or value of a dictionary, that passes f. Null if none does.",
        ("find([1, 4, 6], x -> x > 3)", "4"),
        find,
    )
    .yielding()
    .primitive(Primitive::Find)
    .calling(1),
    Builtin::hosted(
        Effect::Calls,
        "group_by(a, f)",
        "A dictionary from each result of f, in the order that they first come, to the elements that give it.",
        ("group_by(1..5, x -> x % 2)", "{1:[1,3,5],0:[2,4]}"),
        group_by,
    )
    .yielding()
    .primitive(Primitive::GroupBy)
    .calling(1)
    .giving(Type::Dictionary),
    Builtin::hosted(
        Effect::Calls,
        "reduce(a, f, start?)",
        "Combines the elements from left to right with f, beginning from start or the first of them.",
        ("reduce([1, 2, 3], (total, x) -> total * 10 + x)", "123"),
        reduce,
    )
    .primitive(Primitive::Reduce)
    .calling(1),
];

fn map(host: &mut dyn Host, mut args: Args) -> Result<Value> {
    args.values(0).map(drop)?;
    let function = args.function(1)?;
    let mut apply = |item| host.call(&function, &mut [item]);
    match args.take(0) {
        Value::Array(items) => items.map(|_, item| apply(item)).map(Value::Array),
        Value::Dict(dict) => dict.map(|_, value| apply(value)).map(Value::Dict),
        other => Ok(other),
    }
}

fn filter(host: &mut dyn Host, args: Args) -> Result<Value> {
    let (values, test) = (args.values(0)?, args.function(1)?);
    let (mut keys, mut kept) = (Vec::new(), Vec::new());
    for (at, value) in values.enumerate() {
        guard::poll_every(at)?;
        if host.call(&test, &mut [value.clone()])?.truth()? {
            kept.push(value.clone());
            if let Value::Dict(dict) = &args[0] {
                keys.push(dict.keys()[at].clone());
            }
        }
    }
    match args[0] {
        Value::Dict(_) => Value::dict(keys.into_iter().zip(kept)),
        _ => Value::array(kept),
    }
}

fn find(host: &mut dyn Host, args: Args) -> Result<Value> {
    let elements = args.elements(0)?;
    let test = args.function(1).map_err(|error| {
        error
            .hint("`index_of(a, x)` finds the place of a value")
            .or_template("to find the place of a value, write `index_of($all)`")
    })?;
    for (step, element) in elements.enumerate() {
        guard::poll_every(step)?;
        if host.call(&test, &mut [element.clone()])?.truth()? {
            return Ok(element.clone());
        }
    }
    Ok(Value::Null)
}

fn group_by(host: &mut dyn Host, args: Args) -> Result<Value> {
    let mut groups: IndexMap<Value, Vec<Value>, FixedState> = IndexMap::default();
    for (key, element) in args.mapped(host)?.into_iter().zip(args.elements(0)?) {
        groups.entry(key).or_default().push(element.clone());
    }
    let entries = groups.into_iter().map(|(key, group)| Ok((key, Value::array(group)?)));
    Value::dict(entries.collect::<Result<Vec<_>>>()?)
}

fn reduce(host: &mut dyn Host, mut args: Args) -> Result<Value> {
    let start = args.get_mut(2).map(Value::take);
    let (mut elements, combine) = (args.elements(0)?.cloned(), args.function(1)?);
    let start = start.or_else(|| elements.next()).ok_or_else(|| {
        statistics::no_results("reduce")
            .tailored("or give it a start, as in `reduce($first:a, $last:f, 0)`")
    })?;
    elements.enumerate().try_fold(start, |so_far, (step, element)| {
        guard::poll_every(step)?;
        host.call(&combine, &mut [so_far, element])
    })
}
