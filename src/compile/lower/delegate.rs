//! Leaving a call to the evaluator, when the built-in runs code and is not compiled.

use foldhash::HashSet;

use super::builtins::Arg;
use super::flow::Point;
use super::value::Val;
use super::{Assume, Flow, Lowering};
use crate::builtins::Builtin;
use crate::compile::runtime::{Delegate, Helper};
use crate::compile::types::{ARRAY, QUOTE, Ty};
use crate::compile::word::{self, Code};
use crate::ir::Reach;
use crate::sorted::SortedSet;
use crate::tree::{Local, LocalId, Node, NodeKind, Role, UnitKind};
use crate::value::CodeId;

impl<'a> Lowering<'_, 'a> {
    /// The arguments that are nodes are the evaluator's to run.
    pub fn delegate(&mut self, builtin: &'static Builtin, args: &[Arg<'a>]) -> Flow<Val> {
        let is_study = builtin.is_study();
        let (mut frame, mut given, mut nodes) = (self.locals.to_vec(), Vec::new(), Vec::new());
        let mut written = SortedSet::new();
        for (at, arg) in args.iter().enumerate() {
            match *arg {
                Arg::Value(val) if is_study || val.ty.is(QUOTE) => return self.fail(),
                Arg::Value(val) => {
                    let local = LocalId(frame.len() as u32);
                    frame.push(Local { name: "".into(), role: Role::Temporary, span: self.span });
                    nodes.push(Node::new(NodeKind::Read(local.into()), self.span));
                    given.push((local, val));
                    if val.ty.may(QUOTE) {
                        self.study.refuse("it gives a quote to a built-in that runs code");
                    }
                }
                Arg::Node(node) => {
                    let leaves = |node: &Node| {
                        matches!(
                            node.kind,
                            NodeKind::Return(_) | NodeKind::Break | NodeKind::Continue
                        )
                    };
                    if is_study && at + 1 < args.len() && node.any(leaves) {
                        self.study.refuse("it jumps out of the settings of a study");
                    }
                    let mut used = SortedSet::new();
                    node.walk(&mut |node| {
                        node.each_own_read(&mut |read| used.extend(read.as_local()))
                    });
                    node.each_write(&mut |variable| written.extend(variable.as_local()));
                    for local in used.union(&written).copied().collect::<Vec<_>>() {
                        let is_new = given.iter().all(|(other, _)| *other != local);
                        let is_set = self.env.slots[local.0 as usize].ty != Ty::NEVER;
                        if is_new && is_set && self.is_live(Point::Before(node.id), local) {
                            given.push((local, self.local(local, None)));
                        }
                    }
                    nodes.push(node.clone());
                }
            }
        }
        let node = Node::new(NodeKind::Builtin { builtin, args: nodes }, self.span);
        let reach = self.reach(&node, given.iter().map(|(_, val)| val.ty).collect());
        let holds_code = given.iter().any(|(_, val)| self.study.types.holds_code(val.ty));
        let changed =
            if holds_code || self.study.assume == Assume::Nothing { Ty::ANY } else { Ty::DATA };
        if self.study.assume == Assume::Nothing {
            self.expect_closures(&reach);
        }

        let mut globals = Vec::new();
        for id in reach.reads.union(&reach.writes) {
            let Some(at) = self.study.globals.get_index_of(id) else { continue };
            self.contents((*id).into(), None);
            // What a study sets is undone.
            let is_changed = reach.writes.contains(id) && !is_study;
            if is_changed {
                self.study.widen_global(at, changed);
            }
            let global = &self.study.globals[at];
            globals.push((*id, global.address, is_changed.then_some(global.ty)));
        }
        let is_changed = |local: &LocalId| !is_study && written.contains(local);
        let locals: Vec<_> = (given.iter())
            .map(|(local, val)| {
                (*local, is_changed(local).then(|| self.study.types.join(val.ty, changed)))
            })
            .collect();
        let words: Vec<_> = given.iter().map(|(_, val)| self.word(*val)).collect();
        let values = self.object(Ty::of(ARRAY), None, &words)?;
        let index = self.study.delegates.len() as u64;
        self.study.delegates.push(Delegate {
            node,
            frame,
            locals: locals.clone(),
            globals,
            result: changed,
        });
        let result = self.helper(Helper::Delegate, &[index.into(), values.op]);
        for (at, (local, ty)) in (0..).zip(locals) {
            if let Some(ty) = ty {
                let word = self.load_part(values, word::ITEMS + 8 * at);
                self.assign_local(local, Val::new(word, ty));
            }
        }
        Ok(Val::new(result, changed))
    }

    /// What `node` may do, with the closures that may be in values of these types or in a global.
    fn reach(&mut self, node: &Node, mut unvisited: Vec<Ty>) -> Reach {
        let (program, world) = (&self.study.module.program, &self.study.machine.world);
        let mut reach = Reach::of(node, program, world, &[]);
        let (mut seen, mut entered) = (HashSet::default(), SortedSet::new());
        loop {
            let kept = reach.reads.iter().filter_map(|id| self.study.globals.get(id));
            unvisited.extend(kept.map(|global| global.ty).filter(|ty| !seen.contains(ty)));
            let Some(ty) = unvisited.pop() else { return reach };
            let types = &self.study.types;
            if !seen.insert(ty) || !types.has_code(ty) {
                continue;
            }
            unvisited.extend(types.parts(ty).children());
            for code in types.code(ty).into_iter().filter(|code| entered.insert(*code)) {
                unvisited.extend(types.closures.get(&code).into_iter().flatten());
                let call = match code.id() {
                    CodeId::Unit(unit) => {
                        NodeKind::Lambda(crate::tree::Deferred { unit, captures: Vec::new() })
                    }
                    CodeId::Builtin(id) => {
                        NodeKind::Builtin { builtin: crate::library::by_id(id), args: Vec::new() }
                    }
                };
                let more = Reach::of(&Node::new(call, node.span), program, world, &[]);
                reach.reads.extend(more.reads);
                reach.writes.extend(more.writes);
                reach.units.extend(more.units);
            }
        }
    }

    /// Allows for any closure that the evaluator may make, with any captures.
    fn expect_closures(&mut self, reach: &Reach) {
        for id in &reach.units {
            let unit = self.study.module.program.unit(*id);
            let is_quote = unit.kind != UnitKind::Lambda && unit.param_count == 0;
            self.study.closure(
                Code::new(CodeId::Unit(*id), is_quote),
                &vec![Ty::ANY; unit.captures.len()],
            );
        }
    }
}
