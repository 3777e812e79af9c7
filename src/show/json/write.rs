//! Values as JSON, at full precision.
//!
//! What JSON has no form for becomes text: a fraction, code, and a key that is not text.

use crate::diagnostic::Result;
use crate::guard;
use crate::limits::TEXT_BYTES;
use crate::show::names::key_names;
use crate::show::numeral;
use crate::value::{Text, Value};

/// One line of JSON, without a line ending.
pub fn to_line(value: &Value) -> Result<String> {
    let mut writer = Writer::default();
    writer.value(value)?;
    Ok(writer.out)
}

#[derive(Default)]
struct Writer {
    out: String,
    values_written: usize,
}

impl Writer {
    fn value(&mut self, value: &Value) -> Result<()> {
        self.values_written += 1;
        guard::poll_every(self.values_written)?;
        if self.out.len() > TEXT_BYTES {
            Text::check_room(self.out.len())?;
        }
        match value {
            Value::Float(x) => self.out.push_str(&numeral::write_float(x.get())),
            Value::Text(text) => self.text(text)?,
            Value::Fraction(_) | Value::Quote(_) | Value::Function(_) => {
                self.text(&value.to_plain()?)?;
            }
            Value::Array(items) => self.list(['[', ']'], items.iter(), Self::value)?,
            Value::Dict(dict) => {
                let entries = key_names(dict.keys())?.into_iter().zip(dict.values());
                self.list(['{', '}'], entries, |writer, (name, value)| {
                    writer.text(&name)?;
                    writer.out.push(':');
                    writer.value(value)
                })?;
            }
            _ => value.write_plain(&mut self.out)?,
        }
        Ok(())
    }

    fn list<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.out.push(open);
        for (position, item) in items.enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            write(self, item)?;
        }
        self.out.push(close);
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        Text::check_room(text.len())?;
        self.out.push_str(&serde_json::Value::from(text).to_string());
        Ok(())
    }
}
