//! Making new dice of old: by pairing two pools off, or by putting each die through a random function.

use super::faces::{Column, Faces, GAP, Kind, Source};
use super::scene::{Group, Run, Scene};
use super::split::Question;
use crate::solve::state::{Id, Weight};

impl Scene {
    /// The cells of each face of a group, with its probability. A card stands for all of its group.
    fn faces_of<W: Weight>(&self, group: &Group, faces: &Faces<W>) -> Vec<(Vec<Id>, W)> {
        match group.kind.source {
            Source::Die(die) => {
                let weights = faces.weights(die).iter().cloned().enumerate();
                weights.map(|(face, weight)| (faces.row(&group.kind, face), weight)).collect()
            }
            Source::Cards { .. } | Source::Counted { .. } => self
                .possible(group, faces)
                .take(1)
                .map(|face| (faces.row(&group.kind, face), W::ONE))
                .collect(),
        }
    }

    /// The probability of each face's cell in a column. A card stands for all of its group.
    pub fn chances<W: Weight>(
        &self,
        group: &Group,
        column: Column,
        faces: &Faces<W>,
    ) -> Vec<(Id, W)> {
        let cells = self.cells(group, column, faces);
        cells.zip(self.faces_of(group, faces)).map(|(cell, (_, weight))| (cell, weight)).collect()
    }

    /// The die that these runs are rolls of, if they are one group that nothing else sees.
    pub fn as_own_die<W: Weight>(&self, runs: &[Run], faces: &Faces<W>) -> Option<Vec<(Id, W)>> {
        let [(place, group, column)] = self.groups(runs).collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_own = group.is_dice()
            && self.mentions()[place.0] == 1
            && self.is_present(group, column, faces)?;
        is_own.then(|| self.chances(group, column, faces))
    }

    /// Moves the columns of `guest`, which is one group of dice, on to as many rows of `host`. Only
    /// a die with one face can join cards.
    pub fn join<W: Weight>(&mut self, host: usize, guest: usize, faces: &mut Faces<W>) {
        let added = self.faces_of(&self.blocks[guest][0], faces);
        let width = self.blocks[host][0].kind.columns.len();
        for at in 0..self.blocks[host].len() {
            let group = &self.blocks[host][at];
            if group.is_dice() {
                let own = self.faces_of(group, faces);
                let pairs = own.iter().flat_map(|(cells, weight)| {
                    added.iter().map(move |(more, share)| {
                        ([&cells[..], more].concat(), weight.times(share))
                    })
                });
                self.blocks[host][at].kind = faces.die(pairs);
            } else {
                let first = group.kind.columns[0];
                added[0]
                    .0
                    .iter()
                    .for_each(|cell| _ = self.blocks[host][at].push(faces.map(first, |_| *cell)));
            }
        }
        self.each_leaf(|leaf| {
            for run in leaf.runs_mut().iter_mut().filter(|run| run.block == guest) {
                *run = Run { block: host, column: width + run.column };
            }
        });
    }

    /// A card with a random result becomes a die, so all of it must be known first.
    pub fn ask_cards<W: Weight>(
        &self,
        runs: &[Run],
        faces: &Faces<W>,
        is_certain: impl Fn(Id) -> bool,
    ) -> Option<Question> {
        self.groups(runs).find_map(|(place, group, column)| {
            if group.is_dice() || self.cells(group, column, faces).all(&is_certain) {
                return None;
            }
            let mut columns = [column].into_iter().chain(group.kind.columns.iter().copied());
            Some(Question::Split(
                place,
                columns.find(|it| self.constant(group, *it, faces).is_none())?,
            ))
        })
    }

    /// Adds a column that has, for each row, one of the `results` of its cell in `run`.
    pub fn compose<'r, W: Weight>(
        &mut self,
        run: Run,
        faces: &mut Faces<W>,
        results: impl Fn(Id) -> &'r [(Id, W)],
    ) -> Run {
        let mut column = 0;
        for at in 0..self.blocks[run.block].len() {
            let group = &self.blocks[run.block][at];
            let own = group.kind.columns[run.column];
            column = group.kind.columns.len();
            let is_known =
                || group.kind.columns.iter().all(|it| self.constant(group, *it, faces).is_some());
            if !group.is_dice() && !is_known() {
                let certain =
                    faces.map(own, |cell| results(cell)[..].first().map_or(GAP, |it| it.0));
                self.blocks[run.block][at].push(certain);
                continue;
            }
            let old = self.faces_of(group, faces);
            let new = old.iter().flat_map(|(cells, weight)| {
                results(cells[run.column]).iter().map(move |(cell, share)| {
                    ([&cells[..], &[*cell]].concat(), weight.times(share))
                })
            });
            self.blocks[run.block][at].kind = faces.die(new);
        }
        Run { column, ..run }
    }

    /// The rows of `run` but for one from the group at `at`.
    pub fn without_row<W: Weight>(&mut self, run: Run, at: usize, faces: &mut Faces<W>) -> Run {
        let groups = &mut self.blocks[run.block];
        let mut lone = Group { kind: Kind::clone(&groups[at].kind), count: 1 };
        groups[at].count -= 1;
        groups.retain(|group| group.count > 0);
        groups.iter_mut().for_each(|group| _ = group.push(group.kind.columns[run.column]));
        let column = lone.push(faces.map(lone.kind.columns[0], |_| GAP));
        groups.push(lone);
        Run { column, ..run }
    }
}
