//! The operations that go through lazy arrays element by element. Each adds a column to their rows.
//!
//! Two pools of independent dice that are paired off become one pool, whose faces are pairs.

use super::Walk;
use super::operate::{Attempt, Job, Made, Need, answered, variable_of};
use crate::builtins::Primitive;
use crate::ir::build;
use crate::solve::lazy::{GAP, Group, Run, Scene, Term, Usage};
use crate::solve::plan::unguarded;
use crate::solve::state::{Id, Rows, Weight};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::{Array, Value};

/// Dice with more faces than this between them are paired in a loop.
const MOST_PAIRED_FACES: usize = 1 << 16;

/// For each stretch of some arrays of one length, a run of each, all in one block.
type Zipped = Vec<Vec<Run>>;

/// The flags by which a selection or a `filter` picks.
pub fn flags(node: &Node) -> Node {
    match &node.kind {
        NodeKind::Index { index, .. } => Node::clone(index),
        _ => with_builtin(node, Primitive::Map),
    }
}

/// A call of another built-in with the same arguments.
pub fn with_builtin(call: &Node, primitive: Primitive) -> Node {
    build::apply(primitive.builtin(), call.children().into_iter().cloned().collect(), call.span)
}

impl<W: Weight> Walk<'_, W> {
    pub(super) fn elementwise(
        &mut self,
        job: &Job,
        paired: &[Variable],
        scene: &mut Scene,
    ) -> Attempt<Made> {
        if !paired.iter().any(|it| {
            scene.get(*it).is_some_and(|term| term.as_known().is_none() && self.is_array(term))
        }) {
            return self.function(job, paired[0], scene);
        }
        let is_sorted = |it: &Variable| matches!(scene.get(*it), Some(Term::Ranked(..)));
        let (sorted, others): (Vec<Variable>, Vec<_>) = paired.iter().copied().partition(is_sorted);
        let is_single = |it: &Variable| scene.get(*it).is_none_or(|term| !self.is_array(term));
        if sorted.len() == 2 && others.iter().all(is_single) {
            self.know_all_but(job, scene, &sorted)?;
            let is_single = |it: &Variable| self.peek(*it).is_some_and(|it| it.is_numeric());
            if others.iter().all(is_single)
                && !self.may_spell_out(job.node)
                && let Some(duel) = self.duel(job, &sorted, scene)?
            {
                return Ok(Made::Duel(duel));
            }
        }
        let runs = self.pair_off(job, &job.codes[0], paired, scene, &mut Self::as_given)?;
        Ok(Made::Term(Term::Many(runs, Usage::Order)))
    }

    pub(super) fn select(
        &mut self,
        job: &Job,
        paired: &[Variable],
        scene: &mut Scene,
    ) -> Attempt<Made> {
        let [base, index] = job.node.children()[..] else { return Err(Need::Evaluator) };
        let base = variable_of(base).ok_or(Need::Evaluator)?;
        let base_term = self.term(scene, base)?;
        if !self.is_array(&base_term) {
            return Err(Need::Evaluator);
        }
        if let Some(index) = variable_of(index).filter(|index| *index != base) {
            let term = self.term(scene, index)?;
            let is_whole = |cell: &Id| cell.as_small().is_some();
            let is_lookup = matches!(term, Term::Many(..))
                && scene.elements(term.runs(), &self.faces).iter().all(is_whole);
            if is_lookup {
                let runs =
                    self.pair_off(job, &job.codes[0], &[index], scene, &mut Self::as_given)?;
                return Ok(Made::Term(Term::Many(runs, Usage::Order)));
            }
            if !matches!(term, Term::Many(..)) {
                return self.pick(job, scene);
            }
        }
        let is_mask = matches!(job.node.kind, NodeKind::Index { .. });
        let runs = self.pair_off(job, &job.codes[2], paired, scene, &mut |_, row, flag| {
            let stays = if is_mask { flag.as_bool() } else { flag.truth().ok() };
            Ok(if stays.ok_or(Need::Evaluator)? { row[0] } else { GAP })
        })?;
        Ok(Made::Term(Term::Many(runs, Usage::Order)))
    }

    fn as_given(&mut self, _: &[Id], result: Value) -> Attempt<Id> {
        Ok(self.store.intern(result))
    }

    /// Runs `code` on every row that those of `paired` that are arrays can have between them. `cell`
    /// is given the row and its result.
    fn pair_off(
        &mut self,
        job: &Job,
        code: &crate::eval::Code,
        paired: &[Variable],
        scene: &mut Scene,
        cell: &mut impl FnMut(&mut Self, &[Id], Value) -> Attempt<Id>,
    ) -> Attempt<Vec<Run>> {
        let (mut arrays, mut bits) = (Vec::new(), 0);
        for (at, variable) in paired.iter().enumerate() {
            let term = self.term(scene, *variable)?;
            if self.is_array(&term) {
                arrays.push(*variable);
                bits |= 1 << (at % 64);
            }
        }
        self.know_all_but(job, scene, &arrays)?;
        if self.may_spell_out(job.node) {
            return Err(Need::Evaluator);
        }
        let zipped = match self.zip(scene, &arrays, job.is_ordered) {
            Ok(Ok(zipped)) => zipped,
            // The evaluator says that the lengths differ, unless an assumption fails first.
            Ok(Err(samples)) => {
                return self
                    .run_with(&job.codes[0], arrays.into_iter().zip(samples).collect())
                    .and(Err(Need::Evaluator));
            }
            Err(Need::Loop(_)) => {
                // The plan may have taken one of them for a single value. A better plan may need no loop.
                let empty = Value::array(Vec::new())?;
                let tried = self.run_with(
                    &job.codes[0],
                    arrays.iter().map(|it| (*it, empty.clone())).collect(),
                );
                return Err(tried
                    .err()
                    .filter(|_| self.doubt.is_some())
                    .unwrap_or(Need::Loop(bits)));
            }
            Err(need) => return Err(need),
        };
        let mut rows = Rows::new(arrays.len());
        for runs in &zipped {
            self.each_row(scene, runs, |row| _ = rows.insert(row));
        }
        let column =
            |at: usize| Value::array(rows.iter().map(|row| self.store.value(row[at])).collect());
        let columns = (0..arrays.len()).map(column).collect::<Result<Vec<_>, _>>()?;
        let results = match self.run_with(code, arrays.into_iter().zip(columns).collect())? {
            Value::Array(results) if results.len() == rows.len() => results,
            _ => return Err(Need::Evaluator),
        };
        let cells =
            rows.iter().zip(results.iter()).map(|(row, result)| cell(self, row, result.clone()));
        let cells = cells.collect::<Attempt<Vec<Id>>>()?;
        self.spend(cells.len(), 0)?;
        Ok(self.add_columns(scene, &zipped, |row| cells[rows.insert(row)]))
    }

    /// Whether text may be on the left of a `+`, which would append an array and not its elements.
    fn may_spell_out(&self, node: &Node) -> bool {
        let is_text = |node: &Node| match &node.kind {
            NodeKind::Const(datum) => Value::from(datum).as_str().is_some(),
            NodeKind::Read(variable) => {
                self.peek(*variable).is_some_and(|it| it.as_str().is_some())
            }
            _ => false,
        };
        match &unguarded(node).kind {
            NodeKind::Callback { .. } => false,
            NodeKind::Binary(BinaryOp::Add, left, _) if is_text(unguarded(left)) => true,
            _ => node.children().into_iter().any(|child| self.may_spell_out(child)),
        }
    }

    /// Visits the cells of each face that these runs of one block can show, unless it is a gap.
    fn each_row(&self, scene: &Scene, runs: &[Run], mut visit: impl FnMut(&[Id])) {
        let mut row = Vec::new();
        for group in &scene.blocks[runs[0].block] {
            for face in scene.possible(group, &self.faces) {
                row.clear();
                row.extend(runs.iter().map(|run| group.cell(*run, face, &self.faces)));
                if !row.contains(&GAP) {
                    visit(&row);
                }
            }
        }
    }

    fn add_columns(
        &mut self,
        scene: &mut Scene,
        zipped: &Zipped,
        mut cell: impl FnMut(&[Id]) -> Id,
    ) -> Vec<Run> {
        let mut row = Vec::new();
        let column = |runs: &Vec<Run>| {
            scene.add_column(runs[0].block, &mut self.faces, |faces, group, face| {
                row.clear();
                row.extend(runs.iter().map(|run| group.cell(*run, face, faces)));
                if row.contains(&GAP) { GAP } else { cell(&row) }
            })
        };
        zipped.iter().map(column).collect()
    }

    /// Lines up the arrays in these variables. If their lengths differ, gives arrays of those lengths.
    fn zip(
        &mut self,
        scene: &mut Scene,
        arrays: &[Variable],
        is_ordered: bool,
    ) -> Attempt<Result<Zipped, Vec<Value>>> {
        if let [only] = arrays {
            return Ok(Ok(self
                .runs(scene, *only, is_ordered)?
                .into_iter()
                .map(|run| vec![run])
                .collect()));
        }
        let mut slots = Vec::new();
        for array in arrays {
            let runs = match self.term(scene, *array)? {
                Term::Ranked(..) => return Err(Need::Loop(0)),
                term => self.runs_of(scene, term)?,
            };
            slots.push(scene.hold(Term::Many(runs, Usage::Order)));
        }
        let lists = |scene: &Scene| -> Vec<Vec<Run>> {
            slots.iter().filter_map(|slot| Some(scene.get(*slot)?.runs().to_vec())).collect()
        };
        if let Some(zipped) = self.lined_up(scene, &lists(scene)) {
            return Ok(Ok(zipped));
        }
        for slot in &slots {
            answered(scene.close_gaps(*slot, &mut self.faces))?;
        }
        let length = |runs: &Vec<Run>| scene.length(runs, &self.faces).unwrap_or_default();
        let lengths: Vec<u64> = lists(scene).iter().map(length).collect();
        if lengths.iter().any(|length| *length != lengths[0]) {
            let sample = |(runs, length): (Vec<Run>, u64)| {
                let element =
                    scene.elements(&runs, &self.faces).first().copied().unwrap_or(Id::NULL);
                let mut items = Array::buffer(length)?;
                items.resize(length as usize, self.store.value(element));
                Value::array(items)
            };
            return Ok(Err(lists(scene)
                .into_iter()
                .zip(lengths)
                .map(sample)
                .collect::<Result<_, _>>()?));
        }
        loop {
            let spans: Vec<_> = lists(scene).iter().map(|runs| self.spans(scene, runs)).collect();
            let ends = || spans.iter().flatten().map(|(_, span)| span.end);
            let lacks = |spans: &[(Run, std::ops::Range<u64>)], end| {
                spans.binary_search_by_key(&end, |it| it.1.end).is_err()
            };
            let cuts: Vec<_> = (slots.iter().zip(&spans))
                .flat_map(|(slot, spans)| {
                    ends().filter(|end| lacks(spans, *end)).map(|end| (*slot, end))
                })
                .collect();
            if cuts.is_empty() {
                break;
            }
            for (slot, end) in cuts {
                self.cut_at(scene, slot, end).map_err(|_| Need::Loop(0))?;
            }
        }
        for slot in &slots {
            let runs = self
                .spans(scene, scene.get(*slot).map_or(&[], Term::runs))
                .into_iter()
                .map(|(run, _)| run);
            scene.set(*slot, Term::Many(runs.collect(), Usage::Order));
        }
        let pieces = lists(scene)[0].len();
        for piece in 0..pieces {
            for slot in &slots[1..] {
                let block = |slot| scene.get(slot).map_or(0, |term| term.runs()[piece].block);
                self.join_blocks(scene, [block(slots[0]), block(*slot)], pieces)?;
            }
        }
        self.lined_up(scene, &lists(scene)).map(Ok).ok_or(Need::Loop(0))
    }

    /// The lists side by side, if they are columns of the same rows with the same gaps.
    fn lined_up(&self, scene: &Scene, lists: &[Vec<Run>]) -> Option<Zipped> {
        let piece = |at: usize| {
            let runs: Vec<Run> = lists.iter().map(|list| list[at]).collect();
            let is_even = |group: &Group, face| {
                let is_gap = |run: &Run| group.cell(*run, face, &self.faces) == GAP;
                runs.iter().all(|run| is_gap(run) == is_gap(&runs[0]))
            };
            let is_lined_up = runs.iter().all(|run| run.block == runs[0].block)
                && (scene.blocks[runs[0].block].iter()).all(|group| {
                    scene.possible(group, &self.faces).all(|face| is_even(group, face))
                });
            is_lined_up.then_some(runs)
        };
        lists
            .iter()
            .all(|list| list.len() == lists[0].len())
            .then(|| (0..lists[0].len()).map(piece).collect())?
    }

    /// Makes one block of two that have as many rows.
    fn join_blocks(&mut self, scene: &mut Scene, [a, b]: [usize; 2], pieces: usize) -> Attempt<()> {
        if a == b {
            return Ok(());
        }
        let most_faces = |block: usize| {
            let faces = |group| scene.possible(group, &self.faces).count();
            scene.blocks[block].iter().map(faces).max().unwrap_or(1)
        };
        let has_cards = |block: usize| !scene.blocks[block].iter().all(|group| group.is_dice());
        let is_one_die = |block: usize| scene.blocks[block].len() == 1 && !has_cards(block);
        // Cards that are each asked something else would leave the stock in too many ways.
        let fits = |host, guest| {
            is_one_die(guest) && (!has_cards(host) || pieces == 1 && most_faces(guest) == 1)
        };
        let is_new_die = most_faces(a).min(most_faces(b)) > 1;
        let (host, guest) = if fits(a, b) { (a, b) } else { (b, a) };
        if !fits(host, guest)
            || most_faces(a) * most_faces(b) > MOST_PAIRED_FACES
            || is_new_die && !self.may_compose()
        {
            return Err(Need::Loop(0));
        }
        let dice = self.faces.die_count();
        scene.join(host, guest, &mut self.faces);
        self.note_composed(dice);
        Ok(())
    }

    /// `items[mask] set value`
    pub(super) fn store_where(
        &mut self,
        job: &Job,
        scene: &mut Scene,
        arrays: [Variable; 2],
        value: &Node,
    ) -> Attempt<Term> {
        let value_term = self.operand(scene, value)?;
        let is_spread = self.is_array(&value_term);
        // To keep the order, the new elements must be alike, and nothing else may see them.
        let die = match (&value_term, variable_of(value)) {
            _ if !is_spread || !job.is_ordered => None,
            (Term::Many(runs, _), Some(variable))
                if !job.interface.demands_after.is_live(variable) =>
            {
                Some(scene.as_own_die(runs, &self.faces).ok_or(Need::Evaluator)?)
            }
            (Term::Known(id), _) if self.cells_of(*id)?.is_empty() => None,
            _ => return Err(Need::Evaluator),
        };
        let (yes, no) = (self.store.intern(Value::True), self.store.intern(Value::False));
        let mask = self.runs(scene, arrays[1], true)?;
        if scene.elements(&mask, &self.faces).iter().any(|flag| ![yes, no].contains(flag)) {
            return Err(Need::Evaluator);
        }
        if !is_spread && value_term.as_known().is_none() {
            return Err(variable_of(value).map_or(Need::Evaluator, Need::Value));
        }
        let zipped = self.zip(scene, &arrays, true)?.map_err(|_| Need::Evaluator)?;
        let new = value_term.as_known().filter(|_| !is_spread).unwrap_or(GAP);
        let mut runs =
            self.add_columns(scene, &zipped, |row| if row[1] == yes { new } else { row[0] });
        if is_spread {
            let places =
                self.add_columns(scene, &zipped, |row| if row[1] == yes { yes } else { GAP });
            let values = match variable_of(value) {
                Some(variable) => self.runs(scene, variable, false)?,
                None => self.runs_of(scene, value_term)?,
            };
            answered(scene.ask_length(&[&places[..], &values].concat(), &mut self.faces))?;
            if scene.length(&places, &self.faces) != scene.length(&values, &self.faces) {
                return Err(Need::Evaluator);
            }
            if let Some(die) = die {
                if !self.may_compose() {
                    return Err(Need::Evaluator);
                }
                answered(scene.ask_cards(&places, &self.faces, |cell| cell == GAP))?;
                let (dice, gap) = (self.faces.die_count(), [(GAP, W::ONE)]);
                for (run, place) in runs.iter_mut().zip(places) {
                    let new = scene.compose(place, &mut self.faces, |it| {
                        if it == yes { &die } else { &gap[..] }
                    });
                    *run = scene.add_column(new.block, &mut self.faces, |faces, group, face| {
                        Some(group.cell(new, face, faces))
                            .filter(|it| *it != GAP)
                            .unwrap_or(group.cell(*run, face, faces))
                    });
                }
                self.note_composed(dice);
            } else {
                runs.extend(values);
            }
        }
        Ok(Term::Many(runs, Usage::Order))
    }
}
