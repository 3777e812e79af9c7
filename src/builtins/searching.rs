//! Finding and comparing whole values.

use foldhash::HashSet;

use super::{Args, Builtin, Primitive, Type, reducers};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::Value;

/// Up to this length, comparing elements with each other is quicker than hashing them.
const SHORT_ARRAY: usize = 16;

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "same(a, b)",
        "Whether two whole values are equal. `=` compares element by element.",
        ("same([1, 2], [1, 2])", "true"),
        |args| Ok(Value::from(args[0] == args[1])),
    )
    .primitive(Primitive::Same)
    .giving(Type::Boolean),
    Builtin::pure(
        "index_of(a, x)",
        "The first index of x in an array, or of one text in another. Null if it is absent.",
        ("index_of([5, 7, 7], 7)", "1"),
        |args| {
            let position = match &args[0] {
                Value::Text(text) => text.find(args.text(1)?).map(|at| text[..at].chars().count()),
                _ => args.array(0)?.iter().position(|item| *item == args[1]),
            };
            Ok(position.map_or(Value::Null, Value::from))
        },
    )
    .primitive(Primitive::IndexOf),
    Builtin::pure(
        "where(flags)",
        "The indices, or keys, of the true elements.",
        ("where([3, 0, 5] > 0)", "[0, 2]"),
        true_places,
    )
    .mistaken_for("it takes flags, as in `where(a > 0)`; `filter(a, f)` keeps the elements that pass a function")
    .meaning(&[(2, "it takes flags: write `where(map($all))`, or `filter($all)` for the elements themselves")])
    .primitive(Primitive::Where)
    .taking_operations()
    .giving(Type::Array),
    Builtin::pure(
        "unique(a)",
        "The different elements, in the order that they first appear.",
        ("unique([3, 1, 3, 2])", "[3, 1, 2]"),
        unique,
    )
    .primitive(Primitive::Unique).revising()
    .giving(Type::Array),
];

fn true_places(args: Args) -> Result<Value> {
    let mut places = Vec::new();
    for (at, element) in args.elements(0)?.enumerate() {
        guard::poll_every(at)?;
        if reducers::flag("where", element)? {
            let entry = if let Value::Dict(dict) = &args[0] { dict.get_index(at) } else { None };
            places.push(entry.map_or_else(|| at.into(), |(key, _)| key.clone()));
        }
    }
    Value::array(places)
}

fn unique(args: Args) -> Result<Value> {
    let items = args.array(0)?;
    let (mut kept, mut seen) = (Vec::new(), HashSet::default());
    for (step, item) in items.iter().enumerate() {
        guard::poll_every(step)?;
        let is_new =
            if items.len() <= SHORT_ARRAY { !kept.contains(item) } else { seen.insert(item) };
        if is_new {
            kept.push(item.clone());
        }
    }
    Value::array(kept)
}
