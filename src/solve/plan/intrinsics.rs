//! Built-ins that only plans call. No script can write their names.

use crate::builtins::{Args, Builtin};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval;
use crate::value::{Value, ops};

const fn intrinsic(signature: &'static str, code: fn(Args) -> Result<Value>) -> Builtin {
    Builtin::pure(signature, "", ("", ""), code)
}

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

/// An array of single values.
pub static FLAT: Builtin = intrinsic("#flat(x)", |args| {
    let is_flat =
        matches!(&args[0], Value::Array(items) if !items.iter().any(Value::is_collection));
    assume(is_flat, args)
});
