//! Evenly spaced numbers. Each is worked out from the decimals as they are written and then
//! rounded once, so that the fourth of `steps(0, 1, 0.1)` is the same float as `0.3`.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::{as_number, as_written, ten_to};
use crate::builtins::Args;
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::{Array, Value};

/// A float such as `5 / 3` is a little off, so it reaches an end that is within 10^-9 of a step.
const TOLERANCE_PLACES: i64 = 9;

pub fn steps(args: Args) -> Result<Value> {
    let number = |at: usize| as_number("steps", args[at].clone());
    let given = [number(0)?, number(1)?, number(2)?];
    let [from, to, by] = given.each_ref().map(as_written);
    if by.is_zero() {
        bail!("`steps` would never get from {} to {} by steps of 0", given[0].brief(), given[1].brief();
            "the size of a step comes last, as in `steps(0, 1, 0.25)`");
    }
    let is_float = |x: &Value| matches!(x, Value::Float(_));
    let quotient = (to - &from) / &by;
    let nearest = quotient.round();
    let reaches_end = given.iter().any(is_float)
        && nearest.signum().is_one()
        && (&quotient - RBig::from(nearest.clone())).abs() < ten_to(-TOLERANCE_PLACES);
    let last = if reaches_end { nearest } else { quotient.floor() };
    let count = u64::try_from((last + 1_u8).max(0.into())).unwrap_or(u64::MAX);
    let mut items = Array::buffer(count)?;
    let gives_floats = is_float(&given[0]) || is_float(&given[2]);
    let mut exact = from;
    for at in 0..count {
        guard::poll_every(at as usize)?;
        items.push(match given {
            [Value::Int(from), Value::Int(_), Value::Int(by)] => {
                Value::Int(from.wrapping_add(by.wrapping_mul(at as i64)))
            }
            _ if gives_floats && reaches_end && at + 1 == count => given[1].clone(),
            _ => {
                let next = &exact + &by;
                let this = std::mem::replace(&mut exact, next);
                if gives_floats {
                    Value::float(this.to_f64().value())
                } else {
                    Value::fraction(this)
                }?
            }
        });
    }
    Value::array(items)
}
