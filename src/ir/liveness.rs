//! Which locals may still be read, before and after each node of a body.
//!
//! Capturing a local reads it, and so does a store into a part of it.

use std::sync::Arc;

use super::{Backward, Flow};
use crate::sorted::CompactSort;
use crate::tree::{LocalId, Node, NodeId, NodeKind, Step, Target, Variable};

/// For a body whose nodes are numbered.
pub struct Liveness {
    first: NodeId,
    /// What is live before and after each node, by its id less `first`.
    points: Vec<(Locals, Locals)>,
}

/// A set of locals. Most nodes leave it as it is, and so share it.
#[derive(Clone, PartialEq, Eq)]
struct Locals(Arc<[u64]>);

impl Locals {
    fn contains(&self, local: LocalId) -> bool {
        self.0[local.0 as usize / 64] >> (local.0 % 64) & 1 == 1
    }

    fn put(&mut self, variable: Variable, is_live: bool) {
        if let Some(local) = variable.as_local().filter(|local| self.contains(*local) != is_live) {
            Arc::make_mut(&mut self.0)[local.0 as usize / 64] ^= 1 << (local.0 % 64);
        }
    }

    fn join(&mut self, other: &Self) {
        if self.0.iter().zip(&*other.0).any(|(own, other)| other & !own != 0) {
            self.0 = self.0.iter().zip(&*other.0).map(|(own, other)| own | other).collect();
        }
    }
}

impl Liveness {
    pub fn of(body: &Node, local_count: usize) -> Self {
        let none = Locals(vec![0; local_count.div_ceil(64)].into());
        let mut last = body.id;
        body.walk(&mut |node| last = last.max(node.id));
        let points = vec![(none.clone(), none.clone()); (last.0 - body.id.0) as usize + 1];
        let mut walk =
            Walk { liveness: Self { first: body.id, points }, flow: Flow::new(none.clone()) };
        walk.visit(body, &(), &mut { none });
        walk.liveness
    }

    pub fn is_live_before(&self, node: NodeId, local: LocalId) -> bool {
        self.points[self.place(node)].0.contains(local)
    }

    /// After the body of a loop is the head of that loop.
    pub fn is_live_after(&self, node: NodeId, local: LocalId) -> bool {
        self.points[self.place(node)].1.contains(local)
    }

    pub fn live_after(&self, node: NodeId) -> impl Iterator<Item = LocalId> {
        let words = (0..).zip(&*self.points[self.place(node)].1.0).filter(|(_, word)| **word != 0);
        words.flat_map(|(at, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| LocalId(at * 64 + bit))
        })
    }

    fn place(&self, node: NodeId) -> usize {
        (node.0 - self.first.0) as usize
    }
}

struct Walk {
    liveness: Liveness,
    flow: Flow<Self>,
}

impl Backward for Walk {
    type Live = Locals;
    type Wanted = ();

    const WHOLE: () = ();

    fn flow(&mut self) -> &mut Flow<Self> {
        &mut self.flow
    }

    fn join(live: &mut Locals, other: &Locals) {
        live.join(other);
    }

    fn kill(live: &mut Locals, variable: Variable) {
        live.put(variable, false);
    }

    fn on_element((): &()) {}

    fn on_array((): ()) {}

    fn visit(&mut self, node: &Node, (): &(), live: &mut Locals) {
        let after = live.clone();
        if !self.control(node, &(), live) {
            self.by_kind(node, live);
        }
        let place = self.liveness.place(node.id);
        self.liveness.points[place] = (live.clone(), after);
    }
}

impl Walk {
    fn by_kind(&mut self, node: &Node, live: &mut Locals) {
        use NodeKind::*;
        match &node.kind {
            // A nested study may run any number of times, and what it sets is undone.
            _ if let Some((settings, trial)) = node.study() => {
                trial.walk(&mut |inner| inner.each_own_read(&mut |read| live.put(read, true)));
                trial.walk(&mut |inner| {
                    let place = self.liveness.place(inner.id);
                    self.liveness.points[place] = (live.clone(), live.clone());
                });
                settings.iter().rev().for_each(|setting| self.visit(setting, &(), live));
                node.each_own_read(&mut |read| live.put(read, true));
            }
            Callback { params, body, .. } => {
                let nothing = self.flow.nothing.clone();
                self.calls((params, body), &(), &nothing, live);
            }
            Fail(_) => live.clone_from(&self.flow.nothing),
            Set { target: Target::Place(place), value } => {
                live.put(place.variable, !place.path.is_empty());
                self.visit(value, &(), live);
                self.path(&place.path, live);
            }
            Set { target, value } => {
                let mut places = Vec::new();
                target.each_place(&mut |place| places.push(place));
                for place in places.into_iter().rev() {
                    live.put(place.variable, !place.path.is_empty());
                    self.path(&place.path, live);
                }
                self.visit(value, &(), live);
            }
            _ => {
                // A callback runs after all the other arguments of its built-in.
                let mut children = node.children();
                children.sort_compact_by_key(|child| matches!(child.kind, Callback { .. }));
                children.into_iter().rev().for_each(|child| self.visit(child, &(), live));
                node.each_own_read(&mut |read| live.put(read, true));
            }
        }
    }

    fn path(&mut self, path: &[Step], live: &mut Locals) {
        for step in path.iter().rev() {
            if let Step::Index(index) = step {
                self.visit(index, &(), live);
            }
        }
    }
}
