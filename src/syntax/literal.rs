//! The values of numbers, strings and dice, from text that the lexer has accepted.

use dashu_int::IBig;

use super::ast::{Dice, Keep, Number};
use crate::diagnostic::{Diagnostic, Result, Span, bail};
use crate::limits::{DICE_IN_ROLL, NUMBER_DIGITS};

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
    let mut rest = chars.as_str();
    let mut value = String::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        value.push_str(plain);
        let (meant, after) = escape(escaped).map_err(|error| {
            let letter = span.end - (closer + escaped.len()) as u32;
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
        other => bail!("`\\{other}` is not an escape";
            "write `\\\\` for a backslash; the others are `\\n`, `\\t`, `\\\"` and `\\u{{2660}}`"),
    };
    Ok((meant, chars.as_str()))
}

fn code_point(braced: &str) -> Option<(char, &str)> {
    let (digits, after) = braced.strip_prefix('{')?.split_once('}')?;
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    Some((char::from_u32(number)?, after))
}

pub fn dice(typed: &str) -> Result<Dice> {
    let (count, rest) = leading_number(typed);
    let count = count.unwrap_or(1);
    let (faces, lowest, rest) = match leading_number(&rest[1..]) {
        (Some(faces), rest) => (faces, 1, rest),
        (None, rest) if rest.starts_with('%') => (100, 1, &rest[1..]),
        (None, rest) => (3, -1, &rest[1..]),
    };
    let (explodes, rest) = rest.strip_prefix('!').map_or((false, rest), |rest| (true, rest));
    if count > DICE_IN_ROLL {
        return Err(Diagnostic::limit(format!("a roll can have at most {DICE_IN_ROLL} dice"))
            .hint("`sum(n # d6)` adds up any number of them"));
    }
    if faces > i64::MAX as u64 {
        return Err(Diagnostic::limit(format!("a die can have at most {} faces", i64::MAX)));
    }
    if faces == 0 {
        bail!("`{typed}` is a die with no faces";
            "a die needs at least one, as in `d6`; for a variable, use a name such as `d_0`");
    }
    if faces == 1 && explodes {
        bail!("`{typed}` would never stop: a die with one face always shows its top face";
            "an exploding die needs at least two faces, as in `d2!`");
    }
    Ok(Dice { count, faces, lowest, explodes, keep: keep(rest, count) })
}

fn keep(suffix: &str, count: u64) -> Keep {
    let Some((rule, number)) = suffix.split_at_checked(2) else { return Keep::All };
    let named = leading_number(number).0.unwrap_or(0).min(count);
    match rule {
        "kh" => Keep::Highest(named),
        "kl" => Keep::Lowest(named),
        "dl" => Keep::Highest(count - named),
        _ => Keep::Lowest(count - named),
    }
}

/// The digits that start `text`, as a number that saturates, and what follows them.
fn leading_number(text: &str) -> (Option<u64>, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(u64::MAX)), rest)
}
