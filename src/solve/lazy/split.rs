//! Questions about a scene, and the scenes that their answers lead to.

use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::faces::{Column, Faces, GAP, Kind, Parts, Source};
use super::scene::{Group, Run, Scene, Term, Usage};
use crate::diagnostic::Result;
use crate::solve::draw::{self, Urn};
use crate::solve::state::{Id, Weight};

#[derive(Clone, Copy, Debug)]
pub enum Question {
    /// How many rows of the group at this place of this block have each cell of the column?
    Split((usize, usize), Column),
    /// Which groups are the first so many rows of this block from?
    Cut(usize, u64),
}

/// A question, with all that is needed to list its answers.
pub struct Answers<W> {
    urn: Urn<W>,
    draws: u64,
    change: Change<W>,
}

enum Change<W> {
    Dice((usize, usize), Parts<W>),
    Cards((usize, usize), Vec<Destination>),
    Cut(usize),
}

/// Where a card can turn out to be.
enum Destination {
    Bin(usize),
    Loose(Vec<usize>),
}

impl<W: Weight> Answers<W> {
    /// Gives `each` the scene after each answer, with its probability.
    pub fn each(&self, scene: &Scene, each: &mut dyn FnMut(Scene, W) -> Result<()>) -> Result<()> {
        if self.urn.len() == 1 {
            return each(self.after(scene, &[(0, self.draws)]), W::ONE);
        }
        draw::multisets(&self.urn, self.draws, self.draws, &mut |picks, weight| {
            each(self.after(scene, picks), weight)
        })
    }

    fn after(&self, scene: &Scene, picks: &[(usize, u64)]) -> Scene {
        let mut scene = scene.clone();
        match &self.change {
            Change::Dice((block, at), parts) => {
                let group =
                    |&(part, count): &(usize, u64)| Group { kind: parts[part].0.clone(), count };
                scene.blocks[*block].splice(*at..=*at, picks.iter().map(group));
            }
            Change::Cards((block, at), destinations) => {
                let Kind { source, columns } = scene.blocks[*block][*at].kind.clone();
                let Source::Cards { stock, bin: parent } = source else { return scene };
                let cards = Rc::make_mut(&mut scene.stocks[stock]);
                let group = |&(destination, count): &(usize, u64)| {
                    let bin = match &destinations[destination] {
                        Destination::Bin(bin) => *bin,
                        Destination::Loose(kinds) => cards.add_bin(parent, kinds),
                    };
                    cards.take(bin, count);
                    let source = Source::Cards { stock, bin };
                    Group { kind: Kind { source, columns: columns.clone() }, count }
                };
                scene.blocks[*block].splice(*at..=*at, picks.iter().map(group));
            }
            Change::Cut(block) => scene.cut(*block, picks),
        }
        scene
    }
}

impl Scene {
    pub fn answers<W: Weight>(&self, question: Question, faces: &mut Faces<W>) -> Answers<W> {
        let (place, by) = match question {
            Question::Split(place, by) => (place, by),
            Question::Cut(block, draws) => {
                let counts = self.blocks[block].iter().map(|group| (Id::NULL, group.count));
                let urn = Urn::Cards(counts.collect());
                return Answers { urn, draws, change: Change::Cut(block) };
            }
        };
        let Group { kind, count } = &self.blocks[place.0][place.1];
        let (urn, change) = match kind.source {
            Source::Die(die) => {
                let parts = faces.parts(kind, die, by);
                let weights = parts.iter().map(|(_, weight)| (Id::NULL, weight.clone()));
                (Urn::Dice(weights.collect()), Change::Dice(place, parts))
            }
            Source::Cards { stock, bin } => {
                let (stock, cells) = (&self.stocks[stock], faces.cells(by));
                let mut classes: IndexMap<Id, Vec<usize>, FixedState> = IndexMap::default();
                stock
                    .loose(bin)
                    .for_each(|card| classes.entry(cells[card]).or_default().push(card));
                let inner = stock.inner_bins(bin).filter(|(_, left)| *left > 0);
                let inner = inner.map(|(bin, left)| ((Id::NULL, left), Destination::Bin(bin)));
                let loose = classes.into_values().map(|cards| {
                    let copies = cards.iter().map(|card| stock.copies(*card)).sum();
                    ((Id::NULL, copies), Destination::Loose(cards))
                });
                let (copies, destinations) = inner.chain(loose).unzip();
                (Urn::Cards(copies), Change::Cards(place, destinations))
            }
            Source::Counted { .. } => unreachable!("the walk asks a trellis"),
        };
        Answers { urn, draws: *count, change }
    }

    /// Makes two blocks of one. The first keeps its number, and has so many rows of some groups.
    pub fn cut(&mut self, block: usize, front: &[(usize, u64)]) {
        let mut back = std::mem::take(&mut self.blocks[block]);
        for &(at, count) in front {
            back[at].count -= count;
            self.blocks[block].push(Group { kind: back[at].kind.clone(), count });
        }
        back.retain(|group| group.count > 0);
        let rest = self.blocks.len();
        self.blocks.push(back);
        self.each_leaf(|leaf| {
            if let Term::Many(runs, _) | Term::Ranked(runs, ..) = leaf {
                for at in (0..runs.len()).rev() {
                    if runs[at].block == block {
                        runs.insert(at + 1, Run { block: rest, ..runs[at] });
                    }
                }
            }
        });
    }

    /// The question that must be answered before the length of these runs is known.
    pub fn ask_length<W: Weight>(&self, runs: &[Run], faces: &mut Faces<W>) -> Option<Question> {
        let (place, _, column) = (self.groups(runs))
            .find(|(_, group, column)| self.is_present(group, *column, faces).is_none())?;
        let presence = faces.map(column, |cell| if cell == GAP { GAP } else { Id::NULL });
        Some(Question::Split(place, presence))
    }

    /// The question that must be answered before it is known which elements these runs have.
    pub fn ask_contents<W: Weight>(&self, runs: &[Run], faces: &Faces<W>) -> Option<Question> {
        let (place, _, column) = (self.groups(runs))
            .find(|(_, group, column)| self.constant(group, *column, faces).is_none())?;
        Some(Question::Split(place, column))
    }

    /// Rearranges the scene so that each run of a slot is all gaps or has none, so that positions
    /// in the array are positions in its blocks. Gives the question, if that needs an answer.
    pub fn close_gaps<W: Weight>(
        &mut self,
        slot: crate::tree::Variable,
        faces: &mut Faces<W>,
    ) -> Option<Question> {
        loop {
            let runs = self.get(slot)?.runs();
            if let Some(question) = self.ask_length(runs, faces) {
                return Some(question);
            }
            let presence = |run: Run| -> Vec<Option<bool>> {
                let is_present = |(_, group, column)| self.is_present(group, column, faces);
                self.groups(&[run]).map(is_present).collect()
            };
            let is_mixed = |flags: &Vec<_>| flags.iter().any(|flag| *flag != flags[0]);
            let (block, flags) =
                runs.iter().map(|run| (run.block, presence(*run))).find(|it| is_mixed(&it.1))?;
            // The gaps can move to the end, unless an array with an order has rows on both sides.
            let mut is_seen = false;
            self.each_run(|_, other, usage| {
                if other.block == block && usage == Usage::Order {
                    let own = presence(other);
                    let has_rows = |side| {
                        own.iter().zip(&flags).any(|it| *it.0 != Some(false) && *it.1 == Some(side))
                    };
                    is_seen |= has_rows(true) && has_rows(false);
                }
            });
            if is_seen {
                return Some(Question::Cut(block, 1));
            }
            let groups = self.blocks[block].iter().map(|group| group.count).enumerate();
            let present: Vec<_> = groups.filter(|(at, _)| flags[*at] == Some(true)).collect();
            self.cut(block, &present);
        }
    }
}
