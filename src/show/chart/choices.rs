//! A strategy as a grid of choices, like the card that a casino sells for blackjack.
//!
//! The two entries of the view with the most values are the axes, and any others make panels. One
//! place may have several rows: a choice for each set of options, and each choice of a mixture.

use indexmap::{IndexMap, IndexSet};

use super::heat::Shading;
use super::matrix::{Axes, Cell, Key, Matrix};
use super::palette::{Rgb, TINTS};
use super::records::{self, Rows, axis_name, count_values};
use crate::diagnostic::{Result, bail};
use crate::show::grid::{self, Column, all_arrays, all_dicts};
use crate::show::label::{self, width};
use crate::show::options::{Kind, Options};
use crate::sorted::CompactSort;
use crate::value::{self, Value};

/// The columns of a strategy that are no part of the view.
const NOT_VIEW: [&str; 5] = ["player", "choice", "chance", "margin", "options"];

/// Blackjack's choices have customary letters and colours. These are in the order of [`TINTS`].
const CUSTOMARY: [(&str, &str); 5] =
    [("hit", "H"), ("stand", "S"), ("double", "D"), ("split", "P"), ("surrender", "R")];

/// A text this short is written out, and so is any other choice up to the second width.
const WIDEST_WORD: usize = 3;
const WIDEST_VALUE: usize = 12;

/// The most choices that the key explains.
const MOST_CHOICES: usize = 100;

/// A rarer choice is left out of a cell's text.
const LEAST_CHANCE: f64 = 0.005;

/// The column of choices, if these rows are to be drawn as a grid.
pub fn column_of<'a>(rows: &'a Rows, options: &Options) -> Option<&'a Column> {
    let is_words = |column: &Column| column.cells.iter().any(|cell| cell.as_str().is_some());
    let at =
        rows.columns.iter().position(|it| it.name.as_str() == Some("choice") && !it.is_setting);
    let strategy = at.filter(|at| *at > 0).map(|at| &rows.columns[at..]).filter(|from_choice| {
        from_choice.iter().all(|it| !is_view(it))
            && (is_words(&from_choice[0])
                || rows.find("margin").is_some()
                || options.wants_matrix())
    });
    let last = &rows.columns[rows.columns.len() - 1];
    let is_worded_sweep = rows.results().len() == 1
        && is_words(last)
        && (rows.settings().len() > 1 || options.wants_matrix());
    match (options.kind, strategy) {
        (Some(Kind::Bars | Kind::Lines | Kind::Points), _) => None,
        _ if options.y.iter().any(|name| name == "margin" || name == "chance") => None,
        (_, Some(from_choice)) => Some(&from_choice[0]),
        (kind, None) => (kind == Some(Kind::Grid) || is_worded_sweep).then_some(last),
    }
}

fn is_view(column: &Column) -> bool {
    column.name.as_str().is_none_or(|name| !NOT_VIEW.contains(&name))
}

pub fn chart(rows: &Rows, choices: &Column, options: &Options) -> Result<Matrix> {
    let is_strategy = !is_view(choices);
    let own = |name| rows.find(name).filter(|_| is_strategy);
    let is_entry = |it: &&Column| !std::ptr::eq(*it, choices) && (!is_strategy || is_view(it));
    let mut entries: Vec<&Column> = match is_strategy {
        true => rows.columns.iter().filter(is_entry).collect(),
        false => rows.settings().iter().collect(),
    };
    let spread = if let [view] = entries[..] { spread(view)? } else { Vec::new() };
    if !spread.is_empty() {
        entries = spread.iter().collect();
    }
    let axes = choose_axes(entries, own("player"), options)?;
    let mut legend = Legend::new(choices, own("chance"), own("options"))?;
    let (columns, panels) = axes.lay_out(|rows| legend.cell(rows).map(Some))?;
    let x_name =
        options.x.clone().map_or_else(|| axes.across.map_or(Ok(String::new()), axis_name), Ok)?;
    let y_name = options.y.first().cloned().map_or_else(|| axis_name(axes.down), Ok)?;
    let name = match label::of(&choices.name)? {
        name if name == "result" => "choice".to_owned(),
        name => name,
    };
    Ok(Matrix { name, x_name, y_name, columns, panels, key: legend.key() })
}

/// The entries of views that stand in one column, if all have the same ones.
fn spread(view: &Column) -> Result<Vec<Column>> {
    let parts = match (all_dicts(&view.cells), all_arrays(&view.cells)) {
        (Some(views), _) if views.iter().all(|it| it.len() == views[0].len()) => {
            grid::record_columns(&views)?
        }
        (_, Some(views)) if views.iter().all(|it| it.len() == 2) => grid::position_columns(&views)?,
        _ => Vec::new(),
    };
    Ok(parts)
}

fn choose_axes<'a>(
    mut entries: Vec<&'a Column>,
    player: Option<&'a Column>,
    options: &Options,
) -> Result<Axes<'a>> {
    let mut take_named = |name: Option<&String>| {
        let is_named = |it: &&Column| label::of(&it.name).ok().as_ref() == name;
        entries.iter().position(is_named).map(|at| entries.remove(at))
    };
    let (across, down) = (take_named(options.x.as_ref()), take_named(options.y.first()));
    let mut ranked = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        ranked.push((std::cmp::Reverse(count_values(entry)?), at));
    }
    ranked.sort_compact();
    ranked.truncate(usize::from(across.is_none()) + usize::from(down.is_none()));
    ranked.sort_compact_by_key(|(_, at)| *at);
    let mut widest = ranked.iter().map(|(_, at)| entries[*at]);
    let (down, across) = match (down.or_else(|| widest.next()), across.or_else(|| widest.next())) {
        (Some(down), across) => (down, across),
        (None, Some(only)) => (only, None),
        (None, None) => (player.ok_or_else(super::nothing_to_draw)?, None),
    };
    let axes = Vec::from_iter([down].into_iter().chain(across));
    let panels = records::varying(player.into_iter().chain(entries), &axes);
    Ok(Axes { across, down, panels, are_sorted: true })
}

struct Symbol {
    text: String,
    name: String,
    colour: Rgb,
}

/// The symbol of each choice, and of the combinations of them that the cells have needed.
struct Legend<'a> {
    choices: &'a Column,
    chances: Option<&'a Column>,
    options: Option<&'a Column>,
    symbols: IndexMap<&'a Value, Symbol>,
    /// For choices that are many numbers.
    shading: Option<Shading>,
    combinations: IndexMap<(String, String), Rgb>,
}

impl<'a> Legend<'a> {
    fn new(
        choices: &'a Column,
        chances: Option<&'a Column>,
        options: Option<&'a Column>,
    ) -> Result<Self> {
        let mut all: IndexSet<&Value> = choices.cells.iter().collect();
        let custom = |it: &Value| {
            CUSTOMARY
                .iter()
                .position(|(name, _)| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        all.sort_by_cached_key(|it| (custom(it).unwrap_or(usize::MAX), *it));
        let are_numbers = all.iter().all(|it| it.kind() == value::Kind::Number);
        let numbers = all.iter().filter_map(|it| it.to_f64());
        let shading = (are_numbers && all.len() > TINTS.len()).then(|| Shading::rising(numbers));
        if shading.is_none() && all.len() > MOST_CHOICES {
            bail!("a grid tells at most {MOST_CHOICES} choices apart, but this has {}", all.len();
                "keep some of the rows with `filter`, or use `table`");
        }
        let names = all.iter().map(|it| label::of(it)).collect::<Result<Vec<_>>>()?;
        let is_short = |(choice, name): (&&Value, &String)| match choice.as_str() {
            Some(_) => (1..=WIDEST_WORD).contains(&width(name)) && custom(choice).is_none(),
            None => are_numbers || width(name) <= WIDEST_VALUE,
        };
        let are_short = all.iter().zip(&names).all(is_short);
        let mut tints: Vec<Rgb> = TINTS.to_vec();
        let mut symbols: IndexMap<&Value, Symbol> = IndexMap::new();
        for (choice, name) in all.into_iter().zip(names) {
            let is_free = |text: &String| symbols.values().all(|it| it.text != *text);
            let is_spelt = is_short((&choice, &name)) && (are_short || choice.as_str().is_none());
            let own = is_spelt
                .then(|| name.clone())
                .or(custom(choice).map(|at| CUSTOMARY[at].1.to_owned()));
            // Shaded numbers are all different, and may be too many to compare.
            let text = match own {
                Some(text) if shading.is_some() => text,
                own => {
                    own.into_iter().chain(abbreviations(&name)).find(is_free).unwrap_or_default()
                }
            };
            if tints.is_empty() {
                tints = TINTS.to_vec();
            }
            let wanted = custom(choice).and_then(|at| tints.iter().position(|it| *it == TINTS[at]));
            let tint = tints.remove(wanted.unwrap_or(0));
            let colour = shading.as_ref().zip(choice.to_f64()).map_or(tint, |(it, x)| it.colour(x));
            symbols.insert(choice, Symbol { text, name, colour });
        }
        Ok(Self { choices, chances, options, symbols, shading, combinations: IndexMap::new() })
    }

    /// The cell for the rows of one view. The choice among the most options comes first.
    fn cell(&mut self, rows: &[usize]) -> Result<Cell> {
        let mut by_options: IndexMap<Option<&Value>, Vec<usize>> = IndexMap::new();
        for row in rows {
            by_options.entry(self.options.map(|it| &it.cells[*row])).or_default().push(*row);
        }
        by_options.sort_by_cached_key(|options, _| {
            std::cmp::Reverse(options.map(listed).map(|it| it.len()))
        });
        let mut cells: Vec<(Cell, Option<&Value>, &Value)> = Vec::new();
        for (options, rows) in &by_options {
            let cell = self.mixture(rows)?;
            if cells.iter().all(|(earlier, ..)| earlier.text != cell.text) {
                cells.push((cell, *options, &self.choices.cells[rows[0]]));
            }
        }
        let (first, _, choice) = &cells[0];
        if cells.len() == 1 {
            return Ok(cells.remove(0).0);
        }
        let are_letters =
            cells.iter().all(|(it, ..)| it.text.len() == 1 && it.text != it.text.to_lowercase());
        let is_fallback =
            cells.len() == 2 && cells[1].1.is_some_and(|it| !listed(it).contains(choice));
        let (text, meaning) = if is_fallback && are_letters {
            let second = &cells[1].0;
            let meaning = format!("{} if allowed, else {}", first.meaning, second.meaning);
            (first.text.clone() + &second.text.to_lowercase(), meaning)
        } else {
            let among = |(cell, options, _): &(Cell, Option<&Value>, &Value)| {
                Ok(format!(
                    "{} from {}",
                    cell.meaning,
                    options.map_or(Ok(String::new()), label::of)?
                ))
            };
            let texts: Vec<&str> = cells.iter().map(|(cell, ..)| &*cell.text).collect();
            (texts.join("/"), cells.iter().map(among).collect::<Result<Vec<_>>>()?.join("; "))
        };
        self.combinations.insert((text.clone(), meaning.clone()), first.fills[0].0);
        Ok(Cell { text, meaning, ..cells.remove(0).0 })
    }

    /// The cell for the rows of one view and one set of options.
    fn mixture(&self, rows: &[usize]) -> Result<Cell> {
        let chance = |row: usize| self.chances.and_then(|it| it.cells[row].to_f64()).unwrap_or(1.0);
        let mut parts: Vec<(&Symbol, f64)> = rows
            .iter()
            .map(|row| (&self.symbols[&self.choices.cells[*row]], chance(*row)))
            .collect();
        if self.chances.is_none() && parts.iter().any(|(it, _)| it.text != parts[0].0.text) {
            bail!("two rows have the same view but different choices, so they would be one cell";
                "keep every column of the view, and `chance` and `options` if there are any");
        }
        parts.sort_compact_by(|a, b| b.1.total_cmp(&a.1));
        let likely =
            parts.iter().filter(|(_, it)| *it >= LEAST_CHANCE && self.chances.is_some()).count();
        let cell = |text, meaning, fills| Cell { text, meaning, fills, note: String::new() };
        if likely < 2 {
            let (only, _) = parts[0];
            return Ok(cell(only.text.clone(), only.name.clone(), vec![(only.colour, 1.0)]));
        }
        let parts = &parts[..likely];
        let total: f64 = parts.iter().map(|(_, chance)| chance).sum();
        let written = |word: fn(&Symbol) -> &str| {
            let parts =
                parts.iter().map(|(it, chance)| format!("{} {:.0}%", word(it), chance * 100.0));
            Vec::from_iter(parts).join(", ")
        };
        let fills = parts.iter().map(|(it, chance)| (it.colour, chance / total)).collect();
        Ok(cell(written(|it| &it.text), written(|it| &it.name), fills))
    }

    fn key(mut self) -> Key {
        if let Some(shading) = self.shading {
            return shading.key();
        }
        self.combinations.truncate(MOST_CHOICES);
        self.combinations.sort_unstable_keys();
        let single = self.symbols.into_values().map(|it| (it.colour, it.text, it.name));
        let combined =
            self.combinations.into_iter().map(|((text, meaning), colour)| (colour, text, meaning));
        Key::Symbols(single.chain(combined).collect())
    }
}

/// The first letter, then that with each later one, and then with a number: `C`, `Ch`, `Ce`… `C1`…
fn abbreviations(name: &str) -> impl Iterator<Item = String> {
    let mut letters = name.chars().filter(|it| it.is_alphabetic());
    let first = letters.next().unwrap_or('A').to_uppercase().to_string();
    let seconds =
        letters.map(|it| it.to_lowercase().to_string()).chain((1..).map(|n| n.to_string()));
    [String::new()].into_iter().chain(seconds).map(move |second| format!("{first}{second}"))
}

/// A row's options, which a CSV file holds as JSON.
fn listed(options: &Value) -> Vec<Value> {
    let read = options.as_str().and_then(|text| crate::show::json::read(text).ok());
    match read.as_ref().unwrap_or(options) {
        Value::Array(items) => items.to_vec(),
        _ => Vec::new(),
    }
}
