//! A strategy as rows, which `follow` reads back.

use super::explore::View;
use super::graph::Solution;
use crate::builtins::decisions::RESERVED_COLUMNS;
use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Dict, Entries, Value};

pub fn of(views: Vec<View>, solution: &Solution) -> Result<Value> {
    let numbers: Vec<usize> = (0..views.len()).filter(|view| solution.is_reached[*view]).collect();
    let reached = || numbers.iter().map(|number| &views[*number]);
    let has_players = reached().any(|it| it.player != views[numbers[0]].player);
    let entries = shared_entries(reached());
    let mut columns: Vec<Value> =
        has_players.then(|| Value::text("player")).transpose()?.into_iter().collect();
    columns.extend(entries.clone().map_or(Value::text("view").map(|it| vec![it]), Ok)?);

    // The views are let go before the rows are built, since in a large game both are most of memory.
    let width = columns.len() + 1;
    let mut cells = Vec::with_capacity(numbers.len() * width);
    for (_, View { player, view, options }) in
        views.into_iter().enumerate().filter(|it| solution.is_reached[it.0])
    {
        cells.extend(has_players.then_some(player));
        match (&entries, &view) {
            (Some(names), Value::Dict(view)) => {
                cells.extend(names.iter().filter_map(|it| view.get(it)).cloned())
            }
            _ => cells.push(view),
        }
        cells.push(options);
    }
    let mut rows: Vec<(&[Value], usize)> = cells.chunks(width).zip(numbers).collect();
    guard::poll()?;
    rows.sort_unstable();
    let has_options = rows.windows(2).any(|pair| pair[0].0[..width - 1] == pair[1].0[..width - 1]);
    let mixes = !solution.mixes.is_empty();
    let rest = [("options", has_options), ("choice", true), ("chance", mixes), ("margin", true)];
    for (name, _) in rest.into_iter().filter(|(_, is_wanted)| *is_wanted) {
        columns.push(Value::text(name)?);
    }

    // Copying a row keeps its hashes, so only the values are written for each.
    let blank: Entries = columns.into_iter().map(|name| (name, Value::Null)).collect();
    let mut table = Vec::with_capacity(rows.len());
    for (step, (cells, view)) in rows.into_iter().enumerate() {
        guard::poll_every(step)?;
        let Value::Array(options) = &cells[width - 1] else {
            unreachable!("the options have been checked")
        };
        let certain = [(solution.picks[view], 1.0)];
        for (pick, chance) in solution.mixes.get(&view).map_or(&certain[..], |mix| mix) {
            let given = cells[..width - usize::from(!has_options)].iter().cloned();
            let given = given
                .chain([options[*pick as usize].clone()])
                .chain(Value::finite(*chance).filter(|_| mixes))
                .chain(Value::finite(solution.margins[view]));
            let mut row = Entries::with_capacity_and_hasher(blank.len(), Default::default());
            row.clone_from(&blank);
            row.values_mut().zip(given).for_each(|(cell, value)| *cell = value);
            table.push(Value::Dict(Dict::new(row)?));
        }
    }
    Value::array(table)
}

/// The keys of the views, if they can be columns.
fn shared_entries<'a>(mut views: impl Iterator<Item = &'a View>) -> Option<Vec<Value>> {
    let Value::Dict(first) = &views.next()?.view else { return None };
    let is_name = |key: &Value| key.as_str().is_some_and(|name| !RESERVED_COLUMNS.contains(&name));
    let is_alike = |other: &View| {
        matches!(&other.view, Value::Dict(other) if other.len() == first.len()
            && (other.keys().eq(first.keys()) || other.keys().all(|key| first.contains_key(key))))
    };
    (first.keys().all(is_name) && views.all(is_alike)).then(|| first.keys().cloned().collect())
}
