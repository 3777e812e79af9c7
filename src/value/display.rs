//! Values as text: for the echo, for `stringify` and `print`, and briefly for messages.

use std::fmt::{self, Write};

use super::text::check_length;
use super::{Kind, Value};
use crate::diagnostic::Result;
use crate::guard;

const SIGNIFICANT_DIGITS: i32 = 12;

/// Floats below ten to this power are written with an exponent.
const SMALLEST_PLAIN_EXPONENT: i32 = -6;

/// The echo abbreviates an array or dictionary with more items than this…
const ECHO_ITEMS: usize = 200;
/// …to this many at each end.
const ECHO_END_ITEMS: usize = 10;

/// Characters of a value that a message shows.
const BRIEF_CHARS: usize = 60;

impl Value {
    /// Appends it as `print` does: text bare, and anything else as `stringify` has it.
    #[inline]
    pub fn write_plain(&self, out: &mut String) -> Result<()> {
        match self {
            Self::Text(text) => {
                check_length(out.len() + text.len())?;
                out.push_str(text);
                Ok(())
            }
            _ => Writer::new(out, Form::Whole).value(self, ","),
        }
    }

    /// As `print` writes it.
    pub fn to_plain(&self) -> Result<String> {
        let mut out = String::new();
        self.write_plain(&mut out)?;
        Ok(out)
    }

    /// With text quoted, and no spaces.
    pub fn stringify(&self) -> Result<String> {
        self.written(Form::Whole, ",")
    }

    /// As the echo shows it.
    pub fn to_echo(&self) -> Result<String> {
        self.written(Form::Abbreviated, ", ")
    }

    /// Its start, to quote in a message.
    pub fn brief(&self) -> String {
        let mut text = self.written(Form::Brief, ", ").unwrap_or_default();
        if let Some((end, _)) = text.char_indices().nth(BRIEF_CHARS) {
            text.replace_range(end.., "…");
        }
        text
    }

    /// Its kind and its start, as in `the array [1, 2]`.
    pub fn describe(&self) -> String {
        match self.kind() {
            Kind::Null | Kind::Boolean => self.brief(),
            Kind::Quote | Kind::Function => format!("the {} `{}`", self.type_name(), self.brief()),
            _ => format!("the {} {}", self.type_name(), self.brief()),
        }
    }

    fn written(&self, form: Form, separator: &str) -> Result<String> {
        let mut out = String::with_capacity(32);
        Writer::new(&mut out, form).value(self, separator)?;
        Ok(out)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_echo().map_err(|_| fmt::Error)?)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Whole,
    Abbreviated,
    /// Stops early, since only the start is wanted.
    Brief,
}

struct Writer<'a> {
    out: &'a mut String,
    form: Form,
    items_written: usize,
}

impl<'a> Writer<'a> {
    fn new(out: &'a mut String, form: Form) -> Self {
        Self { out, form, items_written: 0 }
    }

    /// `separator` goes between the elements of arrays that are not inside a dictionary.
    fn value(&mut self, value: &Value, separator: &str) -> Result<()> {
        match value {
            Value::Null => self.out.push_str("null"),
            Value::False => self.out.push_str("false"),
            Value::True => self.out.push_str("true"),
            Value::Int(n) => self.out.push_str(itoa::Buffer::new().format(*n)),
            Value::Float(x) => write_float(x.get(), self.out),
            Value::Big(n) => self.out.push_str(&n.to_string()),
            Value::Fraction(ratio) => self.out.push_str(&ratio.to_string()),
            Value::Text(text) => self.quoted(text),
            Value::Quote(code) | Value::Function(code) => self.out.push_str(&code.text),
            Value::Array(items) => {
                self.list(['[', ']'], items.len(), separator, |writer, at| {
                    writer.value(&items[at], separator)
                })?
            }
            Value::Dict(dict) => self.list(['{', '}'], dict.len(), ",", |writer, at| {
                let Some((key, value)) = dict.get_index(at) else { return Ok(()) };
                writer.value(key, ",")?;
                writer.out.push(':');
                writer.value(value, ",")
            })?,
        }
        check_length(self.out.len())
    }

    fn list(
        &mut self,
        [open, close]: [char; 2],
        len: usize,
        separator: &str,
        mut item: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let abbreviate = self.form == Form::Abbreviated && len > ECHO_ITEMS;
        let left_out = if abbreviate { ECHO_END_ITEMS..len - ECHO_END_ITEMS } else { len..len };
        self.out.push(open);
        for at in (0..left_out.start).chain(left_out.end..len) {
            if self.form == Form::Brief && self.items_written > BRIEF_CHARS {
                break;
            }
            self.items_written += 1;
            guard::poll_every(self.items_written)?;
            if at == left_out.end {
                self.out.extend([separator, "…"]);
            }
            if at > 0 {
                self.out.push_str(separator);
            }
            item(self, at)?;
        }
        self.out.push(close);
        if abbreviate {
            let _ = write!(self.out, " ({len} items)");
        }
        Ok(())
    }

    fn quoted(&mut self, text: &str) {
        let most = if self.form == Form::Brief { BRIEF_CHARS } else { usize::MAX };
        self.out.push('"');
        for character in text.chars().take(most) {
            match character {
                '"' => self.out.push_str("\\\""),
                '\\' => self.out.push_str("\\\\"),
                '\n' => self.out.push_str("\\n"),
                '\t' => self.out.push_str("\\t"),
                _ if character.is_control() => self.out.extend(character.escape_unicode()),
                _ => self.out.push(character),
            }
        }
        self.out.push('"');
    }
}

fn write_float(x: f64, out: &mut String) {
    let scientific = format!("{x:.*e}", SIGNIFICANT_DIGITS as usize - 1);
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let power: i32 = exponent.parse().unwrap_or(0);
    if (SMALLEST_PLAIN_EXPONENT..SIGNIFICANT_DIGITS).contains(&power) {
        let places = (SIGNIFICANT_DIGITS - 1 - power) as usize;
        out.push_str(without_trailing_zeros(&format!("{x:.places$}")));
    } else {
        out.extend([without_trailing_zeros(digits), "e", exponent]);
    }
}

fn without_trailing_zeros(decimal: &str) -> &str {
    if decimal.contains('.') {
        decimal.trim_end_matches('0').trim_end_matches('.')
    } else {
        decimal
    }
}
