//! Which definitions use which globals, directly or through others.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::survey::{Meaning, Survey};
use crate::tree::{Node, NodeKind, Variable};
use crate::world::GlobalId;

type Globals = HashSet<GlobalId>;

pub struct Usage<'a> {
    pub survey: &'a Survey<'a>,
    /// For each global, the definitions that read or call it; `None` stands for top-level code.
    readers: HashMap<GlobalId, HashSet<Option<GlobalId>>>,
    writers: HashMap<GlobalId, HashSet<Option<GlobalId>>>,
    /// The globals that always hold a definition, which may draw.
    rolling: Globals,
    users: RefCell<HashMap<GlobalId, Rc<Globals>>>,
}

impl<'a> Usage<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        let (readers, writers, rolling, users) = Default::default();
        let mut usage = Self { survey, readers, writers, rolling, users };
        for frame in survey.all_frames() {
            frame.body.walk(&mut |node| usage.record(node, frame.owner));
        }
        usage.rolling = rolling_definitions(survey);
        usage
    }

    fn record(&mut self, node: &Node, owner: Option<GlobalId>) {
        if let Some(global) = self.survey.mention(node) {
            self.readers.entry(global).or_default().insert(owner);
        }
        let NodeKind::Set { target, .. } = &node.kind else { return };
        target.each_place(&mut |place| {
            if let Variable::Global(global) = place.variable {
                self.writers.entry(global).or_default().insert(owner);
            }
        });
    }

    fn direct_users(&self, global: GlobalId) -> impl Iterator<Item = Option<GlobalId>> {
        [&self.readers, &self.writers]
            .into_iter()
            .flat_map(move |by| by.get(&global))
            .flatten()
            .copied()
    }

    /// The definitions that may read or set `global` when they run.
    pub fn users(&self, global: GlobalId) -> Rc<Globals> {
        let search = || {
            let readers = |of| self.readers.get(&of).into_iter().flatten().flatten().copied();
            let affordable = |of| readers(of).take_while(|_| self.survey.can_afford_step());
            Rc::new(closure(self.direct_users(global).flatten().collect(), affordable))
        };
        self.users.borrow_mut().entry(global).or_insert_with(search).clone()
    }

    /// Whether `owner` reads `global`, and no other code mentions it.
    pub fn is_private_to(&self, global: GlobalId, owner: GlobalId) -> bool {
        self.readers.contains_key(&global)
            && self.direct_users(global).all(|user| user == Some(owner))
    }

    pub fn rolls(&self, global: GlobalId) -> bool {
        self.rolling.contains(&global)
    }
}

fn rolling_definitions(survey: &Survey) -> Globals {
    let mut drawing = Vec::new();
    let mut callers: HashMap<GlobalId, Vec<GlobalId>> = HashMap::default();
    for frame in survey.all_frames() {
        let Some(owner) = frame.owner else { continue };
        walk_outside_studies(frame.body, survey, &mut |node| {
            let builtin =
                survey.builtin_call(node).map(|(builtin, _)| builtin).or(match node.kind {
                    NodeKind::Read(Variable::Global(id)) if survey.global(id).is_none() => {
                        survey.fallback(id)
                    }
                    _ => None,
                });
            let draws = builtin.is_some_and(|b| b.effect.draws() && !b.effect.keeps_state());
            if draws || matches!(node.kind, NodeKind::Dice(_)) {
                drawing.push(owner);
            } else if let Some(global) = survey.mention(node) {
                callers.entry(global).or_default().push(owner);
            }
        });
    }
    let mut rolling = closure(drawing, |of| callers.get(&of).into_iter().flatten().copied());
    let is_definition = |meaning: &Meaning| matches!(meaning, Meaning::Definition);
    rolling.retain(|id| survey.global(*id).is_some_and(|g| g.meanings.iter().all(is_definition)));
    rolling
}

/// What a study draws stays inside it.
fn walk_outside_studies(node: &Node, survey: &Survey, visit: &mut impl FnMut(&Node)) {
    visit(node);
    if survey.builtin_call(node).is_none_or(|(builtin, _)| !builtin.is_study()) {
        node.each_child(&mut |child| walk_outside_studies(child, survey, visit));
    }
}

/// `unvisited`, and all that `next` leads to from there.
fn closure<I: Iterator<Item = GlobalId>>(
    mut unvisited: Vec<GlobalId>,
    next: impl Fn(GlobalId) -> I,
) -> Globals {
    let mut reached = Globals::default();
    while let Some(global) = unvisited.pop() {
        if reached.insert(global) {
            unvisited.extend(next(global));
        }
    }
    reached
}
