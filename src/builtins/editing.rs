//! Functions that give an array with something added, replaced or removed.
//!
//! Each changes its first argument where it lies and takes it only then. So nothing is copied when
//! it has one owner, and a refusal leaves it with the caller.

use foldhash::HashMap;

use super::{Args, Builtin, Primitive, Type, deck};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::value::{Array, Value, index};

/// Up to this many items, `without` searches for each in turn.
const FEW_ITEMS: usize = 8;

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "append(a, x)",
        "The array with x as a new last element.",
        ("append([1, 2], 3)", "[1, 2, 3]"),
        |mut args| {
            let [Value::Array(items), item] = &mut *args else {
                return Err(args
                    .expected(0, "an array")
                    .hint("the array comes first, and text is joined with `+`"));
            };
            items.push(item.take())?;
            Ok(args.take(0))
        },
    )
    .primitive(Primitive::Append).revising()
    .giving(Type::Array),
    Builtin::pure(
        "concat(a, b, …)",
        "The elements of several arrays, in one.",
        ("concat([1], [2, 3], [4])", "[1, 2, 3, 4]"),
        concat,
    )
    .mistaken_for("to join the arrays inside one array, write `flatten($only:a)` or `reduce($only:a, concat)`")
    .primitive(Primitive::Concat)
    .revising()
    .giving(Type::Array),
    Builtin::pure(
        "update(a, value, index)",
        "The array or dictionary with value stored at an index or key.",
        ("update([1, 2, 3], 9, 0)", "[9, 2, 3]"),
        |mut args| {
            if let [Value::Array(items), Value::Int(value), Value::Int(at)] = &mut *args
                && let Some(slot) = usize::try_from(*at).ok().and_then(|at| items.int_mut(at))
            {
                *slot = *value;
            } else if let [base, value, at] = &mut *args {
                let order = "`update(a, value, index)` takes the index last";
                index::put(base, at, value.take()).map_err(|error| error.note(order))?;
            }
            Ok(args.take(0))
        },
    )
    .primitive(Primitive::Update).revising(),
    Builtin::pure(
        "remove_at(a, index)",
        "The array or dictionary without what is at an index, an array of indices, or a key.",
        ("remove_at([7, 8, 9], 1)", "[7, 9]"),
        remove_at,
    )
    .primitive(Primitive::RemoveAt).revising(),
    Builtin::pure(
        "without(a, items)",
        "The array, or dictionary of counts, less one copy of each item. A missing one is an error.",
        ("without([1, 2, 2, 3], [2, 3])", "[1, 2]"),
        without,
    )
    .primitive(Primitive::Without).revising(),
];

fn concat(mut args: Args) -> Result<Value> {
    let mut total = 0;
    for (position, part) in args.iter().enumerate() {
        let Value::Array(items) = part else {
            return Err(args
                .expected(position, "an array")
                .hint("`append(a, x)` adds one element, `+` joins text and `merge` dictionaries"));
        };
        total += items.len();
    }
    let mut joined = args.take_array(0)?;
    let added = total - joined.len();
    let more = (1..args.len()).filter_map(|at| args.array(at).ok()).flat_map(|part| part.iter());
    if added >= joined.len() {
        let mut items = Array::buffer(total as u64)?;
        items.extend(joined.iter().chain(more).cloned());
        return Value::array(items);
    }
    guard::reserve(added * size_of::<Value>())?;
    for item in more {
        joined.push(item.clone())?;
    }
    Ok(Value::Array(joined))
}

fn remove_at(mut args: Args) -> Result<Value> {
    match &mut *args {
        [Value::Array(items), Value::Array(selection)] => {
            let mut is_kept = vec![true; items.len()];
            index::positions(selection, items.len())?
                .into_iter()
                .for_each(|at| is_kept[at] = false);
            let kept = items.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
            return Value::array(kept.map(|(item, _)| item.clone()).collect());
        }
        [Value::Array(items), at] => {
            let hint = "to remove by value, write `without($first:a, [$last:x])`";
            items.remove(index::position(at, items.len()).map_err(|error| error.tailored(hint))?);
        }
        [Value::Dict(dict), key] => {
            dict.remove(key).ok_or_else(|| index::missing_key(dict, key))?;
        }
        _ => return Err(args.expected_many(0, "an array or a dictionary")),
    }
    Ok(args.take(0))
}

fn without(mut args: Args) -> Result<Value> {
    let items = args.take(1);
    let unwanted: Vec<(&Value, u64)> = match &items {
        Value::Array(items) => items.iter().map(|item| (item, 1)).collect(),
        Value::Dict(counts) => {
            let hint =
                "to remove one item that is a dictionary, write `without($first:a, [$last:item])`";
            let copies = deck::counts("without", counts).map_err(|error| error.tailored(hint))?;
            counts.keys().zip(copies).filter(|(_, copies)| *copies > 0).collect()
        }
        item => vec![(item, 1)],
    };
    match &args[0] {
        Value::Array(all) if unwanted.len() <= FEW_ITEMS && !matches!(items, Value::Dict(_)) => {
            let places = first_places(all, &unwanted)?;
            let mut left = args.take_array(0)?;
            places.into_iter().rev().for_each(|at| left.remove(at).discard());
            Ok(Value::Array(left))
        }
        Value::Array(all) => without_many(all, &unwanted),
        Value::Dict(counts) => {
            let mut left = deck::counts("without", counts)?;
            for (item, copies) in unwanted {
                let at = counts.get_index_of(item).ok_or_else(|| missing(item, &args[0]))?;
                left[at] = left[at].checked_sub(copies).ok_or_else(|| missing(item, &args[0]))?;
            }
            Value::dict(counts.keys().cloned().zip(left.into_iter().map(Value::from)))
        }
        _ => Err(args.expected_many(0, "an array or a dictionary of counts")),
    }
}

/// A different position in `all` for each item, in ascending order.
fn first_places(all: &Array, items: &[(&Value, u64)]) -> Result<Vec<usize>> {
    let mut places = Vec::with_capacity(items.len());
    for (item, _) in items {
        let place = (0..all.len()).find(|at| all[*at] == **item && !places.contains(at));
        places.push(place.ok_or_else(|| missing(item, &Value::Array(all.clone())))?);
    }
    places.sort_unstable();
    Ok(places)
}

fn without_many(all: &Array, unwanted: &[(&Value, u64)]) -> Result<Value> {
    let mut owed = HashMap::<&Value, u64>::default();
    for (step, (item, copies)) in unwanted.iter().enumerate() {
        guard::poll_every(step)?;
        *owed.entry(item).or_default() += copies;
    }
    let mut left = Array::buffer(all.len() as u64)?;
    for (step, item) in all.iter().enumerate() {
        guard::poll_every(step)?;
        match owed.get_mut(item) {
            Some(copies @ 1..) => *copies -= 1,
            _ => left.push(item.clone()),
        }
    }
    match unwanted.iter().find(|(item, _)| owed[item] > 0) {
        Some((item, _)) => Err(missing(item, &Value::Array(all.clone()))),
        None => Value::array(left),
    }
}

#[cold]
fn missing(item: &Value, all: &Value) -> Diagnostic {
    let (is_listed, item, all) = (matches!(all, Value::Array(_)), item.brief(), all.brief());
    let error = Diagnostic::error(format!(
        "`without` cannot remove {item}: it is missing from {all}, or used up"
    ))
    .hint("it removes one copy of each item; to remove all there are, write `a[a not in items]`");
    match is_listed && !item.contains('…') {
        true => error.or_template(format!(
            "it removes one copy of each item; to remove all there are of this one, write `filter($first, x -> not same(x, {item}))`"
        )),
        false => error,
    }
}
