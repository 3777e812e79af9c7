//! A weighted set of states.

use super::{Id, Rows, Weight, total};
use crate::tree::{LocalId, Variable};

/// A column that no code touches. It says which of a batch of starting states a row came from.
pub const ORIGIN: Variable = Variable::Local(LocalId(u32::MAX));

/// No weight is zero: a state that is here is possible.
#[derive(Clone)]
pub struct Table<W> {
    pub columns: Vec<Variable>,
    pub rows: Rows,
    pub weights: Vec<W>,
}

impl<W> Default for Table<W> {
    fn default() -> Self {
        Self { columns: Vec::new(), rows: Rows::default(), weights: Vec::new() }
    }
}

impl<W: Weight> Table<W> {
    pub fn new(columns: Vec<Variable>) -> Self {
        Self { rows: Rows::new(columns.len()), columns, weights: Vec::new() }
    }

    /// One state, which is certain.
    pub fn certain(columns: Vec<Variable>, row: &[Id]) -> Self {
        let mut table = Self::new(columns);
        table.add(row, W::ONE);
        table
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Id], &W)> {
        self.rows.iter().zip(&self.weights)
    }

    pub fn position(&self, variable: Variable) -> Option<usize> {
        self.columns.iter().position(|column| *column == variable)
    }

    /// Where these variables are. Each must be a column.
    pub fn positions(&self, variables: &[Variable]) -> Vec<usize> {
        let position = |variable: &Variable| self.position(*variable).expect("it is live here");
        variables.iter().map(position).collect()
    }

    pub fn mass(&self) -> W {
        total(&self.weights)
    }

    #[inline(always)]
    pub fn add(&mut self, row: &[Id], weight: W) {
        match self.weights.get_mut(self.rows.insert(row)) {
            Some(sum) => sum.add(&weight),
            None => self.weights.push(weight),
        }
    }

    /// Adds the states of a table that has the same columns, or is empty.
    pub fn absorb(&mut self, mut other: Self) {
        if other.len() > self.len() {
            std::mem::swap(self, &mut other);
        }
        debug_assert!(other.is_empty() || other.columns == self.columns);
        other.rows.iter().zip(other.weights).for_each(|(row, weight)| self.add(row, weight));
    }

    /// The same states with only these columns, which it must have.
    pub fn project(&self, columns: Vec<Variable>) -> Self {
        let positions = self.positions(&columns);
        let (mut projected, mut cells) = (Self::new(columns), Vec::new());
        for (row, weight) in self.iter() {
            cells.clear();
            cells.extend(positions.iter().map(|at| row[*at]));
            projected.add(&cells, weight.clone());
        }
        projected
    }
}
