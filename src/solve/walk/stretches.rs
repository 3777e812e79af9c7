//! A game as stretches of chance, each from one place where it pauses to the next.
//!
//! A state at a [`Site`] is a row of ids: one for each live variable, and last the calls that are
//! waiting. The caller keeps the states, and asks where they lead.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::Walk;
use super::rewards::{Reward, pay_out};
use super::trace::{Stop, Tracer};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::Machine;
use crate::solve::plan::{Action, Doubt, Game, Label, PauseKind, Procedure, Step, StepKind};
use crate::solve::state::{Id, Rows, Store, Wide};
use crate::tree::{NodeKind, Variable};
use crate::value::Value;

pub struct Site<'a> {
    pub span: Span,
    pub role: Role,
    columns: &'a [Variable],
    procedure: &'a Procedure,
    /// Where in the tracer play goes on.
    resumes_at: usize,
    /// The columns that may hold rewards, the values that have been met there, and what was left and
    /// paid of each.
    totals: Vec<(usize, &'a [crate::solve::plan::Term])>,
    met: Rows,
    paid: Vec<(Vec<Id>, u32)>,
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

impl Operand {
    pub fn of(self, state: &[Id]) -> Id {
        match self {
            Self::Cell(at) => state[at],
            Self::Constant(id) => id,
        }
    }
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
    tracer: Tracer<'a>,
    /// The sites at which each procedure starts and returns.
    procedures: Vec<[usize; 2]>,
    /// Each is the site of a call, and the state that it will come back to but for what it gives.
    waiting: IndexSet<(usize, Vec<Id>), FixedState>,
    /// The first is none.
    pub rewards: Vec<Vec<Reward>>,
    row: Vec<Id>,
}

/// The last cell of a state with no call waiting.
const NO_CALLS: Id = Id::NULL;

impl<'a> Site<'a> {
    fn new(
        span: Span,
        role: Role,
        columns: &'a [Variable],
        procedure: &'a Procedure,
        resumes_at: usize,
    ) -> Self {
        let (totals, met, paid) = Default::default();
        Self { span, role, columns, procedure, resumes_at, totals, met, paid }
    }

    /// The cells in each of its states.
    pub fn width(&self) -> usize {
        self.columns.len() + 1
    }

    /// The site of the pause that `steps` start with, and the one that it leads to if it has its own.
    fn of_pause(
        walk: &mut Walk<'a, Wide>,
        procedure: &'a Procedure,
        steps: &'a [Step],
        resumes_at: usize,
    ) -> (Self, Option<Self>) {
        let step = &steps[0];
        let StepKind::Act(Action::Pause(pause)) = &step.kind else { unreachable!("it is a pause") };
        let columns = &walk.game.labels[pause.label.0 as usize][..];
        let position = |variable: &Variable| columns.iter().position(|it| it == variable);
        let (role, sequel) = match (&pause.kind, steps.get(1).map(|it| (it, &it.kind))) {
            (PauseKind::Decision { operands, target }, _) => {
                let operands = operands.each_ref().map(|operand| match &operand.kind {
                    NodeKind::Read(variable) => position(variable)
                        .map_or_else(|| Operand::Constant(walk.read(*variable)), Operand::Cell),
                    NodeKind::Const(datum) => Operand::Constant(walk.store.intern(datum.into())),
                    _ => unreachable!("an operand of a pause is one or the other"),
                });
                let source = |it: &Variable| position(it).filter(|_| Some(*it) != *target);
                let sources = step.interface.onward.iter().map(source).chain([Some(columns.len())]);
                (Role::Decision(operands, sources.collect()), Some(step))
            }
            (
                PauseKind::Call,
                Some((call, StepKind::Act(Action::Call { target, procedure, args }))),
            ) => (Role::Call(procedure + 1, args.clone(), *target), Some(call)),
            _ => (Role::Chance, None),
        };
        let totals =
            pause.totals.iter().filter_map(|(it, terms)| Some((position(it)?, &terms[..])));
        let totals: Vec<_> = totals.collect();
        let site = Self {
            met: Rows::new(totals.len()),
            totals,
            ..Self::new(step.span, role, columns, procedure, resumes_at)
        };
        (
            site,
            sequel.map(|it| {
                Self::new(it.span, Role::Chance, &it.interface.onward, procedure, resumes_at)
            }),
        )
    }

    /// Takes the rewards out of a state, and gives their number in `rewards`.
    #[inline]
    fn pay(
        &mut self,
        state: &mut Vec<Id>,
        store: &mut Store,
        rewards: &mut Vec<Vec<Reward>>,
    ) -> Result<u32> {
        let Self { totals, met, paid, .. } = self;
        if totals.iter().all(|(at, _)| state[*at] == Id::ZERO) {
            return Ok(0);
        }
        let width = state.len();
        totals.iter().for_each(|(at, _)| state.push(state[*at]));
        let place = met.insert(&state[width..]);
        state.truncate(width);
        if place == paid.len() {
            let (mut found, mut cells) = (Vec::new(), met.get(place).to_vec());
            for (cell, (_, terms)) in cells.iter_mut().zip(&*totals) {
                if let Some(value) = store.get(*cell) {
                    *cell = store.intern(pay_out(value, terms, &mut found)?);
                }
            }
            found.retain(|(_, amount)| *amount != 0.0);
            let number = if found.is_empty() { 0 } else { rewards.len() as u32 };
            rewards.extend((number > 0).then_some(found));
            paid.push((cells, number));
        }
        let (cells, number) = &paid[place];
        totals.iter().zip(cells).for_each(|((at, _), cell)| state[*at] = *cell);
        Ok(*number)
    }
}

impl<'a> Stretches<'a> {
    pub(in crate::solve) fn new(m: &'a mut Machine, game: &'a Game, cut: Wide) -> Self {
        let mut tracer = Tracer::new(game, m.world.globals.len());
        let (mut walk, mut sites, mut procedures) =
            (Walk::new(m, game, cut), Vec::new(), Vec::new());
        for procedure in [&game.main].into_iter().chain(&game.procedures) {
            let (span, start) =
                (procedure.steps.first().map(|it| it.span).unwrap_or_default(), sites.len());
            sites.push(Site::new(span, Role::Chance, &procedure.entry, procedure, tracer.here()));
            tracer.lay_out(&mut walk, &procedure.steps, &mut |tracer, walk, steps| {
                tracer.stop_at(sites.len());
                let (site, sequel) = Site::of_pause(walk, procedure, steps, tracer.here());
                // The call itself is never solved.
                let steps_used = if matches!(site.role, Role::Call(..)) { 2 } else { 1 };
                sites.extend([site].into_iter().chain(sequel));
                steps_used
            });
            tracer.stop_at(sites.len());
            procedures.push([start, sites.len()]);
            sites.push(Site::new(span, Role::Return, &procedure.exit, procedure, tracer.here()));
        }
        Self {
            walk,
            sites,
            tracer,
            procedures,
            waiting: IndexSet::default(),
            rewards: vec![Vec::new()],
            row: Vec::new(),
        }
    }

    /// Set beside an error that only asks for a new plan.
    pub(in crate::solve) fn doubt(&self) -> Option<Doubt> {
        self.walk.doubt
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

    /// Tells `arrive` where `state` leads, and with what probability. The site is not a decision.
    pub fn advance(
        &mut self,
        from: usize,
        state: &[Id],
        mut arrive: impl FnMut(Arrival, f64),
    ) -> Result<()> {
        if !matches!(self.sites[from].role, Role::Chance) {
            let (site, state) = &self.cross(from, state);
            arrive(Arrival::At { site: *site, state, rewards: 0 }, 1.0);
            return Ok(());
        }
        let Self { walk, sites, tracer, procedures, rewards, row, .. } = self;
        let Site { columns, resumes_at, .. } = sites[from];
        tracer.load(columns, state);
        tracer.trace(walk, (resumes_at, 1.0), &mut |walk, stop, registers, chance| {
            let arrival = match stop {
                Stop::Site(site) if site == procedures[0][1] => {
                    Arrival::Ended(registers.get(walk.game.main.result))
                }
                Stop::Site(site) => {
                    row.clear();
                    row.extend(sites[site].columns.iter().map(|column| registers.get(*column)));
                    row.push(state[columns.len()]);
                    let rewards = sites[site].pay(row, &mut walk.store, rewards)?;
                    Arrival::At { site, state: row, rewards }
                }
                Stop::Label(Label::REJECTED) => Arrival::Rejected,
                Stop::Label(Label::CUT_OFF) => Arrival::CutOff,
                Stop::Label(_) => Arrival::Endless,
            };
            arrive(arrival, chance.max(f64::MIN_POSITIVE));
            Ok(())
        })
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
