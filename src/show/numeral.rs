//! Numbers as files hold them: every digit, in the notation that JSON and CSV share.

use dashu_int::IBig;

use crate::diagnostic::Result;
use crate::value::{Value, number};

/// The shortest digits that read back as `x`.
pub fn write_float(x: f64) -> String {
    serde_json::Value::from(x).to_string()
}

/// Reads a numeral such as `-12`, `0.5` or `1e-7`. Whole digits are exact at any size.
pub fn read(numeral: &str) -> Result<Value> {
    if let Ok(n) = numeral.parse() {
        return Ok(Value::Int(n));
    }
    if numeral.contains(['.', 'e', 'E']) {
        return Value::float(numeral.parse().unwrap_or(f64::NAN));
    }
    // Each digit is over three bits, so this refuses a huge number before the work of reading it.
    number::check_bits(numeral.len() * 3)?;
    numeral.parse::<IBig>().map_or_else(|_| Value::float(f64::NAN), Value::whole)
}
