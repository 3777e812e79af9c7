//! A strategy as rows, which `follow` reads back.

use super::graph::Solution;
use super::views::{View, entry};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Dict, Entries, Value};

/// The views are in order, and `entries` has their keys if those can be columns.
pub fn of(views: Vec<View>, entries: Option<Vec<Value>>, solution: &Solution) -> Result<Value> {
    let numbers: Vec<usize> = (0..views.len()).filter(|view| solution.is_reached[*view]).collect();
    let player = |number: Option<&usize>| number.map(|it| &views[*it].player);
    let has_players = player(numbers.first()) != player(numbers.last());
    let mut columns: Vec<Value> =
        has_players.then(|| Value::text("player")).transpose()?.into_iter().collect();
    columns.extend(entries.clone().map_or(Value::text("view").map(|it| vec![it]), Ok)?);

    // The views are let go before the rows are built, since in a large game both are most of memory.
    let width = columns.len() + 1;
    let mut cells = Vec::with_capacity(numbers.len() * width);
    for (step, View { player, view, options, .. }) in
        views.into_iter().enumerate().filter(|it| solution.is_reached[it.0])
    {
        guard::poll_every(step)?;
        cells.extend(has_players.then_some(player));
        match &entries {
            Some(names) => {
                cells.extend(names.iter().enumerate().map(|(at, it)| entry(&view, at, it).clone()))
            }
            None => cells.push(view),
        }
        cells.push(options);
    }
    let rows = cells.chunks(width);
    let has_options =
        rows.clone().zip(rows.clone().skip(1)).any(|(a, b)| a[..width - 1] == b[..width - 1]);
    let mixes = !solution.mixes.is_empty();
    let rest = [("options", has_options), ("choice", true), ("chance", mixes), ("margin", true)];
    for (name, _) in rest.into_iter().filter(|(_, is_wanted)| *is_wanted) {
        columns.push(Value::text(name)?);
    }

    // Copying a row keeps its hashes, so only the values are written for each.
    let blank: Entries = columns.into_iter().map(|name| (name, Value::Null)).collect();
    let mut table = Vec::with_capacity(rows.len());
    for (step, (cells, view)) in rows.zip(numbers).enumerate() {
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
