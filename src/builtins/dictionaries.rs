//! Building and reading dictionaries.

use super::{Args, Builtin, Primitive, Type};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::{Array, Dict, Entries, Value};

const COLLECTIONS: &str = "a dictionary, an array or a text";

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "keys(d)",
        "The keys of a dictionary, the outcomes of a distribution, or the indices of an array or a text.",
        ("keys({hp: 9, armour: 2})", r#"["hp", "armour"]"#),
        |args| match &args[0] {
            Value::Dict(dict) => list(dict.keys()),
            Value::Array(items) => indices(items.len()),
            Value::Text(text) => indices(text.char_count()),
            _ => Err(args.expected(0, COLLECTIONS)),
        },
    )
    .primitive(Primitive::Keys)
    .giving(Type::Array),
    Builtin::pure(
        "values(d)",
        "The values of a dictionary, the weights of a distribution, or the elements of an array or a text.",
        ("values({hp: 9, armour: 2})", "[9, 2]"),
        |mut args| match &args[0] {
            Value::Dict(dict) => list(dict.values()),
            Value::Array(_) => Ok(args.take(0)),
            Value::Text(text) => {
                let mut characters = Array::buffer(text.char_count() as u64)?;
                characters.extend(text.chars().map(|character| Value::Text(character.into())));
                Value::array(characters)
            }
            _ => Err(args.expected(0, COLLECTIONS)),
        },
    )
    .primitive(Primitive::Values)
    .giving(Type::Array),
    Builtin::pure(
        "get(d, key, default)",
        "The value at a key, or at an index of an array, or default if there is none.",
        (r#"get({hp: 9}, "armour", 0)"#, "0"),
        |mut args| {
            let found = match &args[0] {
                Value::Array(items) => {
                    let at = args.saturating_int(1)?;
                    let from_start = if at < 0 { at + items.len() as i64 } else { at };
                    usize::try_from(from_start).ok().and_then(|at| items.get(at))
                }
                _ => args.dict(0)?.get(&args[1]),
            };
            Ok(found.cloned().unwrap_or_else(|| args.take(2)))
        },
    )
    .primitive(Primitive::Get),
    Builtin::pure(
        "merge(a, b)",
        "The entries of two dictionaries. Where both have a key, b's value wins.",
        ("merge({hp: 9, armour: 2}, {hp: 4})", r#"{"hp":4,"armour":2}"#),
        merge,
    )
    .primitive(Primitive::Merge).revising()
    .giving(Type::Dictionary),
    Builtin::pure(
        "dict(keys, values)",
        "A dictionary from an array of keys, and an array of values or one value for all.",
        (r#"dict(["a", "b"], [1, 2])"#, r#"{"a":1,"b":2}"#),
        from_keys_and_values,
    )
    .primitive(Primitive::Dict)
    .giving(Type::Dictionary),
];

fn list<'a>(parts: impl ExactSizeIterator<Item = &'a Value>) -> Result<Value> {
    let mut items = Array::buffer(parts.len() as u64)?;
    items.extend(parts.cloned());
    Value::array(items)
}

fn indices(len: usize) -> Result<Value> {
    let mut indices = Array::buffer(len as u64)?;
    indices.extend((0..len).map(Value::from));
    Value::array(indices)
}

fn merge(mut args: Args) -> Result<Value> {
    let (base, more) = (args.dict(0)?, args.dict(1)?.clone());
    if base.distribution().is_some() && more.distribution().is_some() {
        bail!("`merge` would replace the weights of one distribution by those of the other, not add them";
            "to count two arrays of results together, write `tally(concat(a, b))`");
    }
    if let Value::Dict(base) = &mut args[0] {
        for (step, (key, value)) in more.iter().enumerate() {
            guard::poll_every(step)?;
            base.insert(key.clone(), value.clone())?;
        }
    }
    Ok(args.take(0))
}

fn from_keys_and_values(args: Args) -> Result<Value> {
    let keys = args.array(0)?;
    if let Value::Array(values) = &args[1]
        && values.len() != keys.len()
    {
        bail!("`dict` needs keys and values of one length, but got lengths {} and {}", keys.len(), values.len();
            "give one value for each key, or a single value for all");
    }
    let mut entries = Entries::default();
    for (at, key) in keys.iter().enumerate() {
        guard::poll_every(at)?;
        let value = if let Value::Array(values) = &args[1] { &values[at] } else { &args[1] };
        if entries.insert(key.clone(), value.clone()).is_some_and(|earlier| earlier != *value) {
            bail!("`dict` was given the key {} twice, with different values", key.brief();
                "a key holds one value: to add them up, loop with `d[k] set get(d, k, 0) + v`");
        }
    }
    Dict::new(entries).map(Value::Dict)
}
