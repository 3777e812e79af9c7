//! Finding the totals that the payoff is linear in, so that `best` can keep them out of the state.
//!
//! This is a backward analysis. At each point it knows, for each part of each variable, either that
//! the rest of the game may look at it, or that however the game goes the payoff holds just so many
//! times it. At a pause, a number of the second kind can be paid out as a reward and set to 0.

use foldhash::HashMap;

use super::effects::Effects;
use super::shapes::{self, as_key, field_key};
use super::step::{Action, Game, Procedure, Step, StepKind};
use crate::builtins::Primitive;
use crate::sorted::{CompactSort, SortedMap};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{self, Node, NodeKind, Place, Target, Variable};
use crate::value::Value;

/// A longer path is cut short, so that the analysis ends.
const LONGEST_PATH: usize = 5;

/// One step into a value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// A text, or a whole number from 0.
    At(Value),
    /// An index that is not known.
    Any,
    /// The sum of all the elements.
    Sum,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub path: Vec<Key>,
    /// If present, this part times a factor goes to the payoff: to one entry of it, or else to the
    /// whole. If not, the game may look at this part.
    pub pays: Option<(Option<Value>, Value)>,
}

/// In order, with one for each path and entry of the payoff.
pub type Terms = Vec<Term>;

/// `None` where no game gets to the end.
type Facts = Option<SortedMap<Variable, Terms>>;

const LOOKED_AT: &[Term] = &[Term { path: Vec::new(), pays: None }];

struct Analysis<'a> {
    effects: &'a Effects,
    labels: Vec<Facts>,
    /// The facts as each procedure starts and as it ends.
    calls: Vec<(Facts, Facts)>,
    shapes: Vec<Signature>,
    heads: HashMap<usize, Facts>,
    /// Those after `break` and `continue` in each open loop of a node.
    loops: Vec<(Facts, Facts)>,
    returns: Vec<(Facts, Terms)>,
}

struct Signature {
    params: Vec<Variable>,
    result: Variable,
    exit: Vec<Variable>,
}

/// Fills in the totals of each pause.
pub fn find(game: &mut Game, effects: &Effects) {
    let signature = |it: &Procedure| Signature {
        params: it.params.clone(),
        result: it.result,
        exit: it.exit.clone(),
    };
    let mut this = Analysis {
        effects,
        labels: vec![None; game.labels.len()],
        calls: vec![(None, None); game.procedures.len()],
        shapes: game.procedures.iter().map(signature).collect(),
        heads: HashMap::default(),
        loops: Vec::new(),
        returns: Vec::new(),
    };
    let payoff = vec![Term { path: Vec::new(), pays: Some((None, Value::Int(1))) }];
    loop {
        let before = this.calls.clone();
        this.steps(&mut game.main.steps, &mut Some([(game.main.result, payoff.clone())].into()));
        for (number, procedure) in game.procedures.iter_mut().enumerate() {
            let mut facts = this.calls[number].1.clone();
            this.steps(&mut procedure.steps, &mut facts);
            meet(&mut this.calls[number].0, &facts);
        }
        if before == this.calls {
            break;
        }
    }
    let is_paid = |(procedure, (_, exit)): (&Procedure, &(Facts, Facts))| {
        let terms = exit.as_ref().and_then(|facts| facts.get(&procedure.result));
        terms.is_some_and(|terms| terms.iter().all(|term| term.pays.is_some()))
    };
    let mut drawing = game.procedures.iter().zip(&this.calls).filter(|it| it.0.footprint.draws);
    game.recursions_are_paid = drawing.clone().next().is_some() && drawing.all(is_paid);
}

/// What is added to a part of a variable, if `node` is `a[i] += e` or `a.k -= e`.
fn addend(node: &Node) -> Option<&Node> {
    let NodeKind::Set { target: Target::Place(place), value } = &node.kind else { return None };
    let NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right) = &value.kind else {
        return None;
    };
    let part =
        place.path.iter().rev().try_fold(&**left, |part, step| match (&part.kind, step) {
            (NodeKind::Field { base, name }, tree::Step::Field(other)) if name == other => {
                Some(&**base)
            }
            (NodeKind::Index { base, index }, tree::Step::Index(other))
                if are_same(index, other) =>
            {
                Some(&**base)
            }
            _ => None,
        })?;
    (!place.path.is_empty() && shapes::as_read(part) == Some(place.variable)).then_some(right)
}

fn are_same(a: &Node, b: &Node) -> bool {
    match (&a.kind, &b.kind) {
        (NodeKind::Const(a), NodeKind::Const(b)) => a == b,
        (NodeKind::Read(a), NodeKind::Read(b)) => a == b,
        (NodeKind::Binary(op, a, b), NodeKind::Binary(other, c, d)) => {
            op == other && are_same(a, c) && are_same(b, d)
        }
        _ => false,
    }
}

/// Where two ways on from a point differ in what they pay, the part is one that the game looks at.
fn meet(facts: &mut Facts, other: &Facts) {
    let (Some(own), Some(other)) = (facts.as_mut(), other) else {
        return if facts.is_none() {
            facts.clone_from(other)
        };
    };
    other.keys().for_each(|variable| _ = own.entry(*variable).or_default());
    for (variable, terms) in own {
        let others = other.get(variable).map_or(&[][..], |it| it);
        let settled = |term: &Term, others: &[Term]| match others.contains(term) {
            true => term.clone(),
            false => Term { path: term.path.clone(), pays: None },
        };
        let extra =
            others.iter().filter(|term| !terms.contains(term)).map(|term| settled(term, &[]));
        *terms = tidied(terms.iter().map(|term| settled(term, others)).chain(extra).collect());
    }
}

/// Adds up like terms, and drops those inside a part that is looked at.
fn tidied(mut terms: Terms) -> Terms {
    for term in &mut terms {
        let is_vague = term.path.len() > LONGEST_PATH || term.path.contains(&Key::Any);
        term.pays.take_if(|_| is_vague);
        term.path.truncate(LONGEST_PATH);
    }
    terms.sort_compact();
    let mut kept: Terms = Vec::new();
    for term in terms {
        if kept.iter().any(|other| other.pays.is_none() && term.path.starts_with(&other.path)) {
            continue;
        }
        match (kept.last_mut(), &term.pays) {
            (Some(Term { path, pays: Some((entry, sum)) }), Some((other, factor)))
                if *path == term.path && entry == other =>
            {
                *sum = number(as_f64(sum) + as_f64(factor));
            }
            _ => kept.push(term),
        }
    }
    kept
}

fn as_f64(factor: &Value) -> f64 {
    factor.to_f64().unwrap_or_default()
}

fn number(x: f64) -> Value {
    Value::finite(x.clamp(f64::MIN, f64::MAX)).unwrap_or_default()
}

fn add(facts: &mut Facts, variable: Variable, terms: &[Term]) {
    if let Some(facts) = facts.as_mut().filter(|_| !terms.is_empty()) {
        let known = facts.entry(variable).or_default();
        *known = tidied([&known[..], terms].concat());
    }
}

fn kill(facts: &mut Facts, variable: Variable) -> Terms {
    facts.as_mut().and_then(|facts| facts.remove(&variable)).unwrap_or_default()
}

fn is_true(condition: &Node) -> bool {
    matches!(&condition.kind, NodeKind::Const(datum) if Value::from(datum).truth().unwrap_or(false))
}

fn key_of(index: &Node) -> Key {
    as_key(index).map_or(Key::Any, Key::At)
}

fn under(key: &Key, terms: &[Term]) -> Terms {
    let longer = |term: &Term| Term {
        path: [std::slice::from_ref(key), &term.path].concat(),
        ..term.clone()
    };
    terms.iter().map(longer).collect()
}

/// The terms of an operand of arithmetic. It may be spread over the other's elements, so a look at
/// any part is a look at all of it.
fn scaled(terms: &[Term], by: f64) -> Terms {
    let scale = |term: &Term| match &term.pays {
        Some((entry, factor)) if (as_f64(factor) * by).is_finite() => Term {
            path: term.path.clone(),
            pays: Some((entry.clone(), number(as_f64(factor) * by))),
        },
        _ => LOOKED_AT[0].clone(),
    };
    terms.iter().map(scale).collect()
}

/// The terms of the element at `key`, given those of the collection.
fn of_element(terms: &[Term], key: &Value) -> Terms {
    let pick = |term: &Term| {
        let rest = || Term { path: term.path[1..].to_vec(), pays: term.pays.clone() };
        match (term.path.first(), &term.pays) {
            (None, Some((None, factor))) => {
                Some(Term { path: Vec::new(), pays: Some((Some(key.clone()), factor.clone())) })
            }
            (Some(Key::At(other)), _) if other.kind() == key.kind() => (other == key).then(rest),
            (Some(Key::Sum), Some(_)) => Some(rest()),
            _ => Some(LOOKED_AT[0].clone()),
        }
    };
    terms.iter().filter_map(pick).collect()
}

/// The terms of something that is multiplied by `constant`, if that is made of numbers.
fn times(terms: &[Term], constant: &Node) -> Option<Terms> {
    let NodeKind::Const(constant) = &constant.kind else { return None };
    let entries: Vec<(Value, Value)> = match Value::from(constant) {
        Value::Array(items) => (0_usize..).map(Value::from).zip(items.iter().cloned()).collect(),
        Value::Dict(dict) => dict.iter().map(|(key, item)| (key.clone(), item.clone())).collect(),
        single => return Some(scaled(terms, single.to_f64()?)),
    };
    let each = |(key, factor): &(Value, Value)| {
        Some(under(&Key::At(key.clone()), &scaled(&of_element(terms, key), factor.to_f64()?)))
    };
    let all = entries.iter().map(each).collect::<Option<Vec<_>>>()?.concat();
    all.iter().all(|term| term.pays.is_some()).then_some(all)
}

impl Analysis<'_> {
    fn steps(&mut self, steps: &mut [Step], facts: &mut Facts) {
        for step in steps.iter_mut().rev() {
            match &mut step.kind {
                StepKind::Part(steps) => self.steps(steps, facts),
                StepKind::Scope { end, steps, .. } => {
                    self.labels[end.0 as usize] = facts.clone();
                    self.steps(steps, facts);
                }
                StepKind::Leave(label) => facts.clone_from(&self.labels[label.0 as usize]),
                StepKind::Loop { steps, .. } => {
                    *facts = self.heads.remove(&step.id).flatten();
                    self.settle(facts, |this, facts| this.steps(steps, facts));
                    self.heads.insert(step.id, facts.clone());
                }
                StepKind::Act(action) => self.action(action, facts),
            }
        }
    }

    /// Takes `facts` back through `round` until nothing changes.
    fn settle(&mut self, facts: &mut Facts, mut round: impl FnMut(&mut Self, &mut Facts)) {
        loop {
            let mut before = facts.clone();
            round(self, &mut before);
            meet(&mut before, facts);
            if before == std::mem::replace(facts, before.clone()) {
                return;
            }
        }
    }

    fn action(&mut self, action: &mut Action, facts: &mut Facts) {
        let wanted = action.target().map(|target| kill(facts, target)).unwrap_or_default();
        match action {
            Action::Evaluate(node) => return self.visit(node, &[], facts),
            Action::Test { condition, .. } if is_true(condition) => {}
            Action::Test { otherwise, .. } => meet(facts, &self.labels[otherwise.0 as usize]),
            Action::Pause(pause) => {
                pause.reads().for_each(|read| add(facts, read, LOOKED_AT));
                let totals = facts
                    .iter()
                    .flatten()
                    .filter(|(_, it)| it.iter().any(|term| term.pays.is_some()));
                pause.totals = totals.map(|(variable, terms)| (*variable, terms.clone())).collect();
            }
            Action::Attempt(attempt) => {
                meet(facts, &self.labels[attempt.suspended.0 as usize]);
                add(facts, attempt.trail, LOOKED_AT);
                return self.opaque(&attempt.node, facts);
            }
            Action::Call { procedure, args, .. } => self.call(*procedure, args, wanted, facts),
            Action::Pool { element, steps, .. } | Action::Each { element, steps, .. } => self
                .settle(facts, |this, facts| {
                    add(facts, *element, LOOKED_AT);
                    this.steps(steps, facts);
                }),
            _ => {}
        }
        action.node().into_iter().for_each(|node| self.visit(node, LOOKED_AT, facts));
    }

    /// A procedure has one set of facts, which every call of it must agree with.
    fn call(&mut self, number: usize, args: &[Variable], wanted: Terms, facts: &mut Facts) {
        let (Signature { params, result, exit }, (entry, after)) =
            (&self.shapes[number], &mut self.calls[number]);
        if facts.is_none() {
            return;
        }
        let given = exit
            .iter()
            .map(|it| (*it, if it == result { wanted.clone() } else { kill(facts, *it) }));
        meet(after, &Some(given.filter(|(_, terms)| !terms.is_empty()).collect()));
        let Some(entry) = entry else { return *facts = None };
        for (variable, terms) in entry {
            let position = params.iter().position(|param| param == variable);
            add(facts, position.map_or(*variable, |at| args[at]), terms);
        }
    }

    /// For code that may do anything with what it touches.
    fn opaque(&self, node: &Node, facts: &mut Facts) {
        let footprint = self.effects.of(node);
        let is_used = |it: &&Variable| facts.as_ref().is_some_and(|facts| facts.contains_key(it));
        let touched: Vec<Variable> =
            footprint.writes.iter().filter(is_used).chain(&footprint.reads).copied().collect();
        touched.into_iter().for_each(|variable| add(facts, variable, LOOKED_AT));
    }

    /// Takes `facts` from after `node` to before it. `wanted` has the terms of its value.
    fn visit(&mut self, node: &Node, wanted: &[Term], facts: &mut Facts) {
        if shapes::is_study(node) {
            return self.opaque(node, facts);
        }
        if self.effects.hidden(node).is_some() || !self.visit_known(node, wanted, facts) {
            // Its parts may run in any order, any number of times, and may jump.
            if shapes::jumps_out(node) {
                let exits = self.loops.last().into_iter().flat_map(|(a, b)| [a, b]);
                exits.chain(self.returns.last().map(|it| &it.0)).for_each(|exit| meet(facts, exit));
            }
            self.opaque(node, facts);
        }
    }

    /// False, with nothing done, if it has no rule for `node`.
    fn visit_known(&mut self, node: &Node, wanted: &[Term], facts: &mut Facts) -> bool {
        match &node.kind {
            NodeKind::Read(variable) => add(facts, *variable, wanted),
            NodeKind::Fail(_) => *facts = None,
            NodeKind::Block(statements) => {
                for (from_end, statement) in statements.iter().rev().enumerate() {
                    self.visit(statement, if from_end == 0 { wanted } else { &[] }, facts);
                }
            }
            NodeKind::If { arms, otherwise } => {
                let after = facts.clone();
                self.visit(otherwise, wanted, facts);
                for (condition, then) in arms.iter().rev() {
                    let mut taken = after.clone();
                    self.visit(then, wanted, &mut taken);
                    meet(facts, &taken);
                    self.visit(condition, LOOKED_AT, facts);
                }
            }
            NodeKind::Logic(_, left, right) => {
                let skipped = facts.clone();
                self.visit(right, LOOKED_AT, facts);
                meet(facts, &skipped);
                self.visit(left, LOOKED_AT, facts);
            }
            NodeKind::While { condition, body } => {
                self.visit_loop(body, facts, |this, after, facts| {
                    if !is_true(condition) {
                        meet(facts, after);
                    }
                    this.visit(condition, LOOKED_AT, facts);
                })
            }
            NodeKind::For { variable, items, body } => {
                self.visit_loop(body, facts, |_, after, facts| {
                    kill(facts, (*variable).into());
                    meet(facts, after);
                });
                self.visit(items, LOOKED_AT, facts);
            }
            NodeKind::Break if let Some((after, _)) = self.loops.last() => facts.clone_from(after),
            NodeKind::Continue if let Some((_, head)) = self.loops.last() => facts.clone_from(head),
            NodeKind::Return(value) if let Some((after, wanted)) = self.returns.last().cloned() => {
                *facts = after;
                self.visit(value, &wanted, facts);
            }
            NodeKind::Inlined { body, .. } => {
                self.returns.push((facts.clone(), wanted.to_vec()));
                self.visit(body, wanted, facts);
                self.returns.pop();
            }
            NodeKind::Set { target: Target::Place(place), value } => {
                self.visit_store(node, place, value, wanted, facts)
            }
            NodeKind::Set { target: Target::Each(targets), value } => {
                let Some(variables) =
                    targets.iter().map(shapes::as_whole).collect::<Option<Vec<_>>>()
                else {
                    return false;
                };
                let each = |(at, variable): (usize, &Variable)| {
                    under(&Key::At(at.into()), &kill(facts, *variable))
                };
                let terms: Terms = variables.iter().enumerate().rev().flat_map(each).collect();
                self.visit(value, &[&terms[..], wanted].concat(), facts);
            }
            NodeKind::Index { base, index } => {
                self.visit(index, LOOKED_AT, facts);
                self.visit(base, &under(&key_of(index), wanted), facts);
            }
            NodeKind::Field { base, name } => {
                self.visit(base, &under(&Key::At(field_key(name)), wanted), facts)
            }
            NodeKind::Array(items) => {
                for (at, item) in items.iter().enumerate().rev() {
                    self.visit(item, &of_element(wanted, &at.into()), facts);
                }
            }
            NodeKind::Dict(entries) if entries.iter().all(|(key, _)| as_key(key).is_some()) => {
                let mut later = Vec::new();
                for (key, item) in
                    entries.iter().rev().filter_map(|(key, item)| Some((as_key(key)?, item)))
                {
                    let terms =
                        if later.contains(&key) { Vec::new() } else { of_element(wanted, &key) };
                    self.visit(item, &terms, facts);
                    later.push(key);
                }
            }
            _ => {
                let Some(operands) = operands(node, wanted) else { return false };
                operands
                    .into_iter()
                    .rev()
                    .for_each(|(operand, terms)| self.visit(operand, &terms, facts));
            }
        }
        true
    }

    /// `head` takes the facts back over the test of the loop, given those after the loop.
    fn visit_loop(
        &mut self,
        body: &Node,
        facts: &mut Facts,
        head: impl Fn(&mut Self, &Facts, &mut Facts),
    ) {
        let after = facts.take();
        self.settle(facts, |this, facts| {
            this.loops.push((after.clone(), facts.clone()));
            this.visit(body, &[], facts);
            this.loops.pop();
            head(this, &after, facts);
        });
    }

    fn visit_store(
        &mut self,
        node: &Node,
        place: &Place,
        value: &Node,
        wanted: &[Term],
        facts: &mut Facts,
    ) {
        if place.path.is_empty() {
            let terms = tidied([&kill(facts, place.variable)[..], wanted].concat());
            return self.visit(value, &terms, facts);
        }
        let key = |step: &tree::Step| match step {
            tree::Step::Index(index) => key_of(index),
            tree::Step::Field(name) => Key::At(field_key(name)),
        };
        let path: Vec<Key> = place.path.iter().map(key).collect();
        match addend(node).filter(|it| wanted.is_empty() && self.effects.of(it).writes.is_empty()) {
            Some(addend) => self.visit(addend, LOOKED_AT, facts),
            None => {
                add(facts, place.variable, &[Term { path, pays: None }]);
                self.visit(value, LOOKED_AT, facts);
            }
        }
        for step in place.path.iter().rev() {
            if let tree::Step::Index(index) = step {
                self.visit(index, LOOKED_AT, facts);
            }
        }
    }
}

/// The operands of an operator or a built-in that runs each once, in order, with their terms.
fn operands<'a>(node: &'a Node, wanted: &[Term]) -> Option<Vec<(&'a Node, Terms)>> {
    let same = || scaled(wanted, 1.0);
    let is_sum = |term: &Term| term.pays.is_some() && term.path.first() == Some(&Key::Sum);
    Some(match &node.kind {
        NodeKind::Unary(UnaryOp::Negate, only) => vec![(&**only, scaled(wanted, -1.0))],
        NodeKind::Binary(BinaryOp::Add, a, b) => vec![(&**a, same()), (&**b, same())],
        NodeKind::Binary(BinaryOp::Subtract, a, b) => {
            vec![(&**a, same()), (&**b, scaled(wanted, -1.0))]
        }
        NodeKind::Binary(BinaryOp::Multiply, a, b) if let Some(terms) = times(wanted, b) => {
            vec![(&**a, terms)]
        }
        NodeKind::Binary(BinaryOp::Multiply, a, b) if let Some(terms) = times(wanted, a) => {
            vec![(&**b, terms)]
        }
        NodeKind::Binary(BinaryOp::Divide, a, b)
            if let NodeKind::Const(divisor) = &b.kind
                && let Some(divisor) = Value::from(divisor).to_f64() =>
        {
            vec![(&**a, scaled(wanted, 1.0 / divisor))]
        }
        NodeKind::Builtin { builtin, args }
            if let ([items], true) = (&args[..], builtin.is(Primitive::Sum))
                && wanted.iter().all(|it| it.pays.is_some()) =>
        {
            vec![(super::intrinsics::unguarded(items), under(&Key::Sum, wanted))]
        }
        NodeKind::Builtin { builtin, args }
            if let ([items, item], true) = (&args[..], builtin.is(Primitive::Append))
                && wanted.iter().all(is_sum) =>
        {
            vec![(items, wanted.to_vec()), (item, of_element(wanted, &Value::Null))]
        }
        NodeKind::Builtin { builtin, args }
            if builtin.is(Primitive::Values) && wanted.iter().all(is_sum) =>
        {
            args.iter().map(|items| (items, wanted.to_vec())).collect()
        }
        NodeKind::Builtin { builtin, .. } if builtin.callback.is_some() => return None,
        NodeKind::Unary(..) | NodeKind::Binary(..) | NodeKind::Builtin { .. } => {
            node.children().into_iter().map(|child| (child, LOOKED_AT.to_vec())).collect()
        }
        _ => return None,
    })
}
