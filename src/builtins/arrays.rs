//! Taking arrays and texts apart, and rearranging them.

use std::ops::Range;

use super::{Args, Builtin, Primitive, Type, statistics};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::{Array, Text, Value, number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "first(a)",
        "The first element or character.",
        ("first([7, 8, 9])", "7"),
        |args| end(&args, |_| 0),
    )
    .primitive(Primitive::First),
    Builtin::pure("last(a)", "The last element or character.", ("last([7, 8, 9])", "9"), |args| {
        end(&args, |len| len - 1)
    })
    .primitive(Primitive::Last),
    Builtin::pure(
        "take(a, n)",
        "The first n elements or characters, or the last if n is negative; all, if there are fewer.",
        ("[take(1..5, 2), take(1..5, -2)]", "[[1, 2], [4, 5]]"),
        |mut args| {
            let (taken, _) = divide(&args)?;
            Ok(slice(args.take(0), taken))
        },
    )
    .primitive(Primitive::Take),
    Builtin::pure(
        "drop(a, n)",
        "What is left after `take(a, n)`.",
        ("[drop(1..5, 2), drop(1..5, -2)]", "[[3, 4, 5], [1, 2, 3]]"),
        |mut args| {
            let (_, left) = divide(&args)?;
            Ok(slice(args.take(0), left))
        },
    )
    .primitive(Primitive::Drop).revising(),
    Builtin::pure(
        "cut(a, n)",
        "The pair of `take(a, n)` and `drop(a, n)`: a hand, and the rest of the deck.",
        ("cut(1..5, 2)", "[[1, 2], [3, 4, 5]]"),
        |mut args| {
            let (taken, left) = divide(&args)?;
            let hand = slice(args[0].clone(), taken);
            Value::array(vec![hand, slice(args.take(0), left)])
        },
    )
    .primitive(Primitive::Cut)
    .giving(Type::Array),
    Builtin::pure(
        "reverse(a)",
        "The elements or characters in the opposite order.",
        ("reverse(1..3)", "[3, 2, 1]"),
        |mut args| {
            if let Value::Text(text) = &args[0] {
                Text::check_room(text.len())?;
                return Value::text(text.chars().rev().collect::<String>());
            }
            length(&args)?;
            guard::reserve(size_of_val(&**args.array(0)?))?;
            let mut items = args.take_array(0)?.into_vec();
            items.reverse();
            Value::array(items)
        },
    )
    .primitive(Primitive::Reverse).revising(),
    Builtin::pure(
        "rotate(a, n)",
        "The array with its first n elements moved to the end. A negative n goes the other way.",
        ("rotate(1..4, 1)", "[2, 3, 4, 1]"),
        |mut args| {
            let len = args.array(0)?.len().max(1);
            args.saturating_int(1)?;
            let steps = number::remainder(&args[1], &len.into())?.to_i64().unwrap_or_default();
            let mut items = args.take_array(0)?;
            guard::reserve(if items.is_shared() { size_of_val(&*items) } else { 0 })?;
            items.rotate_left(steps as usize);
            Ok(Value::Array(items))
        },
    )
    .primitive(Primitive::Rotate).revising()
    .giving(Type::Array),
    Builtin::pure(
        "flatten(a)",
        "One array of the elements of nested arrays, all the way down.",
        ("flatten([1, [2, [3]]])", "[1, 2, 3]"),
        |args| {
            let nested = args.array(0)?;
            let mut flat = Array::buffer(count_leaves(nested))?;
            gather_leaves(nested, &mut flat)?;
            Value::array(flat)
        },
    )
    .primitive(Primitive::Flatten).revising()
    .giving(Type::Array),
    Builtin::pure(
        "transpose(a)",
        "The columns of an array of rows of one length.",
        ("transpose([[1, 2, 3], [4, 5, 6]])", "[[1, 4], [2, 5], [3, 6]]"),
        transpose,
    )
    .primitive(Primitive::Transpose)
    .giving(Type::Array),
    Builtin::pure(
        "zip(a, b, …)",
        "Pairs up the elements of arrays of one length.",
        (r#"zip([1, 2], ["a", "b"])"#, r#"[[1, "a"], [2, "b"]]"#),
        |args| columns("`zip` needs arrays", (0..args.len()).map(|at| Ok(&args.array(at)?[..])).collect::<Result<_>>()?),
    )
    .mistaken_for("to pair up the arrays inside one array, write `transpose($only:a)`")
    .yielding()
    .primitive(Primitive::Zip)
    .giving(Type::Array),
];

fn length(args: &Args) -> Result<usize> {
    match &args[0] {
        Value::Array(items) => Ok(items.len()),
        Value::Text(text) => Ok(text.char_count()),
        _ => Err(args.expected_many(0, "an array or a text")),
    }
}

fn end(args: &Args, position: impl Fn(usize) -> usize) -> Result<Value> {
    match (length(args)?, &args[0]) {
        (0, _) => Err(statistics::no_results(args.builtin.name)),
        (len, Value::Array(items)) => Ok(items[position(len)].clone()),
        (len, text) => Ok(slice(text.clone(), position(len)..position(len) + 1)),
    }
}

/// The positions that `take` takes, and those that it leaves.
fn divide(args: &Args) -> Result<(Range<usize>, Range<usize>)> {
    let (len, n) = (length(args)?, args.saturating_int(1)?);
    let taken = n.unsigned_abs().min(len as u64) as usize;
    Ok(if n < 0 { (len - taken..len, 0..len - taken) } else { (0..taken, taken..len) })
}

fn slice(whole: Value, positions: Range<usize>) -> Value {
    match whole {
        Value::Array(items) => Value::Array(items.into_slice(positions)),
        Value::Text(text) => Value::Text(text.slice(positions)),
        other => other,
    }
}

fn count_leaves(nested: &[Value]) -> u64 {
    let leaves =
        |item: &Value| if let Value::Array(inner) = item { count_leaves(inner) } else { 1 };
    nested.iter().map(leaves).sum()
}

fn gather_leaves(nested: &[Value], flat: &mut Vec<Value>) -> Result<()> {
    for item in nested {
        guard::poll_every(flat.len())?;
        match item {
            Value::Array(inner) => gather_leaves(inner, flat)?,
            leaf => flat.push(leaf.clone()),
        }
    }
    Ok(())
}

fn transpose(args: Args) -> Result<Value> {
    let mut rows: Vec<&[Value]> = Vec::new();
    for row in args.array(0)?.iter() {
        let Value::Array(cells) = row else {
            return Err(row
                .mismatch("`transpose` needs an array for each row")
                .hint("to pair two arrays, write `zip(a, b)`"));
        };
        rows.push(cells);
    }
    columns("`transpose` needs rows", rows)
}

/// `needs` starts the message for rows that differ in length.
fn columns(needs: &str, rows: Vec<&[Value]>) -> Result<Value> {
    let width = rows.first().map_or(0, |row| row.len());
    if let Some(odd) = rows.iter().find(|row| row.len() != width) {
        bail!("{needs} of one length, but got lengths {width} and {}", odd.len();
            "`take` shortens a row, and `concat` lengthens one");
    }
    guard::reserve((rows.len() + 1) * width * size_of::<Value>())?;
    let column = |at: usize| {
        guard::poll()?;
        Value::array(rows.iter().map(|row| row[at].clone()).collect())
    };
    Value::array((0..width).map(column).collect::<Result<_>>()?)
}
