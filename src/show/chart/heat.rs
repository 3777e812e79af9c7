//! A heat map: one figure under two settings, or every figure under one.

use super::matrix::{Axes, Cell, Key, Matrix, Panel, check_side};
use super::palette::{DIVERGING, RISING, Rgb};
use super::records::{self, Figure, Rows, axis_name, describe};
use super::{figures, nothing_to_draw};
use crate::diagnostic::{Result, bail};
use crate::show::format::Format;
use crate::show::grid::Column;
use crate::show::label;
use crate::show::options::Options;
use crate::sorted::CompactSort;

/// Colours in the key.
const KEY_STEPS: usize = 21;

pub fn chart(rows: &Rows, options: &Options) -> Result<Matrix> {
    let is_setting = |column: &&Column| rows.settings().iter().any(|it| std::ptr::eq(it, *column));
    let across = options.x.as_deref().and_then(|name| rows.find(name));
    let down = options.y.iter().filter_map(|name| rows.find(name)).find(is_setting);
    let chosen = Vec::from_iter(across.into_iter().chain(down));
    if let [a, b] = chosen[..]
        && std::ptr::eq(a, b)
    {
        bail!("`x` and `y` both name {}", a.name.brief(); "a heat map needs two settings");
    }
    // Settings that vary make better axes. The first runs down, as in a table.
    let mut free = records::varying(rows.settings(), &chosen);
    let fixed = rows
        .settings()
        .iter()
        .filter(|it| !chosen.iter().chain(&free).any(|taken| std::ptr::eq(*taken, *it)));
    let fixed: Vec<_> = fixed.take(2_usize.saturating_sub(chosen.len() + free.len())).collect();
    free.extend(fixed);
    free[..]
        .sort_compact_by_key(|it| rows.columns.iter().position(|column| std::ptr::eq(column, *it)));
    let mut free = free.into_iter();
    let (down, across) = (down.or_else(|| free.next()), across.or_else(|| free.next()));

    let wanted: Vec<String> = options
        .y
        .iter()
        .filter(|name| rows.find(name).is_none_or(|it| !is_setting(&it)))
        .cloned()
        .collect();
    let figures = rows.figures(&wanted, &Vec::from_iter(across.into_iter().chain(down)))?;
    let mut matrix = match (down, across) {
        (Some(down), Some(across)) => {
            let axes =
                Axes { across: Some(across), down, panels: free.collect(), are_sorted: false };
            pivoted(&axes, &figures[0], options)?
        }
        _ => as_table(&rows.settings()[0], &figures, options)?,
    };
    if let Some(name) = options.x.as_ref().filter(|name| rows.find(name).is_none()) {
        matrix.x_name.clone_from(name);
    }
    if let Some(name) = options.y.first().filter(|name| rows.find(name).is_none()) {
        matrix.y_name.clone_from(name);
    }
    Ok(matrix)
}

fn pivoted(axes: &Axes, figure: &Figure, options: &Options) -> Result<Matrix> {
    let across = axes.across.unwrap_or(axes.down);
    let is_match_up = across.cells.iter().take(64).all(|cell| axes.down.cells.contains(cell));
    let shading = Shading::new(std::slice::from_ref(figure), is_match_up, options)?;
    let (columns, panels) = axes.lay_out(|rows| {
        if rows.len() > 1 {
            bail!("two rows have {}, so they would be one cell", describe([axes.down, across], rows[0])?;
                "chart one row for each, or name the columns that tell them apart with `x` and `y`");
        }
        Ok(shading.cell(figure, rows[0]))
    })?;
    let (x_name, y_name) = (axis_name(across)?, axis_name(axes.down)?);
    let name = if figure.name == "result" { String::new() } else { figure.name.clone() };
    Ok(Matrix { name, x_name, y_name, columns, panels, key: shading.key() })
}

fn as_table(setting: &Column, figures: &[Figure], options: &Options) -> Result<Matrix> {
    check_side(figures.len().max(setting.cells.len()))?;
    let labels = setting.cells.iter().map(label::of).collect::<Result<Vec<_>>>()?;
    let columns: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
    let shading = Shading::new(figures, labels == columns, options)?;
    let row = |(row, label)| (label, figures.iter().map(|it| shading.cell(it, row)).collect());
    let panel =
        Panel { name: String::new(), rows: labels.into_iter().enumerate().map(row).collect() };
    let (name, x_name, y_name) = (String::new(), String::new(), axis_name(setting)?);
    Ok(Matrix { name, x_name, y_name, columns, panels: vec![panel], key: shading.key() })
}

/// From a number to its colour and its text.
pub struct Shading {
    /// The least and the greatest number.
    range: [f64; 2],
    /// The number that is white, if colours go both ways from one.
    middle: Option<f64>,
    format: Option<Format>,
}

impl Shading {
    pub fn rising(numbers: impl Iterator<Item = f64>) -> Self {
        let range = numbers.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)]);
        Self { range, middle: None, format: None }
    }

    /// Gains and losses diverge from 0, and the shares of a match-up from a half.
    fn new(figures: &[Figure], is_match_up: bool, options: &Options) -> Result<Self> {
        let numbers = || figures.iter().flat_map(|figure| figure.values.iter().flatten()).copied();
        let Self { range: range @ [low, high], .. } = Self::rising(numbers());
        if low > high {
            return Err(nothing_to_draw());
        }
        let middle = match () {
            _ if low < 0.0 && high > 0.0 => Some(0.0),
            _ if is_match_up && (0.0..0.5).contains(&low) && high > 0.5 && high <= 1.0 => Some(0.5),
            _ => None,
        };
        let format = Figure::format_of(figures, options);
        Ok(Self { range, middle, format })
    }

    pub fn colour(&self, x: f64) -> Rgb {
        let [low, high] = self.range;
        match self.middle {
            Some(middle) => {
                let reach = f64::max(high - middle, middle - low);
                Rgb::along(&DIVERGING, 0.5 + (x - middle) / reach / 2.0)
            }
            None if high > low => Rgb::along(&RISING, (x - low) / (high - low)),
            None => RISING[1],
        }
    }

    pub fn key(&self) -> Key {
        let [low, high] = self.range;
        let colour = |step| self.colour(low + (high - low) * step as f64 / (KEY_STEPS - 1) as f64);
        Key::Ramp((0..KEY_STEPS).map(colour).collect(), self.range.map(|x| self.write(x)))
    }

    fn write(&self, x: f64) -> String {
        self.format.map_or_else(|| figures::rounded(x), |format| format.write(x))
    }

    fn cell(&self, figure: &Figure, row: usize) -> Option<Cell> {
        let x = figure.values[row]?;
        let (text, fills) = (self.write(x), vec![(self.colour(x), 1.0)]);
        let (note, meaning) = match figure.interval(row) {
            Some([low, high]) => {
                let margin = f64::max(high - x, x - low);
                let margin =
                    self.format.map_or_else(|| figures::rough(margin), |it| it.write(margin));
                (
                    format!("±{margin}"),
                    format!("{text} ({} to {})", self.write(low), self.write(high)),
                )
            }
            None => (String::new(), text.clone()),
        };
        Some(Cell { text, note, meaning, fills })
    }
}
