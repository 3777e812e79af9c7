//! Following one state from a pause to the next pauses, depth first.
//!
//! Between pauses at most one step branches, so nothing is gained by merging states, and tables
//! would only cost time. The steps are laid out in a line, and the state is a file of registers.
//! A step is solved once for each key, by the walk, unless it is cheap and its keys seldom recur.

use std::ops::Range;
use std::rc::Rc;

use super::evaluate::Run;
use super::memo::Outcomes;
use super::{Exits, Walk, conform};
use crate::diagnostic::Result;
use crate::eval::Code;
use crate::solve::plan::{Action, Game, Label, Step, StepKind, is_cheap};
use crate::solve::state::{Id, Rows, Table, Weight, Wide};
use crate::tree::Variable;

/// A step forgets its outcomes once it has this many.
const MOST_REMEMBERED: usize = 1 << 20;

/// A cheap step is simply run once its keys have been met fewer times each than there are these in
/// their number. A larger table is slower to look in, so it must earn more.
const KEYS_PER_VISIT: usize = 512;

/// Where a path ends.
#[derive(Clone, Copy)]
pub enum Stop {
    /// At the site of this number.
    Site(usize),
    /// At a label that is not the end of a scope.
    Label(Label),
}

enum Op<'a> {
    Jump(Label),
    Stop(usize),
    Step(Box<Solved<'a>>),
}

struct Solved<'a> {
    step: &'a Step,
    /// The inlined definitions that it is in, outermost first.
    scopes: Vec<&'a Step>,
    /// Its code, if that is cheap, and whether it is now run each time.
    direct: Option<Rc<[Code]>>,
    is_run: bool,
    visits: usize,
    inputs: Vec<Variable>,
    keys: Rows,
    ranges: Vec<Range<usize>>,
    outcomes: Outcomes<Wide>,
    chances: Vec<f64>,
}

pub struct Tracer<'a> {
    ops: Vec<Op<'a>>,
    /// The op that each label leads to.
    targets: Vec<Option<usize>>,
    scopes: Vec<&'a Step>,
    registers: Registers,
    /// The live registers at each open branch.
    saved: Vec<Id>,
    key: Vec<Id>,
    changes: Vec<(Variable, Id)>,
}

/// A cell for each local, and then for each global.
pub struct Registers {
    cells: Vec<Id>,
    locals: usize,
}

impl Registers {
    #[inline(always)]
    fn slot(&self, variable: Variable) -> usize {
        match variable {
            Variable::Local(local) => local.0 as usize,
            Variable::Global(global) => self.locals + global.0 as usize,
        }
    }

    #[inline(always)]
    pub fn get(&self, variable: Variable) -> Id {
        self.cells[self.slot(variable)]
    }

    #[inline(always)]
    fn set(&mut self, variables: &[Variable], ids: &[Id]) {
        for at in 0..variables.len() {
            let slot = self.slot(variables[at]);
            self.cells[slot] = ids[at];
        }
    }
}

impl<'a> Tracer<'a> {
    pub fn new(game: &Game, globals: usize) -> Self {
        let locals = game.locals.len();
        let registers = Registers { cells: vec![Id::NULL; locals + globals], locals };
        let (ops, scopes, saved, key, changes) = Default::default();
        Self { ops, targets: vec![None; game.labels.len()], scopes, registers, saved, key, changes }
    }

    /// Where the next op will be.
    pub fn here(&self) -> usize {
        self.ops.len()
    }

    pub fn stop_at(&mut self, site: usize) {
        self.ops.push(Op::Stop(site));
    }

    /// Lays out `steps`. `pause` is given each pause with the steps from it on, and must stop there.
    pub(super) fn lay_out(
        &mut self,
        walk: &mut Walk<'a, Wide>,
        steps: &'a [Step],
        pause: &mut impl FnMut(&mut Self, &mut Walk<'a, Wide>, &'a [Step]) -> usize,
    ) {
        let mut at = 0;
        while let Some(step) = steps.get(at) {
            match &step.kind {
                StepKind::Act(Action::Pause(_)) => at += pause(self, walk, &steps[at..]) - 1,
                StepKind::Leave(label) => self.ops.push(Op::Jump(*label)),
                StepKind::Scope { end, steps, .. } => {
                    self.scopes.push(step);
                    self.lay_out(walk, steps, pause);
                    self.scopes.pop();
                    self.targets[end.0 as usize] = Some(self.here());
                }
                StepKind::Loop { steps, .. } => {
                    let head = Label(self.targets.len() as u32);
                    self.targets.push(Some(self.here()));
                    self.lay_out(walk, steps, pause);
                    self.ops.push(Op::Jump(head));
                }
                StepKind::Act(_) | StepKind::Part(_) => self.add_step(walk, step),
            }
            at += 1;
        }
    }

    fn add_step(&mut self, walk: &mut Walk<'a, Wide>, step: &'a Step) {
        let interface = &step.interface;
        let inputs = [&interface.keys[..], &interface.counters].concat();
        let is_plain =
            !inputs.iter().chain(&interface.outputs).any(|it| walk.game.lazy.contains(*it));
        let direct = match &step.kind {
            StepKind::Act(Action::Evaluate(node) | Action::Test { condition: node, .. }) => {
                (is_plain && is_cheap(node)).then(|| walk.codes(step, [node]))
            }
            _ => None,
        };
        let (keys, outcomes) = (Rows::new(inputs.len()), Outcomes::new(interface.outputs.len()));
        let (scopes, ranges, chances) = (self.scopes.clone(), Vec::new(), Vec::new());
        let (is_run, visits) = (false, 0);
        let solved = Solved {
            step,
            scopes,
            direct,
            is_run,
            visits,
            inputs,
            keys,
            ranges,
            outcomes,
            chances,
        };
        self.ops.push(Op::Step(Box::new(solved)));
    }

    pub fn load(&mut self, variables: &[Variable], state: &[Id]) {
        self.registers.set(variables, state);
    }

    /// Runs from the op at `at`, and gives `stop` the end of each path with its probability.
    pub(super) fn trace(
        &mut self,
        walk: &mut Walk<'a, Wide>,
        (mut at, mut chance): (usize, f64),
        stop: &mut impl FnMut(&mut Walk<'a, Wide>, Stop, &Registers, f64) -> Result<()>,
    ) -> Result<()> {
        loop {
            let label = match &mut self.ops[at] {
                Op::Stop(site) => return stop(walk, Stop::Site(*site), &self.registers, chance),
                Op::Jump(label) => *label,
                Op::Step(solved) => {
                    self.key.clear();
                    self.key.extend(solved.inputs.iter().map(|input| self.registers.get(*input)));
                    match solved.run(walk, &self.key, &mut self.changes) {
                        Ok(Some(label)) => {
                            self.changes
                                .iter()
                                .for_each(|(to, id)| self.registers.set(&[*to], &[*id]));
                            label
                        }
                        Ok(None) => {
                            let outcomes =
                                solved.look_up(walk, &self.key).map_err(|it| solved.place(it))?;
                            let (live, last) = (&solved.step.interface.before, outcomes.end - 1);
                            if outcomes.start < last {
                                self.branch(walk, (at, chance), live, outcomes.start..last, stop)?;
                            }
                            let (label, share) = self.take(at, last);
                            chance *= share;
                            label
                        }
                        Err(error) => return Err(solved.place(error)),
                    }
                }
            };
            match self.after(at, label) {
                Some(next) => at = next,
                None => return stop(walk, Stop::Label(label), &self.registers, chance),
            }
        }
    }

    /// Follows each of some outcomes of the step at `at`, and leaves the registers as they were.
    fn branch(
        &mut self,
        walk: &mut Walk<'a, Wide>,
        (at, chance): (usize, f64),
        live: &[Variable],
        outcomes: Range<usize>,
        stop: &mut impl FnMut(&mut Walk<'a, Wide>, Stop, &Registers, f64) -> Result<()>,
    ) -> Result<()> {
        let first = self.saved.len();
        self.saved.extend(live.iter().map(|variable| self.registers.get(*variable)));
        for outcome in outcomes {
            let (label, share) = self.take(at, outcome);
            match self.after(at, label) {
                Some(next) => self.trace(walk, (next, chance * share), stop)?,
                None => stop(walk, Stop::Label(label), &self.registers, chance * share)?,
            }
            self.registers.set(live, &self.saved[first..]);
        }
        self.saved.truncate(first);
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, at: usize, outcome: usize) -> (Label, f64) {
        let Op::Step(solved) = &self.ops[at] else { unreachable!("only a step has outcomes") };
        self.registers.set(&solved.step.interface.outputs, solved.outcomes.cells(outcome));
        (solved.outcomes.labels[outcome], solved.chances[outcome])
    }

    #[inline(always)]
    fn after(&self, at: usize, label: Label) -> Option<usize> {
        if label == Label::ONWARD { Some(at + 1) } else { self.targets[label.0 as usize] }
    }
}

impl<'a> Solved<'a> {
    /// Where the step leads, with its `changes`, if it can simply be run.
    #[inline]
    fn run(
        &mut self,
        walk: &mut Walk<'a, Wide>,
        key: &[Id],
        changes: &mut Vec<(Variable, Id)>,
    ) -> Result<Option<Label>> {
        let (true, Some(codes)) = (self.is_run, &self.direct) else { return Ok(None) };
        walk.load(self.step, key);
        let Run::Gave(value) = walk.run(&codes[0], &[])? else {
            // It held a quote that draws.
            self.direct = None;
            return Ok(None);
        };
        walk.read_outputs(self.step, changes)?;
        Ok(Some(match &self.step.kind {
            StepKind::Act(Action::Test { otherwise, .. }) if !value.truth()? => *otherwise,
            _ => Label::ONWARD,
        }))
    }

    /// The outcomes for `key`, of which there is at least one.
    #[inline]
    fn look_up(&mut self, walk: &mut Walk<'a, Wide>, key: &[Id]) -> Result<Range<usize>> {
        self.visits += 1;
        let number = self.keys.insert(key);
        match self.ranges.get(number) {
            Some(known) => Ok(known.clone()),
            None => self.learn(walk, key),
        }
    }

    #[inline(never)]
    fn learn(&mut self, walk: &mut Walk<'a, Wide>, key: &[Id]) -> Result<Range<usize>> {
        let keys = self.keys.len();
        self.is_run = self.visits / keys < keys / KEYS_PER_VISIT;
        if self.outcomes.len() > MOST_REMEMBERED && keys > 2 {
            (self.keys, self.outcomes) = (Rows::new(key.len()), self.outcomes.emptied());
            (self.ranges, self.chances) = Default::default();
            self.keys.insert(key);
        }
        let start = self.outcomes.len();
        self.solve(walk, key)?;
        let chance = |weight: &Wide| weight.to_wide().to_f64();
        self.chances.extend(self.outcomes.weights[start..].iter().map(chance));
        self.ranges.push(start..self.outcomes.len());
        Ok(start..self.outcomes.len())
    }

    fn solve(&mut self, walk: &mut Walk<'a, Wide>, key: &[Id]) -> Result<()> {
        let step = self.step;
        if let StepKind::Act(action) = &step.kind {
            let solved = walk.solve_action(step, action, key, &mut self.outcomes);
            return solved
                .map_err(|error| walk.blame_action(error, step, action, &Table::default()));
        }
        let table = conform(Table::certain(self.inputs.clone(), key), &step.interface.before);
        let mut exits = Exits::new();
        let through = walk.steps(step.children(), table, &mut exits)?;
        exits.send(Label::ONWARD, through);
        self.outcomes.gather(exits, &step.interface.outputs, 1);
        Ok(())
    }

    #[cold]
    fn place(&self, error: crate::diagnostic::Diagnostic) -> crate::diagnostic::Diagnostic {
        self.scopes.iter().rev().fold(error.at(self.step.span), |error, scope| match &scope.kind {
            StepKind::Scope { name: Some(name), .. } => error.inside(name, scope.span),
            _ => error,
        })
    }
}
