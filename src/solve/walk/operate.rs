//! Carrying out an [`Operation`] on lazy operands.
//!
//! An operation is tried on the scene as it stands. If it must know more, it says what, and is tried
//! again for each answer. What an operation means is still up to the evaluator, which is run on
//! the faces that the elements can have, or on their positions.

use super::Walk;
use super::actions::Case;
use super::evaluate::Run as Ran;
use crate::builtins::Primitive;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::Code;
use crate::solve::lazy::{GAP, Question, Run, Scene, Term, Usage};
use crate::solve::plan::{Demand, Detail, Doubt, Interface, Operation, Quantifier, unguarded};
use crate::solve::state::{Id, Weight};
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Value;

/// A card that is dropped half known saves states only if later cards are asked the same. Bins
/// nested deeper than this show that they are not.
const MOST_TANGLED: usize = 3;

/// Why an operation has not finished.
pub enum Need {
    Answer(Question),
    /// The value of a variable, as far as the rest of the game can tell it.
    Value(Variable),
    /// It cannot stay lazy here, so the evaluator must be given all its operands.
    Evaluator,
    /// It must be planned as a loop. This has a bit for each operand that is an array.
    Loop(u64),
    Error(Diagnostic),
}

pub type Attempt<T> = std::result::Result<T, Need>;

impl From<Diagnostic> for Need {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

pub fn answered(question: Option<Question>) -> Attempt<()> {
    question.map_or(Ok(()), |question| Err(Need::Answer(question)))
}

pub enum Made {
    Term(Term),
    /// A term that must not stay lazy.
    Drawn(Term),
    /// Elements of this array, by positions in the shape of the result.
    Picks(Term, Value),
    /// The operation gives the same for any order of this array, which is that of the variable.
    AnyOrder(Term, Variable),
    /// The total of these marks decides the result.
    Marks(Term, Quantifier),
    /// The values of a function on the pieces of a huge die's interval.
    Pieces(usize, Vec<((i64, i64), Value)>),
    Duel(super::duels::Duel),
}

/// An operation at work on one key.
pub struct Job<'a> {
    pub target: Variable,
    pub operation: &'a Operation,
    pub node: &'a Node,
    /// The node, its store, and whatever else the operation runs.
    pub codes: &'a [Code],
    /// Whether the order of the result can be seen.
    pub is_ordered: bool,
    pub interface: &'a Interface,
}

impl<W: Weight> Walk<'_, W> {
    pub(super) fn operate(
        &mut self,
        target: Variable,
        operation: &Operation,
        node: &Node,
        case: &mut Case<W>,
    ) -> Result<()> {
        let interface = &case.step.interface;
        let codes = self.made_codes(case.step, || {
            let store = Node::set(target, node.clone(), node.span);
            let more = match operation {
                Operation::Select(_) => vec![super::pairing::flags(node)],
                Operation::ByKey => vec![super::pairing::with_builtin(node, Primitive::Sort)],
                Operation::Forget(..) => vec![node.children()[1].clone()],
                Operation::Function(die) => super::intervals::probes(node, *die),
                _ => Vec::new(),
            };
            [node.clone(), store].into_iter().chain(more).collect()
        });
        if !self.looks_at_scene(case) && interface.later.is_none() {
            return self.evaluate(&codes[1], None, case);
        }
        let is_ordered = interface.wanted.as_ref().is_some_and(Demand::is_ordered);
        let (job, scene) = (
            Job { target, operation, node, codes: &codes, is_ordered, interface },
            self.open(case)?,
        );
        if matches!(operation, Operation::Function(_)) && scene.tangle() > MOST_TANGLED {
            return Err(self.abandon(Doubt::Question(case.step.span)));
        }
        // A function is tried on faces in no order, so none of its calls may leave anything behind.
        let lasts = |it: &Variable| interface.outputs.contains(it) || interface.before.contains(it);
        match interface.writes.iter().any(|it| *it != target && lasts(it)) {
            true => self.by_evaluator(&job, scene, W::ONE, case),
            false => self.try_operation(&job, scene, W::ONE, case),
        }
    }

    fn by_evaluator(
        &mut self,
        job: &Job,
        scene: Scene,
        weight: W,
        case: &mut Case<W>,
    ) -> Result<()> {
        self.with_inputs(scene, weight, case, &mut |this, case| {
            this.evaluate(&job.codes[1], None, case)
        })
    }

    fn try_operation(
        &mut self,
        job: &Job,
        mut scene: Scene,
        weight: W,
        case: &mut Case<W>,
    ) -> Result<()> {
        self.load_scene(case, &scene);
        let slots = scene.slots.len();
        let attempt = self.apply(job, &mut scene);
        scene.slots.truncate(slots);
        let target = job.target;
        match attempt {
            Ok(Made::Term(term)) => self.store_term(scene, (target, term), &weight, case),
            Ok(Made::Drawn(term)) => {
                let wanted =
                    case.step.interface.wanted.as_ref().unwrap_or(const { &Demand::LENGTH });
                self.store_drawn(scene, (target, term), wanted, &weight, case, &mut |_, id| Ok(id))
            }
            Ok(Made::Picks(term, positions)) => self.store_drawn(
                scene,
                (target, term),
                &Demand::WHOLE,
                &weight,
                case,
                &mut |this, id| {
                    Ok(this
                        .store
                        .intern(crate::value::index::get(&this.store.value(id), &positions)?))
                },
            ),
            Ok(Made::AnyOrder(term, variable)) => {
                let (counts, wanted) =
                    (Demand::of(Detail::Counts), case.step.interface.wanted.as_ref());
                self.store_drawn(scene, (target, term), &counts, &weight, case, &mut |this, id| {
                    match this.run_with(&job.codes[0], vec![(variable, this.store.value(id))]) {
                        Ok(result) => this.plainest(result, wanted),
                        Err(Need::Error(error)) => Err(error),
                        Err(_) => Err(crate::solve::refusal::unsure()),
                    }
                })
            }
            Ok(Made::Marks(term, quantifier)) => {
                let total = Demand::of(Detail::Total);
                self.store_drawn(scene, (target, term), &total, &weight, case, &mut |this, id| {
                    let Value::Array(marks) = this.store.value(id) else { return Ok(id) };
                    let total: i64 = marks.iter().filter_map(Value::to_i64).sum();
                    Ok(this.store.intern(match quantifier {
                        Quantifier::HowMany => total.into(),
                        Quantifier::Any => (total > 0).into(),
                        Quantifier::All => (total == 0).into(),
                    }))
                })
            }
            Ok(Made::Pieces(interval, pieces)) => {
                let size = |(least, greatest): (i64, i64)| greatest.abs_diff(least) + 1;
                pieces.into_iter().try_for_each(|(piece, value)| {
                    let (mut rest, term) = (scene.clone(), Term::Known(self.store.intern(value)));
                    let share = W::ratio(size(piece), size(scene.intervals[interval]));
                    rest.intervals[interval] = piece;
                    self.store_term(rest, (target, term), &weight.times(&share), case)
                })
            }
            Ok(Made::Duel(duel)) => self.fight(job, duel, (scene, &weight), case),
            Err(Need::Loop(arrays)) => match &job.node.kind {
                NodeKind::Builtin { builtin, .. } if builtin.is(Primitive::Zip) => {
                    self.by_evaluator(job, scene, weight, case)
                }
                _ if matches!(job.operation, Operation::ByKey) => {
                    self.by_evaluator(job, scene, weight, case)
                }
                NodeKind::Index { .. } => self.by_evaluator(job, scene, weight, case),
                _ if job
                    .node
                    .children()
                    .iter()
                    .any(|it| matches!(it.kind, NodeKind::Callback { .. })) =>
                {
                    Err(self.abandon(Doubt::Repetition(case.step.span)))
                }
                _ if matches!(job.operation, Operation::Elementwise(_)) => {
                    Err(self.abandon(Doubt::Pairing(case.step.span, arrays)))
                }
                _ => self.by_evaluator(job, scene, weight, case),
            },
            Err(Need::Evaluator) => self.by_evaluator(job, scene, weight, case),
            Err(need) => self.meet(need, scene, weight, case, &mut |this, scene, weight, case| {
                this.try_operation(job, scene, weight, case)
            }),
        }
    }

    /// Gives `again` each scene in which the need for an answer or a value has been met.
    pub(super) fn meet(
        &mut self,
        need: Need,
        scene: Scene,
        weight: W,
        case: &mut Case<W>,
        again: &mut Again<'_, Self, W>,
    ) -> Result<()> {
        match need {
            Need::Answer(question) => {
                self.ask(&scene, question, &weight, &mut |this, scene, weight| {
                    again(this, scene, weight, case)
                })
            }
            Need::Value(variable) => {
                let demand = case.step.interface.demands_before.get(variable);
                self.reveal(
                    scene,
                    variable,
                    demand.unwrap_or(const { &Demand::WHOLE }),
                    weight,
                    &mut |this, rest, values| {
                        values.into_iter().try_for_each(|(id, weight)| {
                            let mut scene = rest.clone();
                            scene.set(variable, Term::Known(id));
                            again(this, scene, weight, case)
                        })
                    },
                )
            }
            Need::Error(error) => Err(error),
            Need::Evaluator | Need::Loop(_) => Err(self.abandon(Doubt::Repetition(case.step.span))),
        }
    }

    fn apply(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Made> {
        match job.operation {
            Operation::Copy => self.operand(scene, job.node).map(Made::Term),
            Operation::Pick => self.pick(job, scene),
            Operation::ByKey => self.by_key(job, scene),
            Operation::Rank => self.rank(job, scene),
            Operation::Gather => self.gather(job, scene).map(Made::Term),
            Operation::Store => self.store_at(job, scene),
            Operation::Without => self.without(job, scene).map(Made::Term),
            Operation::Elementwise(paired) => self.elementwise(job, paired, scene),
            Operation::Select(paired) => self.select(job, paired, scene),
            Operation::Count(items, quantifier) => self.count_rows(job, *items, *quantifier, scene),
            Operation::Function(subject) => self.function(job, *subject, scene),
            Operation::Faces => self.faces_of(job, scene),
            Operation::Forget(passed, _) => {
                let later = job.interface.later.as_ref().ok_or(Need::Evaluator)?;
                self.forget(job, *passed, later, scene).map(Made::Term)
            }
        }
    }

    /// Gives the machine the key, and the values that have been drawn since.
    pub(super) fn load_scene(&mut self, case: &Case<W>, scene: &Scene) {
        self.load(case.step, case.key);
        for (variable, term) in &scene.slots {
            if let Term::Known(id) = term {
                self.put(*variable, self.store.get(*id));
            }
        }
    }

    pub(super) fn operand(&mut self, scene: &Scene, node: &Node) -> Attempt<Term> {
        match &unguarded(node).kind {
            NodeKind::Const(datum) => Ok(Term::Known(self.store.intern(datum.into()))),
            NodeKind::Read(variable) => self.term(scene, *variable),
            _ => Err(Need::Evaluator),
        }
    }

    pub(super) fn term(&mut self, scene: &Scene, variable: Variable) -> Attempt<Term> {
        match scene.get(variable) {
            Some(term) => Ok(term.clone()),
            None => Some(self.read(variable))
                .filter(|id| *id != Id::UNSET)
                .map(Term::Known)
                .ok_or(Need::Evaluator),
        }
    }

    /// Asks for the value of each lazy variable that the node reads, but for `kept`.
    pub(super) fn know_all_but(&self, job: &Job, scene: &Scene, kept: &[Variable]) -> Attempt<()> {
        let is_needed = |(variable, term): &&(Variable, Term)| {
            !kept.contains(variable)
                && term.as_known().is_none()
                && crate::solve::plan::mentions(job.node, *variable)
        };
        scene
            .slots
            .iter()
            .find(is_needed)
            .map_or(Ok(()), |(variable, _)| Err(Need::Value(*variable)))
    }

    /// The runs of the array in a variable. Unless `is_ordered`, they may be in any order.
    pub(super) fn runs(
        &mut self,
        scene: &mut Scene,
        variable: Variable,
        is_ordered: bool,
    ) -> Attempt<Vec<Run>> {
        match self.term(scene, variable)? {
            Term::Ranked(runs, ranks, _)
                if !is_ordered && scene.length(&runs, &self.faces) == Some(ranks.len()) =>
            {
                Ok(runs)
            }
            Term::Ranked(..) => Err(Need::Value(variable)),
            term => self.runs_of(scene, term),
        }
    }

    pub(super) fn runs_of(&mut self, scene: &mut Scene, term: Term) -> Attempt<Vec<Run>> {
        match term {
            Term::Many(runs, _) => Ok(runs),
            Term::Known(id) => Ok(scene.add_known(&self.cells_of(id)?, &mut self.faces)),
            Term::Tuple(_) => Err(Need::Loop(1)),
            Term::One(_) | Term::Between(_) | Term::Ranked(..) => Err(Need::Evaluator),
        }
    }

    /// The elements of an array.
    pub(super) fn cells_of(&mut self, array: Id) -> Attempt<Vec<Id>> {
        let Value::Array(items) = self.store.value(array) else { return Err(Need::Evaluator) };
        Ok(items.iter().map(|item| self.store.intern(item.clone())).collect())
    }

    /// Runs `code` with some variables holding other values.
    pub(super) fn run_with(
        &mut self,
        code: &Code,
        values: Vec<(Variable, Value)>,
    ) -> Attempt<Value> {
        let mut saved = Vec::with_capacity(values.len());
        for (variable, value) in values {
            saved.push((variable, self.peek(variable)));
            self.put(variable, Some(value));
        }
        let ran = self.run(code, &[]);
        saved.into_iter().rev().for_each(|(variable, value)| self.put(variable, value));
        if let Ran::Gave(value) = ran? { Ok(value) } else { Err(Need::Evaluator) }
    }

    /// The same rows, with each element changed to what `change` makes of it. Gaps become `gap`.
    fn map_rows(
        &mut self,
        scene: &mut Scene,
        runs: &[Run],
        gap: Id,
        mut change: impl FnMut(&mut Self, Value) -> Attempt<Id>,
    ) -> Attempt<Vec<Run>> {
        let elements = scene.elements(runs, &self.faces);
        let mut results = Vec::with_capacity(elements.len());
        for element in &elements {
            results.push(change(self, self.store.value(*element))?);
            self.spend(1, 0)?;
        }
        let result = |cell| elements.binary_search(&cell).map_or(gap, |at| results[at]);
        Ok(runs.iter().map(|run| scene.map(*run, &mut self.faces, result)).collect())
    }

    pub(super) fn function(
        &mut self,
        job: &Job,
        subject: Variable,
        scene: &mut Scene,
    ) -> Attempt<Made> {
        let is_lazy = |term: &Term| term.as_known().is_none();
        let mentioned = |(it, term): &&(Variable, Term)| {
            is_lazy(term) && crate::solve::plan::mentions(job.node, *it)
        };
        let subject = match scene.get(subject).is_some_and(is_lazy) {
            true => subject,
            false => scene.slots.iter().rfind(mentioned).ok_or(Need::Evaluator)?.0,
        };
        let term = self.term(scene, subject)?;
        if !matches!(term, Term::One(_) | Term::Between(_)) {
            return Err(Need::Evaluator);
        }
        self.know_all_but(job, scene, &[subject])?;
        if let Term::Between(interval) = term {
            return Ok(Made::Pieces(
                interval,
                self.pieces(job, subject, scene.intervals[interval])?,
            ));
        }
        let runs = self.map_rows(scene, term.runs(), GAP, |this, element| {
            let result = this.run_with(&job.codes[0], vec![(subject, element)])?;
            Ok(this.store.intern(result))
        })?;
        Ok(Made::Drawn(Term::One(runs[0])))
    }

    fn count_rows(
        &mut self,
        job: &Job,
        items: Variable,
        quantifier: Quantifier,
        scene: &mut Scene,
    ) -> Attempt<Made> {
        distinct_operands(job.node)?;
        if scene.get(items).is_none_or(|term| term.as_known().is_some()) {
            return self.function(job, items, scene);
        }
        self.know_all_but(job, scene, &[items])?;
        let runs = self.runs(scene, items, false)?;
        let mark = |this: &mut Self, elements: Vec<Value>| match (
            this.run_with(&job.codes[0], vec![(items, Value::array(elements)?)])?,
            quantifier,
        ) {
            (count @ Value::Int(_), Quantifier::HowMany) => Ok(this.store.intern(count)),
            (Value::True, Quantifier::Any) | (Value::False, Quantifier::All) => {
                Ok(this.store.intern(1_i64.into()))
            }
            (Value::True | Value::False, _) => Ok(Id::ZERO),
            _ => Err(Need::Evaluator),
        };
        // The result may be an array, even if there are no elements to show it.
        mark(self, Vec::new())?;
        let marks =
            self.map_rows(scene, &runs, Id::ZERO, |this, element| mark(this, vec![element]))?;
        Ok(Made::Marks(Term::Many(marks, Usage::Contents), quantifier))
    }
}

/// Tries an operation once more.
pub type Again<'a, T, W> = dyn FnMut(&mut T, Scene, W, &mut Case<W>) -> Result<()> + 'a;

pub fn variable_of(operand: &Node) -> Option<Variable> {
    if let NodeKind::Read(variable) = unguarded(operand).kind { Some(variable) } else { None }
}

/// A variable that is two operands cannot stand for something else as one of them.
pub fn distinct_operands(node: &Node) -> Attempt<()> {
    let variables: Vec<Variable> = node.children().into_iter().filter_map(variable_of).collect();
    let is_repeat = |at: usize| variables[..at].contains(&variables[at]);
    if (1..variables.len()).any(is_repeat) { Err(Need::Evaluator) } else { Ok(()) }
}
