//! A CSV file as an array of dictionaries.

use super::dialect::{Row, Sheet};
use super::strays::{self, Stray};
use super::{NULL_ROW, Separator, column, header};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::show::errors::on_line;
use crate::show::grid::all_dicts;
use crate::value::{Array, Dict, Entries, Value};

/// The rows, and those of them that do not look like data. `skip` has the lines to leave out, with
/// negative numbers for rows from the end.
pub fn read(text: &str, separator: Separator, skip: &[i64]) -> Result<(Value, Vec<Stray>)> {
    let Sheet { separator, rows } = Sheet::parse(text, separator)?;
    let rows = without(rows, skip)?;
    if rows.is_empty() {
        return Ok((Value::array(Vec::new())?, Vec::new()));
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
    let mut found = Vec::from_iter(strays::units(&filled, &columns));
    let read = body.iter().zip(&records).filter(|(row, _)| !is_null(row)).map(|(_, record)| record);
    let read = all_dicts(read.skip(found.len())).unwrap_or_default();
    let totals = strays::totals(&filled[found.len()..], &columns, &read)?;
    // Once rows are skipped from the end, a count from there would be off.
    let skips_from_end = skip.iter().any(|place| *place < 0);
    let by_line =
        |it: Stray| if skips_from_end { Stray { place: it.line as i64, ..it } } else { it };
    found.extend(totals.into_iter().map(by_line));
    Ok((Value::array(records)?, found))
}

fn without(rows: Vec<Row>, skip: &[i64]) -> Result<Vec<Row>> {
    let mut is_kept = vec![true; rows.len()];
    let last_line = rows.last().map_or(0, |row| row.line);
    for place in skip {
        let size = place.unsigned_abs() as usize;
        let at = match *place < 0 {
            true => rows.len().checked_sub(size),
            false => rows.binary_search_by_key(&size, |row| row.line).ok(),
        };
        match at {
            Some(at) => is_kept[at] = false,
            // An empty line is skipped anyway.
            None if (1..last_line as i64).contains(place) => {}
            None => bail!("`skip` names {place}, but the last row is on line {last_line}";
                "lines count from 1, and -1 is the last row"),
        }
    }
    Ok(rows.into_iter().zip(is_kept).filter_map(|(row, is_kept)| is_kept.then_some(row)).collect())
}

fn is_null(row: &Row) -> bool {
    row.cell(0) == NULL_ROW && row.extent() == 1
}
