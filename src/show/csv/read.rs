//! A CSV file as an array of dictionaries.

use super::dialect::{Row, Sheet};
use super::{NULL_ROW, column, header};
use crate::diagnostic::Result;
use crate::guard;
use crate::show::errors::on_line;
use crate::value::{Array, Dict, Entries, Value};

pub fn read(text: &str) -> Result<Value> {
    let Sheet { separator, rows } = Sheet::parse(text)?;
    if rows.is_empty() {
        return Value::array(Vec::new());
    }
    let at = header::find(&rows)?;
    let body = &rows[at + 1..];
    let (columns, names): (Vec<_>, Vec<_>) = header::columns(&rows[at], body)?.into_iter().unzip();
    let names = names.into_iter().map(Value::text).collect::<Result<Vec<_>>>()?;
    let filled: Vec<&Row> = body.iter().filter(|row| !is_null(row)).collect();
    let kinds = column::kinds(&filled, &columns, separator)?;

    let mut records = Array::buffer(body.len() as u64)?;
    for row in body {
        let is_null = is_null(row);
        let mut entries = Entries::with_capacity_and_hasher(names.len(), Default::default());
        for ((name, column), kind) in names.iter().zip(&columns).zip(&kinds) {
            guard::poll()?;
            let value = kind.read(if is_null { "" } else { row.cell(*column) });
            entries.insert(name.clone(), value.map_err(|error| on_line(row.line, error))?);
        }
        records.push(Value::Dict(Dict::new(entries)?));
    }
    Value::array(records)
}

fn is_null(row: &Row) -> bool {
    row.cell(0) == NULL_ROW && row.extent() == 1
}
