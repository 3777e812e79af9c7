//! Rows under the header that are not data: units, and totals. They are loaded, with a warning.

use super::dialect::Row;
use super::numbers::{DecimalMark, is_number};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Dict, Value};

/// What spreadsheets and their users call a sum, and a mean.
const TOTALS: [&str; 24] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "grand",
    "overall",
    "all",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "insgesamt",
    "totaal",
    "totale",
    "totalt",
    "totaux",
    "somme",
    "suma",
    "razem",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
    "סה\"כ",
];
const MEANS: [&str; 9] = [
    "average",
    "avg",
    "mean",
    "mittelwert",
    "durchschnitt",
    "moyenne",
    "media",
    "promedio",
    "平均",
];

/// What stands for a missing number.
const BLANKS: [&str; 10] = ["n/a", "na", "#n/a", "none", "null", "nan", "tbd", "x", "varies", "no"];

/// The part by which a labelled sum may be off, since its terms were rounded.
const ROUNDING: f64 = 0.01;

/// Rows at the end among which a mean is looked for.
const FOOTER_ROWS: usize = 4;

pub struct Stray {
    pub line: usize,
    /// What `skip` calls it, which for the last rows stays true as the file grows.
    pub place: i64,
    pub holds: &'static str,
}

/// The first of `rows`, if it has words above columns that are otherwise numbers.
pub fn units(rows: &[&Row], columns: &[usize]) -> Option<Stray> {
    let (first, rest) = rows.split_first()?;
    if first.filled().any(is_number) {
        return None;
    }
    let is_numbers = |column: &usize| {
        let mut cells = rest.iter().map(|row| row.cell(*column)).filter(|cell| !cell.is_empty());
        cells.next().is_some_and(is_number) && cells.all(is_number)
    };
    let filled = columns.iter().copied().filter(|column| !first.cell(*column).is_empty());
    let (numbers, words): (Vec<usize>, Vec<usize>) = filled.partition(is_numbers);
    let units: Vec<&str> =
        numbers.iter().map(|at| first.cell(*at)).filter(|it| is_unit(it)).collect();
    let is_marked =
        |cell: &str| cell.starts_with(['(', '[']) || cell.to_lowercase().contains("unit");
    let is_plain = units.len() > 1
        || words.iter().all(|at| is_marked(first.cell(*at)) || first.cell(*at) == "-")
        || units.iter().any(|unit| is_marked(unit) || (unit.len() <= 3 && rest.len() > 1));
    // A row with no name, and only dashes for its numbers, has units for none of them.
    let is_nameless = !numbers.is_empty() && words.is_empty() && numbers.len() < columns.len();
    let stray = Stray { line: first.line, place: first.line as i64, holds: "units" };
    ((!units.is_empty() && is_plain) || is_nameless).then_some(stray)
}

fn is_unit(cell: &str) -> bool {
    let is_dice = cell.contains(['d', 'D']) && cell.contains(|it: char| it.is_ascii_digit());
    let is_amount = cell.starts_with(|it: char| it.is_ascii_digit());
    let is_blank = BLANKS.contains(&&*cell.to_lowercase())
        || (cell.len() < 4 && cell.chars().all(|it| "-–—?*".contains(it)) && cell != "---");
    !(is_dice || is_amount || is_blank)
}

/// The numbers of one column so far.
#[derive(Clone, Copy, Default)]
struct Running {
    sum: f64,
    count: f64,
    /// Since the last row of totals.
    section: f64,
}

/// The rows that hold the sums or the means of those above them.
pub fn totals(rows: &[&Row], columns: &[usize], records: &[&Dict]) -> Result<Vec<Stray>> {
    let (mut strays, mut running) = (Vec::new(), vec![Running::default(); columns.len()]);
    for (at, (row, record)) in rows.iter().zip(records).enumerate() {
        guard::poll()?;
        // A label or a unit leaves a column of numbers as text.
        let number = |(column, value): (&usize, &Value)| match value {
            Value::Text(_) => DecimalMark::Point.read(row.cell(*column)).ok()?.to_f64(),
            _ => value.to_f64().filter(|_| value.as_bool().is_none()),
        };
        let numbers: Vec<Option<f64>> = columns.iter().zip(record.values()).map(number).collect();
        let from_end = rows.len() - at;
        let Some(holds) = sums_up(&rows[..at], row, &numbers, &running, from_end) else {
            for (running, x) in running.iter_mut().zip(numbers).filter_map(|(a, x)| Some((a, x?))) {
                let Running { sum, count, section } = *running;
                *running = Running { sum: sum + x, count: count + 1.0, section: section + x };
            }
            continue;
        };
        running.iter_mut().for_each(|running| running.section = 0.0);
        strays.push(Stray { line: row.line, place: row.line as i64, holds });
    }
    for ((stray, row), place) in strays.iter_mut().rev().zip(rows.iter().rev()).zip(1..) {
        if stray.line == row.line {
            stray.place = -place;
        }
    }
    Ok(strays)
}

fn sums_up(
    above: &[&Row],
    row: &Row,
    numbers: &[Option<f64>],
    running: &[Running],
    from_end: usize,
) -> Option<&'static str> {
    let pairs = || numbers.iter().zip(running).filter_map(|(x, it)| Some(((*x)?, it)));
    let matching = |tolerance: f64, of: fn(&Running) -> f64| {
        pairs().filter(|(x, it)| *x != 0.0 && (x - of(it)).abs() <= tolerance * x.abs()).count()
    };
    if above.is_empty() || pairs().next().is_none() {
        return None;
    }
    let adds_up = || matching(ROUNDING, |it| it.sum) + matching(ROUNDING, |it| it.section) > 0;
    let labels = row
        .filled()
        .filter(|cell| cell.len() < 60 && !cell.starts_with(|it: char| it.is_ascii_digit()));
    for label in labels.map(str::to_lowercase) {
        let words = || label.split([' ', ':', '(', ')']).filter(|word| !word.is_empty());
        let is_total = |word: &str| TOTALS.contains(&word);
        let says_only_total = words().all(is_total) && label.contains("total");
        if words().any(is_total) && (adds_up() || (says_only_total && from_end == 1)) {
            return Some("totals");
        }
        let is_mean = from_end <= FOOTER_ROWS && words().any(|word| MEANS.contains(&word));
        if is_mean && above.len() > 1 && matching(5.0 * ROUNDING, |it| it.sum / it.count) > 0 {
            return Some("averages");
        }
    }
    if from_end > 1 {
        return None;
    }
    // Without a label, only sums that chance would hardly give: 1, 2, 3 is not one.
    let sums = matching(1e-9, |it| it.sum);
    let lacks_name = |column: usize| {
        let is_name = |cell: &str| !cell.is_empty() && !is_number(cell);
        row.cell(column).is_empty() && above.iter().all(|it| is_name(it.cell(column)))
    };
    let is_all = sums == pairs().filter(|(x, _)| *x != 0.0).count();
    let is_unlikely = (sums > 1 && above.len() > 2 && (is_all || sums > 2))
        || (sums > 0 && above.len() > 1 && (0..above[0].extent()).any(lacks_name))
        || (sums > 0 && is_all && above.len() > 3 && pairs().any(|(x, _)| x.abs() >= 20.0));
    is_unlikely.then_some("totals")
}
