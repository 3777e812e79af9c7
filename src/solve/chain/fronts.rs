//! The elimination of [`super::eliminate`] in plain floats, on dense blocks: the multifrontal method.
//!
//! A *front* is the matrix of moves among a group of states that are removed together, its pivots,
//! and the states next to them, its border. What removing them adds to the moves within the border
//! waits for the front that first removes one of those. Nothing is subtracted, so every state's
//! visits keep their digits, however rare the state and however slowly the chain drains.

use super::ordering;
use super::sparse::Floats;
use crate::diagnostic::Result;
use crate::guard;

/// So many pivots are applied to a row at once, while their own rows stay in the cache.
const PANEL: usize = 16;

pub struct Factors {
    fronts: Vec<Front>,
}

struct Front {
    /// The pivots, and then the border.
    states: Vec<u32>,
    /// The probability of leaving each pivot, when it was removed.
    leaving: Vec<f64>,
    /// A row for each pivot: its moves to the earlier ones, and its shares of the later states.
    pivot_rows: Vec<f64>,
    /// A row for each state of the border: its moves to the pivots.
    border_rows: Vec<f64>,
}

/// Moves among `states`, with a row for each, whose last column is for leaving the component.
struct Block {
    states: Vec<u32>,
    cells: Vec<f64>,
}

impl Factors {
    /// `None` if it takes more multiplications than are `allowed`.
    pub fn of(floats: &Floats, allowed: u64) -> Result<Option<Self>> {
        let Some(groups) = ordering::minimum_degree(floats, allowed)? else { return Ok(None) };
        let mut group_of = vec![0; floats.len()];
        for (group, states) in groups.iter().enumerate() {
            states.iter().for_each(|state| group_of[*state as usize] = group);
        }
        let mut moves = vec![Vec::new(); groups.len()];
        for from in 0..floats.len() {
            guard::poll_every(from)?;
            for (to, weight) in floats.moves(from) {
                moves[group_of[from].min(group_of[*to as usize])].push((from as u32, *to, *weight));
            }
        }
        let mut waiting: Vec<Vec<Block>> = groups.iter().map(|_| Vec::new()).collect();
        let (mut fronts, mut places) = (Vec::new(), vec![NOWHERE; floats.len()]);
        for (group, (pivots, moves)) in groups.into_iter().zip(moves).enumerate() {
            let (count, updates) = (pivots.len(), std::mem::take(&mut waiting[group]));
            let block = Block::assemble(floats, pivots, &moves, updates, &mut places)?;
            let (front, update) = block.eliminate(count)?;
            if let Some(next) = update.states.iter().map(|state| group_of[*state as usize]).min() {
                waiting[next].push(update);
            }
            fronts.push(front);
        }
        Ok(Some(Self { fronts }))
    }

    pub fn solve(&self, mut weights: Vec<f64>, operations: &mut u64) -> Result<Vec<f64>> {
        let mut local = Vec::new();
        for Front { states, pivot_rows, border_rows, .. } in &self.fronts {
            guard::poll()?;
            local.clear();
            local.extend(states.iter().map(|state| weights[*state as usize]));
            for (pivot, row) in pivot_rows.chunks(states.len() + 1).enumerate() {
                let entering = local[pivot];
                add_multiple(&mut local[pivot + 1..], entering, &row[pivot + 1..]);
            }
            states
                .iter()
                .zip(&local)
                .for_each(|(state, weight)| weights[*state as usize] = *weight);
            *operations += (pivot_rows.len() + border_rows.len()) as u64 / 4 + 10;
        }
        for Front { states, leaving, pivot_rows, border_rows } in self.fronts.iter().rev() {
            guard::poll()?;
            let (pivots, border) = states.split_at(leaving.len());
            local.clear();
            local.extend(pivots.iter().map(|state| weights[*state as usize]));
            for (state, row) in border.iter().zip(border_rows.chunks(pivots.len())) {
                add_multiple(&mut local, weights[*state as usize], row);
            }
            for (pivot, row) in pivot_rows.chunks(states.len() + 1).enumerate().rev() {
                let visits = local[pivot] / leaving[pivot];
                weights[pivots[pivot] as usize] = visits;
                add_multiple(&mut local[..pivot], visits, row);
            }
        }
        Ok(weights)
    }
}

const NOWHERE: usize = usize::MAX;

impl Block {
    /// Adds up a front. `places` is spare room, which is all [`NOWHERE`] before and after.
    fn assemble(
        floats: &Floats,
        pivots: Vec<u32>,
        moves: &[(u32, u32, f64)],
        updates: Vec<Block>,
        places: &mut [usize],
    ) -> Result<Self> {
        let ends = moves.iter().flat_map(|(from, to, _)| [from, to]);
        let mut states = Vec::new();
        for state in pivots.iter().chain(updates.iter().flat_map(|it| &it.states)).chain(ends) {
            if places[*state as usize] == NOWHERE {
                places[*state as usize] = states.len();
                states.push(*state);
            }
        }
        let (leak, width) = (states.len(), states.len() + 1);
        guard::reserve(2 * width * width * size_of::<f64>())?;
        let mut cells = vec![0.0; states.len() * width];
        for (row, state) in pivots.iter().enumerate() {
            cells[row * width + leak] = floats.leak(*state as usize);
        }
        for (from, to, weight) in moves {
            cells[places[*from as usize] * width + places[*to as usize]] += weight;
        }
        for update in updates {
            guard::poll()?;
            let columns: Vec<usize> =
                update.states.iter().map(|state| places[*state as usize]).chain([leak]).collect();
            for (added, row) in update.cells.chunks(columns.len()).zip(&columns) {
                let row = &mut cells[row * width..][..width];
                columns.iter().zip(added).for_each(|(column, weight)| row[*column] += weight);
            }
        }
        states.iter().for_each(|state| places[*state as usize] = NOWHERE);
        Ok(Self { states, cells })
    }

    /// Removes its first states, and gives the moves that are left among the rest.
    fn eliminate(self, pivots: usize) -> Result<(Front, Self)> {
        let Self { states, mut cells } = self;
        let (width, mut leaving) = (states.len() + 1, Vec::with_capacity(pivots));
        for first in (0..pivots).step_by(PANEL) {
            let end = pivots.min(first + PANEL);
            for at in first..states.len() {
                guard::poll_every(16 * at + 15)?;
                let (above, row) = cells[..(at + 1) * width].split_at_mut(at * width);
                reroute(row, &above[first * width..at.min(end) * width], first);
                if at < end {
                    let onward = &mut row[at + 1..];
                    let total: f64 = onward.chunks(64).map(|part| part.iter().sum::<f64>()).sum();
                    onward.iter_mut().for_each(|weight| *weight /= total);
                    leaving.push(total);
                }
            }
        }
        let border = states[pivots..].to_vec();
        let mut border_rows = Vec::with_capacity(border.len() * pivots);
        let mut update = Vec::with_capacity(border.len() * (border.len() + 1));
        for row in cells[pivots * width..].chunks(width) {
            border_rows.extend_from_slice(&row[..pivots]);
            update.extend_from_slice(&row[pivots..]);
        }
        let pivot_rows = if border.is_empty() { cells } else { cells[..pivots * width].to_vec() };
        let front = Front { states, leaving, pivot_rows, border_rows };
        Ok((front, Self { states: border, cells: update }))
    }
}

/// Sends on the moves of `row` to the pivots from `first`, by the shares in their rows, `panel`.
fn reroute(row: &mut [f64], panel: &[f64], first: usize) {
    let (width, end) = (row.len(), first + panel.len() / row.len());
    let (near, far) = row.split_at_mut(end);
    let (mut used, mut count) = ([(0.0, &[][..]); PANEL], 0);
    for (pivot, shares) in (first..).zip(panel.chunks(width)) {
        let weight = near[pivot];
        if weight != 0.0 {
            add_multiple(&mut near[pivot + 1..], weight, &shares[pivot + 1..]);
            used[count] = (weight, &shares[end..]);
            count += 1;
        }
    }
    // Four at a time, the row is read and written a quarter as often.
    let (fours, rest) = used[..count].as_chunks();
    for [(a, p), (b, q), (c, r), (d, s)] in fours {
        for ((((cell, p), q), r), s) in far.iter_mut().zip(*p).zip(*q).zip(*r).zip(*s) {
            *cell += (a * p + b * q) + (c * r + d * s);
        }
    }
    rest.iter().for_each(|(weight, shares)| add_multiple(far, *weight, shares));
}

#[inline]
pub fn add_multiple(sum: &mut [f64], times: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(entry, other)| *entry += times * other);
}
