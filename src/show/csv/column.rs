//! The kind of a column. It is numbers or booleans only if every filled cell is.

use super::dialect::Row;
use super::marks;
use super::numbers::DecimalMark;
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::show::label::quoted;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Text,
    Booleans,
    Numbers(DecimalMark),
}

/// What a column's own cells say.
enum Evidence<'a> {
    Settled(ColumnKind),
    /// Numbers that only this mark can read, which tells how the file writes them.
    Shows(DecimalMark),
    /// Numbers such as `1,234`, which the marks read differently.
    Ambiguous(&'a Row),
}

impl ColumnKind {
    pub fn read(self, cell: &str) -> Result<Value> {
        match self {
            _ if cell.is_empty() => Ok(Value::Null),
            Self::Text => Value::text(marks::remove(cell)),
            Self::Booleans => Ok(cell.eq_ignore_ascii_case("true").into()),
            Self::Numbers(mark) => mark.read(cell),
        }
    }
}

pub fn is_boolean(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false")
}

/// The kind of each of `columns`.
pub fn kinds(rows: &[&Row], columns: &[usize], separator: u8) -> Result<Vec<ColumnKind>> {
    let evidence =
        columns.iter().map(|column| examine(rows, *column)).collect::<Result<Vec<_>>>()?;
    let is_shown = |mark| evidence.iter().any(|it| matches!(it, Evidence::Shows(m) if *m == mark));
    let (points, commas) = (is_shown(DecimalMark::Point), is_shown(DecimalMark::Comma));
    let settle = |(evidence, column): (&Evidence, &usize)| match evidence {
        Evidence::Settled(kind) => Ok(*kind),
        Evidence::Shows(mark) => Ok(ColumnKind::Numbers(*mark)),
        Evidence::Ambiguous(row) => {
            let cell = row.cell(*column);
            let is_plain_csv = separator == b',' && !cell.contains(',');
            match (points, commas) {
                (false, true) => Ok(ColumnKind::Numbers(DecimalMark::Comma)),
                _ if is_plain_csv || (points && !commas) => {
                    Ok(ColumnKind::Numbers(DecimalMark::Point))
                }
                _ => {
                    let (decimal, thousands) =
                        (cell.replace(',', "."), cell.replace([',', '.'], ""));
                    bail!("{} on line {} could be {decimal} or {thousands}", quoted(cell), row.line;
                        "write {thousands} without a mark, or the decimal as {cell}0")
                }
            }
        }
    };
    evidence.iter().zip(columns).map(settle).collect()
}

fn examine<'a>(rows: &[&'a Row], column: usize) -> Result<Evidence<'a>> {
    let filled = || rows.iter().copied().filter(|row| !row.cell(column).is_empty());
    if filled().all(|row| is_boolean(row.cell(column))) {
        return Ok(Evidence::Settled(ColumnKind::Booleans));
    }
    let (mut needs_point, mut needs_comma, mut takes_either) = (None, None, None);
    for row in filled() {
        guard::poll()?;
        let cell = row.cell(column);
        let is_number_with_point = DecimalMark::Point.accepts(cell);
        if is_number_with_point && !cell.contains(['.', '．', ',']) {
            continue;
        }
        let example = match (is_number_with_point, DecimalMark::Comma.accepts(cell)) {
            (false, false) => return Ok(Evidence::Settled(ColumnKind::Text)),
            (true, false) => &mut needs_point,
            (false, true) => &mut needs_comma,
            (true, true) => &mut takes_either,
        };
        example.get_or_insert(row);
    }
    Ok(match (needs_point, needs_comma, takes_either) {
        (Some(a), Some(b), _) => {
            bail!("one column has a decimal point in {} on line {} and a decimal comma in {} on line {}",
                quoted(a.cell(column)), a.line, quoted(b.cell(column)), b.line;
                "write all its numbers one way")
        }
        (Some(_), ..) => Evidence::Shows(DecimalMark::Point),
        (_, Some(_), _) => Evidence::Shows(DecimalMark::Comma),
        (.., Some(row)) => Evidence::Ambiguous(row),
        _ => Evidence::Settled(ColumnKind::Numbers(DecimalMark::Point)),
    })
}
