//! JSON as values. They are built as the parser goes, so that it can be stopped, and so that depth
//! is refused before it costs stack.

use std::cell::Cell;
use std::fmt;

use serde_core::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::limits::DATA_NESTING;
use crate::show::errors::on_line;
use crate::show::numeral;
use crate::value::{Dict, Entries, Value};

pub fn read(text: &str) -> Result<Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let failure = Cell::new(None);
    let parsed = Reader { depth: 0, failure: &failure }.deserialize(&mut parser);
    let explain = |error: serde_json::Error| match failure.take() {
        Some(failure) => on_line(error.line(), failure),
        None => Diagnostic::error(format!("it is not JSON: {error}")).hint(
            "JSON is one value, with text in double quotes, and no comments or trailing commas",
        ),
    };
    parsed.and_then(|item| parser.end().map(|()| item.into_value())).map_err(explain)
}

/// To keep every digit, serde_json presents a float or a long number as a map of one entry, whose
/// value is an owned string. The strings of the file are never owned.
enum Item {
    Value(Value),
    NumberInMap(Value),
}

impl Item {
    fn into_value(self) -> Value {
        let (Self::Value(value) | Self::NumberInMap(value)) = self;
        value
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    /// Arrays and objects that are open.
    depth: u32,
    /// Our own error, which the parser's type has no room for.
    failure: &'a Cell<Option<Diagnostic>>,
}

impl Reader<'_> {
    fn check<T, E: de::Error>(self, result: Result<T>) -> Result<T, E> {
        result.map_err(|failure| {
            self.failure.set(Some(failure));
            E::custom("")
        })
    }

    fn inside<E: de::Error>(self) -> Result<Self, E> {
        // One level more is let through, as it may be a number. Values check their own depth.
        if self.depth > DATA_NESTING {
            let message = format!("it is nested more than {DATA_NESTING} deep");
            return self.check(Err(Diagnostic::limit(message)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Item;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Item, D::Error> {
        self.check(guard::poll())?;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Item;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Item, E> {
        Ok(Item::Value(Value::Null))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Item, E> {
        Ok(Item::Value(truth.into()))
    }

    fn visit_i64<E>(self, n: i64) -> Result<Item, E> {
        Ok(Item::Value(n.into()))
    }

    fn visit_u64<E>(self, n: u64) -> Result<Item, E> {
        Ok(Item::Value(n.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Item, E> {
        self.check(Value::text(text)).map(Item::Value)
    }

    fn visit_string<E: de::Error>(self, digits: String) -> Result<Item, E> {
        self.check(numeral::read(&digits)).map(Item::NumberInMap)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Item, A::Error> {
        let inside = self.inside()?;
        let mut items = Vec::new();
        while let Some(item) = elements.next_element_seed(inside)? {
            items.push(item.into_value());
        }
        self.check(Value::array(items)).map(Item::Value)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Item, A::Error> {
        let inside = self.inside()?;
        let mut entries = Entries::default();
        while let Some(key) = members.next_key_seed(inside)?.map(Item::into_value) {
            if entries.contains_key(&key) {
                let message = format!("the key {} is given twice", key.brief());
                return self.check(Err(Diagnostic::error(message).hint("keep one of them")));
            }
            match members.next_value_seed(inside)? {
                Item::NumberInMap(number) => return Ok(Item::Value(number)),
                Item::Value(value) => entries.insert(key, value),
            };
        }
        self.check(Dict::new(entries)).map(|dict| Item::Value(Value::Dict(dict)))
    }
}
