//! Dropping the work that cannot reach the result, across the whole module.
//!
//! It is aggressive dead code elimination: everything is dead until marked. Marking starts from the
//! result and from what must happen anyway, and follows operands, stores, calls and conditions. So a
//! log that only feeds itself is dropped, wherever it is written. A `while` and a recursion are
//! always kept, since whether they end is part of the answer.

use foldhash::{HashMap, HashSet};

use super::analysis::{Analysis, Cell};
use super::build::{constant, sequence, take};
use super::passes::Context;
use super::{Module, Owner, Purpose};
use crate::builtins::{Builtin, Effect};
use crate::tree::{LocalId, Node, NodeId, NodeKind, Target};
use crate::value::{Datum, UnitId};

/// Something in the node must run.
const KEPT: u8 = 1;
/// Its own operation must.
const PERFORMED: u8 = 2;
/// Its value is needed.
const USED: u8 = 4;

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let marks = Marker::mark(module, context);
    let mut sweeper = Sweeper { marks, has_dropped: false };
    let sweep = |owner| {
        let mut body = module.body_of(owner).clone();
        sweeper.operand(&mut body, Datum::Null);
        (owner, body)
    };
    let swept: Vec<_> = context.analysis.owners().map(sweep).collect();
    if sweeper.has_dropped {
        swept.into_iter().for_each(|(owner, body)| *module.frame_mut(owner).0 = body);
    }
    sweeper.has_dropped
}

enum Need<'a> {
    Mark(&'a Node, u8),
    /// The variable is read, or the result is used.
    Live(Cell),
    /// A call of the unit does more than give a value.
    Effect(Owner),
}

#[derive(Clone, Copy)]
struct Position<'a> {
    owner: Owner,
    parent: Option<&'a Node>,
    /// The node whose value decides whether this one runs.
    guard: Option<&'a Node>,
}

struct Marker<'a> {
    module: &'a Module,
    analysis: &'a Analysis,
    purpose: Purpose,
    positions: Vec<Position<'a>>,
    /// The `break`s, `continue`s and `return`s that leave each body of a loop or a call.
    exits: HashMap<NodeId, Vec<&'a Node>>,
    stores: HashMap<Cell, Vec<&'a Node>>,
    /// For each parameter, the arguments for it of calls that are performed.
    arguments: HashMap<Cell, Vec<&'a Node>>,
    callers: HashMap<UnitId, Vec<&'a Node>>,
    marks: Vec<u8>,
    live: HashSet<Cell>,
    effectful: HashSet<Owner>,
    needs: Vec<Need<'a>>,
}

impl<'a> Marker<'a> {
    fn mark(module: &'a Module, Context { analysis, purpose, .. }: Context<'a>) -> Vec<u8> {
        let nowhere = Position { owner: None, parent: None, guard: None };
        let mut this = Self {
            module,
            analysis,
            purpose,
            positions: vec![nowhere; module.node_count + 1],
            exits: HashMap::default(),
            stores: HashMap::default(),
            arguments: HashMap::default(),
            callers: HashMap::default(),
            marks: vec![0; module.node_count + 1],
            live: HashSet::default(),
            effectful: HashSet::default(),
            needs: vec![Need::Live(Cell::Result(None))],
        };
        for owner in analysis.owners() {
            let body = module.body_of(owner);
            this.survey(body, Position { owner, ..nowhere }, body.id, body.id);
        }
        while let Some(need) = this.needs.pop() {
            match need {
                Need::Mark(node, mark) => this.add_mark(node, mark),
                Need::Live(cell) if this.live.insert(cell) => this.on_live(cell),
                Need::Effect(Some(unit)) if this.effectful.insert(Some(unit)) => {
                    let callers = this.callers.remove(&unit).unwrap_or_default();
                    callers.into_iter().for_each(|caller| this.require(caller));
                }
                Need::Live(_) | Need::Effect(_) => {}
            }
        }
        this.marks
    }

    fn read_all(&mut self, code: &Node, owner: Owner) {
        code.walk(&mut |node| {
            node.each_own_read(&mut |read| self.needs.push(Need::Live(Cell::of(owner, read))));
        });
    }

    /// Notes where everything in `node` is. Exits leave `loop_body` and `call_body`.
    fn survey(&mut self, node: &'a Node, at: Position<'a>, loop_body: NodeId, call_body: NodeId) {
        use NodeKind::*;
        self.positions[node.id.0 as usize] = at;
        match node.kind {
            Break | Continue => self.exits.entry(loop_body).or_default().push(node),
            Return(_) => self.exits.entry(call_body).or_default().push(node),
            Set { .. } | Define { .. } => node.each_own_write(&mut |variable| {
                self.stores.entry(Cell::of(at.owner, variable)).or_default().push(node);
            }),
            _ => {}
        }
        for unit in self.analysis.site(node).into_iter().flat_map(|site| &site.units) {
            self.callers.entry(*unit).or_default().push(node);
        }
        if self.must_happen(node) {
            self.require(node);
        }
        let children = node.children();
        let surveyed = children.len() - usize::from(node.study().is_some());
        for (nth, &child) in children[..surveyed].iter().enumerate() {
            let guard = match (&node.kind, &child.kind) {
                (If { .. }, _) if nth > 0 => Some(children[(nth - 1) & !1]),
                (Logic(..) | Repeat { .. } | For { .. }, _) if nth == 1 => Some(children[0]),
                // A reducer spares its repetitions being stored.
                (Builtin { .. }, Callback { .. } | Repeat { .. }) => Some(node),
                _ => None,
            };
            let (loop_body, call_body) = match node.kind {
                While { .. } | For { .. } if nth == 1 => (child.id, call_body),
                Inlined { .. } | Callback { .. } => (loop_body, child.id),
                _ => (loop_body, call_body),
            };
            self.survey(child, Position { parent: Some(node), guard, ..at }, loop_body, call_body);
        }
    }

    fn must_happen(&self, node: &Node) -> bool {
        let is_own = match &node.kind {
            NodeKind::Dice(_) => self.purpose == Purpose::Simulate,
            NodeKind::Builtin { builtin, .. } => self.must_call(builtin),
            NodeKind::Call { .. } => self.analysis.callees(node, self.module).is_none(),
            NodeKind::While { .. } | NodeKind::Apply { .. } | NodeKind::Fail(_) => true,
            _ => false,
        };
        is_own
            || self.analysis.site(node).is_some_and(|site| {
                site.builtins.iter().any(|builtin| self.must_call(builtin))
                    || site.units.iter().any(|unit| self.analysis.may_recur(*unit))
            })
    }

    fn must_call(&self, builtin: &Builtin) -> bool {
        match builtin.effect {
            Effect::Pure | Effect::Calls | Effect::Loads | Effect::Shows => false,
            Effect::Draws | Effect::Plays => self.purpose == Purpose::Simulate,
            Effect::Interacts | Effect::Checks | Effect::Commands | Effect::Studies => true,
            Effect::Decides | Effect::Follows | Effect::Waits => true,
        }
    }

    /// `node` has an effect, and so does the unit that it is in.
    fn require(&mut self, node: &'a Node) {
        let owner = self.positions[node.id.0 as usize].owner;
        self.needs.extend([Need::Mark(node, PERFORMED), Need::Effect(owner)]);
    }

    fn use_all(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        self.needs.extend(nodes.into_iter().map(|node| Need::Mark(node, USED)));
    }

    fn on_live(&mut self, cell: Cell) {
        for store in self.stores.remove(&cell).unwrap_or_default() {
            match cell {
                Cell::Global(_) => self.require(store),
                _ => self.needs.push(Need::Mark(store, PERFORMED)),
            }
        }
        let arguments = self.arguments.remove(&cell);
        self.use_all(arguments.into_iter().flatten());
        if let Cell::Result(owner) = cell {
            self.use_all([self.module.body_of(owner)]);
        }
    }

    fn add_mark(&mut self, node: &'a Node, mark: u8) {
        let marks = &mut self.marks[node.id.0 as usize];
        let new = (mark | KEPT) & !*marks;
        *marks |= new;
        if new & KEPT != 0 {
            self.on_kept(node);
        }
        if new & PERFORMED != 0 {
            self.on_performed(node);
        }
        if new & USED != 0 {
            self.on_used(node);
        }
    }

    fn on_kept(&mut self, node: &'a Node) {
        let Position { parent, guard, .. } = self.positions[node.id.0 as usize];
        // The indices of several targets run after the value, so they cannot be moved before it.
        let mark_of = |parent: &Node| match &parent.kind {
            NodeKind::Set { target: Target::Each(_), value } if value.id != node.id => PERFORMED,
            _ => KEPT,
        };
        self.needs.extend(parent.map(|parent| Need::Mark(parent, mark_of(parent))));
        self.use_all(guard);
        let exits = self.exits.get(&node.id).into_iter().flatten();
        self.needs.extend(exits.map(|exit| Need::Mark(exit, PERFORMED)));
    }

    fn on_performed(&mut self, node: &'a Node) {
        use NodeKind::*;
        let owner = self.positions[node.id.0 as usize].owner;
        node.each_own_read(&mut |read| self.needs.push(Need::Live(Cell::of(owner, read))));
        match &node.kind {
            _ if let Some((settings, trial)) = node.study() => {
                self.use_all(settings);
                self.read_all(trial, owner);
            }
            While { condition, body } => {
                self.needs.extend([Need::Mark(condition, USED), Need::Mark(body, KEPT)]);
            }
            Return(_) => {}
            Call { callee, args } if let Some(units) = self.analysis.callees(node, self.module) => {
                self.use_all([&**callee]);
                for unit in units {
                    (0..).zip(args).for_each(|(at, arg)| self.pass(arg, unit, LocalId(at)));
                }
            }
            _ => self.use_all(node.children()),
        }
        let Some(site) = self.analysis.site(node) else { return };
        let state = site
            .builtins
            .iter()
            .filter_map(|builtin| builtin.effect.state())
            .chain(site.studied.iter().copied());
        self.needs.extend(state.map(|global| Need::Live(Cell::Global(global))));
        // A built-in looks at what its function gives, and a call at what its name gives.
        let is_looked_at =
            !site.builtins.is_empty() || matches!(node.kind, Builtin { .. } | Apply { .. });
        for &unit in &site.units {
            if is_looked_at || self.analysis.may_yield_quote(unit) {
                self.needs.push(Need::Live(Cell::Result(Some(unit))));
            }
        }
    }

    fn pass(&mut self, argument: &'a Node, unit: UnitId, parameter: LocalId) {
        let cell = Cell::Local(Some(unit), parameter);
        if self.live.contains(&cell) {
            self.use_all([argument]);
        } else {
            self.arguments.entry(cell).or_default().push(argument);
        }
    }

    fn on_used(&mut self, node: &'a Node) {
        use NodeKind::*;
        match &node.kind {
            Block(statements) => self.use_all(statements.last()),
            Set { value, .. } => self.use_all([&**value]),
            Define { .. } | For { .. } => {}
            _ => self.needs.push(Need::Mark(node, PERFORMED)),
        }
        for exit in self.exits.get(&node.id).into_iter().flatten() {
            if let Return(value) = &exit.kind {
                self.needs.push(Need::Mark(value, USED));
            }
        }
        let units = self.analysis.site(node).into_iter().flat_map(|site| &site.units);
        self.needs.extend(units.map(|unit| Need::Live(Cell::Result(Some(*unit)))));
    }
}

struct Sweeper {
    marks: Vec<u8>,
    has_dropped: bool,
}

impl Sweeper {
    fn has(&self, node: &Node, mark: u8) -> bool {
        self.marks[node.id.0 as usize] & mark != 0
    }

    /// Sweeps a node that must give something harmless, such as `stand_in`, if its value is not used.
    fn operand(&mut self, node: &mut Node, stand_in: Datum) {
        let (is_used, span) = (self.has(node, USED), node.span);
        self.sweep(node);
        if !is_used {
            *node = sequence([take(node)], constant(stand_in, span), span);
        }
    }

    /// Leaves what is marked in `node`. Unless it is used, it may then give anything.
    fn sweep(&mut self, node: &mut Node) {
        use NodeKind::*;
        let span = node.span;
        if !self.has(node, KEPT) {
            self.has_dropped |= !matches!(node.kind, Const(_));
            *node = Node::null(span);
            return;
        }
        let (is_performed, is_used) = (self.has(node, PERFORMED), self.has(node, USED));
        let surveyed = node.study().map(|(settings, _)| settings.len());
        match &mut node.kind {
            Apply { args, .. } | Builtin { args, .. } if let Some(count) = surveyed => {
                args[..count].iter_mut().for_each(|setting| self.sweep(setting));
            }
            If { arms, otherwise } if self.has(&arms[0].0, USED) => {
                // Past the last condition that matters, only the effects of one more are left.
                let count = arms.iter().take_while(|(test, _)| self.has(test, USED)).count();
                if let Some((test, _)) = arms.drain(count..).next() {
                    (**otherwise, self.has_dropped) = (test, true);
                }
                for (test, then) in arms {
                    self.sweep(test);
                    self.operand(then, Datum::Null);
                }
                self.operand(otherwise, Datum::Null);
            }
            Logic(_, head, rest) | Repeat { count: head, body: rest } if self.has(head, USED) => {
                self.sweep(head);
                self.operand(rest, Datum::Bool(true));
            }
            While { condition: head, body } | For { items: head, body, .. }
                if self.has(head, USED) =>
            {
                self.sweep(head);
                self.operand(body, Datum::Null);
            }
            Inlined { body, .. } | Callback { body, .. } | Return(body) => {
                self.operand(body, Datum::Null);
            }
            Block(statements) if !statements.is_empty() => {
                statements.iter_mut().for_each(|statement| self.sweep(statement));
                let last = statements.pop().expect("it is not empty");
                *node = sequence(std::mem::take(statements), last, span);
            }
            _ if is_performed => node.each_child_mut(&mut |child| self.operand(child, Datum::Null)),
            kind => {
                let gives_last = is_used && matches!(kind, Set { .. });
                let mut effects = Vec::new();
                node.each_child_mut(&mut |child| {
                    let is_kept = self.has(child, KEPT);
                    self.sweep(child);
                    effects.extend(is_kept.then(|| take(child)));
                });
                let last = effects.pop_if(|_| gives_last).unwrap_or_else(|| Node::null(span));
                (*node, self.has_dropped) = (sequence(effects, last, span), true);
            }
        }
    }
}
