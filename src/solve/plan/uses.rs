//! The middle end's backward walk through a node, with a [`Demand`] on each live variable.

use foldhash::{HashMap, HashSet};

use super::Doubts;
use super::demand::{Demand, Demands, Elements};
use super::effects::{Effects, reads_here};
use super::laziness::Laziness;
use super::shapes::{self, apply};
use crate::builtins::{Builtin, InStudy};
use crate::ir::{Backward, Flow};
use crate::tree::{Node, NodeKind, Variable};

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
    flow: Flow<Self>,
}

/// What matters of the elements of an array, if `each` matters of the variable that takes them.
pub fn as_elements(each: Option<Demand>) -> Elements {
    each.map_or(Elements::Whole, |each| each.as_elements())
}

impl Backward for Uses<'_> {
    type Live = Demands;
    type Wanted = Option<Demand>;

    const WHOLE: Option<Demand> = Some(Demand::WHOLE);

    fn flow(&mut self) -> &mut Flow<Self> {
        &mut self.flow
    }

    fn join(live: &mut Demands, other: &Demands) {
        live.join(other);
    }

    fn kill(live: &mut Demands, variable: Variable) -> Option<Demand> {
        live.kill(variable)
    }

    fn on_element(array: &Option<Demand>) -> Option<Demand> {
        array.as_ref().map(Demand::on_element)
    }

    fn on_array(element: Option<Demand>) -> Option<Demand> {
        Some(Demand::WHOLE.with(as_elements(element)))
    }

    fn visit(&mut self, node: &Node, wanted: &Option<Demand>, live: &mut Demands) {
        Uses::visit(self, node, wanted.as_ref(), live);
    }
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
            flow: Flow::new(Demands::default()),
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
        if !self.control(node, &wanted, live) {
            self.visit_structure(node, wanted.as_ref(), live);
        }
    }

    fn visit_structure(&mut self, node: &Node, wanted: Option<&Demand>, live: &mut Demands) {
        let whole = &Demand::WHOLE;
        match &node.kind {
            NodeKind::Read(variable) => live.add(*variable, wanted.unwrap_or(whole)),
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
        let mut always = Demands::default();
        for read in self.effects.hidden(function).into_iter().flat_map(|hidden| &hidden.reads) {
            always.add(*read, &Demand::WHOLE);
        }
        self.calls((params, body), &Some(wanted.clone()), &always, live)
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
