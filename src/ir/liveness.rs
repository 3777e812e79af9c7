//! Which locals may still be read, before and after each node of a body.
//!
//! It is the usual backward walk. Capturing a local reads it, and so does a store into a part of it.

use std::sync::Arc;

use foldhash::HashMap;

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
        let mut walk = Walk {
            liveness: Self { first: body.id, points },
            heads: HashMap::default(),
            at_break: none.clone(),
            at_continue: none.clone(),
            at_return: none.clone(),
            none: none.clone(),
        };
        walk.node(body, &mut { none });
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
    /// What is live at the head of each loop. It only grows, so nested loops settle quickly.
    heads: HashMap<NodeId, Locals>,
    at_break: Locals,
    at_continue: Locals,
    at_return: Locals,
    none: Locals,
}

impl Walk {
    /// Takes `live` from after `node` to before it.
    fn node(&mut self, node: &Node, live: &mut Locals) {
        let after = live.clone();
        self.by_kind(node, live);
        let place = self.liveness.place(node.id);
        self.liveness.points[place] = (live.clone(), after);
    }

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
                settings.iter().rev().for_each(|setting| self.node(setting, live));
                node.each_own_read(&mut |read| live.put(read, true));
            }
            If { arms, otherwise } => {
                let after = live.clone();
                self.node(otherwise, live);
                for (condition, then) in arms.iter().rev() {
                    let mut taken = after.clone();
                    self.node(then, &mut taken);
                    live.join(&taken);
                    self.node(condition, live);
                }
            }
            Logic(_, left, right) => {
                let skipped = live.clone();
                self.node(right, live);
                live.join(&skipped);
                self.node(left, live);
            }
            While { condition, body } => {
                let after = std::mem::replace(live, self.none.clone());
                self.rounds(node, live, |this, live| {
                    this.loop_body(body, &after, live);
                    live.join(&after);
                    this.node(condition, live);
                });
            }
            For { variable, items, body } => {
                let after = live.clone();
                self.rounds(node, live, |this, live| {
                    this.loop_body(body, &after, live);
                    live.put((*variable).into(), false);
                });
                self.node(items, live);
            }
            Repeat { count, body } => {
                self.rounds(node, live, |this, live| this.node(body, live));
                self.node(count, live);
            }
            Callback { params, body, .. } => self.rounds(node, live, |this, live| {
                this.call_body(body, live);
                params.iter().for_each(|param| live.put((*param).into(), false));
            }),
            Inlined { body, .. } => self.call_body(body, live),
            Break => live.clone_from(&self.at_break),
            Continue => live.clone_from(&self.at_continue),
            Return(value) => {
                live.clone_from(&self.at_return);
                self.node(value, live);
            }
            Fail(_) => live.clone_from(&self.none),
            Set { target: Target::Place(place), value } => {
                live.put(place.variable, !place.path.is_empty());
                self.node(value, live);
                self.path(&place.path, live);
            }
            Set { target, value } => {
                let mut places = Vec::new();
                target.each_place(&mut |place| places.push(place));
                for place in places.into_iter().rev() {
                    live.put(place.variable, !place.path.is_empty());
                    self.path(&place.path, live);
                }
                self.node(value, live);
            }
            Const(_)
            | Read(_)
            | IsSet(_)
            | Dice(_)
            | Define { .. }
            | Quote(_)
            | Lambda(_)
            | Array(_)
            | Dict(_)
            | Unary(..)
            | Binary(..)
            | Index { .. }
            | Field { .. }
            | Block(_)
            | Apply { .. }
            | Call { .. }
            | Builtin { .. } => {
                // A callback runs after all the other arguments of its built-in.
                let mut children = node.children();
                children.sort_compact_by_key(|child| matches!(child.kind, Callback { .. }));
                children.into_iter().rev().for_each(|child| self.node(child, live));
                node.each_own_read(&mut |read| live.put(read, true));
            }
        }
    }

    fn path(&mut self, path: &[Step], live: &mut Locals) {
        for step in path.iter().rev() {
            if let Step::Index(index) = step {
                self.node(index, live);
            }
        }
    }

    /// Grows `live` until going back through one more `round` adds nothing.
    fn rounds(&mut self, of: &Node, live: &mut Locals, round: impl Fn(&mut Self, &mut Locals)) {
        self.heads.get(&of.id).into_iter().for_each(|head| live.join(head));
        loop {
            let mut before = live.clone();
            round(self, &mut before);
            before.join(live);
            if before == *live {
                break;
            }
            *live = before;
        }
        self.heads.insert(of.id, live.clone());
    }

    fn loop_body(&mut self, body: &Node, after_loop: &Locals, live: &mut Locals) {
        let at_break = std::mem::replace(&mut self.at_break, after_loop.clone());
        let at_continue = std::mem::replace(&mut self.at_continue, live.clone());
        self.node(body, live);
        (self.at_break, self.at_continue) = (at_break, at_continue);
    }

    fn call_body(&mut self, body: &Node, live: &mut Locals) {
        let at_return = std::mem::replace(&mut self.at_return, live.clone());
        self.node(body, live);
        self.at_return = at_return;
    }
}
