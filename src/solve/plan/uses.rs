//! The backward walk through one node: given what matters after it, what matters before.

use foldhash::{HashMap, HashSet};

use super::demand::{Demand, Demands, Elements, Subject, View, union};
use super::effects::{Effects, reads_here};
use super::shapes::{self, apply};
use super::{Doubt, Doubts};
use crate::builtins::{Builtin, Effect};
use crate::tree::{LocalId, Node, NodeKind, Variable};

/// A node's identity. Nothing moves while the analysis runs.
type Address = *const Node;

pub struct Uses<'a> {
    pub effects: &'a Effects,
    pub doubts: &'a Doubts,
    /// The doubts that this walk has found, which call for a new plan.
    pub found: Doubts,
    pub views: Vec<View>,
    view_numbers: HashMap<(Address, Subject), usize>,
    /// Whether the walk is inside a function of one card.
    is_in_view: bool,
    needed: HashSet<Address>,
    /// The check that each assumption about an operand calls for.
    guards: HashMap<Address, &'static Builtin>,
    /// What matters at the head of each loop. It only grows, so nested loops settle quickly.
    heads: HashMap<Address, Demands>,
    /// What matters after `break` and after `continue`, in each open loop.
    loops: Vec<(Demands, Demands)>,
    /// What matters after `return`, and of its value, in each open call.
    returns: Vec<(Demands, Option<Demand>)>,
}

impl<'a> Uses<'a> {
    pub fn new(effects: &'a Effects, doubts: &'a Doubts) -> Self {
        Self {
            effects,
            doubts,
            found: Doubts::default(),
            views: Vec::new(),
            view_numbers: HashMap::default(),
            is_in_view: false,
            needed: HashSet::default(),
            guards: HashMap::default(),
            heads: HashMap::default(),
            loops: Vec::new(),
            returns: Vec::new(),
        }
    }

    /// Takes `live` from after `node` to before it. `wanted` is the demand on its value.
    pub fn visit(&mut self, node: &Node, wanted: Option<&Demand>, live: &mut Demands) {
        if wanted.is_none() && self.is_idle(node, live) {
            return;
        }
        let Some(card) = self.only_input(node).filter(|_| wanted.is_some()) else {
            return self.visit_needed(node, wanted, live);
        };
        let later = live.get(card).map_or(Some(Vec::new()), |demand| demand.seen.clone());
        self.is_in_view = true;
        self.visit_needed(node, wanted, live);
        self.is_in_view = false;
        let view = self.view(node, Subject::Element(card), live);
        if let Some(demand) = live.0.get_mut(&card) {
            demand.seen = later.zip(view).map(|(later, view)| union(&later, &[view]));
        }
    }

    /// The variable, if `node` is a function of just one, which may hold a card from a deck. Cards
    /// that agree in all such functions are one kind.
    fn only_input(&self, node: &Node) -> Option<Variable> {
        if self.is_in_view || self.effects.decks.is_empty() || node.children().is_empty() {
            return None;
        }
        let footprint = self.effects.of(node);
        let is_function =
            footprint.reads.len() == 1 && footprint.writes.is_empty() && !shapes::jumps_out(node);
        footprint
            .reads
            .first()
            .copied()
            .filter(|read| is_function && !self.effects.decks.contains(read))
    }

    fn visit_needed(&mut self, node: &Node, wanted: Option<&Demand>, live: &mut Demands) {
        self.needed.insert(node);
        let mut wanted = wanted.cloned();
        if let Some(wanted) = wanted.as_mut().filter(|wanted| !wanted.views().is_empty()) {
            self.effects.of(node).writes.iter().for_each(|written| self.outdate(wanted, *written));
        }
        if shapes::is_study(node) {
            let footprint = self.effects.of(node);
            node.walk(&mut |node| _ = self.needed.insert(node));
            return footprint.reads.iter().for_each(|read| live.add(*read, &Demand::WHOLE));
        }
        if let Some(hidden) = self.effects.hidden(node) {
            hidden.writes.iter().for_each(|written| self.outdate_all(live, *written));
            hidden.reads.iter().for_each(|read| live.add(*read, &Demand::WHOLE));
            wanted = Some(Demand::WHOLE);
        } else if let Some(wanted) = &wanted
            && self.visit_array_operation(node, wanted, live)
        {
            return;
        }
        self.visit_structure(node, wanted.as_ref(), live);
    }

    fn visit_structure(&mut self, node: &Node, wanted: Option<&Demand>, live: &mut Demands) {
        let whole = &Demand::WHOLE;
        match &node.kind {
            NodeKind::Read(variable) => live.add(*variable, wanted.unwrap_or(whole)),
            NodeKind::Block(statements) => {
                for (from_end, statement) in statements.iter().rev().enumerate() {
                    self.visit(statement, wanted.filter(|_| from_end == 0), live);
                }
            }
            NodeKind::If { arms, otherwise } => {
                let after = live.clone();
                self.visit(otherwise, wanted, live);
                for (condition, then) in arms.iter().rev() {
                    let mut taken = after.clone();
                    self.visit(then, wanted, &mut taken);
                    live.join(&taken);
                    self.visit(condition, Some(whole), live);
                }
            }
            NodeKind::Logic(_, left, right) => {
                let skipped = live.clone();
                self.visit(right, Some(whole), live);
                live.join(&skipped);
                self.visit(left, Some(whole), live);
            }
            NodeKind::While { condition, body } => {
                self.visit_loop(node, live, |this, after, live| {
                    this.visit_body(body, after, live);
                    live.join(after);
                    this.visit(condition, Some(whole), live);
                })
            }
            NodeKind::For { variable, items, body } => {
                let mut each = None;
                self.visit_loop(node, live, |this, after, live| {
                    this.visit_body(body, after, live);
                    each = this.kill((*variable).into(), live);
                });
                self.visit(items, Some(&whole.clone().with(self.steady_elements(each))), live);
            }
            NodeKind::Repeat { count, body } => {
                let each = wanted.map(Demand::on_element);
                self.visit_loop(node, live, |this, _, live| this.visit(body, each.as_ref(), live));
                self.visit(count, Some(whole), live);
            }
            NodeKind::Break => *live = self.loops.last().expect("it is in a loop").0.clone(),
            NodeKind::Continue => *live = self.loops.last().expect("it is in a loop").1.clone(),
            NodeKind::Return(value) => {
                let (after, wanted) = self.returns.last().expect("it is in a call").clone();
                *live = after;
                self.visit(value, wanted.as_ref(), live);
            }
            NodeKind::Inlined { body, .. } => self.visit_call(body, wanted, live),
            NodeKind::Set { target, value } => self.visit_store(target, value, wanted, live),
            NodeKind::Define { global, .. } => {
                self.kill((*global).into(), live);
                reads_here(node).into_iter().for_each(|captured| live.add(captured, whole));
            }
            _ => {
                // A function is called after all the other arguments are evaluated.
                let (functions, others): (Vec<&Node>, _) = node
                    .children()
                    .into_iter()
                    .partition(|child| matches!(child.kind, NodeKind::Callback { .. }));
                functions
                    .into_iter()
                    .for_each(|function| _ = self.visit_function(function, whole, live));
                others.into_iter().rev().for_each(|child| self.visit(child, Some(whole), live));
                reads_here(node).into_iter().for_each(|read| live.add(read, whole));
            }
        }
    }

    /// What matters of the elements of an array, if `each` matters of the variable that takes them.
    /// The loop may change what a view reads, so none is kept.
    pub fn steady_elements(&self, each: Option<Demand>) -> Elements {
        each.map_or(Elements::Whole, |mut each| {
            each.drop_views(|view| !self.views[view].reads.is_empty());
            each.as_elements()
        })
    }

    /// Finds what matters at the head of a loop. `round` takes that back through one round, given
    /// what matters after the loop.
    fn visit_loop(
        &mut self,
        node: &Node,
        live: &mut Demands,
        mut round: impl FnMut(&mut Self, &Demands, &mut Demands),
    ) {
        let after = live.clone();
        live.join(self.heads.entry(node).or_default());
        loop {
            let mut before = live.clone();
            round(self, &after, &mut before);
            before.join(live);
            if before == *live {
                break;
            }
            *live = before;
        }
        self.heads.insert(node, live.clone());
    }

    fn visit_body(&mut self, body: &Node, after: &Demands, live: &mut Demands) {
        self.loops.push((after.clone(), live.clone()));
        self.visit(body, None, live);
        self.loops.pop();
    }

    fn visit_call(&mut self, body: &Node, wanted: Option<&Demand>, live: &mut Demands) {
        self.returns.push((live.clone(), wanted.cloned()));
        self.visit(body, wanted, live);
        self.returns.pop();
    }

    /// Visits a function that a built-in calls any number of times, and gives the demand on its
    /// first parameter.
    pub fn visit_function(
        &mut self,
        function: &Node,
        wanted: &Demand,
        live: &mut Demands,
    ) -> Option<Demand> {
        let NodeKind::Callback { params, body, .. } = &function.kind else { return None };
        self.needed.insert(function);
        let (mut first, hidden) = (None, self.effects.hidden(function));
        self.visit_loop(function, live, |this, _, live| {
            if let Some(hidden) = hidden {
                hidden.writes.iter().for_each(|written| this.outdate_all(live, *written));
                hidden.reads.iter().for_each(|read| live.add(*read, &Demand::WHOLE));
            }
            this.visit_call(body, Some(wanted), live);
            let mut kill = |param: &LocalId| this.kill((*param).into(), live);
            first = params.iter().rev().map(&mut kill).collect::<Vec<_>>().pop().flatten();
        });
        first
    }

    /// Passes back over a store to the whole of `variable`, and gives the demand on what is stored.
    pub fn kill(&self, variable: Variable, live: &mut Demands) -> Option<Demand> {
        self.outdate_all(live, variable);
        live.0.remove(&variable)
    }

    pub fn outdate_all(&self, live: &mut Demands, written: Variable) {
        if !self.views.is_empty() {
            live.0.values_mut().for_each(|demand| self.outdate(demand, written));
        }
    }

    pub fn outdate(&self, demand: &mut Demand, written: Variable) {
        demand.drop_views(|view| self.views[view].reads.contains(&written));
    }

    /// Whether leaving `node` out would change nothing but its value, and errors.
    pub fn is_idle(&self, node: &Node, live: &Demands) -> bool {
        let mut writes_live = false;
        node.each_write(&mut |variable| writes_live |= live.is_live(variable));
        !writes_live && !shapes::jumps_out(node) && !node.any(|node| self.may_stop(node))
    }

    fn may_stop(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Builtin { builtin, .. }
                if builtin.effect.checks() || builtin.effect == Effect::Interacts =>
            {
                true
            }
            NodeKind::Fail(_) => true,
            _ => self.effects.hidden(node).is_some(),
        }
    }

    /// The number of `node` as a view, if it is pure. `live` is what matters before it.
    pub fn view(&mut self, node: &Node, subject: Subject, live: &Demands) -> Option<usize> {
        let footprint = self.effects.of(node);
        let is_input = |read: &Variable| live.is_live(*read) && Some(*read) != subject.variable();
        let reads: Vec<Variable> = footprint.reads.iter().copied().filter(is_input).collect();
        let is_pure = !footprint.draws
            && !node.any(|node| self.may_stop(node))
            && !footprint.writes.iter().any(|written| live.is_live(*written))
            && !reads.iter().any(|read| self.effects.decks.contains(read));
        if !is_pure {
            return None;
        }
        let next = self.views.len();
        let number = *self.view_numbers.entry((node, subject)).or_insert(next);
        if number == next {
            self.views.push(View { node: node.clone(), subject, reads: Vec::new() });
        }
        let view = &mut self.views[number];
        view.reads.extend(reads);
        view.reads.sort_unstable();
        view.reads.dedup();
        Some(number)
    }

    /// Notes the doubt, if the plan has bet against it.
    pub fn settle_bet(&mut self, doubt: Doubt) {
        self.found.extend(self.effects.bets.get(&doubt));
    }

    pub fn guard(&mut self, operand: &Node, check: &'static Builtin) {
        self.guards.insert(operand, check);
    }

    /// Keeps a node that a rule passes through without visiting it.
    pub fn keep(&mut self, node: &Node) {
        self.needed.insert(node);
    }

    /// Drops the parts of `node` that turned out not to matter, and adds the guards.
    pub fn edit(&self, node: &mut Node) {
        let (address, span): (Address, _) = (node, node.span);
        if !self.needed.contains(&address) {
            *node = Node::null(span);
            return;
        }
        node.each_child_mut(&mut |child| self.edit(child));
        if let Some(check) = self.guards.get(&address) {
            *node = apply(check, vec![std::mem::replace(node, Node::null(span))], span);
        }
    }
}
