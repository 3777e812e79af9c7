//! Making, reading and changing text.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Args, Builtin, Primitive, Type, numbers};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::value::{Array, Text, Value, number, ops};

/// The most decimal places that `percent` writes.
const PERCENT_PLACES: i64 = 100;

const CASE_PIECE_BYTES: usize = 1 << 16;

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "stringify(x)",
        "Any value as text, with no spaces, and with the text in it quoted.",
        ("stringify([1, 2.5, true])", r#""[1,2.5,true]""#),
        |args| Value::text(args[0].stringify()?),
    )
    .primitive(Primitive::Stringify)
    .giving(Type::Text),
    Builtin::pure(
        "number(t)",
        "The number that a text spells: whole, decimal or a fraction.",
        (r#"number(["42", " -1.5 ", "1/3"])"#, "[42, -1.5, 1/3]"),
        |mut args| {
            ops::each("number", args.take(0), &|x| match x.as_str() {
                Some(text) => read_number(text)?.ok_or_else(|| {
                    x.mismatch("`number` needs text that spells a number")
                        .hint("it reads forms such as \"12\", \"-0.5\", \"1e6\" and \"1/3\"")
                }),
                None => numbers::as_number("number", x),
            })
        },
    )
    .primitive(Primitive::Number),
    Builtin::pure(
        "upper(t)",
        "The text in capitals.",
        (r#"upper("gimel")"#, r#""GIMEL""#),
        |args| each_text(args, |text| change_case(text, str::to_uppercase)),
    )
    .primitive(Primitive::Upper).revising(),
    Builtin::pure(
        "lower(t)",
        "The text in small letters.",
        (r#"lower("Nun")"#, r#""nun""#),
        |args| each_text(args, |text| change_case(text, str::to_lowercase)),
    )
    .primitive(Primitive::Lower).revising(),
    Builtin::pure(
        "trim(t)",
        "The text without white space at its ends.",
        (r#"trim("  hay ")"#, r#""hay""#),
        |args| each_text(args, |text| Ok(text.trim().to_owned())),
    )
    .primitive(Primitive::Trim).revising(),
    Builtin::pure(
        "split(t, by)",
        "The pieces of a text between each `by`, or its characters if `by` is empty.",
        (r#"split("A K Q", " ")"#, r#"["A", "K", "Q"]"#),
        split,
    )
    .primitive(Primitive::Split),
    Builtin::pure(
        "join(a, with)",
        "One text of the elements as `print` writes them, with a text between.",
        (r#"join([1, 2, 3], " + ")"#, r#""1 + 2 + 3""#),
        |args| Value::text(join(args.array(0)?, args.text(1)?)?),
    )
    .primitive(Primitive::Join)
    .giving(Type::Text),
    Builtin::pure(
        "replace(t, old, new)",
        "The text with every old changed to new.",
        (r#"replace("2d6+2", "2", "3")"#, r#""3d6+3""#),
        replace,
    )
    .primitive(Primitive::Replace).revising(),
    Builtin::pure(
        "pad(x, width)",
        "x as `print` writes it, with spaces before it to fill a width, or after it if that is negative.",
        (r#"pad(7, 3) + pad("ab", -3)"#, r#""  7ab ""#),
        |args| {
            let (text, width) = (args[0].to_plain()?, args.saturating_int(1)?);
            let missing = (width.unsigned_abs() as usize).saturating_sub(text.chars().count());
            Text::check_room(text.len().saturating_add(missing))?;
            let spaces = " ".repeat(missing);
            Value::text(if width < 0 { text + &spaces } else { spaces + &text })
        },
    )
    .primitive(Primitive::Pad),
    Builtin::pure(
        "percent(x, places?)",
        "A share as a percentage, rounded to 2 places or as many as given.",
        ("percent([1 / 3, 0.5])", r#"["33.33%", "50%"]"#),
        |mut args| {
            let places = if args.len() > 1 { args.int(1)? } else { numbers::DEFAULT_PLACES };
            if !(0..=PERCENT_PLACES).contains(&places) {
                return Err(args.expected(1, &format!("a whole number from 0 to {PERCENT_PLACES}")));
            }
            numbers::each_number_or_weight("percent", args.take(0), &|x| percent(&x, places))
        },
    )
    .primitive(Primitive::Percent),
];

fn each_text(mut args: Args, change: impl Fn(&str) -> Result<String>) -> Result<Value> {
    let name = args.builtin.name;
    ops::each(name, args.take(0), &|x| match x.as_str() {
        Some(text) => Text::check_room(text.len()).and_then(|()| Value::text(change(text)?)),
        None => Err(x
            .mismatch(format_args!("`{name}` works on text"))
            .hint("`stringify(x)` makes text of a value")),
    })
}

/// A piece at a time, so that it can be interrupted. Only Σ depends on its neighbours.
fn change_case(mut text: &str, change: impl Fn(&str) -> String) -> Result<String> {
    if text.len() <= CASE_PIECE_BYTES || text.contains('Σ') {
        return Ok(change(text));
    }
    let mut changed = String::with_capacity(text.len());
    while !text.is_empty() {
        guard::poll()?;
        let (piece, rest) = text.split_at(text.floor_char_boundary(CASE_PIECE_BYTES));
        changed.push_str(&change(piece));
        text = rest;
    }
    Ok(changed)
}

fn count_pieces<'a>(mut pieces: impl Iterator<Item = &'a str>) -> Result<usize> {
    pieces.try_fold(0, |count, _| guard::poll_every(count).map(|()| count + 1))
}

fn replace(args: Args) -> Result<Value> {
    let (text, old, new) = (args.text(0)?, args.text(1)?, args.text(2)?);
    if old.is_empty() {
        return Err(Diagnostic::error("`replace` cannot look for the empty text").tailored(
            "to put something between characters, write `join(split($first:t, \"\"), $last:new)`",
        ));
    }
    let found = count_pieces(text.matches(old))?;
    let bytes = text.len() - found * old.len() + found * new.len();
    Text::check_room(bytes)?;
    let mut replaced = String::with_capacity(bytes);
    for (position, piece) in text.split(old).enumerate() {
        guard::poll_every(position)?;
        replaced.extend([if position > 0 { new } else { "" }, piece]);
    }
    Value::text(replaced)
}

fn split(args: Args) -> Result<Value> {
    let (text, by) = (args.text(0)?, args.text(1)?);
    // An empty pattern also matches at both ends, which would add two empty pieces.
    let pieces = || text.split(by).filter(|piece| !(by.is_empty() && piece.is_empty()));
    let count = if by.is_empty() { text.chars().count() } else { count_pieces(pieces())? };
    let mut items = Array::buffer(count as u64)?;
    for piece in pieces() {
        guard::poll_every(items.len())?;
        items.push(Value::Text(Text::within_limit(piece)));
    }
    Value::array(items)
}

/// The values as `print` writes them, with `between` between.
pub(super) fn join(values: &[Value], between: &str) -> Result<String> {
    let texts: usize = values.iter().filter_map(Value::as_str).map(str::len).sum();
    Text::check_room(texts + between.len() * values.len().saturating_sub(1))?;
    let mut joined = String::new();
    for (position, value) in values.iter().enumerate() {
        guard::poll_every(position)?;
        if position > 0 {
            joined.push_str(between);
        }
        value.write_plain(&mut joined)?;
    }
    Ok(joined)
}

fn percent(share: &Value, places: i64) -> Result<Value> {
    let units = (numbers::as_written(share) * numbers::ten_to(places + 2)).round();
    let (sign, places) = (if units < IBig::ZERO { "-" } else { "" }, places as usize);
    let digits = format!("{:0>width$}", units.unsigned_abs().to_string(), width = places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    let decimals = decimals.trim_end_matches('0');
    let point = if decimals.is_empty() { "" } else { "." };
    Value::text(format!("{sign}{whole}{point}{decimals}%"))
}

/// `None` if the text is not a number. One without a decimal point is exact, as in a script.
pub(super) fn read_number(text: &str) -> Result<Option<Value>> {
    let text = text.trim().replace('−', "-");
    if let Some((top, bottom)) = text.split_once('/') {
        return match (read_whole(top.trim())?, read_whole(bottom.trim())?) {
            (Some(top), Some(bottom)) if !bottom.is_zero() => {
                Value::fraction(RBig::from_parts_signed(top, bottom)).map(Some)
            }
            _ => Ok(None),
        };
    }
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    if let (Some(digits), Some(exponent)) = (read_whole(digits)?, read_whole(exponent)?)
        && exponent >= IBig::ZERO
    {
        let scale = number::power(&Value::Int(10), &Value::whole(exponent)?)?;
        return number::multiply(&Value::whole(digits)?, &scale).map(Some);
    }
    let is_spelt_out = text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
    let float = text.replace('_', "").parse().ok().filter(|_| !is_spelt_out);
    float.map(Value::float).transpose()
}

fn read_whole(text: &str) -> Result<Option<IBig>> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_group = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    if !digits.split('_').all(is_group) {
        return Ok(None);
    }
    number::check_bits(digits.len() * 3)?;
    Ok(text.parse().ok())
}
