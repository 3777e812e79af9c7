//! A grid as a CSV file: commas or tabs, decimal points, every digit, and never a formula.

use std::borrow::Cow;

use csv::{QuoteStyle, WriterBuilder};

use super::numbers::DecimalMark;
use super::{NULL_ROW, marks, numbers};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;
use crate::limits::TEXT_BYTES;
use crate::show::encoding::{BYTE_ORDER_MARK, unmistakable};
use crate::show::grid::{Column, Grid};
use crate::show::names::key_names;
use crate::show::numeral;
use crate::value::{Text, Value};

pub fn write(grid: &Grid, separator: u8) -> Result<String> {
    match (grid.columns.len(), grid.rows) {
        (0, 0) => return Ok(String::new()),
        (0, _) => bail!("its rows are all empty, so it has no columns"; "save it as .json"),
        _ => {}
    }
    let names = key_names(grid.columns.iter().map(|column| &column.name))?;
    // `follow` reads a strategy's views, options and choices back from their text.
    let is_strategy = names.iter().any(|name| name == "choice");
    let among_words: Vec<bool> = grid.columns.iter().map(has_words).collect();
    // Unquoted, another file's separator could be taken for this one's.
    let values = grid.columns.iter().flat_map(|column| &column.cells).filter_map(text_of);
    let others: &[char] = if separator == b',' { &[';', '\t', '|'] } else { &[',', ';', '|'] };
    // Tabs leave no doubt, but a single column has none.
    let is_risky = (separator == b',' || names.len() == 1)
        && names.iter().map(|name| &**name).chain(values).any(|it| it.contains(others));
    let quotes = if is_risky { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    let mut writer =
        WriterBuilder::new().delimiter(separator).quote_style(quotes).from_writer(Vec::new());

    let is_worded = !names.iter().all(|name| numbers::is_number(name));
    let header: Vec<_> = names.iter().map(|name| marks::add(name, is_worded)).collect();
    let mut write_row = |cells: &[Cow<str>]| {
        Text::check_room(cells.iter().map(|cell| cell.len()).sum())?;
        writer.write_record(cells.iter().map(|cell| cell.as_bytes())).map_err(failure)?;
        if writer.get_ref().len() > TEXT_BYTES {
            Text::check_room(writer.get_ref().len())?;
        }
        guard::poll()
    };
    write_row(&header)?;
    for row in 0..grid.rows {
        let cells = grid.columns.iter().zip(&among_words);
        let mut cells: Vec<_> = cells
            .map(|(column, words)| cell(column, row, *words, is_strategy))
            .collect::<Result<_>>()?;
        if separator != b',' {
            // Only between commas is `1.234` sure not to be a thousand and more.
            let floats = grid.columns.iter().map(|it| matches!(it.cells[row], Value::Float(_)));
            for (cell, _) in cells.iter_mut().zip(floats).filter(|(_, is_float)| *is_float) {
                if DecimalMark::Comma.accepts(cell) && cell.contains('.') {
                    cell.to_mut().push('0');
                }
            }
        }
        if cells.iter().all(|cell| cell.is_empty()) {
            cells[0] = NULL_ROW.into();
        }
        write_row(&cells)?;
    }
    let text = String::from_utf8(writer.into_inner().map_err(failure)?).map_err(failure)?;
    // Excel takes a file for UTF-8 only if it is marked.
    Ok(if text.is_ascii() { unmistakable(text) } else { format!("{BYTE_ORDER_MARK}{text}") })
}

fn cell(column: &Column, row: usize, among_words: bool, is_strategy: bool) -> Result<Cow<'_, str>> {
    let value = &column.cells[row];
    if let Some(figure) = column.formatted(value) {
        return Ok(figure.into());
    }
    if let Some(text) = text_of(value) {
        if column.is_written && numbers::is_number(text) {
            return Ok(text.into());
        }
        return Ok(marks::add(text, among_words));
    }
    Ok(match value {
        Value::Null => "".into(),
        Value::Float(x) => numeral::write_float(x.get()).into(),
        Value::Array(_) | Value::Dict(_) if is_strategy => value.stringify()?.into(),
        Value::Array(_) | Value::Dict(_) => {
            bail!("a cell holds one value, but row {} has {} under {}",
                row + 1, value.describe(), column.name.brief();
                "save it as .json, or make text of it with `stringify`")
        }
        _ => value.to_plain()?.into(),
    })
}

fn text_of(value: &Value) -> Option<&str> {
    if let Value::Quote(code) = value { Some(&code.text) } else { value.as_str() }
}

fn has_words(column: &Column) -> bool {
    column.cells.iter().filter_map(text_of).any(|text| !marks::looks_typed(text))
}

fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(error.to_string())
}
