//! The values of numbers and strings, from text that the lexer has accepted.

use dashu_int::IBig;

use super::ast::Number;
use crate::diagnostic::{Diagnostic, Result, Span, bail};
use crate::limits::NUMBER_DIGITS;

/// Below this a float is the same value as a whole number.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// `digits_left` is the script's allowance, since a few bytes of exponent can ask for a million.
pub fn number(typed: &str, digits_left: &mut usize) -> Result<Number> {
    if let Ok(small) = typed.parse::<u64>() {
        return Ok(Number::Whole(small.into()));
    }
    let plain = typed.replace('_', "");
    let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    if mantissa.contains('.') || exponent.starts_with('-') {
        return float(&plain, mantissa);
    }
    let mantissa = mantissa.trim_start_matches('0');
    let zeros = if mantissa.is_empty() { 0 } else { exponent.parse().unwrap_or(usize::MAX) };
    let digits = mantissa.len().saturating_add(zeros);
    if digits > NUMBER_DIGITS {
        return Err(Diagnostic::limit(format!("a number can have at most {NUMBER_DIGITS} digits")));
    }
    *digits_left = digits_left.checked_sub(digits).ok_or_else(|| {
        Diagnostic::limit("written out in full, the numbers in this script make it too large")
    })?;
    let mantissa = mantissa.parse().unwrap_or(IBig::ZERO);
    Ok(Number::Whole(mantissa * IBig::from(10).pow(zeros)))
}

fn float(plain: &str, mantissa: &str) -> Result<Number> {
    let value = plain.parse().unwrap_or(f64::INFINITY);
    if value.is_infinite() {
        bail!("this number is too large for a float, which stops near 1.8e308";
            "a whole number is exact at any size: write it without the point, as in `15e399`");
    }
    if value == 0.0 && mantissa.contains(|digit| matches!(digit, '1'..='9')) {
        bail!("this number is too small for a float, which stops near 5e-324");
    }
    let is_whole = value.fract() == 0.0 && value < EXACT_FLOATS;
    Ok(if is_whole { Number::Whole((value as u64).into()) } else { Number::Float(value) })
}

/// The text between the quotes of `typed`, which lies at `span`.
pub fn text(typed: &str, span: Span) -> Result<String> {
    let mut chars = typed.chars();
    chars.next();
    let closer = chars.next_back().map_or(0, char::len_utf8);
    unescape(chars.as_str(), Span { end: span.end - closer as u32, ..span })
}

/// The meaning of a stretch of a text, which has no holes and ends where `span` does.
pub fn unescape(mut rest: &str, span: Span) -> Result<String> {
    let mut value = String::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        value.push_str(plain);
        let (meant, after) = escape(escaped).map_err(|error| {
            let letter = span.end - escaped.len() as u32;
            let length = escaped.chars().next().map_or(0, char::len_utf8) as u32;
            error.at(Span { start: letter - 1, end: letter + length, ..span })
        })?;
        value.push(meant);
        rest = after;
    }
    Ok(value + rest)
}

/// The character meant by what follows a backslash, and the text after it.
fn escape(escaped: &str) -> Result<(char, &str)> {
    let mut chars = escaped.chars();
    let meant = match chars.next().unwrap_or('\\') {
        'n' => '\n',
        't' => '\t',
        same @ ('"' | '\\' | '“' | '”') => same,
        'u' => {
            return code_point(chars.as_str()).ok_or_else(|| {
                Diagnostic::error("`\\u` needs the number of a Unicode character, in braces")
                    .hint("write it in hexadecimal: `\\u{2660}` is ♠")
            });
        }
        '(' => {
            bail!("this text must be written out, with no `\\(…)` in it"; "write `\\\\` for a backslash")
        }
        other => bail!("`\\{other}` is not an escape";
            "write `\\\\` for a backslash; the others are `\\n`, `\\t`, `\\\"`, `\\u{{2660}}` and `\\(value)`"),
    };
    Ok((meant, chars.as_str()))
}

fn code_point(braced: &str) -> Option<(char, &str)> {
    let (digits, after) = braced.strip_prefix('{')?.split_once('}')?;
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    Some((char::from_u32(number)?, after))
}
