//! Coloured cells in rows and columns: what a heat map and a grid of choices have in common.

use indexmap::IndexSet;

use super::palette::Rgb;
use super::records::{self, describe};
use crate::diagnostic::{Result, bail};
use crate::limits::CHART_SERIES;
use crate::show::grid::{self, Column, Grid};
use crate::show::label;
use crate::sorted::CompactSort;
use crate::value::Value;

/// The most rows in a panel, and the most columns.
const LONGEST_SIDE: usize = 500;

pub struct Matrix {
    /// What the cells show, and what varies across and down. Any may be empty.
    pub name: String,
    pub x_name: String,
    pub y_name: String,
    pub columns: Vec<String>,
    pub panels: Vec<Panel>,
    pub key: Key,
}

pub struct Panel {
    /// Empty if it is the only one.
    pub name: String,
    pub rows: Vec<(String, Vec<Option<Cell>>)>,
}

pub struct Cell {
    pub text: String,
    /// A margin of error, or empty.
    pub note: String,
    /// All that it says, in words.
    pub meaning: String,
    /// Each colour, with the part of the cell that it fills, the largest first.
    pub fills: Vec<(Rgb, f64)>,
}

pub enum Key {
    /// Colours in even steps from the first number to the second.
    Ramp(Vec<Rgb>, [String; 2]),
    /// A colour, the text in its cells, and its meaning.
    Symbols(Vec<(Rgb, String, String)>),
}

/// The columns of some rows that say where each of them goes.
pub struct Axes<'a> {
    pub across: Option<&'a Column>,
    pub down: &'a Column,
    pub panels: Vec<&'a Column>,
    /// Whether the labels rise, rather than coming as the rows do.
    pub are_sorted: bool,
}

impl Axes<'_> {
    /// The labels of the columns, and the panels. `cell` is given the rows that fall in one place.
    pub fn lay_out(
        &self,
        mut cell: impl FnMut(&[usize]) -> Result<Option<Cell>>,
    ) -> Result<(Vec<String>, Vec<Panel>)> {
        let all: Vec<usize> = (0..self.down.cells.len()).collect();
        let columns = self.across.map(|across| self.labels(across, &all)).transpose()?;
        let mut groups = records::groups(all.len(), &self.panels)?;
        if groups.len() > CHART_SERIES {
            let name = label::of(&self.panels[0].name)?;
            bail!("a grid has two axes, and the other columns would make {} panels, where {CHART_SERIES} fit", groups.len();
                "keep some of the rows, as in `filter(rows, r -> r.{name} = {})`", self.panels[0].cells[0].brief());
        }
        if self.are_sorted {
            groups.sort_compact_by_key(|rows| {
                Vec::from_iter(self.panels.iter().map(|it| &it.cells[rows[0]]))
            });
        }
        let width = columns.as_ref().map_or(1, IndexSet::len);
        let mut panels = Vec::new();
        for rows in &groups {
            let labels = self.labels(self.down, rows)?;
            let mut places = vec![Vec::new(); labels.len() * width];
            for row in rows {
                let across = self.across.zip(columns.as_ref());
                let x = across.and_then(|(it, columns)| columns.get_index_of(&it.cells[*row]));
                let y = labels.get_index_of(&self.down.cells[*row]);
                places[y.unwrap_or(0) * width + x.unwrap_or(0)].push(*row);
            }
            let mut panel = Panel { name: self.panel_name(rows[0])?, rows: Vec::new() };
            for (label, places) in labels.iter().zip(places.chunks(width)) {
                let cells = places.iter().map(|it| if it.is_empty() { Ok(None) } else { cell(it) });
                panel.rows.push((label::of(label)?, cells.collect::<Result<_>>()?));
            }
            panels.push(panel);
        }
        let columns = columns.map(|it| it.into_iter().map(label::of).collect::<Result<_>>());
        Ok((columns.transpose()?.unwrap_or(vec![String::new()]), panels))
    }

    fn labels<'a>(&self, column: &'a Column, rows: &[usize]) -> Result<IndexSet<&'a Value>> {
        let mut labels: IndexSet<&Value> = rows.iter().map(|row| &column.cells[*row]).collect();
        check_side(labels.len())?;
        if self.are_sorted {
            labels.sort_unstable();
        }
        Ok(labels)
    }

    /// A condition is named as it is said: `soft` and `not soft`.
    fn panel_name(&self, row: usize) -> Result<String> {
        let one = |column: &&Column| match column.cells[row] {
            Value::True => label::of(&column.name),
            Value::False => Ok(format!("not {}", label::of(&column.name)?)),
            _ => describe([*column], row),
        };
        Ok(self.panels.iter().map(one).collect::<Result<Vec<_>>>()?.join(", "))
    }
}

pub fn check_side(length: usize) -> Result<()> {
    if length > LONGEST_SIDE {
        bail!("a grid has at most {LONGEST_SIDE} rows and columns, but this has {length}";
            "keep some of them with `filter`, or use `table`");
    }
    Ok(())
}

impl Matrix {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows().flat_map(|(_, cells)| cells.iter().flatten())
    }

    pub fn rows(&self) -> impl Iterator<Item = &(String, Vec<Option<Cell>>)> {
        self.panels.iter().flat_map(|panel| &panel.rows)
    }

    /// As a table of the cells' texts.
    pub fn to_grid(&self) -> Result<Grid> {
        let texts = |name: &str, cells: &mut dyn Iterator<Item = Option<&String>>| {
            let cells = cells.map(|it| it.map_or(Ok(Value::Null), Value::text));
            let column = Column::titled(name, cells.collect::<Result<Vec<_>>>()?.iter())?;
            Ok(Column { is_written: true, ..column })
        };
        let mut columns = Vec::new();
        for (at, name) in self.columns.iter().enumerate() {
            let name = if name.is_empty() { &self.name } else { name };
            columns.push(texts(
                name,
                &mut self.rows().map(|(_, cells)| Some(&cells[at].as_ref()?.text)),
            )?);
        }
        let corner = [&*self.y_name, &self.x_name].into_iter().filter(|it| !it.is_empty());
        let corner = Vec::from_iter(corner).join(" / ");
        let labels: Column = texts("", &mut self.rows().map(|(label, _)| Some(label)))?;
        let title = if corner.is_empty() { "key" } else { &corner };
        columns = grid::with_first(title, labels.cells.iter(), columns, corner.is_empty())?;
        columns[0].is_written = true;
        if self.panels.len() > 1 {
            let mut names =
                self.panels.iter().flat_map(|it| it.rows.iter().map(|_| Some(&it.name)));
            columns =
                grid::with_first("panel", texts("", &mut names)?.cells.iter(), columns, true)?;
        }
        Ok(Grid { rows: labels.cells.len(), columns })
    }
}
