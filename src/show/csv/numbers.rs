//! Numbers as spreadsheets write them, with either decimal mark and with grouped thousands.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::diagnostic::Result;
use crate::limits::NUMBER_DIGITS;
use crate::show::numeral;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What may group thousands under either mark.
const OTHER_GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

pub fn is_number(cell: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| mark.accepts(cell))
}

impl DecimalMark {
    pub fn accepts(self, cell: &str) -> bool {
        self.numeral(cell).is_some() || fraction(cell).is_some()
    }

    /// The number in a cell that this mark [`accepts`](Self::accepts).
    pub fn read(self, cell: &str) -> Result<Value> {
        match self.numeral(cell) {
            Some(numeral) => numeral::read(&numeral),
            None => fraction(cell).map_or(Ok(Value::Null), Value::fraction),
        }
    }

    /// The cell in the notation of [`numeral::read`].
    fn numeral(self, cell: &str) -> Option<String> {
        if cell.contains(is_full_width) {
            return self.numeral(&cell.chars().map(to_half_width).collect::<String>());
        }
        let (point, grouper) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (sign, unsigned) = split_sign(cell);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == point) {
            return None;
        }
        let (digits, exponent) = split_optional(unsigned, &['e', 'E']);
        let (whole, decimals) = split_optional(digits, &[point]);
        let mut numeral = sign.to_owned();
        match whole {
            // `.5` is typed, but `,5` is not.
            "" if decimals.is_some() && self == Self::Point => numeral.push('0'),
            _ => push_ungrouped(whole, grouper, &mut numeral)?,
        }
        if let Some(decimals) = decimals {
            numeral.extend([".", is_digits(decimals).then_some(decimals)?]);
        }
        if let Some((sign, digits)) = exponent.map(split_sign) {
            numeral.extend(["e", sign, is_digits(digits).then_some(digits)?]);
            // A code such as 12E999 is no number.
            numeral.parse::<f64>().ok().filter(|x| x.is_finite())?;
        }
        Some(numeral)
    }
}

fn push_ungrouped(whole: &str, grouper: char, numeral: &mut String) -> Option<()> {
    let mut groups = whole.split(|mark| mark == grouper || OTHER_GROUPERS.contains(&mark));
    let first = groups.next().filter(|first| is_plain_whole(first))?;
    numeral.push_str(first);
    for group in groups {
        let is_thousands = first.len() <= 3 && first != "0" && group.len() == 3;
        numeral.push_str((is_thousands && is_digits(group)).then_some(group)?);
    }
    Some(())
}

/// A fraction as `save` writes one: in lowest terms, so that `2/2` and `10/12` stay text.
fn fraction(cell: &str) -> Option<RBig> {
    let (top, bottom) = cell.split_once('/')?;
    let whole = |digits: &str| {
        (is_plain_whole(digits) && digits.len() <= NUMBER_DIGITS && digits != "0")
            .then(|| digits.parse::<IBig>().ok())?
    };
    let (sign, top) = split_sign(top);
    let (top, bottom) = (whole(top)?, whole(bottom)?.unsigned_abs());
    let is_lowest = !bottom.is_one() && (&top).unsigned_abs().gcd(&bottom).is_one();
    is_lowest.then(|| RBig::from_parts(if sign == "-" { -top } else { top }, bottom))
}

/// The signs, marks and digits that East Asian keyboards type.
fn is_full_width(character: char) -> bool {
    matches!(character, '＋' | '－' | '０'..='９' | '．')
}

fn to_half_width(character: char) -> char {
    let offset = u32::from('０') - u32::from('0');
    if is_full_width(character) {
        char::from((u32::from(character) - offset) as u8)
    } else {
        character
    }
}

fn split_sign(text: &str) -> (&'static str, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    }
}

fn split_optional<'a>(text: &'a str, marks: &[char]) -> (&'a str, Option<&'a str>) {
    text.split_once(marks).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A leading zero makes a code, as in `007`.
fn is_plain_whole(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}
