//! Carrying a table of states through the steps of a game.
//!
//! A step is solved once for each combination of the variables that it reads, and its [`Outcomes`]
//! are then joined with the rest of each state. States that leave for a label wait in [`Exits`].

mod actions;
mod attempts;
mod blame;
mod calls;
mod drift;
mod duels;
mod evaluate;
mod folds;
mod graph;
mod intervals;
mod join;
mod loops;
mod means;
mod memo;
mod operate;
mod pairing;
mod passed;
mod plainest;
mod pools;
mod positions;
mod relabel;
mod rerolls;
mod reveal;
mod revisits;
mod rewards;
mod scenes;
mod scout;
mod stretches;
mod summaries;
mod sweeps;
mod trace;
mod trellises;

use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

pub use revisits::is_overflow;

pub use stretches::{Arrival, Role, Stretches};

use super::lazy::{Faces, Scene};
use super::plan::{Doubt, Game, Label, Step, StepKind};
use super::refusal;
use super::state::{Id, ORIGIN, Store, Table, Weight, Wide};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::eval::{Code, Machine};
use crate::host::Progress;
use crate::limits::{EXACT_STATES, VALUE_ITEMS};
use crate::tree::Variable;
use crate::value::Value;

pub enum Walked<W> {
    Ended(Ending<W>),
    Doubted(Doubt),
}

/// Where the weight of a game ends up. What is not here was rejected by `given`.
pub struct Ending<W> {
    pub outcomes: Vec<Value>,
    pub weights: Vec<W>,
    pub cut_off: W,
    pub has_averaged: bool,
    pub most_states: usize,
    pub endless: W,
    pub endless_loop: Option<Span>,
    pub rejected_at: Option<Span>,
}

struct Walk<'a, W> {
    m: &'a mut Machine,
    game: &'a Game,
    store: Store,
    /// The share of its weight that one endless process may leave unexplored.
    cut: Wide,
    /// What is kept between visits to each step.
    caches: Vec<Cache<W>>,
    faces: Faces<W>,
    trellises: trellises::Trellises<W>,
    scenes: IndexSet<Rc<Scene>, FixedState>,
    /// How many loops are being solved as chains, and how many new dice such loops have made.
    open_chains: usize,
    composed: usize,
    calls: calls::Calls<W>,
    /// States handled so far, which is the walk's measure of time.
    work: u64,
    next_report: u64,
    /// The most states that one step has given.
    most_states: usize,
    threads: Option<usize>,
    /// While it is set, a state takes just one outcome of each step, picked by this.
    scouting: Option<crate::chance::Stream>,
    /// Whether any reward has been replaced by its mean.
    has_averaged: bool,
    /// Set beside an error that only asks for a new plan.
    doubt: Option<Doubt>,
    endless_loop: Option<Span>,
    rejected_at: Option<Span>,
}

struct Cache<W> {
    memo: Option<Box<memo::Memo<W>>>,
    graph: Option<Box<graph::Graph<W>>>,
    codes: Option<Rc<[Code]>>,
    zeros: means::Zeros,
    /// How many states it has added to the tables that went through it.
    growth: (u64, Span),
    /// How often remembering it has looked like a loss.
    declined: u32,
    /// Whether it is a loop that has once been cut off.
    is_endless: bool,
    /// How many states it may have, as a loop, before it is next scouted.
    scout_from: usize,
}

/// The states that have left for each label.
struct Exits<W>(Vec<(Label, Table<W>)>);

impl<W: Weight> Exits<W> {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn send(&mut self, label: Label, table: Table<W>) {
        match self.0.iter_mut().find(|(other, _)| *other == label) {
            Some((_, waiting)) => waiting.absorb(table),
            None if table.is_empty() => {}
            None => self.0.push((label, table)),
        }
    }

    fn take(&mut self, label: Label) -> Table<W> {
        let at = self.0.iter().position(|(other, _)| *other == label);
        at.map(|at| self.0.swap_remove(at).1).unwrap_or_default()
    }
}

pub fn walk<W: Weight>(m: &mut Machine, game: &Game, cut: Wide) -> Result<Walked<W>> {
    let mut walk = Walk::new(m, game, cut);
    match (walk.main(), walk.doubt) {
        (Err(_), Some(doubt)) => Ok(Walked::Doubted(doubt)),
        (ending, _) => ending.map(Walked::Ended),
    }
}

/// Work between reports of progress.
const REPORT_EVERY: u64 = 1 << 14;

impl<'a, W: Weight> Walk<'a, W> {
    fn new(m: &'a mut Machine, game: &'a Game, cut: Wide) -> Self {
        let cache = |_| Cache {
            memo: None,
            graph: None,
            codes: None,
            zeros: Default::default(),
            growth: Default::default(),
            declined: 0,
            is_endless: false,
            scout_from: scout::SCOUT_FROM,
        };
        Self {
            threads: m.shared.settings.threads,
            m,
            game,
            store: Store::default(),
            cut,
            caches: (0..game.step_count).map(cache).collect(),
            faces: Faces::new(),
            trellises: Default::default(),
            scenes: IndexSet::default(),
            open_chains: 0,
            composed: 0,
            calls: calls::Calls::new(game.procedures.len()),
            work: 0,
            next_report: 0,
            most_states: 0,
            has_averaged: false,
            scouting: None,
            doubt: None,
            endless_loop: None,
            rejected_at: None,
        }
    }

    fn main(&mut self) -> Result<Ending<W>> {
        let main = &self.game.main;
        let start: Vec<Id> = main.entry.iter().map(|variable| self.read(*variable)).collect();
        let mut exits = Exits::new();
        let ended =
            self.steps(&main.steps, Table::certain(main.entry.clone(), &start), &mut exits)?;
        let ended = conform(ended, &main.exit);
        Ok(Ending {
            outcomes: ended.rows.iter().map(|row| self.store.value(row[0])).collect(),
            weights: ended.weights,
            cut_off: exits.take(Label::CUT_OFF).mass(),
            endless: exits.take(Label::ENDLESS).mass(),
            has_averaged: self.has_averaged,
            most_states: self.most_states,
            endless_loop: self.endless_loop,
            rejected_at: self.rejected_at,
        })
    }

    /// Gives the states that come out at the end.
    fn steps(
        &mut self,
        steps: &[Step],
        mut table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<Table<W>> {
        for step in steps {
            if table.is_empty() {
                break;
            }
            table = self
                .step(step, table, exits)
                .and_then(|table| self.average(step, table))
                .map_err(|error| error.at(step.span))?;
            self.most_states = self.most_states.max(table.len());
        }
        Ok(table)
    }

    fn step(&mut self, step: &Step, table: Table<W>, exits: &mut Exits<W>) -> Result<Table<W>> {
        match &step.kind {
            StepKind::Act(action) => self.act(step, action, table, exits),
            StepKind::Part(steps) => self.part(step, steps, table, exits),
            StepKind::Scope { end, name, steps } => {
                let through = self.steps(steps, table, exits).map_err(|error| match name {
                    Some(name) => error.inside(name, step.span),
                    None => error,
                })?;
                let mut all = exits.take(*end);
                all.absorb(conform(through, &step.interface.onward));
                self.check_size(&all)?;
                Ok(all)
            }
            StepKind::Leave(label) => {
                exits.send(*label, conform(table, &self.game.labels[label.0 as usize]));
                Ok(Table::default())
            }
            StepKind::Loop { pace, steps } => {
                self.run_loop(step, *pace, steps, table, exits).map(|()| Table::default())
            }
        }
    }

    /// The variables that are live where `label` leads from `step`.
    fn live_at<'s>(&'s self, label: Label, step: &'s Step) -> &'s [Variable] {
        if label == Label::ONWARD {
            &step.interface.onward
        } else {
            &self.game.labels[label.0 as usize]
        }
    }

    /// Counts some work, and now and then reports it and looks for a reason to stop.
    #[inline]
    fn spend(&mut self, work: usize, held: usize) -> Result<()> {
        self.work += work as u64;
        if self.work < self.next_report {
            return Ok(());
        }
        self.next_report = self.work + REPORT_EVERY;
        self.m.console.progress(Progress::States { held });
        if held > EXACT_STATES || self.store.items() + self.faces.items() > VALUE_ITEMS {
            return Err(refusal::too_many_states());
        }
        self.m.shared.guard.check()
    }

    fn check_count(&self, states: f64) -> Result<()> {
        if states <= EXACT_STATES as f64 { Ok(()) } else { Err(refusal::too_many_states()) }
    }

    fn check_size(&self, table: &Table<W>) -> Result<()> {
        match table.len() {
            0..=EXACT_STATES => Ok(()),
            _ => Err(self.blame(refusal::too_many_states(), &table.columns, &table.rows)),
        }
    }

    /// The error that abandons this plan for one that does not rest on `doubt`.
    fn abandon(&mut self, doubt: Doubt) -> Diagnostic {
        self.doubt = Some(doubt);
        Diagnostic::new(Cause::Replan, "")
    }

    /// Fails in fractions, which must not leave anything out.
    fn allow_cut_off(&self) -> Result<()> {
        if W::IS_EXACT { Err(refusal::infinite_in_fractions()) } else { Ok(()) }
    }
}

/// `table` without the columns that are not `live`, and in their order.
fn conform<W: Weight>(table: Table<W>, live: &[Variable]) -> Table<W> {
    let columns = || live.iter().copied().chain([ORIGIN]).filter(|it| table.columns.contains(it));
    if table.is_empty() || columns().eq(table.columns.iter().copied()) {
        return table;
    }
    table.project(columns().collect())
}
