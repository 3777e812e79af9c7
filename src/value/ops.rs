//! The operators on whole values: reaching into arrays and dictionaries, and joining text.
//!
//! Operands are taken by value, so that one with a single owner becomes the result in place.

use std::cmp::Ordering;

use super::membership::{contains, range};
pub use super::membership::{in_range, range_ends};
use super::{Value, number};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};

pub fn unary(op: UnaryOp, operand: Value) -> Result<Value> {
    match op {
        UnaryOp::Negate => each("-", operand, &|x| number::negate(&x)),
        UnaryOp::Not => each("not", operand, &|x| Ok(Value::from(!x.truth()?))),
    }
}

/// `and` or `or` once both sides are known.
pub fn logic(op: LogicOp, left: Value, right: Value) -> Result<Value> {
    pairwise(op.symbol(), left, right, &|a, b| {
        let (a, b) = (a.truth()?, b.truth()?);
        Ok(Value::from(if op == LogicOp::And { a && b } else { a || b }))
    })
}

pub fn binary(op: BinaryOp, left: Value, right: Value) -> Result<Value> {
    use BinaryOp::*;
    match (op, left, right) {
        (In, left, right) => contains(left, &right),
        (NotIn, left, right) => unary(UnaryOp::Not, contains(left, &right)?),
        (Range, left, right) => range(&left, &right),
        (Add, left @ Value::Text(_), right) | (Add, left, right @ Value::Text(_)) => {
            join(left, right)
        }
        (_, Value::Array(array), Value::Int(b)) => {
            array.map(|_, item| element(op, item, Value::Int(b))).map(Value::Array)
        }
        (_, left, right) if left.is_collection() || right.is_collection() => {
            one_level(op.symbol(), left, right, &|a, b| element(op, a, b))
        }
        (_, left, right) => single(op, &left, &right),
    }
}

#[inline]
pub fn add(left: Value, right: Value) -> Result<Value> {
    element(BinaryOp::Add, left, right)
}

/// [`binary`], for a loop over elements, which are mostly small whole numbers.
#[inline(always)]
fn element(op: BinaryOp, left: Value, right: Value) -> Result<Value> {
    if let (Value::Int(a), Value::Int(b)) = (&left, &right)
        && let Some(result) = small(op, *a, *b)
    {
        std::mem::forget((left, right));
        return Ok(result);
    }
    binary(op, left, right)
}

fn single(op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    check_operand(op.symbol(), a)?;
    check_operand(op.symbol(), b)?;
    match op {
        BinaryOp::Add => number::add(a, b),
        BinaryOp::Subtract => number::subtract(a, b),
        BinaryOp::Multiply => number::multiply(a, b),
        BinaryOp::Divide => number::divide(a, b),
        BinaryOp::Remainder => number::remainder(a, b),
        BinaryOp::Power => number::power(a, b),
        _ => compare(op, a, b).map(Value::from),
    }
}

/// The operator on two small whole numbers, unless that takes more than a few instructions.
#[inline(always)]
pub fn small(op: BinaryOp, a: i64, b: i64) -> Option<Value> {
    match op {
        BinaryOp::Add => a.checked_add(b).map(Value::Int),
        BinaryOp::Subtract => a.checked_sub(b).map(Value::Int),
        BinaryOp::Multiply => a.checked_mul(b).map(Value::Int),
        BinaryOp::Divide => number::divide_small(a, b),
        BinaryOp::Remainder => number::remainder_small(a, b).map(Value::Int),
        _ => op.is_comparison().then(|| Value::from(holds(op, a.cmp(&b)))),
    }
}

/// The operator on floats and the whole numbers that floats hold, if that takes one instruction.
#[inline(always)]
pub fn floats(op: BinaryOp, a: &Value, b: &Value) -> Option<Value> {
    let exactly =
        |n: i64| (n.unsigned_abs() < number::EXACT_FLOAT_LIMIT as u64).then_some(n as f64);
    let (a, b) = match (a, b) {
        (Value::Float(a), Value::Float(b)) => (a.get(), b.get()),
        (Value::Float(a), Value::Int(b)) => (a.get(), exactly(*b)?),
        (Value::Int(a), Value::Float(b)) => (exactly(*a)?, b.get()),
        _ => return None,
    };
    match op {
        BinaryOp::Add => Value::finite(a + b),
        BinaryOp::Subtract => Value::finite(a - b),
        BinaryOp::Multiply => Value::finite(a * b),
        BinaryOp::Divide => Value::finite(a / b),
        _ => op.is_comparison().then(|| Value::from(holds(op, a.total_cmp(&b)))),
    }
}

/// Whether the comparison `op` is true of operands in this order.
#[inline(always)]
pub fn holds(op: BinaryOp, order: Ordering) -> bool {
    match op {
        BinaryOp::Equal => order.is_eq(),
        BinaryOp::Less => order.is_lt(),
        BinaryOp::LessEqual => order.is_le(),
        BinaryOp::Greater => order.is_gt(),
        BinaryOp::GreaterEqual => order.is_ge(),
        _ => order.is_ne(),
    }
}

fn compare(op: BinaryOp, a: &Value, b: &Value) -> Result<bool> {
    if let Some(order) = number::compare(a, b) {
        return Ok(holds(op, order));
    }
    if a.kind() != b.kind() && !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        bail!("`{}` cannot order {} and {}", op.symbol(), a.describe(), b.describe();
            "only values of one kind have an order; `number(x)` reads a number from text");
    }
    Ok(holds(op, a.cmp(b)))
}

/// `+` with a text on one side or both.
fn join(left: Value, right: Value) -> Result<Value> {
    match left {
        Value::Text(mut text) => {
            let mut written = String::new();
            let more = match right.as_str() {
                Some(more) => more,
                None => append_operand(&right, &mut written).map(|()| &written)?,
            };
            text.push_str(more)?;
            Ok(Value::Text(text))
        }
        _ if left.is_numeric() => join(Value::text(left.to_plain()?)?, right),
        _ if left.is_collection() => {
            let text = right.brief();
            Err(Diagnostic::error(format!("cannot add text to {}", left.describe()))
                .hint(format!("for each element write `map(a, x -> x + {text})`; for one text, `stringify(a) + {text}`"))
                .or_template("for each element write `map($left, it -> it + $rhs)`; for one text, `stringify($left) + $rhs`"))
        }
        _ => single(BinaryOp::Add, &left, &right),
    }
}

/// Writes what `+` appends to a text for this right operand.
#[inline]
pub fn append_operand(operand: &Value, out: &mut String) -> Result<()> {
    match operand {
        Value::Quote(_) | Value::Function(_) => Err(refusal("+", operand)),
        _ => operand.write_plain(out),
    }
}

/// Applies `single` to each value in `operand` that is not an array or a dictionary. `name` is the
/// operator or function, for messages.
pub fn each(name: &str, operand: Value, single: &dyn Fn(Value) -> Result<Value>) -> Result<Value> {
    check_operand(name, &operand)?;
    match operand {
        Value::Array(array) => array.map(|_, item| each(name, item, single)).map(Value::Array),
        Value::Dict(dict) => dict.map(|_, item| each(name, item, single)).map(Value::Dict),
        _ => single(operand),
    }
}

/// Applies `single` to the matching single values of two operands, at any depth.
pub fn pairwise(
    name: &str,
    left: Value,
    right: Value,
    single: &dyn Fn(Value, Value) -> Result<Value>,
) -> Result<Value> {
    if left.is_collection() || right.is_collection() {
        return one_level(name, left, right, &|a, b| pairwise(name, a, b, single));
    }
    check_operand(name, &left)?;
    check_operand(name, &right)?;
    single(left, right)
}

/// Pairs the elements of two operands, of which at least one is an array or a dictionary.
fn one_level(
    name: &str,
    left: Value,
    right: Value,
    inner: &impl Fn(Value, Value) -> Result<Value>,
) -> Result<Value> {
    use Value::{Array, Dict};
    check_operand(name, &left)?;
    check_operand(name, &right)?;
    match (left, right) {
        (Array(a), Array(b)) if a.len() != b.len() => Err(unequal_lengths(name, a.len(), b.len())),
        (Array(a), Array(b)) => a.map(|at, item| inner(item, b[at].clone())).map(Array),
        (Dict(a), Dict(b)) => {
            let lone = |a: &super::Dict, b: &super::Dict| {
                a.keys().find(|key| !b.contains_key(*key)).map(Value::brief)
            };
            if let Some(key) = lone(&a, &b).or_else(|| lone(&b, &a)) {
                return Err(unequal_keys(name, &key));
            }
            a.map(|key, item| inner(item, b[key].clone())).map(Dict)
        }
        (Array(_), Dict(_)) | (Dict(_), Array(_)) => {
            bail!("`{name}` cannot pair an array with a dictionary";
                "use `values(d)` to pair them by position, or `map` to use the dictionary with each element")
        }
        (Array(a), b) => a.map(|_, item| inner(item, b.clone())).map(Array),
        (Dict(a), b) => a.map(|_, item| inner(item, b.clone())).map(Dict),
        (a, Array(b)) => b.map(|_, item| inner(a.clone(), item)).map(Array),
        (a, Dict(b)) => b.map(|_, item| inner(a.clone(), item)).map(Dict),
        (a, b) => inner(a, b),
    }
}

#[inline]
pub(super) fn check_operand(name: &str, operand: &Value) -> Result<()> {
    match operand {
        Value::Quote(_) | Value::Function(_) => Err(refusal(name, operand)),
        Value::Dict(dict) if dict.distribution().is_some() => Err(refusal(name, operand)),
        _ => Ok(()),
    }
}

#[cold]
fn unequal_lengths(name: &str, a: usize, b: usize) -> Diagnostic {
    Diagnostic::error(format!("`{name}` needs arrays of one length, but got lengths {a} and {b}"))
        .tailored("it works element by element: `concat($left:a, $right:b)` joins arrays and `same($left:a, $right:b)` compares them whole")
}

#[cold]
fn unequal_keys(name: &str, key: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` needs dictionaries with the same keys, but only one has {key}"))
        .tailored("it works key by key: `merge($left:a, $right:b)` joins dictionaries and `same($left:a, $right:b)` compares them whole")
}

#[cold]
fn refusal(name: &str, operand: &Value) -> Diagnostic {
    let error = Diagnostic::error(format!("`{name}` cannot work on {}", operand.describe()));
    match operand {
        Value::Quote(_) => error.hint("name it or pick it out with an index, and it is evaluated"),
        Value::Function(_) => {
            error.hint("call it with its arguments; if you meant a variable, `set` it first")
        }
        _ => error
            .hint("to change the outcomes, do it inside: `exact(d6 + 1)`, or `exact(choose(x) + 1)` for a distribution x")
            .or_template("to change the outcomes, do it inside: `$inside`")
            .hint("to change the weights, use `map(x, w -> w * 100)`"),
    }
}
