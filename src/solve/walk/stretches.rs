//! A game as stretches of chance, each from one place where it pauses to the next.
//!
//! A state at a [`Site`] is a row of ids: one for each live variable, and last the calls that are
//! waiting. The caller keeps the states, and asks where they lead.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::rewards::{Reward, pay_out};
use super::{Exits, Walk, conform};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::Machine;
use crate::solve::plan::{Action, Doubt, Game, Label, Pause, PauseKind, Procedure, Step, StepKind};
use crate::solve::state::{Id, ORIGIN, Rows, Table, Weight, Wide};
use crate::tree::{NodeKind, Variable};
use crate::value::Value;

pub struct Site<'a> {
    pub span: Span,
    pub role: Role,
    columns: &'a [Variable],
    procedure: &'a Procedure,
    /// The way to the step after which play goes on. It is empty at the start of the procedure.
    path: Vec<usize>,
    /// The columns that may hold rewards, and what has been made of the values met there.
    totals: Vec<(usize, &'a [crate::solve::plan::Term])>,
    paid: HashMap<Vec<Id>, (Vec<Id>, u32)>,
}

pub enum Role {
    Chance,
    /// Its options, view and player. Once one is picked, the state is at the next site, whose cells
    /// come from this one's columns, or else are the pick.
    Decision([Operand; 3], Vec<Option<usize>>),
    /// The next site is where the call comes back to.
    Call(usize, Vec<Variable>, Variable),
    Return,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Cell(usize),
    Constant(Id),
}

/// Where some weight has gone.
pub enum Arrival<'a> {
    /// With the number of the rewards that were paid on the way.
    At {
        site: usize,
        state: &'a [Id],
        rewards: u32,
    },
    Ended(Id),
    Rejected,
    Endless,
    CutOff,
}

pub struct Stretches<'a> {
    walk: Walk<'a, Wide>,
    /// The game starts at the first.
    pub sites: Vec<Site<'a>>,
    by_label: HashMap<Label, usize>,
    /// The sites at which each procedure starts and returns.
    procedures: Vec<[usize; 2]>,
    /// Each is the site of a call, and the state that it will come back to but for what it gives.
    waiting: IndexSet<(usize, Vec<Id>), FixedState>,
    /// The first is none.
    pub rewards: Vec<Vec<Reward>>,
}

/// The last cell of a state with no call waiting.
const NO_CALLS: Id = Id::NULL;

impl Site<'_> {
    /// The cells in each of its states.
    pub fn width(&self) -> usize {
        self.columns.len() + 1
    }
}

impl<'a> Stretches<'a> {
    pub(in crate::solve) fn new(m: &'a mut Machine, game: &'a Game, cut: Wide) -> Self {
        let (sites, by_label, procedures, waiting) = Default::default();
        let walk = Walk::new(m, game, cut);
        let mut this =
            Self { walk, sites, by_label, procedures, waiting, rewards: vec![Vec::new()] };
        for procedure in [&game.main].into_iter().chain(&game.procedures) {
            let span = procedure.steps.first().map(|step| step.span).unwrap_or_default();
            let start = this.add_site(span, Role::Chance, &procedure.entry, procedure, &[]);
            this.find_sites(procedure, &procedure.steps, &mut Vec::new());
            let end = this.add_site(span, Role::Return, &procedure.exit, procedure, &[]);
            this.procedures.push([start, end]);
        }
        this
    }

    /// Set beside an error that only asks for a new plan.
    pub(in crate::solve) fn doubt(&self) -> Option<Doubt> {
        self.walk.doubt
    }

    fn add_site(
        &mut self,
        span: Span,
        role: Role,
        columns: &'a [Variable],
        procedure: &'a Procedure,
        path: &[usize],
    ) -> usize {
        let (totals, paid) = Default::default();
        self.sites.push(Site { span, role, columns, procedure, path: path.to_vec(), totals, paid });
        self.sites.len() - 1
    }

    fn find_sites(&mut self, procedure: &'a Procedure, steps: &'a [Step], path: &mut Vec<usize>) {
        for (at, step) in steps.iter().enumerate() {
            path.push(at);
            self.find_sites(procedure, step.children(), path);
            if let StepKind::Act(Action::Pause(pause)) = &step.kind {
                self.add_pause(procedure, (step, pause), steps.get(at + 1), path);
            }
            path.pop();
        }
    }

    fn add_pause(
        &mut self,
        procedure: &'a Procedure,
        (step, pause): (&'a Step, &'a Pause),
        next: Option<&'a Step>,
        path: &[usize],
    ) {
        let columns = &self.walk.game.labels[pause.label.0 as usize][..];
        let position = |variable: &Variable| columns.iter().position(|it| it == variable);
        let (role, sequel) = match (&pause.kind, next.map(|it| (it, &it.kind))) {
            (PauseKind::Decision { operands, target }, _) => {
                let operands = operands.each_ref().map(|operand| match &operand.kind {
                    NodeKind::Read(variable) => position(variable).map_or_else(
                        || Operand::Constant(self.walk.read(*variable)),
                        Operand::Cell,
                    ),
                    NodeKind::Const(datum) => Operand::Constant(self.intern(datum.into())),
                    _ => unreachable!("an operand of a pause is one or the other"),
                });
                let source = |it: &Variable| position(it).filter(|_| Some(*it) != *target);
                let sources = step.interface.onward.iter().map(source).chain([Some(columns.len())]);
                (Role::Decision(operands, sources.collect()), Some((step, path.to_vec())))
            }
            (
                PauseKind::Call,
                Some((call, StepKind::Act(Action::Call { target, procedure, args }))),
            ) => {
                let path = [&path[..path.len() - 1], &[path[path.len() - 1] + 1]].concat();
                (Role::Call(procedure + 1, args.clone(), *target), Some((call, path)))
            }
            _ => (Role::Chance, None),
        };
        let site = self.add_site(step.span, role, columns, procedure, path);
        self.by_label.insert(pause.label, site);
        let totals =
            pause.totals.iter().filter_map(|(it, terms)| Some((position(it)?, &terms[..])));
        self.sites[site].totals = totals.collect();
        if let Some((step, path)) = sequel {
            self.add_site(step.span, Role::Chance, &step.interface.onward, procedure, &path);
        }
    }

    /// The state at the first site.
    pub fn start(&mut self) -> Vec<Id> {
        self.sites[0].columns.iter().map(|it| self.walk.read(*it)).chain([NO_CALLS]).collect()
    }

    pub fn value(&self, id: Id) -> Value {
        self.walk.store.value(id)
    }

    pub fn intern(&mut self, value: Value) -> Id {
        self.walk.store.intern(value)
    }

    /// Tells `arrive` where each of `states` leads, by its position, and with what probability.
    /// The site is not a decision.
    pub fn advance<'s>(
        &mut self,
        from: usize,
        states: impl Iterator<Item = &'s [Id]>,
        mut arrive: impl FnMut(usize, Arrival, f64),
    ) -> Result<()> {
        if !matches!(self.sites[from].role, Role::Chance) {
            for (origin, state) in states.enumerate() {
                let (site, state) = &self.cross(from, state);
                arrive(origin, Arrival::At { site: *site, state, rewards: 0 }, 1.0);
            }
            return Ok(());
        }
        let Site { columns, procedure, ref path, .. } = self.sites[from];
        let (mut table, mut row, mut calls) =
            (Table::new([columns, &[ORIGIN]].concat()), Vec::new(), Vec::new());
        for (origin, state) in states.enumerate() {
            row.clear();
            row.extend_from_slice(state);
            calls.push(std::mem::replace(&mut row[columns.len()], Id::of_position(origin)));
            table.add(&row, Wide::ONE);
        }
        let mut exits = Exits::new();
        let ended = self.walk.resume(&procedure.steps, path, table, &mut exits)?;
        exits.send(Label::ONWARD, ended);
        let home = self.procedures.iter().position(|[_, end]| from < *end).unwrap_or(0);
        for (label, table) in exits.0 {
            let site = match label {
                Label::ONWARD => Some(self.procedures[home][1]),
                _ => self.by_label.get(&label).copied(),
            };
            let columns = site.map_or(&[][..], |site| self.sites[site].columns);
            let positions = table.positions(&[columns, &[ORIGIN]].concat());
            for (cells, weight) in table.iter() {
                row.clear();
                row.extend(positions.iter().map(|at| cells[*at]));
                let origin = row[columns.len()].position();
                row[columns.len()] = calls[origin];
                let arrival = match (site, label) {
                    (_, Label::ONWARD) if home == 0 => Arrival::Ended(row[0]),
                    (Some(site), _) => {
                        let rewards = self.pay(site, &mut row)?;
                        Arrival::At { site, state: &row, rewards }
                    }
                    (_, Label::REJECTED) => Arrival::Rejected,
                    (_, Label::CUT_OFF) => Arrival::CutOff,
                    _ => Arrival::Endless,
                };
                arrive(origin, arrival, weight.to_wide().to_f64().max(f64::MIN_POSITIVE));
            }
        }
        Ok(())
    }

    /// Goes into a procedure, or comes back from one.
    fn cross(&mut self, from: usize, state: &[Id]) -> (usize, Vec<Id>) {
        let site = &self.sites[from];
        let held =
            |it: &Variable| site.columns.iter().position(|column| column == it).map(|at| state[at]);
        let calls = state[site.columns.len()];
        if let Role::Call(number, args, target) = &site.role {
            let start = self.procedures[*number][0];
            let callee = self.sites[start].procedure;
            let is_kept = |it: &&Variable| {
                *it != target && (it.as_local().is_some() || !callee.exit.contains(it))
            };
            let kept = |it: &Variable| Some(it).filter(is_kept).and_then(held).unwrap_or(Id::NULL);
            let sequel = self.sites[from + 1].columns.iter().map(kept).chain([calls]).collect();
            let waiting = Id::of_position(self.waiting.insert_full((from, sequel)).0);
            let given = |it: &Variable| {
                held(callee.params.iter().position(|param| param == it).map_or(it, |at| &args[at]))
            };
            let entry = callee.entry.iter().map(|it| given(it).unwrap_or(Id::NULL));
            return (start, entry.chain([waiting]).collect());
        }
        let (call, mut sequel) = self.waiting[calls.position()].clone();
        let Role::Call(_, _, target) = &self.sites[call].role else {
            unreachable!("only a call waits")
        };
        for (cell, column) in sequel.iter_mut().zip(self.sites[call + 1].columns) {
            let global = Some(column).filter(|it| it.as_local().is_none());
            let source = if column == target { Some(&site.procedure.result) } else { global };
            *cell = source.and_then(held).unwrap_or(*cell);
        }
        (call + 1, sequel)
    }

    /// Takes the rewards out of a state, and gives their number.
    #[inline]
    fn pay(&mut self, site: usize, state: &mut [Id]) -> Result<u32> {
        let Site { totals, paid, .. } = &mut self.sites[site];
        if totals.iter().all(|(at, _)| state[*at] == Id::ZERO) {
            return Ok(0);
        }
        let (cells, number) = match paid.entry(totals.iter().map(|(at, _)| state[*at]).collect()) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(new) => {
                let (store, mut rewards, mut cells) =
                    (&mut self.walk.store, Vec::new(), new.key().clone());
                for (cell, (_, terms)) in cells.iter_mut().zip(&*totals) {
                    if let Some(value) = store.get(*cell) {
                        *cell = store.intern(pay_out(value, terms, &mut rewards)?);
                    }
                }
                rewards.retain(|(_, amount)| *amount != 0.0);
                let number = if rewards.is_empty() { 0 } else { self.rewards.len() as u32 };
                self.rewards.extend((number > 0).then_some(rewards));
                new.insert((cells, number))
            }
        };
        totals.iter().zip(cells).for_each(|((at, _), cell)| state[*at] = *cell);
        Ok(*number)
    }

    /// Reports progress, and looks for a reason to stop.
    pub fn report(&mut self, held: usize) -> Result<()> {
        self.walk.m.console.progress(crate::host::Progress::States { held });
        self.walk.m.shared.guard.check()
    }

    /// Adds to the error of a limit which variables have the most values in these states.
    pub fn blame(&self, error: Diagnostic, site: usize, states: &Rows) -> Diagnostic {
        self.walk.blame(error, self.sites[site].columns, states).at(self.sites[site].span)
    }

    /// The name of each cell of a state at `site`, but for the last.
    pub fn names(&self, site: usize) -> Vec<String> {
        self.sites[site].columns.iter().map(|column| self.walk.name(*column)).collect()
    }

    /// Where the latest `given` failed, and a loop that never ends.
    pub fn places(&self) -> [Option<Span>; 2] {
        [self.walk.rejected_at, self.walk.endless_loop]
    }
}

impl<W: Weight> Walk<'_, W> {
    /// As [`Self::steps`], from just after the step that `path` leads to.
    fn resume(
        &mut self,
        steps: &[Step],
        path: &[usize],
        mut table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<Table<W>> {
        let Some((&at, inner)) = path.split_first() else { return self.steps(steps, table, exits) };
        let step = &steps[at];
        if !inner.is_empty() {
            table =
                self.resume(step.children(), inner, table, exits).map_err(|error| {
                    match &step.kind {
                        StepKind::Scope { name: Some(name), .. } => error.inside(name, step.span),
                        _ => error,
                    }
                })?;
        }
        match &step.kind {
            StepKind::Scope { end, .. } => {
                let through = conform(table, &step.interface.onward);
                table = exits.take(*end);
                table.absorb(through);
            }
            // Its first step is a pause.
            StepKind::Loop { steps, .. } => return self.steps(steps, table, exits),
            _ => {}
        }
        self.steps(&steps[at + 1..], table, exits)
    }
}
