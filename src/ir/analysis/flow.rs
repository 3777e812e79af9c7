//! Finding every shape, and the code that each node may run, by abstract interpretation.
//!
//! A variable, a parameter or a unit's result has one shape for the whole study, as in 0-CFA. A body
//! is gone through when something first runs it, and again whenever a shape that it read has grown.

use foldhash::HashMap;

use super::operators::Part;
use super::shape::{Code, DictShape, Parts, Shape, Shapes};
use super::{Cell, Site};
use crate::builtins::{self, Builtin, Primitive, Study};
use crate::ir::build::as_int;
use crate::ir::{Module, Owner, Reach, Source, dispatch};
use crate::library;
use crate::sorted::SortedSet;
use crate::syntax::ast::UnaryOp;
use crate::tree::{Deferred, LocalId, Node, NodeId, NodeKind, Step, Target, UnitKind, Variable};
use crate::value::{CodeId, Datum, UnitId, Value};

/// A call that is no deeper in the walk than this goes through its unit at once, which saves rounds.
const EAGER_DEPTH: usize = 200;

pub(super) struct Flow<'a> {
    module: &'a Module,
    source: Source<'a>,
    pub shapes: Shapes,
    /// The shape of each node's value, by its id.
    pub values: Vec<Shape>,
    pub sites: HashMap<NodeId, Site>,
    /// Each with the bodies that have read it.
    pub cells: HashMap<Cell, (Shape, Vec<Owner>)>,
    pub reached: SortedSet<UnitId>,
    /// What the study may do as it is written, if it starts another, which may then do the same.
    pub written: Option<Reach>,
    pub has_doubtful_study: bool,
    waiting: SortedSet<Owner>,
    /// The bodies that are being gone through, the innermost last.
    open: Vec<Owner>,
    /// What `return` gives in the innermost call.
    returned: Shape,
    depth: usize,
}

impl<'a> Flow<'a> {
    pub fn solve(module: &'a Module, source: Source<'a>) -> Self {
        let mut flow = Self {
            module,
            source,
            shapes: Shapes::new(),
            values: vec![Shape::NEVER; module.node_count + 1],
            sites: HashMap::default(),
            cells: HashMap::default(),
            reached: SortedSet::new(),
            written: None,
            has_doubtful_study: false,
            waiting: [None].into(),
            open: Vec::new(),
            returned: Shape::NEVER,
            depth: 0,
        };
        while let Some(owner) = flow.waiting.pop_last() {
            flow.body(owner);
        }
        flow
    }

    fn body(&mut self, owner: Owner) {
        self.open.push(owner);
        let result = self.returning(self.module.body_of(owner));
        self.write(Cell::Result(owner), result);
        self.open.pop();
    }

    fn returning(&mut self, body: &Node) -> Shape {
        let outer = std::mem::take(&mut self.returned);
        let last = self.node(body);
        let returned = std::mem::replace(&mut self.returned, outer);
        self.shapes.join(last, returned)
    }

    fn cell(&self, variable: impl Into<Variable>) -> Cell {
        Cell::of(self.open[self.open.len() - 1], variable.into())
    }

    fn entry(&mut self, cell: Cell) -> &mut (Shape, Vec<Owner>) {
        if !self.cells.contains_key(&cell) {
            let start = self.start(cell);
            let entry = self.cells.entry(cell).or_default();
            entry.0 = self.shapes.join(entry.0, start);
        }
        self.cells.entry(cell).or_default()
    }

    /// What it holds as the study begins, if that can be read.
    fn start(&mut self, cell: Cell) -> Shape {
        let Source { world, frame, .. } = self.source;
        let value = match cell {
            Cell::Global(global) if self.module.is_input(global.into()) => {
                let Some(value) = world.get(global) else { return Shape::UNSET };
                value
            }
            Cell::Local(None, local)
                if let Some(value) = frame.get(local.0 as usize)
                    && self.module.is_input(local.into()) =>
            {
                value
            }
            _ => return Shape::NEVER,
        };
        self.constant(value)
    }

    fn read(&mut self, cell: Cell) -> Shape {
        let owner = self.open[self.open.len() - 1];
        let (shape, readers) = self.entry(cell);
        if !readers.contains(&owner) {
            readers.push(owner);
        }
        *shape
    }

    fn write(&mut self, cell: Cell, shape: Shape) {
        let old = self.entry(cell).0;
        let new = self.shapes.join(old, shape);
        if new != old {
            let (shape, readers) = self.cells.entry(cell).or_default();
            *shape = new;
            self.waiting.extend(readers.drain(..));
        }
    }

    fn constant(&mut self, value: &Value) -> Shape {
        value.visit_code(&mut |closure| {
            if let (CodeId::Unit(unit), captures @ [_, ..]) = (closure.code, closure.captures()) {
                let shapes: Vec<Shape> =
                    captures.iter().map(|it| self.shapes.of_value(it)).collect();
                self.capture(unit, &shapes);
            }
        });
        self.shapes.of_value(value)
    }

    fn capture(&mut self, unit: UnitId, captured: &[Shape]) {
        let module = self.module;
        for unit in module.overloads(unit) {
            for (local, shape) in module.unit(unit).captures.iter().zip(captured) {
                self.write(Cell::Local(Some(unit), *local), *shape);
            }
        }
    }

    fn closure(&mut self, code: &Deferred, is_quote: bool) -> Shape {
        let captured: Vec<Shape> =
            code.captures.iter().map(|it| self.read(self.cell(*it))).collect();
        self.capture(code.unit, &captured);
        self.shapes.code(vec![Code { id: CodeId::Unit(code.unit), is_quote }])
    }

    fn node(&mut self, node: &Node) -> Shape {
        self.depth += 1;
        let shape = self.by_kind(node);
        self.depth -= 1;
        self.values[node.id.0 as usize] = shape;
        shape
    }

    fn nodes(&mut self, nodes: &[Node]) -> Vec<Shape> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn by_kind(&mut self, node: &Node) -> Shape {
        use NodeKind::*;
        let site = node.id;
        match &node.kind {
            Const(datum) => match self.values[site.0 as usize] {
                Shape::NEVER => self.constant(&datum.into()),
                known => known,
            },
            Read(variable) => self.mention(site, *variable),
            IsSet(_) => Shape::BOOLEAN,
            Dice(_) => Shape::WHOLE,
            Array(items) => {
                let each = self.nodes(items);
                let each = self.shapes.join_all(each);
                self.shapes.array(each, Some(items.len()))
            }
            Dict(entries) => {
                let entry =
                    |(key, value): &(Node, Node)| (text(key), self.node(key), self.node(value));
                let entries = entries.iter().map(entry).collect();
                self.shapes.entries(entries)
            }
            Unary(op, operand) => {
                let operand = self.node(operand);
                let leaf = match op {
                    UnaryOp::Negate => {
                        super::operators::closed_arithmetic(self.shapes.leaves(operand))
                    }
                    UnaryOp::Not => Shape::BOOLEAN,
                };
                self.shapes.by_element(&[operand], leaf)
            }
            Binary(op, left, right) => {
                let (left, right) = (self.node(left), self.node(right));
                self.shapes.binary(*op, left, right)
            }
            // The right side may be skipped, even if it never gives a value.
            Logic(_, left, right) => {
                let sides = [self.node(left), self.node(right).or_single(Shape::BOOLEAN)];
                self.shapes.by_element(&sides, Shape::BOOLEAN)
            }
            Repeat { count, body } => {
                self.node(count);
                let each = self.node(body);
                self.shapes.array(each, None)
            }
            Index { base, index } => {
                let (base, part) = (self.node(base), Part::Index(self.node(index), text(index)));
                let part = self.shapes.get(base, &part);
                self.force(site, part)
            }
            Field { base, name } => {
                let base = self.node(base);
                let part = self.shapes.get(base, &Part::Field(name.clone()));
                self.force(site, part)
            }
            Block(statements) => self.nodes(statements).pop().unwrap_or(Shape::NULL),
            If { arms, otherwise } => {
                let mut shape = Shape::NEVER;
                for (condition, then) in arms {
                    self.node(condition);
                    let then = self.node(then);
                    shape = self.shapes.join(shape, then);
                }
                let otherwise = self.node(otherwise);
                self.shapes.join(shape, otherwise)
            }
            While { condition, body } => {
                self.node(condition);
                self.node(body);
                // Only `break` ends a loop whose condition always holds.
                let is_endless = matches!(condition.kind, Const(Datum::Bool(true)))
                    && !crate::ir::build::has_own_break(body);
                if is_endless { Shape::NEVER } else { Shape::NULL }
            }
            For { variable, items, body } => {
                let items = self.node(items);
                let each = self.shapes.members(items);
                self.write(self.cell(*variable), each);
                self.node(body);
                Shape::NULL
            }
            Break | Continue | Fail(_) => Shape::NEVER,
            Return(value) => {
                let value = self.node(value);
                self.returned = self.shapes.join(self.returned, value);
                Shape::NEVER
            }
            Set { target, value } => {
                let shape = self.node(value);
                match (target, &value.kind) {
                    (Target::Each(targets), Array(items)) if targets.len() == items.len() => {
                        for (target, item) in targets.iter().zip(items) {
                            self.store(target, self.values[item.id.0 as usize]);
                        }
                    }
                    _ => self.store(target, shape),
                }
                shape
            }
            Define { global, code } => {
                let definition = self.closure(code, self.module.unit(code.unit).param_count == 0);
                self.write(Cell::Global(*global), definition);
                Shape::NULL
            }
            Quote(code) => self.closure(code, true),
            Lambda(code) => self.closure(code, false),
            Apply { variable, builtin, args } => self.apply(node, *variable, *builtin, args),
            Call { callee, args } => {
                let (callee, args) = (self.node(callee), self.nodes(args));
                self.call(site, callee, &args)
            }
            Builtin { builtin, .. } if let Some((settings, _)) = node.study() => {
                self.study(site, builtin, settings)
            }
            Builtin { builtin, args } => self.builtin_node(site, builtin, args),
            Inlined { body, .. } | Callback { body, .. } => {
                let result = self.returning(body);
                self.force(site, result)
            }
        }
    }

    fn store(&mut self, target: &Target, value: Shape) {
        match target {
            Target::Each(targets) => {
                let each = self.shapes.items(value);
                targets.iter().for_each(|target| self.store(target, each));
            }
            Target::Place(place) => {
                let part = |step: &Step| match step {
                    Step::Index(index) => Part::Index(self.node(index), text(index)),
                    Step::Field(name) => Part::Field(name.clone()),
                };
                let path: Vec<Part> = place.path.iter().map(part).collect();
                let cell = self.cell(place.variable);
                let old = if path.is_empty() { Shape::NEVER } else { self.read(cell) };
                let new = self.shapes.store(old, &path, value);
                self.write(cell, new);
            }
        }
    }

    fn fallback(&self, variable: Variable) -> Option<&'static Builtin> {
        let Variable::Global(global) = variable else { return None };
        self.source.program.fallback(global, self.source.world)
    }

    fn mention(&mut self, site: NodeId, variable: Variable) -> Shape {
        let held = self.read(self.cell(variable));
        let value = self.force(site, held.without(Shape::UNSET));
        let instead = match self.fallback(variable).filter(|_| held.may_be(Shape::UNSET)) {
            Some(builtin) if builtin.runs_bare() => self.hidden_builtin(site, builtin, &[]),
            Some(builtin) => self.shapes.of_value(&builtin.to_value()),
            None => Shape::NEVER,
        };
        self.shapes.join(value, instead)
    }

    fn apply(
        &mut self,
        node: &Node,
        variable: Variable,
        own_builtin: Option<&'static Builtin>,
        args: &[Node],
    ) -> Shape {
        let (site, held) = (node.id, self.read(self.cell(variable)));
        let builtin = own_builtin.or(self.fallback(variable));
        let (may_be_users, may_be_builtin) =
            super::claimants(&self.shapes, held, builtin, args.len(), self.source.program);
        let mut result = Shape::NEVER;
        self.has_doubtful_study |= may_be_users && node.study().is_some();
        if let Some(((settings, _), study)) = node.study().zip(builtin).filter(|_| may_be_builtin) {
            result = self.study(site, study, settings);
            if !may_be_users {
                return result;
            }
        }
        let mut callee = Shape::NEVER;
        if may_be_users {
            callee = self.force(site, held.without(Shape::UNSET));
        }
        let args = self.nodes(args);
        if let Some(builtin) = builtin.filter(|_| may_be_builtin && node.study().is_none()) {
            let given = self.hidden_builtin(site, builtin, &args);
            result = self.force(site, given);
        }
        // `x()` may be just a mention of a definition.
        let mentioned =
            if args.is_empty() && self.shapes.may_be_quote(held) { callee } else { result };
        let called = self.call(site, callee, &args);
        self.shapes.join_all([result, mentioned, called])
    }

    /// A nested study is lowered from the code as it was written, so nothing more is known of it.
    fn study(&mut self, site: NodeId, study: &Builtin, settings: &[Node]) -> Shape {
        self.nodes(settings);
        let Source { body, program, world, frame, .. } = self.source;
        let written =
            self.written.get_or_insert_with(|| Reach::of(body, program, world, frame)).clone();
        self.sites.entry(site).or_default().studied = &written.reads | &written.writes;
        if !matches!(study.code, builtins::Code::Study(Study::Simulate | Study::Sweep)) {
            return self.shapes.dict(DictShape::of(Shape::DATA, Shape::DATA));
        }
        // A definition of no parameters is run by any mention, so it is never a value.
        let units = written.units.iter().map(|id| (*id, program.unit(*id)));
        let units = units
            .filter(|(_, it)| it.param_count > 0 || !matches!(it.kind, UnitKind::Definition(_)));
        let code = units
            .map(|(id, it)| Code { id: CodeId::Unit(id), is_quote: it.kind == UnitKind::Quote });
        let mut all = vec![self.shapes.anything(code.collect())];
        // Those that only a pass can write are never values.
        let named = written.builtins.iter().filter(|builtin| builtin.id.is_some());
        all.extend(named.map(|builtin| self.shapes.of_value(&builtin.to_value())));
        let results = self.shapes.made_of(&all);
        for unit in written.units {
            self.capture(unit, &vec![results; program.unit(unit).captures.len()]);
        }
        self.without_own_code(results, |_| true)
    }

    fn without_own_code(&mut self, shape: Shape, is_dropped: impl Fn(&Code) -> bool) -> Shape {
        let mut parts = Parts::clone(self.shapes.parts(shape));
        parts.code.retain(|code| !is_dropped(code));
        self.shapes.intern(parts).or_single(shape)
    }

    /// Runs the quotes that `shape` may be, and any that they give.
    fn force(&mut self, site: NodeId, mut shape: Shape) -> Shape {
        if !self.shapes.may_be_quote(shape) {
            return shape;
        }
        let mut forced = Vec::new();
        while let Some(unit) = self.shapes.parts(shape).code.iter().find_map(|code| match code.id {
            CodeId::Unit(unit) if code.is_quote && !forced.contains(&unit) => Some(unit),
            _ => None,
        }) {
            forced.push(unit);
            let result = self.enter(site, unit, &[]);
            shape = self.shapes.join(shape, result);
        }
        self.sites.entry(site).or_default().quotes.extend(forced);
        self.without_own_code(shape, |code| code.is_quote)
    }

    fn call(&mut self, site: NodeId, callee: Shape, args: &[Shape]) -> Shape {
        let functions = self.shapes.parts(callee).clone();
        let mut result = Shape::NEVER;
        for function in functions.code.iter().filter(|code| !code.is_quote) {
            let given = match function.id {
                CodeId::Unit(unit) => match self.module.callable(unit, args.len()) {
                    Some(unit) => self.enter(site, unit, args),
                    None => Shape::NEVER,
                },
                CodeId::Builtin(id) => self.hidden_builtin(site, library::by_id(id), args),
            };
            result = self.shapes.join(result, given);
        }
        let result = self.force(site, result);
        if !args.is_empty() {
            return result;
        }
        let itself = self.without_own_code(callee, |code| !code.is_quote);
        self.shapes.join(result, itself)
    }

    fn enter(&mut self, site: NodeId, unit: UnitId, args: &[Shape]) -> Shape {
        self.sites.entry(site).or_default().units.insert(unit);
        for (param, arg) in (0..).map(LocalId).zip(args) {
            self.write(Cell::Local(Some(unit), param), *arg);
        }
        if self.reached.insert(unit) {
            self.waiting.insert(Some(unit));
        }
        let is_eager = self.depth < EAGER_DEPTH && !self.open.contains(&Some(unit));
        if is_eager && self.waiting.remove(&Some(unit)) {
            self.body(Some(unit));
        }
        self.read(Cell::Result(Some(unit)))
    }

    fn builtin_node(&mut self, site: NodeId, builtin: &'static Builtin, args: &[Node]) -> Shape {
        let is_callback = |arg: &Node| matches!(arg.kind, NodeKind::Callback { .. });
        let shape = |arg: &Node| if is_callback(arg) { Shape::NEVER } else { self.node(arg) };
        let shapes: Vec<Shape> = args.iter().map(shape).collect();
        let result = match args.iter().find(|arg| is_callback(arg)) {
            Some(callback @ Node { kind: NodeKind::Callback { params, .. }, .. }) => {
                let given =
                    self.callback_args(builtin, &shapes, self.values[callback.id.0 as usize]);
                params.iter().zip(given).for_each(|(it, arg)| self.write(self.cell(*it), arg));
                let result = self.node(callback);
                if builtin.is(Primitive::Reduce) {
                    self.write(self.cell(params[0]), result);
                }
                self.shapes.builtin(builtin, &shapes, Some(result))
            }
            _ if std::ptr::eq(builtin, &dispatch::CAPTURE)
                && let [_, Some(unit), Some(at)] =
                    args.iter().map(as_int).collect::<Vec<_>>()[..] =>
            {
                let unit = UnitId(unit as u32);
                self.read(Cell::Local(Some(unit), self.module.unit(unit).captures[at as usize]))
            }
            _ if builtin.is(Primitive::Update)
                && let [_, _, Node { kind: NodeKind::Const(Datum::Text(name)), .. }] = args =>
            {
                self.shapes.put(shapes[0], &Part::Index(Shape::TEXT, Some(name.clone())), shapes[1])
            }
            _ if std::ptr::eq(builtin, &dispatch::NO_QUOTE) => {
                let module = self.module;
                let was_quote = |unit| module.unit(unit).kind == UnitKind::Quote;
                self.without_own_code(shapes[0], |code| code.unit().is_some_and(was_quote))
            }
            _ => self.builtin(site, builtin, &shapes),
        };
        self.force(site, result)
    }

    /// What `builtin` gives to its function, whose `earlier` results a reduction gives back to it.
    fn callback_args(&mut self, builtin: &Builtin, args: &[Shape], earlier: Shape) -> Vec<Shape> {
        let element = self.shapes.values(args[0]);
        if builtin.callback_arity() == 1 {
            return vec![element];
        }
        vec![self.shapes.join(earlier, args.get(2).copied().unwrap_or(element)), element]
    }

    /// A built-in that runs at `site` without being written there.
    fn hidden_builtin(&mut self, site: NodeId, builtin: &'static Builtin, args: &[Shape]) -> Shape {
        self.sites.entry(site).or_default().add_builtin(builtin);
        // One built-in may be given another, and so on without end.
        let gives_builtin = |at: usize| {
            let code = args.get(at).map(|arg| &self.shapes.parts(*arg).code);
            code.into_iter().flatten().any(|code| match code.id {
                CodeId::Builtin(id) => library::by_id(id).effect.runs_code(),
                CodeId::Unit(_) => false,
            })
        };
        if builtin.callback.is_some_and(gives_builtin) && builtin.accepts(args.len()) {
            return self.escape(site, builtin, args);
        }
        self.builtin(site, builtin, args)
    }

    fn builtin(&mut self, site: NodeId, builtin: &'static Builtin, args: &[Shape]) -> Shape {
        if !builtin.accepts(args.len()) || matches!(builtin.code, builtins::Code::Study(_)) {
            return Shape::NEVER;
        }
        if builtin.effect.state().is_some()
            || builtin.effect.runs_code() && builtin.callback.is_none()
        {
            return self.escape(site, builtin, args);
        }
        let function = builtin.callback.and_then(|at| args.get(at)).copied();
        let Some(function) = function.filter(|it| self.shapes.may_be_function(*it)) else {
            return self.shapes.builtin(builtin, args, None);
        };
        let mut results = Shape::NEVER;
        loop {
            let given = self.callback_args(builtin, args, results);
            let result = self.call(site, function, &given);
            let more = self.shapes.join(results, result);
            if std::mem::replace(&mut results, more) == more || given.len() == 1 {
                return self.shapes.builtin(builtin, args, Some(results));
            }
        }
    }

    /// A built-in that may keep the code in its arguments, and run any that has been kept on anything.
    fn escape(&mut self, site: NodeId, builtin: &'static Builtin, args: &[Shape]) -> Shape {
        self.sites.entry(site).or_default().add_builtin(builtin);
        let state = builtin.effect.state().map(Cell::Global);
        let mut sources = args.to_vec();
        sources.extend(state.into_iter().chain([Cell::Escaped]).map(|cell| self.read(cell)));
        let kept = self.shapes.made_of(&sources);
        if let Some(state) = state.filter(|_| builtin.effect.keeps_state()) {
            self.write(state, kept);
        }
        if !builtin.effect.runs_code() {
            return kept;
        }
        let module = self.module;
        let mut results = vec![kept];
        for code in self.shapes.code_within(kept).to_vec() {
            match code.id {
                CodeId::Builtin(id) => {
                    self.sites.entry(site).or_default().add_builtin(library::by_id(id))
                }
                CodeId::Unit(unit) => {
                    self.sites
                        .entry(site)
                        .or_default()
                        .quotes
                        .extend(code.is_quote.then_some(unit));
                    for unit in module.overloads(unit) {
                        let args = vec![kept; module.unit(unit).param_count];
                        results.push(self.enter(site, unit, &args));
                    }
                }
            }
        }
        let all = self.shapes.made_of(&results);
        self.write(Cell::Escaped, all);
        all
    }
}

fn text(node: &Node) -> Option<std::sync::Arc<str>> {
    if let NodeKind::Const(Datum::Text(text)) = &node.kind { Some(text.clone()) } else { None }
}
