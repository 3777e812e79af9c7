//! Built-ins that only plans call. No script can write their names.

use crate::builtins::{Args, Builtin, Effect};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval;
use crate::tree::{Node, NodeKind};
use crate::value::{Value, index, ops};

const fn intrinsic(signature: &'static str, code: fn(Args) -> Result<Value>) -> Builtin {
    Builtin::pure(signature, "", ("", ""), code)
}

impl Builtin {
    pub(super) fn is_called_by(&'static self, node: &Node) -> bool {
        matches!(node.kind, NodeKind::Builtin { builtin, .. } if std::ptr::eq(builtin, self))
    }
}

/// `node` without the check of an assumption that may be round it.
pub fn unguarded(node: &Node) -> &Node {
    let guards = [&NOT_AN_ARRAY, &NUMBER, &NO_TIES, &ONE_LAYOUT, &NO_ROUNDING, &ANY_ORDER];
    match guards.iter().any(|guard| guard.is_called_by(node)) {
        true => node.children()[0],
        false => node,
    }
}

/// Those that can tell nothing of an array but its length.
pub static SEE_ONLY_LENGTH: [&Builtin; 4] = [&DECIDES, &HAS_ELEMENTS, &IS_SINGLE, &UNPACKS];

/// `items[at] set value`, worth the new `items`.
pub static STORE: Builtin = intrinsic("#store(items, value, at)", |mut args| {
    let (mut items, value) = (args.take(0), args.take(1));
    index::put(&mut items, &args[2], value).map(|()| items)
});

/// Only the walk can forget. To the evaluator this is its first argument.
pub static FORGET: Builtin = intrinsic("#forget(items, bound)", |mut args| Ok(args.take(0)));

/// Its argument, whose order the plan has assumed that nothing can see.
pub static ANY_ORDER: Builtin = intrinsic("#any_order(items)", |mut args| Ok(args.take(0)));

/// The different elements of an array, from the least. The walk may add some that it could have had.
pub static FACES: Builtin = intrinsic("#faces(items)", |args| {
    let mut faces = elements(&args[0]).to_vec();
    let is_simple = |face: &Value| matches!(face, Value::Int(_) | Value::Text(_));
    let holds = matches!(args[0], Value::Array(_)) && faces.iter().all(is_simple);
    faces.sort();
    faces.dedup();
    assume(holds, args).and_then(|_| Value::array(faces))
});

/// Fails unless `x` can be stored in so many names.
pub static UNPACKS: Builtin =
    Builtin::hosted(Effect::Checks, "#unpacks(x, count)", "", ("", ""), |_, args| {
        eval::unpack(&args[0], args[1].to_i64().unwrap_or_default() as usize).map(|_| Value::Null)
    });

/// Whether it is a value that an operator pairs with each element of an array.
pub static IS_SINGLE: Builtin = intrinsic("#is_single(x)", |args| {
    Ok((!matches!(args[0], Value::Array(_) | Value::Text(_))).into())
});

/// What `for` goes over.
pub static ITEMS: Builtin =
    intrinsic("#items(x)", |mut args| eval::items_of_loop(args.take(0)).map(Value::Array));

/// An end of a range.
pub static RANGE_END: Builtin =
    intrinsic("#range_end(x)", |args| Value::whole(ops::range_ends(&args[0], &args[0])?.0));

/// The count of `#`.
pub static REPETITIONS: Builtin =
    intrinsic("#repetitions(x)", |args| eval::repetitions("#", &args[0]).map(Value::from));

/// Whether `x` is a single value of this truth, which ends an `and` or an `or`.
pub static DECIDES: Builtin = intrinsic("#decides(x, truth)", |args| {
    Ok((!args[0].is_collection() && args[0].truth()? == args[1].truth()?).into())
});

/// Whether it is an array with something in it.
pub static HAS_ELEMENTS: Builtin = intrinsic("#has_elements(x)", |args| {
    Ok(matches!(&args[0], Value::Array(items) if !items.is_empty()).into())
});

/// The checks below give their argument back, or fail.
fn assume(holds: bool, mut args: Args) -> Result<Value> {
    if holds { Ok(args.take(0)) } else { Err(Diagnostic::new(Cause::AssumptionFailed, "")) }
}

pub static NOT_AN_ARRAY: Builtin =
    intrinsic("#not_an_array(x)", |args| assume(!matches!(args[0], Value::Array(_)), args));

pub static NUMBER: Builtin = intrinsic("#number(x)", |args| assume(args[0].is_numeric(), args));

/// A whole number or a boolean, which add up to the same in any order.
pub static WHOLE: Builtin = intrinsic("#whole(x)", |args| {
    assume(matches!(args[0], Value::Int(_) | Value::Big(_) | Value::True | Value::False), args)
});

/// An array of the whole numbers from 0.
pub static RISING: Builtin = intrinsic("#rising(x)", |args| {
    let is_next = |(at, item): (i64, &Value)| matches!(item, Value::Int(it) if *it == at);
    assume((0..).zip(elements(&args[0])).all(is_next), args)
});

/// No two elements are equal and yet can be told apart, so it cannot show which came first.
pub static NO_TIES: Builtin = intrinsic("#no_ties(x)", |args| assume(!has_ties(&args[0]), args));

/// The elements add up to the same in any order: all their dictionaries have their keys in one order.
pub static ONE_LAYOUT: Builtin = intrinsic("#one_layout(x)", |args| {
    let items = elements(&args[0]);
    let first = items.iter().find(|item| item.is_collection());
    let holds = first.is_none_or(|first| items.iter().all(|item| is_laid_out_like(item, first)));
    assume(holds, args)
});

/// The elements multiply to the same in any order.
pub static NO_ROUNDING: Builtin = intrinsic("#no_rounding(x)", |args| {
    // Halves and quarters multiply without rounding, as long as there is room for their digits.
    fn bits(item: &Value) -> Option<u32> {
        match item {
            Value::Array(items) => {
                items.iter().try_fold(0, |most, item| Some(bits(item)?.max(most)))
            }
            Value::Dict(_) => None,
            _ => {
                let digits = item.to_f64()?.to_bits() | 1 << 52;
                Some(53 - digits.trailing_zeros()).filter(|_| !matches!(item, Value::Fraction(_)))
            }
        }
    }
    fn is_exact(item: &Value) -> bool {
        match item {
            Value::Array(items) => items.iter().all(is_exact),
            _ => !matches!(item, Value::Float(_) | Value::Dict(_)),
        }
    }
    let items = elements(&args[0]);
    let digits =
        items.iter().try_fold(0, |sum: u32, item| Some(sum.saturating_add(bits(item)? - 1)));
    assume(items.iter().all(is_exact) || digits.is_some_and(|digits| digits < 26), args)
});

fn elements(value: &Value) -> &[Value] {
    if let Value::Array(items) = value { items } else { &[] }
}

fn has_ties(value: &Value) -> bool {
    let is_plain =
        |item: &&Value| matches!(item, Value::Int(_) | Value::Text(_) | Value::True | Value::False);
    let mut others: Vec<&Value> = elements(value).iter().filter(|item| !is_plain(item)).collect();
    others.sort_unstable();
    others.windows(2).any(|pair| pair[0] == pair[1] && !pair[0].is_identical(pair[1]))
}

fn is_laid_out_like(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.iter().zip(b.iter()).all(|(a, b)| is_laid_out_like(a, b))
        }
        (Value::Dict(a), Value::Dict(b)) => {
            a.iter().zip(b.iter()).all(|(a, b)| a.0.is_identical(b.0) && is_laid_out_like(a.1, b.1))
        }
        _ => !a.is_collection() && !b.is_collection(),
    }
}
