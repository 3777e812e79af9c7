//! The backward walk through one node: given what matters after it, what matters before.

use foldhash::{HashMap, HashSet};

use super::Doubts;
use super::demand::{Demand, Demands, Elements};
use super::effects::{Effects, reads_here};
use super::laziness::Laziness;
use super::shapes::{self, apply};
use crate::builtins::{Builtin, InStudy};
use crate::tree::{LocalId, Node, NodeKind};

/// A node's identity. Nothing moves while the analysis runs.
type Address = *const Node;

pub struct Uses<'a> {
    pub effects: &'a Effects,
    pub doubts: &'a Doubts,
    pub lazy: &'a Laziness,
    /// The doubts that this walk has found, which call for a new plan.
    pub found: Doubts,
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

/// What matters of the elements of an array, if `each` matters of the variable that takes them.
pub fn as_elements(each: Option<Demand>) -> Elements {
    each.map_or(Elements::Whole, |each| each.as_elements())
}

impl<'a> Uses<'a> {
    pub fn new(effects: &'a Effects, doubts: &'a Doubts, lazy: &'a Laziness) -> Self {
        Self {
            effects,
            doubts,
            lazy,
            found: Doubts::default(),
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
        self.needed.insert(node);
        let is_check = super::intrinsics::UNPACKS.is_called_by(node);
        let mut wanted = wanted.cloned().or(is_check.then_some(Demand::WHOLE));
        if shapes::is_study(node) {
            let footprint = self.effects.of(node);
            node.walk(&mut |node| _ = self.needed.insert(node));
            return footprint.reads.iter().for_each(|read| live.add(*read, &Demand::WHOLE));
        }
        if let Some(hidden) = self.effects.hidden(node) {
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
                    each = live.kill((*variable).into());
                });
                self.visit(items, Some(&whole.clone().with(as_elements(each))), live);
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
                live.kill((*global).into());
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
                hidden.reads.iter().for_each(|read| live.add(*read, &Demand::WHOLE));
            }
            this.visit_call(body, Some(wanted), live);
            let mut kill = |param: &LocalId| live.kill((*param).into());
            first = params.iter().rev().map(&mut kill).collect::<Vec<_>>().pop().flatten();
        });
        first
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
                if builtin.effect.checks() || builtin.effect.in_study() == InStudy::Refused =>
            {
                true
            }
            NodeKind::Fail(_) => true,
            _ => self.effects.hidden(node).is_some(),
        }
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
